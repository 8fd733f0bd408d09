/* What fold.inc needs once. */
#ifndef SB_CPU_KERNELS_FOLD_H
#define SB_CPU_KERNELS_FOLD_H

#include "cpu/kernels/rows.h"
#include "cpu/pack.h"

enum { FOLD_BAND = 64, FOLD_LONG_ROW = 32, FOLD_MANY_COLUMNS = 16 };

INLINE sb_packing packing_of_size(size_t size) {
    return (sb_packing){unsigned_of_size(size), false, false};
}

#define PANEL_ARRAY(panel, Type)                \
    (sizeof(Type) == 1   ? (void *)(panel)->u8  \
     : sizeof(Type) == 2 ? (void *)(panel)->u16 \
     : sizeof(Type) == 4 ? (void *)(panel)->u32 \
                         : (void *)(panel)->u64)

/* A short loop that should become vectors. GCC unrolls such a loop first, and then often fails to
 * put it together again. */
#ifdef __clang__
#define VECTOR_LOOP for
#define NOT_UNROLLED for
#else
#define VECTOR_LOOP _Pragma("omp simd") for
#define NOT_UNROLLED _Pragma("GCC unroll 1") for
#endif

#define SIGNED_OF_(bits) int##bits##_t
#define SIGNED_OF(bits) SIGNED_OF_(bits)
#define UNSIGNED_OF_(bits) uint##bits##_t
#define UNSIGNED_OF(bits) UNSIGNED_OF_(bits)

/* A table by sb_type of the reducers name_8 to name_64, which care only about size. */
#define BY_INTEGER_SIZE(name)                                                                 \
    [SB_I8] = &name##_8, [SB_I16] = &name##_16, [SB_I32] = &name##_32, [SB_I64] = &name##_64, \
    [SB_U8] = &name##_8, [SB_U16] = &name##_16, [SB_U32] = &name##_32, [SB_U64] = &name##_64

/* The same for every type, with the reducers floats_32 and floats_64. */
#define BY_SIZE(name, floats) \
    BY_INTEGER_SIZE(name), [SB_F32] = &floats##_32, [SB_F64] = &floats##_64

#endif
