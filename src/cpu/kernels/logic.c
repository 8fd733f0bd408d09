/* Bitwise and, or and xor, and logical all and any. AND is the OR of the complements, complemented;
 * all and any ask whether some element lies in a range. */
#include "arith/format.h"
#include "cpu/kernels/fold.h"

/* An element is a witness if (element & mask) - low <= span: a zero for all, and anything else
 * (but a skipped NaN) for any. */
typedef struct {
    uint64_t mask, low, span;
    bool negate;
} witness;

static witness witness_for(const sb_job *job) {
    uint64_t mask = UINT64_MAX >> (64 - 8 * type_size(job->input) + type_is_float(job->input));
    if (job->op == SB_ALL) return (witness){mask, 0, 0, true};
    return (witness){mask, 1, (job->skip_nan ? format_of(job->input).infinity : mask) - 1, false};
}

#define BITS 8
#include "cpu/kernels/logic.inc"
#define BITS 16
#include "cpu/kernels/logic.inc"
#define BITS 32
#include "cpu/kernels/logic.inc"
#define BITS 64
#include "cpu/kernels/logic.inc"

const sb_reducer *const ISA(sb_folds_and)[] = {BY_INTEGER_SIZE(or)};
const sb_reducer *const ISA(sb_folds_or)[] = {BY_INTEGER_SIZE(or)};
const sb_reducer *const ISA(sb_folds_xor)[] = {BY_INTEGER_SIZE(xor)};
const sb_reducer *const ISA(sb_folds_all)[] = {BY_SIZE(test, test)};
const sb_reducer *const ISA(sb_folds_any)[] = {BY_SIZE(test, test)};
