/* Multiplies a run of floats or doubles into an sb_product, in lanes.
 *
 * A lane holds v in units of 2^-269, as nine digits of 30 bits; the top one may have 32. A step
 * multiplies it by f, which is the factor's significand or half of that, and truncates.
 *
 * The guide g chooses f, so that a step need not wait for the carries of the last. It takes the
 * same steps with 29 bits after the point and only the upper digit of f, so g <= v. Halving f when
 * g >= 2 keeps g in [1, 4), since 1 <= g f < 4 and g is truncated. Each step lowers g / v by a
 * factor above 1 - 2^-28, so for 2^12 steps 1 <= v < 4.001. A column, two products of digits and a
 * carry, is then below 2^64.
 *
 * As v >= 1, each truncation lowers it by a factor above 1 - 2^-269, and 2^12 of them by one above
 * 1 - 2^-257. That is one loss of arith/limbs.h, counted only if a bit was dropped. Cutting v to
 * 256 bits, and merging it, may each be another, so there are fewer losses than factors. If the
 * whole product fits in 256 bits, so does every part of it, and there are none. */
#include "arith/limbs_merge.h"
#include "cpu/factors.h"
#include "cpu/kernels/kernels.h"

enum { DIGITS = 9, DIGIT_BITS = 30, DIGIT_MASK = (1 << DIGIT_BITS) - 1, MOST_STEPS = 1 << 12 };

/* Fewer factors do not repay merging the lanes. Two lanes do no more than one 64-bit multiplier. */
enum { HAS_LANES = LANES >= 4, FEWEST_FACTORS = 4 * LANES };

typedef struct {
    vu digit[DIGITS], guide;
    vu exponent; /* with the bias of each factor */
    vu sign;     /* in the top bit */
    vu dropped;  /* in the bits of DIGIT_MASK */
    vu specials;
} lanes_product;

/* Scales subnormals up, and takes note of what is not a number to multiply by, which becomes 1. */
INLINE vu made_normal(lanes_product *p, vu x, bool skip_nan) {
    const vu size = x & ~F64_SIGN, one = vd_bits(vd_set(1)), infinity = vd_bits(VD_INFINITY);
    const vu zero = MASK(size == 0), infinite = MASK(size == infinity);
    const vu nan = MASK(vu_signed(size) > vu_signed(infinity));
    const vu tiny = MASK(size >> 52 == 0) & ~zero;
    p->specials |= (zero & FACTOR_ZERO) | (infinite & FACTOR_INFINITE);
    if (skip_nan) p->sign ^= x & nan;
    if (!skip_nan) p->specials |= nan & FACTOR_NAN;
    p->exponent -= tiny & 1074;
    const vd whole = vd_from_bits((size & tiny) | vd_bits(vd_set(0x1p52))) - 0x1p52;
    return vu_select(zero | infinite | nan, one, vu_select(tiny, vd_bits(whole), size));
}

INLINE void step(lanes_product *p, vu x, bool skip_nan) {
    p->sign ^= x;
    vu field = x << 1 >> 53;
    if (UNLIKELY(vu_any_top((field - 1) | (2046 - field))))
        x = made_normal(p, x, skip_nan), field = x >> 52;
    const vu halved = p->guide >> DIGIT_BITS;
    const vu f = (x << 11 | F64_SIGN) >> (63 - 2 * DIGIT_BITS) >> halved;
    const vu low = f & DIGIT_MASK, high = f >> DIGIT_BITS;
    p->exponent += field + halved;
    p->guide = vu_mul_low(p->guide, high) >> DIGIT_BITS;
    vu column = vu_mul_low(p->digit[0], low);
    p->dropped |= column;
    UNROLLED (int k = 1; k <= DIGITS; k++) {
        vu products = vu_mul_low(p->digit[k - 1], high);
        if (k < DIGITS) products += vu_mul_low(p->digit[k], low);
        column = products + (column >> DIGIT_BITS);
        if (k == 1) p->dropped |= column;
        if (k > 1) p->digit[k - 2] = column & DIGIT_MASK;
    }
    p->digit[DIGITS - 1] = column >> DIGIT_BITS;
}

INLINE void merge_lanes(sb_product *product, const lanes_product *p, size_t steps) {
    enum { WORDS = SB_PRODUCT_LIMBS + 1, LOWEST = 64 * WORDS - 32 - (DIGITS - 1) * DIGIT_BITS };
    vu word[WORDS] = {0}; /* v, whose 1 is the third bit from the top */
    UNROLLED (int k = 0; k < DIGITS; k++) {
        const int at = LOWEST + k * DIGIT_BITS;
        word[at / 64] |= p->digit[k] << at % 64;
        if (at % 64 + DIGIT_BITS > 64) word[at / 64 + 1] |= p->digit[k] >> 1 >> (63 - at % 64);
    }
    const vu exponent = p->exponent - 1023 * steps, negative = p->sign >> 63;
    const vu dropped = p->dropped & DIGIT_MASK, specials = p->specials;
    for (size_t j = 0; j < LANES; j++) {
        const int zeros = leading_zeros(LANE(word[WORDS - 1], j));
        sb_product part;
        part.head.exponent = (int64_t)LANE(exponent, j) + 2 - zeros;
        part.head.losses = (uint64_t)(LANE(dropped, j) != 0) + (LANE(word[0], j) << zeros != 0);
        part.head.specials = (uint32_t)LANE(specials, j);
        part.head.negative = (uint32_t)LANE(negative, j);
        UNROLLED (int k = 0; k < SB_PRODUCT_LIMBS; k++)
            part.limb[k] = LANE(word[k + 1], j) << zeros | LANE(word[k], j) >> 1 >> (63 - zeros);
        limbs_merge(product, part);
    }
}

static NOINLINE void multiply_in_lanes(sb_product *product, const void *x, size_t n, bool f32,
                                       bool skip_nan) {
    lanes_product p = {0};
    p.digit[DIGITS - 1] = p.guide = vu_set(1 << (DIGIT_BITS - 1));
    for (size_t i = 0; i < n; i += LANES)
        step(&p, vd_bits(run_load(x, f32, i, n, 1)), skip_nan);
    merge_lanes(product, &p, (n + LANES - 1) / LANES);
}

void ISA(sb_multiply)(sb_product *product, const void *x, size_t n, bool f32, bool skip_nan) {
    while (HAS_LANES && n >= FEWEST_FACTORS) {
        const size_t some = min_size(n, (size_t)MOST_STEPS * LANES);
        multiply_in_lanes(product, x, some, f32, skip_nan);
        x = float_at(x, f32, (ptrdiff_t)some), n -= some;
    }
    if (f32) {
        multiply_singly(product, x, n, SB_F32, skip_nan);
    } else {
        multiply_singly(product, x, n, SB_F64, skip_nan);
    }
}
