#include "data.h"

#include <float.h>
#include <math.h>
#include <string.h>

static uint64_t state;

const char *data_name(data_kind kind) {
#define X(name) #name,
    static const char *const names[] = {DATA_KINDS(X)};
#undef X
    return names[kind];
}

void random_seed(uint64_t seed) {
    state = seed;
}

/* The finaliser of SplitMix64. */
static uint64_t mix(uint64_t z) {
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

uint64_t random_bits(void) {
    return mix(state += 0x9e3779b97f4a7c15);
}

size_t random_below(size_t n) {
    return random_bits() % n;
}

static int random_between(int low, int high) {
    return low + (int)random_below((size_t)(high - low) + 1);
}

static double uniform(void) {
    return (double)((random_bits() >> 11) + 1) * 0x1p-53;
}

static double normal(void) {
    return sqrt(-2 * log(uniform())) * cos(2 * M_PI * uniform());
}

static double random_sign(void) {
    return random_bits() & 1 ? -1 : 1;
}

static double with_exponent(int exponent) {
    return ldexp(random_sign() * (1 + 0.999 * uniform()), exponent);
}

void data_put(void *x, sb_type type, size_t i, double value) {
#define PUT(t, T, id, ...) \
    if (type == id) ((T *)x)[i] = (T)(int64_t)value;
    SB_INTEGER_TYPES(PUT)
    if (type == SB_F32) ((float *)x)[i] = (float)value;
    if (type == SB_F64) ((double *)x)[i] = value;
}

static double get(const void *x, sb_type type, size_t i) {
    return type == SB_F32 ? ((const float *)x)[i] : ((const double *)x)[i];
}

void data_shuffle(void *x, sb_type type, size_t n) {
    size_t size = sb_type_size(type);
    for (char held[8], *p = x; n > 1; n--) {
        char *other = p + random_below(n) * size;
        memcpy(held, other, size);
        memmove(other, p + (n - 1) * size, size);
        memcpy(p + (n - 1) * size, held, size);
    }
}

static void fill_integers(void *x, sb_type type, size_t n, data_kind kind) {
    size_t size = sb_type_size(type), rare = n / 2 + 1;
    uint64_t top = UINT64_C(1) << (8 * size - 1), extremes[] = {top, top - 1, UINT64_MAX};
    uint64_t usual = extremes[random_below(3)], mean = random_bits();
    for (size_t i = 0; i < n; i++) {
        uint64_t v = random_bits();
        if (kind == DATA_few_bits) v = v % 7 - 3;
        if (kind == DATA_spread) v >>= 12 + v % 52;
        if (kind == DATA_huge) v = random_below(rare) ? usual : extremes[v % 3];
        if (kind == DATA_drifting) v = usual == top ? i : -i;
        if (kind == DATA_near_one) v = random_below(rare / 8 + 1) ? 1 : v | 1;
        if (kind == DATA_full_range) v |= 1;
        if (kind == DATA_zeros) v = random_below(rare) ? 0 : v;
        if (kind == DATA_offset) v = mean + v % 16;
        if (kind == DATA_constant) v = mean;
        if (kind == DATA_tied_var || kind == DATA_tied_std) v = i % 2 ? mean >> 37 : 0;
        memcpy((char *)x + i * size, &v, size);
    }
}

typedef struct {
    int precision, lowest, highest; /* the exponents of the smallest and the largest number */
    double max;
} limits;

/* Makes the array sum to zero, a tie, or nearly a tie. */
static void cancel(void *x, sb_type type, size_t n, data_kind kind, limits f) {
    size_t extra = kind == DATA_tie ? 2 : kind == DATA_near_tie ? 3 : 0;
    if (n < extra) return;
    size_t half = (n - extra) / 2;
    for (size_t i = 0; i < half; i++)
        data_put(x, type, half + i, -get(x, type, i));
    double rest[] = {with_exponent(1), ldexp(random_sign(), 1 - f.precision),
                     ldexp(random_sign(), random_between(f.lowest, -f.precision))};
    for (size_t i = 2 * half; i < n; i++)
        data_put(x, type, i, i - 2 * half < extra ? rest[i - 2 * half] : 0);
    data_shuffle(x, type, n);
}

/* Half their distance is an odd number of precision + 1 bits or, unless `root`, has such a square.
 */
static void choose_tied_pair(double pair[2], int precision, bool root) {
    double odd = 2 * floor(ldexp(uniform(), precision - 3)) + 1;
    pair[0] = ldexp(1, precision - 1) + odd;
    pair[1] = -(ldexp(1, precision - 1) + 2 * floor(ldexp(uniform(), precision - 3)));
    if (root) return;
    pair[0] = 2 * floor(sqrt(ldexp(1.1 + 0.8 * uniform(), precision)) / 2) + 1;
    pair[1] = -pair[0];
}

void data_fill(void *x, sb_type type, size_t n, data_kind kind) {
    if (type != SB_F32 && type != SB_F64) {
        fill_integers(x, type, n, kind);
        return;
    }
    limits f =
        type == SB_F32 ? (limits){24, -149, 127, FLT_MAX} : (limits){53, -1074, 1023, DBL_MAX};
    const double specials[] = {INFINITY, -INFINITY, NAN, -nan("0x4321"), 0.0, -0.0};
    int span = random_between(0, 70),
        base = random_below(2) ? -span / 2 : random_between(f.lowest, f.highest - span);
    size_t variant = random_below(6);
    double pair[2] = {0, 0};
    if (kind == DATA_offset || kind == DATA_constant) pair[0] = with_exponent(base);
    if (kind == DATA_tied_var || kind == DATA_tied_std)
        choose_tied_pair(pair, f.precision, kind == DATA_tied_std);
    for (size_t i = 0; i < n; i++) {
        double v;
        switch (kind) {
        case DATA_few_bits:
            v = ldexp(random_between(-9, 9),
                      variant % 2 && random_below(4) == 0 ? f.precision - 3 : 0);
            break;
        case DATA_spread: v = with_exponent(base + random_between(0, span)); break;
        case DATA_full_range:
        case DATA_full_cancelling:
            v = with_exponent(random_between(f.lowest, f.highest - 16));
            break;
        case DATA_crowded:
            v = random_below(100) == 0      ? with_exponent(random_between(f.lowest, 0))
                : variant % 3 == 2 && i % 2 ? 0
                                            : with_exponent(0);
            break;
        case DATA_subnormal:
            v = with_exponent(f.lowest + random_between(-1, f.precision - 2 + (int)variant));
            break;
        case DATA_huge:
            v = random_sign() *
                (random_below(3)
                     ? f.max
                     : ldexp(1, f.highest - random_between(f.precision - 1, f.precision + 1)));
            break;
        case DATA_drifting:
            v = ldexp(normal(), (int)((variant % 2 ? i : n - i) * (size_t)span / n));
            break;
        case DATA_near_one: v = random_sign() * exp(normal() / 64); break;
        case DATA_zeros:
            v = variant < 4 || random_below(n) ? -0.0 : 0.0, v = variant % 2 ? -v : v;
            break;
        case DATA_special:
            v = random_below(n / 2 + 1) ? normal() : specials[(variant + random_below(2)) % 6];
            break;
        case DATA_nan_laden:
            v = variant == 0 || random_below(10) == 0 ? specials[2 + i % 2] : normal();
            break;
        case DATA_offset:
            v = pair[0] * (1 + ldexp(normal(), 4 * (int)variant - f.precision));
            break;
        case DATA_constant: v = pair[0]; break;
        case DATA_tied_var:
        case DATA_tied_std: v = pair[i % 2]; break;
        default: v = normal();
        }
        data_put(x, type, i, v);
    }
    if (kind == DATA_cancelling || kind == DATA_tie || kind == DATA_near_tie ||
        kind == DATA_full_cancelling || kind == DATA_crowded) {
        cancel(x, type, n, kind, f);
    }
}

void data_fill_partner(void *y, const void *x, sb_type type, size_t n) {
    if (type != SB_F32 && type != SB_F64) {
        fill_integers(y, type, n, DATA_ordinary);
        return;
    }
    /* A function of |x|, and 1 where `cancel` may have put the terms that make a tie. */
    for (size_t i = 0; i < n; i++) {
        double size = fabs(get(x, type, i));
        uint64_t bits;
        memcpy(&bits, &size, sizeof bits);
        bool kept = (size >= 2 && size < 4) || bits << 12 == 0;
        data_put(y, type, i, kept ? 1 : (double)(int64_t)mix(bits) * 0x1p-63);
    }
}
