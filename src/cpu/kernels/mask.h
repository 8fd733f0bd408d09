/* Reading runs of bits from a mask, and of elements under it. */
#ifndef SB_CPU_KERNELS_MASK_H
#define SB_CPU_KERNELS_MASK_H

#include "cpu/kernels/chunks.h"

/* The 64 bits from `shift` on of two neighbouring chunks, or vectors of them. */
#define FUNNEL(low, high, shift) ((low) >> (shift) | (high) << 1 << (63 - (shift)))

/* The low n of `bits`, for n from 1 to 64. */
INLINE uint64_t low_bits(uint64_t bits, size_t n) {
    return bits & UINT64_MAX >> (64 - n);
}

/* At least n bits, from 1 to 64. */
INLINE uint64_t field_run(const sb_field *mask, size_t from, size_t n) {
    uint64_t low = bits_twist(field_chunk(mask, from / 64), mask->twist), high = 0;
    if (from % 64 + n > 64) high = bits_twist(field_chunk(mask, from / 64 + 1), mask->twist);
    return FUNNEL(low, high, from % 64);
}

/* Chunk k of the bits that start at bit `from`, low bit first. It reads one byte more. */
INLINE uint64_t chunk_from_bit(const uint8_t *bytes, size_t from, size_t k) {
    bytes += from / 8;
    uint64_t bits = chunk_load(bytes, k) >> from % 8 | chunk_load(bytes + 1, k) << (8 - from % 8);
    KEEP_SCALAR(bits);
    return bits;
}

INLINE vu fillers_of(uint64_t filler, size_t size) {
    const uint64_t ones = UINT64_MAX >> (64 - 8 * size);
    return vu_set((filler & ones) * (UINT64_MAX / ones));
}

/* Copies 64 elements, with fillers for those whose bits are clear. */
INLINE void replace_chunk(char *to, const char *from, size_t size, uint64_t bits, vu fillers,
                          ptrdiff_t ahead) {
    UNROLLED (size_t at = 0; at < 64 * size; at += VECTOR_BYTES) {
        if (at % CACHE_LINE == 0) prefetch(from + at, ahead);
        vu_store(to + at, vu_choose(bits >> at / size, size, vu_load(from + at), fillers));
    }
}

/* These are as in sb_mask_kernels. */
size_t ISA(sb_fill)(void *to, const void *from, size_t n, size_t size, const uint8_t *mask,
                    size_t first, uint64_t filler);
size_t ISA(sb_sift)(void *to, const void *from, size_t n, size_t size, const sb_field *field,
                    size_t first);
void ISA(sb_find_numbers)(uint64_t *bitmap, const void *x, const void *index, size_t n,
                          uint64_t bins);

#endif
