/* Sums, means and dots of floats and doubles, as estimates that nearly always decide the rounding.
 * A long run is summed block by block; columns and short rows get one lane each. */
#include "cpu/kernels/float_blocks.h"
#include "cpu/kernels/groups.h"
#include "cpu/kernels/results.h"
#include "cpu/kernels/wide_floats.h"
#include "lanes/floats.h"

/* From this many bytes on a second pass would come from memory, which costs more than proving the
 * first one exact. */
#define BEYOND_CACHE ((size_t)8 << 20)

/* Up to here a single result is quicker term by term than as a block. */
enum { LONGEST_SERIAL_RUN = 8 };

/* The count of a result that came too near overflow, and whose other terms were not all read. */
#define ABANDONED __builtin_inf()

typedef struct {
    estimate sum;
    vd special, count;
} state;

INLINE state state_empty(void) {
    return (state){{vd_set(-0.0), vd_set(0), vd_set(0)}, vd_set(0), vd_set(0)};
}

INLINE state state_load(const sb_panel *p, size_t j) {
    return (state){{vd_load(p->sum.hi + j), vd_load(p->sum.lo + j), vd_load(p->sum.error + j)},
                   vd_load(p->sum.special + j),
                   vd_load(p->sum.count + j)};
}

INLINE void state_store(sb_panel *p, size_t j, state s) {
    vd_store(p->sum.hi + j, s.sum.hi);
    vd_store(p->sum.lo + j, s.sum.lo);
    vd_store(p->sum.error + j, s.sum.error);
    vd_store(p->sum.special + j, s.special);
    vd_store(p->sum.count + j, s.count);
}

/* Result j alone, in every lane. */
INLINE state state_get(const sb_panel *p, size_t j) {
    return (state){{vd_set(p->sum.hi[j]), vd_set(p->sum.lo[j]), vd_set(p->sum.error[j])},
                   vd_set(p->sum.special[j]),
                   vd_set(p->sum.count[j])};
}

INLINE void state_put(sb_panel *p, size_t j, state s) {
    p->sum.hi[j] = LANE(s.sum.hi, 0);
    p->sum.lo[j] = LANE(s.sum.lo, 0);
    p->sum.error[j] = LANE(s.sum.error, 0);
    p->sum.special[j] = LANE(s.special, 0);
    p->sum.count[j] = LANE(s.count, 0);
}

INLINE state state_merge(state a, state b) {
    return (state){estimate_merge(a.sum, b.sum), a.special + b.special, a.count + b.count};
}

/* One term of any kind: x, or x y. Products of floats are exact as they are. */
INLINE state state_add(state s, vd x, vd y, bool dot, bool f32, bool skip_nan) {
    if (!dot) y = vd_set(1);
    vd counted = skip_nan ? vd_select(drop_nans(&x, &y), vd_set(0), vd_set(1)) : vd_set(1);
    estimate sum =
        dot && !f32 ? estimate_add_product(s.sum, x, y) : estimate_add(s.sum, dot ? x * y : x);
    return (state){sum, s.special + special_term(x, dot ? y : vd_set(1)), s.count + counted};
}

static void start(sb_panel *panel, const sb_job *job, size_t count) {
    state s = state_empty();
    /* 0 times -1 is -0 as doubles, but plain 0 as integers. */
    if (job->were_integers && job->length > 0) s.sum.hi = vd_set(0);
    for (size_t j = 0; j < count; j += FLOAT_LANES) {
        state_store(panel, j, s);
        state_store(panel, j + LANES, s);
    }
}

static void merge(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    for (size_t j = 0; j < count; j++) {
        state_put(panel, j, state_merge(state_get(panel, j), state_get(other, from + j)));
    }
}

/* ---- Runs ---- */

INLINE state state_of_piece(piece p, size_t terms) {
    return (state){{vd_set(p.hi), vd_set(p.lo), vd_set(p.error)}, vd_set(0), vd_set((double)terms)};
}

static NOINLINE state staged_block(const sb_job *job, const void *x, const void *y, size_t n,
                                   bool prove_exact, split_scale *scale) {
    _Alignas(64) double room[2][STAGE];
    staged block = ISA(sb_block_stage)(room, x, y, n, job->input == SB_F32, job->skip_nan);
    piece p;
    bool done = block.y ? ISA(sb_block_dot)(block.x, block.y, n, scale, &p)
                        : ISA(sb_block_sum)(block.x, n, prove_exact, scale, &p);
    if (done) return state_of_piece(p, block.terms);
    state s = state_of_piece((piece){0}, block.terms);
    s.special = vd_set(ISA(sb_block_specials)(block.x, block.y, n));
    if (LANE(s.special, 0) == 0) s.count = vd_set(ABANDONED);
    return s;
}

/* Where nothing is known of the terms, which are up to a STAGE if they are floats. */
INLINE state any_block(const sb_job *job, const void *x, const void *y, size_t n, bool prove_exact,
                       split_scale *scale) {
    piece p;
    return job->input == SB_F32 && !y && block_presum_f32(x, n, &p)
               ? state_of_piece(p, n)
               : staged_block(job, x, y, n, prove_exact, scale);
}

INLINE bool is_settled(state s) {
    return __builtin_isnan(LANE(s.special, 0)) || LANE(s.count, 0) == ABANDONED;
}

static state add_run(state s, const sb_job *job, const void *x, const void *y, size_t length) {
    const bool f32 = job->input == SB_F32;
    bool exact_pays = length <= SHORT_RUN || job->length >= BEYOND_CACHE / type_size(job->input);
    split_scale scale = {0};
    for (size_t i = 0, n; i < length && !is_settled(s); i += n) {
        const void *xi = float_at(x, f32, (ptrdiff_t)i), *yi = partner_at(y, f32, (ptrdiff_t)i);
        n = block_length(xi, length - i, f32, job->skip_nan);
        s = state_merge(s,
                        any_block(job, xi, yi, n, exact_pays && LANE(s.sum.error, 0) == 0, &scale));
    }
    return s;
}

/* Terms `from` to `to` - 1 of a run that has a mask. */
static NOINLINE state add_sifted(state s, const sb_job *job, const float_run *r, size_t from,
                                 size_t to) {
    _Alignas(64) float kept[2][STAGE];
    for (size_t n; from < to; from += n) {
        n = min_size(STAGE, to - from);
        if (r->y) float_run_sift(kept[1], r, r->y, from, n);
        s = add_run(s, job, kept[0], r->y ? kept[1] : NULL,
                    float_run_sift(kept[0], r, r->x, from, n));
    }
    return s;
}

/* From floats to a float. */
static state add_roughly(state s, const sb_job *job, float_run r, size_t length) {
    for (size_t i = 0, n, terms; i < length && !is_settled(s); i += n) {
        piece p;
        n = float_block_length(&r, i, length);
        s = block_rough_f32(&r, i, n, &p, &terms) ? state_merge(s, state_of_piece(p, terms))
            : r.kind == MASK_GAPS
                ? add_sifted(s, job, &r, i, i + n)
                : add_run(s, job, r.x + i, partner_at(r.y, true, (ptrdiff_t)i), n);
    }
    return s;
}

INLINE void add_runs(sb_panel *panel, const sb_job *job, const sb_tile *t) {
    const bool f32 = job->input == SB_F32;
    const bool rough = f32 && job->result == SB_F32 && (t->length > SHORT_RUN || t->mask.bytes);
    for (size_t j = 0; j < t->count; j++) {
        const ptrdiff_t at = (ptrdiff_t)j * t->stride;
        const state s = state_get(panel, j);
        state_put(
            panel, j,
            rough ? add_roughly(s, job, float_run_of(job, t, j), t->length)
                  : add_run(s, job, float_at(t->x, f32, at), partner_at(t->y, f32, at), t->length));
    }
}

/* ---- A lane for each result ---- */

/* Adds terms `from` to `to` - 1, whatever they are, to the LANES results from `first` on. */
INLINE void any_terms_of(sb_panel *panel, sb_tile tile, size_t first, size_t from, size_t to,
                         bool dot, bool f32, bool skip_nan) {
    state s = state_load(panel, first);
    for (size_t i = from; i < to; i++) {
        vd x = tile_load(&tile, tile.x, f32, first, i);
        vd y = dot ? tile_load(&tile, tile.y, f32, first, i) : x;
        if (tile.mask.bytes) {
            const presence p = present_by_bits(mask_row(mask_from(tile.mask, first, 0), i), false);
            x = vd_if_present(p, x, vd_set(-0.0)), y = vd_if_present(p, y, vd_set(0));
            s.count -= vd_if_present(p, vd_set(0), vd_set(1));
        }
        s = state_add(s, x, y, dot, f32, skip_nan);
    }
    state_store(panel, first, s);
}

static NOINLINE void any_terms(sb_panel *panel, const sb_job *job, const sb_tile *tile,
                               size_t first, size_t from, size_t to) {
    bool f32 = job->input == SB_F32, skip = job->skip_nan;
    if (tile->y && f32) any_terms_of(panel, *tile, first, from, to, true, true, skip);
    if (tile->y && !f32) any_terms_of(panel, *tile, first, from, to, true, false, skip);
    if (!tile->y && f32) any_terms_of(panel, *tile, first, from, to, false, true, skip);
    if (!tile->y && !f32) any_terms_of(panel, *tile, first, from, to, false, false, skip);
}

/* Adds `terms` terms, which sum to `part`, to the LANES results from `first` on. */
INLINE void add_part(sb_panel *panel, size_t first, estimate part, bool only_hi, bool dot,
                     vd terms) {
    state s = state_load(panel, first);
    s.sum = only_hi ? estimate_add(s.sum, part.hi) : estimate_merge(s.sum, part);
    if (only_hi && dot) s.sum.error += part.error;
    vd_store(panel->sum.hi + first, s.sum.hi);
    vd_store(panel->sum.lo + first, s.sum.lo);
    vd_store(panel->sum.error + first, s.sum.error);
    vd_store(panel->sum.count + first, s.count + terms);
}

/* A tall band spreads the cost of updating the panel, but one set of the cache holds few rows. */
INLINE size_t rows_in_a_band(const sb_tile *t, bool dot, bool f32) {
    const size_t size = f32 ? 4 : 8, usual = band_height(t, size);
    if (looks_along_rows(t, size)) return dot && !t->cached ? 6 : 8;
    if (dot && !f32) return usual;
    return dot && t->cached && usual == 32 ? 64 : max_size(usual, 16);
}

INLINE void add_group(sb_panel *panel, const sb_job *job, const sb_tile *tile, group g,
                      size_t first, size_t from, bool try_group, bool dot, bool f32, bool columns,
                      gaps kind) {
    estimate sum[2];
    vd terms[2];
    if (LIKELY(try_group && (columns || kind != MASK_GAPS) &&
               group_sum(&g, dot, f32, columns, sum, terms, kind))) {
        add_part(panel, first, sum[0], f32, dot, terms[0]);
        if (f32) add_part(panel, first + LANES, sum[1], true, dot, terms[1]);
        return;
    }
    for (size_t j = first; j < first + g.count; j += LANES)
        any_terms(panel, job, tile, j, from, from + g.length);
}

INLINE void add_lanes_as(sb_panel *panel, const sb_job *job, const sb_tile *tile, bool dot,
                         bool f32, bool columns, gaps kind) {
    const sb_tile t = *tile;
    const size_t height = columns ? rows_in_a_band(&t, dot, f32) : t.length;
    const bool along = columns && !t.cached && looks_along_rows(&t, f32 ? 4 : 8);
    /* Dots that a bound could not decide must track what they lose. */
    const bool try_group = !dot || (!job->retried && (!f32 || job->result == SB_F32));
    for (size_t from = 0; from < t.length; from += height) {
        size_t to = min_size(from + height, t.length);
        if (kind == MASK_GAPS) prefetch_mask(&t, to, height);
        for (size_t first = 0; first < t.count; first += group_width(f32)) {
            group g = group_of(&t, f32, first, from, to);
            if (along)
                g.ahead = row_lookahead(&t, first, height, f32 ? 4 : 8), g.masked_loads = false;
            add_group(panel, job, tile, g, first, from, try_group, dot, f32, columns, kind);
        }
    }
}

INLINE void add_lanes(sb_panel *panel, const sb_job *job, const sb_tile *tile, bool dot, bool f32,
                      bool columns) {
    WITH_GAPS(add_lanes_as, gaps_of(tile, job->skip_nan), panel, job, tile, dot, f32, columns);
}

INLINE void add_storeys(sb_panel *panel, const sb_job *job, const sb_tile *tile, gaps kind) {
    storey_sum sums[LANES_WIDTH / FLOAT_LANES];
    for (size_t top = 0; top < tile->length; top += STOREY) {
        const size_t end = min_size(top + STOREY, tile->length), lower = STOREY / 4;
        presum_storey(sums, *tile, top, end, kind);
        for (size_t k = 0, j = 0; j < tile->count; k++, j += FLOAT_LANES) {
            if (LIKELY(j + FLOAT_LANES <= tile->count &&
                       presum32_is_exact(sums[k].sum, presum_growth(end - top)))) {
                const vf terms = kind ? __builtin_convertvector((vs)sums[k].count, vf)
                                      : (vf){0} + (float)(end - top);
                add_part(panel, j, (estimate){.hi = sums[k].sum.low}, true, false, vf_low(terms));
                add_part(panel, j + LANES, (estimate){.hi = sums[k].sum.high}, true, false,
                         vf_high(terms));
                continue;
            }
            for (size_t from = top; from < end; from += lower) {
                group g = group_of(tile, true, j, from, min_size(from + lower, end));
                add_group(panel, job, tile, g, j, from, true, false, true, true, kind);
            }
        }
    }
}

static NOINLINE void add_wide_floats(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    WITH_GAPS(add_storeys, gaps_of(tile, job->skip_nan), panel, job, tile);
}

static void add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    bool f32 = job->input == SB_F32;
    if (tile->step == 1 &&
        tile->length > (tile->count == 1 ? LONGEST_SERIAL_RUN : LONGEST_LANE_ROW)) {
        add_runs(panel, job, tile);
    } else if (tile->stride == 1 && f32 && !tile->y && tile->count >= WIDE_TABLE) {
        add_wide_floats(panel, job, tile);
    } else if (tile->stride == 1) {
        if (tile->y)
            f32 ? add_lanes(panel, job, tile, true, true, true)
                : add_lanes(panel, job, tile, true, false, true);
        if (!tile->y)
            f32 ? add_lanes(panel, job, tile, false, true, true)
                : add_lanes(panel, job, tile, false, false, true);
    } else if (tile->y) {
        for (size_t j = 0; j < tile->count; j += LANES)
            any_terms(panel, job, tile, j, 0, tile->length);
    } else {
        f32 ? add_lanes(panel, job, tile, false, true, false)
            : add_lanes(panel, job, tile, false, false, false);
    }
}

/* ---- Results ---- */

INLINE vd state_round(state s, const sb_job *job, bool to_float, vu *decided) {
    if (job->has_initial) {
        vd initial = vd_set(to_float ? f32_from_bits(job->initial) : f64_from_bits(job->initial));
        s = state_add(s, initial, initial, false, false, false);
    }
    vu empty = MASK(s.count == 0), known = empty | MASK(s.special != 0);
    vd value = job->op == SB_MEAN ? round_mean(s.sum, s.count, to_float, decided)
                                  : estimate_round(s.sum, to_float, decided);
    *decided = (*decided | known) & MASK(s.count != ABANDONED);
    if (LIKELY(!vu_any(known))) return value;
    vu nan = vd_is_nan(s.special) | (job->op == SB_MEAN ? empty : vu_set(0));
    return vd_select(nan, vd_set(f64_from_bits(F64_NAN)), vd_select(known, s.special, value));
}

/* Sooner than that, if every lane has terms, all finite, and is clear of a tie. */
INLINE bool round_ordinary(state s, const sb_job *job, bool to_float, vd *value) {
    if (job->has_initial ||
        vu_any(MASK(s.special != 0) | MASK(s.count == 0) | MASK(s.count >= 0x1p28)))
        return false;
    return round_if_clear(job->op == SB_MEAN ? rough_mean(s.sum, s.count, to_float) : s.sum,
                          to_float, value);
}

INLINE size_t finish_as(sb_panel *panel, sb_job job, size_t count, char *out, uint16_t *undecided,
                        bool to_float) {
    size_t left = 0;
    for (size_t j = 0; j < count; j += LANES) {
        vu decided = vu_set(UINT64_MAX);
        /* One result was stored as scalars, and loading those as a vector would stall. */
        state s = count == 1 ? state_get(panel, 0) : state_load(panel, j);
        if (job.masked) s.count -= (double)job.length - vd_load(panel->present + j);
        vd value;
        if (count == 1 || !round_ordinary(s, &job, to_float, &value))
            value = state_round(s, &job, to_float, &decided);
        results_store(out, j, count, value, to_float);
        left = results_list(undecided, left, j, count, decided);
    }
    return left;
}

static size_t finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                     uint16_t *undecided) {
    return job->result == SB_F32 ? finish_as(panel, *job, count, out, undecided, true)
                                 : finish_as(panel, *job, count, out, undecided, false);
}

const sb_reducer ISA(sb_sum_estimate) = {LANES_WIDTH, true, start, add, merge, finish, NULL};
