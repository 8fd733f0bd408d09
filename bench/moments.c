/* Variances, standard deviations, norms and products, beside our own sum of ordinary data. */
#include "moments.h"

#include "measure.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LARGE = 1 << 24, FRESH = 1 << 18 };

typedef struct {
    const char *name;
    size_t n, width; /* of a table, or 0 */
    int axis;
    bool masked, skip_nan, all_threads;
} shape;

static const shape shapes[] = {{"2^24", .n = LARGE},
                               {"2^24, all threads", LARGE, .all_threads = true},
                               {"rows of 2", LARGE / 8, 2, .axis = 1},
                               {"rows of 8", LARGE / 8, 8, .axis = 1},
                               {"4096 columns", LARGE, .width = 4096},
                               {"8", .n = 8},
                               {"100", .n = 100},
                               {"1000", .n = 1000},
                               {"2^15", .n = 1 << 15},
                               {"2^24, masked", LARGE, .masked = true},
                               {"2^24, skipping", LARGE, .skip_nan = true},
                               {"rows of 3", LARGE / 8, 3, .axis = 1},
                               {"rows of 64", LARGE / 4, 64, .axis = 1},
                               {"rows of 300", LARGE / 4, 300, .axis = 1},
                               {"rows of 4096", LARGE, 4096, .axis = 1},
                               {"3 columns", LARGE, .width = 3},
                               {"3000 columns", LARGE, .width = 3000},
                               {"100 columns", LARGE, .width = 100},
                               {"100 columns, masked", LARGE, 100, .masked = true},
                               {"2^19 columns of 4", LARGE / 8, .width = 1 << 19}};
enum { USUAL_SHAPES = 5 };

typedef struct {
    sb_op op;
    sb_view x, out;
    sb_axes axes;
    sb_reduce_options options;
} call;

static void reduce(const void *c, const void *unused, size_t n, void *out) {
    (void)unused, (void)n, (void)out;
    const call *now = c;
    if (sb_reduce(NULL, now->op, &now->x, now->axes, &now->out, &now->options) == SB_OK) return;
    fprintf(stderr, "bench: %s\n", sb_last_error());
    exit(1);
}

/* Long arrays repeat their start, which keeps a variance's ties, and the root's if it is exact. */
static char *data_new(sb_type type, const shape *s, data_kind kind) {
    size_t size = sb_type_size(type), fresh = s->n < FRESH ? s->n : FRESH;
    size_t each = s->axis == 1 && kind != DATA_ordinary ? s->width : fresh, filled = 0;
    char *x = allocate((s->n + 2 * fresh) * size, true);
    random_seed(kind);
    for (; filled < fresh; filled += each)
        data_fill(x + filled * size, type, each, kind);
    for (size_t i = filled; i < s->n; i += filled)
        memcpy(x + i * size, x, filled * size);
    return x;
}

static call call_of(sb_op op, sb_type type, const shape *s, const char *x, void *out) {
    sb_type result = sb_op_result_type(op, type);
    call c = {
        op, sb_view_vector(x, type, s->n), sb_view_scalar(out, result), SB_AXIS(s->axis), {0}};
    if (s->width) {
        c.x = sb_view_matrix(x, type, s->n / s->width, s->width, (ptrdiff_t)s->width);
        c.out = sb_view_vector(out, result, c.x.shape[1 - s->axis]);
    }
    c.options.skip_nan = s->skip_nan;
    return c;
}

static void row(sb_type type, const shape *s, data_kind kind, const char *only) {
    char name[100];
    snprintf(name, sizeof name, "moments %s, %s, %s", sb_type_name(type), s->name, data_name(kind));
    if (!strstr(name, only)) return;
    char *ordinary = data_new(type, s, DATA_ordinary);
    char *x = kind == DATA_ordinary ? ordinary : data_new(type, s, kind);
    uint64_t *words = allocate(s->n / 8 + 8, true), *out = allocate(s->width ? 4 * s->n : 8, true);
    for (size_t i = 0; s->masked && i <= s->n / 64; i++)
        words[i] = random_bits();
    sb_bits mask =
        sb_bits_of(words, SB_U64, SB_LOW_BIT_FIRST, s->n - (s->width ? s->n % s->width : 0));

    /* Ordinary factors are those whose product stays in range. */
    char *factors = kind == DATA_ordinary && type >= SB_F32 ? data_new(type, s, DATA_near_one) : x;
    const sb_op ops[] = {SB_SUM, SB_VAR, SB_STD, SB_NORM, SB_PROD};
    enum { OPS = sizeof ops / sizeof *ops };
    call calls[OPS];
    runner runners[OPS];
    double seconds[OPS];
    for (int k = 0; k < OPS; k++) {
        calls[k] = call_of(ops[k], type, s,
                           k == 0              ? ordinary
                           : ops[k] == SB_PROD ? factors
                                               : x,
                           out);
        if (s->masked) calls[k].options.mask = &mask;
        runners[k] = (runner){reduce, &calls[k], NULL, &seconds[k], 1};
    }
    sb_set_threads(s->all_threads ? 0 : 1);
    race(runners, OPS, s->n, out);
    printf("| %s | %.3f |", name, 1e9 * seconds[0] / (double)s->n);
    for (int k = 1; k < OPS; k++)
        printf(" %.2f |", seconds[k] / seconds[0]);
    printf("\n");
    fflush(stdout);
    if (factors != x) free(factors);
    if (x != ordinary) free(x);
    free(ordinary), free(words), free(out);
}

void moment_table(const char *only, bool sweeping) {
    printf("\n### Variance, standard deviation, norm and product\n\nTime over that of our sum of "
           "ordinary "
           "data. The target at 2^24 is 1.5.\n\n| case | sum, ns an element | var | std | norm | "
           "prod |\n"
           "|---|--:|--:|--:|--:|--:|\n");
    const sb_type types[] = {SB_F64, SB_F32, SB_I64, SB_I32, SB_I16, SB_U8};
    const data_kind awkward[] = {DATA_offset,   DATA_constant,   DATA_tied_var,  DATA_tied_std,
                                 DATA_few_bits, DATA_full_range, DATA_subnormal, DATA_huge,
                                 DATA_drifting, DATA_nan_laden};
    for (size_t t = 0; t < (sweeping ? sizeof types / sizeof *types : 2); t++) {
        for (size_t s = 0; s < (sweeping ? sizeof shapes / sizeof *shapes : USUAL_SHAPES); s++)
            row(types[t], &shapes[s], DATA_ordinary, only);
        for (size_t k = 0; k < (sweeping ? sizeof awkward / sizeof *awkward : 4) && t < 3; k++) {
            for (size_t s = 0; s < (sweeping ? USUAL_SHAPES : 1); s++) {
                if (!shapes[s].all_threads) row(types[t], &shapes[s], awkward[k], only);
            }
        }
    }
}
