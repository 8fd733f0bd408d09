/* What the CPU does in lanes: blocks of sums at their limits, short strides, and work put off. */
#include "arith/digits.h"
#include "support.h"

#include <math.h>

enum { LONGEST = 40000 };
static double x[LONGEST], y[LONGEST];

/* After terms near 1 have set the aim, all but one are as large as it allows, or a little larger,
 * and leave as much as they can for the lower sum. The one is near the least that it allows. */
static void fill_to_the_limits(size_t n) {
    const int scale = random_below(3)   ? 0
                      : random_below(2) ? -1030 + (int)random_below(140)
                                        : 1000 + (int)random_below(14);
    const double large = (random_below(2) ? 1 : -1) * (double)(8 << random_below(3)) - 0x1p-3;
    const bool has_errors = random_below(2);
    for (size_t i = 0; i < n; i++) {
        x[i] = i < 96 ? 1 : large + 0x1p-40 * (double)random_below(2) + (0x1p-41 - 0x1p-47);
        y[i] = 1;
        /* The error of this product is nearly half of the ulp that the errors' upper sum has. */
        if (has_errors && i >= 96) x[i] = 1 + 0x1p-47 - 0x1p-52, y[i] = 1 + 0x1p-47;
    }
    const size_t at = random_below(n);
    x[at] = ldexp(1 + 0x1p-52, -29 - (int)random_below(6)), y[at] = has_errors ? 1 + 0x1p-52 : 1;
    for (size_t i = 0; i < n; i++)
        x[i] = ldexp(x[i], scale);
}

static void check_acc(sb_acc *got, const double *factors, size_t n) {
    assert_int_equal(sb_acc_count(got), n);
    for (size_t i = 0; i < n; i++)
        sb_acc_add_product(got, -x[i], factors ? factors[i] : 1);
    /* Rounding might hide a difference. */
    magnitude rest;
    magnitude_of(&rest, got);
    assert_int_equal(rest.low, rest.end);
}

TEST(no_bit_of_a_sum_is_lost) {
    sb_kernel *kernel = kernel_of("const double x[], const double y[], sum double s, sum double d",
                                  "s += x[i]; d = fma(x[i], y[i], d);", NULL);
    EACH_ISA for (size_t round = 0; round < scaled(400); round++) {
        const size_t n = round % 40 == 0 ? LONGEST : 1000 + random_below(1300);
        if (round % 4) {
            fill_to_the_limits(n);
        } else {
            data_fill(x, SB_F64, n, DATA_spread + random_below(DATA_drifting + 1 - DATA_spread));
            data_fill(y, SB_F64, n, random_below(2) ? DATA_ordinary : DATA_spread);
            /* Products that all but underflow are only listed, from some way in and for a while. */
            for (size_t i = random_below(2) * random_below(n), end = i + random_below(2 * n);
                 round % 8 == 0 && i < end && i < n; i++)
                x[i] = ldexp(1 + 0x1p-40 * (double)i, -1030 + (int)random_below(90)), y[i] = 1.3;
        }
        sb_acc sums[2];
        sb_acc_init(&sums[0]), sb_acc_init(&sums[1]);
        force_threads(round % 3 ? 1 : 2);
        assert_ok(sb_run(NULL, kernel, n, sb_pointer(&x[0], n), sb_pointer(&y[0], n),
                         sb_arg_acc(&sums[0]), sb_arg_acc(&sums[1])));
        check_acc(&sums[0], NULL, n), check_acc(&sums[1], y, n);
    }
    sb_kernel_free(kernel);
}

TEST(a_strided_load_stays_within_its_elements) {
    sb_kernel *kernel = kernel_of(
        "const double a[], const short b[], const float c[], double out[], long last",
        "out[i] = a[2 * i] + 10 * b[3 * (last - i)] + 100 * c[4 * i] + 1000 * c[4 * last - i];",
        NULL);
    EACH_ISA for (size_t n = 1; n < 200; n++) {
        const size_t last = n - 1, length[] = {2 * last + 1, 3 * last + 1, 4 * last + 1};
        const fenced room[] = {fenced_new(8 * length[0], n % 2), fenced_new(2 * length[1], n % 2),
                               fenced_new(4 * length[2], n % 2)};
        double *a = (double *)room[0].data;
        short *b = (short *)room[1].data;
        float *c = (float *)room[2].data;
        data_fill(a, SB_F64, length[0], DATA_ordinary),
            data_fill(b, SB_I16, length[1], DATA_ordinary),
            data_fill(c, SB_F32, length[2], DATA_ordinary);
        double *out = x + random_below(8);
        force_threads(1);
        assert_ok(sb_run(NULL, kernel, n, sb_pointer(a, length[0]), sb_pointer(b, length[1]),
                         sb_pointer(c, length[2]), sb_pointer(out, n), sb_value((int64_t)last)));
        for (size_t i = 0; i < n; i++)
            assert_f64(out[i],
                       a[2 * i] + 10 * b[3 * (last - i)] + 100 * c[4 * i] + 1000 * c[4 * last - i]);
        for (size_t k = 0; k < COUNT(room); k++)
            fenced_free(room[k]);
    }
    sb_kernel_free(kernel);
}

typedef struct {
    sb_acc energy, each[4];
    int64_t pairs;
    float peak;
} pair_sums;

static void add_pairs(pair_sums *s, size_t i, size_t n, double cutoff) {
    for (size_t j = 0; j < n; j++) {
        const double r = fabs(x[i] - x[j]), u = r < 0.01 ? 1 : sb_exp(-r) * (float)y[j];
        if (r >= cutoff) continue;
        sb_acc_add(&s->energy, u), sb_acc_add(&s->each[(i + j) % 4], u);
        s->pairs++, s->peak = fmaxf(s->peak, (float)u);
    }
}

TEST(work_that_is_put_off_is_done_once) {
    sb_kernel *kernel = kernel_of(
        "const double x[], const double y[], int n, double cutoff, sum double energy, bins each, "
        "sum long pairs, max float peak",
        "for (int j = 0; j < n; j++) { double r = fabs(x[i] - x[j]); if (r >= cutoff) continue;"
        "double u = potential(r, y[j]); energy += u; scatter(each, (i + j) % 4, u); pairs++; peak "
        "= max(peak, u); }",
        "double potential(double r, float q) { if (r < 0.01) return 1; return exp(-r) * q; }");
    EACH_ISA for (size_t round = 0; round < scaled(40); round++) {
        const size_t n = 1 + random_below(120);
        const double cutoff = ldexp(1, (int)random_below(8) - 4);
        data_fill(x, SB_F64, n, DATA_ordinary), data_fill(y, SB_F64, n, DATA_ordinary);
        pair_sums wanted = {.peak = -INFINITY}, got;
        for (size_t i = 0; i < n; i++)
            add_pairs(&wanted, i, n, cutoff);
        double energy, each[4];
        sb_bins *bins;
        assert_ok(sb_bins_new(NULL, 4, 1, &bins));
        force_threads(1 + (int)random_below(3));
        assert_ok(sb_run(NULL, kernel, n, sb_pointer(&x[0], n), sb_pointer(&y[0], n),
                         sb_value((int)n), sb_value(cutoff), sb_result(&energy), sb_arg_bins(bins),
                         sb_result(&got.pairs), sb_result(&got.peak)));
        const sb_view out = sb_view_vector(each, SB_F64, 4);
        assert_ok(sb_bins_round(NULL, bins, &out));
        assert_f64(energy, sb_acc_round_f64(&wanted.energy));
        for (size_t k = 0; k < 4; k++)
            assert_f64(each[k], sb_acc_round_f64(&wanted.each[k]));
        assert_int_equal(got.pairs, wanted.pairs);
        assert_f32(got.peak, wanted.peak);
        sb_bins_free(bins);
    }
    sb_kernel_free(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(no_bit_of_a_sum_is_lost),
        SEEDED(a_strided_load_stays_within_its_elements),
        SEEDED(work_that_is_put_off_is_done_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
