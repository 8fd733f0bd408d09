/* Prefix sums of neighbouring lines, one a lane: down columns, or along short rows. A vector of
 * lines goes quickly while its terms are finite and two doubles hold each sum, and from then on as
 * estimates (arith/estimate.h). */
#include "arith/estimate.h"
#include "arith/presum.h"
#include "cpu/kernels/gaps.h"
#include "cpu/kernels/results.h"
#include "cpu/kernels/scan.h"

/* Terms `from` to `to` - 1 of the `count` lines that one vector holds. */
typedef struct {
    const char *x;
    char *out;
    size_t count, from, to;
    sb_tile_mask mask;
} band;

/* What all bands share. Distances are in bytes. */
typedef struct {
    ptrdiff_t stride, step, out_stride, out_step;
    ptrdiff_t ahead, out_ahead; /* to what will be wanted soon */
    sb_scan_mode mode;
    bool may_fail; /* a line can start again, so its estimate need not be exact */
    bool plain;    /* it may, and is a dense column whose inclusive sums are stored */
    gaps gaps;
} layout;

/* Idle lanes repeat the last line, or hold zeros. */
INLINE vd load_across(const char *p, ptrdiff_t stride, size_t count, bool f32) {
    if (stride == (f32 ? 4 : 8)) return run_load(p, f32, 0, count, 0);
    vd v = vd_set(0);
    float narrow[LANES];
    UNROLLED (size_t j = 0; j < LANES; j++) {
        const void *term = p + (ptrdiff_t)min_size(j, count - 1) * stride;
        if (f32) narrow[j] = *(const float *)term;
        if (!f32) LANE(v, j) = *(const double *)term;
    }
    return f32 ? vd_widen(narrow) : v;
}

INLINE void store_across(char *p, ptrdiff_t stride, size_t count, vd sums, bool f32) {
    const size_t size = f32 ? sizeof(float) : sizeof(double);
    if (stride == (ptrdiff_t)size) {
        results_store(p, 0, count, sums, f32);
        return;
    }
    char results[VECTOR_BYTES];
    results_store(results, 0, LANES, sums, f32);
    UNROLLED (size_t j = LANES; j > 0; j--) /* the last line is stored over the idle lanes */
        memcpy(p + (ptrdiff_t)(min_size(j, count) - 1) * stride, results + (j - 1) * size, size);
}

INLINE presence presence_at(band b, size_t i, vu x, bool f32, gaps kind) {
    return presence_of(kind, kind == MASK_GAPS ? mask_row(b.mask, i) : 0, x, x, f32);
}

/* Each sum is exactly hi - excess. As the excess is never -0, that keeps the sign of a zero. */
typedef struct {
    vd hi, excess;
    vu any; /* kept only where there are gaps */
} quick_sums;

INLINE vd quick_result(quick_sums s, bool f32) {
    return f32 ? round_pair(s.hi, -s.excess, true) : s.hi - s.excess;
}

/* Has bits below the sign in the lanes where `sum`, which is a + b rounded, is not exact or not
 * finite. Taking the larger operand from it is always exact, and `a` is finite. */
INLINE vu inexactness(vd sum, vd a, vd b) {
    return (vd_bits(sum - a) ^ vd_bits(b)) | (vd_bits(sum - b) ^ vd_bits(a));
}

/* False, with nothing changed, if that would lose something or not be finite. Floats seldom need
 * the excess. */
INLINE bool quick_add(quick_sums *s, vd x, vd *result, bool f32) {
    vd plain = s->hi + x;
    if (f32 && LIKELY(!vu_any((inexactness(plain, s->hi, x) | vd_bits(s->excess)) & ~F64_SIGN))) {
        *result = s->hi = plain;
        return true;
    }
    vpair hi = two_sum(s->hi, x);
    vd excess = s->excess - hi.lo;
    if (UNLIKELY(vu_any(inexactness(excess, s->excess, -hi.lo) & ~F64_SIGN))) return false;
    s->hi = hi.hi, s->excess = excess;
    *result = quick_result(*s, f32);
    return true;
}

/* The same for term i, which may be a gap. */
INLINE bool quick_take(quick_sums *s, vd x, band b, size_t i, vd *result, bool f32, gaps kind) {
    if (!kind) return quick_add(s, x, result, f32);
    const presence p = presence_at(b, i, vd_bits(x), false, kind);
    if (!quick_add(s, vd_if_present(p, x, vd_set(-0.0)), result, f32)) return false;
    s->any = if_present(p, false, vu_set(UINT64_MAX), s->any);
    *result = vd_from_bits(vd_bits(*result) & s->any);
    return true;
}

/* Whether `start` plus any of `rows` floats is a double, given presum.h's record of their sizes.
 * With B the bound on those sums, the floats are multiples of a power of two above 2^-52 B. So is
 * a start that loses nothing beside 4 B. */
INLINE vu stays_exact(vd start, vd greatest, vd least, size_t rows) {
    const vd bound = vd_abs(start) + (double)rows * greatest;
    return MASK((start + 4 * bound) - 4 * bound == start) & ~MASK(least < 0x1p-28 * bound);
}

/* Stores the prefixes of a vector of columns of floats, as if its sums were exact. Unless `seen` is
 * NULL, it has the lines that have had a term, and the others' prefixes are +0. */
INLINE presum32 hopeful_steps(presum32 s, vu *seen, band b, layout by, gaps kind) {
    const char *at = b.x + (ptrdiff_t)b.from * by.step;
    char *out = b.out + (ptrdiff_t)b.from * by.out_step;
    for (size_t i = b.from; i < b.to; i++, at += by.step, out += by.out_step) {
        prefetch(at, by.ahead), prefetch(out, by.out_ahead);
        const presence p = presence_at(b, i, vu_load(at), true, kind);
        s = kind ? presum32_add_present(s, p, (const float *)at, kind)
                 : presum32_add_at(s, (const float *)at);
        if (seen) {
            *seen = if_present(p, true, vu_set(UINT64_MAX), *seen);
            vu_store(out, (vu)vf_of_halves(s.low, s.high) & *seen);
        } else {
            results_store(out, 0, SIZE_MAX, s.low, true);
            results_store(out, LANES, SIZE_MAX, s.high, true);
        }
    }
    return s;
}

/* Two full vectors of columns of floats from j on, in one double each. False if that may have lost
 * something, and then what it has stored is to be overwritten. */
INLINE bool scan_hopefully(sb_scan_lanes *lines, size_t j, band b, layout by, gaps kind) {
    if (vu_any(MASK(vd_load(lines->lo + j) != 0) | MASK(vd_load(lines->lo + j + LANES) != 0)))
        return false;
    const vd low = vd_load(lines->hi + j), high = vd_load(lines->hi + j + LANES);
    presum32 s = presum32_empty();
    s.low = low, s.high = high;
    const bool all_begun =
        !kind || !vu_any(~(vu_load(lines->any + j) & vu_load(lines->any + j + LANES)));
    uint32_t any[FLOAT_LANES];
    if (all_begun) {
        s = hopeful_steps(s, NULL, b, by, kind);
    } else {
        for (size_t k = 0; k < FLOAT_LANES; k++)
            any[k] = (uint32_t)lines->any[j + k];
        vu seen = vu_load(any);
        s = hopeful_steps(s, &seen, b, by, kind);
        vu_store(any, seen);
    }
    const vf greatest = (vf)s.greatest, least = (vf)s.least;
    if (vu_any(~(stays_exact(low, vf_low(greatest), vf_low(least), b.to - b.from) &
                 stays_exact(high, vf_high(greatest), vf_high(least), b.to - b.from))))
        return false;
    vd_store(lines->hi + j, s.low), vd_store(lines->hi + j + LANES, s.high);
    for (size_t k = 0; !all_begun && k < FLOAT_LANES; k++)
        lines->any[j + k] = (uint64_t)(int32_t)any[k];
    return true;
}

/* A full vector of dense rows, two terms at a time. Returns the first term that was not taken. */
INLINE size_t scan_pairs(quick_sums *s, band b, layout by, bool f32, gaps kind) {
    const size_t size = f32 ? 4 : 8;
    size_t i = b.from;
    for (; i + 2 <= b.to; i += 2) {
        vd x[2], sum[2], both[2];
        f32 ? vd_widen_pairs(x, (const float *)b.x + i, by.stride / 4)
            : vd_load_pairs(x, (const double *)b.x + i, by.stride / 8);
        quick_sums next = *s;
        if (!quick_take(&next, x[0], b, i, &sum[0], f32, kind) ||
            !quick_take(&next, x[1], b, i + 1, &sum[1], f32, kind))
            break;
        *s = next;
        char results[2 * VECTOR_BYTES];
        vd_zip(both, sum[0], sum[1]);
        results_store(results, 0, SIZE_MAX, both[0], f32);
        results_store(results, LANES, SIZE_MAX, both[1], f32);
        UNROLLED (size_t j = 0; j < LANES; j++)
            memcpy(b.out + (ptrdiff_t)j * by.out_stride + i * size, results + 2 * j * size,
                   2 * size);
    }
    return i;
}

/* Returns the first term that was not taken. `shown` is the prefix before the first. */
INLINE size_t scan_quickly(quick_sums *s, vd shown, band b, layout by, bool f32, bool dense,
                           gaps kind) {
    if (dense) by.stride = by.out_stride = f32 ? 4 : 8;
    if (!dense && b.count == LANES && by.step == (f32 ? 4 : 8) && by.out_step == by.step && b.out &&
        !by.mode.exclusive)
        b.from = scan_pairs(s, b, by, f32, kind);
    const char *at = b.x + (ptrdiff_t)b.from * by.step;
    ptrdiff_t out = (ptrdiff_t)b.from * by.out_step;
    for (size_t i = b.from; i < b.to; i++, at += by.step, out += by.out_step) {
        vd result;
        if (dense) prefetch(at, by.ahead), prefetch(b.out, out + by.out_ahead);
        if (!quick_take(s, load_across(at, by.stride, b.count, f32), b, i, &result, f32, kind))
            return i;
        if (b.out)
            store_across(b.out + out, by.out_stride, b.count, by.mode.exclusive ? shown : result,
                         f32);
        shown = result;
    }
    return b.to;
}

typedef struct {
    estimate
        sum; /* of the finite terms; an error that is not finite marks a line that has failed */
    vd special;
    vu any;
} line_sums;

INLINE line_sums careful_add(line_sums s, vd x, vu absent) {
    vu finite = vd_is_finite(x);
    vd term = vd_from_bits(vu_select(absent, vu_set(F64_SIGN), vd_bits(x) & finite));
    return (line_sums){estimate_add(s.sum, term),
                       s.special + vd_select(finite | absent, vd_set(0), x), s.any | ~absent};
}

/* As estimate_round. A double is usually near enough to round to the right float: the margin covers
 * the roundings here, and leaves zeros in doubt. */
INLINE vd round_estimate(estimate s, bool f32, vu *decided) {
    vd sum = s.hi + s.lo, margin = 4 * s.error + (0x1p-51 * vd_abs(sum) + 0x1p-1000);
    if (f32 && LIKELY(!vu_any(vd_bits(round_to_float(sum - margin)) ^
                              vd_bits(round_to_float(sum + margin))))) {
        *decided = vd_is_finite(margin);
        return sum;
    }
    return estimate_round(s, f32, decided);
}

INLINE vd careful_result(line_sums s, bool f32, vu *decided) {
    vd sum = round_estimate(s.sum, f32, decided);
    vu special = MASK(s.special != 0);
    *decided |= special;
    vu bits = vu_select(vd_is_nan(s.special), vu_set(F64_NAN), vd_bits(s.special));
    return vd_from_bits(vu_select(special, bits, vd_bits(sum) & s.any));
}

/* For a full vector of columns that have been finite so far. Goes on while they stay so and are
 * decided, and returns the first term that was not taken. */
INLINE size_t finite_steps(estimate *sum, band b, layout by, bool f32) {
    for (size_t i = b.from; i < b.to; i++) {
        const char *at = b.x + (ptrdiff_t)i * by.step;
        char *out = b.out + (ptrdiff_t)i * by.out_step;
        prefetch(at, by.ahead), prefetch(out, by.out_ahead);
        const estimate next = estimate_add(*sum, run_load(at, f32, 0, LANES, 0));
        vd result = next.hi + next.lo;
        /* Within 2^-53 of the result, the error is less than is_near_float_tie allows for. */
        if (!f32 || UNLIKELY(vu_any_top(is_near_float_tie(result) |
                                        ~MASK(0x1p54 * next.error < vd_abs(result))))) {
            vu decided;
            result = round_estimate(next, f32, &decided);
            if (UNLIKELY(vu_any(~decided))) return i;
        }
        *sum = next;
        results_store(out, 0, LANES, result, f32);
    }
    return b.to;
}

INLINE size_t careful_steps(line_sums *s, band b, layout by, bool f32) {
    if (!vu_any(~vd_is_nan(s->special))) {
        for (size_t i = b.from; b.out && i < b.to; i++)
            store_across(b.out + (ptrdiff_t)i * by.out_step, by.out_stride, b.count,
                         vd_set(f64_from_bits(F64_NAN)), f32);
        return b.to;
    }
    if (by.plain && !by.gaps && b.count == LANES && !vu_any(MASK(s->special != 0))) {
        const size_t first = b.from;
        b.from = finite_steps(&s->sum, b, by, f32);
        if (b.from > first) s->any = vu_set(UINT64_MAX);
    }
    for (size_t i = b.from; i < b.to; i++) {
        const char *at = b.x + (ptrdiff_t)i * by.step;
        prefetch(at, by.ahead), prefetch(b.out, (ptrdiff_t)i * by.out_step + by.out_ahead);
        const vd x = load_across(at, by.stride, b.count, f32);
        const vu absent = if_present(presence_at(b, i, vd_bits(x), false, by.gaps), false,
                                     vu_set(0), vu_set(by.gaps ? UINT64_MAX : 0));
        line_sums next = careful_add(*s, x, absent);
        vu decided;
        vd result = careful_result(by.mode.exclusive ? *s : next, f32, &decided);
        if (UNLIKELY(by.may_fail ? vu_any(~decided) : vu_any(~decided | vd_bits(next.sum.error)))) {
            if (!by.may_fail) return i;
            next.sum.error = vd_select(decided, next.sum.error, VD_INFINITY);
            if (!vu_any(vd_is_finite(next.sum.error))) return *s = next, i;
        }
        *s = next;
        if (b.out)
            store_across(b.out + (ptrdiff_t)i * by.out_step, by.out_stride, b.count, result, f32);
    }
    return b.to;
}

/* Keeping lo small keeps room for low bits. */
INLINE estimate tidied(estimate s) {
    estimate normal = estimate_normalise(s);
    return LIKELY(!vu_any(~vd_is_finite(normal.lo))) ? normal : s;
}

/* Takes the lines from j on through a band, and notes how far. False if they have stopped. */
static NOINLINE bool scan_carefully(sb_scan_lanes *lines, size_t j, const band *b,
                                    const layout *by) {
    line_sums s = {{vd_load(lines->hi + j), vd_load(lines->lo + j), vd_load(lines->error + j)},
                   vd_load(lines->special + j),
                   vu_load(lines->any + j)};
    size_t done =
        by->mode.from_f32 ? careful_steps(&s, *b, *by, true) : careful_steps(&s, *b, *by, false);
    s.sum = tidied(s.sum);
    vd_store(lines->hi + j, s.sum.hi), vd_store(lines->lo + j, s.sum.lo);
    vd_store(lines->error + j, s.sum.error), vd_store(lines->special + j, s.special);
    vu_store(lines->any + j, s.any), vu_store(lines->done + j, vu_set(done));
    return done == b->to;
}

enum { QUICK, CAREFUL, STOPPED };
enum { TIDY_PERIOD = 256 };

/* The same, while they may be quick. Gives what they are then. Of lines that stay quick, only the
 * sums are kept up to date, and only if `kept`. */
INLINE uint8_t scan_vector(sb_scan_lanes *lines, size_t j, band b, const layout *by, bool kept,
                           bool f32, bool dense, gaps kind) {
    const size_t first = b.from;
    quick_sums s = {vd_load(lines->hi + j), 0 - vd_load(lines->lo + j), vu_load(lines->any + j)};
    vd shown = vd_set(0);
    if (by->mode.exclusive)
        shown = vd_from_bits(vd_bits(quick_result(s, f32)) &
                             (first && !kind ? vu_set(UINT64_MAX) : s.any));
    b.from = LIKELY(b.count == LANES)
                 ? scan_quickly(&s, shown, (band){b.x, b.out, LANES, b.from, b.to, b.mask}, *by,
                                f32, dense, kind)
                 : scan_quickly(&s, shown, b, *by, f32, dense, kind);
    if (kind) vu_store(lines->any + j, s.any);
    if (!kept && b.from == b.to) return QUICK;
    estimate sum = {s.hi, -s.excess, vd_set(0)};
    if (first % TIDY_PERIOD < b.to - first) sum = tidied(sum);
    vd_store(lines->hi + j, sum.hi), vd_store(lines->lo + j, sum.lo);
    if (LIKELY(b.from == b.to)) return QUICK;
    if (b.from > 0 && !kind) vu_store(lines->any + j, vu_set(UINT64_MAX));
    vd_store(lines->error + j, vd_set(0)), vd_store(lines->special + j, vd_set(0));
    const band rest = b;
    return scan_carefully(lines, j, &rest, by) ? CAREFUL : STOPPED;
}

INLINE void scan_bands(sb_scan_lanes *lines, uint8_t *pace, sb_tile tile, char *out, size_t height,
                       bool whole, const layout *shared, bool f32, bool dense, gaps kind) {
    const layout by = *shared;
    for (size_t from = 0; from < tile.length; from += height) {
        const size_t to = min_size(from + height, tile.length);
        for (size_t j = 0; j < tile.count; j += LANES) {
            band b = {(const char *)tile.x + (ptrdiff_t)j * by.stride,
                      out ? out + (ptrdiff_t)j * by.out_stride : NULL,
                      min_size(LANES, tile.count - j),
                      from,
                      to,
                      mask_from(tile.mask, j, 0)};
            if (!dense && height == tile.length)
                prefetch_rows(b.x, LANES, by.stride), prefetch_rows(b.out, LANES, by.out_stride);
            uint8_t *now = &pace[j / LANES];
            if (f32 && dense && by.plain && j % FLOAT_LANES == 0 && j + FLOAT_LANES <= tile.count &&
                now[0] == QUICK && now[1] == QUICK && scan_hopefully(lines, j, b, by, kind)) {
                j += LANES;
            } else if (LIKELY(*now == QUICK)) {
                *now = scan_vector(lines, j, b, &by, !whole || to < tile.length, f32, dense, kind);
            } else if (*now == CAREFUL) {
                const band all = b;
                if (!scan_carefully(lines, j, &all, shared)) *now = STOPPED;
            }
        }
    }
}

/* Brings the fields of the lines from j on up to date. False if one of them is not done. */
INLINE bool conclude(sb_scan_lanes *lines, size_t j, uint8_t pace, size_t length,
                     const layout *by) {
    if (pace == QUICK) {
        vd_store(lines->special + j, vd_set(0));
        if (!by->gaps) vu_store(lines->any + j, vu_set(UINT64_MAX));
        vu_store(lines->done + j, vu_set(length));
        return true;
    }
    vu failed = ~vd_is_finite(vd_load(lines->error + j));
    if (by->may_fail) vu_store(lines->done + j, vu_load(lines->done + j) & ~failed);
    return pace == CAREFUL && !vu_any(failed);
}

static bool scan_lanes(sb_scan_lanes *lines, bool whole, const sb_tile *tile, sb_scan_output to,
                       sb_scan_mode mode) {
    const ptrdiff_t size = mode.from_f32 ? sizeof(float) : sizeof(double);
    const bool rows = abs_stride(tile->step) < abs_stride(tile->stride);
    const size_t height =
        rows ? tile->length : min_size(tile->length, band_height(tile, (size_t)size));
    const ptrdiff_t step = tile->step * size, out_step = to.step * size;
    const bool may_fail = whole && to.out != tile->x, dense = tile->stride == 1 && to.stride == 1;
    const layout by = {tile->stride * size,
                       step,
                       to.stride * size,
                       out_step,
                       tile->cached && !rows ? NEAR_AHEAD : (ptrdiff_t)height * step,
                       tile->cached && !rows ? NEAR_AHEAD : (ptrdiff_t)height * out_step,
                       mode,
                       may_fail,
                       may_fail && dense && to.out && !mode.exclusive,
                       gaps_of(tile, mode.skip_nan)};
    const vd hi = vd_set(lines->hi[0]), lo = vd_set(lines->lo[0]);
    const vu any = vu_set(lines->any[0]);
    for (size_t j = 0; whole && j < tile->count; j += LANES)
        vd_store(lines->hi + j, hi), vd_store(lines->lo + j, lo), vu_store(lines->any + j, any);
    uint8_t pace[LANES_WIDTH / LANES] = {QUICK};
#define SCAN(f32, dense, kind) \
    scan_bands(lines, pace, *tile, to.out, height, whole, &by, f32, dense, kind)
    if (dense) {
        mode.from_f32 ? WITH_GAPS(SCAN, by.gaps, true, true)
                      : WITH_GAPS(SCAN, by.gaps, false, true);
    } else if (by.gaps) {
        mode.from_f32 ? SCAN(true, false, NAN_GAPS) : SCAN(false, false, NAN_GAPS);
    } else {
        mode.from_f32 ? SCAN(true, false, NO_GAPS) : SCAN(false, false, NO_GAPS);
    }
    bool all_done = true;
    for (size_t j = 0; j < tile->count; j += LANES)
        all_done &= conclude(lines, j, pace[j / LANES], tile->length, &by);
    return all_done;
}

const sb_scan_kernels ISA(sb_scan_kernels) = {ISA(sb_scan_run), scan_lanes,
                                              ISA(sb_scan_wrap_columns)};
