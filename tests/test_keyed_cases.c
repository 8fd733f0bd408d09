/* Keyed sums whose answers are known, and calls that are unusual or wrong. */
#include "keyed.h"
#include "modes.h"

#include <float.h>
#include <math.h>
#include <string.h>

TEST(reported_cases) {
    const struct {
        double x[3], sum;
    } cases[] = {{{-2.9e20, 1, 2.9e20}, 1},
                 {{INFINITY, 10}, INFINITY},
                 {{-NAN, 1}, NAN},
                 {{INFINITY, -INFINITY}, NAN},
                 {{9.56361e43, 1, -9.56361e43}, 1},
                 {{0x1p53, 1, 1}, 9007199254740994.0},
                 {{1, -2}, -1},
                 {{1e308, 1e308, -1e308}, 1e308},
                 {{-DBL_MAX, -0x1p970}, -INFINITY},
                 {{2.5392, 0.4608, -3}, 0x1p-53},
                 {{1, 0x1p-53, DBL_TRUE_MIN}, 1 + 0x1p-52},
                 {{-0.0, -0.0, -0.0}, -0.0},
                 {{-0.0, 1, -1}, 0},
                 {{-0.0, 1e300, -1e300}, 0},
                 {{-0.0, 0, -0.0}, 0}};
    enum { N = COUNT(cases) };
    double x[3 * N], bins[N + 1];
    int64_t key[3 * N];
    for (size_t i = 0; i < COUNT(x); i++)
        x[i] = cases[i % N].x[i / N], key[i] = (int64_t)(i % N);
    EACH_ISA {
        assert_ok(sum_by_key(x, key, COUNT(x), bins, N + 1));
        assert_f64(bins[N], 0);
        for (size_t k = 0; k < N; k++) {
            assert_f64(bins[k], cases[k].sum);
            assert_ok(sum_by_key(cases[k].x, (int64_t[3]){0}, 3, bins, 1));
            assert_f64(bins[0], cases[k].sum);
        }
    }
}

TEST(host_calls_of_other_types) {
    int64_t wide[2];
    uint64_t wrapped[1];
    float floats[2];
    assert_ok(sb_scatter_sum(((int8_t[]){-128, -128, 5}), ((int32_t[]){1, 1, 0}), 3, wide, 2));
    assert_true(wide[0] == 5 && wide[1] == -256);
    assert_ok(sb_scatter_sum(((uint64_t[]){UINT64_MAX, 3}), ((int64_t[]){0, 0}), 2, wrapped, 1));
    assert_int_equal(wrapped[0], 2);
    assert_ok(sb_scatter_sum(((float[]){0x1p24F, 1, 1}), ((int32_t[]){0, 0, 0}), 3, floats, 2));
    assert_f32(floats[0], 0x1p24F + 2);
    assert_ok(sb_scatter_sum_f64(NULL, NULL, 0, NULL, 0));
    check_refusal(sb_scatter_sum(floats, ((int32_t[]){0, -7}), 2, floats, 2), SB_ERR_RANGE,
                  "key[1] is -7");
}

TEST(the_first_bad_key_that_has_a_term_is_named) {
    enum { N = 70000, WIDTH = 2 };
    static double x[N][WIDTH];
    static int32_t key[N];
    static uint8_t bits[N * WIDTH / 8];
    const sb_bits mask = sb_bits_of(bits, SB_U8, SB_LOW_BIT_FIRST, (size_t)N * WIDTH);
    const sb_view terms = sb_view_matrix(x, SB_F64, N, WIDTH, WIDTH);
    const sb_view keys = sb_view_vector(key, SB_I32, N);
    const sb_view out = sb_view_matrix(((double[WIDTH]){0}), SB_F64, 1, WIDTH, WIDTH);
    for (size_t at = 1023; at < N - 1; at = 2 * at - 1022) {
        char words[40];
        snprintf(words, sizeof words, "key[%zu] is -1,", at);
        memset(bits, 0xff, sizeof bits);
        key[8] = key[N - 1] = 1, key[at] = -1;
        bits[8 * WIDTH / 8] = 0, bits[at * WIDTH / 8] ^= (uint8_t)(1 << at * WIDTH % 8);
        check_refusal(
            sb_reduce_by_key(NULL, &terms, &keys, &out, &(sb_reduce_options){.mask = &mask}),
            SB_ERR_RANGE, words);
        key[at] = 0;
    }
}

TEST(the_output_may_be_the_input) {
    double x[] = {1, 2, 4};
    assert_ok(sum_by_key(x, (int64_t[]){2, 0, 2}, 3, x, 3));
    assert_true(x[0] == 2 && x[1] == 0 && x[2] == 5);
    if (passes_for("one-thread")) return;
    static double many[20000];
    static int64_t key[2000];
    for (size_t n = 200; n <= COUNT(key); n *= 10) {
        for (size_t i = 0; i < n; i++)
            many[i] = (double)i, key[i] = (int64_t)(i % (n / 2));
        assert_ok(sum_by_key(many, key, n, many, 10 * n));
        for (size_t bin = 0, half = n / 2; bin < 10 * n; bin++)
            assert_f64(many[bin], bin < half ? (double)(2 * bin + half) : 0);
    }
}

TEST(the_callers_modes_change_nothing) {
    const float x[] = {0x1p-149F, 1, 0x1p-149F, 0x1p-30F};
    for (int mode = 0; mode < MODE_USUAL; mode++) {
        float bins[2];
        set_mode(mode);
        const unsigned before = mode_controls();
        sb_status status = sb_scatter_sum(x, ((int32_t[]){0, 1, 0, 1}), 4, bins, 2);
        const unsigned after = mode_controls();
        set_mode(MODE_USUAL);
        assert_true(status == SB_OK && after == before);
        assert_int_equal(bits32(bins[0]), 2);
        assert_f32(bins[1], 1);
    }
}

TEST(bad_arguments) {
    double data[6] = {0}, one = 1;
    int64_t keys[3] = {0};
    sb_queue *q = test_queue();
    sb_view x = sb_view_vector(data, SB_F64, 3), key = sb_view_vector(keys, SB_I64, 3);
    sb_view pairs = sb_view_matrix(data, SB_F64, 3, 2, 2), scalar = sb_view_scalar(data, SB_F64);
    sb_view none = sb_view_vector(NULL, SB_F64, 0), bytes = sb_view_vector(keys, SB_U8, 3);
    check_refusal(sb_reduce_by_key(q, &x, NULL, &x, NULL), SB_ERR_ARGUMENT, "key is NULL");
    check_refusal(sb_reduce_by_key(q, &x, &x, &x, NULL), SB_ERR_ARGUMENT, "not f64");
    check_refusal(sb_reduce_by_key(q, &x, &bytes, &x, NULL), SB_ERR_ARGUMENT, "not u8");
    check_refusal(sb_reduce_by_key(q, &none, &key, &x, NULL), SB_ERR_ARGUMENT, "length 0");
    check_refusal(sb_reduce_by_key(q, &pairs, &key, &x, NULL), SB_ERR_ARGUMENT, "2 values");
    check_refusal(sb_reduce_by_key(q, &scalar, &key, &x, NULL), SB_ERR_ARGUMENT, "dimensions");
    check_refusal(sb_reduce_by_key(q, &x, &key, &scalar, NULL), SB_ERR_ARGUMENT, "dimensions");
    check_refusal(sb_reduce_by_key(q, &x, &key, &key, NULL), SB_ERR_ARGUMENT, "f32 or f64");
    check_refusal(sb_reduce_by_key(q, &x, &key, &x, &(sb_reduce_options){.initial = &one}),
                  SB_ERR_ARGUMENT, "initial");
    check_refusal(once_done(sb_reduce_by_key(q, &x, &key, &none, NULL)), SB_ERR_RANGE, "key");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(reported_cases),
        SEEDED(host_calls_of_other_types),
        SEEDED(the_first_bad_key_that_has_a_term_is_named),
        SEEDED(the_output_may_be_the_input),
        SEEDED(the_callers_modes_change_nothing),
        SEEDED(bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
