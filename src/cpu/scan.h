/* The CPU back end for prefix sums. */
#ifndef SB_CPU_SCAN_H
#define SB_CPU_SCAN_H

#include "base/plan.h"

/* The plan has terms, and one reduced axis, whose `out` is its stride in the output. The output is
 * the input itself, or does not overlap it. */
void sb_cpu_scan(const sb_plan *plan, bool exclusive);

/* From 1 to SHORT_LINE terms, whose inclusive prefixes have the usual type of a sum. */
enum { SHORT_LINE = 48 };

typedef struct {
    sb_type type;
    size_t n;
    const void *x;
    void *out;
    ptrdiff_t step, out_step;
} sb_short_line;

/* False, with nothing stored, if the terms are better left to sb_cpu_scan. */
bool sb_cpu_scan_short(const sb_short_line *line);

/* The same for the one line of a plan that has a mask, or skips NaNs. */
bool sb_cpu_scan_short_with_gaps(const sb_short_line *line, const sb_plan *plan);

#endif
