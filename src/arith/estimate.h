/* A sum in three doubles a lane, which usually settles how the exact sum rounds.
 *
 * The exact sum is within `error` of hi + lo, up to the roundings in adding up `error` itself, for
 * which its readers allow a factor of 2. A split of floats (cpu/kernels/block_float_split.c) uses
 * most of that factor itself. An error of zero means that nothing was lost, and that is what
 * decides ties and exact cancellation. `hi` starts at -0 and stays there only while every term is
 * -0. Overflow leaves something that is not finite, and the lane undecided. */
#ifndef SB_ARITH_ESTIMATE_H
#define SB_ARITH_ESTIMATE_H

#include "arith/exact_ops.h"
#include "arith/format.h"

typedef struct {
    vd hi, lo, error;
} estimate;

INLINE estimate estimate_add_low(estimate s, vd x) {
    vpair lo = two_sum(s.lo, x);
    return MAKE(estimate){s.hi, lo.hi, s.error + vd_abs(lo.lo)};
}

INLINE estimate estimate_add(estimate s, vd x) {
    vpair hi = two_sum(s.hi, x);
    s.hi = hi.hi;
    return estimate_add_low(s, hi.lo);
}

INLINE estimate estimate_merge(estimate s, estimate other) {
    s.error += other.error;
    return estimate_add_low(estimate_add(s, other.hi), other.lo);
}

INLINE estimate estimate_add_product(estimate s, vd x, vd y) {
    vpair p = two_product(x, y);
    vd error = vd_select(product_is_tiny(x, y, p.hi), vd_set(TINY_PRODUCT_ERROR), vd_set(0));
    return estimate_merge(s, MAKE(estimate){p.hi, p.lo, error});
}

/* The same value with |lo| at most half an ulp of hi, and the sign of a zero kept. */
INLINE estimate estimate_normalise(estimate s) {
    vpair sum = two_sum(s.hi, s.lo);
    return MAKE(estimate){vd_select(MASK(s.lo == 0), s.hi, sum.hi), sum.lo, s.error};
}

/* s / n, for a whole number n from 1 to 2^53.
 *
 * The remainder of a rounded division is a double, so with q = hi / n, t = (hi - q n) + lo and
 * d = t / n, the quotient is q + d + ((t - d n) + what t lost) / n. As n is whole, no remainder
 * can underflow; the last division can, and TINY_PRODUCT_ERROR covers that. */
INLINE estimate estimate_divide(estimate s, vd n) {
    s = estimate_normalise(s);
    vd q = s.hi / n;
    vpair qn = two_product(q, n);
    vpair t = two_sum((s.hi - qn.hi) - qn.lo, s.lo);
    vd d = t.hi / n;
    vpair dn = two_product(d, n);
    vd lost = s.error + vd_abs(t.lo) + vd_abs((t.hi - dn.hi) - dn.lo);
    return MAKE(estimate){q, d, vd_select(MASK(lost != 0), lost / n + TINY_PRODUCT_ERROR, lost)};
}

/* hi + lo as a double or, for a float, as a double that converts to the right float: one rounded to
 * odd, which keeps an inexact value off every float and every tie between floats. */
INLINE vd round_pair(vd hi, vd lo, bool to_float) {
    estimate s = estimate_normalise(MAKE(estimate){hi, lo, vd_set(0)});
    if (!to_float) return s.hi;
    vu inexact = MASK(s.lo != 0) & vd_is_finite(s.hi) & 1;
    vu rounded_away = (vd_bits(s.hi) ^ vd_bits(s.lo)) >> 63 & inexact;
    return vd_from_bits((vd_bits(s.hi) - rounded_away) | inexact);
}

/* x y + z, of floats, as a double that converts to the right float. The product is exact. */
INLINE vd fma_for_float(vd x, vd y, vd z) {
    vd plain = x * y + z;
    return vd_select(vd_is_finite(plain) & MASK(plain != 0), round_pair(x * y, z, true), plain);
}

INLINE vd round_to_float(vd x) {
    float narrow[LANES];
    vd_narrow(narrow, x);
    return vd_widen(narrow);
}

/* Rounds s to a double or, if `to_float`, to a double that converts to the right float. Sets
 * `decided` in the lanes where the exact sum certainly rounds to that. */
INLINE vd estimate_round(estimate s, bool to_float, vu *decided) {
    if (LIKELY(!vu_any(vd_bits(s.error)))) {
        /* A finite sum is enough for a double; a float also needs a finite error from two_sum. */
        *decided =
            to_float ? MASK(vd_abs(s.hi) + vd_abs(s.lo) < 0x1p1023) : vd_is_finite(s.hi + s.lo);
        return round_pair(s.hi, s.lo, to_float);
    }
    /* Rounding is monotonic, so it is enough that both ends of the interval round alike. The second
     * term of the margin pays for rounding lo +- margin. */
    s = estimate_normalise(s);
    vd margin = vd_select(MASK(s.error == 0), s.error, 4 * s.error + 0x1p-51 * vd_abs(s.lo));
    vd below = round_pair(s.hi, s.lo - margin, to_float);
    vd above = round_pair(s.hi, s.lo + margin, to_float);
    *decided = MASK(vd_abs(s.hi) + margin < 0x1p1023);
    if (to_float) below = round_to_float(below), above = round_to_float(above);
    *decided &= MASK(vd_bits(below) == vd_bits(above));
    return above;
}

/* The same for s inverse^2 and a double, where s is normalised and `inverse` is a power of two. If
 * that is above 1, s must be clear of underflow. A result that will be subnormal is moved into the
 * binade above, which has the same ulp. If it then rounds to zero, its sign must be certain. */
INLINE vd estimate_round_scaled(estimate s, vd inverse, vu *decided) {
    const vd least = 0x1p-1022 / inverse / inverse;
    const vu sign = vd_bits(s.hi) & F64_SIGN;
    const vu subnormal = MASK(inverse < 1) & MASK(vd_abs(s.hi) < least);
    const vd lift = vd_from_bits(sign | (subnormal & vd_bits(least)));
    const vd value = estimate_round(estimate_add(s, lift), false, decided) - lift;
    *decided &= MASK(vd_abs(s.hi) >= 8 * s.error);
    return vd_from_bits(vd_bits(value * inverse * inverse) | sign);
}

#endif
