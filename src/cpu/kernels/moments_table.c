/* Variances, standard deviations and norms down the columns of a table of up to 2^10 rows, in one
 * pass and with no ranges. What needs a scale or a centre is left to moments_estimate.c. */
#include "cpu/kernels/gaps.h"
#include "cpu/kernels/lane_terms.h"
#include "cpu/kernels/moments_lines.h"

enum { GROUPS = LANES_WIDTH / LANES, SAMPLE_ROWS = 8 };

/* LANES neighbouring columns. */
typedef struct {
    vpair sum, squares;
    vd count;
    vd centre; /* of floats */
    vd sum_start, squares_start;
} group;

/* Some rows of `count` columns. Distances are in bytes. */
typedef struct {
    const char *x;
    size_t count, rows;
    ptrdiff_t step, ahead;
    sb_tile_mask mask;
} strip;

/* Adds a strip to `ways` groups. */
INLINE void add_rows(group *g, size_t ways, strip s, bool f32, bool centred, gaps kind) {
    const vd one = vd_hidden_one();
    const size_t bytes = ways * LANES * (f32 ? 4 : 8);
    band b[4];
    vd count[4];
    UNROLLED (size_t c = 0; c < ways; c++)
        b[c] = (band){.sum = g[c].sum, .squares = g[c].squares}, count[c] = g[c].count;
    for (size_t i = 0; i < s.rows; i++, s.x += s.step) {
        const uint64_t bits = kind == MASK_GAPS ? mask_row(s.mask, i) : 0;
        UNROLLED (size_t k = 0; k < bytes; k += CACHE_LINE)
            prefetch(s.x + k, s.ahead);
        UNROLLED (size_t c = 0; c < ways; c++) {
            const vd term = run_load(s.x, f32, c * LANES, s.count, 0);
            const presence p = vd_presence(kind, bits >> c * LANES, term);
            vd d = f32 && centred ? term - g[c].centre : term;
            if (kind) d = vd_if_present(p, d, vd_set(0));
            if (kind) count[c] = vd_from_bits(count_present(p, false, vd_bits(count[c])));
            b[c] = band_add_as(b[c], d, one, centred, f32);
        }
    }
    UNROLLED (size_t c = 0; c < ways; c++) {
        g[c].squares.hi = b[c].squares.hi;
        if (kind && (centred || !f32)) g[c].count = count[c];
        if (centred) g[c].sum.hi = b[c].sum.hi;
        if (!f32) g[c].squares.lo = b[c].squares.lo;
        if (!f32 && centred) g[c].sum.lo = b[c].sum.lo;
    }
}

INLINE void add_table(group *g, sb_tile t, size_t height, bool f32, bool centred, gaps kind) {
    const size_t size = f32 ? 4 : 8;
    const size_t ways = centred && !f32 ? 2 : 4, width = ways * LANES;
    for (size_t from = 0; from < t.length; from += height) {
        const size_t rows = min_size(height, t.length - from);
        const ptrdiff_t step = t.step * (ptrdiff_t)size,
                        ahead = band_lookahead(&t, from, from + rows, size);
        const char *x = (const char *)t.x + (ptrdiff_t)from * step;
        if (kind == MASK_GAPS) prefetch_mask(&t, from + rows, rows);
#define STRIP(count) (strip){x + j * size, count, rows, step, ahead, mask_from(t.mask, j, from)}
        size_t j = 0;
        for (; j + width <= t.count; j += width)
            add_rows(g + j / LANES, ways, STRIP(width), f32, centred, kind);
        for (; j < t.count; j += LANES)
            add_rows(g + j / LANES, 1, STRIP(t.count - j), f32, centred, kind);
    }
}

INLINE size_t sample_row(const sb_tile *t, size_t k) {
    return k * (t->length - 1) / (SAMPLE_ROWS - 1);
}

/* For the columns of doubles from j on, from rows that are spread over the table, or from all of
 * a few, which leave nothing to allow for. Gaps may leave a column too few, so then it also takes
 * after its neighbours. */
INLINE vd guess_for(const sb_tile *t, size_t j, gaps kind) {
    vd squares = vd_set(0);
    if (t->length <= SAMPLE_ROWS) {
        for (size_t i = 0; i < t->length; i++) {
            const vd x = row_or(vd_set(0), t, j, i, false, kind);
            squares = vd_mul_add(x, x, squares);
        }
        return 2.5 * squares;
    }
    vd count = vd_set(0);
    UNROLLED (size_t k = 0; k < SAMPLE_ROWS; k++) {
        const vd x = row_or(vd_set(0), t, j, sample_row(t, k), false, kind);
        squares = vd_mul_add(x, x, squares);
        count += vd_select(MASK(x != 0), vd_set(1), vd_set(0));
    }
    if (kind) squares = vd_select(MASK(count < 4), vd_total(squares) * (2.0 / LANES), squares);
    return squares * (HEADROOM * (double)t->length / SAMPLE_ROWS);
}

/* A term of each column of floats, or 0 where a sample has none. */
INLINE vd centre_for(const sb_tile *t, size_t j, gaps kind) {
    vd centre = row_or(vd_set(0), t, j, 0, true, kind);
    for (size_t k = 1; kind && k < SAMPLE_ROWS; k++)
        centre = row_or(centre, t, j, sample_row(t, k), true, kind);
    return centre;
}

INLINE void sum_up(group *g, sb_tile t, const lines *all, bool f32, gaps kind) {
    const size_t height = tall_band_height(&t, f32 ? 4 : 8);
    for (size_t j = 0; j < t.count; j += LANES) {
        const band_frame f =
            f32 ? (band_frame){0} : hopeful_frame(guess_for(&t, j, kind), all->room);
        const band b = band_start(f);
        g[j / LANES] = (group){b.sum,
                               b.squares,
                               kind ? vd_set(0) : all->length,
                               f32 && all->centred ? centre_for(&t, j, kind) : vd_set(0),
                               f.sum,
                               f.squares};
    }
    all->centred ? add_table(g, t, height, f32, true, kind)
                 : add_table(g, t, height, f32, false, kind);
}

INLINE vd round_group(const group *g, const lines *all, bool f32, vu *decided) {
    const band b = band_stop((band){.sum = g->sum, .squares = g->squares},
                             (band_frame){.sum = g->sum_start, .squares = g->squares_start});
    if (f32) return round_plain_sums(b, g->count, all, decided);
    const vd value = round_hopefully(b, g->squares_start, g->count, all, decided);
    if (!all->skips) return value;
    const vu too_few = MASK(g->count <= (double)all->job->ddof);
    *decided |= too_few;
    return vd_select(too_few, vd_set(all->centred ? f64_from_bits(F64_NAN) : 0), value);
}

/* From the first vector of columns in which gaps leave something to go by. */
INLINE bool seems_to_suit(const sb_tile *t, const lines *all, gaps kind) {
    const vd nan = vd_set(__builtin_nan(""));
    for (size_t j = 0; j < t->count; j += LANES) {
        const vd first = row_or(nan, t, j, 0, false, kind),
                 last = row_or(nan, t, j, t->length - 1, false, kind);
        if (kind && !vu_any(~vd_is_nan(first + last))) continue;
        const vd guess = guess_for(t, j, kind);
        return looks_hopeful(kind ? vd_select(MASK(guess == 0), vd_set(1), guess) : guess, first,
                             last, all);
    }
    return t->length > SAMPLE_ROWS;
}

static size_t at_once(const sb_job *job, const sb_tile *tile, void *out, uint16_t *undecided) {
    const gaps kind = gaps_of(tile, job->skip_nan);
    const bool f32 = job->input == SB_F32;
    lines all = lines_of(job);
    all.skips = kind != NO_GAPS;
    sb_tile t = *tile;
    t.stride = 1;
    const bool hopeful = f32 || seems_to_suit(&t, &all, kind);
    group groups[GROUPS];
    if (hopeful)
        f32 ? WITH_GAPS(sum_up, kind, groups, t, &all, true)
            : WITH_GAPS(sum_up, kind, groups, t, &all, false);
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
