/* Blocks of a run of floats, or of their products, to the accuracy that a float result nearly
 * always needs. They leave out gaps as they read. */
#ifndef SB_CPU_KERNELS_FLOAT_BLOCKS_H
#define SB_CPU_KERNELS_FLOAT_BLOCKS_H

#include "cpu/kernels/blocks.h"
#include "cpu/kernels/gaps.h"

enum {
    SPLIT_BLOCK = 8192, /* which repays the wait for its scale */
    SHORTEST_SPLIT = 2048,
    SHORTEST_SPLIT_DOT = 512,
    /* The bound of a split grows with the number of terms, and their sum often only with its root.
     * Past this too many would be left undecided, and the speed is that of memory anyway. */
    LONGEST_SPLIT = 1 << 17,
    PATIENCE = 3
};

typedef struct {
    const float *x, *y; /* y is NULL except in a dot */
    gaps kind;
    sb_tile_mask mask; /* its step is 1 */
    int patience;      /* how many more blocks may fail to split before no more are tried */
} float_run;

INLINE bool suits_split(const sb_job *job, size_t length) {
    /* Narrower vectors are widened about as fast. */
    const bool pays = job->op == SB_DOT
                          ? length >= SHORTEST_SPLIT_DOT
                          : length >= SHORTEST_SPLIT && (LANES == 8 || job->op == SB_NORM);
    return LANES_FMA && pays && job->length <= LONGEST_SPLIT;
}

/* The terms of result j of a tile, which may have a mask only if that is its one result. */
INLINE float_run float_run_of(const sb_job *job, const sb_tile *t, size_t j) {
    const ptrdiff_t at = (ptrdiff_t)j * t->stride;
    return (float_run){float_at(t->x, true, at), partner_at(t->y, true, at),
                       gaps_of(t, job->skip_nan), t->mask, suits_split(job, t->length) * PATIENCE};
}

INLINE sb_field float_run_mask(const float_run *r) {
    const size_t bytes = r->mask.last_word + 8;
    return (sb_field){{(void *)r->mask.bytes, 0}, 8 * bytes, bytes, 0};
}

/* As block_length, for terms i to n - 1. */
INLINE size_t float_block_length(const float_run *r, size_t i, size_t n) {
    const size_t more = r->patience > 0 ? SPLIT_BLOCK - STAGE : 0;
    return min_size(n - i, block_length(r->x + i, n - i, true, false) + more);
}

/* ---- The ways to sum a block ---- */

typedef struct {
    const float *x, *y;
    gaps kind;
    const uint8_t *bits; /* of a mask; zeros follow the last */
} float_block;

/* i is a multiple of 8. */
INLINE float_block float_block_from(float_block b, size_t i, bool dot, gaps kind) {
    return (float_block){b.x + i, dot ? b.y + i : NULL, kind,
                         kind == MASK_GAPS ? b.bits + i / 8 : NULL};
}

typedef struct {
    vf x, y;
    presence there;
} float_terms;

/* Terms i onwards of n, with zeros in the gaps and past the end. */
INLINE float_terms float_terms_at(const float_block *b, size_t i, size_t n, bool dot, gaps kind) {
    const vf x = run_load_f32(b->x, i, n, kind == NAN_GAPS ? __builtin_nanf("") : 0);
    const vf y = dot ? run_load_f32(b->y, i, n, 0) : x;
    const sb_type word = FLOAT_LANES == 16 ? SB_U16 : SB_U32;
    const uint64_t bits = kind == MASK_GAPS
                              ? element_bits(word, b->bits + i / 8) >> (FLOAT_LANES < 8 ? i % 8 : 0)
                              : 0;
    const presence p = presence_of(kind, bits, (vu)x, (vu)y, true);
    if (!kind) return (float_terms){x, y, p};
    return (float_terms){vf_if_present(p, x, (vf){0}), vf_if_present(p, y, (vf){0}), p};
}

INLINE size_t tally_total(vu tally) {
    tally = (tally >> 32) + (tally & UINT32_MAX);
    EACH_SWAP (d)
        tally += vu_swap(tally, d);
    return LANE(tally, 0);
}

typedef enum { SPLIT_DONE, SPLIT_FAILED, SPLIT_NOT_TRIED } split_outcome;

/* These take up to SPLIT_BLOCK terms and, if NaNs are skipped, count the others. The first is good
 * to about 2^-39 of a typical term for each, if none is far above the first few. The second is half
 * as fast, and good to n 2^-55 of the sum of their sizes, or of a bound on that. Neither leaves a
 * `lo`. */
split_outcome ISA(sb_block_split_f32)(const float_block *block, size_t n, piece *sum,
                                      size_t *terms);
bool ISA(sb_block_widened_f32)(const float_block *block, size_t n, piece *sum, size_t *terms);

INLINE bool sum_float_block(float_run *run, const float_block *block, size_t n, piece *sum,
                            size_t *terms) {
    if (run->patience > 0) {
        const split_outcome outcome = ISA(sb_block_split_f32)(block, n, sum, terms);
        run->patience +=
            outcome == SPLIT_DONE ? run->patience < PATIENCE : -(outcome == SPLIT_FAILED);
        if (LIKELY(outcome == SPLIT_DONE)) return true;
    }
    return ISA(sb_block_widened_f32)(block, n, sum, terms);
}

bool ISA(sb_block_masked_f32)(float_run *run, size_t i, size_t n, piece *sum, size_t *terms);

/* n terms from term i on, in the quickest way that suits them. Counts those that are there. */
INLINE bool block_rough_f32(float_run *run, size_t i, size_t n, piece *sum, size_t *terms) {
    if (run->kind == MASK_GAPS) return ISA(sb_block_masked_f32)(run, i, n, sum, terms);
    *terms = n;
    const float_block block = {run->x + i, partner_at(run->y, true, (ptrdiff_t)i), run->kind, NULL};
    return sum_float_block(run, &block, n, sum, terms);
}

/* Copies those of n elements, from element i of x or y on, that the mask keeps. Gives their number.
 */
INLINE size_t float_run_sift(float *to, const float_run *r, const float *x, size_t i, size_t n) {
    const sb_field mask = float_run_mask(r);
    return ISA(sb_mask_kernels).sift(to, x + i, n, sizeof *x, &mask, r->mask.first + i);
}

#endif
