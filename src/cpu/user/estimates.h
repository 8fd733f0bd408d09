/* Estimates of sums and products that never leave the registers, for a launch that can be run again
 * if they do not decide. Below, u = 2^-53.
 *
 * A sum is `rough` if it goes to a float: its N terms, of size at most M, are simply added as
 * doubles. Otherwise each addition to hi leaves an exact remainder of at most u M, where M is now
 * the greatest |hi|; a product, which is at most 2 M (1 + u), leaves another; and those are simply
 * added. Either way there is a plain sum whose terms' sizes come to at most some T: N M, or 4 u N
 * M. If none passes through more than d additions it loses at most d u T, to first order, and
 * nothing if all are multiples of a power of two above u T. That follows from the least term, if it
 * is known how many bits they have. The bound has 2^-1000 more, for underflow in it and in
 * products.
 *
 * A product is rough if its factors are floats too, and its N multiplications then lose N u of it.
 * Otherwise, after m of them, |lo| <= m u |hi|, and the next rounds that by u. Joining m to m'
 * drops m m' u^2 and rounds by 2 (m + m' + 1) u^2. In all that is below 2 (N u)^2, which is doubled
 * for higher orders and for underflow in lo, while hi is from 2^-900. One that overflows stays
 * infinite or NaN. */
#ifndef SB_CPU_USER_ESTIMATES_H
#define SB_CPU_USER_ESTIMATES_H

enum { CHAINS = 2, DOUBLES = VECTOR_BYTES / 8 };

/* Without lanes of doubles, a sum has the halves of its terms in hi and lo, and sizes of floats. */
typedef struct {
    doubles hi, lo, most, least;
    uint64_t count; /* of vectors */
} chain;

typedef struct {
    chain chain[CHAINS];
    doubles waiting; /* a term, for that of the next way */
} lanes_estimate;

#define EVERY_DOUBLE(x) ((x) - (doubles){0})

INLINE void estimate_start(lanes_estimate *e, sb_op op) {
    const bool in_halves = op == SB_SUM && !WIDE;
    const doubles huge = in_halves
                             ? (doubles)EVERY_DOUBLE(f64_from_bits(F32_INFINITY * 0x100000001))
                             : EVERY_DOUBLE(__builtin_inf());
    UNROLLED (int c = 0; c < CHAINS; c++) {
        chain *k = &e->chain[c];
        k->hi = EVERY_DOUBLE(op == SB_SUM ? -0.0 : 1), k->lo = EVERY_DOUBLE(in_halves ? -0.0 : 0);
        k->most = (doubles){0}, k->least = huge, k->count = 0;
    }
}

/* a + sign b. In a `busy` loop that goes to the multipliers, which would stand idle. */
INLINE doubles plus(doubles a, double sign, doubles b, bool busy) {
    return busy ? spmd_fma(f64, b, EVERY_DOUBLE(sign), a) : sign > 0 ? a + b : a - b;
}

/* Gives the remainder. */
INLINE doubles chain_add(chain *k, doubles x, bool busy) {
#ifdef spmd_larger
    const doubles larger = spmd_larger(k->hi, x), smaller = spmd_smaller(k->hi, x);
    k->hi = plus(k->hi, 1, x, busy);
    const doubles left = plus(smaller, 1, plus(larger, -1, k->hi, busy), busy);
#else
    const doubles sum = k->hi + x, taken = sum - k->hi;
    const doubles left = plus(k->hi, -1, sum - taken, busy) + plus(x, -1, taken, busy);
    k->hi = sum;
#endif
    k->most = spmd_greater_size(f64, k->most, k->hi);
    return left;
}

INLINE void chain_multiply(chain *k, doubles x, bool rough) {
    doubles before = k->hi;
    k->hi = before * x;
    if (!rough) k->lo = spmd_fma(f64, k->lo, x, spmd_product_error(before, x, k->hi));
    k->least = spmd_lesser_size(f64, k->least, k->hi);
}

INLINE chain *chain_for(lanes_estimate *e, int way) {
    e->chain[way % CHAINS].count++;
    return &e->chain[way % CHAINS];
}

#define OR_ELSE(T, x, other) (full ? (x) : T##_select(m, x, T##_spread(other)))

#if WIDE
INLINE void vf64_estimate_term(lanes_estimate *e, int way, bool rough, vf64 x, vtruth m,
                               bool full) {
    SEALED(x);
#ifdef spmd_larger
    /* Two terms are taken as a product is, which needs only one to be watched. */
    if (!rough && full && WAYS % 2 == 0) {
        if (way % 2 == 0) return (void)(e->waiting = x);
        chain *k = chain_for(e, way / 2);
        const doubles larger = spmd_larger(e->waiting, x), smaller = spmd_smaller(e->waiting, x);
        const doubles both = plus(e->waiting, 1, x, true);
        const doubles left = plus(smaller, 1, plus(larger, -1, both, true), true);
        k->least = spmd_lesser_size(f64, k->least, smaller), k->count++;
        k->lo = plus(k->lo, 1, chain_add(k, both, true) + left, true);
        return;
    }
#endif
    chain *k = chain_for(e, way);
    k->least = spmd_lesser_size(f64, k->least, OR_ELSE(vf64, x, __builtin_inf()));
    x = OR_ELSE(vf64, x, -0.0);
    if (rough) {
        k->hi = plus(k->hi, 1, x, true), k->most = spmd_greater_size(f64, k->most, x);
    } else {
        k->lo = plus(k->lo, 1, chain_add(k, x, true), true);
    }
}

/* Knuth's sum, with x y in place of its rounding where the part `taken` is taken off. That one
 * difference, of at most 5 u M, is then rounded, which counts as two more additions. */
INLINE void vf64_estimate_product(lanes_estimate *e, int way, bool rough, vf64 x, vf64 y, vtruth m,
                                  bool full) {
    chain *k = chain_for(e, way);
    SEALED(x); /* or GCC would load each twice */
    SEALED(y);
    x = OR_ELSE(vf64, x, -0.0), y = OR_ELSE(vf64, y, 1);
    const vf64 sum = k->hi + x * y, taken = sum - k->hi;
    k->lo += plus(plus(k->hi, -1, sum - taken, true), 1, spmd_product_error(x, y, taken), true);
    k->hi = sum, k->most = spmd_greater_size(f64, k->most, sum);
}

INLINE void vf64_estimate_factor(lanes_estimate *e, int way, bool rough, vf64 x, vtruth m,
                                 bool full) {
    chain_multiply(chain_for(e, way), OR_ELSE(vf64, x, 1), rough);
}

#define vf32_estimate_term(e, way, rough, x, m, full) \
    vf64_estimate_term(e, way, rough, vf32_to_vf64(x), m, full)
#define vf32_estimate_product(e, way, rough, x, y, m, full) \
    vf64_estimate_term(e, way, rough, vf32_to_vf64(x) * vf32_to_vf64(y), m, full)
#define vf32_estimate_factor(e, way, rough, x, m, full) \
    vf64_estimate_factor(e, way, rough, vf32_to_vf64(x), m, full)

#else
INLINE void vf32_estimate_term(lanes_estimate *e, int way, bool rough, vf32 x, vtruth m,
                               bool full) {
    chain *k = chain_for(e, way);
    k->least = (doubles)spmd_lesser_size(f32, (vf32)k->least, OR_ELSE(vf32, x, __builtin_inff()));
    x = OR_ELSE(vf32, x, -0.0F);
    k->most = (doubles)spmd_greater_size(f32, (vf32)k->most, x);
    k->hi = plus(k->hi, 1, spmd_widen_low(doubles, x), true);
    k->lo = plus(k->lo, 1, spmd_widen_high(doubles, x), true);
}

/* Two floats make one factor, which is exact. */
INLINE void vf32_estimate_factor(lanes_estimate *e, int way, bool rough, vf32 x, vtruth m,
                                 bool full) {
    x = OR_ELSE(vf32, x, 1);
    chain_multiply(chain_for(e, way), spmd_widen_low(doubles, x) * spmd_widen_high(doubles, x),
                   true);
}

INLINE void join_halves(chain *k) {
    vf32 most = (vf32)k->most, least = (vf32)k->least;
    k->hi += k->lo;
    k->most = spmd_greater_size(f64, spmd_widen_low(doubles, most), spmd_widen_high(doubles, most));
    k->least =
        spmd_lesser_size(f64, spmd_widen_low(doubles, least), spmd_widen_high(doubles, least));
}
#endif

INLINE void chain_join(chain *k, const chain *other, sb_op op, bool rough) {
    k->least = spmd_lesser_size(f64, k->least, other->least);
    k->most = spmd_greater_size(f64, k->most, other->most);
    if (op == SB_PROD) {
        doubles before = k->hi;
        chain_multiply(k, other->hi, rough);
        if (!rough) k->lo = spmd_fma(f64, before, other->lo, k->lo);
    } else if (rough) {
        k->hi += other->hi;
    } else {
        k->lo = (k->lo + other->lo) + chain_add(k, other->hi, false);
    }
}

#define DOUBLES_IN_16 0, 1
#define DOUBLES_IN_32 0, 1, 2, 3
#define DOUBLES_IN_64 0, 1, 2, 3, 4, 5, 6, 7

INLINE doubles swapped(doubles x, int distance) {
    typedef int64_t places __attribute__((vector_size(VECTOR_BYTES)));
    const places partner = (places){JOIN(DOUBLES_IN_, VECTOR_BYTES)} ^ distance;
    return spmd_shuffle(x, x, partner);
}

/* The most steps that a term's way has beside its chain, and that joining adds to their count. */
enum { OTHER_STEPS = 12, JOINS = CHAINS * DOUBLES };

/* `bits` is how many a sum's terms have at most, or 0 if that is not to be used. */
INLINE user_estimate estimate_finish(lanes_estimate *e, sb_op op, bool rough, int bits) {
    chain *k = &e->chain[0], *second = &e->chain[1];
    const double depth =
        (double)(int64_t)((k->count > second->count ? k->count : second->count) + OTHER_STEPS);
    const double count = (double)(int64_t)((k->count + second->count) * WIDTH + JOINS);
#if !WIDE
    if (op == SB_SUM) join_halves(k), join_halves(second);
#endif
    chain_join(k, second, op, rough);
    UNROLLED (int d = DOUBLES / 2; d > 0; d /= 2) {
        chain_join(k,
                   &(chain){swapped(k->hi, d), swapped(k->lo, d), swapped(k->most, d),
                            swapped(k->least, d)},
                   op, rough);
    }
    const double lo = rough ? 0 : k->lo[0], least = k->least[0], sizes = count * k->most[0];
    if (op == SB_PROD) {
        const double error = rough ? count * 0x1.01p-53 : count * count * 0x1p-104;
        return (user_estimate){k->hi[0], lo, least >= 0x1p-900 ? error : __builtin_inf()};
    }
    /* Terms are multiples of 2^-1074, and of a power of two above least 2^-bits. */
    const double room = (rough ? 0x1p53 : 0x1p104) / (double)(INT64_C(1) << bits);
    const bool is_exact = bits && sizes < room * (least > 0x1p-1021 ? least : 0x1p-1021);
    return (user_estimate){
        k->hi[0], lo, is_exact ? 0 : sizes * (depth * (rough ? 0x1p-53 : 0x1p-104)) + 0x1p-1000};
}

#endif
