/* The first kernel for many segments, which takes those of LIST_SHORT: an item takes one at a time,
 * or on a CPU one in each lane, and shares nothing. */
#ifndef SB_GPU_KERNELS_SKELETON_SHORT_SEGMENTS_H
#define SB_GPU_KERNELS_SKELETON_SHORT_SEGMENTS_H

#include "gpu/kernels/side_by_side.h"
#include "gpu/kernels/walk_segments.h"

#if LANES > 1 && defined(LANE_WISE)
typedef char a_batch_is_whole_transposed_loads[BATCH_TERMS % 4 == 0 ? 1 : -1];

/* BATCH_TERMS terms of each lane, or of the segments that follow its own. */
INLINE void load_each(element *to, const GLOBAL element *base, const int64_t *first,
                      int64_t stride) {
    chunk c[BATCH_TERMS];
    if (stride == 1) {
        UNROLLED (int i = 0; i < BATCH_TERMS; i += 4)
            load_transposed(c + i, base + i, first);
    } else {
        UNROLLED (int k = 0; k < BATCH; k++)
            c[k / LANES][k % LANES] = load_one(base + first[k % LANES] + k / LANES * stride);
    }
    UNROLLED (int i = 0; i < BATCH_TERMS; i++)
        put_chunk(to + i * LANES, c[i]);
}

/* Gives a bit for each of the LANES segments from `first` that it has stored. */
INLINE uint32_t take_lanes(const task *t, const reduce_params *p, inputs in,
                           const GLOBAL char *offsets, uint64_t first) {
    if (first + LANES > p->outputs) return 0;
    uint64_t from[LANES], to[LANES], longest = 0;
    offsets_from(from, offsets, p, first, LANES);
    offsets_from(to, offsets, p, first + 1, LANES);
    const vu length = lanes_load(to) - lanes_load(from);
    const vu taken = MASK(length <= p->segments.list[LIST_SHORT].longest), count = length & taken;
    int64_t x_at[LANES], y_at[LANES];
    UNROLLED (int k = 0; k < LANES; k++) {
        longest = max(longest, count[k]);
        x_at[k] = (int64_t)from[k] * p->inner.x, y_at[k] = (int64_t)from[k] * p->inner.y;
    }
    if (from[LANES - 1] + longest + BATCH_TERMS > p->job.length) return 0;
    state s = start(t->job);
    const chunk lengths = __builtin_convertvector(count, chunk);
    NOT_UNROLLED (uint64_t i = 0; i < longest; i += BATCH_TERMS) {
        const gpu_axis at = axis_advance(p->at, p->inner, (int64_t)i);
        element x[BATCH], y[BATCH], there[BATCH];
        load_each(x, in.x + at.x, x_at, p->inner.x);
        if (DOT) load_each(y, in.y + at.y, y_at, p->inner.y);
        UNROLLED (int k = 0; k < BATCH_TERMS; k++) {
            const chunk has_one = lengths > (element)(i + k) ? (chunk)1 : (chunk)0;
            put_chunk(there + k * LANES, has_one);
        }
        const terms some = {x, y, BATCH, false, 0, 0, 0, 0, there};
        if (!add(&s, t, &some)) return 0;
    }
    const int64_t place = p->at.out + (int64_t)first * p->lane.out;
    return store_across(s, t, p, place, lanes_to_double(count), taken);
}
#else
#define take_lanes(t, p, in, offsets, first) 0
#endif

KERNEL void run(REDUCE_ARGUMENTS) {
    const reduce_params p = in_form(given);
    if (((const GLOBAL gpu_counts *)partials)->bad) return;
    const inputs in = {x, y, mask};
    task t = {&p.job, control, out, 0, 0, 0, p.serial, 0, true};
    const share mine = my_share((p.outputs + LANES - 1) / LANES);
    NOT_UNROLLED (int64_t set = mine.from; set < mine.to; set += mine.step) {
        uint64_t j = (uint64_t)set * LANES;
        uint32_t left = ~take_lanes(&t, &p, in, offsets, j) & ((1U << LANES) - 1);
        NOT_UNROLLED (; left && j < p.outputs; left >>= 1, j++) {
            if (!(left & 1)) continue;
            const extent e = segment_at(offsets, &p, j);
            if (e.to - e.from > p.segments.list[LIST_SHORT].longest) continue;
            find_result(&t, &p, j);
            state s = start(&p.job);
            walk_segment(&s, &t, &p, in, e, 0, UINT64_MAX, 0, 1);
            finish(s, &t);
        }
    }
}

#endif
