/* The reductions of users' kernels: adding to exact sums, and merging parts.
 *
 * A sum is a few doubles, as in sum_exact.cl. A kernel may have any number of sums, each with any
 * number of terms, so what they spill goes to global memory, and is carried at once. */
#ifndef SB_GPU_KERNELS_USER_PARTS_H
#define SB_GPU_KERNELS_USER_PARTS_H

#include "gpu/kernels/common.h"
#include "gpu/user_params.h"

#if HAS_DOUBLES
#include "arith/estimate.h"
#endif

/* Beside SEEN_NAN and its kin. */
enum { SPECIALS = 7, NOT_MINUS_ZERO = 8 };

INLINE GLOBAL uint32_t *spills_of(GLOBAL uint32_t *spills, uint32_t sum) {
    return spills + (size_t)sum * SPILL_WORDS + group_index() % SPILL_COPIES * 2 * SB_ACC_DIGITS;
}

INLINE void spill_word(GLOBAL uint32_t *digits, uint64_t size, int exponent) {
    const int position = exponent + 32 * DIGIT_OF_ONE;
    int64_t pieces[3] = {0, 0, 0};
    add_pieces(pieces, false, size, position & 31);
    UNROLLED (int k = 0; k < 3; k++) {
        GLOBAL uint32_t *digit = digits + (position >> 5) + k;
        for (uint32_t piece = (uint32_t)pieces[k]; piece != 0; digit++)
            piece = atomic_add_32(digit, piece) > ~piece;
    }
}

/* Spills x y, and gives flags. */
static NOINLINE uint32_t spill(GLOBAL uint32_t *digits, sb_type type, uint64_t x_bits,
                               uint64_t y_bits) {
    const number x = number_of(type, x_bits), y = number_of(type, y_bits);
    const uint32_t special = special_product_flag(x, y);
    if (special) return special | NOT_MINUS_ZERO;
    const bool negative = x.negative != y.negative;
    const uint128 size = wide_mul(x.significand, y.significand);
    if (negative) digits += SB_ACC_DIGITS;
    spill_word(digits, wide_low(size), x.exponent + y.exponent);
    spill_word(digits, wide_high(size), x.exponent + y.exponent + 64);
    return negative && wide_is_zero(size) ? 0 : NOT_MINUS_ZERO;
}

/* Level 0 stays at -0 only while every term is -0. */
INLINE user_sum_part sum_part_empty(void) {
    user_sum_part empty = {{F64_SIGN, 0, 0}, 0, 0};
    return empty;
}

INLINE uint32_t spill_levels(GLOBAL uint32_t *digits, const user_sum_part *s) {
    uint32_t flags = 0;
    UNROLLED (int k = 0; k < SUM_LEVELS; k++) {
        if (s->level[k] != (k == 0 ? F64_SIGN : 0))
            flags |= spill(digits, SB_F64, s->level[k], F64_ONE);
    }
    return flags;
}

#if HAS_DOUBLES
/* Adds x from level `first` down. The answer is not 0 if something was lost. */
INLINE uint64_t sum_part_add(user_sum_part *s, int first, double x) {
    double level[3];
    UNROLLED (int k = 0; k < 3; k++)
        level[k] = f64_from_bits(s->level[k]);
    const double lost = levels_add(level, first, SUM_LEVELS, x);
    UNROLLED (int k = 0; k < 3; k++)
        s->level[k] = f64_bits(level[k]);
    return f64_bits(lost);
}
#endif

INLINE user_sum_part sum_part_merge(user_sum_part a, user_sum_part b, GLOBAL uint32_t *digits) {
    a.count += b.count;
    a.flags |= b.flags;
#if HAS_DOUBLES
    user_sum_part both = a;
    uint64_t lost = 0;
    UNROLLED (int k = 0; k < SUM_LEVELS; k++)
        lost |= sum_part_add(&both, k, f64_from_bits(b.level[k]));
    if (LIKELY(!lost)) return both;
    a.flags |= spill_levels(digits, &b);
#endif
    return a;
}

/* HAS_SUMS, HAS_PRODUCTS and CHECKING leave out what a kernel does not need. */
INLINE user_part part_merge(user_part a, user_part b, user_heading h, GLOBAL uint32_t *spills) {
    const outcome_kind kind = outcome_kind_of((sb_op)h.op, (sb_type)h.type);
    if (CHECKING && h.op == FIRST_STRAY) {
        a.first_stray = stray_merge(a.first_stray, b.first_stray);
    } else if (HAS_SUMS && kind == BY_DIGITS) {
        a.sum = sum_part_merge(a.sum, b.sum, spills_of(spills, h.sum));
    } else if (HAS_PRODUCTS && kind == BY_LIMBS) {
        limbs_merge(&a.product, b.product);
    } else {
        a.total = fold_merge((sb_op)h.op, (sb_type)h.type, a.total, b.total);
    }
    return a;
}

enum { GATHER_ROOM = 128 };

/* Gives item 0 the part of the group's first `left` items, however many they are. */
INLINE user_part merge_group(user_part mine, uint32_t left, user_heading h, GLOBAL uint32_t *spills,
                             LOCAL user_part *room) {
    const uint32_t me = item_index();
    do {
        const uint32_t stay = left > 2 * GATHER_ROOM ? left - GATHER_ROOM : (left + 1) / 2;
        if (me >= stay && me < left) room[me - stay] = mine;
        group_barrier();
        if (me + stay < left) mine = part_merge(mine, room[me], h, spills);
        group_barrier();
        left = stay;
    } while (left > 1);
    return mine;
}

#endif
