/* Saved accumulators. What loads must save, load again as the same value, and go on adding. */
#include "fuzz.h"

enum { ROW_AT = 16, FRAME = SB_ACC_SAVED_BYTES - 8 * SB_ACC_DOT_WORDS };

static bool hold_the_same(const sb_acc *a, const sb_acc *b) {
    int64_t rows[2][SB_ACC_DOT_WORDS];
    const double values[2][2] = {{sb_acc_round_f64(a), sb_acc_mean_f64(a)},
                                 {sb_acc_round_f64(b), sb_acc_mean_f64(b)}};
    uint64_t bits[2][2];
    memcpy(bits, values, sizeof bits);
    return sb_acc_to_row(a, rows[0], SB_ACC_DOT_WORDS) == SB_OK &&
           sb_acc_to_row(b, rows[1], SB_ACC_DOT_WORDS) == SB_OK &&
           memcmp(rows[0], rows[1], sizeof *rows) == 0 &&
           memcmp(bits[0], bits[1], sizeof *bits) == 0;
}

static void use(sb_acc acc) {
    uint8_t bytes[SB_ACC_SAVED_BYTES];
    size_t size;
    sb_acc again;
    REQUIRE(sb_acc_save(&acc, bytes, sizeof bytes, &size) == SB_OK);
    REQUIRE(sb_acc_load(&again, bytes, size) == SB_OK && hold_the_same(&acc, &again));
    sb_acc_round_f32(&acc), sb_acc_mean_f32(&acc), sb_acc_wrap_u64(&acc);
    sb_acc_std_f64(&acc, &acc, 0), sb_acc_var_f32(&acc, &acc, 1), sb_acc_norm_f64(&acc);
    for (int k = 0; k < 4; k++) {
        sb_acc_add(&acc, -0x1.fp1023), sb_acc_merge(&acc, &acc);
        sb_acc_round_f64(&acc), sb_acc_mean_f64(&acc);
    }
}

/* Few inputs have the right checksum, so the row is also read by itself. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    sb_acc acc;
    sb_status status = sb_acc_load(&acc, data, size);
    REQUIRE(status == SB_OK || status == SB_ERR_FORMAT);
    if (status == SB_OK) use(acc);
    if (size < FRAME || size > SB_ACC_SAVED_BYTES) return 0;
    int64_t row[SB_ACC_DOT_WORDS] = {0};
    memcpy(row, data + ROW_AT, size - FRAME);
    size_t words =
        size - FRAME > sizeof *row * SB_ACC_SUM_WORDS ? SB_ACC_DOT_WORDS : SB_ACC_SUM_WORDS;
    if (sb_acc_from_row(&acc, row, words) == SB_OK) use(acc);
    return 0;
}
