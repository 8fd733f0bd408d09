/* The parts of one instruction set's kernels. Each file here is compiled once for each set. */
#ifndef SB_CPU_KERNELS_KERNELS_H
#define SB_CPU_KERNELS_KERNELS_H

#include "cpu/bit_kernels.h"
#include "cpu/reducer.h"
#include "lanes/lanes.h"

#define SB_DECLARE(name) extern const sb_reducer ISA(sb_##name);
SB_ROUNDING_REDUCERS(SB_DECLARE)
#undef SB_DECLARE

/* An operator's reducers that do not round, by element type. Means and moments have none. */
#define SB_DECLARE(X, name, ...) extern const sb_reducer *const ISA(sb_folds_##name)[];
SB_OPERATOR_ROWS(SB_DECLARE, )
#undef SB_DECLARE

sb_ulp_kernel ISA(sb_ordinary_ulps);
sb_segment_adder ISA(sb_sum_segments);
sb_multiplier ISA(sb_multiply);
sb_power_adder ISA(sb_add_integer_powers);
extern const sb_bit_kernels ISA(sb_bit_kernels);
extern const sb_mask_kernels ISA(sb_mask_kernels);
extern const struct sb_keyed_kernels ISA(sb_keyed_kernels);

#define SB_DECLARE(t, ...) sb_exact_adder ISA(sb_exact_add_##t);
SB_TYPES(SB_DECLARE)
#undef SB_DECLARE

/* Stops the compiler from vectorising a loop in which that only adds shuffles and code. */
#define KEEP_SCALAR(v) __asm__("" : "+r"(v))

/* Keeps the compiler from picking lanes out of registers, which is slower than loading them. */
#define KEEP_IN_MEMORY(array) __asm__("" : "+m"(array))

/* Element i of an array of floats or doubles. */
INLINE const void *float_at(const void *p, bool f32, ptrdiff_t i) {
    return (const char *)p + i * (f32 ? 4 : 8);
}

/* The same for the second operand, which is NULL except in a dot. */
INLINE const void *partner_at(const void *y, bool f32, ptrdiff_t i) {
    return y ? float_at(y, f32, i) : NULL;
}

/* Elements i onwards of n, with `fill` in the lanes past the end. */
INLINE vd run_load(const void *p, bool f32, size_t i, size_t n, double fill) {
    if (LIKELY(i + LANES <= n)) {
        return f32 ? vd_widen((const float *)p + i) : vd_load((const double *)p + i);
    }
    return f32 ? vf_low(vf_load_first((const float *)p + i, n - i, (float)fill))
               : vd_load_first((const double *)p + i, n - i, fill);
}

INLINE vf run_load_f32(const float *p, size_t i, size_t n, float fill) {
    return LIKELY(i + FLOAT_LANES <= n) ? vf_load(p + i) : vf_load_first(p + i, n - i, fill);
}

/* Term i of the results from `first` on, one a lane. Lanes past the last result hold something
 * harmless. */
INLINE vd tile_load(const sb_tile *tile, const void *base, bool f32, size_t first, size_t i) {
    const void *p = float_at(base, f32, (ptrdiff_t)i * tile->step);
    if (tile->stride == 1) return run_load(p, f32, first, tile->count, 1);
    vd v = vd_set(0);
    UNROLLED (size_t j = 0; j < LANES; j++) {
        ptrdiff_t at = (ptrdiff_t)min_size(first + j, tile->count - 1) * tile->stride;
        LANE(v, j) = f32 ? ((const float *)p)[at] : ((const double *)p)[at];
    }
    return v;
}

/* Far enough ahead, in bytes, to cover the latency of memory. Hardware prefetchers fall behind when
 * a loop does much work on each line, or jumps between rows. */
enum { PREFETCH_DISTANCE = 4096, CACHE_LINE = 64 };
enum { NEAR_AHEAD = 2 * CACHE_LINE }; /* the same for the second cache */

/* The address may lie outside the array; a prefetch cannot fault. */
INLINE void prefetch(const void *p, ptrdiff_t bytes) {
    __builtin_prefetch(
        (const void *)((uintptr_t)p + (uintptr_t)bytes)); // NOLINT(performance-no-int-to-ptr)
}

/* For a loop that is about to read `bytes` at p, and then go on. */
INLINE void prefetch_run(const void *p, size_t bytes) {
    UNROLLED (size_t k = 0; k < bytes; k += CACHE_LINE)
        prefetch(p, PREFETCH_DISTANCE + (ptrdiff_t)k);
}

/* The same for short rows, unless they are so far apart that most lines are not wanted. */
INLINE void prefetch_rows(const void *p, size_t rows, ptrdiff_t stride_bytes) {
    if (stride_bytes <= 0 || stride_bytes > 1024) return;
    for (ptrdiff_t k = 0; k < (ptrdiff_t)rows * stride_bytes; k += CACHE_LINE)
        prefetch(p, PREFETCH_DISTANCE + k);
}

/* How many terms of a tile of columns to take before moving across to the next few results: few
 * enough that the rows in use stay in cache, and that the prefetcher can follow them. Rows that are
 * whole kilobytes apart compete for the same few places in it. */
INLINE size_t band_height(const sb_tile *tile, size_t element_size) {
    const size_t least = tile->cached && (size_t)tile->step * element_size % 1024 ? 32 : 8;
    return max_size(least, min_size(128, PREFETCH_DISTANCE / (tile->count * element_size)));
}

/* Whether a tile of columns must come from memory. */
INLINE bool tile_is_far(const sb_tile *tile, size_t element_size) {
    return tile->length * abs_stride(tile->step) * element_size >= 16 << 20;
}

/* Whether a tile of columns is better read by masked loads, as if its vectors were not full. It is
 * if it comes from memory, as timed on Zen 5. The likely cause is that its prefetcher follows any
 * other load down past the end of a band, and crowds out our own. */
INLINE bool wants_masked_loads(const sb_tile *tile, size_t element_size) {
    return LANES == 8 && tile_is_far(tile, element_size);
}

/* The bytes from a term in rows `from` to `to` - 1 of some columns to one worth prefetching: the
 * same place in the next band or, in the last band, further along the row. From cache, a whole band
 * ahead would only push out what is about to be read. */
INLINE ptrdiff_t band_lookahead(const sb_tile *tile, size_t from, size_t to, size_t element_size) {
    if (tile->cached) return NEAR_AHEAD;
    return to == tile->length ? PREFETCH_DISTANCE / 2
                              : (ptrdiff_t)((to - from) * (size_t)tile->step * element_size);
}

/* Rows that are whole pages apart share one set of the cache, which has no room for a second band.
 * Sums of such columns prefetch along the rows instead, and near their ends turn to the next band.
 */
enum { ALONG_ROW = 24 * CACHE_LINE };

INLINE bool looks_along_rows(const sb_tile *tile, size_t size) {
    return (size_t)tile->step * size % 4096 == 0 && tile->count * size > ALONG_ROW;
}

INLINE ptrdiff_t row_lookahead(const sb_tile *tile, size_t j, size_t height, size_t size) {
    const size_t turn = (height * (size_t)tile->step - tile->count) * size;
    return (ptrdiff_t)(ALONG_ROW + (j * size + ALONG_ROW < tile->count * size ? 0 : turn));
}

#endif
