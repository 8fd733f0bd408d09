/* exp(x) in lanes of floats, in the terms of exponential.h.
 *
 * With step = ln 2 / 8, r = x - n step_hi is exact: unless n = 0 it is a multiple of 2^-28, and it
 * is below 0.0434. The slope is `first`, and with 1 + d = (1 + second) exp(-n step_lo),
 *
 *   rest = d (1 + r) + (1 + d) (exp(r) - 1 - r).
 *
 * |n step_lo| is at most 4.02 u, so d is within 5.03 u of the bias. The first term's error is below
 * 3.3 u: 1.04 from `second`, 0.1 from step_lo and from taking d as linear in it, and 1, 0.05 and 1
 * from the three roundings. The second term's, in units of u, is
 *
 *   5.03   from taking d for the bias
 *   0.6    from the polynomial
 *   3.05   from the roundings
 *
 * so the tail's is below 1.01 (8.68 + 1) < 10. Out to |x| = 104, the 4.02 u becomes 4.81 u, and
 * that 11. */
#ifndef SB_ARITH_FUNCTIONS_NARROW_EXP_H
#define SB_ARITH_FUNCTIONS_NARROW_EXP_H

#include "arith/functions/narrow/exponential.h"

#define NARROW_LIMIT 87

INLINE bracket exp_narrow(vf x) {
    vw index = (vw)FMAF(x, EXP_NARROW_STEPS_IN_ONE, FLOAT_ROUNDER);
    vf n = (vf)index - FLOAT_ROUNDER, r = FMAF(n, -EXP_NARROW_STEP_HI, x);
    vf d = FMAF(n, -EXP_NARROW_BIASED_STEP_LO, vf_of_eight(exp_narrow_second, index));
    vf rest = FMAF(r, FMAF(r, EXP_NARROW_CUBIC(EXP_NARROW, r), d), d);
    return exp_bracket(x, index, vf_of_eight(exp_narrow_first, index), r, rest, 10);
}

INLINE narrow_edge exp_narrow_edge(vf x) {
    narrow_edge e = exp_narrow_edge_between(x, -104, 89);
    return exp_is_at_brink(e, x, NARROW_LIMIT) ? exp_narrow_brink(e, exp_narrow(x)) : e;
}

#endif
