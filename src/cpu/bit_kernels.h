/* The loops over bit fields that are compiled once for each instruction set. */
#ifndef SB_CPU_BIT_KERNELS_H
#define SB_CPU_BIT_KERNELS_H

#include "arith/bits.h"
#include "base/bit_field.h"

/* These take n whole chunks (arith/bits.h), which need no alignment. */
typedef struct sb_bit_kernels {
    /* Not for BITS_CLEAR and BITS_SET. `twist` turns the layout of `other` into that of `to`. */
    void (*apply)(bits_op op, uint8_t *to, const uint8_t *other, unsigned twist, size_t n);
    size_t (*count)(const uint8_t *chunks, size_t n);
    /* The first chunk that differs from `usual`, or n. */
    size_t (*find)(const uint8_t *chunks, size_t n, uint64_t usual);
    /* Between chunks and 64 n bytes. */
    void (*pack)(uint8_t *chunks, const uint8_t *bytes, unsigned twist, size_t n);
    void (*unpack)(uint8_t *bytes, const uint8_t *chunks, unsigned twist, size_t n);
} sb_bit_kernels;

/* Item i of row r is at first + r * row_stride + i * step. */
typedef struct {
    ptrdiff_t first, row_stride, step;
    size_t rows, n;
} sb_grid;

/* A bitmap has a bit for each element of a dense tile, and then zeros, up to one spare word after
 * them. */
typedef struct sb_mask_kernels {
    /* Copies bits of a mask to rows that start at bit `to` of a bitmap, where it is still clear. */
    void (*gather)(uint64_t *bitmap, size_t to, size_t to_stride, const sb_field *mask,
                   sb_grid bits);
    /* The same for runs of n bits, one after another. Run r starts at bit `start[which[r]]`. */
    void (*gather_listed)(uint64_t *bitmap, const sb_field *mask, const uint64_t *start,
                          const uint16_t *which, size_t runs, size_t n);
    /* Copies aligned elements, whose step is 1, with `filler` for those whose bit is clear. It may
     * work in place on one row, stores whole vectors, and prefetches `ahead` bytes on. */
    void (*replace)(void *to, const void *base, sb_grid from, size_t size, const uint64_t *bitmap,
                    uint64_t filler, ptrdiff_t ahead);
    /* The same for n dense elements, a multiple of 64, under the bits of a mask from `first` on. It
     * reads one byte more of that, and gives the number of bits that are set. */
    size_t (*fill)(void *to, const void *from, size_t n, size_t size, const uint8_t *mask,
                   size_t first, uint64_t filler);
    /* Copies those of n dense elements whose bits are set, from bit `first` on, and says how many.
     * It may work in place, and may store anything in the rest of n places. */
    size_t (*sift)(void *to, const void *from, size_t n, size_t size, const sb_field *mask,
                   size_t first);
    /* Sets a bit for each of n doubles that is not NaN, or whose index is not below `bins`. */
    void (*find_numbers)(uint64_t *bitmap, const void *x, const void *index, size_t n,
                         uint64_t bins);
    /* These add the set bits of each row, or column, to its count. */
    void (*count_rows)(double *present, const uint64_t *bitmap, size_t rows, size_t n);
    void (*count_columns)(double *present, const uint64_t *bitmap, size_t rows, size_t n);
    /* Stores `bits` in the floats or doubles whose count is 0. */
    void (*overwrite_empty)(void *out, size_t size, const double *present, size_t n, uint64_t bits);
    bool in_registers; /* instructions take masks as bits */
} sb_mask_kernels;

INLINE bool field_bit(const sb_field *field, size_t index) {
    size_t at = index ^ field->twist;
    return ((const uint8_t *)field->at.handle)[at / 8] >> at % 8 & 1;
}

INLINE uint64_t chunk_load(const uint8_t *chunks, size_t k) {
    return element_bits(SB_U64, chunks + 8 * k);
}

/* Chunk k of a field in host memory, with zeros past the end of its words. */
INLINE uint64_t field_chunk(const sb_field *field, size_t k) {
    const uint8_t *words = field->at.handle;
    if (LIKELY(8 * k + 8 <= field->bytes)) return chunk_load(words, k);
    uint64_t chunk = 0;
    for (size_t at = 8 * k; at < field->bytes; at++)
        chunk |= (uint64_t)words[at] << at % 8 * 8;
    return chunk;
}

#endif
