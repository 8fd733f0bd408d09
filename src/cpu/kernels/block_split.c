/* Sums of blocks by splitting each term against a fixed scale.
 *
 * Terms are scaled to below 2^-10 and added to running sums that start at 3. While a sum stays in
 * [2, 4) its ulp is 2^-51, so what an addition took, s' - s, is exact, and so is what it left,
 * which is at most 2^-52 and goes to a second sum. That one stays below 2^-41 over a block of 2^11
 * terms, so its additions, fewer than 2^12, lose less than 2^-82 in all; and they lose nothing if
 * every scaled term is a multiple of 2^-94.
 *
 * Nothing depends on the scale having been chosen well, because the sums are watched to see that
 * they did stay in range. So a block first tries the scale of the block before, and is read once.
 */
#include "cpu/kernels/blocks.h"

#include "arith/exact_ops.h"
#include "lanes/shift.h"

/* Running sums in flight: as many as fit in AVX2's registers beside what else a loop tracks. */
enum { CHAINS = 4, MOST_CHAINS = 6, STRIDE = CHAINS * LANES };
#define SPLIT_ERROR 0x1p-82

/* The units for products. In between nothing overflows; what underflow can lose is far inside
 * SPLIT_ERROR, and a product large enough to be proved exact is far above TINY_PRODUCT. */
enum { LEAST_DOT_EXPONENT = -880, GREATEST_DOT_EXPONENT = 1020 };

typedef struct {
    vd hi[MOST_CHAINS], lo[MOST_CHAINS];
    vu seen;  /* the OR of every value of hi; for products, of how each differs from the start */
    vu least; /* as in presum.h */
} splitter;

INLINE splitter splitter_start(double bias) {
    splitter s = {.seen = vu_set(0), .least = vu_set(UINT64_MAX)};
    UNROLLED (int c = 0; c < MOST_CHAINS; c++)
        s.hi[c] = vd_set(bias), s.lo[c] = vd_set(0);
    return s;
}

/* Adds x y to hi[c] and lo[l]. For a true product, what is left is rounded, by at most 2^-105.
 * Without FMA it may reach 2^-51, so that each addition to lo, of which there are little more than
 * 2^11, loses up to 2^-94: still inside SPLIT_ERROR. */
INLINE void splitter_add(splitter *s, int c, int l, vd x, vd y, bool product) {
    vd before = s->hi[c];
    s->hi[c] = vd_mul_add(x, y, before);
    vd left = vd_mul_add(x, y, before - s->hi[c]);
    if (product && !LANES_FMA) left += two_product(x, y).lo;
    s->lo[l] += left;
}

/* Needs the distances from `bias` to add up to less than 4 units, so that their sum is exact. */
INLINE bool splitter_finish(const splitter *s, int chains, double bias, double unit, piece *sum) {
    vd hi = vd_set(0), lo = vd_set(0);
    vu near = vu_set(UINT64_MAX);
    UNROLLED (int c = 0; c < chains; c++) {
        near &= MASK(vd_abs(s->hi[c] - bias) <= unit * (3.0 / (chains * LANES)));
        hi += s->hi[c] - bias;
        lo += s->lo[c];
    }
    *sum = (piece){vd_sum(hi), vd_sum(lo), unit * SPLIT_ERROR};
    return !vu_any(~near);
}

/* The inverse need not wait for the sums, but may overflow. */
INLINE piece piece_unscaled(piece p, double scale) {
    if (UNLIKELY(scale < 0x1p-1023)) return (piece){p.hi / scale, p.lo / scale, p.error / scale};
    const double inverse = 1 / scale;
    return (piece){p.hi * inverse, p.lo * inverse, p.error * inverse};
}

/* For terms that were multiplied by `scale`. The sign and exponent of [2, 4) have a single bit set,
 * so one OR watches the range. It lets +0 and subnormals through too: an addition that gives one,
 * or starts from one, is exact but for 2^-1022, and that only where a term is too small to be
 * proved exact. */
INLINE bool scaled_splitter_finish(const splitter *s, int chains, double scale, piece *sum) {
    if (vu_any(s->seen & ~(f64_bits(2) | F64_FRACTION)) || !splitter_finish(s, chains, 3, 1, sum))
        return false;
    *sum = piece_unscaled(*sum, scale);
    return true;
}

/* A term with exponent field e is a multiple of 2^(e - 1075), and all are multiples of 2^-1074. */
INLINE int64_t field_for_exactness(int exponent) {
    return 1075 - 94 + exponent;
}

/* `least` is as in presum.h, or zeros if it is not known. */
INLINE bool sums_exactly(vu least, int exponent) {
    const int64_t field = field_for_exactness(exponent);
    return field <= 1 || !vu_any(((least >> 52) - (uint64_t)field) & F64_SIGN);
}

/* Proves it exact if it can, unless `least_seen` is NULL. */
INLINE bool split_sum(const double *x, size_t n, int exponent, vu *least_seen, piece *sum) {
    const bool prove_exact = least_seen;
    double scale = f64_power_of_two(-exponent);
    const int chains = prove_exact ? CHAINS : MOST_CHAINS;
    splitter s = splitter_start(3);
    size_t i = 0, stride = (size_t)chains * LANES;
    for (; i + stride <= n; i += stride) {
        vu seen = vu_set(0), below[MOST_CHAINS];
        vw least = (vw)vu_set(UINT64_MAX);
        if (prove_exact) prefetch_run(x + i, stride * sizeof *x);
        UNROLLED (int c = 0; c < chains; c++) {
            vd term = vd_load(x + i + (size_t)c * LANES);
            splitter_add(&s, c, c, term, vd_set(scale), false);
            seen |= vd_bits(s.hi[c]);
            below[c] = vd_bits(term) - 1;
            if (c % 2 == 0) continue;
            const vw sizes = vu_high_words(below[c - 1], below[c]) & (UINT32_MAX >> 1);
            least = c == 1 ? sizes : vw_min(least, sizes);
        }
        s.seen |= seen;
        s.least = (vu)vw_min((vw)s.least, least);
    }
    s.least = vu_min_upper(s.least, s.least << 32);
    UNROLLED (int c = 0; c < chains; c++, i += LANES) {
        if (i >= n) break;
        vd term = run_load(x, false, i, n, 0);
        splitter_add(&s, c, c, term, vd_set(scale), false);
        s.seen |= vd_bits(s.hi[c]);
        s.least = vu_min_upper(s.least, vd_bits(vd_abs(term)) - 1);
    }
    if (prove_exact) *least_seen = s.least;
    if (!scaled_splitter_finish(&s, chains, scale, sum)) return false;
    if (sums_exactly(prove_exact ? s.least : vu_set(0), exponent)) sum->error = 0;
    return true;
}

/* Products cannot be scaled for free, so the running sums are: they start at 3 * 2^exponent. */
static bool split_dot(const double *x, const double *y, size_t n, int exponent, piece *sum) {
    double unit = f64_power_of_two(exponent), bias = 3 * unit;
    splitter s = splitter_start(bias);
    size_t i = 0;
    for (; i + STRIDE <= n; i += STRIDE) {
        vu seen = vu_set(0);
        UNROLLED (int c = 0; c < CHAINS; c++) {
            size_t at = i + (size_t)c * LANES;
            splitter_add(&s, c, c, vd_load(x + at), vd_load(y + at), true);
            seen |= vd_bits(s.hi[c]) ^ f64_bits(bias);
        }
        s.seen |= seen;
    }
    for (; i < n; i += LANES) {
        splitter_add(&s, 0, 0, run_load(x, false, i, n, 0), run_load(y, false, i, n, 0), true);
        s.seen |= vd_bits(s.hi[0]) ^ f64_bits(bias);
    }
    /* Without FMA, Dekker's product may have overflowed into lo alone. */
    return !vu_any(s.seen & ~F64_FRACTION) && splitter_finish(&s, CHAINS, bias, unit, sum) &&
           __builtin_isfinite(sum->lo);
}

/* The exponent field of the smallest rounded product of two factors that are not zero. */
static int least_field(const double *x, const double *y, size_t n) {
    vu least = vu_set(UINT64_MAX);
    for (size_t i = 0; i < n; i += LANES) {
        vd a = run_load(x, false, i, n, 0), b = run_load(y, false, i, n, 0);
        least = vu_min_upper(least, vd_bits(vd_abs(a * b)) | MASK(a == 0) | MASK(b == 0));
    }
    return (int)(LANE(vu_least_upper(least), 0) >> 52);
}

enum { PAIR_CHAINS = LANES > 1 ? 2 : 4, PAIR_STRIDE = PAIR_CHAINS * LANES };

typedef struct {
    splitter high, low;
    vd one;
    vw least, greatest; /* of the upper halves of the sizes of the rounded products */
} product_splitter;

/* As splitter_add for a term that needs no scale, but gives what is left. No operand of the
 * multiplier is wanted afterwards, so none has to be copied first. */
INLINE vd splitter_take(splitter *s, size_t c, vd term, vd one) {
    const vd before = s->hi[c];
    s->hi[c] = before + term;
    return vd_mul_add(term, one, before - s->hi[c]);
}

/* Adds a stride, or what there is of it. The chains share what they can, to fit in registers. */
INLINE void product_splitter_add(product_splitter *s, const double *x, const double *y, size_t n) {
    vu bits[PAIR_CHAINS];
    vd left[2];
    UNROLLED (size_t c = 0; c < PAIR_CHAINS; c++) {
        vpair p = {vd_set(0), vd_set(0)};
        if (c * LANES < n)
            p = two_product(run_load(x, false, c * LANES, n, 0),
                            run_load(y, false, c * LANES, n, 0));
        bits[c] = vd_bits(p.hi);
        const vd high = splitter_take(&s->high, c, p.hi, s->one),
                 low = splitter_take(&s->low, c, p.lo, s->one);
        if (c % 2 == 0) {
            left[0] = high, left[1] = low;
            continue;
        }
        s->high.lo[0] += vd_mul_add(high, s->one, left[0]);
        s->low.lo[0] += vd_mul_add(low, s->one, left[1]);
        const vw sizes = vu_high_words(bits[c - 1], bits[c]) & (UINT32_MAX >> 1);
        s->least = vw_min(s->least, sizes), s->greatest = vw_max(s->greatest, sizes);
    }
}

typedef struct {
    int least, greatest;
} field_range;

INLINE piece product_splitter_finish(const splitter *s, double unit) {
    piece sum;
    splitter_finish(s, PAIR_CHAINS, 3 * unit, unit, &sum);
    return (piece){sum.hi, sum.lo, 0};
}

/* Splits the rounded products, and their errors against a scale 2^53 finer. Gives the products'
 * range, which tells whether that was exact, so that the sums need no watching. */
static field_range split_products(const double *x, const double *y, size_t n, int exponent,
                                  piece sum[2]) {
    const double unit = f64_power_of_two(exponent), low_unit = f64_power_of_two(exponent - 53);
    product_splitter s = {splitter_start(3 * unit), splitter_start(3 * low_unit), vd_hidden_one(),
                          (vw)vu_set(UINT64_MAX), (vw)vu_set(0)};
    size_t i = 0;
    _Pragma("GCC unroll 2") for (; i + PAIR_STRIDE <= n; i += PAIR_STRIDE)
        product_splitter_add(&s, x + i, y + i, PAIR_STRIDE);
    if (i < n) {
        /* The zeros past the end are not products. */
        const vw least =
            vw_min(s.least, (vw)vu_set(0) + ((uint32_t)least_field(x + i, y + i, n - i) << 20));
        product_splitter_add(&s, x + i, y + i, n % PAIR_STRIDE);
        s.least = least;
    }
    sum[0] = product_splitter_finish(&s.high, unit);
    sum[1] = product_splitter_finish(&s.low, low_unit);
    const vu least = vu_least_upper(vu_min_upper((vu)s.least, (vu)s.least << 32));
    const vu greatest = vu_greatest_upper(vu_max_upper((vu)s.greatest, (vu)s.greatest << 32));
    return (field_range){(int)(LANE(least, 0) >> 52), (int)(LANE(greatest, 0) >> 52)};
}

/* The exponent field of the largest element, or product. */
INLINE int greatest_field(const double *x, const double *y, size_t n) {
    vu greatest = vu_set(0);
    size_t i = 0;
    for (; i + STRIDE <= n; i += STRIDE) {
        vu size[CHAINS];
        UNROLLED (int c = 0; c < CHAINS; c++) {
            size_t at = i + (size_t)c * LANES;
            size[c] = vd_bits(vd_abs(y ? vd_load(x + at) * vd_load(y + at) : vd_load(x + at)));
            if (c > 0) size[0] = vu_max_upper(size[0], size[c]);
        }
        greatest = vu_max_upper(greatest, size[0]);
    }
    for (; i < n; i += LANES) {
        vd term = run_load(x, false, i, n, 0);
        if (y) term *= run_load(y, false, i, n, 0);
        greatest = vu_max_upper(greatest, vd_bits(vd_abs(term)));
    }
    return (int)(LANE(vu_greatest_upper(greatest), 0) >> 52);
}

/* The exponent of the unit that brings a term with this field below 2^-10. */
INLINE int unit_exponent(int field) {
    return field - 1023 + 11;
}

/* greatest_field of a few elements, which integer registers find soonest. */
INLINE int sample_field(const double *x) {
    uint64_t size[8];
    UNROLLED (int k = 0; k < 8; k++)
        size[k] = element_bits(SB_U64, x + k) << 1;
    UNROLLED (int k = 7; k > 0; k--)
        size[(k - 1) / 2] = size[k] > size[(k - 1) / 2] ? size[k] : size[(k - 1) / 2];
    return (int)(size[0] >> 53);
}

/* The first block tries the scale of its first few terms, with a little to spare. */
INLINE void guess_scale(const double *x, const double *y, size_t n, split_scale *scale) {
    if (scale->known || n < (size_t)4 * STRIDE) return;
    int exponent = unit_exponent(y ? greatest_field(x, y, STRIDE) : sample_field(x)) + 2;
    *scale = (split_scale){exponent,
                           exponent >= LEAST_DOT_EXPONENT && exponent <= GREATEST_DOT_EXPONENT};
}

static bool try_split_sum(const double *x, size_t n, int exponent, vu *least, piece *sum) {
    return least ? split_sum(x, n, exponent, least, sum) : split_sum(x, n, exponent, NULL, sum);
}

bool ISA(sb_block_sum)(const double *x, size_t n, bool prove_exact, split_scale *scale,
                       piece *sum) {
    guess_scale(x, NULL, n, scale);
    vu sizes, *least = prove_exact ? &sizes : NULL;
    bool in_range = scale->known && try_split_sum(x, n, scale->exponent, least, sum);
    if (in_range && (!prove_exact || sum->error == 0)) return true;

    int field = greatest_field(x, NULL, n), exponent = unit_exponent(field);
    if (field == 2047) return false;
    /* Only zeros and subnormals: a presum is exact, and keeps the sign of zero. */
    if (field == 0) return block_presum_f64(x, n, sum);
    if (in_range && exponent >= scale->exponent) return true;
    const bool was_close = in_range && exponent >= scale->exponent - 3;
    *scale = (split_scale){exponent, true};
    if (was_close && !sums_exactly(sizes, exponent)) return true;
    return try_split_sum(x, n, exponent, least, sum);
}

/* A block whose products are all below 2^-890: exactly zero if each has a zero factor. */
static piece tiny_dot(const double *x, const double *y, size_t n) {
    vu nonzero = vu_set(0), signs = vu_set(F64_SIGN);
    for (size_t i = 0; i < n; i += LANES) {
        vd a = run_load(x, false, i, n, -0.0), b = run_load(y, false, i, n, 0);
        nonzero |= MASK(a != 0) & MASK(b != 0);
        signs &= vd_bits(a) ^ vd_bits(b);
        if (i % 64 == 0 && vu_any(nonzero)) break;
    }
    if (vu_any(nonzero)) return (piece){0, 0, 0x1p-890 * SUM_BLOCK};
    return (piece){vu_any(signs ^ F64_SIGN) ? 0.0 : -0.0, 0, 0};
}

bool ISA(sb_block_dot)(const double *x, const double *y, size_t n, split_scale *scale, piece *sum) {
    guess_scale(x, y, n, scale);
    if (scale->known && split_dot(x, y, n, scale->exponent, sum)) return true;
    int exponent = unit_exponent(greatest_field(x, y, n));
    if (exponent > GREATEST_DOT_EXPONENT) return false;
    if (exponent < LEAST_DOT_EXPONENT) {
        *sum = tiny_dot(x, y, n);
        return true;
    }
    *scale = (split_scale){exponent, true};
    return split_dot(x, y, n, exponent, sum);
}

/* Scaled products below 2^-9, at most 2^9 to a running sum, keep it in range, and add up to at most
 * 4. An error is a multiple of 2^-54 ulp of its product, so exactness asks for one more exponent
 * than a sum does. */
INLINE bool splits_exactly(field_range r, int exponent) {
    return unit_exponent(r.greatest) <= exponent + 1 && r.least > field_for_exactness(exponent);
}

double ISA(sb_least_exact_product)(split_scale scale) {
    return f64_power_of_two((int)field_for_exactness(scale.exponent) + 1 - 1023);
}

bool ISA(sb_block_dot_exact)(const double *x, const double *y, size_t n, bool sifted,
                             split_scale *scale, piece sum[2]) {
    guess_scale(x, y, n, scale);
    field_range r = scale->known ? split_products(x, y, n, scale->exponent, sum)
                                 : (field_range){0, greatest_field(x, y, n)};
    const int exponent = unit_exponent(r.greatest);
    if (exponent < LEAST_DOT_EXPONENT) {
        sum[0] = sum[1] = tiny_dot(x, y, n);
        return sum[0].error == 0;
    }
    if (exponent > GREATEST_DOT_EXPONENT) return false;
    /* A product of zero may be a true one, or an underflow: that takes a second look. */
    if (r.least == 0)
        r.least = sifted ? (int)field_for_exactness(scale->exponent) + 1 : least_field(x, y, n);
    if (!scale->known || !splits_exactly(r, scale->exponent)) {
        *scale = (split_scale){exponent, true};
        if (!splits_exactly(r, exponent)) return false;
        split_products(x, y, n, exponent, sum);
    }
    /* Without FMA, Dekker's product may have overflowed into lo alone. */
    return __builtin_isfinite(sum[1].lo);
}
