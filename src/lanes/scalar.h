/* One lane, for any CPU. lanes.h says what each operation does. */
#ifndef SB_LANES_SCALAR_H
#define SB_LANES_SCALAR_H

#define LANES_NAME scalar
#define LANES 1

typedef double vd;
typedef uint64_t vu;
typedef int64_t vi;
typedef float vf __attribute__((vector_size(8)));
typedef uint32_t vw __attribute__((vector_size(8)));

#define MASK(comparison) (-(vu)(comparison))
#define LANE(v, i) (v)

/* Without the instruction, libm's fma is a hundred times slower than Dekker's product. */
#if defined(__FP_FAST_FMA) || defined(__FMA__) || defined(__aarch64__)
#define LANES_FMA 1
#else
#define LANES_FMA 0
#endif

INLINE vd vd_fma(vd a, vd b, vd c) {
    return __builtin_fma(a, b, c);
}

INLINE vf vf_fma(vf a, vf b, vf c) {
    return (vf){__builtin_fmaf(a[0], b[0], c[0]), __builtin_fmaf(a[1], b[1], c[1])};
}

INLINE vu vd_bits(vd x) {
    vu bits;
    memcpy(&bits, &x, sizeof bits);
    return bits;
}

INLINE vd vd_from_bits(vu bits) {
    vd x;
    memcpy(&x, &bits, sizeof x);
    return x;
}

INLINE vd vd_min(vd a, vd b) {
    return a < b ? a : b;
}

INLINE vw vw_select(vw mask, vw yes, vw no) {
    return (yes & mask) | (no & ~mask);
}

INLINE vf vf_min(vf a, vf b) {
    return (vf)vw_select((vw)(a < b), (vw)a, (vw)b);
}

INLINE vw vw_min(vw a, vw b) {
    return vw_select((vw)(a < b), a, b);
}

INLINE vw vw_max(vw a, vw b) {
    return vw_select((vw)(a > b), a, b);
}

INLINE vd vd_max(vd a, vd b) {
    return a > b ? a : b;
}

INLINE vu vu_mul_low(vu a, vu b) {
    return (a & UINT32_MAX) * (b & UINT32_MAX);
}

INLINE vd vd_sqrt(vd x) {
    return __builtin_sqrt(x);
}

INLINE vd vd_lower(vd bound, vd x) {
    return vd_min(x, bound);
}

INLINE vd vd_raise(vd bound, vd x) {
    return vd_max(x, bound);
}

INLINE vf vf_lower(vf bound, vf x) {
    return vf_min(x, bound);
}

INLINE vf vf_raise(vf bound, vf x) {
    return (vf)vw_select((vw)(x > bound), (vw)x, (vw)bound);
}

INLINE vd vd_pick(vu top, vd yes, vd no) {
    return top >> 63 ? yes : no;
}

INLINE bool vu_any_top(vu x) {
    return x >> 63;
}

INLINE bool vw_any_top(vw x) {
    return (x[0] | x[1]) >> 31;
}

INLINE bool vu_any(vu x) {
    return x != 0;
}

INLINE vd vd_load_first(const double *p, size_t k, double fill) {
    return k > 0 ? p[0] : fill;
}

INLINE vf vf_load_first(const void *at, size_t k, float fill) {
    typedef float loose_float __attribute__((aligned(1), may_alias));
    const loose_float *p = at;
    return (vf){k > 0 ? p[0] : fill, k > 1 ? p[1] : fill};
}

INLINE vd vd_widen(const float *p) {
    return *p;
}

INLINE vd vf_low(vf x) {
    return x[0];
}

INLINE vd vf_high(vf x) {
    return x[1];
}

INLINE void vd_narrow(float *p, vd x) {
    *p = (float)x;
}

INLINE void vd_load_pairs(vd column[2], const double *p, ptrdiff_t stride) {
    (void)stride;
    column[0] = p[0];
    column[1] = p[1];
}

INLINE void vf_load_quads(vf column[4], const float *p, ptrdiff_t stride) {
    UNROLLED (int j = 0; j < 4; j++)
        column[j] = (vf){p[j], p[stride + j]};
}

INLINE vw vu_low_words(vu a, vu b) {
    return (vw){(uint32_t)a, (uint32_t)b};
}

INLINE vu vu_swap(vu x, int distance) {
    (void)distance;
    return x;
}

#endif
