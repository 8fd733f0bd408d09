/* Prefix sums in which an error bound that is too small, or a missing guard, changes a bit. */
#include "layout.h"
#include "prefixes.h"
#include "scans.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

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

/* A huge float comes and goes, and with it what the estimate has lost beneath it. That leaves a sum
 * that is some way from a tie, and an error that reaches across it. */
TEST(columns_of_floats_that_lose_more_than_is_left) {
    enum { ROWS = 8, COLUMNS = 32 };
    float x[ROWS][COLUMNS], out[ROWS][COLUMNS];
    const sb_view xs = sb_view_matrix(x, SB_F32, ROWS, COLUMNS, COLUMNS),
                  outs = sb_view_matrix(out, SB_F32, ROWS, COLUMNS, COLUMNS);
    if (!type_is_tested(SB_F32)) skip();
    for (int depth = 40; depth < 54; depth++) {
        const float lost = ldexpf(1, -depth), middle = 0x1p56F * lost;
        const float column[ROWS] = {0x1p100F, middle, 2 * lost, -middle,
                                    0x1p-24F, -lost,  1,        -0x1p100F};
        for (size_t i = 0; i < (size_t)ROWS * COLUMNS; i++)
            x[i / COLUMNS][i % COLUMNS] = column[i / COLUMNS];
        check_scan((scan_question){{SB_SUM, SB_F32, SB_F32, {0}}, SB_INCLUSIVE, 0}, &xs, &outs,
                   false);
    }
}

/* Each column has a tiny float, and later, perhaps in another band, two whose sum is a tie. */
TEST(columns_of_floats_whose_sums_just_outgrow_a_double) {
    enum { ROWS = 300, COLUMNS = 33 };
    static float x[ROWS][COLUMNS], out[ROWS][COLUMNS];
    const sb_view xs = sb_view_matrix(x, SB_F32, ROWS, COLUMNS, COLUMNS),
                  outs = sb_view_matrix(out, SB_F32, ROWS, COLUMNS, COLUMNS);
    if (!type_is_tested(SB_F32)) skip();
    for (size_t round = 0; round < scaled(20); round++) {
        memset(x, 0, sizeof x);
        for (size_t j = round % 3; j < COLUMNS; j += 1 + random_below(20)) {
            const size_t first = random_below(ROWS - 3),
                         last = first + 2 + random_below(ROWS - 2 - first);
            const float small = ldexpf(1, -(int)(20 + random_below(20)));
            x[first][j] = small * (1 + 0x1p-23F), x[first + 1][j] = -small;
            if (last + 1 < ROWS) x[last][j] = 1, x[last + 1][j] = 0x1p-24F;
        }
        check_scan((scan_question){{SB_SUM, SB_F32, SB_F32, {0}}, SB_INCLUSIVE, 0}, &xs, &outs,
                   false);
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

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(errors_that_pile_up_before_a_tie),
        SEEDED(a_carry_of_three_sizes),
        SEEDED(terms_of_every_size_beside_ties),
        SEEDED(a_small_rest_is_carried_far),
        SEEDED(columns_that_lose_a_little),
        SEEDED(columns_of_floats_that_lose_more_than_is_left),
        SEEDED(columns_of_floats_whose_sums_just_outgrow_a_double),
        SEEDED(short_lines_at_the_edge_of_a_narrow_range),
        SEEDED(every_short_line_of_special_values),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
