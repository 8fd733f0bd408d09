/* Narrow integers in lanes.
 *
 *   vu_widen           LANES integers from memory, extended to 64 bits as their type says
 *   vu_abs             the sizes of signed lanes
 *   vu_mul_signed      the products of the low halves of the lanes, as signed numbers
 *   vw_dot_pairs       each 32-bit lane is a b + c d, from its two pairs of signed 16-bit halves */
#ifndef SB_LANES_INTEGERS_H
#define SB_LANES_INTEGERS_H

#include "base/types.h"
#include "lanes/lanes.h"

#if defined(SB_ISA_AVX512) && !defined(SB_EMULATE_AVX512)
#define X86(name) _mm512_##name
#define X86_VECTOR __m512i
#elif defined(SB_ISA_AVX2)
#define X86(name) _mm256_##name
#define X86_VECTOR __m256i
#endif

INLINE vu vu_abs(vu x) {
#if defined(X86) && LANES == 8
    return (vu)_mm512_abs_epi64((__m512i)x);
#else
    const vu negative = MASK(vu_signed(x) < 0);
    return (x ^ negative) - negative;
#endif
}

#ifdef X86
INLINE vu vu_widen(const void *p, sb_type type) {
    const size_t size = type_size(type);
    const bool is_signed = type_is_signed(type);
    if (size == 8) return vu_load(p);
#if LANES == 8
    const __m128i few = size == 1 ? _mm_loadl_epi64(p) : _mm_loadu_si128(p);
#define WORDS _mm256_loadu_si256(p)
#else
    int32_t four;
    memcpy(&four, p, sizeof four);
    const __m128i few = size == 1 ? _mm_cvtsi32_si128(four) : _mm_loadl_epi64(p);
#define WORDS _mm_loadu_si128(p)
#endif
    if (size == 1) return (vu)(is_signed ? X86(cvtepi8_epi64)(few) : X86(cvtepu8_epi64)(few));
    if (size == 2) return (vu)(is_signed ? X86(cvtepi16_epi64)(few) : X86(cvtepu16_epi64)(few));
    return (vu)(is_signed ? X86(cvtepi32_epi64)(WORDS) : X86(cvtepu32_epi64)(WORDS));
}

INLINE vu vu_mul_signed(vu a, vu b) {
    return (vu)X86(mul_epi32)((X86_VECTOR)a, (X86_VECTOR)b);
}

INLINE vw vw_dot_pairs(vw a, vw b) {
    return (vw)X86(madd_epi16)((X86_VECTOR)a, (X86_VECTOR)b);
}
#undef WORDS
#undef X86
#undef X86_VECTOR

#else
INLINE vu vu_widen(const void *p, sb_type type) {
    vu v = vu_set(0);
    UNROLLED (size_t j = 0; j < LANES; j++)
        LANE(v, j) = element_bits(type, (const char *)p + j * type_size(type));
    return v;
}

#ifdef SB_ISA_NEON
INLINE vu vu_mul_signed(vu a, vu b) {
    return (vu)vmull_s32(vmovn_s64((vi)a), vmovn_s64((vi)b));
}

INLINE vw vw_dot_pairs(vw a, vw b) {
    const int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (vw)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}
#else
INLINE vu vu_mul_signed(vu a, vu b) {
    return (vu)((vu_signed(a << 32) >> 32) * (vu_signed(b << 32) >> 32));
}

INLINE vw vw_dot_pairs(vw a, vw b) {
    typedef int32_t words __attribute__((vector_size(sizeof(vw))));
    return (vw)(((words)(a << 16) >> 16) * ((words)(b << 16) >> 16)) +
           (vw)(((words)a >> 16) * ((words)b >> 16));
}
#endif
#endif

#endif
