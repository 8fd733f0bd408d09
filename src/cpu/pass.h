/* Decides how a reducer is to read a plan: where the terms lie, or through copies of what shape. */
#ifndef SB_CPU_PASS_H
#define SB_CPU_PASS_H

#include "cpu/reducer.h"

/* A panel is some neighbours along the last kept axis. */
typedef struct {
    const sb_plan *plan;
    const sb_reducer *reducer;
    sb_job job;      /* as the reducer sees it */
    size_t width;    /* results in a panel */
    bool columns;    /* tiles run across results, rather than along terms */
    bool packed;     /* tiles are copies */
    bool sifted;     /* the copies leave out what the mask does, so the reducer sees none */
    bool plain_runs; /* each result's terms lie side by side, and so do their bits */
    bool counted;    /* panels count the terms that the mask leaves */
    uint64_t filler; /* what the others become */
} sb_pass;

/* `to_doubles` converts integers for a reducer that reads only floats. */
void sb_pass_prepare(sb_pass *pass, const sb_plan *plan, const sb_reducer *reducer,
                     bool to_doubles);

/* Makes a pass over masked columns give its reducer the mask, in place of copies, if they lie
 * so that it can. */
void sb_pass_keep_in_place(sb_pass *pass);

/* The same for many short rows. */
void sb_pass_keep_rows_in_place(sb_pass *pass);

/* The same for the runs of a pass that is sifted. */
void sb_pass_leave_unsifted(sb_pass *pass);

/* The fewest terms of a masked run that are worth a tile of their own before the last. */
enum { SHORTEST_FILLED = 2048 };

/* Whether several rows of a narrow table may be read as one. */
INLINE bool can_fold(const sb_plan *plan) {
    return plan->reduced_dims == 1 && !op_is_arg(plan->job.op);
}

/* Where the mask runs across the rows of a tile, as it does for a transposed array, a tile takes
 * this many, so that their bits can be read together. That leaves each row 64 elements. */
INLINE size_t band_rows(const sb_job *job, const sb_dim *down) {
    return job->masked && abs_stride(down->mask) == 1
               ? min_size(32, (job->op == SB_DOT ? 64 : 128) / type_size(job->input))
               : 1;
}

/* The axes of a dense array do not fuse if its indices run another way, as they do when it is
 * transposed. Whole rows can still be searched together. */
INLINE bool rows_follow_on(const sb_plan *plan) {
    return plan_inner(plan)[-1].x == (ptrdiff_t)plan_inner(plan)->n;
}

#endif
