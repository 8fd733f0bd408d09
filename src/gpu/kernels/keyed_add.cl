/* A pass over the terms of a keyed sum, which the items share out. ROOM is 1 or ROOMY_TIMES. */
#include "gpu/kernels/keyed_group.h"
#include "gpu/kernels/keyed_split.h"

/* How many terms an item has in flight. */
enum { DEPTH = !PLAIN ? 1 : LIKE_CPU ? BATCH_TERMS : 4 };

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
    const sb_type type = input_type(p);
    if (UNLIKELY(raw.key >= p->keys)) return false;
    const uint32_t bin = bin_of(raw, p);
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
                       const GLOBAL void *x, const GLOBAL void *key, const GLOBAL uint8_t *mask,
                       int64_t i, int64_t apart) {
    cell_term term[DEPTH];
    uint32_t bin[DEPTH];
    bool quick = true;
    UNROLLED (int k = 0; k < DEPTH; k++) {
        const raw_term raw = load_term(x, key, mask, p, i + k * apart);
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

/* With GAPS, whole batches, so that each has one word of the mask. */
INLINE share my_terms(int64_t n) {
    if (!GAPS) return my_share((uint64_t)n);
    const share batches = my_share((uint64_t)(n + DEPTH - 1) / DEPTH);
    return MAKE(share){batches.from * DEPTH, batches.to * DEPTH < n ? batches.to * DEPTH : n, 1};
}

KERNEL void run(GLOBAL uint64_t *buffer, GLOBAL uint64_t *pool, const GLOBAL uint8_t *x,
                const GLOBAL uint8_t *key, const GLOBAL uint8_t *mask, GLOBAL gpu_control *control,
                const keyed_add_params p) {
    SHARED group_bins g;
    const bin_table t = table_open(buffer, pool, p.shape);
#if LIKE_CPU
    const far_share far =
        PLAIN || p.takes == TAKES_USUAL ? sample_far(x, key, mask, &p, t.scale) : FEW_FAR;
    if (p.takes == TAKES_USUAL && far != FEW_FAR) return;
    const bool in_rows = PLAIN && far == MANY_FAR && t.shape.whole && t.shape.count <= GROUP_ROWS;
#endif
    group_start(&g, p.role == KEYS_AIM ? BUCKETS : cells_in_use(t, p.replicas), rows_in_use(t));
    group_barrier();

    bin_run held = {wide_of(0, 0), 0, 0};
    bool good = true;
    const share mine = my_terms((int64_t)terms_to_read(control, &p));
    for (int64_t i = mine.from; i < mine.to; i += DEPTH * mine.step) {
        const bool is_batch = PLAIN && i + (DEPTH - 1) * mine.step < mine.to;
#if LIKE_CPU
        if (is_batch && in_rows && take_for_rows(&g, t, &p, x, key, mask, i)) continue;
#endif
        if (is_batch && LIKELY(take_batch(&g, t, &p, &held, x, key, mask, i, mine.step))) continue;
        NOT_UNROLLED (int k = 0; k < DEPTH && i + k * mine.step < mine.to; k++) {
            const raw_term raw = load_term(x, key, mask, &p, i + k * mine.step);
            if (raw.present) good &= take(&g, t, &p, &held, raw);
        }
    }
    if (held.flags) group_add_near(&g, t, p.replicas, held.bin, held.sum, held.flags);
    if (!good) refuse_keys(t, control, &p);
    group_barrier();

    if (PLAIN || p.role != KEYS_AIM) {
        group_flush(&g, t, p.replicas);
    } else if (item_index() == 0) {
        int scale = type_is_float((sb_type)p.x.type) ? sample_scale(&g) : INTEGER_SCALE;
        t.head->aim = scale + TYPICAL_LEAD;
    }
}
