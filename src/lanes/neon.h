/* NEON on AArch64. lanes.h says what each operation does. */
#ifndef SB_LANES_NEON_H
#define SB_LANES_NEON_H

#include <arm_neon.h>

#define LANES_NAME neon
#define LANES 2
#define LANES_FMA 1
#include "lanes/vector.h"

INLINE vd vd_fma(vd a, vd b, vd c) {
    return vfmaq_f64(c, a, b);
}

INLINE vf vf_fma(vf a, vf b, vf c) {
    return vfmaq_f32(c, a, b);
}

INLINE vd vd_min(vd a, vd b) {
    return vminq_f64(a, b);
}

INLINE vf vf_min(vf a, vf b) {
    return vminq_f32(a, b);
}

INLINE vw vw_min(vw a, vw b) {
    return vminq_u32(a, b);
}

INLINE vw vw_max(vw a, vw b) {
    return vmaxq_u32(a, b);
}

INLINE vd vd_max(vd a, vd b) {
    return vmaxq_f64(a, b);
}

INLINE vu vu_mul_low(vu a, vu b) {
    return vmull_u32(vmovn_u64(a), vmovn_u64(b));
}

INLINE vd vd_sqrt(vd x) {
    return vsqrtq_f64(x);
}

INLINE vd vd_lower(vd bound, vd x) {
    return vbslq_f64(vcltq_f64(x, bound), x, bound);
}

INLINE vd vd_raise(vd bound, vd x) {
    return vbslq_f64(vcgtq_f64(x, bound), x, bound);
}

INLINE vf vf_lower(vf bound, vf x) {
    return vbslq_f32(vcltq_f32(x, bound), x, bound);
}

INLINE vf vf_raise(vf bound, vf x) {
    return vbslq_f32(vcgtq_f32(x, bound), x, bound);
}

INLINE vd vd_pick(vu top, vd yes, vd no) {
    return vbslq_f64(vcltzq_s64((vi)top), yes, no);
}

INLINE bool vu_any_top(vu x) {
    return vmaxvq_u32((vw)(x >> 63)) != 0;
}

INLINE bool vw_any_top(vw x) {
    return vmaxvq_u32(x) >> 31;
}

INLINE bool vu_any(vu x) {
    return vmaxvq_u32((vw)x) != 0;
}

INLINE vd vd_load_first(const double *p, size_t k, double fill) {
    return (vd){k > 0 ? p[0] : fill, k > 1 ? p[1] : fill};
}

INLINE vf vf_load_first(const void *at, size_t k, float fill) {
    typedef float loose_float __attribute__((aligned(1), may_alias));
    const loose_float *p = at;
    return (vf){k > 0 ? p[0] : fill, k > 1 ? p[1] : fill, k > 2 ? p[2] : fill, k > 3 ? p[3] : fill};
}

INLINE vd vd_widen(const float *p) {
    return vcvt_f64_f32(vld1_f32(p));
}

INLINE vd vf_low(vf x) {
    return vcvt_f64_f32(vget_low_f32(x));
}

INLINE vd vf_high(vf x) {
    return vcvt_high_f64_f32(x);
}

INLINE void vd_narrow(float *p, vd x) {
    vst1_f32(p, vcvt_f32_f64(x));
}

INLINE void vd_load_pairs(vd column[2], const double *p, ptrdiff_t stride) {
    vd even = vld1q_f64(p), odd = vld1q_f64(p + stride);
    column[0] = vzip1q_f64(even, odd);
    column[1] = vzip2q_f64(even, odd);
}

INLINE void vf_load_quads(vf column[4], const float *p, ptrdiff_t stride) {
    vf row[4];
    UNROLLED (int i = 0; i < 4; i++)
        row[i] = vld1q_f32(p + i * stride);
    vd left01 = (vd)vzip1q_f32(row[0], row[1]), right01 = (vd)vzip2q_f32(row[0], row[1]);
    vd left23 = (vd)vzip1q_f32(row[2], row[3]), right23 = (vd)vzip2q_f32(row[2], row[3]);
    column[0] = (vf)vzip1q_f64(left01, left23);
    column[1] = (vf)vzip2q_f64(left01, left23);
    column[2] = (vf)vzip1q_f64(right01, right23);
    column[3] = (vf)vzip2q_f64(right01, right23);
}

INLINE vw vu_low_words(vu a, vu b) {
    return vuzp1q_u32((vw)a, (vw)b);
}

INLINE vu vu_swap(vu x, int distance) {
    (void)distance;
    return vextq_u64(x, x, 1);
}

#endif
