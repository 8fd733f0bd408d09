/* The benchmark of the elementwise functions: prints Markdown tables of our speed beside the
 * peers'.
 *
 *   samebits-bench-functions [--isa NAME] [--only 'NAME ...'] [--data FOLDER] [--cliffs]
 *                            [LIBRARY...]
 *
 * A LIBRARY holds SLEEF, glibc's libmvec, CORE-MATH (as cr_exp and so on) or LLVM libc (renamed to
 * llvm_exp and so on). FOLDER holds the lists of inputs that are hard to round. --cliffs prints the
 * tables of awkward data and short arrays instead. */
#include "cliffs.h"
#include "inputs.h"
#include "peers.h"

#include <getopt.h>
#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 16384, ROUNDS = 40, SLOW_ROUNDS = 5 };

/* A little more than N each, so that the arrays do not all share their cache sets. */
static _Alignas(64) double arrays[4][N + 72];
static const char *only, *folder = "../shared/data/hard-to-round";

static void put(sb_type type, size_t i, operands o) {
    data_put(arrays[0], type, i, o.x), data_put(arrays[1], type, i, o.y);
    data_put(arrays[2], type, i, o.z);
}

typedef enum { ORDINARY, AWKWARD, HUGE_ANGLES, ANY_BITS } filling;

static void fill(sb_function function, sb_type type, filling how) {
    random_seed(function);
    for (size_t i = 0; i < N; i++) {
        operands o =
            draw_operands(function, type, how == ANY_BITS ? INPUT_ANY_BITS : INPUT_ORDINARY);
        /* Large enough to overflow, or outside the domain; an angle has no such thing but infinity.
         */
        double far = function >= SB_SIN && function <= SB_TAN ? INFINITY : 1e30;
        if (how == AWKWARD && random_below(10) == 0)
            o.x = (double[]){NAN, 0, far, -far}[random_below(4)];
        if (how == HUGE_ANGLES) o.x = pow(10, 16 + 0.06 * o.x);
        put(type, i, o);
    }
}

/* False if there is no such list. A short one is repeated. */
static bool fill_with_hard_cases(sb_function function, sb_type type) {
    char path[4096], line[128], *rest;
    snprintf(path, sizeof path, "%s/%s%s.txt", folder, sb_function_name(function),
             type == SB_F32 ? "f" : "");
    FILE *file = fopen(path, "r");
    size_t i = 0;
    while (file && i < N) {
        if (!fgets(line, sizeof line, file)) {
            if (i == 0) break;
            rewind(file);
            continue;
        }
        double x = strtod(line, &rest);
        put(type, i++, (operands){.x = x, .y = *rest == ',' ? strtod(rest + 1, NULL) : 0});
    }
    if (file) fclose(file);
    return i == N;
}

/* The best time of each runner up to `kinds`, in ns an element, or 0. They take turns. */
static void measure(sb_function function, sb_type type, runner_kind kinds, int rounds, double *ns) {
    for (runner_kind kind = 0; kind < kinds; kind++)
        ns[kind] = 0;
    for (int round = 0; round < rounds; round++) {
        for (runner_kind kind = 0; kind < kinds; kind++) {
            runner r = find_runner(kind, function, type);
            for (int again = 0; r.symbol && again < (kind == OURS || kind >= SLEEF ? 3 : 1);
                 again++) {
                double began = omp_get_wtime();
                run(r, arrays[0], arrays[1], arrays[2], arrays[3], N);
                double took = (omp_get_wtime() - began) * 1e9 / N;
                ns[kind] = ns[kind] ? fmin(ns[kind], took) : took;
            }
        }
    }
}

static double our_time(sb_function function, sb_type type, int rounds) {
    double ns;
    measure(function, type, OURS + 1, rounds, &ns);
    return ns;
}

/* A figure, in bold if it is outside its target; nothing if it is 0. */
static void cell(double figure, double least, double most) {
    printf(!(figure > 0 && figure < INFINITY) ? " |"
           : figure < least || figure > most  ? " **%.2f** |"
                                              : " %.2f |",
           figure);
}

/* crmvec's published time over libmvec's, on one machine. */
static double crmvec_over_libmvec(sb_function function, sb_type type) {
    static const double ratios[SB_FUNCTION_COUNT][2] = {[SB_EXP] = {2.8 / 1.2, 1.5 / 0.7},
                                                        [SB_LOG] = {2.9 / 1.4, 2.1 / 0.7},
                                                        [SB_SIN] = {4.4 / 1.3, 2.0 / 0.5},
                                                        [SB_ERFC] = {16.4 / 1.7, 0},
                                                        [SB_POW] = {8.6 / 5.3, 6.1 / 2.7}};
    return ratios[function][type == SB_F32];
}

/* Returns SLEEF's time over ours. */
static double row(sb_function function, sb_type type) {
    double ns[RUNNERS];
    fill(function, type, ORDINARY);
    measure(function, type, RUNNERS, ROUNDS, ns);
    double ours = ns[OURS];
    printf("| %s %s | %.2f |", sb_function_name(function), sb_type_name(type), ours);
    cell(fmin(ns[CORE_MATH] ? ns[CORE_MATH] : INFINITY, ns[LLVM_LIBC] ? ns[LLVM_LIBC] : INFINITY) /
             ours,
         3, INFINITY);
    cell(ns[SLEEF] / ours,
         function == SB_EXP2 || (function == SB_EXP && type == SB_F32) ? 1 / 1.3 : 1, INFINITY);
    cell(ns[LIBMVEC] / ours, 0, INFINITY);
    cell(ns[LIBMVEC] * crmvec_over_libmvec(function, type) / ours, 2, INFINITY);
    cell(ns[OUR_SCALAR] / ns[GLIBC], 0, 1.5);
    fill(function, type, AWKWARD);
    cell(our_time(function, type, ROUNDS) / ours, 0, 2);
    fill(function, type, ANY_BITS);
    cell(our_time(function, type, SLOW_ROUNDS) / ours, 0, INFINITY);
    cell(fill_with_hard_cases(function, type) ? our_time(function, type, SLOW_ROUNDS) / 1000 : 0, 0,
         2);
    printf("\n");
    fflush(stdout);
    return ns[SLEEF] / ours;
}

static bool is_chosen(sb_function function) {
    char all[256], one[16];
    snprintf(all, sizeof all, " %s ", only ? only : "");
    snprintf(one, sizeof one, " %s ", sb_function_name(function));
    return !only || strstr(all, one);
}

static void tables(void) {
    printf(
        "samebits %s, %s, one thread, %d elements. A missed target is in bold.\n\n"
        "| function | ns | scalar peer / ours | SLEEF / ours | libmvec / ours | crmvec / ours | "
        "scalar call / glibc | 10%% special / ordinary | any bits / ordinary | hard cases, us |\n"
        "|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|\n",
        SB_VERSION, sb_isa(), N);
    double logs = 0, count = 0;
    for (sb_function function = 0; function < SB_FUNCTION_COUNT; function++) {
        for (sb_type type = SB_F64; type >= SB_F32 && is_chosen(function); type--) {
            double over_sleef = row(function, type);
            if (over_sleef > 0) logs += log(over_sleef), count++;
        }
    }
    if (count > 0)
        printf("\nThe geometric mean of SLEEF / ours is %.2f; the target is 1.6.\n",
               exp(logs / count));
    printf("\n| angles from 1e10 to 1e22 | ns | SLEEF / ours |\n|---|--:|--:|\n");
    for (sb_function function = SB_SIN; function <= SB_TAN; function++) {
        for (sb_type type = SB_F64; type >= SB_F32 && is_chosen(function); type--) {
            double ns[RUNNERS];
            fill(function, type, HUGE_ANGLES);
            measure(function, type, SLEEF + 1, SLOW_ROUNDS, ns);
            printf("| %s %s | %.2f |", sb_function_name(function), sb_type_name(type), ns[OURS]);
            cell(ns[SLEEF] / ns[OURS], function == SB_TAN ? 0 : 1, INFINITY);
            printf("\n");
        }
    }
}

int main(int argc, char **argv) {
    const struct option options[] = {{"isa", required_argument, NULL, 'i'},
                                     {"only", required_argument, NULL, 'o'},
                                     {"data", required_argument, NULL, 'd'},
                                     {"cliffs", no_argument, NULL, 'c'},
                                     {0}};
    bool cliffs = false;
    sb_set_isa("avx2");
    sb_set_threads(1);
    for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1;) {
        if (option == 'o') only = optarg;
        if (option == 'c') cliffs = true;
        if (option == 'd') folder = optarg;
        if (option == '?' || (option == 'i' && sb_set_isa(optarg) != SB_OK)) {
            fprintf(stderr, "usage: samebits-bench-functions [--isa NAME] [--only 'NAME ...'] "
                            "[--data FOLDER] [--cliffs] [LIBRARY...]\n");
            return 2;
        }
    }
    for (int k = optind; k < argc; k++) {
        if (!load_peer(argv[k])) return 2;
    }
    cliffs ? cliff_tables(is_chosen) : tables();
    return 0;
}
