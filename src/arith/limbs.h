/* A product kept to its leading 64 n bits, for any n >= 2.
 *
 * limb[0] is the least significant, and the top bit of limb[n - 1] is set and stands for
 * 2^exponent. Each multiplication truncates, which lowers the value by a factor above 1 - u, where
 * u = 2^(1 - 64 n). After `losses` truncations that dropped something, the exact product lies
 * strictly between the kept value and that times 1 + 2 losses u: less than 4 losses units of the
 * last limb above it. */
#ifndef SB_ARITH_LIMBS_H
#define SB_ARITH_LIMBS_H

#include "arith/format.h"
#include "samebits/product.h"

enum { FACTOR_NAN = 1, FACTOR_INFINITE = 2, FACTOR_ZERO = 4 };

/* Only merging a state with itself, over and over, can pass this. */
#define PRODUCT_LIMIT (INT64_C(1) << 60)

INLINE void limbs_init(sb_product_head *head, uint64_t *limb, size_t n) {
    *head = (sb_product_head){0};
    memset(limb, 0, n * sizeof *limb);
    limb[n - 1] = UINT64_C(1) << 63;
}

/* limb[] and `below`, the limb under them, hold a product of two significands, in [1, 4). */
INLINE void limbs_normalise(sb_product_head *head, uint64_t *limb, size_t n, uint64_t below,
                            bool lost_more) {
    uint64_t two_or_more = limb[n - 1] >> 63, shift = two_or_more ^ 1;
    head->exponent += (int64_t)two_or_more;
    head->losses += lost_more | (below << shift != 0);
    for (size_t k = 0; k < n; k++) {
        uint64_t old = limb[k];
        limb[k] = old << shift | (below >> 63 & shift);
        below = old;
    }
}

INLINE void limbs_mul(sb_product_head *head, uint64_t *limb, size_t n, number x) {
    head->negative ^= x.negative;
    if (UNLIKELY(x.nan || x.infinite || x.significand == 0)) {
        head->specials |= x.nan ? FACTOR_NAN : x.infinite ? FACTOR_INFINITE : FACTOR_ZERO;
        return;
    }
    int zeros = __builtin_clzll(x.significand);
    uint64_t factor = x.significand << zeros;
    head->exponent += x.exponent + 63 - zeros;
    uint128 column = (uint128)limb[0] * factor;
    uint64_t below = (uint64_t)column;
    for (size_t k = 1; k < n; k++) {
        column = (column >> 64) + (uint128)limb[k] * factor;
        limb[k - 1] = (uint64_t)column;
    }
    limb[n - 1] = (uint64_t)(column >> 64);
    limbs_normalise(head, limb, n, below, false);
}

/* False if the result is past PRODUCT_LIMIT, in which case it becomes NaN. */
static inline bool limbs_merge(sb_product *a, sb_product b) {
    enum { N = SB_PRODUCT_LIMBS };
    uint64_t full[2 * N] = {0}, lost = 0;
    for (int i = 0; i < N; i++) {
        uint128 column = 0;
        for (int j = 0; j < N; j++) {
            column = (column >> 64) + (uint128)a->limb[i] * b.limb[j] + full[i + j];
            full[i + j] = (uint64_t)column;
        }
        full[i + N] = (uint64_t)(column >> 64);
    }
    for (int k = 0; k < N - 1; k++)
        lost |= full[k];
    memcpy(a->limb, full + N, sizeof a->limb);
    sb_product_head *head = &a->head;
    head->exponent += b.head.exponent;
    head->losses += b.head.losses;
    head->specials |= b.head.specials;
    head->negative ^= b.head.negative;
    limbs_normalise(head, a->limb, N, full[N - 1], lost != 0);
    if (head->losses < (uint64_t)PRODUCT_LIMIT && head->exponent < PRODUCT_LIMIT &&
        head->exponent > -PRODUCT_LIMIT) {
        return true;
    }
    *head = (sb_product_head){.specials = FACTOR_NAN};
    return false;
}

/* The bits of a product in which `specials` is not zero. */
INLINE uint64_t product_special(float_format f, uint64_t specials, bool negative) {
    if (specials & FACTOR_NAN || specials == (FACTOR_INFINITE | FACTOR_ZERO)) return f.nan;
    return (negative ? f.sign : 0) | (specials == FACTOR_INFINITE ? f.infinity : 0);
}

/* Rounds into `type`; false if the two ends of the enclosure round differently. */
static inline bool limbs_round(const sb_product_head *head, const uint64_t *limb, size_t n,
                               sb_type type, uint64_t *bits) {
    float_format f = format_of(type);
    if (head->specials) {
        *bits = product_special(f, head->specials, head->negative);
        return true;
    }
    bool sticky = head->losses != 0;
    uint128 carry = (uint128)head->losses * 4;
    for (size_t k = 0; k < n - 1; k++) {
        sticky |= limb[k] != 0;
        carry = (carry + limb[k]) >> 64;
    }
    *bits = format_round(f, head->negative, limb[n - 1] | sticky, head->exponent);
    return *bits ==
           format_round_wide(f, head->negative, limb[n - 1] + carry, sticky, head->exponent - 63);
}

#endif
