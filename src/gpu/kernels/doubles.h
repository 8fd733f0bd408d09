/* Terms as lanes of doubles, and results from them. */
#ifndef SB_GPU_KERNELS_DOUBLES_H
#define SB_GPU_KERNELS_DOUBLES_H

#include "arith/digits.h"
#include "arith/estimate.h"
#include "gpu/kernels/floats.h"
#include "gpu/kernels/reducer.h"

/* The product of two elements is a double. */
#define SHORT_PRODUCTS (SIZE <= 2 || INPUT == SB_F32)

/* LANES elements. Only 64-bit integers may be rounded. */
INLINE vd doubles_of(const element *x) {
#if FLOATS
    return floats_load(x);
#elif SIGNED
    return lanes_to_double(lanes_load((const signed_element *)x));
#else
    return lanes_to_double(lanes_load(x));
#endif
}

/* Which of terms k onwards are there. `kept` is for a careful step. */
INLINE vu lanes_there(const terms *in, int k, uint32_t kept) {
    if (in->careful) return lanes_kept(kept, k);
    vu there = vu_set(UINT64_MAX);
#if LANES > 1
    if (in->there) there = MASK(convert_ulong8(lanes_load(in->there + k)) != 0);
    if (FLOATS && GAPS & GAPS_OF_NANS) {
        there &= ~vd_is_nan(doubles_of(in->x + k));
        if (DOT) there &= ~vd_is_nan(doubles_of(in->y + k));
    }
#endif
    return there;
}

/* Those terms, with `absent` for the others. */
INLINE vd terms_of(const terms *in, const element *x, int k, uint32_t kept, double absent) {
    vd all = doubles_of(x + k);
    if (!in->careful && !GAPS && !in->there) return all;
    return vd_select(lanes_there(in, k, kept), all, vd_set(absent));
}

/* Notes the terms of a chunk that are not finite, and returns the kept ones that are. */
INLINE uint32_t take_specials(uint32_t *flags, const terms *in, uint32_t kept) {
    UNROLLED (int k = 0; k < CHUNK; k++) {
        number x = number_of(INPUT_TYPE, in->x[k]);
        uint32_t flag =
            DOT ? special_product_flag(x, number_of(INPUT_TYPE, in->y[k])) : special_flag(x);
        if (!flag || !(kept >> k & 1)) continue;
        *flags |= flag;
        kept ^= UINT32_C(1) << k;
    }
    return kept;
}

/* The least g for which 2^g >= n. */
INLINE int growth_of(int n) {
    return 63 - leading_zeros(2 * n - 1);
}

/* Whether n floats are finite, and sums of `each` of them exact as doubles: see arith/presum.h. */
INLINE bool floats_add_up_exactly(const element *x, int n, int each) {
    uint32_t greatest = 0, least = ~UINT32_C(0);
    VECTOR_LOOP (int k = 0; k < n; k++) {
        const uint32_t size = 2 * (uint32_t)x[k];
        greatest = size > greatest ? size : greatest;
        least = size - 1 < least ? size - 1 : least;
    }
    const int growth = growth_of(each);
    return greatest < 2 * (uint32_t)F32_INFINITY && greatest >> 24 <= (least >> 24) + 29 - growth;
}

/* True if the terms are a batch of floats, of which `*sum` then has each lane's exact sum. Lanes
 * repay the proof only if they have many. */
INLINE bool presum(const terms *in, vd *sum) {
    if (INPUT != SB_F32 || DOT || in->careful) return false;
    if (LANES > 1 && (in->n < 16 * LANES || GAPS || in->there)) return false;
    *sum = doubles_of(in->x);
    UNROLLED (int k = LANES; k < in->n; k += LANES)
        *sum += doubles_of(in->x + k);
    return floats_add_up_exactly(in->x, in->n, in->n / LANES);
}

/* What estimate_round gave, as the bits of a result. */
INLINE uint64_t result_bits(vd rounded, sb_type type) {
    float narrow[LANES];
    vd_narrow(narrow, rounded);
    return type == SB_F32 ? f32_bits(narrow[0]) : f64_bits(LANE(rounded, 0));
}

INLINE vd initial_value(const gpu_job *job) {
    float narrow[LANES];
    UNROLLED (int k = 0; k < LANES; k++)
        narrow[k] = f32_from_bits(job->initial);
    return job->result == SB_F32 ? vd_widen(narrow) : vd_set(f64_from_bits(job->initial));
}

/* Its square brings what underflows, or its inverse's what overflows, well into range. */
enum { SCALE_BITS = 300 };
#define SCALE 0x1p300

/* The sum or mean of `count` terms and the initial value, as estimate_round gives it. `sum` counts
 * units of inverse^2, which is 1 unless the result is a double and there is no initial value. */
INLINE vd round_total(estimate sum, vd count, vd inverse, const gpu_job *job, vu *decided) {
    const bool to_float = job->result == SB_F32;
    if (job->has_initial) sum = estimate_add(sum, initial_value(job)), count += 1;
    if (job->op == SB_MEAN) {
        /* Below 2^28 terms, `count` times a tie between floats is a double, so any other double's
         * quotient is over half an ulp from that tie: rounding twice does no harm. */
        if (LANES > 1 && to_float &&
            !vu_any(MASK(sum.lo != 0) | MASK(sum.error != 0) | MASK(count >= 0x1p28))) {
            *decided = vd_is_finite(sum.hi);
            return sum.hi / count;
        }
        const vd size = vd_abs(sum.hi) + vd_abs(sum.lo);
        const vu tiny = MASK(size < 0x1p-900) & MASK(size != 0) & MASK(inverse == 1);
        if (INPUT == SB_F64 && !to_float && UNLIKELY(vu_any(tiny))) {
            const vd up = vd_select(tiny, vd_set(SCALE * SCALE), vd_set(1));
            sum = MAKE(estimate){sum.hi * up, sum.lo * up, sum.error * up};
            inverse = vd_select(tiny, vd_set(1 / SCALE), inverse);
        }
        sum = estimate_divide(sum, count);
    }
    vd rounded;
    if (LIKELY(!vu_any(MASK(inverse != 1)))) {
        rounded = estimate_round(sum, to_float, decided);
    } else {
        sum = estimate_normalise(sum);
        rounded = estimate_round_scaled(sum, inverse, decided);
        *decided &= MASK(inverse <= 1) | MASK(vd_abs(sum.hi) > 0x1p-900) |
                    MASK(vd_abs(sum.hi) + sum.error == 0);
    }
    if (job->op == SB_MEAN) *decided &= MASK(count < 0x1p53);
    return rounded;
}

/* Stores the sum or mean of `count` terms, of which `sum` has the finite ones in every lane; false
 * if it does not decide that. */
INLINE bool store_sum(const task *t, estimate sum, double inverse, uint32_t specials,
                      uint64_t count) {
    const gpu_job *job = t->job;
    float_format f = format_of(result_type(t));
    if (job->has_initial) specials |= special_flag(number_of(result_type(t), job->initial));
    if (UNLIKELY(specials || count + job->has_initial == 0)) {
        store_result(t, specials ? sum_special(f, specials) : job->op == SB_MEAN ? f.nan : 0);
        return true;
    }
    vu decided;
    const vd rounded = round_total(sum, vd_set((double)count), vd_set(inverse), job, &decided);
    if (LANE(decided, 0)) store_result(t, result_bits(rounded, result_type(t)));
    return LANE(decided, 0) != 0;
}

/* A device may narrow a NaN to any other. */
INLINE void store_if_decided(const task *t, vd rounded, vu decided) {
    const sb_type type = result_type(t);
    if (LANE(decided, 0)) {
        const bool nan = LANE(vd_is_nan(rounded), 0) != 0;
        store_result(t, nan ? format_of(type).nan : result_bits(rounded, type));
    } else {
        leave_undecided(t);
    }
}

#endif
