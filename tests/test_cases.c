/* Inputs that other numerical libraries have got wrong, with the right answers. */
#include "check.h"

#include <math.h>
#include <stdlib.h>

#define DOUBLES(...) ((double[]){__VA_ARGS__})
#define ON(op, ...) of_doubles(op, DOUBLES(__VA_ARGS__), NULL, COUNT(DOUBLES(__VA_ARGS__)))

static double of_doubles(sb_op op, const double *x, const double *y, size_t n) {
    double result;
    store_bits(&result, SB_F64, host_call(op, SB_F64, x, y, n));
    return result;
}

TEST(small_sums) {
    EACH_ISA {
        assert_f64(ON(SB_SUM, 9.56361e43, 1, -9.56361e43), 1);
        assert_f64(ON(SB_SUM, 0x1p53, 1, 1, 0), 9007199254740994);
        assert_f64(ON(SB_MEAN, 0x1p53, 1, 1, 0), 2251799813685248.5);
        assert_f64(ON(SB_SUM, 1, -2), -1);
        assert_f64(ON(SB_SUM, 1e308, 1e308, -1e308), 1e308);
        assert_f64(ON(SB_SUM, 2.5392, 0.4608, -3), 0x1p-53);
        assert_f64(ON(SB_SUM, -2.9e20, 1, 2.9e20), 1);
        assert_f64(ON(SB_SUM, INFINITY, 10), INFINITY);
        assert_f64(ON(SB_SUM, -NAN, 1), NAN);
        assert_f64(
            of_doubles(SB_DOT, DOUBLES(1 + 0x1p-27, -1), DOUBLES(1 + 0x1p-27, 1 + 0x1p-26), 2),
            0x1p-54);
    }
}

TEST(zeros_and_empty_arrays) {
    EACH_ISA {
        assert_f64(of_doubles(SB_SUM, NULL, NULL, 0), 0.0);
        assert_f64(of_doubles(SB_PROD, NULL, NULL, 0), 1);
        assert_f64(of_doubles(SB_MEAN, NULL, NULL, 0), NAN);
        assert_f64(of_doubles(SB_MAX, NULL, NULL, 0), -INFINITY);
        assert_int_equal(sb_min_i16(NULL, 0), INT16_MAX);
        assert_int_equal(sb_argmin_f64(NULL, 0), -1);
        assert_string_equal(sb_last_error(), "argmin of no elements has no index");
        assert_f64(ON(SB_SUM, -0.0, -0.0), -0.0);
        assert_f64(ON(SB_SUM, -1, 1), 0.0);
        assert_f64(ON(SB_MEAN, -0x1p-1074, 0, 0), -0.0);
        assert_f64(of_doubles(SB_DOT, DOUBLES(1e308), DOUBLES(-0.0), 1), -0.0);
        assert_f64(of_doubles(SB_DOT, DOUBLES(INFINITY), DOUBLES(0), 1), NAN);
    }
}

TEST(a_product_of_integers_is_never_minus_zero) {
    int8_t zeros[2] = {0}, negatives[] = {-1, -2};
    double dots[2];
    sb_view x = sb_view_vector(zeros, SB_I8, 2), y = sb_view_vector(negatives, SB_I8, 2),
            out = sb_view_vector(dots, SB_F64, 2);
    check_views((question){SB_DOT, SB_I8, SB_F64, {0}}, &x, &y, 0, &out);
}

TEST(extrema) {
    double ones[20];
    float infinities[10];
    for (size_t i = 0; i < 20; i++)
        ones[i] = 1, infinities[i / 2] = INFINITY;
    EACH_ISA {
        assert_int_equal(host_call(SB_ARGMAX, SB_F64, ones, NULL, 20), 0);
        assert_int_equal(host_call(SB_MIN, SB_F32, infinities, NULL, 10), bits32(INFINITY));
        assert_f64(ON(SB_MIN, -0.0, 0.0), -0.0);
        assert_f64(ON(SB_MIN, 0.0, -0.0), -0.0);
        assert_f64(ON(SB_MAX, -0.0, 0.0), 0.0);
        assert_f64(ON(SB_MAX, 0.0, -0.0), 0.0);
    }
}

TEST(the_chunk_size_does_not_change_a_sum) {
    const size_t n = (size_t)128 * 128 * 128, chunks[] = {100, 4096, 99991, n};
    double *x = malloc(n * sizeof *x);
    for (size_t i = 0; i < n; i++)
        x[i] = 1.9;
    assert_int_equal(bits64(sb_sum(x, n)), 0x414e666666666666);
    for (size_t c = 0; c < COUNT(chunks); c++) {
        sb_acc total = {0};
        for (size_t at = 0; at < n; at += chunks[c]) {
            sb_acc part = {0};
            sb_acc_add_array(&part, x, n - at < chunks[c] ? n - at : chunks[c]);
            sb_acc_merge(&total, &part);
        }
        assert_int_equal(bits64(sb_acc_round_f64(&total)), 0x414e666666666666);
    }
    free(x);
}

TEST(float_columns_do_not_stall_at_2_to_the_24) {
    if (test_queue() && scaled(100) < 100) skip();
    const size_t rows = 40000000;
    float *x = malloc(2 * rows * sizeof *x), results[2];
    for (size_t i = 0; i < 2 * rows; i++)
        x[i] = 1;
    sb_view table = sb_view_matrix(x, SB_F32, rows, 2, 2), out = sb_view_vector(results, SB_F32, 2);
    assert_ok(sb_reduce(test_queue(), SB_SUM, &table, SB_AXIS(0), &out, NULL));
    for (size_t k = 0; k < 2; k++)
        assert_f32(results[k], 40000000);
    assert_ok(sb_reduce(test_queue(), SB_MEAN, &table, SB_AXIS(0), &out, NULL));
    for (size_t k = 0; k < 2; k++)
        assert_f32(results[k], 1);
    free(x);
}

TEST(the_spread_of_constant_data) {
    const size_t rows = scaled(1000000);
    float *x = malloc(2 * rows * sizeof *x), results[2];
    for (size_t i = 0; i < 2 * rows; i++)
        x[i] = i % 2 ? -100 : 100;
    sb_view table = sb_view_matrix(x, SB_F32, rows, 2, 2), out = sb_view_vector(results, SB_F32, 2);
    EACH_ISA {
        results[0] = results[1] = 1;
        assert_ok(sb_reduce(type_is_tested(SB_F32) ? test_queue() : NULL, SB_STD, &table,
                            SB_AXIS(0), &out, NULL));
        assert_f32(results[0], 0);
        assert_f32(results[1], 0);
    }
    free(x);
}

TEST(a_norm_neither_overflows_nor_underflows) {
    EACH_ISA {
        assert_f64(ON(SB_NORM, 1e200, 1e200, 1e200, 1e200), 2e200);
        assert_f64(ON(SB_NORM, 1e-200, 1e-200, 1e-200, 1e-200), 2e-200);
    }
}

TEST(a_row_does_not_depend_on_its_batch) {
    enum { LENGTH = 24 };
    const size_t batches[] = {1, 255, 256};
    float x[256 * LENGTH], results[256];
    data_fill(x, SB_F32, COUNT(x), DATA_ordinary);
    uint64_t wanted = oracle_array((question){SB_SUM, SB_F32, SB_F32, {0}}, x, NULL, LENGTH);
    EACH_ISA for (size_t b = 0; b < COUNT(batches); b++) {
        sb_view rows = sb_view_matrix(x, SB_F32, batches[b], LENGTH, LENGTH),
                out = sb_view_vector(results, SB_F32, batches[b]);
        assert_ok(sb_reduce(test_queue(), SB_SUM, &rows, SB_AXIS(1), &out, NULL));
        assert_int_equal(bits32(results[0]), wanted);
    }
}

/* Pages that are only read share one page of zeros, so this takes little memory. */
TEST(indices_past_32_bits) {
    if (scaled(100) < 100) skip();
    size_t n = ((size_t)1 << 32) + 5;
    fenced memory = fenced_new(n, true);
    uint8_t *x = (uint8_t *)memory.data;
    x[n - 1] = 3;
    assert_int_equal(sb_argmax(x, n), 4294967300);
    assert_ok(sb_set_threads(1));
    assert_int_equal(sb_argmax(x, n), 4294967300);
    assert_f64(sb_mean(x, n), 3.0 / (double)n);
    fenced_free(memory);
}

TEST(one_integer_that_is_not_a_double_on_any_thread) {
    const int64_t limit = INT64_C(1) << 53;
    assert_f64(sb_mean(((uint64_t[]){limit + 1, 1}), 2), 0x1p52 + 1);
    for (int threads = 1; threads <= 4; threads++) {
        force_threads(threads);
        for (size_t at = 0; at < 16; at++) {
            int64_t terms[16] = {0}, sign = at % 2 ? -1 : 1;
            terms[at] = sign * (limit + 1), terms[at ^ 1] = sign * (1 - limit);
            assert_f64(sb_mean(terms, 16), (double)sign / 8);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(small_sums),
        SEEDED(zeros_and_empty_arrays),
        SEEDED(a_product_of_integers_is_never_minus_zero),
        SEEDED(extrema),
        SEEDED(the_chunk_size_does_not_change_a_sum),
        SEEDED(float_columns_do_not_stall_at_2_to_the_24),
        SEEDED(the_spread_of_constant_data),
        SEEDED(a_norm_neither_overflows_nor_underflows),
        SEEDED(a_row_does_not_depend_on_its_batch),
        SEEDED(indices_past_32_bits),
        SEEDED(one_integer_that_is_not_a_double_on_any_thread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
