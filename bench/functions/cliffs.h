/* The tables that look for cliffs: awkward data, short arrays and strides. */
#ifndef SB_BENCH_FUNCTIONS_CLIFFS_H
#define SB_BENCH_FUNCTIONS_CLIFFS_H

#include <samebits.h>

void cliff_tables(bool (*is_chosen)(sb_function));

/* What a user would write: a loop that the compiler vectorises, or one of libm's scalar calls. */
typedef void plain_map(const void *x, const void *y, const void *z, void *out, size_t n,
                       size_t stride);
extern plain_map *const plain_maps[SB_FUNCTION_COUNT][2]; /* for doubles, and for floats */

#endif
