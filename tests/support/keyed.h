/* A plain model of a table of bins, for the tests of keyed sums. */
#ifndef SB_TESTS_KEYED_H
#define SB_TESTS_KEYED_H

#include "layout.h"
#include "placed.h"

/* Every term so far, as its bits, with its bin. It starts as zeros. */
typedef struct {
    uint64_t *x, *bin;
    size_t n;
} keyed_model;

void keyed_model_add(keyed_model *model, uint64_t bin, uint64_t bits);
void keyed_model_clear(keyed_model *model);
/* Compares each element of a host view, in C order, with the sum of its bin's terms. */
void keyed_model_check(const keyed_model *model, sb_type input, const sb_view *out);

/* Keys that are even, sorted, mostly one, or of few kinds that share a group's places. */
void draw_keys(uint64_t *key, size_t n, size_t keys);

/* Random inputs in random layouts, each on the device under test or on the host. */
typedef struct {
    laid_out x, key;
    resident x_at, key_at;
    field mask;
    sb_reduce_options options;
    bool bad; /* some key that counts is out of range */
} keyed_inputs;

/* Unless they are bad, their terms go to the model, as doubles if `as_doubles`. `keys` is not 0. */
void keyed_inputs_draw(keyed_inputs *in, sb_type type, size_t keys, size_t width,
                       keyed_model *model, bool as_doubles);
void keyed_inputs_free(keyed_inputs *in);

/* sb_scatter_sum, on the device under test. */
sb_status sum_by_key(const double *x, const int64_t *key, size_t n, double *bins, size_t count);

/* Picks threads, work-groups, and which tables and kernels the device uses. */
void vary_keyed_sums(void);

#endif
