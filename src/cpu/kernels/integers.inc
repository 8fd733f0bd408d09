/* Sum, dot and product of one integer type T, named SUFFIX, modulo 2^64; and its exact sum and dot.
 * TOTAL is the 64-bit type of T's signedness. SUM_PART and DOT_PART, where defined, are narrower
 * types that hold 128 terms; PRODUCT_OF_FOUR multiplies a run of HALF_TOTAL. */

#define FOLD PASTE(sum, SUFFIX)
#ifdef SUM_PART
#define PART SUM_PART
#define PART_TERMS 128
#endif
#define IN_LANES (sizeof(T) == 8 && LANES == 8)
#define IDENTITY 0
#define COMBINE(a, b) ((a) + (b))
#define TERM(k, x, y) (x)
#include "cpu/kernels/wrapping.inc"

/* Rows that follow on are multiplied as one run, and then summed. */
static NOINLINE size_t PASTE(dot_short_rows, SUFFIX)(uint64_t *acc, const sb_tile *tile) {
    enum { MOST = 512 };
    _Alignas(64) uint64_t product[MOST];
    const size_t n = tile->length, whole = tile->count - tile->count % LANES;
    if (tile->step != 1 || tile->stride != (ptrdiff_t)n || n < 2) return 0;
    for (size_t j = 0, rows; j < whole; j += rows) {
        const T *x = (const T *)tile->x + j * n, *y = (const T *)tile->y + j * n;
        rows = min_size(MOST / LANES / n * LANES, whole - j);
        for (size_t i = 0; i < rows * n; i++)
            product[i] = (uint64_t)PRODUCT(x[i], y[i]);
        add_rows_of_words(acc + j, product, rows, n);
    }
    return whole;
}

#define FOLD PASTE(dot, SUFFIX)
#define SHORT_ROWS(acc, tile) (LANES == 8 ? PASTE(dot_short_rows, SUFFIX)(acc, tile) : 0)
#ifdef DOT_PART
#define PART DOT_PART
#define PART_TERMS 128
#endif
#define PAIRS 1
#define IDENTITY 0
#define COMBINE(a, b) ((a) + (b))
#define TERM(k, x, y) PRODUCT(x, y)
#include "cpu/kernels/wrapping.inc"

#ifdef PRODUCT_OF_FOUR
/* Four bytes multiply within 32 bits, where lanes are many and quick. */
static uint64_t PASTE(product_by_fours, SUFFIX)(int k, const T *x, const T *y, size_t n) {
    enum { QUARTER = 512 };
    HALF_TOTAL four[QUARTER];
    uint64_t total = 1;
    (void)y;
    for (size_t m; (m = min_size(n / 4, QUARTER)) > 0; x += 4 * m, n -= 4 * m) {
        for (size_t i = 0; i < m; i++)
            four[i] = (HALF_TOTAL)(x[i] * x[m + i]) * (HALF_TOTAL)(x[2 * m + i] * x[3 * m + i]);
        total *= PRODUCT_OF_FOUR(k, four, NULL, m);
    }
    for (size_t i = 0; i < n; i++)
        total *= (uint64_t)x[i];
    return total;
}
#define RUN PASTE(product_by_fours, SUFFIX)
#endif
#define FOLD PASTE(product, SUFFIX)
#define IDENTITY 1
#define COMBINE(a, b) ((a) * (b))
#define TERM(k, x, y) (x)
#include "cpu/kernels/wrapping.inc"

/* Terms of 64 bits: their wrapped sum, and the sum of their upper halves, fix the exact sum. */
INLINE int128 PASTE(exact_sum, SUFFIX)(const T *x, const T *y, bool dot, size_t n) {
    uint64_t offset = (TOTAL)-1 > 0 ? 0 : F64_SIGN, wrapped = 0, upper = 0;
    for (size_t i = 0; i < n; i++) {
        uint64_t term = (dot ? (uint64_t)PRODUCT(x[i], y[i]) : (uint64_t)x[i]) ^ offset;
        wrapped += term;
        upper += term >> 32;
    }
    return ((int128)upper << 32) + (wrapped - (upper << 32)) - (int128)offset * n;
}

void ISA(PASTE(sb_exact_add, SUFFIX))(sb_acc *acc, const void *xs, const void *ys, size_t length,
                                      bool skip_nan) {
    (void)skip_nan;
    acc->count += length;
    for (size_t done = 0; done < length; done += EXACT_CHUNK) {
        size_t n = min_size(EXACT_CHUNK, length - done);
        const T *x = (const T *)xs + done, *y = ys ? (const T *)ys + done : NULL;
        int128 low = 0, high = 0;
        if (!y && sizeof(T) <= 4) {
            low = (TOTAL)PASTE(PASTE(sum, SUFFIX), run)(0, x, y, n);
        } else if (!y) {
            low = PASTE(exact_sum, SUFFIX)(x, y, false, n);
        } else if (sizeof(T) <= 2) {
            low = (TOTAL)PASTE(PASTE(dot, SUFFIX), run)(0, x, y, n);
        } else if (sizeof(T) == 4) {
            low = PASTE(exact_sum, SUFFIX)(x, y, true, n);
        } else {
            for (size_t i = 0; i < n; i++) {
                uint128 product = (uint128)(int128)x[i] * (uint128)(int128)y[i];
                low += (uint64_t)product;
                high += (TOTAL)(uint64_t)(product >> 64);
            }
        }
        digits_deposit_signed(acc, low, 0);
        digits_deposit_signed(acc, high, 64);
    }
}

#undef T
#undef SUFFIX
#undef SUM_PART
#undef DOT_PART
#undef PRODUCT_OF_FOUR
