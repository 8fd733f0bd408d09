/* Variances, standard deviations and norms of floats and doubles, as estimates that nearly always
 * decide the rounding. Columns and short rows get one lane each. */
#include "arith/moments_round.h"
#include "cpu/kernels/float_blocks.h"
#include "cpu/kernels/lane_terms.h"
#include "cpu/kernels/moments.h"
#include "cpu/kernels/results.h"

enum {
    TALL_COLUMN = 48,  /* shorter ones are copied, and so read only once */
    LONGEST_ROW = 256, /* longer rows are better taken one at a time */
};

/* Result j alone, in every lane. */
INLINE moments panel_get(const sb_panel *panel, size_t j) {
    fields f;
    UNROLLED (int k = 0; k < FIELDS; k++)
        f.field[k] = vd_set(panel->moments[k][j]);
    return f.m;
}

INLINE void panel_put(sb_panel *panel, size_t j, moments m) {
    fields f = {m};
    UNROLLED (int k = 0; k < FIELDS; k++)
        panel->moments[k][j] = LANE(f.field[k], 0);
}

static void start(sb_panel *panel, const sb_job *job, size_t count) {
    (void)job;
    for (size_t j = 0; j < count + LANES - 1; j += LANES)
        moments_store(panel, j, moments_empty());
}

static void merge(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    for (size_t j = 0; j < count; j += LANES)
        moments_store(panel, j,
                      moments_merge(moments_load(panel, j), moments_load(other, from + j)));
}

/* ---- Blocks ---- */

enum { HEADROOM = 4 }; /* how much further than its guess a block may reach */

/* A plain sum loses at most depth 2^-53 of the sum of the sizes. For d that is below a third of
 * where the sum of a band starts. */
INLINE moments block_add(moments m, band b, band_frame f, vd count, double room, double depth,
                         moments_way way) {
    if (!way.rough) return band_close(m, b, f, count, room, depth, way.centred);
    vd zero = vd_set(0), slack = vd_set(depth * 0x1p-53);
    vd sizes = vd_select(MASK(b.squares.hi == 0), zero, f.sum);
    return moments_add(m, (estimate){b.sum.hi, zero, slack * sizes},
                       (estimate){b.squares.hi, zero, slack * b.squares.hi}, count, way.centred);
}

void ISA(sb_block_open)(moments *m, const range *guess, double room, bool centred, band_frame *f) {
    *m = moments_widen(*m, guess->low, guess->high, centred);
    *f = band_frame_of(*m, guess->low, guess->high, room);
    f->sum *= HEADROOM, f->squares *= HEADROOM * HEADROOM;
}

bool ISA(sb_block_close)(moments *m, const block_sums *b, const band_frame *f, double room,
                         double depth, moments_way way) {
    *m = moments_widen(*m, b->range.low, b->range.high, way.centred);
    band_frame needed = band_frame_of(*m, b->range.low, b->range.high, room);
    if (vu_any(MASK(needed.scale != f->scale) | MASK(needed.shift != f->shift) |
               (way.rough ? vu_set(0) : MASK(needed.sum > f->sum))))
        return false;
    *m = block_add(*m, b->sums, way.rough ? needed : *f, b->count, room, depth, way);
    return true;
}

/* ---- A lane for each result ---- */

/* Two chains take turns. `count` starts at n. */
INLINE band sum_band(const vd *term, size_t n, band_frame f, vd *count, bool centred, bool rough,
                     bool skips) {
    const vd one = vd_hidden_one();
    band b = band_start_as(f, rough), waiting = b;
    for (size_t i = 0; i < n; i++) {
        vd d = band_deviation(f, term[i]);
        if (skips) d = skip_gaps(d, vd_presence(NAN_GAPS, 0, term[i]), count);
        band next = waiting;
        waiting = band_add_as(b, d, one, centred, rough), b = next;
    }
    return band_join(band_stop_as(b, f, rough), band_stop_as(waiting, f, rough));
}

INLINE void add_band(sb_panel *panel, size_t first, const vd *term, size_t n, moments_way way) {
    range r = range_empty();
    for (size_t i = 0; i < n; i++)
        r = range_add(r, term[i]);
    const moments m = moments_widen(moments_load(panel, first), r.low, r.high, way.centred);
    const band_frame f = band_frame_of(m, r.low, r.high, room_for(n));
    vd count = vd_set((double)n);
    const band b = WITH_WAY(sum_band, way, term, n, f, &count);
    moments_store(panel, first, block_add(m, b, f, count, room_for(n), (double)n + 2, way));
}

/* The first `count` results of the tile. */
static NOINLINE void add_lanes(sb_panel *panel, const sb_tile *tile, size_t count,
                               moments_way way) {
    lane_terms in;
    for (size_t from = 0; from < tile->length; from += LONGEST_LANE) {
        const size_t n = min_size(LONGEST_LANE, tile->length - from);
        for (size_t first = 0; first < count;) {
            ISA(sb_lane_terms)(&in, tile, way.f32, first, count, from, n);
            for (size_t g = 0; g < in.groups; g++, first += LANES)
                add_band(panel, first, in.term + g * n, n, way);
        }
    }
}

/* ---- Runs ---- */

/* Terms `from` to `to` - 1 of a run that has a mask. */
static NOINLINE void add_sifted(moments *m, const float_run *r, size_t from, size_t to,
                                moments_way way) {
    _Alignas(64) float kept[STAGE];
    way.skips = false;
    for (size_t n; from < to; from += n) {
        n = min_size(STAGE, to - from);
        ISA(sb_moments_add_run)(m, kept, float_run_sift(kept, r, r->x, from, n), way);
    }
}

/* The rough norm of result j, as a dot of floats. Any range of floats has the same frame. */
static void add_squares(moments *m, const sb_job *job, const sb_tile *tile, size_t j,
                        moments_way way) {
    float_run run = float_run_of(job, tile, j);
    estimate squares = {vd_set(0), vd_set(0), vd_set(0)};
    size_t count = 0;
    run.y = run.x;
    for (size_t i = 0, n, terms; i < tile->length; i += n) {
        piece p;
        n = float_block_length(&run, i, tile->length);
        if (block_rough_f32(&run, i, n, &p, &terms)) {
            squares = estimate_merge(squares, (estimate){vd_set(p.hi), vd_set(0), vd_set(p.error)});
            count += terms;
        } else if (run.kind == MASK_GAPS) {
            add_sifted(m, &run, i, i + n, way);
        } else {
            ISA(sb_moments_add_run)(m, run.x + i, n, way);
        }
    }
    if (count == 0) return;
    *m = moments_add(moments_widen(*m, vd_set(-1), vd_set(1), false), moments_empty().sum, squares,
                     vd_set((double)count), false);
}

static void add_as(sb_panel *panel, const sb_job *job, const sb_tile *tile, bool rough) {
    moments_way way = {job->input == SB_F32, job->op != SB_NORM,
                       job->skip_nan || job->masked || tile->mask.bytes, rough};
    const bool as_dot = rough && !way.centred && !job->masked &&
                        (tile->mask.bytes || suits_split(job, tile->length));
    if (tile->step != 1 && (tile->mask.bytes || tile->length >= TALL_COLUMN)) {
        ISA(sb_moments_add_columns)(panel, tile, way);
        return;
    }
    size_t j = tile->mask.bytes ? 0 : lines_in_lanes(tile, LONGEST_ROW);
    if (j > 0) add_lanes(panel, tile, j, way);
    for (; j < tile->count; j++) {
        moments m = panel_get(panel, j);
        const void *x = float_at(tile->x, way.f32, (ptrdiff_t)j * tile->stride);
        as_dot ? add_squares(&m, job, tile, j, way)
               : ISA(sb_moments_add_run)(&m, x, tile->length, way);
        panel_put(panel, j, m);
    }
}

static void add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    add_as(panel, job, tile, false);
}

static void add_roughly(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    add_as(panel, job, tile, true);
}

/* ---- Results ---- */

vd ISA(sb_moments_round)(const moments *m, const sb_job *job, vu *decided) {
    return moments_round(*m, job->op, (double)job->ddof, job->result == SB_F32, decided);
}

static size_t finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                     uint16_t *undecided) {
    const bool to_float = job->result == SB_F32;
    size_t left = 0;
    for (size_t j = 0; j < count; j += LANES) {
        /* One result may have been stored as scalars, and loading those as a vector would stall. */
        moments m = count == 1 ? panel_get(panel, 0) : moments_load(panel, j);
        /* Fillers are NaN, so a term that was NaN has been skipped too. */
        vu had_nan =
            job->masked && !job->skip_nan ? MASK(m.count < vd_load(panel->present + j)) : vu_set(0);
        if (job->has_initial) {
            double initial = to_float ? f32_from_bits(job->initial) : f64_from_bits(job->initial);
            m = moments_add_one(m, vd_set(initial), job->op != SB_NORM);
        }
        m.squares.hi = vd_select(had_nan, vd_set(f64_from_bits(F64_NAN)), m.squares.hi);
        vu decided;
        results_store_as(out, j, count, ISA(sb_moments_round)(&m, job, &decided), to_float);
        left = results_list(undecided, left, j, count, decided);
    }
    return left;
}

const sb_reducer ISA(sb_moments_estimate) = {MOMENTS_WIDTH, true, start, add, merge, finish, NULL};
const sb_reducer ISA(sb_rough_moments) = {MOMENTS_WIDTH, true,   start, add_roughly,
                                          merge,         finish, NULL};
