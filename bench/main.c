/* The benchmark: prints Markdown tables of our speed beside plain loops and peers.
 *
 *   bench [--isa NAME] [--sweep] [--only TEXT] [LIBRARY...]
 *
 * Each LIBRARY is a shared library that holds ReproBLAS, xsum or a CBLAS. */
#include "bits.h"
#include "keyed.h"
#include "measure.h"
#include "moments.h"
#include "scan.h"
#include "terms.h"

#include <getopt.h>
#include <stdio.h>
#include <string.h>

static const plain_loops *plain;
static const char *only = "";

enum { IN_CACHE = 32768, TABLE = 1 << 24, LARGE = 1 << 26 };

/* False if --only leaves the case out. */
static bool name_case(char name[static 100], bench_case c) {
    static const char *const layouts[] = {
        "",           ", accumulator", ", skipping NaNs", ", 6 of 8 columns",
        ", rows of ", ", columns: ",   ", stride 2"};
    snprintf(name, 100, "%s %s, %s%.0zu%s%.0zu%s%s%s", sb_op_name(c.op), sb_type_name(c.type),
             c.n >= 1 << 20 ? "2^" : "", c.n >= 1 << 20 ? (size_t)__builtin_ctzll(c.n) : c.n,
             layouts[c.layout], c.width, c.data == DATA_ordinary ? "" : ", ",
             c.data == DATA_ordinary ? "" : data_name(c.data),
             c.all_threads   ? ", all threads"
             : c.from_malloc ? ", as from malloc"
                             : "");
    return strstr(name, only) != NULL;
}

/* What a case should reach; 0 where nothing is asked. */
typedef struct {
    double most_of_plain, least_over_reproblas, least_over_xsum, most_ns;
} target;

static void row(bench_case c, target goal) {
    char name[100];
    if (!name_case(name, c)) return;
    timings t = measure(c, plain, !c.all_threads && c.layout <= ACCUMULATOR);
    printf("| %s | %.3f | %.2f |", name, 1e9 * t.ours / (double)c.n, t.ours / t.plain);
    for (peer p = 0; p < PEER_COUNT; p++)
        t.peer[p] > 0 ? printf(" %.2f |", t.peer[p] / t.ours) : printf(" |");

    const double least[] = {
        [PEER_REPROBLAS] = goal.least_over_reproblas, [PEER_XSUM] = goal.least_over_xsum};
    bool missed = false, unknown = false, asked = false;
    if (goal.most_of_plain > 0) {
        printf(" plain <= %g", goal.most_of_plain);
        asked = true, missed |= t.ours > goal.most_of_plain * t.plain;
    }
    if (goal.most_ns > 0) {
        printf(" %.1f ns < %g", 1e9 * t.ours, goal.most_ns);
        asked = true, missed |= 1e9 * t.ours >= goal.most_ns;
    }
    for (peer p = 0; p <= PEER_XSUM; p++) {
        if (least[p] == 0) continue;
        printf("%s %s >= %.2g", asked ? "," : "", p == PEER_XSUM ? "xsum" : "ReproBLAS", least[p]);
        asked = true, unknown |= t.peer[p] == 0,
        missed |= t.peer[p] > 0 && t.peer[p] < least[p] * t.ours;
    }
    printf("%s |\n", missed    ? ": **missed**"
                     : unknown ? ": peer not loaded"
                     : asked   ? ": met"
                               : "");
    fflush(stdout);
}

static void heading(const char *title) {
    printf("\n### %s\n\n| case | ns an element | time / plain | ReproBLAS / ours | xsum / ours | "
           "BLAS / ours | target |\n"
           "|---|--:|--:|--:|--:|--:|---|\n",
           title);
}

#define EACH_FLOAT(type) for (sb_type type = SB_F64; type >= SB_F32; type--)
#define EACH_SUM(op, type)                                       \
    for (sb_op op = SB_SUM; op <= SB_DOT; op += SB_DOT - SB_SUM) \
        EACH_FLOAT (type)
#define CASE(operation, element, count, ...)                      \
    (bench_case) {                                                \
        .op = operation, .type = element, .n = count, __VA_ARGS__ \
    }

static bool takes(sb_op op, sb_type type) {
    return plain->whole[op][type] != NULL;
}

static void float_targets(void) {
    heading("Sums and dots");
    EACH_SUM (op, type)
        row(CASE(op, type, IN_CACHE), (target){0, 2, op == SB_SUM ? 5 : 0, 0});
    EACH_SUM (op, type)
        row(CASE(op, type, LARGE), (target){.most_of_plain = 1.15});
    EACH_SUM (op, type)
        row(CASE(op, type, LARGE, .all_threads = true), (target){.most_of_plain = 1.15});
    EACH_SUM (op, type)
        row(CASE(op, type, IN_CACHE, .from_malloc = true), (target){0});
    EACH_SUM (op, type)
        row(CASE(op, type, LARGE, .from_malloc = true), (target){0});
    EACH_SUM (op, type)
        row(CASE(op, type, 16), (target){.most_ns = 30});
    EACH_SUM (op, type)
        row(CASE(op, type, 1000), (target){0});
    EACH_SUM (op, type)
        row(CASE(op, type, IN_CACHE, .layout = ACCUMULATOR), (target){0});

    heading("Awkward data");
    const data_kind kinds[] = {
        DATA_cancelling, DATA_tie,       DATA_full_range, DATA_full_cancelling,
        DATA_crowded,    DATA_subnormal, DATA_huge};
    for (size_t k = 0; k < sizeof kinds / sizeof *kinds; k++) {
        EACH_SUM (op, type)
            row(CASE(op, type, IN_CACHE, .data = kinds[k]),
                (target){.least_over_xsum = k < 2 ? 2 : 1 / 1.3});
    }
    EACH_FLOAT (type)
        row(CASE(SB_SUM, type, LARGE, .data = DATA_cancelling), (target){0});

    heading("Axes and products");
    for (sb_type type = SB_F64; type >= SB_U64; type--) {
        row(CASE(SB_SUM, type, TABLE, .layout = SIX_OF_EIGHT), (target){.most_of_plain = 1.5});
        row(CASE(SB_SUM, type, TABLE, .layout = ROWS, .width = 8), (target){.most_of_plain = 1.5});
    }
    EACH_FLOAT (type)
        row(CASE(SB_PROD, type, IN_CACHE, .data = DATA_near_one, .serial = true),
            (target){.most_of_plain = 1});
}

static void integer_targets(void) {
    printf("\n### Integer reductions, min and max\n\nTime / plain at 2^26; the target is 1.1, and "
           "a miss is in bold.\n\n| |");
    for (sb_type type = 0; type < SB_TYPE_COUNT; type++)
        printf(" %s |", sb_type_name(type));
    printf("\n|---|");
    for (sb_type type = 0; type < SB_TYPE_COUNT; type++)
        printf("--:|");
    for (sb_op op = 0; op <= SB_DOT; op++) {
        printf("\n| %s |", sb_op_name(op));
        for (sb_type type = 0; type < SB_TYPE_COUNT; type++) {
            char name[100];
            bool rounds =
                type >= SB_F32 && (op == SB_SUM || op == SB_PROD || op == SB_MEAN || op == SB_DOT);
            if (rounds || !takes(op, type) || !name_case(name, CASE(op, type, LARGE))) {
                printf(" |");
                continue;
            }
            timings t = measure(CASE(op, type, LARGE), plain, false);
            printf(t.ours > 1.1 * t.plain ? " **%.2f** |" : " %.2f |", t.ours / t.plain);
            fflush(stdout);
        }
    }
    printf("\n");
}

/* Shapes and sizes without a target, to look for cliffs. */
static void sweep(void) {
    heading("Sweep");
    const size_t sizes[] = {1, 10, 100, 1000, 100000}, widths[] = {2, 3, 8, 30, 100, 300, 4096};
    const sb_type types[] = {SB_F64, SB_F32, SB_I64, SB_I32, SB_U8};
    const sb_op ops[] = {SB_SUM, SB_MEAN, SB_DOT, SB_PROD, SB_MAX, SB_ARGMIN, SB_XOR, SB_ANY};
    for (size_t k = 0; k < sizeof ops / sizeof *ops; k++) {
        for (size_t t = 0; t < sizeof types / sizeof *types; t++) {
            sb_op op = ops[k];
            sb_type type = types[t];
            if (!takes(op, type)) continue;
            data_kind data = op == SB_PROD && type >= SB_F32 ? DATA_near_one : DATA_ordinary;
            for (size_t s = 0; s < sizeof sizes / sizeof *sizes; s++)
                row(CASE(op, type, sizes[s], .data = data), (target){0});
            for (size_t w = 0; w < sizeof widths / sizeof *widths; w++) {
                row(CASE(op, type, 1 << 22, .data = data, .layout = ROWS, .width = widths[w]),
                    (target){0});
                row(CASE(op, type, 1 << 22, .data = data, .layout = COLUMNS, .width = widths[w]),
                    (target){0});
            }
            row(CASE(op, type, 1 << 22, .data = data, .layout = EVERY_OTHER), (target){0});
            row(CASE(op, type, TABLE, .data = data, .from_malloc = true), (target){0});
            if (type >= SB_F32)
                row(CASE(op, type, 100000, .data = DATA_nan_laden, .layout = SKIPPING),
                    (target){0});
        }
    }
    for (data_kind data = 1; data < DATA_KIND_COUNT; data++) {
        EACH_SUM (op, type) {
            row(CASE(op, type, 100000, .data = data), (target){0});
            row(CASE(op, type, 1 << 20, .data = data, .layout = ROWS, .width = 8), (target){0});
        }
    }
}

int main(int argc, char **argv) {
#if defined(__x86_64__)
    sb_set_isa("avx2");
#endif
    const struct option options[] = {{"isa", required_argument, NULL, 'i'},
                                     {"only", required_argument, NULL, 'o'},
                                     {"sweep", no_argument, NULL, 's'},
                                     {0}};
    bool sweeping = false;
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 's') sweeping = true;
        if (option == 'o') only = optarg;
        if (option == '?' || (option == 'i' && sb_set_isa(optarg) != SB_OK)) {
            fprintf(stderr, "%s\n",
                    option == 'i'
                        ? sb_last_error()
                        : "usage: bench [--isa NAME] [--sweep] [--only TEXT] [LIBRARY...]");
            return 2;
        }
    }
    for (int k = optind; k < argc; k++) {
        if (!peers_load(argv[k])) return 2;
    }
    plain = plain_loops_for(sb_isa());
    printf("samebits %s, %s; all threads means %d\n", SB_VERSION, sb_isa(), sb_threads());
    if (sweeping) {
        sweep();
    } else {
        float_targets();
        integer_targets();
        bit_field_table(only);
    }
    term_table(only);
    mask_table(only, sweeping);
    moment_table(only, sweeping);
    prefix_table(only, sweeping);
    segment_table(only, sweeping);
    keyed_table(only, sweeping);
    return 0;
}
