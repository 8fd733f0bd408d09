/* An exact sum that can be rounded after every term, in a time that does not depend on its width.
 * That of digits.h takes a term sooner, but has to carry through all its digits to be read.
 *
 * It is an integer in base B = 2^58 whose digits are signed and at most 3/4 B in size. So all that
 * lies below a digit comes to less than one of its units, and has the sign of the first digit there
 * that is not zero. A bitmap finds that digit, and the leading one. A digit that carries is left
 * within B / 2, so a carry seldom goes on, however the terms go to and fro. */
#ifndef SB_ARITH_RUNNING_H
#define SB_ARITH_RUNNING_H

#include "arith/digits.h"

/* Digit k counts units of 2^(58 k - RUNNING_BIAS). Digit 0 stays zero, and the last has room for
 * 2^63 terms. */
enum { RUNNING_BITS = 58, RUNNING_BIAS = 1074 + RUNNING_BITS, RUNNING_DIGITS = 39 };
#define RUNNING_BASE (INT64_C(1) << RUNNING_BITS)
#define RUNNING_LIMIT (RUNNING_BASE / 4 * 3)

typedef struct {
    int64_t digit[RUNNING_DIGITS];
    uint64_t nonzero; /* a bit for each digit */
} running_sum;

/* What a sum has seen, beside SEEN_NAN and its kin. */
enum { SEEN_SPECIAL = 7, SEEN_TERM = 8, SEEN_OTHER_THAN_MINUS_ZERO = 16 };

INLINE uint32_t seen_in(number x) {
    bool minus_zero = x.negative & (x.significand == 0);
    return special_flag(x) | SEEN_TERM | (minus_zero ? 0 : SEEN_OTHER_THAN_MINUS_ZERO);
}

/* The bits of a sum that is exactly zero. */
INLINE uint64_t zero_sum(float_format f, uint32_t seen) {
    return seen == SEEN_TERM ? f.sign : 0;
}

INLINE void running_clear(running_sum *s) {
    for (int k = 0; k < RUNNING_DIGITS; k++)
        s->digit[k] = 0;
    s->nonzero = 0;
}

/* What `value` leaves within B / 2, when it carries. */
INLINE int64_t running_remainder(int64_t value) {
    return (int64_t)((uint64_t)value << (64 - RUNNING_BITS)) >> (64 - RUNNING_BITS);
}

/* Makes digit k that, and returns the carry. */
INLINE int64_t running_split(int64_t *digit, size_t k, int64_t value) {
    digit[k] = running_remainder(value);
    return (value - digit[k]) >> RUNNING_BITS;
}

INLINE uint64_t running_mark(uint64_t nonzero, const int64_t *digit, size_t k) {
    return (nonzero & ~(UINT64_C(1) << k)) | (uint64_t)(digit[k] != 0) << k;
}

/* What a term adds to two neighbouring digits: less than B, and at most 2^52. */
typedef struct {
    size_t place;
    int64_t low, high;
} running_term;

/* value * 2^exponent, where |value| < 2^53. */
INLINE running_term running_cut(int64_t value, int exponent) {
    unsigned position = (unsigned)(exponent + RUNNING_BIAS), shift = position % RUNNING_BITS;
    return MAKE(running_term){position / RUNNING_BITS,
                              (int64_t)((uint64_t)value << shift) & (RUNNING_BASE - 1),
                              value >> (RUNNING_BITS - shift)};
}

/* Returns the new bitmap, which a loop can so keep in a register. */
INLINE uint64_t running_put(int64_t *digit, uint64_t nonzero, running_term x) {
    size_t k = x.place;
    int64_t next = running_split(digit, k, digit[k] + x.low) + x.high + digit[k + 1];
    while (UNLIKELY((uint64_t)(next + RUNNING_LIMIT) > 2 * RUNNING_LIMIT)) {
        nonzero = running_mark(nonzero, digit, k++);
        next = running_split(digit, k, next) + digit[k + 1];
    }
    uint64_t zeros = (uint64_t)(digit[k] == 0) + 2 * (uint64_t)(next == 0);
    digit[k + 1] = next;
    return (nonzero | UINT64_C(3) << k) ^ zeros << k;
}

INLINE void running_deposit(running_sum *s, int64_t value, int exponent) {
    s->nonzero = running_put(s->digit, s->nonzero, running_cut(value, exponent));
}

/* Adds a finite number, which is `long_integer` if it may have more than 53 bits. */
INLINE void running_add(running_sum *s, number x, bool long_integer) {
    int64_t flip = -(int64_t)x.negative;
    if (long_integer) {
        running_deposit(s, ((int64_t)(x.significand >> 32) ^ flip) - flip, 32);
        x.significand = (uint32_t)x.significand;
    }
    running_deposit(s, ((int64_t)x.significand ^ flip) - flip, x.exponent);
}

/* Adds any number, and notes it in `seen`. */
INLINE void running_take(running_sum *s, uint32_t *seen, number x, bool long_integer) {
    *seen |= seen_in(x);
    if (!special_flag(x)) running_add(s, x, long_integer);
}

INLINE void running_merge(running_sum *s, const running_sum *other) {
    int64_t carry = 0;
    for (size_t k = 1; k < RUNNING_DIGITS; k++) {
        carry = running_split(s->digit, k, s->digit[k] + other->digit[k] + carry);
        s->nonzero = running_mark(s->nonzero, s->digit, k);
    }
}

/* The two leading digits, which come to at least B / 4 = 2^56 units unless the sum is 0. So no tie
 * lies strictly between two whole numbers of units, and half a unit can stand for the rest. */
typedef struct {
    size_t top; /* the place of the first */
    int64_t first, second;
    int64_t rest; /* only its sign means anything */
} running_lead;

INLINE size_t highest_bit(uint64_t bits) {
    return (unsigned)leading_zeros(bits) ^ 63;
}

INLINE running_lead running_lead_of(const int64_t *digit, uint64_t nonzero) {
    size_t top = highest_bit(nonzero | 2);
    uint64_t lower = nonzero & ((UINT64_C(1) << (top - 1)) - 1);
    return MAKE(running_lead){top, digit[top], digit[top - 1], digit[highest_bit(lower | 1)]};
}

/* The bits of the sum rounded once, or `zero` if it is exactly that. */
INLINE uint64_t running_round(const running_sum *s, float_format f, uint64_t zero) {
    if (s->nonzero == 0) return zero;
    running_lead l = running_lead_of(s->digit, s->nonzero);
    int64_t flip = l.first >> 63;
    int64_t halves = ((2 * l.second + (l.rest > 0) - (l.rest < 0)) ^ flip) - flip;
    /* The size, shifted so that its upper word is not zero. */
    uint64_t upper = (uint64_t)(((l.first ^ flip) - flip) * 32 + (halves >> 54));
    return format_round_wide(f, flip != 0, wide_of(upper, (uint64_t)halves << 10), false,
                             RUNNING_BITS * ((int)l.top - 1) - RUNNING_BIAS - 11);
}

/* The same for a sum that has `seen` any terms at all, of which `s` has the finite ones. */
INLINE uint64_t running_result(const running_sum *s, uint32_t seen, float_format f) {
    if (UNLIKELY(seen & SEEN_SPECIAL)) return sum_special(f, seen & SEEN_SPECIAL);
    return running_round(s, f, zero_sum(f, seen));
}

#endif
