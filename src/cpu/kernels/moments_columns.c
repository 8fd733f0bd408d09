/* The sums of a variance or a norm down tall columns, a lane for each. As along a run, a block of
 * rows is read once in frames that suit the block before, and again only where they do not suit it.
 * The bands stay open for the whole block, so each few rows cost little more than their terms. */
#include "cpu/kernels/moments.h"

enum { GROUPS = (MOMENTS_WIDTH + LANES - 1) / LANES, BLOCK_ROWS = 512, SAMPLE_ROWS = 16 };

/* LANES neighbouring columns. */
typedef struct {
    block_sums sums;
    band_frame frame;
} group;

/* The groups that have yet to take in the block. */
typedef struct {
    group group[GROUPS];
    uint16_t index[GROUPS];
    size_t count;
} pending;

/* `left` columns remain at x. */
INLINE void add_rows(group *g, const char *x, size_t left, size_t rows, ptrdiff_t step,
                     ptrdiff_t ahead, bool f32, bool centred, bool rough, bool skips) {
    const vd one = vd_hidden_one();
    band b = g->sums.sums;
    range r = g->sums.range;
    vd count = g->sums.count;
    for (size_t i = 0; i < rows; i++, x += step) {
        prefetch(x, ahead);
        vd term = run_load(x, f32, 0, left, 1);
        vd d = rough && !centred ? term : band_deviation(g->frame, term);
        if (skips) d = skip_nans(d, term, &count);
        r = range_add(r, term);
        b = band_add_as(b, d, one, centred, rough);
    }
    g->sums.range = r, g->sums.sums.squares.hi = b.squares.hi;
    if (skips) g->sums.count = count;
    if (centred) g->sums.sums.sum.hi = b.sum.hi;
    if (!rough) g->sums.sums.squares.lo = b.squares.lo;
    if (!rough && centred) g->sums.sums.sum.lo = b.sum.lo, g->sums.sums.left = b.left;
}

/* A rough sum is of floats. */
INLINE void sum_block(pending *p, sb_tile t, size_t from, size_t to, bool floats, bool centred,
                      bool rough, bool skips) {
    const bool f32 = rough || floats;
    const size_t size = f32 ? 4 : 8, height = band_height(&t, size);
    const ptrdiff_t step = t.step * (ptrdiff_t)size;
    for (size_t rows; from < to; from += rows) {
        rows = min_size(height, to - from);
        const char *x = (const char *)t.x + (ptrdiff_t)from * step;
        const ptrdiff_t ahead = band_lookahead(&t, from, from + rows, size);
        for (size_t k = 0; k < p->count; k++) {
            const size_t first = (size_t)p->index[k] * LANES;
            add_rows(&p->group[p->index[k]], x + first * size, t.count - first, rows, step, ahead,
                     f32, centred, rough, skips);
        }
    }
}

static void add_block(sb_panel *panel, pending *p, const sb_tile *tile, size_t from, size_t n,
                      moments_way way) {
    const double room = room_for(n);
    for (size_t k = 0; k < p->count; k++) {
        const size_t first = (size_t)p->index[k] * LANES;
        group *g = &p->group[p->index[k]];
        moments m = moments_load(panel, first);
        ISA(sb_block_open)(&m, &g->sums.range, room, way.centred, &g->frame);
        g->sums =
            (block_sums){band_start_as(g->frame, way.rough), range_empty(), vd_set((double)n)};
        moments_store(panel, first, m);
    }
    WITH_WAY(sum_block, way, p, *tile, from, from + n, way.f32);
    size_t left = 0;
    for (size_t k = 0; k < p->count; k++) {
        const size_t first = (size_t)p->index[k] * LANES;
        group *g = &p->group[p->index[k]];
        moments m = moments_load(panel, first);
        g->sums.sums = band_stop_as(g->sums.sums, g->frame, way.rough);
        if (!ISA(sb_block_close)(&m, &g->sums, &g->frame, room, (double)n + 2, way))
            p->index[left++] = p->index[k];
        moments_store(panel, first, m);
    }
    p->count = left;
}

void ISA(sb_moments_add_columns)(sb_panel *panel, const sb_tile *tile, moments_way way) {
    const size_t groups = (tile->count + LANES - 1) / LANES;
    pending p;
    for (size_t g = 0; g < groups; g++) {
        range sample = range_empty();
        for (size_t i = 0; i < min_size(SAMPLE_ROWS, tile->length); i++)
            sample = range_add(sample, tile_load(tile, tile->x, way.f32, g * LANES, i));
        p.group[g].sums.range = sample;
    }
    for (size_t from = 0; from < tile->length; from += BLOCK_ROWS) {
        for (p.count = 0; p.count < groups; p.count++)
            p.index[p.count] = (uint16_t)p.count;
        while (p.count > 0)
            add_block(panel, &p, tile, from, min_size(BLOCK_ROWS, tile->length - from), way);
    }
}
