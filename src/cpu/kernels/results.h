/* Rounding and storing a vector of results. */
#ifndef SB_CPU_KERNELS_RESULTS_H
#define SB_CPU_KERNELS_RESULTS_H

#include "arith/estimate.h"
#include "cpu/kernels/kernels.h"

/* Rounds, as estimate_round does, a value that is within `error` of x, relatively. That is at most
 * 2^-36, and the test is certain only if it covers 2^-52 |x.lo / x.hi| too, for rounding the ends.
 */
INLINE vd round_within(vpair x, double error, bool to_float, vu *decided) {
    if (to_float) {
        vd value = x.hi + x.lo;
        *decided = MASK(round_to_float(value * (1 - 0x1p-51 - error)) ==
                        round_to_float(value * (1 + 0x1p-51 + error)));
        return value;
    }
    vd margin = error * x.hi, value = x.hi + (x.lo + margin);
    *decided = MASK(value == x.hi + (x.lo - margin));
    return value;
}

/* Stores results j onwards of `count`, as floats or doubles. */
INLINE void results_store(void *out, size_t j, size_t count, vd value, bool to_float) {
    size_t size = to_float ? sizeof(float) : sizeof(double);
    union {
        float f32[LANES];
        double f64[LANES];
    } results;
    to_float ? vd_narrow(results.f32, value) : vd_store(results.f64, value);
    if (LIKELY(j + LANES <= count)) {
        memcpy((char *)out + j * size, &results, LANES * size);
        return;
    }
    UNROLLED (size_t k = 0; k + 1 < LANES; k++) {
        if (j + k < count) memcpy((char *)out + (j + k) * size, (char *)&results + k * size, size);
    }
}

/* The same, where the type is known only at run time. */
INLINE void results_store_as(void *out, size_t j, size_t count, vd value, bool to_float) {
    to_float ? results_store(out, j, count, value, true)
             : results_store(out, j, count, value, false);
}

/* Appends the results from j on that are not `decided` to a list of `left`; returns its length. */
INLINE size_t results_list(uint16_t *undecided, size_t left, size_t j, size_t count, vu decided) {
    if (LIKELY(!vu_any(~decided))) return left;
    for (size_t k = 0; k < LANES && j + k < count; k++) {
        if (!LANE(decided, k)) undecided[left++] = (uint16_t)(j + k);
    }
    return left;
}

#endif
