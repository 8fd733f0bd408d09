/* Keyed sums of any doubles, for bins that have few terms each. A bin's terms are linked into a
 * list, and one accumulator adds up each list in turn, so no bin needs a row. */
#ifndef SB_CPU_KEYED_LISTS_H
#define SB_CPU_KEYED_LISTS_H

#include "base/keyed_plan.h"
#include "cpu/keyed_table.h"

typedef struct __attribute__((packed, aligned(4), may_alias)) {
    uint64_t bits;
    uint32_t link; /* on the way in, its bin */
} listed_term;

/* Stores the bits of each of `count` results, from fewer than 2^32 terms. */
void sb_keyed_sum_lists(listed_term *term, size_t n, uint64_t *sum, size_t count, sb_type result);

/* Settles the undecided bins of a table of estimates (keyed_estimate.h). False, with nothing
 * changed, if rows would be better or there is no memory. */
bool sb_estimates_settle_by_lists(const bin_table *estimates, const sb_keyed_plan *plan,
                                  const uint8_t *wanted, sb_type result);

#endif
