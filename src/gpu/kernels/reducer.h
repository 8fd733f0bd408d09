/* What a reducer starts from. The host defines INPUT, the element type; SIZE, its bytes; DOT; FORM;
 * and CHUNK and BATCH, the terms that an item takes carefully, and quickly, in one step.
 *
 * A reducer defines `state` and the functions below, and then includes skeleton.h.
 *
 *   state start(const gpu_job *job)
 *   bool add(state *s, const task *t, const terms *in)
 *       Takes in terms. Unless `in->careful`, it may leave `s` as it was and return false, and is
 *       then given them again, carefully.
 *   state merge(state a, state b, const task *t)
 *   void finish(state s, const task *t)
 *       Takes in the initial value, and calls store_result or leave_undecided.
 *
 * If its state keeps each lane's terms apart, it may define LANE_WISE, and for side_by_side.h
 *
 *   vd round_lanes(state s, vd count, const gpu_job *job, vu *decided)
 *       The result of each lane, which has had all its `count` terms.
 *
 * With that it may define DEAR_TO_MERGE, if it has no need of `count` either. */
#ifndef SB_GPU_KERNELS_REDUCER_H
#define SB_GPU_KERNELS_REDUCER_H

#include "arith/format.h"
#include "gpu/kernels/chunks.h"

#ifndef GAPS
#define GAPS 0
#endif
#ifndef DENSE_ROWS
#define DENSE_ROWS 0 /* 1 in a FORM_SHORT of one lane, on a CPU, if its terms are dense */
#endif
#ifndef STACKED
#define STACKED 0 /* 1 on a CPU, for a FORM whose results have outer axes */
#endif
#define QUICKLY_MASKED ((GAPS & GAPS_OF_MASK) != 0)

/* Whether a batch has its mask in `kept`, as a careful step does. */
#define MASKED_BY_BITS (QUICKLY_MASKED && DENSE_ROWS)

#define INPUT_TYPE ((sb_type)INPUT)
#define FLOATS (INPUT >= 8)
#define SIGNED (INPUT < 4)

/* Only `x` and `y` differ from step to step of a quick loop, so the rest costs nothing there. */
typedef struct {
    const element *x, *y;
    int n; /* CHUNK if careful, and otherwise BATCH */
    bool careful;
    uint32_t kept; /* if careful or MASKED_BY_BITS, bit k says whether term k is there */
    /* For argmin and argmax: that of term 0, and the steps to the next term and the next chunk. */
    int64_t index, index_step, index_jump;
    const element *there; /* otherwise 0 for each term that is absent, or NULL if none is */
} terms;

/* An item's view of the result that it works on. */
typedef struct {
    const gpu_job *job;
    GLOBAL gpu_control *control;
    GLOBAL char *out;
    int64_t place;   /* in `out` */
    uint64_t number; /* among the results */
    uint32_t retry, serial;
    LOCAL sb_acc *acc; /* the result's, in a reducer that defines ACCUMULATORS */
    bool alone;        /* no other item adds to `acc` */
} task;

INLINE bool is_kept(const terms *in, int k) {
    return in->careful || MASKED_BY_BITS ? in->kept >> k & 1 : !in->there || in->there[k];
}

/* Over the terms of a step. A CPU's compiler makes vectors of masked ones only from a loop. */
#if QUICKLY_MASKED && !MASKED_BY_BITS
#define EACH_TERM VECTOR_LOOP
#else
#define EACH_TERM UNROLLED
#endif

INLINE uint64_t widened(element x) {
    return SIGNED ? (uint64_t)(int64_t)(signed_element)x : x;
}

INLINE bool element_is_nan(element x) {
    return FLOATS && (x & (format_of(INPUT_TYPE).sign - 1)) > format_of(INPUT_TYPE).infinity;
}

/* `in->kept`, less the NaNs that are to be skipped. */
INLINE uint32_t kept_numbers(const terms *in, const gpu_job *job) {
    uint32_t nans = 0;
    if (FLOATS && job->skip_nan) {
        UNROLLED (int k = 0; k < CHUNK; k++)
            nans |= (uint32_t)(element_is_nan(in->x[k]) || (DOT && element_is_nan(in->y[k]))) << k;
    }
    return in->kept & ~nans;
}

INLINE sb_type result_type(const task *t) {
    return (sb_type)t->job->result;
}

INLINE void store_result(const task *t, uint64_t bits) {
    store_element(t->out, t->place, type_size(result_type(t)), bits);
}

/* No result is a NaN other than the canonical one. */
INLINE uint64_t undecided_mark(const task *t) {
    return format_of(result_type(t)).nan | 1;
}

INLINE uint32_t region_of(uint64_t result) {
    return (uint32_t)(result / REGION_RESULTS % REGIONS);
}

INLINE void mark_undecided(const task *t, uint64_t result) {
    GLOBAL gpu_marks *marks = &t->control->marks[t->retry];
    marks->any = marks->region[region_of(result)] = t->serial;
}

INLINE void leave_undecided(const task *t) {
    store_result(t, undecided_mark(t));
    mark_undecided(t, t->number);
}

/* Whether this launch is to compute the result. */
INLINE bool is_wanted(const task *t) {
    return !t->retry ||
           load_element(t->out, t->place, type_size(result_type(t))) == undecided_mark(t);
}

/* Whether results `first` to `last`, which are at most REGION_RESULTS, may hold a wanted one. */
INLINE bool may_be_wanted(const task *t, uint64_t first, uint64_t last) {
    if (!t->retry) return true;
    const GLOBAL uint32_t *region = t->control->marks[t->retry - 1].region;
    return region[region_of(first)] == t->serial || region[region_of(last)] == t->serial;
}

#endif
