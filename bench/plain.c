/* Compiled once for each instruction set, which PLAIN_ISA names. */
#include "plain.h"

#define TEMPLATE "plain.inc"
#include "each_type.inc"

#define EVERY(t, T, id, ...)                                                                       \
    .whole[SB_SUM][id] = sum_##t, .whole[SB_MEAN][id] = sum_##t, .whole[SB_DOT][id] = dot_##t,     \
    .whole[SB_PROD][id] = prod_##t, .whole[SB_MIN][id] = min_##t, .whole[SB_MAX][id] = max_##t,    \
    .whole[SB_ARGMIN][id] = min_##t, .whole[SB_ARGMAX][id] = max_##t,                              \
    .whole[SB_ALL][id] = all_##t, .whole[SB_ANY][id] = any_##t, .whole[SB_NORM][id] = squares_##t, \
    .six_of_eight[id] = six_of_eight_##t, .rows_of_eight[id] = rows_of_eight_##t,
#define BITWISE(t, T, id, ...) \
    .whole[SB_AND][id] = and_##t, .whole[SB_OR][id] = or_##t, .whole[SB_XOR][id] = xor_##t,

const plain_loops NAME(plain, PLAIN_ISA) = {SB_TYPES(EVERY) SB_INTEGER_TYPES(BITWISE)};
