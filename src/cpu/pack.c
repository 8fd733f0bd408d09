#include "cpu/pack.h"

/* Copies as many whole pieces of 16 bytes as there are, since stores cost more than loads. Returns
 * how many elements that is. */
INLINE size_t pack_pieces(char *restrict to, const char *from, size_t n, ptrdiff_t step,
                          size_t size) {
    typedef uint64_t pair __attribute__((vector_size(16)));
    const ptrdiff_t apart = step * (ptrdiff_t)size, each = 16 / (ptrdiff_t)size;
    const size_t whole = step == 1 ? 0 : n - n % (size_t)each;
    _Pragma("GCC unroll 2") for (size_t i = 0; i < whole; i += (size_t)each) {
        const char *p = from + (ptrdiff_t)i * apart;
        pair piece;
        UNROLLED (ptrdiff_t k = 0; k < 2; k++) {
            uint64_t word = 0;
            UNROLLED (size_t at = 0; at < 8; at += size, p += apart)
                word |= element_bits(unsigned_of_size(size), p) << 8 * at;
            piece[k] = word;
        }
        memcpy(to + i * size, &piece, sizeof piece);
    }
    return whole;
}

INLINE bool pack_as(char *restrict to, size_t to_stride, const char *from, size_t rows,
                    ptrdiff_t row_stride, size_t n, ptrdiff_t step, sb_packing how) {
    const size_t size = type_size(how.type);
    const bool is_signed = type_is_signed(how.type);
    uint64_t too_long = 0;
    for (size_t r = 0; r < rows; r++) {
        const char *row = from + (ptrdiff_t)r * row_stride * (ptrdiff_t)size;
        const size_t done = how.swap || how.to_doubles
                                ? 0
                                : pack_pieces(to + r * to_stride * size, row, n, step, size);
        _Pragma("GCC unroll 4") for (size_t i = done; i < n; i++) {
            uint64_t bits = element_bits(how.type, row + (ptrdiff_t)i * step * (ptrdiff_t)size);
            if (how.swap) {
                bits = __builtin_bswap64(bits);
                bits = is_signed ? (uint64_t)((int64_t)bits >> (64 - 8 * size))
                                 : bits >> (64 - 8 * size);
            }
            if (how.to_doubles) {
                if (size == 8)
                    too_long |= (bits + (is_signed ? UINT64_C(1) << 53 : 0)) >> (53 + is_signed);
                double value = (double)(int64_t)bits;
                memcpy(to + (r * to_stride + i) * sizeof value, &value, sizeof value);
            } else {
                element_store(to, r * to_stride + i, size, bits);
            }
        }
    }
    return too_long == 0;
}

bool sb_pack(void *to, size_t to_stride, const void *from, size_t rows, ptrdiff_t row_stride,
             size_t n, ptrdiff_t step, sb_packing how) {
#define PACK(type, swap, to_doubles) \
    pack_as(to, to_stride, from, rows, row_stride, n, step, (sb_packing){type, swap, to_doubles})
    if (!how.to_doubles) {
        WITH_SIZE(size, type_size(how.type),
                  how.swap ? PACK(unsigned_of_size(size), true, false)
                           : PACK(unsigned_of_size(size), false, false))
        return true;
    }
    switch (how.type) {
#define CASE(t, T, id, ...) \
    case id: return how.swap ? PACK(id, true, true) : PACK(id, false, true);
        SB_INTEGER_TYPES(CASE)
    default: return false;
    }
}

void sb_unpack(void *to, ptrdiff_t step, const void *from, size_t n, size_t size) {
    if (step == 1) {
        memcpy(to, from, n * size);
        return;
    }
    WITH_SIZE(
        bytes, size, for (size_t i = 0; i < n; i++) {
            memcpy((char *)to + (ptrdiff_t)i * step * (ptrdiff_t)bytes,
                   (const char *)from + i * bytes, bytes);
        })
}

INLINE void resize_as(void *restrict to, size_t to_size, const char *from, size_t from_size,
                      size_t n) {
    for (size_t i = 0; i < n; i++) {
        element_store(to, i, to_size,
                      element_bits(unsigned_of_size(from_size), from + i * from_size));
    }
}

void sb_resize_integers(void *to, size_t to_size, const void *from, size_t from_size, size_t n) {
    if (n == 1) {
        resize_as(to, to_size, from, from_size, 1);
        return;
    }
    WITH_SIZE(wanted, to_size, WITH_SIZE(given, from_size, resize_as(to, wanted, from, given, n)))
}
