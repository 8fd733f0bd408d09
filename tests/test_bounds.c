/* Inputs on which an error bound that is too small, or a guard that is missing, changes a bit. */
#include "cpu/kernels/results.h"
#include "steering.h"

#include <math.h>
#include <string.h>

enum { MOST = 6200, STEERING = 6 };

static double x[MOST], y[MOST];

/* The first n of x and y: alone, as rows, as columns, and to the last bit of an accumulator. */
static void check_every_way(sb_op op, sb_type input, sb_type result, size_t n) {
    static double run[2][MOST];
    sb_acc one_by_one = {0};
    for (size_t i = 0; i < n; i++) {
        data_put(run[0], input, i, x[i]), data_put(run[1], input, i, y[i]);
        sb_acc_add_product(&one_by_one, x[i], op == SB_DOT ? y[i] : 1);
    }
    check_as_rows_and_columns((question){op, input, result, {0}}, run[0], run[1], n);
    int64_t exact[SB_ACC_DOT_WORDS], got[SB_ACC_DOT_WORDS];
    assert_ok(sb_acc_to_row(&one_by_one, exact, COUNT(exact)));
    sb_view xs = sb_view_vector(run[0], input, n), ys = sb_view_vector(run[1], input, n);
    EACH_ISA {
        sb_view row = sb_view_vector(memset(got, 0, sizeof got), SB_I64, COUNT(got));
        assert_ok(
            sb_rows_add(test_queue(), &xs, op == SB_DOT ? &ys : NULL, SB_ALL_AXES, &row, NULL));
        assert_memory_equal(got, exact, sizeof got);
    }
}

/* Sets the last STEERING terms so that the result is a tie near 2^exponent, or is just off it. */
static void steer_to_a_tie(sb_op op, sb_type input, sb_type result, size_t n, int exponent) {
    int bits = result == SB_F32 ? 24 : 53, least = result == SB_F32 ? -149 : -1074;
    int ulp = exponent - bits < least ? least : exponent - bits;
    double times = (op == SB_MEAN ? (double)n : 1) * (random_below(2) ? 1 : -1);
    sb_acc excess = {0};
    sb_acc_add_product(&excess, times,
                       as_type(ldexp((double)(random_bits() >> 11), exponent - 53), result));
    sb_acc_add_product(&excess, times / 2, ldexp(1, ulp));
    sb_acc_add_product(&excess, ldexp(between(-2, 2), -between(2, 70)), ldexp(1, ulp));
    for (size_t i = 0; i < n; i++) {
        if (i + STEERING >= n) {
            x[i] = -as_type(sb_acc_round_f64(&excess), input), y[i] = 1;
            if (!isfinite(x[i])) x[i] = 0;
        }
        sb_acc_add_product(&excess, x[i], op == SB_DOT ? y[i] : 1);
    }
}

/* Terms below 2^top. Those that repeat make rounding errors that add up rather than cancel. */
static void fill_terms(sb_type type, bool dot, size_t from, size_t to, int top) {
    int limit = type == SB_F32 ? 126 : 1022, span = random_below(2) ? between(0, 70) : 0;
    size_t period = random_below(2) ? 1 + random_below(3) : MOST, head = from + random_below(40);
    bool signs = random_below(2);
    int moved = dot ? top / 2 + between(-limit, limit) / between(2, 20) : 0;
    for (size_t i = from; i < to; i++) {
        if (i >= head + period) {
            x[i] = x[i - period], y[i] = y[i - period];
            continue;
        }
        int exponent = top - 2 - moved - (i < head && period < MOST ? 0 : between(0, span));
        x[i] = as_type(ldexp(mantissa(), exponent < limit ? exponent : limit), type);
        y[i] = as_type(ldexp(mantissa(), moved < limit ? moved : limit), type);
        if (signs && random_below(2)) x[i] = -x[i];
    }
}

static void steered_rounds(size_t rounds, int shortest, int longest) {
    for (size_t round = 0; round < scaled(rounds); round++) {
        sb_op op = (sb_op[]){SB_SUM, SB_MEAN, SB_DOT, SB_DOT}[round % 4];
        sb_type input = random_below(3) ? SB_F64 : SB_F32;
        sb_type result = random_below(4) ? input : input == SB_F32 ? SB_F64 : SB_F32;
        int edge = input == SB_F32 || result == SB_F32 ? 128 : 1024;
        int top = random_below(2)   ? between(-edge - 30, -edge + 170)
                  : random_below(3) ? between(-40, 40)
                                    : between(edge - 14, edge);
        size_t n = (size_t)between(shortest, longest);
        for (size_t from = 0; from < n; from += 2048) {
            int drift = from == 0 ? 0 : random_below(2) ? between(-12, 3) : between(0, 60);
            fill_terms(input, op == SB_DOT, from, from + 2048 < n ? from + 2048 : n, top - drift);
        }
        steer_to_a_tie(op, input, result, n, top - between(0, random_below(2) ? 8 : 60));
        check_every_way(op, input, result, n);
    }
}

TEST(short_sums_steered_to_a_tie) {
    steered_rounds(4000, STEERING, 20);
    steered_rounds(1000, 20, 200);
}

TEST(long_sums_steered_to_a_tie) {
    steered_rounds(400, 200, MOST);
}

/* One float sets the scale of a split. Running sums are too coarse to take any of the others, which
 * repeat so that their roundings add up. */
TEST(floats_that_a_split_leaves_whole) {
    for (size_t round = 0; round < scaled(test_queue() ? 4 : 200); round++) {
        const sb_op op = (sb_op[]){SB_SUM, SB_DOT, SB_MEAN, SB_DOT}[round % 4];
        const size_t n = (size_t)between(op == SB_DOT ? 512 : 2048, MOST),
                     period = 16 * (1 + random_below(8));
        const int top = random_below(2)   ? 0
                        : random_below(2) ? between(-108, -100)
                                          : between(112, 120);
        for (size_t i = 0; i < n; i++) {
            const bool fresh = i < period && i % 16 == 0;
            const size_t like = i < period ? i - i % 16 : i - period;
            y[i] = fresh ? as_type(op == SB_DOT ? mantissa() : 1, SB_F32) : y[like];
            x[i] = fresh ? as_type(ldexp(mantissa(), top - 20) / y[i], SB_F32) : x[like];
        }
        x[0] = ldexp(1, top), y[0] = 1;
        steer_to_a_tie(op, SB_F32, SB_F32, n, top - (op == SB_MEAN ? 13 : 0));
        check_every_way(op, SB_F32, SB_F32, n);
    }
}

/* A running sum of a split of floats leaves its range, in any round, and the next term undoes that.
 */
TEST(a_float_far_above_the_first_few) {
    for (size_t round = 0; round < scaled(test_queue() ? 2 : 40); round++) {
        const size_t n = (size_t)between(2048, MOST), at = 128 + random_below(n - 256);
        for (size_t i = 0; i < n; i++)
            x[i] = as_type(mantissa() - 1.5, SB_F32), y[i] = 1;
        x[at] = ldexp(random_below(2) ? 1 : -1, between(2, 40)), x[at + (64 << round % 2)] = -x[at];
        check_every_way(round % 4 < 2 ? SB_SUM : SB_DOT, SB_F32, SB_F32, n);
    }
}

static void clear_terms(size_t n) {
    for (size_t i = 0; i < n; i++)
        x[i] = 0, y[i] = 1;
}

TEST(one_bit_at_any_depth_breaks_a_tie) {
    clear_terms(3);
    for (int depth = 54; depth < 260; depth++) {
        x[0] = 1, x[1] = 0x1p-53, x[2] = ldexp(1, -depth);
        check_every_way(SB_SUM, SB_F64, SB_F64, 3);
        x[0] = 3 + 0x1p-51, x[1] = -0x1p-53;
        check_every_way(SB_MEAN, SB_F64, SB_F64, 3);
    }
}

/* No reducer gives it an exact sum of so many bits, so this calls it as it is for one lane. */
TEST(a_mean_whose_remainder_is_rounded_onto_a_tie) {
    size_t decided = 0;
    clear_terms(40);
    for (size_t round = 0; round < scaled(8000); round++) {
        const size_t n = (size_t)between(3, 40);
        const double size = (double)n * (round % 2 ? 1 : ldexp(1, between(-1025, -780)));
        sb_acc sum = {0};
        sb_acc_add_product(&sum, size, mantissa());
        sb_acc_add_product(&sum, size, 0x1p-53);
        sb_acc_add_product(&sum, size / (double)n, ldexp(between(-1, 1), -between(60, 106)));
        for (size_t i = 0; i < 2; i++)
            x[i] = sb_acc_round_f64(&sum), sb_acc_add(&sum, -x[i]);
        const sb_job job = {.op = SB_MEAN, .input = SB_F64, .result = SB_F64, .length = n};
        double mean;
        if (!results_conclude((estimate){x[0], x[1], 0}, &job, NULL, &mean, 0, 1)) continue;
        assert_int_equal(bits64(mean),
                         oracle_array((question){SB_MEAN, SB_F64, SB_F64, {0}}, x, NULL, n));
        decided++;
    }
    assert_true(decided > 0);
}

/* Terms of one size add up exactly. The last puts the mean on a tie, or one unit from it. */
TEST(exact_sums_whose_mean_is_beside_a_tie) {
    for (size_t round = 0; round < scaled(1500); round++) {
        const size_t n = (size_t)between(2, round % 8 ? 12 : 140);
        const int unit =
            round % 3 ? between(-1074, round % 3 == 1 ? -1040 : -900) : between(-60, 950);
        const int bits = random_below(2) ? 53 : between(1, 52), sign = random_below(2) ? 1 : -1;
        const uint64_t mean = random_bits() >> (64 - bits), scale = 1 << between(0, 2);
        int64_t rest = (int64_t)((2 * mean + 1) * scale * n / 2) + between(-1, 1);
        clear_terms(n);
        for (size_t i = 0; i < n; i++) {
            const double term = (double)(i + 2 < n ? rest / (int64_t)(n - i) : rest);
            x[i] = ldexp(sign * term, unit), rest -= (int64_t)term;
        }
        check_every_way(SB_MEAN, SB_F64, SB_F64, n);
    }
}

TEST(presums_of_a_long_line_lose_nothing) {
    static float terms[70000];
    for (int gap = 20; type_is_tested(SB_F32) && gap < 32; gap++) {
        const size_t place = random_below(128);
        const float small = ldexpf(1 + 0x1p-23F, -gap);
        double sum;
        for (size_t i = 0; i < 128; i++) {
            terms[i] = i == place ? small : 2 - 0x1p-23F;
            terms[128 + i] = i == place ? 0 : -terms[i];
        }
        const sb_view line = sb_view_vector(terms, SB_F32, COUNT(terms));
        const sb_view out = sb_view_scalar(&sum, SB_F64);
        check_views((question){SB_SUM, SB_F32, SB_F64, {0}}, &line, NULL, SB_ALL_AXES, &out);
    }
}

TEST(presums_whose_length_is_not_a_power_of_two) {
    for (size_t n = 7; n < 128; n = 2 * n + 1) {
        for (int gap = 16; gap < 30; gap++) {
            for (sb_type type = SB_F32; type <= SB_F64; type++) {
                double ulp = type == SB_F32 ? 0x1p-23 : 0x1p-52;
                for (size_t i = 0; i < n; i++)
                    x[i] = i ? 2 - ulp : ldexp(1 + ulp, -gap);
                check_every_way(SB_SUM, type, type, n);
            }
        }
    }
}

/* Large floats fill the top of each column and cancel below, which leaves the one small term. */
TEST(presums_down_a_wide_table_lose_nothing) {
    enum { ROWS = 200, PITCH = 1024 };
    static float table[ROWS * PITCH], sums[PITCH];
    for (size_t round = 0; round < scaled(24) && type_is_tested(SB_F32); round++) {
        const size_t half = round % 2 ? 64 : 9 + random_below(90), width = 256 + random_below(300);
        const size_t pitch = round % 3 ? width : PITCH;
        for (size_t j = 0, depth = 0; j < width; j++) {
            if (j % 16 == 0) depth = 20 + random_below(8);
            for (size_t i = 0; i < 2 * half; i++)
                table[i * pitch + j] = i < half ? 0x1.fffffep0f : -0x1.fffffep0f;
            const size_t small = random_below(half);
            table[small * pitch + j] = ldexpf(0x1.000002p0f, -(int)depth);
            table[(half + small) * pitch + j] = 0;
        }
        sb_view terms = sb_view_matrix(table, SB_F32, 2 * half, width, (ptrdiff_t)pitch);
        sb_view out = sb_view_vector(sums, SB_F32, width);
        check_views((question){round % 4 < 3 ? SB_SUM : SB_MEAN, SB_F32, SB_F32, {0}}, &terms, NULL,
                    SB_AXIS(0), &out);
    }
}

TEST(what_underflows_inside_a_dot_still_counts) {
    clear_terms(200);
    for (int exponent = -1020; exponent < -940; exponent++) { /* the error of a product */
        x[0] = -ldexp(1 + 0x1p-52, exponent), y[0] = 1 + 0x1p-52;
        x[1] = ldexp(1 + 0x1p-51, exponent);
        check_every_way(SB_DOT, SB_F64, SB_F64, 2);
    }
    x[0] = y[0] = 1, x[1] = 0x1p-600, y[1] = 0x1p-600; /* a whole product */
    check_every_way(SB_DOT, SB_F64, SB_F64, 2);
    x[0] = 0x1p-80, x[1] = 0x1p-104, y[1] = 1, x[2] = 0x1p-140; /* the squares in a bound */
    check_every_way(SB_DOT, SB_F32, SB_F32, 200);
}

TEST(a_dot_that_underflows_has_the_sign_of_its_least_product) {
    for (int sign = -1; sign <= 1; sign += 2) {
        for (size_t i = 0; i < 5; i++) {
            x[i] = ldexp(mantissa(), -500), y[i] = sign * ldexp(mantissa(), -600 - 110 * (int)i);
            if (i < 4) x[8 - i] = -x[i], y[8 - i] = y[i];
        }
        check_every_way(SB_DOT, SB_F64, SB_F64, 9);
    }
}

/* Stretches whose terms underflow, overflow or do neither, and have so few bits that many results
 * are ties or zero. Some stretches cancel. */
TEST(stretches_at_each_end_of_the_range) {
    const int ends[] = {-1076, -1076, -1030, -1130, -810, 0, 795, 1017, 1040};
    for (size_t round = 0; round < scaled(600); round++) {
        const sb_op op = (sb_op[]){SB_SUM, SB_MEAN, SB_DOT}[round % 3];
        const size_t n = (size_t)between(1, round % 7 ? 20 : 700);
        for (size_t from = 0, to; from < n; from = to) {
            to = random_below(2) ? n : from + 1 + random_below(n - from);
            const int end = ends[random_below(COUNT(ends) - (op != SB_DOT))];
            const int moved = op == SB_DOT ? end / 2 + between(-480, 480) * between(0, 1) : 0;
            const bool cancels = random_below(2), few_bits = random_below(3);
            for (size_t i = from; i < to; i++) {
                x[i] = ldexp(between(-7, 7) * (few_bits ? 1 : mantissa()), end + 2 - moved);
                y[i] = op == SB_DOT ? ldexp(few_bits ? 1 : mantissa(), moved) : 1;
                if (cancels && (i - from) % 2) x[i] = -x[i - 1], y[i] = y[i - 1];
            }
        }
        check_every_way(op, SB_F64, round % 11 ? SB_F64 : SB_F32, n);
    }
}

/* The lanes of one run merge in different orders, so that only some of them lose a bit. */
TEST(tiny_terms_that_only_some_lanes_decide) {
    const double tie_and_more[] = {-0x1p-988,  0x1p-988,  -0x1p-988,         -0x1.00000008p-1038,
                                   -0x1p-1041, -0x1p-935, 0x1.00000008p-1038};
    clear_terms(COUNT(tie_and_more));
    memcpy(x, tie_and_more, sizeof tie_and_more);
    for (size_t round = 0; round < scaled(200); round++) {
        check_every_way(SB_SUM, SB_F64, SB_F64, COUNT(tie_and_more));
        data_shuffle(x, SB_F64, COUNT(tie_and_more));
    }
}

/* The two large terms go to one running sum, whatever the number of lanes. */
TEST(a_subnormal_mean_rounds_up_to_a_normal_float) {
    float terms[] = {0x1p-126F, 0x1p-126F, 0x1p-126F, 0x1p-126F - 0x1p-149F}, means[2];
    sb_view twice = sb_view_matrix(terms, SB_F32, 2, 4, 0), out = sb_view_vector(means, SB_F32, 2);
    check_views((question){SB_MEAN, SB_F32, SB_F32, {0}}, &twice, NULL, SB_AXIS(1), &out);
}

TEST(a_running_sum_leaves_its_range_and_comes_back) {
    for (int exponent = 8; exponent < 48; exponent += 3) {
        for (size_t i = 0; i < 4096; i++)
            x[i] = mantissa(), y[i] = 1;
        x[2300] = ldexp(mantissa(), exponent), x[2300 + 96] = -x[2300];
        check_every_way(SB_SUM, SB_F64, SB_F64, 4096);
        check_every_way(SB_DOT, SB_F64, SB_F64, 4096);
    }
}

TEST(running_sums_that_stay_in_range_but_add_up_to_too_much) {
    for (int growth = 2; growth < 40; growth++) {
        for (size_t i = 0; i < 4096; i++)
            x[i] = mantissa() * (i < 2048 ? 1 : growth), y[i] = 1;
        check_every_way(SB_SUM, SB_F64, SB_F64, 4096);
        check_every_way(SB_DOT, SB_F64, SB_F64, 4096);
    }
}

TEST(one_small_product_among_large_ones) {
    clear_terms(2048);
    for (int gap = 26; gap < 40; gap++) {
        for (size_t i = 0; i < 2048; i++)
            x[i] = i ? 1 + 0x1p-41 - 0x1p-52 : ldexp(1 + 0x1p-52, -gap);
        check_every_way(SB_DOT, SB_F64, SB_F64, 2048);
    }
}

/* The small products make the block wide, and the large ones all round by nearly half an ulp. */
TEST(the_errors_of_products_fill_their_first_level) {
    for (size_t round = 0; round < scaled(20); round++) {
        const double a = 2 - mantissa() / 16, side = round % 2 ? 1 : -1;
        for (size_t i = 0; i < 1024; i++) {
            x[i] = i % 8 ? a : ldexp(mantissa(), -50);
            do
                y[i] = 2 - mantissa() / 16;
            while (side * fma(a, y[i], -a * y[i]) < 0x1.cp-53);
        }
        check_every_way(SB_DOT, SB_F64, SB_F64, 1024);
    }
}

TEST(a_block_of_tiny_products_beside_one_that_is_not) {
    clear_terms(2100);
    for (int exponent = -900; exponent < -830; exponent += 3) {
        x[0] = 0x1p-892, x[2099] = ldexp(1.5, exponent);
        check_every_way(SB_DOT, SB_F64, SB_F64, 2100);
    }
}

TEST(an_infinity_does_not_settle_a_dot_that_was_abandoned) {
    clear_terms(6000);
    x[0] = INFINITY, x[3000] = 0x1p1023, x[5999] = -INFINITY;
    check_every_way(SB_DOT, SB_F64, SB_F64, 6000);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(short_sums_steered_to_a_tie),
        SEEDED(long_sums_steered_to_a_tie),
        SEEDED(floats_that_a_split_leaves_whole),
        SEEDED(a_float_far_above_the_first_few),
        SEEDED(one_bit_at_any_depth_breaks_a_tie),
        SEEDED(a_mean_whose_remainder_is_rounded_onto_a_tie),
        SEEDED(exact_sums_whose_mean_is_beside_a_tie),
        SEEDED(presums_whose_length_is_not_a_power_of_two),
        SEEDED(presums_of_a_long_line_lose_nothing),
        SEEDED(presums_down_a_wide_table_lose_nothing),
        SEEDED(what_underflows_inside_a_dot_still_counts),
        SEEDED(a_dot_that_underflows_has_the_sign_of_its_least_product),
        SEEDED(stretches_at_each_end_of_the_range),
        SEEDED(tiny_terms_that_only_some_lanes_decide),
        SEEDED(a_subnormal_mean_rounds_up_to_a_normal_float),
        SEEDED(a_running_sum_leaves_its_range_and_comes_back),
        SEEDED(running_sums_that_stay_in_range_but_add_up_to_too_much),
        SEEDED(one_small_product_among_large_ones),
        SEEDED(the_errors_of_products_fill_their_first_level),
        SEEDED(a_block_of_tiny_products_beside_one_that_is_not),
        SEEDED(an_infinity_does_not_settle_a_dot_that_was_abandoned),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
