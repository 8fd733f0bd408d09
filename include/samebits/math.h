/* Correctly rounded elementwise functions (docs/functions.md). */
#ifndef SAMEBITS_MATH_H
#define SAMEBITS_MATH_H

#include "bits.h"
#include "device.h"
#include "functions.h"
#include "view.h"

/* NULL, and 0, if `function` is none. */
SB_API const char *sb_function_name(sb_function function);
SB_API int sb_function_operands(sb_function function);

/* out = function(x, y, z), element by element; operands that it does not take are NULL. All the
 * views have one type, f32 or f64, and each operand has the shape of `out`, or no axes, which makes
 * it a scalar. They may overlap in any way. Unless `mask` is NULL, it has a bit for each element of
 * `out`, in C order, and those whose bit is clear are left alone.
 *
 * Each is on the queue's device or on the host. If none but scalars are on the host, the call does
 * not wait. */
SB_API sb_status sb_map(sb_queue *queue, sb_function function, const sb_view *x, const sb_view *y,
                        const sb_view *z, const sb_view *out, const sb_bits *mask);

/* Host calls. `out` may be an operand.
 *
 *   sb_exp_f64(x, out, n)    sb_pow_f32(x, y, out, n)    sb_fma_f64(x, y, z, out, n)
 *   sb_div_scalar_f64(x, y, out, n), in which y is one number */
#define SB_DECLARE_1(name, t, T) SB_API void sb_##name##_##t(const T *x, T *out, size_t n);
#define SB_DECLARE_2(name, t, T)                                           \
    SB_API void sb_##name##_##t(const T *x, const T *y, T *out, size_t n); \
    SB_API void sb_##name##_scalar_##t(const T *x, T y, T *out, size_t n);
#define SB_DECLARE_3(name, t, T) \
    SB_API void sb_##name##_##t(const T *x, const T *y, const T *z, T *out, size_t n);
#define SB_DECLARE(name, id, operands) \
    SB_DECLARE_##operands(name, f64, double) SB_DECLARE_##operands(name, f32, float)
SB_FUNCTIONS(SB_DECLARE)
#undef SB_DECLARE
#undef SB_DECLARE_1
#undef SB_DECLARE_2
#undef SB_DECLARE_3

/* sb_each(exp, x, out, n) picks _f64 or _f32 from x. */
#ifndef __cplusplus
#define sb_each(name, x, ...) \
    _Generic(*(x), double : sb_##name##_f64, float : sb_##name##_f32)(x, __VA_ARGS__)
#endif

/* Scalars, for your own loops: sb_exp(x), sb_expf(x), sb_pow(x, y), sb_fmaf(x, y, z). On x86-64,
 * GCC vectorises a loop that calls one, unless SB_NO_VECTOR_CALLS is defined. The names are in
 * parentheses because samebits_kernel.h makes them macros. */
#if defined(__x86_64__) && defined(__GNUC__) && !defined(__clang__) && !defined(SB_NO_VECTOR_CALLS)
#define SB_SCALAR __attribute__((const, nothrow, simd("notinbranch")))
#else
#define SB_SCALAR __attribute__((const, nothrow))
#endif
#define SB_OPERANDS_1(T) T x
#define SB_OPERANDS_2(T) T x, T y
#define SB_OPERANDS_3(T) T x, T y, T z
#define SB_DECLARE(name, id, operands)                                  \
    SB_API SB_SCALAR double(sb_##name)(SB_OPERANDS_##operands(double)); \
    SB_API SB_SCALAR float(sb_##name##f)(SB_OPERANDS_##operands(float));
SB_FUNCTIONS(SB_DECLARE)
#undef SB_DECLARE

#endif
