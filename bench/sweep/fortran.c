/* Which jobs fortran.F90 can run. */
#include "job.h"

typedef void fortran_runner(const job *j, int what, bool ours);
fortran_runner fortran_f32, fortran_f64;

static const struct {
    job_family family;
    int op;
} known[] = {{REDUCE, SB_SUM},  {REDUCE, SB_PROD}, {REDUCE, SB_MIN}, {REDUCE, SB_MAX},
             {REDUCE, SB_MEAN}, {REDUCE, SB_NORM}, {REDUCE, SB_DOT}, {MAP, SB_EXP},
             {MAP, SB_LOG},     {MAP, SB_SIN}};
enum { KNOWN = sizeof known / sizeof *known, KNOWN_ALONG_AN_AXIS = 4 };

static int what;

static void ours(const job *j) {
    (j->type == SB_F32 ? fortran_f32 : fortran_f64)(j, what, true);
}

static void intrinsic(const job *j) {
    (j->type == SB_F32 ? fortran_f32 : fortran_f64)(j, what, false);
}

runner *prepare_fortran(const job *j) {
    int choices = j->lines == 1 ? KNOWN : j->results == j->lines ? KNOWN_ALONG_AN_AXIS : 0;
    for (what = 0; j->type >= SB_F32 && what < choices; what++) {
        if (known[what].family == j->family && known[what].op == j->op) return ours;
    }
    return NULL;
}

runner *prepare_intrinsic(const job *j) {
    (void)j;
    return intrinsic;
}
