/* The terms of one line: the tests' kinds of data, bent in ways that no fast path was tuned to. */
#ifndef SB_TESTS_DIFFERENTIAL_TERMS_H
#define SB_TESTS_DIFFERENTIAL_TERMS_H

#include "case.h"
#include "prefixes.h"

typedef struct {
    data_kind kind;
    prefix_kind order; /* takes the place of `kind`, unless it is none */
    unsigned twists;
    int scale; /* a power of two */
} recipe;

recipe draw_recipe(question q);

/* The bits of n > 0 terms. `y` has as much room, and for a dot gets their partners. */
void draw_terms(question q, recipe how, uint64_t *x, uint64_t *y, size_t n);

/* An element that changes almost any result. */
uint64_t draw_outlier(sb_type type);
uint64_t draw_nan(sb_type type);

#endif
