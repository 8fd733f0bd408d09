/* Compiled once for each instruction set, which PLAIN_ISA names. */
#include "plain.h"

#define NAME_(a, b) a##_##b
#define NAME(a, b) NAME_(a, b)
#define QUOTE_(a) #a
#define QUOTE(a) QUOTE_(a)

// NOLINTBEGIN(bugprone-signed-char-misuse): int8_t is a number here
#define X(t, T, id, Total, Mean) \
    typedef T element_##t;       \
    typedef Total total_##t;
SB_TYPES(X)
#undef X

#define TYPE f32
#define FLOATS
#include "plain.inc"
#define TYPE f64
#define FLOATS
#include "plain.inc"
#define TYPE i8
#include "plain.inc"
#define TYPE i16
#include "plain.inc"
#define TYPE i32
#include "plain.inc"
#define TYPE i64
#include "plain.inc"
#define TYPE u8
#include "plain.inc"
#define TYPE u16
#include "plain.inc"
#define TYPE u32
#include "plain.inc"
#define TYPE u64
#include "plain.inc"
// NOLINTEND(bugprone-signed-char-misuse)

#define EVERY(t, T, id, ...)                                                                    \
    .whole[SB_SUM][id] = sum_##t, .whole[SB_MEAN][id] = sum_##t, .whole[SB_DOT][id] = dot_##t,  \
    .whole[SB_PROD][id] = prod_##t, .whole[SB_MIN][id] = min_##t, .whole[SB_MAX][id] = max_##t, \
    .whole[SB_ARGMIN][id] = min_##t, .whole[SB_ARGMAX][id] = max_##t,                           \
    .whole[SB_ALL][id] = all_##t, .whole[SB_ANY][id] = any_##t,                                 \
    .six_of_eight[id] = six_of_eight_##t, .rows_of_eight[id] = rows_of_eight_##t,
#define BITWISE(t, T, id, ...) \
    .whole[SB_AND][id] = and_##t, .whole[SB_OR][id] = or_##t, .whole[SB_XOR][id] = xor_##t,

const plain_loops NAME(plain, PLAIN_ISA) = {.isa = QUOTE(PLAIN_ISA),
                                            SB_TYPES(EVERY) SB_INTEGER_TYPES(BITWISE)};
