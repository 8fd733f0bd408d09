/* Sums, dots and products of integers. */
#include "arith/digits.h"
#include "cpu/kernels/fold.h"

/* This many terms of 32 bits add up within 63. */
#define EXACT_CHUNK ((size_t)1 << 30)

/* x y for two T, in the narrowest arithmetic that holds it, or else modulo 2^64. */
#define PRODUCT(x, y)                                          \
    (sizeof(T) == 8   ? (TOTAL)((uint64_t)(x) * (uint64_t)(y)) \
     : sizeof(T) == 4 ? (TOTAL)(x) * (TOTAL)(y)                \
                      : (TOTAL)((HALF_TOTAL)(x) * (HALF_TOTAL)(y)))

static void add_rows_of_words(uint64_t *acc, const uint64_t *x, size_t rows, size_t n);

// NOLINTBEGIN(bugprone-signed-char-misuse): int8_t is a number here
#define TOTAL int64_t
#define HALF_TOTAL int32_t

#define T int64_t
#define SUFFIX i64
#include "cpu/kernels/integers.inc"

#define T int32_t
#define SUFFIX i32
#include "cpu/kernels/integers.inc"

#define T int16_t
#define SUFFIX i16
#define SUM_PART int32_t
#include "cpu/kernels/integers.inc"

#define T int8_t
#define SUFFIX i8
#define SUM_PART int16_t
#define DOT_PART int32_t
#define PRODUCT_OF_FOUR product_i32_run
#include "cpu/kernels/integers.inc"

#undef TOTAL
#undef HALF_TOTAL
#define TOTAL uint64_t
#define HALF_TOTAL uint32_t

#define T uint64_t
#define SUFFIX u64
#include "cpu/kernels/integers.inc"

#define T uint32_t
#define SUFFIX u32
#include "cpu/kernels/integers.inc"

#define T uint16_t
#define SUFFIX u16
#define SUM_PART uint32_t
#include "cpu/kernels/integers.inc"

#define T uint8_t
#define SUFFIX u8
#define SUM_PART uint16_t
#define DOT_PART uint32_t
#define PRODUCT_OF_FOUR product_u32_run
#include "cpu/kernels/integers.inc"

// NOLINTEND(bugprone-signed-char-misuse)

static NOINLINE void add_rows_of_words(uint64_t *acc, const uint64_t *x, size_t rows, size_t n) {
    sum_u64_in_lanes(acc, 0, (sb_tile){x, NULL, rows, n, .stride = (ptrdiff_t)n, .step = 1}, rows);
}

#define SUM(t, T, id, ...) [id] = &sum_##t,
#define DOT(t, T, id, ...) [id] = &dot_##t,
#define PROD(t, T, id, ...) [id] = &product_##t,
const sb_reducer *const ISA(sb_folds_sum)[] = {SB_INTEGER_TYPES(SUM)};
const sb_reducer *const ISA(sb_folds_dot)[] = {SB_INTEGER_TYPES(DOT)};
const sb_reducer *const ISA(sb_folds_prod)[] = {SB_INTEGER_TYPES(PROD)};
