/* The exact accumulator: a fixed-point integer in base 2^32, wide enough for 2^63 products of any
 * two doubles. Digits are signed and have 64 bits, so carries can wait. */
#ifndef SB_ARITH_DIGITS_H
#define SB_ARITH_DIGITS_H

#include "arith/format.h"
#include "samebits/acc.h"

enum {
    DIGIT_OF_ONE = 68, /* digit k counts units of 2^(32 (k - 68)) */
    /* A deposit moves a digit by less than 2^52, so digits stay below 2^61 + 2^32, and two
     * accumulators can be added without carrying first. */
    CARRY_PERIOD = 512
};

enum { SEEN_NAN = 1, SEEN_PLUS_INFINITY = 2, SEEN_MINUS_INFINITY = 4 };

/* Brings digits into [-2^31, 2^31), which leaves those that a small sum does not need at zero. */
static inline void digits_carry(sb_acc *acc) {
    int64_t carry = 0;
    for (int k = 0; k < SB_ACC_DIGITS - 1; k++) {
        int64_t digit = acc->digit[k] + carry;
        acc->digit[k] = (int32_t)(uint32_t)digit;
        carry = (digit - acc->digit[k]) >> 32;
    }
    acc->digit[SB_ACC_DIGITS - 1] += carry;
    acc->uncarried = 0;
}

/* Adds +-size * 2^exponent, where size < 2^53. It is not counted as a term. */
INLINE void digits_deposit(sb_acc *acc, bool negative, uint64_t size, int exponent) {
    unsigned position = (unsigned)(exponent + 32 * DIGIT_OF_ONE), shift = position % 32;
    int64_t flip = -(int64_t)negative, value = ((int64_t)size ^ flip) - flip;
    acc->digit[position / 32] += (uint32_t)((uint64_t)value << shift);
    acc->digit[position / 32 + 1] += value >> (32 - shift);
    if (UNLIKELY(++acc->uncarried >= CARRY_PERIOD)) digits_carry(acc);
}

INLINE void digits_deposit_wide(sb_acc *acc, bool negative, uint128 size, int exponent) {
    for (; size != 0; size >>= 53, exponent += 53) {
        digits_deposit(acc, negative, (uint64_t)size & ((UINT64_C(1) << 53) - 1), exponent);
    }
}

INLINE void digits_deposit_signed(sb_acc *acc, int128 value, int exponent) {
    digits_deposit_wide(acc, value < 0, (uint128)(value < 0 ? -value : value), exponent);
}

INLINE void digits_deposit_f64(sb_acc *acc, double finite) {
    number x = number_of(SB_F64, f64_bits(finite));
    digits_deposit(acc, x.negative, x.significand, x.exponent);
}

INLINE uint32_t special_flag(bool nan, bool negative) {
    return nan ? SEEN_NAN : negative ? SEEN_MINUS_INFINITY : SEEN_PLUS_INFINITY;
}

/* Adds a float or a double as one term. */
INLINE void digits_add(sb_acc *acc, number x) {
    acc->count++;
    if (UNLIKELY(x.nan || x.infinite)) {
        acc->specials |= special_flag(x.nan, x.negative);
    } else if (UNLIKELY(x.negative & (x.significand == 0))) {
        acc->minus_zeros++;
    } else {
        digits_deposit(acc, x.negative, x.significand, x.exponent);
    }
}

/* Adds the product of two floats or doubles as one term. */
INLINE void digits_add_product(sb_acc *acc, number x, number y) {
    bool negative = x.negative != y.negative;
    uint128 size = (uint128)x.significand * y.significand;
    acc->count++;
    if (UNLIKELY(x.nan || x.infinite || y.nan || y.infinite)) {
        acc->specials |= special_flag(x.nan || y.nan || size == 0, negative);
    } else {
        acc->minus_zeros += negative & (size == 0);
        digits_deposit_wide(acc, negative, size, x.exponent + y.exponent);
    }
}

/* Whether it can hold its terms and `more`. If not, it becomes NaN. */
INLINE bool digits_have_room(sb_acc *acc, uint64_t more) {
    if (LIKELY((uint128)acc->count + more <= INT64_MAX)) return true;
    *acc = (sb_acc){.count = 1, .specials = SEEN_NAN};
    return false;
}

/* False if there was no room. */
static inline bool digits_merge(sb_acc *acc, const sb_acc *other) {
    if (!digits_have_room(acc, other->count)) return false;
    for (int k = 0; k < SB_ACC_DIGITS; k++)
        acc->digit[k] += other->digit[k];
    acc->count += other->count;
    acc->minus_zeros += other->minus_zeros;
    acc->specials |= other->specials;
    acc->uncarried += other->uncarried + 1;
    if (acc->uncarried >= CARRY_PERIOD) digits_carry(acc);
    return true;
}

/* The finite part as sign and magnitude. Digits `low` to `end` - 1 are set, and the first and last
 * of them are not zero; there are none if the sum is zero. */
typedef struct {
    uint32_t digit[SB_ACC_DIGITS];
    int low, end;
    bool negative;
} magnitude;

INLINE uint64_t magnitude_digit(const magnitude *m, int k) {
    return k >= m->low && k < m->end ? m->digit[k] : 0;
}

/* Carries sign * digits into m, and tells whether that came out negative. */
INLINE bool magnitude_carry(magnitude *m, const int64_t *digit, int64_t sign) {
    int64_t carry = 0;
    for (int k = m->low; k < m->end; k++) {
        carry += sign * digit[k];
        m->digit[k] = (uint32_t)carry;
        carry >>= 32;
    }
    return carry < 0;
}

static inline void magnitude_of(magnitude *m, const sb_acc *acc) {
    const int64_t *digit = acc->digit;
    int low = 0, end = SB_ACC_DIGITS;
    while (low + 4 < end && !(digit[low] | digit[low + 1] | digit[low + 2] | digit[low + 3]))
        low += 4;
    while (low + 4 < end && !(digit[end - 1] | digit[end - 2] | digit[end - 3] | digit[end - 4]))
        end -= 4;
    m->low = low;
    m->end = end + (end < SB_ACC_DIGITS); /* one more, for the last carry */
    m->negative = magnitude_carry(m, digit, 1);
    if (m->negative) magnitude_carry(m, digit, -1);
    while (m->low < m->end && m->digit[m->end - 1] == 0)
        m->end--;
    while (m->low < m->end && m->digit[m->low] == 0)
        m->low++;
}

INLINE bool digits_are_nan(const sb_acc *acc) {
    return acc->specials & SEEN_NAN || acc->specials == (SEEN_PLUS_INFINITY | SEEN_MINUS_INFINITY);
}

/* The bits of the sum, or of the mean, rounded once into `type`. */
static inline uint64_t digits_round(const sb_acc *acc, sb_type type, bool mean) {
    float_format f = format_of(type);
    if (digits_are_nan(acc) || (mean && acc->count == 0)) return f.nan;
    if (acc->specials) return f.infinity | (acc->specials == SEEN_MINUS_INFINITY ? f.sign : 0);
    magnitude m;
    magnitude_of(&m, acc);
    if (m.low == m.end) return acc->count > 0 && acc->minus_zeros == acc->count ? f.sign : 0;

    /* The leading 128 bits. With 0 <= t < 1 below them, floor((value + t) / n) = floor(value / n),
     * so a mean needs no more than these and whether t is zero. */
    uint128 value = 0;
    for (int k = 1; k <= 4; k++)
        value = value << 32 | magnitude_digit(&m, m.end - k);
    int shift = __builtin_clz(m.digit[m.end - 1]);
    uint64_t fifth = magnitude_digit(&m, m.end - 5) << shift;
    value = value << shift | fifth >> 32;
    bool sticky = (uint32_t)fifth != 0 || m.low < m.end - 5;
    if (mean) {
        uint128 quotient = value / acc->count;
        sticky |= quotient * acc->count != value;
        value = quotient;
    }
    return format_round_wide(f, m.negative, value, sticky, 32 * (m.end - 4 - DIGIT_OF_ONE) - shift);
}

#endif
