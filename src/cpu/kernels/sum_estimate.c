/* Sums, means and dots of floats and doubles, as estimates that nearly always decide the rounding.
 * A long run is summed block by block; columns and short rows get one lane each. */
#include "arith/estimate.h"
#include "cpu/kernels/blocks.h"

/* From this many bytes on a second pass would come from memory, which costs more than proving the
 * first one exact. */
#define BEYOND_CACHE ((size_t)8 << 20)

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
    vd counted = vd_set(1);
    if (skip_nan) {
        vu nan = vd_is_nan(x) | vd_is_nan(y);
        x = vd_select(nan, vd_set(-0.0), x);
        y = vd_select(nan, vd_set(1), y);
        counted = vd_select(nan, vd_set(0), counted);
    }
    vd term = dot ? x * y : x;
    vu finite = dot ? vd_is_finite(x) & vd_is_finite(y) : vd_is_finite(x);
    return (state){dot && !f32 ? estimate_add_product(s.sum, x, y) : estimate_add(s.sum, term),
                   s.special + vd_select(finite, vd_set(0), term), s.count + counted};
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

/* For the blocks that blocks.h gives up on. */
static NOINLINE state any_block(staged block, size_t n) {
    state s = state_empty();
    for (size_t i = 0; i < n; i += LANES) {
        vd x = run_load(block.x, false, i, n, -0.0);
        s = block.y ? state_add(s, x, run_load(block.y, false, i, n, 1), true, false, false)
                    : state_add(s, x, x, false, false, false);
    }
    EACH_SWAP (d) {
        estimate sum = {vd_swap(s.sum.hi, d), vd_swap(s.sum.lo, d), vd_swap(s.sum.error, d)};
        s = state_merge(s, (state){sum, vd_swap(s.special, d), s.count});
    }
    s.count = vd_set((double)block.terms);
    return s;
}

static NOINLINE state staged_block(const sb_job *job, const void *x, const void *y, size_t n,
                                   bool prove_exact, split_scale *scale) {
    _Alignas(64) double room[2][STAGE];
    staged block = ISA(sb_block_stage)(room, x, y, n, job->input == SB_F32, job->skip_nan);
    piece p;
    bool done = block.y ? ISA(sb_block_dot)(block.x, block.y, n, scale, &p)
                        : ISA(sb_block_sum)(block.x, n, prove_exact, scale, &p);
    return done ? state_of_piece(p, block.terms) : any_block(block, n);
}

static NOINLINE state long_run(state s, const sb_job *job, const void *x, const void *y,
                               size_t length) {
    bool f32 = job->input == SB_F32, rough = job->result == SB_F32 && length > SHORT_RUN;
    bool exact_pays = length <= SHORT_RUN || job->length >= BEYOND_CACHE / type_size(job->input);
    size_t most = f32 || job->skip_nan ? STAGE : BLOCK;
    split_scale scale = {0};
    for (size_t i = 0; i < length && !__builtin_isnan(LANE(s.special, 0)); i += most) {
        size_t n = min_size(most, length - i);
        const void *xi = float_at(x, f32, (ptrdiff_t)i), *yi = float_at(y, f32, (ptrdiff_t)i);
        bool prove_exact = exact_pays && LANE(s.sum.error, 0) == 0;
        piece p;
        bool done = f32 && !y && (prove_exact || !rough) && block_presum_f32(xi, n, &p);
        if (!done && f32 && rough && !(prove_exact && !y))
            done = ISA(sb_block_rough_f32)(xi, yi, n, &p);
        s = state_merge(s, done ? state_of_piece(p, n)
                                : staged_block(job, xi, yi, n, prove_exact, &scale));
    }
    return s;
}

INLINE void add_run(sb_panel *panel, size_t j, const sb_job *job, const void *x, const void *y,
                    size_t n) {
    piece p;
    if (n <= SHORT_RUN && !y && panel->sum.count[j] == 0 &&
        (job->input == SB_F32 ? block_presum_f32(x, n, &p) : block_presum_f64(x, n, &p))) {
        state_put(panel, j, state_of_piece(p, n));
    } else {
        state_put(panel, j, long_run(state_get(panel, j), job, x, y, n));
    }
}

/* ---- A lane for each result ---- */

/* Adds terms `from` to `to` - 1, whatever they are, to the LANES results from `first` on. */
INLINE void any_terms_of(sb_panel *panel, sb_tile tile, size_t first, size_t from, size_t to,
                         bool dot, bool f32, bool skip_nan) {
    state s = state_load(panel, first);
    for (size_t i = from; i < to; i++) {
        vd x = tile_load(&tile, tile.x, f32, first, i);
        s = state_add(s, x, dot ? tile_load(&tile, tile.y, f32, first, i) : x, dot, f32, skip_nan);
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

/* Adds `terms` terms whose sum is exactly hi + lo. */
INLINE void add_presum(sb_panel *panel, size_t first, vd hi, vd lo, bool has_lo, size_t terms) {
    state s = state_load(panel, first);
    if (vu_any(vd_bits(s.count))) {
        s.sum = estimate_add(s.sum, hi);
        if (has_lo) s.sum = estimate_add_low(s.sum, lo);
        vd_store(panel->sum.error + first, s.sum.error);
        hi = s.sum.hi, lo = s.sum.lo;
    }
    vd_store(panel->sum.hi + first, hi);
    vd_store(panel->sum.lo + first, lo);
    vd_store(panel->sum.count + first, s.count + (double)terms);
}

INLINE bool presum_terms_f64(sb_panel *panel, const sb_tile *tile, size_t first, size_t from,
                             size_t to) {
    presum64 s = presum64_empty();
    size_t i = from;
    if (tile->stride != 1 && first + LANES <= tile->count) {
        const double *rows = (const double *)tile->x + (ptrdiff_t)first * tile->stride;
        for (; i + 2 <= to; i += 2) {
            vd column[2];
            vd_load_pairs(column, rows + i, tile->stride);
            s = presum64_add(presum64_add(s, column[0]), column[1]);
        }
    }
    for (; i < to; i++)
        s = presum64_add(s, tile_load(tile, tile->x, false, first, i));
    if (!presum64_is_exact(s, presum_growth(to - from))) return false;
    add_presum(panel, first, s.head, s.tail, true, to - from);
    return true;
}

INLINE vf tile_load_f32(const sb_tile *tile, size_t first, size_t i) {
    const float *p = (const float *)tile->x + (ptrdiff_t)i * tile->step;
    if (tile->stride == 1) return run_load_f32(p, first, tile->count, 1);
    vf v = {0};
    UNROLLED (size_t j = 0; j < FLOAT_LANES; j++) {
        v[j] = p[(ptrdiff_t)min_size(first + j, tile->count - 1) * tile->stride];
    }
    return v;
}

INLINE bool presum_terms_f32(sb_panel *panel, const sb_tile *tile, size_t first, size_t from,
                             size_t to) {
    presum32 s = presum32_empty();
    size_t i = from;
    if (tile->stride != 1 && first + FLOAT_LANES <= tile->count) {
        const float *rows = (const float *)tile->x + (ptrdiff_t)first * tile->stride;
        for (; i + 4 <= to; i += 4) {
            vf column[4];
            vf_load_quads(column, rows + i, tile->stride);
            UNROLLED (int c = 0; c < 4; c++)
                s = presum32_add(s, column[c]);
        }
    }
    for (; i < to; i++)
        s = presum32_add(s, tile_load_f32(tile, first, i));
    if (!presum32_is_exact(s, presum_growth(to - from))) return false;
    add_presum(panel, first, s.low, vd_set(0), false, to - from);
    add_presum(panel, first + LANES, s.high, vd_set(0), false, to - from);
    return true;
}

INLINE void add_lanes(sb_panel *panel, const sb_job *job, const sb_tile *shared, bool f32,
                      bool columns) {
    sb_tile tile = *shared;
    if (columns) tile.stride = 1;
    size_t group = f32 ? FLOAT_LANES : LANES;
    size_t height = columns ? band_height(&tile, f32 ? 4 : 8) : tile.length;
    for (size_t from = 0; from < tile.length; from += height) {
        size_t to = min_size(from + height, tile.length);
        for (size_t first = 0; first < tile.count; first += group) {
            if (LIKELY(!tile.y &&
                       (f32 ? presum_terms_f32 : presum_terms_f64)(panel, &tile, first, from, to)))
                continue;
            for (size_t j = first; j < min_size(first + group, tile.count); j += LANES) {
                any_terms(panel, job, shared, j, from, to);
            }
        }
    }
}

static NOINLINE void add_many(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    bool f32 = job->input == SB_F32, columns = tile->stride == 1;
    if (f32 && columns) add_lanes(panel, job, tile, true, true);
    if (f32 && !columns) add_lanes(panel, job, tile, true, false);
    if (!f32 && columns) add_lanes(panel, job, tile, false, true);
    if (!f32 && !columns) add_lanes(panel, job, tile, false, false);
}

static void add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    size_t longest_for_lanes = tile->y ? SHORT_RUN / 4 : SHORT_RUN / 2;
    if (tile->step != 1 ||
        (tile->count >= LANES && tile->count > 1 && tile->length <= longest_for_lanes)) {
        add_many(panel, job, tile);
        return;
    }
    bool f32 = job->input == SB_F32;
    for (size_t j = 0; j < tile->count; j++) {
        ptrdiff_t at = (ptrdiff_t)j * tile->stride;
        add_run(panel, j, job, float_at(tile->x, f32, at), float_at(tile->y, f32, at),
                tile->length);
    }
}

/* ---- Results ---- */

INLINE vd state_round(state s, const sb_job *job, bool to_float, vu *decided) {
    if (job->has_initial) {
        vd initial = vd_set(to_float ? f32_from_bits(job->initial) : f64_from_bits(job->initial));
        s = state_add(s, initial, initial, false, false, false);
    }
    vu empty = MASK(s.count == 0), known = empty | MASK(s.special != 0);
    if (job->op == SB_MEAN) s.sum = estimate_divide(s.sum, s.count);
    vd value = estimate_round(s.sum, to_float, decided);
    if (LIKELY(!vu_any(known))) return value;
    *decided |= known;
    vu nan = vd_is_nan(s.special) | (job->op == SB_MEAN ? empty : vu_set(0));
    return vd_select(nan, vd_set(f64_from_bits(F64_NAN)), vd_select(known, s.special, value));
}

INLINE size_t finish_as(sb_panel *panel, sb_job job, size_t count, char *out, uint16_t *undecided,
                        bool to_float) {
    size_t left = 0, size = to_float ? 4 : 8;
    for (size_t j = 0; j < count; j += LANES) {
        vu decided;
        /* One result was stored as scalars, and loading those as a vector would stall. */
        vd value = state_round(count == 1 ? state_get(panel, 0) : state_load(panel, j), &job,
                               to_float, &decided);
        union {
            float f32[LANES];
            double f64[LANES];
        } results;
        to_float ? vd_narrow(results.f32, value) : vd_store(results.f64, value);
        if (LIKELY(j + LANES <= count)) {
            memcpy(out + j * size, &results, LANES * size);
        } else {
            UNROLLED (size_t k = 0; k + 1 < LANES; k++) {
                if (j + k < count) memcpy(out + (j + k) * size, (char *)&results + k * size, size);
            }
        }
        if (LIKELY(!vu_any(~decided))) continue;
        for (size_t k = 0; k < LANES && j + k < count; k++) {
            if (!LANE(decided, k)) undecided[left++] = (uint16_t)(j + k);
        }
    }
    return left;
}

static size_t finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                     uint16_t *undecided) {
    return job->result == SB_F32 ? finish_as(panel, *job, count, out, undecided, true)
                                 : finish_as(panel, *job, count, out, undecided, false);
}

const sb_reducer ISA(sb_sum_estimate) = {LANES_WIDTH, true, start, add, merge, finish};
