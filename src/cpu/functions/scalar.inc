/* The scalar calls of FUNCTION: its first two stages on one lane, with fused multiply-add. */
#include FUNCTION_HEADER

#include "arith/functions/stages.h"
#include "cpu/scalars.h"

#ifdef ALONE_HEADER
#include ALONE_HEADER
#define SHORT_STAGE alone
#else
#define SHORT_STAGE short
#endif

#define SECOND_1 0
#define SECOND_2 y

/* As first_stage, but with a branch for each test, which on one lane is cheaper than a mask. */
INLINE bool decides(double x, double y, bool f32, double *result) {
    if (f32) {
        short_approximation a = CALL(SHORT_STAGE, x, y);
        if (UNLIKELY(vu_any_top(a.unusual))) return false;
        *result = a.value;
        return LIKELY(CLEAR_OF_TIE(vd_bits(a.value), a.error));
    }
    approximation a = CALL(quick, x, y);
    if (UNLIKELY(vu_any_top(a.unusual))) return false;
#ifdef QUICK_ABSOLUTE_ERROR
    *result = a.hi + (a.lo + QUICK_ABSOLUTE_ERROR);
    if (LIKELY(!__builtin_islessgreater(*result, a.hi + (a.lo - QUICK_ABSOLUTE_ERROR))))
        return true;
#endif
    vpair ends = rounded_ends(a);
    *result = scaled_and_signed(a, ends.hi);
#ifdef QUICK_MARKS_NAN
    return LIKELY(!__builtin_islessgreater(ends.hi, ends.lo));
#else
    return LIKELY(ends.hi == ends.lo);
#endif
}

/* A call is so short that its place in the cache's lines changes its time by a tenth. */
#define STARTS_A_LINE __attribute__((aligned(64)))

#define DEFINE_(T, type, f, name, operands)                                                 \
    static NOINLINE T otherwise##f(SB_OPERANDS_##operands(T)) {                             \
        edge known = CALL_EDGE(x, SECOND_##operands, type == SB_F32, F64_SIGN);             \
        if (known.known && float_env_is_usual()) return (T)known.value;                     \
        RETURN_BY_ARRAY(T, FUNCTION_ID, type, operands, 1);                                 \
    }                                                                                       \
    STARTS_A_LINE T sb_fused_##name##f(SB_OPERANDS_##operands(T)) {                         \
        double result;                                                                      \
        if (float_env_is_usual() && decides(x, SECOND_##operands, type == SB_F32, &result)) \
            return (T)result;                                                               \
        return otherwise##f(ARGUMENTS_##operands);                                          \
    }
#define DEFINE(...) DEFINE_(__VA_ARGS__)
EACH_FLOAT_TYPE(DEFINE, FUNCTION, OPERANDS)
