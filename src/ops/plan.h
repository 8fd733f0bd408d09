#ifndef SB_OPS_PLAN_H
#define SB_OPS_PLAN_H

#include "base/plan.h"

/* Sets all of `plan` but `out` and the job's options, from checked views: splits the axes into kept
 * and reduced, puts them in the order of memory, and fuses those that follow on from each other.
 * `out_strides` has one entry for each axis of `x`, and may be NULL if all are reduced. */
void sb_plan_axes(sb_plan *plan, const sb_view *x, const sb_view *y, sb_axes axes,
                  const ptrdiff_t *out_strides);

/* Checks `x` and, unless it is NULL, `y`, and plans one result from all their elements. */
sb_status sb_plan_whole(sb_plan *plan, sb_op op, const sb_view *x, const sb_view *y, bool skip_nan);

/* Checks that the operands of a dot have one shape and type. */
sb_status sb_check_pair(const sb_view *x, const sb_view *y);

#endif
