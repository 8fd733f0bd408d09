/* A dot of a few terms in twice the precision (Ogita, Rump and Oishi's Dot2), with an error bound.
 *
 * Let u = 2^-53, and S the sum of the sizes of the m products. Each product and each addition to
 * `hi` leaves an exact remainder; together those come to at most (d + 1) u S, where d is the most
 * additions that a term passes through. Adding them up in `lo`, at a depth of 2 d, loses at most
 * 2 d (d + 1) u^2 S, to first order; d <= m + 3 even when lanes are merged. Unlike estimate.h, this
 * cannot tell that nothing was lost, and it takes half the operations. */
#ifndef SB_ARITH_SHORT_DOT_H
#define SB_ARITH_SHORT_DOT_H

#include "arith/estimate.h"

typedef struct {
    vd hi, lo, size;
} short_dot;

/* Products of floats are exact as they are. */
INLINE short_dot short_dot_of(vd x, vd y, bool f32) {
    vpair p = f32 ? (vpair){x * y, vd_set(-0.0)} : two_product(x, y);
    return (short_dot){p.hi, p.lo, vd_abs(p.hi)};
}

INLINE short_dot short_dot_merge(short_dot a, short_dot b) {
    vpair hi = two_sum(a.hi, b.hi);
    return (short_dot){hi.hi, (a.lo + b.lo) + hi.lo, a.size + b.size};
}

/* False unless every lane is finite, and so far above underflow that the bound covers that too. */
INLINE bool short_dot_estimate(short_dot s, size_t terms, estimate *sum) {
    double depth = (double)terms + 4;
    *sum = (estimate){s.hi, s.lo, s.size * (depth * depth * 0x1p-104)};
    return !vu_any(~(MASK(s.size > 0x1p-880) & MASK(s.size + vd_abs(s.lo) < 0x1p1020)));
}

#endif
