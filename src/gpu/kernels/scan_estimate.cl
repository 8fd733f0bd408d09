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
    return floats_add_up_exactly(terms, CHUNK);
}

/* A CPU takes this many terms through each step of estimate_add in turn. Only the two plain running
 * sums then go term by term, and their errors go in vectors. */
enum { STAGE = LIKE_CPU ? CHUNK : 1 };

/* Adds STAGE terms, and gives the two doubles before the first and after each. */
INLINE void add_stage(estimate *sum, const LOCAL cell *x, double *hi, double *lo) {
    double spare[STAGE];
    uint64_t most_lost = 0;
    hi[0] = sum->hi, lo[0] = sum->lo;
    SCALAR_LOOP (int k = 0; k < STAGE; k++)
        hi[k + 1] = sum->hi += double_in(x[k]);
    VECTOR_LOOP (int k = 0; k < STAGE; k++)
        spare[k] = two_sum(hi[k], double_in(x[k])).lo;
    SCALAR_LOOP (int k = 0; k < STAGE; k++)
        lo[k + 1] = sum->lo += spare[k];
    VECTOR_LOOP (int k = 0; k < STAGE; k++) {
        const uint64_t lost = f64_bits(vd_abs(two_sum(lo[k], spare[k]).lo));
        most_lost = lost > most_lost ? lost : most_lost;
    }
    sum->error += STAGE * f64_from_bits(most_lost);
}

/* The same for floats whose sums are exact, in one double. */
INLINE void add_narrow_stage(double *sum, const LOCAL cell *x, double *after) {
    VECTOR_LOOP (int k = 0; k < STAGE; k++)
        after[k] = double_in(x[k]);
    SCALAR_LOOP (int k = 0; k < STAGE; k++)
        after[k] = *sum += after[k];
}

/* False, with nothing changed, if the terms need care. */
INLINE bool add_quickly(state *s, const LOCAL cell *x) {
    if (!FLOATS || (NARROW && !add_up_exactly(x))) return false;
    estimate sum = s->sum;
    double plain = -0.0, hi[STAGE + 1], lo[STAGE + 1];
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
    double plain = 0, hi[STAGE + 1], lo[STAGE + 1];
    vu doubts = 0;
    cell prefix[CHUNK + 1];
    prefix[0] = round_quickly(sum.hi, sum.lo, 0, &doubts);
    UNROLLED (int from = 0; from < CHUNK; from += STAGE) {
        if (NARROW) add_narrow_stage(&plain, x + from, hi + 1);
        if (!NARROW) add_stage(&sum, x + from, hi, lo);
        VECTOR_LOOP (int k = 1; k <= STAGE; k++) {
            prefix[from + k] = NARROW ? round_quickly(sum.hi, sum.lo, hi[k], &doubts)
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
