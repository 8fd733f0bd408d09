#include "reduce/reduction.h"

#include "message.h"
#include "read/cell.h"

#include <math.h>

sb_reduce_options reduction_options(const reduction *r, sb_type type, element *initial) {
    *initial = number_store(r->initial, type);
    return (sb_reduce_options){
        .initial = r->has_initial ? initial : NULL, .skip_nan = r->skip_nan, .ddof = r->ddof};
}

sb_status reduction_run(const reduction *r, const sb_view *x, const sb_view *y, sb_axes axes,
                        const sb_view *out) {
    element initial;
    sb_reduce_options extras = reduction_options(r, out->type, &initial);
    return r->op == SB_DOT ? sb_reduce_dot(r->queue, x, y, axes, out, &extras)
                           : sb_reduce(r->queue, r->op, x, axes, out, &extras);
}

static bool initial_is_rounded(const reduction *r) {
    return (int128)r->initial.real != r->initial.integer;
}

bool reduction_is_settled(const reduction *r, double rounded) {
    return fabs(rounded) < 0x1p53 && !(number_is_wide(&r->initial) && initial_is_rounded(r));
}

number reduction_unwrap(const reduction *r, double rounded, uint64_t wrapped) {
    number value = number_unwrap(rounded, wrapped);
    if (value.kind != NUMBER_INTEGER && initial_is_rounded(r)) {
        fail("the result is too large for an integer, and --initial is not a double; "
             "give --result f64 to have it rounded first");
    }
    return value;
}

void reduction_fail_empty(const reduction *r) {
    fail("%s has no answer, since there are no elements%s", sb_op_name(r->op),
         r->skip_nan ? " but NaNs" : "");
}

/* A trial on one element keeps the rules about types in the library alone. */
static void check_types(const reduction *r) {
    element zero = {.u64 = 0}, result = zero;
    sb_view x = sb_view_vector(&zero, r->input, 1), out = sb_view_scalar(&result, r->result);
    require_ok(reduction_run(r, &x, &x, SB_ALL_AXES, &out));
}

static void set_initial(reduction *r, const char *text) {
    cell c = cell_from_string(text);
    if (cell_parse(c, '.', &r->initial) != PARSE_OK) {
        fail("--initial takes a number that a double can hold, not %s", quote_string(text).text);
    }
    r->has_initial = true;
    if (r->keep_integers && r->initial.kind == NUMBER_INTEGER) return;
    if (type_is_integer(r->result) && !number_fits(r->initial, r->result)) {
        fail("--initial %s does not fit the result's type, %s", quote_string(text).text,
             sb_type_name(r->result));
    }
    r->keep_integers = false;
    /* Going through a double would round twice. */
    r->initial = r->result == SB_F32 ? number_from_f32(cell_parse_f32(c))
                                     : number_convert(r->initial, r->result);
}

static reduction settle(const options *o, sb_type input, bool keep_integers) {
    reduction r = {.op = o->op,
                   .merge = sb_op_merge_of(o->op),
                   .family = sb_op_family_of(o->op),
                   .input = input};
    r.result = o->has_result ? o->result : sb_op_result_type(o->op, input);
    r.keep_integers = keep_integers && !o->has_result;
    if (r.keep_integers && r.family == SB_FAMILY_TOTAL) r.result = SB_F64;
    r.skip_nan = o->skip_nan;
    r.ddof = o->op == SB_VAR || o->op == SB_STD ? o->ddof : 0;
    r.hex = o->hex && r.family != SB_FAMILY_INDEX && r.family != SB_FAMILY_LOGICAL;
    if (o->initial) set_initial(&r, o->initial);
    check_types(&r);
    r.queue = o->queue;
    return r;
}

reduction reduction_for_array(const options *o, sb_type input) {
    return settle(o, input, type_is_integer(input) && sb_op_family_of(o->op) == SB_FAMILY_TOTAL);
}

reduction reduction_for_table(const options *o) {
    sb_op_family family = sb_op_family_of(o->op);
    bool yields_value = family == SB_FAMILY_TOTAL || family == SB_FAMILY_EXTREME;
    bool integers = family == SB_FAMILY_BITWISE ||
                    (yields_value && o->has_result && type_is_integer(o->result));
    return settle(o, integers ? SB_I64 : SB_F64, yields_value || family == SB_FAMILY_BITWISE);
}
