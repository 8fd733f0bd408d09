/* Keyed sums in one call, beside a model: at random, and steered at the edges of each method. */
#include "keyed.h"

#include "gpu/keyed.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static sb_type result_for(sb_type input) {
    return is_float(input) || random_below(2) ? SB_F32 + random_below(2) : random_below(SB_F32);
}

static sb_type type_for_case(size_t k) {
    return k % 2 ? SB_F64 : k % 4 ? SB_F32 : (sb_type)random_below(SB_F32);
}

static void check_random_case(sb_type type, size_t keys, size_t width) {
    size_t shape[] = {keys, width};
    keyed_model model = {0};
    keyed_inputs in;
    keyed_inputs_draw(&in, type, keys, width, &model, false);
    laid_out out = lay_out(result_for(type), width == 1 && random_below(2) ? 1 : 2, shape,
                           random_below(2), false);
    resident out_at = resident_new(&out.view, random_below(4));
    sb_status status = once_done(
        sb_reduce_by_key(test_queue(), &in.x_at.view, &in.key_at.view, &out_at.view, &in.options));
    in.bad ? check_refusal(status, SB_ERR_RANGE, "key is out of range") : assert_ok(status);
    resident_free(out_at, true);
    if (!in.bad) keyed_model_check(&model, type, &out.view);
    assert_nothing_else_was_written(out, in.bad ? 0 : keys * width);
    fenced_free(out.memory), keyed_inputs_free(&in), keyed_model_clear(&model);
}

TEST(random_cases) {
    EACH_ISA {
        for (size_t k = 0; k < scaled(150); k++) {
            vary_keyed_sums();
            size_t keys =
                1 + random_below((size_t)1 << random_below(passes_for("one-thread") ? 7 : 14));
            size_t width =
                random_below(2) ? 1 : random_below(keys < 9 && !random_below(3) ? 600 : 5);
            check_random_case(type_for_case(k), keys, width);
        }
    }
}

/* Its items share out the bins of such tables, and not the terms. */
TEST(random_cases_of_many_bins_on_a_cpu_device) {
    for (size_t k = 0; device_is_a_cpu() && k < scaled(150); k++) {
        vary_keyed_sums();
        sb_gpu_many_terms = 1;
        check_random_case(type_for_case(k), 100 + random_below(k % 3 ? 5000 : 300),
                          2 + random_below(2));
    }
}

/* In one call, which on the CPU may need only estimates, and then twice over into a table. */
static void check_doubles(const double *x, const int64_t *key, size_t n, size_t count) {
    keyed_model model = {0};
    double *bins = malloc(8 * count);
    sb_view values = sb_view_vector(x, SB_F64, n), keys = sb_view_vector(key, SB_I64, n);
    sb_view out = sb_view_vector(bins, SB_F64, count);
    sb_bins *table;
    for (size_t i = 0; i < n; i++)
        keyed_model_add(&model, (uint64_t)key[i], bits64(x[i]));
    assert_ok(sum_by_key(x, key, n, bins, count));
    keyed_model_check(&model, SB_F64, &out);
    for (size_t i = 0; i < n; i++)
        keyed_model_add(&model, (uint64_t)key[i], bits64(x[i]));
    assert_ok(sb_bins_new(sb_queue_device(test_queue()), count, 1, &table));
    for (int k = 0; k < 2; k++)
        assert_ok(sb_bins_add(test_queue(), table, &values, &keys, NULL));
    assert_ok(sb_bins_round(test_queue(), table, &out));
    keyed_model_check(&model, SB_F64, &out);
    sb_bins_free(table), keyed_model_clear(&model), free(bins);
}

/* Its batches leave out what is absent or skipped. Only what is absent may have a bad key. */
TEST(gaps_in_tables_of_each_size_on_a_cpu_device) {
    static double x[2 * 6000], bins[9000];
    static int64_t key[COUNT(x) / 2];
    const size_t counts[] = {1, 32, 256, 1025, COUNT(bins)};
    for (size_t k = 0; device_is_a_cpu() && k < 3 * COUNT(counts) + scaled(100); k++) {
        const size_t count = counts[k % COUNT(counts)],
                     n = 1 + random_below(k % 4 ? COUNT(key) : 200);
        const size_t step = 1 + random_below(2);
        field mask = random_field(n);
        const sb_reduce_options options = {.mask = k % 3 ? &mask.bits : NULL,
                                           .skip_nan = k % 3 != 1};
        keyed_model model = {0};
        bool bad = false;
        vary_keyed_sums();
        sb_gpu_many_terms = 1;
        data_fill(x, SB_F64, n * step, k % 2 ? DATA_full_range : DATA_ordinary);
        for (size_t i = 0; i < n; i++) {
            const bool present = !options.mask || model_get(&mask.model, i);
            const bool counted = present && (!options.skip_nan || random_below(5));
            const bool spoils = present && !counted && k % 7 == 6 && !bad;
            key[i] = spoils || (!present && random_below(2)) ? -1 : (int64_t)random_below(count);
            if (!counted) x[i * step] = present ? -NAN : (double[]){NAN, INFINITY, 1}[i % 3];
            if (counted) keyed_model_add(&model, (uint64_t)key[i], bits64(x[i * step]));
            bad |= spoils;
        }
        sb_view values = sb_view_vector(x, SB_F64, n), keys = sb_view_vector(key, SB_I64, n);
        const sb_view out = sb_view_vector(bins, SB_F64, count);
        values.strides[0] = (ptrdiff_t)step;
        resident values_at = resident_new(&values, 1);
        const sb_status status =
            once_done(sb_reduce_by_key(test_queue(), &values_at.view, &keys, &out, &options));
        bad ? check_refusal(status, SB_ERR_RANGE, "key is out of range") : assert_ok(status);
        if (!bad) keyed_model_check(&model, SB_F64, &out);
        resident_free(values_at, false), field_finish(mask), keyed_model_clear(&model);
    }
}

/* On the CPU these are summed in pairs of doubles, if their range is narrow enough. */
TEST(a_few_terms_at_the_edge_of_a_narrow_range) {
    for (size_t k = 0; k < scaled(test_queue() ? 4 : 600); k++) {
        double x[130];
        int64_t key[COUNT(x)];
        size_t n = 2 + random_below(COUNT(x) - 1);
        int top = (int[]){0, 1017, -1000}[random_below(3)], range = 16 + (int)random_below(14);
        for (size_t i = 0; i < n; i++) {
            double significand = 2 - ldexp(1 + (double)random_below((size_t)1 << 48), -52);
            x[i] = ldexp(significand, i == 0 ? top - range : top);
            key[i] = i > 0 && random_below(16) == 0 ? 2 : 0;
        }
        check_doubles(x, key, n, 3);
    }
}

/* Large terms cancel, and leave the last bit of one that the cells of a short call barely hold. The
 * bins are few, or far more than the terms. */
TEST(a_small_term_at_the_edge_of_a_short_call) {
    static double x[1500];
    static int64_t key[COUNT(x)];
    if (passes_for("one-thread")) return;
    for (size_t k = 0; k < scaled(test_queue() ? 2 : 80); k++) {
        size_t n = 3 + 2 * random_below(k % 8 ? 60 : COUNT(x) / 2 - 1), count = k % 3 ? 9 : 9 * n;
        int top = (int[]){0, 1023, -980}[random_below(3)], range = 43 + (int)random_below(7);
        for (size_t i = 0; i + 1 < n; i += 2) {
            x[i] = ldexp(1 + 0x1p-52 * (double)(random_bits() >> 12), top), x[i + 1] = -x[i];
            key[i] = key[i + 1] = (int64_t)random_below(count);
        }
        x[n - 1] = ldexp(1 + 0x1p-52, top - range), key[n - 1] = key[0];
        check_doubles(x, key, n, count);
    }
}

/* No scale is great enough to leave a cell room for so many of the largest terms. */
TEST(many_huge_terms_in_one_of_far_more_bins) {
    static double x[8201];
    static const int64_t key[COUNT(x)];
    if (test_queue()) return;
    for (size_t i = 0; i < COUNT(x); i++)
        x[i] = i < COUNT(x) / 2 ? DBL_MAX : -DBL_MAX;
    x[COUNT(x) - 1] = 0x1p980;
    check_doubles(x, key, COUNT(x), 9 * COUNT(x));
}

/* Most terms are near 1, and choose the scale. The others have one sign, and one exponent, which
 * goes from below the cell to above it, and through every place in a row's word. */
TEST(cells_and_rows_overflow) {
    size_t n = passes_for("one-thread") ? 300 : test_queue() ? 32000 : 12000;
    double *x = malloc(8 * n);
    int64_t *key = malloc(8 * n);
    for (int exponent = -44; exponent <= 70; exponent++) {
        bool at_an_edge = exponent == 25 || exponent == 27 || (exponent >= 34 && exponent <= 37) ||
                          exponent == 51;
        if (random_below(100) >= scaled(30) && !at_an_edge) continue;
        vary_keyed_sums();
        if (at_an_edge && !passes_for("no-doubles") && !passes_for("one-thread"))
            sb_gpu_many_terms = 1;
        size_t count = random_below(2) ? 2 : exponent % 2 ? 1500 : 9000;
        double far = ldexp(random_below(2) ? 1 : -1, exponent);
        for (size_t i = 0; i < n; i++) {
            double size = 2 - 0x1p-52 * (double)(1 + random_below(1 << 20));
            bool usual = random_below(10) < 7;
            x[i] = usual ? size : far * size;
            key[i] = usual && random_below(2) ? (int64_t)random_below(count) : 1;
        }
        check_doubles(x, key, n, count);
        for (size_t i = 0; i < n; i++)
            x[i] = -x[i];
        if (at_an_edge) check_doubles(x, key, n, count);
    }
    free(x), free(key);
}

/* Ones choose the scale. The other terms cancel but for their last bit, in bins that also have a
 * -0, and are about as large or as small as the quickest loop takes. */
TEST(the_edges_of_a_cell) {
    enum { N = 512, BINS = 64 };
    double x[N];
    int64_t key[N];
    EACH_ISA {
        for (size_t k = 0; k < scaled(60); k++) {
            vary_keyed_sums();
            int exponent = (random_below(2) ? 21 : -42) + (int)random_below(20);
            double unit = ldexp(1, random_below(2)   ? 0
                                   : random_below(2) ? 990 + (int)random_below(9)
                                                     : -985 - (int)random_below(9));
            for (size_t i = 0; i < N; i++)
                x[i] = unit, key[i] = 0;
            for (size_t bin = 1; bin < BINS; bin += 1 + random_below(16)) {
                double size = random_below(2) ? 1 : 1 + 0x1p-52 * (double)(random_bits() >> 12);
                size = ldexp(random_below(2) ? size : -size, exponent) * unit;
                const double terms[] = {size, -(random_below(2) ? size : nextafter(size, 0)), -0.0};
                for (size_t j = 0; j < 3; j++) {
                    size_t i = j < 2 ? random_below(N - BINS) : N - bin;
                    x[i] = terms[j], key[i] = (int64_t)bin;
                }
            }
            check_doubles(x, key, N, BINS);
        }
    }
}

/* Enough for a kernel of its own on a device, and for threads to share a table by stripes. */
TEST(a_large_table) {
    if (passes_for("one-thread")) return;
    size_t n = 50000, count = 140000;
    double *x = malloc(8 * n);
    int64_t *key = malloc(8 * n);
    data_fill(x, SB_F64, n, DATA_full_range);
    data_fill(x, SB_F64, n - 2000, DATA_ordinary);
    for (size_t i = 0; i < n; i++)
        key[i] = (int64_t)(random_below(count / 20) * 20);
    force_threads(4);
    sb_gpu_many_terms = passes_for("no-doubles") ? SIZE_MAX : 1;
    check_doubles(x, key, n, count);
    data_fill(x, SB_F64, n / 2, DATA_full_range); /* now some bins cancel, and defeat estimates */
    for (size_t i = 0; i < n / 2; i++) {
        x[n / 2 + i] = key[i] % 3 ? x[n / 2 + i] : -x[i];
        key[n / 2 + i] = key[i];
    }
    x[0] = -0.0, key[0] = 1;
    check_doubles(x, key, n, count);
    free(x), free(key);
}

/* It adds batches of them to rows, and takes a batch term by term if a row cannot hold one. */
TEST(wide_terms_in_tables_of_each_size_on_a_cpu_device) {
    enum { N = 12000 };
    static double x[N];
    static int64_t key[N];
    const size_t counts[] = {1, 32, 33, 256, 257, 1025, 8193};
    const double odd[] = {-0.0, 0, INFINITY, NAN, DBL_MAX, 0x1p-1074};
    for (size_t k = 0; device_is_a_cpu() && k < COUNT(counts) + scaled(30); k++) {
        const size_t count = counts[k % COUNT(counts)], half = N / 2 - random_below(64);
        vary_keyed_sums();
        sb_gpu_many_terms = 1;
        data_fill(x, SB_F64, half, DATA_full_range);
        if (k % 3 == 0) data_fill(x, SB_F64, half - half / 8, DATA_ordinary);
        for (size_t i = 0; i < half; i++) {
            key[i] = key[half + i] = (int64_t)random_below(count - (count > 1));
            x[half + i] = random_below(50) ? -x[i] : 0x1p-1070;
        }
        for (size_t j = 0; j < COUNT(odd) && count > 1; j++) {
            const size_t i = random_below(half);
            x[i] = x[half + i] = odd[j];
        }
        if (count > 1)
            x[half / 2] = -0.0, key[half / 2] = (int64_t)count - 1; /* alone in its bin */
        check_doubles(x, key, 2 * half, count);
    }
}

/* Either side of each count of terms a bin at which another way takes over. */
TEST(bins_that_cancel_over_the_full_range) {
    if (passes_for("one-thread")) return;
    enum { BINS = 100, MOST = 140 * BINS };
    static double x[MOST];
    static int64_t key[MOST];
    for (size_t n = MOST; n > (size_t)15 * BINS; n = n / 4 * 2) {
        data_fill(x, SB_F64, n / 2, DATA_full_range);
        for (size_t i = 0; i < n / 2; i++) {
            key[i] = key[n / 2 + i] = 4 + (int64_t)random_below(BINS - 4);
            x[n / 2 + i] = random_below(40) ? -x[i] : 0x1p-1070;
        }
        const double odd[] = {-0.0, INFINITY, NAN};
        for (size_t k = 0; k < COUNT(odd); k++)
            x[k] = odd[k], key[k] = (int64_t)k;
        force_threads(1 + (int)random_below(3));
        check_doubles(x, key, n, BINS);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(random_cases),
        SEEDED(random_cases_of_many_bins_on_a_cpu_device),
        SEEDED(gaps_in_tables_of_each_size_on_a_cpu_device),
        SEEDED(a_few_terms_at_the_edge_of_a_narrow_range),
        SEEDED(a_small_term_at_the_edge_of_a_short_call),
        SEEDED(many_huge_terms_in_one_of_far_more_bins),
        SEEDED(cells_and_rows_overflow),
        SEEDED(the_edges_of_a_cell),
        SEEDED(a_large_table),
        SEEDED(wide_terms_in_tables_of_each_size_on_a_cpu_device),
        SEEDED(bins_that_cancel_over_the_full_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
