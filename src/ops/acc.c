/* The public face of the accumulator. */
#include "arith/digits.h"
#include "base/error.h"
#include "cpu/reduce.h"
#include "ops/plan.h"
#include "ops/run.h"

void sb_acc_init(sb_acc *acc) {
    digits_clear(acc);
}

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

static sb_status too_many_terms(void) {
    return FAIL(SB_ERR_RANGE, "an accumulator cannot hold 2^63 terms, and is now NaN");
}

void sb_acc_merge(sb_acc *acc, const sb_acc *other) {
    if (!digits_merge(acc, other)) too_many_terms();
}

static sb_status accumulate(const sb_plan *plan, sb_acc *acc) {
    if (!digits_have_room(acc, plan->job.length)) return too_many_terms();
    sb_cpu_accumulate(plan, acc);
    return SB_OK;
}

static void add_array(sb_acc *acc, sb_type type, const void *x, const void *y, size_t n) {
    sb_plan plan;
    plan_for_array(&plan, (sb_job){.op = SB_SUM, .input = type, .length = n}, x, y, NULL);
    accumulate(&plan, acc);
}

#define DEFINE(t, T, id, ...)                                                \
    void sb_acc_add_array_##t(sb_acc *acc, const T *x, size_t n) {           \
        add_array(acc, id, x, NULL, n);                                      \
    }                                                                        \
    void sb_acc_add_dot_##t(sb_acc *acc, const T *x, const T *y, size_t n) { \
        add_array(acc, id, x, y, n);                                         \
    }
SB_TYPES(DEFINE)

sb_status sb_acc_add_view(sb_acc *acc, const sb_view *x, const sb_view *y, bool skip_nan) {
    sb_plan plan;
    view_run run;
    uint64_t room[2][LONGEST_COPIED_RUN];
    if (view_is_run(x, &run) && (!y || is_same_run(y, x))) {
        sb_job job = {.op = SB_SUM,
                      .input = x->type,
                      .skip_nan = skip_nan && type_is_float(x->type),
                      .length = run.n};
        plan_for_array(&plan, job, run_elements(x, run, room[0]), run_elements(y, run, room[1]),
                       NULL);
    } else {
        TRY(sb_plan_whole(&plan, SB_SUM, x, y, skip_nan));
    }
    return accumulate(&plan, acc);
}

double sb_acc_round_f64(const sb_acc *acc) {
    return f64_from_bits(digits_round(acc, SB_F64, false));
}

float sb_acc_round_f32(const sb_acc *acc) {
    return f32_from_bits(digits_round(acc, SB_F32, false));
}

double sb_acc_mean_f64(const sb_acc *acc) {
    return f64_from_bits(digits_round(acc, SB_F64, true));
}

float sb_acc_mean_f32(const sb_acc *acc) {
    return f32_from_bits(digits_round(acc, SB_F32, true));
}

uint64_t sb_acc_wrap_u64(const sb_acc *acc) {
    if (acc->specials) return 0;
    magnitude m;
    magnitude_of(&m, acc);
    uint64_t whole =
        magnitude_digit(&m, DIGIT_OF_ONE + 1) << 32 | magnitude_digit(&m, DIGIT_OF_ONE);
    return m.negative ? -whole - (m.low < DIGIT_OF_ONE) : whole;
}

uint64_t sb_acc_count(const sb_acc *acc) {
    return acc->count;
}
