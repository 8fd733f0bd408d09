/* The sums of a variance or a norm down tall columns, a lane for each. As along a run, a block of
 * rows is read once in frames that suit the block before, and again only where they do not suit it.
 * The bands stay open for the whole block, so each few rows cost little more than their terms. */
#include "cpu/kernels/gaps.h"
#include "cpu/kernels/lane_terms.h"
#include "cpu/kernels/moments.h"

enum {
    GROUPS = (MOMENTS_WIDTH + LANES - 1) / LANES,
    BLOCK_ROWS = 512,
    SAMPLE_ROWS = 16,
    TALLEST = 64
};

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

/* x is in the first of `rows` rows of a full group. */
INLINE void add_rows(group *g, const char *x, size_t rows, ptrdiff_t step, ptrdiff_t ahead,
                     sb_tile_mask mask, bool f32, bool centred, bool rough, gaps kind) {
    const vd one = vd_hidden_one();
    band b = g->sums.sums;
    range r = g->sums.range;
    vd count = g->sums.count;
    _Pragma("GCC unroll 2") for (size_t i = 0; i < rows; i++, x += step) {
        prefetch(x, ahead);
        vd term = run_load(x, f32, 0, LANES, 0);
        vd d = rough && !centred ? term : band_deviation(g->frame, term);
        if (kind) {
            const presence p = vd_presence(kind, kind == MASK_GAPS ? mask_row(mask, i) : 0, term);
            d = skip_gaps(d, p, &count);
            if (kind == MASK_GAPS) term = vd_if_present(p, term, vd_set(__builtin_nan("")));
        }
        if (centred || !rough) r = range_add(r, term);
        b = band_add_as(b, d, one, centred, rough);
    }
    /* Of the range of floats, a rough norm needs only whether it is 0, finite or infinite. */
    if (rough && !centred) r = (range){vd_set(0), vd_raise(vd_set(0), b.squares.hi)};
    g->sums.range = r, g->sums.sums.squares.hi = b.squares.hi;
    if (kind) g->sums.count = count;
    if (centred) g->sums.sums.sum.hi = b.sum.hi;
    if (!rough) g->sums.sums.squares.lo = b.squares.lo;
    if (!rough && centred) g->sums.sums.sum.lo = b.sum.lo, g->sums.sums.left = b.left;
}

/* Rows of the last few columns, padded to a vector each. */
static NOINLINE void pad_rows(vu *padded, const sb_tile *t, bool f32, size_t from, size_t rows) {
    const size_t left = t->count % LANES;
    for (size_t i = 0; i < rows; i++) {
        const void *x =
            float_at(t->x, f32, (ptrdiff_t)(from + i) * t->step + (ptrdiff_t)(t->count - left));
        padded[i] = f32 ? (vu)vf_load_first(x, left, 1) : vd_bits(vd_load_first(x, left, 1));
    }
}

/* A rough sum is of floats. */
INLINE void sum_block(pending *p, const sb_tile *t, size_t from, size_t to, bool floats,
                      bool centred, bool rough, gaps kind) {
    const bool f32 = rough || floats;
    const size_t size = f32 ? 4 : 8, height = min_size(TALLEST, tall_band_height(t, size));
    const size_t full = t->count / LANES;
    const ptrdiff_t step = t->step * (ptrdiff_t)size;
    vu padded[TALLEST];
    for (size_t rows; from < to; from += rows) {
        rows = min_size(height, to - from);
        const char *x = (const char *)t->x + (ptrdiff_t)from * step;
        const ptrdiff_t ahead = band_lookahead(t, from, from + rows, size);
        if (kind == MASK_GAPS) prefetch_mask(t, from + rows, rows);
        if (p->index[p->count - 1] == full) pad_rows(padded, t, f32, from, rows);
        for (size_t k = 0; k < p->count; k++) {
            const size_t g = p->index[k];
            add_rows(&p->group[g], g < full ? x + g * LANES * size : (const char *)padded, rows,
                     g < full ? step : (ptrdiff_t)VECTOR_BYTES, ahead,
                     mask_from(t->mask, g * LANES, from), f32, centred, rough, kind);
        }
    }
}

INLINE void sum_block_as(pending *p, const sb_tile *t, size_t from, size_t to, bool floats,
                         bool centred, bool rough, bool skips) {
    skips && t->mask.bytes
        ? sum_block(p, t, from, to, floats, centred, rough, MASK_GAPS)
        : sum_block(p, t, from, to, floats, centred, rough, skips ? NAN_GAPS : NO_GAPS);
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
    WITH_WAY(sum_block_as, way, p, tile, from, from + n, way.f32);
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
            sample = range_add(sample, row_or(vd_set(__builtin_nan("")), tile, g * LANES, i,
                                              way.f32, gaps_of(tile, false)));
        p.group[g].sums.range = sample;
    }
    for (size_t from = 0; from < tile->length; from += BLOCK_ROWS) {
        for (p.count = 0; p.count < groups; p.count++)
            p.index[p.count] = (uint16_t)p.count;
        while (p.count > 0)
            add_block(panel, &p, tile, from, min_size(BLOCK_ROWS, tile->length - from), way);
    }
}
