/* Blocks of floats, to the accuracy that a float result nearly always needs. */
#include "cpu/kernels/blocks.h"
#include "cpu/kernels/gaps.h"

/* Leaves zeros in place of the terms that have a NaN, and counts the others. */
INLINE void zero_nans(vf *a, vf *b, vw *count) {
    const presence p = present_unless_nan((vu)*a, (vu)*b, true);
    *a = vf_if_present(p, *a, (vf){0}), *b = vf_if_present(p, *b, (vf){0});
    *count = (vw)if_present(p, true, (vu)(*count + 1), (vu)*count);
}

/* Plain sums in double lanes. A term passes through at most `depth` additions, so the error is at
 * most depth 2^-53 sum |x y|. That sum is taken in floats: for a dot as sqrt(sum x^2 sum y^2),
 * which by Cauchy and Schwarz is no less, and takes fewer operations. Halving the bits gives a root
 * to within 7%. A factor of 2 covers that and their rounding, and the limit of 2^-100 the underflow
 * of squares. */
INLINE bool rough_sum(const float *x, const float *y, bool dot, size_t n, piece *sum,
                      size_t *terms) {
    enum { WAYS = 4, FLOAT_STRIDE = WAYS * FLOAT_LANES };
    vd part[2 * WAYS] = {0}, one = vd_hidden_one();
    vf size[WAYS] = {0};
    vw count = {0};
    size_t i = 0;
    for (; i + FLOAT_STRIDE <= n; i += FLOAT_STRIDE) {
        if (!dot) prefetch_run(x + i, FLOAT_STRIDE * sizeof *x);
        UNROLLED (size_t c = 0; c < WAYS; c++) {
            size_t at = i + c * FLOAT_LANES;
            vf a = vf_load(x + at), b = dot ? vf_load(y + at) : a;
            if (terms) zero_nans(&a, &b, &count);
            /* One half from the register and one from memory balances loads against shuffles. */
            part[2 * c] = vd_mul_add(vf_low(a), dot ? vf_low(b) : one, part[2 * c]);
            part[2 * c + 1] =
                terms ? vd_mul_add(vf_high(a), dot ? vf_high(b) : one, part[2 * c + 1])
                      : vd_mul_add(vd_widen(x + at + LANES), dot ? vd_widen(y + at + LANES) : one,
                                   part[2 * c + 1]);
            if (!dot) size[c] += vf_abs(a);
            if (dot) size[c % 2] = vf_mul_add(a, a, size[c % 2]);
            if (dot) size[2 + c % 2] = vf_mul_add(b, b, size[2 + c % 2]);
        }
    }
    UNROLLED (size_t c = 0; c < WAYS; c++, i += FLOAT_LANES) {
        if (i >= n) break;
        vf a = run_load_f32(x, i, n, terms ? __builtin_nanf("") : 0);
        vf b = dot ? run_load_f32(y, i, n, 0) : (vf){0} + 1;
        if (terms) zero_nans(&a, &b, &count);
        part[2 * c] = vd_mul_add(vf_low(a), vf_low(b), part[2 * c]);
        part[2 * c + 1] = vd_mul_add(vf_high(a), vf_high(b), part[2 * c + 1]);
        size[dot ? c % 2 : c] += dot ? a * a : vf_abs(a);
        if (dot) size[2 + c % 2] += b * b;
    }
    UNROLLED (int c = 2 * WAYS - 1; c > 0; c--)
        part[(c - 1) / 2] += part[c];
    vu counts = ((vu)count >> 32) + ((vu)count & UINT32_MAX);
    EACH_SWAP (d)
        counts += vu_swap(counts, d);
    if (terms) *terms = LANE(counts, 0);
    vf first = size[0] + size[1], second = size[2] + size[3];
    if (!dot) first += second;
    double u = LANE(vd_total(vf_low(first) + vf_high(first)), 0);
    double v = LANE(vd_total(vf_low(second) + vf_high(second)), 0);
    size_t depth = n / FLOAT_STRIDE + (size_t)3 * WAYS + 3;
    *sum = (piece){LANE(vd_total(part[0]), 0), 0,
                   (double)depth * 0x1p-52 *
                       (dot ? f64_from_bits(f64_bits(u) / 2 + f64_bits(v) / 2) : u)};
    return (dot ? u > 0x1p-100 && v > 0x1p-100 : u > 0) && __builtin_isfinite(u + v);
}

bool ISA(sb_block_rough_f32)(const float *x, const float *y, size_t n, piece *sum, size_t *terms) {
    if (terms)
        return y ? rough_sum(x, y, true, n, sum, terms) : rough_sum(x, NULL, false, n, sum, terms);
    return y ? rough_sum(x, y, true, n, sum, NULL) : rough_sum(x, NULL, false, n, sum, NULL);
}
