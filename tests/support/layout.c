#include "layout.h"

#include <string.h>

int random_shape(size_t *shape, size_t most, size_t room) {
    int ndim = (int)random_below(most + 1);
    for (int d = 0; d < ndim; d++) {
        size_t longest = random_below(3) ? 6 : 150;
        shape[d] = 1 + random_below(longest < room ? longest : room);
        room /= shape[d];
        if (random_below(60) == 0) shape[d] = 0;
    }
    return ndim;
}

laid_out lay_out(sb_type type, int ndim, const size_t *shape, bool awkward, bool is_input) {
    laid_out a = {.view = sb_view_dense(NULL, type, ndim, shape)};
    uint8_t order[SB_MAX_DIMS] = {0};
    for (int d = 0; d < ndim; d++)
        order[d] = (uint8_t)d;
    if (awkward && random_below(2)) data_shuffle(order, SB_U8, (size_t)ndim);
    size_t stride = 1, first = 0, last = 0, size = sb_type_size(type);
    for (int k = ndim - 1; k >= 0; k--) {
        size_t d = order[k], n = shape[d] ? shape[d] : 1;
        if (awkward && random_below(5) == 0) stride += 1 + random_below(3);
        if (awkward && is_input && random_below(20) == 0) {
            a.view.strides[d] = 0;
            continue;
        }
        bool backwards = awkward && random_below(6) == 0;
        a.view.strides[d] = backwards ? -(ptrdiff_t)stride : (ptrdiff_t)stride;
        first += backwards ? (n - 1) * stride : 0;
        last += (n - 1) * stride;
        stride *= n;
    }
    size_t skew = awkward && random_below(10) == 0 ? 1 : 0;
    a.bytes = (last + 1) * size + skew;
    a.memory = fenced_new(a.bytes, !skew && random_below(2));
    memset(a.memory.data, 0xff, a.bytes);
    a.view.data = a.memory.data + skew + first * size;
    a.view.byte_swapped = awkward && is_input && random_below(10) == 0;
    return a;
}

laid_out lay_out_like(const laid_out *model) {
    laid_out a = *model;
    a.memory = fenced_new(a.bytes, random_below(2));
    memset(a.memory.data, 0xff, a.bytes);
    a.view.data = a.memory.data + ((char *)model->view.data - model->memory.data);
    return a;
}

static char *term_at(const sb_view *view, sb_axes axes, size_t j, size_t i) {
    char *p = view->data;
    for (int d = view->ndim - 1; d >= 0; d--) {
        size_t *index = axes & SB_AXIS(d) ? &i : &j;
        p += (ptrdiff_t)(*index % view->shape[d]) * view->strides[d] *
             (ptrdiff_t)sb_type_size(view->type);
        *index /= view->shape[d];
    }
    return p;
}

static uint64_t in_byte_order(const sb_view *view, uint64_t bits) {
    return view->byte_swapped ? __builtin_bswap64(bits) >> (64 - 8 * sb_type_size(view->type))
                              : bits;
}

uint64_t get_term(const sb_view *view, sb_axes axes, size_t j, size_t i) {
    return in_byte_order(view, load_bits(term_at(view, axes, j, i), view->type));
}

void put_term(const sb_view *view, sb_axes axes, size_t j, size_t i, uint64_t bits) {
    store_bits(term_at(view, axes, j, i), view->type, in_byte_order(view, bits));
}

/* Stores `from` or loads `to`, from element `done` on. Returns how many are then done. */
static size_t move_elements(const sb_view *view, int axis, char *p, const uint64_t *from,
                            uint64_t *to, size_t done) {
    const size_t n = axis < view->ndim ? view->shape[axis] : 1;
    const ptrdiff_t step =
        axis < view->ndim ? view->strides[axis] * (ptrdiff_t)sb_type_size(view->type) : 0;
    for (size_t i = 0; i < n; i++) {
        char *at = p + (ptrdiff_t)i * step;
        if (axis + 1 < view->ndim) {
            done = move_elements(view, axis + 1, at, from, to, done);
        } else if (from) {
            store_bits(at, view->type, in_byte_order(view, from[done++]));
        } else if (to) {
            to[done++] = in_byte_order(view, load_bits(at, view->type));
        }
    }
    return done;
}

void get_elements(const sb_view *view, uint64_t *bits) {
    move_elements(view, 0, view->data, NULL, bits, 0);
}

void put_elements(const sb_view *view, const uint64_t *bits) {
    move_elements(view, 0, view->data, bits, NULL, 0);
}

void assert_nothing_else_was_written(laid_out a, size_t n) {
    for (size_t j = 0; j < n; j++)
        put_term(&a.view, 0, j, 0, UINT64_MAX);
    uint8_t all = 0xff;
    for (size_t k = 0; k < a.bytes; k++)
        all &= (uint8_t)a.memory.data[k];
    assert_int_equal(all, 0xff);
}
