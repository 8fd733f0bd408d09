/* Adding a block of terms, or of products, in lanes; and when that is exact.
 *
 * With an aim of e, the at most 2^10 terms of a block are in range if they are zero, or below
 * 2^(e - 9) and at least 2^(e - 44). A lane has at most 2^8 of them, so its upper sum, which starts
 * at 1.5 * 2^e, stays in [2^e, 2^(e + 1)]. What an addition takes is then an exact multiple of
 * 2^(e - 52), and these add up to at most 2^(e + 1). What it leaves is exact too, at most
 * 2^(e - 53), and a multiple of 2^(e - 96); these add up to at most 2^(e - 43). So neither total
 * rounds.
 *
 * The rounding errors of products are added likewise, with an aim of e - 53. One is a multiple of
 * 2^(q - 106) if its product is at least 2^q, which therefore must be 2^(e - 43). */
#ifndef SB_CPU_USER_TALLY_H
#define SB_CPU_USER_TALLY_H

/* At the least aims, 2^(e - 96) is 2^-1074 for terms and for errors. */
enum { LEAST_AIM = -978, LEAST_PRODUCT_AIM = LEAST_AIM + 53, MOST_AIM = 1022, UNAIMED = 9999 };
/* In place of an aim, for products that all but underflow. Working those out is slow. */
enum { TOO_TINY = LEAST_PRODUCT_AIM - 1 };
/* Powers of two by which later terms may outgrow those that were aimed at. */
enum { SLACK = 2 };

typedef struct {
    vf64 upper, lower;
} split;

/* What has been added of a block. Only the upper halves of `least` and `most` mean anything. */
typedef struct {
    split terms, errors;
    vu64 least, most;
} tally;

/* GCC would load it again for each use. */
INLINE vf64 vector_at(const double *p) {
    vf64 x = spmd_load(f64, vf64, p);
    SEALED(x);
    return x;
}

INLINE void vector_put(double *p, vf64 x) {
    memcpy(p, &x, sizeof x);
}

/* The bits of 2^k, or 0 if that is not a normal number. */
INLINE vu64 power_bits(int k) {
    return vu64_spread(k < -1022 ? 0 : (uint64_t)(k + 1023) << 52);
}

INLINE vf64 bias_for(int aim) {
    return (vf64)vu64_spread((uint64_t)(aim + 1023) << 52 | F64_IMPLICIT / 2);
}

INLINE void tally_start(tally *t, int aim) {
    t->terms.upper = bias_for(aim), t->errors.upper = bias_for(aim - 53);
    t->terms.lower = t->errors.lower = (vf64){0};
    t->least = vu64_spread(UINT64_MAX), t->most = (vu64){0};
}

INLINE void split_add(split *s, vf64 x) {
    const vf64 upper = s->upper + x;
    s->lower += x - (upper - s->upper);
    s->upper = upper;
}

/* The sizes of terms, for finding the least: true zeros become the greatest of numbers. */
INLINE vu64 size_unless_zero(vu64 size, vf64 x, vf64 y, bool products) {
    if (!products) return size - 1;
    const vtruth is_zero = vf64_equal(x, (vf64){0}) | vf64_equal(y, (vf64){0});
    return vu64_select(is_zero, vu64_spread(UINT64_MAX), size);
}

INLINE void tally_add(tally *t, vf64 x, vf64 y, bool products) {
    const vf64 term = products ? x * y : x;
    const vu64 size = (vu64)term & ~F64_SIGN;
    if (SPMD_QUICK_SIZES && !products) {
        /* A zero less 1 is a quiet NaN, and so skipped. A term that is NaN shows in the sums. */
        t->most = spmd_greater_size(f64, t->most, (vu64)x);
        t->least = spmd_lesser_size(f64, t->least, (vu64)x - 1);
    } else {
        t->most = spmd_greatest_words(t->most, size);
        t->least = spmd_least_words(t->least, size_unless_zero(size, x, y, products));
    }
    split_add(&t->terms, term);
    if (products) split_add(&t->errors, vf64_fma(x, y, vf64_neg(term)));
}

INLINE void tally_add_at(tally *t, const double *x, ptrdiff_t to_y, bool products) {
    tally_add(t, vector_at(x), vector_at(x + to_y * products), products);
}

/* Field by field, which leaves out what is not used, and lets the rest stay in registers. */
INLINE void tally_copy(tally *to, const tally *from, bool products) {
    to->terms.upper = from->terms.upper, to->terms.lower = from->terms.lower;
    if (products) to->errors.upper = from->errors.upper, to->errors.lower = from->errors.lower;
    to->least = from->least, to->most = from->most;
}

/* At the least aim of a sum, every number is a multiple of 2^(e - 96). */
INLINE vtruth in_range(vu64 least, vu64 most, int aim, bool products) {
    const vu64 floor = power_bits(products ? aim - 43 : aim > LEAST_AIM ? aim - 44 : -1074);
    return vu64_at_most(floor, least) & vu64_less(most, power_bits(aim - 9));
}

INLINE int aim_for(vu64 most, bool products) {
    const uint64_t greatest = vu64_total(SB_MAX, most);
    const int aim = (int)(greatest >> 52) - 1022 + SLACK + 9, least = !products ? LEAST_AIM
                                                                      : greatest
                                                                          ? TOO_TINY
                                                                          : LEAST_PRODUCT_AIM;
    return aim < least ? least : aim > MOST_AIM ? MOST_AIM : aim;
}

INLINE int aim_at(const double *x, const double *end, ptrdiff_t to_y, bool products) {
    tally t;
    tally_start(&t, 0);
    for (; x < end; x += WIDTH)
        tally_add_at(&t, x, to_y, products);
    return aim_for(t.most, products);
}

#endif
