/* Facts about operators, from their rows in samebits/types.h. */
#ifndef SB_BASE_OPERATORS_H
#define SB_BASE_OPERATORS_H

#include "base/types.h"

/* Constant expressions, if `op` is one. */
#define FAMILY_IF(op, name, id, family, takes, merge, summary) (op) == id ? SB_FAMILY_##family:
#define MERGE_IF(op, name, id, family, takes, merge, summary) (op) == id ? merge:
#define OP_FAMILY(op) (SB_OPERATOR_ROWS(FAMILY_IF, op) SB_FAMILY_EXTREME)
#define OP_MERGE(op) (SB_OPERATOR_ROWS(MERGE_IF, op)(sb_op)(op))

/* Of a merge of integers that is not min or max. */
#define MERGE_IDENTITY(merge) \
    ((merge) == SB_AND ? UINT64_MAX : (uint64_t)((merge) == SB_PROD || (merge) == SB_ALL))

#ifndef SB_DEVICE
/* These come to a comparison or two, with no table. */
#define OR_IN_FAMILY(wanted, name, id, family, ...) || (SB_FAMILY_##family == (wanted) && op == id)
INLINE bool op_is(sb_op op, sb_op_family wanted) {
    return false SB_OPERATOR_ROWS(OR_IN_FAMILY, wanted);
}

INLINE bool op_is_arg(sb_op op) {
    return op_is(op, SB_FAMILY_INDEX);
}

/* Those that come from a sum and a sum of squares. */
INLINE bool op_is_moment(sb_op op) {
    return op_is(op, SB_FAMILY_MOMENT);
}

/* Those that seek an element, to give its value or its index. */
INLINE bool op_is_extremum(sb_op op) {
    return op_is(op, SB_FAMILY_EXTREME) || op_is_arg(op);
}
#endif

#endif
