#ifndef SB_CPU_SIFTED_H
#define SB_CPU_SIFTED_H

#include "base/plan.h"
#include "cpu/bit_kernels.h"

enum { SIFTED_BYTES = 8192 };

/* One result from aligned terms that take up to SIFTED_BYTES, and have a bit of the mask each, row
 * by row. They are dense if their step is 1. The result is in the first bytes of *result. False if
 * it has failed, and then sb_cpu_reduce can say why. */
bool sb_cpu_reduce_sifted(const sb_job *masked, const void *x, const void *y, sb_grid terms,
                          const sb_field *mask, uint64_t *result);

#endif
