/* Prefix sums in two doubles and an error bound (arith/estimate.h). Ordinary data loses nothing, so
 * ties and cancellation are decided too. scan_exact.cl does again each line that is not. */
#include "gpu/kernels/scanner.h"

#include "arith/running.h"
#include "arith/three_sum.h"
#include "gpu/kernels/doubles.h"

#define NARROW (INPUT == SB_F32 && OUT_SIZE == 4)

typedef struct {
    estimate sum;
    uint32_t seen; /* but for SEEN_OTHER_THAN_MINUS_ZERO, which `sum` shows */
} state;

INLINE void clear(state *s) {
    *s = MAKE(state){MAKE(estimate){-0.0, 0, 0}, 0};
}

INLINE void take_initial(state *s, const gpu_job *job) {
    uint32_t special = special_flag(number_of(RESULT_TYPE, job->initial));
    s->seen |= SEEN_TERM | special;
    if (!special) s->sum = estimate_add(s->sum, initial_value(job));
}

INLINE void merge(state *s, const state *other) {
    *s = MAKE(state){estimate_merge(s->sum, other->sum), s->seen | other->seen};
}

INLINE void tidy(state *s) {
    s->sum = estimate_normalise(s->sum);
}

INLINE double double_in(cell x) {
    const element bits = (element)x;
    return doubles_of(&bits);
}

INLINE void take(state *s, cell x) {
    uint32_t special = special_flag(number_in(x));
    s->seen |= SEEN_TERM | special;
    if (!FLOATS && SIZE == 8) {
        /* In halves, each of which is a double. */
        s->sum = estimate_add(s->sum, (double)(uint32_t)x);
        x -= (uint32_t)x;
    }
    if (!special) s->sum = estimate_add(s->sum, double_in(x));
}

INLINE bool add_up_exactly(const LOCAL cell *x) {
    element terms[CHUNK];
    VECTOR_LOOP (int k = 0; k < CHUNK; k++)
        terms[k] = (element)x[k];
    return floats_add_up_exactly(terms, CHUNK, CHUNK);
}

enum { STAGE = LIKE_CPU ? CHUNK : 1 }; /* terms that go through each step together */

#if LIKE_CPU
/* Running sums from *sum on, before and after each term, but added in any order. */
INLINE void add_roughly(double *sum, const double *terms, double *before, double *after) {
    const double8 none = -0.0;
    double8 last = *sum, v;
    UNROLLED (int k = 0; k < STAGE; k += 8) {
        __builtin_memcpy(&v, terms + k, sizeof v);
        v += __builtin_shufflevector(none, v, 0, 8, 9, 10, 11, 12, 13, 14);
        v += __builtin_shufflevector(none, v, 0, 0, 8, 9, 10, 11, 12, 13);
        v += __builtin_shufflevector(none, v, 0, 0, 0, 0, 8, 9, 10, 11);
        const double8 sums = last + v,
                      shifted = __builtin_shufflevector(last, sums, 0, 8, 9, 10, 11, 12, 13, 14);
        __builtin_memcpy(before + k, &shifted, sizeof v),
            __builtin_memcpy(after + k, &sums, sizeof v);
        last += v.s7;
    }
    *sum = last.s0;
}

/* At least what was lost in rounding a + b, and 0 if nothing was: see fast_two_sum. */
INLINE double loss_of(double a, double b) {
    return vd_abs(((a + b) - a) - b) + vd_abs(((a + b) - b) - a);
}

/* before + term - after, but for what it stores in *lost. */
INLINE double left_by(double before, double term, double after, double *lost) {
    const vpair sum = two_sum(before, term);
    *lost = loss_of(sum.hi, -after) + loss_of(sum.hi - after, sum.lo);
    return (sum.hi - after) + sum.lo;
}

/* Adds STAGE terms, and gives the two doubles after each. No term waits for the one before. */
INLINE void add_stage(estimate *sum, const LOCAL cell *x, double *hi, double *lo) {
    OF_VECTORS double terms[STAGE], before[STAGE], lost[STAGE];
    uint64_t most_lost = 0;
    VECTOR_LOOP (int k = 0; k < STAGE; k++)
        terms[k] = double_in(x[k]);
    add_roughly(&sum->hi, terms, before, hi);
    VECTOR_LOOP (int k = 0; k < STAGE; k++)
        terms[k] = left_by(before[k], terms[k], hi[k], &lost[k]);
    add_roughly(&sum->lo, terms, before, lo);
    VECTOR_LOOP (int k = 0; k < STAGE; k++) {
        const double gap = vd_abs((before[k] + terms[k]) - lo[k]);
        const uint64_t all = f64_bits(lost[k] + gap + loss_of(before[k], terms[k]));
        most_lost = all > most_lost ? all : most_lost;
    }
    sum->error += STAGE * f64_from_bits(most_lost);
}
#else
INLINE void add_stage(estimate *sum, const LOCAL cell *x, double *hi, double *lo) {
    *sum = estimate_add(*sum, double_in(*x));
    *hi = sum->hi, *lo = sum->lo;
}
#endif

/* The same for floats whose sums are exact, in one double. */
INLINE void add_narrow_stage(double *sum, const LOCAL cell *x, double *after) {
    VECTOR_LOOP (int k = 0; k < STAGE; k++)
        after[k] = double_in(x[k]);
#if LIKE_CPU
    double before[STAGE];
    add_roughly(sum, after, before, after);
#else
    *after = *sum += *after;
#endif
}

/* False, with nothing changed, if the terms need care. */
INLINE bool add_quickly(state *s, const LOCAL cell *x) {
    if (!FLOATS || (NARROW && !add_up_exactly(x))) return false;
    estimate sum = s->sum;
    double plain = -0.0;
    OF_VECTORS double hi[STAGE], lo[STAGE];
    UNROLLED (int k = 0; k < CHUNK; k += STAGE) {
        if (NARROW) add_narrow_stage(&plain, x + k, hi);
        if (!NARROW) add_stage(&sum, x + k, hi, lo);
    }
    if (NARROW) sum = estimate_add(sum, plain);
    if (!vd_is_finite(sum.hi)) return false;
    *s = MAKE(state){sum, s->seen | SEEN_TERM};
    return true;
}

INLINE void add(state *s, const LOCAL cell *x, uint32_t kept) {
    if (!kept || LIKELY(add_quickly(s, x))) return;
    NOT_UNROLLED (int k = 0; k < CHUNK; k++) {
        if (kept >> k & 1) take(s, x[k]);
    }
}

/* Whether every prefix is finite unless a term is not, and none is -0. */
INLINE bool starts_plainly(const state *s, cell first) {
    if (f64_bits(s->sum.error) != 0 || s->seen & SEEN_SPECIAL) return false;
    return s->seen ? f64_bits(s->sum.hi) != F64_SIGN : first != format_of(INPUT_TYPE).sign;
}

/* hi + lo + plain, of which the last is 0 unless NARROW. */
INLINE cell round_quickly(double hi, double lo, double plain, vu *doubts) {
    const double rounded = NARROW ? rough_three(hi, lo, plain) : round_sum(hi, lo, OUT_SIZE == 4);
    if (NARROW) *doubts |= is_near_float_tie(rounded);
    if (!NARROW && OUT_SIZE == 4) *doubts |= ~vd_is_finite(2 * rounded);
    return (cell)result_bits(rounded, RESULT_TYPE);
}

/* False, with nothing changed, if something would be lost, or a float is near a tie. */
INLINE bool scan_quickly(state *s, LOCAL cell *x, bool exclusive) {
    if (!FLOATS || !starts_plainly(s, x[0]) || (NARROW && !add_up_exactly(x))) return false;
    estimate sum = NARROW ? estimate_normalise(s->sum) : s->sum;
    sum.hi += 0.0;
    double plain = 0;
    OF_VECTORS double hi[STAGE], lo[STAGE];
    vu doubts = 0;
    cell prefix[CHUNK + 1];
    prefix[0] = round_quickly(sum.hi, sum.lo, 0, &doubts);
    UNROLLED (int from = 0; from < CHUNK; from += STAGE) {
        if (NARROW) add_narrow_stage(&plain, x + from, hi);
        if (!NARROW) add_stage(&sum, x + from, hi, lo);
        VECTOR_LOOP (int k = 0; k < STAGE; k++) {
            prefix[from + k + 1] = NARROW ? round_quickly(sum.hi, sum.lo, hi[k], &doubts)
                                          : round_quickly(hi[k], lo[k], 0, &doubts);
        }
    }
    if (NARROW && sum.hi == 0) doubts = 0; /* nothing was rough */
    if (NARROW) sum = estimate_add(sum, plain);
    if (doubts | f64_bits(sum.error)) return false;
    VECTOR_LOOP (int k = 0; k < CHUNK; k++)
        x[k] = LIKE_CPU ? prefix[k + !exclusive] : exclusive ? prefix[k] : prefix[k + 1];
    *s = MAKE(state){sum, SEEN_TERM};
    return true;
}

INLINE bool scan(state *s, LOCAL cell *x, uint32_t kept, bool exclusive) {
    if (LIKELY(scan_quickly(s, x, exclusive))) return true;
    bool all_decided = true;
    NOT_UNROLLED (int k = 0; k < CHUNK; k++) {
        const state before = *s;
        if (kept >> k & 1) take(s, x[k]);
        const state shown = exclusive ? before : *s;
        const uint32_t specials = shown.seen & SEEN_SPECIAL;
        vu decided;
        uint64_t bits =
            result_bits(estimate_round(shown.sum, OUT_SIZE == 4, &decided), RESULT_TYPE);
        x[k] = (cell)(specials     ? sum_special(format_of(RESULT_TYPE), specials)
                      : shown.seen ? bits
                                   : 0);
        all_decided &= decided || specials;
    }
    return all_decided;
}

#include "gpu/kernels/scan_skeleton.h"
