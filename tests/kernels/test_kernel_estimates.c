/* The CPU's short way through a launch: the bounds of its estimates, and what it makes of them. */
#include "cpu/isa.h"
#include "modes.h"
#include "ops/kernel.h"
#include "steering.h"
#include "support.h"

#include <math.h>
#include <mpfr.h>

enum { LONGEST = 20000 };
static double x[LONGEST + 2], y[LONGEST + 2];
static float xf[LONGEST + 2], yf[LONGEST + 2];

typedef struct {
    sb_op op;
    sb_type input, result;
    bool always; /* it is under no `if`, so whole vectors need no mask */
    const char *update;
} form;

/* Between them they have lanes of both widths, and each kind of estimate. */
static const form forms[] = {{SB_SUM, SB_F64, SB_F64, false, "v += x[i]"},
                             {SB_SUM, SB_F64, SB_F64, true, "v += x[i]"},
                             {SB_SUM, SB_F32, SB_F32, false, "v += x[i]"},
                             {SB_SUM, SB_F64, SB_F32, false, "v += x[i]"},
                             {SB_DOT, SB_F64, SB_F64, false, "v = fma(x[i], y[i], v)"},
                             {SB_DOT, SB_F32, SB_F32, false, "v = fma(x[i], y[i], v)"},
                             {SB_DOT, SB_F32, SB_F64, true, "v = fma(x[i], y[i], v)"},
                             {SB_PROD, SB_F64, SB_F64, false, "v *= x[i]"},
                             {SB_PROD, SB_F32, SB_F32, false, "v *= x[i]"}};

static sb_kernel *kernel_for(const form *f) {
    char parameters[100], body[100];
    snprintf(parameters, sizeof parameters, "const %s x[], const %s y[], %s %s v", c_type[f->input],
             c_type[f->input], f->op == SB_PROD ? "prod" : "sum", c_type[f->result]);
    snprintf(body, sizeof body, "%s%s;", f->always ? "" : "if (y[i] != 7) ", f->update);
    return kernel_of(parameters, body, NULL);
}

/* NULL if this instruction set has no estimates. */
static sb_user_module *estimator_of(sb_kernel *kernel) {
    assert_ok(sb_kernel_build(NULL, kernel));
    sb_user_module *built = &kernel_find_build(kernel, NULL, cpu_kernels(), false)->module;
    assert_int_equal(built->module->estimate != NULL, built->in_lanes);
    built->pause = 0;
    return built->in_lanes ? built : NULL;
}

static void *in(const form *f, double *wide, float *narrow) {
    return f->input == SB_F32 ? (void *)narrow : wide;
}

/* Large terms, and then ones that each lose nearly all that they can, in one direction: to a plain
 * sum, or to the sum of a compensated one's remainders. Some are as small as exactness allows. */
static void fill_to_lose(const form *f, size_t n) {
    const int scale = f->input == SB_F32 ? between(-40, 40) : between(-1000, 960),
              least = f->result == SB_F32 ? between(10, 56) : between(25, 60);
    const double small = random_below(2) ? mantissa() : 1 + 0x1p-23 + 0x1p-52;
    const size_t large = random_below(2) ? 64 : n - n / 8;
    for (size_t i = 0; i < n; i++) {
        x[i] =
            ldexp(i < large ? 2 - 0x1p-23 * (double)random_below(2) : ldexp(small, -least), scale);
        y[i] = f->op == SB_DOT ? 1 + 0x1p-23 * (double)(i >= large) : 1;
        xf[i] = (float)x[i], yf[i] = (float)y[i];
    }
}

static void fill(const form *f, size_t n, size_t round) {
    void *a = in(f, x, xf), *b = in(f, y, yf);
    const data_kind kind =
        f->op == SB_PROD && round % 2 ? DATA_near_one : (data_kind)random_below(DATA_KIND_COUNT);
    data_fill(a, f->input, n, kind);
    data_fill_partner(b, a, f->input, n);
    if (f->op != SB_PROD && round % 2) fill_to_lose(f, n);
}

/* Leaves the terms that the kernel takes from `first` on, and gives their number. */
static size_t keep_terms(const form *f, size_t first, size_t n) {
    size_t kept = 0;
    for (size_t i = first; i < n; i++) {
        if (f->input == SB_F32) x[i] = xf[i], y[i] = yf[i];
        x[kept] = x[i], y[kept] = y[i], kept += f->always || y[i] != 7;
    }
    return kept;
}

static double exactly(sb_op op, size_t n) {
    return f64_from_bits(oracle_array((question){op, SB_F64, SB_F64, {0}}, x, y, n));
}

/* 256 bits stand for the exact product, since no bound is below 2^-104. */
static void check_product_bound(user_estimate e, size_t n) {
    MPFR_DECL_INIT(off, 256);
    mpfr_set_ui(off, 1, MPFR_RNDN);
    for (size_t i = 0; i < n; i++)
        mpfr_mul_d(off, off, x[i], MPFR_RNDN);
    mpfr_sub_d(off, off, e.hi, MPFR_RNDN), mpfr_sub_d(off, off, e.lo, MPFR_RNDN);
    mpfr_div_d(off, off, e.hi, MPFR_RNDN);
    assert_true(fabs(mpfr_get_d(off, MPFR_RNDA)) <= e.error);
}

static void check_bound(const form *f, const user_module *module, size_t n) {
    user_estimate e;
    const uint64_t words[] = {(uintptr_t)in(f, x, xf), (uintptr_t)in(f, y, yf)};
    module->estimate(words, &(user_thread){.estimates = &e}, 0, (int64_t)n);
    if (!isfinite(e.hi + e.lo + e.error)) return;
    n = keep_terms(f, 0, n);
    if (f->op == SB_PROD) {
        check_product_bound(e, n);
        return;
    }
    x[n] = -e.hi, x[n + 1] = -e.lo, y[n] = y[n + 1] = 1;
    assert_true(fabs(exactly(f->op, n + 2)) <= e.error);
}

static void check_launch(const form *f, sb_kernel *kernel, size_t n) {
    static const double initials[] = {-0.0, 0, 1, -3, 0x1p-140, 0x1p100, INFINITY};
    const bool updates = random_below(2);
    uint64_t v = 0, initial = 0;
    store_bits(&initial, f->result,
               rounded_bits(initials[random_below(COUNT(initials))], f->result));
    v = initial;
    const size_t first = random_below(4) ? 0 : random_below(n);
    const sb_arg args[] = {sb_arg_host(in(f, x, xf), f->input, n),
                           sb_arg_host(in(f, y, yf), f->input, n),
                           (updates ? sb_arg_update : sb_arg_result)(&v, f->result)};
    force_threads(1 + (int)(random_below(4) ? 0 : random_below(4)));
    set_mode(random_below(2) ? MODE_USUAL : (int)random_below(MODE_USUAL));
    const unsigned controls = mode_controls();
    const sb_status status = sb_kernel_launch(NULL, kernel, n - first, args, 3,
                                              &(sb_launch_options){.first = (int64_t)first});
    const unsigned left = mode_controls();
    set_mode(MODE_USUAL);
    assert_ok(status);
    assert_int_equal(left, controls);
    const question q = {f->op, SB_F64, f->result, {.initial = updates ? &initial : NULL}};
    assert_int_equal(load_bits(&v, f->result), oracle_array(q, x, y, keep_terms(f, first, n)));
}

TEST(an_estimate_is_within_its_bound_and_decides_rightly) {
    for (const form *f = forms; f < forms + COUNT(forms); f++) {
        sb_kernel *kernel = kernel_for(f);
        EACH_ISA for (size_t round = 0; round < scaled(400); round++) {
            const sb_user_module *built = estimator_of(kernel);
            if (!built) break;
            const size_t n = 1 + random_below(round % 50 < 2 ? LONGEST : round % 3 ? 600 : 20);
            fill(f, n, round);
            for (size_t i = 0, odds = 1 + random_below(4); round % 5 == 0 && i < n; i++) {
                if (!random_below(odds)) y[i] = yf[i] = 7;
            }
            random_below(2) ? check_bound(f, built->module, n) : check_launch(f, kernel, n);
        }
        sb_kernel_free(kernel);
    }
}

/* So do sums that cancel or tie, if their terms are near enough in size. */
TEST(ordinary_data_needs_one_run) {
    for (const form *f = forms; f < forms + COUNT(forms); f++) {
        sb_kernel *kernel = kernel_for(f);
        EACH_ISA for (size_t n = 3; n < LONGEST; n *= 5) {
            const sb_user_module *built = estimator_of(kernel);
            if (!built) break;
            const bool cancels = f->op == SB_SUM && f->input == f->result;
            for (size_t i = 0; i < n; i++) {
                x[i] = f->op == SB_PROD ? 1 + (mantissa() - 1.5) / 64 : mantissa();
                if (cancels && i % 2) x[i] = -x[i - 1];
                xf[i] = (float)x[i], yf[i] = (float)(y[i] = mantissa());
            }
            double v;
            force_threads(n % 3 ? 1 : 2);
            assert_ok(sb_run(NULL, kernel, n - n % 2, sb_arg_host(in(f, x, xf), f->input, n),
                             sb_arg_host(in(f, y, yf), f->input, n), sb_arg_result(&v, f->result)));
            assert_int_equal(built->pause, 0);
        }
        sb_kernel_free(kernel);
    }
}

/* A second run would see what the first had stored, and one result would be the other's start. */
TEST(arguments_that_overlap_are_not_estimated) {
    sb_kernel *kernel =
        kernel_of("const double x[], double y[], sum double s, max double most, sum double t",
                  "s += x[i]; most = max(most, x[i]); t += x[i]; y[i] = 3 * x[i];", NULL);
    EACH_ISA for (size_t round = 0; round < scaled(100); round++) {
        const size_t n = 1 + random_below(round % 10 ? 300 : LONGEST);
        estimator_of(kernel);
        data_fill(x, SB_F64, n, round % 2 ? DATA_ordinary : DATA_full_cancelling);
        const double sum = exactly(SB_SUM, n), greatest = exactly(SB_MAX, n), last = x[n - 1];
        const uint64_t twice =
            oracle_array((question){SB_SUM, SB_F64, SB_F64, {.initial = &sum}}, x, NULL, n);
        double s, most, t = sum, *out = round % 3 == 1 ? x : y, *to = round % 3 == 2 ? &t : &s;
        if (to == &t) t = 0;
        force_threads(1 + (int)random_below(3));
        assert_ok(sb_run(NULL, kernel, n, sb_pointer(&x[0], n), sb_pointer(out, n), sb_result(to),
                         sb_result(&most), sb_update(&t)));
        if (to == &s) assert_f64(s, sum);
        assert_int_equal(bits64(t), twice);
        assert_f64(most, greatest);
        assert_f64(out[n - 1], 3 * last);
    }
    sb_kernel_free(kernel);
}

TEST(a_body_whose_second_run_would_show_is_not_estimated) {
    static const char *const bodies[] = {"s += x[i]; runs[i]++;",
                                         "s += x[i]; atomic_add(&runs[i], 1);"};
    static int32_t runs[LONGEST];
    for (size_t k = 0; k < COUNT(bodies); k++) {
        sb_kernel *kernel =
            kernel_of("const double x[], int runs[], sum double s", bodies[k], NULL);
        EACH_ISA for (size_t n = 10; n < LONGEST; n *= 10) {
            data_fill(x, SB_F64, n, DATA_full_cancelling);
            memset(runs, 0, sizeof runs);
            double s;
            assert_ok(sb_kernel_build(NULL, kernel));
            assert_ok(sb_run(NULL, kernel, n, sb_pointer(&x[0], n), sb_pointer(&runs[0], n),
                             sb_result(&s)));
            assert_f64(s, exactly(SB_SUM, n));
            for (size_t i = 0; i < n; i++)
                assert_int_equal(runs[i], 1);
        }
        sb_kernel_free(kernel);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(an_estimate_is_within_its_bound_and_decides_rightly),
        SEEDED(ordinary_data_needs_one_run),
        SEEDED(arguments_that_overlap_are_not_estimated),
        SEEDED(a_body_whose_second_run_would_show_is_not_estimated),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
