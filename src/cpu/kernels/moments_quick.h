/* From n Q - S^2 to a variance or its root, where the caller has a constant bound on the relative
 * error, so that none is kept along the way. */
#ifndef SB_CPU_KERNELS_MOMENTS_QUICK_H
#define SB_CPU_KERNELS_MOMENTS_QUICK_H

#include "cpu/kernels/results.h"

/* 1 / (n (n - ddof)) to 2^-104, for n up to 2^26. Both parts are NaN unless n > ddof. */
INLINE vpair inverse_divisor(vd n, double ddof) {
    vd whole = n * vd_max(n - ddof, vd_set(0)), hi = 1 / whole;
    vpair one = two_product(hi, whole);
    vd lo = ((1 - one.hi) - one.lo) * hi;
    return (vpair){hi + 0 * lo, lo};
}

/* Adds less than 2^-103 + 2^-51 |d.lo / d.hi| to the relative error. */
INLINE vpair quotient_of(vpair d, vpair inverse) {
    vpair v = two_product(d.hi, inverse.hi);
    return (vpair){v.hi, vd_mul_add(d.lo, inverse.hi, vd_mul_add(d.hi, inverse.lo, v.lo))};
}

/* One step of Newton's, which adds about as much. The root of 0 is 0. */
INLINE vpair root_of(vpair s) {
    vd r = vd_sqrt(s.hi + s.lo);
    vpair square = two_product(r, r);
    return (vpair){r, (((s.hi - square.hi) - square.lo) + s.lo) * (0.5 / (r + 0x1p-600))};
}

#endif
