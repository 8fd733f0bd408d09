/* More than 2^32 elements, on the CPU. It takes a minute, and 5 GB. */
#include "check.h"

#include <float.h>
#include <sys/mman.h>
#include <unistd.h>

#define EDGE ((size_t)1 << 32)
static const size_t n = EDGE + 77;

static void *zeros(size_t bytes) {
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    assert_true(pages != MAP_FAILED);
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

static sb_view repeated(const void *element, sb_type type) {
    sb_view view = sb_view_vector(element, type, n);
    view.strides[0] = 0;
    return view;
}

TEST(reductions_and_segments) {
    float *x = zeros(4 * n);
    x[5] = 1, x[EDGE + 3] = -2, x[n - 1] = 4;
    assert_f32(sb_sum_f32(x, n), 3);
    assert_int_equal(sb_argmin_f32(x, n), EDGE + 3);
    assert_f32(sb_var_f32(x, n, 0), (float)((21 - 9 / (double)n) / (double)n));
    float sums[3];
    assert_ok(sb_segment_sum_f32(x, n, (int64_t[]){0, EDGE + 1, EDGE + 4, (int64_t)n}, sums, 3));
    assert_memory_equal(sums, ((float[]){1, -2, 4}), sizeof sums);
    munmap(x, 4 * n);
}

TEST(statistics_and_folds_of_bytes) {
    uint8_t *x = zeros(n);
    x[7] = 3, x[n - 1] = 4;
    assert_int_equal(sb_argmax_u8(x, n), n - 1);
    assert_int_equal(sb_xor_u8(x, n), 7);
    assert_int_equal(sb_dot_u8(x, x, n), 25);
    assert_f64(sb_mean_u8(x, n), 7 / (double)n);
    assert_f64(sb_norm_u8(x, n), 5);
    munmap(x, n);
}

/* Each of nearly 2^32 squares is nearly 2^32, and a few more take their sum just past 2^64. */
TEST(small_squares_whose_sum_wraps) {
    static uint32_t row[65535];
    double norm;
    for (size_t i = 0; i < COUNT(row); i++)
        row[i] = i ? 65535 : 150000;
    const sb_view x = sb_view_matrix(row, SB_U32, 65537, COUNT(row), 0),
                  out = sb_view_scalar(&norm, SB_F64);
    assert_ok(sb_reduce(NULL, SB_NORM, &x, SB_ALL_AXES, &out, NULL));
    assert_f64(norm, 0x1.00011e8fdeac0p32);
}

TEST(bit_fields_and_masks) {
    uint8_t *x = zeros(n), *words = zeros(n / 8 + 1);
    const sb_bits bits = sb_bits_of(words, SB_U8, SB_HIGH_BIT_FIRST, n);
    const sb_view bytes = sb_view_vector(x, SB_U8, n);
    size_t found;
    x[EDGE + 1] = 9, x[n - 1] = 2;
    assert_ok(sb_bits_pack(NULL, &bits, &bytes));
    assert_ok(sb_bits_find_next(NULL, &bits, 0, true, &found));
    assert_int_equal(found, EDGE + 1);
    const sb_view out = sb_view_scalar(&found, SB_U64);
    assert_ok(
        sb_reduce(NULL, SB_ARGMIN, &bytes, SB_ALL_AXES, &out, &(sb_reduce_options){.mask = &bits}));
    assert_int_equal(found, n - 1);
    assert_ok(sb_bits_not(NULL, &bits));
    assert_ok(sb_bits_count(NULL, &bits, &found));
    assert_int_equal(found, n - 2);
    assert_ok(sb_bits_unpack(NULL, &bits, &bytes));
    assert_int_equal(sb_sum_u8(x, n), n - 2);
    assert_int_equal(sb_argmin_u8(x, n), EDGE + 1);
    munmap(x, n), munmap(words, n / 8 + 1);
}

/* The output is one piece of memory, mapped again and again, which is left with its last sums. */
TEST(prefix_sums_of_floats) {
    const size_t piece = (size_t)1 << 22, pieces = n / piece + 1, bytes = piece * sizeof(float);
    const int file = memfd_create("piece", 0);
    float *sums = zeros(pieces * bytes);
    assert_int_equal(ftruncate(file, (off_t)bytes), 0);
    for (size_t k = 0; k < pieces; k++) {
        assert_true(mmap(sums + k * piece, bytes, PROT_READ | PROT_WRITE,
                         MAP_SHARED | MAP_FIXED | MAP_POPULATE, file, 0) != MAP_FAILED);
    }
    const sb_view x = repeated(&(float){3}, SB_F32), out = sb_view_vector(sums, SB_F32, n);
    assert_ok(sb_set_threads(1));
    assert_ok(sb_prefix_sum(NULL, SB_INCLUSIVE, &x, 0, &out, NULL));
    assert_ok(sb_set_threads(0));
    for (size_t i = n - piece; i < n; i++)
        assert_f32(sums[i], (float)(3 * (i + 1)));
    munmap(sums, pieces * bytes), close(file);
}

TEST(prefix_sums) {
    uint8_t *prefix = zeros(n);
    const sb_view x = repeated(&(uint8_t){3}, SB_U8), out = sb_view_vector(prefix, SB_U8, n);
    assert_ok(sb_prefix_sum(NULL, SB_EXCLUSIVE, &x, 0, &out, NULL));
    for (size_t i = n - 1; i > 0; i -= i > EDGE - 9 ? 1 : i < 999983 ? i : 999983)
        assert_int_equal(prefix[i], (uint8_t)(3 * i));
    munmap(prefix, n);
}

TEST(keyed_sums) {
    double sums[2];
    const sb_view x = repeated(&(double){1 - 0x1p-53}, SB_F64),
                  key = repeated(&(int64_t){1}, SB_I64);
    const sb_view out = sb_view_vector(sums, SB_F64, 2);
    assert_ok(sb_reduce_by_key(NULL, &x, &key, &out, NULL));
    assert_f64(sums[0], 0);
    assert_f64(sums[1], (double)n * (1 - 0x1p-53));
}

TEST(a_kernel) {
    sb_kernel *kernel;
    double sum;
    int64_t last, negative;
    assert_ok(sb_kernel_new("sum double s, max long last, sum long negative",
                            "s += 0.1; last = max(last, i); if ((int)i < 0) negative++;", NULL,
                            &kernel));
    assert_ok(sb_run(NULL, kernel, n, sb_result(&sum), sb_result(&last), sb_result(&negative)));
    assert_f64(sum, (double)n * 0.1);
    assert_int_equal(last, n - 1);
    assert_int_equal(negative, EDGE / 2);
    sb_kernel_free(kernel);
}

TEST(an_accumulator_of_the_largest_double) {
    sb_acc acc;
    sb_acc_init(&acc);
    for (size_t i = 0; i < n; i++)
        sb_acc_add(&acc, DBL_MAX);
    assert_f64(sb_acc_mean_f64(&acc), DBL_MAX);
    sb_acc_add_product(&acc, -DBL_MAX, (double)(n - 1));
    assert_f64(sb_acc_round_f64(&acc), DBL_MAX);
    const sb_view x = repeated(&(double){-DBL_MAX}, SB_F64);
    assert_ok(sb_acc_add_view(&acc, &x, NULL, false));
    sb_acc_add_product(&acc, DBL_MAX, (double)n);
    assert_f64(sb_acc_round_f64(&acc), DBL_MAX);
    assert_int_equal(sb_acc_count(&acc), 2 * n + 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reductions_and_segments),
        cmocka_unit_test(statistics_and_folds_of_bytes),
        cmocka_unit_test(small_squares_whose_sum_wraps),
        cmocka_unit_test(bit_fields_and_masks),
        cmocka_unit_test(prefix_sums_of_floats),
        cmocka_unit_test(prefix_sums),
        cmocka_unit_test(keyed_sums),
        cmocka_unit_test(a_kernel),
        cmocka_unit_test(an_accumulator_of_the_largest_double),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
