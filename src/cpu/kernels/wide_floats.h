/* Presums down the columns of a wide table of floats. The cache wants only a few rows to be read
 * side by side, and a panel costs more to update than so few rows do to add. So the presums wait in
 * memory from one band to the next, and are proved exact once for a whole storey. */
#ifndef SB_CPU_KERNELS_WIDE_FLOATS_H
#define SB_CPU_KERNELS_WIDE_FLOATS_H

#include "arith/presum.h"
#include "cpu/kernels/kernels.h"

enum { WIDE_TABLE = 256 /* columns */, LOW_BAND = 8, STOREY = 64, ALONG_ROW = 8 * CACHE_LINE };

INLINE presum32 presum32_add_rows(presum32 s, const float *x, ptrdiff_t step, size_t rows,
                                  ptrdiff_t ahead) {
    UNROLLED (size_t i = 0; i < rows; i++, x += step) {
        prefetch(x, ahead);
        s = presum32_add_at(s, x);
    }
    return s;
}

/* The bytes from a term in column j to one worth prefetching. Rows that are whole pages apart share
 * one set of the cache, which has no room for a second band: those look along the row instead. */
INLINE ptrdiff_t wide_lookahead(const sb_tile *t, size_t j) {
    const ptrdiff_t next_band = 4 * t->step * LOW_BAND;
    if (4 * t->step % 4096 != 0) return next_band;
    return ALONG_ROW + (4 * j + ALONG_ROW < 4 * t->count ? 0 : next_band - 4 * (ptrdiff_t)t->count);
}

/* Sets a presum of rows `top` to `end` - 1 for each whole vector of columns. */
INLINE void presum_storey(presum32 *sums, sb_tile t, size_t top, size_t end) {
    for (size_t from = top; from < end; from += LOW_BAND) {
        const float *row = (const float *)t.x + (ptrdiff_t)from * t.step;
        for (size_t k = 0, j = 0; j + FLOAT_LANES <= t.count; k++, j += FLOAT_LANES) {
            const presum32 s = from == top ? presum32_empty() : sums[k];
            const ptrdiff_t ahead = wide_lookahead(&t, j);
            sums[k] = end - from >= LOW_BAND
                          ? presum32_add_rows(s, row + j, t.step, LOW_BAND, ahead)
                          : presum32_add_rows(s, row + j, t.step, end - from, ahead);
        }
    }
}

#endif
