/* Turns views and a set of axes into a plan. Since no result depends on the order of its terms, the
 * axes can be taken in whatever order and direction reads memory best. */
#include "ops/plan.h"

#include "base/error.h"

/* A panel with fewer terms than this spends longer in calls than on arithmetic. A result that has
 * to be stored apart from its neighbours costs as much as several. */
enum { SMALL_PANEL = 224, RESULT_AS_TERMS = 8, SMALL_TABLE = 48 };

/* A stride of 0 sorts as the longest, which leaves an axis that moves innermost. */
INLINE bool goes_outside(const sb_dim *a, const sb_dim *b, bool by_output) {
    return abs_stride(by_output ? a->out : a->x) - 1 > abs_stride(by_output ? b->out : b->x) - 1;
}

INLINE bool follows_on(ptrdiff_t outer, ptrdiff_t inner, size_t n) {
    return (size_t)outer == (size_t)inner * n;
}

/* Sorts and fuses; returns how many axes are left, which is at least one. */
static int simplify(sb_dim *dims, int count, bool by_output) {
    if (count == 0) dims[count++] = (sb_dim){.n = 1, .x = 1, .y = 1, .out = 1};
    for (int d = 1; d < count; d++) {
        sb_dim moving = dims[d];
        int to = d;
        for (; to > 0 && goes_outside(&moving, &dims[to - 1], by_output); to--)
            dims[to] = dims[to - 1];
        dims[to] = moving;
    }
    int last = 0;
    for (int d = 1; d < count; d++) {
        sb_dim outer = dims[last], inner = dims[d];
        if (follows_on(outer.x, inner.x, inner.n) && follows_on(outer.y, inner.y, inner.n) &&
            follows_on(outer.out, inner.out, inner.n) &&
            follows_on(outer.mask, inner.mask, inner.n) && follows_on(outer.z, inner.z, inner.n)) {
            inner.n *= outer.n;
        } else {
            last++;
        }
        dims[last] = inner;
    }
    return last + 1;
}

static void move_longest_to(sb_dim *last, sb_dim *dims) {
    sb_dim *longest = last;
    for (sb_dim *dim = dims; dim < last; dim++) {
        if (dim->n > longest->n) longest = dim;
    }
    sb_dim moved = *last;
    *last = *longest;
    *longest = moved;
}

/* Panels run along the last kept axis, and terms are copied by tables of the last two reduced ones.
 * If either would be tiny, the longest axis takes a place in it. */
static void lengthen(sb_plan *plan) {
    sb_dim *lane = &plan->kept[plan->kept_dims - 1],
           *inner = &plan->reduced[plan->reduced_dims - 1];
    if (lane->n * (plan->job.length + RESULT_AS_TERMS) < SMALL_PANEL)
        move_longest_to(lane, plan->kept);
    if (plan->reduced_dims > 2 && inner->n * inner[-1].n < SMALL_TABLE)
        move_longest_to(inner - 1, plan->reduced);
}

void sb_plan_axes(sb_plan *plan, const sb_view *x, const sb_view *y, sb_axes axes,
                  const ptrdiff_t *out_strides) {
    bool indexed = op_is_arg(plan->job.op), empty = false;
    plan->first = (sb_dim){0};
    plan->swap_x = x->byte_swapped;
    plan->swap_y = y && y->byte_swapped;
    plan->job.input = x->type;
    plan->job.length = plan->outputs = 1;
    plan->kept_dims = plan->reduced_dims = 0;
    if (x->ndim < 0 || x->ndim > SB_MAX_DIMS) __builtin_unreachable();
    for (int d = 0; d < x->ndim; d++)
        empty |= x->shape[d] == 0;
    for (int d = x->ndim - 1; d >= 0; d--) {
        /* The strides of an empty view have not been checked. */
        sb_dim dim = {
            x->shape[d], empty ? 0 : x->strides[d], empty || !y ? 0 : y->strides[d], 0, 0, 0};
        if (dim.n == 1) continue;
        if (plan->job.masked) dim.mask = (ptrdiff_t)(plan->outputs * plan->job.length);
        if (!(axes & SB_AXIS(d))) {
            dim.out = out_strides[d];
            plan->outputs *= dim.n;
            plan->kept[plan->kept_dims++] = dim;
            continue;
        }
        if (indexed) {
            dim.out = (ptrdiff_t)plan->job.length;
        } else if (dim.x < 0) {
            ptrdiff_t last = (ptrdiff_t)(dim.n - 1);
            plan->first.x += last * dim.x;
            plan->first.y += last * dim.y;
            plan->first.mask += last * dim.mask;
            dim = (sb_dim){dim.n, -dim.x, -dim.y, 0, -dim.mask, 0};
        }
        plan->job.length *= dim.n;
        plan->reduced[plan->reduced_dims++] = dim;
    }
    plan->kept_dims = simplify(plan->kept, plan->kept_dims, false);
    plan->reduced_dims = simplify(plan->reduced, plan->reduced_dims, false);
    lengthen(plan);
}

void sb_plan_in_order(sb_plan *plan, const sb_view *x, const sb_view *y, int axis,
                      const ptrdiff_t *out_strides) {
    sb_plan_axes(plan, x, y, SB_AXIS(axis), out_strides);
    sb_dim *along = &plan->reduced[0];
    if (plan->first.x) *along = dim_advance((sb_dim){0}, *along, -1);
    along->n = plan->job.length;
    along->out = along->n > 1 ? out_strides[axis] : 1;
    plan->first = (sb_dim){0};
}

bool sb_plan_move(sb_move *move, const sb_view *to, const sb_view *from) {
    move->to = to->type;
    move->from = from ? from->type : to->type;
    move->swap = from && from->byte_swapped;
    move->elements = view_elements(to);
    if (move->elements == 0) return false;
    move->dims = 0;
    for (int d = 0; d < to->ndim; d++) {
        if (to->shape[d] > 1)
            move->dim[move->dims++] =
                (sb_dim){.n = to->shape[d], .x = to->strides[d], .y = from ? from->strides[d] : 0};
    }
    if (move->dims == 0) move->dim[move->dims++] = (sb_dim){.n = 1, .x = 1, .y = from != NULL};
    move->dims = simplify(move->dim, move->dims, false);
    return true;
}

void sb_plan_map_axes(sb_map_plan *plan, const sb_view *const in[MOST_OPERANDS],
                      const sb_view *out) {
    ptrdiff_t weight = plan->mask.length != 0;
    plan->dims = 0;
    for (int d = out->ndim - 1; d >= 0; d--) {
        if (out->shape[d] == 1) continue;
        ptrdiff_t strides[MOST_OPERANDS];
        for (int k = 0; k < MOST_OPERANDS; k++)
            strides[k] = in[k] && in[k]->ndim > 0 ? in[k]->strides[d] : 0;
        plan->dim[plan->dims++] =
            (sb_dim){out->shape[d], strides[0], strides[1], out->strides[d], weight, strides[2]};
        weight *= (ptrdiff_t)out->shape[d];
    }
    if (plan->dims == 0) plan->dim[plan->dims++] = (sb_dim){.n = 1, .out = 1};
    plan->dims = simplify(plan->dim, plan->dims, true);
}

sb_status sb_inputs_check(const sb_queue *queue, const sb_view *x, const sb_view *y, bool dot,
                          const sb_bits *mask, sb_inputs *in) {
    TRY(sb_view_check(queue, x, "x", &in->x));
    in->y = in->mask = (sb_operand){0};
    if (dot) {
        TRY(sb_view_check(queue, y, "y", &in->y));
        TRY(sb_check_shapes(x, "x", y, "y"));
        if (x->type != y->type) {
            return FAIL(SB_ERR_ARGUMENT, "x is %s but y is %s", sb_type_name(x->type),
                        sb_type_name(y->type));
        }
    }
    if (!mask) return SB_OK;
    TRY(sb_field_check(queue, mask, "the mask", &in->field, &in->mask));
    if (mask->length == view_elements(x)) return SB_OK;
    return FAIL(SB_ERR_ARGUMENT, "x has %zu elements but the mask has %zu bits", view_elements(x),
                mask->length);
}

void sb_plan_on_host(sb_plan *plan, const sb_inputs *in) {
    ptrdiff_t size = (ptrdiff_t)type_size(plan->job.input);
    plan->x = in->x.at.handle;
    plan->y = in->y.at.handle;
    if (plan->first.x) plan->x += plan->first.x * size;
    if (plan->first.y) plan->y += plan->first.y * size;
    plan->mask = in->mask.at.handle;
    plan->mask_length = plan->job.masked ? in->field.length : 0;
    plan->mask_twist = plan->job.masked ? in->field.twist : 0;
}

sb_status sb_plan_whole(sb_plan *plan, sb_op op, const sb_view *x, const sb_view *y,
                        bool skip_nan) {
    sb_inputs in;
    TRY(sb_inputs_check(NULL, x, y, y != NULL, NULL, &in));
    plan->job = (sb_job){.op = op, .skip_nan = skip_nan && type_is_float(x->type)};
    plan->out = NULL;
    sb_plan_axes(plan, x, y, SB_ALL_AXES, NULL);
    sb_plan_on_host(plan, &in);
    return SB_OK;
}
