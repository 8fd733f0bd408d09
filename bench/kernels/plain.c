#include "plain.h"

#include <math.h>

#define PRAGMA(...) _Pragma(#__VA_ARGS__)

/* With one thread there is no parallel region, which would only slow the plain loop down. */
#define LOOP(name, kind, from, to, ...)                                                 \
    void plain_##name(const void *given, const void *unused, size_t count, void *out) { \
        const inputs in = *(const inputs *)given;                                       \
        const int64_t n = (int64_t)count;                                               \
        double e = 0;                                                                   \
        (void)unused;                                                                   \
        if (in.threads == 1) {                                                          \
            kind##_ALONE for (int64_t i = from; i < (to); i++) {                        \
                __VA_ARGS__;                                                            \
            }                                                                           \
        } else {                                                                        \
            kind##_SHARED for (int64_t i = from; i < (to); i++) {                       \
                __VA_ARGS__;                                                            \
            }                                                                           \
        }                                                                               \
        *(double *)out = e;                                                             \
    }
#define OUTER_SIMD_ALONE PRAGMA(omp simd reduction(+ : e))
#define OUTER_SIMD_SHARED PRAGMA(omp parallel for simd firstprivate(in) reduction(+ : e))
#define INNER_SIMD_ALONE
#define INNER_SIMD_SHARED PRAGMA(omp parallel for firstprivate(in) reduction(+ : e))

static inline double lennard_jones(double r2) {
    const double s2 = 1 / r2, s6 = s2 * s2 * s2;
    return 4 * s6 * (s6 - 1);
}

static inline double apart2(const inputs *in, int64_t i, int64_t j) {
    const double dx = in->x[i] - in->x[j], dy = in->y[i] - in->y[j], dz = in->z[i] - in->z[j];
    return dx * dx + dy * dy + dz * dz;
}

/* clang-format off */
LOOP(axpy, OUTER_SIMD, 0, n, in.y[i] = 0.5 * in.x[i] + in.y[i])
LOOP(axpy_f32, OUTER_SIMD, 0, n, in.yf[i] = 0.5F * in.xf[i] + in.yf[i])
LOOP(stencil, OUTER_SIMD, 1, n - 1, in.y[i] = 0.25 * (in.x[i - 1] + 2 * in.x[i] + in.x[i + 1]))
LOOP(stencil_f32, OUTER_SIMD, 1, n - 1, in.yf[i] = 0.25F * (in.xf[i - 1] + 2 * in.xf[i] + in.xf[i + 1]))
LOOP(squares, OUTER_SIMD, 0, n, e += (in.x[i] - in.y[i]) * (in.x[i] - in.y[i]))

LOOP(lj_distances, OUTER_SIMD, 0, n, const double r2 = in.x[i]; if (r2 < in.cutoff2) e += lennard_jones(r2))
LOOP(ewald_distances, OUTER_SIMD, 0, n,
     const double r2 = in.x[i], r = sqrt(r2);
     if (r2 < in.cutoff2) e += in.q[i] * erfc(0.35 * r) / r)

LOOP(lj_all_pairs, INNER_SIMD, 0, n,
     PRAGMA(omp simd reduction(+ : e))
     for (int64_t j = 0; j < n; j++) {
         const double r2 = apart2(&in, i, j);
         if (r2 < in.cutoff2 && j != i) e += lennard_jones(r2);
     })
LOOP(lj_lists, INNER_SIMD, 0, n,
     PRAGMA(omp simd reduction(+ : e))
     for (int k = 0; k < NEIGHBOURS; k++) {
         const double r2 = apart2(&in, i, in.neighbour[i * NEIGHBOURS + k]);
         if (r2 < in.cutoff2) e += lennard_jones(r2);
     })
LOOP(ewald_all_pairs, INNER_SIMD, 0, n,
     for (int64_t j = 0; j < n; j++) {
         const double r2 = apart2(&in, i, j);
         if (r2 < in.cutoff2 && j != i) e += in.q[i] * in.q[j] * erfc(0.35 * sqrt(r2)) / sqrt(r2);
     })

#define INTEGERS(X) X(int8_t, 8, 0, 0) X(int16_t, 16, 4, 3) X(int32_t, 32, 16, 6) X(int64_t, 64, 32, 9)
#define ALL_TYPES(X) INTEGERS(X) X(float, f, 8, 12) X(double, d, 16, 15)
#define START(T, s, shift, first) \
    const T *a##s = in->array[first], *b##s = in->array[(first) + 1], *c##s = in->array[(first) + 2]; \
    T plus##s = 1, minus##s = 3, times##s = 9, least##s = 0, most##s = 0; \
    int all##s = 1, any##s = 0;
#define START_BITS(T, s, ...) T and##s = -1, or##s = 0, xor##s = 0;
#define CLAUSES(T, s, ...) reduction(+ : plus##s, minus##s) reduction(* : times##s) reduction(& : all##s) \
    reduction(| : any##s) reduction(min : least##s) reduction(max : most##s)
#define BIT_CLAUSES(T, s, ...) reduction(& : and##s) reduction(| : or##s) reduction(^ : xor##s)
#define UPDATE(T, s, shift, ...) \
    const T term##s = a##s[i] + (b##s[i] + c##s[i]); \
    plus##s += term##s, minus##s -= -term##s, times##s *= (shift) ? factor : k == 2000 ? 2 : 1; \
    all##s &= term##s > 0, any##s |= term##s > 0; \
    least##s = (T)saw < least##s ? (T)saw : least##s, most##s = (T)saw > most##s ? (T)saw : most##s;
#define UPDATE_BITS(T, s, shift, ...) \
    and##s &= ~((T)cleared << (shift)), or##s |= (T)1 << (shift) << (thousands & 31), xor##s ^= (T)flipped << (shift);
#define FINISH(T, s, ...) + plus##s + minus##s + times##s + all##s + any##s + least##s + most##s
#define FINISH_BITS(T, s, ...) + and##s + or##s + xor##s
#define EXPANDED_PRAGMA(...) PRAGMA(__VA_ARGS__)

/* NOLINTBEGIN(bugprone-narrowing-conversions,bugprone-signed-char-misuse) */
void plain_many_reductions(const void *given, const void *unused, size_t n, void *out) {
    const inputs *in = given;
    (void)unused;
    ALL_TYPES(START) INTEGERS(START_BITS)
    EXPANDED_PRAGMA(omp parallel for simd num_threads(in->threads) ALL_TYPES(CLAUSES) INTEGERS(BIT_CLAUSES))
    for (int i = 0; i < (int)n; i++) {
        const int k = i, thousands = k / 1000, factor = k % 1000 == 0 ? 2 : 1, saw = k % 201 - 100;
        const int cleared = 2 << (k / 410 & 31), flipped = (k % 2 == 0) + 2 * (k % 3 == 0);
        ALL_TYPES(UPDATE) INTEGERS(UPDATE_BITS)
    }
    *(double *)out = 0.0 ALL_TYPES(FINISH) INTEGERS(FINISH_BITS);
}
/* NOLINTEND(bugprone-narrowing-conversions,bugprone-signed-char-misuse) */
/* clang-format on */
