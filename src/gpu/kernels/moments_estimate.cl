/* Variances, standard deviations and norms, as estimates (arith/moments.h): each step's terms are a
 * band. moments_exact.cl takes those that it leaves undecided. */
#include "arith/moments_band.h"
#include "arith/moments_round.h"
#include "gpu/kernels/doubles.h"

#undef REGISTERS
#define REGISTERS 128

typedef moments state;

INLINE state start(const gpu_job *job) {
    return moments_empty();
}

INLINE bool add_band(state *s, const task *t, const terms *in, bool with_sum) {
    uint32_t kept = in->careful ? kept_numbers(in, t->job) : 0;
    vd low = VD_INFINITY, high = -VD_INFINITY, count = vd_set(0);
    UNROLLED (int k = 0; k < in->n; k += LANES) {
        vd x = terms_of(in, in->x, k, kept, f64_from_bits(F64_NAN));
        low = vd_lower(low, x), high = vd_raise(high, x);
    }
    const double room = 1 << growth_of(in->n / LANES);
    moments m = moments_widen(*s, low, high, t->job->op != SB_NORM);
    band_frame f = band_frame_of(m, low, high, room);
    band b = band_start(f);
    UNROLLED (int k = 0; k < in->n; k += LANES) {
        vu present = lanes_there(in, k, kept);
        b = band_add(b, vd_select(present, band_deviation(f, doubles_of(in->x + k)), vd_set(0)),
                     vd_set(1), with_sum);
        count += vd_select(present, vd_set(1), vd_set(0));
    }
    if (FLOATS && !in->careful && t->job->skip_nan && vu_any(vd_is_nan(b.squares.hi))) return false;
    *s = band_close(m, band_stop(b, f), f, count, room, room + 2, with_sum);
    return true;
}

/* For a norm from floats to a float. Squares are exact, and each addition loses at most 2^-53 of
 * their total. That is 0 or needs no scale, as the terms do, so it can stand for their range. */
INLINE bool add_plain_squares(state *s, const task *t, const terms *in) {
    vd total = vd_set(0);
    UNROLLED (int k = 0; k < in->n; k += LANES)
        total = vd_fma(terms_of(in, in->x, k, 0, 0), terms_of(in, in->x, k, 0, 0), total);
    if (t->job->skip_nan && vu_any(vd_is_nan(total))) return false;
    const int each = in->n / LANES;
    const estimate none = {vd_set(0), vd_set(0), vd_set(0)};
    const estimate squares = {total, vd_set(0), total * (each * 0x1p-53)};
    *s =
        moments_add(moments_widen(*s, vd_set(0), total, false), none, squares, vd_set(each), false);
    return true;
}

/* The same for a variance, once every lane has the centre 0 and the scale 1, which finite floats
 * cannot then change. An addition to the sum loses at most 2^-53 of `each` times the largest term.
 * Terms of only two values often tie, so they are left to bands, which lose less. */
INLINE bool add_plain_moments(state *s, const terms *in) {
    const vd first = doubles_of(in->x);
    const vu repeats = MASK(first == s->low) | MASK(first == s->high);
    if (vu_any(MASK(s->centre != 0) | MASK(s->low >= s->high) | repeats)) return false;
    vd low = VD_INFINITY, high = -VD_INFINITY, count = vd_set(0);
    estimate sum = {vd_set(0), vd_set(0), vd_set(0)}, squares = sum;
    UNROLLED (int k = 0; k < in->n; k += LANES) {
        const vd x = terms_of(in, in->x, k, 0, 0);
        const vd or_nan = terms_of(in, in->x, k, 0, f64_from_bits(F64_NAN));
        low = vd_lower(low, or_nan), high = vd_raise(high, or_nan);
        sum.hi += x, squares.hi = vd_fma(x, x, squares.hi);
        count += vd_select(lanes_there(in, k, 0), vd_set(1), vd_set(0));
    }
    if (vu_any(~vd_is_finite(squares.hi))) return false;
    const int each = in->n / LANES;
    sum.error = vd_max(vd_max(-low, high), vd_set(0)) * (each * each * 0x1p-53);
    squares.error = squares.hi * (each * 0x1p-53);
    s->low = vd_min(s->low, low), s->high = vd_max(s->high, high);
    *s = moments_add(*s, sum, squares, count, true);
    return true;
}

/* On a GPU a norm of doubles takes the sum too, at no cost, so that one loop serves all three. */
INLINE bool add(state *s, const task *t, const terms *in) {
    const bool plain = !in->careful && INPUT == SB_F32 && t->job->result == SB_F32;
    if (!in->careful && t->job->op == SB_NORM) {
        if (plain) return add_plain_squares(s, t, in);
        if (LIKE_CPU) return add_band(s, t, in, false);
    }
    if (LANES > 1 && FORM != FORM_SHORT && plain && add_plain_moments(s, in)) return true;
    return add_band(s, t, in, true);
}

INLINE state merge(state a, state b, const task *t) {
    return moments_merge(a, b);
}

INLINE estimate estimate_swap(estimate s, int d) {
    return MAKE(estimate){vd_swap(s.hi, d), vd_swap(s.lo, d), vd_swap(s.error, d)};
}

#define LANE_WISE
#define DEAR_TO_MERGE
INLINE vd round_lanes(state m, vd count, const gpu_job *job, vu *decided) {
    const vu terms_were_rounded =
        !FLOATS && SIZE == 8 ? MASK(vd_max(-m.low, m.high) >= 0x1p53) : vu_set(0);
    if (job->has_initial) m = moments_add_one(m, initial_value(job), job->op != SB_NORM);
    const vd rounded =
        moments_round(m, (sb_op)job->op, (double)job->ddof, job->result == SB_F32, decided);
    *decided &= ~terms_were_rounded;
    return rounded;
}

INLINE void finish(state m, const task *t) {
    NOT_UNROLLED (int d = LANES / 2; d > 0; d /= 2) {
        m = moments_merge(m, MAKE(moments){vd_swap(m.low, d), vd_swap(m.high, d),
                                           vd_swap(m.count, d), vd_swap(m.centre, d),
                                           estimate_swap(m.sum, d), estimate_swap(m.squares, d)});
    }
    vu decided;
    const vd rounded = round_lanes(m, m.count, t->job, &decided);
    store_if_decided(t, rounded, decided);
}

#include "gpu/kernels/skeleton.h"
