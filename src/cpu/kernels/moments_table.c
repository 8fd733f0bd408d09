/* Variances, standard deviations and norms down the columns of a table of up to 2^10 rows, in one
 * pass and with no ranges. What needs a scale or a centre is left to moments_estimate.c. */
#include "cpu/kernels/lane_terms.h"
#include "cpu/kernels/moments_lines.h"

enum { GROUPS = LANES_WIDTH / LANES, SAMPLE_ROWS = 8 };

/* LANES neighbouring columns. */
typedef struct {
    vpair sum, squares;
    vd centre; /* of floats */
    vd sum_start, squares_start;
} group;

/* Adds some rows to `ways` groups, in which there are `count` columns. */
INLINE void add_rows(group *g, size_t ways, size_t count, const char *x, size_t rows,
                     ptrdiff_t step, ptrdiff_t ahead, bool f32, bool centred) {
    const vd one = vd_hidden_one();
    const size_t bytes = ways * LANES * (f32 ? 4 : 8);
    band b[4];
    UNROLLED (size_t c = 0; c < ways; c++)
        b[c] = (band){.sum = g[c].sum, .squares = g[c].squares};
    for (size_t i = 0; i < rows; i++, x += step) {
        UNROLLED (size_t k = 0; k < bytes; k += CACHE_LINE)
            prefetch(x + k, ahead);
        UNROLLED (size_t c = 0; c < ways; c++) {
            const vd term = run_load(x, f32, c * LANES, count, 0);
            b[c] = band_add_as(b[c], f32 && centred ? term - g[c].centre : term, one, centred, f32);
        }
    }
    UNROLLED (size_t c = 0; c < ways; c++) {
        g[c].squares.hi = b[c].squares.hi;
        if (centred) g[c].sum.hi = b[c].sum.hi;
        if (!f32) g[c].squares.lo = b[c].squares.lo;
        if (!f32 && centred) g[c].sum.lo = b[c].sum.lo;
    }
}

INLINE void add_table(group *g, sb_tile t, size_t height, bool f32, bool centred) {
    const size_t size = f32 ? 4 : 8;
    const size_t ways = centred && !f32 ? 2 : 4, strip = ways * LANES;
    const ptrdiff_t step = t.step * (ptrdiff_t)size;
    for (size_t from = 0, rows; from < t.length; from += rows) {
        rows = min_size(height, t.length - from);
        const char *x = (const char *)t.x + (ptrdiff_t)from * step;
        const ptrdiff_t ahead = band_lookahead(&t, from, from + rows, size);
        size_t j = 0;
        for (; j + strip <= t.count; j += strip)
            add_rows(g + j / LANES, ways, strip, x + j * size, rows, step, ahead, f32, centred);
        for (; j < t.count; j += LANES)
            add_rows(g + j / LANES, 1, t.count - j, x + j * size, rows, step, ahead, f32, centred);
    }
}

/* For the columns of doubles from j on, from rows that are spread over the table, or from all of
 * a few, which leave nothing to allow for. */
INLINE vd guess_for(const sb_tile *t, size_t j) {
    vd squares = vd_set(0);
    if (t->length <= SAMPLE_ROWS) {
        for (size_t i = 0; i < t->length; i++) {
            const vd x = tile_load(t, t->x, false, j, i);
            squares = vd_mul_add(x, x, squares);
        }
        return 2.5 * squares;
    }
    UNROLLED (size_t k = 0; k < SAMPLE_ROWS; k++) {
        const vd x = tile_load(t, t->x, false, j, k * (t->length - 1) / (SAMPLE_ROWS - 1));
        squares = vd_mul_add(x, x, squares);
    }
    return squares * (HEADROOM * (double)t->length / SAMPLE_ROWS);
}

INLINE void sum_up(group *g, sb_tile t, const lines *all, bool f32) {
    const size_t height = tall_band_height(&t, f32 ? 4 : 8);
    for (size_t j = 0; j < t.count; j += LANES) {
        const band_frame f = f32 ? (band_frame){0} : hopeful_frame(guess_for(&t, j), all->room);
        const band b = band_start(f);
        g[j / LANES] = (group){b.sum, b.squares, tile_load(&t, t.x, f32, j, 0), f.sum, f.squares};
    }
    all->centred ? add_table(g, t, height, f32, true) : add_table(g, t, height, f32, false);
}

INLINE vd round_group(const group *g, const lines *all, bool f32, vu *decided) {
    const band b = band_stop((band){.sum = g->sum, .squares = g->squares},
                             (band_frame){.sum = g->sum_start, .squares = g->squares_start});
    return f32 ? round_plain_sums(b, all->length, all, decided)
               : round_hopefully(b, g->squares_start, all, decided);
}

static size_t at_once(const sb_job *job, const sb_tile *tile, void *out, uint16_t *undecided) {
    const lines all = lines_of(job);
    const bool f32 = job->input == SB_F32;
    sb_tile t = *tile;
    t.stride = 1;
    const bool hopeful = f32 || looks_hopeful(guess_for(&t, 0), tile_load(&t, t.x, false, 0, 0),
                                              tile_load(&t, t.x, false, 0, t.length - 1), &all);
    group groups[GROUPS];
    if (hopeful) f32 ? sum_up(groups, t, &all, true) : sum_up(groups, t, &all, false);
    size_t left = 0;
    for (size_t j = 0; j < t.count; j += LANES) {
        vu decided = vu_set(0);
        vd value = hopeful ? round_group(&groups[j / LANES], &all, f32, &decided) : vd_set(0);
        results_store_as(out, j, t.count, value, f32);
        left = results_list(undecided, left, j, t.count, decided);
    }
    return left;
}

const sb_reducer ISA(sb_table_moments) = {
    .width = LANES_WIDTH, .takes_columns = true, .at_once = at_once};
