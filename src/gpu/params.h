/* What the host passes to kernels. Every field has the same size and place in C, CUDA and OpenCL.
 */
#ifndef SB_GPU_PARAMS_H
#define SB_GPU_PARAMS_H

#include "base/fault.h"

/* As sb_dim. */
typedef struct {
    int64_t n, x, y, out, mask, z;
} gpu_axis;

/* Results that a kernel leaves undecided are marked in the output. So that the next kernel need not
 * look at them all, the call's serial number is stored in `any`, and in the result's region. */
enum { REGIONS = 1024, REGION_RESULTS = 256 };
typedef struct {
    uint32_t any, region[REGIONS];
} gpu_marks;

enum { REPORT_LATER, REPORT_NOW };
enum { CPU_WIDTH = 64 }; /* the most results in a block, on a CPU */
enum { TABLE_AXES = 32, MOST_RETRIES = 2 };

/* A queue's SCRATCH_CONTROL, which starts as zeros. */
typedef struct {
    uint32_t faults[2];        /* for sb_queue_wait, and for the call that is running */
    uint32_t bad_index;        /* whether the call that is running has one */
    uint32_t found;            /* by a search of a bit field */
    gpu_axis axis[TABLE_AXES]; /* outer axes, which might not fit among a kernel's arguments */
    gpu_marks marks[MOST_RETRIES];
} gpu_control;

enum { AXES_AT_ONCE = 8 };
typedef struct {
    gpu_axis axis[AXES_AT_ONCE];
    uint32_t first, count;
} table_params;

/* What a reduction computes; see sb_job. */
typedef struct {
    uint64_t initial, length, ddof;
    uint32_t op, result, has_initial, skip_nan;
    uint32_t words;  /* of a row, when the results are rows */
    uint32_t report; /* where faults go */
} gpu_job;

/* What a reducer's kernel takes for granted, to save registers and steps. Any but the first has no
 * outer axes (but see STACKED), initial value or swapped bytes, leaves out only what GAPS says, is
 * not a retry, and has the operator FORM_OP and results of type FORM_RESULT. */
enum {
    FORM_ANY,
    FORM_RUNS,    /* each result's terms are dense */
    FORM_COLUMNS, /* see reduce_params.columns; on a CPU, fairly short rows too */
    FORM_SHORT    /* each result is one batch, for one lane of one item */
};

/* The bits of GAPS, which only a CPU's kernels have: what even their quick steps leave out. */
#define GAPS_OF_MASK 1
#define GAPS_OF_NANS 2

/* Which of its two halves a launch does, when groups share results. */
enum { PHASE_BOTH, PHASE_TERMS, PHASE_MERGE };

/* A vector of indices or bytes. */
typedef struct {
    int64_t first, stride, n;
    uint32_t type, swap;
} gpu_vector;

/* Segments are listed by length. The short ones are not written down: they are those of all that
 * are no longer than `longest`. The longest are cut into pieces, each for one group, and those with
 * several pieces are listed again, to be merged. */
enum { LIST_SHORT, LIST_PIECES = 3, LIST_SHARED, LISTS };
typedef struct {
    uint64_t first, room; /* entries */
    uint64_t longest;
    uint32_t team, results; /* items on an entry, and entries that a group takes at once */
} gpu_list;

typedef struct {
    uint64_t segment;
    uint32_t split, splits;
    uint32_t first_piece, shared; /* places in those lists */
} gpu_entry;

typedef struct {
    uint32_t of[LISTS], bad;
} gpu_counts;

/* The counts, the entries and a state for each piece follow one another in `partials`. */
typedef struct {
    gpu_vector offsets;
    gpu_list list[LISTS];
    uint64_t states_at, short_turns;
    int32_t first_list, last_list;
} gpu_segments;

/* A group works on a block of `results` neighbouring results, with a `team` of items on each, and
 * `splits` groups share each block. The terms of a result are `runs` runs along `inner`. Of all the
 * items on a result, `along` share a run, and `across` such sets share the runs. */
typedef struct {
    gpu_job job;
    gpu_axis at; /* the first term, result and bit of the mask, in their buffers */
    gpu_axis lane, inner;
    uint64_t outputs, blocks, runs;
    uint32_t outer_kept, outer_reduced; /* axes in the table, in that order */
    uint32_t results, team, splits, along, across;
    uint32_t bands;   /* on a CPU, the steps in which a group goes down its columns */
    uint32_t columns; /* neighbouring items take neighbouring results, rather than terms */
    uint32_t dense, swap_x, swap_y, masked, mask_twist;
    uint32_t retry; /* 0, or which retry this is: only marked results are computed */
    uint32_t serial, phase;
    uint32_t limbs;        /* the most that a big product may have */
    gpu_segments segments; /* only where the results are those */
} reduce_params;

/* What a scanner's kernel takes for granted. Any but the first is for dense lines that each take a
 * whole group of SCAN_ITEMS, with no outer axes, mask, swapped bytes or skipping of NaNs. */
enum { SCAN_ANY, SCAN_TOTALS, SCAN_INCLUSIVE, SCAN_EXCLUSIVE };
enum { SCAN_ITEMS = 256, SCAN_RAKE = 17 };

/* A group works on a block of `results` lines, neighbours along `lane`, with a `team` of items on
 * each. Each line is cut into `splits` pieces. */
typedef struct {
    gpu_job job;
    gpu_axis at, lane, inner;
    uint64_t blocks, blocks_in_a_run;
    int64_t piece; /* terms */
    uint32_t outer, results, team, splits;
    uint32_t rake;     /* about the square root of `team` */
    uint32_t columns;  /* neighbouring items take neighbouring lines, rather than terms */
    uint32_t shuffles; /* items move each other's elements */
    uint32_t exclusive, swap, masked, mask_twist, retry, serial, phase;
} scan_params;

/* In the axes, `x` is the stride of the destination and `y` that of the source. */
typedef struct {
    gpu_axis at, inner;
    uint64_t runs, value; /* `value` stands for the source of a fill */
    uint32_t outer, swap;
} copy_params;

/* In the axes, `x` is the stride of the rows. */
typedef struct {
    gpu_axis at, inner;
    uint64_t rows;
    gpu_job job;
    uint32_t outer, unused;
} round_params;

/* How many chunks an item of a GPU has in flight, where all is plain. */
enum { MAP_DEPTH = 2 };

/* See sb_map_plan. */
typedef struct {
    gpu_axis at, inner;
    uint64_t runs, value[3];
    uint32_t outer, mask_twist;
    uint32_t swapped, unused; /* a bit for each operand */
} map_params;

/* See sb_field. */
typedef struct {
    uint64_t offset, length, bytes;
    uint32_t twist, unused;
} gpu_field;

typedef struct {
    gpu_field field, other;
    gpu_vector vector;
    uint64_t from, to; /* the range of a search; `from` is also a lone index */
    uint32_t value, report, checking, unused;
} bits_params;

#endif
