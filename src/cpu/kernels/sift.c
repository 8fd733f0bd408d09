/* The loops that copy a run straight from under its mask. */
#include "lanes/sift.h"
#include "arith/exact_ops.h"
#include "cpu/kernels/mask.h"
#include "cpu/pack.h"

/* Memory stands idle while a tile is reduced, so its loads must run further ahead than usual. */
enum { SIFTED_AHEAD = 3 * PREFETCH_DISTANCE };

INLINE char *sift_some(char *to, const char *from, uint64_t bits, size_t size, bool narrow_too) {
    bits = low_bits(bits, sift_width(size, narrow_too));
    sift_step(to, from, bits, size, narrow_too);
    return to + (size_t)__builtin_popcountll(bits) * size;
}

INLINE size_t sift_as(char *const start, const char *from, size_t n, size_t size, sb_field mask,
                      size_t first, bool narrow_too) {
    const size_t width = sift_width(size, narrow_too), least = sift_width(size, false);
    char *to = start;
    for (; n >= 64; n -= 64, first += 64, from += 64 * size) {
        const uint64_t bits = field_run(&mask, first, 64);
        UNROLLED (size_t k = 0; k < 64 * size; k += CACHE_LINE)
            prefetch(from + k, SIFTED_AHEAD);
        UNROLLED (size_t k = 0; k < 64; k += width)
            to = sift_some(to, from + k * size, bits >> k, size, narrow_too);
    }
    uint64_t bits = n ? field_run(&mask, first, n) : 0;
    for (; n >= least; n -= least, bits >>= least, from += least * size)
        to = sift_some(to, from, bits, size, false);
    for (; n > 0; n--, to += (bits & 1) * size, bits >>= 1, from += size)
        memmove(to, from, size);
    return (size_t)(to - start) / size;
}

size_t ISA(sb_sift)(void *to, const void *from, size_t n, size_t size, const sb_field *field,
                    size_t first) {
    const sb_field mask = *field, in_order = {mask.at, mask.length, mask.bytes, 0};
    WITH_SIZE(bytes, size, {
        if (mask.twist) return sift_as(to, from, n, bytes, mask, first, false);
        if (bytes < 4 && lanes_can_sift_narrow())
            return sift_as(to, from, n, bytes, in_order, first, true);
        return sift_as(to, from, n, bytes, in_order, first, false);
    })
}

INLINE size_t fill_as(char *to, const char *from, size_t n, size_t size, const uint8_t *mask,
                      size_t first, vu fillers) {
    size_t present = 0;
    for (size_t k = 0; k < n / 64; k++, to += 64 * size, from += 64 * size) {
        const uint64_t bits = chunk_from_bit(mask, first, k);
        replace_chunk(to, from, size, bits, fillers, (ptrdiff_t)(n * size));
        present += (size_t)__builtin_popcountll(bits);
    }
    return present;
}

size_t ISA(sb_fill)(void *to, const void *from, size_t n, size_t size, const uint8_t *mask,
                    size_t first, uint64_t filler) {
    WITH_SIZE(bytes, size,
              return fill_as(to, from, n, bytes, mask, first, fillers_of(filler, bytes)))
}

void ISA(sb_find_numbers)(uint64_t *bitmap, const void *x, const void *index, size_t n,
                          uint64_t bins) {
    static const uint64_t lane_bits[] = {1, 2, 4, 8, 16, 32, 64, 128};
    for (size_t first = 0; first < n; first += 64) {
        vu bits = vu_set(0), bit = vu_load(lane_bits);
        for (size_t i = first; i < min_size(first + 64, n); i += LANES, bit <<= LANES) {
            const vu bad = MASK(vd_bits(run_load(index, false, i, n, 0)) >= bins);
            bits |= bit & (~vd_is_nan(run_load(x, false, i, n, 0)) | bad);
        }
        EACH_SWAP (d)
            bits |= vu_swap(bits, d);
        bitmap[first / 64] = LANE(bits, 0);
    }
}
