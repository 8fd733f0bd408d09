/* Results reached in parts: through accumulators that are merged, sent as rows or saved, through
 * products that are merged, and through rows on a device. */
#include "lines.h"
#include "near_tie.h"

static size_t draw_part(size_t left) {
    return one_in(3) ? left : random_below(left + 1);
}

static size_t draw_row_length(const trial *t, bool dot) {
    return (dot && t->q.input == SB_F64) || one_in(2) ? SB_ACC_DOT_WORDS : SB_ACC_SUM_WORDS;
}

/* The same accumulator, perhaps after a journey. */
static sb_acc carried(const sb_acc *acc, size_t words) {
    sb_acc copy = *acc;
    int64_t row[SB_ACC_DOT_WORDS];
    uint8_t bytes[SB_ACC_SAVED_BYTES];
    size_t way = random_below(8), size;
    if (way == 0) {
        assert_ok(sb_acc_to_row(acc, row, words));
        assert_ok(sb_acc_from_row(&copy, row, words));
    } else if (way == 1) {
        assert_ok(sb_acc_save(acc, bytes, sizeof bytes, &size));
        assert_ok(sb_acc_load(&copy, bytes, size));
    }
    return copy;
}

static void add_one_by_one(sb_acc *acc, const double *x, const double *y, size_t n) {
    for (size_t i = 0; i < n; i++)
        y ? sb_acc_add_product(acc, x[i], y[i]) : sb_acc_add(acc, x[i]);
}

static void add_part(const trial *t, sb_acc *acc, const sb_view *x, const sb_view *y) {
    const size_t n = x->shape[0];
    if (!t->plain) {
        assert_ok(sb_acc_add_view(acc, x, y, t->q.options.skip_nan));
    } else if (x->type == SB_F64 && one_in(2)) {
        add_one_by_one(acc, x->data, y ? y->data : NULL, n);
    } else {
#define ADD(name, T, id, ...)                               \
    if (x->type == id)                                      \
        y ? sb_acc_add_dot_##name(acc, x->data, y->data, n) \
          : sb_acc_add_array_##name(acc, x->data, n);
        SB_TYPES(ADD)
#undef ADD
    }
}

static sb_acc sum_in_parts(const trial *t, const sb_view *x, const sb_view *y) {
    const size_t words = draw_row_length(t, y), n = t->operands[X].at.view.shape[0];
    sb_acc total = {0};
    for (size_t from = 0, length; from < n; from += length) {
        length = draw_part(n - from);
        sb_view xs = slice_of(x, 0, from, length), ys = y ? slice_of(y, 0, from, length) : xs;
        sb_acc part = {0};
        add_part(t, one_in(3) ? &total : &part, &xs, y ? &ys : NULL);
        part = carried(&part, words);
        sb_acc_merge(&total, &part);
    }
    return carried(&total, words);
}

#define ROUNDED(name, ...)                                         \
    (q.result == SB_F32 ? bits32(sb_acc_##name##_f32(__VA_ARGS__)) \
                        : bits64(sb_acc_##name##_f64(__VA_ARGS__)))

static uint64_t from_accumulators(const trial *t, const sb_view *x, const sb_view *y) {
    const question q = t->q;
    sb_acc sum = sum_in_parts(t, x, q.op == SB_NORM ? x : y);
    if (!is_float(q.result)) return sb_acc_wrap_u64(&sum);
    if (q.op == SB_NORM) return ROUNDED(norm, &sum);
    if (q.op == SB_MEAN) return ROUNDED(mean, &sum);
    if (q.op == SB_SUM || q.op == SB_DOT) return ROUNDED(round, &sum);
    sb_acc squares = sum_in_parts(t, x, x);
    return q.op == SB_VAR ? ROUNDED(var, &sum, &squares, q.options.ddof)
                          : ROUNDED(std, &sum, &squares, q.options.ddof);
}

static sb_status accumulate(const trial *t, const arguments *a) {
    put_term(a->view[OUT], 0, 0, 0, from_accumulators(t, a->view[X], a->view[Y]));
    return SB_OK;
}

static sb_status multiply(const trial *t, const arguments *a) {
    sb_product total, part;
    sb_product_init(&total);
    for (size_t n = a->view[X]->shape[0], from = 0, length; from < n; from += length) {
        sb_view x = slice_of(a->view[X], 0, from, length = draw_part(n - from));
        bool singly = t->plain && x.type == SB_F64 && one_in(2);
        sb_product_init(&part);
        if (!singly) assert_ok(sb_product_mul_view(&part, &x, t->q.options.skip_nan));
        for (size_t i = 0; singly && i < length; i++)
            sb_product_mul(&part, ((const double *)x.data)[i]);
        sb_product_merge(&total, &part);
    }
    float narrow = 0;
    double wide = 0;
    sb_status status = t->q.result == SB_F32 ? sb_product_round_f32(&total, &narrow)
                                             : sb_product_round_f64(&total, &wide);
    put_term(a->view[OUT], 0, 0, 0, t->q.result == SB_F32 ? bits32(narrow) : bits64(wide));
    if (status != SB_ERR_UNDECIDED) return status;
    /* Only the factors of near_tie.h are that near a tie, and those are doubles. */
    assert_true(t->q.input == SB_F64 && t->q.result == SB_F64 &&
                t->operands[X].n >= COUNT(near_tie));
    return sb_reduce(NULL, SB_PROD, a->view[X], SB_ALL_AXES, a->view[OUT], &a->options);
}

void accumulator_case(void) {
    sb_op op =
        ONE_OF(sb_op, SB_SUM, SB_SUM, SB_DOT, SB_DOT, SB_MEAN, SB_VAR, SB_STD, SB_NORM, SB_PROD);
    size_t shape[SB_MAX_DIMS], size = draw_size();
    int ndim = draw_shape(shape, 1, op == SB_PROD ? size % 70000 : size);
    trial t = {"accumulators", op == SB_PROD ? multiply : accumulate,
               .q = draw_question(op, draw_type(), size), .axes = SB_ALL_AXES};
    t.q.options.initial = NULL;
    if (op == SB_PROD && !is_float(t.q.result)) t.q.result = SB_F64;
    t.plain = ndim == 1 && !t.q.options.skip_nan && one_in(2);
    lines all = lines_along(ndim, shape, t.axes);
    lines_fill(&t, all, ndim, shape);
    trial_add(&t, OUT, t.q.result, 0, shape);
    lines_reduce(&t, all);
    trial_run(&t);
}

/* A mask cannot be cut, so with one there is a single part. */
static sb_status through_rows(const trial *t, const arguments *a) {
    const sb_view *x = a->view[X], *y = a->view[Y];
    const int axis = t->variant;
    const size_t count = x->shape[!axis], n = x->shape[axis];
    const size_t words = draw_row_length(t, y);
    sb_view host =
        sb_view_matrix(NEW(int64_t, count * words), SB_I64, count, words, (ptrdiff_t)words);
    resident rows = resident_new(&host, one_in(2));
    for (size_t from = 0, length; from < n; from += length) {
        length = a->options.mask ? n : draw_part(n - from);
        sb_view xs = slice_of(x, axis, from, length), ys = slice_of(y ? y : x, axis, from, length);
        assert_ok(sb_rows_add(test_queue(), &xs, y ? &ys : NULL, t->axes, &rows.view, &a->options));
    }
    sb_status status = sb_rows_round(test_queue(), y ? SB_SUM : t->q.op, &rows.view, a->view[OUT]);
    resident_free(rows, false);
    return status;
}

void rows_case(void) {
    const int axis = one_in(2);
    size_t shape[2], size = draw_size();
    shape[!axis] = 1 + random_below(1 + size / 16 % 70), shape[axis] = size / shape[!axis];
    trial t = {"rows", through_rows,
               draw_question(ONE_OF(sb_op, SB_SUM, SB_MEAN, SB_DOT), draw_type(), 0),
               .axes = SB_AXIS(axis), .variant = axis};
    t.q.options.initial = NULL;
    if (!is_float(t.q.result)) t.q.result = SB_F64;
    if (one_in(4)) trial_add_mask(&t, shape[0] * shape[1]);
    lines all = lines_along(2, shape, t.axes);
    lines_fill(&t, all, 2, shape);
    trial_add(&t, OUT, t.q.result, 1, &all.count);
    lines_reduce(&t, all);
    trial_run(&t);
}
