/* log2(x) = -n / 256 + T + K r + r^2 P(r), where K = 1 / ln 2 and T = j / 256 - log2 c.
 * logarithm.h has the reduction, and its notation. A power of two gives its exponent exactly. */
#ifndef SB_ARITH_FUNCTIONS_LOG2_H
#define SB_ARITH_FUNCTIONS_LOG2_H

#include "arith/functions/logarithm.h"

#include "arith/constants/log2.h"

#define QUICK_MIDWAY vu
#define SHORT_MIDWAY log_ratio
#define QUICK_WAYS 2
#define QUICK_MARKS_NAN
#define QUICK_ABSOLUTE_ERROR 0x1p-67 /* 3.44 u r^2 + 2^-78 + 2^-84 |hi| is below 32 * 2^-73 */

INLINE vu log2_quick_begin(vd x) {
    return log_index(x);
}

/* w is exact. So is w - hi: the generator checks that w is 0, or K r in no higher binade than hi.
 * The error is, in units of u r^2:
 *
 *   0.25   from P as a polynomial
 *   1.73   from rounding r^2 and P, which is within 0.002 of -0.7213
 *   0.73   from rounding lo, and the same again for the rounding test
 *
 * which is 3.44 in all. T adds 2^-78 if n is not 0, and the other roundings 2^-84 |hi|: together
 * less than 2^-68 |hi|. */
INLINE approximation log2_quick_end(vd x, const vu *index) {
    log_reduced a = log_reduce(x, log2_table, index);
    vd w = FMA(a.steps, 0x1p-8, a.t.first), hi = FMA(a.r, LOG2_E_HI, w);
    vd rest = FMA(a.r, LOG2_E_HI, w - hi) + FMA(a.r, LOG2_E_LO, a.t.second);
    vd square = a.r * a.r,
       higher = FMA(FMA(a.r, LOG2_P_5, LOG2_P_4), square, FMA(a.r, LOG2_P_3, LOG2_P_2));
    vd p = FMA(higher, square, FMA(a.r, LOG2_P_1, LOG2_P_0));
    return log_result(a.r, hi, FMA(square, p, rest), 3.5, log_unusual(x));
}

INLINE approximation log2_quick(vd x) {
    vu index = log2_quick_begin(x);
    return log2_quick_end(x, &index);
}

/* K log x. Of the two roundings of lo that log_precise allows for, one is here and one in the test.
 * K_lo lo, which is left out, is below a sixth of one, and fits in what that bound has to spare. */
INLINE approximation log2_full(vd x) {
    approximation a = log_precise(x, vd_set(0));
    vpair product = exact_product(a.hi, vd_set(LOG2_E_HI));
    a.lo = FMA(a.lo, LOG2_E_HI, FMA(a.hi, LOG2_E_LO, product.lo));
    a.hi = product.hi;
    a.size *= LOG2_E_HI;
    return a;
}

INLINE log_ratio log2_short_begin(vd x) {
    return log_ratio_of(x);
}

/* The error is 1.001 * 2^-37.5 from P, and the roundings. */
INLINE short_approximation log2_short_end(vd x, const log_ratio *a) {
    (void)x;
    vd square = a->s * a->s;
    vd value = FMA(a->s, DEGREE_4(square, LOG2_SHORT), exponent_times(a->power, 1));
    return MAKE(short_approximation){value, 0x1p-37, log_short_unusual(square)};
}

INLINE short_approximation log2_short(vd x) {
    log_ratio a = log2_short_begin(x);
    return log2_short_end(x, &a);
}

INLINE edge log2_edge(vd x, bool f32, vu wanted) {
    (void)f32, (void)wanted;
    return log_edge_from(x, 0);
}

#endif
