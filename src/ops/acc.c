/* The public face of the accumulator, but for single terms (cpu/acc_terms.c). */
#include "arith/digits.h"
#include "base/error.h"
#include "cpu/reduce.h"
#include "ops/plan.h"
#include "ops/run.h"

void sb_acc_init(sb_acc *acc) {
    digits_clear(acc);
}

static sb_status too_many_terms(void) {
    return FAIL(SB_ERR_RANGE, "an accumulator cannot hold 2^63 terms, and is now NaN");
}

void sb_acc_merge(sb_acc *acc, const sb_acc *other) {
    if (!digits_merge(acc, other)) too_many_terms();
}

static sb_status add_array(sb_acc *acc, sb_type type, const void *x, const void *y, size_t n,
                           bool skip_nan) {
    if (!digits_have_room(acc, n)) return too_many_terms();
    sb_cpu_accumulate_array(acc, type, x, y, n, skip_nan);
    return SB_OK;
}

#define DEFINE(t, T, id, ...)                                                \
    void sb_acc_add_array_##t(sb_acc *acc, const T *x, size_t n) {           \
        add_array(acc, id, x, NULL, n, false);                               \
    }                                                                        \
    void sb_acc_add_dot_##t(sb_acc *acc, const T *x, const T *y, size_t n) { \
        add_array(acc, id, x, y, n, false);                                  \
    }
SB_TYPES(DEFINE)

sb_status sb_acc_add_view(sb_acc *acc, const sb_view *x, const sb_view *y, bool skip_nan) {
    view_run run;
    if (view_is_run(x, &run) && (!y || is_same_run(y, x))) {
        _Alignas(64) uint64_t room[2][LONGEST_COPIED_RUN];
        return add_array(acc, x->type, run_elements(x, run, room[0]), run_elements(y, run, room[1]),
                         run.n, skip_nan && type_is_float(x->type));
    }
    sb_plan plan;
    TRY(sb_plan_whole(&plan, SB_SUM, x, y, skip_nan));
    if (!digits_have_room(acc, plan.job.length)) return too_many_terms();
    sb_cpu_accumulate(&plan, acc);
    return SB_OK;
}

sb_status sb_acc_add_terms(sb_queue *queue, sb_acc *acc, const sb_view *x, const sb_view *y,
                           const sb_reduce_options *options) {
    NEED(acc);
    if (!queue && (!options || (!options->mask && !options->initial)))
        return sb_acc_add_view(acc, x, y, options && options->skip_nan);
    int64_t words[SB_ACC_DOT_WORDS] = {0};
    sb_view row = sb_view_vector(words, SB_I64, SB_ACC_DOT_WORDS);
    sb_acc part;
    TRY(sb_rows_add(queue, x, y, SB_ALL_AXES, &row, options));
    TRY(sb_acc_from_row(&part, words, SB_ACC_DOT_WORDS));
    return digits_merge(acc, &part) ? SB_OK : too_many_terms();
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
