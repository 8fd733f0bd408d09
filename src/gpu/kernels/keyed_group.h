/* The bins that a group keeps in its own memory until it ends, so that neither a small table nor a
 * hot bin has every item queue for one word.
 *
 * If the table is small, each bin has `replicas` cells here, and neighbouring items use different
 * ones. Otherwise, and for rows, a place belongs to the first bin that asks for it, and the other
 * bins that map to it go to the table. Overflows go to the table at once. */
#ifndef SB_GPU_KERNELS_KEYED_GROUP_H
#define SB_GPU_KERNELS_KEYED_GROUP_H

#include "gpu/kernels/keyed.h"

enum { GROUP_CELLS = ROOM * USUAL_CELLS, GROUP_ROWS = ROOM * USUAL_ROWS };
enum { ROWS_AT = 2 * GROUP_CELLS, GROUP_WORDS = ROWS_AT + GROUP_ROWS * WIDE_WORDS };

/* The words of the cells, and then those of the rows. An owner is a bin plus 1, or 0. */
typedef struct {
#if LIKE_CPU
    uint64_t word[GROUP_WORDS];
#else
    uint32_t halves[2][GROUP_WORDS]; /* apart, so that neighbouring cells are in different banks */
#endif
    uint32_t cell_owner[GROUP_CELLS], row_owner[GROUP_ROWS];
} group_bins;

#if LIKE_CPU /* where a group has one item */
#define LOW_WORD(cell) (2 * (cell))
#define HIGH_WORD(cell) (2 * (cell) + 1)

INLINE uint64_t group_word(const LOCAL group_bins *g, size_t k) {
    return g->word[k];
}

INLINE uint64_t group_fetch_add(LOCAL group_bins *g, size_t k, uint64_t value) {
    return (g->word[k] += value) - value;
}

INLINE void group_mark(LOCAL group_bins *g, size_t k, uint32_t flags) {
    g->word[k] |= flags;
}

INLINE uint32_t group_own(LOCAL uint32_t *owner, uint32_t bin) {
    uint32_t old = *owner;
    if (old == 0) *owner = bin + 1;
    return old;
}

#else
#define LOW_WORD(cell) (cell)
#define HIGH_WORD(cell) (GROUP_CELLS + (cell))

INLINE uint64_t group_word(const LOCAL group_bins *g, uint32_t k) {
    return (uint64_t)g->halves[1][k] << 32 | g->halves[0][k];
}

INLINE uint64_t group_fetch_add(LOCAL group_bins *g, uint32_t k, uint64_t value) {
    uint64_t old;
    FETCH_ADD_BY_HALVES(old, atomic_add_32, &g->halves[0][k], &g->halves[1][k], value);
    return old;
}

INLINE void group_mark(LOCAL group_bins *g, uint32_t k, uint32_t flags) {
    atomic_or_32(&g->halves[0][k], flags);
}

INLINE uint32_t group_own(LOCAL uint32_t *owner, uint32_t bin) {
    return atomic_exchange_if_32(owner, 0U, bin + 1);
}
#endif

INLINE uint32_t cells_in_use(bin_table t, uint32_t replicas) {
    return replicas ? replicas * (uint32_t)t.shape.count : (uint32_t)GROUP_CELLS;
}

INLINE uint32_t rows_in_use(bin_table t) {
    return t.shape.count < GROUP_ROWS ? (uint32_t)t.shape.count : (uint32_t)GROUP_ROWS;
}

/* At least `cells` of them. */
INLINE void group_start(LOCAL group_bins *g, uint32_t cells, uint32_t rows) {
#if LIKE_CPU
    __builtin_memset(g->word, 0, 2 * cells * sizeof *g->word);
    __builtin_memset(g->cell_owner, 0, cells * sizeof *g->cell_owner);
    __builtin_memset(g->word + ROWS_AT, 0, rows * WIDE_WORDS * sizeof *g->word);
    __builtin_memset(g->row_owner, 0, sizeof g->row_owner);
#else
    for (uint32_t k = item_index(); k < sizeof *g / sizeof(uint32_t); k += item_count())
        ((LOCAL uint32_t *)g)[k] = 0;
#endif
}

static NOINLINE void carry_to_table(bin_table t, uint32_t bin, uint64_t carry) {
    bin_carry(t, bin, carry);
}

/* The size of `value` is at most 1.5 * 2^126, so its high word can take a carry. */
INLINE void group_add_near(LOCAL group_bins *g, bin_table t, uint32_t replicas, uint32_t bin,
                           uint128 value, uint32_t flags) {
    uint32_t k = bin * replicas + (item_index() & (replicas - 1));
    if (!replicas) {
        k = (bin ^ bin / GROUP_CELLS) % GROUP_CELLS;
        uint32_t owner = group_own(&g->cell_owner[k], bin);
        if (owner != 0 && owner != bin + 1) {
            cell_add(t, bin, value, flags);
            return;
        }
    }
    uint64_t low = group_fetch_add(g, LOW_WORD(k), wide_low(value));
    uint64_t high = wide_high(value) + (low + wide_low(value) < low);
    uint64_t overflow = signed_carry(group_fetch_add(g, HIGH_WORD(k), high), high);
    if (UNLIKELY(flags & ~(uint32_t)low)) group_mark(g, LOW_WORD(k), flags);
    if (UNLIKELY(overflow)) carry_to_table(t, bin, overflow);
}

INLINE void group_add_to_row(LOCAL group_bins *g, bin_table t, uint32_t bin, uint32_t place,
                             row_term term) {
    uint32_t k = ROWS_AT + place * WIDE_WORDS + (uint32_t)term.first;
    term.high += signed_carry(group_fetch_add(g, k, term.low), term.low);
    uint64_t old = group_fetch_add(g, k + 1, term.high);
    if (UNLIKELY(signed_carry(old, term.high)))
        row_add_word(bin_row(t, bin), term.first + 2, signed_carry(old, term.high));
}

/* PoCL 3.1 crashes on a call that is always given the same local variable. */
INLINE void group_add_far(LOCAL group_bins *g, bin_table t, uint32_t bin, number x, uint32_t pass) {
    uint32_t place = bin % GROUP_ROWS;
    uint32_t owner = x.significand >> 53 ? ~0U : group_own(&g->row_owner[place], bin);
    if (x.significand >> 53 || (owner != 0 && owner != bin + 1)) {
        bin_add_word(t, bin, x, pass);
        return;
    }
    if (owner == 0) bin_claim(t, bin, x, pass & PASS_FAR ? BIN_TERM : 0);
    if (!(pass & PASS_FAR)) return;
    group_add_to_row(g, t, bin, place, row_term_of(x));
}

/* Adds n neighbouring cells to a bin of the table, in one go. */
INLINE void group_flush_cells(const LOCAL group_bins *g, bin_table t, uint32_t bin, uint32_t first,
                              uint32_t n) {
    uint128 sum = wide_of(0, 0);
    uint64_t top = 0;
    uint32_t flags = 0;
    NOT_UNROLLED (uint32_t k = first; k < first + n; k++) {
        uint128 value = cell_value(group_word(g, LOW_WORD(k)), group_word(g, HIGH_WORD(k)));
        uint128 next = wide_add(sum, value);
        top += signed_overflow(wide_high(sum), wide_high(value), wide_high(next));
        sum = next;
        flags |= (uint32_t)group_word(g, LOW_WORD(k)) & BIN_FLAGS;
    }
    if (flags) cell_add(t, bin, sum, flags);
    if (top) carry_to_table(t, bin, top);
}

INLINE void group_flush(const LOCAL group_bins *g, bin_table t, uint32_t replicas) {
    uint32_t places = replicas ? (uint32_t)t.shape.count : (uint32_t)GROUP_CELLS;
    uint32_t each = replicas ? replicas : 1;
    NOT_UNROLLED (uint32_t k = item_index(); k < places; k += item_count())
        group_flush_cells(g, t, replicas ? k : g->cell_owner[k] - 1, k * each, each);
    NOT_UNROLLED (uint32_t k = item_index(); k < rows_in_use(t) * WIDE_WORDS; k += item_count()) {
        uint64_t word = group_word(g, ROWS_AT + k);
        uint32_t bin = g->row_owner[k / WIDE_WORDS] - 1;
        if (word) row_add_word(bin_row(t, bin), (int)(k % WIDE_WORDS), word);
    }
}

#endif
