/* keyed_add.cl's batches on a CPU: lanes split the terms, which leaves an add with carry for each.
 */
#ifndef SB_GPU_KERNELS_KEYED_BATCH_H
#define SB_GPU_KERNELS_KEYED_BATCH_H

typedef struct {
    uint64_t low[DEPTH], high[DEPTH], key[DEPTH];
} batch;

/* Not 0 if term k is not quick, or its key is bad. */
INLINE uint32_t split_term(batch *b, int k, raw_term raw, int scale, uint64_t keys) {
    cell_term term;
    const bool quick = term_if_quick((sb_type)INPUT, raw.x, scale, &term);
    b->low[k] = wide_low(term.value), b->high[k] = wide_high(term.value), b->key[k] = raw.key;
    return !(quick & (raw.key < keys));
}

INLINE bool load_batch(batch *b, keyed_add_params p, int scale, const GLOBAL uint8_t *x,
                       const GLOBAL uint8_t *key, int64_t i) {
    uint32_t slow = 0;
    if (p.x.row == 1 && p.key.row == 1) {
        p.x.row = p.key.row = 1;
        VECTOR_LOOP (int k = 0; k < DEPTH; k++) {
            slow |= split_term(b, k, load_term(x, key, NULL, &p, i + k), scale, p.keys);
        }
        UNROLLED (int k = 0; k < DEPTH; k += 8) {
            PREFETCH(x + (p.x.first + i + k + 8 * DEPTH) * type_size((sb_type)INPUT));
            PREFETCH(key + (p.key.first + i + k + 8 * DEPTH) * KEY_SIZE);
        }
        return !slow;
    }
    SCALAR_LOOP (int k = 0; k < DEPTH; k++) {
        const raw_term raw = load_term(x, key, NULL, &p, i + k);
        b->low[k] = raw.x, b->key[k] = raw.key;
    }
    VECTOR_LOOP (int k = 0; k < DEPTH; k++)
        slow |= split_term(b, k, MAKE(raw_term){b->low[k], b->key[k], 0, true}, scale, p.keys);
    return !slow;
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
                       const GLOBAL uint8_t *x, const GLOBAL uint8_t *key, int64_t i,
                       int64_t apart) {
    batch b;
    if (UNLIKELY(!load_batch(&b, *p, t.scale, x, key, i))) return false;
    if (!(p->pass & PASS_NEAR)) return true;
    if (p->replicas) {
        SCALAR_LOOP (int k = 0; k < DEPTH; k++)
            add_to_own_cell(g, t, b.key[k], b.low[k], b.high[k]);
        return true;
    }
    NOT_UNROLLED (int k = 0; k < DEPTH; k++) {
        take_near(g, t, p, run, (uint32_t)b.key[k],
                  MAKE(cell_term){wide_of(b.high[k], b.low[k]), BIN_TERM, false});
    }
    return true;
}

#endif
