/* Operations on the bits and bytes of a vu, for the SIMD targets.
 *
 *   vu_lookup           byte k becomes byte index[k] of `table`, within each 16 bytes
 *   vu_sum_bytes        the sum of the bytes of each lane
 *   vu_nonzero_bytes    bit k is set if byte k is not zero
 *   vu_choose           element k, of `size` bytes, comes from `yes` if bit k is set
 *   vu_ordered          bit k is set if neither element k is NaN, where LANES_MASKS_ARE_BITS
 *   vu_increment        adds 1 to element k, of 4 or 8 bytes, if bit k is set; there too
 *   vd_add_chosen       adds element k of x to that of `sum` if bit k is set; there too
 *   vu_have_bit         bit k is bit i of element k, of 4 or 8 bytes; there too
 *   vu_majority, vu_parity    the carry and the sum of three bits, at every position
 *   vu_count_natively   the set bits of each lane, where LANES_MAY_COUNT and lanes_can_count() */
#ifndef SB_LANES_BYTES_H
#define SB_LANES_BYTES_H

#include "lanes/lanes.h"

#if LANES > 1
typedef uint8_t vb __attribute__((vector_size(8 * LANES)));
typedef uint16_t vh __attribute__((vector_size(8 * LANES)));

/* 0, 1, 2, ... */
INLINE vu vu_lane_numbers(void) {
    static const uint64_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    return vu_load(numbers);
}

/* The same 16 bytes throughout. */
INLINE vu vu_set_pair(uint64_t low, uint64_t high) {
    return vu_select(-(vu_lane_numbers() & 1), vu_set(high), vu_set(low));
}
#endif

#if defined(SB_ISA_AVX512)
INLINE vu vu_lookup(vu table, vu index) {
    return (vu)_mm512_shuffle_epi8((__m512i)table, (__m512i)index);
}

INLINE vu vu_sum_bytes(vu x) {
    return (vu)_mm512_sad_epu8((__m512i)x, _mm512_setzero_si512());
}

INLINE uint64_t vu_nonzero_bytes(vu x) {
    return _mm512_test_epi8_mask((__m512i)x, (__m512i)x);
}

INLINE vu vu_choose(uint64_t bits, size_t size, vu yes, vu no) {
    __m512i a = (__m512i)no, b = (__m512i)yes;
    return (vu)(size == 1   ? _mm512_mask_blend_epi8(bits, a, b)
                : size == 2 ? _mm512_mask_blend_epi16((uint32_t)bits, a, b)
                : size == 4 ? _mm512_mask_blend_epi32((uint16_t)bits, a, b)
                            : _mm512_mask_blend_epi64((uint8_t)bits, a, b));
}

#elif defined(SB_ISA_AVX2)
INLINE vu vu_lookup(vu table, vu index) {
    return (vu)_mm256_shuffle_epi8((__m256i)table, (__m256i)index);
}

INLINE vu vu_sum_bytes(vu x) {
    return (vu)_mm256_sad_epu8((__m256i)x, _mm256_setzero_si256());
}

INLINE uint64_t vu_nonzero_bytes(vu x) {
    return ~(uint32_t)_mm256_movemask_epi8((__m256i)((vb)x == 0));
}

#elif defined(SB_ISA_NEON)
INLINE vu vu_lookup(vu table, vu index) {
    return (vu)vqtbl1q_u8((vb)table, (vb)index);
}

INLINE vu vu_sum_bytes(vu x) {
    return vpaddlq_u32(vpaddlq_u16(vpaddlq_u8((vb)x)));
}

INLINE uint64_t vu_nonzero_bytes(vu x) {
    vu halves = vu_sum_bytes((vu)vtstq_u8((vb)x, (vb)x) & UINT64_C(0x8040201008040201));
    return halves[0] | halves[1] << 8;
}
#endif

#if defined(SB_ISA_AVX2) || defined(SB_ISA_NEON)
/* Each element gets a copy of `bits`, or of the byte that holds its own, and tests that. */
INLINE vu vu_choose(uint64_t bits, size_t size, vu yes, vu no) {
    const vu lane = vu_lane_numbers(), copies = (vu)((vw){0} + (uint32_t)bits);
    vu own, mask;
    if (size == 1) {
        own = vu_set(UINT64_C(0x8040201008040201));
        mask = MASK((vb)(vu_lookup(copies, lane * UINT64_C(0x0101010101010101)) & own) == (vb)own);
    } else if (size == 2) {
        own = vu_set(UINT64_C(0x0008000400020001)) << 4 * lane;
        mask = MASK((((vh){0} + (uint16_t)bits) & (vh)own) == (vh)own);
    } else {
        own = size == 4 ? vu_set(UINT64_C(0x200000001)) << 2 * lane
                        : vu_set(UINT64_C(0x100000001)) << lane;
        mask = MASK((vw)(copies & own) == (vw)own);
    }
    return vu_select(mask, yes, no);
}
#endif

#if defined(SB_ISA_AVX512) && !defined(SB_EMULATE_AVX512)
#define LANES_MASKS_ARE_BITS 1
#define LANES_MAY_COUNT 1

INLINE vu vu_increment(uint16_t bits, size_t size, bool floats, vu x) {
    const __m512i v = (__m512i)x;
    if (floats && size == 4) return (vu)_mm512_mask_add_ps((vf)x, bits, (vf)x, _mm512_set1_ps(1));
    if (floats) return (vu)_mm512_mask_add_pd((vd)x, (uint8_t)bits, (vd)x, vd_set(1));
    return (vu)(size == 4 ? _mm512_mask_add_epi32(v, bits, v, _mm512_set1_epi32(1))
                          : _mm512_mask_add_epi64(v, (uint8_t)bits, v, _mm512_set1_epi64(1)));
}

INLINE vd vd_add_chosen(uint16_t bits, vd sum, vd x) {
    return _mm512_mask_add_pd(sum, (uint8_t)bits, sum, x);
}

/* The bits of a bound, raised to |x| where x is chosen, and not NaN. */
INLINE vw vw_raise_to_chosen(uint16_t bits, vw bound, vf x) {
    return (vw)_mm512_mask_range_ps((vf)bound, bits, (vf)bound, x, 0xb);
}

/* The same, lowered to |x| - 1 as integers unless x is 0. The bound starts at all ones, and stays
 * above infinity until it is lowered: both those and 0 - 1 are quiet NaNs, which this skips. */
INLINE vw vw_lower_to_chosen(uint16_t bits, vw bound, vf x) {
    return (vw)_mm512_mask_range_ps((vf)bound, bits, (vf)bound, (vf)((vw)x - 1), 0xa);
}

INLINE uint16_t vu_have_bit(vu x, size_t i, size_t size) {
    return size == 4 ? _mm512_test_epi32_mask((__m512i)x, _mm512_set1_epi32((int)(1U << i)))
                     : _mm512_test_epi64_mask((__m512i)x, (__m512i)vu_set(UINT64_C(1) << i));
}

INLINE uint16_t vu_ordered(vu x, vu y, bool f32) {
    return f32 ? _mm512_cmp_ps_mask((__m512)x, (__m512)y, _CMP_ORD_Q)
               : _mm512_cmp_pd_mask((__m512d)x, (__m512d)y, _CMP_ORD_Q);
}

INLINE bool lanes_can_count(void) {
    return __builtin_cpu_supports("avx512vpopcntdq");
}

/* In assembly, since the compiler may not assume the extension anywhere else. */
INLINE vu vu_count_natively(vu x) {
    vu counts;
    __asm__ volatile("vpopcntq %1, %0" : "=v"(counts) : "vm"(x));
    return counts;
}
#else
#define LANES_MASKS_ARE_BITS 0
#define LANES_MAY_COUNT 0
#endif

INLINE vu vu_majority(vu a, vu b, vu c) {
#if defined(SB_ISA_AVX512) && !defined(SB_EMULATE_AVX512)
    return (vu)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0xe8);
#else
    return (a & b) | ((a ^ b) & c);
#endif
}

INLINE vu vu_parity(vu a, vu b, vu c) {
#if defined(SB_ISA_AVX512) && !defined(SB_EMULATE_AVX512)
    return (vu)_mm512_ternarylogic_epi64((__m512i)a, (__m512i)b, (__m512i)c, 0x96);
#else
    return (a ^ b) ^ c;
#endif
}

#endif
