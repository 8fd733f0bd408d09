/* The kernels that a device makes for the layout of a large table (FORM_ANY and its kin), here on
 * small ones. Each has to be compiled, so a quick run draws only a few. */
#include "gpu/program.h"
#include "placed.h"
#include "steering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static data_kind any_kind(void) {
    return (data_kind)random_below(DATA_KIND_COUNT);
}

/* Some tables have a gap after each row, and so rows that are not aligned. */
static void check_table(question q, size_t n, bool columns, bool masked) {
    const size_t size = sb_type_size(q.input), least = columns && random_below(2) ? 64 : 2;
    const size_t lines = least + random_below(n > 500 ? 5 : 600);
    const size_t pitch = (columns ? lines : n) + (random_below(3) ? 0 : random_below(5));
    const size_t bytes = (columns ? n : lines) * pitch * size;
    char *tables = calloc(2, bytes), *terms = malloc(2 * n * size), *results = malloc(8 * lines);
    const data_kind usual = random_below(2)      ? any_kind()
                            : q.options.skip_nan ? DATA_nan_laden
                                                 : DATA_ordinary;
    for (size_t j = 0; j < lines; j++) {
        data_fill(terms, q.input, n, random_below(4) ? usual : any_kind());
        data_fill_partner(terms + n * size, terms, q.input, n);
        for (size_t i = 0; i < 2 * n; i++) {
            const size_t at = columns ? i % n * pitch + j : j * pitch + i % n;
            memcpy(tables + i / n * bytes + at * size, terms + i * size, size);
        }
    }
    sb_view x = sb_view_matrix(tables, q.input, lines, n, columns ? 1 : (ptrdiff_t)pitch);
    x.strides[1] = columns ? (ptrdiff_t)pitch : 1;
    sb_view y = x, out = sb_view_vector(results, q.result, lines);
    y.data = tables + bytes;
    sb_bits mask = bits_in_layout(random_below(LAYOUTS), calloc(lines * n / 64 + 1, 8), lines * n);
    if (masked) q.options.mask = &mask, model_randomise(&mask);
    check_views(q, &x, &y, SB_AXIS(1), &out);
    if (masked && columns) { /* now the mask runs as the terms do */
        sb_view stored[2] = {sb_view_matrix(x.data, q.input, n, lines, (ptrdiff_t)pitch),
                             sb_view_matrix(y.data, q.input, n, lines, (ptrdiff_t)pitch)};
        check_views(q, &stored[0], &stored[1], SB_AXIS(0), &out);
    }
    x.shape[0] = y.shape[0] = out.shape[0] = 1, mask.length = n;
    if (n > 500) check_views(q, &x, &y, SB_AXIS(1), &out);
    free(mask.words), free(tables), free(terms), free(results);
}

/* Several tables, of columns or of rows, whose lines do not follow on. */
static void check_stack(question q, size_t n, bool columns, bool masked) {
    const size_t tables = 2 + random_below(5), lines = 8 + random_below(90),
                 size = sb_type_size(q.input);
    const size_t pitch = lines * n + 1, all = tables * pitch;
    char *terms = malloc(2 * all * size), *results = malloc(8 * tables * lines);
    data_fill(terms, q.input, all,
              q.options.skip_nan ? DATA_nan_laden
              : random_below(2)  ? any_kind()
                                 : DATA_ordinary);
    data_fill_partner(terms + all * size, terms, q.input, all);
    sb_view x = sb_view_dense(terms, q.input, 3,
                              ((size_t[]){tables, columns ? n : lines, columns ? lines : n}));
    x.strides[0] = (ptrdiff_t)pitch;
    sb_view y = x, out = sb_view_matrix(results, q.result, tables, lines, (ptrdiff_t)lines);
    y.data = terms + all * size;
    const sb_bits mask =
        bits_in_layout(random_below(LAYOUTS), calloc(all / 64 + 1, 8), all - tables);
    if (masked) q.options.mask = &mask, model_randomise(&mask);
    check_views(q, &x, &y, SB_AXIS(columns ? 1 : 2), &out);
    free(mask.words), free(terms), free(results);
}

static void check_form(size_t n, bool columns, bool has_gaps) {
    const sb_op usual[] = {SB_SUM, SB_SUM, SB_MEAN, SB_DOT, SB_VAR};
    sb_type type;
    sb_op op;
    do {
        type = (sb_type)(random_below(2) ? between(SB_F32, SB_F64) : between(0, SB_F64));
        op = random_below(2) ? usual[random_below(COUNT(usual))] : (sb_op)random_below(SB_OP_COUNT);
    } while (!type_is_tested(type) || !op_takes(op, type));
    uint64_t initial;
    question q = random_question(op, type, n, &initial);
    const bool masked = has_gaps && (!is_float(type) || random_below(2));
    q.options.skip_nan = has_gaps && (!masked || random_below(4) == 0), q.options.initial = NULL;
    const bool stacked = device_is_a_cpu() && n <= 200 && random_below(2);
    for (int round = 0; round < 6; round++)
        (stacked ? check_stack : check_table)(q, n, columns, masked);
}

TEST(short_lines) {
    for (size_t round = 0; round < scaled(40); round++)
        check_form(random_below(2) ? (size_t)between(1, 16) : (size_t)4 << random_below(3),
                   random_below(4) == 0, false);
}

TEST(runs_and_columns) {
    for (size_t round = 0; round < scaled(30); round++)
        check_form(17 + random_below(random_below(2) ? 100 : 4000), round % 2, false);
}

TEST(lines_with_gaps_on_a_cpu_device) {
    for (size_t round = 0; device_is_a_cpu() && round < scaled(60); round++)
        check_form(1 + random_below((size_t[]){4000, 16, 100}[round % 3]), round % 2, true);
}

/* Alone of lone results of integers, these are estimated. */
TEST(a_long_masked_line_of_integers_on_a_cpu_device) {
    static int32_t x[MANY_TERMS + 100];
    static uint64_t words[COUNT(x) / 64 + 1];
    for (size_t round = 0; device_is_a_cpu() && round < 3 + scaled(20); round++) {
        const size_t n = COUNT(x) - random_below(99);
        const sb_bits mask = bits_in_layout(random_below(LAYOUTS), words, n);
        const sb_op op = round % 2 && scaled(100) > 100 ? SB_VAR : SB_MEAN;
        double result;
        const sb_view terms = sb_view_vector(x, SB_I32, n), out = sb_view_scalar(&result, SB_F64);
        data_fill(x, SB_I32, n, any_kind());
        model_randomise(&mask);
        check_views((question){op, SB_I32, SB_F64, {.mask = &mask}}, &terms, &terms, SB_AXIS(0),
                    &out);
    }
}

/* Each needs the exact reducer, with one more macro. */
TEST(short_rows_and_segments_keep_their_own_kernels) {
    const double x[] = {1, 0x1p-53, 0x1p-200, 1, 0x1p-53, -0x1p-200};
    const int64_t offsets[] = {0, 3, 6};
    double sums[2][2] = {{0}};
    if (!type_is_tested(SB_F64)) skip();
    const sb_view rows = sb_view_matrix(x, SB_F64, 2, 3, 3), terms = sb_view_vector(x, SB_F64, 6),
                  cuts = sb_view_vector(offsets, SB_I64, 3);
    sb_view out = sb_view_vector(sums[0], SB_F64, 2);
    assert_ok(sb_reduce(test_queue(), SB_SUM, &rows, SB_AXIS(1), &out, NULL));
    out.data = sums[1];
    assert_ok(sb_reduce_segments(test_queue(), SB_SUM, &terms, &cuts, &out, NULL));
    for (int k = 0; k < 2; k++) {
        assert_f64(sums[k][0], 1 + 0x1p-52);
        assert_f64(sums[k][1], 1);
    }
}

/* Stretches of terms that underflow, overflow or do neither, with so few bits that many results are
 * ties or zero. The first is at end number `end`. */
static void fill_from_an_end(double *x, double *y, size_t n, bool dot, size_t end) {
    static const int ends[] = {-1076, -1030, -905, -810, 0, 795, 1017, -1130, 1040};
    for (size_t from = 0, to; from < n; from = to, end = random_bits()) {
        to = random_below(3) ? n : from + 1 + random_below(n - from);
        const int exponent = ends[end % (COUNT(ends) - (dot ? 0 : 2))];
        const int moved = dot ? exponent / 2 + between(-480, 480) * (random_below(8) == 0) : 0;
        const bool cancels = random_below(3) == 0, few_bits = random_below(3);
        for (size_t i = from; i < to; i++) {
            const int depth = random_below(8) ? 0 : between(0, 160);
            x[i] =
                ldexp(between(-7, 7) * (few_bits ? 1 : mantissa()), exponent + 2 - moved - depth);
            y[i] = ldexp(few_bits ? 1 : mantissa(), moved);
            if (cancels && (i - from) % 2) x[i] = -x[i - 1], y[i] = y[i - 1];
        }
    }
}

/* The rows of dense tables again, each cut in two, as segments. */
static void check_as_segments(question q, const double *x, const double *y, size_t lines,
                              size_t n) {
    int64_t *offsets = calloc(2 * lines + 1, sizeof *offsets);
    double *results = calloc(2 * lines, sizeof *results);
    for (size_t j = 0; j < lines; j++) {
        offsets[2 * j + 1] = (int64_t)(j * n + random_below(n + 1));
        offsets[2 * j + 2] = (int64_t)(j * n + n);
    }
    const sb_view xs = sb_view_vector(x, SB_F64, lines * n),
                  ys = sb_view_vector(y, SB_F64, lines * n),
                  cuts = sb_view_vector(offsets, SB_I64, 2 * lines + 1),
                  out = sb_view_vector(results, SB_F64, 2 * lines);
    assert_ok(q.op == SB_DOT ? sb_reduce_segments_dot(test_queue(), &xs, &ys, &cuts, &out, NULL)
                             : sb_reduce_segments(test_queue(), q.op, &xs, &cuts, &out, NULL));
    for (size_t j = 0; j < 2 * lines; j++) {
        assert_int_equal(bits64(results[j]), oracle_array(q, x + offsets[j], y + offsets[j],
                                                          (size_t)(offsets[j + 1] - offsets[j])));
    }
    free(offsets), free(results);
}

/* Each takes a lane, which goes on reading its neighbours' terms. */
TEST(variances_of_short_segments_on_a_cpu_device) {
    static double x[90 * 40];
    if (!device_is_a_cpu() || !type_is_tested(SB_F64)) skip();
    for (size_t round = 0; round < scaled(1200); round++) {
        const sb_op op = scaled(100) > 100 ? (sb_op)between(SB_VAR, SB_NORM) : SB_VAR;
        const size_t lines = (size_t)between(8, 90), n = (size_t)between(1, 40);
        const data_kind usual = any_kind();
        for (size_t j = 0; j < lines; j++)
            data_fill(x + j * n, SB_F64, n, random_below(4) ? usual : any_kind());
        check_as_segments((question){op, SB_F64, SB_F64, {.ddof = 0}}, x, x, lines, n);
    }
}

/* Lanes share a scale or each have their own, the last set overlaps the one before, and an item
 * retries one line after another with the same accumulator. */
TEST(neighbouring_lines_at_different_ends_of_the_range) {
    enum { MOST_LINES = 90, LONGEST = 60 };
    static double rows[2][MOST_LINES * LONGEST], columns[2][MOST_LINES * LONGEST];
    double results[MOST_LINES];
    if (!type_is_tested(SB_F64)) skip();
    for (size_t round = 0; round < scaled(1200); round++) {
        const question q = {(sb_op[]){SB_SUM, SB_MEAN, SB_DOT}[round % 3], SB_F64, SB_F64, {0}};
        const size_t lines = (size_t)between(8, MOST_LINES), n = (size_t)between(17, LONGEST);
        const size_t usual = random_bits(), rarity = 1 + random_below(30);
        for (size_t j = 0; j < lines; j++) {
            fill_from_an_end(rows[0] + j * n, rows[1] + j * n, n, q.op == SB_DOT,
                             random_below(rarity) ? usual : random_bits());
            for (size_t i = 0; i < 2 * n; i++)
                columns[i / n][i % n * lines + j] = rows[i / n][j * n + i % n];
        }
        sb_view x = sb_view_matrix(rows[0], SB_F64, lines, n, (ptrdiff_t)n), y = x;
        const sb_view out = sb_view_vector(results, SB_F64, lines);
        y.data = rows[1];
        check_views(q, &x, &y, SB_AXIS(1), &out);
        x = y = sb_view_matrix(columns[0], SB_F64, n, lines, (ptrdiff_t)lines);
        y.data = columns[1];
        check_views(q, &x, &y, SB_AXIS(0), &out);
        check_as_segments(q, rows[0], rows[1], lines, n);
    }
}

int main(void) {
    sb_gpu_many_terms = 1;
    const struct CMUnitTest tests[] = {SEEDED(short_lines),
                                       SEEDED(runs_and_columns),
                                       SEEDED(lines_with_gaps_on_a_cpu_device),
                                       SEEDED(a_long_masked_line_of_integers_on_a_cpu_device),
                                       SEEDED(short_rows_and_segments_keep_their_own_kernels),
                                       SEEDED(variances_of_short_segments_on_a_cpu_device),
                                       SEEDED(neighbouring_lines_at_different_ends_of_the_range)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
