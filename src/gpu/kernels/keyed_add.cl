/* A pass over the terms of a keyed sum. If KEY_SIZE is not 0, the keys are a vector of that
 * many bytes each, signed, and the terms one of type INPUT, with no mask. ROOM is 1 or ROOMY_TIMES.
 */
#include "gpu/kernels/keyed_group.h"

#define PLAIN (KEY_SIZE != 0)

/* How many terms an item has in flight. */
enum { DEPTH = !PLAIN ? 1 : LIKE_CPU ? 64 : 4 };

/* A term as it lies in memory. */
typedef struct {
    uint64_t x, key, column;
    bool present;
} raw_term;

INLINE uint64_t load_at(const GLOBAL void *base, keyed_matrix m, uint64_t row, uint64_t column) {
    sb_type type = (sb_type)m.type;
    uint64_t bits = load_element(base, m.first + (int64_t)row * m.row + (int64_t)column * m.column,
                                 type_size(type));
    return extend_sign(type, m.swap ? swap_bytes(bits, type_size(type)) : bits);
}

INLINE raw_term load_term(const GLOBAL void *x, const GLOBAL void *key, const GLOBAL uint8_t *mask,
                          const keyed_add_params *p, int64_t i) {
    if (PLAIN) {
        const sb_type type = (sb_type)INPUT, key_type = KEY_SIZE == 4 ? SB_I32 : SB_I64;
        const uint64_t term = load_element(x, p->x.first + i * p->x.row, type_size(type));
        const uint64_t bin = load_element(key, p->key.first + i * p->key.row, KEY_SIZE);
        return MAKE(raw_term){extend_sign(type, term), extend_sign(key_type, bin), 0, true};
    }
    uint64_t element = (uint64_t)i * p->every, bit = element ^ p->mask_twist;
    uint64_t row = p->width == 1 ? element : element / p->width, column = element - row * p->width;
    return MAKE(raw_term){load_at(x, p->x, row, column), load_at(key, p->key, row, 0), column,
                          !p->masked || (mask[p->mask_offset + bit / 8] >> bit % 8 & 1)};
}

/* An item adds up neighbouring terms of one bin by itself. */
typedef struct {
    uint128 sum;
    uint32_t bin, flags;
} bin_run;

/* Below 2^125 in size, so that one more term leaves it at most 1.5 * 2^126. */
INLINE bool has_room(bin_run run) {
    return (wide_high(run.sum) + (UINT64_C(1) << 61)) >> 62 == 0;
}

enum { BUCKET_BINADES = 8, BUCKETS = (SUM_END - SUM_LOW) / BUCKET_BINADES + 1 };

/* For the sample, a group's words count the terms by their size, and the next counts them all. */
INLINE void sample_add(LOCAL group_bins *g, number x) {
    if (x.significand == 0 || x.infinite || x.nan) return;
    group_fetch_add(g, (uint32_t)(number_lead(x) - SUM_LOW) / BUCKET_BINADES, 1);
    group_fetch_add(g, BUCKETS, 1);
}

INLINE int sample_scale(const LOCAL group_bins *g) {
    const uint32_t all = (uint32_t)group_word(g, BUCKETS);
    int below = 0;
    for (uint32_t k = 0, seen = 0; k < BUCKETS; k++) {
        seen += (uint32_t)group_word(g, k);
        below += 2 * seen < all;
    }
    return scale_for(all ? SUM_LOW + BUCKET_BINADES * below + BUCKET_BINADES / 2 : 0);
}

INLINE bool term_if_quick(sb_type type, uint64_t bits, int scale, cell_term *term) {
    if (type_is_float(type))
        return cell_term_if_quick(type == SB_F32 ? float_convert(SB_F64, bits) : bits, scale, term);
    const uint64_t high = type_is_signed(type) ? (uint64_t)((int64_t)bits >> (64 + INTEGER_SCALE))
                                               : bits >> (64 + INTEGER_SCALE);
    *term = MAKE(cell_term){wide_of(high, bits << -INTEGER_SCALE), BIN_TERM, false};
    return scale == INTEGER_SCALE;
}

INLINE void take_near(LOCAL group_bins *g, bin_table t, const keyed_add_params *p, bin_run *run,
                      uint32_t bin, cell_term term) {
    if (bin != run->bin || !has_room(*run)) {
        if (run->flags) group_add_near(g, t, p->replicas, run->bin, run->sum, run->flags);
        *run = MAKE(bin_run){term.value, bin, term.flags};
    } else {
        *run = MAKE(bin_run){wide_add(run->sum, term.value), bin, run->flags | term.flags};
    }
}

/* False if its key is bad. */
INLINE bool take(LOCAL group_bins *g, bin_table t, const keyed_add_params *p, bin_run *run,
                 raw_term raw) {
    const sb_type type = (sb_type)(PLAIN ? INPUT : p->x.type);
    if (UNLIKELY(raw.key >= p->keys)) return false;
    const uint32_t bin = (uint32_t)(PLAIN ? raw.key : raw.key * p->width + raw.column);
    const bool aiming = !PLAIN && p->role == KEYS_AIM;
    cell_term term;
    if (UNLIKELY(!term_if_quick(type, raw.x, t.scale, &term) || aiming)) {
        const number x = number_of(type, raw.x);
        if (aiming) sample_add(g, x);
        if (aiming || (x.nan && p->skip_nan)) return true;
        term = cell_term_of(x, t.scale);
        if (term.far && p->pass & (PASS_CLAIM | PASS_FAR)) group_add_far(g, t, bin, x, p->pass);
    }
    if (!term.far && p->pass & PASS_NEAR) take_near(g, t, p, run, bin, term);
    return true;
}

#if LIKE_CPU
#include "gpu/kernels/keyed_batch.h"
#else
/* DEPTH terms, or none unless all are quick and their keys good. No branch parts their loads. */
INLINE bool take_batch(LOCAL group_bins *g, bin_table t, const keyed_add_params *p, bin_run *run,
                       const GLOBAL void *x, const GLOBAL void *key, int64_t i, int64_t apart) {
    cell_term term[DEPTH];
    uint32_t bin[DEPTH];
    bool quick = true;
    UNROLLED (int k = 0; k < DEPTH; k++) {
        const raw_term raw = load_term(x, key, NULL, p, i + k * apart);
        quick &= term_if_quick((sb_type)INPUT, raw.x, t.scale, &term[k]) & (raw.key < p->keys);
        bin[k] = (uint32_t)raw.key;
    }
    if (UNLIKELY(!quick)) return false;
    if (!(p->pass & PASS_NEAR)) return true;
    UNROLLED (int k = 0; k < DEPTH; k++)
        take_near(g, t, p, run, bin[k], term[k]);
    return true;
}
#endif

KERNEL void run(GLOBAL uint64_t *buffer, GLOBAL uint64_t *pool, const GLOBAL uint8_t *x,
                const GLOBAL uint8_t *key, const GLOBAL uint8_t *mask, GLOBAL gpu_control *control,
                const keyed_add_params p) {
    SHARED group_bins g;
    const bin_table t = table_open(buffer, pool, p.shape);
    group_start(&g, p.role == KEYS_AIM ? BUCKETS : cells_in_use(t, p.replicas), rows_in_use(t));
    group_barrier();

    bin_run held = {wide_of(0, 0), 0, 0};
    bool good = true;
    share mine = my_share(p.role == KEYS_CHECKED && control->bad_index ? 0 : p.terms);
    for (int64_t i = mine.from; i < mine.to; i += DEPTH * mine.step) {
        if (PLAIN && i + (DEPTH - 1) * mine.step < mine.to &&
            LIKELY(take_batch(&g, t, &p, &held, x, key, i, mine.step)))
            continue;
        NOT_UNROLLED (int k = 0; k < DEPTH && i + k * mine.step < mine.to; k++) {
            const raw_term raw = load_term(x, key, mask, &p, i + k * mine.step);
            if (raw.present) good &= take(&g, t, &p, &held, raw);
        }
    }
    if (held.flags) group_add_near(&g, t, p.replicas, held.bin, held.sum, held.flags);
    if (!good && p.role == KEYS_SPOIL) atomic_or_32(&t.head->faults, (uint32_t)FAULT_BAD_KEY);
    if (!good && p.role == KEYS_CHECK) {
        atomic_or_32(&control->bad_index, 1U);
        report_faults(control, p.report, FAULT_BAD_KEY);
    }
    group_barrier();

    if (PLAIN || p.role != KEYS_AIM) {
        group_flush(&g, t, p.replicas);
    } else if (item_index() == 0) {
        int scale = type_is_float((sb_type)p.x.type) ? sample_scale(&g) : INTEGER_SCALE;
        t.head->aim = scale + TYPICAL_LEAD;
    }
}
