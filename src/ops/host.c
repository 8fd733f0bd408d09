/* The plain-pointer reductions. */
#include "samebits/host.h"

#include "cpu/reduce.h"
#include "ops/operators.h"

/* clang-format off */
#define TYPE_OF(value) _Generic(value,                                   \
    int8_t: SB_I8, int16_t: SB_I16, int32_t: SB_I32, int64_t: SB_I64,    \
    uint8_t: SB_U8, uint16_t: SB_U16, uint32_t: SB_U32, uint64_t: SB_U64, \
    float: SB_F32, double: SB_F64, bool: SB_U8)
/* clang-format on */

#define Y_IF_SB_TAKES_ONE NULL
#define Y_IF_SB_TAKES_TWO y
#define Y_IF_SB_TAKES_DDOF NULL
#define DDOF_IF_SB_TAKES_ONE 0
#define DDOF_IF_SB_TAKES_TWO 0
#define DDOF_IF_SB_TAKES_DDOF ddof

/* A product that runs out of memory has already stored its NaN, and recorded why. */
#define DEFINE(Result, function, T, type, id, takes)                                   \
    Result function(takes(T)) {                                                        \
        Result result;                                                                 \
        sb_job job = {.op = id,                                                        \
                      .input = type,                                                   \
                      .result = TYPE_OF(result),                                       \
                      .length = n,                                                     \
                      .ddof = DDOF_IF_##takes};                                        \
        if (op_is_arg(id) && n == 0 && sb_job_check(&job) != SB_OK) return (Result)-1; \
        sb_cpu_reduce_array(&job, x, Y_IF_##takes, &result);                           \
        return result;                                                                 \
    }
SB_HOST_CALLS(DEFINE)
