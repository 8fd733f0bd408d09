/* On a CPU, gives each lane a result of its own, so that columns are read as they lie, and short
 * rows share the cost of rounding.
 *
 * take_side_by_side gives a bit for each result of the block that it has dealt with. */
#ifndef SB_GPU_KERNELS_SIDE_BY_SIDE_H
#define SB_GPU_KERNELS_SIDE_BY_SIDE_H

#if defined(LANE_WISE) && LANES > 1
#include "gpu/kernels/across.h"

enum { SETS = CPU_WIDTH / LANES, BATCH_TERMS = BATCH / LANES };

/* n terms of each lane: a batch, four, or carefully one. */
INLINE bool add_across(state *s, const task *t, const reduce_params *p, inputs in, gpu_axis at,
                       int n, bool careful) {
    element x[BATCH], y[BATCH];
    load_across(x, in.x, at.x, p->lane.x, p->inner.x, n);
    if (DOT) load_across(y, in.y, at.y, p->lane.y, p->inner.y, n);
    element there[QUICKLY_MASKED ? BATCH : 1];
    uint32_t kept = WHOLE_CHUNK;
    if (p->masked && careful)
        kept = apply_mask(kept, in.mask, p->mask_twist, at.mask, p->lane.mask);
    if (QUICKLY_MASKED && FORM == FORM_SHORT && n <= 8 * SIZE && p->inner.mask == 1) {
        spread_rows(there, in.mask, p->mask_twist, at.mask, p->lane.mask, n);
    } else if (QUICKLY_MASKED && !careful) {
        spread_mask(there, in.mask, p->mask_twist, at.mask, p->lane.mask, p->inner.mask, n);
    }
    const terms some = {x, y, n * LANES, careful, kept, 0, 0, 0, QUICKLY_MASKED ? there : 0};
    return add(s, t, &some);
}

/* Stores every lane, and gives a bit for each `wanted` one that is right. */
INLINE uint32_t store_across(state s, const task *t, const reduce_params *p, int64_t first,
                             vd count, vu wanted) {
    vu decided;
    const vd rounded = round_lanes(s, count, t->job, &decided);
    float narrow[LANES];
    vd_narrow(narrow, rounded);
    UNROLLED (int k = 0; k < LANES; k++) {
        const int64_t place = first + k * p->lane.out;
        /* A device may narrow a NaN to any other. */
        const uint64_t bits = isnan(narrow[k]) ? format_of(SB_F32).nan : f32_bits(narrow[k]);
        if (result_type(t) == SB_F32) store_element(t->out, place, 4, bits);
        if (result_type(t) == SB_F64) store_element(t->out, place, 8, f64_bits(LANE(rounded, k)));
    }
    return LIKELY(!vu_any(~(decided & wanted))) ? WHOLE_CHUNK : bits_of_lanes(decided & wanted);
}

/* Those that are not `stored`, to the next reducer. */
INLINE void leave_lanes(task t, const reduce_params *p, uint64_t first, uint32_t stored) {
    NOT_UNROLLED (int k = 0; k < LANES; k++) {
        find_result(&t, p, first + k);
        if (!(stored >> k & 1)) leave_undecided(&t);
    }
}

/* Even a kernel of no form then takes lines that are shorter than a batch, a term at a time. */
#ifdef DEAR_TO_MERGE
#define suits_lanes(p) ((p)->job.length - 1 < BATCH && !(p)->swap_x)
#endif

INLINE uint64_t take_side_by_side(const task *t, const reduce_params *p, inputs in, const block *b,
                                  GLOBAL char *partials) {
    if (p->splits > 1) return 0;
    const int64_t length = FORM == FORM_ANY ? (int64_t)p->job.length : p->inner.n;
    const gpu_axis first = locate(p->at, t->control->axis, p->outer_kept, p->lane, b->first);
    /* The last set may overlap the one before. */
    const int last = (int)b->count - LANES, sets = last < 0 ? 0 : (last + 2 * LANES - 1) / LANES;
    state states[SETS];
    uint32_t failed = 0;
    uint64_t done = 0;
    for (int64_t i = 0, n; i < length; i += n) {
        const int64_t left = FORM == FORM_SHORT ? BATCH_TERMS : FORM == FORM_ANY ? 1 : length - i;
        const gpu_axis row = locate(first, t->control->axis + p->outer_kept, p->outer_reduced,
                                    p->inner, (uint64_t)i);
        n = left >= BATCH_TERMS ? BATCH_TERMS : left >= 4 ? 4 : 1;
        NOT_UNROLLED (int set = 0; set < sets; set++) {
            const int slot = set * LANES < last ? set * LANES : last;
            const gpu_axis at = axis_advance(first, p->lane, slot);
            const gpu_axis from = axis_advance(row, p->lane, slot);
            state s = i == 0 ? start(t->job) : states[set];
            const bool added = n == BATCH_TERMS ? add_across(&s, t, p, in, from, BATCH_TERMS, false)
                               : BATCH_TERMS > 4 && n == 4
                                   ? add_across(&s, t, p, in, from, 4, false)
                                   : add_across(&s, t, p, in, from, 1, true);
            failed |= (uint32_t)!added << set;
            if (i + n < length) {
                states[set] = s;
            } else if (!(failed >> set & 1)) {
                const vd count = vd_set((double)p->job.length);
                const uint32_t stored = store_across(s, t, p, at.out, count, vu_set(UINT64_MAX));
                if (UNLIKELY(stored != WHOLE_CHUNK)) leave_lanes(*t, p, b->first + slot, stored);
                done |= (uint64_t)WHOLE_CHUNK << slot;
            }
        }
    }
    return done;
}

#elif LANES == 1 && !defined(ACCUMULATORS)
#ifndef EACH_SLOT
#define EACH_SLOT for
#endif

/* It is the compiler that makes lanes of these. */
INLINE uint64_t take_side_by_side(task *t, const reduce_params *p, inputs in, const block *b,
                                  GLOBAL char *partials) {
    if (FORM == FORM_SHORT || p->phase == PHASE_MERGE) return 0;
    state states[CPU_WIDTH];
    for (uint32_t slot = 0; slot < b->count; slot++)
        states[slot] = start(t->job);
    gpu_axis first = find_result(t, p, b->first);
    first.out = 0;
    const share rows = share_of(p->inner.n, b->split, p->splits);
    for (int64_t i = rows.from; i < rows.to; i++) {
        const gpu_axis at = axis_advance(first, p->inner, i);
        const uint64_t kept =
            QUICKLY_MASKED ? mask_word(in.mask, p->mask_twist, at.mask, p->lane.mask, (int)b->count)
                           : UINT64_MAX;
        EACH_SLOT (uint32_t slot = 0; slot < b->count; slot++) {
            const element x = in.x[at.x + slot], y = DOT ? in.y[at.y + slot * p->lane.y] : 0;
            const terms one = {&x, &y, 1, true, (uint32_t)(kept >> slot & 1), at.out, 0, 0, 0};
            add(&states[slot], t, &one);
        }
    }
    for (uint32_t slot = 0; slot < b->count; slot++) {
        find_result(t, p, b->first + slot);
        if (p->splits > 1) parts_of(partials, t, p)[b->split] = states[slot];
        if (p->splits == 1) finish(states[slot], t);
    }
    return UINT64_MAX;
}

#else
#define take_side_by_side(t, p, in, b, partials) 0
#endif

#ifndef suits_lanes
#define suits_lanes(p) false
#endif

/* The same for a block that may reach into several tables of a stack. */
INLINE uint64_t take_by_tables(task *t, const reduce_params *p, inputs in, const block *b,
                               GLOBAL char *partials) {
    if (FORM == FORM_ANY && !suits_lanes(p)) return 0;
    if (FORM != FORM_ANY && !STACKED) return take_side_by_side(t, p, in, b, partials);
    uint64_t done = 0;
    block part = *b;
    for (uint32_t slot = 0; slot < b->count; slot += part.count) {
        part.first = b->first + slot;
        const uint64_t left = (uint64_t)p->lane.n - part.first % (uint64_t)p->lane.n;
        part.count = left < b->count - slot ? (uint32_t)left : b->count - slot;
        const uint64_t taken = take_side_by_side(t, p, in, &part, partials);
        done |= (taken & UINT64_MAX >> (64 - part.count)) << slot;
    }
    return done;
}

#endif
