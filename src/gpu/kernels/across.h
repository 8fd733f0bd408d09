/* On a CPU, reading and writing terms of eight lines, each in a lane of its own. */
#ifndef SB_GPU_KERNELS_ACROSS_H
#define SB_GPU_KERNELS_ACROSS_H

#include "gpu/kernels/chunks.h"

typedef element four __attribute__((ext_vector_type(4)));

/* The lower halves of four chunks as one square, and the upper halves as another. */
INLINE void transpose_fours(chunk *c) {
    chunk pair[4];
    UNROLLED (int k = 0; k < 4; k += 2) {
        pair[k] = __builtin_shufflevector(c[k], c[k + 1], 0, 8, 2, 10, 4, 12, 6, 14);
        pair[k + 1] = __builtin_shufflevector(c[k], c[k + 1], 1, 9, 3, 11, 5, 13, 7, 15);
    }
    UNROLLED (int k = 0; k < 2; k++) {
        c[k] = __builtin_shufflevector(pair[k], pair[k + 2], 0, 1, 8, 9, 4, 5, 12, 13);
        c[k + 2] = __builtin_shufflevector(pair[k], pair[k + 2], 2, 3, 10, 11, 6, 7, 14, 15);
    }
}

/* Four neighbouring terms from `first[k]` on for each lane k, term by term. */
INLINE void load_transposed(chunk *to, const GLOBAL element *base, const int64_t *first) {
    UNROLLED (int k = 0; k < 4; k++) {
        four low, high;
        __builtin_memcpy(&low, base + first[k], sizeof low);
        __builtin_memcpy(&high, base + first[k + 4], sizeof high);
        to[k] = __builtin_shufflevector(low, high, 0, 1, 2, 3, 4, 5, 6, 7);
    }
    transpose_fours(to);
}

/* n terms of each of LANES results, term by term. */
INLINE void load_across(element *to, const GLOBAL element *base, int64_t first, int64_t apart,
                        int64_t stride, int n) {
    if (apart == 1) {
        UNROLLED (int k = 0; k < n; k++)
            load_chunk(to + k * LANES, base, first + k * stride, 1, WHOLE_CHUNK, true, false);
    } else if (stride == 1 && n >= 4) {
        int64_t row[LANES];
        UNROLLED (int k = 0; k < LANES; k++)
            row[k] = first + k * apart;
        UNROLLED (int k = 0; k < n; k += 4) {
            const int from = k + 4 <= n ? k : n - 4;
            chunk c[4];
            load_transposed(c, base + from, row);
            UNROLLED (int j = k - from; j < 4; j++)
                put_chunk(to + (from + j) * LANES, c[j]);
        }
    } else {
        UNROLLED (int k = 0; k < n; k++)
            load_chunk(to + k * LANES, base, first + k * stride, apart, WHOLE_CHUNK, false, false);
    }
}

/* The reverse, for four terms. */
INLINE void store_four_across(GLOBAL element *to, int64_t apart, int64_t stride,
                              const element *from) {
    if (apart == 1 || stride != 1) {
        UNROLLED (int k = 0; k < 4; k++)
            store_chunk(to + k * stride, apart, from + k * LANES, WHOLE_CHUNK, apart == 1);
        return;
    }
    chunk c[4];
    __builtin_memcpy(c, from, sizeof c);
    transpose_fours(c);
    UNROLLED (int k = 0; k < 4; k++) {
        const four low = c[k].lo, high = c[k].hi;
        __builtin_memcpy(to + k * apart, &low, sizeof low);
        __builtin_memcpy(to + (k + 4) * apart, &high, sizeof high);
    }
}

#endif
