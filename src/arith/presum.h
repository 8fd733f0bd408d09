/* Plain sums of a few terms, and a proof from their exponents that no addition rounded.
 *
 * Terms of p bits whose exponents differ by at most r are multiples of one power of two, and 2^g of
 * them add up within p + r + g bits. So floats add exactly as doubles while r + g <= 29. A double
 * is first cut into a head of 26 bits and a tail of 27, which add exactly while r + g <= 26.
 *
 * `least` tracks the smallest of |x| - 1, taken as integers, in which zeros are the largest value
 * and drop out. The exponent of that is never too high, for powers of two and subnormals too. */
#ifndef SB_ARITH_PRESUM_H
#define SB_ARITH_PRESUM_H

#include "arith/format.h"
#include "lanes/lanes.h"

/* g, for a sum of n >= 1 terms. */
INLINE int presum_growth(size_t n) {
    return 63 - __builtin_clzll(2 * n - 1);
}

typedef struct {
    vd head, tail;
    vu greatest, least;
} presum64;

INLINE presum64 presum64_empty(void) {
    return (presum64){vd_set(-0.0), vd_set(0), vu_set(0), vu_set(UINT64_MAX)};
}

INLINE presum64 presum64_merge(presum64 a, presum64 b) {
    return (presum64){a.head + b.head, a.tail + b.tail, vu_max_upper(a.greatest, b.greatest),
                      vu_min_upper(a.least, b.least)};
}

INLINE presum64 presum64_add(presum64 s, vd x) {
    vd head = vd_from_bits(vd_bits(x) & (UINT64_MAX << 27));
    vu size = vd_bits(vd_abs(x));
    return presum64_merge(s, (presum64){head, x - head, size, size - 1});
}

/* All lanes together, in every lane. */
INLINE presum64 presum64_total(presum64 s) {
    EACH_SWAP (d) {
        s = presum64_merge(s, (presum64){vd_swap(s.head, d), vd_swap(s.tail, d),
                                         vu_swap(s.greatest, d), vu_swap(s.least, d)});
    }
    return s;
}

/* Whether head + tail is finite and exact in every lane. */
INLINE bool presum64_is_exact(presum64 s, int growth) {
    vu top = s.greatest >> 52, bottom = s.least >> 52;
    vu spare_range = bottom + (uint64_t)(26 - growth) - top;
    vu spare_top = (uint64_t)(2045 - growth) - top;
    return !vu_any((spare_range | spare_top) & F64_SIGN);
}

typedef struct {
    vd low, high; /* the sums of the two halves of a vf */
    vw greatest, least;
} presum32;

INLINE presum32 presum32_empty(void) {
    return (presum32){vd_set(-0.0), vd_set(-0.0), (vw)vu_set(0), (vw)vu_set(UINT64_MAX)};
}

INLINE presum32 presum32_merge(presum32 a, presum32 b) {
    return (presum32){a.low + b.low, a.high + b.high, vw_max(a.greatest, b.greatest),
                      vw_min(a.least, b.least)};
}

INLINE presum32 presum32_add(presum32 s, vf x) {
    vw size = (vw)x & ~F32_SIGN;
    return presum32_merge(s, (presum32){vf_low(x), vf_high(x), size, size - 1});
}

/* The same from memory, where widening needs no shuffle. */
INLINE presum32 presum32_add_at(presum32 s, const float *x) {
    vw size = (vw)vu_load(x) & ~F32_SIGN;
    return presum32_merge(s, (presum32){vd_widen(x), vd_widen(x + LANES), size, size - 1});
}

/* All lanes together, in every lane. */
INLINE presum32 presum32_total(presum32 s) {
    vu greatest = (vu)s.greatest, least = (vu)s.least;
    s = presum32_merge(s, (presum32){s.high, s.low, (vw)(greatest << 32 | greatest >> 32),
                                     (vw)(least << 32 | least >> 32)});
    EACH_SWAP (d) {
        vd other = vd_swap(s.low, d);
        s = presum32_merge(s, (presum32){other, other, (vw)vu_swap((vu)s.greatest, d),
                                         (vw)vu_swap((vu)s.least, d)});
    }
    return s;
}

/* Whether the sums are finite and exact in every lane. */
INLINE bool presum32_is_exact(presum32 s, int growth) {
    vw top = s.greatest >> 23, bottom = s.least >> 23;
    vw spare_range = bottom + (uint32_t)(29 - growth) - top;
    return !vu_any((vu)((spare_range | (254 - top)) & F32_SIGN));
}

#endif
