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

const sb_kernels ISA(sb_kernels) = {
    .name = QUOTE(LANES_NAME),
    .short_sum = &ISA(sb_short_sum),
    .sum_estimate = &ISA(sb_sum_estimate),
    .careful_sum = &ISA(sb_careful_sum),
    .integer_total = &ISA(sb_integer_total),
    .product_estimate = &ISA(sb_product_estimate),
    .short_moments = &ISA(sb_short_moments),
    .rough_moments = &ISA(sb_rough_moments),
    .moments_estimate = &ISA(sb_moments_estimate),
    .wrapped_sum = ISA(sb_wrapped_sum),
    .wrapped_dot = ISA(sb_wrapped_dot),
    .wrapped_product = ISA(sb_wrapped_product),
    .bit_or = ISA(sb_bit_or),
    .bit_xor = ISA(sb_bit_xor),
    .test = ISA(sb_test),
    .minimum = ISA(sb_minimum),
    .argmin = ISA(sb_argmin),
    .exact_add = exact_add,
    .add_integer_powers = ISA(sb_add_integer_powers),
    .sum_segments = ISA(sb_sum_segments),
    .ulps = ISA(sb_ordinary_ulps),
    .functions = functions,
    .bits = &ISA(sb_bit_kernels),
    .mask = &ISA(sb_mask_kernels),
    .scan = &ISA(sb_scan_kernels),
    .keyed = &ISA(sb_keyed_kernels),
};
