/* Sums and dots of a few terms for a group of neighbouring results, one a lane. Each gives up on
 * data that it cannot handle. */
#ifndef SB_CPU_KERNELS_GROUPS_H
#define SB_CPU_KERNELS_GROUPS_H

#include "arith/presum.h"
#include "arith/short_dot.h"
#include "cpu/kernels/gaps.h"
#include "cpu/kernels/rows.h"

/* Below this, underflow spoils the bounds of dots and means. */
#define TINY 0x1p-880

/* Whether result j, from doubles to a double, seems to be of such terms. */
INLINE bool starts_tiny(const sb_job *job, const sb_tile *tile, size_t j) {
    if (job->input != SB_F64 || job->result != SB_F64) return false;
    const ptrdiff_t at = (ptrdiff_t)j * tile->stride;
    const double x = ((const double *)tile->x)[at], y = tile->y ? ((const double *)tile->y)[at] : 1;
    return __builtin_fabs(x * y) < TINY && x != 0 && y != 0;
}

typedef struct {
    const void *x, *y; /* the first term of the first result */
    size_t count, length;
    ptrdiff_t stride, step;
    ptrdiff_t ahead; /* for columns: the bytes from a term to one that will be wanted soon */
    bool masked_loads;
    sb_tile_mask mask;
} group;

/* The results in a full group: one vector of elements. */
INLINE size_t group_width(bool f32) {
    return f32 ? FLOAT_LANES : LANES;
}

/* Terms `from` to `to` - 1 of the results from `first` on. */
INLINE group group_of(const sb_tile *tile, bool f32, size_t first, size_t from, size_t to) {
    ptrdiff_t at = (ptrdiff_t)first * tile->stride + (ptrdiff_t)from * tile->step;
    return (group){float_at(tile->x, f32, at),
                   partner_at(tile->y, f32, at),
                   min_size(group_width(f32), tile->count - first),
                   to - from,
                   tile->stride,
                   tile->step,
                   band_lookahead(tile, from, to, f32 ? 4 : 8),
                   wants_masked_loads(tile, f32 ? 4 : 8),
                   mask_from(tile->mask, first, from)};
}

/* How a group lies in memory. Rows come only in full groups. */
typedef enum { FULL_COLUMNS, SOME_COLUMNS, ROWS } group_layout;

/* The bits of one term of each result, the first of which is at p. */
INLINE vu group_load(const group *g, const void *p, bool f32, group_layout layout, float fill) {
    if (layout != ROWS) prefetch(p, g->ahead);
    if (layout == FULL_COLUMNS) return vu_load(p);
    if (layout == SOME_COLUMNS)
        return f32 ? (vu)vf_load_first(p, g->count, fill)
                   : vd_bits(vd_load_first(p, g->count, fill));
    vf narrow = {0};
    vd wide = {0};
    UNROLLED (ptrdiff_t j = 0; j < (ptrdiff_t)FLOAT_LANES; j++) {
        if (f32) narrow[j] = ((const float *)p)[j * g->stride];
        if (!f32 && j < LANES) LANE(wide, j) = ((const double *)p)[j * g->stride];
    }
    return f32 ? (vu)narrow : vd_bits(wide);
}

typedef struct {
    presum64 wide;
    presum32 narrow;
    short_dot dot;
    vd rough[2]; /* of a dot of floats: plain sums of its exact products, */
    vf size;     /* and of their sizes or, in the busier loop for gaps, the greatest */
    vu present;  /* counts the terms between gaps, in the elements' own format */
} group_state;

/* Counts the terms that are there, and leaves -0, or -0 times 0, in place of the others. */
INLINE void group_fill_gaps(group_state *s, vu *x, vu *y, presence there, bool f32) {
    s->present = count_present(there, f32, s->present);
    *x = if_present(there, f32, *x, vu_set(F64_SIGN | (f32 ? F32_SIGN : 0)));
    *y = if_present(there, f32, *y, vu_set(0));
}

/* `kept` counts only where there is a mask. */
INLINE void group_add(group_state *s, vu x, vu y, presence kept, bool dot, bool f32, gaps kind) {
    if (kind)
        group_fill_gaps(s, &x, &y,
                        kind == MASK_GAPS ? kept : present_unless_nan(x, dot ? y : x, f32), f32);
    if (!dot && f32) s->narrow = presum32_add(s->narrow, (vf)x);
    if (!dot && !f32) s->wide = presum64_add(s->wide, vd_from_bits(x));
    if (dot && !f32)
        s->dot = short_dot_merge(s->dot, short_dot_of(vd_from_bits(x), vd_from_bits(y), false));
    if (dot && f32) {
        s->rough[0] = vd_mul_add(vf_low((vf)x), vf_low((vf)y), s->rough[0]);
        s->rough[1] = vd_mul_add(vf_high_stored((vf)x), vf_high_stored((vf)y), s->rough[1]);
        s->size = kind ? vf_raise_to_size(s->size, (vf)x * (vf)y) : s->size + vf_abs((vf)x * (vf)y);
    }
}

/* Each of n additions loses at most 2^-53 of the sum of the sizes, for which `size` may also be n
 * times the greatest. A factor of 2 covers its rounding in floats, and the limit of 2^-100 its
 * underflow. A NaN that the greatest has missed is in the total. */
INLINE bool rough_estimate(vd total, vd size, size_t n, vu empty, estimate *sum) {
    *sum =
        (estimate){vd_select(empty, vd_set(-0.0), total), vd_set(0), size * ((double)n * 0x1p-52)};
    return !vu_any(~((MASK(size > 0x1p-100) & vd_is_finite(size + total)) | empty));
}

/* For an estimate that short_dot_estimate has refused. Lanes whose products may all be zero are
 * better left to what can show that they are. */
INLINE bool allow_for_underflow(short_dot s, size_t n, estimate *sum) {
    sum->error += (double)n * TINY_PRODUCT_ERROR;
    return !vu_any(~(MASK(s.size > 0) & MASK(s.size + vd_abs(s.lo) < 0x1p1020)));
}

/* Lanes that are `empty` have had no term. */
INLINE bool dot_estimate(short_dot s, size_t n, vu empty, estimate *sum) {
    s.size = vd_select(empty, vd_set(1), s.size);
    const bool done = LIKELY(short_dot_estimate(s, n, sum)) || allow_for_underflow(s, n, sum);
    sum->hi = vd_select(empty, vd_set(-0.0), sum->hi);
    sum->error = vd_select(empty, vd_set(0), sum->error);
    return done;
}

INLINE bool group_sum_as(const group *g, bool dot, bool f32, group_layout layout, estimate sum[2],
                         vd present[2], gaps kind) {
    group_state s = {.wide = presum64_empty(), .narrow = presum32_empty()};
    const vu rows = layout == ROWS && kind == MASK_GAPS ? mask_of_rows(g->mask, f32) : vu_set(0);
    size_t i = 0, batch = f32 ? 4 : 2;
    for (; layout == ROWS && LANES == 8 && !f32 && i + 4 <= g->length; i += 4) {
        vd x[4], y[4];
        vd_load_quads(x, (const double *)g->x + i, g->stride);
        if (dot) vd_load_quads(y, (const double *)g->y + i, g->stride);
        UNROLLED (size_t c = 0; c < 4; c++)
            group_add(&s, vd_bits(x[c]), vd_bits(dot ? y[c] : x[c]),
                      present_in_rows(rows, i + c, f32), dot, f32, kind);
    }
    for (; layout == ROWS && i + batch <= g->length; i += batch) {
        vu x[4] = {0}, y[4] = {0};
        rows_load_batch(x, float_at(g->x, f32, (ptrdiff_t)i), g->stride, f32 ? 4 : 8);
        if (dot) rows_load_batch(y, float_at(g->y, f32, (ptrdiff_t)i), g->stride, f32 ? 4 : 8);
        UNROLLED (size_t c = 0; c < batch; c++)
            group_add(&s, x[c], y[c], present_in_rows(rows, i + c, f32), dot, f32, kind);
    }
    ptrdiff_t step = (layout == ROWS ? 1 : g->step) * (f32 ? 4 : 8), at = (ptrdiff_t)i * step;
    _Pragma("GCC unroll 2") for (; i < g->length; i++, at += step) {
        /* Idle lanes must not make the group give up, as zeros would in a dot. */
        vu x = group_load(g, (const char *)g->x + at, f32, layout, dot);
        group_add(&s, x, dot ? group_load(g, (const char *)g->y + at, f32, layout, 1) : x,
                  layout == ROWS
                      ? present_in_rows(rows, i, f32)
                      : present_by_bits(kind == MASK_GAPS ? mask_row(g->mask, i) : 0, f32),
                  dot, f32, kind);
    }
    present[0] = present[1] = vd_set((double)g->length);
    if (kind && f32) present[0] = vf_low((vf)s.present), present[1] = vf_high((vf)s.present);
    if (kind && !f32) present[0] = vd_from_bits(s.present);
    const vu empty[2] = {kind ? MASK(present[0] == 0) : vu_set(0),
                         kind ? MASK(present[1] == 0) : vu_set(0)};
    if (dot && !f32) return dot_estimate(s.dot, g->length, empty[0], sum);
    if (dot) {
        if (kind) s.size *= (float)g->length;
        return rough_estimate(s.rough[0], vf_low(s.size), g->length, empty[0], &sum[0]) &&
               rough_estimate(s.rough[1], vf_high(s.size), g->length, empty[1], &sum[1]);
    }
    vd zero = vd_set(0);
    sum[0] =
        f32 ? (estimate){s.narrow.low, zero, zero} : (estimate){s.wide.head, s.wide.tail, zero};
    sum[1] = (estimate){s.narrow.high, zero, zero};
    int growth = presum_growth(g->length);
    return f32 ? presum32_is_exact(s.narrow, growth) : presum64_is_exact(s.wide, growth);
}

/* Sets one estimate for doubles and two for floats. Those of sums are exact, and those of dots of
 * floats good enough only for a float. `present` counts the terms of each. */
INLINE bool group_sum(const group *g, bool dot, bool f32, bool columns, estimate sum[2],
                      vd present[2], gaps kind) {
    bool full = g->count == group_width(f32);
    if (columns)
        return full && !g->masked_loads
                   ? group_sum_as(g, dot, f32, FULL_COLUMNS, sum, present, kind)
                   : group_sum_as(g, dot, f32, SOME_COLUMNS, sum, present, kind);
    prefetch_rows(g->x, group_width(f32), g->stride * (f32 ? 4 : 8));
    if (dot) prefetch_rows(g->y, group_width(f32), g->stride * (f32 ? 4 : 8));
    return full && group_sum_as(g, dot, f32, ROWS, sum, present, kind);
}

#endif
