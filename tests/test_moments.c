/* Variances, standard deviations and norms where their estimates are hardest pressed, and from
 * accumulators. The tests of arrays, views and masks have them on random data. */
#include "placed.h"
#include "steering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST = 20000, MOST_PAIRS = 4 };

static double x[MOST];

typedef struct {
    sb_acc sum, squares;
} sums;

static void sums_add(sums *s, const double *terms, size_t n) {
    sb_acc_add_array(&s->sum, terms, n);
    sb_acc_add_dot(&s->squares, terms, terms, n);
}

static void sums_merge(sums *s, sums other) {
    sb_acc_merge(&s->sum, &other.sum);
    sb_acc_merge(&s->squares, &other.squares);
}

static uint64_t sums_round(const sums *s, question q) {
    size_t ddof = q.options.ddof;
    bool root = q.op == SB_STD;
    if (q.result == SB_F32) {
        return bits32(q.op == SB_NORM
                          ? sb_acc_norm_f32(&s->squares)
                          : (root ? sb_acc_std_f32 : sb_acc_var_f32)(&s->sum, &s->squares, ddof));
    }
    return bits64(q.op == SB_NORM
                      ? sb_acc_norm_f64(&s->squares)
                      : (root ? sb_acc_std_f64 : sb_acc_var_f64)(&s->sum, &s->squares, ddof));
}

static question any_moment(sb_type input) {
    sb_type usual = sb_op_result_type(SB_VAR, input), other = usual == SB_F32 ? SB_F64 : SB_F32;
    return (question){(sb_op)between(SB_VAR, SB_NORM),
                      input,
                      random_below(4) ? usual : other,
                      {.ddof = random_below(2)}};
}

static void check_terms(question q, size_t n) {
    static double run[MOST];
    if (!type_is_tested(q.input)) return;
    for (size_t i = 0; i < n; i++)
        data_put(run, q.input, i, x[i]);
    check_as_rows_and_columns(q, run, run, n);
}

/* Sets a pair of terms to `centre` +- the double that has these bits. */
static void spread_pair(double pair[2], double centre, uint64_t bits, sb_type type) {
    pair[0] = as_type(centre + float_value(bits, SB_F64), type);
    pair[1] = as_type(centre - float_value(bits, SB_F64), type);
}

/* The last terms start at `centre`. Each pair of them is moved apart, by less than `reach`, as far
 * as leaves the result as it is, which brings it ever closer to a tie. The last may step across. */
static void steer_to_a_tie(question q, size_t n, size_t pairs, double centre, double reach) {
    double *tail = x + n - 2 * pairs;
    for (size_t i = 0; i < 2 * pairs; i++)
        tail[i] = centre;
    sums head = {0}, all;
    sums_add(&head, x, n - 2 * pairs);
    all = head, sums_add(&all, tail, 2 * pairs);
    const uint64_t result = sums_round(&all, q);
    for (size_t p = 0; p < pairs; p++) {
        uint64_t same = 0, other = bits64(reach);
        while (other - same > 1) {
            uint64_t middle = same + (other - same) / 2;
            spread_pair(tail + 2 * p, centre, middle, q.input);
            all = head, sums_add(&all, tail, 2 * pairs);
            *(sums_round(&all, q) == result ? &same : &other) = middle;
        }
        spread_pair(tail + 2 * p, centre, p + 1 == pairs && random_below(2) ? other : same,
                    q.input);
    }
}

/* Terms within 2^top of `centre`. Those that repeat make rounding errors that add up. */
static void fill_terms(sb_type type, size_t from, size_t to, double centre, int top) {
    size_t period = random_below(2) ? 1 + random_below(3) : MOST, head = from + random_below(4);
    int span = random_below(2) ? between(0, 40) : 0, cut = random_below(4) ? 52 : between(0, 52);
    bool signs = random_below(2);
    for (size_t i = from; i < to; i++) {
        double size = ldexp(floor(ldexp(mantissa(), cut)), top - 1 - cut - between(0, span));
        x[i] = i >= head + period
                   ? x[i - period]
                   : as_type(centre + (signs && random_below(2) ? -size : size), type);
    }
}

/* Often where the scale changes, or where a result stops being normal or finite. */
static int any_exponent(sb_type type) {
    const int edges[] = {-1022, -511, -350, -126, -63, 0, 0, 64, 128, 350, 512, 1010};
    int top = edges[random_below(COUNT(edges))] + between(-30, 30);
    int least = type == SB_F64 ? -1070 : type == SB_F32 ? -145 : 1;
    int most = type == SB_F64 ? 1022 : type == SB_F32 ? 126 : 61;
    return top < least || top > most ? between(least, most) : top;
}

/* Stretches of terms whose centre and spread may differ, so that the frame has to follow. */
static void steered_rounds(size_t rounds, int shortest, int longest) {
    for (size_t round = 0; round < scaled(rounds); round++) {
        sb_type type = (sb_type[]){SB_F64, SB_F32, SB_F64, SB_F32, SB_F64, SB_I64}[round % 6];
        question q = any_moment(type);
        size_t pairs = 1 + random_below(MOST_PAIRS);
        size_t n = 2 * pairs + (size_t)between(shortest, longest);
        int top = any_exponent(type), gap = random_below(2) ? between(0, 3) : between(0, 50);
        double centre = random_below(2) ? 0 : as_type(ldexp(mantissa(), top - 1), type);
        if (random_below(2)) centre = -centre;
        for (size_t from = 0, to; from < n; from = to) {
            to = random_below(2) ? n : from + 1 + random_below(n - from);
            int drop = random_below(4) ? between(0, 2) : between(0, random_below(2) ? 30 : 1400);
            bool astray = random_below(8) == 0;
            double moved = as_type(ldexp(mantissa(), top - 1 - drop), type);
            fill_terms(type, from, to, astray ? moved : centre, top - gap - drop);
        }
        steer_to_a_tie(q, n, pairs, q.op == SB_NORM ? 0 : centre, ldexp(1, top));
        if (random_below(4) == 0) data_shuffle(x, SB_F64, n);
        force_threads(random_below(longest > 300 ? 4 : 40) ? 1 : between(2, 5));
        check_terms(q, n);
    }
}

TEST(short_runs_steered_to_a_tie) {
    steered_rounds(1500, 1, 12);
    steered_rounds(800, 12, 300);
}

TEST(long_runs_steered_to_a_tie) {
    steered_rounds(250, 300, 3000);
    steered_rounds(40, 3000, MOST - 2 * MOST_PAIRS);
}

/* A frame is guessed from a few terms. It is too small for a lone large one, and too large where
 * the mean is far above the spread. The terms repeat, so that their rounding errors add up. */
TEST(a_guessed_frame_that_does_not_suit) {
    for (size_t round = 0; round < scaled(200); round++) {
        const question q = any_moment(SB_F64);
        const size_t n = (size_t)between(7, round % 4 ? 200 : 1024), pairs = 3;
        const double centre = round % 2 ? 0 : mantissa();
        fill_terms(SB_F64, 0, n, centre, -between(0, 20));
        x[random_below(2) ? 0 : random_below(n)] = ldexp(mantissa(), between(-1, 16));
        steer_to_a_tie(q, n, pairs, q.op == SB_NORM ? 0 : centre, 1);
        check_terms(q, n);
    }
}

/* (2^27 + 1, 2^53 + 2^27, 2^53 + 2^27 + 1) is a right triangle, whose longest side is a tie. */
TEST(one_bit_at_any_depth_breaks_the_tie_of_a_root) {
    for (int depth = 0; depth < 1100; depth += depth < 200 ? 1 : 50) {
        if (random_below(100) >= scaled(100)) continue;
        x[0] = 0x1p27 + 1, x[1] = 0x1p53 + 0x1p27, x[2] = ldexp(1, -depth);
        check_terms((question){SB_NORM, SB_F64, SB_F64, {0}}, 3);
        for (size_t i = 0; i < 3; i++)
            x[3 + i] = -x[i];
        check_terms((question){SB_STD, SB_F64, SB_F64, {.ddof = 4}}, 6);
    }
}

/* The square of 2^27 - 1 is a tie, up to the last binade. The scale may make the small term 0. */
TEST(the_least_double_breaks_the_tie_of_a_variance) {
    for (int exponent = 485; exponent > -560; exponent -= 95) {
        x[0] = ldexp(0x1p27 - 1, exponent), x[1] = -x[0], x[2] = 0x1p-1074;
        check_terms((question){SB_VAR, SB_F64, SB_F64, {.ddof = 1}}, 3);
        x[0] = ldexp(0x1p27 - 5, exponent), x[1] = -x[0], x[2] = 0;
        check_terms((question){SB_VAR, SB_F64, SB_F64, {.ddof = 1}}, 3);
    }
}

/* (2^63 + 2^9)^2 is 2^18 above a tie, which two doubles cannot hold. */
TEST(a_bit_beyond_two_doubles_breaks_the_tie_of_integers) {
    const uint64_t terms[] = {0, (UINT64_C(1) << 63) + 512};
    if (type_is_tested(SB_U64))
        check_as_rows_and_columns((question){SB_VAR, SB_U64, SB_F64, {0}}, terms, terms, 2);
}

/* Half the distance between the two is a tie. One term more, or one an ulp off, breaks it. */
TEST(two_values_in_nearly_equal_numbers) {
    for (size_t round = 0; round < scaled(300); round++) {
        const size_t n = (size_t)between(3, round % 8 ? 24 : 3000);
        const int top = round % 2 ? any_exponent(SB_F64) : 0;
        const double big = ldexp(mantissa(), top), ulp = nextafter(big, INFINITY) - big;
        const double small = ulp * (random_below(2) ? 0.5 : floor(ldexp(mantissa(), 40)) + 0.5);
        for (size_t i = 0; i < n; i++)
            x[i] = i % 2 ? big : -small;
        if (random_below(2)) x[n - 1] = nextafter(x[n - 1], random_below(2) ? 0 : 4 * x[n - 1]);
        data_shuffle(x, SB_F64, n);
        check_terms((question){SB_STD, SB_F64, SB_F64, {0}}, n);
    }
}

TEST(doubles_to_a_float) {
    x[0] = 2 + 0x1p-23, x[1] = -0x1p-80; /* their distance rounds to twice a tie */
    check_terms((question){SB_STD, SB_F64, SB_F32, {0}}, 2);
    x[0] = 0, x[1] = x[2] = x[3] = 0x1.2p-538; /* squares underflow, but not that of the sum */
    check_terms((question){SB_VAR, SB_F64, SB_F32, {0}}, 4);
}

TEST(any_few_extreme_values) {
    const double extremes[] = {0, 0x1p-1074, 0x3p-1074, 0x1p-1022, 0x1p-537, 0x1p-350, 0x1p-149,
                               1, 0x1p350,   0x1p512,   0x1p1023,  INFINITY, NAN};
    for (size_t round = 0; round < scaled(1500); round++) {
        size_t n = random_below(5);
        for (size_t i = 0; i < n; i++) {
            x[i] = extremes[random_below(COUNT(extremes))] * (random_below(2) ? 1 : -1) *
                   (random_below(2) ? 1 : 2 - 0x1p-52);
        }
        question q = any_moment(SB_F64);
        q.options.skip_nan = random_below(2);
        check_terms(q, n);
    }
}

TEST(a_nan_that_a_mask_keeps_outweighs_the_initial_value) {
    const double terms[] = {NAN, 1}, initial = 3;
    uint8_t first = 1;
    double result;
    sb_bits mask = sb_bits_of(&first, SB_U8, SB_LOW_BIT_FIRST, 2);
    sb_view both = sb_view_vector(terms, SB_F64, 2), out = sb_view_scalar(&result, SB_F64);
    for (sb_op op = SB_VAR; op <= SB_NORM; op++) {
        check_views((question){op, SB_F64, SB_F64, {.initial = &initial, .mask = &mask}}, &both,
                    NULL, SB_ALL_AXES, &out);
    }
}

/* Windows of an image, as pooling has them, with every option. */
TEST(short_lines_along_two_axes) {
    enum { MOST_TERMS = 3 * 4 * 80 * 4 };
    static double terms[MOST_TERMS], results[MOST_TERMS];
    static uint64_t words[MOST_TERMS / 64 + 1];
    for (size_t round = 0; round < scaled(300); round++) {
        const sb_type type = round % 2 ? SB_F64 : SB_F32;
        if (!type_is_tested(type)) continue;
        const size_t shape[] = {(size_t)between(1, 3), (size_t)between(1, 4),
                                (size_t)between(6, 80), (size_t)between(1, 4)};
        const size_t length = shape[1] * shape[3], n = shape[0] * shape[2] * length;
        uint64_t initial;
        question q = random_question((sb_op)between(SB_VAR, SB_NORM), type, length, &initial);
        const sb_bits mask = bits_in_layout(random_below(LAYOUTS), words, n);
        if (random_below(3) == 0) q.options.mask = &mask, model_randomise(&mask);
        data_fill(terms, type, n, (data_kind)random_below(DATA_KIND_COUNT));
        const sb_view image = sb_view_dense(terms, type, 4, shape);
        const sb_view out =
            sb_view_matrix(results, q.result, shape[0], shape[2], (ptrdiff_t)shape[2]);
        check_views(q, &image, NULL, SB_AXIS(1) | SB_AXIS(3), &out);
    }
}

static sums through_rows(sums s) {
    int64_t row[SB_ACC_SUM_WORDS + SB_ACC_DOT_WORDS], *squares = row + SB_ACC_SUM_WORDS;
    assert_ok(sb_acc_to_row(&s.sum, row, SB_ACC_SUM_WORDS));
    assert_ok(sb_acc_to_row(&s.squares, squares, SB_ACC_DOT_WORDS));
    assert_ok(sb_acc_from_row(&s.sum, row, SB_ACC_SUM_WORDS));
    assert_ok(sb_acc_from_row(&s.squares, squares, SB_ACC_DOT_WORDS));
    return s;
}

TEST(accumulators_merged_from_any_parts) {
    for (size_t round = 0; round < scaled(1500); round++) {
        size_t n = random_below(random_below(2) ? 8 : 300);
        data_fill(x, SB_F64, n, (data_kind)(round % DATA_KIND_COUNT));
        sums total = {0};
        for (size_t from = 0, length; from < n; from += length) {
            sums part = {0};
            length = 1 + random_below(n - from);
            sums_add(&part, x + from, length);
            sums_merge(&total, through_rows(part));
        }
        question q = any_moment(SB_F64);
        uint64_t wanted = oracle_array(q, x, x, n);
        assert_int_equal(sums_round(&total, q), wanted);

        /* Doubling both the data and ddof leaves a variance as it is. */
        for (int doublings = between(0, 54); doublings > 0; doublings--)
            sums_merge(&total, total), q.options.ddof *= 2;
        if (q.op != SB_NORM) assert_int_equal(sums_round(&total, q), wanted);
    }
}

/* Past 2^26 terms, n (n - ddof) may not be a double. */
TEST(very_many_terms) {
    enum { LENGTH = 4099, COPIES = 23173 };
    if (scaled(100) < 100) skip();
    question q = {SB_VAR, SB_F64, SB_F64, {.ddof = 2}};
    double result;
    fill_terms(SB_F64, 0, LENGTH, 0, 0);
    steer_to_a_tie(q, LENGTH, 1, 0, 1);
    uint64_t wanted = oracle_array(q, x, x, LENGTH);
    sb_view copies = sb_view_matrix(x, SB_F64, COPIES, LENGTH, 0),
            out = sb_view_scalar(&result, SB_F64);
    q.options.ddof *= COPIES;
    assert_ok(sb_reduce(NULL, SB_VAR, &copies, SB_ALL_AXES, &out, &q.options));
    assert_int_equal(bits64(result), wanted);
}

TEST(accumulators_that_do_not_belong_together) {
    sums small = {0}, large = {0};
    sums_add(&small, (double[]){1, 2}, 2);
    sums_add(&large, (double[]){3, 4}, 2);
    assert_f64(sb_acc_var_f64(&large.sum, &small.squares, 0), NAN);
    assert_non_null(strstr(sb_last_error(), "no doubles have these sums"));
    sb_acc_add(&large.sum, -8);
    assert_f64(sb_acc_std_f64(&large.sum, &large.squares, 0), NAN);
    assert_non_null(strstr(sb_last_error(), "3 terms"));
    assert_f32(sb_acc_norm_f32(&large.sum), NAN);
    assert_non_null(strstr(sb_last_error(), "no norm"));
}

TEST(host_calls_take_a_ddof) {
    const int16_t terms[] = {1, 3, 5};
    assert_f64(sb_var(terms, 3, 1), 4);
    assert_f64(sb_std(terms, 3, 1), 2);
    assert_f32(sb_var(((float[]){1, 3, 5}), 3, 2), 8);
    assert_f64(sb_var(terms, 3, 3), NAN);
    assert_f64(sb_std(terms, 3, SIZE_MAX), NAN);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(short_runs_steered_to_a_tie),
        SEEDED(long_runs_steered_to_a_tie),
        SEEDED(a_guessed_frame_that_does_not_suit),
        SEEDED(one_bit_at_any_depth_breaks_the_tie_of_a_root),
        SEEDED(the_least_double_breaks_the_tie_of_a_variance),
        SEEDED(a_bit_beyond_two_doubles_breaks_the_tie_of_integers),
        SEEDED(two_values_in_nearly_equal_numbers),
        SEEDED(doubles_to_a_float),
        SEEDED(any_few_extreme_values),
        SEEDED(a_nan_that_a_mask_keeps_outweighs_the_initial_value),
        SEEDED(short_lines_along_two_axes),
        SEEDED(accumulators_merged_from_any_parts),
        SEEDED(very_many_terms),
        SEEDED(accumulators_that_do_not_belong_together),
        SEEDED(host_calls_take_a_ddof),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
