/* Exact sums of a block whose bits span up to a few hundred places, from the top down.
 *
 * Let a running sum have at most 2^g terms, none above 2^t in size. If it starts at 3 2^(t + g), it
 * stays from 2^(t + g + 1) to twice that, so what an addition takes is a multiple of 2^(t + g - 51)
 * and exact, and its bits count those units. What it leaves is exact too, and is a term of the
 * next level, for which t is 52 - g less. A sum that would start below the normal range starts at
 * its bottom, and leaves nothing. */
#include "arith/digits.h"
#include "arith/exact_ops.h"
#include "cpu/kernels/blocks.h"

enum {
    LEVELS = 3, /* in one pass */
    CHAINS = 2,
    STRIDE = CHAINS * LANES,
    PASS_BITS = LEVELS * 41,
    HIGHEST_BIT = 1000,
    PROBE = 4 * LANES, /* elements that are looked at first */
    /* Factors of tiny products are multiplied by 2^LIFT, which brings 2^-2148 into range. */
    LIFT = 540
};
_Static_assert(SUM_BLOCK <= 2 * STAGE, "the remainders of a sum fill the room");

/* Every term is a multiple of 2^low, and below 2^top. */
typedef struct {
    int low, top;
    bool liftable;
} bit_range;

/* The exponent field of the last place, in the upper half of each lane. */
INLINE vu place_of(vd x) {
    return vu_max_upper((vd_bits(x) & F64_INFINITY) >> 20, vu_set(UINT64_C(1) << 32));
}

INLINE int greatest_of(vu places) {
    return (int)(LANE(vu_greatest_upper(places), 0) >> 32);
}

INLINE bit_range range_of(const double *x, const double *y, size_t n, bool dot) {
    vu least = vu_set(UINT64_MAX), greatest = vu_set(0), factors = greatest;
    for (size_t i = 0; i < n; i += LANES) {
        const vd a = run_load(x, false, i, n, 0), b = dot ? run_load(y, false, i, n, 0) : a;
        const vu place = place_of(a) + (dot ? place_of(b) : vu_set(0));
        const vu zero = MASK(a == 0) | MASK(b == 0);
        least = vu_min_upper(least, place | zero);
        greatest = vu_max_upper(greatest, dot ? place & ~zero : place);
        if (dot) factors = vu_max_upper(factors, vu_max_upper(place_of(a), place_of(b)));
    }
    const int count = 1 + dot, factor = dot ? greatest_of(factors) - 1022 : 0;
    const int top = greatest_of(greatest) - 1022 * count;
    const int low = vu_any(~least) ? ~greatest_of(~least) - 1075 * count : top;
    /* Dekker's product splits its factors, which must not overflow. */
    return (bit_range){low, factor > HIGHEST_BIT - 10 ? INT16_MAX : top,
                       factor + LIFT < HIGHEST_BIT - 10};
}

/* Whether it can be done, and sooner than by bins. A lone block would pay for opening those. */
INLINE bool suits(bit_range r, bool dot, bool lone) {
    const int passes = (LANES == 8 ? 2 : 1) + lone;
    return r.top <= HIGHEST_BIT &&
           r.top - r.low <= (dot ? 53 + passes * PASS_BITS / 2 : passes * PASS_BITS) &&
           (r.low >= -1074 || r.liftable);
}

/* Stores and returns what the levels leave. */
INLINE vu add_term(vd sum[LEVELS], vd term, vd one, double *rest) {
    UNROLLED (int k = 0; k < LEVELS; k++) {
        const vd before = sum[k];
        sum[k] += term;
        term = vd_mul_add(k % 2 ? vd_mul_add(sum[k], -one, before) : before - sum[k], one, term);
    }
    vd_store(rest, term);
    return vd_bits(term);
}

/* Deposits the terms, times 2^-lift. What each pass leaves goes to `rest`, which may be x. */
static void add_levels(sb_acc *acc, const double *x, double *rest, size_t n, int top, int lift) {
    const int growth = presum_growth((n + STRIDE - 1) / STRIDE);
    const vd one = vd_hidden_one();
    for (vu left = vu_set(1); vu_any(left & ~F64_SIGN); x = rest) {
        double start[LEVELS];
        vd sum[CHAINS][LEVELS];
        UNROLLED (int k = 0; k < LEVELS; k++) {
            const int field = top + growth + 1024;
            start[k] = 1.5 * f64_from_bits((uint64_t)(field < 1 ? 1 : field) << 52);
            top -= 52 - growth;
            UNROLLED (int c = 0; c < CHAINS; c++)
                sum[c][k] = vd_set(start[k]);
        }
        left = vu_set(0);
        size_t i = 0;
        for (; i + STRIDE <= n; i += STRIDE) {
            UNROLLED (size_t c = 0; c < CHAINS; c++)
                left |= add_term(sum[c], vd_load(x + i + c * LANES), one, rest + i + c * LANES);
        }
        UNROLLED (size_t c = 0; c < CHAINS; c++, i += LANES) {
            if (i < n) left |= add_term(sum[c], run_load(x, false, i, n, 0), one, rest + i);
        }
        UNROLLED (int k = 0; k < LEVELS; k++) {
            vu units = vd_bits(sum[0][k]) + vd_bits(sum[1][k]) - 2 * f64_bits(start[k]);
            EACH_SWAP (d)
                units += vu_swap(units, d);
            digits_deposit_signed(acc, (uint128)(int64_t)LANE(units, 0),
                                  (int)(f64_bits(start[k]) >> 52) - 1075 - lift);
        }
    }
}

/* The two parts of each product are exact, as all its bits are in range. */
static void add_products(sb_acc *acc, double room[2][STAGE], const double *x, const double *y,
                         size_t n, bit_range r) {
    const int lift = r.low < -1074 ? 2 * LIFT : 0;
    const vd scale = vd_set(f64_power_of_two(lift / 2));
    for (size_t i = 0; i < n; i += LANES) {
        const vpair p =
            two_product(run_load(x, false, i, n, 0) * scale, run_load(y, false, i, n, 0) * scale);
        vd_store(room[0] + i, p.hi), vd_store(room[1] + i, p.lo);
    }
    add_levels(acc, room[0], room[0], n, r.top + lift, lift);
    add_levels(acc, room[1], room[1], n, r.top + lift - 53, lift);
}

bool ISA(sb_block_levels)(sb_acc *acc, double room[2][STAGE], const double *x, const double *y,
                          size_t n, bool lone) {
    bit_range r;
    for (size_t seen = min_size(PROBE, n);; seen = n) {
        r = y ? range_of(x, y, seen, true) : range_of(x, NULL, seen, false);
        if (!suits(r, y, lone)) return false;
        if (seen == n) break;
    }
    if (!y) add_levels(acc, x, (double *)room, n, r.top, 0);
    for (size_t i = 0; y && i < n; i += STAGE)
        add_products(acc, room, x + i, y + i, min_size(STAGE, n - i), r);
    return true;
}
