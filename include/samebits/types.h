/* The plain types that the host and device kernels share. */
#ifndef SAMEBITS_TYPES_H
#define SAMEBITS_TYPES_H

#include <stdint.h>

typedef enum sb_type {
    SB_I8,
    SB_I16,
    SB_I32,
    SB_I64,
    SB_U8,
    SB_U16,
    SB_U32,
    SB_U64,
    SB_F32,
    SB_F64
} sb_type;
#define SB_TYPE_COUNT 10

/* Operators of one family take and give the same types (reduce.h). */
typedef enum sb_op_family {
    SB_FAMILY_TOTAL,
    SB_FAMILY_MEAN,
    SB_FAMILY_MOMENT,
    SB_FAMILY_EXTREME,
    SB_FAMILY_INDEX,
    SB_FAMILY_BITWISE,
    SB_FAMILY_LOGICAL
} sb_op_family;

/* ROW(X, name, sb_op, family, takes, merge, summary). An operator takes ONE array, TWO, or one and
 * a DDOF. It brings its terms together by `merge`, which is an operator that merges by itself.
 * CMake reads these rows too. */
#define SB_OPERATOR_ROWS(ROW, X)                                                              \
    ROW(X, sum, SB_SUM, TOTAL, ONE, SB_SUM, "The exact sum, rounded once")                    \
    ROW(X, prod, SB_PROD, TOTAL, ONE, SB_PROD, "The exact product, rounded once")             \
    ROW(X, min, SB_MIN, EXTREME, ONE, SB_MIN, "The least element, where -0 < +0")             \
    ROW(X, max, SB_MAX, EXTREME, ONE, SB_MAX, "The greatest element, where -0 < +0")          \
    ROW(X, argmin, SB_ARGMIN, INDEX, ONE, SB_MIN, "The lowest index of the least element")    \
    ROW(X, argmax, SB_ARGMAX, INDEX, ONE, SB_MAX, "The lowest index of the greatest element") \
    ROW(X, and, SB_AND, BITWISE, ONE, SB_AND, "The bits that every element has")              \
    ROW(X, or, SB_OR, BITWISE, ONE, SB_OR, "The bits that some element has")                  \
    ROW(X, xor, SB_XOR, BITWISE, ONE, SB_XOR, "The bits that an odd number of elements have") \
    ROW(X, all, SB_ALL, LOGICAL, ONE, SB_ALL, "Whether no element is zero")                   \
    ROW(X, any, SB_ANY, LOGICAL, ONE, SB_ANY, "Whether some element is not zero")             \
    ROW(X, mean, SB_MEAN, MEAN, ONE, SB_SUM, "The exact mean, rounded once")                  \
    ROW(X, dot, SB_DOT, TOTAL, TWO, SB_SUM, "The exact sum of products, rounded once")        \
    ROW(X, var, SB_VAR, MOMENT, DDOF, SB_SUM, "The exact variance, rounded once")             \
    ROW(X, std, SB_STD, MOMENT, DDOF, SB_SUM, "The exact standard deviation, rounded once")   \
    ROW(X, norm, SB_NORM, MOMENT, ONE, SB_SUM, "The exact root of the sum of squares, rounded once")

/* X(sb_op, name as a string, sb_op_family) */
#define SB_OPERATORS(X) SB_OPERATOR_ROWS(SB_BRIEF_OPERATOR, X)
#define SB_BRIEF_OPERATOR(X, name, id, family, takes, merge, summary) \
    X(id, #name, SB_FAMILY_##family)

#define SB_DECLARE(id, name, family) id,
typedef enum sb_op { SB_OPERATORS(SB_DECLARE) } sb_op;
#undef SB_DECLARE
#define SB_PLUS_ONE(id, name, family) +1 // NOLINT(bugprone-macro-parentheses)
#define SB_OP_COUNT (0 SB_OPERATORS(SB_PLUS_ONE))

#define SB_ACC_DIGITS 134

/* An exact sum of fewer than 2^63 values and products; an array or a merge past that makes it NaN.
 * It owns no memory: copy it by assignment. The fields are private and may change between releases,
 * so store it with sb_acc_save. */
typedef struct sb_acc {
    int64_t digit[SB_ACC_DIGITS];
    uint64_t count;
    uint64_t minus_zeros;
    uint32_t uncarried;
    uint32_t specials;
} sb_acc;

/* The lengths of an accumulator's portable rows; see acc.h. */
#define SB_ACC_SUM_WORDS 73
#define SB_ACC_DOT_WORDS 139

#define SB_PRODUCT_LIMBS 4

typedef struct sb_product_head {
    int64_t exponent;
    uint64_t losses;
    uint32_t specials;
    uint32_t negative;
} sb_product_head;

/* The leading 256 bits of a product, and a bound on what lies below them. It owns no memory: copy
 * it by assignment. The fields are private and may change between releases. */
typedef struct sb_product {
    sb_product_head head;
    uint64_t limb[SB_PRODUCT_LIMBS];
} sb_product;

#endif
