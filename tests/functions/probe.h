/* The stages of each function, one lane at a time. Every target computes the same bits. */
#ifndef SB_TESTS_FUNCTIONS_PROBE_H
#define SB_TESTS_FUNCTIONS_PROBE_H

#include "arith/functions/function.h"

typedef struct {
    approximation quick, full;
    short_approximation for_float;
    edge known;
    bool first_decides, full_decides;
    double absolute_error; /* of the quick stage, or 0 if it claims none */
    /* These are unusual, or unknown, if the function has no such stage. */
    short_approximation alone;
    approximation narrow;
    edge narrow_known;
} probed;

typedef probed probe_function(double x, double y, bool f32);

#endif
