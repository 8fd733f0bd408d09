/* Variances, standard deviations and norms of integers: the exact sums, in one pass. */
#include "cpu/kernels/powers.h"

#include "arith/digits.h"
#include "cpu/kernels/lane_terms.h"
#include "cpu/pack.h"
#include "lanes/integers.h"

enum {
    PAIRS_BYTES = 16 << 10 /* no 32-bit sum of bytes, their squares or 16-bit integers overflows */
};

INLINE long_sum long_sum_add(long_sum s, vu term) {
    return (long_sum){s.wrapped + term, s.upper + (term >> 32)};
}

/* x has been extended to 64 bits. */
INLINE powers powers_add(powers s, vu x, sb_type type) {
    s.x.wrapped += x;
    if (type_size(type) < 8) {
        s.bb = long_sum_add(s.bb, type_is_signed(type) ? vu_mul_signed(x, x) : vu_mul_low(x, x));
        return s;
    }
    const vu size = type_is_signed(type) ? vu_abs(x) : x, a = size >> 32;
    s.x.upper += type_is_signed(type) ? (vu)(vu_signed(x) >> 32) : a;
    return (powers){s.x, long_sum_add(s.bb, vu_mul_low(size, size)),
                    long_sum_add(s.ab, vu_mul_low(a, size)), long_sum_add(s.aa, vu_mul_low(a, a))};
}

/* If they are signed and of 64 bits, a is at most 2^31, so both a b fit a word, and both a^2. */
INLINE powers powers_add_pair(powers s, vu x, vu y, sb_type type) {
    const powers both = powers_add(powers_add(s, x, type), y, type);
    if (type != SB_I64) return both;
    const vu u = vu_abs(x), v = vu_abs(y);
    return (powers){
        both.x, both.bb, long_sum_add(s.ab, vu_mul_low(u >> 32, u) + vu_mul_low(v >> 32, v)),
        long_sum_add(s.aa, vu_mul_low(u >> 32, u >> 32) + vu_mul_low(v >> 32, v >> 32))};
}

/* Element k of the 8 bytes in each lane, extended. */
INLINE vu element_of(vu word, size_t k, sb_type type) {
    const int bits = 8 * (int)type_size(type);
    if (bits == 64) return word;
    const vu x = word >> (bits * (int)k) & (UINT64_MAX >> (64 - bits));
    const uint64_t top = type_is_signed(type) ? UINT64_C(1) << (bits - 1) : 0;
    return (x ^ top) - top;
}

/* ---- Runs ---- */

/* Fewer than VECTOR_BYTES bytes, and then zeros, which add nothing. */
static NOINLINE vu load_bytes(const char *x, size_t bytes) {
    uint32_t last = 0;
    for (size_t k = bytes - bytes % 4; k < bytes; k++)
        last |= (uint32_t)(uint8_t)x[k] << 8 * (k % 4);
    static const uint32_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const vw is_last = (vw)((vw)vf_load(numbers) == (uint32_t)(bytes / 4));
    return (vu)((vw)vf_load_first((const void *)x, bytes / 4, 0) | (is_last & last));
}

INLINE vu run_bytes(const char *x, size_t i, size_t bytes) {
    return i + VECTOR_BYTES <= bytes ? vu_load(x + i) : load_bytes(x + i, bytes - i);
}

INLINE powers add_words(powers s, vu words, sb_type type) {
    if (type == SB_I32) {
        /* The multiplier extends the low half, and the sum is made unsigned for now. */
        const vu biased = words ^ (F64_SIGN | F32_SIGN), high = words >> 32;
        s.x.wrapped += (biased & UINT32_MAX) + (biased >> 32) - (UINT64_C(1) << 32);
        s.bb = long_sum_add(s.bb, vu_mul_signed(words, words) + vu_mul_signed(high, high));
        return s;
    }
    UNROLLED (size_t k = 0; k < 8 / type_size(type); k++)
        s = powers_add(s, element_of(words, k, type), type);
    return s;
}

INLINE powers wide_run(const char *x, size_t bytes, sb_type type) {
    powers s = {0};
    size_t i = 0;
    for (; i + CACHE_LINE <= bytes; i += CACHE_LINE) {
        prefetch_run(x + i, CACHE_LINE);
        UNROLLED (size_t k = 0; k < CACHE_LINE; k += VECTOR_BYTES)
            s = add_words(s, vu_load(x + i + k), type);
    }
    for (; i < bytes; i += VECTOR_BYTES)
        s = add_words(s, run_bytes(x, i, bytes), type);
    return s;
}

/* Sums of 8- or 16-bit integers, two at a time. */
typedef struct {
    vw sum, squares;
    long_sum long_squares; /* of pairs of 32-bit lanes */
} pair_sums;

/* Bytes are taken as unsigned, and 16-bit integers as signed. */
INLINE pair_sums add_pairs(pair_sums s, vw v, size_t size) {
    const vw ones = ZEROS(vw) + 0x10001;
    if (size == 2) {
        return (pair_sums){s.sum + vw_dot_pairs(v, ones), s.squares,
                           long_sum_add(s.long_squares, (vu)vw_dot_pairs(v, v))};
    }
    const vw even = v & 0xff00ff, odd = v >> 8 & 0xff00ff;
    return (pair_sums){s.sum + vw_dot_pairs(even + odd, ones),
                       s.squares + (vw_dot_pairs(even, even) + vw_dot_pairs(odd, odd)),
                       s.long_squares};
}

/* Where the type has the other signedness, flipping the top bit gives v = x - shift. Then x sums to
 * S + n shift, and x^2 to Q + 2 shift S + n shift^2, where n counts the zeros past the end too. */
INLINE powers narrow_run(const char *x, size_t bytes, size_t size, bool is_signed) {
    const uint32_t flip = is_signed == (size == 2) ? 0 : size == 1 ? 0x80808080 : 0x80008000;
    const uint64_t shift = !flip ? 0 : size == 1 ? -UINT64_C(0x80) : 0x8000;
    powers all = {0};
    for (size_t i = 0; i < bytes;) {
        pair_sums s = {0};
        const size_t end = min_size(bytes, i + PAIRS_BYTES);
        for (; i + CACHE_LINE <= end; i += CACHE_LINE) {
            prefetch_run(x + i, CACHE_LINE);
            UNROLLED (size_t k = 0; k < CACHE_LINE; k += VECTOR_BYTES)
                s = add_pairs(s, (vw)vu_load(x + i + k) ^ flip, size);
        }
        for (; i < end; i += VECTOR_BYTES)
            s = add_pairs(s, (vw)run_bytes(x, i, end) ^ flip, size);
        const long_sum q =
            size == 2 ? s.long_squares : (long_sum){(vu)s.squares, (vu)s.squares >> 32};
        all.x.wrapped += element_of((vu)s.sum, 0, SB_I32) + element_of((vu)s.sum, 1, SB_I32);
        all.bb.wrapped += q.wrapped - (q.upper << 32) + q.upper;
    }
    const uint64_t n = (bytes + VECTOR_BYTES - 1) / VECTOR_BYTES * (8 / size);
    all.bb.wrapped += shift * (2 * all.x.wrapped + n * shift);
    all.x.wrapped += n * shift;
    return all;
}

/* Adds the lanes of s to the words at `to`, which lie `step` apart. */
INLINE void add_total(uint64_t *to, size_t step, powers s, size_t size) {
    power_words p = {s};
    UNROLLED (int k = 0; k < POWER_WORDS; k++) {
        if (!word_is_kept(k, size)) continue;
        EACH_SWAP (d)
            p.word[k] += vu_swap(p.word[k], d);
        to[k * step] += LANE(p.word[k], 0);
    }
}

static void add_run(uint64_t *to, size_t step, const char *x, size_t n, sb_type type) {
#define WIDE(id) add_total(to, step, wide_run(x, type_size(id) * n, id), type_size(id))
#define NARROW(size) add_total(to, step, narrow_run(x, (size)*n, size, type_is_signed(type)), size)
    switch (type) {
    case SB_I64: WIDE(SB_I64); break;
    case SB_U64: WIDE(SB_U64); break;
    case SB_I32: WIDE(SB_I32); break;
    case SB_U32: WIDE(SB_U32); break;
    default: type_size(type) == 2 ? NARROW(2) : NARROW(1);
    }
}

/* ---- A lane for each result ---- */

/* The element at x, and at each of the next LANES - 1 places `stride` bytes apart. */
INLINE vu gather(const char *x, ptrdiff_t stride, sb_type type) {
    vu v = vu_set(0);
    UNROLLED (ptrdiff_t j = 0; j < LANES; j++)
        LANE(v, j) = element_bits(type, x + j * stride);
    return v;
}

/* Adds s to the results from j on, but for the first `repeated`; or stores it, if the panel has not
 * been started. Norms need no sum of x. */
INLINE void add_group(sb_panel *panel, bool started, size_t j, size_t repeated, powers s,
                      size_t size, bool centred) {
    static const uint64_t after[] = {0, 0, 0, 0, 0, 0, 0, 0, -1, -1, -1, -1, -1, -1, -1, -1};
    const vu fresh = vu_load(after + 8 - repeated);
    const power_words p = {s};
    UNROLLED (int k = centred ? 0 : 2; k < POWER_WORDS; k++) {
        uint64_t *word = panel->words[k] + j;
        if (word_is_kept(k, size))
            vu_store(word, started ? vu_load(word) + (p.word[k] & fresh) : p.word[k]);
    }
}

/* The first `count` rows, at least LANES. The last group may start within the one before. */
INLINE void add_rows(sb_panel *panel, bool started, sb_tile t, size_t count, sb_type type,
                     bool centred) {
    const size_t size = type_size(type), bytes = t.length * size;
    const ptrdiff_t stride = t.stride * (ptrdiff_t)size;
    for (size_t next = 0; next < count; next += LANES) {
        const size_t j = min_size(next, count - LANES);
        const char *x = (const char *)t.x + (ptrdiff_t)j * stride;
        powers s = {0};
        prefetch_rows(x, LANES, stride);
        size_t i = 0;
        vd c[4];
        for (; size == 8 && i + 32 <= bytes; i += 32) {
            vd_load_quads(c, (const double *)(x + i), t.stride);
            s = powers_add_pair(s, vd_bits(c[0]), vd_bits(c[1]), type);
            s = powers_add_pair(s, vd_bits(c[2]), vd_bits(c[3]), type);
        }
        if (size == 8 && i + 16 <= bytes) {
            vd_load_pairs(c, (const double *)(x + i), t.stride);
            s = powers_add_pair(s, vd_bits(c[0]), vd_bits(c[1]), type);
            i += 16;
        }
        for (; i + 8 <= bytes; i += 8) {
            const vu word = gather(x + i, stride, SB_U64);
            UNROLLED (size_t k = 0; k < 8 / size; k++)
                s = powers_add(s, element_of(word, k, type), type);
        }
        for (; size < 8 && i < bytes; i += size)
            s = powers_add(s, gather(x + i, stride, type), type);
        add_group(panel, started, j, next - j, s, size, centred);
    }
}

INLINE vu row_of_columns(const char *x, ptrdiff_t ahead, sb_tile_mask mask, size_t i, sb_type type,
                         bool masked) {
    prefetch(x, ahead);
    const vu terms = vu_widen(x, type);
    return masked ? vu_choose(mask_row(mask, i), 8, terms, vu_set(0)) : terms;
}

/* As add_rows, for columns. */
INLINE void add_columns(sb_panel *panel, bool started, sb_tile t, sb_type type, bool centred,
                        bool masked) {
    const size_t size = type_size(type), height = tall_band_height(&t, size);
    const ptrdiff_t step = t.step * (ptrdiff_t)size;
    for (size_t from = 0, rows; from < t.length; from += rows) {
        rows = min_size(height, t.length - from);
        const ptrdiff_t ahead = band_lookahead(&t, from, from + rows, size);
        if (masked) prefetch_mask(&t, from + rows, rows);
        for (size_t next = 0; next < t.count; next += LANES) {
            const size_t j = min_size(next, t.count - LANES);
            const sb_tile_mask mask = mask_from(t.mask, j, from);
            const char *x = (const char *)t.x + (ptrdiff_t)from * step + j * size;
            powers s = {0};
            size_t i = 0;
            for (; i + 2 <= rows; i += 2, x += 2 * step) {
                s = powers_add_pair(s, row_of_columns(x, ahead, mask, i, type, masked),
                                    row_of_columns(x + step, ahead, mask, i + 1, type, masked),
                                    type);
            }
            if (i < rows) s = powers_add(s, row_of_columns(x, ahead, mask, i, type, masked), type);
            add_group(panel, started || from > 0, j, next - j, s, size, centred);
        }
    }
}

/* Too few columns to fill a vector. */
static void add_few_columns(sb_panel *panel, const sb_tile *tile, sb_type type) {
    enum { PART = 256 };
    uint64_t column[PART];
    const size_t size = type_size(type);
    for (size_t from = 0; from < tile->length; from += PART) {
        const size_t n = min_size(PART, tile->length - from);
        for (size_t j = 0; j < tile->count; j++) {
            const char *x = (const char *)tile->x +
                            ((ptrdiff_t)from * tile->step + (ptrdiff_t)j) * (ptrdiff_t)size;
            sb_pack(column, 0, x, 1, 0, n, tile->step, (sb_packing){type, false, false});
            for (size_t i = 0; tile->mask.bytes && i < n; i++)
                column[i] &= -(mask_row(mask_from(tile->mask, j, from), i) & 1);
            add_run(&panel->words[0][j], LANES_ROOM, (const char *)column, n, type);
        }
    }
}

INLINE void add_lanes_as(sb_panel *panel, bool started, sb_tile t, size_t count, sb_type type,
                         bool centred) {
    t.step == 1                ? add_rows(panel, started, t, count, type, centred)
    : !centred && t.mask.bytes ? add_columns(panel, started, t, type, false, true)
                               : add_columns(panel, started, t, type, centred, false);
}

/* Only the widest norms gain enough from a loop of their own, and only they may have a mask. */
static NOINLINE void add_lanes(sb_panel *panel, bool started, const sb_tile *tile, size_t count,
                               const sb_job *job) {
    switch (job->input) {
#define CASE(t, T, id, ...)                                         \
    case id:                                                        \
        sizeof(T) == 8 && job->op == SB_NORM                        \
            ? add_lanes_as(panel, started, *tile, count, id, false) \
            : add_lanes_as(panel, started, *tile, count, id, true); \
        break;
        SB_INTEGER_TYPES(CASE)
    default: break;
    }
}

/* ---- The reducer ---- */

static void start(sb_panel *panel, const sb_job *job, size_t count) {
    (void)job;
    for (size_t j = 0; j < count; j += LANES) {
        UNROLLED (int k = 0; k < POWER_WORDS; k++)
            vu_store(panel->words[k] + j, vu_set(0));
    }
}

static void add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    const size_t size = type_size(job->input);
    if (tile->step != 1 && tile->count < LANES) {
        add_few_columns(panel, tile, job->input);
        return;
    }
    size_t j = tile->step != 1                                      ? tile->count
               : tile->length > SHORT_POWERS || tile->count < LANES ? 0
               : tile->count % LANES > 1                            ? tile->count
                                         : tile->count - tile->count % LANES;
    if (j > 0) add_lanes(panel, true, tile, j, job);
    for (; j < tile->count; j++) {
        add_run(&panel->words[0][j], LANES_ROOM,
                (const char *)tile->x + (ptrdiff_t)j * tile->stride * (ptrdiff_t)size, tile->length,
                job->input);
    }
}

static void merge(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    for (int k = 0; k < POWER_WORDS; k++) {
        for (size_t j = 0; j < count; j++)
            panel->words[k][j] += other->words[k][from + j];
    }
}

const sb_reducer ISA(sb_integer_moments) = {LANES_WIDTH,          true, start, add, merge,
                                            ISA(sb_powers_round), NULL};

static size_t at_once(const sb_job *job, const sb_tile *tile, void *out, uint16_t *undecided) {
    sb_panel panel;
    if (tile->count < LANES) {
        start(&panel, job, tile->count), add(&panel, job, tile);
    } else {
        /* The lanes past the last result are rounded too. */
        UNROLLED (int k = 0; k < POWER_WORDS; k++)
            vu_store(panel.words[k] + tile->count, vu_set(0));
        add_lanes(&panel, false, tile, tile->count, job);
    }
    return ISA(sb_powers_round)(&panel, job, tile->count, out, undecided);
}

const sb_reducer ISA(sb_short_powers) = {
    .width = LANES_WIDTH, .takes_columns = true, .at_once = at_once};

/* ---- Into accumulators ---- */

INLINE void deposit(sb_acc *acc, const uint64_t word[2], int exponent) {
    digits_deposit_wide(acc, false, ((uint128)word[1] << 32) + (word[0] - (word[1] << 32)),
                        exponent);
}

void ISA(sb_add_integer_powers)(sb_acc *sum, sb_acc *squares, const void *x, size_t length,
                                sb_type type) {
    const size_t size = type_size(type), most = (size_t)1 << 30;
    sum->count += length, squares->count += length;
    for (size_t done = 0; done < length; done += most) {
        uint64_t word[POWER_WORDS] = {0};
        add_run(word, 1, (const char *)x + done * size, min_size(most, length - done), type);
        if (size < 8) word[1] = (uint64_t)((int64_t)word[0] >> 32);
        digits_deposit_signed(sum, ((uint128)(int64_t)word[1] << 32) + (word[0] - (word[1] << 32)),
                              0);
        deposit(squares, word + 2, 0), deposit(squares, word + 4, 33),
            deposit(squares, word + 6, 64);
    }
}
