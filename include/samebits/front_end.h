/* For bindings to other languages, which check some arguments themselves. */
#ifndef SAMEBITS_FRONT_END_H
#define SAMEBITS_FRONT_END_H

#include "view.h"

/* Makes a message for sb_last_error, as printf would, and returns `status`. */
SB_API __attribute__((format(printf, 2, 3))) sb_status sb_fail(sb_status status, const char *format,
                                                               ...);

/* sb_reduce_by_key on the CPU and without options, for a caller that has only guessed how many keys
 * there are. `*used` becomes one more than the greatest key if that can be told without reading the
 * keys again, as it usually can for a long sum of floats, and otherwise 0. */
SB_API sb_status sb_reduce_by_key_and_measure(const sb_view *x, const sb_view *key,
                                              const sb_view *out, size_t *used);

/* SB_FAMILY_EXTREME if `op` is no operator. */
SB_API sb_op_family sb_op_family_of(sb_op op);
/* The `merge` of its row in types.h. */
SB_API sb_op sb_op_merge_of(sb_op op);

#endif
