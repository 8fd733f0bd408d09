/* The steps of a printed program (lang/print.h) on single numbers, for every device. Names start
 * with the type: f64_add, i32_to_f32. */
#ifndef SB_LANG_RUNTIME_SCALARS_H
#define SB_LANG_RUNTIME_SCALARS_H

#include "arith/outcome.h"

#if defined(SB_DEVICE) && HAS_DOUBLES
#include "arith/estimate.h"
#endif

typedef int8_t i8;
typedef int16_t i16;
typedef int32_t i32;
typedef int64_t i64;
typedef uint8_t u8;
typedef uint16_t u16;
typedef uint32_t u32;
typedef uint64_t u64;
typedef float f32;
typedef bool truth;

#define truth_of_word(word) ((word) != 0)
#define truth_to_word(x) ((uint64_t)(x))
#define truth_and(a, b) ((a) & (b))
#define truth_or(a, b) ((a) | (b))
#define truth_not(a) (!(a))
#define truth_select(c, a, b) ((c) ? (a) : (b))

#ifdef SB_DEVICE
#define OF_LIBRARY(name) name
#define SEALED(x) (void)0
#else
#define OF_LIBRARY(name) _Generic(x, float : __builtin_##name##f, double : __builtin_##name)
/* GCC would fold a negation into a fused operation, and so lose the sign of a zero. */
#if defined(__x86_64__)
#define SEALED(x) __asm__("" : "+v"(x))
#elif defined(__aarch64__)
#define SEALED(x) __asm__("" : "+w"(x))
#else
#define SEALED(x) __asm__("" : "+m"(x))
#endif
#endif

#if HAS_DOUBLES
typedef double f64;

INLINE f64 f32_to_f64(f32 x) {
#ifdef SB_DEVICE
    return vd_widen(&x);
#else
    return x;
#endif
}

INLINE f32 f64_to_f32(f64 x) {
    f32 narrow = (f32)x;
#ifdef SB_DEVICE
    vd_narrow(&narrow, x);
#endif
    return narrow;
}
#define EACH_REAL(X, with) X(f32, with) X(f64, with)
#else
#define EACH_REAL(X, with) X(f32, with)
#endif

/* A float that a device flushes is too small to change an integer, and no integer is that small. */
#define CONVERSION(from, to)           \
    INLINE to from##_to_##to(from x) { \
        return (to)x;                  \
    }
#define BOTH_WAYS(one, other) CONVERSION(one, other) CONVERSION(other, one)
/* clang-format off */
BOTH_WAYS(i32, u32) BOTH_WAYS(i32, i64) BOTH_WAYS(i32, u64)
BOTH_WAYS(u32, i64) BOTH_WAYS(u32, u64) BOTH_WAYS(i64, u64)
EACH_REAL(BOTH_WAYS, i32) EACH_REAL(BOTH_WAYS, u32) EACH_REAL(BOTH_WAYS, i64) EACH_REAL(BOTH_WAYS, u64)
/* clang-format on */
#undef CONVERSION
#undef BOTH_WAYS

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)

#define VECTORS 0
#include "lang/runtime/types.inc"
#undef VECTORS

#endif
