/* Exact sums of vectors of terms, or of products.
 *
 * Terms are written to a block at the end of the sum's list, and added in lanes as they come. If
 * their sizes then prove that to have been exact, the block is replaced by its totals. Otherwise
 * the terms that are out of range stay in the list. So the aim decides the speed, but no result.
 *
 * With an aim of e, the at most 2^10 terms of a block are in range if they are zero, or below
 * 2^(e - 10) and at least 2^(e - 44). A lane has at most 2^9 of them, so its upper sum, which
 * starts at 1.5 * 2^e, stays in [2^e, 2^(e + 1)]. What an addition takes is then an exact multiple
 * of 2^(e - 52), and these add up to at most 2^e. What it leaves is exact too, at most 2^(e - 53),
 * and a multiple of 2^(e - 96); these add up to at most 2^(e - 43). So neither total rounds.
 *
 * The rounding errors of products are added likewise, with an aim of e - 53. One is a multiple of
 * 2^(q - 106) if its product is at least 2^q, which therefore must be 2^(e - 43).
 *
 * A term is added LAG vectors after it is written. By then it has been computed, so adding it keeps
 * the processor busy while later terms wait for their divisions. */
#ifndef SB_CPU_USER_SUMS_H
#define SB_CPU_USER_SUMS_H

enum { LAG = 8 * WIDTH }; /* terms */
_Static_assert(LAG <= (int)SUM_BEFORE && SUM_BLOCK == 1 << 10, "a block is not as described");

/* At the least aims, 2^(e - 96) is 2^-1074 for terms and for errors. */
enum { LEAST_AIM = -978, LEAST_PRODUCT_AIM = LEAST_AIM + 53, MOST_AIM = 1022, UNAIMED = 9999 };
/* Powers of two by which later terms may outgrow those that were aimed at. */
enum { SLACK = 2 };
/* After a block that was mostly out of range, this many are left as they are. */
enum { PAUSE = 7 };

typedef struct {
    vf64 upper, lower;
} split;

/* What has been added of a block. Only the upper halves of `least` and `most` mean anything. */
typedef struct {
    split terms, errors;
    vu64 least, most;
} tally;

/* This part stays in registers. */
typedef struct {
    tally tally;
    double *next, *end;
    ptrdiff_t to_y;
    uint64_t idle; /* lanes that had no term */
} lanes_sum;

/* And this does not. */
typedef struct {
    lanes_sum held;
    user_sum *sum;
    int aim, pause;
    bool has_sign; /* some term was not -0 */
} lanes_book;

_Static_assert(sizeof(lanes_book) <= sizeof((user_sum *)0)->book, "user_sum has no room");

INLINE vf64 vector_at(const double *p) {
    return spmd_load(f64, vf64, p);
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

INLINE tally tally_start(int aim, bool products) {
    return (tally){.terms.upper = bias_for(aim),
                   .errors.upper = products ? bias_for(aim - 53) : (vf64){0},
                   .least = vu64_spread(UINT64_MAX)};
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
    t->most = spmd_greatest_words(t->most, size);
    t->least = spmd_least_words(t->least, size_unless_zero(size, x, y, products));
    split_add(&t->terms, term);
    if (products) split_add(&t->errors, vf64_fma(x, y, vf64_neg(term)));
}

INLINE void tally_add_at(tally *t, const double *x, ptrdiff_t to_y, bool products) {
    tally_add(t, vector_at(x), vector_at(x + to_y * products), products);
}

/* At the least aim of a sum, every number is a multiple of 2^(e - 96). */
INLINE vtruth in_range(vu64 least, vu64 most, int aim, bool products) {
    const vu64 floor = power_bits(products ? aim - 43 : aim > LEAST_AIM ? aim - 44 : -1074);
    return vu64_at_most(floor, least) & vu64_less(most, power_bits(aim - 10));
}

INLINE int aim_for(vu64 most, bool products) {
    const int aim = (int)(vu64_total(SB_MAX, most) >> 52) - 1022 + SLACK + 10,
              least = products ? LEAST_PRODUCT_AIM : LEAST_AIM;
    return aim < least ? least : aim > MOST_AIM ? MOST_AIM : aim;
}

INLINE void append_split(user_sum *sum, split s, int aim) {
    append(sum, vf64_total(SB_SUM, s.upper - bias_for(aim)), 1);
    append(sum, vf64_total(SB_SUM, s.lower), 1);
}

INLINE void append_totals(lanes_book *b, const tally *t, bool products) {
    append_split(b->sum, t->terms, b->aim);
    if (products) append_split(b->sum, t->errors, b->aim - 53);
    b->has_sign = true;
}

/* Where the block that follows the list starts. */
INLINE double *block_of(const user_sum *sum) {
    return sum->x + (sum->used + WIDTH - 1) / WIDTH * WIDTH;
}

INLINE void keep_block(user_sum *sum, const double *end) {
    while (sum->used % WIDTH)
        append(sum, -0.0, 1);
    sum->used = (size_t)(end - sum->x);
}

/* A bias would lose the sign of a zero. */
INLINE bool is_all_minus_zero(const lanes_book *b, const double *end, bool products) {
    for (const double *x = block_of(b->sum); x < end; x += WIDTH) {
        const vf64 term = products ? vector_at(x) * vector_at(x + b->held.to_y) : vector_at(x);
        if (!vtruth_all(vu64_equal((vu64)term, vu64_spread(F64_SIGN)))) return false;
    }
    return true;
}

/* Adds the terms of a block that are in range, and keeps the others. */
INLINE void sift_block(lanes_book *b, const double *end, bool products) {
    user_sum *sum = b->sum;
    const double *const block = block_of(sum);
    const ptrdiff_t to_y = b->held.to_y * products;
    const int aim = b->aim;
    double *kept = sum->x + sum->used;
    tally t = tally_start(aim, products);
    for (const double *at = block; at < end; at += WIDTH) {
        const vf64 x = vector_at(at), y = vector_at(at + to_y);
        const vu64 size = (vu64)(products ? x * y : x) & ~F64_SIGN;
        const vtruth fits = in_range(size_unless_zero(size, x, y, products), size, aim, products);
        tally_add(&t, vf64_select(fits, x, (vf64){0}), vf64_select(fits, y, (vf64){0}), products);
        spmd_store_packed((int64_t *)kept, (vi64)x, vtruth_not(fits));
        if (products) spmd_store_packed((int64_t *)kept + to_y, (vi64)y, vtruth_not(fits));
        kept += WIDTH - __builtin_popcount(spmd_lanes_of(fits));
    }
    if (kept - block > SUM_BLOCK / 2) b->pause = PAUSE;
    sum->used = (size_t)(kept - sum->x);
    append_totals(b, &t, products);
}

/* The tally is that of the block up to `end`. */
INLINE void close_block(lanes_book *b, const tally *t, const double *end, bool products) {
    if (LIKELY(vtruth_all(in_range(t->least, t->most, b->aim, products)))) {
        const bool is_minus_zero = !b->has_sign && is_all_minus_zero(b, end, products);
        is_minus_zero ? append(b->sum, -0.0, 1) : append_totals(b, t, products);
        b->pause = 0;
    } else if (vtruth_any(vu64_at_most(vu64_spread(F64_NAN), t->most))) {
        append(b->sum, __builtin_nan(""), 1);
    } else if (b->aim = aim_for(t->most, products), b->pause > 0) {
        b->pause--;
        keep_block(b->sum, end);
    } else {
        sift_block(b, end, products);
    }
}

INLINE void open_block(lanes_book *b, lanes_sum *s, size_t begun, size_t length) {
    s->next = block_of(b->sum) + begun;
    s->end = block_of(b->sum) + length;
    s->to_y = b->sum->y ? b->sum->y - b->sum->x : 0;
}

/* The terms that have yet to be added start the next block. The first block has only such terms,
 * to aim at, and what was added beside them was whatever lay before it. */
INLINE void turn_block(lanes_book *b, bool products) {
    lanes_sum *s = &b->held;
    user_sum *sum = b->sum;
    double x[LAG], y[LAG];
    memcpy(x, s->next - LAG, sizeof x);
    if (products) memcpy(y, s->next - LAG + s->to_y, sizeof y);
    sum->terms += (uint64_t)(s->next - LAG - block_of(sum));
    if (b->aim == UNAIMED) {
        tally first = tally_start(0, products);
        UNROLLED (int k = 0; k < LAG; k += WIDTH)
            tally_add_at(&first, s->next - LAG + k, s->to_y, products);
        b->aim = aim_for(first.most, products);
    } else {
        close_block(b, &s->tally, s->next - LAG, products);
        if (sum->used >= sum->room) services.drain(sum);
    }
    open_block(b, s, LAG, SUM_BLOCK);
    memcpy(s->next - LAG, x, sizeof x);
    if (products) memcpy(s->next - LAG + s->to_y, y, sizeof y);
    s->tally = tally_start(b->aim, products);
}

INLINE void end_block(lanes_book *b, bool products) {
    lanes_sum *s = &b->held;
    tally t = s->tally;
    UNROLLED (int k = 0; k < LAG; k += WIDTH)
        tally_add_at(&t, s->next - LAG + k, s->to_y, products);
    close_block(b, &t, s->next, products);
}

static NOINLINE UNUSED void close_terms(lanes_book *b, bool is_last) {
    is_last ? end_block(b, false) : turn_block(b, false);
}

static NOINLINE UNUSED void close_products(lanes_book *b, bool is_last) {
    is_last ? end_block(b, true) : turn_block(b, true);
}

BULKY void lanes_sum_start(lanes_sum *s, lanes_book *b, user_sum *sum) {
    if (UNLIKELY(sum->used >= sum->room)) services.drain(sum);
    b->sum = sum, b->aim = UNAIMED, b->pause = b->has_sign = 0;
    s->tally = (tally){0}, s->idle = 0;
    open_block(b, s, 0, LAG);
}

INLINE void take(lanes_sum *s, lanes_book *b, vf64 x, vf64 y, vtruth m, bool full, bool products) {
    if (!full) {
        s->idle += WIDTH - __builtin_popcount(spmd_lanes_of(m));
        x = vf64_select(m, x, vf64_spread(-0.0)), y = vf64_select(m, y, vf64_spread(1));
    }
    vector_put(s->next, x);
    if (products) vector_put(s->next + s->to_y, y);
    tally_add_at(&s->tally, s->next - LAG, s->to_y, products);
    if (LIKELY((s->next += WIDTH) != s->end)) return;
    b->held = *s;
    (products ? close_products : close_terms)(b, false);
    *s = b->held;
}

BULKY void take_term(lanes_sum *s, lanes_book *b, vf64 x, vf64 y, vtruth m, bool full) {
    take(s, b, x, y, m, full, false);
}

BULKY void take_product(lanes_sum *s, lanes_book *b, vf64 x, vf64 y, vtruth m, bool full) {
    take(s, b, x, y, m, full, true);
}

/* The terms of a short launch stay as they are. */
BULKY void lanes_sum_finish(const lanes_sum *s, lanes_book *b, bool products) {
    b->sum->terms += (uint64_t)(s->next - block_of(b->sum)) - s->idle;
    if (b->aim == UNAIMED) {
        keep_block(b->sum, s->next);
        return;
    }
    b->held = *s;
    (products ? close_products : close_terms)(b, true);
}

/* `products` tells whether the sum has any. */
#define vf64_add_product(slot, products, x, y, m, full) \
    (products ? take_product : take_term)(&s->r##slot, s->book##slot, x, y, m, full)
#define vf64_add_term(slot, products, x, m, full) \
    vf64_add_product(slot, products, x, vf64_spread(1), m, full)
#define vf32_add_term(slot, products, x, m, full) \
    vf64_add_term(slot, products, vf32_to_vf64(x), m, full)
#define vf32_add_product(slot, products, x, y, m, full) \
    vf64_add_term(slot, products, vf32_to_vf64(x) * vf32_to_vf64(y), m, full)

#endif
