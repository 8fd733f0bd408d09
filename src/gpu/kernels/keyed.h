/* A table of bins on a device, as arith/keyed_add.h wants it. Any kernel may include this, and add
 * to a table with keyed_scatter. One whose items never share a bin defines OWNS_BINS. */
#ifndef SB_GPU_KERNELS_KEYED_H
#define SB_GPU_KERNELS_KEYED_H

#include "gpu/kernels/common.h"
#include "gpu/kernels/keyed_params.h"

typedef struct {
    GLOBAL keyed_head *head;
    GLOBAL uint64_t *cell, *rows;
    GLOBAL bin_extra *extra;
    keyed_shape shape;
    int scale;
} bin_table;

/* Its scale is left to table_open. */
INLINE bin_table table_at(GLOBAL uint64_t *buffer, GLOBAL uint64_t *pool, keyed_shape shape) {
    GLOBAL uint64_t *cell = buffer + KEYED_HEAD_WORDS;
    return MAKE(bin_table){(GLOBAL keyed_head *)buffer,
                           cell,
                           shape.whole ? cell + KEYED_BIN_WORDS * shape.count : pool,
                           (GLOBAL bin_extra *)(cell + 2 * shape.count),
                           shape,
                           0};
}

INLINE bin_table table_open(GLOBAL uint64_t *buffer, GLOBAL uint64_t *pool, keyed_shape shape) {
    bin_table t = table_at(buffer, pool, shape);
    t.scale = t.head->aim - TYPICAL_LEAD;
    return t;
}

/* Adds to a word by `add`, an atomic on its halves. What it sets `old` to may never have been in
 * the word at one time, but old + value carries and overflows just as the halves did. */
#define FETCH_ADD_BY_HALVES(old, add, low_half, high_half, value)                          \
    do {                                                                                   \
        uint32_t low_ = add(low_half, (uint32_t)(value));                                  \
        uint32_t carry_ = low_ > ~(uint32_t)(value);                                       \
        (old) = (uint64_t)add(high_half, (uint32_t)((value) >> 32) + carry_) << 32 | low_; \
    } while (0)

/* Atomics of two sizes never meet in one word. */
INLINE uint64_t word_fetch_add(GLOBAL uint64_t *word, uint64_t value) {
#ifdef OWNS_BINS
    return (*word += value) - value;
#elif HAS_ATOMICS_64 && defined(atomic_or_64)
    return atomic_add_64(word, value);
#else
    uint64_t old;
    GLOBAL uint32_t *halves = (GLOBAL uint32_t *)word;
    FETCH_ADD_BY_HALVES(old, atomic_add_32, halves, halves + 1, value);
    return old;
#endif
}

/* Gives the old flags. */
INLINE uint32_t bin_mark(bin_table t, uint64_t bin, uint32_t flags) {
#ifdef OWNS_BINS
    const uint64_t old = t.cell[2 * bin];
    t.cell[2 * bin] = old | flags;
    return (uint32_t)old;
#elif HAS_ATOMICS_64 && defined(atomic_or_64)
    return (uint32_t)atomic_or_64(t.cell + 2 * bin, (uint64_t)flags);
#else
    return atomic_or_32((GLOBAL uint32_t *)(t.cell + 2 * bin), flags);
#endif
}

INLINE void bin_carry(bin_table t, uint64_t bin, uint64_t carry) {
    word_fetch_add(&t.extra[bin].top, carry);
    bin_mark(t, bin, BIN_CARRIED);
}

INLINE bool bin_claim(bin_table t, uint64_t bin, number x, uint32_t flags) {
    if (bin_mark(t, bin, flags | BIN_WIDE) & BIN_WIDE) return true;
    uint32_t row = atomic_add_32(&t.head->widened, 1U);
    if (!t.shape.whole) t.extra[bin].row = row;
    if (row == t.shape.count / 2) t.head->next_aim = scale_for(number_lead(x)) + TYPICAL_LEAD;
    return true;
}

/* A call that failed may have left claims beyond the pool. */
INLINE GLOBAL uint64_t *bin_row(bin_table t, uint64_t bin) {
    if (t.shape.whole) return t.rows + bin * WIDE_WORDS;
    return t.extra[bin].row < t.shape.rows ? t.rows + t.extra[bin].row * WIDE_WORDS : NULL;
}

#include "arith/keyed_add.h"

/* Adds the double with these bits to a bin; false if that is out of range. sb_gpu_bins_lend gives
 * the first two arguments. */
INLINE bool keyed_scatter(GLOBAL uint64_t *buffer, uint64_t count, int64_t bin, uint64_t bits) {
    if (UNLIKELY((uint64_t)bin >= count)) return false;
    bin_table t = table_open(buffer, NULL, MAKE(keyed_shape){count, 0, 1, 0});
    cell_term term = cell_term_of_f64(bits, t.scale);
    if (UNLIKELY(term.far)) {
        bin_add_word(t, (uint64_t)bin, number_of(SB_F64, bits), PASS_ADD);
    } else {
        cell_add(t, (uint64_t)bin, term.value, term.flags);
    }
    return true;
}

#endif
