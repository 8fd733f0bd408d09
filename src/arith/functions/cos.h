/* cos x = sin(|x| + pi / 2). angles.h and short_angles.h have the range reductions, and sinusoid.h
 * the evaluation and its bounds. */
#ifndef SB_ARITH_FUNCTIONS_COS_H
#define SB_ARITH_FUNCTIONS_COS_H

#include "arith/functions/sinusoid.h"

INLINE vu cos_quick_begin(vd x) {
    return angle_index(x, QUARTER_TURN);
}

INLINE approximation cos_quick_end(vd x, const vu *index) {
    return sinusoid(angle_quick(x, QUARTER_TURN, index), ZEROS(vu));
}

INLINE approximation cos_quick(vd x) {
    vu index = cos_quick_begin(x);
    return cos_quick_end(x, &index);
}

INLINE approximation cos_full(vd x) {
    return sinusoid_full(angle_full(x, QUARTER_TURN), ZEROS(vu));
}

INLINE vd cos_short_begin(vd x) {
    return folded(short_angle_ahead(x, inverse_pi()));
}

INLINE short_approximation cos_short_end(vd x, const vd *r) {
    return short_below_limit(x, sine_of_half_turns(*r));
}

INLINE short_approximation cos_short(vd x) {
    vd r = cos_short_begin(x);
    return cos_short_end(x, &r);
}

INLINE edge cos_edge(vd x, bool f32, vu wanted) {
    edge e = angle_edge(x, vd_set(1));
    if (!f32 || !vu_any_top(wanted & is_huge_float(x))) return e;
    short_angle a = short_angle_ahead(x, inverse_pi_for_huge(x));
    return edge_of_huge_angles(e, is_huge_float(x), sine_of_half_turns(folded(a)));
}

#endif
