/* keyed_add.cl's batches on a CPU. */
#ifndef SB_GPU_KERNELS_KEYED_BATCH_H
#define SB_GPU_KERNELS_KEYED_BATCH_H

#include "gpu/kernels/keyed_split.h"

#if GAPS
#define EACH_COUNTED(k, b)                                                               \
    NOT_UNROLLED (uint64_t left = (b).counted, k; k = lowest_bit(left | F64_SIGN), left; \
                  left &= left - 1)
#else
#define EACH_COUNTED(k, b) SCALAR_LOOP (int k = 0; k < DEPTH; k++)
#endif

/* Not 0 if term k does not suit a batch, or its key is bad. */
INLINE uint32_t split_term(batch *b, uint64_t *counted, int k, raw_term raw,
                           const keyed_add_params *p, int scale, bool for_rows) {
    const sb_type type = (sb_type)INPUT;
    const bool counts = raw.present & !is_skipped(raw, p);
    const uint32_t slow = for_rows ? split_for_row(b, k, type, raw.x, raw.key)
                                   : split_for_cell(b, k, type, raw.x, raw.key, scale);
    if (GAPS) *counted |= (uint64_t)counts << k;
    return (raw.present & (raw.key >= p->keys)) | (counts & slow);
}

INLINE bool load_batch(batch *b, keyed_add_params p, int scale, const GLOBAL uint8_t *x,
                       const GLOBAL uint8_t *key, const GLOBAL uint8_t *mask, int64_t i,
                       bool for_rows) {
    const uint64_t present = batch_mask(mask, &p, i, DEPTH);
    uint64_t counted = 0;
    uint32_t slow = 0;
    if (p.x.row == 1 && p.key.row == 1) {
        p.x.row = p.key.row = 1;
        VECTOR_LOOP (int k = 0; k < DEPTH; k++) {
            const raw_term raw = load_plain(x, key, &p, i + k, (present >> k & 1) | !GAPS);
            slow |= split_term(b, &counted, k, raw, &p, scale, for_rows);
        }
        prefetch_terms(x, key, &p, i);
    } else {
        SCALAR_LOOP (int k = 0; k < DEPTH; k++) {
            const raw_term raw = load_plain(x, key, &p, i + k, true);
            b->low[k] = raw.x, b->key[k] = raw.key;
        }
        VECTOR_LOOP (int k = 0; k < DEPTH; k++) {
            const raw_term raw = {b->low[k], b->key[k], 0, (present >> k & 1) | !GAPS};
            slow |= split_term(b, &counted, k, raw, &p, scale, for_rows);
        }
    }
    b->counted = counted;
    return !slow;
}

/* For a whole table, each of whose bins has a row in the group. Takes DEPTH terms, or none. */
INLINE bool take_for_rows(LOCAL group_bins *g, bin_table t, const keyed_add_params *p,
                          const GLOBAL uint8_t *x, const GLOBAL uint8_t *key,
                          const GLOBAL uint8_t *mask, int64_t i) {
    batch b;
    if (UNLIKELY(!load_batch(&b, *p, t.scale, x, key, mask, i, true))) return false;
    if (!(p->pass & PASS_FAR)) return true;
    EACH_COUNTED (k, b) {
        const uint32_t bin = (uint32_t)b.key[k];
        if (UNLIKELY(!group_own(&g->row_owner[bin], bin))) bin_claim(t, bin, same_aim(t), BIN_TERM);
        group_add_to_row(g, t, bin, bin, row_term_at(&b, (int)k));
    }
    return true;
}

/* group_add_near in half the instructions, where each bin has one cell. */
INLINE void add_to_own_cell(LOCAL group_bins *g, bin_table t, uint64_t bin, uint64_t low,
                            uint64_t high) {
    LOCAL uint64_t *cell = g->word + LOW_WORD(bin);
    int64_t sum;
    high += __builtin_add_overflow(low, cell[0], &low);
    const bool overflows = __builtin_add_overflow((int64_t)high, (int64_t)cell[1], &sum);
    cell[0] = low | BIN_TERM, cell[1] = (uint64_t)sum;
    if (UNLIKELY(overflows)) carry_to_table(t, (uint32_t)bin, sum < 0 ? 1 : UINT64_MAX);
}

/* DEPTH neighbouring terms, or none unless all are quick and their keys good. */
INLINE bool take_batch(LOCAL group_bins *g, bin_table t, const keyed_add_params *p, bin_run *run,
                       const GLOBAL uint8_t *x, const GLOBAL uint8_t *key,
                       const GLOBAL uint8_t *mask, int64_t i, int64_t apart) {
    batch b;
    if (UNLIKELY(!load_batch(&b, *p, t.scale, x, key, mask, i, false))) return false;
    if (!(p->pass & PASS_NEAR)) return true;
    if (p->replicas) {
        EACH_COUNTED (k, b)
            add_to_own_cell(g, t, b.key[k], b.low[k], b.high[k]);
        return true;
    }
    NOT_UNROLLED (int k = 0; k < DEPTH; k++) {
        if (GAPS && !(b.counted >> k & 1)) continue;
        take_near(g, t, p, run, (uint32_t)b.key[k],
                  MAKE(cell_term){wide_of(b.high[k], b.low[k]), BIN_TERM, false});
    }
    return true;
}

#endif
