/* Exact sums of any range, at one integer addition a term.
 *
 * There is a bin for each sign and each few exponents. Lanes shift the significands into place, and
 * scalar code adds them to their bins. A bin that wraps round carries into the accumulator. Terms
 * that are not finite leave nonsense, which does not matter, since they decide the sum alone. */
#ifndef SB_CPU_KERNELS_BINS_H
#define SB_CPU_KERNELS_BINS_H

#include "arith/digits.h"
#include "arith/exact_ops.h"
#include "cpu/kernels/kernels.h"

enum {
    BINS = 1024, /* the upper half is for negative terms */
    BIN_BATCH = 64
};

typedef union {
    uint64_t sum[BINS];    /* 4 exponents a bin: 56 bits a term */
    uint128 product[BINS]; /* 8 exponents a bin: 113 bits a term */
} exponent_bins;

INLINE void bins_open(exponent_bins *bins, bool products) {
    memset(bins, 0, products ? sizeof bins->product : sizeof bins->sum);
}

/* Deposits size * 2^shift units of bin b. */
static NOINLINE void bin_deposit(sb_acc *acc, size_t b, bool products, uint128 size, int shift) {
    int group = (int)(b % (BINS / 2));
    digits_deposit_wide(acc, b >= BINS / 2, size,
                        shift + (products ? 8 * group - 2150 : 4 * group - 1075));
}

INLINE void bins_close(const exponent_bins *bins, sb_acc *acc, bool products) {
    for (size_t b = 0; b < BINS; b++) {
        uint128 size = products ? bins->product[b] : bins->sum[b];
        if (size != 0) bin_deposit(acc, b, products, size, 0);
    }
}

/* The integer m for which |x| = m 2^(e - 1075), where e is the exponent field. */
INLINE vu whole_significand(vu bits) {
    vu fraction = bits & F64_FRACTION;
    return fraction + vu_select(MASK((bits & F64_INFINITY) == 0), fraction, vu_set(F64_IMPLICIT));
}

INLINE bool all_finite(vu greatest) {
    return !vu_any((greatest + F64_IMPLICIT) & F64_SIGN);
}

/* These return whether every element was finite. */
INLINE bool bins_add(exponent_bins *bins, sb_acc *acc, const double *x, size_t length) {
    vu greatest = vu_set(0);
    for (size_t done = 0; done < length; done += BIN_BATCH, x += BIN_BATCH) {
        size_t n = min_size(BIN_BATCH, length - done);
        _Alignas(64) uint64_t term[BIN_BATCH];
        for (size_t i = 0; i < n; i += LANES) {
            vu bits = vd_bits(run_load(x, false, i, n, 0));
            greatest = vu_max_upper(greatest, bits & F64_INFINITY);
            vu_store(term + i, whole_significand(bits) << (bits >> 52 & 3));
        }
        _Pragma("GCC unroll 8") for (size_t i = 0; i < n; i++) {
            size_t b = element_bits(SB_F64, x + i) >> 54;
            if (UNLIKELY(__builtin_add_overflow(bins->sum[b], term[i], &bins->sum[b]))) {
                bin_deposit(acc, b, false, 1, 64);
            }
        }
    }
    return all_finite(greatest);
}

INLINE bool bins_add_products(exponent_bins *bins, sb_acc *acc, const double *x, const double *y,
                              size_t length) {
    vu greatest = vu_set(0);
    for (size_t done = 0; done < length; done += BIN_BATCH, x += BIN_BATCH, y += BIN_BATCH) {
        size_t n = min_size(BIN_BATCH, length - done);
        _Alignas(64) uint64_t left[BIN_BATCH], right[BIN_BATCH], bin[BIN_BATCH];
        for (size_t i = 0; i < n; i += LANES) {
            vu a = vd_bits(run_load(x, false, i, n, 0)), b = vd_bits(run_load(y, false, i, n, 0));
            greatest = vu_max_upper(greatest, vu_max_upper(a & F64_INFINITY, b & F64_INFINITY));
            vu fields = (a & F64_INFINITY) + (b & F64_INFINITY);
            vu_store(left + i, whole_significand(a) << (fields >> 52 & 7));
            vu_store(right + i, whole_significand(b));
            vu_store(bin + i, fields >> 55 | (a ^ b) >> 63 << 9);
        }
        _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++) {
            uint128 *total = &bins->product[bin[i]];
            if (UNLIKELY(__builtin_add_overflow(*total, (uint128)left[i] * right[i], total))) {
                bin_deposit(acc, bin[i], true, 1, 128);
            }
        }
    }
    return all_finite(greatest);
}

/* The SEEN_ flags of some terms, or products. */
INLINE uint32_t specials_among(const double *x, const double *y, size_t n) {
    vu seen = vu_set(0);
    for (size_t i = 0; i < n; i += LANES) {
        vd a = run_load(x, false, i, n, 0), b = y ? run_load(y, false, i, n, 0) : vd_set(1);
        vd term = vd_select(vd_is_finite(a) & vd_is_finite(b), vd_set(0), a * b);
        seen |= (vd_is_nan(term) & SEEN_NAN) | (MASK(term > 0) & SEEN_PLUS_INFINITY) |
                (MASK(term < 0) & SEEN_MINUS_INFINITY);
    }
    EACH_SWAP (d)
        seen |= vu_swap(seen, d);
    return (uint32_t)LANE(seen, 0);
}

#endif
