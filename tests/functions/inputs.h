/* Operands for the elementwise functions. The benchmark uses the ordinary ones too. */
#ifndef SB_TESTS_FUNCTIONS_INPUTS_H
#define SB_TESTS_FUNCTIONS_INPUTS_H

#include "data.h"

/* Values that `type` holds, as doubles. */
typedef struct {
    double x, y, z;
} operands;

typedef enum {
    INPUT_ORDINARY, /* uniform, or for a logarithm uniform in the exponent, over the usual range */
    INPUT_ANY_BITS,
    INPUT_MODEST,   /* exponents from -70 to 12 */
    INPUT_FEW_BITS, /* where results are exact, or ties */
    INPUT_SPLITS,   /* at and near the places where a function changes its method */
    INPUT_SPECIAL,
    INPUT_KINDS
} input_kind;

/* Rounded to that type. */
double as_type(double x, sb_type type);

operands draw_operands(sb_function function, sb_type type, input_kind kind);

#endif
