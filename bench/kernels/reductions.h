#ifndef SB_BENCH_KERNELS_REDUCTIONS_H
#define SB_BENCH_KERNELS_REDUCTIONS_H

/* Prints the rows whose names, after "one ", contain `only`. */
void time_reductions(const char *only);

#endif
