/* Blocks of floats, summed as doubles. */
#include "cpu/kernels/float_blocks.h"

/* Plain sums in double lanes. A term passes through at most `depth` additions, so the error is at
 * most depth 2^-53 sum |x y|. That sum is bounded in floats, in fewer operations than it would
 * take: by the largest term of each lane or, after Cauchy and Schwarz, by sqrt(sum x^2 sum y^2).
 * Halving the bits gives a root to within 7%. A factor of 2 covers that and their rounding, and the
 * limit of 2^-100 the underflow of squares. */
INLINE bool widened_sum(float_block r, size_t n, piece *sum, size_t *terms, bool dot, gaps kind) {
    enum { WAYS = 4, FLOAT_STRIDE = WAYS * FLOAT_LANES };
    vd part[2 * WAYS] = {0}, one = vd_hidden_one();
    vf size[WAYS] = {0};
    vu tally = vu_set(0);
    size_t i = 0;
    for (; i + FLOAT_STRIDE <= n; i += FLOAT_STRIDE) {
        const float_block stride = float_block_from(r, i, dot, kind);
        /* The CPU does not run ahead of masked loads by itself. */
        if (!dot || kind == MASK_GAPS) prefetch_run(stride.x, FLOAT_STRIDE * sizeof(float));
        if (dot && kind == MASK_GAPS) prefetch_run(stride.y, FLOAT_STRIDE * sizeof(float));
        vu in_stride = vu_set(0);
        UNROLLED (size_t c = 0; c < WAYS; c++) {
            const size_t at = c * FLOAT_LANES;
            const float_terms t = float_terms_at(&stride, at, FLOAT_STRIDE, dot, kind);
            const vf a = t.x, b = t.y;
            in_stride = tally_present(t.there, true, in_stride);
            /* One half from the register and one from memory balances loads against shuffles. */
            part[2 * c] = vd_mul_add(vf_low(a), dot ? vf_low(b) : one, part[2 * c]);
            part[2 * c + 1] =
                kind ? vd_mul_add(vf_high_stored(a), dot ? vf_high_stored(b) : one, part[2 * c + 1])
                     : vd_mul_add(vd_widen(stride.x + at + LANES),
                                  dot ? vd_widen(stride.y + at + LANES) : one, part[2 * c + 1]);
            if (!dot) size[c] = vf_raise_to_size(size[c], a);
            if (dot) size[c % 2] = vf_mul_add(a, a, size[c % 2]);
            if (dot) size[2 + c % 2] = vf_mul_add(b, b, size[2 + c % 2]);
        }
        tally += in_stride;
    }
    UNROLLED (size_t c = 0; c < WAYS; c++, i += FLOAT_LANES) {
        if (i >= n) break;
        const float_terms t = float_terms_at(&r, i, n, dot, kind);
        const vf a = t.x, b = dot ? t.y : (vf){0} + 1;
        tally = tally_present(t.there, true, tally);
        part[2 * c] = vd_mul_add(vf_low(a), vf_low(b), part[2 * c]);
        part[2 * c + 1] = vd_mul_add(vf_high(a), vf_high(b), part[2 * c + 1]);
        if (!dot) size[c] = vf_raise_to_size(size[c], a);
        if (dot) size[c % 2] += a * a, size[2 + c % 2] += b * b;
    }
    UNROLLED (int c = 2 * WAYS - 1; c > 0; c--)
        part[(c - 1) / 2] += part[c];
    if (kind == NAN_GAPS) *terms = tally_total(tally);
    if (kind == NAN_GAPS && *terms == 0) {
        *sum = (piece){-0.0, 0, 0};
        return true;
    }
    vf first = size[0] + size[1], second = size[2] + size[3];
    if (!dot) first += second;
    double u = vd_sum(vf_low(first) + vf_high(first));
    double v = vd_sum(vf_low(second) + vf_high(second));
    size_t depth = n / FLOAT_STRIDE + (size_t)3 * WAYS + 3;
    *sum = (piece){vd_sum(part[0]), 0,
                   (double)(depth * (dot ? 1 : n / FLOAT_STRIDE + 1)) * 0x1p-52 *
                       (dot ? f64_from_bits(f64_bits(u) / 2 + f64_bits(v) / 2) : u)};
    return (dot ? u > 0x1p-100 && v > 0x1p-100 : u > 0) && __builtin_isfinite(u + v + sum->hi);
}

bool ISA(sb_block_widened_f32)(const float_block *block, size_t n, piece *sum, size_t *terms) {
    return block->y ? WITH_GAPS(widened_sum, block->kind, *block, n, sum, terms, true)
                    : WITH_GAPS(widened_sum, block->kind, *block, n, sum, terms, false);
}
