#include "cpu/user_list.h"

#include "arith/estimate.h"
#include "cpu/isa.h"
#include "cpu/reduce.h"
#include "cpu/user_product.h"

/* Adding terms of a wide range has a fixed cost, which this many repay. */
enum { LATER_ROOM = 1 << 14, LATER_LIST = LIST_BEFORE + LATER_ROOM + LIST_AFTER };

enum { FEW_TOTALS = 9 };

static void empty(user_list *sum) {
    sb_acc *acc = &sum->total->acc;
    if (sum->stage == LIST_WHOLE) digits_clear(acc);
    if (sum->used) cpu_kernels()->exact_add[sum->type](acc, sum->x, sum->y, sum->used, false);
    if (sum->type == SB_F32) sum->terms += sum->used;
    sum->stage = LIST_DRAINED, sum->used = 0;
}

static bool grow(user_list *sum) {
    double *lists = aligned_alloc(64, sizeof *lists * LATER_LIST * (sum->y ? 2 : 1));
    if (!lists) return false;
    sum->x = memcpy(lists + LIST_BEFORE, sum->x, sum->used * sizeof *lists);
    if (sum->y) sum->y = memcpy(sum->x + LATER_LIST, sum->y, sum->used * sizeof *lists);
    sum->allocated = lists, sum->room = LATER_ROOM;
    return true;
}

/* Whether a sum of floats takes up most of the ten digits that it can. */
static bool is_spread(const sb_acc *acc) {
    int used = 0;
    for (int k = DIGIT_OF_ONE - 5; k < DIGIT_OF_ONE + 5; k++)
        used += acc->digit[k] != 0;
    return used > 5;
}

/* A sum's list grows once its terms are seen to have a wide range: for doubles, once it has had to
 * keep most of a block. Without the memory, it is only slower. */
void sb_user_list_drain(user_list *list) {
    if (list->op == SB_PROD) {
        sb_user_product_drain(list, list->may_estimate);
    } else if (list->type == SB_F32) {
        empty(list);
        if (!list->allocated && is_spread(&list->total->acc)) grow(list);
    } else if (list->allocated || list->used < LIST_BLOCK / 2 || !grow(list)) {
        empty(list);
    }
}

static void complete(user_list *list, bool estimates) {
    if (list->stage == LIST_COMPLETE) return;
    if (list->op == SB_PROD) {
        sb_user_product_drain(list, estimates);
    } else {
        empty(list);
        sb_acc *acc = &list->total->acc;
        acc->minus_zeros = acc->minus_zeros == acc->count ? list->terms : 0;
        acc->count = list->terms;
    }
    if (list->stage == LIST_DRAINED) list->stage = LIST_COMPLETE;
}

INLINE bool is_short_sum(const user_list *list) {
    return list->op == SB_SUM && list->stage == LIST_WHOLE && list->used < FIRST_ROOM / 2;
}

void sb_user_list_settle(user_list *list) {
    if (!is_short_sum(list)) complete(list, list->may_estimate);
}

/* Short lists are joined, since an accumulator is many lines to fetch from another core. */
void sb_user_list_merge(user_list *into, user_list *from) {
    if (into->op == SB_PROD) {
        sb_user_product_merge(into, from);
    } else if (is_short_sum(into) && is_short_sum(from)) {
        const size_t size = type_size(into->type);
        memcpy((char *)into->x + into->used * size, from->x, from->used * size);
        if (into->y) memcpy(into->y + into->used, from->y, from->used * size);
        into->used += from->used, into->terms += from->terms;
    } else {
        complete(into, false), complete(from, false);
        digits_merge(&into->total->acc, &from->total->acc);
    }
}

/* A list that starts with NaN, or has only the totals of a block or two, is settled here. Unless it
 * starts with -0, an exact zero comes out as +0. */
INLINE bool round_totals(const user_list *sum, sb_type type, uint64_t *bits) {
    if (sum->used && __builtin_isnan(sum->x[0])) return *bits = format_of(type).nan, true;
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
    return decided && (rounded != 0 || f64_bits(sum->x[0]) != F64_SIGN);
}

INLINE bool round_sum(user_list *sum, sb_type type, bool has_initial, uint64_t *bits) {
    const bool is_narrow = sum->type == SB_F32;
    if (sum->stage != LIST_WHOLE || (is_narrow ? sum->used : sum->terms) == 0) return false;
    if (!sum->may_estimate && sum->used > SHORT_RUN) return false;
    if (has_initial) {
        if (sum->y) sum->y[sum->used] = 1;
        element_store(sum->x, sum->used++, type_size(sum->type),
                      type == sum->type ? *bits : float_convert(SB_F64, *bits));
    }
    if (!is_narrow && round_totals(sum, type, bits)) return true;
    const sb_job job = {
        .op = sum->y ? SB_DOT : SB_SUM, .input = sum->type, .result = type, .length = sum->used};
    uint64_t result;
    sb_cpu_reduce_array(&job, sum->x, sum->y, &result);
    *bits = element_bits(type, &result);
    return true;
}

bool sb_user_list_round(user_list *list, sb_type type, bool has_initial, uint64_t *bits) {
    if (bits && (list->op == SB_SUM ? round_sum(list, type, has_initial, bits)
                                    : sb_user_product_round(list, type, has_initial, bits)))
        return true;
    if (list->stage != LIST_ESTIMATED) complete(list, false);
    return false;
}
