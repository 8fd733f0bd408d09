/* A reduction whose arguments have been checked, and running it where its queue says. */
#ifndef SB_OPS_REQUEST_H
#define SB_OPS_REQUEST_H

#include "ops/plan.h"

typedef enum { TO_RESULTS, TO_ROWS, FROM_ROWS, TO_PREFIXES, TO_SEGMENTS } sb_request_kind;

/* For TO_ROWS `out` is rows, and for FROM_ROWS `x` is, and its last axis is the one reduced. */
typedef struct {
    sb_request_kind kind;
    const sb_view *x, *y, *out; /* y is NULL, except in a dot */
    sb_axes axes;
    sb_inputs in;
    sb_operand to;
    bool exclusive;         /* only for TO_PREFIXES */
    const sb_view *offsets; /* only for TO_SEGMENTS, which has checked them */
    sb_operand cuts;        /* where they lie */
} sb_request;

/* All but its length. */
INLINE sb_job job_for(sb_op op, sb_type input, sb_type result, const sb_reduce_options *options) {
    sb_job job = {.op = op, .input = input, .result = result};
    if (!options) return job;
    job.masked = options->mask != NULL;
    job.skip_nan = options->skip_nan && type_is_float(input);
    if (op == SB_VAR || op == SB_STD) job.ddof = options->ddof;
    job.has_initial = options->initial != NULL;
    if (options->initial) job.initial = element_bits(result, options->initial);
    return job;
}

/* Checks the views against each other, and plans the request. The caller has set all of it but `in`
 * and `to`, and of the plan the job's operator. */
sb_status sb_request_plan(const sb_queue *queue, sb_request *request,
                          const sb_reduce_options *options, sb_plan *plan);

sb_status sb_request_run(sb_queue *queue, const sb_request *request, sb_plan *plan);

#endif
