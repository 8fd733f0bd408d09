/* More of vf and vw, for the functions that work in lanes of floats. */
#ifndef SB_LANES_FLOATS_H
#define SB_LANES_FLOATS_H

#include "lanes/lanes.h"

typedef int32_t vs __attribute__((vector_size(sizeof(vw))));

INLINE vf vf_set(float x) {
    return x - ZEROS(vf);
}

INLINE void vf_store(void *p, vf v) {
    memcpy(p, &v, sizeof v);
}

INLINE vf vf_select(vw mask, vf yes, vf no) {
    return (vf)(((vw)yes & mask) | ((vw)no & ~mask));
}

#if LANES >= 4
/* Bit k is the top bit of lane k. */
INLINE uint32_t vw_top_bits(vw x) {
#ifdef SB_ISA_AVX2
    return (uint32_t)_mm256_movemask_ps((vf)x);
#else
    return _mm512_movepi32_mask((__m512i)x);
#endif
}
#endif

/* One of eight floats in each lane, by the last three bits of its index. */
INLINE vf vf_of_eight(const float table[8], vw index) {
#if defined(SB_ISA_AVX2)
    return _mm256_permutevar8x32_ps(_mm256_loadu_ps(table), (__m256i)index);
#elif defined(SB_ISA_AVX512)
    vf all = ZEROS(vf);
    UNROLLED (size_t k = 0; k < FLOAT_LANES; k++)
        all[k] = table[k % 8];
    return _mm512_permutexvar_ps((__m512i)index, all);
#else
    vf chosen = ZEROS(vf);
    UNROLLED (size_t k = 0; k < FLOAT_LANES; k++)
        chosen[k] = table[index[k] % 8];
    return chosen;
#endif
}

#endif
