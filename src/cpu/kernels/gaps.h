/* For loops that leave terms out as they read them, and so need no copy with fillers (cpu/mask.h).
 */
#ifndef SB_CPU_KERNELS_GAPS_H
#define SB_CPU_KERNELS_GAPS_H

#include "arith/presum.h"
#include "cpu/kernels/chunks.h"

/* What is left out. No tile has both kinds. */
typedef enum { NO_GAPS, NAN_GAPS, MASK_GAPS } gaps;

INLINE gaps gaps_of(const sb_tile *tile, bool skip_nan) {
    return tile->mask.bytes ? MASK_GAPS : skip_nan ? NAN_GAPS : NO_GAPS;
}

/* Calls `function` with its last argument as a constant, unless speed does not repay compiling it
 * three times. */
#if defined(__SANITIZE_ADDRESS__) || LANES == 1
#define WITH_GAPS(function, kind, ...) function(__VA_ARGS__, kind)
#else
#define WITH_GAPS(function, kind, ...)                      \
    ((kind) == NO_GAPS    ? function(__VA_ARGS__, NO_GAPS)  \
     : (kind) == NAN_GAPS ? function(__VA_ARGS__, NAN_GAPS) \
                          : function(__VA_ARGS__, MASK_GAPS))
#endif

/* The mask of the part of a tile that starts at term i of result j. */
INLINE sb_tile_mask mask_from(sb_tile_mask m, size_t j, size_t i) {
    m.first += j * m.stride + i * m.step;
    return m;
}

/* 57 bits from `offset` after the first, or as many as there are. */
INLINE uint64_t mask_bits(sb_tile_mask m, size_t offset) {
    size_t at = m.first + offset;
    KEEP_SCALAR(at); /* GCC would otherwise count bits in vector registers */
    const size_t byte = min_size(at / 8, m.last_word);
    return chunk_load(m.bytes + byte, 0) >> (at - 8 * byte);
}

/* Those of term i of neighbouring columns. */
INLINE uint64_t mask_row(sb_tile_mask m, size_t i) {
    return mask_bits(m, i * m.step);
}

/* Whether a tile's results are neighbours, and their bits too. */
INLINE bool lies_in_columns(const sb_tile *t) {
    return t->stride == 1 && (!t->mask.bytes || t->mask.stride == 1);
}

/* For a loop that is about to read the rows before `from`, and will then want as many more. */
INLINE void prefetch_mask(const sb_tile *t, size_t from, size_t rows) {
    if (t->cached || t->mask.step < 256) return;
    for (size_t i = from; i < from + rows; i++) {
        const size_t at = t->mask.first + i * t->mask.step;
        prefetch(t->mask.bytes, (ptrdiff_t)(at / 8)),
            prefetch(t->mask.bytes, (ptrdiff_t)((at + t->count) / 8 + 7));
    }
}

/* The bits of a vector's worth of short rows, each in a lane of the size of its elements. One load
 * has enough for two. */
INLINE vu mask_of_rows(sb_tile_mask m, bool f32) {
    static const uint64_t numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const size_t step = m.stride << f32;
    vu words = vu_set(0);
    if (LIKELY((m.first + (LANES - 1) * step) / 8 <= m.last_word)) {
        UNROLLED (size_t j = 0; j < LANES; j++)
            LANE(words, j) = chunk_load(m.bytes + (m.first + j * step) / 8, 0);
        words >>= (vu_mul_low(vu_load(numbers), vu_set(step)) + m.first) & 7;
    } else {
        for (size_t j = 0; j < LANES; j++)
            LANE(words, j) = mask_bits(m, j * step);
    }
    return f32 ? (words & UINT32_MAX) | words >> m.stride << 32 : words;
}

/* Which of a vector of floats or doubles are there. */
#if LANES_MASKS_ARE_BITS
typedef uint16_t presence;

INLINE presence present_by_bits(uint64_t bits, bool f32 UNUSED) {
    return (presence)bits;
}

/* By bit i of each lane. */
INLINE presence present_in_rows(vu rows, size_t i, bool f32) {
    return vu_have_bit(rows, i % 32, f32 ? 4 : 8);
}

INLINE presence present_unless_nan(vu x, vu y, bool f32) {
    return vu_ordered(x, y, f32);
}

INLINE vu if_present(presence p, bool f32, vu yes, vu no) {
    return vu_choose(p, f32 ? 4 : 8, yes, no);
}

/* Adds 1 to the floats or doubles of those that are. */
INLINE vu count_present(presence p, bool f32, vu count) {
    return vu_increment(p, f32 ? 4 : 8, true, count);
}

/* The same for integers of that size. */
INLINE vu tally_present(presence p, bool f32, vu count) {
    return vu_increment(p, f32 ? 4 : 8, false, count);
}
#else
typedef vu presence;

INLINE presence present_by_bits(uint64_t bits, bool f32) {
    return vu_choose(bits, f32 ? 4 : 8, vu_set(UINT64_MAX), vu_set(0));
}

INLINE presence present_in_rows(vu rows, size_t i, bool f32) {
    i %= 32;
    return f32 ? (vu) - ((vw)rows >> i & 1) : -(rows >> i & 1);
}

// NOLINTBEGIN(misc-redundant-expression)
INLINE presence present_unless_nan(vu x, vu y, bool f32) {
    if (f32) return (vu)(((vf)x == (vf)x) & ((vf)y == (vf)y));
    return MASK(vd_from_bits(x) == vd_from_bits(x)) & MASK(vd_from_bits(y) == vd_from_bits(y));
}
// NOLINTEND(misc-redundant-expression)

INLINE vu if_present(presence p, bool f32 UNUSED, vu yes, vu no) {
    return vu_select(p, yes, no);
}

INLINE vu count_present(presence p, bool f32, vu count) {
    if (f32) return (vu)((vf)count + (vf)((vw)p & (uint32_t)f32_bits(1)));
    return vd_bits(vd_from_bits(count) + vd_from_bits(p & F64_ONE));
}

INLINE vu tally_present(presence p, bool f32, vu count) {
    return f32 ? (vu)((vw)count - (vw)p) : count - p;
}
#endif

/* Of the terms x, or x y, whose bits are the lowest of `bits` if there is a mask. */
INLINE presence presence_of(gaps kind, uint64_t bits, vu x, vu y, bool f32) {
    return kind == MASK_GAPS ? present_by_bits(bits, f32) : present_unless_nan(x, y, f32);
}

INLINE presence vd_presence(gaps kind, uint64_t bits, vd x) {
    return presence_of(kind, bits, vd_bits(x), vd_bits(x), false);
}

INLINE vd vd_if_present(presence p, vd yes, vd no) {
    return vd_from_bits(if_present(p, false, vd_bits(yes), vd_bits(no)));
}

INLINE vf vf_if_present(presence p, vf yes, vf no) {
    return (vf)if_present(p, true, (vu)yes, (vu)no);
}

/* presum32_add_at, as if there were -0 in the gaps. */
INLINE presum32 presum32_add_present(presum32 s, presence p, const float *at, gaps kind UNUSED) {
    const vf x = vf_load(at), filled = vf_if_present(p, x, -(vf){0});
#if LANES_MASKS_ARE_BITS
    if (kind == NAN_GAPS) {
        return (presum32){vd_add_chosen(p, s.low, vd_widen(at)),
                          vd_add_chosen(p >> LANES, s.high, vd_widen(at + LANES)),
                          vw_raise_to_chosen(p, s.greatest, x), vw_lower_to_chosen(p, s.least, x)};
    }
#endif
    presum32 next = presum32_add(s, filled);
    next.high = s.high + vf_high_stored(filled);
    return next;
}

INLINE vd unless_nan(vd x, vd otherwise) {
    return vd_if_present(vd_presence(NAN_GAPS, 0, x), x, otherwise);
}

/* Row i of a tile's columns from j on, with `fill` in the gaps. */
INLINE vd row_or(vd fill, const sb_tile *t, size_t j, size_t i, bool f32, gaps kind) {
    const vd x = tile_load(t, t->x, f32, j, i);
    const uint64_t bits = kind == MASK_GAPS ? mask_row(mask_from(t->mask, j, 0), i) : 0;
    return kind ? vd_if_present(vd_presence(kind, bits, x), x, fill) : x;
}

#endif
