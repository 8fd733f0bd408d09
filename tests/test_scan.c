/* Prefix sums, against the oracle's sum of each prefix. */
#include "gpu/program.h"
#include "layout.h"
#include "placed.h"
#include "prefixes.h"
#include "scans.h"

#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Each pair of types needs kernels of its own, so a device that is given a list keeps to the usual
 * result. */
static scan_question random_scan(sb_type type, int ndim, uint64_t *initial) {
    scan_question s = {random_question(SB_SUM, type, 0, initial), (sb_prefix_kind)random_below(2),
                       (int)random_below((size_t)ndim)};
    if (getenv("SAMEBITS_TEST_TYPES") && s.q.result != sb_op_result_type(SB_SUM, type))
        return random_scan(type, ndim, initial);
    return s;
}

static sb_type random_type(void) {
    sb_type type = random_below(4) ? SB_F32 + random_below(2) : random_below(SB_F32);
    return type_is_tested(type) ? type : random_type();
}

static void fill_lines(const sb_view *x, int axis) {
    size_t length = x->shape[axis], size = sb_type_size(x->type);
    char *line = malloc(length * size + 1);
    data_kind usual = random_below(2) ? DATA_ordinary : (data_kind)random_below(DATA_KIND_COUNT);
    prefix_kind pattern = is_float(x->type) && random_below(3) == 0
                              ? 1 + random_below(PREFIX_KIND_COUNT - 1)
                              : PREFIX_none;
    for (size_t j = 0; j * length < elements_of(x); j++) {
        data_fill(line, x->type, length, random_below(30) ? usual : random_below(DATA_KIND_COUNT));
        if (pattern) prefix_fill(line, x->type, length, pattern);
        for (size_t i = 0; i < length; i++)
            put_term(x, SB_AXIS(axis), j, i, load_bits(line + i * size, x->type));
    }
    free(line);
}

static void check_question(scan_question s, int ndim, const size_t *shape, bool awkward,
                           bool masked) {
    laid_out x = lay_out(s.q.input, ndim, shape, awkward, true);
    laid_out out = lay_out(s.q.result, ndim, shape, awkward && random_below(2), false);
    size_t n = elements_of(&x.view);
    sb_bits mask = bits_in_layout(random_below(LAYOUTS), calloc(n / 64 + 1, 8), n);
    if (masked) s.q.options.mask = &mask, model_randomise(&mask);
    fill_lines(&x.view, s.axis);
    force_threads(random_below(2) ? 1 : 2 + (int)random_below(6));
    check_scan(s, &x.view, &out.view, s.q.input == s.q.result && random_below(3) == 0);
    assert_nothing_else_was_written(out, n);
    fenced_free(x.memory), fenced_free(out.memory), free(mask.words);
}

static void check_shape(int ndim, const size_t *shape, bool awkward) {
    uint64_t initial;
    const scan_question s = random_scan(random_type(), ndim, &initial);
    check_question(s, ndim, shape, awkward, random_below(4) == 0);
}

TEST(vectors) {
    for (size_t k = 0; k < scaled(400); k++)
        check_shape(1, &(size_t){random_below(k % 8 ? k % 2 ? 70 : 1300 : 7000)}, k % 5 == 1);
}

TEST(tables) {
    for (size_t k = 0; k < scaled(150); k++) {
        size_t shape[2], narrow = k % 2;
        shape[narrow] = 1 + random_below(k % 3 ? 6 : 20);
        shape[!narrow] = 1 + random_below(k % 5 ? 200 : 700);
        check_shape(2, shape, false);
    }
}

/* The sign of a zero depends on which of these come first, and on which are left out. */
TEST(lines_that_start_with_zeros_and_nans) {
    static const double values[] = {-0.0, NAN, -0.0, -NAN, 0.0, INFINITY, 1};
    for (size_t k = 0; k < scaled(1500); k++) {
        const sb_type type = k % 2 ? SB_F32 : SB_F64;
        if (!type_is_tested(type)) continue;
        uint64_t initial;
        scan_question s = random_scan(type, 2, &initial);
        const size_t shape[] = {1 + random_below(3), 1 + random_below(12)}, n = shape[0] * shape[1];
        laid_out x = lay_out(type, 2, shape, false, true);
        laid_out out = lay_out(s.q.result, 2, shape, false, false);
        for (size_t i = 0; i < n; i++) {
            const double value = values[random_below(random_below(3) ? 4 : COUNT(values))];
            put_term(&x.view, SB_ALL_AXES, 0, i,
                     type == SB_F32 ? bits32((float)value) : bits64(value));
        }
        sb_bits mask = sb_bits_of(&(uint64_t){random_bits()}, SB_U64, SB_LOW_BIT_FIRST, n);
        if (random_below(2)) s.q.options.mask = &mask;
        check_scan(s, &x.view, &out.view, type == s.q.result && random_below(2));
        fenced_free(x.memory), fenced_free(out.memory);
    }
}

/* Beside the first term the others are too small to show, until the last takes it away again. */
TEST(a_wide_range_of_terms_is_kept_beneath_a_large_one) {
    enum { MOST = 3000 };
    static double x[MOST], sums[MOST];
    if (!type_is_tested(SB_F64)) skip();
    for (size_t k = 0; k < scaled(20); k++) {
        const size_t n = 600 + random_below(MOST - 600);
        data_fill(x + 1, SB_F64, n - 2, DATA_full_cancelling);
        x[0] = 0x1.8p1018, x[n - 1] = -x[0];
        sb_view terms = sb_view_vector(x, SB_F64, n), out = sb_view_vector(sums, SB_F64, n);
        force_threads(1);
        check_scan((scan_question){{SB_SUM, SB_F64, SB_F64, {0}}, SB_INCLUSIVE, 0}, &terms, &out,
                   false);
    }
}

/* More lines than a strip has, and more terms than a tile. */
TEST(large_masked_tables) {
    if (test_queue()) skip();
    for (size_t k = 0; k < scaled(40); k++) {
        uint64_t initial;
        const scan_question s = random_scan(random_type(), 2, &initial);
        size_t shape[2];
        shape[!s.axis] = 30 + random_below(k % 4 ? 100 : 700);
        shape[s.axis] = 1 + random_below(k % 4 ? 90 : 20);
        check_question(s, 2, shape, k % 3 == 0, true);
    }
}

/* A table along whose axis `s` goes, or a few with about as many lines in all. */
static void check_stack(scan_question s, size_t lines, size_t length, bool awkward, bool masked) {
    size_t shape[3] = {random_below(2) ? 1 : 2 + random_below(7)};
    s.axis++;
    shape[3 - s.axis] = lines / shape[0] + 1, shape[s.axis] = length;
    check_question(s, 3, shape, awkward, masked);
}

/* A device that is a CPU has a kernel for large tables of this kind. */
TEST(many_lines_side_by_side) {
    sb_gpu_many_terms = 1;
    for (size_t k = 0; k < scaled(120); k++) {
        uint64_t initial;
        scan_question s = random_scan(random_type(), 2, &initial);
        /* Each kind of gap is one more kernel to compile. */
        const bool all_kinds = scaled(100) > 100 || !device_is_a_cpu();
        const bool masked = k % 3 == 1 && (all_kinds || s.q.input == SB_F64);
        s.q.options.skip_nan &= all_kinds || s.q.input == SB_F32;
        check_stack(s, 64 + random_below(k % 3 ? 10 : 200), 1 + random_below(k % 5 ? 20 : 100),
                    k % 7 == 0, masked);
    }
    sb_gpu_many_terms = MANY_TERMS;
}

TEST(masked_integers_side_by_side_on_a_cpu_device) {
    sb_gpu_many_terms = 1;
    for (size_t k = 0; device_is_a_cpu() && k < 8 + scaled(60); k++) {
        const scan_question s = {
            {SB_SUM, SB_I32, SB_I64, {0}}, (sb_prefix_kind)random_below(2), (int)(k % 2)};
        check_stack(s, 64 + random_below(100), 1 + random_below(64), k % 7 == 6, true);
    }
    sb_gpu_many_terms = MANY_TERMS;
}

/* CUDA has kernels for long dense lines. */
TEST(lines_that_fill_a_group) {
    sb_gpu_many_terms = 1;
    for (size_t k = 0; k < scaled(30); k++) {
        uint64_t initial;
        scan_question s = random_scan(random_type(), 2, &initial);
        s.q.options.skip_nan = false, s.axis = 1;
        check_question(s, 2, (size_t[]){1 + k % 3, 4096 + random_below(k % 3 ? 3000 : 20000)},
                       false, false);
    }
    sb_gpu_many_terms = MANY_TERMS;
}

TEST(views_of_any_layout) {
    for (size_t k = 0, shape[SB_MAX_DIMS]; k < scaled(400); k++) {
        int ndim = random_shape(shape, 5, 1500);
        if (ndim > 0) check_shape(ndim, shape, true);
    }
}

TEST(tenths_do_not_drift) {
    enum { N = 250000 };
    static double x[N];
    const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_TOWARDZERO};
    if (!type_is_tested(SB_F64) || passes_for("one-thread")) skip();
    for (size_t k = 0; k < COUNT(modes); k++) {
        for (size_t i = 0; i < N; i++)
            x[i] = 0.1;
        sb_view view = sb_view_vector(x, SB_F64, N);
        force_threads(1 + (int)k);
        fesetround(modes[k]);
        sb_status status = SB_OK;
        if (test_queue()) status = sb_prefix_sum(test_queue(), SB_INCLUSIVE, &view, 0, &view, NULL);
        if (!test_queue()) sb_cumsum(x, x, N);
        int mode = fegetround();
        fesetround(FE_TONEAREST);
        assert_ok(status);
        assert_int_equal(mode, modes[k]);
        assert_f64(x[2], 0.30000000000000004);
        assert_f64(x[9], 1);
        assert_f64(x[N - 1], 25000);
        for (size_t i = 0; i < N; i++)
            assert_true(x[i] == (double)(i + 1) * 0.1);
    }
}

TEST(host_calls_widen_integers) {
    const int8_t bytes[] = {-128, -128, 127};
    const uint64_t words[] = {UINT64_MAX, 2};
    const float floats[] = {0x1p24F, 1, 1};
    int64_t from_bytes[3];
    uint64_t from_words[2];
    float from_floats[3];
    sb_cumsum(bytes, from_bytes, 3);
    sb_cumsum(words, from_words, 2);
    sb_cumsum(floats, from_floats, 3);
    sb_cumsum_f64(NULL, NULL, 0);
    assert_int_equal(from_bytes[2], -129);
    assert_int_equal(from_words[1], 1);
    assert_f32(from_floats[1], 0x1p24F);
    assert_f32(from_floats[2], 0x1p24F + 2);
}

TEST(an_output_may_overlap_its_input) {
    double x[] = {1, 2, 3, 4, 5};
    if (!type_is_tested(SB_F64)) skip();
    sb_view all = sb_view_vector(x, SB_F64, 5);
    resident r = resident_new(&all, true);
    sb_view terms = r.view, sums = r.view;
    terms.shape[0] = sums.shape[0] = 4;
    sums.array ? (void)sums.offset++ : (void)(sums.data = x + 1);
    assert_ok(sb_prefix_sum(test_queue(), SB_INCLUSIVE, &terms, 0, &sums, NULL));
    resident_free(r, true);
    assert_memory_equal(x, ((double[]){1, 1, 3, 6, 10}), sizeof x);
}

/* The last row holds a term that a copy to doubles would not keep. */
TEST(sums_may_replace_integers_or_swapped_doubles) {
    enum { ROWS = 400, COLUMNS = 20, N = ROWS * COLUMNS };
    static uint64_t x[N], apart[N], words[N / 64];
    const sb_bits mask = sb_bits_of(words, SB_U64, SB_LOW_BIT_FIRST, N);
    for (int k = 0; k < 4 && !test_queue(); k++) {
        const bool swapped = k % 2;
        const scan_question s = {
            {SB_SUM, swapped ? SB_F64 : SB_I64, SB_F64, {.mask = k < 2 ? &mask : NULL}},
            SB_INCLUSIVE,
            0};
        sb_view terms = sb_view_matrix(x, s.q.input, ROWS, COLUMNS, COLUMNS);
        sb_view sums = sb_view_matrix(apart, SB_F64, ROWS, COLUMNS, COLUMNS);
        data_fill(x, s.q.input, N, DATA_few_bits);
        data_fill(words, SB_U64, COUNT(words), DATA_ordinary);
        x[N - 1] = (UINT64_C(1) << 63) + !swapped, words[COUNT(words) - 1] = UINT64_MAX;
        for (size_t i = 0; swapped && i < N; i++)
            x[i] = __builtin_bswap64(x[i]);
        terms.byte_swapped = swapped;
        force_threads(1);
        check_scan(s, &terms, &sums, false);
        sums.data = x;
        assert_ok(sb_prefix_sum(NULL, s.kind, &terms, 0, &sums, &s.q.options));
        assert_memory_equal(x, apart, sizeof x);
    }
}

TEST(bad_calls_are_refused) {
    double x[2] = {0};
    sb_queue *queue = test_queue();
    sb_view two = sb_view_vector(x, SB_F64, 2), one = sb_view_vector(x, SB_F64, 1);
    sb_view integers = sb_view_vector(x, SB_I64, 2), scalar = sb_view_scalar(x, SB_F64);
    check_refusal(sb_prefix_sum(queue, 2, &two, 0, &two, NULL), SB_ERR_ARGUMENT, "unknown kind");
    check_refusal(sb_prefix_sum(queue, 0, &two, -1, &two, NULL), SB_ERR_ARGUMENT, "no axis -1");
    check_refusal(sb_prefix_sum(queue, 0, &two, 1, &two, NULL), SB_ERR_ARGUMENT, "no axis 1");
    check_refusal(sb_prefix_sum(queue, 0, &scalar, 0, &scalar, NULL), SB_ERR_ARGUMENT, "no axis 0");
    check_refusal(sb_prefix_sum(queue, 0, &two, 0, &one, NULL), SB_ERR_ARGUMENT, "but 1 in out");
    check_refusal(sb_prefix_sum(queue, 0, &two, 0, &integers, NULL), SB_ERR_ARGUMENT, "f32 or f64");
    check_refusal(sb_prefix_sum(queue, 0, NULL, 0, &two, NULL), SB_ERR_ARGUMENT, "x is NULL");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(vectors),
        SEEDED(tables),
        SEEDED(lines_that_start_with_zeros_and_nans),
        SEEDED(a_wide_range_of_terms_is_kept_beneath_a_large_one),
        SEEDED(large_masked_tables),
        SEEDED(lines_that_fill_a_group),
        SEEDED(many_lines_side_by_side),
        SEEDED(masked_integers_side_by_side_on_a_cpu_device),
        SEEDED(views_of_any_layout),
        SEEDED(tenths_do_not_drift),
        SEEDED(host_calls_widen_integers),
        SEEDED(an_output_may_overlap_its_input),
        SEEDED(sums_may_replace_integers_or_swapped_doubles),
        SEEDED(bad_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
