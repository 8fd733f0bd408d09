#include "cpu/user_sum.h"

#include "arith/estimate.h"
#include "cpu/isa.h"
#include "cpu/reduce.h"

/* Adding terms of a wide range has a fixed cost, which this many repay. */
enum { LATER_ROOM = 1 << 14, LATER_LIST = LIST_BEFORE + LATER_ROOM + LIST_AFTER };

enum { FEW_TOTALS = 9 };

static void empty(user_sum *sum) {
    if (!sum->has_drained) digits_clear(sum->acc);
    sum->has_drained = true;
    if (sum->used) cpu_kernels()->exact_add[SB_F64](sum->acc, sum->x, sum->y, sum->used, false);
    sum->used = 0;
}

static bool grow(user_sum *sum) {
    double *lists = aligned_alloc(64, sizeof *lists * LATER_LIST * (sum->y ? 2 : 1));
    if (!lists) return false;
    sum->x = memcpy(lists + LIST_BEFORE, sum->x, sum->used * sizeof *lists);
    if (sum->y) sum->y = memcpy(sum->x + LATER_LIST, sum->y, sum->used * sizeof *lists);
    sum->allocated = lists, sum->room = LATER_ROOM;
    return true;
}

/* A list grows once it has had to keep most of a block. Without the memory, it is only slower. */
void sb_user_sum_drain(user_sum *sum) {
    if (sum->allocated || sum->used < LIST_BLOCK / 2 || !grow(sum)) empty(sum);
}

void sb_user_sum_complete(user_sum *sum) {
    empty(sum);
    sb_acc *acc = sum->acc;
    acc->minus_zeros = acc->minus_zeros == acc->count ? sum->terms : 0;
    acc->count = sum->terms;
}

/* A list that has only the totals of a block or two is settled here. */
INLINE bool round_totals(const user_sum *sum, sb_type type, uint64_t *bits) {
    if (sum->used < 2 || sum->used > FEW_TOTALS) return false;
    for (size_t k = 0; sum->y && k < sum->used; k++) {
        if (sum->y[k] != 1) return false;
    }
    estimate total = {sum->x[0], sum->x[1], 0};
    const size_t each = sum->y ? 4 : 2; /* of which the first is the largest */
    for (size_t k = 2; k < sum->used; k++)
        total =
            k & (each - 1) ? estimate_add_low(total, sum->x[k]) : estimate_add(total, sum->x[k]);
    vu decided;
    const double rounded = estimate_round(total, type == SB_F32, &decided);
    *bits = type == SB_F32 ? f32_bits((float)rounded) : f64_bits(rounded);
    return decided && rounded != 0;
}

bool sb_user_sum_round(user_sum *sum, sb_type type, bool has_initial, uint64_t *bits) {
    if (sum->has_drained || sum->terms == 0) return false;
    if (has_initial) {
        if (sum->y) sum->y[sum->used] = 1;
        sum->x[sum->used++] = f64_from_bits(type == SB_F32 ? float_convert(SB_F64, *bits) : *bits);
    }
    if (round_totals(sum, type, bits)) return true;
    const sb_job job = {
        .op = sum->y ? SB_DOT : SB_SUM, .input = SB_F64, .result = type, .length = sum->used};
    uint64_t result;
    sb_cpu_reduce_array(&job, sum->x, sum->y, &result);
    *bits = element_bits(type, &result);
    return true;
}
