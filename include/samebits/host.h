/* Reductions of whole arrays in host memory. They need no set-up. */
#ifndef SAMEBITS_HOST_H
#define SAMEBITS_HOST_H

#include "base.h"

/* One for each operator and each type of SB_TYPES, whose row gives T, Total and Mean:
 *
 *   Total   sb_sum_f64(const T *x, size_t n)                also prod
 *   Total   sb_dot_f64(const T *x, const T *y, size_t n)
 *   Mean    sb_mean_f64(const T *x, size_t n)               also norm, the 2-norm
 *   Mean    sb_var_f64(const T *x, size_t n, size_t ddof)   also std; they divide by n - ddof
 *   T       sb_min_f64(const T *x, size_t n)                also max
 *   int64_t sb_argmin_f64(const T *x, size_t n)             also argmax
 *   bool    sb_all_f64(const T *x, size_t n)                also any
 *   T       sb_and_u32(const T *x, size_t n)                also or and xor; only for integers
 *
 * Integer sums, products and dots have 64 bits and wrap there. argmin and argmax of no elements
 * give -1, and sb_last_error says why. */

/* X(result, function, T, sb_type, sb_op, parameters) for each of them. */
#define SB_HOST_CALLS(X) SB_OPERATOR_ROWS(SB_CALLS_OF, X)
#define SB_CALLS_OF(X, name, id, family, takes, ...) \
    SB_##family##_CALLS(X, sb_##name##_, id, SB_TAKES_##takes)
#define SB_CALL(t, T, type, Total, Mean, gives, X, prefix, id, takes) \
    X(gives(T, Total, Mean), prefix##t, T, type, id, takes)

#define SB_TOTAL_CALLS(...) SB_TYPE_ROWS(SB_CALL, , SB_GIVES_TOTAL, __VA_ARGS__)
#define SB_MEAN_CALLS(...) SB_TYPE_ROWS(SB_CALL, , SB_GIVES_MEAN, __VA_ARGS__)
#define SB_MOMENT_CALLS(...) SB_TYPE_ROWS(SB_CALL, , SB_GIVES_MEAN, __VA_ARGS__)
#define SB_EXTREME_CALLS(...) SB_TYPE_ROWS(SB_CALL, , SB_GIVES_ELEMENT, __VA_ARGS__)
#define SB_INDEX_CALLS(...) SB_TYPE_ROWS(SB_CALL, , SB_GIVES_INT64, __VA_ARGS__)
#define SB_BITWISE_CALLS(...) SB_INTEGER_ROWS(SB_CALL, , SB_GIVES_ELEMENT, __VA_ARGS__)
#define SB_LOGICAL_CALLS(...) SB_TYPE_ROWS(SB_CALL, , SB_GIVES_BOOL, __VA_ARGS__)

#define SB_GIVES_ELEMENT(T, Total, Mean) T
#define SB_GIVES_TOTAL(T, Total, Mean) Total
#define SB_GIVES_MEAN(T, Total, Mean) Mean
#define SB_GIVES_INT64(T, Total, Mean) int64_t
#define SB_GIVES_BOOL(T, Total, Mean) bool

#define SB_TAKES_ONE(T) const T *x, size_t n
#define SB_TAKES_TWO(T) const T *x, const T *y, size_t n
#define SB_TAKES_DDOF(T) const T *x, size_t n, size_t ddof

#define SB_DECLARE(Result, function, T, type, id, takes) SB_API Result function(takes(T));
SB_HOST_CALLS(SB_DECLARE)
#undef SB_DECLARE

#ifndef __cplusplus
/* clang-format off */
#define SB_INTEGER_CASES(f)                                                  \
    int8_t: f##_i8, int16_t: f##_i16, int32_t: f##_i32, int64_t: f##_i64,    \
    uint8_t: f##_u8, uint16_t: f##_u16, uint32_t: f##_u32, uint64_t: f##_u64
#define SB_PICK_INTEGER(f, x) _Generic(*(x), SB_INTEGER_CASES(f))
#define SB_PICK(f, x) _Generic(*(x), SB_INTEGER_CASES(f), float: f##_f32, double: f##_f64)
/* clang-format on */

/* In C, these choose the function from the type of `x`. */
#define sb_sum(x, n) SB_PICK(sb_sum, x)(x, n)
#define sb_prod(x, n) SB_PICK(sb_prod, x)(x, n)
#define sb_dot(x, y, n) SB_PICK(sb_dot, x)(x, y, n)
#define sb_mean(x, n) SB_PICK(sb_mean, x)(x, n)
#define sb_var(x, n, ddof) SB_PICK(sb_var, x)(x, n, ddof)
#define sb_std(x, n, ddof) SB_PICK(sb_std, x)(x, n, ddof)
#define sb_norm(x, n) SB_PICK(sb_norm, x)(x, n)
#define sb_min(x, n) SB_PICK(sb_min, x)(x, n)
#define sb_max(x, n) SB_PICK(sb_max, x)(x, n)
#define sb_argmin(x, n) SB_PICK(sb_argmin, x)(x, n)
#define sb_argmax(x, n) SB_PICK(sb_argmax, x)(x, n)
#define sb_all(x, n) SB_PICK(sb_all, x)(x, n)
#define sb_any(x, n) SB_PICK(sb_any, x)(x, n)
#define sb_and(x, n) SB_PICK_INTEGER(sb_and, x)(x, n)
#define sb_or(x, n) SB_PICK_INTEGER(sb_or, x)(x, n)
#define sb_xor(x, n) SB_PICK_INTEGER(sb_xor, x)(x, n)
#define sb_acc_add_array(acc, x, n) SB_PICK(sb_acc_add_array, x)(acc, x, n)
#define sb_acc_add_dot(acc, x, y, n) SB_PICK(sb_acc_add_dot, x)(acc, x, y, n)
#endif

#endif
