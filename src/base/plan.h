/* A reduction whose arguments have been checked, in the form that back ends take. */
#ifndef SB_BASE_PLAN_H
#define SB_BASE_PLAN_H

#include "base/operators.h"
#include "samebits/reduce.h"

/* What to compute for each result. */
typedef struct {
    sb_op op;
    sb_type input, result;
    bool skip_nan;      /* never set for integers */
    bool were_integers; /* the input has been converted to doubles */
    bool retried;       /* a quicker reducer has left these results undecided */
    bool masked;
    bool has_initial;
    uint64_t initial; /* as element_bits gives it, of the result type */
    size_t length;    /* terms in each result */
    size_t ddof;
    size_t limbs; /* room for a product that is being retried at a higher precision */
    uint64_t *limb;
} sb_job;

/* An axis, or several fused into one. Strides count elements. */
typedef struct {
    size_t n;
    ptrdiff_t x, y;
    /* A kept axis: its stride in the output. A reduced one: its weight in the index that argmin and
     * argmax return, and 0 for other operators. */
    ptrdiff_t out;
    ptrdiff_t mask; /* its weight in the index of a bit of the mask; 0 without one */
    ptrdiff_t z;    /* of the third operand of a function */
} sb_dim;

/* There is at least one axis of each kind, and the last is the one to loop over innermost. */
typedef struct {
    sb_job job;
    /* On the CPU, where the first term and result are; y is NULL, except in a dot. */
    const char *x, *y;
    char *out;
    const uint8_t *mask; /* bit i is at i ^ mask_twist; see arith/bits.h */
    size_t mask_length;
    unsigned mask_twist;
    sb_dim first; /* from element 0 of the views and the mask to the first term, since axes may turn
                     round */
    bool swap_x, swap_y;
    size_t outputs;
    int kept_dims, reduced_dims;
    sb_dim kept[SB_MAX_DIMS], reduced[SB_MAX_DIMS];
} sb_plan;

/* The kept axis along which neighbouring results share a panel, and the innermost reduced one. */
INLINE const sb_dim *plan_lane(const sb_plan *plan) {
    return &plan->kept[plan->kept_dims - 1];
}

INLINE const sb_dim *plan_inner(const sb_plan *plan) {
    return &plan->reduced[plan->reduced_dims - 1];
}

/* Whether the lines of neighbouring results lie closer together than neighbouring terms. */
INLINE bool lines_are_columns(const sb_plan *plan) {
    const sb_dim *lane = plan_lane(plan);
    return lane->n > 1 && abs_stride(lane->x) - 1 < abs_stride(plan_inner(plan)->x) - 1;
}

/* The plan for one result from job.length contiguous elements. */
INLINE void plan_for_array(sb_plan *plan, sb_job job, const void *x, const void *y, void *out) {
    plan->job = job;
    plan->x = x;
    plan->y = y;
    plan->out = out;
    plan->first = (sb_dim){0};
    plan->swap_x = plan->swap_y = false;
    plan->outputs = 1;
    plan->kept_dims = plan->reduced_dims = 1;
    plan->kept[0] = (sb_dim){.n = 1, .out = 1};
    plan->reduced[0] = (sb_dim){.n = job.length, .x = 1, .y = 1, .out = op_is_arg(job.op)};
}

INLINE sb_dim dim_advance(sb_dim at, sb_dim axis, ptrdiff_t i) {
    return (sb_dim){0,
                    at.x + i * axis.x,
                    at.y + i * axis.y,
                    at.out + i * axis.out,
                    at.mask + i * axis.mask,
                    at.z + i * axis.z};
}

/* Where element `flat` of some axes lies, counting in C order; `n` of the answer is not used. */
INLINE sb_dim dims_locate(const sb_dim *dims, int count, size_t flat) {
    sb_dim at = {0};
    for (int d = count - 1; d >= 0 && flat != 0; d--) {
        ptrdiff_t i = (ptrdiff_t)(d == 0 ? flat : flat % dims[d].n);
        flat = d == 0 ? 0 : flat / dims[d].n;
        at = dim_advance(at, dims[d], i);
    }
    return at;
}

#endif
