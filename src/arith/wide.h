/* Unsigned integers of 128 bits: the compiler's on the host, and two words on a device. */
#ifndef SB_ARITH_WIDE_H
#define SB_ARITH_WIDE_H

#include "base/compiler.h"

#ifndef SB_DEVICE
__extension__ typedef unsigned __int128 uint128;
__extension__ typedef __int128 int128;

INLINE uint128 wide_of(uint64_t high, uint64_t low) {
    return (uint128)high << 64 | low;
}

INLINE uint64_t wide_high(uint128 x) {
    /* The analyser takes the type to have 64 bits. */
    return (uint64_t)(x >> 64); // NOLINT(clang-analyzer-core.UndefinedBinaryOperatorResult)
}

INLINE uint64_t wide_low(uint128 x) {
    return (uint64_t)x;
}

INLINE uint128 wide_add(uint128 a, uint128 b) {
    return a + b;
}

INLINE uint128 wide_mul(uint64_t a, uint64_t b) {
    return (uint128)a * b;
}

/* By fewer than 64 bits. */
INLINE uint128 wide_shift_right(uint128 x, int bits) {
    return x >> (bits & 63);
}

/* n is from 1 to 2^63. */
INLINE uint128 wide_divide(uint128 x, uint64_t n) {
    return x / n;
}

#else
typedef struct {
    uint64_t high, low;
} uint128;

INLINE uint128 wide_of(uint64_t high, uint64_t low) {
    return MAKE(uint128){high, low};
}

INLINE uint64_t wide_high(uint128 x) {
    return x.high;
}

INLINE uint64_t wide_low(uint128 x) {
    return x.low;
}

INLINE uint128 wide_add(uint128 a, uint128 b) {
    uint64_t low = a.low + b.low;
    return wide_of(a.high + b.high + (low < a.low), low);
}

INLINE uint128 wide_mul(uint64_t a, uint64_t b) {
    return wide_of(mul_high(a, b), a * b);
}

INLINE uint128 wide_shift_right(uint128 x, int bits) {
    return wide_of(x.high >> bits, x.low >> bits | x.high << 1 << (63 - bits));
}

INLINE uint128 wide_divide(uint128 x, uint64_t n) {
    uint64_t rest = x.high % n, low = x.low;
    if (n >> 32 == 0) {
        const uint64_t upper = rest << 32 | low >> 32, lower = upper % n << 32 | (uint32_t)low;
        return wide_of(x.high / n, upper / n << 32 | lower / n);
    }
    NOT_UNROLLED (int k = 0; k < 64; k++) {
        rest = rest << 1 | low >> 63;
        low = low << 1 | (rest >= n);
        rest -= rest >= n ? n : 0;
    }
    return wide_of(x.high / n, low);
}
#endif

INLINE uint128 wide_add_word(uint128 a, uint64_t b) {
    return wide_add(a, wide_of(0, b));
}

INLINE uint128 wide_negate(uint128 x) {
    return wide_add_word(wide_of(~wide_high(x), ~wide_low(x)), 1);
}

INLINE bool wide_is_zero(uint128 x) {
    return (wide_high(x) | wide_low(x)) == 0;
}

#endif
