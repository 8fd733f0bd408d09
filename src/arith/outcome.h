/* What a reduction variable of a user's kernel comes to, before it is rounded. Numbers travel as
 * element_bits gives them. */
#ifndef SB_ARITH_OUTCOME_H
#define SB_ARITH_OUTCOME_H

#include "arith/digits.h"
#include "arith/limbs_merge.h"
#include "base/operators.h"

typedef enum { BY_FOLDING, BY_DIGITS, BY_LIMBS } outcome_kind;

INLINE outcome_kind outcome_kind_of(sb_op op, sb_type type) {
    return !type_is_float(type) ? BY_FOLDING
           : op == SB_SUM       ? BY_DIGITS
           : op == SB_PROD      ? BY_LIMBS
                                : BY_FOLDING;
}

/* The index that went out of bounds first, in a checking launch. It follows the last reduction, as
 * one more with this operator. */
#define FIRST_STRAY SB_ARGMIN
typedef struct {
    int64_t i, index, step; /* the step is 0 if there is none */
} stray;

INLINE stray stray_merge(stray a, stray b) {
    return !b.step || (a.step && a.i < b.i) ? a : b;
}

typedef union {
    uint64_t total;
    sb_acc acc;
    sb_product product;
    stray first_stray;
} outcome;

/* Unsigned keys in the order of the numbers, with -0 below +0. */
INLINE uint64_t order_key(sb_type type, uint64_t x) {
    if (!type_is_float(type)) return type_is_signed(type) ? x ^ F64_SIGN : x;
    return float_in_order(format_of(type), x) ^ format_of(type).sign;
}

INLINE uint64_t fold_identity(sb_op op, sb_type type) {
    if (op != SB_MIN && op != SB_MAX) return MERGE_IDENTITY(op);
    if (type_is_float(type))
        return format_of(type).infinity | (op == SB_MAX ? format_of(type).sign : 0);
    uint64_t most = UINT64_MAX >> (64 - 8 * type_size(type) + type_is_signed(type));
    return op == SB_MIN ? most : type_is_signed(type) ? ~most : 0;
}

/* `all` and `any` are 0 or 1 here. */
INLINE uint64_t fold_merge(sb_op op, sb_type type, uint64_t a, uint64_t b) {
    if (op == SB_SUM || op == SB_PROD) return op == SB_SUM ? a + b : a * b;
    if (op != SB_MIN && op != SB_MAX)
        return op == SB_XOR ? a ^ b : op == SB_AND || op == SB_ALL ? a & b : a | b;
    if (number_of(type, a).nan || number_of(type, b).nan) return format_of(type).nan;
    return (order_key(type, a) < order_key(type, b)) == (op == SB_MIN) ? a : b;
}

INLINE uint64_t fold_finish(sb_op op, sb_type type, uint64_t total, bool has_initial,
                            uint64_t initial) {
    bool logical = op == SB_ALL || op == SB_ANY;
    if (logical) initial = number_of(type, initial).significand != 0;
    total = fold_merge(op, type, total, has_initial ? initial : fold_identity(op, type));
    return logical && type_is_float(type) ? number_round(format_of(type), number_of(SB_U8, total))
                                          : total;
}

/* Sets `*bits`, which on the way in are the initial value if there is one. False if a product is
 * too near a tie, and then it is NaN. */
static inline bool outcome_round(LOCAL outcome *o, sb_op op, sb_type type, bool has_initial,
                                 uint64_t *bits) {
    if (outcome_kind_of(op, type) == BY_FOLDING) {
        *bits = fold_finish(op, type, o->total, has_initial, *bits);
        return true;
    }
    if (op == SB_SUM) {
        if (has_initial) digits_add(&o->acc, number_of(type, *bits));
        *bits = digits_round(&o->acc, type, false);
        return true;
    }
    sb_product p = o->product;
    if (has_initial) limbs_mul(&p.head, p.limb, SB_PRODUCT_LIMBS, number_of(type, *bits));
    if (limbs_round(&p.head, p.limb, SB_PRODUCT_LIMBS, type, bits)) return true;
    *bits = format_of(type).nan;
    return false;
}

#endif
