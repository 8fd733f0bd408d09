/* Reading short rows: a lane each, if their elements have 32 or 64 bits. */
#ifndef SB_CPU_KERNELS_ROWS_H
#define SB_CPU_KERNELS_ROWS_H

#include "cpu/kernels/kernels.h"

enum { BATCH_BYTES = 16, WORD_BYTES = 8, WORD_ROWS = 64 };

/* The first BATCH_BYTES of a vector's worth of rows, as that many columns. */
INLINE void rows_load_batch(vu terms[4], const void *first, ptrdiff_t stride, size_t size) {
    if (size == 4) {
        vf quad[4];
        vf_load_quads(quad, first, stride);
        UNROLLED (int c = 0; c < 4; c++)
            terms[c] = (vu)quad[c];
    } else {
        vd pair[2];
        vd_load_pairs(pair, first, stride);
        UNROLLED (int c = 0; c < 2; c++)
            terms[c] = vd_bits(pair[c]);
    }
}

/* How many of a tile's short rows can be read so. The last batch of a row may overlap the one
 * before. */
INLINE size_t rows_in_lanes(const sb_tile *tile, size_t size) {
    if (LANES == 1 || size < 4 || tile->step != 1 || tile->length * size < BATCH_BYTES) return 0;
    return tile->count - tile->count % (VECTOR_BYTES / size);
}

/* Whether narrower rows can be read as words, WORD_ROWS of them at a time. */
INLINE bool rows_suit_words(const sb_tile *tile, size_t size) {
    return size < 4 && tile->step == 1 && tile->count >= WORD_ROWS &&
           tile->length * size >= WORD_BYTES;
}

/* Whether there are enough of them to be copied into columns, and lanes cannot read them. */
INLINE bool rows_suit_a_copy(const sb_tile *tile, size_t size) {
    return LANES > 1 && tile->step == 1 && tile->count >= 32 && rows_in_lanes(tile, size) == 0;
}

#endif
