/* Reading and writing CHUNK elements of SIZE bytes at a time. */
#ifndef SB_GPU_KERNELS_CHUNKS_H
#define SB_GPU_KERNELS_CHUNKS_H

#include "arith/format.h"
#include "gpu/kernels/common.h"

/* The bits of an element. */
#if SIZE == 1
typedef uint8_t element;
typedef int8_t signed_element;
#elif SIZE == 2
typedef uint16_t element;
typedef int16_t signed_element;
#elif SIZE == 4
typedef uint32_t element;
typedef int32_t signed_element;
#else
typedef uint64_t element;
typedef int64_t signed_element;
#endif

#if LIKE_CPU
/* Built up in a register: a vector load from an array that was filled piecemeal would stall. */
typedef element chunk __attribute__((ext_vector_type(CHUNK)));
#define load_dense(c, from) __builtin_memcpy(&(c), from, sizeof(chunk))
#define store_dense(to, from) __builtin_memcpy(to, from, sizeof(chunk))
#define put_chunk(to, c) __builtin_memcpy(to, &(c), sizeof(chunk))
/* Volatile, or these would be joined into a gather, which on some CPUs takes three times as long.
 */
#define load_one(from) (*(const volatile GLOBAL element *)(from))
#else
/* 16 bytes, which one instruction reads if they are dense and aligned. */
typedef element chunk[CHUNK];
#define load_one(from) (*(from))

INLINE void load_dense(chunk c, const GLOBAL element *from) {
    uint4 bytes = *(const GLOBAL uint4 *)from;
    const uint64_t word[2] = {(uint64_t)bytes.y << 32 | bytes.x, (uint64_t)bytes.w << 32 | bytes.z};
    UNROLLED (int k = 0; k < CHUNK; k++)
        c[k] = (element)(word[k * SIZE / 8] >> 8 * (k * SIZE % 8));
}

INLINE void store_dense(GLOBAL element *to, const element *from) {
    uint64_t word[2] = {0, 0};
    UNROLLED (int k = 0; k < CHUNK; k++)
        word[k * SIZE / 8] |= (uint64_t)from[k] << 8 * (k * SIZE % 8);
    uint4 bytes;
    bytes.x = (uint32_t)word[0], bytes.y = (uint32_t)(word[0] >> 32);
    bytes.z = (uint32_t)word[1], bytes.w = (uint32_t)(word[1] >> 32);
    *(GLOBAL uint4 *)to = bytes;
}

INLINE void put_chunk(element *to, const chunk c) {
    UNROLLED (int k = 0; k < CHUNK; k++)
        to[k] = c[k];
}
#endif

#define WHOLE_CHUNK (~UINT32_C(0) >> (32 - CHUNK))

INLINE uint32_t first_bits(int64_t n) {
    return n <= 0 ? 0 : n >= CHUNK ? WHOLE_CHUNK : (UINT32_C(1) << n) - 1;
}

/* The kept terms of a chunk, of which `first` is the place in `base`. */
INLINE void load_chunk(element *to, const GLOBAL element *base, int64_t first, int64_t stride,
                       uint32_t kept, bool dense, bool swap) {
    chunk c;
    if (dense) {
        load_dense(c, base + first);
    } else {
        UNROLLED (int k = 0; k < CHUNK; k++)
            c[k] = kept >> k & 1 ? load_one(base + first + k * stride) : 0;
    }
    if (SIZE > 1 && swap) {
        UNROLLED (int k = 0; k < CHUNK; k++)
            c[k] = (element)swap_bytes(c[k], SIZE);
    }
    put_chunk(to, c);
}

INLINE void store_chunk(GLOBAL element *to, int64_t stride, const element *from, uint32_t kept,
                        bool dense) {
    if (dense) {
        store_dense(to, from);
        return;
    }
    UNROLLED (int k = 0; k < CHUNK; k++) {
        if (kept >> k & 1) to[k * stride] = from[k];
    }
}

INLINE uint32_t apply_mask(uint32_t kept, const GLOBAL uint8_t *mask, uint32_t twist, int64_t first,
                           int64_t stride) {
    if (LIKE_CPU && CHUNK % 8 == 0 && kept == WHOLE_CHUNK && stride == 1 && !twist) {
        const uint64_t at = (uint64_t)first;
        uint64_t bits = mask[(at + CHUNK - 1) / 8];
        UNROLLED (int k = CHUNK / 8 - 1; k >= 0; k--)
            bits = bits << 8 | mask[at / 8 + k];
        return (uint32_t)(bits >> at % 8) & WHOLE_CHUNK;
    }
    UNROLLED (int k = 0; k < CHUNK; k++) {
        uint64_t bit = (uint64_t)(first + k * stride) ^ twist;
        if (kept >> k & 1) kept ^= (~(uint32_t)mask[bit / 8] >> bit % 8 & 1) << k;
    }
    return kept;
}

/* n bits of a mask, from 1 to 64, and then anything. */
INLINE uint64_t mask_word(const GLOBAL uint8_t *mask, uint32_t twist, int64_t first, int64_t stride,
                          int n) {
    uint64_t bits = 0;
    if (stride != 1 || twist) {
        NOT_UNROLLED (int k = 0; k < n; k++)
            bits |= (uint64_t)apply_mask(1, mask, twist, first + k * stride, 0) << k;
        return bits;
    }
    const uint64_t at = (uint64_t)first, shift = at % 8, bytes = (shift + (uint64_t)n + 7) / 8;
    mask += at / 8;
    if (bytes >= 8)
        return load_eight_bytes(mask) >> shift | (uint64_t)mask[bytes - 1] << 1 << (63 - shift);
    /* How many bytes a short row has is too irregular for a branch. */
    NOT_UNROLLED (uint64_t from = 0; from < (uint64_t)n + 7; from += 32) {
        UNROLLED (uint64_t k = from / 8; k < from / 8 + 4; k++)
            bits |= (uint64_t)mask[k < bytes ? k : 0] << 8 * k;
    }
    return bits >> shift;
}

/* Makes an element of each bit of n chunks, which are `jump` bits apart. */
INLINE void spread_mask(element *to, const GLOBAL uint8_t *mask, uint32_t twist, int64_t first,
                        int64_t stride, int64_t jump, int n) {
#if LIKE_CPU
    chunk own;
    UNROLLED (int k = 0; k < CHUNK; k++)
        own[k] = (element)((element)1 << k);
    NOT_UNROLLED (int d = 0; d < n; d++) {
        const chunk c =
            own & (element)apply_mask(WHOLE_CHUNK, mask, twist, first + d * jump, stride);
        put_chunk(to + d * CHUNK, c);
    }
#endif
}

#if LIKE_CPU
/* The same for CHUNK short rows, each of which has its n bits together. An element holds them. */
INLINE void spread_rows(element *to, const GLOBAL uint8_t *mask, uint32_t twist, int64_t first,
                        int64_t stride, int n) {
    chunk rows;
    UNROLLED (int k = 0; k < CHUNK; k++)
        rows[k] = (element)mask_word(mask, twist, first + k * stride, 1, n);
    UNROLLED (int d = 0; d < n; d++) {
        const chunk c = rows & (element)((element)1 << d);
        put_chunk(to + d * CHUNK, c);
    }
}
#endif

/* Of floats. */
INLINE void make_nans_canonical(element *x) {
    const float_format f = format_of(SIZE == 4 ? SB_F32 : SB_F64);
    chunk c;
    UNROLLED (int k = 0; k < CHUNK; k++)
        c[k] = (element)(x[k] & ~f.sign) > (element)f.infinity ? (element)f.nan : x[k];
    put_chunk(x, c);
}

/* How many elements past the start of an aligned chunk this is. */
INLINE int misalignment(const GLOBAL element *p) {
    return LIKE_CPU ? 0 : (int)((uintptr_t)p / SIZE % CHUNK);
}

#endif
