/* Segmented reductions, against the oracle's answer for each segment. */
#include "cpu/threads.h"
#include "gpu/program.h"
#include "layout.h"
#include "placed.h"
#include "prefixes.h"
#include "steering.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    question q;
    laid_out x, y, offsets, out;
    size_t count;
} segmented;

static bool gives_index(sb_op op) {
    return op == SB_ARGMIN || op == SB_ARGMAX;
}

static uint64_t answer_for(const segmented *s, size_t j) {
    size_t from = get_term(&s->offsets.view, 0, j, 0), to = get_term(&s->offsets.view, 0, j + 1, 0);
    size_t n = to - from, kept = 0;
    uint64_t *x = calloc(3 * n + 1, sizeof *x), *y = x + n, *index = y + n;
    for (size_t i = from; i < to; i++) {
        if (s->q.options.mask && !model_get(s->q.options.mask, i)) continue;
        x[kept] = get_term(&s->x.view, 0, i, 0), y[kept] = get_term(&s->y.view, 0, i, 0);
        index[kept++] = i - from;
    }
    uint64_t answer = oracle(s->q, x, y, kept);
    if (gives_index(s->q.op) && answer < kept) answer = index[answer];
    free(x);
    return answer;
}

/* With each operand on the device or the host. */
static sb_status reduce_segments(const segmented *s) {
    const sb_view *views[] = {&s->x.view, &s->y.view, &s->offsets.view, &s->out.view};
    sb_reduce_options options = s->q.options;
    bool all = random_below(2);
    resident at[4];
    for (size_t k = 0; k < COUNT(at); k++)
        at[k] = resident_new(views[k], all || random_below(2));
    resident_mask mask = resident_mask_new(&options, all || random_below(2));
    if (options.mask) options.mask = &mask.bits;
    vary_device();
    sb_status status =
        once_done(s->q.op == SB_DOT ? sb_reduce_segments_dot(test_queue(), &at[0].view, &at[1].view,
                                                             &at[2].view, &at[3].view, &options)
                                    : sb_reduce_segments(test_queue(), s->q.op, &at[0].view,
                                                         &at[2].view, &at[3].view, &options));
    for (size_t k = 0; k < COUNT(at); k++)
        resident_free(at[k], k == 3);
    resident_free(mask.words, false);
    return status;
}

static void check_segments(const segmented *s) {
    uint64_t *answers = calloc(s->count + 1, sizeof *answers), ones = UINT64_MAX;
    bool no_index = false;
    for (size_t j = 0; j < s->count; j++) {
        answers[j] = answer_for(s, j);
        no_index |= gives_index(s->q.op) && answers[j] == load_bits(&ones, s->q.result);
    }
    EACH_ISA {
        for (size_t j = 0; j < s->count; j++)
            put_term(&s->out.view, 0, j, 0, ~answers[j]);
        sb_status status = reduce_segments(s);
        if (status != (no_index ? SB_ERR_EMPTY : SB_OK))
            fail_msg("%d: %s", status, sb_last_error());
        for (size_t j = 0; j < s->count; j++) {
            uint64_t got = get_term(&s->out.view, 0, j, 0);
            if (got == answers[j]) continue;
            describe(s->q, &s->x.view, 1);
            fail_msg("segment %zu of %zu is %" PRIx64 ", not %" PRIx64, j, s->count, got,
                     answers[j]);
        }
    }
    free(answers);
}

static segmented segmented_new(question q, size_t n, const int64_t *offsets, size_t count) {
    const sb_type offset_types[] = {SB_I32, SB_U32, SB_I64, SB_U64};
    bool awkward = random_below(3) == 0;
    segmented s = {q,
                   lay_out(q.input, 1, &n, awkward, true),
                   lay_out(q.input, 1, &n, awkward, true),
                   lay_out(offset_types[random_below(4)], 1, &(size_t){count + 1}, awkward, false),
                   lay_out(q.result, 1, &count, awkward, false),
                   count};
    s.offsets.view.byte_swapped = awkward && random_below(4) == 0;
    for (size_t j = 0; j <= count; j++)
        put_term(&s.offsets.view, 0, j, 0, (uint64_t)offsets[j]);
    return s;
}

static void segmented_free(segmented s) {
    fenced_free(s.x.memory), fenced_free(s.y.memory);
    fenced_free(s.offsets.memory), fenced_free(s.out.memory);
}

/* Segment by segment, so that each has its own ties and cancellation. */
static void fill_segments(const segmented *s, const int64_t *offsets) {
    const sb_type type = s->q.input;
    size_t n = s->x.view.shape[0], size = sb_type_size(type);
    char *x = calloc(2 * n + 1, size), *y = x + n * size;
    data_kind usual = (data_kind)random_below(DATA_KIND_COUNT);
    for (size_t j = 0; j < s->count; j++) {
        data_fill(x + (size_t)offsets[j] * size, type, (size_t)(offsets[j + 1] - offsets[j]),
                  random_below(20) ? usual : random_below(DATA_KIND_COUNT));
    }
    data_fill_partner(y, x, type, n);
    for (size_t i = 0; i < n; i++) {
        put_term(&s->x.view, 0, i, 0, load_bits(x + i * size, type));
        put_term(&s->y.view, 0, i, 0, load_bits(y + i * size, type));
    }
    free(x);
}

/* Of two neighbouring lengths, so that the CPU makes tables even of long ones. */
static size_t cut_evenly(int64_t *offsets, size_t n) {
    const size_t length = 1 + random_below(135);
    size_t count = 0;
    for (size_t at = length; at <= n; at += length + random_below(2))
        offsets[++count] = (int64_t)at;
    return count;
}

static void check_random(sb_op op, sb_type type, size_t n) {
    const size_t longest[] = {2, 5, 40, 300, n + 1};
    int64_t *all = calloc(n + 1, sizeof *all), *offsets = all;
    size_t count = random_below(4) ? segments_fill(all, n, longest[random_below(COUNT(longest))],
                                                   random_below(2))
                                   : cut_evenly(all, n);
    if (count > 1 && random_below(3) == 0) offsets++, count -= 1 + random_below(2);
    uint64_t initial;
    segmented s = segmented_new(random_question(op, type, n, &initial), n, offsets, count);
    sb_bits mask = bits_in_layout(random_below(LAYOUTS), calloc(n / 64 + 1, 8), n);
    if (random_below(4) == 0) s.q.options.mask = &mask, model_randomise(&mask);
    fill_segments(&s, offsets);
    force_threads(random_below(2) ? 1 : 2 + (int)random_below(6));
    sb_thread_grain = (size_t)1 << random_below(12);
    /* Many short segments get a kernel for each operator and result, so a quick run has few. */
    const bool usual = s.q.result == type && (op == SB_SUM || op == SB_MEAN || op == SB_DOT);
    sb_gpu_many_terms = (usual || scaled(100) >= 100) && random_below(3) ? 1 : MANY_TERMS;
    check_segments(&s);
    sb_gpu_many_terms = MANY_TERMS;
    assert_nothing_else_was_written(s.out, count);
    segmented_free(s), free(mask.words), free(all);
}

/* A device compiles kernels for each operator, so SAMEBITS_TEST_OPERATORS may name just some. */
static bool is_tested(sb_op op, sb_type type) {
    return op_takes(op, type) && type_is_tested(type) &&
           is_named_in("SAMEBITS_TEST_OPERATORS", sb_op_name(op));
}

TEST(every_operator_and_type) {
    for (sb_op op = 0; op < SB_OP_COUNT; op++) {
        for (sb_type type = 0; type < SB_TYPE_COUNT; type++) {
            size_t rounds = scaled(is_float(type) ? 12 : 3) * (test_queue() ? 5 : 1);
            for (size_t k = 0; is_tested(op, type) && k < rounds; k++)
                check_random(op, type, random_below(random_below(8) ? 600 : 6000));
        }
    }
}

TEST(long_segments_among_short_ones) {
    for (size_t k = 0; type_is_tested(SB_F64) && k < scaled(6); k++)
        check_random(SB_SUM, SB_F64, passes_for("one-thread") ? 3000 : 20000);
}

TEST(bad_offsets_leave_the_output_alone) {
    const int64_t bad[][4] = {
        {0, 3, 2, 4}, {0, 1, 2, 5}, {-1, 1, 2, 4}, {0, 5, 5, 5}, {4, 0, 4, 0}};
    if (!type_is_tested(SB_F64)) skip();
    for (size_t k = 0; k < 4 * COUNT(bad); k++) {
        segmented s = segmented_new((question){SB_SUM, SB_F64, SB_F64, {0}}, 4, bad[k / 4], 3);
        force_threads(1 + (int)k % 2);
        check_refusal(reduce_segments(&s), SB_ERR_RANGE, "offset");
        assert_nothing_else_was_written(s.out, 0);
        segmented_free(s);
    }
}

TEST(one_bad_offset_among_many) {
    enum { COUNT_OF = 100, N = 3 * COUNT_OF };
    int64_t offsets[COUNT_OF + 1];
    if (!type_is_tested(SB_F64)) skip();
    sb_gpu_many_terms = 1;
    for (int64_t place = 0; place <= COUNT_OF; place++) {
        const bool past_the_end = place % 2 || place % 64 == 32;
        for (int64_t j = 0; j <= COUNT_OF; j++)
            offsets[j] = past_the_end ? N + 1 + 3 * (j - place) : j == place ? 3 * j - 4 : 3 * j;
        const size_t count = past_the_end ? (size_t)place : COUNT_OF;
        segmented s = segmented_new((question){SB_SUM, SB_F64, SB_F64, {0}}, N, offsets, count);
        check_refusal(reduce_segments(&s), SB_ERR_RANGE, "offset");
        assert_nothing_else_was_written(s.out, 0);
        segmented_free(s);
    }
    sb_gpu_many_terms = MANY_TERMS;
}

TEST(one_small_term_among_large_ones) {
    for (int64_t n = 2; n <= 33; n++) {
        for (int gap = 18; gap < 30; gap++) {
            double x[33], sums[3];
            for (int64_t i = 0; i < n; i++)
                x[i] = i ? 2 - 0x1p-52 : ldexp(mantissa(), -gap);
            uint64_t wanted =
                oracle_array((question){SB_SUM, SB_F64, SB_F64, {0}}, x, NULL, (size_t)n);
            EACH_ISA {
                assert_ok(sb_segment_sum(x, (size_t)n, ((int64_t[]){0, n, n, n}), sums, 3));
                assert_int_equal(bits64(sums[0]), wanted);
            }
        }
    }
}

/* Many segments share one proof, and the terms before a segment are part of its prefixes. */
TEST(a_small_segment_after_large_ones) {
    enum { N = 256 };
    for (int gap = 14; gap < 32; gap++) {
        double x[N], sums[N / 2];
        int64_t offsets[N / 2 + 1] = {0};
        for (int64_t i = 0; i < N; i++)
            x[i] = i < N - 2 ? 2 - 0x1p-52 : ldexp(mantissa(), -gap), offsets[i / 2 + 1] = i + 1;
        EACH_ISA {
            assert_ok(sb_segment_sum(x, N, offsets, sums, N / 2));
            assert_int_equal(bits64(sums[N / 2 - 1]), bits64(x[N - 2] + x[N - 1]));
        }
    }
}

/* The empty segment keeps the mean length short. */
TEST(a_wide_segment_of_any_length_keeps_its_last_term) {
    double x[100], sums[2];
    for (int64_t n = 3; n <= (int64_t)COUNT(x); n++) {
        for (int64_t i = 0; i < n; i++)
            x[i] = i ? 1 : 0x1p-60;
        EACH_ISA {
            assert_ok(sb_segment_sum(x, (size_t)n, ((int64_t[]){0, n, n}), sums, 2));
            assert_f64(sums[0], (double)(n - 1));
            assert_f64(sums[1], 0.0);
        }
    }
}

/* Each sum is exact, and within an ulp of its count times a tie between floats. */
TEST(float_means_of_short_and_empty_segments) {
    enum { SEGMENTS = 160 };
    int64_t offsets[SEGMENTS + 1] = {0};
    if (!is_tested(SB_MEAN, SB_F64)) skip();
    for (int64_t j = 0; j < SEGMENTS; j++)
        offsets[j + 1] = offsets[j] + j % 8;
    sb_gpu_many_terms = 1;
    for (int ulps = -1; ulps <= 1; ulps++) {
        segmented s = segmented_new((question){SB_MEAN, SB_F64, SB_F32, {0}},
                                    (size_t)offsets[SEGMENTS], offsets, SEGMENTS);
        for (int64_t j = 0; j < SEGMENTS; j++) {
            const double tie = as_type(mantissa(), SB_F32) + 0x1p-24;
            const uint64_t sum = bits64(tie * (double)(j % 8)) + (uint64_t)ulps;
            for (int64_t i = offsets[j]; i < offsets[j + 1]; i++)
                put_term(&s.x.view, 0, (size_t)i, 0, i == offsets[j] ? sum : 0);
        }
        check_segments(&s);
        segmented_free(s);
    }
    sb_gpu_many_terms = MANY_TERMS;
}

TEST(the_host_call) {
    double x[] = {1e308, 1e308, -1e308, -0.0, 7};
    const int64_t offsets[] = {0, 3, 3, 4};
    assert_ok(sb_segment_sum(x, 5, offsets, x + 1, 3));
    assert_memory_equal(x, ((double[]){1e308, 1e308, 0.0, -0.0, 7}), sizeof x);
    assert_ok(sb_segment_sum_f32(NULL, 0, offsets, NULL, 0));
    check_refusal(sb_segment_sum(x, 3, offsets, x, 3), SB_ERR_RANGE,
                  "offset 3 is 4, but x has 3 elements");
}

TEST(results_may_replace_the_offsets) {
    const int64_t x[] = {1, 2, 3, 4};
    int64_t offsets[] = {0, 1, 2, 3, 4};
    assert_ok(sb_segment_sum(x, 4, offsets, offsets + 1, 4));
    assert_memory_equal(offsets + 1, x, sizeof x);
}

TEST(bad_calls_are_refused) {
    int64_t data[4] = {0};
    sb_queue *queue = test_queue();
    sb_view two = sb_view_vector(data, SB_I64, 2), three = sb_view_vector(data, SB_I64, 3);
    sb_view shorts = sb_view_vector(data, SB_I16, 3), table = sb_view_matrix(data, SB_I64, 2, 2, 2);
    check_refusal(sb_reduce_segments(queue, SB_SUM, &two, &two, &two, NULL), SB_ERR_ARGUMENT,
                  "3 offsets, not 2");
    check_refusal(sb_reduce_segments(queue, SB_SUM, &two, &shorts, &two, NULL), SB_ERR_ARGUMENT,
                  "not i16");
    check_refusal(sb_reduce_segments(queue, SB_SUM, &table, &three, &two, NULL), SB_ERR_ARGUMENT,
                  "must be a vector");
    check_refusal(sb_reduce_segments(queue, SB_SUM, &two, NULL, &two, NULL), SB_ERR_ARGUMENT,
                  "offsets is NULL");
    check_refusal(sb_reduce_segments(queue, SB_DOT, &two, &three, &two, NULL), SB_ERR_ARGUMENT,
                  "two inputs");
    check_refusal(sb_reduce_segments(queue, SB_MEAN, &two, &three, &two, NULL), SB_ERR_ARGUMENT,
                  "f32 or f64");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(every_operator_and_type),
        SEEDED(long_segments_among_short_ones),
        SEEDED(bad_offsets_leave_the_output_alone),
        SEEDED(one_bad_offset_among_many),
        SEEDED(one_small_term_among_large_ones),
        SEEDED(a_small_segment_after_large_ones),
        SEEDED(a_wide_segment_of_any_length_keeps_its_last_term),
        SEEDED(float_means_of_short_and_empty_segments),
        SEEDED(the_host_call),
        SEEDED(results_may_replace_the_offsets),
        SEEDED(bad_calls_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
