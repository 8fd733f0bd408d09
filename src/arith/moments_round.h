/* From moments.h's sums to a rounded variance, standard deviation or norm. */
#ifndef SB_ARITH_MOMENTS_ROUND_H
#define SB_ARITH_MOMENTS_ROUND_H

#include "arith/moments.h"

/* n Q - S^2. With S = hi + t, where t is within `error` of lo, S^2 is hi^2 + 2 hi lo but for
 * 2 |hi| error + t^2. No multiple of the whole number n loses anything to underflow. */
INLINE estimate moments_numerator(moments m) {
    estimate s = estimate_normalise(m.sum);
    vpair nq = two_product(m.count, m.squares.hi), nq_low = two_product(m.count, m.squares.lo);
    vpair ss = two_product(s.hi, s.hi);
    vd t = vd_abs(s.lo) + s.error, cross = 2 * s.hi * s.lo;
    vu inexact = MASK(t != 0) | product_is_tiny(s.hi, s.hi, ss.hi);
    vd error = m.count * m.squares.error + vd_abs(nq_low.lo) + 2 * vd_abs(s.hi) * s.error +
               2 * t * t + 0x1p-52 * vd_abs(cross) +
               vd_select(inexact, vd_set(TINY_PRODUCT_ERROR), vd_set(0));
    estimate d = estimate_merge(MAKE(estimate){nq.hi, nq.lo, error},
                                MAKE(estimate){-ss.hi, -ss.lo, vd_set(0)});
    return estimate_add_low(estimate_add_low(d, nq_low.hi), -cross);
}

/* d / (n (n - ddof)), where n > ddof. */
INLINE estimate spread_divide(estimate d, vd n, double ddof) {
    vd free = n - ddof;
    if (LIKELY(!vu_any(MASK(n > 0x1p26)))) return estimate_divide(d, n * free);
    return estimate_divide(estimate_divide(d, n), free);
}

/* For s above 2^-900. With r the rounded root of hi, hi - r^2 is a double, and the root of hi + lo
 * is r + rest / (2 r) to within 2^-102 r, counting the roundings. A change of e in s moves the root
 * by at most e / sqrt(s). */
INLINE estimate estimate_root(estimate s) {
    s = estimate_normalise(s);
    vd r = vd_sqrt(s.hi), inverse = 1 / r;
    vpair square = two_product(r, r);
    vd rest = ((s.hi - square.hi) - square.lo) + s.lo;
    return MAKE(estimate){r, 0.5 * rest * inverse,
                          s.error * inverse + vd_select(MASK(rest != 0), 0x1p-102 * r, vd_set(0))};
}

/* Rounds s / scale or, if `squared`, s / scale^2, as estimate_round does. A float is then 0 or
 * infinite unless the scale is 1. A double that will be subnormal is rounded beside the least
 * normal one, whose last place is the same. */
static NOINLINE vd round_scaled(estimate s, vd scale, bool squared, bool to_float, vu *decided) {
    vd once_more = squared ? scale : vd_set(1), least = 0x1p-1022 * scale * once_more;
    if (to_float) {
        vd value = estimate_round(s, true, decided);
        *decided |= MASK(scale != 1);
        return vd_select(MASK(scale == 1), value,
                         vd_select(MASK(scale < 1), VD_INFINITY, vd_set(0)));
    }
    s = estimate_normalise(s);
    vd lift = vd_select(MASK(scale > 1) & MASK(s.hi < least), least, vd_set(0));
    vd value = estimate_round(estimate_add(s, lift), false, decided) - lift;
    *decided |= MASK(s.hi - 4 * s.error > 0x1p1023 * scale * once_more * 4); /* it overflows */
    return value / scale / once_more;
}

/* The lanes whose terms are the least and the greatest alone, in equal numbers, given their
 * standard deviation s and the distance r between those two, both scaled.
 *
 * With n terms x, (r / 2)^2 - s^2 = (middle - mean)^2 + sum((high - x) (x - low)) / n, which is at
 * most r (r / 2 - s). Unequal numbers make the first part at least (r / 2n)^2. Any other term is at
 * least 2^-53 of the smaller end away from both, and r / 2 from one. Half of what either would take
 * from s is allowed. */
INLINE vu has_two_values(moments m, vd scale, estimate s, vpair r) {
    const vd gap =
        vd_abs((0.5 * r.hi - s.hi) + (0.5 * r.lo - s.lo)) + 4 * s.error + 0x1p-100 * r.hi;
    const vd end = vd_min(vd_abs(m.low), vd_abs(m.high)) * scale;
    return MASK(gap * m.count < 0x1p-55 * end) & MASK(8 * gap * m.count * m.count < r.hi);
}

/* The result of SB_VAR, SB_STD or SB_NORM, as estimate_round gives it. */
INLINE vd moments_round(moments m, sb_op op, double ddof, bool to_float, vu *decided) {
    const bool centred = op != SB_NORM;
    vd scale = moments_scale(m.low, m.high);
    vu special = ~vd_is_finite(m.squares.hi);
    vu nan = centred ? special | MASK(m.count <= ddof) : vd_is_nan(m.squares.hi);
    vu zero = centred ? MASK(m.low == m.high) : MASK(vd_max(-m.low, m.high) <= 0);
    vu known = special | nan | zero;

    estimate s = centred ? spread_divide(moments_numerator(m), m.count, ddof) : m.squares;
    if (op != SB_VAR) s = estimate_root(s);
    if (op == SB_STD && ddof == 0) {
        /* Half the distance between two values is very often a tie, whose square is too long. */
        vpair distance = two_sum(m.high * scale, -m.low * scale);
        vu pair = (MASK(m.count == 2) & MASK(scale >= 1)) | has_two_values(m, scale, s, distance);
        pair &= MASK(distance.lo == 0) | MASK(vd_abs(distance.lo) > TINY_PRODUCT);
        s = MAKE(estimate){vd_select(pair, 0.5 * distance.hi, s.hi),
                           vd_select(pair, 0.5 * distance.lo, s.lo),
                           vd_select(pair, vd_set(0), s.error)};
    }
    vd value = LIKELY(!vu_any(MASK(scale != 1) & ~known))
                   ? estimate_round(s, to_float, decided)
                   : round_scaled(s, scale, op == SB_VAR, to_float, decided);
    *decided |= known;
    return vd_select(nan, vd_set(f64_from_bits(F64_NAN)),
                     vd_select(special, VD_INFINITY, vd_select(zero, vd_set(0), value)));
}

#endif
