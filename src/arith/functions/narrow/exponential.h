/* What exp and exp2 share in lanes of floats. Below, u = 2^-24.
 *
 * With n = 8 k + j, and a remainder r that is exact, the result is
 *
 *   2^k (first + slope r + first rest).
 *
 * `first` is 2^(j / 8) / (1 + second), where `second` is within 1.001 u of bias = 2^-17. So `rest`
 * is a term near the bias, plus one in r^2 that is not negative: nothing cancels, and each error is
 * a share of `rest`. The test then needs only to scale the tail.
 *
 * first + slope r is rounded to `head`. first - head is exact, so a second fma finds what that
 * lost, which is at most u, to within u^2. As rest > 0.9 bias, the tail is at least first rest
 * / 1.01. If `rest` is within e of its size, the tail, once rounded, is within 1.01 (e + u).
 *
 * The generator checks the tables and the polynomials; the rest is by derivation. */
#ifndef SB_ARITH_FUNCTIONS_NARROW_EXPONENTIAL_H
#define SB_ARITH_FUNCTIONS_NARROW_EXPONENTIAL_H

#include "arith/functions/narrow/narrow.h"

#include "arith/constants/narrow_exponential.h"

#define NARROW_WAYS 2

/* For the coefficients whose names begin with c. Its roundings come to less than 1.05 u. */
#define EXP_NARROW_CUBIC(c, r) FMAF(FMAF(FMAF(r, c##_5, c##_4), r, c##_3), r, c##_2)

/* n is in the low bits of `index`. The tail's error is at most `units` u, an even number. */
INLINE bracket exp_bracket(vf x, vw index, vf slope, vf r, vf rest, float units) {
    vf first = vf_of_eight(exp_narrow_first, index), head = FMAF(slope, r, first);
    vf tail = FMAF(first, rest, FMAF(slope, r, first - head));
    return (bracket){head,
                     {tail, tail},
                     {1 - units * 0x1p-24F, 1 + units * 0x1p-24F},
                     index << 20 & UINT32_MAX << 23,
                     vf_abs(x)};
}

/* As exp_edge_between. */
INLINE narrow_edge exp_narrow_edge_between(vf x, float low, float high) {
    vw nan = ~(vw)(x <= VF_INFINITY), over = (vw)(x >= high);
    return (narrow_edge){(vf)((nan & (vw)VF_NAN) | (over & (vw)VF_INFINITY)),
                         nan | over | (vw)(x <= low)};
}

/* Whether anything is left beyond the limit. */
INLINE bool exp_is_at_brink(narrow_edge e, vf x, float limit) {
    return vw_any_top((vw)(vf_abs(x) >= limit) & ~e.known);
}

/* Adds the results of any size, as round_scaled_double rounds them. Out here the tail is within 11
 * u. Adding it to what the lifted head lost, which is at most 2^-23 base, and then the margin,
 * rounds twice. */
INLINE narrow_edge exp_narrow_brink(narrow_edge e, bracket b) {
    const uint32_t binade = 1 << 23;
    vw least = binade - b.scale, subnormal = (vw)(b.hi + b.lo[0] < (vf)least);
    vf base = (vf)(least & subnormal), lifted = base + b.hi;
    vf rest = ((base - lifted) + b.hi) + b.lo[0];
    vf margin = FMAF(b.lo[0], 14 * 0x1p-24F, base * 0x1p-45F), end = lifted + (rest - margin);
    vw bits = vw_min((vw)end + b.scale - (binade & subnormal), (vw)VF_INFINITY);
    return (narrow_edge){vf_select(e.known, e.value, (vf)bits),
                         e.known | (vw)(end == lifted + (rest + margin))};
}

#endif
