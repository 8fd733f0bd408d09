/* A table of bins in host memory, as arith/keyed_add.h wants it, and the loops that add to one. */
#ifndef SB_CPU_KEYED_TABLE_H
#define SB_CPU_KEYED_TABLE_H

#include "arith/keyed.h"

#include <pthread.h>

/* Where rows come from. Threads may share it. */
typedef struct {
    pthread_mutex_t lock;
    struct row_chunk *chunks;
    uint64_t *next;
    size_t left, made, most;
} row_store;

/* A field of `extra` has a value only while its flag is set, so ordinary data never touches it. */
typedef struct {
    uint64_t *cell;
    bin_extra *extra;
    row_store *store;
    size_t count;
    int scale;
} bin_table;

/* A row of zeros, or NULL. */
uint64_t *sb_row_store_take(row_store *store);

INLINE uint64_t word_fetch_add(uint64_t *word, uint64_t value) {
    uint64_t old = *word;
    *word = old + value;
    return old;
}

INLINE void bin_mark(bin_table t, uint64_t bin, uint32_t flags) {
    t.cell[2 * bin] |= flags;
}

INLINE void bin_carry(bin_table t, uint64_t bin, uint64_t carry) {
    t.extra[bin].top = carry + (t.cell[2 * bin] & BIN_CARRIED ? t.extra[bin].top : 0);
    bin_mark(t, bin, BIN_CARRIED);
}

INLINE bool bin_claim(bin_table t, uint64_t bin, number x UNUSED, uint32_t flags) {
    if (UNLIKELY(!(t.cell[2 * bin] & BIN_WIDE))) {
        t.extra[bin].row = (uintptr_t)sb_row_store_take(t.store);
        if (!t.extra[bin].row) return false;
    }
    bin_mark(t, bin, flags | BIN_WIDE);
    return true;
}

INLINE uint64_t *bin_row(bin_table t, uint64_t bin) {
    return (uint64_t *)t.extra[bin].row; // NOLINT(performance-no-int-to-ptr)
}

#include "arith/keyed_add.h"

/* The most terms that a kernel converts at once; and the fewest bins that are worth prefetching. */
enum { KEYED_BLOCK = 256, UNCACHED_BINS = 1 << 15 };
/* The quickest loop takes whole stretches of this many. */
enum { STRETCH = 32 };

/* Term i, which is f64, i64 or u64, is for bin index[i], which has 64 bits. Only a kernel's `pass`
 * also takes terms that are f32, and indices that are i32. Neither array need be aligned. */
typedef struct {
    const void *index, *x;
    size_t n;
    sb_type type;
    bool narrow_index;
} keyed_block;

INLINE keyed_block block_of_words(const void *index, const void *x, size_t n, sb_type type) {
    return (keyed_block){index, x, n, type, false};
}

INLINE uint64_t word_at(const void *words, size_t i) {
    return element_bits(SB_U64, (const char *)words + 8 * i);
}

/* Up to `most` terms, from term `first` on. */
INLINE keyed_block block_part(keyed_block b, size_t first, size_t most) {
    b.index = (const char *)b.index + (b.narrow_index ? 4 : 8) * first;
    b.x = (const char *)b.x + (b.type == SB_F32 ? 4 : 8) * first;
    b.n = min_size(most, b.n - first);
    return b;
}

/* Two more kinds of pass, for a table that is rounded and freed at once. The first is that of
 * keyed_estimate.h. The second adds integers to the high words alone, and keeps only 64 bits. */
enum { PASS_ESTIMATE = 8, PASS_WRAPPING = 16, WRAPPING_SCALE = -64 };

/* Beside the faults, in what a pass gives: some term is far. */
enum { SAW_FAR = 1 << 30 };

/* Bounds on the exponent fields of the doubles of a block, but for its zeros. */
typedef struct {
    int least, greatest;
    bool bad_index;
} block_survey;

typedef struct sb_keyed_kernels {
    /* One pass over a block. It stops short of a bad index, and gives FAULT_BAD_KEY. */
    uint32_t (*pass)(const bin_table *table, const keyed_block *block, uint32_t pass);
    /* Converts n elements of fewer than 8 bytes to f64, i64 or u64. */
    void (*widen)(void *restrict to, const void *from, size_t n, sb_type type);
    /* For a table of `count` bins. */
    block_survey (*survey)(const keyed_block *block, size_t count);
    /* Stores n bins, from `first` on, as neighbouring elements of that type. */
    void (*round)(const bin_table *table, size_t first, size_t n, void *out, sb_type type);
} sb_keyed_kernels;

/* The pass over one term of any kind. */
uint32_t sb_keyed_pass_one(const bin_table *table, uint64_t bin, uint64_t bits, sb_type type,
                           uint32_t pass);

/* As sb_keyed_kernels.round, one bin at a time. */
void sb_keyed_round_each(const bin_table *table, size_t first, size_t n, void *out, sb_type type);

#endif
