#include "cliffs.h"

#include "inputs.h"
#include "peers.h"

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <string.h>

/* Too many for the branch predictor to learn. */
enum { N = 32768, ROUNDS = 7 };

static _Alignas(64) double arrays[4][N + 72];

#define AWKWARD_KINDS(X)             \
    X(SUBNORMAL, "subnormal")        \
    X(TINY, "tiny")                  \
    X(SMALL, "2^-70 to 2^12")        \
    X(ANY_BITS, "any bits")          \
    X(HUGE_OPERAND, "huge")          \
    X(BRINK, "brink")                \
    X(FEW_NANS, "1% NaN")            \
    X(MANY_NANS, "50% NaN")          \
    X(ZEROS, "50% zero")             \
    X(WHOLE, "whole")                \
    X(POWER_OF_TWO, "powers of two") \
    X(NEARLY_EXACT, "nearly exact")
#define AS_ID(id, title) id,
#define AS_TITLE(id, title) " " title " |"
#define AS_RULE(id, title) "--:|"
typedef enum { AWKWARD_KINDS(AS_ID) ORDINARY } awkward_kind;

static double between(double low, double high) {
    return low + (high - low) * ldexp((double)(random_bits() >> 11), -53);
}

/* Where results are subnormal or about to overflow, if the function has such a place. */
static operands brink(sb_function function, sb_type type, operands o) {
    const double most = type == SB_F32 ? 128 : 1024, places = type == SB_F32 ? 23 : 52;
    double power = random_below(2) ? between(most - 3, most) : 2 - most - between(0, places);
    switch (function) {
    case SB_EXP:
    case SB_EXPM1: return (operands){.x = power * M_LN2};
    case SB_EXP2: return (operands){.x = power};
    case SB_ERFC: return (operands){.x = sqrt((most - 5 + between(0, places)) * M_LN2)};
    case SB_POW: return (operands){.x = o.x, .y = power / log2(o.x)};
    case SB_DIV:
    case SB_ATAN2: return (operands){.x = exp2(power / 2), .y = exp2(-power / 2)};
    default: return (operands){exp2(power), o.y, o.z};
    }
}

/* Results that are exact, ties, or next to a zero or a pole. */
static operands nearly_exact(sb_function function, sb_type type, operands o) {
    const double places = type == SB_F32 ? 24 : 53, whole = floor(between(1, 1000));
    if (function >= SB_SIN && function <= SB_TAN) return (operands){.x = whole * M_PI_2};
    const double noise = floor(between(-8, 9)) * exp2(-places);
    if (function == SB_LOG || function == SB_LOG2) return (operands){.x = 1 + noise};
    if (function >= SB_EXP && function < SB_POW) return (operands){.x = noise};
    if (function == SB_ATAN2) return (operands){.x = o.x, .y = o.x};
    if (function != SB_POW) return (operands){whole, 1, 0};
    double y = floor(between(2, 9)), root = floor(exp2(between(places, places + 1) / y));
    return random_below(2) ? (operands){.x = root, .y = y}
                           : (operands){.x = root * root, .y = y / 2};
}

static double awkward_number(sb_type type, awkward_kind kind, double x) {
    const double most = type == SB_F32 ? 128 : 1024, places = type == SB_F32 ? 23 : 52;
    switch (kind) {
    case SUBNORMAL: return copysign(exp2(2 - most - between(0, places)), x);
    case TINY: return copysign(exp2(between(2 - most, -most / 2)), x);
    case HUGE_OPERAND: return copysign(exp2(between(20, most - 1)), x);
    case FEW_NANS: return random_below(100) ? x : NAN;
    case MANY_NANS: return random_below(2) ? x : NAN;
    case ZEROS: return random_below(2) ? x : 0;
    case WHOLE: return copysign(floor(between(0, 30)), x);
    case POWER_OF_TWO: return copysign(exp2(floor(between(-30, 30))), x);
    default: return x;
    }
}

static operands draw_awkward(sb_function function, sb_type type, awkward_kind kind) {
    operands o = draw_operands(function, type,
                               kind == ANY_BITS ? INPUT_ANY_BITS
                               : kind == SMALL  ? INPUT_MODEST
                                                : INPUT_ORDINARY);
    if (kind == BRINK) return brink(function, type, o);
    if (kind == NEARLY_EXACT) return nearly_exact(function, type, o);
    return (operands){awkward_number(type, kind, o.x), awkward_number(type, kind, o.y),
                      awkward_number(type, kind, o.z)};
}

static void fill(sb_function function, sb_type type, awkward_kind kind, size_t n) {
    random_seed(function);
    for (size_t i = 0; i < n; i++) {
        operands o = draw_awkward(function, type, kind);
        data_put(arrays[0], type, i, o.x), data_put(arrays[1], type, i, o.y);
        data_put(arrays[2], type, i, o.z);
    }
}

typedef enum { HOST, VIEW, STRIDED, PLAIN, PLAIN_STRIDED } way;

/* The best time of a call, in ns. */
static double time_of(sb_function function, sb_type type, way how, size_t n) {
    const size_t calls = 1 + 2000 / n, stride = how == STRIDED || how == PLAIN_STRIDED ? 2 : 1;
    const int count = sb_function_operands(function);
    const runner host = find_runner(OURS, function, type);
    sb_view v[4];
    for (int k = 0; k < 4; k++)
        v[k] = sb_view_vector(arrays[k], type, n), v[k].strides[0] = (ptrdiff_t)stride;
    double best = INFINITY;
    for (int round = 0; round < (n < N ? 3 * ROUNDS : ROUNDS); round++) {
        double began = omp_get_wtime();
        for (size_t k = 0; how == HOST && k < calls; k++)
            run(host, arrays[0], arrays[1], arrays[2], arrays[3], n);
        for (size_t k = 0; (how == VIEW || how == STRIDED) && k < calls; k++)
            sb_map(NULL, function, v, count > 1 ? v + 1 : NULL, count > 2 ? v + 2 : NULL, v + 3,
                   NULL);
        for (size_t k = 0; how >= PLAIN && k < calls; k++)
            plain_maps[function][type == SB_F32](arrays[0], arrays[1], arrays[2], arrays[3], n,
                                                 stride);
        best = fmin(best, (omp_get_wtime() - began) * 1e9 / (double)calls);
    }
    return best;
}

static void awkward_row(sb_function function, sb_type type) {
    fill(function, type, ORDINARY, N);
    double ordinary = time_of(function, type, HOST, N);
    printf(" %.2f |", ordinary / N);
    for (awkward_kind kind = 0; kind < ORDINARY; kind++) {
        fill(function, type, kind, N);
        double ratio = time_of(function, type, HOST, N) / ordinary;
        printf(ratio > 10 ? " **%.1f** |" : " %.1f |", ratio);
    }
}

static void short_row(sb_function function, sb_type type) {
    fill(function, type, ORDINARY, 2000);
    for (const size_t *n = (const size_t[]){1, 4, 10, 1000, 0}; *n; n++) {
        double plain = time_of(function, type, PLAIN, *n);
        printf(" %.0f:", plain);
        for (way how = HOST; how <= STRIDED; how++) {
            if (how == STRIDED) plain = time_of(function, type, PLAIN_STRIDED, *n);
            double ours = time_of(function, type, how, *n);
            printf(ours > 3 * plain + 50 ? " **%.0f**" : " %.0f", ours);
        }
        printf(" |");
    }
}

static void rows(bool (*is_chosen)(sb_function), void (*row)(sb_function, sb_type)) {
    for (sb_function function = 0; function < SB_FUNCTION_COUNT; function++) {
        for (sb_type type = SB_F64; type >= SB_F32 && is_chosen(function); type--) {
            printf("| %s %s |", sb_function_name(function), sb_type_name(type));
            row(function, type);
            printf("\n");
        }
    }
}

void cliff_tables(bool (*is_chosen)(sb_function)) {
    printf("samebits %s, %s, one thread. A cliff is in bold.\n\n"
           "Time on %d awkward elements, over that on ordinary ones:\n\n",
           SB_VERSION, sb_isa(), N);
    puts(
        "| function | ordinary, ns |" AWKWARD_KINDS(AS_TITLE) "\n|---|--:|" AWKWARD_KINDS(AS_RULE));
    rows(is_chosen, awkward_row);
    puts("\nns a call. The plain loop: our host call, sb_map, and sb_map with strides of 2.\n\n"
         "| function | 1 | 4 | 10 | 1,000 |\n|---|--:|--:|--:|--:|");
    rows(is_chosen, short_row);
}
