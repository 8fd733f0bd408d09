/* Copies between the caller's layout and the dense one that kernels read and write. */
#ifndef SB_CPU_PACK_H
#define SB_CPU_PACK_H

#include "base/types.h"

INLINE sb_type unsigned_of_size(size_t size) {
    return size == 1 ? SB_U8 : size == 2 ? SB_U16 : size == 4 ? SB_U32 : SB_U64;
}

/* Whether a sum of `input` has the width that the host calls give it. */
INLINE bool is_usual_total(sb_type input, sb_type result) {
    return type_is_float(input) ? result == input : result == SB_I64 || result == SB_U64;
}

/* Runs `statement` with `constant` as a compile-time copy of `size`. */
#define WITH_SIZE(constant, size, statement) \
    switch (size) {                          \
    case 1: {                                \
        const size_t constant = 1;           \
        statement;                           \
    } break;                                 \
    case 2: {                                \
        const size_t constant = 2;           \
        statement;                           \
    } break;                                 \
    case 4: {                                \
        const size_t constant = 4;           \
        statement;                           \
    } break;                                 \
    default: {                               \
        const size_t constant = 8;           \
        statement;                           \
    } break;                                 \
    }

/* Steps are in elements. */
INLINE void copy_spaced(char *to, ptrdiff_t to_step, const char *from, ptrdiff_t from_step,
                        size_t n, size_t bytes) {
    const ptrdiff_t size = (ptrdiff_t)bytes;
    ptrdiff_t i = 0;
    for (; i + 4 <= (ptrdiff_t)n; i += 4) {
        UNROLLED (ptrdiff_t k = i; k < i + 4; k++)
            memcpy(to + k * to_step * size, from + k * from_step * size, bytes);
    }
    for (; i < (ptrdiff_t)n; i++)
        memcpy(to + i * to_step * size, from + i * from_step * size, bytes);
}

typedef struct {
    sb_type type;
    bool swap;       /* reverse the bytes of each element */
    bool to_doubles; /* convert integers */
} sb_packing;

/* Copies `rows` rows of `n` elements, which are `row_stride` and `step` elements apart at `from`,
 * to rows that start `to_stride` elements apart. False if some integer may not be a double. */
bool sb_pack(void *to, size_t to_stride, const void *from, size_t rows, ptrdiff_t row_stride,
             size_t n, ptrdiff_t step, sb_packing how);

/* Copies n dense elements to places `step` elements apart. */
void sb_unpack(void *to, ptrdiff_t step, const void *from, size_t n, size_t size);

/* Copies n integers, cutting them down or padding them with zeros. */
void sb_resize_integers(void *to, size_t to_size, const void *from, size_t from_size, size_t n);

#endif
