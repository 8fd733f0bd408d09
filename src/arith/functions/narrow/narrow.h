/* A stage in lanes of floats, which hold twice as many elements as those of doubles. Only the CPU's
 * array loops use it, ahead of NAME_short, and they give that whatever this leaves.
 *
 * A function of one operand that has such a stage names its file in NARROW_HEADER, which defines:
 *
 * - bracket NAME_narrow(vf x)
 * - NARROW_LIMIT: A bracket means nothing unless its `size` is below this.
 * - NARROW_WAYS: The vectors in a step.
 * - narrow_edge NAME_narrow_edge(vf x): Common results beyond that limit, which spares their
 *   neighbours the slower lanes. */
#ifndef SB_ARITH_FUNCTIONS_NARROW_NARROW_H
#define SB_ARITH_FUNCTIONS_NARROW_NARROW_H

#include "arith/format.h"
#include "lanes/floats.h"

/* The result is normal or zero, and is 2^k times a number from hi + weight[0] lo[0] to
 * hi + weight[1] lo[1]. */
typedef struct {
    vf hi, lo[2];
    float weight[2]; /* constants */
    vw scale;        /* k << 23 */
    vf size;         /* not negative; NaN only where the ends are */
} bracket;

typedef struct {
    vf value;
    vw known;
} narrow_edge;

#define VF_NAN ((vf)(ZEROS(vw) + 0x7fc00000))
#define VF_INFINITY vf_set(__builtin_inff())

/* As ROUNDER and FMA. */
#define FLOAT_ROUNDER 0x1.8p23F
#define FMAF(a, b, c) vf_fma((a)-ZEROS(vf), (b)-ZEROS(vf), (c)-ZEROS(vf))

INLINE vf bracket_end(bracket b, int end) {
    return b.weight[end] == 1 ? b.hi + b.lo[end] : FMAF(b.lo[end], b.weight[end], b.hi);
}

/* As round_quick, but it leaves the size to the caller. */
INLINE vf round_bracket(bracket b, vw *undecided) {
    vf one_end = bracket_end(b, 0);
    *undecided = (vw)(one_end != bracket_end(b, 1));
    return (vf)((vw)one_end + b.scale);
}

#endif
