/* The 256 bits of a product that is multiplied in lanes, and their bound, against GMP. */
#include "near_tie.h"
#include "steering.h"
#include "support.h"

#include <gmp.h>
#include <math.h>

enum { LONGEST = 70000 };
static double x[LONGEST];
static float narrow[LONGEST];

/* The product of the sizes is the odd `whole` times 2 to the power returned. */
static int64_t exact_product(mpz_t whole, const double *factors, size_t n) {
    int exponent = 53;
    mpz_set_d(whole, n == 1 ? ldexp(frexp(fabs(*factors), &exponent), 53) : 1);
    if (n <= 1) {
        const mp_bitcnt_t zeros = mpz_scan1(whole, 0);
        mpz_fdiv_q_2exp(whole, whole, zeros);
        return exponent - 53 + (int64_t)zeros;
    }
    mpz_t rest;
    mpz_init(rest);
    const int64_t left = exact_product(whole, factors, n / 2);
    const int64_t right = exact_product(rest, factors + n / 2, n - n / 2);
    mpz_mul(whole, whole, rest);
    mpz_clear(rest);
    return left + right;
}

/* A loss stands for a factor above 1 - 2^-255, which is at most two units of the last limb. */
static void check_enclosure(const sb_product *p, const mpz_t whole, int64_t exponent, size_t n) {
    assert_int_equal(p->head.losses == 0, mpz_sizeinbase(whole, 2) <= 256);
    assert_true(p->head.losses <= n && p->limb[SB_PRODUCT_LIMBS - 1] >> 63);
    const int64_t shift = exponent - (p->head.exponent - 255);
    mpz_t gap, kept;
    mpz_inits(gap, kept, NULL);
    mpz_import(kept, SB_PRODUCT_LIMBS, -1, sizeof *p->limb, 0, 0, p->limb);
    (shift < 0 ? mpz_cdiv_q_2exp : mpz_mul_2exp)(gap, whole, (mp_bitcnt_t)llabs(shift));
    mpz_sub(gap, gap, kept);
    assert_int_equal(mpz_sgn(gap), p->head.losses != 0);
    assert_true(mpz_cmp_ui(gap, 2 * p->head.losses) <= 0);
    mpz_clears(gap, kept, NULL);
}

/* Of x: by a view, and by a kernel. */
static void multiply_both_ways(sb_product product[2], sb_kernel *kernel, size_t n, bool f32) {
    const sb_view view = f32 ? sb_view_vector(narrow, SB_F32, n) : sb_view_vector(x, SB_F64, n);
    sb_product_init(&product[0]), sb_product_init(&product[1]);
    assert_ok(sb_product_mul_view(&product[0], &view, false));
    assert_ok(sb_kernel_launch(
        NULL, kernel, n, SB_ARGS(sb_arg_host(x, SB_F64, n), sb_arg_product(&product[1])), NULL));
}

static sb_kernel *multiplier(void) {
    return kernel_of("const double x[], prod double p", "p *= x[i];", NULL);
}

/* Significands that are random, or have every digit full, or fall just either side of a power of
 * two; or so few bits in all that they only just fit, in one lane or in many. */
static void fill(size_t n, bool f32) {
    const int kind = between(0, 4), reach = f32 ? 126 : 1022, precision = f32 ? 24 : 53;
    for (size_t i = 0; i < n; i++) {
        const double ulps = ldexp(between(1, 3), 1 - precision);
        x[i] = kind == 0 ? mantissa() : kind == 1 ? 2 - ulps : kind == 2 ? 1 + ulps : 1;
    }
    const size_t spacing = kind == 3 ? 8 : 1;
    int bits = kind < 3 ? 0 : between(240, 290);
    for (size_t i = 0; i < n && bits > 0; i += spacing) {
        const int some = between(precision / 2, precision - 1);
        x[i] = random_below(2) ? 1 + ldexp(1, -some) : 2 - ldexp(1, -some);
        bits -= some;
    }
    for (size_t i = 0; i < n; i++) {
        x[i] = ldexp(random_below(2) ? x[i] : -x[i], between(-reach - 20, reach));
        if (f32) x[i] = narrow[i] = (float)x[i];
    }
}

TEST(the_exact_product_lies_within_the_bound) {
    sb_kernel *kernel = multiplier();
    mpz_t whole;
    mpz_init(whole);
    for (size_t round = 0; round < scaled(600); round++) {
        const size_t n = round % 300 ? random_below(round % 10 ? 200 : 5000) : LONGEST - round % 7;
        const bool f32 = random_below(4) == 0;
        fill(n, f32);
        bool negative = false;
        for (size_t i = 0; i < n; i++)
            negative ^= x[i] < 0;
        const int64_t exponent = exact_product(whole, x, n);
        force_threads(round % 4 == 1 ? 3 : 1);
        EACH_ISA {
            sb_product product[2];
            multiply_both_ways(product, kernel, n, f32);
            for (int k = 0; k < 2; k++) {
                check_enclosure(&product[k], whole, exponent, n);
                assert_true(product[k].head.negative == negative && !product[k].head.specials);
            }
        }
    }
    mpz_clear(whole);
    sb_kernel_free(kernel);
}

/* All that (1 + 2^-50)^6 has past 256 bits is 2^-300. */
TEST(one_bit_far_below_the_rest_is_a_loss) {
    enum { N = 48 };
    for (size_t i = 0; i < N; i++)
        x[i] = i % 8 ? 1 : 1 + 0x1p-50;
    const sb_view view = sb_view_vector(x, SB_F64, N);
    EACH_ISA {
        sb_product product;
        sb_product_init(&product);
        assert_ok(sb_product_mul_view(&product, &view, false));
        assert_int_equal(product.head.losses, 1);
    }
}

TEST(a_tie_among_many_factors_is_decided_and_a_near_one_is_refused) {
    static const double tie[] = {385, 1187, 19709623201}; /* 2^53 + 3 */
    sb_kernel *kernel = multiplier();
    EACH_ISA for (size_t round = 0; round < scaled(40); round++) {
        size_t n = round % 2 ? COUNT(near_tie) : COUNT(tie);
        memcpy(x, round % 2 ? near_tie : tie, n * sizeof *x);
        for (size_t k = random_below(2000); k > 0; k--, n += 2)
            x[n] = ldexp(-1, between(-1023, 1023)), x[n + 1] = 1 / x[n];
        data_shuffle(x, SB_F64, n);
        sb_product product[2];
        multiply_both_ways(product, kernel, n, false);
        for (int k = 0; k < 2; k++) {
            double result = 0;
            assert_int_equal(sb_product_round_f64(&product[k], &result),
                             round % 2 ? SB_ERR_UNDECIDED : SB_OK);
            assert_f64(result, round % 2 ? 0 : 0x1p53 + 4);
        }
    }
    sb_kernel_free(kernel);
}

TEST(zeros_infinities_and_nans_in_any_lane) {
    static const double specials[] = {0, -0.0, INFINITY, -INFINITY, NAN, -NAN};
    EACH_ISA for (size_t round = 0; round < scaled(200); round++) {
        const size_t n = 1 + random_below(300);
        const question q = {SB_PROD, SB_F64, SB_F64, {.skip_nan = random_below(2)}};
        data_fill(x, SB_F64, n, DATA_near_one);
        for (int k = between(1, 3); k > 0; k--)
            x[random_below(n)] = specials[random_below(COUNT(specials))];
        const sb_view view = sb_view_vector(x, SB_F64, n);
        sb_product product;
        sb_product_init(&product);
        assert_ok(sb_product_mul_view(&product, &view, q.options.skip_nan));
        double result;
        assert_ok(sb_product_round_f64(&product, &result));
        assert_int_equal(bits64(result), oracle_array(q, x, NULL, n));
    }
}

TEST(a_product_of_floats_may_have_no_update) {
    sb_kernel *kernel = kernel_of("prod float p", "", NULL);
    float p = 7;
    assert_ok(sb_kernel_launch(NULL, kernel, 100, SB_ARGS(sb_update(&p)), NULL));
    assert_f32(p, 7);
    sb_kernel_free(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(the_exact_product_lies_within_the_bound),
        SEEDED(one_bit_far_below_the_rest_is_a_loss),
        SEEDED(a_tie_among_many_factors_is_decided_and_a_near_one_is_refused),
        SEEDED(zeros_infinities_and_nans_in_any_lane),
        SEEDED(a_product_of_floats_may_have_no_update),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
