/* The CPU back end for elementwise functions. These use threads, in any floating-point environment.
 */
#ifndef SB_CPU_MAP_H
#define SB_CPU_MAP_H

#include "base/map_plan.h"

/* Starts a plan of one axis, with no mask and no operands yet. Clearing the axes that it does not
 * use would dwarf a short call. */
INLINE void map_plan_line(sb_map_plan *plan, sb_function function, sb_type type, void *out,
                          sb_dim line) {
    plan->function = function, plan->type = type, plan->operands = 0;
    plan->out.handle = out, plan->mask = (sb_field){0};
    plan->elements = line.n, plan->dims = 1, plan->dim[0] = line;
}

void sb_cpu_map(const sb_map_plan *plan);

/* As an sb_loop. */
void sb_cpu_map_array(sb_function function, sb_type type, const void *x, const void *y,
                      const void *z, void *out, size_t n);

#endif
