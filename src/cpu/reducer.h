/* What the engine (reduce.c) and the kernels (kernels/) agree on.
 *
 * The engine cuts a reduction into panels of results. For each it calls `start`, then `add` on
 * tiles of the input, `merge` where threads shared the work, and `finish`. A reducer that only
 * estimates may leave results undecided; the engine gives those to a slower one. */
#ifndef SB_CPU_REDUCER_H
#define SB_CPU_REDUCER_H

#include "base/plan.h"
#include "cpu/ulps.h"
#include "samebits/acc.h"
#include "samebits/product.h"

/* A mask that a reducer reads where it lies. Term i of result j has bit
 * first + j * stride + i * step, which may wrap round. In columns the stride is 1. */
typedef struct {
    const uint8_t *bytes; /* low bit first; NULL if there is no such mask */
    size_t last_word;     /* the last byte from which 8 can be read */
    size_t first, stride, step;
} sb_tile_mask;

/* Term i of result j is x[j * stride + i * step]. Either step is 1 or, for reducers that take
 * columns, stride is 1 and step may even be 0. The elements are aligned and in the host's byte
 * order. */
typedef struct {
    const void *x, *y;
    size_t count, length; /* results, and terms for each; neither is 0 */
    ptrdiff_t stride, step;
    int64_t index, index_step; /* argmin, argmax: term i has the index `index + i * index_step` */
    const double *present;     /* for `at_once`: as in a panel, or NULL if there is no mask */
    /* argmin, argmax: unless this is 0, the tile is one result's rows of `row` terms each, and
     * indices start again `row_index` further on in each. */
    size_t row;
    int64_t row_index;
    bool cached;       /* the whole call is small enough to stay in cache */
    sb_tile_mask mask; /* only where cpu/mask.h says */
} sb_tile;

/* One result's n contiguous terms. */
INLINE sb_tile tile_of_run(const void *x, const void *y, size_t n) {
    return (sb_tile){x, y, 1, n, .step = 1, .index_step = 1};
}

enum {
    FOLD_WIDTH = 2048,
    ARG_WIDTH = 1024,
    LANES_WIDTH = 512,
    LANES_ROOM = LANES_WIDTH + 16, /* kernels work on whole vectors, past the last result */
    MOMENTS_WIDTH = 384,
    EXACT_WIDTH = 16,
    ROUGH_FACTORS = 1 << 18, /* the most for rough_product */
    SHORT_MOMENTS = 1024,    /* the most terms of rows for short_moments */
    SHORT_POWERS = 32,       /* and for short_powers; longer rows are better taken one at a time */
    MASKED_ROW = 28,         /* the most terms of rows whose mask short_sum reads */
    LONGEST_LANE_ROW = 64,   /* longer rows are better summed one at a time */
    SHORT_RUN = 128,         /* the most terms for short_sum; up to here, exact ties are common */
    STAGE = 1024,            /* the most elements in a block that is copied first */
    SUM_BLOCK = 2048         /* the most in a block; short reducers take a lone run of this many */
};

INLINE bool job_rounds(const sb_job *job) {
    return type_is_float(job->result) && !op_is(job->op, SB_FAMILY_EXTREME);
}

INLINE bool plan_fits_cache(const sb_plan *plan) {
    return plan->outputs * plan->job.length <= ((size_t)1 << 20) / type_size(plan->job.input);
}

/* The state of one result of sb_exact_moments. */
typedef struct {
    enum { POWERS_EMPTY, POWERS_SUMMED, POWERS_ROUNDED } stage;
    uint64_t rounded;
    sb_acc sum, squares;
} sb_powers;

/* The state of a panel of results. */
typedef struct {
    union {
        _Alignas(64) uint8_t u8[FOLD_WIDTH];
        uint16_t u16[FOLD_WIDTH];
        uint32_t u32[FOLD_WIDTH];
        uint64_t u64[FOLD_WIDTH];
        struct {
            int64_t key[ARG_WIDTH], index[ARG_WIDTH];
        } arg;
        struct {
            double hi[LANES_ROOM], lo[LANES_ROOM], error[LANES_ROOM];
            double special[LANES_ROOM]; /* the sum of the terms that are not finite */
            double count[LANES_ROOM];
        } sum;
        struct {
            double hi[LANES_ROOM], lo[LANES_ROOM];
            uint64_t exponent[LANES_ROOM], sign[LANES_ROOM], specials[LANES_ROOM];
        } scaled;
        double moments[10][MOMENTS_WIDTH + 8]; /* the fields of arith/moments.h */
        uint64_t words[8][LANES_ROOM];         /* those of kernels/powers.h */
        sb_acc acc[EXACT_WIDTH];
        sb_powers powers[EXACT_WIDTH / 2];
        sb_product product[EXACT_WIDTH];
        sb_product_head big;
    };
    /* Kept by the engine, where a mask needs it (cpu/mask.h): the terms that were not fillers. */
    double present[LANES_ROOM];
} sb_panel;

typedef struct {
    size_t width; /* the most results in a panel */
    bool takes_columns;
    void (*start)(sb_panel *panel, const sb_job *job, size_t count);
    void (*add)(sb_panel *panel, const sb_job *job, const sb_tile *tile);
    /* Merges results `from` onwards of `other` into the first `count` of `panel`. NULL if the
     * work cannot be shared. */
    void (*merge)(sb_panel *panel, const sb_panel *other, size_t from, size_t count);
    /* Takes in the initial value, and stores `count` results densely at `out`, which need not be
     * aligned. Lists the undecided ones in rising order, and returns how many there are. */
    size_t (*finish)(sb_panel *panel, const sb_job *job, size_t count, void *out,
                     uint16_t *undecided);
    /* In place of those four: all of it, from a tile that has every term of a job with no initial
     * value. */
    size_t (*at_once)(const sb_job *job, const sb_tile *tile, void *out, uint16_t *undecided);
} sb_reducer;

/* Adds n contiguous elements, or products unless y is NULL, to an accumulator. */
typedef void sb_exact_adder(sb_acc *acc, const void *x, const void *y, size_t n, bool skip_nan);

/* The same for integers of 32 or 64 bits, to one accumulator, and their squares to another. */
typedef void sb_power_adder(sb_acc *sum, sb_acc *squares, const void *x, size_t n, sb_type type);

/* Multiplies by n floats or doubles. */
typedef void sb_multiplier(sb_product *product, const void *x, size_t n, bool f32, bool skip_nan);

/* Stores the sums of up to 2^16 segments densely, and lists those that it has left. Gives SIZE_MAX
 * if it has taken none. The job has no mask or initial value. */
typedef size_t sb_segment_adder(const sb_job *job, const void *x, ptrdiff_t step,
                                const uint64_t *offset, size_t count, void *out,
                                uint16_t *undecided);

/* X(name), for the reducer ISA(sb_name). cpu/choice.h says when each is used. */
/* clang-format off */
#define SB_ROUNDING_REDUCERS(X)                                  \
    X(short_sum) X(sum_estimate) X(careful_sum) X(integer_total) \
    X(short_product) X(rough_product) X(product_estimate)        \
    X(careful_product) X(short_moments) X(table_moments)         \
    X(rough_moments) X(moments_estimate) X(integer_moments) \
    X(short_powers)
/* clang-format on */

/* Everything that is compiled once for each instruction set, by element type. */
typedef struct {
    const char *name;
#define SB_DECLARE(name) const sb_reducer *name;
    SB_ROUNDING_REDUCERS(SB_DECLARE)
#undef SB_DECLARE
    const sb_reducer *const *folds[SB_OP_COUNT]; /* for results that need no rounding */
    sb_exact_adder *const *exact_add;
    sb_power_adder *add_integer_powers;
    sb_segment_adder *sum_segments;
    sb_multiplier *multiply;
    const struct sb_bit_kernels *bits;
    const struct sb_mask_kernels *mask;
    const struct sb_scan_kernels *scan;
    const struct sb_keyed_kernels *keyed;
    sb_ulp_kernel *ulps;
    const struct sb_loops *const *functions; /* by sb_function */
} sb_kernels;

/* The reducers that are the same on every instruction set. */
extern const sb_reducer sb_exact_sum, sb_exact_moments, sb_wide_product, sb_big_product;

/* Makes accumulator j of sb_exact_sum count only the terms that a mask has left. */
void sb_exact_drop_fillers(sb_panel *panel, const sb_job *job, size_t j);

#endif
