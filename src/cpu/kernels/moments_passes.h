/* The passes that moments_short.c makes over a line, or over a group of them. */
#ifndef SB_CPU_KERNELS_MOMENTS_PASSES_H
#define SB_CPU_KERNELS_MOMENTS_PASSES_H

#include "cpu/kernels/lane_terms.h"
#include "cpu/kernels/moments.h"
#include "cpu/kernels/results.h"

INLINE vd count_total(terms in, vu count) {
    EACH_SWAP (d)
        count += in.one_line ? vu_swap(count, d) : vu_set(0);
    return as_double(count);
}

INLINE range range_of(terms in) {
    range r = range_empty(), other = r;
    size_t i = 0;
    for (; i + (size_t)2 * LANES <= in.n; i += (size_t)2 * LANES) {
        r = range_add(r, run_load(in.x, in.f32, i, SIZE_MAX, 0));
        other = range_add(other, run_load(in.x, in.f32, i + LANES, SIZE_MAX, 0));
    }
    for (; i < in.n; i += LANES)
        r = range_add(r, term_at(in, i, vd_set(__builtin_nan("")), false));
    r = range_join(r, other);
    return in.one_line ? range_total(r) : r;
}

/* The terms that are not NaN. */
INLINE vd count_numbers(terms in) {
    vu numbers = vu_set(0);
    for (size_t i = 0; i < in.n; i += LANES)
        numbers -= ~vd_is_nan(term_at(in, i, vd_set(__builtin_nan("")), false));
    return count_total(in, numbers);
}

/* How terms are summed: as the frame says, with no scale or centre, or plainly. */
typedef enum { IN_FRAME, AS_THEY_ARE, ROUGHLY } summing;

INLINE vd deviation_of(vd x, band_frame f, vd centre, summing how) {
    return how == IN_FRAME ? band_deviation(f, x) : how == ROUGHLY ? x - centre : x;
}

/* `centre` is the term whose d is 0. */
INLINE band sum_as(terms in, band_frame f, vd centre, bool centred, summing how, bool skips) {
    const bool rough = how == ROUGHLY;
    enum { MOST_CHAINS = 4 };
    const size_t chains = (rough || !centred) && in.one_line ? MOST_CHAINS : 2;
    const vd one = vd_hidden_one();
    band b[MOST_CHAINS];
    UNROLLED (size_t c = 0; c < chains; c++)
        b[c] = band_start_as(f, rough);
    size_t i = 0;
    for (; i + chains * LANES <= in.n; i += chains * LANES) {
        UNROLLED (size_t c = 0; c < chains; c++) {
            vd x = term_at((terms){in.x, in.n, in.f32, false}, i + c * LANES, centre, skips);
            b[c] = band_add_as(b[c], deviation_of(x, f, centre, how), one, centred, rough);
        }
    }
    UNROLLED (size_t c = 0; c < chains; c++, i += LANES) {
        if (i >= in.n || (!in.one_line && c + 1 == chains)) break;
        vd x = term_at(in, i, centre, skips);
        b[c] = band_add_as(b[c], deviation_of(x, f, centre, how), one, centred, rough);
    }
    band total = band_stop_as(b[0], f, rough);
    UNROLLED (size_t c = 1; c < chains; c++)
        total = band_join(total, band_stop_as(b[c], f, rough));
    return in.one_line ? band_total(total) : total;
}

#endif
