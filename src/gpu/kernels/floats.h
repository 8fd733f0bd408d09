/* The bits of floats or doubles, SIZE bytes each, as lanes of doubles. */
#ifndef SB_GPU_KERNELS_FLOATS_H
#define SB_GPU_KERNELS_FLOATS_H

#include "gpu/kernels/chunks.h"
#include "lanes/core.h"

#if SIZE >= 4
INLINE vd floats_load(const element *x) {
#if SIZE == 8
    return vd_from_bits(lanes_load(x));
#else
    float narrow[LANES];
    lanes_store(narrow, lanes_float_from_bits(lanes_load(x)));
    return vd_widen(narrow);
#endif
}

INLINE void floats_store(element *to, vd value) {
#if SIZE == 8
    lanes_store(to, vd_bits(value));
#else
    float narrow[LANES];
    vd_narrow(narrow, value);
    lanes_store(to, lanes_to_u32(lanes_float_bits(lanes_load(narrow))));
#endif
}

#endif

/* The mask of the lanes whose bit is set in `kept`, from bit k on. */
INLINE vu lanes_kept(uint32_t kept, int k) {
    return MASK((vu_set(kept >> k) >> LANE_NUMBERS & 1) != 0);
}

INLINE uint32_t bits_of_lanes(vu mask) {
    uint32_t bits = 0;
    UNROLLED (int k = 0; k < LANES; k++)
        bits |= (uint32_t)(LANE(mask, k) != 0) << k;
    return bits;
}

#endif
