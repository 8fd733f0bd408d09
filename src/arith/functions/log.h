/* log(x). logarithm.h has the reduction, and derives the bounds. */
#ifndef SB_ARITH_FUNCTIONS_LOG_H
#define SB_ARITH_FUNCTIONS_LOG_H

#include "arith/functions/logarithm.h"

#define QUICK_MIDWAY vu
#define QUICK_MARKS_NAN
#define QUICK_ABSOLUTE_ERROR 0x1p-68 /* 2.07 u r^2 + 2^-76.2 is below 19 * 2^-73 */
#define SHORT_MIDWAY log_ratio
#define QUICK_WAYS 2
#define NARROW_HEADER "arith/functions/narrow/log.h"

INLINE vu log_quick_begin(vd x) {
    return log_index(x);
}

INLINE approximation log_quick_end(vd x, const vu *index) {
    log_reduced a = log_reduce(x, log_table, index);
    vpair sum = fast_two_sum(log_of_row(a), a.r);
    return log_result(a.r, sum.hi, log_low_part(a, sum.lo), 2.1, log_unusual(x));
}

INLINE approximation log_quick(vd x) {
    vu index = log_quick_begin(x);
    return log_quick_end(x, &index);
}

INLINE approximation log_full(vd x) {
    return log_precise(x, vd_set(0));
}

INLINE log_ratio log_short_begin(vd x) {
    return log_ratio_of(x);
}

INLINE short_approximation log_short_end(vd x, const log_ratio *a) {
    (void)x;
    return log_of_ratio(*a, exponent_times(a->power, LOG_SHORT_LN2));
}

INLINE short_approximation log_short(vd x) {
    log_ratio a = log_short_begin(x);
    return log_short_end(x, &a);
}

INLINE edge log_edge(vd x, bool f32, vu wanted) {
    return edge_of_few_places(log_edge_from(x, 0), x - 1, -0.5, f32, wanted);
}

#endif
