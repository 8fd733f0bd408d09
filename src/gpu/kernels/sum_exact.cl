/* Exact sums, means and dots of floats, in one pass.
 *
 * An item keeps its sum as a few doubles, each of which takes the rounding errors of the one
 * before. Cancellation and ties cost nothing. If the last one rounds too, or anything leaves the
 * range, the step is undone, and the doubles go to the team's integer accumulator. The step is
 * tried again from zero, at a scale that suits its terms, and if that fails they go there too. */
#include "gpu/kernels/doubles.h"
#include "gpu/kernels/spill.h"

enum { LEVELS = DOT && SIZE == 8 ? 3 : 2 };

/* Level 0 starts at -0, and stays there only while every term is -0. */
typedef struct {
    vd level[LEVELS];
} expansion;

typedef struct {
    expansion sum;
    uint64_t count;
    uint32_t flags;
    int scaled; /* -1, 0 or 1: the doubles are the sum times SCALE^(2 scaled) */
} state;

INLINE expansion expansion_empty(void) {
    expansion e;
    UNROLLED (int k = 0; k < LEVELS; k++)
        e.level[k] = vd_set(k == 0 ? -0.0 : 0.0);
    return e;
}

/* Adds x from level `first` down. The lanes of the answer that are not 0 have lost something. */
INLINE vu expansion_add(expansion *e, int first, vd x) {
    return vd_bits(levels_add(e->level, first, LEVELS, x));
}

static NOINLINE uint32_t spill_term(element x, element y, LOCAL sb_acc *acc, bool alone) {
    window w = window_empty();
    uint32_t flags = window_add_term(&w, x, y, acc, alone);
    window_flush(&w, acc, alone);
    return flags;
}

/* The lanes that are not `empty`. */
static NOINLINE uint32_t spill_level(vd level, uint64_t empty, int scaled, LOCAL sb_acc *acc,
                                     bool alone) {
    uint64_t bits[LANES];
    lanes_store(bits, vd_bits(level));
    uint32_t flags = 0;
    NOT_UNROLLED (int lane = 0; lane < LANES; lane++) {
        if (bits[lane] == empty) continue;
        number x = number_of(SB_F64, bits[lane]);
        x.exponent -= 2 * SCALE_BITS * scaled;
        window w = window_empty();
        flags |= window_add(&w, x, x, false, acc, alone);
        window_flush(&w, acc, alone);
    }
    return flags;
}

/* An accumulator that an item has to itself is cleared only if it is needed. Nothing is spilled
 * without a flag to show for it. */
#define CLEARS_ITS_OWN
static NOINLINE void clear_digits(LOCAL sb_acc *acc) {
    digits_clear(acc);
}

INLINE void prepare_to_spill(const state *s, const task *t) {
#ifdef ALONE
    if (!(s->flags & NOT_MINUS_ZERO)) clear_digits(t->acc);
#endif
}

INLINE uint32_t spill_expansion(const state *s, const task *t) {
    uint32_t flags = 0;
    UNROLLED (int k = 0; k < LEVELS; k++)
        flags |= spill_level(s->sum.level[k], k == 0 ? F64_SIGN : 0, s->scaled, t->acc, t->alone);
    return flags;
}

INLINE bool is_empty(expansion e) {
    vu bits = vd_bits(e.level[0]) ^ F64_SIGN;
    UNROLLED (int k = 1; k < LEVELS; k++)
        bits |= vd_bits(e.level[k]);
    return !vu_any(bits);
}

INLINE state start(const gpu_job *job) {
    return MAKE(state){expansion_empty(), 0, 0, 0};
}

INLINE double scale_to_the(int power) {
    return power > 0 ? SCALE : power < 0 ? 1 / SCALE : 1;
}

/* Notes the lanes in which that is inexact. */
INLINE vd times(vd x, double factor, double inverse, vu *lost) {
    *lost |= MASK(x * factor * inverse != x);
    return x * factor;
}

/* Gives what expansion_add does. */
INLINE vu add_terms(expansion *sum, const terms *in, uint32_t kept, int scaled) {
    vd all;
    if (LIKELY(presum(in, &all))) return expansion_add(sum, 0, all);
    const double factor = scale_to_the(scaled), inverse = scale_to_the(-scaled);
    vu lost = vu_set(0);
    UNROLLED (int k = 0; k < in->n; k += LANES) {
        vd x = terms_of(in, in->x, k, kept, -0.0);
        vd y = DOT ? terms_of(in, in->y, k, kept, 1) : vd_set(1);
        if (scaled && DOT)
            x = times(x, factor, inverse, &lost), y = times(y, factor, inverse, &lost);
        if (scaled && !DOT) x = times(x, factor * factor, inverse * inverse, &lost);
        if (DOT && !SHORT_PRODUCTS) {
            vpair p = two_product(x, y);
            lost |= product_is_tiny(x, y, p.hi) | expansion_add(sum, 0, p.hi);
            lost |= expansion_add(sum, 1, p.lo);
        } else {
            lost |= expansion_add(sum, 0, DOT ? x * y : x);
        }
    }
    return lost;
}

/* Down if every term is huge or 0, and up if every product is tiny. Floats never need it. */
INLINE int scale_that_suits(const terms *in, uint32_t kept) {
    if (SIZE < 8) return 0;
    vu not_huge = vu_set(0), not_tiny = vu_set(!DOT);
    UNROLLED (int k = 0; k < CHUNK; k += LANES) {
        const vd x = terms_of(in, in->x, k, kept, 0);
        const vd size = vd_abs(DOT ? x * terms_of(in, in->y, k, kept, 0) : x);
        not_huge |= MASK(size < 0x1p800) & MASK(size != 0), not_tiny |= MASK(size > 0x1p-800);
    }
    return !vu_any(not_tiny) ? 1 : vu_any(not_huge) ? 0 : -1;
}

/* Takes a chunk that has been turned down. */
INLINE void add_afresh(state *s, const task *t, const terms *in, uint32_t kept) {
    if (!is_empty(s->sum)) prepare_to_spill(s, t), s->flags |= spill_expansion(s, t);
    s->sum = expansion_empty();
    s->scaled = scale_that_suits(in, kept);
    if (s->scaled && !vu_any(add_terms(&s->sum, in, kept, s->scaled))) return;
    s->sum = expansion_empty(), s->scaled = 0;
    prepare_to_spill(s, t);
    UNROLLED (int k = 0; k < CHUNK; k++) {
        if (kept >> k & 1) s->flags |= spill_term(in->x[k], DOT ? in->y[k] : 0, t->acc, t->alone);
    }
}

INLINE bool add(state *s, const task *t, const terms *in) {
    const uint32_t kept = in->careful ? kept_numbers(in, t->job) : 0;
    const int scaled = SIZE == 8 && in->careful ? s->scaled : 0;
    expansion sum = s->sum;
    if (LIKELY(!vu_any(add_terms(&sum, in, kept, scaled)) && (SIZE < 8 || scaled == s->scaled))) {
        s->sum = sum;
    } else {
        if (!in->careful) return false;
        /* Beside an infinity or NaN, finite terms matter only to a row. */
        if (!ROWS) take_specials(&s->flags, in, kept);
        if (!ROWS && s->flags & SPECIALS) return true;
        add_afresh(s, t, in, kept);
    }
    s->count += in->careful ? count_ones(kept) : BATCH;
    return true;
}

INLINE state merge(state a, state b, const task *t) {
    state both = {a.sum, a.count + b.count, a.flags | b.flags, a.scaled};
    vu lost = vu_set(SIZE == 8 && a.scaled != b.scaled);
    UNROLLED (int k = 0; k < LEVELS; k++)
        lost |= expansion_add(&both.sum, k, b.sum.level[k]);
    if (UNLIKELY(vu_any(lost))) {
        both.sum = a.sum;
        both.flags |= spill_expansion(&b, t);
    }
    return both;
}

INLINE void prepare_to_share(state *s, const task *t) {}

INLINE void finish(state s, const task *t) {
    /* Rounding the digits is slow on a GPU, where one item has to do it. */
    const int scaled = SIZE == 8 ? s.scaled : 0;
    const bool may_round = !scaled || (result_type(t) == SB_F64 && !t->job->has_initial);
    if (LANES == 1 && !ROWS && may_round && (!s.flags || s.flags & SPECIALS)) {
        estimate sum = {s.sum.level[0], s.sum.level[1], vd_set(0)};
        if (LEVELS > 2) sum = estimate_add_low(sum, s.sum.level[LEVELS - 1]);
        if (store_sum(t, sum, scale_to_the(-scaled), s.flags & SPECIALS, s.count)) return;
    }
    prepare_to_spill(&s, t);
    s.flags |= spill_expansion(&s, t);
    store_digits(*t->job, t->control, t->out, t->place, t->acc, s.flags, s.count);
}

#include "gpu/kernels/skeleton.h"
