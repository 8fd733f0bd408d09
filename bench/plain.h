/* The ordinary, inexact loops that we are measured against, at their best: several running results,
 * -O3 -ffast-math, and the same instruction set. */
#ifndef SB_BENCH_PLAIN_H
#define SB_BENCH_PLAIN_H

#include <samebits.h>

/* Reduces n elements, and stores the result or results at `out`. */
typedef void plain_loop(const void *x, const void *y, size_t n, void *out);

typedef struct {
    plain_loop *whole[SB_OP_COUNT][SB_TYPE_COUNT];
    plain_loop *six_of_eight[SB_TYPE_COUNT], *rows_of_eight[SB_TYPE_COUNT];
} plain_loops;

const plain_loops *plain_loops_for(const char *isa);

#endif
