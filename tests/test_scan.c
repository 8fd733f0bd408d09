/* Prefix sums, against the oracle's sum of each prefix. */
#include "layout.h"
#include "placed.h"
#include "prefixes.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    question q;
    sb_prefix_kind kind;
    int axis;
} scan_question;

static size_t elements_of(const sb_view *view) {
    size_t n = 1;
    for (int d = 0; d < view->ndim; d++)
        n *= view->shape[d];
    return n;
}

/* Line by line. */
static uint64_t *answers_for(scan_question s, const sb_view *x) {
    size_t n = elements_of(x), length = x->shape[s.axis], after = 1, size = sizeof(uint64_t);
    uint64_t *answers = calloc(n + 2 * length + 2, size), *terms = answers + n,
             *sums = terms + length;
    for (int d = s.axis + 1; d < x->ndim; d++)
        after *= x->shape[d];
    for (size_t j = 0; j * length < n; j++) {
        size_t kept = 0, first_bit = j / after * after * length + j % after;
        uint64_t *line = answers + j * length;
        for (size_t i = 0; i < length; i++) {
            bool present = !s.q.options.mask || model_get(s.q.options.mask, first_bit + i * after);
            terms[kept] = get_term(x, SB_AXIS(s.axis), j, i);
            line[i] = kept + (present && s.kind == SB_INCLUSIVE);
            kept += present;
        }
        oracle_prefixes(s.q, terms, kept, sums);
        for (size_t i = 0; i < length; i++)
            line[i] = sums[line[i]];
    }
    return answers;
}

/* With each operand on the device or the host. `out` may be `x`. */
static sb_status scan_somewhere(scan_question s, const sb_view *x, const sb_view *out) {
    bool all = random_below(2);
    resident terms = resident_new(x, all || random_below(2));
    resident sums = out == x ? terms : resident_new(out, all || random_below(2));
    resident_mask mask = resident_mask_new(&s.q.options, all || random_below(2));
    if (s.q.options.mask) s.q.options.mask = &mask.bits;
    vary_device();
    sb_status status = once_done(
        sb_prefix_sum(test_queue(), s.kind, &terms.view, s.axis, &sums.view, &s.q.options));
    if (out != x) resident_free(terms, false);
    resident_free(sums, true);
    resident_free(mask.words, false);
    return status;
}

static void compare(scan_question s, const sb_view *x, const sb_view *out,
                    const uint64_t *answers) {
    for (size_t k = 0, length = x->shape[s.axis], n = elements_of(x); k < n; k++) {
        uint64_t got = get_term(out, SB_AXIS(s.axis), k / length, k % length);
        if (got == answers[k]) continue;
        describe(s.q, x, SB_AXIS(s.axis));
        fail_msg("kind %d: prefix %zu of line %zu is %" PRIx64 ", not %" PRIx64, s.kind, k % length,
                 k / length, got, answers[k]);
    }
}

static void check_scan(scan_question s, const sb_view *x, const sb_view *out, bool in_place) {
    uint64_t *answers = answers_for(s, x);
    EACH_ISA {
        for (size_t k = 0, n = elements_of(x); k < n; k++)
            put_term(out, 0, k, 0, in_place ? get_term(x, 0, k, 0) : 0x5a5a5a5a5a5a5a5a);
        assert_ok(scan_somewhere(s, in_place ? out : x, out));
        compare(s, x, out, answers);
    }
    free(answers);
}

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

static void check_shape(int ndim, const size_t *shape, bool awkward) {
    uint64_t initial;
    scan_question s = random_scan(random_type(), ndim, &initial);
    laid_out x = lay_out(s.q.input, ndim, shape, awkward, true);
    laid_out out = lay_out(s.q.result, ndim, shape, awkward && random_below(2), false);
    size_t n = elements_of(&x.view);
    sb_bits mask = bits_in_layout(random_below(LAYOUTS), calloc(n / 64 + 1, 8), n);
    if (random_below(4) == 0) s.q.options.mask = &mask, model_randomise(&mask);
    fill_lines(&x.view, s.axis);
    force_threads(random_below(2) ? 1 : 2 + (int)random_below(6));
    check_scan(s, &x.view, &out.view, s.q.input == s.q.result && random_below(3) == 0);
    assert_nothing_else_was_written(out, n);
    fenced_free(x.memory), fenced_free(out.memory), free(mask.words);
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

TEST(views_of_any_layout) {
    for (size_t k = 0, shape[SB_MAX_DIMS]; k < scaled(400); k++) {
        int ndim = random_shape(shape, 5, 1500);
        if (ndim > 0) check_shape(ndim, shape, true);
    }
}

static void check_vector(const double *x, size_t n, sb_type type) {
    double *room = malloc((2 * n + 1) * sizeof *room);
    sb_view terms = sb_view_vector(room, type, n), sums = sb_view_vector(room + n, type, n);
    for (size_t i = 0; i < n; i++)
        put_term(&terms, 0, i, 0, type == SB_F32 ? bits32((float)x[i]) : bits64(x[i]));
    check_scan((scan_question){{SB_SUM, type, type, {0}}, SB_INCLUSIVE, 0}, &terms, &sums, false);
    free(room);
}

/* Terms of one sign and size, whose roundings so add up, and a last one that ends beside a tie. */
TEST(errors_that_pile_up_before_a_tie) {
    static double x[1700];
    const uint64_t one = UINT64_C(1) << 52;
    force_threads(1);
    for (size_t k = 0; type_is_tested(SB_F64) && k < scaled(100); k++) {
        size_t n = 2 + random_below(COUNT(x) - 1), width = k % 2 ? 11 + k % 3 : 54;
        size_t unused = k % 2 ? 0 : 1 + random_below(13);
        uint64_t sum = 0; /* of all but the first, in units of 2^-52 */
        x[0] = 0x1.8p53;
        for (size_t i = 1; i + 1 < n; i++) {
            uint64_t term = (random_bits() | UINT64_C(7) << 61) >> (64 - width + unused) << unused;
            x[i] = (double)term / (double)one, sum += term;
        }
        uint64_t beside = (random_below(3) - 1) << (k % 2 ? random_below(20) : unused);
        x[n - 1] = (double)((one + beside - sum) % (2 * one)) / (double)one;
        check_vector(x, n, SB_F64);
    }
}

/* A tie, a middling term that comes and goes, and a tiny one: each alone in its block. */
TEST(a_carry_of_three_sizes) {
    enum { APART = 530 };
    force_threads(1);
    for (size_t k = 0; k < scaled(40); k++) {
        const sb_type type = k % 2 ? SB_F32 : SB_F64;
        double x[5 * APART] = {0}, top = k % 2 ? 0x1p120 : ldexp(1, (int)(k / 4 % 6) - 984);
        x[0] = top, x[1] = top * (k % 2 ? 0x1p-24 : 0x1p-53);
        x[(size_t)APART * (1 + k / 2 % 2)] = k % 2 ? 0x1p-100 : 0x1p-1074;
        x[(size_t)APART * (2 - k / 2 % 2)] = top * 0x1p-90;
        x[(size_t)APART * 4] = -top * 0x1p-90;
        if (type_is_tested(type)) check_vector(x, COUNT(x), type);
    }
}

/* A tie whose side is decided by a term of each smaller size in turn, which comes and goes: in the
 * carry, or within a block. */
TEST(terms_of_every_size_beside_ties) {
    enum { N = 1200 };
    static double x[N], out[N];
    if (!type_is_tested(SB_F64)) skip();
    for (size_t k = 0; k < scaled(150); k++) {
        int scale = k % 4 ? 0 : (int)random_below(1990) - 1030, depth = (int)random_below(130);
        prefix_fill(x, SB_F64, N, PREFIX_ties);
        for (size_t tiny = 1 + random_below(k % 3 ? 2 : 600); tiny > 0; tiny--) {
            double bits = (double)(random_bits() >> (11 + random_below(53)) | 1);
            x[2 + random_below(k % 2 ? 9 : N - 2)] =
                ldexp(random_below(3) ? bits : -bits, -ilogb(bits) - depth - (int)random_below(3));
        }
        if (k % 7 == 0) x[random_below(N)] = -x[0];
        for (size_t i = 0; i < N; i++)
            x[i] = ldexp(x[i], scale);
        sb_view terms = sb_view_vector(x, SB_F64, N), sums = sb_view_vector(out, SB_F64, N);
        check_scan((scan_question){{SB_SUM, SB_F64, SB_F64, {0}}, k / 2 % 2, 0}, &terms, &sums,
                   false);
    }
}

/* A tiny term stays in the carry, while later blocks have ties, or take back all the rest. */
TEST(a_small_rest_is_carried_far) {
    enum { N = 2600 };
    static double x[N];
    if (passes_for("one-thread")) skip();
    force_threads(1);
    for (size_t k = 0; type_is_tested(SB_F64) && k < scaled(test_queue() ? 4 : 20); k++) {
        prefix_fill(x, SB_F64, N, PREFIX_ties);
        for (size_t i = 2; i < 2 + k % 5 * 3 + 1; i++)
            x[i] = ldexp(1 + (double)random_below(8), k % 2 ? -44 : -44 - (int)random_below(900));
        for (size_t i = 2000; i < 2004; i++) /* whole units of the finest grid */
            x[i] = -ldexp((double)random_below(3), -39);
        if (k % 5 == 0) { /* the grid becomes finer than the rest */
            x[2] = 0x1.8p-41, x[1100] = -0.75 * x[0], x[1101] = 0.25;
            x[2000] = -0x1p-41, x[2001] = x[2002] = x[2003] = 0;
        }
        if (k % 3 == 0) x[2400] = -x[0];
        check_vector(x, N, SB_F64);
    }
}

/* Columns that two doubles do not hold, whose estimates end beside a tie or on it. */
TEST(columns_that_lose_a_little) {
    enum { ROWS = 7, COLUMNS = 37 };
    uint64_t x[ROWS * COLUMNS], out[ROWS * COLUMNS];
    force_threads(1);
    for (size_t k = 0; k < scaled(test_queue() ? 4 : 40); k++) {
        const sb_type type = k % 2 ? SB_F32 : SB_F64;
        if (!type_is_tested(type)) continue;
        sb_view terms = sb_view_matrix(x, type, ROWS, COLUMNS, COLUMNS), sums = terms;
        sums.data = out;
        for (size_t j = 0; j < COLUMNS; j++) {
            const double half = k % 2 ? 0x1p-24 : 0x1p-53,
                         middle = ldexp(half, -(int)random_below(40));
            const double tiny =
                ldexp(random_below(2) ? middle : -middle, -25 - (int)random_below(60));
            const double column[ROWS] = {
                1 + 2 * half * (double)random_below(2), middle, tiny, -middle, half, -tiny, -1};
            for (size_t i = 0; i < ROWS; i++) {
                double term = i < 5 || j % 3 == 0 ? column[i] : 0;
                put_term(&terms, SB_AXIS(0), j, i, k % 2 ? bits32((float)term) : bits64(term));
            }
        }
        check_scan((scan_question){{SB_SUM, type, type, {0}}, k / 2 % 2, 0}, &terms, &sums,
                   k % 5 == 0);
    }
}

TEST(short_lines_at_the_edge_of_a_narrow_range) {
    for (size_t k = 0; type_is_tested(SB_F64) && k < scaled(test_queue() ? 2 : 300); k++) {
        double x[50];
        size_t n = 2 + random_below(COUNT(x) - 1);
        int top = (int[]){0, 1017, -1000}[random_below(3)], range = 18 + (int)random_below(12);
        for (size_t i = 0; i < n; i++) {
            double size = 2 - ldexp(1 + (double)random_below((size_t)1 << 48), -52);
            x[i] = ldexp(2 * i > n ? -size : size, i == 0 ? top - range : top);
        }
        check_vector(x, n, SB_F64);
    }
}

TEST(every_short_line_of_special_values) {
    enum { VALUES = 6, LENGTH = 4, LINES = VALUES * VALUES * VALUES * VALUES };
    const double values[VALUES] = {-0.0, 0.0, NAN, INFINITY, 1e308, -1e308};
    static double x[LINES][LENGTH], out[LINES][LENGTH];
    if (!type_is_tested(SB_F64) || passes_for("one-thread")) skip();
    for (size_t j = 0; j < LINES; j++) {
        for (size_t i = 0, digits = j; i < LENGTH; i++, digits /= VALUES)
            x[j][i] = values[digits % VALUES];
    }
    sb_view terms = sb_view_matrix(x, SB_F64, LINES, LENGTH, LENGTH), sums = terms;
    sums.data = out;
    for (int k = 0; k < 12; k++) {
        sb_reduce_options options = {.initial = k < 4 ? NULL : &values[k < 8 ? 0 : 5],
                                     .skip_nan = k / 2 % 2};
        check_scan((scan_question){{SB_SUM, SB_F64, SB_F64, options}, k % 2, 1}, &terms, &sums,
                   false);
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
        SEEDED(views_of_any_layout),
        SEEDED(errors_that_pile_up_before_a_tie),
        SEEDED(a_carry_of_three_sizes),
        SEEDED(terms_of_every_size_beside_ties),
        SEEDED(a_small_rest_is_carried_far),
        SEEDED(columns_that_lose_a_little),
        SEEDED(short_lines_at_the_edge_of_a_narrow_range),
        SEEDED(every_short_line_of_special_values),
        SEEDED(tenths_do_not_drift),
        SEEDED(host_calls_widen_integers),
        SEEDED(an_output_may_overlap_its_input),
        SEEDED(bad_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
