#include "cpu/pack.h"

enum {
    PIECE = 16,         /* bytes */
    WORTH_A_CALL = 256, /* bytes, of memcpy */
    NARROW = 6          /* elements of a row that is not worth a loop of its own */
};

/* Rows of `bytes` each, in pieces of a size that they hold. The last may overlap the one before. */
INLINE void copy_rows_by(char *restrict to, size_t to_stride, const char *from, size_t rows,
                         ptrdiff_t row_stride, size_t bytes, size_t piece) {
    for (size_t r = 0; r < rows; r++) {
        char *copy = to + r * to_stride;
        const char *row = from + (ptrdiff_t)r * row_stride;
        memcpy(copy, row, piece);
        for (size_t at = piece; piece > PIECE && at + piece < bytes; at += piece) {
            memcpy(copy + at, row + at, piece);
            __asm__("" : "+r"(at)); /* or the loop would become a call */
        }
        memcpy(copy + bytes - piece, row + bytes - piece, piece);
    }
}

/* The strides are in bytes. */
static NOINLINE void copy_rows(char *restrict to, size_t to_stride, const char *from, size_t rows,
                               ptrdiff_t row_stride, size_t bytes) {
#define BY(piece) copy_rows_by(to, to_stride, from, rows, row_stride, bytes, piece)
    if (bytes >= WORTH_A_CALL) {
        for (size_t r = 0; r < rows; r++)
            memcpy(to + r * to_stride, from + (ptrdiff_t)r * row_stride, bytes);
    } else {
        bytes >= 32   ? BY(32)
        : bytes >= 16 ? BY(16)
        : bytes >= 8  ? BY(8)
        : bytes >= 4  ? BY(4)
                      : BY(2);
    }
}

/* Each row is one element, n times over. */
INLINE void repeat_as(char *restrict to, size_t to_stride, const char *from, size_t rows,
                      ptrdiff_t row_stride, size_t n, size_t size) {
    for (size_t r = 0; r < rows; r++) {
        const uint64_t bits = element_bits(unsigned_of_size(size),
                                           from + (ptrdiff_t)r * row_stride * (ptrdiff_t)size);
        _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++)
            element_store(to, r * to_stride + i, size, bits);
    }
}

/* A tall and narrow table, a column at a time. */
INLINE void pack_down(char *restrict to, size_t to_stride, const char *from, size_t rows,
                      ptrdiff_t row_stride, size_t n, ptrdiff_t step, size_t size) {
    for (size_t i = 0; i < n; i++) {
        copy_spaced(to + i * size, (ptrdiff_t)to_stride, from + (ptrdiff_t)(i * size) * step,
                    row_stride, rows, size);
    }
}

/* For elements that do not change. False if pack_as would be as quick. */
static NOINLINE bool pack_table(void *to, size_t to_stride, const void *from, size_t rows,
                                ptrdiff_t row_stride, size_t n, ptrdiff_t step, size_t size) {
    if (step == 1 && n > 1) {
        copy_rows(to, to_stride * size, from, rows, row_stride * (ptrdiff_t)size, n * size);
    } else if (n <= NARROW && rows > n) {
        WITH_SIZE(bytes, size, pack_down(to, to_stride, from, rows, row_stride, n, step, bytes))
    } else if (step == 0) {
        WITH_SIZE(bytes, size, repeat_as(to, to_stride, from, rows, row_stride, n, bytes))
    } else {
        return false;
    }
    return true;
}

/* Copies as many whole pieces of 16 bytes as there are, since stores cost more than loads. Returns
 * how many elements that is. */
INLINE size_t pack_pieces(char *restrict to, const char *from, size_t n, ptrdiff_t step,
                          size_t size) {
    typedef uint64_t pair __attribute__((vector_size(16)));
    const ptrdiff_t apart = step * (ptrdiff_t)size, each = 16 / (ptrdiff_t)size;
    const size_t whole = n - n % (size_t)each;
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
        if (!how.swap && (rows > 1 || (size_t)step <= 1) &&
            pack_table(to, to_stride, from, rows, row_stride, n, step, type_size(how.type)))
            return true;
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
    WITH_SIZE(bytes, size, copy_spaced(to, step, from, 1, n, bytes))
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
