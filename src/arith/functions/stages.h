/* The stages of a function, under names that loops and kernels can use. Where these are used,
 * functions/NAME.h has been included, OPERANDS is its number of operands, and OF_FUNCTION(part) is
 * NAME_part; `y` counts only if there are 2. Results for floats are doubles that are still to be
 * converted. */
#ifndef SB_ARITH_FUNCTIONS_STAGES_H
#define SB_ARITH_FUNCTIONS_STAGES_H

#include "arith/functions/rounding.h"

#define CALL_1(stage, x, y) ((void)(y), OF_FUNCTION(stage)(x))
#define CALL_2(stage, x, y) OF_FUNCTION(stage)(x, y)
#define CALL(stage, x, y) PASTE(CALL, OPERANDS)(stage, x, y)
#define CALL_EDGE_1(x, y, f32, wanted) ((void)(y), OF_FUNCTION(edge)(x, f32, wanted))
#define CALL_EDGE_2(x, y, f32, wanted) OF_FUNCTION(edge)(x, y, f32, wanted)
#define CALL_EDGE(x, y, f32, wanted) PASTE(CALL_EDGE, OPERANDS)(x, y, f32, wanted)

/* Puts right those lanes of `result` that it can. */
INLINE vd take_edge(vd result, edge e, vu *undecided) {
    *undecided &= ~e.known;
    return vd_select(e.known, e.value, result);
}

#define FIRST_STAGE(x, y, f32, undecided) \
    ((f32) ? round_short(CALL(short, x, y), undecided) : round_quick(CALL(quick, x, y), undecided))
#define EDGE_STAGE(result, x, y, f32, undecided) \
    take_edge(result, CALL_EDGE(x, y, f32, *(undecided)), undecided)
#define FULL_STAGE(x, y, f32, undecided) round_full(CALL(full, x, y), f32, undecided)

#endif
