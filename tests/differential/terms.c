#include "terms.h"

#include "near_tie.h"

#include <math.h>
#include <stdlib.h>

enum { SPLICED, POWERS, POSITIVE, SORTED, SCALED, STEERED, PLANTED, TWISTS };

static int precision_of(sb_type type) {
    return type == SB_F32 ? 24 : 53;
}

static data_kind draw_kind(void) {
    return (data_kind)random_below(DATA_KIND_COUNT);
}

recipe draw_recipe(question q) {
    recipe how = {.kind = one_in(5) ? DATA_ordinary : draw_kind()};
    if (q.op == SB_PROD && one_in(3)) how.kind = DATA_near_one;
    if (q.op == SB_PROD && one_in(4)) how.twists = 1U << POWERS;
    if (is_float(q.input) && one_in(8)) how.order = 1 + random_below(PREFIX_KIND_COUNT - 1);
    for (int k = 0; k < TWISTS; k++)
        how.twists |= (unsigned)(k != POWERS && one_in(8)) << k;
    /* To where the terms, or their squares, leave the range of either type. */
    how.scale = (int)random_below(121) - 60 + ONE_OF(int, 0, 0, -120, 100);
    if (q.input == SB_F64 && !one_in(3)) how.scale += ONE_OF(int, -1000, -500, 480, 960);
    return how;
}

uint64_t draw_nan(sb_type type) {
    uint64_t bits = random_bits() | 1 | (type == SB_F32 ? 0x7f800000 : 0x7ff0000000000000);
    return load_bits(&bits, type);
}

uint64_t draw_outlier(sb_type type) {
    if (is_float(type) && one_in(2))
        return one_in(3) ? draw_nan(type)
                         : rounded_bits(ONE_OF(double, INFINITY, -INFINITY, -0.0), type);
    uint64_t bits = 0;
    data_fill(&bits, type, 1,
              ONE_OF(data_kind, DATA_huge, DATA_subnormal, DATA_full_range, DATA_zeros));
    return bits;
}

/* Dense elements become a word each, in place. */
static void widen(uint64_t *x, sb_type type, size_t n) {
    for (size_t size = sb_type_size(type); size < 8 && n-- > 0;)
        x[n] = load_bits((char *)x + n * size, type);
}

static int by_bits(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) -
           (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Powers of two, but for a pair whose product is a tie, and pairs whose product is nearly 1; or, if
 * `deep`, for factors that 256 bits cannot round. */
static void make_powers(uint64_t *x, sb_type type, size_t n, bool deep) {
    const int p = precision_of(type);
    for (size_t i = 0; i < n; i++)
        x[i] = rounded_bits(ONE_OF(double, 1, -1, 2, 0.5), type);
    if (deep && type == SB_F64 && n >= COUNT(near_tie)) {
        for (size_t k = 0; k < COUNT(near_tie); k++)
            x[k * (n / COUNT(near_tie))] = bits64(near_tie[k]);
        return;
    }
    for (size_t pairs = random_below(3); pairs > 0; pairs--) {
        double gap = ldexp((double)(1 + random_below(3)), 1 - p);
        x[random_below(n)] = rounded_bits(1 + gap, type),
        x[random_below(n)] = rounded_bits(1 - gap, type);
    }
    x[random_below(n)] = rounded_bits(3, type);
    x[random_below(n)] = rounded_bits(ldexp(1, p - 1) + (double)(2 * random_below(1000) + 1), type);
}

/* Replaces two terms so that the sum lies as near a tie as they can put it. */
static void steer(question q, uint64_t *x, uint64_t *y, size_t n) {
    size_t a = random_below(n), b = (a + 1 + random_below(n - 1)) % n;
    if (q.op != SB_DOT) q.op = SB_SUM;
    x[a] = x[b] = 0, y[a] = y[b] = rounded_bits(1, q.input);
    double sum = float_value(oracle(q, x, y, n), q.result);
    if (!isfinite(sum) || sum == 0) return;
    x[a] = rounded_bits(-sum, q.input);
    x[a] = rounded_bits(-float_value(oracle(q, x, y, n), q.result), q.input);
    x[b] = rounded_bits(ldexp(one_in(2) ? 1 : -1, ilogb(sum) - precision_of(q.result)), q.input);
}

static void twist_floats(question q, recipe how, uint64_t *x, uint64_t *y, size_t n) {
    if (how.twists >> POWERS & 1) make_powers(x, q.input, n, one_in(3));
    for (size_t i = 0; how.twists >> POSITIVE & 1 && i < n; i++)
        x[i] = rounded_bits(fabs(float_value(x[i], q.input)), q.input);
    for (size_t i = 0; how.twists >> SCALED & 1 && i < n; i++)
        x[i] = rounded_bits(ldexp(float_value(x[i], q.input), how.scale), q.input);
    bool is_sum = q.op == SB_SUM || q.op == SB_MEAN || q.op == SB_DOT;
    if (how.twists >> STEERED & 1 && is_sum && n > 2) steer(q, x, y, n);
}

void draw_terms(question q, recipe how, uint64_t *x, uint64_t *y, size_t n) {
    const sb_type type = q.input;
    how.order ? prefix_fill(x, type, n, how.order) : data_fill(x, type, n, how.kind);
    if (how.twists >> SPLICED & 1) {
        size_t from = random_below(n);
        data_fill((char *)x + from * sb_type_size(type), type, 1 + random_below(n - from),
                  draw_kind());
    }
    if (q.op == SB_DOT) {
        one_in(3) ? data_fill(y, type, n, one_in(2) ? how.kind : draw_kind())
                  : data_fill_partner(y, x, type, n);
        widen(y, type, n);
    }
    widen(x, type, n);
    if (how.twists >> SORTED & 1) qsort(x, n, sizeof *x, by_bits);
    if (is_float(type)) twist_floats(q, how, x, y, n);
    if (how.twists >> PLANTED & 1)
        x[ONE_OF(size_t, 0, n - 1, random_below(n))] = draw_outlier(type);
}
