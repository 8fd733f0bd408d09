/* Ways to sum one contiguous block that fits in cache. Each gives up on data that it cannot handle.
 */
#ifndef SB_CPU_KERNELS_BLOCKS_H
#define SB_CPU_KERNELS_BLOCKS_H

#include "arith/presum.h"
#include "cpu/kernels/kernels.h"

/* How many of the `left` elements at x the next block takes. It ends on a cache line, so that only
 * the first block has loads that straddle two, which from memory take twice as long. */
INLINE size_t block_length(const void *x, size_t left, bool f32, bool skip_nan) {
    size_t most = f32 || skip_nan ? STAGE : SUM_BLOCK;
    return left <= most ? left : most - (uintptr_t)x % CACHE_LINE / (f32 ? 4 : 8);
}

/* The block's sum is hi + lo, with `error` as in an estimate. hi is -0 and lo zero just when every
 * term is -0. */
typedef struct {
    double hi, lo, error;
} piece;

/* The power of two that the last block was split against; the next one tries it first. */
typedef struct {
    int exponent;
    bool known;
} split_scale;

/* Exact, if the exponents are close together. */
INLINE bool block_presum_f64(const double *x, size_t n, piece *sum) {
    presum64 s = presum64_empty(), t = s;
    size_t i = 0;
    for (; i + (size_t)2 * LANES <= n; i += (size_t)2 * LANES) {
        s = presum64_add(s, vd_load(x + i));
        t = presum64_add(t, vd_load(x + i + LANES));
    }
    for (; i < n; i += LANES)
        s = presum64_add(s, run_load(x, false, i, n, -0.0));
    s = presum64_total(presum64_merge(s, t));
    *sum = (piece){LANE(s.head, 0), LANE(s.tail, 0), 0};
    return presum64_is_exact(s, presum_growth(n));
}

INLINE bool block_presum_f32(const float *x, size_t n, piece *sum) {
    presum32 s = presum32_empty(), t = s;
    size_t i = 0;
    for (; i + 2 * FLOAT_LANES <= n; i += 2 * FLOAT_LANES) {
        prefetch_run(x + i, 2 * VECTOR_BYTES);
        s = presum32_add_at(s, x + i);
        t = presum32_add_at(t, x + i + FLOAT_LANES);
    }
    for (; i < n; i += FLOAT_LANES)
        s = presum32_add(s, run_load_f32(x, i, n, -0.0F));
    s = presum32_total(presum32_merge(s, t));
    *sum = (piece){LANE(s.low, 0), 0, 0};
    return presum32_is_exact(s, presum_growth(n));
}

/* The same for up to STAGE products of floats. `has_zeros` is set once a product has been zero, and
 * saves the next block a first try. */
bool ISA(sb_block_presum_dot_f32)(const float *x, const float *y, size_t n, bool *has_zeros,
                                  piece *sum);

/* Within about 2^-70 of the largest term of this or an earlier block, for any finite doubles. With
 * `prove_exact`, the error is zero if the nonzero terms are within 2^30 of each other. */
bool ISA(sb_block_sum)(const double *x, size_t n, bool prove_exact, split_scale *scale, piece *sum);

/* Within about 2^-70 of the largest product, or 2^-879 if that is more, unless it is near overflow.
 */
bool ISA(sb_block_dot)(const double *x, const double *y, size_t n, split_scale *scale, piece *sum);

/* Exactly the sum of the two pieces' hi and lo, if the nonzero products are within 2^29 of each
 * other. If `sifted`, none but true zeros is below sb_least_exact_product. */
bool ISA(sb_block_dot_exact)(const double *x, const double *y, size_t n, bool sifted,
                             split_scale *scale, piece sum[2]);

/* The least rounded product that the last takes at a scale that is known. */
double ISA(sb_least_exact_product)(split_scale scale);

/* Deposits the sum of x, or of the products unless y is NULL, if all their bits lie within a few
 * hundred places. It counts no terms. It tries harder for a block that follows no other such. */
bool ISA(sb_block_levels)(sb_acc *acc, double room[2][STAGE], const double *x, const double *y,
                          size_t n, bool lone);

/* The sum of those terms, or products, that have an infinity or a NaN in them; 0 if there are none.
 */
double ISA(sb_block_specials)(const double *x, const double *y, size_t n);

/* A block as doubles. Products of floats are exact, so they become plain terms. */
typedef struct {
    const double *x, *y;
    size_t terms; /* skipped elements are still there, as -0, but not counted */
} staged;

/* Copies up to STAGE elements into `room` if they are floats or have NaNs to skip. */
staged ISA(sb_block_stage)(double room[2][STAGE], const void *x, const void *y, size_t n, bool f32,
                           bool skip_nan);

#endif
