/* Fortran's rules for shapes, and its masks as bit fields. */
#ifndef SAMEBITS_FORTRAN_ARRAYS_H
#define SAMEBITS_FORTRAN_ARRAYS_H

#include "samebits_descriptor.h"

#include <stdlib.h>

static inline sb_status refuse_assumed_size(const char *name) {
    return FAIL(SB_ERR_ARGUMENT,
                "%s has assumed size, or is a section like (2:0) that looks so; pass (:n) or (1:0)",
                name);
}

/* The view of an array of assumed size is empty. That is found out where it must conform to another
 * array, and the rest need this. */
static inline sb_status check_size(array a, const char *name) {
    return may_have_assumed_size(a) ? refuse_assumed_size(name) : SB_OK;
}

/* Checks that `view` has the shape of the first `ndim` axes of `x`, or is a scalar where `spreads`,
 * and repeats it along the other axes. */
static inline sb_status conform(sb_view *view, const char *name, const sb_view *x, int ndim,
                                bool spreads) {
    if (view->ndim != ndim && !(spreads && view->ndim == 0))
        return FAIL(SB_ERR_ARGUMENT, "%s has rank %d; it needs %d", name, view->ndim, ndim);
    for (int d = 0; d < x->ndim; d++) {
        if (d >= view->ndim) {
            view->shape[d] = x->shape[d], view->strides[d] = 0;
        } else if (view->shape[d] != x->shape[d]) {
            return FAIL(SB_ERR_ARGUMENT, "dimension %d of %s has extent %zu; it needs %zu",
                        ndim - d, name, view->shape[d], x->shape[d]);
        }
    }
    view->ndim = x->ndim;
    return SB_OK;
}

/* Logicals on their way into a bit field, as bytes. */
typedef struct {
    uint8_t *words;
    size_t held;
    uint8_t bytes[4096];
} packer;

static inline void packer_flush(packer *p) {
    sb_bits bits = sb_bits_of(p->words, SB_U8, SB_LOW_BIT_FIRST, p->held);
    sb_view bytes = sb_view_vector(p->bytes, SB_U8, p->held);
    sb_bits_pack(NULL, &bits, &bytes);
    p->words += p->held / 8, p->held = 0;
}

/* A default logical has 32 bits. Where a flag gives it 64, the first 32 tell. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the low half comes first");

static inline void packer_add(packer *p, const int32_t *mask, size_t n, ptrdiff_t stride) {
    while (n > 0) {
        size_t room = sizeof p->bytes - p->held, step = n < room ? n : room;
        uint8_t *restrict to = p->bytes + p->held;
        for (size_t i = 0; stride == 1 && i < step; i++)
            to[i] = mask[i] != 0;
        for (size_t i = 0; stride != 1 && i < step; i++)
            to[i] = mask[(ptrdiff_t)i * stride] != 0;
        mask += (ptrdiff_t)step * stride, n -= step, p->held += step;
        if (step == room) packer_flush(p);
    }
}

static inline void pack_logicals(uint8_t *words, const sb_view *mask, size_t size) {
    packer p;
    p.words = words, p.held = 0;
    int outer = mask->ndim - 1;
    size_t run = outer < 0 ? 1 : mask->shape[outer], index[CFI_MAX_RANK] = {0};
    ptrdiff_t stride = outer < 0 ? 1 : mask->strides[outer], at = 0;
    while (outer > 0 && mask->strides[outer - 1] == (ptrdiff_t)run * stride)
        run *= mask->shape[--outer];
    for (size_t done = 0; done < size; done += run) {
        packer_add(&p, (const int32_t *)mask->data + at, run, stride);
        for (int d = outer - 1; d >= 0; d--) {
            at += mask->strides[d];
            if (++index[d] < mask->shape[d]) break;
            at -= (ptrdiff_t)index[d] * mask->strides[d], index[d] = 0;
        }
    }
    packer_flush(&p);
}

/* The options of a call. Zero-initialise it, and free `bits.words`. */
typedef struct {
    sb_reduce_options options;
    sb_bits bits;
} choice;

/* `mask` is absent, a scalar, or shaped as the first `ndim` axes of `x`. */
static inline sb_status choose(choice *c, array mask, const sb_view *x, int ndim) {
    sb_view view;
    if (!mask) return SB_OK;
    TRY(view_of(mask, "mask", &view));
    TRY(conform(&view, "mask", x, ndim, true));
    for (int d = 0; view.type == SB_I64 && d < view.ndim; d++)
        view.strides[d] *= 2;
    size_t size = size_of(x);
    uint8_t *words = calloc(size / 8 + 1, 1);
    if (!words) return FAIL(SB_ERR_MEMORY, "no memory for a mask of %zu bits", size);
    pack_logicals(words, &view, size);
    c->bits = sb_bits_of(words, SB_U8, SB_LOW_BIT_FIRST, size);
    c->options.mask = &c->bits;
    return SB_OK;
}

#endif
