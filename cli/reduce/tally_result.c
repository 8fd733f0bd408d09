/* What a tally comes to. */
#include "message.h"
#include "reduce/tally.h"

#include <math.h>

static number round_moment(const tally *t, bool single) {
    if (t->how->op == SB_NORM) {
        return single ? number_from_f32(sb_acc_norm_f32(t->squares))
                      : number_from_f64(sb_acc_norm_f64(t->squares));
    }
    bool root = t->how->op == SB_STD;
    size_t ddof = t->how->ddof;
    return single ? number_from_f32(
                        (root ? sb_acc_std_f32 : sb_acc_var_f32)(&t->sum, t->squares, ddof))
                  : number_from_f64(
                        (root ? sb_acc_std_f64 : sb_acc_var_f64)(&t->sum, t->squares, ddof));
}

static number round_total(const tally *t, bool single) {
    if (t->how->op == SB_MEAN) {
        return single ? number_from_f32(sb_acc_mean_f32(&t->sum))
                      : number_from_f64(sb_acc_mean_f64(&t->sum));
    }
    if (uses_sum(t->how)) {
        return single ? number_from_f32(sb_acc_round_f32(&t->sum))
                      : number_from_f64(sb_acc_round_f64(&t->sum));
    }
    if (t->product.is_set) return t->product.rounded;
    element stored = {0};
    require_ok(single ? sb_product_round_f32(&t->product.exact, &stored.f32)
                      : sb_product_round_f64(&t->product.exact, &stored.f64));
    return number_load(&stored, single ? SB_F32 : SB_F64, 0);
}

static number total(const tally *t, bool exact_integer) {
    const reduction *how = t->how;
    bool wraps = type_is_integer(how->result);
    if (!wraps && !exact_integer) return round_total(t, how->result == SB_F32);
    uint64_t wrapped = uses_sum(how) ? sb_acc_wrap_u64(&t->sum) : t->product.wrapped;
    return wraps ? number_convert(number_from_integer(wrapped), how->result)
                 : number_unwrap(round_total(t, false).real, wrapped);
}

static number index_of_best(const tally *t) {
    if (!t->best.found) reduction_fail_empty(t->how);
    number index = number_from_integer(t->best.index);
    if (!number_fits(number_from_integer(t->seen - 1), t->how->result)) {
        fail("%s cannot hold every index of %ju elements", sb_type_name(t->how->result),
             (uintmax_t)t->seen);
    }
    return index;
}

static number extreme_of_nothing(const tally *t) {
    const reduction *how = t->how;
    if (t->seen > 0) return number_from_f64(NAN);
    element identity = {0};
    sb_view nothing = sb_view_vector(&identity, how->result, 0),
            out = sb_view_scalar(&identity, how->result);
    require_ok(sb_reduce(NULL, how->op, &nothing, SB_ALL_AXES, &out, NULL));
    return number_load(&identity, how->result, 0);
}

number tally_result(const tally *t) {
    const reduction *how = t->how;
    bool exact_integer = how->keep_integers && !t->has_reals;
    number value = t->best.value;
    switch (how->family) {
    case SB_FAMILY_TOTAL:
    case SB_FAMILY_MEAN: return total(t, exact_integer);
    case SB_FAMILY_MOMENT: return round_moment(t, how->result == SB_F32);
    case SB_FAMILY_INDEX: return index_of_best(t);
    case SB_FAMILY_EXTREME:
        if (!t->best.found) return extreme_of_nothing(t);
        break;
    case SB_FAMILY_BITWISE:
    case SB_FAMILY_LOGICAL: value = number_from_integer(t->best.value.integer); break;
    }
    return exact_integer ? value : number_convert(value, how->result);
}

number tally_result_as(const tally *t, const reduction *how) {
    tally other = *t;
    other.how = how;
    return tally_result(&other);
}
