/* Reads an item's share of a result's terms, and hands them to the reducer (reducer.h). */
#ifndef SB_GPU_KERNELS_WALK_H
#define SB_GPU_KERNELS_WALK_H

enum { DEPTH = BATCH / CHUNK, PREFETCH_BYTES = 4096 };

typedef struct {
    const GLOBAL element *x, *y;
    const GLOBAL uint8_t *mask;
} inputs;

/* DEPTH whole chunks, `jump` terms apart. */
INLINE void load_batch(element *to, const GLOBAL element *base, int64_t first, int64_t stride,
                       int64_t jump, bool dense) {
    UNROLLED (int d = 0; d < DEPTH; d++) {
        load_chunk(to + d * CHUNK, base, first + d * jump * stride, stride, WHOLE_CHUNK, dense,
                   false);
#if LIKE_CPU
        if (dense && d * CHUNK * SIZE % 64 == 0)
            PREFETCH(base + first + d * jump + PREFETCH_BYTES / SIZE);
#endif
    }
}

/* The chunk that starts at term i of the run at `at`, and may hang over either end. */
INLINE void add_chunk(state *s, const task *t, const reduce_params *p, inputs in, gpu_axis at,
                      int64_t i, bool dense) {
    const uint32_t all = WHOLE_CHUNK;
    uint32_t kept = first_bits(p->inner.n - i) & (i < 0 ? all << -i : all);
    bool whole = dense && kept == all;
    at = axis_advance(at, p->inner, i);
    if (p->masked) kept = apply_mask(kept, in.mask, p->mask_twist, at.mask, p->inner.mask);
    element x[CHUNK], y[CHUNK];
    load_chunk(x, in.x, at.x, p->inner.x, kept, whole, p->swap_x);
    if (DOT) load_chunk(y, in.y, at.y, p->inner.y, kept, whole, p->swap_y);
    const terms some = {x, y, CHUNK, true, kept, at.out, p->inner.out, 0, 0};
    add(s, t, &some);
}

INLINE bool add_batch(state *s, const task *t, const reduce_params *p, inputs in, gpu_axis at,
                      int64_t i, int64_t jump, bool dense) {
    at = axis_advance(at, p->inner, i);
    element x[BATCH], y[BATCH];
    if (dense) {
        load_batch(x, in.x, at.x, 1, jump, true);
        if (DOT) load_batch(y, in.y, at.y, 1, jump, true);
    } else {
        load_batch(x, in.x, at.x, p->inner.x, jump, false);
        if (DOT) load_batch(y, in.y, at.y, p->inner.y, jump, false);
    }
    element there[QUICKLY_MASKED ? BATCH : 1];
    uint32_t kept = 0;
    if (MASKED_BY_BITS)
        kept = (uint32_t)mask_word(in.mask, p->mask_twist, at.mask, p->inner.mask, BATCH);
    if (QUICKLY_MASKED && !MASKED_BY_BITS)
        spread_mask(there, in.mask, p->mask_twist, at.mask, p->inner.mask, jump * p->inner.mask,
                    DEPTH);
    const terms batch = {x,
                         y,
                         BATCH,
                         false,
                         kept,
                         at.out,
                         p->inner.out,
                         jump * p->inner.out,
                         QUICKLY_MASKED ? there : 0};
    return add(s, t, &batch);
}

INLINE void walk_run(state *s, const task *t, const reduce_params *p, inputs in, gpu_axis at,
                     uint32_t me) {
    /* Chunks start where memory is aligned, so the first may start before the run does. */
    int lead = misalignment(in.x + at.x);
    bool dense = p->dense && (!DOT || lead == misalignment(in.y + at.y));
    if (FORM == FORM_SHORT) dense &= lead == 0;
    if (!dense || FORM == FORM_SHORT) lead = 0;
    share chunks = share_of((p->inner.n + lead + CHUNK - 1) / CHUNK, me, p->along);
    int64_t i = chunks.from * CHUNK - lead, jump = chunks.step * CHUNK;
    int64_t end = chunks.to * CHUNK - lead < p->inner.n ? chunks.to * CHUNK - lead : p->inner.n;
    int64_t last_batch = (p->masked && !QUICKLY_MASKED) || p->swap_x || p->swap_y
                             ? -1
                             : end - (DEPTH - 1) * jump - CHUNK;
    /* With a loop of batches inside this one, an item of a GPU that left it would wait until its
     * neighbours had finished, and then go on alone. */
    for (; i < end; i += DEPTH * jump) {
        if (LIKELY(i >= 0 && i <= last_batch && add_batch(s, t, p, in, at, i, jump, dense)))
            continue;
        NOT_UNROLLED (int d = 0; d < DEPTH && i + d * jump < end; d++)
            add_chunk(s, t, p, in, at, i + d * jump, dense);
    }
}

/* `at` is the result's first term, and `me` the item's number among all that work on it. */
INLINE void walk(state *s, const task *t, const reduce_params *p, inputs in, gpu_axis at,
                 uint32_t me) {
    uint32_t set = me < p->along ? 0 : me / p->along; // NOLINT(clang-analyzer-core.DivideZero)
    if (set >= p->across) return;
    share runs = share_of((int64_t)p->runs, set, p->across);
    at.out = 0;
    for (int64_t run = runs.from; run < runs.to; run += runs.step) {
        walk_run(
            s, t, p, in,
            axes_advance(at, t->control->axis + p->outer_kept, p->outer_reduced, (uint64_t)run),
            me - set * p->along);
    }
}

/* Points `t` at a result, and gives its first term. */
INLINE gpu_axis find_result(task *t, const reduce_params *p, uint64_t result) {
    gpu_axis at = locate(p->at, t->control->axis, p->outer_kept, p->lane, result);
    t->place = at.out;
    t->number = result;
    return at;
}

/* The same values, of which the compiler now knows those that FORM fixes. */
INLINE reduce_params in_form(reduce_params p) {
    if (FORM != FORM_ANY || GAPS)
        p.masked = QUICKLY_MASKED, p.job.skip_nan = (GAPS & GAPS_OF_NANS) != 0;
    if (FORM == FORM_ANY) return p;
    if (!STACKED) p.outer_kept = 0;
    p.outer_reduced = p.swap_x = p.swap_y = p.retry = 0;
    p.job.has_initial = 0, p.job.op = FORM_OP, p.job.result = FORM_RESULT;
    p.runs = p.across = 1;
    p.columns = FORM == FORM_COLUMNS;
    if (FORM == FORM_RUNS || DENSE_ROWS) p.inner.x = p.inner.y = p.dense = 1;
    if (!LIKE_CPU && (FORM == FORM_COLUMNS || CHUNK * SIZE < 16)) p.dense = 0;
    if (FORM == FORM_SHORT) {
        p.inner.n = (int64_t)(p.job.length = BATCH / LANES);
        p.team = p.splits = p.along = p.bands = 1;
        p.phase = PHASE_BOTH;
    }
    return p;
}

#ifdef SEGMENTS
#define OFFSETS_ARGUMENT const GLOBAL char *offsets,
#else
#define OFFSETS_ARGUMENT
#endif

#define REDUCE_ARGUMENTS                                                          \
    const GLOBAL element *x, const GLOBAL element *y, const GLOBAL uint8_t *mask, \
        GLOBAL char *out, GLOBAL gpu_control *control, GLOBAL int64_t *zeroed,    \
        GLOBAL char *partials, OFFSETS_ARGUMENT const reduce_params given

#endif
