#include "cpu/carry.h"

#include "cpu/isa.h"

#include <math.h>

static void add_double(running_sum *rest, double x) {
    running_add(rest, number_of(SB_F64, f64_bits(x)), false);
}

static double rounded(const running_sum *rest) {
    return f64_from_bits(running_round(rest, format_of(SB_F64), 0));
}

void sb_carry_unfold(sb_carry *c) {
    if (c->slack == 0) running_clear(&c->rest);
    add_double(&c->rest, c->hi);
    add_double(&c->rest, c->lo);
    c->hi = c->lo = c->tail = 0;
    c->slack = INFINITY;
}

void sb_carry_take(sb_carry *c, double x) {
    add_double(&c->rest, -x);
    c->tail = rounded(&c->rest);
    c->slack = fabs(c->tail);
}

double sb_carry_fold(sb_carry *c) {
    sb_carry_unfold(c);
    double hi = rounded(&c->rest);
    if (isinf(hi)) return hi;
    sb_carry_take(c, c->hi = hi);
    sb_carry_take(c, c->lo = c->tail);
    return c->tail;
}

void sb_carry_merge(sb_carry *c, const sb_carry *other) {
    sb_carry_unfold(c);
    add_double(&c->rest, other->hi);
    add_double(&c->rest, other->lo);
    if (other->slack != 0) running_merge(&c->rest, &other->rest);
    c->seen |= other->seen;
    c->wrapped += other->wrapped;
    sb_carry_fold(c);
}

void sb_carry_add_to_rest(sb_carry *c, const void *x, size_t n, bool f32, bool skip_nan) {
    sb_acc acc;
    digits_clear(&acc);
    cpu_kernels()->exact_add[f32 ? SB_F32 : SB_F64](&acc, x, NULL, n, skip_nan);
    digits_carry(&acc);
    for (int k = DIGIT_OF_ONE - (1074 + 31) / 32; k < SB_ACC_DIGITS; k++) {
        if (acc.digit[k]) running_deposit(&c->rest, acc.digit[k], 32 * (k - DIGIT_OF_ONE));
    }
    c->seen |= acc.specials;
}
