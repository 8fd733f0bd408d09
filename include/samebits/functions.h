/* The table of elementwise functions. The calls of math.h, the devices' kernels, the program and
 * the bindings all follow from it. Devices compile it, and CMake reads its rows. */
#ifndef SAMEBITS_FUNCTIONS_H
#define SAMEBITS_FUNCTIONS_H

/* X(name, sb_function, operands) */
#define SB_ARITHMETIC_FUNCTIONS(X) \
    X(add, SB_ADD, 2)              \
    X(sub, SB_SUB, 2)              \
    X(mul, SB_MUL, 2)              \
    X(div, SB_DIV, 2)              \
    X(sqrt, SB_SQRT, 1)            \
    X(fma, SB_FMA, 3)
#define SB_MATH_FUNCTIONS(X) \
    X(exp, SB_EXP, 1)        \
    X(exp2, SB_EXP2, 1)      \
    X(expm1, SB_EXPM1, 1)    \
    X(log, SB_LOG, 1)        \
    X(log2, SB_LOG2, 1)      \
    X(log1p, SB_LOG1P, 1)    \
    X(sin, SB_SIN, 1)        \
    X(cos, SB_COS, 1)        \
    X(tan, SB_TAN, 1)        \
    X(tanh, SB_TANH, 1)      \
    X(erf, SB_ERF, 1)        \
    X(erfc, SB_ERFC, 1)      \
    X(pow, SB_POW, 2)        \
    X(atan2, SB_ATAN2, 2)
#define SB_FUNCTIONS(X) SB_ARITHMETIC_FUNCTIONS(X) SB_MATH_FUNCTIONS(X)

#define SB_DECLARE(name, id, operands) id,
typedef enum sb_function { SB_FUNCTIONS(SB_DECLARE) SB_FUNCTION_COUNT } sb_function;
#undef SB_DECLARE

#endif
