#include "reduce/tally.h"

#include "message.h"

#include <math.h>

/* Its bits as a 64-bit element, of the type that holds it. */
static sb_view view_of_wide(const number *x, element *storage) {
    storage->u64 = (uint64_t)x->integer;
    return sb_view_scalar(storage, x->integer < 0 ? SB_I64 : SB_U64);
}

static void add_product(sb_acc *sum, const number *x, const number *y) {
    double xs[2], ys[2];
    int x_count = number_split(x, xs), y_count = number_split(y, ys);
    for (int i = 0; i < x_count; i++) {
        for (int j = 0; j < y_count; j++)
            sb_acc_add_product(sum, xs[i], ys[j]);
    }
}

static void add_term(tally *t, const number *x) {
    if (number_is_wide(x)) {
        element storage;
        sb_view term = view_of_wide(x, &storage);
        require_ok(sb_acc_add_view(&t->sum, &term, NULL, false));
        if (t->squares) require_ok(sb_acc_add_view(t->squares, &term, &term, false));
    } else {
        sb_acc_add(&t->sum, x->real);
        if (t->squares) sb_acc_add_product(t->squares, x->real, x->real);
    }
}

static void multiply(tally *t, const number *x) {
    t->product.wrapped *= (uint64_t)x->integer;
    if (number_is_wide(x)) {
        element storage;
        sb_view factor = view_of_wide(x, &storage);
        require_ok(sb_product_mul_view(&t->product.exact, &factor, false));
    } else {
        sb_product_mul(&t->product.exact, x->real);
    }
}

/* The first NaN beats everything, and ties keep the earlier element. */
static void compete(tally *t, number x, uint64_t index) {
    number best = t->best.value;
    if (t->best.found) {
        if (isnan(best.real)) return;
        bool least = t->how->merge == SB_MIN;
        number low = least ? x : best, high = least ? best : x;
        bool wins = isnan(x.real) || number_less(low, high) ||
                    (index < t->best.index && !number_less(high, low));
        if (!wins) return;
    }
    t->best.value = x;
    t->best.index = index;
    t->best.found = true;
}

void tally_absorb(tally *t, const number *x, uint64_t index) {
    int128 *bits = &t->best.value.integer;
    const int128 term = t->how->family == SB_FAMILY_LOGICAL ? x->real != 0 : x->integer;
    t->has_reals |= x->kind != NUMBER_INTEGER;
    switch (t->how->merge) {
    case SB_SUM: add_term(t, x); break;
    case SB_PROD: multiply(t, x); break;
    case SB_AND:
    case SB_ALL: *bits &= term; break;
    case SB_OR:
    case SB_ANY: *bits |= term; break;
    case SB_XOR: *bits ^= term; break;
    default: compete(t, *x, index);
    }
}

void tally_restart(tally *t) {
    const reduction *how = t->how;
    t->seen = 0;
    t->has_reals = false;
    if (uses_sum(how)) {
        sb_acc_init(&t->sum);
        if (t->squares) sb_acc_init(t->squares);
    } else if (how->op == SB_PROD) {
        sb_product_init(&t->product.exact);
        t->product.wrapped = 1;
        t->product.is_set = false;
    } else {
        t->best.value = number_from_integer(how->merge == SB_AND ? -1 : how->merge == SB_ALL);
        t->best.found = false;
    }
    if (how->has_initial) tally_absorb(t, &how->initial, 0);
}

tally *tallies_new(const reduction *how, size_t count) {
    bool squared = how->family == SB_FAMILY_MOMENT;
    tally *tallies = reallocate(NULL, count, sizeof(tally) + (squared ? sizeof(sb_acc) : 0));
    for (size_t k = 0; k < count; k++) {
        tallies[k].how = how;
        tallies[k].squares = squared ? (sb_acc *)(tallies + count) + k : NULL;
        tally_restart(&tallies[k]);
    }
    return tallies;
}

void tally_add(tally *t, const number *x, const number *y) {
    bool dot = t->how->op == SB_DOT;
    uint64_t index = t->seen++;
    if (t->how->skip_nan && (isnan(x->real) || (dot && isnan(y->real)))) return;
    if (dot) {
        t->has_reals |= x->kind != NUMBER_INTEGER || y->kind != NUMBER_INTEGER;
        add_product(&t->sum, x, y);
    } else {
        tally_absorb(t, x, index);
    }
}

void tally_expect(tally *t, const number *x, const number *y) {
    t->seen++;
    t->has_reals |= x->kind != NUMBER_INTEGER || y->kind != NUMBER_INTEGER;
    if (t->how->op == SB_PROD) t->product.wrapped *= (uint64_t)x->integer;
}

void tally_set_product(tally *t, number rounded) {
    t->product.rounded = rounded;
    t->product.is_set = true;
}

/* False where argmin or argmax finds nothing. */
static bool reduce_vector(sb_queue *queue, sb_op op, const sb_view *x, bool skip_nan, sb_type type,
                          number *result) {
    element stored = {0};
    sb_view out = sb_view_scalar(&stored, type);
    sb_status status =
        sb_reduce(queue, op, x, SB_ALL_AXES, &out, &(sb_reduce_options){.skip_nan = skip_nan});
    if (status == SB_ERR_EMPTY) return false;
    require_ok(status);
    *result = number_load(&stored, type, 0);
    return true;
}

static void multiply_view(tally *t, const sb_view *x) {
    require_ok(sb_product_mul_view(&t->product.exact, x, t->how->skip_nan));
    number wrapped;
    if (type_is_integer(x->type) && reduce_vector(NULL, SB_PROD, x, false, SB_U64, &wrapped)) {
        t->product.wrapped *= (uint64_t)wrapped.integer;
    }
}

static void absorb_view(tally *t, const sb_view *x) {
    const reduction *how = t->how;
    number part;
    if (!reduce_vector(how->queue, how->op, x, how->skip_nan, sb_op_result_type(how->op, x->type),
                       &part)) {
        return;
    }
    uint64_t index = t->seen;
    if (how->family == SB_FAMILY_INDEX) {
        sb_view winner = *x;
        winner.data = (char *)x->data +
                      (ptrdiff_t)part.integer * x->strides[0] * (ptrdiff_t)sb_type_size(x->type);
        winner.shape[0] = 1;
        index += (uint64_t)part.integer;
        reduce_vector(NULL, SB_MIN, &winner, false, x->type, &part);
    }
    if (!(how->skip_nan && isnan(part.real))) tally_absorb(t, &part, index);
}

void tally_add_view(tally *t, const sb_view *x, const sb_view *y) {
    const reduction *how = t->how;
    t->has_reals |= !type_is_integer(x->type);
    /* An empty vector has an identity to give only when there is nothing else. */
    if (x->shape[0] == 0 && t->seen > 0) return;
    if (uses_sum(how)) {
        const sb_reduce_options options = {.skip_nan = how->skip_nan};
        require_ok(
            sb_acc_add_terms(how->queue, &t->sum, x, how->op == SB_DOT ? y : NULL, &options));
        if (t->squares) require_ok(sb_acc_add_terms(how->queue, t->squares, x, x, &options));
    } else if (how->op == SB_PROD) {
        multiply_view(t, x);
    } else {
        absorb_view(t, x);
    }
    t->seen += x->shape[0];
}
