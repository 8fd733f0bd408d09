/* Saved accumulators. The files in tests/saved stand for what users have stored: they are never
 * changed, and every release must read them. */
#include "check.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    unsigned char bytes[SB_ACC_SAVED_BYTES + 1];
    size_t size;
} saved;

static saved read_file(const char *name) {
    char path[4096];
    saved s;
    snprintf(path, sizeof path, "%s/tests/saved/%s", SOURCE_DIR, name);
    FILE *file = fopen(path, "rb");
    assert_non_null(file);
    s.size = fread(s.bytes, 1, sizeof s.bytes, file);
    fclose(file);
    return s;
}

TEST(version_1_files_load_whole_and_are_what_we_write) {
    const struct {
        const char *name;
        size_t n;
        double x[3], y[3];
    } files[] = {{"v1-sum.acc", 3, {-1e308, 0.1, 5e-324}, {1, 1, 1}},
                 {"v1-dot.acc", 2, {1e300, 5e-324}, {1e300, -0.1}},
                 {"v1-minus-zero.acc", 2, {-0.0, -0.0}, {1, 1}},
                 {"v1-infinity.acc", 2, {5, -INFINITY}, {1, 1}},
                 {"v1-nan.acc", 2, {INFINITY, -INFINITY}, {1, 1}}};
    for (size_t k = 0; k < COUNT(files); k++) {
        saved file = read_file(files[k].name), again;
        sb_acc acc[2] = {0};
        assert_ok(sb_acc_load(&acc[0], file.bytes, file.size));
        assert_int_equal(bits64(sb_acc_round_f64(&acc[0])),
                         oracle_array((question){SB_DOT, SB_F64, SB_F64, {0}}, files[k].x,
                                      files[k].y, files[k].n));
        sb_acc_add_dot(&acc[1], files[k].x, files[k].y, files[k].n);
        for (size_t a = 0; a < COUNT(acc); a++) {
            assert_ok(sb_acc_save(&acc[a], again.bytes, sizeof again.bytes, &again.size));
            assert_int_equal(again.size, file.size);
            assert_memory_equal(again.bytes, file.bytes, file.size);
        }
    }
}

TEST(any_flipped_bit_or_wrong_length_is_refused) {
    saved file = read_file("v1-dot.acc");
    sb_acc acc = {0};
    sb_acc_add(&acc, 3);
    for (size_t bit = 0; bit < 8 * file.size; bit++) {
        file.bytes[bit / 8] ^= 1 << bit % 8;
        check_refusal(sb_acc_load(&acc, file.bytes, file.size), SB_ERR_FORMAT,
                      bit / 32 == 2 ? "version" : "saved");
        file.bytes[bit / 8] ^= 1 << bit % 8;
    }
    for (size_t size = 0; size <= file.size + 1; size += 1 + (size + 1 == file.size)) {
        fenced copy = fenced_new(size, true);
        memcpy(copy.data, file.bytes, size);
        check_refusal(sb_acc_load(&acc, copy.data, size), SB_ERR_FORMAT, "bytes");
        fenced_free(copy);
    }
    assert_f64(sb_acc_round_f64(&acc), 3);
}

TEST(a_small_buffer_is_told_the_size_it_needs) {
    sb_acc acc = {0};
    size_t size = 0;
    check_refusal(sb_acc_save(&acc, NULL, 0, &size), SB_ERR_RANGE, "608 bytes");
    assert_int_equal(size, 608);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(version_1_files_load_whole_and_are_what_we_write),
        SEEDED(any_flipped_bit_or_wrong_length_is_refused),
        SEEDED(a_small_buffer_is_told_the_size_it_needs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
