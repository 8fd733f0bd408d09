/* Short lines of floats or doubles, copied so that each has a lane. The loops that follow then have
 * one type and one layout to read. */
#ifndef SB_CPU_KERNELS_LANE_TERMS_H
#define SB_CPU_KERNELS_LANE_TERMS_H

#include "arith/exact_ops.h"
#include "cpu/kernels/gaps.h"

enum { MOST_GROUPS = 8, LONGEST_LANE = SHORT_RUN };

/* A group is LANES neighbouring lines. Term i of group g is term[g * n + i]. */
typedef struct {
    vd term[2 * LONGEST_LANE];
    size_t groups;
} lane_terms;

/* Copies terms `from` to `from` + n - 1 of as many of the lines from `first` to `end` - 1 as are
 * worth taking together. Lanes past the last line of the tile hold something harmless. */
void ISA(sb_lane_terms)(lane_terms *to, const sb_tile *tile, bool f32, size_t first, size_t end,
                        size_t from, size_t n);

/* n elements: one line, or else a lane_terms group, with a line in each lane. */
typedef struct {
    const void *x;
    size_t n;
    bool f32, one_line;
} terms;

/* Group g of lines of n terms. */
INLINE terms terms_of_group(const lane_terms *in, size_t g, size_t n) {
    return (terms){in->term + g * n, n * LANES, false, false};
}

/* The vector at element i. `absent` stands for what is past the end and, if `skips`, for NaNs. */
INLINE vd term_at(terms in, size_t i, vd absent, bool skips) {
    vd x = run_load(in.x, in.f32, i, in.one_line ? in.n : SIZE_MAX, LANE(absent, 0));
    return skips ? unless_nan(x, absent) : x;
}

/* band_height for loops that keep more for each column. */
INLINE size_t tall_band_height(const sb_tile *tile, size_t size) {
    return max_size((size_t)tile->step * size % 1024 ? 16 : 8, band_height(tile, size));
}

/* How many of a tile's lines to give a lane each, if rows of more than `longest` terms are better
 * taken one at a time. So are a few rows that would leave most lanes idle. */
INLINE size_t lines_in_lanes(const sb_tile *tile, size_t longest) {
    if (tile->step != 1) return tile->count;
    if (tile->length > longest) return 0;
    size_t odd = tile->count % LANES;
    return odd > 1 && odd * 48 > tile->length * LANES ? tile->count : tile->count - odd;
}

#endif
