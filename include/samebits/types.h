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

/* X(sb_op, name, sb_op_family) */
#define SB_OPERATORS(X)                     \
    X(SB_SUM, "sum", SB_FAMILY_TOTAL)       \
    X(SB_PROD, "prod", SB_FAMILY_TOTAL)     \
    X(SB_MIN, "min", SB_FAMILY_EXTREME)     \
    X(SB_MAX, "max", SB_FAMILY_EXTREME)     \
    X(SB_ARGMIN, "argmin", SB_FAMILY_INDEX) \
    X(SB_ARGMAX, "argmax", SB_FAMILY_INDEX) \
    X(SB_AND, "and", SB_FAMILY_BITWISE)     \
    X(SB_OR, "or", SB_FAMILY_BITWISE)       \
    X(SB_XOR, "xor", SB_FAMILY_BITWISE)     \
    X(SB_ALL, "all", SB_FAMILY_LOGICAL)     \
    X(SB_ANY, "any", SB_FAMILY_LOGICAL)     \
    X(SB_MEAN, "mean", SB_FAMILY_MEAN)      \
    X(SB_DOT, "dot", SB_FAMILY_TOTAL)       \
    X(SB_VAR, "var", SB_FAMILY_MOMENT)      \
    X(SB_STD, "std", SB_FAMILY_MOMENT)      \
    X(SB_NORM, "norm", SB_FAMILY_MOMENT)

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
