#include "job.h"

#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

void must(sb_status status) {
    if (status == SB_OK) return;
    fprintf(stderr, "sweep: %s\n", sb_last_error());
    exit(1);
}

double seconds_for(runner *run, const job *j, size_t calls) {
    double start = omp_get_wtime();
    for (size_t k = 0; k < calls; k++)
        run(j);
    return omp_get_wtime() - start;
}
