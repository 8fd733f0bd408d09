/* Exact sums of any range, at one integer addition a term.
 *
 * Significands are added up in a bin for their sign and exponent, and a bin that fills up
 * carries into the accumulator. Terms that are not finite leave nonsense, which does not matter,
 * since they decide the sum alone. */
#ifndef SB_CPU_KERNELS_BINS_H
#define SB_CPU_KERNELS_BINS_H

#include "arith/digits.h"

#include "cpu/kernels/kernels.h"
#include "lanes/shift.h"

enum {
    FIELDS = 2048,                    /* of a double's exponent */
    PLACE = 32 * DIGIT_OF_ONE - 1075, /* in an accumulator, of the unit of field 0 */
    COARSE_TERMS = 1024,
    PRODUCT_GROUPS = 512, /* of 8 exponents, which makes a term 113 bits */
    PRODUCT_BATCH = 32,
    PRODUCTS_PER_SWEEP = 1 << 14
};

/* In each array, the upper half is for negative terms. Products alternate between two copies, so
 * that those of one size do not all wait for each other. */
typedef union {
    uint64_t sum[2 * FIELDS];
    uint128 product[2][2 * PRODUCT_GROUPS];
} exponent_bins;

/* The integer m for which |x| = m 2^(field - 1075). */
INLINE vu whole_significand(vu bits) {
    vu fraction = bits & F64_FRACTION;
    return fraction + vu_select(MASK((bits & F64_INFINITY) == 0), fraction, vu_set(F64_IMPLICIT));
}

/* ---- Sums: a bin counts units of 2^(field - 1075) ---- */

/* Every term is given an implicit bit, so zeros and subnormals, in field 0, must give theirs back.
 */
static NOINLINE void settle_subnormals(exponent_bins *bins, sb_acc *acc, const double *x,
                                       size_t n) {
    vu all = vu_set(0), negative = vu_set(0);
    for (size_t i = 0; i < n; i += LANES) {
        vu bits = vd_bits(run_load(x, false, i, n, 1)), small = MASK((bits & F64_INFINITY) == 0);
        all -= small;
        negative += (small & bits) >> 63;
    }
    EACH_SWAP (d)
        all += vu_swap(all, d), negative += vu_swap(negative, d);
    digits_deposit_wide(acc, false, bins->sum[0] - (LANE(all - negative, 0) << 52), -1074);
    digits_deposit_wide(acc, true, bins->sum[FIELDS] - (LANE(negative, 0) << 52), -1074);
    bins->sum[0] = bins->sum[FIELDS] = 0;
}

static NOINLINE void carry_sum_bin(sb_acc *acc, size_t bin) {
    digits_deposit(acc, bin >= FIELDS, 1, (int)(bin % FIELDS) - 1075 + 64);
}

/* Adds at most 2^11 terms, too few to wrap the bins that are emptied here. Returns whether all of
 * them were finite. */
INLINE bool bins_add(exponent_bins *bins, sb_acc *acc, const double *x, size_t n) {
    uint64_t *sum = bins->sum;
    _Pragma("GCC unroll 8") for (size_t i = 0; i < n; i++) {
        uint64_t bits = element_bits(SB_F64, x + i), bin = bits >> 52;
        if (UNLIKELY(__builtin_add_overflow(sum[bin], (bits & F64_FRACTION) | F64_IMPLICIT,
                                            &sum[bin]))) {
            carry_sum_bin(acc, bin);
        }
    }
    if (sum[0] | sum[FIELDS]) settle_subnormals(bins, acc, x, n);
    bool finite = !(sum[FIELDS - 1] | sum[2 * FIELDS - 1]);
    sum[FIELDS - 1] = sum[2 * FIELDS - 1] = 0;
    return finite;
}

/* Adds 32 bins, each worth twice the one before, to three digits in each lane, where lane k counts
 * 2^k. The halves of the bins add up within 64 bits. */
INLINE void bins_gather(vu digit[3], const uint64_t *bin, bool negative) {
    vu low = vu_set(0), high = low;
    UNROLLED (int k = 32 - LANES; k >= 0; k -= LANES) {
        const vu sum = vu_load(bin + k);
        low = (low << LANES) + (sum & UINT32_MAX), high = (high << LANES) + (sum >> 32);
    }
    const vu piece[3] = {low & UINT32_MAX, (low >> 32) + (high & UINT32_MAX), high >> 32};
    UNROLLED (int k = 0; k < 3; k++)
        digit[k] += negative ? -piece[k] : piece[k];
}

/* This moves a digit by less than 2^33, so it counts as one deposit. */
INLINE void bins_close(const exponent_bins *bins, sb_acc *acc) {
    vu digit[3] = {0}, shift = vu_set(0);
    UNROLLED (int k = 0; k < LANES; k++)
        LANE(shift, k) = (uint64_t)k + PLACE % 32;
    int64_t carry = 0;
    for (int k = 0; k < FIELDS / 32 + 3; k++) {
        if (k < FIELDS / 32) {
            bins_gather(digit, bins->sum + 32 * (size_t)k, false);
            bins_gather(digit, bins->sum + 32 * (size_t)k + FIELDS, true);
        }
        vu total = digit[0] << shift;
        digit[0] = digit[1], digit[1] = digit[2], digit[2] = vu_set(0);
        EACH_SWAP (d)
            total += vu_swap(total, d);
        acc->digit[PLACE / 32 + k] += (uint32_t)LANE(total, 0) + carry;
        carry = (int64_t)LANE(total, 0) >> 32;
    }
    if (++acc->uncarried >= CARRY_PERIOD) digits_carry(acc);
}

/* ---- Fewer terms of a sum: a bin is the two digits that a term goes to ---- */

/* Adds at most COARSE_TERMS finite terms. These bins are few, and so are soon cleared and emptied.
 * An upper digit stays below 2^62, which leaves room for a carry. All count as one deposit. */
INLINE void coarse_bins_add(sb_acc *acc, const double *x, size_t n) {
    enum { BATCH = 128, DIGITS = FIELDS / 32 + 1 };
    typedef uint64_t pair __attribute__((vector_size(16)));
    pair bin[DIGITS][2] = {0};
    for (size_t from = 0; from < n; from += BATCH) {
        vd term[2 * BATCH / LANES];
        _Alignas(64) uint64_t offset[BATCH];
        UNROLLED (size_t i = 0; i < BATCH; i += LANES) {
            const vu bits = from + i < n ? vd_bits(run_load(x, false, from + i, n, 0)) : vu_set(0);
            const vu place = (bits << 1 >> 53) + PLACE % 32, size = whole_significand(bits);
            vd_zip(term + 2 * i / LANES, vd_from_bits(size << (place & 31) & UINT32_MAX),
                   vd_from_bits(size >> (32 - (place & 31))));
            vu_store(offset + i, (place / 32 * 2 + (bits >> 63)) * sizeof(pair));
        }
        KEEP_IN_MEMORY(term);
        KEEP_IN_MEMORY(offset);
        UNROLLED (size_t i = 0; i < BATCH; i++) {
            pair digits;
            memcpy(&digits, (char *)term + i * sizeof digits, sizeof digits);
            *(pair *)((char *)bin + offset[i]) += digits;
        }
    }
    int64_t carry = 0, *digit = acc->digit + PLACE / 32;
    for (int k = 0; k < DIGITS; k++) {
        const pair net = bin[k][0] - bin[k][1];
        carry += (int64_t)net[0];
        digit[k] += (uint32_t)carry;
        carry = (carry >> 32) + (int64_t)net[1];
    }
    digit[DIGITS] += (uint32_t)carry, digit[DIGITS + 1] += carry >> 32;
    if (++acc->uncarried >= CARRY_PERIOD) digits_carry(acc);
}

/* ---- Products: a bin counts units of 2^(8 group - 2150) ---- */

/* Empties the bins that hold 2^least_bit or more. After a sweep at SWEEP_BIT there is room for
 * PRODUCTS_PER_SWEEP more terms, which add less than 2^127. */
enum { SWEEP_BIT = 120 };
INLINE void bins_sweep_products(exponent_bins *bins, sb_acc *acc, int least_bit) {
    for (int bin = 0; bin < 2 * PRODUCT_GROUPS; bin++) {
        uint128 size = bins->product[0][bin] + bins->product[1][bin];
        if (size >> least_bit == 0) continue;
        digits_deposit_wide(acc, bin >= PRODUCT_GROUPS, size, 8 * (bin % PRODUCT_GROUPS) - 2150);
        bins->product[0][bin] = bins->product[1][bin] = 0;
    }
}

/* Lanes shift the significands into place, and scalar code multiplies them. Returns the greatest
 * exponent fields. */
INLINE vu bins_add_batch(exponent_bins *bins, const double *x, const double *y, size_t n) {
    _Alignas(64) uint64_t left[PRODUCT_BATCH], right[PRODUCT_BATCH], offset[PRODUCT_BATCH];
    vu greatest = vu_set(0);
    for (size_t i = 0; i < n + n % 2; i += LANES) {
        vu a = vd_bits(run_load(x, false, i, n, 0)), b = vd_bits(run_load(y, false, i, n, 0));
        greatest = vu_max_upper(greatest, vu_max_upper(a & F64_INFINITY, b & F64_INFINITY));
        vu fields = (a & F64_INFINITY) + (b & F64_INFINITY);
        vu_store(left + i, whole_significand(a) << (fields >> 52 & 7));
        vu_store(right + i, whole_significand(b));
        vu_store(offset + i, (fields >> 55 | (a ^ b) >> 63 << 9) * sizeof(uint128));
    }
    KEEP_IN_MEMORY(left);
    KEEP_IN_MEMORY(right);
    KEEP_IN_MEMORY(offset);
    UNROLLED (size_t i = 0; i < n; i += 2) {
        *(uint128 *)((char *)bins->product[0] + offset[i]) += (uint128)left[i] * right[i];
        *(uint128 *)((char *)bins->product[1] + offset[i + 1]) +=
            (uint128)left[i + 1] * right[i + 1];
    }
    return greatest;
}

/* Returns whether every factor was finite. */
INLINE bool bins_add_products(exponent_bins *bins, const double *x, const double *y, size_t n) {
    size_t whole = n - n % PRODUCT_BATCH;
    vu greatest = bins_add_batch(bins, x + whole, y + whole, n % PRODUCT_BATCH);
    for (size_t i = 0; i < whole; i += PRODUCT_BATCH) {
        greatest = vu_max_upper(greatest, bins_add_batch(bins, x + i, y + i, PRODUCT_BATCH));
    }
    return !vu_any((greatest + F64_IMPLICIT) & F64_SIGN);
}

#endif
