/* The accumulator: adding, merging, rounding, and its portable row. */
#include "check.h"
#include "steering.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void check_holds(const sb_acc *acc, sb_op op, sb_type type, const void *x, const void *y,
                        size_t n, bool skip_nan) {
    question q = {op, type, SB_F64, {.skip_nan = skip_nan}};
    assert_int_equal(bits64(sb_acc_round_f64(acc)), oracle_array(q, x, y, n));
    q.result = SB_F32;
    assert_int_equal(bits32(sb_acc_round_f32(acc)), oracle_array(q, x, y, n));
    if (!is_float(type)) {
        assert_int_equal(sb_acc_wrap_u64(acc),
                         oracle_array((question){op, type, SB_U64, {0}}, x, y, n));
    }
    if (!skip_nan) assert_int_equal(sb_acc_count(acc), n);
    if (op == SB_DOT) return;
    q.op = SB_MEAN;
    assert_int_equal(bits32(sb_acc_mean_f32(acc)), oracle_array(q, x, y, n));
    q.result = SB_F64;
    assert_int_equal(bits64(sb_acc_mean_f64(acc)), oracle_array(q, x, y, n));
}

/* By one of the three ways that there are. */
static void add_somehow(sb_acc *acc, sb_type type, const void *x, const void *y, size_t n,
                        bool skip_nan) {
    size_t way = skip_nan ? 0 : random_below(type == SB_F64 ? 3 : 2);
    sb_view xs = sb_view_vector(x, type, n), ys = sb_view_vector(y, type, n);
    if (way == 0) assert_ok(sb_acc_add_view(acc, &xs, y ? &ys : NULL, skip_nan));
#define ADD(t, T, id, ...)      \
    if (way == 1 && type == id) \
        y ? sb_acc_add_dot(acc, (const T *)x, y, n) : sb_acc_add_array(acc, (const T *)x, n);
    SB_TYPES(ADD)
    for (size_t i = 0; way == 2 && i < n; i++) {
        y ? sb_acc_add_product(acc, ((const double *)x)[i], ((const double *)y)[i])
          : sb_acc_add(acc, ((const double *)x)[i]);
    }
}

enum { LONGEST = 7000 };

/* The parts are merged directly and as rows; both must hold the exact sum, and have the same row.
 */
static void check_random_split(sb_type type, size_t n, bool dot) {
    size_t size = sb_type_size(type),
           words = dot || random_below(2) ? SB_ACC_DOT_WORDS : SB_ACC_SUM_WORDS;
    static union {
        float f32;
        double f64;
    } room[2 * LONGEST];
    char *x = (char *)room, *y = x + n * size;
    data_fill(x, type, n, (data_kind)random_below(DATA_KIND_COUNT));
    random_below(2) ? data_fill_partner(y, x, type, n)
                    : data_fill(y, type, n, (data_kind)random_below(DATA_KIND_COUNT));
    bool skip_nan = random_below(4) == 0;
    int64_t total[SB_ACC_DOT_WORDS] = {0}, row[SB_ACC_DOT_WORDS];
    sb_acc merged, running, from_rows, part;
    sb_acc_init(&merged), sb_acc_init(&running);
    for (size_t at = 0, length; at < n; at += length) {
        length = random_below(n - at + 1);
        sb_acc_init(&part);
        add_somehow(&part, type, x + at * size, dot ? y + at * size : NULL, length, skip_nan);
        add_somehow(&running, type, x + at * size, dot ? y + at * size : NULL, length, skip_nan);
        sb_acc_merge(&merged, &part);
        assert_ok(sb_acc_to_row(&part, row, words));
        for (size_t k = 0; k < words; k++)
            total[k] += row[k];
    }
    assert_ok(sb_acc_from_row(&from_rows, total, words));
    check_holds(&merged, dot ? SB_DOT : SB_SUM, type, x, y, n, skip_nan);
    assert_ok(sb_acc_to_row(&merged, total, words));
    assert_ok(sb_acc_to_row(&from_rows, row, words));
    assert_memory_equal(row, total, words * sizeof *row);
    assert_ok(sb_acc_to_row(&running, row, words));
    assert_memory_equal(row, total, words * sizeof *row);
}

TEST(any_split_gives_the_same_sum_and_the_same_row) {
    EACH_ISA for (size_t round = 0; round < scaled(2000); round++) {
        sb_type type = round % 4 == 0   ? (sb_type)random_below(SB_F32)
                       : round % 4 == 1 ? SB_F32
                                        : SB_F64;
        force_threads(random_below(4) ? 1 : 3);
        check_random_split(type, random_below(random_below(6) ? 40 : LONGEST), random_below(2));
    }
}

/* Rounding shows 53 bits. Taking the terms away again, one at a time, shows all of them. */
static void check_every_bit(const double *x, const double *y, size_t n) {
    sb_acc sum = {0}, dot = {0};
    sb_acc_add_array(&sum, x, n);
    sb_acc_add_dot(&dot, x, y, n);
    for (size_t i = 0; i < n; i++)
        sb_acc_add(&sum, -x[i]), sb_acc_add_product(&dot, -x[i], y[i]);
    sb_acc_merge(&dot, &sum);
    int64_t row[SB_ACC_DOT_WORDS], zero[SB_ACC_DIGITS] = {0};
    assert_ok(sb_acc_to_row(&dot, row, SB_ACC_DOT_WORDS));
    assert_memory_equal(row + 5, zero, sizeof zero);
}

TEST(an_array_adds_exactly_what_its_elements_do) {
    enum { N = 40000 };
    double *x = malloc(N * sizeof *x), *y = malloc(N * sizeof *y);
    EACH_ISA for (data_kind kind = 0; kind < DATA_special; kind++) {
        size_t n = scaled(N / 2) + random_below(N / 2);
        n = n < N ? n : N;
        data_fill(x, SB_F64, n, kind);
        data_fill(y, SB_F64, n, kind);
        check_every_bit(x, y, n);
    }
    free(x);
    free(y);
}

/* Most terms have one sign and are nearly as large as they can be, and some lie a distance below.
 * The largest are anywhere, or beside either end of the range. */
TEST(blocks_of_every_span_lose_nothing) {
    static double x[4096], y[COUNT(x)];
    EACH_ISA for (size_t round = 0; round < scaled(1500); round++) {
        const size_t n = ((size_t)1 << random_below(13)) - random_below(2);
        const size_t span = 1 + random_below(round % 2 ? 420 : 90), rare = 1 + random_below(200);
        int top[2];
        for (int k = 0; k < 2; k++) {
            const int tops[] = {0, (int)random_below(2098) - 1074, (int)random_below(150) - 1074,
                                1023 - (int)random_below(50)};
            top[k] = tops[random_below(COUNT(tops))];
        }
        for (size_t i = 0; i < n; i++) {
            const int below = random_below(rare) ? 0 : (int)random_below(span);
            x[i] = ldexp(2 - ldexp(mantissa(), -(int)(round % 53)) / 2 - 0x1p-52, top[0] - below);
            y[i] = ldexp(round % 3 ? 2 - 0x1p-52 : mantissa(), top[1]);
            if (random_below(50) == 0) x[i] = 0;
        }
        check_every_bit(x, y, n);
    }
}

/* Most products are nearly as large as they can be, and a few lie a distance below, are zero, or
 * underflow as floats. */
TEST(dots_of_floats_lose_nothing) {
    static float x[2100], y[COUNT(x)];
    EACH_ISA for (size_t round = 0; round < scaled(600); round++) {
        const size_t n = 1 + random_below(round % 2 ? 100 : COUNT(x)), rare = 1 + random_below(500);
        const int top = round % 3 ? between(-80, -35) : between(-10, 64);
        const int span = random_below(8) ? between(0, 30) : 80;
        sb_acc whole = {0}, each = {0};
        for (size_t i = 0; i < n; i++) {
            x[i] = (float)ldexp(2 - mantissa() / 16, top - (random_below(rare) ? 0 : span));
            y[i] = round % 5 || random_below(9) ? (float)ldexp(2 - mantissa() / 16, top) : -0.0F;
            sb_acc_add_product(&each, x[i], y[i]);
        }
        sb_acc_add_dot(&whole, x, y, n);
        int64_t got[SB_ACC_DOT_WORDS], wanted[SB_ACC_DOT_WORDS];
        assert_ok(sb_acc_to_row(&whole, got, COUNT(got)));
        assert_ok(sb_acc_to_row(&each, wanted, COUNT(wanted)));
        assert_memory_equal(got, wanted, sizeof got);
    }
}

TEST(single_terms_of_each_type_are_exact) {
    const sb_type types[] = {SB_F64, SB_F32, SB_I64, SB_U64};
    for (size_t round = 0; round < COUNT(types) * DATA_KIND_COUNT; round++) {
        sb_type type = types[round % COUNT(types)];
        union {
            double f64[1100];
            float f32[1100];
            int64_t i64[1100];
            uint64_t u64[1100];
        } x;
        size_t n = 1 + random_below(COUNT(x.f64));
        data_fill(&x, type, n, (data_kind)(round / COUNT(types)));
        sb_acc plus = {0}, minus = {0};
        for (size_t i = 0; i < n; i++) {
            if (type == SB_F64) sb_acc_add(&plus, x.f64[i]), sb_acc_sub(&minus, -x.f64[i]);
            if (type == SB_F32) sb_acc_add_f32(&plus, x.f32[i]), sb_acc_sub_f32(&minus, -x.f32[i]);
            if (type == SB_I64) sb_acc_add_i64(&plus, x.i64[i]), sb_acc_sub_i64(&minus, x.i64[i]);
            if (type == SB_U64) sb_acc_add_u64(&plus, x.u64[i]), sb_acc_sub_u64(&minus, x.u64[i]);
        }
        uint64_t wanted = oracle_array((question){SB_MEAN, type, SB_F64, {0}}, &x, NULL, n);
        assert_int_equal(bits64(sb_acc_mean_f64(&plus)), wanted);
        if (is_float(type)) assert_int_equal(bits64(sb_acc_mean_f64(&minus)), wanted);
        sb_acc_merge(&minus, &plus);
        if (!is_float(type)) assert_f64(sb_acc_round_f64(&minus), 0);
    }
}

TEST(a_row_has_room_for_2_to_the_30_merges) {
    const double values[] = {DBL_MAX, -DBL_MAX, 0x1.fffffffffffffp52, -0x1p-1074};
    for (size_t v = 0; v < COUNT(values); v++) {
        sb_acc acc = {0};
        int64_t row[SB_ACC_SUM_WORDS];
        sb_acc_add(&acc, values[v]);
        assert_ok(sb_acc_to_row(&acc, row, COUNT(row)));
        for (size_t k = 0; k < COUNT(row); k++)
            assert_false(__builtin_mul_overflow(row[k], 1 << 30, &row[k]));
        assert_ok(sb_acc_from_row(&acc, row, COUNT(row)));
        assert_int_equal(sb_acc_count(&acc), 1 << 30);
        assert_f64(sb_acc_mean_f64(&acc), values[v]);
    }
}

TEST(the_largest_terms_fit_2_to_the_62_times_and_then_it_is_nan) {
    sb_acc sum = {0}, up = {0}, down = {0};
    int64_t row[SB_ACC_DOT_WORDS];
    sb_acc_add(&sum, -DBL_MAX);
    sb_acc_add_product(&up, DBL_MAX, DBL_MAX);
    sb_acc_add_product(&down, DBL_MAX, -DBL_MAX);
    for (int k = 0; k < 61; k++)
        sb_acc_merge(&sum, &sum), sb_acc_merge(&up, &up), sb_acc_merge(&down, &down);
    assert_f64(sb_acc_round_f64(&down), -INFINITY);
    assert_ok(sb_acc_to_row(&up, row, SB_ACC_DOT_WORDS));
    assert_ok(sb_acc_from_row(&up, row, SB_ACC_DOT_WORDS));
    sb_acc_add(&up, 0x1p-1074);
    sb_acc_merge(&up, &down);
    assert_f64(sb_acc_round_f64(&up), 0x1p-1074);

    sb_acc_merge(&sum, &sum);
    assert_ok(sb_acc_to_row(&sum, row, SB_ACC_SUM_WORDS));
    assert_ok(sb_acc_from_row(&sum, row, SB_ACC_SUM_WORDS));
    assert_f64(sb_acc_mean_f64(&sum), -DBL_MAX);
    sb_acc_merge(&sum, &sum);
    assert_f64(sb_acc_round_f64(&sum), NAN);
    assert_non_null(strstr(sb_last_error(), "2^63"));
}

TEST(an_array_past_the_limit_is_nan_on_any_number_of_threads) {
    const double ones[] = {1, 1, 1, 1, 1, 1};
    const int64_t row[SB_ACC_SUM_WORDS] = {INT64_MAX - 5, 0, 0, 0, 1};
    for (int threads = 1; threads <= 2; threads++) {
        force_threads(threads);
        sb_acc full, past;
        assert_ok(sb_acc_from_row(&full, row, COUNT(row)));
        past = full;
        sb_acc_add_array(&full, ones, 5);
        assert_f64(sb_acc_round_f64(&full), 5);
        sb_view six = sb_view_vector(ones, SB_F64, 6);
        check_refusal(sb_acc_add_view(&past, &six, NULL, false), SB_ERR_RANGE, "2^63");
        assert_f64(sb_acc_round_f64(&past), NAN);
    }
}

TEST(products_far_below_the_smallest_double_still_count) {
    sb_acc acc = {0};
    sb_acc_add_product(&acc, 0x1p-1074, -0x1p-1074);
    assert_f64(sb_acc_round_f64(&acc), -0.0);
    assert_int_equal(sb_acc_wrap_u64(&acc), UINT64_MAX);
    sb_acc_add(&acc, 1 + 0x1p-52);
    sb_acc_add(&acc, 0x1p-53);
    assert_f64(sb_acc_round_f64(&acc), 1 + 0x1p-52);
    int64_t row[SB_ACC_SUM_WORDS] = {7};
    check_refusal(sb_acc_to_row(&acc, row, COUNT(row)), SB_ERR_RANGE, "SB_ACC_DOT_WORDS");
    assert_int_equal(row[0], 7);
}

TEST(a_strided_view_is_added_without_its_gaps) {
    const float table[] = {1, 2, NAN, 4, 8, NAN, 16, 32};
    sb_view view = sb_view_matrix(table, SB_F32, 3, 2, 3),
            shorter = sb_view_matrix(table, SB_F32, 2, 2, 3);
    sb_acc acc = {0};
    assert_ok(sb_acc_add_view(&acc, &view, NULL, false));
    check_refusal(sb_acc_add_view(&acc, &view, &shorter, false), SB_ERR_ARGUMENT, "axis 0");
    assert_f64(sb_acc_mean_f64(&acc), 10.5);
}

TEST(a_damaged_row_is_refused_and_the_accumulator_kept) {
    const struct {
        size_t word;
        int64_t value;
    } damage[] = {{0, -1},         {0, 0},   {1, 2},
                  {2, -1},         {4, 0},   {60, INT64_MIN},
                  {60, INT64_MAX}, {137, 2}, {138, INT64_C(1) << 62}};
    sb_acc acc = {0};
    sb_acc_add(&acc, 3);
    int64_t row[SB_ACC_DOT_WORDS];
    for (size_t k = 0; k < COUNT(damage); k++) {
        assert_ok(sb_acc_to_row(&acc, row, COUNT(row)));
        row[damage[k].word] = damage[k].value;
        check_refusal(sb_acc_from_row(&acc, row, COUNT(row)), SB_ERR_FORMAT, "damaged");
        assert_f64(sb_acc_round_f64(&acc), 3);
    }
    check_refusal(sb_acc_from_row(&acc, row, 100), SB_ERR_ARGUMENT, "not 100");
}

TEST(skipped_nans_are_not_minus_zeros) {
    const double terms[] = {1e300, 1e-300, -1e300, -1e-300, NAN, NAN, NAN, NAN};
    sb_view view = sb_view_vector(terms, SB_F64, COUNT(terms));
    EACH_ISA {
        sb_acc acc = {0};
        assert_ok(sb_acc_add_view(&acc, &view, NULL, true));
        assert_f64(sb_acc_round_f64(&acc), 0.0);
    }
}

TEST(digits_are_carried_before_they_overflow) {
    for (int exponent = 0; exponent < 32; exponent++) {
        double term = ldexp(2 - 0x1p-52, exponent);
        sb_acc added = {0}, part = {0}, merged = {0};
        for (int i = 0; i < 8192; i++)
            sb_acc_add(&added, term);
        for (int i = 0; i < 256; i++)
            sb_acc_add(&part, term);
        for (int i = 0; i < 32; i++)
            sb_acc_merge(&merged, &part);
        assert_f64(sb_acc_round_f64(&added), 8192 * term);
        assert_f64(sb_acc_round_f64(&merged), 8192 * term);
    }
}

TEST(a_row_holds_no_more_than_its_count_allows) {
    int64_t row[SB_ACC_DOT_WORDS] = {[0] = 1, [4] = 1, [SB_ACC_DOT_WORDS - 2] = 1}; /* 2^2048 */
    sb_acc acc;
    check_refusal(sb_acc_from_row(&acc, row, COUNT(row)), SB_ERR_FORMAT, "disagree");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(any_split_gives_the_same_sum_and_the_same_row),
        SEEDED(an_array_adds_exactly_what_its_elements_do),
        SEEDED(blocks_of_every_span_lose_nothing),
        SEEDED(dots_of_floats_lose_nothing),
        SEEDED(single_terms_of_each_type_are_exact),
        SEEDED(a_row_has_room_for_2_to_the_30_merges),
        SEEDED(the_largest_terms_fit_2_to_the_62_times_and_then_it_is_nan),
        SEEDED(an_array_past_the_limit_is_nan_on_any_number_of_threads),
        SEEDED(products_far_below_the_smallest_double_still_count),
        SEEDED(a_strided_view_is_added_without_its_gaps),
        SEEDED(a_damaged_row_is_refused_and_the_accumulator_kept),
        SEEDED(skipped_nans_are_not_minus_zeros),
        SEEDED(digits_are_carried_before_they_overflow),
        SEEDED(a_row_holds_no_more_than_its_count_allows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
