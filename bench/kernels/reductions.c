/* Kernels of one reduction, short and long, on ordinary and on awkward terms. */
#include "reductions.h"
#include "../measure.h"

#include "example.h"
#include "plain.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

typedef struct {
    const char *name, *variable, *body;
    sb_type type;
    by_hand *plain; /* NULL where there is no target for ordinary terms */
} reduction;

static const reduction reductions[] = {
    {"sum f64", "sum double", "v += x[i];", SB_F64, plain_sum},
    {"sum f64, x[2 * i]", "sum double", "v += x[2 * i];", SB_F64, plain_sum_apart},
    {"sum f32", "sum float", "v += x[i];", SB_F32, plain_sum_f32},
    {"dot f64", "sum double", "v = fma(x[i], y[i], v);", SB_F64, plain_dot},
    {"dot f64, x[2 * i]", "sum double", "v = fma(x[2 * i], y[2 * i], v);", SB_F64, plain_dot_apart},
    {"dot f32", "sum float", "v = fma(x[i], y[i], v);", SB_F32, plain_dot_f32},
    {"prod f64", "prod double", "v *= x[i];", SB_F64, NULL},
    {"min f64", "min double", "v = min(v, x[i]);", SB_F64, NULL},
    {"max f64", "max double", "v = max(v, x[i]);", SB_F64, NULL},
};

static const data_kind kinds[] = {DATA_ordinary,   DATA_cancelling,      DATA_tie,
                                  DATA_full_range, DATA_full_cancelling, DATA_subnormal,
                                  DATA_special};
enum { KINDS = sizeof kinds / sizeof *kinds };

static sb_kernel *kernel;

static void ours(const void *args, const void *unused, size_t n, void *out) {
    (void)unused, (void)out;
    must(sb_kernel_launch(NULL, kernel, n, args, 3, NULL));
}

static void spread_out(char *x, size_t size, size_t n) {
    for (size_t i = n; i-- > 0;)
        memmove(x + 2 * i * size, x + i * size, size);
}

/* The special kind becomes a tenth NaN. */
static void fill(const reduction *r, data_kind kind, void *x, void *y, size_t n) {
    const size_t size = sb_type_size(r->type);
    random_seed(n + kind);
    data_fill(x, r->type, n, kind == DATA_special ? DATA_ordinary : kind);
    data_fill(y, r->type, n, DATA_ordinary);
    if (kind == DATA_cancelling || kind == DATA_tie || kind == DATA_full_cancelling)
        data_fill_partner(y, x, r->type, n);
    for (size_t i = 0; kind == DATA_special && i < n; i += 10)
        memset((char *)x + i * size, 0xff, size);
    if (strstr(r->body, "2 * i")) spread_out(x, size, n), spread_out(y, size, n);
}

static void row(const reduction *r, size_t n) {
    void *x = allocate(16 * n, true), *y = allocate(16 * n, true);
    const inputs in = {.threads = 1, .x = x, .y = y, .xf = x, .yf = y};
    double result, seconds[KINDS], plain = NAN;
    const sb_arg args[] = {sb_arg_host(x, r->type, 2 * n), sb_arg_host(y, r->type, 2 * n),
                           sb_arg_result(&result, r->type)};
    for (size_t k = 0; k < KINDS; k++) {
        fill(r, kinds[k], x, y, n);
        race((runner[]){{ours, args, NULL, &seconds[k], 1}, {r->plain, &in, NULL, &plain, 1}},
             k == 0 && r->plain ? 2 : 1, n, &result);
    }
    printf("| %s | %zu | %.0f |", r->name, n, 1e9 * seconds[0]);
    r->plain ? printf(" %.0f%s |", 1e9 * plain, seconds[0] > 3 * plain + 50e-9 ? " **missed**" : "")
             : printf(" |");
    for (size_t k = 1; k < KINDS; k++)
        printf(" %.1f%s |", seconds[k] / seconds[0],
               seconds[k] > 10 * seconds[0] ? " **missed**" : "");
    printf("\n");
    free(x), free(y);
}

void time_reductions(const char *only) {
    sb_set_threads(1);
    for (size_t k = 0, rows = 0; k < sizeof reductions / sizeof *reductions; k++) {
        const reduction *r = &reductions[k];
        const char *type = r->type == SB_F32 ? "float" : "double";
        char text[100];
        snprintf(text, sizeof text, "one %s", r->name);
        if (!strstr(text, only)) continue;
        if (rows++ == 0)
            printf("\nOne reduction: at most 3 times plain + 50 ns, and on awkward terms 10 times "
                   "ours.\n\n"
                   "| case | n | ns | plain | cancelling | tied | wide | wide, cancelling | "
                   "subnormal | NaN |\n"
                   "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n");
        snprintf(text, sizeof text, "const %s x[], const %s y[], %s v", type, type, r->variable);
        must(sb_kernel_new(text, r->body, NULL, &kernel));
        must(sb_kernel_build(NULL, kernel));
        row(r, 1), row(r, 10), row(r, 1000), row(r, 100000);
        sb_kernel_free(kernel);
    }
}
