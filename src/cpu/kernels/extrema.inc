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
    return x ^ (x < 0 ? GREATEST : 0);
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
    while (n - done >= STEP && least != ~GREATEST) {
        size_t block = min_size(MOST, (n - done) / STEP * STEP);
        lanes best[WAYS], sum[WAYS] = {0}, signs = {0};
        UNROLLED (int c = 0; c < WAYS; c++)
            best[c].value = (VECTOR){0} + __builtin_inff();
        for (size_t i = done; i < done + block; i += STEP) {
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
        lanes found = {.bits = (best[0].bits | (signs.bits & sign)) ^ negate};
        KEY key = GREATEST;
        bool nan = false;
        for (size_t j = 0; j < WIDE; j++) {
            KEY candidate = KEY_OF(k, found.lane[j]);
            key = candidate < key ? candidate : key;
            nan |= (sum[0].lane[j] & GREATEST) > (KEY)format_of(FLOAT_TYPE).infinity;
        }
        if (nan) key = PASTE(NAMED(min), run)(k, x + done, y, block);
        least = key < least ? key : least;
        done += block;
    }
    KEY rest = least == ~GREATEST ? least : PASTE(NAMED(min), run)(k, x + done, y, n - done);
    return rest < least ? rest : least;
}
#endif

static void NAMED(arg_run)(sb_panel *panel, size_t j, ordering k, const T *x, const sb_tile *tile) {
    enum { MOST = ARG_BLOCK_BYTES / sizeof(T), GROUP = 128 / sizeof(T) };
    KEY least = GREATEST;
    size_t at = 0, n = tile->length;
    for (size_t i = 0; i < n; i += MOST) {
        KEY key = LEAST_KEY(k, x + i, NULL, min_size(MOST, n - i));
        if (key < least) least = key, at = i;
    }
    for (; n - at >= GROUP; at += GROUP) {
        UNSIGNED_OF(BITS) matches = 0;
        NOT_UNROLLED (size_t i = 0; i < GROUP; i++)
            matches |= KEY_OF(k, x[at + i]) == least;
        if (matches) break;
    }
    while (KEY_OF(k, x[at]) != least)
        at++;
    arg_offer(panel, j, least, tile->index + (int64_t)at * tile->index_step);
}

/* Terms `from` to `to` - 1 of many columns. */
static void NAMED(arg_across)(sb_panel *panel, ordering k, sb_tile tile, size_t from, size_t to) {
    KEY key[ARG_WIDTH], row[ARG_WIDTH];
    for (size_t j = 0; j < tile.count; j++)
        key[j] = GREATEST, row[j] = 0;
    for (size_t i = from; i < to; i++) {
        const T *x = (const T *)tile.x + (ptrdiff_t)i * tile.step;
        for (size_t j = 0; j < tile.count; j++) {
            KEY candidate = KEY_OF(k, x[j]), better = (KEY) - (candidate < key[j]);
            row[j] = (KEY)(((KEY)(i - from) & better) | (row[j] & ~better));
            key[j] = (KEY)((candidate & better) | (key[j] & ~better));
        }
    }
    for (size_t j = 0; j < tile.count; j++) {
        arg_offer(panel, j, key[j], tile.index + ((int64_t)from + row[j]) * tile.index_step);
    }
}

static void NAMED(arg_one_by_one)(sb_panel *panel, ordering k, sb_tile tile, size_t from,
                                  size_t to) {
    for (size_t j = 0; j < tile.count; j++) {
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
    if (tile->step == 1 && tile->length > ARG_BAND) {
        for (size_t j = 0; j < tile->count; j++) {
            NAMED(arg_run)(panel, j, k, (const T *)tile->x + (ptrdiff_t)j * tile->stride, tile);
        }
        return;
    }
    bool across = tile->stride == 1 && tile->count >= FOLD_MANY_COLUMNS;
    for (size_t from = 0; from < tile->length; from += ARG_BAND) {
        size_t to = min_size(from + ARG_BAND, tile->length);
        (across ? NAMED(arg_across) : NAMED(arg_one_by_one))(panel, k, *tile, from, to);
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
