/* Making and checking views. */
#include "ops/view.h"

#include "base/error.h"
#include "base/plan.h"
#include "cpu/pack.h"

sb_view(sb_view_dense)(void *data, sb_type type, int ndim, const size_t *shape) {
    sb_view view = {.data = data, .type = type, .ndim = ndim > 0 && !shape ? -1 : ndim};
    size_t stride = 1;
    for (int d = view.ndim > SB_MAX_DIMS ? 0 : view.ndim; d > 0; d--) {
        view.shape[d - 1] = shape[d - 1];
        view.strides[d - 1] = (ptrdiff_t)stride;
        stride *= shape[d - 1];
    }
    return view;
}

sb_view(sb_view_scalar)(void *data, sb_type type) {
    return (sb_view){.data = data, .type = type};
}

sb_view(sb_view_vector)(void *data, sb_type type, size_t n) {
    return (sb_view){.data = data, .type = type, .ndim = 1, .shape = {n}, .strides = {1}};
}

sb_view(sb_view_matrix)(void *data, sb_type type, size_t rows, size_t columns,
                        ptrdiff_t row_stride) {
    return (sb_view){.data = data,
                     .type = type,
                     .ndim = 2,
                     .shape = {rows, columns},
                     .strides = {row_stride, 1}};
}

sb_status sb_view_check(const sb_view *view, const char *name, sb_extent *extent) {
    if (!view) return FAIL(SB_ERR_ARGUMENT, "%s is NULL", name);
    if (!type_is_valid(view->type))
        return FAIL(SB_ERR_ARGUMENT, "%s has the unknown type %d", name, (int)view->type);
    if (view->ndim < 0 || view->ndim > SB_MAX_DIMS) {
        return FAIL(SB_ERR_ARGUMENT, "%s has %d dimensions; the limit is %d", name, view->ndim,
                    SB_MAX_DIMS);
    }
    ptrdiff_t size = (ptrdiff_t)type_size(view->type), elements = 1, before = 0, after = size;
    bool empty = false, too_many = false, too_far = false;
    for (int d = 0; d < view->ndim; d++) {
        empty |= view->shape[d] == 0;
        if (view->shape[d] <= 1) continue;
        ptrdiff_t reach;
        too_many |= __builtin_mul_overflow(elements, view->shape[d], &elements);
        too_far |= __builtin_mul_overflow(view->shape[d] - 1, view->strides[d], &reach);
        too_far |= __builtin_mul_overflow(reach, size, &reach);
        too_far |= reach < 0 ? __builtin_sub_overflow(before, reach, &before)
                             : __builtin_add_overflow(after, reach, &after);
    }
    if (too_many) return FAIL(SB_ERR_ARGUMENT, "the shape of %s has 2^63 elements or more", name);
    *extent = (sb_extent){0, 0};
    if (empty) return SB_OK;
    if (!view->data) return FAIL(SB_ERR_ARGUMENT, "%s has elements but its data is NULL", name);
    too_far |= __builtin_sub_overflow((uintptr_t)view->data, before, &extent->low);
    too_far |= __builtin_add_overflow((uintptr_t)view->data, after, &extent->high);
    if (too_far)
        return FAIL(SB_ERR_ARGUMENT, "the strides of %s reach outside the address space", name);
    return SB_OK;
}

void sb_view_fill_from(const sb_view *view, const void *dense) {
    sb_dim dims[SB_MAX_DIMS] = {{.n = 1}};
    size_t elements = 1, size = type_size(view->type);
    for (int d = 0; d < view->ndim; d++) {
        dims[d] = (sb_dim){.n = view->shape[d], .out = view->strides[d]};
        elements *= view->shape[d];
    }
    sb_dim last = dims[view->ndim > 0 ? view->ndim - 1 : 0];
    for (size_t i = 0; i < elements; i += last.n) {
        char *row = (char *)view->data + dims_locate(dims, view->ndim, i).out * (ptrdiff_t)size;
        sb_unpack(row, last.out, (const char *)dense + i * size, last.n, size);
    }
}
