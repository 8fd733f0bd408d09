/* The caller's state and process: rounding modes, flush-to-zero, traps, threads and fork. */
#include "check.h"
#include "modes.h"

#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum { N = 3000, TEAM = 3 };

/* This thread, and the workers that OpenMP will lend the library. */
static void disturb(int how) {
#pragma omp parallel num_threads(TEAM)
    set_mode(how);
}

static void calm(void) {
    disturb(MODE_USUAL);
}

static void check_undisturbed(sb_op op, sb_type type, const void *x, size_t n) {
    uint64_t initial, result = 0;
    question plain = {op, type, sb_op_result_type(op, type), {0}},
             q = random_question(op, type, n, &initial);
    uint64_t wanted_host = oracle_array(plain, x, x, n), wanted_view = oracle_array(q, x, x, n);
    sb_view xs = sb_view_vector(x, type, n), out = sb_view_scalar(&result, q.result);
    EACH_ISA for (int how = 0; how < MODE_USUAL; how++) {
        force_threads(random_below(2) ? 1 : TEAM);
        disturb(how);
        unsigned before = mode_controls();
        uint64_t got = host_call(op, type, x, x, n);
        op == SB_DOT ? sb_reduce_dot(NULL, &xs, &xs, SB_ALL_AXES, &out, &q.options)
                     : sb_reduce(NULL, op, &xs, SB_ALL_AXES, &out, &q.options);
        bool as_found = true;
#pragma omp parallel num_threads(TEAM) reduction(&& : as_found)
        as_found = mode_controls() == before;
        calm();
        assert_true(as_found);
        assert_int_equal(got, wanted_host);
        assert_int_equal(result, wanted_view);
    }
}

TEST(the_floating_point_environment_changes_nothing_and_is_left_as_found) {
    void *x = malloc(N * sizeof(double));
    const sb_type types[] = {SB_F64, SB_F32, SB_I64};
    const sb_op ops[] = {SB_SUM, SB_MEAN, SB_DOT, SB_PROD, SB_MIN, SB_ARGMAX, SB_ANY, SB_STD};
    for (size_t round = 0; round < scaled(DATA_KIND_COUNT * COUNT(types)); round++) {
        size_t n = 1 + random_below(random_below(2) ? 20 : N);
        sb_type type = types[round / DATA_KIND_COUNT % COUNT(types)];
        data_fill(x, type, n, (data_kind)((DATA_subnormal + round) % DATA_KIND_COUNT));
        for (size_t k = 0; k < COUNT(ops); k++)
            check_undisturbed(ops[k], type, x, n);
    }
    free(x);
}

/* Prefix sums, and then the sums of three segments. */
static void scan_and_segment(const sb_view *x, char *results) {
    const int32_t cuts[] = {0, 5, 50, N};
    sb_view offsets = sb_view_vector(cuts, SB_I32, COUNT(cuts));
    sb_view prefixes = sb_view_vector(results, x->type, N);
    sb_view sums = sb_view_vector(results + N * sb_type_size(x->type), x->type, 3);
    sb_prefix_sum(NULL, SB_INCLUSIVE, x, 0, &prefixes, NULL);
    sb_reduce_segments(NULL, SB_SUM, x, &offsets, &sums, NULL);
}

TEST(nor_does_it_change_prefix_sums_and_segments) {
    static _Alignas(double) char x[8 * N], wanted[8 * (N + 3)], got[sizeof wanted];
    for (size_t round = 0; round < (size_t)2 * DATA_KIND_COUNT; round++) {
        sb_view terms = sb_view_vector(x, round % 2 ? SB_F32 : SB_F64, N);
        data_fill(x, terms.type, N, (data_kind)(round / 2));
        scan_and_segment(&terms, wanted);
        for (int how = 0; how < MODE_USUAL; how++) {
            memset(got, 0, sizeof got);
            force_threads(random_below(2) ? 1 : TEAM);
            disturb(how);
            unsigned before = mode_controls();
            scan_and_segment(&terms, got);
            bool as_found = mode_controls() == before;
            calm();
            assert_true(as_found);
            assert_memory_equal(got, wanted, (N + 3) * sb_type_size(terms.type));
        }
    }
}

TEST(subnormals_survive_in_accumulators_and_products) {
    static const double x[] = {0.25, 0x1p-1022, 0x1p-1074};
    static const float tiny[] = {0x1p-149F, 0x1p-148F};
    for (int how = 0; how < MODE_USUAL; how++) {
        sb_acc acc = {0}, narrow = {0};
        disturb(how);
        double product = sb_prod(x, 2);
        sb_acc_add_product(&acc, x[0], x[1]);
        sb_acc_add(&acc, x[2]);
        sb_acc_add_array(&narrow, tiny, 2);
        double sum = sb_acc_round_f64(&acc);
        float mean = sb_acc_mean_f32(&narrow);
        calm();
        assert_f64(product, 0x1p-1024);
        assert_f64(sum, 0x1p-1024 + 0x1p-1074);
        assert_f32(mean, 0x1p-148F);
    }
}

static double shared[N];

static uint64_t share_data(void) {
    data_fill(shared, SB_F64, N, DATA_near_tie);
    force_threads(TEAM);
    return oracle_array((question){SB_SUM, SB_F64, SB_F64, {0}}, shared, NULL, N);
}

TEST(a_forked_child_gets_the_same_bits) {
    uint64_t wanted = share_data();
    assert_int_equal(bits64(sb_sum(shared, N)), wanted);
    pid_t child = fork();
    if (child == 0) {
        alarm(60);
        _exit(bits64(sb_sum(shared, N)) != wanted);
    }
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void *sum_many_times(void *wanted) {
    bool right = strcmp(sb_last_error(), "") == 0;
    for (int round = 0; round < 200; round++) {
        right &= sb_sum_f64((double[]){1, 1, 1, 1}, 4) == 4 &&
                 bits64(sb_sum(shared, N)) == *(uint64_t *)wanted;
    }
    return right ? wanted : NULL;
}

TEST(concurrent_calls_share_nothing) {
    uint64_t wanted = share_data();
    check_refusal(sb_set_threads(-1), SB_ERR_ARGUMENT, "threads");
    pthread_t threads[4];
    for (size_t t = 0; t < COUNT(threads); t++)
        assert_int_equal(pthread_create(&threads[t], NULL, sum_many_times, &wanted), 0);
    for (size_t t = 0; t < COUNT(threads); t++) {
        void *answer;
        pthread_join(threads[t], &answer);
        assert_non_null(answer);
    }
}

TEST(any_threads_of_an_enclosing_region_may_call) {
    uint64_t wanted = share_data();
    for (int levels = 2; levels >= 1; levels--) {
        omp_set_max_active_levels(levels);
        uint64_t callers = random_bits() | 1;
        int wrong = 0;
#pragma omp parallel num_threads(32) reduction(+ : wrong)
        wrong += callers >> omp_get_thread_num() & 1 && bits64(sb_sum(shared, N)) != wanted;
        assert_int_equal(wrong, 0);
    }
}

TEST(settings_are_checked) {
    assert_ok(sb_set_threads(5));
    assert_ok(sb_set_isa("scalar"));
    check_refusal(sb_set_threads(SB_MAX_THREADS + 1), SB_ERR_ARGUMENT, "the limit is 1024");
    check_refusal(sb_set_isa("mmx"), SB_ERR_ARGUMENT, "cannot run \"mmx\"");
    assert_int_equal(sb_threads(), 5);
    assert_string_equal(sb_isa(), "scalar");
}

/* So that a run which was meant to cover an instruction set cannot quietly leave it out. */
TEST(the_expected_instruction_set_runs_here) {
    EACH_ISA print_message("testing %s\n", sb_isa());
    const char *expected = getenv("SAMEBITS_TEST_ISA");
    assert_ok(sb_set_isa(expected ? expected : "scalar"));
}

/* `step` is between columns. A mask leaves out nothing, so that ties stay. */
static void reduce_every_kind_of_column(ptrdiff_t step, bool masked, bool skip_nan) {
    enum { ROWS = 256, COLUMNS = 8 };
    static const sb_op ops[] = {SB_SUM, SB_MEAN, SB_PROD, SB_STD};
    static uint8_t ones[ROWS * COLUMNS / 8];
    const sb_bits mask =
        sb_bits_of(memset(ones, 0xff, sizeof ones), SB_U8, SB_LOW_BIT_FIRST, 8 * sizeof ones);
    const sb_reduce_options options = {.mask = masked ? &mask : NULL, .skip_nan = skip_nan};
    static double table[ROWS][2 * COLUMNS], results[2 * COLUMNS], column[ROWS];
    sb_view x = sb_view_matrix(table, SB_F64, ROWS, COLUMNS, COUNT(results)),
            out = sb_view_vector(results, SB_F64, COLUMNS);
    static double prefixes[ROWS][COLUMNS];
    const sb_view sums = sb_view_matrix(prefixes, SB_F64, ROWS, COLUMNS, COLUMNS);
    x.strides[1] = step, out.strides[0] = 2;
    for (int kind = 0; kind < DATA_KIND_COUNT; kind++) {
        data_fill(column, SB_F64, ROWS, (data_kind)kind);
        for (size_t i = 0; i < ROWS * COUNT(results); i++)
            table[i / COUNT(results)][i % COUNT(results)] = column[i / COUNT(results)];
        EACH_ISA {
            sb_reduce_dot(NULL, &x, &x, SB_AXIS(0), &out, &options);
            for (size_t k = 0; k < COUNT(ops); k++)
                sb_reduce(NULL, ops[k], &x, SB_AXIS(0), &out, &options);
            for (int axis = 0; axis < 2; axis++)
                sb_prefix_sum(NULL, SB_INCLUSIVE, &x, axis, &sums, &options);
        }
    }
}

/* Strided columns that threads share, to strided results, and one of them alone, which is copied
 * first. Each is a tie that no estimate decides. */
static void *longest_chain_of_retries(void *top) {
    enum { ROWS = 256, COLUMNS = 8 };
    static float table[ROWS][2 * COLUMNS], norms[2 * COLUMNS];
    for (size_t j = 0; j < COUNT(norms); j++)
        table[0][j] = 6001, table[1][j] = 18006000.0F;
    sb_view x = sb_view_matrix(table, SB_F32, ROWS, COLUMNS, COUNT(norms)),
            out = sb_view_vector(norms, SB_F32, COLUMNS);
    x.strides[1] = out.strides[0] = 2;
    *(char **)top = __builtin_frame_address(0);
    for (int k = 0; k < 6; k++)
        reduce_every_kind_of_column(1 + k % 2, k / 2 == 1, k / 2 == 2);
    EACH_ISA sb_reduce(NULL, SB_NORM, &x, SB_AXIS(0), &out, NULL);
    x.ndim = 1, out.ndim = 0;
    EACH_ISA sb_reduce(NULL, SB_NORM, &x, SB_AXIS(0), &out, NULL);
    return norms;
}

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer) || \
    __has_feature(memory_sanitizer)
#define SANITISED
#endif
#endif

TEST(a_call_keeps_to_its_stack) {
#if !defined(__OPTIMIZE__) || defined(SANITISED) || defined(__SANITIZE_ADDRESS__) || \
    defined(__SANITIZE_THREAD__) || defined(EMULATED_VECTORS)
    skip();
#endif
    enum { BYTES = 1 << 20 };
    const fenced stack = fenced_new(BYTES, false);
    pthread_attr_t attributes;
    pthread_t thread;
    char *top, *deepest = stack.data;
    void *norms;
    force_threads(TEAM);
    pthread_attr_init(&attributes);
    assert_int_equal(pthread_attr_setstack(&attributes, stack.data, BYTES), 0);
    assert_int_equal(pthread_create(&thread, &attributes, longest_chain_of_retries, &top), 0);
    pthread_join(thread, &norms);
    assert_f32(*(float *)norms, 18006000.0F);
    while (!*deepest)
        deepest++;
    assert_in_range(top - deepest, 0, 192 << 10);
    pthread_attr_destroy(&attributes), fenced_free(stack);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(the_floating_point_environment_changes_nothing_and_is_left_as_found),
        SEEDED(nor_does_it_change_prefix_sums_and_segments),
        SEEDED(subnormals_survive_in_accumulators_and_products),
        SEEDED(a_forked_child_gets_the_same_bits),
        SEEDED(concurrent_calls_share_nothing),
        SEEDED(any_threads_of_an_enclosing_region_may_call),
        SEEDED(a_call_keeps_to_its_stack),
        SEEDED(settings_are_checked),
        SEEDED(the_expected_instruction_set_runs_here),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
