/* One instruction set's table of kernels. */
#include "cpu/functions.h"
#include "cpu/kernels/kernels.h"
#include "cpu/kernels/scan.h"

#define QUOTE_(name) #name
#define QUOTE(name) QUOTE_(name)
#define ADDER(t, T, id, ...) [id] = ISA(sb_exact_add_##t),

static sb_exact_adder *const exact_add[] = {SB_TYPES(ADDER)};

#define DECLARE(name, ...) extern const sb_loops ISA(sb_loops_##name);
#define LOOPS(name, id, ...) [id] = &ISA(sb_loops_##name),
SB_FUNCTIONS(DECLARE)
static const sb_loops *const functions[] = {SB_FUNCTIONS(LOOPS)};

#define ALWAYS_ROUNDS(family) ((family) == SB_FAMILY_MEAN || (family) == SB_FAMILY_MOMENT)
#define FOLDS(X, name, id, family, ...) \
    [id] = ALWAYS_ROUNDS(SB_FAMILY_##family) ? NULL : ISA(sb_folds_##name),
#define REDUCER(name) .name = &ISA(sb_##name),

const sb_kernels ISA(sb_kernels) = {.name = QUOTE(LANES_NAME),
                                    .folds = {SB_OPERATOR_ROWS(FOLDS, )},
                                    .exact_add = exact_add,
                                    .add_integer_powers = ISA(sb_add_integer_powers),
                                    .sum_segments = ISA(sb_sum_segments),
                                    .multiply = ISA(sb_multiply),
                                    .ulps = ISA(sb_ordinary_ulps),
                                    .functions = functions,
                                    .bits = &ISA(sb_bit_kernels),
                                    .mask = &ISA(sb_mask_kernels),
                                    .scan = &ISA(sb_scan_kernels),
                                    .keyed = &ISA(sb_keyed_kernels),
                                    SB_ROUNDING_REDUCERS(REDUCER)};
