/* Presums down the columns of a wide table of floats. The cache wants only a few rows to be read
 * side by side, and a panel costs more to update than so few rows do to add. So the presums wait in
 * memory from one band to the next, and are proved exact once for a whole storey. */
#ifndef SB_CPU_KERNELS_WIDE_FLOATS_H
#define SB_CPU_KERNELS_WIDE_FLOATS_H

#include "arith/presum.h"
#include "cpu/kernels/gaps.h"

enum { WIDE_TABLE = 256 /* columns */, LOW_BAND = 8, STOREY = 64 };

/* For a vector of columns. */
typedef struct {
    presum32 sum;
    vu count; /* kept only where there are gaps */
} storey_sum;

INLINE void storey_add_rows(storey_sum *to, bool fresh, const float *x, ptrdiff_t step, size_t rows,
                            ptrdiff_t ahead, sb_tile_mask mask, gaps kind) {
    presum32 s = fresh ? presum32_empty() : to->sum;
    vu count = fresh || !kind ? vu_set(0) : to->count;
    UNROLLED (size_t i = 0; i < rows; i++, x += step) {
        prefetch(x, ahead);
        const presence p = presence_of(kind, kind == MASK_GAPS ? mask_row(mask, i) : 0, vu_load(x),
                                       vu_load(x), true);
        s = kind ? presum32_add_present(s, p, x, kind) : presum32_add_at(s, x);
        count = tally_present(p, true, count);
    }
    to->sum = s;
    if (kind) to->count = count;
}

/* Sets a presum of rows `top` to `end` - 1 for each whole vector of columns. */
INLINE void presum_storey(storey_sum *sums, sb_tile t, size_t top, size_t end, gaps kind) {
    const bool along = looks_along_rows(&t, 4);
    for (size_t from = top; from < end; from += LOW_BAND) {
        const float *row = (const float *)t.x + (ptrdiff_t)from * t.step;
        if (kind == MASK_GAPS) prefetch_mask(&t, from + LOW_BAND, LOW_BAND);
        for (size_t k = 0, j = 0; j + FLOAT_LANES <= t.count; k++, j += FLOAT_LANES) {
            const sb_tile_mask mask = mask_from(t.mask, j, from);
            const ptrdiff_t ahead =
                along ? row_lookahead(&t, j, LOW_BAND, 4) : 4 * t.step * LOW_BAND;
            end - from >= LOW_BAND ? storey_add_rows(&sums[k], from == top, row + j, t.step,
                                                     LOW_BAND, ahead, mask, kind)
                                   : storey_add_rows(&sums[k], from == top, row + j, t.step,
                                                     end - from, ahead, mask, kind);
        }
    }
}

#endif
