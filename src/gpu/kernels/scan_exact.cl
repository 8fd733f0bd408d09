/* Prefix sums of anything, in integers alone (arith/running.h). */
#include "gpu/kernels/scanner.h"

#include "arith/running.h"

typedef struct {
    running_sum sum;
    uint32_t seen;
} state;

static NOINLINE void clear(state *s) {
    running_clear(&s->sum);
    s->seen = 0;
}

static NOINLINE void take(state *s, number x, bool long_integer) {
    running_take(&s->sum, &s->seen, x, long_integer);
}

INLINE void take_initial(state *s, const gpu_job *job) {
    take(s, number_of(RESULT_TYPE, job->initial), false);
}

INLINE void add(state *s, const LOCAL cell *x, uint32_t kept) {
    NOT_UNROLLED (int k = 0; k < CHUNK; k++) {
        if (kept >> k & 1) take(s, number_in(x[k]), !FLOATS && SIZE == 8);
    }
}

static NOINLINE void merge(state *s, const state *other) {
    running_merge(&s->sum, &other->sum);
    s->seen |= other->seen;
}

INLINE void tidy(state *s) {}

INLINE bool scan(state *s, LOCAL cell *x, uint32_t kept, bool exclusive) {
    NOT_UNROLLED (int k = 0; k < CHUNK; k++) {
        const number term = number_in(x[k]);
        if (kept >> k & 1 && !exclusive) take(s, term, !FLOATS && SIZE == 8);
        x[k] = (cell)running_result(&s->sum, s->seen, format_of(RESULT_TYPE));
        if (kept >> k & 1 && exclusive) take(s, term, !FLOATS && SIZE == 8);
    }
    return true;
}

#include "gpu/kernels/scan_skeleton.h"
