#ifndef SB_OPS_VIEW_H
#define SB_OPS_VIEW_H

#include "samebits/view.h"

/* The bytes that a view spans; `low` equals `high` if it has no elements. */
typedef struct {
    uintptr_t low, high;
} sb_extent;

/* Checks that a view is well formed, and that its size and span fit in 63 bits. `name` is what
 * messages call it. */
sb_status sb_view_check(const sb_view *view, const char *name, sb_extent *extent);

/* Copies the elements of a dense array in C order into a checked view of the same shape. */
void sb_view_fill_from(const sb_view *view, const void *dense);

#endif
