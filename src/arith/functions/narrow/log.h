/* log(x) in lanes of floats. Below, u = 2^-24.
 *
 * c = 2^k (1 + j / 8) is x rounded to four bits, n = 8 k + j, and f = x - c. Then
 *
 *   log x = log c + t + t^3 Q(t^2),  where t = f / (c + f / 2) and |t| < 0.0607.
 *
 * log c = n ln 2 / 8 + T is w + low, where w is an exact multiple of 2^-17; both are 0 if n is. hi
 * is about w + t, and `rest` is the remainder of the division after its share, hi - w. If n = 0,
 * Sterbenz's lemma makes f - (hi - w) c exact. Otherwise |hi| > 2^-5, so hi - w is a multiple of
 * 2^-28 below 2^-4, and f - (hi - w) c one of 2^(k - 31) below 2^(k - 8): both are exact.
 *
 * The errors, with the rounding of each end's low part, are in units of 2^-35:
 *
 * - 0.95 |log c|: The constants, and four roundings of `low` (checked by the generator for each n).
 *   Unless c = 1, |log c| <= |hi| + 1.001 |t| <= 1.023 |hi| + 351 t^2.
 * - 170 t^2: 16 u of the cubic term. 9 are from t, whose three roundings it triples; 1 each from
 * the square, the cube, Q's last step, lo and the end; and 2 from Q as a polynomial.
 * - 0.01 |hi|: Everything of the size of u^2, and underflow in `rest`, since k > -114.
 *
 * That is less than |hi| + 512 t^2. Any x that is not positive and normal has |n| >= 1008, and so a
 * size beyond the limit, or else NaN. */
#ifndef SB_ARITH_FUNCTIONS_NARROW_LOG_H
#define SB_ARITH_FUNCTIONS_NARROW_LOG_H

#include "arith/functions/narrow/narrow.h"

#include "arith/constants/narrow_log.h"

#define NARROW_LIMIT 78
#define NARROW_WAYS 4

INLINE bracket log_narrow(vf x) {
    vf c = (vf)(((vw)x + (1 << 19)) & UINT32_MAX << 20), f = x - c, half = f * 0.5F;
    vs steps = (vs)((vw)c - f32_bits(1)) >> 20;
    vf n = __builtin_convertvector(steps, vf), inverse = 1 / (c + half);
    vf w = FMAF(n, LOG_NARROW_STEP_HI, vf_of_eight(log_narrow_high, (vw)steps));
    vf low = FMAF(n, LOG_NARROW_STEP_LO, vf_of_eight(log_narrow_low, (vw)steps));
    vf hi = FMAF(f, inverse, w), rest = FMAF(w - hi, half, FMAF(w - hi, c, f));
    vf t = f * inverse, square = t * t, size = FMAF(square, 512.0F, vf_abs(hi));
    vf lo = FMAF(square * t, FMAF(square, LOG_NARROW_5, LOG_NARROW_3), FMAF(rest, inverse, low));
    return (bracket){
        hi, {FMAF(size, -0x1p-35F, lo), FMAF(size, 0x1p-35F, lo)}, {1, 1}, ZEROS(vw), size};
}

INLINE narrow_edge log_narrow_edge(vf x) {
    return (narrow_edge){vf_select((vw)(x == 0), -VF_INFINITY, VF_NAN), ~(vw)(x > 0)};
}

#endif
