/* Exact sums of vectors of terms, or of products.
 *
 * Terms are written to a block at the end of the sum's list, and added in lanes as they come. If
 * their sizes then prove that to have been exact, the block is replaced by its totals. Otherwise
 * the terms that are out of range stay in the list. So the aim decides the speed, but no result.
 *
 * A term is added LAG vectors after it is written. By then it has been computed, so adding it keeps
 * the processor busy while later terms wait for their divisions. */
#ifndef SB_CPU_USER_SUMS_H
#define SB_CPU_USER_SUMS_H

#include "cpu/user/tally.h"

/* In terms. The ways may overrun a block, but only with terms that go on to the next. */
enum { LAG = 8 * WIDTH, BLOCK = WIDTH > 2 ? LIST_BLOCK : LIST_BLOCK / 2 };
_Static_assert(BLOCK <= 1 << 10 && BLOCK / WIDTH <= 1 << 8 && WAYS * WIDTH <= LAG,
               "totals would round");
_Static_assert(LAG <= (int)LIST_BEFORE && BLOCK + (WAYS + 2) * WIDTH <= (int)LIST_AFTER,
               "a list has no room");

/* After a block that was mostly out of range, this many are left as they are. */
enum { PAUSE = 7 };

/* This part stays in registers. */
typedef struct {
    tally tally;
    double *next, *end;
    ptrdiff_t to_y;
    uint64_t count;
    bool only_lists; /* the aim is TOO_TINY */
} lanes_sum;

/* And this does not. */
typedef struct {
    lanes_sum held;
    user_list *sum;
    int aim, pause;
    bool has_sign; /* some term was not -0 */
} lanes_book;

_Static_assert(sizeof(lanes_book) <= sizeof((user_list *)0)->book, "user_list has no room");

INLINE void lanes_sum_copy(lanes_sum *to, const lanes_sum *from, bool products) {
    tally_copy(&to->tally, &from->tally, products);
    to->next = from->next, to->end = from->end;
    if (products) to->to_y = from->to_y, to->only_lists = from->only_lists;
}

INLINE void append_split(user_list *sum, split s, int aim) {
    append(sum, vf64_total(SB_SUM, s.upper - bias_for(aim)), 1);
    append(sum, vf64_total(SB_SUM, s.lower), 1);
}

INLINE void append_totals(lanes_book *b, const tally *t, bool products) {
    append_split(b->sum, t->terms, b->aim);
    if (products) append_split(b->sum, t->errors, b->aim - 53);
    b->has_sign = true;
}

/* Where the block that follows the list starts. */
INLINE double *block_of(const user_list *sum) {
    return sum->x + (sum->used + WIDTH - 1) / WIDTH * WIDTH;
}

INLINE void keep_block(user_list *sum, const double *end) {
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
    user_list *sum = b->sum;
    const double *const block = block_of(sum);
    const ptrdiff_t to_y = b->held.to_y * products;
    const int aim = b->aim;
    double *kept = sum->x + sum->used;
    tally t;
    tally_start(&t, aim);
    for (const double *at = block; at < end; at += WIDTH) {
        const vf64 x = vector_at(at), y = vector_at(at + to_y);
        const vu64 size = (vu64)(products ? x * y : x) & ~F64_SIGN;
        const vtruth fits = in_range(size_unless_zero(size, x, y, products), size, aim, products);
        tally_add(&t, vf64_select(fits, x, (vf64){0}), vf64_select(fits, y, (vf64){0}), products);
        vf64_put_some(kept, x, vtruth_not(fits), false);
        if (products) vf64_put_some(kept + to_y, y, vtruth_not(fits), false);
        kept += WIDTH - vtruth_count(fits, false);
    }
    if (kept - block > BLOCK / 2) b->pause = PAUSE;
    sum->used = (size_t)(kept - sum->x);
    append_totals(b, &t, products);
}

/* The tally is that of the block up to `end`. */
INLINE void close_block(lanes_book *b, const tally *t, const double *end, bool products) {
    if (products && b->aim == TOO_TINY) {
        keep_block(b->sum, end);
    } else if (LIKELY(vtruth_all(in_range(t->least, t->most, b->aim, products)))) {
        const bool is_minus_zero = !b->has_sign && is_all_minus_zero(b, end, products);
        is_minus_zero ? append(b->sum, -0.0, 1) : append_totals(b, t, products);
        b->pause = 0;
    } else if (vtruth_any(vu64_at_most(vu64_spread(F64_NAN), t->most))) {
        append(b->sum, __builtin_nan(""), 1);
    } else if (b->aim = aim_for(t->most, products),
               b->pause > 0 || (products && b->aim == TOO_TINY)) {
        b->pause -= b->pause > 0;
        keep_block(b->sum, end);
    } else {
        sift_block(b, end, products);
    }
}

INLINE void open_block(lanes_book *b, lanes_sum *s, size_t begun, size_t length, bool products) {
    s->next = block_of(b->sum) + begun;
    s->end = block_of(b->sum) + length;
    s->to_y = products ? b->sum->y - b->sum->x : 0;
}

INLINE void move_vectors(double *to, const double *from) {
    UNROLLED (int k = 0; k < LAG; k += WIDTH)
        vector_put(to + k, vector_at(from + k));
}

/* Unless the block is the last, the terms that have yet to be added start the next. The first is
 * cut short to take aim, since until then what is added is whatever lies before it. */
INLINE void turn_block(lanes_book *b, bool is_last, bool products) {
    lanes_sum *s = &b->held;
    user_list *sum = b->sum;
    const bool is_first = b->aim == UNAIMED;
    double *const end = is_last ? s->next : s->next - LAG, x[LAG], y[LAG];
    const double *at = is_first ? block_of(sum) : s->next - LAG;
    tally t;
    tally_copy(&t, &s->tally, products);
    if (is_first) tally_start(&t, b->aim = aim_at(at, s->next, s->to_y, products));
    s->only_lists = products && b->aim == TOO_TINY;
    for (; at < end && !s->only_lists; at += WIDTH)
        tally_add_at(&t, at, s->to_y, products);
    if (!is_last) {
        if (is_first) {
            tally_copy(&s->tally, &t, products);
            s->end = block_of(sum) + BLOCK;
            return;
        }
        move_vectors(x, end);
        if (products) move_vectors(y, end + s->to_y);
    }
    close_block(b, &t, end, products);
    if (is_last) return;
    if (UNLIKELY(sum->used >= sum->room)) services.drain(sum);
    open_block(b, s, LAG, BLOCK, products);
    move_vectors(s->next - LAG, x);
    if (products) move_vectors(s->next - LAG + s->to_y, y);
    if (products && b->aim == TOO_TINY) b->aim = aim_at(s->next - LAG, s->next, s->to_y, true);
    s->only_lists = products && b->aim == TOO_TINY;
    tally_start(&s->tally, b->aim);
}

static NOINLINE UNUSED void turn_terms(lanes_book *b, bool is_last) {
    turn_block(b, is_last, false);
}

static NOINLINE UNUSED void turn_products(lanes_book *b, bool is_last) {
    turn_block(b, is_last, true);
}

BULKY void lanes_sum_start(lanes_sum *s, lanes_book *b, user_list *sum, bool products) {
    if (UNLIKELY(sum->used >= sum->room)) services.drain(sum);
    b->sum = sum, b->aim = UNAIMED, b->pause = b->has_sign = 0;
    tally_start(&s->tally, 0);
    s->count = s->only_lists = 0;
    open_block(b, s, 0, LAG, products);
}

INLINE void take(lanes_sum *s, lanes_book *b, vf64 x, vf64 y, bool may_turn, vtruth m, bool full,
                 bool products) {
    s->count += vtruth_count(m, full);
    if (!full) x = vf64_select(m, x, vf64_spread(-0.0)), y = vf64_select(m, y, vf64_spread(1));
    vector_put(s->next, x);
    if (products) vector_put(s->next + s->to_y, y);
    if (LIKELY(!products || !s->only_lists))
        tally_add_at(&s->tally, s->next - LAG, s->to_y, products);
    s->next += WIDTH;
    if (LIKELY(!may_turn || s->next <= s->end)) return;
    lanes_sum_copy(&b->held, s, products);
    (products ? turn_products : turn_terms)(b, false);
    lanes_sum_copy(s, &b->held, products);
}

BULKY void take_term(lanes_sum *s, lanes_book *b, vf64 x, vf64 y, bool may_turn, vtruth m,
                     bool full) {
    take(s, b, x, y, may_turn, m, full, false);
}

BULKY void take_product(lanes_sum *s, lanes_book *b, vf64 x, vf64 y, bool may_turn, vtruth m,
                        bool full) {
    take(s, b, x, y, may_turn, m, full, true);
}

BULKY void lanes_sum_finish(const lanes_sum *s, lanes_book *b, bool products) {
    b->sum->terms += s->count;
    lanes_sum_copy(&b->held, s, products);
    (products ? turn_products : turn_terms)(b, true);
}

/* `products` tells whether the sum has any, and `may_turn` whether this is the last way. */
#define vf64_add_product(slot, products, x, y, may_turn, m, full) \
    (products ? take_product : take_term)(&s->r##slot, s->book##slot, x, y, may_turn, m, full)
#define vf64_add_term(slot, products, x, may_turn, m, full) \
    vf64_add_product(slot, products, x, vf64_spread(1), may_turn, m, full)
#define vf32_add_term(slot, products, x, may_turn, m, full) \
    vf64_add_term(slot, products, vf32_to_vf64(x), may_turn, m, full)
#define vf32_add_product(slot, products, x, y, may_turn, m, full) \
    vf64_add_term(slot, products, vf32_to_vf64(x) * vf32_to_vf64(y), may_turn, m, full)

#endif
