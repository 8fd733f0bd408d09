#include "job.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

void must(sb_status status) {
    if (status == SB_OK) return;
    fprintf(stderr, "sweep: %s\n", sb_last_error());
    exit(1);
}

static __attribute__((noinline)) double seconds_here(runner *run, const job *j, size_t calls) {
    double start = omp_get_wtime();
    for (size_t k = 0; k < calls; k++)
        run(j);
    return omp_get_wtime() - start;
}

/* Each timing is at another depth of the stack. At a few in a hundred, where it clashes with a page
 * boundary or with other data in the cache, every call takes 10 to 30 ns longer. */
double seconds_for(runner *run, const job *j, size_t calls) {
    static size_t depth;
    depth = (depth + 400) % 4096;
    volatile char padding[depth + 1];
    padding[0] = 0;
    const double seconds = seconds_here(run, j, calls);
    return seconds + padding[0];
}
