#include "inputs.h"

#include <float.h>
#include <math.h>
#include <string.h>

static double uniform(double low, double high) {
    return low + (high - low) * ldexp((double)(random_bits() >> 11), -53);
}

static double either_sign(double x) {
    return random_below(2) ? x : -x;
}

static double whole(int low, int high) {
    return low + (double)random_below((size_t)(high - low) + 1);
}

#define ONE_OF(...)    \
    ((const double[]){ \
        __VA_ARGS__})[random_below(sizeof(const double[]){__VA_ARGS__} / sizeof(double))]

static double any_bits(sb_type type) {
    uint64_t bits = random_bits() >> (random_below(30) ? 0 : 12 + random_below(50));
    uint32_t short_bits = (uint32_t)bits >> (random_below(30) ? 0 : 9 + random_below(20));
    double wide;
    float narrow;
    memcpy(&wide, &bits, sizeof wide), memcpy(&narrow, &short_bits, sizeof narrow);
    return either_sign(type == SB_F32 ? narrow : wide);
}

static double few_bits(void) {
    double significand = whole(1, 1 << random_below(random_below(2) ? 5 : 28));
    return either_sign(
        ldexp(significand, (int)(random_below(4) ? whole(-6, 2) : whole(-1080, 1023))));
}

static double special(sb_type type) {
    double least = type == SB_F32 ? FLT_TRUE_MIN : DBL_TRUE_MIN,
           normal = type == SB_F32 ? FLT_MIN : DBL_MIN;
    return either_sign(ONE_OF(0, INFINITY, NAN, __builtin_nans("0x123"), 1, 2, 3, 0.5, 2.5, 0x1p53,
                              0x1p53 - 1, 0x1p24 - 1, least, 3 * least, normal, normal - least,
                              type == SB_F32 ? FLT_MAX : DBL_MAX));
}

static operands ordinary(sb_function function) {
    switch (function) {
    case SB_EXP:
    case SB_EXP2:
    case SB_EXPM1: return (operands){.x = uniform(-20, 20)};
    case SB_LOG:
    case SB_LOG2:
    case SB_LOG1P:
    case SB_SQRT: return (operands){.x = pow(10, uniform(-10, 10))};
    case SB_SIN:
    case SB_COS:
    case SB_TAN: return (operands){.x = uniform(-100, 100)};
    case SB_TANH:
    case SB_ERF:
    case SB_ERFC: return (operands){.x = uniform(-4, 4)};
    case SB_POW: return (operands){.x = uniform(0.1, 10), .y = uniform(-10, 10)};
    default: return (operands){uniform(-10, 10), uniform(-10, 10), uniform(-10, 10)};
    }
}

/* ---- Where each function changes its method, or its table's row ---- */

static double exponential_split(sb_function function) {
    double in_steps = whole(-1100 * 2048, 1100 * 2048) / 2048, near_zero = whole(-12, 12) / 512;
    double power =
        ONE_OF(in_steps, whole(-150 * 2048, 128 * 2048) / 2048, near_zero, whole(-260, 260) / 2,
               126, 1022, 1024, -1022, -1074, -1075, 128, -126, -149, -150);
    if (function == SB_EXP2) return power;
    return random_below(8) ? power * M_LN2
                           : either_sign(ONE_OF(38, 86, 87, 88, 89, 104, 512, 680, 708, 710, 746));
}

static double tanh_split(void) {
    return either_sign(ONE_OF(whole(0, 30000) * M_LN2 / 1024, whole(0, 12) * M_LN2 / 1024,
                              whole(0, 60) * M_LN2 / 4, 9.01, 19.06, 20, 300));
}

static double logarithm_split(sb_function function) {
    double x = ldexp(1 + whole(0, 1024) / 1024,
                     (int)(random_below(2) ? whole(-2, 1) : whole(-1074, 1023)));
    if (random_below(3) == 0) {
        x = ONE_OF(1 + whole(-12, 12) / 1024, 1 + ldexp(uniform(-1, 1), -(int)whole(5, 52)),
                   ldexp(0x1.6a09ep0, (int)whole(-3, 2)),
                   ldexp(1, (int)either_sign(ONE_OF(53, 112, 113, 900, 1020))),
                   ldexp(1 + whole(0, 16) / 16, (int)whole(-2, 1)));
    }
    return function == SB_LOG1P && random_below(2) ? x - 1 : x;
}

static double angle_split(void) {
    double quarters = floor(exp2(uniform(0, 40))) - 1;
    double between_rows = quarters * M_PI_2 + (whole(-2, 1) + 0.5) * M_PI / 512;
    double any_row = M_PI * ldexp(whole(1, 1 << random_below(30)), -(int)random_below(11));
    /* Where the first stage is about to give up, and its reduction is at its worst. */
    double gap = either_sign(exp2(-uniform(35.8, ONE_OF(36, 39))));
    double near_zero = floor(exp2(uniform(22, 35))) * M_PI_2 * (1 + gap);
    /* These take the largest known shares of the first stage's bounds. */
    if (random_below(30) == 0)
        return ONE_OF(0x1.cd26c4cd7e143p23, 0x1.18d9271145977p27, 0x1.9d99a7d3bafbap27);
    return either_sign(ONE_OF(near_zero, near_zero, any_row, any_row, quarters * M_PI_2,
                              between_rows, between_rows, ldexp(2, 8 * (int)whole(0, 127)),
                              ONE_OF(0x1p33, 0x1p36)));
}

static double erf_split(void) {
    double row = ONE_OF(whole(0, 8), whole(0, 8 * 256), 2 * whole(0, 28 * 128)) / 256;
    double limit =
        ONE_OF(uniform(26.4, 27.3), uniform(9, 10.1), 3.92, 5.92, 6, 7.125, 7.5, 9.19, 10.05,
               10.09375, 26.5, 26.54, 27.23, 27.3, 0x1p-101, 0x1p-126, 0x1p-900, 0x1p-1022);
    return either_sign(random_below(4) ? row : limit);
}

static operands pow_split(sb_type type) {
    double x =
        random_below(2) ? fabs(any_bits(type)) : 1 + ldexp(uniform(-1, 1), -(int)random_below(53));
    double power =
        ONE_OF(uniform(-1100, 1100), uniform(-160, 160), 1024, -1022, -1074, 128, -126, -149,
               either_sign(ONE_OF(86 / M_LN2, 125, 152, 708 / M_LN2, uniform(1070, 1560))));
    if (random_below(4) == 0) x = logarithm_split(SB_POW);
    if (random_below(30) == 0) return (operands){.x = x, .y = either_sign(exp2(uniform(-66, -60)))};
    if (random_below(8) == 0) return (operands){.x = whole(1, 1 << (int)whole(7, 30)), .y = 3};
    if (random_below(6) == 0) return (operands){.x = -x, .y = round(power / log2(x))};
    if (random_below(3)) return (operands){.x = x, .y = power / log2(x)};
    /* Whole powers and roots, many of them exact or ties. */
    double roots = ONE_OF(1, 1, 2, 4, 8), n = whole(-3, 20), bits = whole(2, 60) / fmax(roots, n);
    x = ldexp(pow(floor(exp2(bits)), roots), (int)(roots * whole(-70, 60)));
    return (operands){.x = either_sign(x), .y = n / roots};
}

static operands atan2_split(sb_type type) {
    /* The largest known share of the first stage's bound, and a result that barely survives. */
    if (random_below(50) == 0)
        return (operands){.x = 0x1.05334938f030ap-9, .y = 0x1.048aedc139166p0};
    if (random_below(50) == 0)
        return (operands){.x = ldexp(uniform(0.5, 4), type == SB_F32 ? -50 : -975), .y = 0x1p100};
    double y = random_below(8) ? any_bits(type) : either_sign(ONE_OF(0x1p-450, 0x1p450));
    double ratio = ONE_OF(whole(0, 511) / 511, whole(0, 8) / 511, whole(0, 256) / 256,
                          ldexp(whole(1, 7), -(int)random_below(random_below(2) ? 160 : 1100)));
    return random_below(2) ? (operands){.x = either_sign(y * ratio), .y = y}
                           : (operands){.x = y, .y = either_sign(y * ratio)};
}

/* Multiples of the last place below 1, or of a half or quarter of it, whose first terms are often
 * ties. */
static double few_places(sb_type type) {
    double places = either_sign(floor(exp2(uniform(0, type == SB_F32 ? 14 : ONE_OF(6, 19, 29)))));
    return ldexp(places, (type == SB_F32 ? -24 : -53) - (int)random_below(3));
}

static operands split(sb_function function, sb_type type) {
    double a = any_bits(type), b = ldexp(uniform(1, 2), (int)whole(-30, 30));
    switch (function) {
    case SB_EXP:
    case SB_EXP2:
    case SB_EXPM1: return (operands){.x = exponential_split(function)};
    case SB_TANH: return (operands){.x = tanh_split()};
    case SB_LOG:
    case SB_LOG2:
    case SB_LOG1P: return (operands){.x = logarithm_split(function)};
    case SB_SIN:
    case SB_COS:
    case SB_TAN: return (operands){.x = angle_split()};
    case SB_ERF:
    case SB_ERFC: return (operands){.x = erf_split()};
    case SB_POW: return pow_split(type);
    case SB_ATAN2: return atan2_split(type);
    default: return (operands){a, b, -a * (type == SB_F32 ? (float)b : b)};
    }
}

/* Volatile, because GCC 12 drops the rounding when it vectorises two of these. */
double as_type(double x, sb_type type) {
    volatile float narrow = (float)x;
    return type == SB_F32 ? narrow : x;
}

/* A few places away, or a few bits' worth. */
static double nudged(double x, sb_type type) {
    x = as_type(x, type);
    if (random_below(3) == 0) return x * (1 + ldexp(uniform(-1, 1), -(int)whole(8, 52)));
    double towards = either_sign(INFINITY);
    for (size_t k = random_below(2) * random_below(4); k > 0; k--)
        x = type == SB_F32 ? nextafterf((float)x, (float)towards) : nextafter(x, towards);
    return x;
}

static double draw_one(sb_type type, input_kind kind) {
    if (kind == INPUT_ANY_BITS) return any_bits(type);
    if (kind == INPUT_FEW_BITS) return few_bits();
    if (kind == INPUT_SPECIAL && random_below(4)) return special(type);
    return either_sign(
        ldexp(uniform(1, 2), (int)(random_below(2) ? whole(-70, 12) : whole(-9, 5))));
}

operands draw_operands(sb_function function, sb_type type, input_kind kind) {
    if (kind == INPUT_FEW_BITS && function >= SB_EXP && function <= SB_LOG1P && !random_below(4)) {
        double x = few_places(type) + (function == SB_LOG || function == SB_LOG2);
        return (operands){.x = as_type(x, type)};
    }
    operands o = kind == INPUT_ORDINARY ? ordinary(function)
                 : kind == INPUT_SPLITS
                     ? split(function, type)
                     : (operands){draw_one(type, kind), draw_one(type, kind), draw_one(type, kind)};
    if (kind == INPUT_SPLITS)
        o.x = nudged(random_below(10) ? o.x : ldexp(either_sign(1), (int)whole(-1074, 1023)), type);
    return (operands){as_type(o.x, type), as_type(o.y, type), as_type(o.z, type)};
}
