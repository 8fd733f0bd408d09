/* Sums, means and dots of a few ordinary floats or doubles, from terms to results in registers.
 * With so few terms, keeping a panel would cost as much as the arithmetic. */
#include "cpu/bit_kernels.h"
#include "cpu/kernels/float_blocks.h"
#include "cpu/kernels/groups.h"
#include "cpu/kernels/results.h"
#include "cpu/kernels/run_dot.h"

/* Of doubles. */
static bool one_block(const sb_job *job, const void *x, const void *y, piece *sum) {
    const size_t n = job->length;
    split_scale scale = {0};
    return y ? ISA(sb_block_dot)(x, y, n, &scale, sum)
             : ISA(sb_block_sum)(x, n, false, &scale, sum);
}

/* One result from one run; false if it is undecided. */
static bool one_run(const sb_job *job, const void *x, const void *y, const double *present,
                    void *out) {
    bool f32 = job->input == SB_F32;
    estimate sum;
    if (y && job->length <= SHORT_RUN) {
        if (!(f32 ? run_dot(x, y, job->length, true, &sum)
                  : run_dot(x, y, job->length, false, &sum)))
            return false;
    } else {
        piece p;
        if (!(job->length > SHORT_RUN ? one_block(job, x, y, &p)
              : f32                   ? block_presum_f32(x, job->length, &p)
                                      : block_presum_f64(x, job->length, &p)))
            return false;
        sum = (estimate){vd_set(p.hi), vd_set(p.lo), vd_set(p.error)};
        if (!f32 && job->length <= SHORT_RUN)
            return LANE(results_conclude_exact(sum, job, present, out, 0, 1), 0) != 0;
    }
    return LANE(results_conclude(sum, job, present, out, 0, 1), 0) != 0;
}

/* Copies n terms, with -0 or -0 times 0 for those that have a NaN. Gives how many do not. */
INLINE double copy_numbers(vu *x_copy, vu *y_copy, const void *x, const void *y, size_t n,
                           bool f32) {
    group_state s = {0};
    for (size_t i = 0; i < n; i += group_width(f32)) {
        vu a = f32 ? (vu)run_load_f32(x, i, n, __builtin_nanf(""))
                   : vd_bits(run_load(x, false, i, n, __builtin_nan("")));
        vu b = !y ? a : f32 ? (vu)run_load_f32(y, i, n, 0) : vd_bits(run_load(y, false, i, n, 0));
        group_fill_gaps(&s, &a, &b, present_unless_nan(a, b, f32), f32);
        *x_copy++ = a;
        if (y) *y_copy++ = b;
    }
    return LANE(
        vd_total(f32 ? vf_low((vf)s.present) + vf_high((vf)s.present) : vd_from_bits(s.present)),
        0);
}

/* As round_if_clear, for a float from a finite sum.hi / n that has no `lo`. A short call is 10 ns
 * quicker for doing it in scalar registers. */
INLINE bool store_if_clear(piece sum, int n, void *out) {
    const double inverse = 1.0 / n, value = sum.hi * inverse;
    const double margin = 4 * inverse * sum.error + 0x1p-50 * __builtin_fabs(value);
    const uint64_t above = f32_bits((float)(value + margin));
    element_store(out, 0, sizeof(float), above);
    return above == f32_bits((float)(value - margin));
}

/* For a dot of floats whose products leave their range. */
static NOINLINE bool one_staged_dot(const sb_job *job, const float_run *run, void *out) {
    _Alignas(64) double room[2][STAGE];
    if (!run->y || run->kind || job->length > STAGE) return false;
    const staged block = ISA(sb_block_stage)(room, run->x, run->y, job->length, true, false);
    piece p;
    if (!one_block(job, block.x, NULL, &p)) return false;
    const estimate sum = {vd_set(p.hi), vd_set(p.lo), vd_set(p.error)};
    return LANE(results_conclude(sum, job, NULL, out, 0, 1), 0) != 0;
}

/* Result j of a tile of floats, whose terms are a block, as a float. */
static NOINLINE bool one_float_block(const sb_job *job, const sb_tile *tile, size_t j, void *out) {
    float_run run = float_run_of(job, tile, j);
    piece p;
    size_t terms;
    double present[LANES];
    if (!block_rough_f32(&run, 0, job->length, &p, &terms)) return one_staged_dot(job, &run, out);
    if (terms == 0) return false;
    if (LIKELY(store_if_clear(p, job->op == SB_MEAN ? (int)terms : 1, out))) return true;
    vd_store(present, vd_set((double)terms));
    const estimate sum = {vd_set(p.hi), vd_set(p.lo), vd_set(p.error)};
    return LANE(results_conclude(sum, job, run.kind ? present : NULL, out, 0, 1), 0) != 0;
}

/* one_run, where NaNs are to be skipped. */
static NOINLINE bool one_run_skipping(const sb_job *job, const void *x, const void *y, void *out) {
    vu copy[2][STAGE / LANES];
    double present[LANES];
    const size_t n = job->length;
    const double terms = job->input == SB_F32 ? copy_numbers(copy[0], copy[1], x, y, n, true)
                         : y                  ? copy_numbers(copy[0], copy[1], x, y, n, false)
                                              : copy_numbers(copy[0], NULL, x, NULL, n, false);
    KEEP_IN_MEMORY(copy);
    vd_store(present, vd_set(terms));
    return terms > 0 && one_run(job, copy[0], y ? copy[1] : NULL, present, out);
}

/* An `exact_pair` is the head and tail of a presum of doubles. */
INLINE vu conclude(estimate sum, bool exact_pair, const sb_job *job, const double *present,
                   void *out, size_t j, size_t count) {
    return exact_pair ? results_conclude_exact(sum, job, present, out, j, count)
                      : results_conclude(sum, job, present, out, j, count);
}

/* The same where gaps have left so many `terms`, and maybe none. */
INLINE vu conclude_with_gaps(estimate sum, vd terms, bool exact_pair, const sb_job *job, char *out,
                             size_t j, size_t count) {
    if (j >= count) return vu_set(UINT64_MAX);
    const size_t size = type_size(job->result);
    double present[LANES];
    vd_store(present, terms);
    const vu empty = MASK(terms == 0);
    const vu decided = conclude(sum, exact_pair, job, present, out + j * size, 0, count - j);
    if (vu_any(empty)) {
        ISA(sb_mask_kernels)
            .overwrite_empty(out + j * size, size, present, min_size(LANES, count - j),
                             job->op == SB_MEAN ? format_of(job->result).nan : 0);
    }
    return decided | empty;
}

/* The first `count` results, a lane each. The last group of rows may overlap the one before. */
INLINE size_t groups_as(sb_job job, sb_tile tile, size_t count, void *out, uint16_t *undecided,
                        bool dot, bool f32, bool columns, gaps kind) {
    size_t left = 0;
    for (size_t first = 0, end; first < count; first = end) {
        end = min_size(first + group_width(f32), count);
        if (!columns && end < count) end = min_size(end, count - group_width(f32));
        group g = group_of(&tile, f32, first, 0, tile.length);
        estimate sum[2];
        vd terms[2];
        bool done = group_sum(&g, dot, f32, columns, sum, terms, kind);
        if (!dot && f32 && job.op == SB_SUM && job.result == SB_F32 &&
            LIKELY(done && first + FLOAT_LANES == end)) {
            /* An exact double needs only converting. */
            UNROLLED (size_t half = 0; half < 2; half++) {
                const vu empty = kind ? MASK(terms[half] == 0) : vu_set(0);
                results_store(out, first + half * LANES, SIZE_MAX,
                              vd_select(empty, vd_set(0), sum[half].hi), true);
            }
            continue;
        }
        UNROLLED (size_t half = 0; half <= f32; half++) {
            size_t j = first + half * LANES;
            const vu decided =
                !done  ? vu_set(0)
                : kind ? conclude_with_gaps(sum[half], terms[half], !dot && !f32, &job, out, j, end)
                       : conclude(sum[half], !dot && !f32, &job, tile.present, out, j, end);
            left = results_list(undecided, left, j, end, decided);
        }
    }
    return left;
}

static NOINLINE size_t groups(const sb_job *job, const sb_tile *tile, size_t count, void *out,
                              uint16_t *undecided) {
    const gaps kind = gaps_of(tile, job->skip_nan && !job->masked);
#define GROUPS(dot, f32)                                                                  \
    (lies_in_columns(tile)                                                                \
         ? WITH_GAPS(groups_as, kind, *job, *tile, count, out, undecided, dot, f32, true) \
         : WITH_GAPS(groups_as, kind, *job, *tile, count, out, undecided, dot, f32, false))
    if (job->input == SB_F32) return tile->y ? GROUPS(true, true) : GROUPS(false, true);
    return tile->y ? GROUPS(true, false) : GROUPS(false, false);
}

INLINE double value_at(const void *x, bool f32, ptrdiff_t i) {
    return f32 ? ((const float *)x)[i] : ((const double *)x)[i];
}

/* Whether sum_estimate would be no better at result j, or would cost more than it could save. Only
 * it takes terms that are not finite. */
static NOINLINE bool needs_three_doubles(const sb_job *job, const sb_tile *t, size_t j) {
    const bool f32 = job->input == SB_F32;
    if (t->length > SHORT_RUN || job->masked || t->mask.bytes) return false;
    if (t->count > 1 && (f32 || !t->y)) return starts_tiny(job, t, j);
    for (size_t i = 0; i < t->length; i++) {
        const ptrdiff_t at = (ptrdiff_t)j * t->stride + (ptrdiff_t)i * t->step;
        const double term = value_at(t->x, f32, at) * (t->y ? value_at(t->y, f32, at) : 1);
        if (!__builtin_isfinite(term)) return false;
    }
    return true;
}

static size_t at_once(const sb_job *job, const sb_tile *tile, void *out, uint16_t *undecided) {
    bool f32 = job->input == SB_F32;
    if (tile->y && tile->count > 1 && !job->masked && !tile->mask.bytes &&
        UNLIKELY(starts_tiny(job, tile, 0)) && starts_tiny(job, tile, tile->count - 1))
        return ISA(sb_careful_sum).at_once(job, tile, out, undecided);
    const size_t width = group_width(f32), odd = tile->count % width;
    if (UNLIKELY(tile->mask.bytes != NULL) && tile->step == 1 && tile->length <= MASKED_ROW) {
        if (tile->count >= width) return groups(job, tile, tile->count, out, undecided);
        for (size_t j = 0; j < tile->count; j++)
            undecided[j] = (uint16_t)j;
        return tile->count;
    }
    size_t j = tile->step != 1                                          ? tile->count
               : tile->length > LONGEST_LANE_ROW || tile->count < width ? 0
               : 12 * odd > tile->length                                ? tile->count
                                                                        : tile->count - odd;
    size_t left = j > 0 ? groups(job, tile, j, out, undecided) : 0;
    for (; j < tile->count; j++) {
        ptrdiff_t at = (ptrdiff_t)j * tile->stride;
        const void *x = float_at(tile->x, f32, at), *y = partner_at(tile->y, f32, at);
        char *result = (char *)out + j * type_size(job->result);
        if (!(f32 && job->length > SHORT_RUN ? one_float_block(job, tile, j, result)
              : UNLIKELY(job->skip_nan) && !job->masked
                  ? one_run_skipping(job, x, y, result)
                  : one_run(job, x, y, tile->present ? tile->present + j : NULL, result))) {
            undecided[left++] = (uint16_t)j;
        }
    }
    if (UNLIKELY(2 * left > tile->count) && needs_three_doubles(job, tile, undecided[0]))
        return ISA(sb_careful_sum).at_once(job, tile, out, undecided);
    return left;
}

const sb_reducer ISA(sb_short_sum) = {
    .width = LANES_WIDTH, .takes_columns = true, .at_once = at_once};
