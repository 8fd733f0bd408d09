/* What the tests of error bounds share. They work out their terms as doubles. */
#ifndef SB_TESTS_STEERING_H
#define SB_TESTS_STEERING_H

#include "check.h"

/* From `low` to `high`, at random. */
int between(int low, int high);
/* In [1, 2), with every bit random. */
double mantissa(void);

/* The type is f32, f64 or i64. */
double as_type(double value, sb_type type);

/* Compares n dense terms with the oracle on every instruction set: alone, and repeated as the rows
 * and as the columns of a table. */
void check_as_rows_and_columns(question q, const void *x, const void *y, size_t n);

#endif
