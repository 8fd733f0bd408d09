/* Bins that are estimates (arith/estimate.h), for terms so unlike in size that exact bins would
 * need rows. They lie in the memory of a table, which can then only be freed. Use the default
 * floating-point environment. */
#ifndef SB_CPU_KEYED_ESTIMATE_H
#define SB_CPU_KEYED_ESTIMATE_H

#include "cpu/keyed_table.h"

/* The first word of each bin's ESTIMATE_WORDS has its result, once it is settled. */
enum { ESTIMATE_WORDS = 3 };

/* A byte for each bin, which sb_estimates_settle sets if the bin has no result. */
INLINE uint8_t *undecided_of(bin_table t) {
    return (uint8_t *)(t.cell + ESTIMATE_WORDS * t.count);
}

/* These work on the bins from `from` to below `to`. The last gives how many are undecided.
 */
void sb_estimates_clear(const bin_table *table, size_t from, size_t to);
void sb_estimates_merge(const bin_table *table, const bin_table *other, size_t from, size_t to);
size_t sb_estimates_settle(const bin_table *table, sb_type result, size_t from, size_t to);

/* Gives those of n bins, from `first` on, that are undecided the results that start `step` bytes
 * apart at `from`. Each is read as 8 bytes. */
void sb_estimates_take(const bin_table *table, size_t first, size_t n, const void *from,
                       size_t step);

/* As sb_keyed_kernels.pass. */
uint32_t sb_estimates_add(const bin_table *table, keyed_block block);

#endif
