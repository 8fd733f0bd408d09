/* A table of bins (arith/keyed.h) in a device's memory, and what the host passes to its kernels.
 *
 * One buffer has a keyed_head, the cells and the extras; all zeros is an empty table. In a whole
 * table a row for every bin follows. Otherwise the rows are in a pool, which the host enlarges
 * between a pass that claims them and one that adds to them. */
#ifndef SB_GPU_KERNELS_KEYED_PARAMS_H
#define SB_GPU_KERNELS_KEYED_PARAMS_H

#include "arith/keyed.h"
#include "gpu/params.h"

enum { KEYED_HEAD_WORDS = 16, KEYED_BIN_WORDS = 4, SPAN_BIAS = 2048 };

typedef struct {
    int32_t aim;      /* the scale, plus TYPICAL_LEAD */
    int32_t next_aim; /* a better one, if over half of the bins are wide */
    uint32_t widened; /* bins */
    uint32_t faults;  /* for which terms were lost */
    uint32_t span[3]; /* SPAN_BIAS + low, SPAN_BIAS - end, and 0 if there are specials */
} keyed_head;

typedef struct {
    uint64_t count, rows; /* of bins, below 2^32 - 1; and of rows in the pool */
    uint32_t whole, unused;
} keyed_shape;

/* As sb_keyed_matrix. */
typedef struct {
    int64_t first, row, column;
    uint32_t type, swap;
} keyed_matrix;

/* What a launch of keyed_add does besides its pass. */
enum {
    KEYS_SPOIL,   /* a bad key spoils the table */
    KEYS_CHECK,   /* it is reported, and stops the next kind */
    KEYS_CHECKED, /* there is none, unless gpu_control.bad_index is set */
    KEYS_AIM      /* one group chooses the scale */
};

/* Where the host cannot tell whether keyed_add or keyed_own suits the terms, it launches both, and
 * one of them returns at once. */
enum { TAKES_ALL, TAKES_USUAL, TAKES_SPREAD };

/* A group keeps this many cells, and rows, in its own memory; on a roomy device, ROOMY_TIMES as
 * many. */
enum { USUAL_CELLS = 1024, USUAL_ROWS = 32, ROOMY_TIMES = 8 };

/* See sb_keyed_plan. */
typedef struct {
    keyed_shape shape;
    keyed_matrix x, key;
    uint64_t terms, every; /* it reads elements 0, every, 2 every and so on */
    uint64_t width, keys, mask_offset;
    uint32_t masked, mask_twist, skip_nan;
    uint32_t pass, role, report;
    uint32_t takes;
    uint32_t replicas; /* a group's cells for each bin, or 0 if there are too many bins */
} keyed_add_params;

enum { TABLE_CLEAR, TABLE_ROUND, TABLE_SPAN, TABLE_EXPORT, TABLE_IMPORT, TABLE_MERGE, TABLE_AIM };

typedef struct {
    keyed_shape shape, other;
    keyed_matrix data; /* the results, or the words */
    uint64_t width;
    bin_format format;
    uint32_t action, pass, report;
    int32_t scale; /* for TABLE_AIM */
} keyed_table_params;

#endif
