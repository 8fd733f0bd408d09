/* Variances, standard deviations and norms of up to 2^10 floats or doubles, with no panel: one pass
 * for the range and one for the sums, or a single pass for a long line, or from floats to a float.
 */
#include "arith/moments_round.h"
#include "cpu/kernels/moments_lines.h"
#include "cpu/kernels/moments_passes.h"
#include "cpu/kernels/run_dot.h"

enum { LONGEST_ROW = 100 }; /* longer rows are better taken one at a time */
enum { PATIENCE = 2 };      /* batches in a row that may need a range, before all are given one */

typedef struct {
    range range;
    vd count, centre;
    band_frame frame;
    band sums;
    bool scaled;
} line_sums;

INLINE vd count_of(terms in, const lines *all) {
    return all->skips ? count_numbers(in) : all->length;
}

/* ---- In two doubles ---- */

/* The lanes that need no scale. */
INLINE vu is_ordinary(range r) {
    vd size = vd_max(-r.low, r.high);
    return MASK(size <= 0x1p350) & (MASK(size >= 0x1p-350) | MASK(size == 0));
}

INLINE void survey(line_sums *s, terms in, const lines *all) {
    const range r = s->range = range_of(in);
    s->count = count_of(in, all);
    s->centre = all->centred ? moments_centre(r.low, r.high, r.low) : vd_set(0);
    s->scaled = vu_any(~is_ordinary(r));
    if (UNLIKELY(s->scaled)) {
        s->frame = band_frame_at(moments_scale(r.low, r.high), s->centre, r.low, r.high, all->room);
    } else {
        s->frame = band_frame_at(vd_set(1), s->centre, r.low, r.high, all->room);
    }
}

INLINE void sum_up(line_sums *s, terms in, const lines *all) {
    s->sums = all->centred ? sum_as(in, s->frame, s->centre, true, IN_FRAME, all->skips)
                           : sum_as(in, s->frame, s->centre, false, IN_FRAME, all->skips);
}

/* The standard deviation of two terms, which is very often a tie. Rounding a
 * difference of floats to a double first does no harm, a difference whose half is subnormal is
 * exact, and so are the halves of terms whose difference overflows. */
INLINE vd half_distance(vd a, vd b) {
    vd half = 0.5 * vd_abs(a - b);
    if (LIKELY(!vu_any(~vd_is_finite(half)))) return half;
    half = vd_select(vd_is_finite(half), half, vd_abs(0.5 * a - 0.5 * b));
    return vd_select(vd_is_finite(half), half, vd_set(f64_from_bits(F64_NAN)));
}

INLINE bool halves_decide(const sb_job *job) {
    return job->op == SB_STD && job->ddof == 0 && (job->input == SB_F32 || job->result == SB_F64);
}

/* Each step is dearer than the one before. The last knows whether the sums are exact. */
static NOINLINE vd round_unusual(const line_sums *s, const lines *all, vpair x, vu *decided) {
    const bool to_float = all->to_float;
    const vd scale = s->frame.scale;
    const vu zero = MASK(x.hi == 0), special = ~vd_is_finite(s->sums.squares.hi);
    const double error = relative_error(all->room);
    vd value = vu_any(MASK(scale != 1) & ~zero & ~special)
                   ? round_scaled((estimate){x.hi, x.lo, error * x.hi}, scale, !all->root, to_float,
                                  decided)
                   : round_within(x, error, to_float, decided);
    value = with_specials(vd_select(zero, vd_set(0), value), s->sums.squares.hi, s->count, all,
                          decided);
    *decided |= zero;
    if (all->skips && halves_decide(all->job)) {
        const vu pair = MASK(s->count == 2);
        value = vd_select(pair,
                          half_distance(vd_select(pair, s->range.low, vd_set(0)),
                                        vd_select(pair, s->range.high, vd_set(0))),
                          value);
        *decided |= pair;
    }
    if (!vu_any(~*decided)) return value;

    moments m = moments_empty();
    m.low = s->range.low, m.high = s->range.high, m.centre = s->centre;
    m = band_close(m, s->sums, s->frame, s->count, all->room, all->room + 2, all->centred);
    const vu before = *decided;
    value = vd_select(before, value, ISA(sb_moments_round)(&m, all->job, decided));
    *decided |= before;
    return value;
}

INLINE vd round_sums(const line_sums *s, const lines *all, vu *decided) {
    vpair x = s->sums.squares;
    if (all->centred) x = quotient_of(numerator_of(s->sums, s->count), inverse_for(all, s->count));
    if (all->root) x = root_of(x);
    vd value = round_within(x, relative_error(all->room), all->to_float, decided);
    if (LIKELY(!s->scaled && !vu_any(~*decided))) return value;
    return round_unusual(s, all, x, decided);
}

INLINE vd round_precisely(terms in, const lines *all, vu *decided) {
    line_sums s;
    survey(&s, in, all);
    sum_up(&s, in, all);
    return round_sums(&s, all, decided);
}

static NOINLINE vd round_line(const void *x, const lines *all, vu *decided) {
    const size_t n = all->job->length;
    return all->job->input == SB_F32 ? round_precisely((terms){x, n, true, true}, all, decided)
                                     : round_precisely((terms){x, n, false, true}, all, decided);
}

static NOINLINE vd round_group(const vd *term, const lines *all, vu *decided) {
    return round_precisely((terms){term, all->job->length * LANES, false, false}, all, decided);
}

/* ---- With no range ---- */

enum { SAMPLES = 4, LEAST_SAMPLED = 4 * SAMPLES * LANES };

static NOINLINE vd round_long_line(const double *x, const lines *all, vu *decided) {
    const size_t n = all->job->length;
    vd sample[SAMPLES], squares = vd_set(0);
    UNROLLED (size_t k = 0; k < SAMPLES; k++) {
        sample[k] = vd_load(x + k * (n / LANES - 1) / (SAMPLES - 1) * LANES);
        squares += sample[k] * sample[k];
    }
    const vd guess = vd_total(squares) * (HEADROOM * (double)n / (SAMPLES * LANES));
    if (LIKELY(looks_hopeful(guess, sample[0], sample[SAMPLES - 1], all))) {
        const terms in = {x, n, false, true};
        const band_frame f = hopeful_frame(guess, all->room);
        const band b = all->centred ? sum_as(in, f, vd_set(0), true, AS_THEY_ARE, false)
                                    : sum_as(in, f, vd_set(0), false, AS_THEY_ARE, false);
        const vd value = round_hopefully(b, f.squares, all->length, all, decided);
        if (LIKELY(LANE(*decided, 0))) return value;
    }
    return round_line(x, all, decided);
}

enum { FEW_SQUARES = 4 * LANES };

/* The norm of a few doubles is that of their dot, which waits for no frame. That is at most six
 * additions deep, so its error is below 2^-99 of it, and its low part below 2^-50. The root adds
 * less than 2^-100. */
INLINE vd round_short_norm(const double *x, const lines *all, vu *decided) {
    estimate q;
    if (run_dot(x, x, all->job->length, false, &q) && LANE(q.hi, 0) > 0x1p-700 &&
        LANE(q.hi, 0) < 0x1p700) {
        const vd value =
            round_within(root_of((vpair){q.hi, q.lo}), 0x1p-88, all->to_float, decided);
        if (LIKELY(LANE(*decided, 0))) return value;
    }
    return round_line(x, all, decided);
}

/* A group's own plain sums of squares are a close guess. False if they show that it needs a range.
 */
INLINE bool hope_for(line_sums *s, terms in, const lines *all) {
    const vd *term = in.x, *last = term + in.n / LANES - 1;
    vd even = *last * *last, odd = vd_set(0);
    for (const vd *x = term; x < last; x += 2)
        even = vd_mul_add(x[0], x[0], even), odd = vd_mul_add(x[1], x[1], odd);
    const vd guess = 3 * (even + odd);
    s->frame = hopeful_frame(guess, all->room);
    return looks_hopeful(guess, *term, *last, all);
}

/* Stores the results of a batch, from j on, as far as the first group that is not decided. Gives
 * the number of groups before that. */
INLINE size_t round_batch_hopefully(const lane_terms *in, const lines *all, void *out, size_t j,
                                    size_t count) {
    const size_t n = all->job->length;
    line_sums s[MOST_GROUPS];
    size_t groups = 0;
    while (groups < in->groups && hope_for(&s[groups], terms_of_group(in, groups, n), all))
        groups++;
    for (size_t g = 0; g < groups; g++) {
        const terms group = terms_of_group(in, g, n);
        s[g].sums = all->centred ? sum_as(group, s[g].frame, vd_set(0), true, AS_THEY_ARE, false)
                                 : sum_as(group, s[g].frame, vd_set(0), false, AS_THEY_ARE, false);
    }
    for (size_t g = 0; g < groups; g++) {
        vu decided;
        const vd value = round_hopefully(s[g].sums, s[g].frame.squares, all->length, all, &decided);
        if (UNLIKELY(vu_any(~decided))) return g;
        results_store_as(out, j + g * LANES, count, value, all->to_float);
    }
    return groups;
}

/* ---- From floats to a float ---- */

INLINE vd round_roughly(terms in, const lines *all, vu *decided) {
    const vd n = all->centred ? count_of(in, all) : all->length;
    vd centre = in.one_line ? vd_set(*(const float *)in.x) : vd_load(in.x);
    if (all->skips && all->centred && vu_any(vd_is_nan(centre))) centre = range_of(in).low;
    const band_frame none = {0};
    const band b = all->centred ? sum_as(in, none, centre, true, ROUGHLY, all->skips)
                                : sum_as(in, none, vd_set(0), false, ROUGHLY, all->skips);
    const vd value = round_plain_sums(b, n, all, decided);
    if (LIKELY(!vu_any(~*decided))) return value;
    return in.one_line ? round_line(in.x, all, decided) : round_group(in.x, all, decided);
}

/* ---- Tiles ---- */

/* Fillers are NaN, so a term that was NaN has been skipped too, and must now be put back. */
INLINE vd restore_nans(vd value, terms in, vd present, vu *decided) {
    const vu had_nan = MASK(count_numbers(in) < present);
    *decided |= had_nan;
    return vd_select(had_nan, vd_set(f64_from_bits(F64_NAN)), value);
}

/* Each step is taken for several groups, since one alone would leave the CPU waiting. */
static NOINLINE size_t in_lanes(const lines *common, const sb_tile *tile, size_t count, void *out,
                                uint16_t *undecided) {
    const lines all = *common;
    const size_t n = tile->length;
    const bool rough = is_rough(all.job), to_float = all.to_float;
    const bool pairs = n == 2 && halves_decide(all.job) && !all.skips;
    lane_terms in;
    line_sums s[MOST_GROUPS];
    size_t left = 0;
    int patience = rough || all.skips || n < 3 ? 0 : PATIENCE;
    for (size_t j = 0; j < count;) {
        ISA(sb_lane_terms)(&in, tile, all.job->input == SB_F32, j, count, 0, n);
        const size_t done = patience > 0 ? round_batch_hopefully(&in, &all, out, j, count) : 0;
        j += done * LANES;
        patience = done == in.groups ? PATIENCE : patience - 1;
        for (size_t g = done; g < in.groups && !rough && !pairs; g++)
            survey(&s[g], terms_of_group(&in, g, n), &all);
        for (size_t g = done; g < in.groups && !rough && !pairs; g++)
            sum_up(&s[g], terms_of_group(&in, g, n), &all);
        for (size_t g = done; g < in.groups; g++, j += LANES) {
            vu decided = vu_set(UINT64_MAX);
            vd value = pairs   ? half_distance(in.term[2 * g], in.term[2 * g + 1])
                       : rough ? round_roughly(terms_of_group(&in, g, n), common, &decided)
                               : round_sums(&s[g], common, &decided);
            if (all.job->masked && !all.job->skip_nan)
                value = restore_nans(value, terms_of_group(&in, g, n), vd_load(tile->present + j),
                                     &decided);
            results_store_as(out, j, count, value, to_float);
            left = results_list(undecided, left, j, count, decided);
        }
    }
    return left;
}

static size_t at_once(const sb_job *job, const sb_tile *tile, void *out, uint16_t *undecided) {
    const lines all = lines_of(job);
    const bool sampled = job->input == SB_F64 && !all.skips && tile->length >= LEAST_SAMPLED;
    const bool few =
        job->op == SB_NORM && job->input == SB_F64 && !all.skips && tile->length <= FEW_SQUARES;
    size_t j = lines_in_lanes(tile, is_rough(job) ? LONGEST_ROW / 2 : LONGEST_ROW);
    size_t left = j > 0 ? in_lanes(&all, tile, j, out, undecided) : 0;
    for (; j < tile->count; j++) {
        const void *x = float_at(tile->x, job->input == SB_F32, (ptrdiff_t)j * tile->stride);
        if (tile->count > 1) prefetch_rows(x, 1, tile->stride * (ptrdiff_t)type_size(job->input));
        vu decided;
        vd value = is_rough(job)
                       ? round_roughly((terms){x, tile->length, true, true}, &all, &decided)
                   : few     ? round_short_norm(x, &all, &decided)
                   : sampled ? round_long_line(x, &all, &decided)
                             : round_line(x, &all, &decided);
        if (job->masked && !job->skip_nan) {
            value = restore_nans(value, (terms){x, tile->length, job->input == SB_F32, true},
                                 vd_set(tile->present[j]), &decided);
        }
        results_store_as(out, j, j + 1, value, job->result == SB_F32);
        if (!LANE(decided, 0)) undecided[left++] = (uint16_t)j;
    }
    return left;
}

const sb_reducer ISA(sb_short_moments) = {
    .width = MOMENTS_WIDTH, .takes_columns = true, .at_once = at_once};
