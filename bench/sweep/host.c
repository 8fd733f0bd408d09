/* The calls that take plain pointers. */
#include "job.h"

#define CALL(name, t, statement)           \
    static void name##_##t(const job *j) { \
        statement;                         \
    }
#define REDUCTION(name, t, Result, ...) \
    CALL(name, t, *(Result *)j->out = sb_##name##_##t(j->x, __VA_ARGS__))
#define DEFINE(t, T, id, Total, Mean)                                                        \
    REDUCTION(sum, t, Total, j->length)                                                      \
    REDUCTION(prod, t, Total, j->length)                                                     \
    REDUCTION(dot, t, Total, j->y, j->length)                                                \
    REDUCTION(mean, t, Mean, j->length)                                                      \
    REDUCTION(var, t, Mean, j->length, 0)                                                    \
    REDUCTION(std, t, Mean, j->length, 0)                                                    \
    REDUCTION(norm, t, Mean, j->length)                                                      \
    REDUCTION(min, t, T, j->length)                                                          \
    REDUCTION(max, t, T, j->length)                                                          \
    REDUCTION(argmin, t, int64_t, j->length)                                                 \
    REDUCTION(argmax, t, int64_t, j->length)                                                 \
    REDUCTION(all, t, bool, j->length)                                                       \
    REDUCTION(any, t, bool, j->length)                                                       \
    CALL(cumsum, t, sb_cumsum_##t(j->x, j->out, j->length))                                  \
    CALL(keyed, t, must(sb_scatter_sum_##t(j->x, j->key, j->length, j->out, j->results)))    \
    CALL(segments, t, must(sb_segment_sum_##t(j->x, j->length, j->key, j->out, j->results))) \
    CALL(acc, t, sb_acc_add_array_##t(&total, j->x, j->length))
#define DEFINE_BITWISE(t, T, ...) \
    REDUCTION(and, t, T, j->length) REDUCTION(or, t, T, j->length) REDUCTION(xor, t, T, j->length)

#define OPERANDS_1 j->x
#define OPERANDS_2 j->x, j->y
#define OPERANDS_3 j->x, j->y, j->z
#define DEFINE_MAP(name, id, operands)                                       \
    CALL(name, f32, sb_##name##_f32(OPERANDS_##operands, j->out, j->length)) \
    CALL(name, f64, sb_##name##_f64(OPERANDS_##operands, j->out, j->length))

static sb_acc total;
SB_TYPES(DEFINE)
SB_INTEGER_TYPES(DEFINE_BITWISE)
SB_FUNCTIONS(DEFINE_MAP)

#define LIST(t, T, id, ...)                                                             \
    [SB_SUM][id] = sum_##t, [SB_PROD][id] = prod_##t, [SB_DOT][id] = dot_##t,           \
    [SB_MEAN][id] = mean_##t, [SB_VAR][id] = var_##t, [SB_STD][id] = std_##t,           \
    [SB_NORM][id] = norm_##t, [SB_MIN][id] = min_##t, [SB_MAX][id] = max_##t,           \
    [SB_ARGMIN][id] = argmin_##t, [SB_ARGMAX][id] = argmax_##t, [SB_ALL][id] = all_##t, \
    [SB_ANY][id] = any_##t,
#define LIST_BITWISE(t, T, id, ...) \
    [SB_AND][id] = and_##t, [SB_OR][id] = or_##t, [SB_XOR][id] = xor_##t,
#define LIST_MAP(name, id, operands) [id][SB_F32] = name##_f32, [id][SB_F64] = name##_f64,
#define LIST_OTHERS(t, T, id, ...)                                                     \
    [CUMSUM][id] = cumsum_##t, [KEYED][id] = keyed_##t, [SEGMENTS][id] = segments_##t, \
    [ACC][id] = acc_##t,

runner *prepare_host(const job *j) {
    static runner *const reductions[][SB_TYPE_COUNT] = {SB_TYPES(LIST)
                                                            SB_INTEGER_TYPES(LIST_BITWISE)};
    static runner *const maps[][SB_TYPE_COUNT] = {SB_FUNCTIONS(LIST_MAP)};
    static runner *const others[][SB_TYPE_COUNT] = {SB_TYPES(LIST_OTHERS)};
    sb_acc_init(&total);
    if (!is_contiguous(j) || j->family > ACC) return NULL;
    return (j->family == REDUCE ? reductions[j->op]
            : j->family == MAP  ? maps[j->op]
                                : others[j->family])[j->type];
}
