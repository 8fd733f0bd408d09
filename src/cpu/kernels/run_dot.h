/* The dot of one short run, in every lane. */
#ifndef SB_CPU_KERNELS_RUN_DOT_H
#define SB_CPU_KERNELS_RUN_DOT_H

#include "arith/short_dot.h"
#include "cpu/kernels/kernels.h"

INLINE bool run_dot(const void *x, const void *y, size_t n, bool f32, estimate *sum) {
    short_dot s = short_dot_of(run_load(x, f32, 0, n, 0), run_load(y, f32, 0, n, 0), f32);
    for (size_t i = LANES; i < n; i += LANES) {
        s = short_dot_merge(
            s, short_dot_of(run_load(x, f32, i, n, 0), run_load(y, f32, i, n, 0), f32));
    }
    EACH_SWAP (d)
        s = short_dot_merge(s, (short_dot){vd_swap(s.hi, d), vd_swap(s.lo, d), vd_swap(s.size, d)});
    return short_dot_estimate(s, n, sum);
}

#endif
