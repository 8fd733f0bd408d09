/* Turns views and a set of axes into a plan. Since no result depends on the order of its terms, the
 * axes can be taken in whatever order and direction reads memory best. */
#include "ops/plan.h"

#include "base/error.h"
#include "ops/view.h"

/* A panel with fewer elements than this spends longer in calls than on arithmetic. */
enum { SMALL_PANEL = 256 };

/* A stride of 0 sorts as the longest, which leaves an axis that moves innermost. */
INLINE bool goes_outside(const sb_dim *a, const sb_dim *b) {
    return abs_stride(a->x) - 1 > abs_stride(b->x) - 1;
}

INLINE bool follows_on(ptrdiff_t outer, ptrdiff_t inner, size_t n) {
    return (size_t)outer == (size_t)inner * n;
}

/* Sorts and fuses; returns how many axes are left, which is at least one. */
static int simplify(sb_dim *dims, int count) {
    if (count == 0) dims[count++] = (sb_dim){1, 1, 1, 1};
    for (int d = 1; d < count; d++) {
        sb_dim moving = dims[d];
        int to = d;
        for (; to > 0 && goes_outside(&moving, &dims[to - 1]); to--)
            dims[to] = dims[to - 1];
        dims[to] = moving;
    }
    int last = 0;
    for (int d = 1; d < count; d++) {
        sb_dim outer = dims[last], inner = dims[d];
        if (follows_on(outer.x, inner.x, inner.n) && follows_on(outer.y, inner.y, inner.n) &&
            follows_on(outer.out, inner.out, inner.n)) {
            inner.n *= outer.n;
        } else {
            last++;
        }
        dims[last] = inner;
    }
    return last + 1;
}

/* Panels run along the last kept axis. If that would make them tiny, the longest takes its place.
 */
static void lengthen_panels(sb_plan *plan) {
    sb_dim *last = &plan->kept[plan->kept_dims - 1], *longest = last;
    if (last->n * plan->job.length >= SMALL_PANEL) return;
    for (sb_dim *dim = plan->kept; dim < last; dim++) {
        if (dim->n > longest->n) longest = dim;
    }
    sb_dim moved = *last;
    *last = *longest;
    *longest = moved;
}

void sb_plan_axes(sb_plan *plan, const sb_view *x, const sb_view *y, sb_axes axes,
                  const ptrdiff_t *out_strides) {
    bool indexed = op_is_arg(plan->job.op), empty = false;
    ptrdiff_t size = (ptrdiff_t)type_size(x->type);
    plan->x = x->data;
    plan->y = y ? y->data : NULL;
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
        sb_dim dim = {x->shape[d], empty ? 0 : x->strides[d], empty || !y ? 0 : y->strides[d], 0};
        if (dim.n == 1) continue;
        if (!(axes & SB_AXIS(d))) {
            dim.out = out_strides[d];
            plan->outputs *= dim.n;
            plan->kept[plan->kept_dims++] = dim;
            continue;
        }
        if (indexed) {
            dim.out = (ptrdiff_t)plan->job.length;
        } else if (dim.x < 0) {
            plan->x += (ptrdiff_t)(dim.n - 1) * dim.x * size;
            if (plan->y) plan->y += (ptrdiff_t)(dim.n - 1) * dim.y * size;
            dim = (sb_dim){dim.n, -dim.x, -dim.y, 0};
        }
        plan->job.length *= dim.n;
        plan->reduced[plan->reduced_dims++] = dim;
    }
    plan->kept_dims = simplify(plan->kept, plan->kept_dims);
    plan->reduced_dims = simplify(plan->reduced, plan->reduced_dims);
    lengthen_panels(plan);
}

sb_status sb_check_pair(const sb_view *x, const sb_view *y) {
    if (x->type != y->type) {
        return FAIL(SB_ERR_ARGUMENT, "x is %s but y is %s", sb_type_name(x->type),
                    sb_type_name(y->type));
    }
    if (x->ndim != y->ndim)
        return FAIL(SB_ERR_ARGUMENT, "x has %d dimensions but y has %d", x->ndim, y->ndim);
    for (int d = 0; d < x->ndim; d++) {
        if (x->shape[d] == y->shape[d]) continue;
        return FAIL(SB_ERR_ARGUMENT, "axis %d has length %zu in x but %zu in y", d, x->shape[d],
                    y->shape[d]);
    }
    return SB_OK;
}

sb_status sb_plan_whole(sb_plan *plan, sb_op op, const sb_view *x, const sb_view *y,
                        bool skip_nan) {
    sb_extent extent;
    TRY(sb_view_check(x, "x", &extent));
    if (y) {
        TRY(sb_view_check(y, "y", &extent));
        TRY(sb_check_pair(x, y));
    }
    plan->job = (sb_job){.op = op, .skip_nan = skip_nan && type_is_float(x->type)};
    plan->out = NULL;
    sb_plan_axes(plan, x, y, SB_ALL_AXES, NULL);
    return SB_OK;
}
