/* Reductions, segments, scans and keyed sums differ only in which elements make up each line. */
#ifndef SB_TESTS_DIFFERENTIAL_LINES_H
#define SB_TESTS_DIFFERENTIAL_LINES_H

#include "trial.h"

/* Line j has the elements whose numbers, in C order, are index[start[j]] to index[start[j+1] - 1].
 */
typedef struct {
    size_t count, *start, *index;
} lines;

lines lines_along(int ndim, const size_t *shape, sb_axes axes);

/* Gives the trial x, and y for a dot. The terms of each line that are not left out have their own
 * ties and cancellation, and the other elements are such as would spoil them. */
void lines_fill(trial *t, lines all, int ndim, const size_t *shape);

/* Set the right output, which the trial has, and status. */
void lines_reduce(trial *t, lines all);
void lines_scan(trial *t, lines all, sb_prefix_kind kind);

#endif
