/* Exact dots of blocks of floats, as two presums (arith/presum.h): of the products, rounded to
 * floats, and of what that loses.
 *
 * Let the rounded products have exponent fields from b to t. A true product has 48 bits, so it is a
 * multiple of 2^(b - 175), and so is its error, which is a float if b >= 26. No error is above
 * 2^(t - 151). So the errors span no more bits than the products do, and one proof serves both. */
#include "cpu/kernels/blocks.h"

#include "arith/estimate.h"

enum { LEAST_FIELD = 26 };

typedef struct {
    presum32 products; /* whose `least` is of the sizes themselves */
    vd errors[2];
} float_dot;

/* A product of zero may be an underflow, and counts as the least unless `zeros` are looked for. */
INLINE float_dot add_products(float_dot s, vf a, vf b, vd one, bool zeros) {
    const vf p = a * b, e = vf_mul_add(a, b, -p);
    const vw size = (vw)vf_abs(p), absent = zeros ? (vw)((a == 0) | (b == 0)) : (vw)vu_set(0);
    s.products = presum32_merge(s.products, (presum32){vf_low(p), vf_high(p), size, size | absent});
    s.errors[0] = vd_mul_add(vf_low(e), one, s.errors[0]);
    s.errors[1] = vd_mul_add(vf_high(e), one, s.errors[1]);
    return s;
}

INLINE float_dot add_up(const float *x, const float *y, size_t n, bool zeros) {
    const vd one = vd_hidden_one();
    float_dot s = {.products = presum32_empty()};
    size_t i = 0;
    _Pragma("GCC unroll 2") for (; i + FLOAT_LANES <= n; i += FLOAT_LANES) s =
        add_products(s, vf_load(x + i), vf_load(y + i), one, zeros);
    if (i < n) s = add_products(s, run_load_f32(x, i, n, 0), run_load_f32(y, i, n, 0), one, true);
    return s;
}

bool ISA(sb_block_presum_dot_f32)(const float *x, const float *y, size_t n, bool *has_zeros,
                                  piece *sum) {
    if (!LANES_FMA) return false;
    float_dot s;
    if (!*has_zeros) {
        s = add_up(x, y, n, false);
        *has_zeros = vu_any((vu)(s.products.least == 0));
    }
    if (*has_zeros) s = add_up(x, y, n, true);
    /* Each lane is proved alone. Zeros alone would need their sign. */
    if (!presum32_is_exact(s.products, presum_growth((n + FLOAT_LANES - 1) / FLOAT_LANES)) ||
        vu_any((vu)(s.products.least < LEAST_FIELD << 23)) || !vu_any((vu)s.products.greatest))
        return false;
    const vpair products = two_sum(s.products.low, s.products.high);
    estimate total = {products.hi, products.lo, vd_set(0)};
    total = estimate_add_low(estimate_add_low(total, s.errors[0]), s.errors[1]);
    EACH_SWAP (d)
        total = estimate_merge(
            total, (estimate){vd_swap(total.hi, d), vd_swap(total.lo, d), vd_swap(total.error, d)});
    *sum = (piece){LANE(total.hi, 0), LANE(total.lo, 0), 0};
    return LANE(total.error, 0) == 0;
}
