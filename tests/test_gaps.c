/* Dense data with gaps, which a mask or skipped NaNs make. The CPU reads such data where it lies,
 * or sifts it. */
#include "layout.h"
#include "placed.h"
#include "scans.h"

#include <math.h>
#include <stdlib.h>

typedef struct {
    laid_out x, y;
    sb_bits mask;
    fenced words;
    question q;
    uint64_t initial;
} table;

static sb_type random_type(void) {
    return random_below(8) ? SB_F32 + random_below(2) : random_below(SB_F32);
}

/* As land does, in a map of the sea. */
static void empty_some_columns(const sb_bits *mask, size_t columns) {
    for (size_t j = random_below(columns); j < columns; j += 1 + random_below(5)) {
        const size_t left = random_below(3) * columns;
        for (size_t i = j + left; i < mask->length; i += columns)
            model_put(mask, i, false);
    }
}

static void fill_lines(const table *t, sb_axes axes, size_t lines, size_t n) {
    const sb_type type = t->x.view.type;
    const size_t size = sb_type_size(type);
    const data_kind usual = random_below(2) ? DATA_ordinary : random_below(DATA_KIND_COUNT);
    char *line = malloc(2 * n * size), *partners = line + n * size;
    for (size_t j = 0; j < lines; j++) {
        data_fill(line, type, n, random_below(40) ? usual : random_below(DATA_KIND_COUNT));
        data_fill(partners, type, n, random_below(4) ? DATA_ordinary : usual);
        for (size_t i = 0; i < n; i++) {
            put_term(&t->x.view, axes, j, i, load_bits(line + i * size, type));
            put_term(&t->y.view, axes, j, i, load_bits(partners + i * size, type));
        }
    }
    free(line);
}

/* Under a mask, the gaps hold what would spoil a result. */
static void make_gaps(const table *t) {
    const double spoilers[] = {NAN, INFINITY, -3e38, 1e-40, -0.0, 7};
    const sb_view *x = &t->x.view, *y = &t->y.view;
    for (size_t i = 0; i < t->mask.length && is_float(x->type); i++) {
        if (model_get(&t->mask, i)) continue;
        const double value = spoilers[t->q.options.mask ? random_below(COUNT(spoilers)) : 0];
        put_term(t->q.op == SB_DOT && random_below(2) ? y : x, SB_ALL_AXES, 0, i,
                 x->type == SB_F32 ? bits32((float)value) : bits64(value));
    }
}

static void table_start(table *t, sb_op op, sb_type type, const size_t shape[2], sb_axes axes) {
    const size_t all = shape[0] * shape[1];
    const size_t n = (axes & SB_AXIS(0) ? shape[0] : 1) * (axes & SB_AXIS(1) ? shape[1] : 1);
    t->q = random_question(op, type, n, &t->initial);
    if (random_below(2)) t->q.result = sb_op_result_type(op, type), t->q.options.initial = NULL;
    t->x = lay_out(type, 2, shape, false, true), t->y = lay_out(type, 2, shape, false, true);
    t->mask = bits_in_layout(random_below(LAYOUTS), NULL, all);
    if (random_below(2)) t->mask.order = SB_LOW_BIT_FIRST;
    t->words = fenced_new(sb_bits_words(t->mask.word, all) * sb_type_size(t->mask.word), true);
    t->mask.words = t->words.data;
    model_randomise(&t->mask);
    if (random_below(3) == 0) empty_some_columns(&t->mask, shape[1]);
    t->q.options.skip_nan = random_below(3) == 0;
    if (!t->q.options.skip_nan || random_below(4) == 0) t->q.options.mask = &t->mask;
    fill_lines(t, axes, all / n, n);
    make_gaps(t);
    force_threads(random_below(4) ? 1 : 2 + (int)random_below(3));
}

static void table_end(const table *t, laid_out out) {
    assert_nothing_else_was_written(out, elements_of(&out.view));
    fenced_free(t->x.memory), fenced_free(t->y.memory), fenced_free(t->words);
    fenced_free(out.memory);
}

static void check_reduction(size_t rows, size_t columns, sb_axes axes) {
    const sb_op rounding[] = {SB_SUM, SB_MEAN, SB_DOT, SB_VAR, SB_STD, SB_NORM};
    const sb_type type = random_type();
    sb_op op = (sb_op)random_below(SB_OP_COUNT);
    if (!op_takes(op, type) || random_below(3)) op = rounding[random_below(COUNT(rounding))];
    table t;
    table_start(&t, op, type, (size_t[]){rows, columns}, axes);
    const laid_out out = lay_out(t.q.result, __builtin_popcountll(axes) == 1,
                                 axes == SB_AXIS(0) ? &columns : &rows, false, false);
    check_views(t.q, &t.x.view, &t.y.view, axes, &out.view);
    table_end(&t, out);
}

TEST(whole_arrays) {
    for (size_t k = 0; k < scaled(1200); k++) {
        const size_t most = k % 8 == 0 ? 12000 : k % 2 ? 30 : 1200, rows = 1 + random_below(3);
        check_reduction(rows, 1 + random_below(most / rows), SB_AXIS(0) | SB_AXIS(1));
    }
}

/* Blocks of these are read with their gaps, unless they hold what is not finite, or only zeros. */
TEST(long_runs_of_floats) {
    const sb_op ops[] = {SB_SUM, SB_MEAN, SB_DOT, SB_NORM};
    for (size_t k = 0; k < scaled(160); k++) {
        const size_t rows = 1 + random_below(2), n = 300 + random_below(k % 3 ? 3000 : 20000);
        const sb_axes axes = k % 5 ? SB_AXIS(1) : SB_AXIS(0) | SB_AXIS(1);
        table t;
        table_start(&t, ops[k % COUNT(ops)], SB_F32, (size_t[]){rows, n}, axes);
        for (size_t i = random_below(rows * n); k % 7 == 0 && i < rows * n; i++)
            model_put(&t.mask, i, false);
        const laid_out out = lay_out(t.q.result, axes == SB_AXIS(1), &rows, false, false);
        check_views(t.q, &t.x.view, &t.y.view, axes, &out.view);
        table_end(&t, out);
    }
}

/* These are copied with fillers, straight from under the mask, but for their last few terms. The
 * second row's bits start anywhere in a byte. With few values, the place of each matters. */
TEST(long_runs_that_need_no_rounding) {
    for (size_t k = 0; k < scaled(150); k++) {
        const sb_type type = (sb_type)random_below(SB_TYPE_COUNT);
        const size_t rows = 1 + random_below(2),
                     n = (k % 2 ? 8192 : 2040) + random_below(k % 3 ? 80 : 9000);
        const sb_op op = (sb_op)random_below(SB_OP_COUNT);
        if (!op_takes(op, type)) continue;
        table t;
        table_start(&t, op, type, (size_t[]){rows, n}, SB_AXIS(1));
        t.q.options.mask = &t.mask;
        for (size_t i = 0; k % 4 < 2 && i < rows * n; i++)
            put_term(&t.x.view, SB_ALL_AXES, 0, i, random_below(n / 3) ? 2 : random_below(4));
        const laid_out out = lay_out(t.q.result, 1, &rows, false, false);
        check_views(t.q, &t.x.view, &t.y.view, SB_AXIS(1), &out.view);
        table_end(&t, out);
    }
}

TEST(rows) {
    for (size_t k = 0; k < scaled(300); k++) {
        k % 6
            ? check_reduction(1 + random_below(50), 1 + random_below(k % 3 ? 20 : 140), SB_AXIS(1))
            : check_reduction(1 + random_below(3), 2000 + random_below(3000), SB_AXIS(1));
    }
}

/* With strides of 1 and 1 the terms lie as columns would, but their bits lie as those of rows. */
TEST(windows_that_slide_along_a_vector) {
    for (size_t k = 0; k < scaled(90); k++) {
        const size_t shape[] = {16 + random_below(40), 2 + random_below(30)};
        table t;
        table_start(&t, (sb_op[]){SB_SUM, SB_MEAN, SB_DOT}[k % 3], SB_F32 + k % 2, shape,
                    SB_AXIS(1));
        t.q = (question){t.q.op, t.q.input, t.q.input, {.mask = &t.mask}};
        data_fill(t.x.view.data, t.q.input, shape[0] + shape[1] - 1, DATA_ordinary);
        t.x.view.strides[0] = 1;
        const laid_out out = lay_out(t.q.result, 1, shape, false, false);
        check_views(t.q, &t.x.view, &t.x.view, SB_AXIS(1), &out.view);
        table_end(&t, out);
    }
}

TEST(columns) {
    for (size_t k = 0; k < scaled(700); k++)
        check_reduction(1 + random_below(k % 4 ? 40 : 200), 1 + random_below(70), SB_AXIS(0));
}

TEST(columns_of_tall_and_of_wide_tables) {
    for (size_t k = 0; k < scaled(60); k++) {
        check_reduction(900 + random_below(1500), 2 + random_below(k % 4 ? 6 : 20), SB_AXIS(0));
        check_reduction(1 + random_below(24), 500 + random_below(200), SB_AXIS(0));
    }
}

/* Only these of their kinds read the mask where it lies. */
TEST(products_and_norms_of_tall_columns) {
    for (size_t k = 0; k < scaled(120); k++) {
        const size_t shape[] = {129 + random_below(k % 8 ? 100 : 2000),
                                2 + random_below(k % 8 ? 40 : 8)};
        const sb_type type = (sb_type[]){SB_F32, SB_I64, SB_F64, SB_U64}[k % 4];
        table t;
        table_start(&t, is_float(type) ? SB_PROD : SB_NORM, type, shape, SB_AXIS(0));
        const laid_out out = lay_out(t.q.result, 1, &shape[1], false, false);
        check_views(t.q, &t.x.view, &t.y.view, SB_AXIS(0), &out.view);
        table_end(&t, out);
    }
}

/* With few values, so that the first index of many must be found. */
TEST(searches_of_transposed_tables) {
    for (size_t k = 0; k < scaled(200); k++) {
        const size_t shape[] = {2 + random_below(k % 2 ? 400 : 12),
                                2 + random_below(k % 2 ? 70 : 3000)};
        const sb_type type = (sb_type)random_below(SB_F64 + 1);
        const sb_axes axes = SB_AXIS(0) | SB_AXIS(1);
        const size_t rarity = 1 + random_below(3000);
        table t;
        table_start(&t, k % 4 < 2 ? SB_ARGMIN : SB_ARGMAX, type, shape, axes);
        t.x.view.strides[0] = 1, t.x.view.strides[1] = (ptrdiff_t)shape[0];
        for (size_t i = 0; k % 3 && i < shape[0] * shape[1]; i++)
            put_term(&t.x.view, axes, 0, i, random_below(rarity) ? 1 : 2 * random_below(2));
        const laid_out out = lay_out(t.q.result, 0, NULL, false, false);
        check_views(t.q, &t.x.view, &t.y.view, axes, &out.view);
        table_end(&t, out);
    }
}

TEST(prefix_sums) {
    for (size_t k = 0; k < scaled(500); k++) {
        const size_t shape[] = {1 + random_below(k % 8 ? 20 : 150),
                                1 + random_below(k % 50 == 1 ? 700 : 50)};
        const int axis = random_below(4) == 0;
        table t;
        table_start(&t, SB_SUM, random_type(), shape, SB_AXIS(axis));
        const laid_out out = lay_out(t.q.result, 2, shape, false, false);
        check_scan((scan_question){t.q, random_below(3) ? SB_INCLUSIVE : SB_EXCLUSIVE, axis},
                   &t.x.view, &out.view, t.q.input == t.q.result && random_below(4) == 0);
        table_end(&t, out);
    }
}

TEST(results_may_land_on_the_mask) {
    enum { ROWS = 2, COLUMNS = 1024 };
    static double x[ROWS][COLUMNS], sums[COLUMNS];
    for (size_t j = 0; j < COLUMNS; j++)
        x[0][j] = 1, x[1][j] = 2, sums[j] = j < COLUMNS / 64 ? -0.0 : 0;
    const sb_bits mask = sb_bits_of(sums, SB_U64, SB_LOW_BIT_FIRST, (size_t)ROWS * COLUMNS);
    const sb_view terms = sb_view_matrix(x, SB_F64, ROWS, COLUMNS, COLUMNS);
    const sb_view out = sb_view_vector(sums, SB_F64, COLUMNS);
    assert_ok(
        sb_reduce(NULL, SB_SUM, &terms, SB_AXIS(0), &out, &(sb_reduce_options){.mask = &mask}));
    for (size_t j = 0; j < COLUMNS; j++)
        assert_f64(sums[j], j % 64 == 63);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(whole_arrays),
        SEEDED(products_and_norms_of_tall_columns),
        SEEDED(searches_of_transposed_tables),
        SEEDED(long_runs_of_floats),
        SEEDED(long_runs_that_need_no_rounding),
        SEEDED(rows),
        SEEDED(windows_that_slide_along_a_vector),
        SEEDED(columns),
        SEEDED(columns_of_tall_and_of_wide_tables),
        SEEDED(prefix_sums),
        SEEDED(results_may_land_on_the_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
