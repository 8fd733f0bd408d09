/* A pass over the terms of a keyed sum on a CPU, where atomics are slow. As many items as make a
 * power of two share out the bins instead: each reads every key, and adds what is its own. */
#define OWNS_BINS
#include "gpu/kernels/keyed_split.h"

enum { NEIGHBOURS = 64 /* bins that have one owner */, TERMS_A_ROW = 16 };

/* Those that wait to be added. */
typedef struct {
    uint64_t x[2 * BATCH_TERMS], bin[2 * BATCH_TERMS];
    int n;
} own_terms;

/* From n terms. False if one of them, whoever's it is, has a bad key. */
INLINE bool pick_own(own_terms *own, const GLOBAL uint8_t *x, const GLOBAL uint8_t *key,
                     const GLOBAL uint8_t *mask, const keyed_add_params *p, int64_t from, int n) {
    const uint64_t mine = group_index() * NEIGHBOURS;
    const uint64_t owners = ((UINT64_C(1) << (63 - leading_zeros(group_count()))) - 1) * NEIGHBOURS;
    const uint64_t present = batch_mask(mask, p, from, n);
    uint64_t picked = 0, bad = 0;
    VECTOR_LOOP (int k = 0; k < n; k++) {
        const raw_term raw = PLAIN ? load_plain(x, key, p, from + k, present >> k & 1)
                                   : load_term(x, key, mask, p, from + k);
        const bool is_mine = (bin_of(raw, p) & owners) == mine;
        picked |= (uint64_t)(raw.present & is_mine & !is_skipped(raw, p)) << k;
        bad |= raw.present & (raw.key >= p->keys);
    }
    int kept = own->n;
    NOT_UNROLLED (; picked; picked &= picked - 1, kept++) {
        const raw_term raw = load_term(x, key, mask, p, from + lowest_bit(picked));
        own->x[kept] = raw.x, own->bin[kept] = bin_of(raw, p);
    }
    own->n = kept;
    return !bad;
}

INLINE void add_singly(bin_table t, const own_terms *own, int n, const keyed_add_params *p) {
    NOT_UNROLLED (int k = 0; k < n; k++) {
        const number x = number_of(input_type(p), own->x[k]);
        if (!(x.nan && p->skip_nan)) bin_add(t, own->bin[k], x, p->pass);
    }
}

/* These two take a batch, or else give false. */
INLINE bool add_to_cells(bin_table t, const own_terms *own, const keyed_add_params *p) {
    batch b;
    uint32_t slow = 0;
    VECTOR_LOOP (int k = 0; k < BATCH_TERMS; k++)
        slow |= split_for_cell(&b, k, input_type(p), own->x[k], own->bin[k], t.scale);
    if (slow || !(p->pass & PASS_NEAR)) return !slow;
    SCALAR_LOOP (int k = 0; k < BATCH_TERMS; k++)
        PREFETCH(t.cell + 2 * b.key[k]);
    SCALAR_LOOP (int k = 0; k < BATCH_TERMS; k++)
        cell_add(t, b.key[k], wide_of(b.high[k], b.low[k]), BIN_TERM);
    return true;
}

INLINE bool add_to_rows(bin_table t, const own_terms *own, const keyed_add_params *p) {
    batch b;
    uint32_t slow = 0;
    VECTOR_LOOP (int k = 0; k < BATCH_TERMS; k++)
        slow |= split_for_row(&b, k, input_type(p), own->x[k], own->bin[k]);
    if (slow || !(p->pass & (PASS_CLAIM | PASS_FAR))) return !slow;
    const uint32_t flags = p->pass & PASS_FAR ? BIN_TERM : 0;
    GLOBAL uint64_t *row[BATCH_TERMS];
    NOT_UNROLLED (int k = 0; k < BATCH_TERMS; k++) {
        if (UNLIKELY((flags | BIN_WIDE) & ~bin_flags(t, own->bin[k])))
            bin_claim(t, own->bin[k], same_aim(t), flags);
    }
    if (!flags) return true;
    SCALAR_LOOP (int k = 0; k < BATCH_TERMS; k++) {
        row[k] = bin_row(t, own->bin[k]);
        PREFETCH(row[k] + row_term_at(&b, k).first);
    }
    SCALAR_LOOP (int k = 0; k < BATCH_TERMS; k++)
        row_add_term(row[k], row_term_at(&b, k));
    return true;
}

KERNEL void run(GLOBAL uint64_t *buffer, GLOBAL uint64_t *pool, const GLOBAL uint8_t *x,
                const GLOBAL uint8_t *key, const GLOBAL uint8_t *mask, GLOBAL gpu_control *control,
                const keyed_add_params p) {
    const bin_table t = table_open(buffer, pool, p.shape);
    const far_share far = sample_far(x, key, mask, &p, t.scale);
    if (p.takes == TAKES_SPREAD && far == FEW_FAR) return;
    const int64_t terms = (int64_t)terms_to_read(control, &p);
    /* Rows for all terms cost no memory if every bin has one, or is likely to need one. */
    const bool in_rows =
        far == MANY_FAR && (t.shape.whole || p.terms / TERMS_A_ROW >= t.shape.count);
    own_terms own;
    own.n = 0;
    for (int64_t i = 0; i < terms; i += BATCH_TERMS) {
        if (PLAIN) prefetch_terms(x, key, &p, i);
        if (!pick_own(&own, x, key, mask, &p, i,
                      terms - i < BATCH_TERMS ? (int)(terms - i) : BATCH_TERMS)) {
            refuse_keys(t, control, &p);
            return;
        }
        if (own.n < BATCH_TERMS) continue;
        if (!(in_rows ? add_to_rows(t, &own, &p) : add_to_cells(t, &own, &p)))
            add_singly(t, &own, BATCH_TERMS, &p);
        own.n -= BATCH_TERMS;
        VECTOR_LOOP (int k = 0; k < BATCH_TERMS; k++)
            own.x[k] = own.x[BATCH_TERMS + k], own.bin[k] = own.bin[BATCH_TERMS + k];
    }
    add_singly(t, &own, own.n, &p);
}
