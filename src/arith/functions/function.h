/* What the file of each function provides, and the tools that they share.
 *
 * For a function NAME, functions/NAME.h defines these, which take (vd x) or (vd x, vd y):
 *
 * - approximation NAME_quick: The hot loop for doubles, without a branch. In the lanes that are not
 *   unusual, the result is zero or a normal double, or else a subnormal x that is its own answer.
 *   A NaN fails the rounding test by itself.
 * - short_approximation NAME_short: The same for floats, which it gets as doubles.
 * - edge NAME_edge(..., bool f32, vu wanted): It must know each result that has an operand which is
 *   zero, infinite, NaN or outside the domain, and should know those that surely overflow, vanish
 *   or saturate. It may go on to others that are cheap, if the top bit of `wanted` asks for them.
 * - approximation NAME_full: For what those leave, of either type: subnormals, huge angles and the
 *   like. It may branch, and its result may be of any size.
 *
 * Whatever is still undecided goes to slow/NAME.h. No input, however unusual, may index outside a
 * table. Only vd_fma fuses, so every target computes the same bits at every step.
 *
 * These macros are optional. They tune loops and calls, and change no result. forget.inc
 * undefines them, so a header that several functions share must not use them in its own code:
 *
 * - WAYS: The vectors in a step, from 1 to 8; 4 by default.
 * - QUICK_WAYS, SHORT_WAYS: The same for one type.
 * - SHORT_LIMIT: The unusual lanes of NAME_short are just not_below(x, SHORT_LIMIT), so the loop
 *   can test the floats themselves.
 * - QUICK_MIDWAY: The type of m, where NAME_quick is m = NAME_quick_begin(x) and then
 *   NAME_quick_end(x, &m). The loop runs the first part on a whole block before the second. A CPU
 *   overlaps two short chains of operations better than one long one, above all if the break is at
 *   the index of a table: see rows_at_stored.
 * - SHORT_MIDWAY: The same for NAME_short.
 * - QUICK_MARKS_NAN: NAME_quick gives a NaN only in unusual lanes, which spares a scalar call a
 *   branch.
 * - QUICK_ABSOLUTE_ERROR: A constant bound for a NAME_quick that has QUICK_MARKS_NAN, and no scale
 *   or sign. A scalar call tries it first.
 * - QUICK_REGISTERS: What a GPU's kernel for doubles may use, if it gains from more than usual.
 * - ALONE_HEADER: The file of NAME_alone, which scalar calls take in place of NAME_short.
 * - NARROW_HEADER: The file of a still quicker stage for floats: see narrow/narrow.h. */
#ifndef SB_ARITH_FUNCTIONS_FUNCTION_H
#define SB_ARITH_FUNCTIONS_FUNCTION_H

#include "arith/exact_ops.h"
#include "arith/format.h"
#include "lanes/tables.h"

/* The result is (hi + lo + d) 2^k, where |d| <= error |size| - 2^-53 |lo|: the rounding test rounds
 * lo +- error size, and the function's bound must pay for that. |lo| is at most |hi|. */
typedef struct {
    vd hi, lo, size;
    double error; /* a constant */
    vu scale;     /* k << 52, for k from -2045 to 2047 */
    vu negate;    /* F64_SIGN or 0 */
    vu unusual;   /* the top bit is set in the lanes where the rest means nothing */
} approximation;

/* The result is within error |value| of `value`. */
typedef struct {
    vd value;
    double error; /* a constant power of two, from 2^-52 to 2^-28 */
    vu unusual;
} short_approximation;

/* A NaN in `value` is VD_NAN. For floats, `value` is then rounded to one. */
typedef struct {
    vd value;
    vu known; /* a mask */
} edge;

#define VD_NAN vd_from_bits(vu_set(F64_NAN))

/* Adding this rounds a number below 2^51 to a whole one, which the low bits of the sum then hold in
 * two's complement. */
#define ROUNDER 0x1.8p52

/* vd_fma, for any mix of lanes and constants. */
#define FMA(a, b, c) vd_fma((a)-ZEROS(vd), (b)-ZEROS(vd), (c)-ZEROS(vd))

/* Exact unless it overflows, or the error underflows. */
INLINE vpair exact_product(vd a, vd b) {
    vd hi = a * b;
    return MAKE(vpair){hi, vd_fma(a, b, -hi)};
}

INLINE vu vd_sign(vd x) {
    return vd_bits(x) & F64_SIGN;
}

INLINE vd vd_flip(vd x, vu sign) {
    return vd_from_bits(vd_bits(x) ^ sign);
}

/* Sets the top bit unless |x| < limit. NVIDIA's |x| leaves a NaN its sign, and its compilers may
 * turn a mask of the bits into that. */
INLINE vu not_below(vd x, double limit) {
#ifdef SB_DEVICE
    return ~MASK(vd_abs(x) < limit);
#else
    return (f64_bits(limit) - 1) - vd_bits(vd_abs(x));
#endif
}

/* For n below 2^52. */
INLINE vd vd_of_whole(vu n) {
    return vd_from_bits(n | f64_bits(0x1p52)) - 0x1p52;
}

/* A positive number is (1 + fraction 2^-52) 2^(exponent - 2097). */
typedef struct {
    vu fraction, exponent;
} float_fields;

/* With no product, which a subnormal would stall. */
INLINE float_fields fields_of(vd x) {
    vu subnormal = MASK(x < 0x1p-1022);
    vu bits = vd_bits(vd_select(subnormal, vd_of_whole(vd_bits(x) & F64_FRACTION), x));
    return MAKE(float_fields){bits & F64_FRACTION, (bits >> 52) + (~subnormal & 1074)};
}

/* Marks the multiples of `unit`, a power of two, among the x below 2^51 times that. */
INLINE vu is_multiple(vd x, double unit) {
    return MASK((x + ROUNDER * unit) - ROUNDER * unit == x);
}

INLINE edge edge_where(edge e, vu mask, vd value) {
    return MAKE(edge){vd_select(mask, value, e.value), e.known | mask};
}

/* For the doubles d + bend d^2 + c d^3 + ..., where bend is +-1/2 and c is from 0 to 1/3. If d is a
 * few last places of 1, as rounding errors are, the first two terms are often a tie. They are a
 * multiple of 2^-107, as every tie there is, and the others come to less: only their sign counts.
 */
INLINE edge edge_of_few_places(edge e, vd d, double bend, bool f32, vu wanted) {
    if (f32 || !vu_any_top(wanted & ~e.known)) return e;
    vu few = MASK(vd_abs(d) < 0x1p-36) & is_multiple(d, 0x1p-53) & MASK(d != 0);
    return edge_where(e, few, d + FMA(d * bend, d, vd_flip(vd_set(0x1p-109), vd_sign(d))));
}

/* Knows that NaN gives NaN. */
INLINE edge edge_of_nan(vd x) {
    return MAKE(edge){VD_NAN, vd_is_nan(x)};
}

#endif
