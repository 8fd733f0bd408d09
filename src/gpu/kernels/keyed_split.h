/* A batch of the terms of a keyed sum on a CPU. Lanes split them, which leaves an add with carry
 * for each. */
#ifndef SB_GPU_KERNELS_KEYED_SPLIT_H
#define SB_GPU_KERNELS_KEYED_SPLIT_H

#include "arith/bits.h"
#include "gpu/kernels/keyed_terms.h"

enum { BATCH_TERMS = 64 };

/* For rows, `key` has a bin in its low half and the first word of a row in its high one. */
typedef struct {
    uint64_t low[BATCH_TERMS], high[BATCH_TERMS], key[BATCH_TERMS];
    uint64_t counted; /* for keyed_batch.h: a bit for each term that is not left out */
} batch;

/* A bit for each of n plain terms that the mask keeps. They start a batch. */
INLINE uint64_t batch_mask(const GLOBAL uint8_t *mask, const keyed_add_params *p, int64_t i,
                           int n) {
    if (!GAPS || !p->masked) return UINT64_MAX;
    if (n == BATCH_TERMS)
        return bits_twist(load_eight_bytes(mask + p->mask_offset + i / 8), p->mask_twist);
    uint64_t bits = 0;
    NOT_UNROLLED (int k = 0; k < n; k++)
        bits |= (uint64_t)is_present(mask, p, (uint64_t)(i + k)) << k;
    return bits;
}

INLINE bool is_skipped(raw_term raw, const keyed_add_params *p) {
    if (!GAPS || !type_is_float((sb_type)INPUT)) return false;
    const float_format f = format_of((sb_type)INPUT);
    return (p->skip_nan != 0) & ((raw.x & (f.sign - 1)) > f.infinity);
}

INLINE int lowest_bit(uint64_t bits) {
    return 63 - leading_zeros(bits & -bits);
}

/* For a loop over plain terms that is about to read the batch from i on. */
INLINE void prefetch_terms(const GLOBAL uint8_t *x, const GLOBAL uint8_t *key,
                           const keyed_add_params *p, int64_t i) {
    UNROLLED (int k = 8 * BATCH_TERMS; k < 9 * BATCH_TERMS; k += 8) {
        PREFETCH(x + (p->x.first + (i + k) * p->x.row) * (int64_t)type_size((sb_type)INPUT));
        PREFETCH(key + (p->key.first + (i + k) * p->key.row) * KEY_SIZE);
    }
}

/* Not 0 if term k is not quick. */
INLINE uint32_t split_for_cell(batch *b, int k, sb_type type, uint64_t bits, uint64_t bin,
                               int scale) {
    cell_term term;
    const bool quick = term_if_quick(type, bits, scale, &term);
    b->low[k] = wide_low(term.value), b->high[k] = wide_high(term.value), b->key[k] = bin;
    return !quick;
}

/* For a float or a double. Not 0 if it is not finite, or is -0. */
INLINE uint32_t split_for_row(batch *b, int k, sb_type type, uint64_t bits, uint64_t bin) {
    if (type == SB_F32) bits = float_convert(SB_F64, bits);
    const row_term term = row_term_of(number_of(SB_F64, bits));
    b->low[k] = term.low, b->high[k] = term.high, b->key[k] = (uint64_t)term.first << 32 | bin;
    return ((bits & F64_INFINITY) == F64_INFINITY) | (bits == F64_SIGN);
}

INLINE row_term row_term_at(const batch *b, int k) {
    return MAKE(row_term){b->low[k], b->high[k], (int)(b->key[k] >> 32)};
}

/* For bin_claim, since no other scale would suit such terms. */
INLINE number same_aim(bin_table t) {
    return number_of_word(1, false, t.scale + TYPICAL_LEAD);
}

/* How much of a sample needs rows. Where that is much, sorting out the rest is not worth while. */
typedef enum { FEW_FAR, SOME_FAR, MANY_FAR } far_share;

/* Every item finds the same, in every pass. */
INLINE far_share sample_far(const GLOBAL void *x, const GLOBAL void *key,
                            const GLOBAL uint8_t *mask, const keyed_add_params *p, int scale) {
    enum { SAMPLE = 64 };
    const sb_type type = input_type(p);
    int far = 0;
    NOT_UNROLLED (uint64_t i = 0; i < p->terms; i += p->terms / SAMPLE | 1) {
        const raw_term raw = load_term(x, key, mask, p, (int64_t)i);
        far += raw.present && cell_term_of(number_of(type, raw.x), scale).far;
    }
    return far > SAMPLE / 4 && type_is_float(type) ? MANY_FAR : far > 1 ? SOME_FAR : FEW_FAR;
}

#endif
