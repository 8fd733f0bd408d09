/* Accumulators to and from their portable row and saved form, as docs/accumulators.md defines them.
 * Users store these: a change needs a new version, and every older one must still load. */
#include "arith/row.h"
#include "base/error.h"
#include "base/hash.h"
#include "samebits/acc.h"

_Static_assert(SB_ACC_DOT_WORDS == ROW_COUNTERS + SB_ACC_DIGITS, "the long row holds every digit");

static sb_status check_words(size_t words) {
    if (words == SB_ACC_SUM_WORDS || words == SB_ACC_DOT_WORDS) return SB_OK;
    return FAIL(SB_ERR_ARGUMENT, "a row has %d or %d words, not %zu", SB_ACC_SUM_WORDS,
                SB_ACC_DOT_WORDS, words);
}

sb_status sb_acc_to_row(const sb_acc *acc, int64_t *row, size_t words) {
    TRY(check_words(words));
    if (row_write(row, (int)words, acc)) return SB_OK;
    if (acc->count > INT64_MAX) return FAIL(SB_ERR_RANGE, "a row cannot count 2^63 terms");
    return FAIL(SB_ERR_RANGE,
                "this accumulator holds products that need a row of SB_ACC_DOT_WORDS");
}

sb_status sb_acc_from_row(sb_acc *acc, const int64_t *row, size_t words) {
    TRY(check_words(words));
    sb_acc read;
    if (row_read(&read, row, (int)words)) {
        *acc = read;
        return SB_OK;
    }
    int bad = row_find_bad_word(row, (int)words);
    if (bad == (int)words)
        return FAIL(SB_ERR_FORMAT, "the row is damaged: its sum and its counters disagree");
    return FAIL(
        SB_ERR_FORMAT,
        "word %d of the row is out of range: it is damaged, or has had more than 2^30 merges", bad);
}

static const char magic[8] = {'s', 'a', 'm', 'e', 'b', 'i', 't', 's'};
enum { VERSION = 1, VERSION_AT = 8, WORDS_AT = 12, ROW_AT = 16, FRAME = ROW_AT + 8 };

static void put_little_endian(unsigned char *p, size_t bytes, uint64_t value) {
    for (size_t k = 0; k < bytes; k++)
        p[k] = (unsigned char)(value >> 8 * k);
}

static uint64_t get_little_endian(const unsigned char *p, size_t bytes) {
    uint64_t value = 0;
    for (size_t k = 0; k < bytes; k++)
        value |= (uint64_t)p[k] << 8 * k;
    return value;
}

sb_status sb_acc_save(const sb_acc *acc, void *bytes, size_t capacity, size_t *size) {
    int64_t row[SB_ACC_DOT_WORDS] = {0};
    size_t words = row_write(row, SB_ACC_SUM_WORDS, acc) ? SB_ACC_SUM_WORDS : SB_ACC_DOT_WORDS;
    if (words == SB_ACC_DOT_WORDS) TRY(sb_acc_to_row(acc, row, words));
    *size = FRAME + 8 * words;
    if (capacity < *size)
        return FAIL(SB_ERR_RANGE, "saving this accumulator takes %zu bytes, not %zu", *size,
                    capacity);
    unsigned char *p = bytes;
    memcpy(p, magic, sizeof magic);
    put_little_endian(p + VERSION_AT, 4, VERSION);
    put_little_endian(p + WORDS_AT, 4, words);
    for (size_t k = 0; k < words; k++)
        put_little_endian(p + ROW_AT + 8 * k, 8, (uint64_t)row[k]);
    put_little_endian(p + *size - 8, 8, hash_bytes(HASH_START, p, *size - 8));
    return SB_OK;
}

sb_status sb_acc_load(sb_acc *acc, const void *bytes, size_t size) {
    const unsigned char *p = bytes;
    if (size < FRAME || memcmp(p, magic, sizeof magic) != 0)
        return FAIL(SB_ERR_FORMAT, "these bytes are not a saved accumulator");
    unsigned version = (unsigned)get_little_endian(p + VERSION_AT, 4);
    if (version != VERSION) {
        return FAIL(SB_ERR_FORMAT,
                    "the saved accumulator has version %u; samebits " SB_VERSION
                    " reads version %d",
                    version, VERSION);
    }
    size_t words = get_little_endian(p + WORDS_AT, 4);
    if (words != SB_ACC_SUM_WORDS && words != SB_ACC_DOT_WORDS) {
        return FAIL(SB_ERR_FORMAT, "the saved accumulator is damaged: no row has %zu words", words);
    }
    if (size != FRAME + 8 * words) {
        return FAIL(SB_ERR_FORMAT, "the saved accumulator should have %zu bytes, not %zu",
                    FRAME + 8 * words, size);
    }
    if (get_little_endian(p + size - 8, 8) != hash_bytes(HASH_START, p, size - 8)) {
        return FAIL(SB_ERR_FORMAT, "the saved accumulator is damaged: its checksum is wrong");
    }
    int64_t row[SB_ACC_DOT_WORDS];
    for (size_t k = 0; k < words; k++)
        row[k] = (int64_t)get_little_endian(p + ROW_AT + 8 * k, 8);
    return sb_acc_from_row(acc, row, words);
}
