/* Moving chosen elements together, on every target. */
#ifndef SB_LANES_SIFT_H
#define SB_LANES_SIFT_H

#include "lanes/lanes.h"

#if LANES > 1
/* Byte k of entry m is the place of the k-th set bit of m. */
#define PLACE(m, k) ((uint64_t)((m) >> (k)&1) * (k) << 8 * __builtin_popcount((m) % (1 << (k))))
#define PLACES(m) \
    PLACE(m, 1) | PLACE(m, 2) | PLACE(m, 3) | PLACE(m, 4) | PLACE(m, 5) | PLACE(m, 6) | PLACE(m, 7)
#define PLACES_4(m) PLACES(m), PLACES((m) + 1), PLACES((m) + 2), PLACES((m) + 3)
#define PLACES_16(m) PLACES_4(m), PLACES_4((m) + 4), PLACES_4((m) + 8), PLACES_4((m) + 12)
#define PLACES_64(m) PLACES_16(m), PLACES_16((m) + 16), PLACES_16((m) + 32), PLACES_16((m) + 48)
static const uint64_t set_places[256] = {PLACES_64(0), PLACES_64(64), PLACES_64(128),
                                         PLACES_64(192)};

typedef uint8_t sixteen_bytes __attribute__((vector_size(16)));
typedef uint64_t two_words __attribute__((vector_size(16)));

INLINE sixteen_bytes bytes_lookup(sixteen_bytes table, sixteen_bytes index) {
#ifdef SB_ISA_NEON
    return vqtbl1q_u8(table, index);
#else
    return (sixteen_bytes)_mm_shuffle_epi8((__m128i)table, (__m128i)index);
#endif
}

/* Of 8 bytes, or of 16 if the elements are longer than one. */
INLINE void sift_bytes(void *to, const void *from, uint64_t bits, size_t size) {
    const sixteen_bytes byte = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    sixteen_bytes x, index = (sixteen_bytes)(two_words){set_places[bits] * size, 0};
    if (size > 1) {
        index = bytes_lookup(index, byte / (uint8_t)size) + byte % (uint8_t)size;
        memcpy(&x, from, sizeof x);
    } else {
        uint64_t word;
        memcpy(&word, from, sizeof word);
        x = (sixteen_bytes)(two_words){word, 0};
    }
    x = bytes_lookup(x, index);
    memcpy(to, &x, size > 1 ? 16 : 8);
}
#endif

/* vu_sift takes a whole vector of elements that have 4 or 8 bytes, or of any where
 * lanes_can_sift_narrow(). */
#if defined(SB_ISA_AVX512) && !defined(SB_EMULATE_AVX512)
#define LANES_SIFT_VECTORS
#define lanes_can_sift_narrow() __builtin_cpu_supports("avx512vbmi2")

/* In part in assembly, since the compiler may not assume that extension anywhere else. */
INLINE vu vu_sift(vu x, uint64_t bits, size_t size) {
    __m512i all = (__m512i)x;
    if (size == 1) __asm__ volatile("vpcompressb %0, %0%{%1%}" : "+v"(all) : "Yk"(bits));
    if (size == 2) __asm__ volatile("vpcompressw %0, %0%{%1%}" : "+v"(all) : "Yk"((uint32_t)bits));
    if (size == 4) all = _mm512_mask_compress_epi32(all, (uint16_t)bits, all);
    if (size == 8) all = _mm512_mask_compress_epi64(all, (uint8_t)bits, all);
    return (vu)all;
}
#elif defined(SB_ISA_AVX2)
#define LANES_SIFT_VECTORS
INLINE vu vu_sift(vu x, uint64_t bits, size_t size) {
    const __m128i places = _mm_cvtsi64_si128((int64_t)set_places[bits]);
    const vu index =
        size == 4 ? (vu)_mm256_cvtepu8_epi32(places) : (vu)_mm256_cvtepu8_epi64(places) << 1;
    return (vu)_mm256_permutevar8x32_epi32(
        (__m256i)x, (__m256i)(size == 4 ? index : index | (index + 1) << 32));
}
#endif

#ifndef lanes_can_sift_narrow
#define lanes_can_sift_narrow() false
#endif

/* How many elements of `size` bytes sift_step takes. */
INLINE size_t sift_width(size_t size, bool narrow_too UNUSED) {
#ifdef LANES_SIFT_VECTORS
    if (size >= 4 || narrow_too) return VECTOR_BYTES / size;
#endif
    return LANES == 1 ? 1 : size == 1 ? 8 : 16 / size;
}

/* Stores the elements whose bits are set, and then anything in the places of the others. `bits` has
 * no more bits than there are elements, and `to` may overlap `from`. */
INLINE void sift_step(void *to, const void *from, uint64_t bits UNUSED, size_t size,
                      bool narrow_too UNUSED) {
#ifdef LANES_SIFT_VECTORS
    if (size >= 4 || narrow_too) {
        vu_store(to, vu_sift(vu_load(from), bits, size));
        return;
    }
#endif
#if LANES > 1
    sift_bytes(to, from, bits, size);
#else
    memmove(to, from, size);
#endif
}

#endif
