/* The loops of prefix sums that are compiled once for each instruction set. */
#ifndef SB_CPU_SCAN_KERNELS_H
#define SB_CPU_SCAN_KERNELS_H

#include "cpu/carry.h"
#include "cpu/reducer.h"

typedef struct {
    bool from_f32, to_f32, skip_nan, exclusive;
} sb_scan_mode;

/* Lines of floats or doubles side by side, whose prefixes have the same type. The finite terms of
 * each add up to exactly hi + lo, where hi is -0 until a term is not. */
typedef struct {
    _Alignas(64) double hi[LANES_ROOM], lo[LANES_ROOM];
    uint64_t any[LANES_ROOM]; /* all ones once there has been a term */
    /* These are only results. */
    double special[LANES_ROOM]; /* the sum of the other terms */
    uint64_t done[LANES_ROOM];  /* terms; if none, the other fields mean nothing */
    double error[LANES_ROOM];   /* the kernel's own */
} sb_scan_lanes;

/* Prefix i of line j goes to out[j * stride + i * step], unless `out` is NULL. */
typedef struct {
    void *out;
    ptrdiff_t stride, step;
} sb_scan_output;

enum { COLUMN_GROUP = 8 }; /* a whole number of vectors, on any target */

typedef struct sb_scan_kernels {
    /* n aligned terms that follow on, and their prefixes, which may replace them. Every sum that is
     * exactly zero is stored as +0, and of what the carry has seen only the specials change. */
    void (*run)(sb_carry *carry, const void *x, void *out, size_t n, sb_scan_mode mode);
    /* Takes each line of a tile, of any strides, as far as it can. False if some line is not done.
     * `whole` lines all start as the first does, and those that are done leave no sums. The tile
     * may have a mask if its stride and the output's are 1. */
    bool (*lanes)(sb_scan_lanes *lines, bool whole, const sb_tile *tile, sb_scan_output to,
                  sb_scan_mode mode);
    /* Moves the sums of a multiple of COLUMN_GROUP lines of integers past a tile, and stores their
     * prefixes in 64 bits. The tile's stride and the output's are 1. */
    void (*wrap_columns)(uint64_t *sum, const sb_tile *tile, sb_scan_output to, sb_type type,
                         bool exclusive);
} sb_scan_kernels;

#endif
