/* The benchmark's kernels as one would write them by hand with OpenMP, inexactly. */
#ifndef SB_BENCH_KERNELS_PLAIN_H
#define SB_BENCH_KERNELS_PLAIN_H

#include <stddef.h>
#include <stdint.h>

enum { NEIGHBOURS = 64 };

/* Every case takes what it needs of these. */
typedef struct {
    int threads;
    double *x, *y, *z, *q;
    float *xf, *yf;
    int *neighbour;
    double cutoff2;
    void *array[18];
} inputs;

/* The first argument is the `inputs`. */
typedef void by_hand(const void *given, const void *unused, size_t n, void *out);
by_hand plain_axpy, plain_axpy_f32, plain_stencil, plain_stencil_f32, plain_squares,
    plain_lj_all_pairs, plain_lj_lists, plain_lj_distances, plain_ewald_all_pairs,
    plain_ewald_distances, plain_many_reductions;

#endif
