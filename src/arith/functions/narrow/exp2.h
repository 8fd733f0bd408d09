/* 2^x in lanes of floats, in the terms of exponential.h.
 *
 * r = x - n / 8. The slope is 2^(j / 8) ln 2 rounded, and first `linear` is what that lost, so that
 *
 *   rest = second + linear r + (1 + second) (2^r - 1 - r ln 2).
 *
 * |linear r| is below 2^-11 bias. The error of the first two terms is below 2.01 u. That of the
 * last is 1.001 u from taking `second` for the bias, 0.6 u from the polynomial and 3.05 u from the
 * roundings, so the tail's is below 1.01 (4.66 + 1) u < 6 u. */
#ifndef SB_ARITH_FUNCTIONS_NARROW_EXP2_H
#define SB_ARITH_FUNCTIONS_NARROW_EXP2_H

#include "arith/functions/narrow/exponential.h"

#define NARROW_LIMIT 126

INLINE bracket exp2_narrow(vf x) {
    vw index = (vw)(x + FLOAT_ROUNDER / 8);
    vf r = x - ((vf)index - FLOAT_ROUNDER / 8);
    vf inner = FMAF(r, EXP_NARROW_CUBIC(EXP2_NARROW, r), vf_of_eight(exp2_narrow_linear, index));
    vf rest = FMAF(r, inner, vf_of_eight(exp_narrow_second, index));
    return exp_bracket(x, index, vf_of_eight(exp2_narrow_slope, index), r, rest, 6);
}

INLINE narrow_edge exp2_narrow_edge(vf x) {
    narrow_edge e = exp_narrow_edge_between(x, -150, 128);
    return exp_is_at_brink(e, x, NARROW_LIMIT) ? exp_narrow_brink(e, exp2_narrow(x)) : e;
}

#endif
