/* Products of factors as they are, at a third of the cost of taking them apart.
 *
 * While |hi| stays from 2^-900 to 2^1000, the steps are those of arith/scaled_product.h times a
 * power of two, but for an underflow in lo of less than 2^-170 hi, which its bound has room for.
 * Too small a hi is remembered. One that overflows stays infinite or NaN. */
#ifndef SB_CPU_KERNELS_PRODUCT_H
#define SB_CPU_KERNELS_PRODUCT_H

#include "arith/scaled_product.h"
#include "cpu/kernels/gaps.h"

typedef struct {
    vpair value;
    vd least; /* of |hi| */
} quick_product;

INLINE vd factor_of(vd x, bool skip_nan) {
    return skip_nan ? unless_nan(x, vd_set(1)) : x;
}

/* Two floats make one factor, which is exact and never subnormal. */
INLINE size_t factor_width(bool f32) {
    return f32 ? FLOAT_LANES : LANES;
}

/* The factor that starts at element i of n. */
INLINE vd run_factor(const void *x, bool f32, size_t i, size_t n, bool skip_nan) {
    vd factor = factor_of(run_load(x, f32, i, n, 1), skip_nan);
    if (!f32 || i + LANES >= n) return factor;
    return factor * factor_of(run_load(x, f32, i + LANES, n, 1), skip_nan);
}

INLINE quick_product quick_start(scaled_product s) {
    return (quick_product){{s.hi, s.lo}, vd_set(1)};
}

INLINE quick_product quick_mul(quick_product q, vd x) {
    vpair p = pair_mul(q.value, x);
    return (quick_product){p, vd_lower(q.least, vd_abs(p.hi))};
}

/* If `rough`, lo is dropped and the product rounded, which loses at most ROUGH_ERROR of it. */
#define ROUGH_ERROR 0x1p-52
INLINE quick_product quick_mul_as(quick_product q, vd x, bool rough) {
    q = quick_mul(q, x);
    if (rough) q.value.lo = vd_set(0);
    return q;
}

INLINE vu quick_in_range(quick_product q) {
    return MASK(q.least >= 0x1p-900) & MASK(vd_abs(q.value.hi + q.value.lo) < 0x1p1000);
}

/* For a q that started from s, and is in range. */
INLINE scaled_product quick_stop(scaled_product s, quick_product q) {
    return scaled_normalise(
        (scaled_product){q.value.hi, q.value.lo, s.exponent, s.sign, s.specials | SCALED_LOSSY});
}

#endif
