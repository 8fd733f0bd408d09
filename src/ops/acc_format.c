/* The portable row and the saved form of an accumulator, as docs/accumulators.md defines them.
 * Users store these: a change needs a new version, and every older one must still load. */
#include "arith/digits.h"
#include "base/error.h"

enum { COUNT, NANS, PLUS_INFINITIES, MINUS_INFINITIES, NOT_MINUS_ZERO, COUNTERS };
enum { SUM_FIRST_DIGIT = 34 }; /* 2^-1088, just below the smallest double */

_Static_assert(SB_ACC_DOT_WORDS == COUNTERS + SB_ACC_DIGITS, "the long row holds every digit");

/* Where the digits of a row lie among those of an accumulator. */
static sb_status row_window(size_t words, int *first, int *end) {
    if (words != SB_ACC_SUM_WORDS && words != SB_ACC_DOT_WORDS) {
        return FAIL(SB_ERR_ARGUMENT, "a row has %d or %d words, not %zu", SB_ACC_SUM_WORDS,
                    SB_ACC_DOT_WORDS, words);
    }
    *first = words == SB_ACC_SUM_WORDS ? SUM_FIRST_DIGIT : 0;
    *end = *first + (int)words - COUNTERS;
    return SB_OK;
}

/* An infinity or NaN hides the finite terms, so equal accumulators give equal rows. */
static void visible_magnitude(magnitude *m, const sb_acc *acc) {
    magnitude_of(m, acc);
    if (acc->specials) m->end = m->low;
}

static bool fits(const magnitude *m, int first, int end) {
    return m->low == m->end || (m->low >= first && m->end <= end);
}

sb_status sb_acc_to_row(const sb_acc *acc, int64_t *row, size_t words) {
    int first, end;
    TRY(row_window(words, &first, &end));
    magnitude m;
    visible_magnitude(&m, acc);
    if (!fits(&m, first, end)) {
        return FAIL(SB_ERR_RANGE,
                    "this accumulator holds products that need a row of SB_ACC_DOT_WORDS");
    }
    if (acc->count > INT64_MAX) return FAIL(SB_ERR_RANGE, "a row cannot count 2^63 terms");
    bool nan = digits_are_nan(acc);
    row[COUNT] = (int64_t)acc->count;
    row[NANS] = nan;
    row[PLUS_INFINITIES] = !nan && acc->specials == SEEN_PLUS_INFINITY;
    row[MINUS_INFINITIES] = !nan && acc->specials == SEEN_MINUS_INFINITY;
    row[NOT_MINUS_ZERO] = acc->minus_zeros != acc->count;
    for (int k = first; k < end; k++) {
        int64_t digit = (int64_t)magnitude_digit(&m, k);
        row[COUNTERS + k - first] = m.negative ? -digit : digit;
    }
    return SB_OK;
}

/* Whether that many terms could have made this sum, each being below 2^2048. The accumulator relies
 * on this never to overflow. */
static bool is_possible(const sb_acc *acc) {
    int64_t top = acc->digit[SB_ACC_DIGITS - 1];
    if (top > INT64_C(1) << 31 || top < -(INT64_C(1) << 31)) return false;
    magnitude m;
    magnitude_of(&m, acc);
    if (m.low == m.end && !acc->specials) return true;
    uint64_t units =
        magnitude_digit(&m, SB_ACC_DIGITS - 1) << 32 | magnitude_digit(&m, SB_ACC_DIGITS - 2);
    return units < acc->count - acc->minus_zeros;
}

sb_status sb_acc_from_row(sb_acc *acc, const int64_t *row, size_t words) {
    int first, end;
    TRY(row_window(words, &first, &end));
    for (size_t k = 0; k < words; k++) {
        int64_t most = k == COUNT ? INT64_MAX : k < COUNTERS ? row[COUNT] : INT64_C(1) << 62;
        if (row[k] > most || row[k] < (k < COUNTERS ? 0 : -most)) {
            return FAIL(SB_ERR_FORMAT,
                        "word %zu of the row is out of range: it is damaged, or has had more than "
                        "2^30 merges",
                        k);
        }
    }
    sb_acc read = {.count = (uint64_t)row[COUNT],
                   .minus_zeros = row[NOT_MINUS_ZERO] ? 0 : (uint64_t)row[COUNT],
                   .specials = (row[NANS] ? SEEN_NAN : 0) |
                               (row[PLUS_INFINITIES] ? SEEN_PLUS_INFINITY : 0) |
                               (row[MINUS_INFINITIES] ? SEEN_MINUS_INFINITY : 0)};
    memcpy(read.digit + first, row + COUNTERS, (words - COUNTERS) * sizeof *row);
    digits_carry(&read);
    if (!is_possible(&read))
        return FAIL(SB_ERR_FORMAT, "the row is damaged: its sum and its counters disagree");
    *acc = read;
    return SB_OK;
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

/* 64-bit FNV-1a. */
static uint64_t checksum(const unsigned char *p, size_t bytes) {
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (size_t k = 0; k < bytes; k++)
        hash = (hash ^ p[k]) * UINT64_C(0x100000001b3);
    return hash;
}

sb_status sb_acc_save(const sb_acc *acc, void *bytes, size_t capacity, size_t *size) {
    magnitude m;
    visible_magnitude(&m, acc);
    bool short_row = fits(&m, SUM_FIRST_DIGIT, SUM_FIRST_DIGIT + SB_ACC_SUM_WORDS - COUNTERS);
    size_t words = short_row ? SB_ACC_SUM_WORDS : SB_ACC_DOT_WORDS;
    int64_t row[SB_ACC_DOT_WORDS] = {0};
    TRY(sb_acc_to_row(acc, row, words));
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
    put_little_endian(p + *size - 8, 8, checksum(p, *size - 8));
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
    if (get_little_endian(p + size - 8, 8) != checksum(p, size - 8)) {
        return FAIL(SB_ERR_FORMAT, "the saved accumulator is damaged: its checksum is wrong");
    }
    int64_t row[SB_ACC_DOT_WORDS];
    for (size_t k = 0; k < words; k++)
        row[k] = (int64_t)get_little_endian(p + ROW_AT + 8 * k, 8);
    return sb_acc_from_row(acc, row, words);
}
