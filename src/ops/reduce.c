/* The view calls: reductions, to results or to accumulators' rows. */
#include "cpu/reduce.h"
#include "base/error.h"
#include "cpu/sifted.h"
#include "ops/operators.h"
#include "ops/request.h"
#include "ops/run.h"
#include "samebits/acc.h"

enum { SMALL_MATRIX = 1 << 12 }; /* elements, which are not worth threads */

static sb_status prepare(const sb_queue *queue, sb_request *request, sb_request_kind kind, sb_op op,
                         const sb_view *x, const sb_view *y, sb_axes axes, const sb_view *out,
                         const sb_reduce_options *options, sb_plan *plan) {
    request->kind = kind;
    request->x = x;
    request->y = y;
    request->out = out;
    request->axes = axes;
    plan->job.op = op;
    return sb_request_plan(queue, request, options, plan);
}

static NOINLINE sb_status reduce_by_plan(sb_queue *queue, sb_op op, const sb_view *x,
                                         const sb_view *y, sb_axes axes, const sb_view *out,
                                         const sb_reduce_options *options) {
    sb_request request;
    sb_plan plan;
    TRY(prepare(queue, &request, TO_RESULTS, op, x, y, axes, out, options, &plan));
    TRY(sb_job_check(&plan.job));
    return sb_request_run(queue, &request, &plan);
}

/* The rows or columns of a dense matrix need no sorting. */
static NOINLINE sb_status reduce_lines(sb_queue *queue, sb_op op, const sb_view *x,
                                       const sb_view *y, view_run run, sb_axes axes,
                                       const sb_view *out, const sb_reduce_options *options) {
    const int along = axes == SB_AXIS(1), across = !along;
    view_run results;
    if (x->ndim != 2 || axes != SB_AXIS(along) || !is_dense_vector(out, &results) ||
        results.n != x->shape[across] || results.n == 1 || results.n == run.n ||
        runs_overlap(out, results, x, run) || (y && runs_overlap(out, results, y, run))) {
        return reduce_by_plan(queue, op, x, y, axes, out, options);
    }
    sb_job job = job_for(op, x->type, out->type, options);
    job.length = x->shape[along];
    TRY(sb_job_check(&job));
    sb_plan plan;
    plan_for_array(&plan, job, x->data, y ? y->data : NULL, out->data);
    plan.outputs = plan.kept[0].n = results.n;
    plan.kept[0].x = plan.kept[0].y = x->strides[across];
    plan.reduced[0].x = plan.reduced[0].y = x->strides[along];
    if (job.masked && !plan_mask(&plan, options->mask, along, out, results))
        return reduce_by_plan(queue, op, x, y, axes, out, options);
    return sb_cpu_reduce(&plan);
}

/* Apart, so that other calls do not carry its room on their stack. */
static NOINLINE sb_status reduce_copy(const sb_job *job, const sb_view *x, const sb_view *y,
                                      view_run run, void *out) {
    _Alignas(64) uint64_t room[2][LONGEST_COPIED_RUN];
    return sb_cpu_reduce_array(job, run_elements(x, run, room[0]), run_elements(y, run, room[1]),
                               out);
}

/* False if it has failed, or the call is not one for sb_cpu_reduce_sifted. */
static NOINLINE bool reduce_sifted(sb_op op, const sb_view *x, const sb_view *y, view_run run,
                                   const sb_view *out, const sb_reduce_options *options) {
    sb_field mask;
    if (run.n * type_size(x->type) > SIFTED_BYTES || !is_host_scalar(out) ||
        !is_plain_mask(options->mask, run.n, &mask))
        return false;
    sb_job job = job_for(op, x->type, out->type, options);
    job.length = run.n;
    const sb_grid terms = run.transposed ? (sb_grid){0, 1, x->strides[1], x->shape[0], x->shape[1]}
                                         : (sb_grid){0, 0, (ptrdiff_t)run.step, 1, run.n};
    uint64_t result;
    if (sb_job_check(&job) != SB_OK ||
        !sb_cpu_reduce_sifted(&job, x->data, y ? y->data : NULL, terms, &mask, &result))
        return false;
    WITH_SIZE(size, type_size(job.result), memcpy(out->data, &result, size))
    return true;
}

static sb_status reduce(sb_queue *queue, sb_op op, const sb_view *x, const sb_view *y, sb_axes axes,
                        const sb_view *out, const sb_reduce_options *options) {
    view_run run;
    if (!on_cpu(queue) || !view_is_run(x, &run) || (op == SB_DOT && !is_same_run(y, x)))
        return reduce_by_plan(queue, op, x, y, axes, out, options);
    if (axes != SB_ALL_AXES && axes != SB_AXIS(x->ndim) - 1)
        return reduce_lines(queue, op, x, y, run, axes, out, options);
    const bool masked = options && options->mask;
    if (masked && reduce_sifted(op, x, y, run, out, options)) return SB_OK;
    if (masked || !is_host_scalar(out) || (op_is_arg(op) && run.transposed && run.n > SMALL_MATRIX))
        return reduce_by_plan(queue, op, x, y, axes, out, options);
    sb_job job = job_for(op, x->type, out->type, options);
    job.length = run.n;
    TRY(sb_job_check(&job));
    uint64_t result; /* `out` may be one of the terms */
    sb_status status =
        op_is_arg(op) && run.transposed
            ? sb_cpu_search_transposed(&job, x->data, x->shape[0], x->shape[1], &result)
        : run.step == 1 ? sb_cpu_reduce_array(&job, x->data, y ? y->data : NULL, &result)
                        : reduce_copy(&job, x, y, run, &result);
    WITH_SIZE(size, type_size(job.result), memcpy(out->data, &result, size))
    return status;
}

sb_status sb_reduce(sb_queue *queue, sb_op op, const sb_view *x, sb_axes axes, const sb_view *out,
                    const sb_reduce_options *options) {
    if (op == SB_DOT) return FAIL(SB_ERR_ARGUMENT, "a dot has two inputs: call sb_reduce_dot");
    return reduce(queue, op, x, NULL, axes, out, options);
}

sb_status sb_reduce_dot(sb_queue *queue, const sb_view *x, const sb_view *y, sb_axes axes,
                        const sb_view *out, const sb_reduce_options *options) {
    return reduce(queue, SB_DOT, x, y, axes, out, options);
}

static sb_status check_rows(const sb_queue *queue, const sb_view *rows, size_t *words) {
    TRY(sb_view_check(queue, rows, "rows", &(sb_operand){0}));
    int last = rows->ndim - 1;
    *words = last < 0 ? 0 : rows->shape[last];
    if (rows->type == SB_I64 && (*words == SB_ACC_SUM_WORDS || *words == SB_ACC_DOT_WORDS) &&
        rows->strides[last] == 1 && !rows->byte_swapped) {
        return SB_OK;
    }
    return FAIL(SB_ERR_ARGUMENT,
                "rows must be i64 in the host's byte order, with a last axis of %d or %d words and "
                "stride 1",
                SB_ACC_SUM_WORDS, SB_ACC_DOT_WORDS);
}

sb_status sb_rows_add(sb_queue *queue, const sb_view *x, const sb_view *y, sb_axes axes,
                      const sb_view *rows, const sb_reduce_options *options) {
    size_t words;
    TRY(check_rows(queue, rows, &words));
    if (options && options->initial) return FAIL(SB_ERR_ARGUMENT, "rows take no initial value");
    sb_request request;
    sb_plan plan;
    TRY(prepare(queue, &request, TO_ROWS, y ? SB_DOT : SB_SUM, x, y, axes, rows, options, &plan));
    if (y && y->type == SB_F64 && words != SB_ACC_DOT_WORDS)
        return FAIL(SB_ERR_ARGUMENT, "products of f64 need rows of SB_ACC_DOT_WORDS");
    return sb_request_run(queue, &request, &plan);
}

sb_status sb_rows_round(sb_queue *queue, sb_op op, const sb_view *rows, const sb_view *out) {
    TRY(check_rows(queue, rows, &(size_t){0}));
    if (op != SB_SUM && op != SB_MEAN)
        return FAIL(SB_ERR_ARGUMENT, "a row has only a sum and a mean");
    sb_request request;
    sb_plan plan;
    TRY(prepare(queue, &request, FROM_ROWS, op, rows, NULL, SB_AXIS(rows->ndim - 1), out, NULL,
                &plan));
    if (!type_is_float(out->type))
        return FAIL(SB_ERR_ARGUMENT, "rows round to f32 or f64, not %s", sb_type_name(out->type));
    return sb_request_run(queue, &request, &plan);
}
