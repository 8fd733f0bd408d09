/* The steps of a printed program on WIDTH indices at once, for the CPU. Each type has that many
 * lanes, so where there are WIDE ones of 64 bits, those of 32 fill half a vector. */
#ifndef SB_LANG_RUNTIME_VECTORS_H
#define SB_LANG_RUNTIME_VECTORS_H

#include "lang/runtime/scalars.h"

#include "lanes/spmd.h"

#define vtruth_spread(x) ((vtruth)((vtruth){0} - ((x) ? 1 : 0)))
#define vtruth_and(a, b) ((a) & (b))
#define vtruth_or(a, b) ((a) | (b))
#define vtruth_not(a) ((vtruth) ~(a))
#define vtruth_select(c, a, b) (((a) & (c)) | ((b) & ~(c)))
#define vtruth_any(m) (spmd_lanes_of(m) != 0)
#define vtruth_all(m) (spmd_lanes_of(m) == ALL_LANES)
#define vtruth_count(m, full) ((full) ? WIDTH : (unsigned)__builtin_popcount(spmd_lanes_of(m)))
#define vtruth_merge(op, a, b) ((op) == SB_ALL ? (a) & (b) : (a) | (b))
#define vtruth_total(op, m) ((op) == SB_ALL ? vtruth_all(m) : vtruth_any(m))

INLINE vtruth vtruth_first(int64_t n) {
    const int lanes = n < 0 ? 0 : n > WIDTH ? WIDTH : (int)n;
    return spmd_first_lanes(lanes);
}

/* Inlined, unless the program is so long that building it matters more. */
#if IN_PIECES
#define BULKY static NOINLINE UNUSED
#else
#define BULKY INLINE
#endif

/* Runs a statement with k set to each lane of the mask, which may be known to be `full`. */
#define EACH_LANE(m, full)                                          \
    for (unsigned left_ = (full) ? ALL_LANES : spmd_lanes_of(m), k; \
         left_ && (k = __builtin_ctz(left_), true); left_ &= left_ - 1)

#define VECTORS 1
#include "lang/runtime/types.inc"
#undef VECTORS

enum { LONGEST_SHUFFLED_STRIDE = 4 };

/* E is the type of an element, and V that of its lanes. */
#define E i8
#define V vi32
#include "lang/runtime/memory.inc"
#define E u8
#define V vi32
#include "lang/runtime/memory.inc"
#define E i16
#define V vi32
#include "lang/runtime/memory.inc"
#define E u16
#define V vi32
#include "lang/runtime/memory.inc"
#define E i32
#define V vi32
#include "lang/runtime/memory.inc"
#define E u32
#define V vu32
#include "lang/runtime/memory.inc"
#define E f32
#define V vf32
#include "lang/runtime/memory.inc"
#if WIDE
#define E i64
#define V vi64
#include "lang/runtime/memory.inc"
#define E u64
#define V vu64
#include "lang/runtime/memory.inc"
#define E f64
#define V vf64
#include "lang/runtime/memory.inc"
#endif

/* The same at two indices only if a value with this stride does not wrap between them. */
INLINE uint64_t wraps_of(uint64_t word, size_t size, int stride, int64_t i) {
    return size == 8 ? word >> 62 : word - (uint64_t)stride * (uint64_t)i;
}

#endif
