/* Sums, means and dots in a state so small that every item can have a result of its own
 * (arith/estimate.h). sum_exact.cl takes those that it leaves undecided. */
#include "gpu/kernels/doubles.h"

typedef struct {
    estimate sum;
    uint64_t count;
    uint32_t specials;
    uint32_t scaled; /* each factor by SCALE */
#if GAPS
    vd present; /* in each lane; `count` then takes in gaps too */
#endif
} state;

/* On a CPU, where subnormal products are slow, a dot that starts with tiny ones is scaled. */
#define MAY_SCALE (DOT && INPUT == SB_F64 && LANES > 1)

INLINE bool starts_tiny(const terms *in, uint32_t kept, const gpu_job *job) {
    const vu x = vd_bits(vd_abs(terms_of(in, in->x, 0, kept, 0)));
    const vu y = vd_bits(vd_abs(terms_of(in, in->y, 0, kept, 0)));
    if (LIKELY(vu_any(MASK(x + y >= (uint64_t)(2046 - 800) << 52) & MASK(x != 0) & MASK(y != 0))))
        return false;
    return vu_any(MASK(x != 0) & MASK(y != 0)) && job->result == SB_F64 && !job->has_initial;
}

INLINE double inverse_of(state s) {
    return MAY_SCALE && s.scaled ? 1 / SCALE : 1;
}

INLINE state start(const gpu_job *job) {
    return MAKE(state){MAKE(estimate){vd_set(-0.0), vd_set(0), vd_set(0)}, 0, 0, 0};
}

INLINE estimate add_terms(estimate sum, const terms *in, uint32_t kept, bool scaled) {
    vd all;
    if (LIKELY(presum(in, &all))) return estimate_add(sum, all);
    UNROLLED (int k = 0; k < in->n; k += LANES) {
#if !FLOATS && SIZE == 8 && !DOT
        /* In halves, each of which is a double. */
        vu whole = lanes_load(in->x + k) & lanes_there(in, k, kept);
        vd upper = lanes_to_double(SIGNED ? vu_signed(whole) >> 32 : vu_signed(whole >> 32));
        sum = estimate_add(estimate_add(sum, upper * 0x1p32), lanes_to_double(whole & 0xffffffff));
#elif DOT
        vd x = terms_of(in, in->x, k, kept, -0.0), y = terms_of(in, in->y, k, kept, 1);
        if (scaled) x *= SCALE, y *= SCALE;
        sum = SHORT_PRODUCTS ? estimate_add(sum, x * y) : estimate_add_product(sum, x, y);
        if (!FLOATS && SIZE == 8) {
            vu rounded = MASK(vd_abs(x) >= 0x1p53) | MASK(vd_abs(y) >= 0x1p53);
            sum.error = vd_select(rounded, VD_INFINITY, sum.error);
        }
#else
        sum = estimate_add(sum, terms_of(in, in->x, k, kept, -0.0));
#endif
    }
    return sum;
}

INLINE bool add(state *s, const task *t, const terms *in) {
    uint32_t kept = in->careful ? kept_numbers(in, t->job) : 0;
    if (MAY_SCALE && s->count == 0) s->scaled = starts_tiny(in, kept, t->job);
    const bool scaled = MAY_SCALE && s->scaled;
    estimate sum =
        UNLIKELY(scaled) ? add_terms(s->sum, in, kept, true) : add_terms(s->sum, in, kept, false);
    if (FLOATS && UNLIKELY(vu_any(~vd_is_finite(sum.hi)))) {
        if (!in->careful) return false;
        sum = add_terms(s->sum, in, take_specials(&s->specials, in, kept), scaled);
    }
    s->sum = sum;
#if GAPS
    UNROLLED (int k = 0; k < in->n; k += LANES)
        s->present += vd_select(lanes_there(in, k, kept), vd_set(1), vd_set(0));
#endif
    s->count += in->careful ? count_ones(kept) : BATCH;
    return true;
}

INLINE state merge(state a, state b, const task *t) {
    if (MAY_SCALE && a.count == 0) a.scaled = b.scaled;
    if (MAY_SCALE && b.count != 0 && a.scaled != b.scaled) a.sum.error = VD_INFINITY;
    a.sum = estimate_merge(a.sum, b.sum), a.count += b.count, a.specials |= b.specials;
#if GAPS
    a.present += b.present;
#endif
    return a;
}

#define LANE_WISE
INLINE vd round_lanes(state s, vd count, const gpu_job *job, vu *decided) {
#if GAPS
    count = s.present;
#endif
    s.sum.hi += FLOATS ? vd_select(MASK(count == 0), vd_set(0), vd_set(-0.0)) : vd_set(0);
    const vd rounded = round_total(s.sum, count, vd_set(inverse_of(s)), job, decided);
    const vu no_mean = GAPS && job->op == SB_MEAN ? MASK(count == 0) : vu_set(0);
    *decided = s.specials ? vu_set(0) : *decided | no_mean;
    return vd_select(no_mean, vd_set(f64_from_bits(F64_NAN)), rounded);
}

INLINE void finish(state s, const task *t) {
    estimate sum = s.sum;
    EACH_SWAP (d)
        sum = estimate_merge(
            sum, MAKE(estimate){vd_swap(sum.hi, d), vd_swap(sum.lo, d), vd_swap(sum.error, d)});
#if GAPS
    EACH_SWAP (d)
        s.present += vd_swap(s.present, d);
    s.count = (uint64_t)LANE(s.present, 0);
#endif
    /* The integer 0 times -1 is not -0, and an integer that was left out is not +0. */
    if (!FLOATS) sum.hi = s.count > 0 ? sum.hi + 0.0 : vd_set(-0.0);
    if (!store_sum(t, sum, inverse_of(s), s.specials, s.count)) leave_undecided(t);
}

#include "gpu/kernels/skeleton.h"
