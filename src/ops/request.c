#include "ops/request.h"

#include "base/error.h"
#include "cpu/reduce.h"
#include "cpu/rows.h"
#include "cpu/scan.h"
#include "cpu/segments.h"
#include "gpu/reduce.h"
#include "gpu/scan.h"
#include "gpu/segments.h"
#include "ops/transfer.h"

#include <stdlib.h>

/* Finds the stride in `out`, which has `ndim` axes besides that of any rows, of each kept axis of
 * `x`. */
static sb_status match_output(const sb_view *x, sb_axes axes, const sb_view *out, int ndim,
                              ptrdiff_t *strides) {
    int kept = x->ndim - __builtin_popcountll(axes), extra = out->ndim - ndim;
    if (ndim != kept && ndim != x->ndim) {
        return FAIL(SB_ERR_ARGUMENT,
                    "out has %d dimensions; it needs %d, or %d to keep the reduced ones", out->ndim,
                    kept + extra, x->ndim + extra);
    }
    for (int d = 0, o = 0; d < x->ndim; d++) {
        bool reduced = axes & SB_AXIS(d);
        if (reduced && ndim == kept) continue;
        size_t wanted = reduced ? 1 : x->shape[d];
        if (out->shape[o] != wanted) {
            return FAIL(SB_ERR_ARGUMENT, "axis %d of out has length %zu; it needs %zu", o,
                        out->shape[o], wanted);
        }
        strides[d] = out->strides[o++];
    }
    return SB_OK;
}

static sb_status plan_prefixes(const sb_view *x, sb_axes axes, const sb_view *out, sb_plan *plan) {
    TRY(sb_check_shapes(x, "x", out, "out"));
    sb_plan_in_order(plan, x, NULL, 63 - leading_zeros(axes), out->strides);
    return SB_OK;
}

static sb_status plan_segments(const sb_view *x, const sb_view *y, const sb_view *out,
                               sb_plan *plan) {
    sb_plan_in_order(plan, x, y, 0, &(ptrdiff_t){op_is_arg(plan->job.op)});
    plan->outputs = out->shape[0];
    plan->kept[0] = (sb_dim){.n = plan->outputs, .out = plan->outputs > 1 ? out->strides[0] : 1};
    return SB_OK;
}

/* Plans for these views, which are the request's or stand in for them. */
INLINE sb_status plan_views(const sb_request *r, const sb_view *x, const sb_view *y,
                            const sb_view *out, sb_plan *plan) {
    if (r->kind == TO_PREFIXES) return plan_prefixes(x, r->axes, out, plan);
    if (r->kind == TO_SEGMENTS) return plan_segments(x, y, out, plan);
    ptrdiff_t out_strides[SB_MAX_DIMS];
    TRY(match_output(x, r->axes, out, out->ndim - (r->kind == TO_ROWS), out_strides));
    sb_plan_axes(plan, x, y, r->axes, out_strides);
    return SB_OK;
}

sb_status sb_request_plan(const sb_queue *queue, sb_request *r, const sb_reduce_options *options,
                          sb_plan *plan) {
    const sb_bits *mask = options ? options->mask : NULL;
    sb_op op = plan->job.op;
    TRY(sb_inputs_check(queue, r->x, r->y, op == SB_DOT, mask, &r->in));
    TRY(sb_output_check(queue, r->out, "out", &r->to));
    if (r->axes == SB_ALL_AXES) r->axes = SB_AXIS(r->x->ndim) - 1;
    if (r->axes >> r->x->ndim) {
        return FAIL(SB_ERR_ARGUMENT, "x has %d dimensions, so it has no axis %d", r->x->ndim,
                    63 - leading_zeros(r->axes));
    }
    plan->job = job_for(op, r->x->type, r->out->type, options);
    return plan_views(r, r->x, r->y, r->out, plan);
}

/* Results that could land on input still to be read are gathered elsewhere first. */
INLINE bool lands_on_input(const sb_request *r) {
    return operands_overlap(&r->to, &r->in.x) || operands_overlap(&r->to, &r->in.y) ||
           operands_overlap(&r->to, &r->in.mask) ||
           (r->kind == TO_SEGMENTS && operands_overlap(&r->to, &r->cuts));
}

/* Whether each prefix lands on its own element, and can do so. A device reads floats again if it
 * leaves one undecided. */
static bool replaces_input(const sb_queue *queue, const sb_request *r) {
    return r->kind == TO_PREFIXES && (on_cpu(queue) || !type_is_float(r->out->type)) &&
           views_coincide(r->x, &r->in.x, r->out, &r->to) && !operands_overlap(&r->to, &r->in.mask);
}

INLINE sb_offsets offsets_of(const sb_view *view, const sb_operand *where) {
    return (sb_offsets){where->at, view->strides[0], view->type, view->byte_swapped};
}

INLINE size_t row_words(const sb_request *r) {
    const sb_view *rows = r->kind == TO_ROWS ? r->out : r->x;
    return r->kind == TO_ROWS || r->kind == FROM_ROWS ? rows->shape[rows->ndim - 1] : 0;
}

INLINE sb_status run_on_host(const sb_request *r, sb_plan *plan, void *out) {
    sb_plan_on_host(plan, &r->in);
    plan->out = out;
    if (r->kind == TO_RESULTS) return sb_cpu_reduce(plan);
    if (r->kind == TO_PREFIXES) return sb_cpu_scan(plan, r->exclusive), SB_OK;
    if (r->kind == TO_SEGMENTS) {
        sb_offsets offsets = offsets_of(r->offsets, &r->cuts);
        return sb_cpu_reduce_segments(plan, &offsets);
    }
    return (r->kind == TO_ROWS ? sb_cpu_add_to_rows : sb_cpu_round_rows)(plan, row_words(r));
}

/* Whether what the output holds can outlast the call, as it does when offsets are bad. */
INLINE bool may_keep_output(const sb_request *r) {
    return r->kind == TO_ROWS || r->kind == TO_SEGMENTS;
}

static NOINLINE sb_status run_via_copy(const sb_request *r, sb_plan *plan) {
    sb_placed out = {*r->out, r->to}, copy;
    TRY(sb_stand_in_on_host(r->out, &copy));
    if (may_keep_output(r)) sb_transfer_on_host(&copy, &out);
    plan_views(r, r->x, r->y, &copy.view, plan);
    sb_status status = run_on_host(r, plan, copy.where.at.handle);
    sb_transfer_on_host(&out, &copy);
    free(copy.where.at.handle);
    return status;
}

static sb_status launch(sb_queue *queue, const sb_request *r, const sb_plan *plan,
                        const sb_gpu_operands *at) {
    if (r->kind == FROM_ROWS) return sb_gpu_round_rows(queue, plan, at);
    if (r->kind == TO_PREFIXES) return sb_gpu_scan(queue, plan, r->exclusive, at);
    if (r->kind != TO_SEGMENTS) return sb_gpu_reduce(queue, plan, at);
    sb_placed cuts = {*r->offsets, r->cuts};
    TRY(sb_stage(queue, SCRATCH_Z, &cuts));
    sb_offsets offsets = offsets_of(&cuts.view, &cuts.where);
    return sb_gpu_reduce_segments(queue, plan, &offsets, at);
}

static sb_status enqueue(sb_queue *queue, const sb_request *r, sb_plan *plan, bool waits) {
    sb_placed x = {*r->x, r->in.x}, y = {r->y ? *r->y : *r->x, r->in.y};
    sb_placed mask = {sb_view_vector(NULL, SB_U8, r->in.mask.high - r->in.mask.low), r->in.mask};
    sb_placed out = {*r->out, r->to}, made = out;
    bool in_place = out.where.on_device && (!lands_on_input(r) || replaces_input(queue, r));
    if (!in_place) TRY(sb_stand_in(queue, SCRATCH_OUT, r->out, &made));
    if (!in_place && may_keep_output(r)) TRY(sb_transfer(queue, &made, &out));
    TRY(sb_stage(queue, SCRATCH_X, &x));
    TRY(sb_stage(queue, SCRATCH_Y, &y));
    TRY(sb_stage(queue, SCRATCH_MASK, &mask));
    TRY(plan_views(r, &x.view, r->y ? &y.view : NULL, &made.view, plan));

    sb_gpu_operands at = {x.where.at, y.where.at, made.where.at, .words = row_words(r),
                          .report = sb_call_report(waits)};
    if (plan->job.masked) at.mask = (sb_field){.at = mask.where.at, .twist = r->in.field.twist};
    TRY(launch(queue, r, plan, &at));
    return in_place ? SB_OK : sb_transfer(queue, &out, &made);
}

static NOINLINE sb_status run_on_device(sb_queue *queue, const sb_request *r, sb_plan *plan) {
    bool waits = is_in_host_memory(&r->to) || is_in_host_memory(&r->in.x) ||
                 is_in_host_memory(&r->in.y) || is_in_host_memory(&r->in.mask) ||
                 (r->kind == TO_SEGMENTS && is_in_host_memory(&r->cuts));
    TRY(queue_lock(queue));
    return sb_call_end(queue, enqueue(queue, r, plan, waits), waits);
}

sb_status sb_request_run(sb_queue *queue, const sb_request *r, sb_plan *plan) {
    if (plan->outputs == 0) return SB_OK;
    if (!on_cpu(queue)) return run_on_device(queue, r, plan);
    return lands_on_input(r) && !replaces_input(queue, r) ? run_via_copy(r, plan)
                                                          : run_on_host(r, plan, r->to.at.handle);
}
