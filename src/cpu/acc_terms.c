/* The public calls that add one term to an accumulator. They have nothing to check, and the
 * runner of users' kernels needs one. */
#include "samebits/acc.h"

#include "arith/digits.h"

INLINE bool is_finite(sb_type type, uint64_t bits) {
    return (bits & ~format_of(type).sign) < format_of(type).infinity;
}

static NOINLINE void add_special(sb_acc *acc, sb_type type, uint64_t bits) {
    acc->specials |= special_flag(number_of(type, bits));
}

/* As digits_add, but no branch depends on a finite value: zeros come at random in users' loops. */
INLINE void add_float(sb_acc *acc, sb_type type, uint64_t bits) {
    acc->count++;
    if (UNLIKELY(!is_finite(type, bits))) {
        add_special(acc, type, bits);
        return;
    }
    number x = number_of(type, bits);
    acc->minus_zeros += bits == format_of(type).sign;
    digits_deposit(acc, x.negative, x.significand, x.exponent);
}

/* Adds sign * (high * 2^32 + low). */
INLINE void add_integer(sb_acc *acc, int64_t sign, int64_t high, uint32_t low) {
    acc->count++;
    acc->digit[DIGIT_OF_ONE] += sign * low;
    acc->digit[DIGIT_OF_ONE + 1] += sign * high;
    if (UNLIKELY(++acc->uncarried >= CARRY_PERIOD)) digits_carry(acc);
}

void sb_acc_add(sb_acc *acc, double x) {
    add_float(acc, SB_F64, f64_bits(x));
}

void sb_acc_sub(sb_acc *acc, double x) {
    add_float(acc, SB_F64, f64_bits(x) ^ F64_SIGN);
}

void sb_acc_add_f32(sb_acc *acc, float x) {
    add_float(acc, SB_F32, f32_bits(x));
}

void sb_acc_sub_f32(sb_acc *acc, float x) {
    add_float(acc, SB_F32, f32_bits(x) ^ F32_SIGN);
}

void sb_acc_add_i64(sb_acc *acc, int64_t x) {
    add_integer(acc, 1, x >> 32, (uint32_t)x);
}

void sb_acc_sub_i64(sb_acc *acc, int64_t x) {
    add_integer(acc, -1, x >> 32, (uint32_t)x);
}

void sb_acc_add_u64(sb_acc *acc, uint64_t x) {
    add_integer(acc, 1, (int64_t)(x >> 32), (uint32_t)x);
}

void sb_acc_sub_u64(sb_acc *acc, uint64_t x) {
    add_integer(acc, -1, (int64_t)(x >> 32), (uint32_t)x);
}

static NOINLINE void add_special_product(sb_acc *acc, uint64_t x, uint64_t y) {
    digits_add_product(acc, number_of(SB_F64, x), number_of(SB_F64, y));
}

void sb_acc_add_product(sb_acc *acc, double x, double y) {
    uint64_t x_bits = f64_bits(x), y_bits = f64_bits(y);
    if (UNLIKELY(!is_finite(SB_F64, x_bits) || !is_finite(SB_F64, y_bits))) {
        add_special_product(acc, x_bits, y_bits);
        return;
    }
    number a = number_of(SB_F64, x_bits), b = number_of(SB_F64, y_bits);
    uint128 size = wide_mul(a.significand, b.significand);
    bool negative = (x_bits ^ y_bits) >> 63;
    int exponent = a.exponent + b.exponent;
    acc->count++;
    acc->minus_zeros += negative & wide_is_zero(size);
    digits_deposit(acc, negative, wide_low(size) & ((UINT64_C(1) << 53) - 1), exponent);
    digits_deposit(acc, negative, wide_low(wide_shift_right(size, 53)), exponent + 53);
}
