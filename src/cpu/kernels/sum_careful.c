/* Sums, means and dots of few terms in three doubles, which decide the zeros and ties that two
 * cannot, at a fraction of the cost of an accumulator each. */
#include "cpu/kernels/groups.h"
#include "cpu/kernels/results.h"
#include "cpu/kernels/triple.h"

/* Where products are below TINY, both factors are multiplied by SCALE. If all are, that
 * overflows only beside a zero. It takes the least product, 2^-2148, above TINY_PRODUCT. */
#define SCALE 0x1p600

/* Fewer results than this leave too many lanes idle, and are taken one at a time. */
enum { FEWEST_RESULTS = (LANES + 1) / 2, LONGEST_LONE_COLUMN = 16 };

/* Result j, in every lane. */
INLINE triple along_run(const sb_tile *t, size_t j, vd scale, bool f32, bool skip_nan) {
    const void *x = float_at(t->x, f32, (ptrdiff_t)j * t->stride);
    const void *y = partner_at(t->y, f32, (ptrdiff_t)j * t->stride);
    triple s = triple_empty();
    triple_add_run(&s, x, y, 0, t->length, scale, f32, skip_nan);
    EACH_SWAP (d) {
        const triple other = s;
        s.error += vd_swap(other.error, d);
        UNROLLED (int k = 0; k < 3; k++)
            s.error += vd_abs(levels_add(s.level, k, 3, vd_swap(other.level[k], d)));
        s.greatest = vd_max(s.greatest, vd_swap(s.greatest, d));
        s.count += vd_swap(s.count, d);
    }
    return s;
}

/* Results j onwards, a lane each. */
INLINE triple across_results(const sb_tile *t, size_t j, vd scale, bool f32, bool skip_nan) {
    triple s = triple_empty();
    for (size_t i = 0; i < t->length; i++) {
        triple_add(&s, tile_load(t, t->x, f32, j, i),
                   t->y ? tile_load(t, t->y, f32, j, i) : vd_set(1), scale, t->y, skip_nan);
    }
    return s;
}

/* Normalised. The first level is -0 only if every term was. */
INLINE estimate estimate_of(triple s, const sb_job *job) {
    estimate sum = estimate_add(
        estimate_add((estimate){s.level[0], vd_set(0), s.error}, s.level[1]), s.level[2]);
    sum.hi = vd_select(MASK(vd_bits(s.level[0]) == F64_SIGN), s.level[0], sum.hi);
    vd terms = s.count + (double)job->length;
    sum.hi = vd_select(MASK(terms == 0), vd_set(0), sum.hi);
    if (job->op == SB_MEAN) sum = estimate_divide(sum, terms);
    return estimate_normalise(sum);
}

static triple add_up(const sb_job *job, const sb_tile *tile, size_t j, bool alone, vu scaled) {
    const sb_tile t = *tile;
    const bool f32 = job->input == SB_F32;
    const vd scale = vd_select(scaled, vd_set(SCALE), vd_set(1));
    if (alone) return along_run(&t, j, scale, f32, job->skip_nan);
    return f32 ? across_results(&t, j, scale, true, job->skip_nan)
               : across_results(&t, j, scale, false, job->skip_nan);
}

INLINE short_dot add_scaled(short_dot s, vd x, vd y) {
    return short_dot_merge(s, short_dot_of(x * SCALE, y * SCALE, false));
}

/* Dots of tiny products seldom tie, so a bound decides nearly all of them sooner. */
static NOINLINE bool tiny_dots(const sb_tile *tile, size_t j, vd *value) {
    const sb_tile t = *tile;
    short_dot s = {0};
    size_t i = 0;
    for (; t.step == 1 && j + LANES <= t.count && i + 2 <= t.length; i += 2) {
        vd x[2], y[2];
        vd_load_pairs(x, (const double *)t.x + (ptrdiff_t)j * t.stride + i, t.stride);
        vd_load_pairs(y, (const double *)t.y + (ptrdiff_t)j * t.stride + i, t.stride);
        s = add_scaled(add_scaled(s, x[0], y[0]), x[1], y[1]);
    }
    for (; i < t.length; i++)
        s = add_scaled(s, tile_load(&t, t.x, false, j, i), tile_load(&t, t.y, false, j, i));
    estimate sum;
    vu decided;
    if (!short_dot_estimate(s, t.length, &sum)) return false;
    *value = estimate_round_scaled(estimate_normalise(sum), vd_set(1 / SCALE), &decided);
    return !vu_any(~decided);
}

/* Tries the scale that suits the first term, and then the other where that may help. */
static vd solve(const sb_job *job, const sb_tile *t, size_t j, bool alone, vu *decided) {
    const bool to_float = job->result == SB_F32;
    vu scaled = vu_set(-(uint64_t)starts_tiny(job, t, j));
    vd quick;
    *decided = scaled;
    if (t->y && !alone && vu_any(scaled) && tiny_dots(t, j, &quick)) return quick;
    for (bool first = true;; first = false) {
        const triple s = add_up(job, t, j, alone, scaled);
        const estimate sum = estimate_of(s, job);
        const vd inverse = vd_select(scaled, vd_set(1 / SCALE), vd_set(1));
        const vd value = vu_any(scaled) ? estimate_round_scaled(sum, inverse, decided)
                                        : estimate_round(sum, to_float, decided);
        vu other = vu_select(scaled, ~vd_is_finite(sum.hi), MASK(s.greatest < TINY)) & ~*decided;
        /* The lanes of one run may not decide alike, but their terms need one scale. */
        if (alone) other = vu_set(LANE(other, 0));
        if (!first || to_float || !vu_any(other)) return value;
        scaled ^= other;
    }
}

static size_t at_once(const sb_job *job, const sb_tile *tile, void *out, uint16_t *undecided) {
    size_t left = 0;
    for (size_t j = 0, end; j < tile->count; j = end) {
        bool few = tile->count - j < FEWEST_RESULTS;
        bool alone = tile->step == 1 && (few || tile->length > LONGEST_LANE_ROW);
        end = min_size(j + (alone ? 1 : LANES), tile->count);
        vu decided = vu_set(0);
        if (alone || !few || tile->length <= LONGEST_LONE_COLUMN)
            results_store(out, j, end, solve(job, tile, j, alone, &decided), job->result == SB_F32);
        left = results_list(undecided, left, j, end, decided);
    }
    return left;
}

const sb_reducer ISA(sb_careful_sum) = {
    .width = LANES_WIDTH, .takes_columns = true, .at_once = at_once};
