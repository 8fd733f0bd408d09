/* Sums of products in three doubles a lane, each of which takes the rounding errors of the one
 * before. They hold all the bits of most sums, and `error` bounds what they lose, as in
 * arith/estimate.h. */
#ifndef SB_CPU_KERNELS_TRIPLE_H
#define SB_CPU_KERNELS_TRIPLE_H

#include "arith/estimate.h"
#include "cpu/kernels/kernels.h"

typedef struct {
    vd level[3], error;
    vd greatest, count;
} triple;

INLINE triple triple_empty(void) {
    vd zero = vd_set(0);
    return (triple){{vd_set(-0.0), zero, zero}, zero, zero, zero};
}

/* Adds x y scale^2. Unless `dot`, y is 1. */
INLINE void triple_add(triple *s, vd x, vd y, vd scale, bool dot, bool skip_nan) {
    if (skip_nan) s->count -= vd_select(drop_nans(&x, &y), vd_set(1), vd_set(0));
    x *= scale, y *= scale;
    vpair p = two_product(x, y);
    s->greatest = vd_raise(s->greatest, vd_abs(p.hi));
    s->error += vd_abs(levels_add(s->level, 0, 3, p.hi));
    if (!dot) return;
    s->error += vd_abs(levels_add(s->level, 1, 3, p.lo)) +
                vd_select(product_is_tiny(x, y, p.hi), vd_set(TINY_PRODUCT_ERROR), vd_set(0));
}

/* Adds elements `from` to `to` - 1 of x, times those of y unless that is NULL. */
INLINE void triple_add_run(triple *s, const void *x, const void *y, size_t from, size_t to,
                           vd scale, bool f32, bool skip_nan) {
    for (size_t i = from; i < to; i += LANES) {
        triple_add(s, run_load(x, f32, i, to, -0.0), y ? run_load(y, f32, i, to, 1) : vd_set(1),
                   scale, y, skip_nan);
    }
}

#endif
