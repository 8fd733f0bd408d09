/* The public calls for prefix sums. */
#include "samebits/scan.h"

#include "base/error.h"
#include "cpu/scan.h"
#include "ops/operators.h"
#include "ops/request.h"

sb_status sb_prefix_sum(sb_queue *queue, sb_prefix_kind kind, const sb_view *x, int axis,
                        const sb_view *out, const sb_reduce_options *options) {
    if (kind != SB_INCLUSIVE && kind != SB_EXCLUSIVE)
        return FAIL(SB_ERR_ARGUMENT, "unknown kind of prefix %d", (int)kind);
    if (axis < 0 || axis >= SB_MAX_DIMS) return FAIL(SB_ERR_ARGUMENT, "x has no axis %d", axis);
    sb_request request = {.kind = TO_PREFIXES,
                          .x = x,
                          .out = out,
                          .axes = SB_AXIS(axis),
                          .exclusive = kind == SB_EXCLUSIVE};
    sb_plan plan;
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
