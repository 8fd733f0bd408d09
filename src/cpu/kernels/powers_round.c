/* From the exact sums of integers to variances, standard deviations and norms. n Q - S^2 is formed
 * exactly, in digits of 32 bits, so that a large mean cancels before anything is rounded. */
#include "arith/moments_round.h"
#include "cpu/kernels/moments_quick.h"
#include "cpu/kernels/powers.h"

enum { DIGITS = 6 };

/* Digit k counts 2^(32 k). It may be of either sign, and longer than 32 bits, until it is carried.
 */
typedef struct {
    vu digit[DIGITS];
} whole;

/* Modulo 2^(32 digits). */
INLINE whole whole_carry(whole w, int digits) {
    UNROLLED (int k = 0; k < digits; k++) {
        if (k + 1 < digits) w.digit[k + 1] += (vu)(vu_signed(w.digit[k]) >> 32);
        w.digit[k] &= UINT32_MAX;
    }
    return w;
}

/* Adds `times` x 2^(32 k). */
INLINE void whole_add(whole *w, vu x, int k, int64_t times) {
    w->digit[k] += (x & UINT32_MAX) * (uint64_t)times;
    if (k + 1 < DIGITS) w->digit[k + 1] += (x >> 32) * (uint64_t)times;
}

INLINE vu lower_of(long_sum s) {
    return s.wrapped - (s.upper << 32);
}

INLINE void whole_add_long(whole *w, long_sum s, int k, int64_t times) {
    whole_add(w, lower_of(s), k, times), whole_add(w, s.upper, k + 1, times);
}

/* Q, uncarried. Fewer than 2^18 terms leave each digit below 2^52. */
INLINE whole loose_squares(powers p) {
    return (whole){{lower_of(p.bb), p.bb.upper + 2 * lower_of(p.ab),
                    2 * p.ab.upper + lower_of(p.aa), p.aa.upper}};
}

/* Q has 5 digits if the type is `wide`, and otherwise 3. */
INLINE whole squares_of(powers p, bool wide) {
    whole q = {0};
    whole_add_long(&q, p.bb, 0, 1);
    if (wide) whole_add_long(&q, p.ab, 1, 2), whole_add_long(&q, p.aa, 2, 1);
    return whole_carry(q, wide ? 5 : 3);
}

/* |S|, which has 3 digits or 2. Negating each digit negates the number. */
INLINE whole size_of_sum(long_sum s, bool is_signed, bool wide) {
    const vu lower = lower_of(s), top = s.upper + (lower >> 32);
    const vu negative = is_signed ? MASK(vu_signed(wide ? top : s.wrapped) < 0) : vu_set(0);
    whole w = {0};
    whole_add(&w, (wide ? lower & UINT32_MAX : s.wrapped), 0, 1);
    if (wide) whole_add(&w, top, 1, 1);
    UNROLLED (int k = 0; k < 3; k++)
        w.digit[k] = (w.digit[k] ^ negative) - negative;
    return whole_carry(w, wide ? 3 : 2);
}

INLINE whole numerator_of(powers p, vu n, bool is_signed, bool wide) {
    const whole q = squares_of(p, wide), s = size_of_sum(p.x, is_signed, wide);
    const int s_digits = wide ? 3 : 2, q_digits = 2 * s_digits - 1;
    whole d = {0};
    UNROLLED (int k = 0; k < q_digits; k++)
        whole_add(&d, vu_mul_low(n, q.digit[k]), k, 1);
    UNROLLED (int i = 0; i < s_digits; i++) {
        UNROLLED (int k = 0; k <= i; k++)
            whole_add(&d, vu_mul_low(s.digit[i], s.digit[k]), i + k, k < i ? -2 : -1);
    }
    return whole_carry(d, q_digits + 1);
}

/* What hi leaves are whole numbers, each at most 2^-53 of it. So their sum is exact while hi is
 * below 2^100, and otherwise loses less than 2^-102 of hi. */
INLINE vpair pair_of(whole w, int digits) {
    vpair s = {vd_set(0), vd_set(0)};
    UNROLLED (int k = digits - 1; k >= 0; k--) {
        vpair next = fast_two_sum(s.hi, as_double(w.digit[k]) * f64_power_of_two(32 * k));
        s = (vpair){next.hi, k < digits - 1 ? s.lo + next.lo : s.lo};
    }
    return s;
}

/* Q, or n Q - S^2 if `centred`. As S^2 <= n Q, doubles hold all of it if they hold n Q. */
INLINE vpair spread_of(powers p, vd n, bool centred, bool is_signed, size_t size) {
    const vu q = p.bb.wrapped, has_wrapped = MASK(p.bb.upper > q >> 32);
    const vu large = (q >> 52) | has_wrapped | p.aa.wrapped | p.aa.upper;
    const vd nq = (centred ? n : vd_set(1)) * as_double(q);
    if (!vu_any(large | MASK(nq >= 0x1p53))) {
        const vd s = vd_from_bits(p.x.wrapped + f64_bits(0x1.8p52)) - 0x1.8p52;
        return (vpair){centred ? nq - s * s : nq, vd_set(0)};
    }
    if (size < 4) p.bb.upper = q >> 32;
    const bool wide = size == 8;
    if (!centred && !vu_any(MASK(n >= 0x1p18))) return pair_of(loose_squares(p), wide ? 4 : 2);
    if (!centred) return pair_of(squares_of(p, wide), wide ? 5 : 3);
    return pair_of(numerator_of(p, vd_bits(n + 0x1p52), is_signed, wide), wide ? 6 : 4);
}

#if LANES == 1
sb_spread sb_lone_spread(const sb_panel *panel, const sb_job *job, double n) {
    const vpair d = spread_of(powers_load(panel, 0, 8), n, true, type_is_signed(job->input), 8);
    return (sb_spread){d.hi, d.lo};
}
#endif

/* For ties, and for counts that the quick way cannot take. */
static NOINLINE vd round_carefully(vpair d, vd n, const sb_job *job, vu *decided) {
    const double ddof = (double)job->ddof;
    estimate s = {d.hi, d.lo, vd_select(MASK(d.hi < 0x1p100), vd_set(0), 0x1p-102 * d.hi)};
    if (job->op != SB_NORM) s = spread_divide(s, n, ddof);
    if (job->op != SB_VAR) s = estimate_root(s);
    const vu zero = MASK(d.hi == 0), nan = job->op == SB_NORM ? vu_set(0) : MASK(n <= ddof);
    const vd value = estimate_round(s, job->result == SB_F32, decided);
    *decided |= zero | nan;
    return vd_select(nan, vd_set(f64_from_bits(F64_NAN)), vd_select(zero, vd_set(0), value));
}

INLINE vd count_at(const sb_panel *panel, const sb_job *job, size_t j) {
    return job->masked ? vd_load(panel->present + j) : vd_set((double)job->length);
}

INLINE vpair spread_at(const sb_panel *panel, const sb_job *job, size_t j, bool alone,
                       size_t size) {
    return spread_of(powers_get(panel, j, size, alone), count_at(panel, job, j), job->op != SB_NORM,
                     type_is_signed(job->input), size);
}

/* Stores results j onwards, and gives the lanes that are decided. |lo| starts below 2^-50 hi, so
 * the quotient and the root lose less than 2^-98 between them. */
INLINE vu conclude(vpair d, vd n, vpair inverse, const sb_job *job, void *out, size_t j,
                   size_t count) {
    const bool to_float = job->result == SB_F32;
    const vpair x = job->op == SB_NORM ? d : quotient_of(d, inverse);
    vu decided;
    vd value = round_within(job->op == SB_VAR ? x : root_of(x), 0x1p-96, to_float, &decided);
    if (UNLIKELY(vu_any(~decided) || job->length > 1 << 26))
        value = round_carefully(d, n, job, &decided);
    results_store_as(out, j, count, value, to_float);
    return decided;
}

static NOINLINE size_t round_one(const sb_panel *panel, const sb_job *job, void *out,
                                 uint16_t *undecided) {
    const size_t size = type_size(job->input);
    const vd n = job->masked ? vd_set(panel->present[0]) : vd_set((double)job->length);
    vpair d, inverse = {n, n};
    if (job->op != SB_NORM) inverse = inverse_divisor(n, (double)job->ddof);
    if (size == 8 && job->op != SB_NORM) {
        const sb_spread lone = sb_lone_spread(panel, job, LANE(n, 0));
        d = (vpair){vd_set(lone.hi), vd_set(lone.lo)};
    } else {
        d = size == 8   ? spread_at(panel, job, 0, true, 8)
            : size == 4 ? spread_at(panel, job, 0, true, 4)
                        : spread_at(panel, job, 0, true, 2);
    }
    return results_list(undecided, 0, 0, 1, conclude(d, n, inverse, job, out, 0, 1));
}

/* Leaves the spreads in the first two words. */
INLINE void spread_all(sb_panel *panel, sb_job job, size_t count, size_t size) {
    for (size_t j = 0; j < count; j += LANES) {
        const vpair d = spread_at(panel, &job, j, false, size);
        vd_store(panel->words[0] + j, d.hi), vd_store(panel->words[1] + j, d.lo);
    }
}

/* In two loops, since the CPU could not overlap the turns of so long a one. */
static NOINLINE size_t round_many(sb_panel *panel, sb_job job, size_t count, void *out,
                                  uint16_t *undecided) {
    const size_t size = type_size(job.input);
    size == 8   ? spread_all(panel, job, count, 8)
    : size == 4 ? spread_all(panel, job, count, 4)
                : spread_all(panel, job, count, 2);
    vpair inverse = inverse_divisor(vd_set((double)job.length), (double)job.ddof);
    size_t left = 0;
    for (size_t j = 0; j < count; j += LANES) {
        const vd n = count_at(panel, &job, j);
        if (job.masked && job.op != SB_NORM) inverse = inverse_divisor(n, (double)job.ddof);
        const vpair d = {vd_load(panel->words[0] + j), vd_load(panel->words[1] + j)};
        left =
            results_list(undecided, left, j, count, conclude(d, n, inverse, &job, out, j, count));
    }
    return left;
}

size_t ISA(sb_powers_round)(sb_panel *panel, const sb_job *job, size_t count, void *out,
                            uint16_t *undecided) {
    return count == 1 ? round_one(panel, job, out, undecided)
                      : round_many(panel, *job, count, out, undecided);
}
