#include "cpu/keyed_estimate.h"

#include "arith/estimate.h"

_Static_assert(sizeof(estimate) == sizeof(uint64_t[ESTIMATE_WORDS]),
               "an estimate has one lane here");

INLINE estimate estimate_at(const uint64_t *cells, size_t bin) {
    const uint64_t *word = cells + ESTIMATE_WORDS * bin;
    return (estimate){f64_from_bits(word[0]), f64_from_bits(word[1]), f64_from_bits(word[2])};
}

INLINE void estimate_put(uint64_t *cells, size_t bin, estimate s) {
    uint64_t *word = cells + ESTIMATE_WORDS * bin;
    word[0] = f64_bits(s.hi), word[1] = f64_bits(s.lo), word[2] = f64_bits(s.error);
}

/* The error starts at -0, which no term leaves it. */
INLINE bool is_untouched(estimate s) {
    return f64_bits(s.error) == F64_SIGN;
}

void sb_estimates_clear(const bin_table *table, size_t from, size_t to) {
    for (size_t bin = from; bin < to; bin++)
        estimate_put(table->cell, bin, (estimate){-0.0, 0, -0.0});
}

uint32_t sb_estimates_add(const bin_table *table, keyed_block b) {
    enum { AHEAD = 64 };
    uint64_t *const cells = table->cell;
    const size_t count = table->count, fetched = count >= UNCACHED_BINS ? b.n : 0;
    for (size_t i = 0; i < b.n; i++) {
        uint64_t bin = word_at(b.index, i);
        if (UNLIKELY(bin >= count)) return FAULT_BAD_KEY;
        if (i + AHEAD < fetched) {
            uint64_t later = min_size(word_at(b.index, i + AHEAD), count - 1);
            __builtin_prefetch(cells + ESTIMATE_WORDS * later);
            __builtin_prefetch(cells + ESTIMATE_WORDS * later + 2);
        }
        estimate_put(cells, bin,
                     estimate_add(estimate_at(cells, bin), f64_from_bits(word_at(b.x, i))));
    }
    return 0;
}

void sb_estimates_merge(const bin_table *table, const bin_table *other, size_t from, size_t to) {
    for (size_t bin = from; bin < to; bin++) {
        estimate s = estimate_at(other->cell, bin);
        if (!is_untouched(s))
            estimate_put(table->cell, bin, estimate_merge(estimate_at(table->cell, bin), s));
    }
}

size_t sb_estimates_settle(const bin_table *table, sb_type result, size_t from, size_t to) {
    const bin_table t = *table;
    size_t undecided = 0;
    for (size_t bin = from; bin < to; bin++) {
        estimate s = estimate_at(t.cell, bin);
        vu decided = 1;
        double sum = is_untouched(s) ? 0 : estimate_round(s, result == SB_F32, &decided);
        t.cell[ESTIMATE_WORDS * bin] = result == SB_F32 ? f32_bits((float)sum) : f64_bits(sum);
        undecided_of(t)[bin] = !decided;
        undecided += !decided;
    }
    return undecided;
}

void sb_estimates_take(const bin_table *table, size_t first, size_t n, const void *from,
                       size_t step) {
    const bin_table t = *table;
    for (size_t i = 0; i < n; i++) {
        uint64_t *result = t.cell + ESTIMATE_WORDS * (first + i);
        uint64_t exact = word_at((const char *)from + i * step, 0);
        *result = undecided_of(t)[first + i] ? exact : *result;
    }
}
