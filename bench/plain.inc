/* The plain loops for the element type named TYPE. */
#define T NAME(element, TYPE)
#define TOTAL NAME(total, TYPE)
#define MEAN NAME(mean, TYPE)

#ifdef FLOATS
/* Eight AVX2 vectors of running results. Integers have no latency to hide, and are left to the
 * compiler, which vectorises the simplest loop best. */
#define WAYS (256 / sizeof(T))
#else
#define WAYS 1
#endif

#define LOOP(name, Result, start, term, combine)                                        \
    static void NAME(name, TYPE)(const void *xs, const void *ys, size_t n, void *out) { \
        const T *x = xs, *y = ys;                                                       \
        Result part[WAYS], a = start, b;                                                \
        size_t whole = n - n % WAYS;                                                    \
        (void)y;                                                                        \
        if (whole > 0) {                                                                \
            for (size_t w = 0; w < WAYS; w++)                                           \
                part[w] = start;                                                        \
            for (size_t at = 0; at < whole; at += WAYS) {                               \
                for (size_t w = 0, i = at; w < WAYS; w++, i++) {                        \
                    a = part[w], b = (Result)(term), part[w] = (Result)(combine);       \
                }                                                                       \
            }                                                                           \
            a = start;                                                                  \
            for (size_t w = 0; w < WAYS; w++)                                           \
                b = part[w], a = (Result)(combine);                                     \
        }                                                                               \
        for (size_t i = whole; i < n; i++)                                              \
            b = (Result)(term), a = (Result)(combine);                                  \
        *(Result *)out = a;                                                             \
    }

#include "plain_operators.inc"

/* Sums the padding too, which is quicker than leaving it out. */
static void NAME(six_of_eight, TYPE)(const void *xs, const void *ys, size_t n, void *out) {
    const T *x = xs;
    TOTAL part[32] = {0}, *sums = out;
    (void)ys;
    for (size_t i = 0; i + 32 <= n; i += 32) {
        for (size_t k = 0; k < 32; k++)
            part[k] += x[i + k];
    }
    for (size_t k = 0; k < 6; k++)
        sums[k] = part[k] + part[8 + k] + part[16 + k] + part[24 + k];
}

static void NAME(rows_of_eight, TYPE)(const void *xs, const void *ys, size_t n, void *out) {
    const T *restrict x = xs;
    TOTAL *restrict sums = out;
    (void)ys;
    for (size_t row = 0; row < n / 8; row++) {
        TOTAL sum = 0;
        for (size_t k = 0; k < 8; k++)
            sum += x[8 * row + k];
        sums[row] = sum;
    }
}

#undef T
#undef TOTAL
#undef MEAN
#undef WAYS
#undef LOOP
#undef TYPE
#undef FLOATS
