/* The vendor's own functions and operators. NATIVE_FLAGS has the driver compile this with the
 * vendor's flags in place of ours. One kernel has them all, since each costs a driver's start-up.
 */
#include "gpu/kernels/common.h"
#include "gpu/native_params.h"
#include "samebits/functions.h"

#ifndef __CUDACC__
#pragma OPENCL FP_CONTRACT DEFAULT
#if NATIVE_FLAGS == 2 && !defined(__FAST_RELAXED_MATH__)
#error "the driver has ignored -cl-fast-relaxed-math"
#endif
#endif

/* CUDA and OpenCL both overload these names for floats. */
#define CALL_1(name) name(x)
#define CALL_2(name) name(x, y)
#define CASE(name, id, operands) \
    case id:                     \
        return CALL_##operands(name);
#define DEFINE(name, T)                                        \
    INLINE T name(uint32_t function, T x, T y, T z) {          \
        switch (function) {                                    \
        case SB_ADD: return x + y;                             \
        case SB_SUB: return x - y;                             \
        case SB_MUL: return x * y;                             \
        case SB_DIV: return x / y;                             \
        case SB_SQRT: return sqrt(x);                          \
        case SB_FMA: return x * y + z; SB_MATH_FUNCTIONS(CASE) \
        default: return x;                                     \
        }                                                      \
    }
#define APPLY(name, T)                                                                          \
    ((GLOBAL T *)out)[i] = name(p.function, ((const GLOBAL T *)x)[i], ((const GLOBAL T *)y)[i], \
                                ((const GLOBAL T *)z)[i])

DEFINE(of_floats, float)
#if HAS_DOUBLES
DEFINE(of_doubles, double)
#endif

KERNEL void run(const GLOBAL void *x, const GLOBAL void *y, const GLOBAL void *z, GLOBAL void *out,
                const native_params p) {
    const share mine = my_share(p.n);
    NOT_UNROLLED (int64_t i = mine.from; i < mine.to; i += mine.step) {
        if (p.f32) APPLY(of_floats, float);
#if HAS_DOUBLES
        if (!p.f32) APPLY(of_doubles, double);
#endif
    }
}
