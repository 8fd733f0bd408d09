#include "shape.h"

#include "elements.h"

bool is_dense(const sb_view *view) {
    size_t stride = 1;
    bool in_order = true;
    for (int d = view->ndim - 1; d >= 0; d--) {
        in_order &= view->shape[d] == 1 || (size_t)view->strides[d] == stride;
        stride *= view->shape[d];
    }
    bool aligned = ((uintptr_t)view->data & (size_of(view->type) - 1)) == 0;
    return !view->byte_swapped && (stride == 0 || (in_order && aligned));
}

PyObject *shape_tuple(int ndim, const size_t *length) {
    return PyArray_IntTupleFromIntp(ndim, (npy_intp *)length);
}

bool refuse_shapes(const char *format, const sb_view *view, int ndim, const size_t *length) {
    OWNED *first = shape_tuple(view->ndim, view->shape), *second = shape_tuple(ndim, length);
    if (first && second) PyErr_Format(PyExc_ValueError, format, first, second);
    return false;
}

bool shape_include(shape *s, const sb_view *view) {
    for (int d = view->ndim - 1, k = s->ndim - 1; d >= 0 && k >= 0; d--, k--) {
        if (view->shape[d] != s->length[k] && view->shape[d] != 1 && s->length[k] != 1)
            return refuse_shapes("operands could not be broadcast together with shapes %R %R", view,
                                 s->ndim, s->length);
    }
    int ndim = s->ndim > view->ndim ? s->ndim : view->ndim;
    for (int back = 1; back <= ndim; back++) {
        size_t length = back <= s->ndim ? s->length[s->ndim - back] : 1;
        if (length == 1 && back <= view->ndim) length = view->shape[view->ndim - back];
        s->length[ndim - back] = length;
    }
    s->ndim = ndim;
    return true;
}

bool broadcast(sb_view *view, int ndim, const size_t *length) {
    int extra = ndim - view->ndim;
    bool fits = extra >= 0;
    for (int d = 0; fits && d < view->ndim; d++)
        fits = view->shape[d] == length[d + extra] || view->shape[d] == 1;
    if (!fits) return refuse_shapes("shape %R cannot be broadcast to %R", view, ndim, length);
    for (int d = ndim - 1; d >= 0; d--) {
        bool repeats = d < extra || view->shape[d - extra] != length[d];
        view->strides[d] = repeats ? 0 : view->strides[d - extra];
        view->shape[d] = length[d];
    }
    view->ndim = ndim;
    return true;
}

bool broadcast_both(sb_view *x, sb_view *y) {
    shape s;
    s.ndim = 0;
    return shape_include(&s, x) && shape_include(&s, y) && broadcast(x, s.ndim, s.length) &&
           broadcast(y, s.ndim, s.length);
}
