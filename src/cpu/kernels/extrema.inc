/* The reducers of extrema.c for elements of BITS bits: integers or, if FLOAT_TYPE is defined,
 * floats whose lanes are VECTOR and, as integers, VECTOR_BITS. */
#define KEY SIGNED_OF(BITS)
#define GREATEST ((KEY)(INT64_MAX >> (64 - BITS)))
#define T PASTE(NAMED(element), t)
#define KEY_OF NAMED(key_of)

#ifndef FLOAT_TYPE
#define NAMED(name) PASTE(name, BITS)
typedef KEY T;

INLINE KEY KEY_OF(ordering k, KEY x) {
    return (KEY)(x ^ (KEY)k.flip);
}

#define RESULT(k, a) KEY_OF(k, a)
#define LEAST_KEY PASTE(NAMED(min), run)

#else
#define NAMED(name) PASTE(PASTE(name, float), BITS)
typedef KEY __attribute__((may_alias)) T;

/* Its own inverse. */
INLINE KEY NAMED(in_order)(KEY x) {
    return x ^ (KEY)((UNSIGNED_OF(BITS))(x >> (BITS - 1)) >> 1);
}

INLINE KEY KEY_OF(ordering k, KEY x) {
    bool nan = (x & GREATEST) > (KEY)format_of(FLOAT_TYPE).infinity;
    return nan ? (KEY)k.nan_key : NAMED(in_order)(x) ^ (KEY)k.flip;
}

INLINE KEY NAMED(value_of)(ordering k, KEY key) {
    if (key == GREATEST) return (KEY)k.nothing;
    return key == ~GREATEST ? (KEY)format_of(FLOAT_TYPE).nan : NAMED(in_order)(key ^ (KEY)k.flip);
}

#define RESULT(k, a) NAMED(value_of)(k, a)
#define LEAST_KEY NAMED(least_key)
#define RUN LEAST_KEY
static KEY LEAST_KEY(ordering k, const T *x, const T *y, size_t n);
#endif

#define FOLD NAMED(min)
#define ACC KEY
#define IDENTITY GREATEST
#define IN_LANES 1
#define IDEMPOTENT 1
#define COMBINE(a, b) ((a) < (b) ? (a) : (b))
#define PARAMS ordering
#define PARAMS_OF(job) ordering_for(job)
#define TERM(k, x, y) KEY_OF(k, x)
#define INITIAL(k, job) KEY_OF(without_skipping(k), (KEY)(job)->initial)
#include "cpu/kernels/fold.inc"

#ifdef FLOAT_TYPE
/* The hardware's minimum is cheaper than keys, but cannot be trusted with zeros or NaNs. So the
 * sign comes from the OR of all elements, and a block whose plain sum is NaN is done again by keys.
 */
static KEY LEAST_KEY(ordering k, const T *x, const T *y, size_t n) {
    enum { WIDE = sizeof(VECTOR) / sizeof(T), WAYS = 4, STEP = WAYS * WIDE, MOST = 128 * STEP };
    typedef union {
        VECTOR value;
        VECTOR_BITS bits;
        KEY lane[WIDE];
    } lanes;
    const UNSIGNED_OF(BITS) sign = (UNSIGNED_OF(BITS))format_of(FLOAT_TYPE).sign,
                            negate = sign & k.flip;
    KEY least = GREATEST;
    size_t done = 0;
    if (n < STEP) return PASTE(NAMED(min), run)(k, x, y, n);
    while (done < n && least != ~GREATEST) {
        size_t block = min_size(MOST, n - done);
        lanes best[WAYS], sum[WAYS] = {0}, signs = {0};
        UNROLLED (int c = 0; c < WAYS; c++)
            best[c].value = (VECTOR){0} + __builtin_inff();
        for (size_t next = done; next < done + block; next += STEP) {
            const size_t i =
                min_size(next, n - STEP); /* the last step may overlap the one before */
            VECTOR_BITS these_signs = {0};
            prefetch_run(x + i, STEP * sizeof *x);
            UNROLLED (size_t c = 0; c < WAYS; c++) {
                lanes v = {.value = PASTE(VECTOR, load)(x + i + c * WIDE)};
                v.bits ^= negate;
                best[c].value = PASTE(VECTOR, min)(best[c].value, v.value);
                sum[c].value += v.value;
                these_signs |= v.bits;
            }
            signs.bits |= these_signs;
        }
        UNROLLED (int c = 1; c < WAYS; c++) {
            best[0].value = PASTE(VECTOR, min)(best[0].value, best[c].value);
            sum[0].value += sum[c].value;
        }
        const lanes found = {.value = PASTE(VECTOR, least)(best[0].value)};
        const UNSIGNED_OF(BITS) minus = vu_any((vu)(signs.bits & sign)) ? sign : 0;
        const KEY key = UNLIKELY(vu_any(MASK(sum[0].value != sum[0].value)))
                            ? PASTE(NAMED(min), run)(k, x + done, y, block)
                            : KEY_OF(k, (KEY)((found.lane[0] | minus) ^ negate));
        least = key < least ? key : least;
        done += block;
    }
    return least;
}
#endif

/* The elements that have a key are those whose `kept` bits are from `first` to `first` + `span`. */
typedef struct {
    UNSIGNED_OF(BITS) kept, first, span;
} NAMED(pattern);

INLINE NAMED(pattern) NAMED(pattern_of)(ordering k, KEY key) {
    typedef UNSIGNED_OF(BITS) bits;
#ifdef FLOAT_TYPE
    const bits first_nan = (bits)format_of(FLOAT_TYPE).infinity + 1;
    if (key == (KEY)k.nan_key) return (NAMED(pattern)){GREATEST, first_nan, GREATEST - first_nan};
    return (NAMED(pattern)){(bits)-1, (bits)NAMED(in_order)(key ^ (KEY)k.flip), 0};
#else
    return (NAMED(pattern)){(bits)-1, (bits)KEY_OF(k, key), 0};
#endif
}

/* The first place from `at` on that matches, or else one that is not before `stop`. All n elements
 * may be read. */
INLINE size_t NAMED(arg_find)(NAMED(pattern) p, const T *x, size_t at, size_t stop, size_t n) {
    typedef UNSIGNED_OF(BITS) bits;
#if LANES > 1
    enum { WIDE = VECTOR_BYTES / sizeof(T) };
    typedef bits lanes __attribute__((vector_size(VECTOR_BYTES)));
#define MATCHES(i) MASK(((lanes)vu_load(x + (i)) & p.kept) - p.first <= p.span)
    while (at + (size_t)2 * WIDE <= stop && !vu_any(MATCHES(at) | MATCHES(at + WIDE)))
        at += (size_t)2 * WIDE;
    for (; at < stop && n >= WIDE; at += WIDE) {
        const size_t from = min_size(at, n - WIDE);
        const uint64_t found = vu_nonzero_bytes(MATCHES(from)) >> (at - from) * sizeof(T);
        if (found) return at + (size_t)__builtin_ctzll(found) / sizeof(T);
    }
#undef MATCHES
#endif
    (void)n;
    while (at < stop && (bits)(((bits)x[at] & p.kept) - p.first) > p.span)
        at++;
    return at;
}

static void NAMED(arg_run)(sb_panel *panel, size_t j, ordering k, const T *x, const sb_tile *tile) {
    enum { MOST = ARG_BLOCK_BYTES / sizeof(T) };
    KEY least = GREATEST;
    size_t at = 0, last = 0, n = tile->length, row = tile->row ? tile->row : n;
    for (size_t i = 0; i < n; i += MOST) {
        KEY key = LEAST_KEY(k, x + i, NULL, min_size(MOST, n - i));
        if (key <= least) last = i;
        if (key < least) least = key, at = i;
    }
    if (least > panel->arg.key[j]) return;
    /* A later row has a lower index only if it matches nearer its start. Once that place is near
     * enough, it is quicker to search only so much of each. */
    const NAMED(pattern) wanted = NAMED(pattern_of)(k, least);
    const size_t end = min_size(last + MOST, n);
    for (size_t before = row; at < end && before > 0;) {
        const bool in_one_row = (row - before) * sizeof(T) > 2 * VECTOR_BYTES;
        const size_t stop = in_one_row ? at + before : end,
                     found = NAMED(arg_find)(wanted, x, at, stop, n);
        if (found >= stop) {
            at = in_one_row ? at + row : end;
            continue;
        }
        const size_t r = row == n ? 0 : found / row, i = found - r * row;
        arg_offer(panel, j, least,
                  tile->index + (int64_t)r * tile->row_index + (int64_t)i * tile->index_step);
        before = min_size(before, i), at = (r + 1) * row;
    }
}

INLINE void NAMED(arg_take)(KEY *key, KEY *at, KEY candidate, size_t i) {
    const KEY least = *key, before = *at;
    *at = (KEY)(candidate < least ? (KEY)i : before);
    *key = (KEY)(candidate < least ? candidate : least);
}

/* The first `count` short rows, a lane each. */
static void NAMED(arg_in_lanes)(sb_panel *panel, ordering k, sb_tile tile, size_t count) {
    enum { WIDE = VECTOR_BYTES / sizeof(T), BATCH = BATCH_BYTES / sizeof(T) };
    for (size_t j = 0; j < count; j += WIDE) {
        const T *rows = (const T *)tile.x + (ptrdiff_t)j * tile.stride;
        KEY key[WIDE], at[WIDE];
        prefetch_rows(rows, WIDE, tile.stride * (ptrdiff_t)sizeof(T));
        VECTOR_LOOP (size_t w = 0; w < WIDE; w++)
            key[w] = GREATEST, at[w] = 0;
        for (size_t i = 0; i < tile.length; i += BATCH) {
            vu terms[4];
            size_t first = min_size(i, tile.length - BATCH);
            rows_load_batch(terms, rows + first, tile.stride, sizeof(T));
            UNROLLED (size_t c = 0; c < BATCH; c++) {
                T x[WIDE];
                vu_store(x, terms[c % 4]);
                VECTOR_LOOP (size_t w = 0; w < WIDE; w++)
                    NAMED(arg_take)(&key[w], &at[w], KEY_OF(k, x[w]), first + c);
            }
        }
        VECTOR_LOOP (size_t w = 0; w < WIDE; w++)
            arg_offer(panel, j + w, key[w], tile.index + at[w] * tile.index_step);
    }
}

/* Terms `from` to `to` - 1 of many columns. If they are `far`, in memory, they are taken by whole
 * lines of the cache, and prefetched. */
static void NAMED(arg_across)(sb_panel *panel, ordering k, sb_tile tile, size_t from, size_t to,
                              bool far) {
    enum { LINE = CACHE_LINE / sizeof(T) };
    KEY key[ARG_WIDTH], row[ARG_WIDTH];
    for (size_t j = 0; j < tile.count; j++)
        key[j] = GREATEST, row[j] = 0;
    for (size_t i = from; i < to && far; i++) {
        const T *x = (const T *)tile.x + (ptrdiff_t)i * tile.step;
        /* The last line may overlap the one before. */
        for (size_t next = 0; next < tile.count; next += LINE) {
            const size_t j = min_size(next, tile.count - LINE);
            prefetch(x + j, ARG_AHEAD * tile.step * (ptrdiff_t)sizeof(T));
            VECTOR_LOOP (size_t w = j; w < j + LINE; w++)
                NAMED(arg_take)(&key[w], &row[w], KEY_OF(k, x[w]), i - from);
        }
    }
    for (size_t i = from; i < to && !far; i++) {
        const T *x = (const T *)tile.x + (ptrdiff_t)i * tile.step;
        for (size_t j = 0; j < tile.count; j++)
            NAMED(arg_take)(&key[j], &row[j], KEY_OF(k, x[j]), i - from);
    }
    for (size_t j = 0; j < tile.count; j++) {
        arg_offer(panel, j, key[j], tile.index + ((int64_t)from + row[j]) * tile.index_step);
    }
}

/* Many short rows that lanes cannot read, as columns of a copy. */
static NOINLINE void NAMED(arg_transposed)(sb_panel *panel, ordering k, sb_tile tile) {
    enum { BAND = sizeof(T) < 4 ? 16 : BATCH_BYTES / sizeof(T) };
    T copy[BAND * ARG_WIDTH];
    for (size_t from = 0; from < tile.length; from += BAND) {
        const size_t n = min_size(BAND, tile.length - from);
        sb_pack(copy, tile.count, (const T *)tile.x + (ptrdiff_t)from * tile.step, n, tile.step,
                tile.count, tile.stride, packing_of_size(sizeof(T)));
        const sb_tile columns = {.x = copy,
                                 .count = tile.count,
                                 .step = (ptrdiff_t)tile.count,
                                 .index = tile.index + (int64_t)from * tile.index_step,
                                 .index_step = tile.index_step};
        NAMED(arg_across)(panel, k, columns, 0, n, false);
    }
}

/* A few long columns, as runs of a copy. */
static NOINLINE void NAMED(arg_in_copies)(sb_panel *panel, ordering k, sb_tile tile) {
    T copy[ARG_COPY];
    for (size_t from = 0; from < tile.length; from += ARG_COPY) {
        const sb_tile run = {.length = min_size(ARG_COPY, tile.length - from),
                             .index = tile.index + (int64_t)from * tile.index_step,
                             .index_step = tile.index_step};
        for (size_t j = 0; j < tile.count; j++) {
            const T *x =
                (const T *)tile.x + (ptrdiff_t)j * tile.stride + (ptrdiff_t)from * tile.step;
            sb_pack(copy, 0, x, 1, 0, run.length, tile.step, packing_of_size(sizeof(T)));
            NAMED(arg_run)(panel, j, k, copy, &run);
        }
    }
}

static void NAMED(arg_one_by_one)(sb_panel *panel, ordering k, sb_tile tile, size_t first,
                                  size_t from, size_t to) {
    for (size_t j = first; j < tile.count; j++) {
        const T *x = (const T *)tile.x + (ptrdiff_t)j * tile.stride;
        KEY least = GREATEST;
        size_t at = from;
        for (size_t i = from; i < to; i++) {
            KEY key = KEY_OF(k, x[(ptrdiff_t)i * tile.step]);
            at ^= (at ^ i) & -(size_t)(key < least);
            least = (KEY)(key < least ? key : least);
        }
        arg_offer(panel, j, least, tile.index + (int64_t)at * tile.index_step);
    }
}

static void NAMED(arg_add)(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    ordering k = ordering_for(job);
    if (tile->row || (tile->step == 1 && tile->length > ARG_BAND)) {
        for (size_t j = 0; j < tile->count; j++) {
            NAMED(arg_run)(panel, j, k, (const T *)tile->x + (ptrdiff_t)j * tile->stride, tile);
        }
        return;
    }
    if (LANES > 1 && tile->count < FOLD_MANY_COLUMNS && tile->length > ARG_BAND) {
        NAMED(arg_in_copies)(panel, k, *tile);
        return;
    }
    if (rows_suit_a_copy(tile, sizeof(T))) {
        NAMED(arg_transposed)(panel, k, *tile);
        return;
    }
    size_t done = rows_in_lanes(tile, sizeof(T));
    NAMED(arg_in_lanes)(panel, k, *tile, done);
    bool across = done == 0 && tile->stride == 1 && tile->count >= FOLD_MANY_COLUMNS;
    const bool far =
        LANES > 1 && tile->count * sizeof(T) >= CACHE_LINE && tile_is_far(tile, sizeof(T));
    for (size_t from = 0; from < tile->length; from += ARG_BAND) {
        size_t to = min_size(from + ARG_BAND, tile->length);
        across ? NAMED(arg_across)(panel, k, *tile, from, to, far)
               : NAMED(arg_one_by_one)(panel, k, *tile, done, from, to);
    }
}

static const sb_reducer NAMED(arg) = {ARG_WIDTH, true,       arg_start, NAMED(arg_add),
                                      arg_merge, arg_finish, NULL};

#undef KEY
#undef GREATEST
#undef T
#undef KEY_OF
#undef NAMED
#undef LEAST_KEY
#undef BITS
#undef FLOAT_TYPE
#undef VECTOR
#undef VECTOR_BITS
