/* Users' kernels on the CPU, beside the same loops by hand. Prints the table of docs/kernels.md.
 * An argument keeps only the rows that contain it. */
#include "../measure.h"
#include "many_reductions.h"
#include "plain.h"

#include <math.h>
#include <omp.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static const char helpers[] =
    "double lennard_jones(double r2) { double s2 = 1 / r2, s6 = s2 * s2 * s2; return 4 * s6 * (s6 "
    "- 1); }"
    "double apart2(const double x[], const double y[], const double z[], long i, long j) {"
    "    double dx = x[i] - x[j], dy = y[i] - y[j], dz = z[i] - z[j];"
    "    return dx * dx + dy * dy + dz * dz;"
    "}";

#define ATOMS "const double x[], const double y[], const double z[], double cutoff2, sum double e, "
#define DISTANCES "const double x[], double cutoff2, sum double e"

typedef enum { ELEMENTS, SQUARED_DISTANCES, POSITIONS } contents;

typedef struct {
    const char *name, *parameters, *body;
    by_hand *plain;
    contents holds;
    double most; /* of ours / plain; 0 where nothing is asked */
    size_t sizes[3];
} workload;

#define SIZES \
    { 1 << 11, 1 << 15, 1 << 24 }
static const workload workloads[] = {
    {"axpy f64", "const double x[], double y[]", "y[i] = 0.5 * x[i] + y[i];", plain_axpy, ELEMENTS,
     1.1, SIZES},
    {"axpy f32", "const float xf[], float yf[]", "yf[i] = 0.5f * xf[i] + yf[i];", plain_axpy_f32,
     ELEMENTS, 1.1, SIZES},
    {"stencil f64", "const double x[], double y[], long n",
     "if (i > 0 && i < n - 1) y[i] = 0.25 * (x[i - 1] + 2 * x[i] + x[i + 1]);", plain_stencil,
     ELEMENTS, 1.1, SIZES},
    {"stencil f32", "const float xf[], float yf[], long n",
     "if (i > 0 && i < n - 1) yf[i] = 0.25f * (xf[i - 1] + 2 * xf[i] + xf[i + 1]);",
     plain_stencil_f32, ELEMENTS, 1.1, SIZES},
    {"sum of squared differences", "const double x[], const double y[], sum double e",
     "e += (x[i] - y[i]) * (x[i] - y[i]);", plain_squares, ELEMENTS, 0, SIZES},
    {"Lennard-Jones, distances",
     DISTANCES,
     "if (x[i] < cutoff2) e += lennard_jones(x[i]);",
     plain_lj_distances,
     SQUARED_DISTANCES,
     1.3,
     {1 << 15, 1 << 22}},
    {"Lennard-Jones, all pairs",
     ATOMS "long n",
     "for (long j = 0; j < n; j++) { double r2 = apart2(x, y, z, i, j); if (r2 < cutoff2 && j != "
     "i) e += lennard_jones(r2); }",
     plain_lj_all_pairs,
     POSITIONS,
     1.3,
     {216, 2197}},
    {"Lennard-Jones, neighbour lists",
     ATOMS "const int neighbour[][64]",
     "for (int k = 0; k < 64; k++) { double r2 = apart2(x, y, z, i, neighbour[i][k]); if (r2 < "
     "cutoff2) e += lennard_jones(r2); }",
     plain_lj_lists,
     POSITIONS,
     1.3,
     {1000, 32768}},
    {"Ewald, distances",
     DISTANCES ", const double q[]",
     "double r = sqrt(x[i]); if (x[i] < cutoff2) e += q[i] * erfc(0.35 * r) / r;",
     plain_ewald_distances,
     SQUARED_DISTANCES,
     1,
     {1 << 15, 1 << 22}},
    {"Ewald, all pairs",
     ATOMS "long n, const double q[]",
     "for (long j = 0; j < n; j++) { double r2 = apart2(x, y, z, i, j);"
     "if (r2 < cutoff2 && j != i) e += q[i] * q[j] * erfc(0.35 * sqrt(r2)) / sqrt(r2); }",
     plain_ewald_all_pairs,
     POSITIONS,
     1,
     {216, 2197}},
};

static const char *only = "";
static sb_kernel *kernel;
static sb_arg args[ARRAYS + VARIABLES];
static size_t count;
static double results[VARIABLES];

static void ours(const void *x, const void *y, size_t n, void *out) {
    (void)x, (void)y, (void)out;
    must(sb_kernel_launch(NULL, kernel, n, args, count, NULL));
}

static double uniform(void) {
    return (double)(random_bits() >> 11) * 0x1p-53;
}

/* Atoms are on a shaken lattice, with the density and cutoff of the usual liquid. A list has the
 * 63 others of a block of 4 x 4 x 4 round its atom, and one more. */
static inputs inputs_new(contents holds, size_t n) {
    inputs in = {.cutoff2 = 6.25};
    double **const wide[] = {&in.x, &in.y, &in.z, &in.q};
    for (size_t k = 0; k < 4; k++)
        *wide[k] = allocate(8 * n, true);
    in.xf = allocate(4 * n, true), in.yf = allocate(4 * n, true);
    in.neighbour = allocate(holds == POSITIONS ? 4 * n * NEIGHBOURS : 4, true);
    const size_t side = (size_t)lround(cbrt((double)n));
    for (size_t i = 0; i < n; i++) {
        in.xf[i] = (float)(in.x[i] = 0.9 + 7 * uniform()), in.yf[i] = (float)(in.y[i] = uniform()),
        in.q[i] = uniform() - 0.5;
        if (holds != POSITIONS) continue;
        const size_t cell[] = {i % side, i / side % side, i / side / side};
        for (size_t d = 0; d < 3; d++)
            (*wide[d])[i] = 1.06 * (double)cell[d] + 0.2 * uniform();
        for (size_t k = 0; k < NEIGHBOURS; k++) {
            const size_t j = (i + n + k % 4 + side * (k / 4 % 4) + side * side * (k / 16) - 1 -
                              side - side * side) %
                             n;
            in.neighbour[i * NEIGHBOURS + k] = (int)(j == i ? (i + 3) % n : j);
        }
    }
    return in;
}

static void inputs_free(inputs in) {
    free(in.x), free(in.y), free(in.z), free(in.q), free(in.xf), free(in.yf), free(in.neighbour);
}

static void bind(const inputs *in, size_t n) {
    const struct {
        const char *name;
        sb_arg arg;
    } named[] = {{"x", sb_pointer(in->x, n)},
                 {"y", sb_pointer(in->y, n)},
                 {"z", sb_pointer(in->z, n)},
                 {"q", sb_pointer(in->q, n)},
                 {"xf", sb_pointer(in->xf, n)},
                 {"yf", sb_pointer(in->yf, n)},
                 {"neighbour", sb_pointer(in->neighbour, n * NEIGHBOURS)},
                 {"n", sb_value((int64_t)n)},
                 {"cutoff2", sb_value(in->cutoff2)},
                 {"e", sb_result(&results[0])}};
    const sb_parameter *parameters = sb_kernel_parameters(kernel, &count);
    for (size_t p = 0; p < count; p++) {
        for (size_t k = 0; k < sizeof named / sizeof *named; k++) {
            if (strcmp(named[k].name, parameters[p].name) == 0) args[p] = named[k].arg;
        }
    }
}

static void verdict(double got, double most) {
    if (most > 0) printf(" <= %g: %s", most, got <= most ? "met" : "**missed**");
    printf(" |\n");
    fflush(stdout);
}

static void rows(const char *name, inputs *in, by_hand *plain, size_t n, double most) {
    const int all = omp_get_max_threads();
    must(sb_kernel_build(NULL, kernel)); /* or a sample would seem long enough with one call */
    for (in->threads = 1; in->threads <= all; in->threads = in->threads < all ? all : all + 1) {
        double our_time, plain_time, out;
        sb_set_threads(in->threads);
        race((runner[]){{ours, in, NULL, &our_time, 1}, {plain, in, NULL, &plain_time, 1}}, 2, n,
             &out);
        printf("| %s | %zu | %d | %.4g | %.2f |", name, n, in->threads, 1e6 * our_time,
               our_time / plain_time);
        verdict(our_time / plain_time, most);
    }
}

static void time_workload(const workload *w) {
    if (!strstr(w->name, only)) return;
    must(sb_kernel_new(w->parameters, w->body, helpers, &kernel));
    for (const size_t *n = w->sizes; n < w->sizes + 3 && *n; n++) {
        inputs in = inputs_new(w->holds, *n);
        bind(&in, *n);
        rows(w->name, &in, w->plain, *n, w->most);
        inputs_free(in);
    }
    sb_kernel_free(kernel);
}

static void time_many_reductions(size_t n) {
    if (!strstr("54 reductions", only)) return;
    must(sb_kernel_load(EXAMPLES "/many_reductions.kernel", NULL, &kernel));
    const sb_parameter *parameters = sb_kernel_parameters(kernel, &count);
    sb_queue *queue = queue_for(0, NULL);
    inputs in = {0};
    make_arrays(queue, parameters, n, args);
    for (size_t k = 0; k < ARRAYS; k++)
        in.array[k] = sb_array_handle(args[k].array);
    for (size_t k = 0; k < VARIABLES; k++)
        args[ARRAYS + k] = sb_arg_result(&results[k], parameters[ARRAYS + k].type);
    rows("54 reductions", &in, plain_many_reductions, n, 1.5);
    for (size_t k = 0; k < ARRAYS; k++)
        sb_array_free(args[k].array);
    sb_queue_free(queue);
    sb_kernel_free(kernel);
}

static void time_launch(const workload *w) {
    if (!strstr("launch", only)) return;
    must(sb_kernel_new(w->parameters, w->body, helpers, &kernel));
    inputs in = inputs_new(w->holds, 16);
    double seconds;
    bind(&in, 16);
    must(sb_kernel_build(NULL, kernel));
    race((runner[]){{ours, &in, NULL, &seconds, 1}}, 1, 16, NULL);
    printf("| launch: %s | 16 | %d | %.3f | |", w->name, sb_threads(), 1e6 * seconds);
    verdict(1e6 * seconds, 1);
    inputs_free(in);
    sb_kernel_free(kernel);
}

/* In a child of a process that has built nothing yet. */
static void time_build(const workload *w, const char *how, const char *cache, double most) {
    if (!strstr("build", only)) return;
    fflush(stdout);
    if (fork() > 0) {
        wait(NULL);
        return;
    }
    if (cache) setenv("SAMEBITS_CACHE_DIR", cache, 1);
    const double start = omp_get_wtime();
    must(sb_kernel_new(w->parameters, w->body, helpers, &kernel));
    must(sb_kernel_build(NULL, kernel));
    const double microseconds = 1e6 * (omp_get_wtime() - start);
    if (how)
        printf("| build, %s: %s | | | %.0f | |", how, w->name, microseconds),
            verdict(microseconds, most);
    _exit(0);
}

int main(int argc, char **argv) {
    if (argc > 1) only = argv[1];
    printf("samebits %s, %s\n\n| case | n | threads | us | ours / plain | target "
           "|\n|---|--:|--:|--:|--:|---|\n",
           SB_VERSION, sb_isa());
    const size_t total = sizeof workloads / sizeof *workloads;
    time_build(&workloads[0], "not cached", "", 0);
    time_build(&workloads[total - 1], "not cached", "", 0);
    time_build(&workloads[total - 1], NULL, NULL, 0);
    time_build(&workloads[total - 1], "cached", NULL, 10000);
    time_launch(&workloads[0]);
    time_launch(&workloads[total - 2]);
    for (size_t k = 0; k < total; k++)
        time_workload(&workloads[k]);
    time_many_reductions(1 << 22);
    return 0;
}
