/* The types that each family of operators takes and gives. */
#include "ops/operators.h"

#include "base/error.h"
#include "samebits/front_end.h"

#define ROW(id, name, family) [id] = {name, family},
static const struct {
    const char *name;
    sb_op_family family;
} operators[] = {SB_OPERATORS(ROW)};

sb_op_family sb_op_family_of(sb_op op) {
    return (unsigned)op < SB_OP_COUNT ? operators[op].family : SB_FAMILY_EXTREME;
}

sb_op sb_op_merge_of(sb_op op) {
    return OP_MERGE(op);
}

const char *sb_op_name(sb_op op) {
    return (unsigned)op < SB_OP_COUNT ? operators[op].name : NULL;
}

sb_type sb_op_result_type(sb_op op, sb_type input) {
    switch (sb_op_family_of(op)) {
    case SB_FAMILY_TOTAL:
        return type_is_float(input) ? input : type_is_signed(input) ? SB_I64 : SB_U64;
    case SB_FAMILY_MEAN:
    case SB_FAMILY_MOMENT: return type_is_float(input) ? input : SB_F64;
    case SB_FAMILY_INDEX: return SB_I64;
    case SB_FAMILY_LOGICAL: return SB_U8;
    default: return input;
    }
}

/* What the result type must be, or NULL if it is that. */
static const char *unmet_result(const sb_job *job) {
    bool to_float = type_is_float(job->result);
    switch (operators[job->op].family) {
    case SB_FAMILY_TOTAL: return to_float || !type_is_float(job->input) ? NULL : "f32 or f64";
    case SB_FAMILY_MEAN:
    case SB_FAMILY_MOMENT: return to_float ? NULL : "f32 or f64";
    case SB_FAMILY_INDEX:
    case SB_FAMILY_LOGICAL: return to_float ? "an integer" : NULL;
    default: return job->result == job->input ? NULL : sb_type_name(job->input);
    }
}

static sb_status check_index(const sb_job *job, const char *name) {
    if (job->has_initial) return FAIL(SB_ERR_ARGUMENT, "%s takes no initial value", name);
    if (job->length == 0) return FAIL(SB_ERR_EMPTY, "%s of no elements has no index", name);
    uint64_t largest =
        UINT64_MAX >> (64 - 8 * type_size(job->result) + type_is_signed(job->result));
    if (job->length - 1 <= largest) return SB_OK;
    return FAIL(SB_ERR_ARGUMENT, "%s of %zu elements does not fit in %s", name, job->length,
                sb_type_name(job->result));
}

sb_status sb_job_check(const sb_job *job) {
    const char *name = sb_op_name(job->op);
    if (!name) return FAIL(SB_ERR_ARGUMENT, "unknown operator %d", (int)job->op);
    if (operators[job->op].family == SB_FAMILY_BITWISE && type_is_float(job->input)) {
        return FAIL(SB_ERR_ARGUMENT, "bitwise %s takes integers, not %s", name,
                    sb_type_name(job->input));
    }
    const char *wanted = unmet_result(job);
    if (wanted) {
        return FAIL(SB_ERR_ARGUMENT, "%s of %s gives %s, not %s", name, sb_type_name(job->input),
                    wanted, sb_type_name(job->result));
    }
    return operators[job->op].family == SB_FAMILY_INDEX ? check_index(job, name) : SB_OK;
}
