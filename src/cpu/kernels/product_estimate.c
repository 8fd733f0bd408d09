/* Products of floats and doubles to about 97 bits, which nearly always decides the rounding. The
 * careful reducer takes every factor apart, and so knows when it has lost nothing, as on a tie. The
 * rough one keeps one double, which is enough for floats to a float. */
#include "cpu/kernels/lane_terms.h"
#include "cpu/kernels/product.h"
#include "cpu/kernels/results.h"

enum {
    CHAINS = 4,
    STRIDE = CHAINS * LANES,
    BLOCK = 32 * STRIDE, /* stays in range unless its factors are around 2^28 or 2^-28 */
    PATIENCE = 8,        /* blocks that are taken apart after one that had to be */
    SHORT_ROW = 64
};
_Static_assert(BLOCK / STRIDE <= SCALED_PERIOD, "a chain is normalised after each block");

/* Every state in a panel is normalised. */
INLINE scaled_product state_load(const sb_panel *p, size_t j) {
    return (scaled_product){vd_load(p->scaled.hi + j), vd_load(p->scaled.lo + j),
                            vu_load(p->scaled.exponent + j), vu_load(p->scaled.sign + j),
                            vu_load(p->scaled.specials + j)};
}

INLINE void state_store(sb_panel *p, size_t j, scaled_product s) {
    vd_store(p->scaled.hi + j, s.hi);
    vd_store(p->scaled.lo + j, s.lo);
    vu_store(p->scaled.exponent + j, s.exponent);
    vu_store(p->scaled.sign + j, s.sign);
    vu_store(p->scaled.specials + j, s.specials);
}

/* Result j alone, in every lane. */
INLINE scaled_product state_get(const sb_panel *p, size_t j) {
    return (scaled_product){vd_set(p->scaled.hi[j]), vd_set(p->scaled.lo[j]),
                            vu_set(p->scaled.exponent[j]), vu_set(p->scaled.sign[j]),
                            vu_set(p->scaled.specials[j])};
}

/* Multiplies result j by the first lane of `factor`. */
INLINE void state_merge(sb_panel *p, size_t j, scaled_product factor) {
    scaled_product s = scaled_merge(state_get(p, j), factor);
    p->scaled.hi[j] = LANE(s.hi, 0);
    p->scaled.lo[j] = LANE(s.lo, 0);
    p->scaled.exponent[j] = LANE(s.exponent, 0);
    p->scaled.sign[j] = LANE(s.sign, 0);
    p->scaled.specials[j] = LANE(s.specials, 0);
}

static void start(sb_panel *panel, const sb_job *job, size_t count) {
    (void)job;
    for (size_t j = 0; j < count; j += LANES)
        state_store(panel, j, scaled_one());
}

static void merge(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    for (size_t j = 0; j < count; j++)
        state_merge(panel, j, state_get(other, from + j));
}

/* ---- Runs ---- */

/* False, with the chains as they were, if one leaves the range. */
INLINE bool block_quickly(scaled_product chain[CHAINS], const void *x, size_t n, bool f32,
                          bool skip_nan, bool rough) {
    const size_t width = factor_width(f32), stride = CHAINS * width;
    quick_product q[CHAINS];
    UNROLLED (int c = 0; c < CHAINS; c++)
        q[c] = quick_start(chain[c]);
    size_t i = 0;
    for (; i + stride <= n; i += stride) {
        const void *at = float_at(x, f32, (ptrdiff_t)i);
        prefetch_run(at, CHAINS * VECTOR_BYTES);
        UNROLLED (size_t c = 0; c < CHAINS; c++)
            q[c] = quick_mul_as(q[c], run_factor(at, f32, c * width, stride, skip_nan), rough);
    }
    vu in_range = vu_set(UINT64_MAX);
    UNROLLED (size_t c = 0; c < CHAINS; c++) {
        if (i + c * width < n)
            q[c] = quick_mul(q[c], run_factor(x, f32, i + c * width, n, skip_nan));
        in_range &= quick_in_range(q[c]);
    }
    if (vu_any(~in_range)) return false;
    UNROLLED (int c = 0; c < CHAINS; c++)
        chain[c] = quick_stop(chain[c], q[c]);
    return true;
}

INLINE scaled_product block_carefully(scaled_product s, const void *x, size_t n, bool f32,
                                      bool skip_nan) {
    const size_t width = factor_width(f32);
    for (size_t i = 0; i < n; s = scaled_normalise(s)) {
        for (size_t end = min_size(n, i + SCALED_PERIOD * width); i < end; i += width) {
            prefetch_run(float_at(x, f32, (ptrdiff_t)i), 1);
            s = scaled_mul(s, run_factor(x, f32, i, n, skip_nan), false);
        }
    }
    return s;
}

/* `careful` counts the blocks that are still to be taken apart. */
INLINE void add_run(sb_panel *panel, size_t j, const void *x, size_t length, bool f32,
                    bool skip_nan, bool rough, size_t careful) {
    scaled_product chain[CHAINS];
    UNROLLED (int c = 0; c < CHAINS; c++)
        chain[c] = scaled_one();
    for (size_t i = 0; i < length; i += BLOCK) {
        const void *block = float_at(x, f32, (ptrdiff_t)i);
        const size_t n = min_size(BLOCK, length - i);
        /* A zero or a subnormal would take it out of range at once. */
        if (careful == 0 && !f32 && vu_any(MASK(vd_abs(run_load(block, f32, 0, n, 1)) < 0x1p-1022)))
            careful = 1;
        if (careful == 0) {
            if (skip_nan ? block_quickly(chain, block, n, f32, true, rough)
                         : block_quickly(chain, block, n, f32, false, rough))
                continue;
            careful = PATIENCE;
        }
        careful--;
        chain[0] = block_carefully(chain[0], block, n, f32, skip_nan);
        if (vu_any(chain[0].specials & FACTOR_NAN)) break;
    }
    state_merge(panel, j,
                scaled_total(
                    scaled_join(scaled_join(chain[0], chain[1]), scaled_join(chain[2], chain[3]))));
}

/* ---- A lane for each result ---- */

/* Multiplies the LANES results from `first` on by q, unless one has left the range. */
INLINE bool band_close(sb_panel *panel, size_t first, quick_product q) {
    if (UNLIKELY(vu_any(~quick_in_range(q)))) {
        /* Nothing can change a NaN, and finite factors change only the sign of a zero. */
        const vu specials = vu_load(panel->scaled.specials + first);
        const vu moot = MASK((specials & FACTOR_NAN) != 0) |
                        (MASK((specials & FACTOR_ZERO) != 0) & vd_is_finite(q.value.hi));
        if (vu_any(~(quick_in_range(q) | moot))) return false;
        const vd sign = vd_from_bits((vd_bits(q.value.hi) & F64_SIGN) | F64_ONE);
        q.value =
            (vpair){vd_select(moot, sign, q.value.hi), vd_select(moot, vd_set(0), q.value.lo)};
    }
    state_store(panel, first, quick_stop(state_load(panel, first), q));
    return true;
}

/* Row i of a vector of floats or doubles, with ones in the gaps. */
INLINE void factors_of(vd factor[2], vu row, sb_tile_mask mask, size_t i, bool f32, bool busy,
                       gaps kind) {
    const presence p = presence_of(kind, kind == MASK_GAPS ? mask_row(mask, i) : 0, row, row, f32);
    if (kind) row = if_present(p, f32, row, f32 ? (vu)((vf){0} + 1) : vu_set(F64_ONE));
    factor[0] = f32 ? vf_low((vf)row) : vd_from_bits(row);
    factor[1] = busy ? vf_high_stored((vf)row) : vf_high((vf)row);
}

INLINE void load_factors(vd factor[2], const char *x, size_t lanes, sb_tile_mask mask, size_t i,
                         bool f32, gaps kind) {
    const vu row = LANES == 8 && kind != MASK_GAPS
                       ? vd_bits(vd_load_first((const double *)x, lanes, 0))
                       : vu_load(x);
    factors_of(factor, row, mask, i, f32, false, kind);
}

/* A rough step of four rows of floats, from row i on. Their product is never subnormal, and is
 * rounded as often as two steps would be. */
INLINE void mul_four_rows(quick_product q[2], const char *x, ptrdiff_t step, sb_tile_mask mask,
                          size_t i, gaps kind) {
    vd row[4][2];
    UNROLLED (size_t k = 0; k < 4; k++, x += step)
        prefetch(x, NEAR_AHEAD), factors_of(row[k], vu_load(x), mask, i + k, true, true, kind);
    UNROLLED (size_t h = 0; h < 2; h++)
        q[h] = quick_mul_as(q[h], (row[0][h] * row[1][h]) * (row[2][h] * row[3][h]), true);
}

/* A band of rows of full vectors of elements, from `first` on, as far as the first results that
 * leave the range. Returns where that is. Only a rough product in cache gains from `fours`. */
INLINE size_t band_quickly(sb_panel *panel, const sb_tile *t, size_t first, size_t from, size_t to,
                           bool f32, bool rough, bool fours, gaps kind) {
    const ptrdiff_t step = t->step * (f32 ? 4 : 8),
                    ahead = band_lookahead(t, from, to, f32 ? 4 : 8);
    const size_t halves = 1 + f32;
    size_t lanes = LANES;
    KEEP_SCALAR(lanes); /* so that every load is masked: see wants_masked_loads */
    while (first + halves * LANES <= t->count) {
        const char *x = float_at(t->x, f32, (ptrdiff_t)from * t->step + (ptrdiff_t)first);
        const sb_tile_mask mask = mask_from(t->mask, first, 0);
        quick_product q[2];
        vd a[2], b[2];
        UNROLLED (size_t h = 0; h < halves; h++) {
            const size_t j = first + h * LANES;
            q[h] = (quick_product){{vd_load(panel->scaled.hi + j), vd_load(panel->scaled.lo + j)},
                                   vd_set(1)};
        }
        size_t i = from;
        for (; fours && i + 4 <= to; i += 4, x += 4 * step)
            mul_four_rows(q, x, step, mask, i, kind);
        for (; i + 2 <= to; i += 2, x += 2 * step) {
            prefetch(x, ahead), prefetch(x + step, ahead);
            load_factors(a, x, lanes, mask, i, f32, kind),
                load_factors(b, x + step, lanes, mask, i + 1, f32, kind);
            UNROLLED (size_t h = 0; h < halves; h++)
                q[h] = f32 ? quick_mul_as(q[h], a[h] * b[h], rough)
                           : quick_mul(quick_mul(q[h], a[h]), b[h]);
        }
        if (i < to) load_factors(a, x, lanes, mask, i, f32, kind);
        UNROLLED (size_t h = 0; h < halves; h++, first += LANES) {
            if (!band_close(panel, first, i < to ? quick_mul(q[h], a[h]) : q[h])) return first;
        }
    }
    return first;
}

INLINE void band_carefully(sb_panel *panel, const sb_tile *t, size_t first, size_t from, size_t to,
                           bool f32, gaps kind) {
    const ptrdiff_t ahead = band_lookahead(t, from, to, f32 ? 4 : 8);
    scaled_product s = state_load(panel, first);
    for (size_t i = from; i < to; i++) {
        prefetch(float_at(t->x, f32, (ptrdiff_t)i * t->step + (ptrdiff_t)first), ahead);
        s = scaled_mul(s, row_or(vd_set(1), t, first, i, f32, kind), false);
    }
    state_store(panel, first, scaled_normalise(s));
}

/* Here `careful` counts vectors. */
INLINE void add_lanes(sb_panel *panel, const sb_tile *t, bool f32, bool rough, size_t careful,
                      gaps kind) {
    size_t height = t->step == 1 ? SHORT_ROW : min_size(32, tall_band_height(t, f32 ? 4 : 8));
    const bool fours = rough && t->cached;
    if (fours && height == 32) height = SHORT_ROW;
    if (t->step == 1) careful = SIZE_MAX;
    for (size_t from = 0; from < t->length; from += height) {
        const size_t to = min_size(from + height, t->length);
        if (kind == MASK_GAPS) prefetch_mask(t, to, height);
        for (size_t first = 0; first < t->count; first += LANES) {
            if (careful == 0) {
                first = fours ? WITH_GAPS(band_quickly, kind, panel, t, first, from, to, true, true,
                                          true)
                              : WITH_GAPS(band_quickly, kind, panel, t, first, from, to, f32, rough,
                                          false);
                if (first == t->count) break;
                careful = first + factor_width(f32) <= t->count ? PATIENCE : 1;
            }
            careful--;
            band_carefully(panel, t, first, from, to, f32, kind);
        }
    }
}

INLINE void add_as(sb_panel *panel, sb_tile tile, bool f32, bool skip_nan, bool rough,
                   size_t careful) {
    if (tile.step != 1 || (tile.count >= LANES && tile.length <= SHORT_ROW)) {
        add_lanes(panel, &tile, f32, rough, careful, gaps_of(&tile, skip_nan));
        return;
    }
    for (size_t j = 0; j < tile.count; j++) {
        add_run(panel, j, float_at(tile.x, f32, (ptrdiff_t)j * tile.stride), tile.length, f32,
                skip_nan, rough, careful);
    }
}

static void add_with(sb_panel *panel, const sb_job *job, const sb_tile *tile, size_t careful) {
    job->input == SB_F32 ? add_as(panel, *tile, true, job->skip_nan, false, careful)
                         : add_as(panel, *tile, false, job->skip_nan, false, careful);
}

static void add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    /* Short lines would often be on a tie, and have to be read again. */
    add_with(panel, job, tile, job->length <= 8 ? SIZE_MAX : 0);
}

static void add_roughly(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    add_as(panel, *tile, true, job->skip_nan, true, 0);
}

static void add_carefully(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    add_with(panel, job, tile, SIZE_MAX);
}

/* Each factor has lost up to `weight` times SCALED_ERROR. */
static size_t finish_with(sb_panel *panel, const sb_job *job, size_t count, void *out,
                          uint16_t *undecided, uint64_t weight) {
    const bool to_float = job->result == SB_F32;
    const vd initial = vd_set(to_float ? f32_from_bits(job->initial) : f64_from_bits(job->initial));
    size_t left = 0;
    for (size_t j = 0; j < count; j += LANES) {
        scaled_product s = count == 1 ? state_get(panel, 0) : state_load(panel, j);
        if (job->has_initial) s = scaled_normalise(scaled_mul(s, initial, false));
        vu decided;
        results_store_as(out, j, count,
                         scaled_round(s, (job->length + 1) * weight, to_float, &decided), to_float);
        left = results_list(undecided, left, j, count, decided);
    }
    return left;
}

static size_t finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                     uint16_t *undecided) {
    return finish_with(panel, job, count, out, undecided, 1);
}

/* A rough step takes two factors, so this leaves room for what else they lose. */
static size_t finish_roughly(sb_panel *panel, const sb_job *job, size_t count, void *out,
                             uint16_t *undecided) {
    _Static_assert(ROUGH_FACTORS <= 1 << 18, "so many times the weight fits 64 bits");
    return finish_with(panel, job, count, out, undecided, (uint64_t)(ROUGH_ERROR / SCALED_ERROR));
}

const sb_reducer ISA(sb_product_estimate) = {LANES_WIDTH, true, start, add, merge, finish, NULL};
const sb_reducer ISA(sb_rough_product) = {LANES_WIDTH, true,           start, add_roughly,
                                          merge,       finish_roughly, NULL};
const sb_reducer ISA(sb_careful_product) = {LANES_WIDTH, true,   start, add_carefully,
                                            merge,       finish, NULL};
