/* What every kernel uses. The host defines LIKE_CPU, MOST_ITEMS, LANES and the HAS_ capabilities.
 */
#ifndef SB_GPU_KERNELS_COMMON_H
#define SB_GPU_KERNELS_COMMON_H

#include "base/types.h"
#include "gpu/kernels/atomics.h"
#include "gpu/params.h"

/* Loops of known length, of which a CPU's compiler is to make vectors, or is not. */
#if LIKE_CPU
#define VECTOR_LOOP _Pragma("clang loop unroll(disable) vectorize_width(8)") for
#define SCALAR_LOOP _Pragma("clang loop unroll_count(4) vectorize(disable)") for
#define OF_VECTORS __attribute__((aligned(64))) /* for an array that such loops hand on */
#else
#define VECTOR_LOOP UNROLLED
#define SCALAR_LOOP UNROLLED
#define OF_VECTORS
#endif

/* From `from` to below `to`, by `step`. */
typedef struct {
    int64_t from, to, step;
} share;

/* The part of n things that falls to worker `me` of `workers`: one stretch on a CPU, and on a GPU
 * every so many, so that neighbours read neighbouring memory. */
INLINE share share_of(int64_t n, int64_t me, int64_t workers) {
    if (!LIKE_CPU) return MAKE(share){me, n, workers};
    if (workers == 1) return MAKE(share){0, n, 1};
    int64_t each = (n + workers - 1) / workers, to = (me + 1) * each;
    return MAKE(share){me * each, to < n ? to : n, 1};
}

/* The same, among all the items of a launch. */
INLINE share my_share(uint64_t n) {
    return share_of((int64_t)n, (int64_t)group_index() * item_count() + item_index(),
                    (int64_t)group_count() * item_count());
}

INLINE gpu_axis axis_advance(gpu_axis at, gpu_axis axis, int64_t i) {
    return MAKE(gpu_axis){0,
                          at.x + i * axis.x,
                          at.y + i * axis.y,
                          at.out + i * axis.out,
                          at.mask + i * axis.mask,
                          at.z + i * axis.z};
}

/* Moves `at` to element `flat`, in C order, of `count` axes. */
INLINE gpu_axis axes_advance(gpu_axis at, const GLOBAL gpu_axis *axis, uint32_t count,
                             uint64_t flat) {
    NOT_UNROLLED (; count > 1; count--) {
        uint64_t n = (uint64_t)axis[count - 1].n, rest = flat / n;
        at = axis_advance(at, axis[count - 1], (int64_t)(flat - rest * n));
        flat = rest;
    }
    return count ? axis_advance(at, axis[0], (int64_t)flat) : at;
}

/* The same with one more axis, innermost. */
INLINE gpu_axis locate(gpu_axis at, const GLOBAL gpu_axis *outer, uint32_t count, gpu_axis inner,
                       uint64_t flat) {
    uint64_t run = count ? flat / (uint64_t)inner.n : 0;
    return axes_advance(axis_advance(at, inner, (int64_t)(flat - run * (uint64_t)inner.n)), outer,
                        count, run);
}

/* For a CPU's blocks of lines side by side: the first line of one, and where its table starts. */
INLINE int64_t first_line_of(const scan_params *p, const GLOBAL gpu_control *control, int64_t block,
                             gpu_axis *table) {
    const uint64_t run = p->outer ? (uint64_t)block / p->blocks_in_a_run : 0;
    *table = axes_advance(p->at, control->axis, p->outer, run);
    return (block - (int64_t)(run * p->blocks_in_a_run)) * CPU_WIDTH;
}

/* An axis whose steps are pieces of the runs along `inner`. */
INLINE gpu_axis pieces_along(gpu_axis inner, int64_t piece) {
    gpu_axis pieces = axis_advance(MAKE(gpu_axis){0, 0, 0, 0, 0, 0}, inner, piece);
    pieces.n = (inner.n + piece - 1) / piece;
    return pieces;
}

INLINE uint64_t swap_bytes(uint64_t bits, size_t size) {
    uint64_t swapped = 0;
    UNROLLED (int k = 0; k < 8; k++)
        swapped |= (bits >> 8 * k & 255) << (56 - 8 * k);
    return swapped >> (64 - 8 * size);
}

/* The low bytes of `bits`, as element_bits would give them. */
INLINE uint64_t extend_sign(sb_type type, uint64_t bits) {
    int spare = 64 - 8 * (int)type_size(type);
    return type_is_signed(type) ? (uint64_t)((int64_t)(bits << spare) >> spare) : bits;
}

INLINE uint64_t load_element(const GLOBAL void *base, int64_t i, size_t size) {
    if (size == 8) return ((const GLOBAL uint64_t *)base)[i];
    if (size == 4) return ((const GLOBAL uint32_t *)base)[i];
    return size == 2 ? ((const GLOBAL uint16_t *)base)[i] : ((const GLOBAL uint8_t *)base)[i];
}

/* From any address. A compiler makes one load of them where it may. */
INLINE uint64_t load_eight_bytes(const GLOBAL uint8_t *from) {
    uint64_t bits = 0;
    UNROLLED (int k = 0; k < 8; k++)
        bits |= (uint64_t)from[k] << 8 * k;
    return bits;
}

INLINE uint64_t vector_at(const GLOBAL void *base, gpu_vector v, int64_t i) {
    size_t size = type_size((sb_type)v.type);
    uint64_t bits = load_element(base, v.first + i * v.stride, size);
    return extend_sign((sb_type)v.type, v.swap ? swap_bytes(bits, size) : bits);
}

INLINE void store_element(GLOBAL void *base, int64_t i, size_t size, uint64_t bits) {
    if (size == 8) ((GLOBAL uint64_t *)base)[i] = bits;
    if (size == 4) ((GLOBAL uint32_t *)base)[i] = (uint32_t)bits;
    if (size == 2) ((GLOBAL uint16_t *)base)[i] = (uint16_t)bits;
    if (size == 1) ((GLOBAL uint8_t *)base)[i] = (uint8_t)bits;
}

INLINE void report_faults(GLOBAL gpu_control *control, uint32_t report, uint32_t faults) {
    if (faults) atomic_or_32(&control->faults[report], faults);
}

#endif
