/* Lane vectors for the target that this file is being compiled for.
 *
 *   vd  LANES doubles          vu  LANES uint64_t          vi  LANES int64_t
 *   vf  2 * LANES floats       vw  2 * LANES uint32_t
 *
 * C's operators work on all of them. A target header adds what operators cannot say:
 *
 *   vd_fma, vf_fma              fast only where LANES_FMA is 1
 *   vd_min, vf_min, vd_max      for operands that are not NaN
 *   vu_mul_low                  the products of the low halves of the lanes
 *   vd_sqrt                     correctly rounded
 *   vd_lower, vd_raise          a bound, moved to take in x unless that is NaN; vf_ likewise
 *   vd_pick                     yes or no, by the top bit of each lane
 *   vw_min, vw_max              unsigned, on 32-bit lanes
 *   vu_any, vu_any_top          whether any bit is set; any lane's top bit
 *   vw_any_top                  the same for 32-bit lanes
 *   vu_low_words                the low halves of the lanes of two vectors, in any order
 *   vd_load_first, vf_load_first    the first k lanes from memory, and `fill` in the others;
 *                               those of a vf may be any bytes, at any address
 *   vd_widen, vf_low, vf_high   LANES floats as doubles: from memory, or half of a vf
 *   vd_narrow                   stores LANES doubles as floats
 *   vd_load_pairs, vf_load_quads    2 or 4 columns of rows that lie `stride` apart, a row a lane
 *   vu_swap                     exchanges lanes that are `distance` apart, a power of two */
#ifndef SB_LANES_LANES_H
#define SB_LANES_LANES_H

#include "lanes/core.h"

/* The name under which this target's copy of something is linked. */
#define ISA(name) PASTE(name, LANES_NAME)

#define VECTOR_BYTES (sizeof(vd))
#define FLOAT_LANES ((size_t)2 * LANES)

INLINE vd vd_load(const void *p) {
    vd v;
    memcpy(&v, p, sizeof v);
    return v;
}

INLINE vu vu_load(const void *p) {
    return vd_bits(vd_load(p));
}

INLINE vf vf_load(const void *p) {
    vf v;
    memcpy(&v, p, sizeof v);
    return v;
}

INLINE void vd_store(void *p, vd v) {
    memcpy(p, &v, sizeof v);
}

INLINE void vu_store(void *p, vu v) {
    memcpy(p, &v, sizeof v);
}

INLINE vf vf_abs(vf x) {
    return (vf)((vw)x & (UINT32_MAX >> 1));
}

/* A bound, raised to |x|. If either is NaN it may be anything. */
INLINE vf vf_raise_to_size(vf bound, vf x) {
#if defined(SB_ISA_AVX512) && !defined(SB_EMULATE_AVX512)
    return _mm512_range_ps(bound, x, 0xb);
#else
    return (vf)vw_max((vw)bound, (vw)vf_abs(x));
#endif
}

/* Maximum and minimum in which only the upper 32 bits of each lane mean anything. They are as good
 * for comparing exponents, and cheaper than 64-bit ones. */
INLINE vu vu_max_upper(vu a, vu b) {
    return (vu)vw_max((vw)a, (vw)b);
}

INLINE vu vu_min_upper(vu a, vu b) {
    return (vu)vw_min((vw)a, (vw)b);
}

INLINE vf vf_mul_add(vf a, vf b, vf c) {
#if LANES_FMA
    return vf_fma(a, b, c);
#else
    return a * b + c;
#endif
}

/* A 1 that the compiler cannot fold away. Adding by vd_mul_add with it uses the multipliers, which
 * on some CPUs are units of their own that would stand idle. */
INLINE vd vd_hidden_one(void) {
    volatile double one = 1;
    return vd_set(LANES_FMA ? one : 1);
}

/* Rounds two vectors of doubles to one of floats. */
INLINE vf vf_of_halves(vd low, vd high) {
#if LANES == 1
    return (vf){(float)low, (float)high};
#elif LANES == 8
    return __builtin_shufflevector(_mm512_cvtpd_ps(low), _mm512_cvtpd_ps(high), 0, 1, 2, 3, 4, 5, 6,
                                   7, 8, 9, 10, 11, 12, 13, 14, 15);
#else
    typedef double both __attribute__((vector_size(16 * LANES)));
    const union {
        vd half[2];
        both whole;
    } x = {{low, high}};
    return __builtin_convertvector(x.whole, vf);
#endif
}

/* vf_high by way of memory. That takes longer, but no shuffle, so it suits a loop that is short of
 * vector units. */
INLINE vd vf_high_stored(vf x) {
    if (LANES < 4) return vf_high(x);
    __asm__("" : "+m"(x));
    return vd_widen((const float *)&x + LANES);
}

/* Two columns of floats, as vd_load_pairs gives doubles. */
INLINE void vd_widen_pairs(vd column[2], const float *p, ptrdiff_t stride) {
    vu pairs = vu_set(0);
    UNROLLED (ptrdiff_t j = 0; j < LANES; j++) {
        uint64_t pair;
        memcpy(&pair, p + j * stride, sizeof pair);
        LANE(pairs, j) = pair;
    }
#if LANES == 8
    vf both = __builtin_shufflevector((vf)pairs, (vf)pairs, 0, 2, 4, 6, 8, 10, 12, 14, 1, 3, 5, 7,
                                      9, 11, 13, 15);
#elif LANES == 4
    vf both = __builtin_shufflevector((vf)pairs, (vf)pairs, 0, 2, 4, 6, 1, 3, 5, 7);
#elif LANES == 2
    vf both = __builtin_shufflevector((vf)pairs, (vf)pairs, 0, 2, 1, 3);
#else
    vf both = (vf)pairs;
#endif
    column[0] = vf_low(both);
    column[1] = vf_high(both);
}

/* Four columns, as vd_load_pairs gives two. */
INLINE void vd_load_quads(vd column[4], const double *p, ptrdiff_t stride) {
#if LANES == 8
    vd_load_wide_quads(column, p, stride);
#else
    vd_load_pairs(column, p, stride), vd_load_pairs(column + 2, p + 2, stride);
#endif
}

/* The sum of the lanes, in every lane. */
INLINE vd vd_total(vd v) {
    EACH_SWAP (distance)
        v += vd_swap(v, distance);
    return v;
}

/* The same as a number, which comes sooner. */
INLINE double vd_sum(vd v) {
#if defined(SB_ISA_AVX512) && !defined(SB_EMULATE_AVX512)
    return _mm512_reduce_add_pd(v);
#else
    return LANE(vd_total(v), 0);
#endif
}

/* The least of the lanes, in every lane, if none is NaN. */
INLINE vd vd_least(vd v) {
    EACH_SWAP (distance)
        v = vd_min(v, vd_swap(v, distance));
    return v;
}

INLINE vf vf_least(vf v) {
    v = vf_min(v, (vf)((vu)v << 32 | (vu)v >> 32));
    EACH_SWAP (distance)
        v = vf_min(v, (vf)vu_swap((vu)v, distance));
    return v;
}

/* vu_max_upper of all lanes, in every lane. */
INLINE vu vu_greatest_upper(vu v) {
    EACH_SWAP (distance)
        v = vu_max_upper(v, vu_swap(v, distance));
    return v;
}

INLINE vu vu_least_upper(vu v) {
    EACH_SWAP (distance)
        v = vu_min_upper(v, vu_swap(v, distance));
    return v;
}

#endif
