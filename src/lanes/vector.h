/* The lane types of a SIMD target, which has defined LANES. */
#ifndef SB_LANES_VECTOR_H
#define SB_LANES_VECTOR_H

typedef double vd __attribute__((vector_size(8 * LANES)));
typedef uint64_t vu __attribute__((vector_size(8 * LANES)));
typedef int64_t vi __attribute__((vector_size(8 * LANES)));
typedef float vf __attribute__((vector_size(8 * LANES)));
typedef uint32_t vw __attribute__((vector_size(8 * LANES)));

#define MASK(comparison) ((vu)(comparison))
#define LANE(v, i) ((v)[i])

INLINE vu vd_bits(vd x) {
    return (vu)x;
}

INLINE vd vd_from_bits(vu x) {
    return (vd)x;
}

#endif
