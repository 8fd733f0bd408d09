/* The public calls for prefix sums. */
#include "samebits/scan.h"

#include "base/error.h"
#include "cpu/scan.h"
#include "ops/operators.h"
#include "ops/request.h"
#include "ops/run.h"

/* False unless the views plainly pass every check, lie apart, and have no axes to sort or drop. */
INLINE bool plan_runs(sb_plan *plan, const sb_view *x, int axis, const sb_view *out,
                      const sb_reduce_options *options) {
    view_run terms, sums;
    if (!view_is_run(x, &terms) || !view_is_run(out, &sums) || sums.step == 0 || axis >= x->ndim ||
        out->ndim != x->ndim || sums.n != terms.n || out->shape[0] != x->shape[0] ||
        (x->ndim == 2 && (x->shape[0] == 1 || x->shape[1] == 1)) ||
        runs_overlap(x, terms, out, sums))
        return false;
    sb_job job = job_for(SB_SUM, x->type, out->type, options);
    job.length = x->shape[axis];
    plan_for_array(plan, job, x->data, NULL, out->data);
    plan->reduced[0].x = x->strides[axis], plan->reduced[0].out = out->strides[axis];
    if (x->ndim == 2) {
        plan->outputs = plan->kept[0].n = x->shape[!axis];
        plan->kept[0].x = x->strides[!axis], plan->kept[0].out = out->strides[!axis];
    }
    return !job.masked || plan_mask(plan, options->mask, axis == x->ndim - 1, out, sums);
}

sb_status sb_prefix_sum(sb_queue *queue, sb_prefix_kind kind, const sb_view *x, int axis,
                        const sb_view *out, const sb_reduce_options *options) {
    if (kind != SB_INCLUSIVE && kind != SB_EXCLUSIVE)
        return FAIL(SB_ERR_ARGUMENT, "unknown kind of prefix %d", (int)kind);
    if (axis < 0 || axis >= SB_MAX_DIMS) return FAIL(SB_ERR_ARGUMENT, "x has no axis %d", axis);
    sb_plan plan;
    if (on_cpu(queue) && plan_runs(&plan, x, axis, out, options)) {
        TRY(sb_job_check(&plan.job));
        sb_cpu_scan(&plan, kind == SB_EXCLUSIVE);
        return SB_OK;
    }
    sb_request request = {.kind = TO_PREFIXES,
                          .x = x,
                          .out = out,
                          .axes = SB_AXIS(axis),
                          .exclusive = kind == SB_EXCLUSIVE};
    plan.job.op = SB_SUM;
    TRY(sb_request_plan(queue, &request, options, &plan));
    TRY(sb_job_check(&plan.job));
    return plan.job.length ? sb_request_run(queue, &request, &plan) : SB_OK;
}

static NOINLINE void cumsum_by_plan(sb_type type, const void *x, void *out, size_t n) {
    sb_job job = {
        .op = SB_SUM, .input = type, .result = sb_op_result_type(SB_SUM, type), .length = n};
    sb_plan plan;
    plan_for_array(&plan, job, x, NULL, out);
    plan.reduced[0].out = 1;
    sb_cpu_scan(&plan, false);
}

static void cumsum(sb_type type, const void *x, void *out, size_t n) {
    if (n == 0 || (n <= SHORT_LINE && sb_cpu_scan_short(&(sb_short_line){type, n, x, out, 1, 1})))
        return;
    cumsum_by_plan(type, x, out, n);
}

#define DEFINE(t, T, id, Total, ...)                        \
    void sb_cumsum_##t(const T *x, Total out[], size_t n) { \
        cumsum(id, x, out, n);                              \
    }
SB_TYPES(DEFINE)
