/* The view call of the elementwise functions. */
#include "cpu/map.h"

#include "base/error.h"
#include "gpu/map.h"
#include "ops/plan.h"
#include "ops/run.h"
#include "ops/transfer.h"

#include <stdlib.h>

/* A checked call. An operand's view is replaced if it has to be copied. */
typedef struct {
    sb_map_plan plan;
    const sb_view *in[MOST_OPERANDS], *out;
    sb_operand from[MOST_OPERANDS], to, mask;
} call;

static sb_status check_operand(const sb_queue *queue, call *c, int k) {
    const char *name = (const char *[]){"x", "y", "z"}[k];
    const sb_view *view = c->in[k];
    if (k >= c->plan.operands) {
        return view ? FAIL(SB_ERR_ARGUMENT, "%s takes no %s", sb_function_name(c->plan.function),
                           name)
                    : SB_OK;
    }
    TRY(sb_view_check(queue, view, name, &c->from[k]));
    if (view->type != c->out->type) {
        return FAIL(SB_ERR_ARGUMENT, "%s is %s but out is %s", name, sb_type_name(view->type),
                    sb_type_name(c->out->type));
    }
    return view->ndim == 0 ? SB_OK : sb_check_shapes(view, name, c->out, "out");
}

static sb_status check(const sb_queue *queue, call *c, const sb_bits *mask) {
    sb_map_plan *plan = &c->plan;
    if (!sb_function_name(plan->function))
        return FAIL(SB_ERR_ARGUMENT, "unknown function %d", (int)plan->function);
    plan->operands = sb_function_operands(plan->function);
    TRY(sb_output_check(queue, c->out, "out", &c->to));
    plan->type = c->out->type;
    plan->elements = view_elements(c->out);
    if (!type_is_float(plan->type)) {
        return FAIL(SB_ERR_ARGUMENT, "%s takes f32 or f64, not %s",
                    sb_function_name(plan->function), sb_type_name(plan->type));
    }
    if (plan->operands > MOST_OPERANDS) __builtin_unreachable();
    for (int k = 0; k < MOST_OPERANDS; k++)
        TRY(check_operand(queue, c, k));
    plan->mask = (sb_field){0};
    c->mask = (sb_operand){0};
    if (!mask) return SB_OK;
    TRY(sb_field_check(queue, mask, "the mask", &plan->mask, &c->mask));
    if (mask->length != plan->elements) {
        return FAIL(SB_ERR_ARGUMENT, "out has %zu elements but the mask has %zu bits",
                    plan->elements, mask->length);
    }
    return operands_overlap(&c->mask, &c->to) ? FAIL(SB_ERR_ARGUMENT, "the mask overlaps out")
                                              : SB_OK;
}

INLINE bool goes_by_value(const call *c, int k) {
    return c->in[k]->ndim == 0 && !c->from[k].on_device;
}

/* Whether a result could land on an element of the operand that is still to be read. */
static bool is_in_the_way(const call *c, int k) {
    if (goes_by_value(c, k) || !operands_overlap(&c->from[k], &c->to)) return false;
    return !views_coincide(c->in[k], &c->from[k], c->out, &c->to);
}

static void finish_plan(call *c) {
    sb_map_plan *plan = &c->plan;
    for (int k = 0; k < plan->operands; k++) {
        plan->in[k] = (sb_map_operand){c->from[k].at, 0, c->in[k]->byte_swapped};
        if (!goes_by_value(c, k)) continue;
        uint64_t bits = element_bits(plan->type, c->from[k].at.handle);
        if (plan->in[k].swap) bits = __builtin_bswap64(bits) >> (64 - 8 * type_size(plan->type));
        plan->in[k] = (sb_map_operand){.value = bits};
    }
    plan->out = c->to.at;
    plan->mask.at = c->mask.at;
    sb_plan_map_axes(plan, c->in, c->out);
}

static NOINLINE sb_status run_via_copies(call c) {
    sb_placed copies[MOST_OPERANDS] = {0};
    sb_status status = SB_OK;
    for (int k = 0; k < c.plan.operands && status == SB_OK; k++) {
        if (!is_in_the_way(&c, k)) continue;
        status = sb_stand_in_on_host(c.in[k], &copies[k]);
        if (status != SB_OK) break;
        sb_transfer_on_host(&copies[k], &(sb_placed){*c.in[k], c.from[k]});
        c.in[k] = &copies[k].view;
        c.from[k] = copies[k].where;
    }
    if (status == SB_OK) {
        finish_plan(&c);
        sb_cpu_map(&c.plan);
    }
    for (int k = 0; k < MOST_OPERANDS; k++)
        free(copies[k].where.at.handle);
    return status;
}

static sb_status enqueue(sb_queue *queue, call c) {
    sb_placed out = {*c.out, c.to}, made = out, in[MOST_OPERANDS];
    if (!out.where.on_device) TRY(sb_stand_in(queue, SCRATCH_OUT, c.out, &made));
    if (!out.where.on_device && c.plan.mask.length) TRY(sb_transfer(queue, &made, &out));
    for (int k = 0; k < c.plan.operands; k++) {
        if (goes_by_value(&c, k)) continue;
        sb_placed given = in[k] = (sb_placed){*c.in[k], c.from[k]};
        if (given.where.on_device && is_in_the_way(&c, k)) {
            TRY(sb_stand_in(queue, SCRATCH_X + k, c.in[k], &in[k]));
            TRY(sb_transfer(queue, &in[k], &given));
        }
        TRY(sb_stage(queue, SCRATCH_X + k, &in[k]));
        c.in[k] = &in[k].view;
        c.from[k] = in[k].where;
    }
    sb_placed mask = {sb_view_vector(NULL, SB_U8, c.plan.mask.bytes), c.mask};
    TRY(sb_stage(queue, SCRATCH_MASK, &mask));
    c.mask = mask.where;
    c.out = &made.view;
    c.to = made.where;
    finish_plan(&c);
    TRY(sb_gpu_map(queue, &c.plan));
    return out.where.on_device ? SB_OK : sb_transfer(queue, &out, &made);
}

static NOINLINE sb_status run_on_device(sb_queue *queue, const call *c) {
    bool waits = !c->to.on_device || (c->plan.mask.length && !c->mask.on_device);
    for (int k = 0; k < c->plan.operands; k++)
        waits |= !c->from[k].on_device && !goes_by_value(c, k);
    TRY(queue_lock(queue));
    return sb_call_end(queue, enqueue(queue, *c), waits);
}

/* ---- A short cut for the commonest call, as in run.h ---- */

/* The end of a plain vector that has the type and length of `out`; otherwise 0. */
INLINE uintptr_t end_of_simple_vector(const sb_view *view, const sb_view *out) {
    const size_t n = out->shape[0], stride = (size_t)view->strides[0];
    bool simple = view->ndim == 1 && view->type == out->type && view->shape[0] == n && stride > 0 &&
                  has_plain_first_axis(view);
    return simple ? (uintptr_t)view->data + ((n - 1) * stride + 1) * type_size(out->type) : 0;
}

/* False, with nothing done, unless every view is such a one, and none is in the way. */
INLINE bool map_simple_vectors(sb_function function, const sb_view *const in[MOST_OPERANDS],
                               const sb_view *out) {
    if (!out || out->ndim != 1 || (out->type != SB_F32 && out->type != SB_F64)) return false;
    const int operands = sb_function_operands(function);
    const uintptr_t out_end = end_of_simple_vector(out, out);
    if (!operands || !out_end) return false;
    void *data[MOST_OPERANDS] = {0};
    ptrdiff_t strides[MOST_OPERANDS] = {0}, all_strides = out->strides[0];
    UNROLLED (int k = 0; k < MOST_OPERANDS; k++) {
        if (!in[k] != (k >= operands)) return false;
        if (!in[k]) continue;
        const uintptr_t end = end_of_simple_vector(in[k], out);
        if (!end) return false;
        data[k] = in[k]->data, strides[k] = in[k]->strides[0], all_strides |= strides[k];
        bool overlaps = spans_overlap((uintptr_t)data[k], end, (uintptr_t)out->data, out_end);
        if (overlaps && (data[k] != out->data || end != out_end)) return false;
    }
    const size_t n = out->shape[0];
    if (all_strides == 1 || n == 1) {
        sb_cpu_map_array(function, out->type, data[0], data[1], data[2], out->data, n);
        return true;
    }
    sb_map_plan plan;
    map_plan_line(&plan, function, out->type, out->data,
                  (sb_dim){n, strides[0], strides[1], out->strides[0], 0, strides[2]});
    for (; plan.operands < operands; plan.operands++)
        plan.in[plan.operands] = (sb_map_operand){.at.handle = data[plan.operands]};
    sb_cpu_map(&plan);
    return true;
}

static NOINLINE sb_status map_any_views(sb_queue *queue, sb_function function, const sb_view *x,
                                        const sb_view *y, const sb_view *z, const sb_view *out,
                                        const sb_bits *mask) {
    call c;
    c.plan.function = function;
    c.in[0] = x, c.in[1] = y, c.in[2] = z, c.out = out;
    TRY(check(queue, &c, mask));
    if (c.plan.elements == 0) return SB_OK;
    if (!on_cpu(queue)) return run_on_device(queue, &c);
    for (int k = 0; k < c.plan.operands; k++) {
        if (is_in_the_way(&c, k)) return run_via_copies(c);
    }
    finish_plan(&c);
    sb_cpu_map(&c.plan);
    return SB_OK;
}

sb_status sb_map(sb_queue *queue, sb_function function, const sb_view *x, const sb_view *y,
                 const sb_view *z, const sb_view *out, const sb_bits *mask) {
    if (!mask && on_cpu(queue) && map_simple_vectors(function, (const sb_view *[]){x, y, z}, out))
        return SB_OK;
    return map_any_views(queue, function, x, y, z, out, mask);
}
