/* Rounding and storing a vector of results. */
#ifndef SB_CPU_KERNELS_RESULTS_H
#define SB_CPU_KERNELS_RESULTS_H

#include "arith/estimate.h"
#include "cpu/kernels/kernels.h"

/* For lanes below 2^52. */
INLINE vd as_double(vu x) {
    return vd_from_bits(x | f64_bits(0x1p52)) - 0x1p52;
}

/* Rounds, as estimate_round does, a value whose relative distance from x is below `error`. That
 * must also cover 2^-52 |x.lo / x.hi|, for rounding the ends of the interval. */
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

/* Rounds s as estimate_round does, if every lane is clear of a tie. It need not be normalised. The
 * terms of the margins that have hi or lo pay for rounding the ends. */
INLINE bool round_if_clear(estimate s, bool to_float, vd *value) {
    if (to_float) {
        const vd margin = 4 * (s.error + vd_abs(s.lo)) + 0x1p-51 * vd_abs(s.hi);
        *value = s.hi;
        return !vu_any(~vd_is_finite(margin) | (vd_bits(round_to_float(s.hi - margin)) ^
                                                vd_bits(round_to_float(s.hi + margin))));
    }
    const vd margin = 4 * s.error + (0x1p-51 * vd_abs(s.lo) + 0x1p-1000);
    *value = s.hi + (s.lo + margin);
    return !vu_any(vd_bits(*value - (s.hi + (s.lo - margin))));
}

/* For a mean of results j onwards. One that a mask has emptied will be overwritten. */
INLINE vd divisors(const sb_job *job, const double *present, size_t j) {
    if (!present) return vd_set((double)job->length);
    return vd_select(MASK(vd_load(present + j) == 0), vd_set(1), vd_load(present + j));
}

/* x - q n, for a whole n below 2^28. That is a double if q is within 2^-52 of x / n or, if it is
 * subnormal, within an ulp. */
INLINE vd remainder_of(vd x, vd q, vd n) {
    if (LANES_FMA) return vd_fma(-q, n, x);
    const vpair qn = two_product(q, n);
    return (x - qn.hi) - qn.lo;
}

/* s / n, sooner than by estimate_divide, and never exact. The low part is rounded three times. A
 * float needs no remainder. */
INLINE estimate rough_mean(estimate s, vd n, bool to_float) {
    const vd inverse = 1 / n, q = s.hi * inverse, error = s.error * inverse + TINY_PRODUCT_ERROR;
    if (to_float) return (estimate){q, s.lo * inverse, error + 0x1p-52 * vd_abs(q)};
    const vd d = (remainder_of(s.hi, q, n) + s.lo) * inverse;
    return (estimate){q, d, error + 0x1p-51 * vd_abs(d)};
}

/* Rounds s / n as estimate_round does, and also where s is exact and near underflow.
 *
 * With an exact remainder t, the quotient is q + t / n. As n times the distance from q to a tie is
 * a double, any other double's quotient is over half an ulp from that distance. So rounding t / n
 * does no harm unless it underflows, and here it stays scaled until it is added. */
INLINE vd round_mean(estimate s, vd n, bool to_float, vu *decided) {
    const vd mean = estimate_round(estimate_divide(s, n), to_float, decided);
    if (LIKELY(!vu_any(~*decided)) || to_float) return mean;
    s = estimate_normalise(s);
    const vd q = s.hi / n;
    const vpair t = two_sum(remainder_of(s.hi, q, n), s.lo);
    const vu tiny = ~*decided & MASK(vd_abs(s.hi) < 0x1p-800) & MASK(s.hi != 0) &
                    MASK(s.error + vd_abs(t.lo) == 0) & MASK(n < 0x1p28);
    *decided |= tiny;
    return vd_select(tiny, vd_fma(t.hi * 0x1p600 / n, vd_set(0x1p-600), q), mean);
}

/* A sum that is a double needs only dividing. That is right for a float too: with n < 2^28, n times
 * a tie between floats is a double, so any other double's quotient is over half an ulp from it. */
INLINE vd conclude_mean(estimate sum, vd n, bool few, bool to_float, vu *decided) {
    vd mean;
    if (few && !vu_any(MASK(sum.lo != 0) | vd_bits(sum.error))) {
        *decided = vd_is_finite(sum.hi);
        return sum.hi / n;
    }
    if (few && LIKELY(round_if_clear(rough_mean(sum, n, to_float), to_float, &mean))) return mean;
    return round_mean(sum, n, to_float, decided);
}

/* Rounds and stores the sums, or their means, as results j onwards of `count`. Returns the lanes
 * that are decided. */
INLINE vu results_conclude(estimate sum, const sb_job *job, const double *present, void *out,
                           size_t j, size_t count) {
    const bool to_float = job->result == SB_F32;
    vu decided = vu_set(UINT64_MAX);
    vd value;
    if (job->op == SB_MEAN) {
        value = conclude_mean(sum, divisors(job, present, j), job->length < 1 << 28, to_float,
                              &decided);
    } else if (to_float) {
        if (UNLIKELY(!round_if_clear(sum, true, &value)))
            value = estimate_round(sum, true, &decided);
    } else if (!vu_any(vd_bits(sum.error)) || UNLIKELY(!round_if_clear(sum, false, &value))) {
        /* An exact sum is too often a tie for a margin to be worth trying. */
        value = estimate_round(sum, false, &decided);
    }
    results_store_as(out, j, count, value, to_float);
    return decided;
}

/* The same for exact sums hi + lo, where hi is no less than lo or is a multiple of its last place,
 * and both are multiples of a power of two above 2^-100 of their sum. The remainder of a mean is
 * below 2^-51 of that sum, and so a double, which round_mean shows to be enough. */
INLINE vu results_conclude_exact(estimate sum, const sb_job *job, const double *present, void *out,
                                 size_t j, size_t count) {
    if (job->op == SB_MEAN && job->result == SB_F64 && job->length < 1 << 28) {
        const vpair s = fast_two_sum(sum.hi, sum.lo);
        const vd n = divisors(job, present, j), q = s.hi * (1 / n);
        const vu small = MASK(vd_abs(s.hi) < 0x1p-880) & MASK(s.hi != 0);
        if (LIKELY(!vu_any(small | MASK(vd_abs(s.hi) > 0x1p990)))) {
            const vd mean = q + (remainder_of(s.hi, q, n) + s.lo) / n;
            const vu minus_zero = MASK(vd_bits(sum.hi) == F64_SIGN);
            results_store(out, j, count, vd_select(minus_zero, sum.hi, mean), false);
            return vu_set(UINT64_MAX);
        }
    }
    if (job->op == SB_MEAN) sum = estimate_normalise(sum);
    return results_conclude(sum, job, present, out, j, count);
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
