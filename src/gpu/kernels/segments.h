/* Finding segments, and the lists of them that segments_sort.cl makes (see gpu_segments). */
#ifndef SB_GPU_KERNELS_SEGMENTS_H
#define SB_GPU_KERNELS_SEGMENTS_H

#include "gpu/kernels/common.h"

/* Terms `from` to `to` - 1. */
typedef struct {
    uint64_t from, to;
} extent;

INLINE extent segment_at(const GLOBAL void *offsets, const reduce_params *p, uint64_t j) {
    return MAKE(extent){vector_at(offsets, p->segments.offsets, (int64_t)j),
                        vector_at(offsets, p->segments.offsets, (int64_t)j + 1)};
}

/* n offsets, from that of segment j. */
INLINE void offsets_from(uint64_t *to, const GLOBAL void *offsets, const reduce_params *p,
                         uint64_t j, int n) {
    const gpu_vector v = p->segments.offsets;
    const int64_t first = v.first + (int64_t)j;
    if (v.stride == 1 && !v.swap && type_size((sb_type)v.type) == 8) {
        UNROLLED (int k = 0; k < n; k++)
            to[k] = ((const GLOBAL uint64_t *)offsets)[first + k];
    } else if (v.stride == 1 && !v.swap && v.type == SB_I32) {
        UNROLLED (int k = 0; k < n; k++)
            to[k] = (uint64_t)(int64_t)((const GLOBAL int32_t *)offsets)[first + k];
    } else {
        NOT_UNROLLED (int k = 0; k < n; k++)
            to[k] = vector_at(offsets, v, (int64_t)j + k);
    }
}

INLINE GLOBAL gpu_entry *entries_of(GLOBAL char *lists) {
    return (GLOBAL gpu_entry *)(lists + sizeof(gpu_counts));
}

#endif
