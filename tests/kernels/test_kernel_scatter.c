/* Kernels that add into tables of bins. */
#include "molecular_dynamics.h"
#include "support.h"

enum { LONGEST = 5000, MOST_KEYS = 40 };
static double x[LONGEST];
static int64_t key[LONGEST];

static sb_device *device(void) {
    return test_queue() ? sb_queue_device(test_queue()) : NULL;
}

static sb_kernel *two_tables(void) {
    return kernel_of(
        "const double x[], const long key[], bins every, bins pairs, sum uint64_t indices",
        "indices++; scatter(every, key[i], x[i]); if (i % 3 != 1) twice(pairs, key[i], x[i]);",
        "void twice(bins table, long k, double v) { scatter(table, k, -v, 1); }");
}

static void check_bin(const double *got, size_t n, int64_t k, bool of_pairs) {
    static double terms[LONGEST];
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        if (key[i] == k && !(of_pairs && i % 3 == 1)) terms[count++] = of_pairs ? -x[i] : x[i];
    }
    assert_int_equal(bits64(*got),
                     oracle_array((question){SB_SUM, SB_F64, SB_F64, {0}}, terms, NULL, count));
    if (of_pairs) assert_f64(got[1], (double)count);
}

/* Some would wrap to a good bin if they were doubled. */
static bool plant_bad_keys(size_t from, size_t n, size_t keys) {
    const int64_t bad[] = {-1, (int64_t)keys, INT64_MIN, INT64_MAX, INT64_C(1) << 32};
    const size_t planted = from < n && random_below(3) == 0 ? 1 + random_below(5) : 0;
    for (size_t k = 0; k < planted; k++)
        key[from + random_below(n - from)] = bad[random_below(COUNT(bad))];
    return planted > 0;
}

TEST(each_bin_is_its_exact_sum_whatever_keys_are_bad) {
    sb_kernel *kernel = two_tables();
    EACH_ISA for (size_t round = 0; round < scaled(60); round++) {
        const size_t n = random_below(random_below(2) ? 60 : LONGEST),
                     keys = 1 + random_below(MOST_KEYS), cut[] = {0, random_below(n + 1), n};
        data_fill(x, SB_F64, n, random_below(DATA_KIND_COUNT));
        for (size_t i = 0; i < n; i++)
            key[i] = (int64_t)random_below(keys);
        sb_bins *bins[2];
        for (size_t t = 0; t < 2; t++)
            assert_ok(sb_bins_new(device(), keys, 1 + t, &bins[t]));
        for (size_t part = 0; part < 2; part++) {
            const bool has_bad_keys = plant_bad_keys(cut[part], cut[part + 1], keys);
            sb_launch_options options = any_options();
            options.first = (int64_t)cut[part];
            size_t indices = SIZE_MAX;
            const sb_status status = sb_kernel_launch(
                test_queue(), kernel, cut[part + 1] - cut[part],
                SB_ARGS(sb_pointer(&x[0], n), sb_pointer(&key[0], n), sb_arg_bins(bins[0]),
                        sb_arg_bins(bins[1]), sb_result(&indices)),
                &options);
            if (has_bad_keys) check_refusal(status, SB_ERR_RANGE, "key is out of range");
            if (!has_bad_keys) assert_ok(status);
            assert_int_equal(indices, cut[part + 1] - cut[part]);
        }
        for (size_t t = 0; t < 2; t++) {
            double sums[2 * MOST_KEYS];
            const sb_view out = sb_view_vector(sums, SB_F64, keys * (1 + t));
            assert_ok(sb_bins_round(test_queue(), bins[t], &out));
            for (size_t k = 0; k < keys; k++)
                check_bin(sums + k * (1 + t), n, (int64_t)k, t);
            sb_bins_free(bins[t]);
        }
    }
    sb_kernel_free(kernel);
}

TEST(a_bad_table_is_refused) {
    sb_kernel *kernel = two_tables();
    sb_bins *narrow, *wide;
    size_t indices;
    assert_ok(sb_bins_new(device(), 1, 1, &narrow));
    assert_ok(sb_bins_new(device(), 1, 2, &wide));
#define RUN(a, b)                                                                                 \
    sb_run(test_queue(), kernel, 1, sb_pointer(&x[0], 1), sb_pointer(&key[0], 1), sb_arg_bins(a), \
           sb_arg_bins(b), sb_result(&indices))
    check_refusal(RUN(wide, wide), SB_ERR_ARGUMENT, "into every, whose width is 2");
    check_refusal(RUN(narrow, NULL), SB_ERR_ARGUMENT, "pairs is NULL");
    sb_bins_free(narrow), sb_bins_free(wide);
    sb_kernel_free(kernel);
}

TEST(a_launch_that_does_not_wait_reports_a_bad_key_later) {
    sb_kernel *kernel = kernel_of("bins table", "scatter(table, i % 3, 0.5);", NULL);
    sb_bins *bins;
    double sums[2];
    const sb_view out = sb_view_vector(sums, SB_F64, 2);
    assert_ok(sb_bins_new(device(), 2, 1, &bins));
    assert_ok(sb_run(test_queue(), kernel, 1, sb_arg_bins(bins)));
    const sb_status status = sb_run(test_queue(), kernel, 3, sb_arg_bins(bins));
    assert_int_equal(status, test_queue() ? SB_OK : SB_ERR_RANGE);
    check_refusal(once_done(status), SB_ERR_RANGE, "key is out of range");
    assert_ok(sb_bins_round(test_queue(), bins, &out));
    assert_f64(sums[0], 1);
    assert_f64(sums[1], 0.5);
    sb_bins_free(bins);
    sb_kernel_free(kernel);
}

static void step_with_accumulators(liquid *state) {
    static sb_acc sums[COORDINATES + 1];
    double force[COORDINATES];
    for (int k = 0; k <= COORDINATES; k++)
        sb_acc_init(&sums[k]);
    for (int i = 0; i < ATOMS; i++) {
        for (int j = 0; j < i; j++) {
            double f[3], e;
            if (!interact(state->position, i, j, f, &e)) continue;
            sb_acc_add(&sums[COORDINATES], e);
            for (int k = 0; k < 3; k++)
                sb_acc_add(&sums[3 * i + k], f[k]), sb_acc_add(&sums[3 * j + k], -f[k]);
        }
    }
    for (int k = 0; k < COORDINATES; k++)
        force[k] = sb_acc_round_f64(&sums[k]);
    state->energy = sb_acc_round_f64(&sums[COORDINATES]);
    leapfrog(state, force);
}

TEST(the_example_follows_one_trajectory) {
    const size_t steps = scaled(test_queue() ? 300 : 10000);
    sb_queue *queue = test_queue() ? test_queue() : queue_for(0, NULL);
    liquid wanted = on_a_lattice();
    for (size_t step = 0; step < steps; step++)
        step_with_accumulators(&wanted);
    int threads = 1;
    EACH_ISA {
        liquid got = on_a_lattice();
        force_threads(threads++);
        vary_device();
        simulate(queue, SOURCE_DIR "/examples/molecular_dynamics.kernel", &got, steps);
        assert_memory_equal(&got, &wanted, sizeof got);
    }
    if (!test_queue()) sb_queue_free(queue);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(each_bin_is_its_exact_sum_whatever_keys_are_bad),
        SEEDED(a_bad_table_is_refused),
        SEEDED(a_launch_that_does_not_wait_reports_a_bad_key_later),
        SEEDED(the_example_follows_one_trajectory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
