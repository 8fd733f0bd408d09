/* Products of floats and doubles to about 97 bits, which nearly always decides the rounding. */
#include "arith/scaled_product.h"
#include "cpu/kernels/results.h"

enum { CHAINS = 4, STRIDE = CHAINS * LANES, SHORT_ROW = 64 };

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

/* The product of the first `whole` elements, a multiple of STRIDE, spread over the lanes. The
 * chains share one exponent, sign and set of specials. */
INLINE scaled_product chained_product(const void *x, size_t whole, bool f32, bool skip_nan) {
    scaled_product s = scaled_one();
    vpair chain[CHAINS];
    UNROLLED (int c = 0; c < CHAINS; c++)
        chain[c] = (vpair){s.hi, s.lo};
    for (size_t i = 0; i < whole;) {
        for (size_t end = min_size(whole, i + (size_t)SCALED_PERIOD * STRIDE); i < end;
             i += STRIDE) {
            UNROLLED (size_t c = 0; c < CHAINS; c++) {
                s.hi = chain[c].hi, s.lo = chain[c].lo;
                s = scaled_mul(s,
                               run_load(float_at(x, f32, (ptrdiff_t)i), f32, c * LANES, STRIDE, 1),
                               skip_nan);
                chain[c] = (vpair){s.hi, s.lo};
            }
        }
        UNROLLED (int c = 0; c < CHAINS; c++) {
            s.hi = chain[c].hi, s.lo = chain[c].lo;
            s = scaled_normalise(s);
            chain[c] = (vpair){s.hi, s.lo};
        }
    }
    UNROLLED (int c = 0; c < CHAINS - 1; c++) {
        scaled_product other = scaled_one();
        other.hi = chain[c].hi, other.lo = chain[c].lo;
        s = scaled_merge(s, other);
    }
    return s;
}

INLINE void add_run(sb_panel *panel, size_t j, const void *x, size_t n, bool f32, bool skip_nan) {
    size_t whole = n < (size_t)4 * STRIDE ? 0 : n - n % STRIDE;
    scaled_product s = whole ? chained_product(x, whole, f32, skip_nan) : scaled_one();
    for (size_t i = whole; i < n; i += LANES)
        s = scaled_mul(s, run_load(x, f32, i, n, 1), skip_nan);
    s = scaled_normalise(s);
    EACH_SWAP (d) {
        s = scaled_merge(s, (scaled_product){vd_swap(s.hi, d), vd_swap(s.lo, d),
                                             vu_swap(s.exponent, d), vu_swap(s.sign, d),
                                             vu_swap(s.specials, d)});
    }
    state_merge(panel, j, s);
}

INLINE void add_as(sb_panel *panel, sb_tile tile, bool f32, bool skip_nan) {
    if (tile.step == 1 && (tile.count < LANES || tile.length > SHORT_ROW)) {
        for (size_t j = 0; j < tile.count; j++) {
            add_run(panel, j, float_at(tile.x, f32, (ptrdiff_t)j * tile.stride), tile.length, f32,
                    skip_nan);
        }
        return;
    }
    size_t height =
        min_size(SCALED_PERIOD, tile.step == 1 ? SHORT_ROW : band_height(&tile, f32 ? 4 : 8));
    for (size_t from = 0; from < tile.length; from += height) {
        size_t to = min_size(from + height, tile.length);
        ptrdiff_t ahead = band_lookahead(&tile, from, to, f32 ? 4 : 8);
        for (size_t first = 0; first < tile.count; first += LANES) {
            scaled_product s = state_load(panel, first);
            for (size_t i = from; i < to; i++) {
                if (tile.stride == 1)
                    prefetch(float_at(tile.x, f32, (ptrdiff_t)i * tile.step + (ptrdiff_t)first),
                             ahead);
                s = scaled_mul(s, tile_load(&tile, tile.x, f32, first, i), skip_nan);
            }
            state_store(panel, first, scaled_normalise(s));
        }
    }
}

static void add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    job->input == SB_F32 ? add_as(panel, *tile, true, job->skip_nan)
                         : add_as(panel, *tile, false, job->skip_nan);
}

INLINE size_t finish_as(sb_panel *panel, const sb_job *job, size_t count, void *out,
                        uint16_t *undecided, sb_type type) {
    size_t left = 0, factors = job->length + 1;
    vd initial = vd_set(type == SB_F32 ? f32_from_bits(job->initial) : f64_from_bits(job->initial));
    for (size_t j = 0; j < count; j += LANES) {
        scaled_product s = count == 1 ? state_get(panel, 0) : state_load(panel, j);
        if (job->has_initial) s = scaled_normalise(scaled_mul(s, initial, false));
        vu decided;
        results_store(out, j, count, scaled_round_normal(s, factors, type, &decided),
                      type == SB_F32);
        if (LIKELY(!vu_any(~decided))) continue;
        for (size_t k = 0; k < LANES && j + k < count; k++) {
            uint64_t bits;
            if (!scaled_round(s, k, factors, type, &bits)) undecided[left++] = (uint16_t)(j + k);
            element_store(out, j + k, type_size(type), bits);
        }
    }
    return left;
}

static size_t finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                     uint16_t *undecided) {
    return job->result == SB_F32 ? finish_as(panel, job, count, out, undecided, SB_F32)
                                 : finish_as(panel, job, count, out, undecided, SB_F64);
}

const sb_reducer ISA(sb_product_estimate) = {LANES_WIDTH, true, start, add, merge, finish, NULL};
