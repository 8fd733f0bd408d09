/* Prefix sums of integers down columns, in 64 bits. */
#include "cpu/kernels/scan.h"
#include "lanes/integers.h"

/* Some rows of LANES columns. Steps count bytes. */
INLINE void wrap_band(uint64_t *sum, const char *x, ptrdiff_t step, char *out, ptrdiff_t out_step,
                      size_t rows, uint64_t exclusive, sb_type type) {
    vu total = vu_load(sum);
    for (ptrdiff_t i = 0; i < (ptrdiff_t)rows; i++) {
        vu term = vu_widen(x + i * step, type);
        total += term;
        prefetch(x, (i + (ptrdiff_t)rows) * step), prefetch(out, (i + (ptrdiff_t)rows) * out_step);
        vu_store(out + i * out_step, total - (term & exclusive));
    }
    vu_store(sum, total);
}

INLINE void wrap_as(uint64_t *sum, sb_tile t, sb_scan_output to, uint64_t exclusive, sb_type type) {
    const size_t height = band_height(&t, 8), size = type_size(type);
    const ptrdiff_t step = t.step * (ptrdiff_t)size, out_step = to.step * 8;
    for (size_t i = 0; i < t.length; i += height) {
        const char *x = (const char *)t.x + (ptrdiff_t)i * step;
        char *out = (char *)to.out + (ptrdiff_t)i * out_step;
        for (size_t j = 0; j < t.count; j += LANES)
            wrap_band(sum + j, x + j * size, step, out + 8 * j, out_step,
                      min_size(height, t.length - i), exclusive, type);
    }
}

void ISA(sb_scan_wrap_columns)(uint64_t *sum, const sb_tile *tile, sb_scan_output to, sb_type type,
                               bool exclusive) {
    switch (type == SB_U64 ? SB_I64 : type) {
#define CASE(t, T, id, ...)                                                  \
    case id:                                                                 \
        if (id != SB_U64) wrap_as(sum, *tile, to, -(uint64_t)exclusive, id); \
        break;
        SB_INTEGER_TYPES(CASE)
    default: break;
    }
}
