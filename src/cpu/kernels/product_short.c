/* Products of up to 2^7 floats or doubles, or one of a block, from factors to results with no
 * panel.
 *
 * In a product of m factors that was never normalised, |lo| is hardly more than m u |hi|, with
 * u = 2^-53. So each multiplication, of pairs too, drops or rounds less than (m + 3)^2 u^2 of the
 * result, and 2^7 of them less than 2^-84. */
#include "cpu/kernels/lane_terms.h"
#include "cpu/kernels/product.h"
#include "cpu/kernels/results.h"

_Static_assert(SHORT_RUN <= 128 && SUM_BLOCK <= 2048, "the bounds are for so many factors");
enum { LONGEST_ROW = 32 }; /* longer rows are better taken one at a time */

typedef struct {
    terms terms;
    bool skip_nan;
    bool in_pairs; /* they were floats, so that the product of two is exact */
} factors;

INLINE vd factor_at(factors in, size_t i) {
    return term_at(in.terms, i, vd_set(1), in.skip_nan);
}

INLINE quick_product quick_join(quick_product a, quick_product b) {
    const vpair p = pair_mul_pair(a.value, b.value);
    return (quick_product){p, vd_lower(vd_lower(a.least, b.least), vd_abs(p.hi))};
}

INLINE quick_product quick_total(quick_product q) {
    EACH_SWAP (d)
        q = quick_join(q, (quick_product){{vd_swap(q.value.hi, d), vd_swap(q.value.lo, d)},
                                          vd_swap(q.least, d)});
    return q;
}

/* A lone run of up to 2^11 factors, which by the same count loses less than 2^-72. From floats to a
 * float it is `rough`: each multiplication is rounded, and all lose less than 2^-42. */
INLINE vd round_block(const void *x, size_t n, bool rough, vu *decided) {
    enum { CHAINS = 4 };
    const size_t width = factor_width(rough), stride = CHAINS * width;
    quick_product q[CHAINS];
    UNROLLED (int c = 0; c < CHAINS; c++)
        q[c] = quick_start(scaled_one());
    size_t i = 0;
    for (; i + stride <= n; i += stride) {
        UNROLLED (size_t c = 0; c < CHAINS; c++) {
            const vd factor =
                run_factor(float_at(x, rough, (ptrdiff_t)i), rough, c * width, stride, false);
            q[c] = quick_mul_as(q[c], factor, rough);
        }
    }
    UNROLLED (size_t c = 0; c < CHAINS; c++) {
        if (i + c * width < n)
            q[c] = quick_mul(q[c], run_factor(x, rough, i + c * width, n, false));
    }
    const quick_product all =
        quick_total(quick_join(quick_join(q[0], q[1]), quick_join(q[2], q[3])));
    const vd value = round_within(all.value, rough ? 0x1p-41 : 0x1p-71, rough, decided);
    *decided &= quick_in_range(all);
    return value;
}

static NOINLINE size_t one_block(const sb_job *job, const void *x, void *out, uint16_t *undecided) {
    const bool f32 = job->input == SB_F32;
    vu decided;
    results_store_as(out, 0, 1,
                     f32 ? round_block(x, job->length, true, &decided)
                         : round_block(x, job->length, false, &decided),
                     f32);
    return results_list(undecided, 0, 0, 1, vu_set(LANE(decided, 0)));
}

/* For factors that leave the range on the way, and for ties. */
INLINE vd round_carefully(factors in, bool to_float, vu *decided) {
    scaled_product s = scaled_one();
    for (size_t i = 0; i < in.terms.n; s = scaled_normalise(s)) {
        for (size_t end = min_size(in.terms.n, i + (size_t)SCALED_PERIOD * LANES); i < end;
             i += LANES)
            s = scaled_mul(s, factor_at(in, i), false);
    }
    return scaled_round(in.terms.one_line ? scaled_total(s) : s, SHORT_RUN, to_float, decided);
}

/* `careful` is set if the quick way fails, and then saves the next lines from trying it. */
INLINE vd round_product(factors in, bool to_float, bool *careful, vu *decided) {
    if (LIKELY(!*careful)) {
        const vd first = factor_at(in, 0);
        quick_product q = {{first, vd_set(0)}, vd_abs(first)};
        size_t i = LANES;
        for (; in.in_pairs && i + LANES < in.terms.n; i += (size_t)2 * LANES)
            q = quick_mul(q, factor_at(in, i) * factor_at(in, i + LANES));
        for (; i < in.terms.n; i += LANES)
            q = quick_mul(q, factor_at(in, i));
        if (in.terms.one_line) q = quick_total(q);
        vd value = round_within(q.value, 0x1p-83, to_float, decided);
        *careful = vu_any(~(*decided & quick_in_range(q)));
        if (LIKELY(!*careful)) return value;
    }
    return round_carefully(in, to_float, decided);
}

/* IEEE 754 rounds one multiplication once, and that of two floats is exact. */
INLINE vd round_two(const vd term[2], bool skip_nan) {
    vd product = factor_of(term[0], skip_nan) * factor_of(term[1], skip_nan);
    return vd_select(vd_is_nan(product), vd_set(f64_from_bits(F64_NAN)), product);
}

static NOINLINE size_t in_lanes(const sb_job *job, const sb_tile *tile, size_t count, void *out,
                                uint16_t *undecided) {
    const bool f32 = job->input == SB_F32, to_float = job->result == SB_F32, skips = job->skip_nan;
    const size_t n = tile->length;
    lane_terms in;
    size_t left = 0;
    for (size_t j = 0; j < count;) {
        ISA(sb_lane_terms)(&in, tile, f32, j, count, 0, n);
        bool careful = false;
        for (size_t g = 0; g < in.groups; g++, j += LANES) {
            const factors group = {terms_of_group(&in, g, n), skips, f32};
            vu decided = vu_set(UINT64_MAX);
            vd value = n == 2 && (f32 || !to_float)
                           ? round_two(group.terms.x, skips)
                           : round_product(group, to_float, &careful, &decided);
            results_store_as(out, j, count, value, to_float);
            left = results_list(undecided, left, j, count, decided);
        }
    }
    return left;
}

static size_t at_once(const sb_job *job, const sb_tile *tile, void *out, uint16_t *undecided) {
    const bool f32 = job->input == SB_F32, to_float = job->result == SB_F32;
    if (tile->length > SHORT_RUN) return one_block(job, tile->x, out, undecided);
    size_t j = lines_in_lanes(tile, LONGEST_ROW);
    size_t left = j > 0 ? in_lanes(job, tile, j, out, undecided) : 0;
    for (; j < tile->count; j++) {
        const factors line = {
            {float_at(tile->x, f32, (ptrdiff_t)j * tile->stride), tile->length, f32, true},
            job->skip_nan,
            false};
        vu decided;
        results_store_as(out, j, j + 1, round_product(line, to_float, &(bool){false}, &decided),
                         to_float);
        if (!LANE(decided, 0)) undecided[left++] = (uint16_t)j;
    }
    return left;
}

const sb_reducer ISA(sb_short_product) = {
    .width = LANES_WIDTH, .takes_columns = true, .at_once = at_once};
