/* Compiled once for each FUNCTION. */
#include FUNCTION_HEADER

#include "arith/functions/stages.h"
#include "probe.h"

probed PASTE(probe, FUNCTION)(double x, double y, bool f32) {
    vu first, full;
    FIRST_STAGE(x, y, f32, &first);
    FULL_STAGE(x, y, f32, &full);
    return (probed){CALL(quick, x, y),    CALL(full, x, y), CALL(short, x, y),
                    CALL_EDGE(x, y, f32, F64_SIGN), !(first >> 63),   !(full >> 63)};
}
