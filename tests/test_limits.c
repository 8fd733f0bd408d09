/* The limits of docs/contract.md that no other test reaches: a call at each works, and one past it
 * is refused. test_views.c has those of dimensions, test_acc.c those of accumulators, and
 * test_process.c the refusal of threads. */
#include "check.h"

TEST(elements_of_a_view) {
    /* Reading so many would take years, so the call is left to fail a later check. */
    double x = 1;
    sb_view view = sb_view_matrix(&x, SB_F64, 7, INT64_MAX / 7, 0);
    view.strides[1] = 0;
    const sb_view out = sb_view_vector(&x, SB_F64, 1);
    check_refusal(sb_reduce(NULL, SB_SUM, &view, SB_AXIS(1), &out, NULL), SB_ERR_ARGUMENT,
                  "it needs 7");
    view.shape[1]++;
    check_refusal(sb_reduce(NULL, SB_SUM, &view, SB_AXIS(1), &out, NULL), SB_ERR_ARGUMENT, "2^63");
}

TEST(threads) {
    static double x[4 * SB_MAX_THREADS];
    data_fill(x, SB_F64, COUNT(x), DATA_near_tie);
    force_threads(SB_MAX_THREADS);
    /* Only a long run starts them, since a container may not allow so many. */
    if (scaled(100) <= 100) return;
    assert_int_equal(bits64(sb_sum(x, COUNT(x))),
                     oracle_array((question){SB_SUM, SB_F64, SB_F64, {0}}, x, NULL, COUNT(x)));
}

static int like_ranks(void *size, int64_t *words, int count, sb_words_op op) {
    for (int k = 0; k < count && op == SB_WORDS_SUM; k++)
        assert_false(__builtin_mul_overflow(words[k], *(int *)size, &words[k]));
    return 0;
}

TEST(ranks) {
    sb_ranks ranks = {like_ranks, &ranks.size, SB_MAX_RANKS};
    const double values[] = {-0x1.fffffffffffffp1000, 0x1.fffffffffffffp-3, -0.0, __builtin_inf()};
    sb_acc accs[COUNT(values)] = {0};
    for (size_t k = 0; k < COUNT(values); k++)
        sb_acc_add(&accs[k], values[k]);
    assert_ok(sb_ranks_merge(&ranks, accs, COUNT(accs)));
    for (size_t k = 0; k < COUNT(values); k++) {
        assert_f64(sb_acc_round_f64(&accs[k]), values[k] * SB_MAX_RANKS);
        assert_int_equal(sb_acc_count(&accs[k]), SB_MAX_RANKS);
    }
    ranks.size++;
    check_refusal(sb_ranks_merge(&ranks, accs, 1), SB_ERR_ARGUMENT, "2097151");
}

TEST(bins) {
    sb_bins *bins;
    sb_device *device = sb_queue_device(test_queue());
    check_refusal(sb_bins_new(device, SIZE_MAX / 2, 4, &bins), SB_ERR_MEMORY, "bins");
    if (test_queue())
        check_refusal(sb_bins_new(device, UINT32_MAX, 1, &bins), SB_ERR_MEMORY, "bins");
}

int main(void) {
    const struct CMUnitTest tests[] = {SEEDED(elements_of_a_view), SEEDED(threads), SEEDED(ranks),
                                       SEEDED(bins)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
