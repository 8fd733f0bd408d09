/* Sums one set of numbers in several orders and on several thread counts, plainly and exactly.
 * Exits with 1 if the exact sums differ. */
#include <samebits.h>

#include <math.h>
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 24, REPEATS = 7 };

static uint64_t next_random(void) {
    static uint64_t state = 1;
    state = state * 6364136223846793005U + 1442695040888963407U;
    return state >> 11;
}

static void swap(double *a, double *b) {
    double held = *a;
    *a = *b;
    *b = held;
}

/* The usual fast sum: OpenMP's threads, each with many running sums in vector registers. */
static double plain_sum(const double *x, size_t n) {
    enum { WAYS = 16 };
    double sum = 0;
#pragma omp parallel num_threads(sb_threads()) reduction(+ : sum)
    {
        double part[WAYS] = {0};
#pragma omp for schedule(static)
        for (size_t i = 0; i < n; i += WAYS) {
            for (size_t w = 0; w < WAYS; w++)
                part[w] += x[i + w];
        }
        for (size_t w = 0; w < WAYS; w++)
            sum += part[w];
    }
    return sum;
}

/* Returns whether the exact sum is `wanted`. */
static bool show(const char *order, int threads, const double *x, double wanted) {
    sb_set_threads(threads);
    double exact = sb_sum(x, N);
    printf("%-10s %7d   %-22.17g %.17g\n", order, threads, plain_sum(x, N), exact);
    return exact == wanted;
}

static double milliseconds(double (*sum)(const double *, size_t), const double *x) {
    double best = INFINITY;
    for (int k = 0; k < REPEATS; k++) {
        double start = omp_get_wtime();
        volatile double result = sum(x, N);
        (void)result;
        best = fmin(best, omp_get_wtime() - start);
    }
    return 1e3 * best;
}

int main(void) {
    double *x = malloc(N * sizeof *x);
    if (!x) return 2;
    for (size_t i = 0; i < N; i++) {
        x[i] = ldexp((double)next_random() - 0x1p52, -52 - (int)(next_random() >> 50));
    }
    int cores = sb_threads();
    double wanted = sb_sum(x, N), plain_time[2], our_time[2];
    for (int all = 0; all < 2; all++) {
        sb_set_threads(all ? cores : 1);
        plain_time[all] = milliseconds(plain_sum, x);
        our_time[all] = milliseconds(sb_sum_f64, x);
    }

    printf("\nThe sum of the same %d doubles (%s):\n\n", N, sb_isa());
    printf("%-10s %7s   %-22s %s\n", "order", "threads", "plain", "samebits");
    bool same = true;
    for (int threads = 1; threads <= 8; threads *= 2)
        same &= show("as made", threads, x, wanted);
    for (size_t i = 0; i < N / 2; i++)
        swap(&x[i], &x[N - 1 - i]);
    same &= show("reversed", 1, x, wanted);
    for (size_t i = N - 1; i > 0; i--)
        swap(&x[i], &x[next_random() % (i + 1)]);
    same &= show("shuffled", 1, x, wanted);
    same &= show("shuffled", 3, x, wanted);
    printf("\n");
    for (int all = 0; all < 2; all++) {
        printf("%-10s %7d   %-22.2f %.2f\n", "time, ms", all ? cores : 1, plain_time[all],
               our_time[all]);
    }
    free(x);
    return !same;
}
