/* Compiled once for each FUNCTION. */
#include FUNCTION_HEADER

#include "arith/functions/stages.h"
#include "probe.h"

#ifdef ALONE_HEADER
#include ALONE_HEADER
#endif

#ifdef NARROW_HEADER
#include NARROW_HEADER

/* A bracket becomes its middle and half its width. */
static void probe_narrow(probed *p, float x) {
    bracket b = OF_FUNCTION(narrow)(vf_set(x));
    double one = (double)b.weight[0] * b.lo[0][0], other = (double)b.weight[1] * b.lo[1][0];
    p->narrow = (approximation){b.hi[0],
                                (one + other) / 2,
                                (one - other) / 2,
                                1,
                                (vu)((int32_t)b.scale[0] >> 23) << 52,
                                0,
                                MASK(!(b.size[0] < NARROW_LIMIT))};
    narrow_edge e = OF_FUNCTION(narrow_edge)(vf_set(x));
    p->narrow_known = (edge){e.value[0], MASK(e.known[0] != 0)};
}
#endif

probed PASTE(probe, FUNCTION)(double x, double y, bool f32) {
    vu first, full;
    FIRST_STAGE(x, y, f32, &first);
    FULL_STAGE(x, y, f32, &full);
    probed p = {.quick = CALL(quick, x, y),
                .full = CALL(full, x, y),
                .for_float = CALL(short, x, y),
                .known = CALL_EDGE(x, y, f32, F64_SIGN),
                .first_decides = !(first >> 63),
                .full_decides = !(full >> 63),
                .alone.unusual = F64_SIGN,
                .narrow.unusual = F64_SIGN};
#ifdef QUICK_ABSOLUTE_ERROR
    p.absolute_error = QUICK_ABSOLUTE_ERROR;
#endif
#ifdef ALONE_HEADER
    if (f32) p.alone = CALL(alone, x, y);
#endif
#ifdef NARROW_HEADER
    if (f32) probe_narrow(&p, (float)x);
#endif
    return p;
}
