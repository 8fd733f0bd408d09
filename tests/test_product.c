/* Products at and near ties, and their mergeable state. */
#include "near_tie.h"
#include "steering.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

TEST(any_split_gives_the_exact_product) {
    for (size_t round = 0; round < scaled(4000); round++) {
        sb_type type = round % 3 ? SB_F64 : (sb_type)random_below(SB_TYPE_COUNT);
        size_t n = random_below(round % 8 ? 8 : 600), size = sb_type_size(type);
        char *x = malloc(n * size + 1);
        data_fill(x, type, n, (data_kind)random_below(DATA_KIND_COUNT));
        question q = {SB_PROD, type, SB_F64, {.skip_nan = random_below(4) == 0}};
        force_threads(random_below(4) ? 1 : 3);
        sb_product total, part;
        sb_product_init(&total);
        for (size_t at = 0, length; at < n; at += length) {
            length = random_below(n - at + 1);
            sb_view view = sb_view_vector(x + at * size, type, length);
            sb_product_init(&part);
            if (type == SB_F64 && !q.options.skip_nan && random_below(2)) {
                for (size_t i = 0; i < length; i++)
                    sb_product_mul(&part, ((double *)x)[at + i]);
            } else {
                assert_ok(sb_product_mul_view(&part, &view, q.options.skip_nan));
            }
            sb_product_merge(&total, &part);
        }
        double wide;
        float narrow;
        assert_ok(sb_product_round_f64(&total, &wide));
        assert_ok(sb_product_round_f32(&total, &narrow));
        assert_int_equal(bits64(wide), oracle_array(q, x, x, n));
        q.result = SB_F32;
        assert_int_equal(bits32(narrow), oracle_array(q, x, x, n));
        free(x);
    }
}

TEST(an_array_is_retried_wider_until_it_is_decided) {
    enum { N = COUNT(near_tie) };
    const double wanted = 0x1.0000000000001p473;
    assert_int_equal(oracle_array((question){SB_PROD, SB_F64, SB_F64, {0}}, near_tie, NULL, N),
                     bits64(wanted));
    double x[N], results[2];
    memcpy(x, near_tie, sizeof x);
    EACH_ISA for (int threads = 1; threads <= 4; threads++) {
        force_threads(threads);
        data_shuffle(x, SB_F64, N);
        assert_int_equal(host_call(SB_PROD, SB_F64, x, NULL, N), bits64(wanted));
        sb_view twice = sb_view_matrix(x, SB_F64, 2, N, 0),
                out = sb_view_vector(results, SB_F64, 2);
        assert_ok(
            reduce_somewhere((question){SB_PROD, SB_F64, SB_F64, {.initial = &(double){-0.5}}},
                             &twice, NULL, SB_AXIS(1), &out));
        assert_f64(results[0], -wanted / 2);
        assert_f64(results[1], -wanted / 2);
    }
}

/* On a device, these two go to different work-groups. */
TEST(rows_far_apart_are_retried_side_by_side) {
    enum { ROWS = 257, N = COUNT(near_tie) };
    static double x[ROWS][N], results[ROWS];
    memcpy(x[0], near_tie, sizeof near_tie);
    memcpy(x[ROWS - 1], near_tie, sizeof near_tie);
    sb_view table = sb_view_matrix(x, SB_F64, ROWS, N, N),
            out = sb_view_vector(results, SB_F64, ROWS);
    check_views((question){SB_PROD, SB_F64, SB_F64, {0}}, &table, &table, SB_AXIS(1), &out);
}

TEST(a_segment_is_retried_wider_too) {
    enum { N = COUNT(near_tie) };
    double x[N + 1] = {7}, results[2];
    if (getenv("SAMEBITS_TEST_TYPES")) skip(); /* it takes three more kernels */
    memcpy(x + 1, near_tie, sizeof near_tie);
    const int32_t cuts[] = {0, 1, N + 1};
    sb_view all = sb_view_vector(x, SB_F64, N + 1), offsets = sb_view_vector(cuts, SB_I32, 3);
    sb_view out = sb_view_vector(results, SB_F64, 2);
    assert_ok(sb_reduce_segments(test_queue(), SB_PROD, &all, &offsets, &out, NULL));
    assert_f64(results[0], 7);
    assert_f64(results[1], 0x1.0000000000001p473);
}

TEST(one_pass_says_so_when_it_cannot_decide) {
    sb_product product;
    sb_product_init(&product);
    for (size_t i = 0; i < COUNT(near_tie); i++)
        sb_product_mul(&product, near_tie[i]);
    double result = 7;
    check_refusal(sb_product_round_f64(&product, &result), SB_ERR_UNDECIDED, "tie");
    assert_f64(result, 7);
}

TEST(exact_ties_round_to_even) {
    const struct {
        double x[3], wanted;
    } cases[] = {{{3, 107, 28059810762433}, 0x1p53},     /* 2^53 + 1 */
                 {{385, 1187, 19709623201}, 0x1p53 + 4}, /* 2^53 + 3 */
                 {{0x1p-1000, 0x1p-75, -1}, -0.0},       /* half the smallest double */
                 {{0x1p-1000, 0x1p-75, 3}, 0x1p-1073},
                 {{0x1p27 - 1, 0x1p27 + 1, 0x1p970}, INFINITY}}; /* half an ulp past the largest */
    EACH_ISA for (size_t k = 0; k < COUNT(cases); k++)
        assert_int_equal(host_call(SB_PROD, SB_F64, cases[k].x, NULL, 3), bits64(cases[k].wanted));
}

/* Stores factors whose product is 1 + e^3, 1 - e^4 or 1 - e^6, and returns how many. */
static size_t put_nearly_one(double *x, int precision) {
    const int m = between(precision / 2 - 5, (precision - 1) / 2);
    const double e = ldexp(random_below(2) ? 1 : -1, -m);
    const size_t n = (size_t)between(2, 4);
    x[0] = 1 + e, x[1] = n == 3 ? 1 + e * e : 1 - e + e * e, x[2] = 1 - e, x[3] = 1 + e + e * e;
    return n;
}

/* A tie, times hundreds of sets of factors whose product is 1 - e^6. Each multiplication rounds by
 * much more than that. */
TEST(a_block_of_factors_that_moves_a_tie_less_than_it_rounds) {
    static double x[8002], run[COUNT(x)];
    force_threads(1);
    for (size_t round = 0; round < scaled(30); round++) {
        const sb_type type = round % 2 ? SB_F64 : SB_F32;
        const int precision = type == SB_F64 ? 53 : 24;
        const size_t n = 2 + 4 * (size_t)between(32, round % 4 < 2 ? 511 : 2000);
        const double e = ldexp(1, -(precision - 1) / 2);
        const double set[] = {1 + e, 1 - e + e * e, 1 - e, 1 + e + e * e};
        x[0] = 3, x[1] = ldexp(1, precision - 1) + 2 * (double)random_below(1 << 20) + 1;
        for (size_t i = 2; i < n; i++)
            x[i] = set[i % 4];
        data_shuffle(x, SB_F64, n);
        if (!type_is_tested(type)) continue;
        for (size_t i = 0; i < n; i++)
            data_put(run, type, i, x[i]);
        check_as_rows_and_columns((question){SB_PROD, type, type, {0}}, run, run, n);
    }
}

/* Three odd factors often make a tie: a subnormal one, one at the edge of overflow, or a plain one.
 * Others then move it very slightly, or take it out of range and back. */
TEST(products_on_and_beside_ties_of_any_size) {
    static double x[2700], run[COUNT(x)];
    for (size_t round = 0; round < scaled(700); round++) {
        const sb_type type = round % 3 ? SB_F64 : SB_F32;
        const sb_type result = random_below(4) ? type : SB_F32 + SB_F64 - type;
        const int precision = type == SB_F64 ? 53 : 24, reach = type == SB_F64 ? 500 : 45;
        const int least = result == SB_F64 ? -1074 : -149, most = result == SB_F64 ? 1023 : 127;
        const int full = result == SB_F64 ? 54 : 25, edge = (int)random_below(3);
        const int bits = edge == 0 ? between(2, full) : full;
        int exponent = edge == 0 ? least - 1 : edge == 1 ? most - full + between(0, 2) : -full;
        size_t n = 0;
        for (int part = 3; part > 0; part--)
            x[n++] = 2 * floor(ldexp(mantissa(), (bits + part - 1) / 3 - 2)) + 1;
        for (int step; exponent != 0; exponent -= step)
            x[n++] = ldexp(1, step = exponent < -reach  ? -reach
                                     : exponent > reach ? reach
                                                        : exponent);
        for (size_t k = random_below(2) ? 0 : 1 + random_below(round % 5 ? 3 : 40); k > 0; k--)
            n += put_nearly_one(x + n, precision);
        const int swing = random_below(2) ? reach : 2;
        for (size_t k = random_below(round % 16 ? 8 : 1200); k > 0; k--, n += 2)
            x[n] = ldexp(-1, between(0, swing)), x[n + 1] = (random_below(2) ? 1 : -1) / x[n];
        data_shuffle(x, SB_F64, n);
        if (!type_is_tested(type)) continue;
        for (size_t i = 0; i < n; i++)
            data_put(run, type, i, x[i]);
        check_as_rows_and_columns((question){SB_PROD, type, result, {0}}, run, run, n);
    }
}

TEST(squaring_for_ever_ends_in_nan_and_not_in_a_wrong_answer) {
    sb_product product;
    sb_product_init(&product);
    sb_product_mul(&product, 2);
    for (int k = 0; k < 70; k++) {
        double result;
        sb_product_merge(&product, &product);
        assert_ok(sb_product_round_f64(&product, &result));
        assert_f64(result, k < 9 ? ldexp(1, 2 << k) : k < 59 ? INFINITY : NAN);
    }
    assert_non_null(strstr(sb_last_error(), "2^60"));
}

/* clang-format off */
/* The primes of 2^330 + 1. */
static const double above_a_power[] = {
    5, 13, 41, 61, 397, 1321, 2113, 312709, 4327489, 415878438361, 3630105520141,
    5, 661, 3301, 8581, 391249826881, 12127627350301, 13379250952981};
/* clang-format on */
static const double tie_to_round_down[] = {3, 107, 28059810762433}; /* 2^53 + 1 */

static sb_product product_of(const double *factors, size_t n) {
    sb_product product;
    sb_product_init(&product);
    for (size_t i = 0; i < n; i++)
        sb_product_mul(&product, factors[i]);
    return product;
}

TEST(a_product_just_above_a_tie_remembers_what_it_lost) {
    const size_t n = COUNT(above_a_power);
    const sb_product tie = product_of(tie_to_round_down, 3);
    double result;
    sb_product exact = product_of((double[]){0x1p26 + 1, 0x1p52 - 0x1p26 + 1}, 2); /* 2^78 + 1 */
    sb_product_merge(&exact, &tie);
    assert_ok(sb_product_round_f64(&exact, &result));
    assert_f64(result, 0x1.0000000000001p131);
    for (size_t split = 0; split <= n; split++) {
        sb_product left = product_of(above_a_power, split), total = product_of(NULL, 0);
        sb_product right = product_of(above_a_power + split, n - split);
        sb_product_merge(&left, &tie);
        sb_product_merge(&left, &right);
        sb_product_merge(&total, &left);
        if (sb_product_round_f64(&total, &result) == SB_OK)
            assert_f64(result, 0x1.0000000000001p383);
    }
}

/* A tie times many rows of 1 + 2^-330, in each of which an estimate makes the same error. */
TEST(a_long_product_just_above_a_tie) {
    enum { ROWS = 4096, LENGTH = 48 };
    static double factors[ROWS][LENGTH + 1];
    double result;
    sb_view table = sb_view_matrix(factors, SB_F64, ROWS, LENGTH, LENGTH + 1),
            out = sb_view_scalar(&result, SB_F64);
    for (size_t i = 0; i < LENGTH; i++) {
        factors[0][i] = i < 3 ? tie_to_round_down[i] : 1;
        factors[1][i] = i < COUNT(above_a_power) ? above_a_power[i] : 0x1p-11;
    }
    for (int round = 0; round < 6; round++) {
        data_shuffle(factors[1], SB_F64, LENGTH);
        for (size_t row = 2; row < ROWS; row++)
            memcpy(factors[row], factors[1], sizeof factors[1]);
        EACH_ISA {
            assert_ok(sb_reduce(NULL, SB_PROD, &table, SB_ALL_AXES, &out, NULL));
            assert_f64(result, 0x1p53 + 2);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(any_split_gives_the_exact_product),
        SEEDED(an_array_is_retried_wider_until_it_is_decided),
        SEEDED(rows_far_apart_are_retried_side_by_side),
        SEEDED(a_segment_is_retried_wider_too),
        SEEDED(one_pass_says_so_when_it_cannot_decide),
        SEEDED(exact_ties_round_to_even),
        SEEDED(a_block_of_factors_that_moves_a_tie_less_than_it_rounds),
        SEEDED(products_on_and_beside_ties_of_any_size),
        SEEDED(squaring_for_ever_ends_in_nan_and_not_in_a_wrong_answer),
        SEEDED(a_product_just_above_a_tie_remembers_what_it_lost),
        SEEDED(a_long_product_just_above_a_tie),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
