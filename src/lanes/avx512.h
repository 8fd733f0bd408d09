/* AVX-512 (F, DQ, BW, VL). lanes.h says what each operation does. */
#ifndef SB_LANES_AVX512_H
#define SB_LANES_AVX512_H

#ifdef SB_EMULATE_AVX512
#include "simde_avx512.h"
#else
#include <immintrin.h>
#endif

#define LANES_NAME avx512
#define LANES 8
#define LANES_FMA 1
#include "lanes/vector.h"

INLINE vd vd_fma(vd a, vd b, vd c) {
    return _mm512_fmadd_pd(a, b, c);
}

INLINE vf vf_fma(vf a, vf b, vf c) {
    return _mm512_fmadd_ps(a, b, c);
}

INLINE vd vd_min(vd a, vd b) {
    return _mm512_min_pd(a, b);
}

INLINE vf vf_min(vf a, vf b) {
    return _mm512_min_ps(a, b);
}

INLINE vw vw_min(vw a, vw b) {
    return (vw)_mm512_min_epu32((__m512i)a, (__m512i)b);
}

INLINE vw vw_max(vw a, vw b) {
    return (vw)_mm512_max_epu32((__m512i)a, (__m512i)b);
}

INLINE vd vd_max(vd a, vd b) {
    return _mm512_max_pd(a, b);
}

INLINE vu vu_mul_low(vu a, vu b) {
    return (vu)_mm512_mul_epu32((__m512i)a, (__m512i)b);
}

INLINE vd vd_sqrt(vd x) {
    return _mm512_sqrt_pd(x);
}

INLINE vd vd_lower(vd bound, vd x) {
    return _mm512_min_pd(x, bound);
}

INLINE vd vd_raise(vd bound, vd x) {
    return _mm512_max_pd(x, bound);
}

INLINE vf vf_lower(vf bound, vf x) {
    return _mm512_min_ps(x, bound);
}

INLINE vf vf_raise(vf bound, vf x) {
    return _mm512_max_ps(x, bound);
}

INLINE vd vd_pick(vu top, vd yes, vd no) {
    return _mm512_mask_blend_pd(_mm512_movepi64_mask((__m512i)top), no, yes);
}

INLINE bool vu_any_top(vu x) {
    return _mm512_movepi64_mask((__m512i)x) != 0;
}

INLINE bool vw_any_top(vw x) {
    return _mm512_movepi32_mask((__m512i)x) != 0;
}

INLINE bool vu_any(vu x) {
    return _mm512_test_epi64_mask((__m512i)x, (__m512i)x) != 0;
}

INLINE vd vd_load_first(const double *p, size_t k, double fill) {
    return _mm512_mask_loadu_pd(_mm512_set1_pd(fill), (__mmask8)((1U << k) - 1), p);
}

INLINE vf vf_load_first(const float *p, size_t k, float fill) {
    return _mm512_mask_loadu_ps(_mm512_set1_ps(fill), (__mmask16)((1U << k) - 1), p);
}

INLINE vd vd_widen(const float *p) {
    return _mm512_cvtps_pd(_mm256_loadu_ps(p));
}

INLINE vd vf_low(vf x) {
    return _mm512_cvtps_pd(__builtin_shufflevector(x, x, 0, 1, 2, 3, 4, 5, 6, 7));
}

INLINE vd vf_high(vf x) {
    return _mm512_cvtps_pd(__builtin_shufflevector(x, x, 8, 9, 10, 11, 12, 13, 14, 15));
}

INLINE void vd_narrow(float *p, vd x) {
    _mm256_storeu_ps(p, _mm512_cvtpd_ps(x));
}

/* Four pieces of 16 bytes that lie `stride` floats apart. */
INLINE vf vf_load_pieces(const float *p, ptrdiff_t stride) {
    vf v = _mm512_broadcast_f32x4(_mm_loadu_ps(p));
    v = _mm512_mask_broadcast_f32x4(v, 0x00f0, _mm_loadu_ps(p + stride));
    v = _mm512_mask_broadcast_f32x4(v, 0x0f00, _mm_loadu_ps(p + 2 * stride));
    return _mm512_mask_broadcast_f32x4(v, 0xf000, _mm_loadu_ps(p + 3 * stride));
}

INLINE void vd_load_pairs(vd column[2], const double *p, ptrdiff_t stride) {
    vd even = (vd)vf_load_pieces((const float *)p, 4 * stride);
    vd odd = (vd)vf_load_pieces((const float *)(p + stride), 4 * stride);
    column[0] = _mm512_unpacklo_pd(even, odd);
    column[1] = _mm512_unpackhi_pd(even, odd);
}

/* In half as many loads as two pairs take. */
INLINE void vd_load_wide_quads(vd column[4], const double *p, ptrdiff_t stride) {
    vd rows[4]; /* 0 and 2; 1 and 3; 4 and 6; 5 and 7 */
    UNROLLED (int i = 0; i < 4; i++) {
        const double *row = p + (i + (i & 2)) * stride;
        rows[i] = _mm512_insertf64x4(_mm512_castpd256_pd512(_mm256_loadu_pd(row)),
                                     _mm256_loadu_pd(row + 2 * stride), 1);
    }
    const vd top[2] = {_mm512_unpacklo_pd(rows[0], rows[1]), _mm512_unpackhi_pd(rows[0], rows[1])};
    const vd bottom[2] = {_mm512_unpacklo_pd(rows[2], rows[3]),
                          _mm512_unpackhi_pd(rows[2], rows[3])};
    UNROLLED (int c = 0; c < 2; c++) {
        column[c] = __builtin_shufflevector(top[c], bottom[c], 0, 1, 4, 5, 8, 9, 12, 13);
        column[c + 2] = __builtin_shufflevector(top[c], bottom[c], 2, 3, 6, 7, 10, 11, 14, 15);
    }
}

INLINE void vf_load_quads(vf column[4], const float *p, ptrdiff_t stride) {
    vf row[4];
    UNROLLED (int i = 0; i < 4; i++)
        row[i] = vf_load_pieces(p + i * stride, 4 * stride);
    vd left01 = (vd)_mm512_unpacklo_ps(row[0], row[1]),
       right01 = (vd)_mm512_unpackhi_ps(row[0], row[1]);
    vd left23 = (vd)_mm512_unpacklo_ps(row[2], row[3]),
       right23 = (vd)_mm512_unpackhi_ps(row[2], row[3]);
    column[0] = (vf)_mm512_unpacklo_pd(left01, left23);
    column[1] = (vf)_mm512_unpackhi_pd(left01, left23);
    column[2] = (vf)_mm512_unpacklo_pd(right01, right23);
    column[3] = (vf)_mm512_unpackhi_pd(right01, right23);
}

INLINE vw vu_low_words(vu a, vu b) {
    return (vw)_mm512_shuffle_ps((vf)a, (vf)b, 0x88);
}

INLINE vu vu_swap(vu x, int distance) {
    if (distance == 1) return __builtin_shufflevector(x, x, 1, 0, 3, 2, 5, 4, 7, 6);
    if (distance == 2) return __builtin_shufflevector(x, x, 2, 3, 0, 1, 6, 7, 4, 5);
    return __builtin_shufflevector(x, x, 4, 5, 6, 7, 0, 1, 2, 3);
}

#endif
