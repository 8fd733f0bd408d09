/* The view calls: checks arguments, once for every back end, and plans the work. */
#include "cpu/reduce.h"

#include "base/error.h"
#include "ops/operators.h"
#include "ops/plan.h"
#include "ops/view.h"

#include <stdlib.h>

/* Finds the stride in `out` of each kept axis of `x`. */
static sb_status match_output(const sb_view *x, sb_axes axes, const sb_view *out,
                              ptrdiff_t *strides) {
    int kept = x->ndim - __builtin_popcountll(axes);
    if (out->ndim != kept && out->ndim != x->ndim) {
        return FAIL(SB_ERR_ARGUMENT, "out has %d dimensions; it needs %d, or all %d of x",
                    out->ndim, kept, x->ndim);
    }
    for (int d = 0, o = 0; d < x->ndim; d++) {
        bool reduced = axes & SB_AXIS(d);
        if (reduced && out->ndim == kept) continue;
        size_t wanted = reduced ? 1 : x->shape[d];
        if (out->shape[o] != wanted) {
            return FAIL(SB_ERR_ARGUMENT, "axis %d of out has length %zu; it needs %zu", o,
                        out->shape[o], wanted);
        }
        strides[d] = out->strides[o++];
    }
    return SB_OK;
}

/* True if each stride steps over all that the shorter ones reach, as in any slice or transpose. */
static bool elements_are_distinct(const sb_view *view) {
    for (int d = 0; d < view->ndim; d++) {
        size_t stride = abs_stride(view->strides[d]), reach = 0;
        for (int other = 0; other < view->ndim; other++) {
            size_t shorter = abs_stride(view->strides[other]);
            if (other != d && shorter <= stride) reach += shorter * (view->shape[other] - 1);
        }
        if (view->shape[d] > 1 && stride <= reach) return false;
    }
    return true;
}

INLINE bool overlap(sb_extent a, sb_extent b) {
    return a.low < b.high && b.low < a.high;
}

static sb_status reduce(sb_queue *queue, sb_op op, const sb_view *x, const sb_view *y, sb_axes axes,
                        const sb_view *out, const sb_reduce_options *options);

/* Results that could land on input still to be read are gathered elsewhere first. */
static NOINLINE sb_status reduce_via_copy(sb_op op, const sb_view *x, const sb_view *y,
                                          sb_axes axes, const sb_view *out,
                                          const sb_reduce_options *options, size_t outputs) {
    void *copy = calloc(outputs, type_size(out->type));
    if (!copy)
        return FAIL(SB_ERR_MEMORY, "out overlaps the input, and there is no memory for %zu results",
                    outputs);
    sb_view dense = sb_view_dense(copy, out->type, out->ndim, out->shape);
    sb_status status = reduce(NULL, op, x, y, axes, &dense, options);
    if (status == SB_OK || status == SB_ERR_EMPTY) sb_view_fill_from(out, copy);
    free(copy);
    return status;
}

static sb_status reduce(sb_queue *queue, sb_op op, const sb_view *x, const sb_view *y, sb_axes axes,
                        const sb_view *out, const sb_reduce_options *options) {
    if (queue) return FAIL(SB_ERR_ARGUMENT, "the queue must be NULL, for the CPU");
    sb_extent in_x, in_y = {0, 0}, in_out;
    TRY(sb_view_check(x, "x", &in_x));
    TRY(sb_view_check(out, "out", &in_out));
    if (op == SB_DOT) {
        TRY(sb_view_check(y, "y", &in_y));
        TRY(sb_check_pair(x, y));
    }
    if (axes == SB_ALL_AXES) axes = SB_AXIS(x->ndim) - 1;
    if (axes >> x->ndim) {
        return FAIL(SB_ERR_ARGUMENT, "x has %d dimensions, so it has no axis %d", x->ndim,
                    63 - __builtin_clzll(axes));
    }
    ptrdiff_t out_strides[SB_MAX_DIMS];
    TRY(match_output(x, axes, out, out_strides));
    if (out->byte_swapped) return FAIL(SB_ERR_ARGUMENT, "out cannot be byte-swapped");

    sb_plan plan;
    plan.job = (sb_job){.op = op, .result = out->type};
    if (options) {
        plan.job.skip_nan = options->skip_nan && type_is_float(x->type);
        plan.job.has_initial = options->initial != NULL;
        if (options->initial) plan.job.initial = element_bits(out->type, options->initial);
    }
    plan.out = out->data;
    sb_plan_axes(&plan, x, y, axes, out_strides);
    TRY(sb_job_check(&plan.job));
    if (plan.outputs == 0) return SB_OK;
    if (!elements_are_distinct(out))
        return FAIL(SB_ERR_ARGUMENT, "the strides of out let its elements overlap");
    if (overlap(in_out, in_x) || overlap(in_out, in_y))
        return reduce_via_copy(op, x, y, axes, out, options, plan.outputs);
    return sb_cpu_reduce(&plan);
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
