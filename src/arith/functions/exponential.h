/* The exponential that exp, exp2, expm1, tanh, pow and erfc share.
 *
 * Reduction. With step = ln 2 / 256, let n = 256 k + j be nearest to x / step. Row j of the table
 * has 2^(j / 256) = first exp(second), where |second| <= 2^-53. Then
 *
 *   exp(x) = 2^k first exp(r + d),  r = x - n step_hi,  d = second - n step_lo.
 *
 * r is exact: unless n = 0 it is a multiple of 2^-62, and below 2^-9. For |x| <= 1400, |d| is below
 * 2^-44. A low part of x joins d, so that |d| <= 1.001 * 2^-24 and |r + d| <= 0x1.64p-10.
 *
 * Evaluation. With s = r + d, exp(s) = 1 + r + (d + s^2 P(s)). first (1 + r) is rounded to `head`,
 * which is within a factor of 2 of `first`, so a second fma finds what that lost. The error is, in
 * units of 2^-73 first:
 *
 *   3.5   from P as a polynomial (checked by the generator)
 *   7.0   from the roundings, given r and d (checked by tools/proofs/exponential.gappa)
 *   0.2   from rounding d twice, and from the ends of step_lo and `second`
 *   1.1   for the rounding test to round the tail
 *
 * which is 11.8 in all, of the 15.9 that EXP_ERROR head allows. */
#ifndef SB_ARITH_FUNCTIONS_EXPONENTIAL_H
#define SB_ARITH_FUNCTIONS_EXPONENTIAL_H

#include "arith/functions/rounding.h"

#include "arith/constants/exponential.h"

#define EXP_ERROR 0x1p-69
#define EXP_FLOAT_ERROR 0x1p-40

typedef struct {
    vd first, r, d;
    vu scale; /* k << 52 */
} exp_parts;

/* n, in the low bits. */
INLINE vu exp_index(vd x) {
    return vd_bits(FMA(x, EXP_STEPS_IN_ONE, ROUNDER));
}

INLINE exp_parts exp_reduce(vd x, const vu *index) {
    vd n = vd_from_bits(*index) - ROUNDER;
    table_pair t = rows_pair(rows_at_stored(exp_table, 2, index, 255), 0);
    return MAKE(exp_parts){t.first, FMA(n, -EXP_STEP_HI, x), FMA(n, -EXP_STEP_LO, t.second),
                           *index >> 8 << 52};
}

/* P, for the coefficients whose names begin with c. */
#define EXP_CUBIC(c, s, square) FMA(FMA(s, c##_5, c##_4), square, FMA(s, c##_3, c##_2))

/* The result's hi, which is also its size, is from 0.998 to 2, its lo is below 2^-19.9 hi, and its
 * error is EXP_ERROR. No lane is marked unusual: the range is for the caller to check. */
INLINE approximation exp_of_parts(exp_parts p) {
    vd s = p.r + p.d, square = s * s, rest = FMA(square, EXP_CUBIC(EXP, s, square), p.d);
    vd head = FMA(p.first, p.r, p.first);
    vd tail = FMA(p.first, rest, FMA(p.first, p.r, p.first - head));
    return MAKE(approximation){head, tail, head, EXP_ERROR, p.scale, ZEROS(vu), ZEROS(vu)};
}

/* The same with a constant margin, which makes a quicker test; `first` is below 2. */
INLINE approximation exp_for_quick(exp_parts p, vu unusual) {
    approximation a = exp_of_parts(p);
    return MAKE(approximation){a.hi, a.lo, vd_set(1), 2 * EXP_ERROR, a.scale, ZEROS(vu), unusual};
}

/* Sets the top bit if |x| > limit, and either way for a NaN, which fails round_quick by itself. On
 * one lane, a CPU's integer units are the idle ones. */
INLINE vu exp_beyond(vd x, double limit) {
#if LANES == 1 && !defined(SB_DEVICE)
    return f64_bits(limit) - (vd_bits(x) & ~F64_SIGN);
#else
    return vd_bits(FMA(x, -x, limit * limit));
#endif
}

/* For exp and exp2, which overflow from `high` up and vanish from `low` down. */
INLINE edge exp_edge_between(vd x, double low, double high) {
    edge e = edge_where(edge_of_nan(x), MASK(x >= high), VD_INFINITY);
    return edge_where(edge_where(e, MASK(x <= low), vd_set(0)), MASK(x == 0), vd_set(1));
}

/* ---- To the accuracy of floats, with no table ----
 *
 * 2^(k + r) for |r| <= 1/2, with k in the low bits of `rounded`. The polynomial is within 0.98 *
 * 2^-40 (checked by the generator). Rounding r and the sums adds less than 2^-50. */
INLINE vd exp2_float_reduced(vd rounded, vd r) {
    vd w = r * r;
    vd even = FMA(FMA(FMA(w, EXP2_FLOAT_8, EXP2_FLOAT_6), w, EXP2_FLOAT_4), w, EXP2_FLOAT_2);
    vd odd = FMA(FMA(FMA(w, EXP2_FLOAT_7, EXP2_FLOAT_5), w, EXP2_FLOAT_3), w, EXP2_FLOAT_1);
    return vd_from_bits(vd_bits(FMA(even, w, FMA(odd, r, 1.0))) + (vd_bits(rounded) << 52));
}

/* 2^x, within EXP_FLOAT_ERROR of its size, for |x| <= 1000. */
INLINE vd exp2_float(vd x) {
    vd rounded = x + ROUNDER;
    return exp2_float_reduced(rounded, x - (rounded - ROUNDER));
}

/* Knows the floats 2^z in the lanes of `mask` where they round surely, even those that are
 * subnormal or overflow. The exponent's own error may add up to 2^-37.9. Beyond 152, the result is
 * 0 or infinite either way. */
INLINE edge edge_of_float_powers(edge e, vu mask, vd z) {
    vd value = exp2_float(vd_max(vd_min(z, vd_set(152)), vd_set(-152)));
    return edge_of_any_size(e, mask, MAKE(short_approximation){value, 0x1p-37, ZEROS(vu)});
}

#endif
