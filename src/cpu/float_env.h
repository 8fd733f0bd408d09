/* Puts this thread into round-to-nearest, with subnormals kept and traps masked, and back again.
 *
 * Compilers move arithmetic across these calls, so the arithmetic that they guard belongs behind a
 * call into another file. */
#ifndef SB_CPU_FLOAT_ENV_H
#define SB_CPU_FLOAT_ENV_H

#include "base/compiler.h"

#include <stdint.h>

#if defined(__x86_64__)
#include <xmmintrin.h>

typedef unsigned float_env;
enum { MXCSR_DEFAULT = 0x1f80, MXCSR_FLAGS = 0x3f };

/* Writing the register costs far more than reading it. */
INLINE float_env float_env_enter(void) {
    float_env saved = _mm_getcsr();
    if (UNLIKELY((saved & ~MXCSR_FLAGS) != MXCSR_DEFAULT)) _mm_setcsr(MXCSR_DEFAULT);
    return saved;
}

INLINE void float_env_leave(float_env saved) {
    if (UNLIKELY((saved & ~MXCSR_FLAGS) != MXCSR_DEFAULT)) _mm_setcsr(saved);
}

#elif defined(__aarch64__)
typedef uint64_t float_env;

INLINE float_env float_env_enter(void) {
    float_env saved;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved));
    if (UNLIKELY(saved != 0)) __asm__ volatile("msr fpcr, xzr" ::: "memory");
    return saved;
}

INLINE void float_env_leave(float_env saved) {
    if (UNLIKELY(saved != 0)) __asm__ volatile("msr fpcr, %0" ::"r"(saved) : "memory");
}

#else
#include <fenv.h>
#include <float.h>

#if FLT_EVAL_METHOD != 0
#error "samebits needs arithmetic that rounds each operation to its own type"
#endif

typedef fenv_t float_env;

INLINE float_env float_env_enter(void) {
    float_env saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

INLINE void float_env_leave(float_env saved) {
    fesetenv(&saved);
}
#endif

#endif
