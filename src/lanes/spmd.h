/* The vectors of users' kernels, which the system's compiler builds at run time, and the
 * instructions that C's operators cannot say. These are in assembly because that suits vectors of
 * every size, and because reading the headers of intrinsics would double the time of a build.
 *
 * The includer defines VECTOR_BYTES, WIDE and one SB_ISA_ macro. S names a scalar type.
 *
 *   vtruth                               a mask, on which &, | and ~ work
 *   spmd_lanes_of(m)                     a bit for each lane of a mask
 *   spmd_first_lanes(n)                  the mask of lanes 0 to n - 1
 *   spmd_compare(S, relation, a, b)      LESS, AT_MOST or EQUAL
 *   spmd_lesser(S, a, b)                 a < b ? a : b, of floats
 *   spmd_least_words, _greatest_words    of two vu64, as unsigned halves
 *   spmd_lesser_size(S, size, x)         at most both, or for `greater` at least, if neither is NaN
 *   SPMD_QUICK_SIZES                     whether those are one instruction, which skips a quiet NaN
 *   spmd_larger(a, b), spmd_smaller      two doubles in order of size, where these are defined
 *   spmd_product_error(x, y, p)          x y - p, of doubles, rounded once
 *   spmd_widen_low(V, x), _high          half of a whole vector of floats, as the doubles V
 *   spmd_extreme(S, min or max, a, b)    of integers, where SPMD_EXTREMES(S)
 *   spmd_fma, _sqrt, _floor, _ceil, _trunc, _rint
 *   spmd_select(S, m, a, b)              a in the lanes of m, and b in the others
 *   spmd_shuffle(a, b, from)          lane k is lane from[k], a constant, of a and then b
 *   spmd_replace_nan(S, U, x, nan)
 *   spmd_multiply_halves(a, b)           the products of the low halves of 64-bit lanes
 *   spmd_load                            WIDTH elements, each widened to its lane
 *   spmd_load_some, spmd_store_some      those of a mask, where SPMD_MASKS(E)
 *   spmd_pack(S, x, m)                   moves the lanes of m to the front
 *   vi32_to_vf64 and their kin */
#ifndef SB_LANES_SPMD_H
#define SB_LANES_SPMD_H

#define WIDTH (VECTOR_BYTES / (WIDE ? 8 : 4))

#define TWICE(...) __VA_ARGS__, __VA_ARGS__
#if WIDTH == 2
#define EVERY_LANE(x) TWICE(x)
#define LANE_COUNTING 0, 1
#elif WIDTH == 4
#define EVERY_LANE(x) TWICE(TWICE(x))
#define LANE_COUNTING 0, 1, 2, 3
#elif WIDTH == 8
#define EVERY_LANE(x) TWICE(TWICE(TWICE(x)))
#define LANE_COUNTING 0, 1, 2, 3, 4, 5, 6, 7
#else
#define EVERY_LANE(x) TWICE(TWICE(TWICE(TWICE(x))))
#define LANE_COUNTING 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15
#endif

#define VECTOR_OF(S) typedef S v##S __attribute__((vector_size(WIDTH * sizeof(S))))
VECTOR_OF(i32);
VECTOR_OF(u32);
VECTOR_OF(f32);
#if WIDE
VECTOR_OF(i64);
VECTOR_OF(u64);
VECTOR_OF(f64);
#endif

#define ALL_LANES ((1U << WIDTH) - 1)

#ifndef SB_ISA_AVX512
/* A mask is a vector, of the widest lanes that there are. */
#if WIDE
typedef vi64 vtruth;
#define TRUTH_OF(S, c) \
    __builtin_choose_expr(sizeof(S) == 8, c, vi32_to_vi64(__builtin_convertvector(c, vi32)))
#define MASK_FOR(S, m) __builtin_choose_expr(sizeof(S) == 8, m, vi64_to_vi32(m))
#else
typedef vi32 vtruth;
#define TRUTH_OF(S, c) (c)
#define MASK_FOR(S, m) (m)
#endif
#define SIGN_LESS <
#define SIGN_AT_MOST <=
#define SIGN_EQUAL ==
#define spmd_compare(S, relation, a, b) ((vtruth)TRUTH_OF(S, (a)SIGN_##relation(b)))
#define spmd_first_lanes(n) ((vtruth)((vtruth){LANE_COUNTING} < (vtruth){EVERY_LANE(n)}))
#endif

#ifdef __clang__
#define spmd_shuffle(a, b, from)                                                    \
    ({                                                                              \
        enum { N_ = sizeof(a) / sizeof((a)[0]) };                                   \
        __typeof__(a) picked_;                                                      \
        UNROLLED (int k_ = 0; k_ < N_; k_++)                                        \
            picked_[k_] = (from)[k_] < N_ ? (a)[(from)[k_]] : (b)[(from)[k_] % N_]; \
        picked_;                                                                    \
    })
#else
#define spmd_shuffle(a, b, from) __builtin_shuffle(a, b, from)
#endif

#ifdef SB_ISA_NEON
#include "lanes/spmd_neon.h"
#else
#include "lanes/spmd_x86.h"
#endif

#ifdef spmd_lesser_size
#define SPMD_QUICK_SIZES true
#else
#define SPMD_QUICK_SIZES false
#define SIZE_OF(S, x)                                                                      \
    ({                                                                                     \
        typedef uint64_t words_ __attribute__((vector_size(sizeof(x))));                   \
        (__typeof__(x))((words_)(x) & ~(sizeof(S) == 8 ? F64_SIGN : F64_SIGN | F32_SIGN)); \
    })
#define spmd_lesser_size(S, size, x) spmd_least_words(size, SIZE_OF(S, x))
#define spmd_greater_size(S, size, x) spmd_greatest_words(size, SIZE_OF(S, x))
#endif

#define PLAIN_CONVERSION(from, to)                \
    INLINE v##to v##from##_to_v##to(v##from x) {  \
        return __builtin_convertvector(x, v##to); \
    }
#define PLAIN_BOTH_WAYS(one, other) PLAIN_CONVERSION(one, other) PLAIN_CONVERSION(other, one)

/* clang-format off */
PLAIN_BOTH_WAYS(i32, u32) PLAIN_BOTH_WAYS(i32, f32) PLAIN_BOTH_WAYS(u32, f32)

#if WIDE
PLAIN_BOTH_WAYS(i64, u64) PLAIN_CONVERSION(f32, i64) PLAIN_CONVERSION(f32, u64)
ROUNDING_ONCE(i64, "scvtf") ROUNDING_ONCE(u64, "ucvtf")
PLAIN_BOTH_WAYS(u64, f64) PLAIN_BOTH_WAYS(u32, f64) PLAIN_CONVERSION(f64, i64)
PLAIN_CONVERSION(i64, u32) PLAIN_CONVERSION(u64, u32)
/* On x86, GCC would take these a half at a time. */
CONVERSION(f32, f64, "vcvtps2pd") CONVERSION(f64, f32, "vcvtpd2ps")
CONVERSION(i32, f64, "vcvtdq2pd") CONVERSION(f64, i32, "vcvttpd2dq")
CONVERSION(i32, i64, "vpmovsxdq") CONVERSION(i32, u64, "vpmovsxdq")
CONVERSION(u32, i64, "vpmovzxdq") CONVERSION(u32, u64, "vpmovzxdq")
NARROWING(i64, i32) NARROWING(u64, i32)

/* clang-format on */

#ifdef SB_ISA_AVX2
    /* Each half becomes a double exactly, so only their sum rounds. */
    INLINE vf64 vi64_to_vf64(vi64 x) {
    vf64 high = (vf64)(((vu64)x >> 32) ^ f64_bits(0x1p84 + 0x1p63));
    vf64 low = (vf64)(((vu64)x & UINT32_MAX) | f64_bits(0x1p52));
    return (high - (0x1p84 + 0x1p63 + 0x1p52)) + low;
}
#else
                        PLAIN_CONVERSION(i64, f64)
#endif
#endif

#endif
