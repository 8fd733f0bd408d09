#include "peers.h"

#include <dlfcn.h>
#include <stdio.h>

static double (*repro_dsum)(int, const double *, int);
static float (*repro_ssum)(int, const float *, int);
static double (*repro_ddot)(int, const double *, int, const double *, int);
static float (*repro_sdot)(int, const float *, int, const float *, int);
static double (*blas_ddot)(int, const double *, int, const double *, int);
static float (*blas_sdot)(int, const float *, int, const float *, int);

/* The small accumulator is the faster one below about a thousand terms. */
static struct {
    void (*init)(void *);
    void (*add)(void *, const double *, ptrdiff_t);
    void (*add_dot)(void *, const double *, const double *, ptrdiff_t);
    double (*round)(void *);
} xsum[2];

bool peers_load(const char *path) {
    const struct {
        void *pointer;
        const char *name;
    } wanted[] = {{&repro_dsum, "reproBLAS_dsum"},
                  {&repro_ssum, "reproBLAS_ssum"},
                  {&repro_ddot, "reproBLAS_ddot"},
                  {&repro_sdot, "reproBLAS_sdot"},
                  {&blas_ddot, "cblas_ddot"},
                  {&blas_sdot, "cblas_sdot"},
                  {&xsum[0].init, "xsum_small_init"},
                  {&xsum[1].init, "xsum_large_init"},
                  {&xsum[0].add, "xsum_small_addv"},
                  {&xsum[1].add, "xsum_large_addv"},
                  {&xsum[0].add_dot, "xsum_small_add_dot"},
                  {&xsum[1].add_dot, "xsum_large_add_dot"},
                  {&xsum[0].round, "xsum_small_round"},
                  {&xsum[1].round, "xsum_large_round"}};
    void *library = dlopen(path, RTLD_NOW);
    bool found = false;
    for (size_t k = 0; library && k < sizeof wanted / sizeof *wanted; k++) {
        void *symbol = dlsym(library, wanted[k].name);
        if (symbol) *(void **)wanted[k].pointer = symbol, found = true;
    }
    if (!found) fprintf(stderr, "no ReproBLAS, xsum or CBLAS in %s: %s\n", path, dlerror());
    return found;
}

#define WRAP(name, T, call)                                                     \
    static void run_##name(const void *x, const void *y, size_t n, void *out) { \
        (void)y;                                                                \
        *(T *)out = name call;                                                  \
    }
WRAP(repro_dsum, double, ((int)n, x, 1))
WRAP(repro_ssum, float, ((int)n, x, 1))
WRAP(repro_ddot, double, ((int)n, x, 1, y, 1))
WRAP(repro_sdot, float, ((int)n, x, 1, y, 1))
WRAP(blas_ddot, double, ((int)n, x, 1, y, 1))
WRAP(blas_sdot, float, ((int)n, x, 1, y, 1))

static void run_xsum(const void *x, const void *y, size_t n, void *out) {
    _Alignas(64) char state[1 << 16];
    int large = n >= 1000;
    xsum[large].init(state);
    y ? xsum[large].add_dot(state, x, y, (ptrdiff_t)n) : xsum[large].add(state, x, (ptrdiff_t)n);
    *(double *)out = xsum[large].round(state);
}

plain_loop *peer_loop(peer who, sb_op op, sb_type type) {
    bool dot = op == SB_DOT, f64 = type == SB_F64;
    if ((!dot && op != SB_SUM) || (!f64 && type != SB_F32)) return NULL;
    if (who == PEER_XSUM) return xsum[1].add_dot ? run_xsum : NULL;
    if (who == PEER_BLAS) return !dot || !blas_ddot ? NULL : f64 ? run_blas_ddot : run_blas_sdot;
    if (!repro_dsum || !repro_ssum || !repro_ddot || !repro_sdot) return NULL;
    return dot ? (f64 ? run_repro_ddot : run_repro_sdot) : (f64 ? run_repro_dsum : run_repro_ssum);
}
