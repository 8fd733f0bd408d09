/* Adds a block of terms to their bins. Lanes check the indices of ordinary floats and doubles, and
 * split the terms, which leaves one 128-bit addition for each. */
#include "cpu/kernels/keyed.h"

#include "arith/presum.h"
#include "lanes/integers.h"

typedef struct {
    _Alignas(64) uint64_t cell[STRETCH], low[STRETCH], high[STRETCH];
} split_terms;

INLINE vu load_indices(const void *index, size_t i, bool narrow) {
    return narrow ? vu_widen((const char *)index + 4 * i, SB_I32)
                  : vu_load((const char *)index + 8 * i);
}

INLINE vd load_terms(const void *x, size_t i, bool f32) {
    if (!f32) return vd_load((const char *)x + 8 * i);
    float aligned[LANES];
    memcpy(aligned, (const char *)x + 4 * i, sizeof aligned);
    return vd_widen(aligned);
}

/* False if an index is bad, or a term is -0, too large or not a whole number of the tail's units.
 */
INLINE bool split(split_terms *terms, keyed_block b, size_t count, vu cells, cell_units unit) {
    vu origin = vd_bits(unit.head) + (vd_bits(unit.tail) >> 51);
    vu bad = vu_set(0), large = bad, lost = bad;
#pragma GCC unroll 2 /* with more, GCC spills */
    for (size_t i = 0; i < STRETCH; i += LANES) {
        vu bin = load_indices(b.index, i, b.narrow_index);
        vd term = load_terms(b.x, i, b.type == SB_F32), head = term + unit.head;
        vd rest = term - (head - unit.head), tail = rest + unit.tail;
        bad |= bad_indices(bin, count);
        large |= vd_bits(head) ^ vd_bits(unit.head);
        lost |= vd_bits(tail - unit.tail) ^ vd_bits(rest);
        vu_store(terms->cell + i, cells + (bin << 4));
        vu_store(terms->low + i, vd_bits(tail) << TAIL_SHIFT);
        /* A negative tail has cleared bit 51, and so borrows from the head. */
        vu_store(terms->high + i, vd_bits(head) + (vd_bits(tail) >> 51) - origin);
    }
    /* Keeps the compiler from picking lanes out of registers, which is slower than loading them. */
    __asm__("" : "+m"(*terms));
    return !vu_any(bad >> 63 | large >> 52 | lost);
}

INLINE bool split_as(split_terms *terms, keyed_block b, size_t count, vu cells, cell_units unit,
                     sb_type type, bool narrow_index) {
    b.type = type, b.narrow_index = narrow_index;
    prefetch_run(b.x, STRETCH * type_size(type));
    prefetch_run(b.index, STRETCH * (size_t)(narrow_index ? 4 : 8));
    return split(terms, b, count, cells, unit);
}

INLINE uint64_t *cell_of(const split_terms *terms, size_t i) {
    return (uint64_t *)terms->cell[i]; // NOLINT(performance-no-int-to-ptr)
}

INLINE void add_term(const bin_table *t, const split_terms *terms, size_t i) {
    add_one(t, cell_of(terms, i), terms->low[i], terms->high[i], BIN_TERM);
}

/* Meanwhile fetches the cells of a later stretch, if that is given. */
INLINE void add_stretch(const bin_table *t, const split_terms *terms, const split_terms *next) {
    for (size_t first = 0; first < STRETCH; first += 16) {
        UNROLLED (size_t k = 0; k < 16; k++) {
            size_t i = first + k;
            if (next) __builtin_prefetch(cell_of(next, i));
            add_term(t, terms, i);
        }
    }
}

/* Gives how many terms, from the first on, were ordinary. Each stretch is added after the next is
 * split or, in a large table, once the cells of several more have been asked for. */
static NOINLINE size_t pass_over_ordinary(const bin_table *t, keyed_block b, bool adding) {
    enum { RING = 4 };
    const cell_units unit = units_of(t->scale);
    const vu cells = vu_set((uintptr_t)t->cell);
    const size_t count = t->count, lag = count >= UNCACHED_BINS ? RING - 1 : 1;
    split_terms terms[RING];
    size_t k = 0;
#define SPLIT(type)                                                        \
    (b.narrow_index ? split_as(next, part, count, cells, unit, type, true) \
                    : split_as(next, part, count, cells, unit, type, false))
    for (; k < b.n / STRETCH; k++) {
        split_terms *next = &terms[k % RING];
        keyed_block part = block_part(b, k * STRETCH, STRETCH);
        if (!(b.type == SB_F32 ? SPLIT(SB_F32) : SPLIT(SB_F64))) break;
        for (size_t i = 0; adding && lag > 1 && k < lag && i < STRETCH; i++)
            __builtin_prefetch(cell_of(next, i));
        if (!adding || k < lag) continue;
        lag > 1 ? add_stretch(t, &terms[(k - lag) % RING], next)
                : add_stretch(t, &terms[(k - lag) % RING], NULL);
    }
    for (size_t i = (k - min_size(k, lag)) * STRETCH; adding && i < k * STRETCH; i++)
        add_term(t, &terms[i / STRETCH % RING], i % STRETCH);
    return k * STRETCH;
}

static NOINLINE uint32_t pass_wrapping(const bin_table *t, keyed_block b) {
    uint64_t *const high = t->cell + 1;
    const size_t count = t->count;
    for (size_t i = 0; count >= UNCACHED_BINS && i < b.n; i++)
        prefetch(high, (ptrdiff_t)(16 * word_at(b.index, i)));
#pragma GCC unroll 4
    for (size_t i = 0; i < b.n; i++) {
        uint64_t bin = word_at(b.index, i);
        if (UNLIKELY(bin >= count)) return FAULT_BAD_KEY;
        prefetch_run((const char *)b.index + 8 * i, 1);
        high[2 * bin] += word_at(b.x, i);
    }
    return 0;
}

INLINE void widen_as(void *restrict to, const char *from, size_t n, sb_type type) {
    for (size_t k = 0; k < n * type_size(type); k += CACHE_LINE)
        prefetch_run(from + k, CACHE_LINE);
    for (size_t i = 0; i < n; i++) {
        uint64_t bits = element_bits(type, from + i * type_size(type));
        element_store(to, i, 8, type == SB_F32 ? f64_bits(f32_from_bits(bits)) : bits);
    }
}

static void widen(void *restrict to, const void *from, size_t n, sb_type type) {
    switch (type) {
#define CASE(t, T, id, ...)                           \
    case id:                                          \
        if (sizeof(T) < 8) widen_as(to, from, n, id); \
        break;
        SB_TYPES(CASE) // NOLINT(bugprone-branch-clone)
    }
}

INLINE uint32_t pass_over_others(const bin_table *t, keyed_block b, uint32_t pass) {
    _Alignas(64) uint64_t index[KEYED_BLOCK], x[KEYED_BLOCK];
    if (b.narrow_index) widen(index, b.index, b.n, SB_I32), b.index = index;
    if (b.type == SB_F32) widen(x, b.x, b.n, SB_F32), b.x = x, b.type = SB_F64;
    b.narrow_index = false;
    return pass == PASS_WRAPPING ? pass_wrapping(t, b) : ISA(sb_keyed_pass_any)(t, b, pass);
}

static uint32_t pass_over(const bin_table *t, const keyed_block *block, uint32_t pass) {
    const keyed_block b = *block;
    uint32_t found = 0;
    for (size_t done = 0; done < b.n && !(found & FAULT_BAD_KEY); done += KEYED_BLOCK) {
        if (type_is_float(b.type) && has_units(t->scale) && b.n - done >= STRETCH)
            done += pass_over_ordinary(t, block_part(b, done, b.n), pass & PASS_NEAR);
        if (done < b.n) found |= pass_over_others(t, block_part(b, done, KEYED_BLOCK), pass);
    }
    return found;
}

static block_survey survey(const keyed_block *b, size_t count) {
    presum64 s = presum64_empty();
    vu bad = vu_set(0);
    for (size_t i = 0; i < b->n; i += LANES) {
        bad |= bad_indices(vd_bits(run_load(b->index, false, i, b->n, 0)), count);
        s = presum64_add(s, run_load(b->x, false, i, b->n, 0));
    }
    s = presum64_total(s);
    return (block_survey){(int)(LANE(s.least, 0) >> 52), (int)(LANE(s.greatest, 0) >> 52),
                          vu_any_top(bad)};
}

const sb_keyed_kernels ISA(sb_keyed_kernels) = {pass_over, widen, survey, ISA(sb_keyed_round)};
