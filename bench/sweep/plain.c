/* The ordinary, inexact operations, for any layout. Whole contiguous arrays take the loops of
 * ../plain.c, which keep several vectors of running results. It is also compiled with MASKED,
 * for loops that read a byte of mask for each term, and with SKIPPING, for those that skip NaNs. */
#include "../plain.h"
#include "../plain_bits.h"
#include "job.h"

#include <string.h>

/* KEPT is of an element with this value, and this place in the mask. */
#if defined(MASKED)
#define PREPARE prepare_plain_masked
#define KEPT(value, at) j.keep[at]
#elif defined(SKIPPING)
#define PREPARE prepare_plain_skipping
#define KEPT(value, at) !__builtin_isunordered((value) + 0.0F, 0.0F)
#else
#define PREPARE prepare_plain
#endif

/* For loops that stay scalar, where a branch would be mispredicted. `kept` is 0 or 1. */
#define DEFINE_CHOICE(name, Type, Bits)                                             \
    __attribute__((unused)) static inline Type name(Bits kept, Type yes, Type no) { \
        union {                                                                     \
            Type value;                                                             \
            Bits bits;                                                              \
        } a = {yes}, b = {no};                                                      \
        a.bits = b.bits ^ ((a.bits ^ b.bits) & -kept);                              \
        return a.value;                                                             \
    }
DEFINE_CHOICE(choose_float, float, uint32_t)
DEFINE_CHOICE(choose_double, double, uint64_t)
DEFINE_CHOICE(choose_integer, uint64_t, uint64_t)

#ifdef KEPT
#define IF_KEPT(value, at, yes, no)                    \
    (__typeof__(yes))_Generic(yes, float               \
                              : choose_float, double   \
                              : choose_double, default \
                              : choose_integer)(KEPT(value, at), yes, no)
#else
#define KEPT(value, at) true
#define IF_KEPT(value, at, yes, no) (yes)
#endif
#define OR_ZERO(value, at) IF_KEPT(value, at, value, 0)

#define TEMPLATE "sweep/plain.inc"
#include "../each_type.inc"

#define LIST(t, T, id, ...)                                                       \
    [SB_SUM][id] = sum_##t, [SB_PROD][id] = prod_##t, [SB_DOT][id] = dot_##t,     \
    [SB_MEAN][id] = sum_##t, [SB_NORM][id] = squares_##t, [SB_MIN][id] = min_##t, \
    [SB_MAX][id] = max_##t, [SB_ALL][id] = all_##t, [SB_ANY][id] = any_##t,
#define LIST_BITWISE(t, T, id, ...) \
    [SB_AND][id] = and_##t, [SB_OR][id] = or_##t, [SB_XOR][id] = xor_##t,
#define LIST_OTHERS(t, T, id, ...)                                                     \
    [CUMSUM][id] = cumsum_##t, [KEYED][id] = keyed_##t, [SEGMENTS][id] = segments_##t, \
    [COPY][id] = copy_##t,
#define LIST_FIND(t, ...) find_##t,

static runner *const by_lines[SB_OP_COUNT][SB_TYPE_COUNT] = {SB_TYPES(LIST)
                                                                 SB_INTEGER_TYPES(LIST_BITWISE)};
static runner *const others[][SB_TYPE_COUNT] = {SB_TYPES(LIST_OTHERS)};
static runner *const find[] = {SB_TYPES(LIST_FIND)};

static const plain_loops *loops;

static void pass(const job *j, sb_op op) {
    if (j->mask || j->results != 1 || span(j) != j->lines * j->length) {
        by_lines[op][j->type](j);
    } else if (j->skip_nan) {
        job whole = *j;
        whole.length = span(j), whole.lines = 1, whole.step = 1;
        by_lines[op][j->type](&whole);
    } else {
        loops->whole[op][j->type](j->x, j->y, j->lines * j->length, j->out);
    }
}

static void reduce(const job *j) {
    pass(j, j->op);
}

static void spread(const job *j) {
    pass(j, SB_SUM);
    pass(j, SB_NORM);
}

/* The extreme, and then a search for it. */
static void locate(const job *j) {
    pass(j, j->op == SB_ARGMIN ? SB_MIN : SB_MAX);
    find[j->type](j);
}

static void bits(const job *j) {
    if (j->family == BITS_XOR) plain_bits_xor(j->out, j->x, j->length, &(uint64_t){0});
    if (j->family == BITS_COUNT) plain_bits_count(j->x, NULL, j->length, j->out);
}

runner *PREPARE(const job *j) {
    loops = plain_loops_for(sb_isa());
    if (j->family == MAP) return plain_map(j);
    if (j->family > COPY) return bits;
    if (j->family != REDUCE && j->family != ACC) return others[j->family][j->type];
    return j->op == SB_VAR || j->op == SB_STD         ? spread
           : j->op == SB_ARGMIN || j->op == SB_ARGMAX ? locate
                                                      : reduce;
}
