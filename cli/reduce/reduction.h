/* The options of a reduction, settled against the type of its data. */
#ifndef CLI_REDUCE_REDUCTION_H
#define CLI_REDUCE_REDUCTION_H

#include "number.h"
#include "options.h"

typedef struct reduction {
    sb_queue *queue;
    sb_op op, merge;
    sb_op_family family;
    sb_type input; /* for a table, SB_I64 if its cells must be integers and otherwise SB_F64 */
    sb_type result;
    /* If every element is an integer, the result is the exact integer and not of type `result`. */
    bool keep_integers;
    size_t ddof;
    bool skip_nan;
    bool hex;
    bool has_initial;
    number initial;
} reduction;

static inline bool uses_sum(const reduction *how) {
    return how->merge == SB_SUM;
}

/* These fail, before any data is read, on whatever the library would refuse. */
reduction reduction_for_array(const options *o, sb_type input);
reduction reduction_for_table(const options *o);

/* The library's options, with the initial value stored in `initial` as `type`. */
sb_reduce_options reduction_options(const reduction *r, sb_type type, element *initial);
/* sb_reduce or sb_reduce_dot. */
sb_status reduction_run(const reduction *r, const sb_view *x, const sb_view *y, sb_axes axes,
                        const sb_view *out);
/* For `keep_integers`: whether a result, computed as a double, shows the exact integer. */
bool reduction_is_settled(const reduction *r, double rounded);
/* The exact integer, from the result as a double and as a wrapping integer. */
number reduction_unwrap(const reduction *r, double rounded, uint64_t wrapped);
_Noreturn void reduction_fail_empty(const reduction *r);

#endif
