/* Prefix sums of floats on a CPU, with a line in each lane: for columns, and for short rows. There
 * are no swapped bytes, and only what GAPS says is left out. A line that is not
 * decided is done again at once, in integers. */
#include "gpu/kernels/doubles.h"

#include "arith/running.h"
#include "gpu/kernels/across.h"

enum { SETS = CPU_WIDTH / LANES };

typedef struct {
    estimate finite;
    vd specials; /* the sum of the other terms */
    vu sure;     /* of every prefix so far */
    vu any;      /* all ones once there has been a term */
} lines;

/* The `kept` lanes of the terms at `at`, with -0 in the gaps. Notes the others in *any. */
INLINE vd without_gaps(const element *terms, const GLOBAL uint8_t *mask, const scan_params *p,
                       gpu_axis at, uint32_t kept, vu *any) {
    const vd x = doubles_of(terms);
    vu there = vu_set(UINT64_MAX);
    if (QUICKLY_MASKED)
        there = lanes_kept(apply_mask(kept, mask, p->mask_twist, at.mask, p->lane.mask), 0);
    if (GAPS & GAPS_OF_NANS) there &= ~vd_is_nan(x);
    *any |= there;
    return vd_select(there, x, vd_set(-0.0));
}

/* A sum of nothing is +0. */
INLINE vd as_prefix(vd sum, vu any) {
    return vd_from_bits(vd_bits(sum) & any);
}

INLINE void take(lines *s, vd x) {
    const vu finite = vd_is_finite(x);
    s->finite = estimate_add(s->finite, vd_select(finite, x, vd_set(0)));
    s->specials += vd_select(finite, vd_set(0), x);
}

INLINE void deliver(lines *s, GLOBAL element *out, int64_t apart, uint32_t kept) {
    vu decided;
    const vd rounded = estimate_round(s->finite, SIZE == 4, &decided);
    const vu special = MASK(s->specials != 0);
    s->sure &= decided | special;
    element prefix[CHUNK] = {0};
    floats_store(prefix, vd_select(special, s->specials, as_prefix(rounded, s->any)));
    make_nans_canonical(prefix);
    store_chunk(out, apart, prefix, kept, kept == WHOLE_CHUNK && apart == 1);
}

INLINE lines start(const scan_params *p) {
    lines s = {MAKE(estimate){vd_set(-0.0), vd_set(0), vd_set(0)}, vd_set(0), vu_set(UINT64_MAX),
               vu_set(p->job.has_initial ? UINT64_MAX : 0)};
    if (p->job.has_initial) take(&s, initial_value(&p->job));
    return s;
}

INLINE void step(lines *s, const GLOBAL element *x, const GLOBAL uint8_t *mask, GLOBAL element *out,
                 const scan_params *p, int64_t line, int64_t i) {
    const gpu_axis at = axis_advance(axis_advance(p->at, p->lane, line), p->inner, i);
    const uint32_t kept = first_bits(p->lane.n - line);
    element terms[CHUNK];
    load_chunk(terms, x, at.x, p->lane.x, kept, kept == WHOLE_CHUNK && p->lane.x == 1, false);
    lines shown = *s;
    take(s, without_gaps(terms, mask, p, at, kept, &s->any));
    if (!p->exclusive) shown = *s;
    deliver(&shown, out + at.out, p->lane.out, kept);
    s->sure = shown.sure;
}

/* n terms from term i on, of LANES lines that have four terms from there, whose prefixes it may
 * overwrite. False, with nothing changed, unless two doubles hold every sum exactly; for floats,
 * one. */
INLINE bool step_quickly(lines *s, const GLOBAL element *x, const GLOBAL uint8_t *mask,
                         GLOBAL element *out, const scan_params *p, int64_t line, int64_t i,
                         int n) {
    const gpu_axis at = axis_advance(axis_advance(p->at, p->lane, line), p->inner, i);
    element terms[4 * LANES];
    load_across(terms, x, at.x, p->lane.x, p->inner.x, 4);
    estimate sum = s->finite;
    vu any = s->any;
    vd prefix = as_prefix(round_pair(sum.hi, sum.lo, false), any);
    vu doubts = vd_bits(s->specials) | (SIZE == 4 ? vd_bits(sum.lo) : vu_set(0));
    UNROLLED (int k = 0; k < 4; k++) {
        const vd term = k < n ? without_gaps(terms + k * LANES, mask, p,
                                             axis_advance(at, p->inner, k), WHOLE_CHUNK, &any)
                              : vd_set(-0.0),
                 before = prefix;
        if (SIZE == 4) {
            const vpair next = two_sum(sum.hi, term);
            prefix = sum.hi = next.hi, doubts |= vd_bits(next.lo) << 1;
        } else {
            sum = estimate_add(sum, term), prefix = round_pair(sum.hi, sum.lo, false);
        }
        if (GAPS) prefix = as_prefix(prefix, any);
        floats_store(terms + k * LANES, p->exclusive ? before : prefix);
    }
    if (UNLIKELY(vu_any(doubts | vd_bits(sum.error)))) return false;
    store_four_across(out + at.out, p->lane.out, p->inner.out, terms);
    s->finite = sum, s->any = any;
    return true;
}

static NOINLINE void scan_exactly(const GLOBAL element *x, const GLOBAL uint8_t *mask,
                                  GLOBAL element *out, gpu_axis inner, int64_t first_bit,
                                  uint32_t twist, gpu_job job, bool exclusive) {
    running_sum sum;
    running_clear(&sum);
    uint32_t seen = 0;
    if (job.has_initial) running_take(&sum, &seen, number_of(INPUT_TYPE, job.initial), false);
    for (int64_t i = 0; i < inner.n; i++) {
        const number term = number_of(INPUT_TYPE, x[i * inner.x]);
        const bool there =
            !(GAPS & GAPS_OF_NANS && term.nan) &&
            (!QUICKLY_MASKED || apply_mask(1, mask, twist, first_bit + i * inner.mask, 0));
        if (there && !exclusive) running_take(&sum, &seen, term, false);
        out[i * inner.out] = (element)running_result(&sum, seen, format_of(INPUT_TYPE));
        if (there && exclusive) running_take(&sum, &seen, term, false);
    }
}

KERNEL void run(const GLOBAL element *x, const GLOBAL uint8_t *mask, GLOBAL element *out,
                GLOBAL gpu_control *control, GLOBAL char *partials, const scan_params given) {
    const share blocks = my_share(given.blocks);
    scan_params p = given;
    for (int64_t block = blocks.from; block < blocks.to; block++) {
        const int64_t first = first_line_of(&given, control, block, &p.at);
        const int64_t left = (p.lane.n - first + LANES - 1) / LANES,
                      sets = left < SETS ? left : SETS;
        lines states[SETS];
        for (int set = 0; set < sets; set++)
            states[set] = start(&p);
        /* The odd terms come first, so that each step can read and write four. */
        for (int64_t i = 0, n = (p.inner.n - 1) % 4 + 1; i < p.inner.n; i += n, n = 4) {
            NOT_UNROLLED (int set = 0; set < sets; set++) {
                const int64_t line = first + set * LANES;
                if (p.inner.n >= 4 && line + LANES <= p.lane.n &&
                    step_quickly(&states[set], x, mask, out, &p, line, i, (int)n))
                    continue;
                NOT_UNROLLED (int k = 0; k < n; k++)
                    step(&states[set], x, mask, out, &p, line, i + k);
            }
        }
        for (int set = 0; set < sets; set++) {
            if (LIKELY(!vu_any(~states[set].sure))) continue;
            const int64_t line = first + set * LANES;
            const uint32_t unsure = ~bits_of_lanes(states[set].sure) & first_bits(p.lane.n - line);
            NOT_UNROLLED (int k = 0; k < LANES; k++) {
                const gpu_axis at = axis_advance(p.at, p.lane, line + k);
                if (unsure >> k & 1)
                    scan_exactly(x + at.x, mask, out + at.out, p.inner, at.mask, p.mask_twist,
                                 p.job, p.exclusive);
            }
        }
    }
}
