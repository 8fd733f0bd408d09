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

/* One step of Newton's, which adds less than 2^-101 + 2^-51 |s.lo / s.hi|. Its 1 / r is taken as
 * r / s, so that the division need not wait for the root. s is 0, or from 2^-950 to 2^1000. */
INLINE vpair root_of(vpair s) {
    const vd whole = s.hi + s.lo, r = vd_sqrt(whole), half_inverse = 0.5 / (whole + 0x1p-1020) * r;
    const vpair square = two_product(r, r);
    return (vpair){r, (((s.hi - square.hi) - square.lo) + s.lo) * half_inverse};
}

#endif
