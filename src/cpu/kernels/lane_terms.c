#include "cpu/kernels/lane_terms.h"

enum { BATCH = 64 }; /* vectors: enough for the groups' waits to overlap, and few for the cache */

INLINE void copy_columns(vd *term, const sb_tile *t, bool f32, const char *x, size_t groups,
                         size_t from, size_t n) {
    const size_t size = f32 ? 4 : 8;
    const ptrdiff_t ahead = band_lookahead(t, from, from + n, size);
    for (size_t i = 0; i < n; i++, x += t->step * (ptrdiff_t)size) {
        for (size_t g = 0; g < groups; g++) {
            prefetch(x + g * LANES * size, ahead);
            term[g * n + i] = run_load(x, f32, g * LANES, SIZE_MAX, 0);
        }
    }
}

/* Of one group, where n >= 2. The last pair may overlap the one before. */
INLINE void copy_pairs(vd *term, bool f32, const void *x, ptrdiff_t stride, size_t n) {
    size_t next = 0;
    for (; !f32 && next + 4 <= n; next += 4)
        vd_load_quads(term + next, (const double *)x + next, stride);
    for (; next < n; next += 2) {
        size_t i = min_size(next, n - 2);
        f32 ? vd_widen_pairs(term + i, (const float *)x + i, stride)
            : vd_load_pairs(term + i, (const double *)x + i, stride);
    }
}

/* Of two groups, where n >= 4. */
INLINE void copy_quads(vd *term, const float *x, ptrdiff_t stride, size_t n) {
    for (size_t next = 0; next < n; next += 4) {
        size_t i = min_size(next, n - 4);
        vf quad[4];
        vf_load_quads(quad, x + i, stride);
        UNROLLED (size_t k = 0; k < 4; k++)
            term[i + k] = vf_low(quad[k]), term[n + i + k] = vf_high(quad[k]);
    }
}

INLINE void copy_rows(vd *term, const sb_tile *t, bool f32, const char *x, size_t groups,
                      size_t n) {
    const ptrdiff_t row_bytes = t->stride * (f32 ? 4 : 8);
    for (size_t g = 0, taken; g < groups; g += taken) {
        const char *rows = x + (ptrdiff_t)(g * LANES) * row_bytes;
        taken = f32 && n >= 4 && g + 1 < groups ? 2 : 1;
        prefetch_rows(rows, taken * LANES, row_bytes);
        taken == 2 ? copy_quads(term + g * n, (const float *)rows, t->stride, n)
                   : copy_pairs(term + g * n, f32, rows, t->stride, n);
    }
}

INLINE void copy_as(lane_terms *to, sb_tile t, bool f32, size_t first, size_t from, size_t n) {
    const char *x = float_at(t.x, f32, (ptrdiff_t)first * t.stride + (ptrdiff_t)from * t.step);
    size_t full = min_size(to->groups, (t.count - first) / LANES);
    if (t.stride == 1) {
        copy_columns(to->term, &t, f32, x, full, from, n);
    } else if (n >= 2) {
        copy_rows(to->term, &t, f32, x, full, n);
    } else {
        full = 0;
    }
    for (size_t g = full; g < to->groups; g++) {
        for (size_t i = 0; i < n; i++)
            to->term[g * n + i] = tile_load(&t, t.x, f32, first + g * LANES, from + i);
    }
}

void ISA(sb_lane_terms)(lane_terms *to, const sb_tile *tile, bool f32, size_t first, size_t end,
                        size_t from, size_t n) {
    size_t wanted = n * MOST_GROUPS <= BATCH ? MOST_GROUPS : n * 4 <= BATCH ? 4 : 2;
    to->groups = min_size(wanted, (end - first + LANES - 1) / LANES);
    f32 ? copy_as(to, *tile, true, first, from, n) : copy_as(to, *tile, false, first, from, n);
}
