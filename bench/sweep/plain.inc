/* The plain operations on lines of the element type named TYPE. */
#define T NAME(element, TYPE)
#define TOTAL NAME(total, TYPE)
#define MEAN NAME(mean, TYPE)

#define LOOP(name, Result, start, term, combine)                                                \
    static void NAME(name, TYPE)(const job *the) {                                              \
        const job j = *the;                                                                     \
        Result *restrict out = j.out;                                                           \
        const T *x = j.x, *y = j.y;                                                             \
        const Result none = start;                                                              \
        Result a, b;                                                                            \
        if (j.lines > 1 && j.stride == 1 && (!j.mask || j.along_first)) {                       \
            for (size_t i = 0; i < j.lines; i++)                                                \
                out[i] = start;                                                                 \
            for (size_t k = 0; k < j.length; k++, x += j.step, y += j.step) {                   \
                for (size_t i = 0; i < j.lines; i++)                                            \
                    a = out[i], b = (Result)(term), b = KEPT(x[i], k * j.lines + i) ? b : none, \
                    out[i] = (Result)(combine);                                                 \
            }                                                                                   \
            return;                                                                             \
        }                                                                                       \
        if ((j.mask || j.skip_nan) && is_contiguous(&j)) {                                      \
            a = start;                                                                          \
            for (size_t i = 0; i < j.length; i++)                                               \
                b = (Result)(term), b = KEPT(x[i], i) ? b : none, a = (Result)(combine);        \
            *out = a;                                                                           \
            return;                                                                             \
        }                                                                                       \
        for (size_t line = 0; line < j.lines; line++, x += j.stride, y += j.stride) {           \
            a = start;                                                                          \
            for (size_t k = 0, i = 0; k < j.length; k++, i += (size_t)j.step)                   \
                b = (Result)(term), b = IF_KEPT(x[i], line * j.length + k, b, none),            \
                a = (Result)(combine);                                                          \
            out[line] = a;                                                                      \
        }                                                                                       \
    }
#include "../plain_operators.inc"

/* Stores the index of each extreme in `out` after them all. Columns are searched in the order of
 * memory. */
static void NAME(find, TYPE)(const job *the) {
    const job j = *the;
    const T *x = j.x, *extreme = j.out;
    int64_t *restrict index = (int64_t *)j.out + j.results;
    if (j.results > 1 && j.stride == 1) {

        for (size_t k = j.length; k-- > 0;) {
            for (size_t i = 0; i < j.lines; i++)
                index[i] = x[k * (size_t)j.step + i] == extreme[i] ? (int64_t)k : index[i];
        }
        return;
    }
    const T wanted = *extreme;
    for (size_t line = 0; line < j.lines; line++) {
        const T *terms = x + line * (size_t)j.stride;
        size_t k = 0;
        while (k < j.length &&
               terms[k * (size_t)j.step] != (j.results > 1 ? extreme[line] : wanted))
            k++;
        index[j.results > 1 ? line : 0] = (int64_t)(line * j.length + k);
        if (j.results == 1 && k < j.length) return;
    }
}

static void NAME(cumsum, TYPE)(const job *the) {
    const job j = *the;
    const T *x = j.x;
    TOTAL *restrict out = j.out;
    if (j.lines > 1 && j.out_stride == 1) {
        for (size_t i = 0; i < j.lines; i++)
            out[i] = (TOTAL)OR_ZERO(x[i], i);
        for (size_t at = j.lines; at < j.results; at += j.lines) {
            for (size_t i = at; i < at + j.lines; i++)
                out[i] = out[i - j.lines] + OR_ZERO(x[i], i);
        }
        return;
    }
    for (size_t line = 0; line < j.lines; line++, x += j.stride, out += j.length) {
        TOTAL sum = 0;
        for (size_t k = 0; k < j.length; k++)
            out[k] = sum += OR_ZERO(x[k * (size_t)j.step], line * j.length + k);
    }
}

static void NAME(keyed, TYPE)(const job *the) {
    const job j = *the;
    TOTAL *restrict bins = memset(j.out, 0, j.results * sizeof(TOTAL));
    for (size_t k = 0; k < j.length; k++)
        bins[j.key[k]] += OR_ZERO(((const T *)j.x)[k * (size_t)j.step], k);
}

static void NAME(segments, TYPE)(const job *the) {
    const job j = *the;
    for (size_t s = 0; s < j.results; s++) {
        TOTAL sum = 0;
        for (int64_t k = j.key[s]; k < j.key[s + 1]; k++)
            sum += ((const T *)j.x)[k * j.step];
        ((TOTAL *)j.out)[s] = sum;
    }
}

static void NAME(copy, TYPE)(const job *the) {
    const job j = *the;
    const T *x = j.x;
    T *restrict out = j.out;
    for (size_t line = 0; line < j.lines; line++, x += j.stride, out += j.length) {
        for (size_t k = 0; k < j.length; k++)
            out[k] = x[k * (size_t)j.step];
    }
}

#undef T
#undef TOTAL
#undef MEAN
#undef LOOP
#undef TYPE
#undef FLOATS
