/* What the library and a user's kernel, once built as a shared object, know of each other. */
#ifndef SB_CPU_USER_MODULE_H
#define SB_CPU_USER_MODULE_H

#include "arith/outcome.h"

enum { PENDING_TERMS = 1024, MOST_LANES = 16, BATCH_OF_TERMS = 8, MOST_FUNCTIONS = 64 };

/* One thread's side of an exact sum. The numbers in `pending` and `acc` add up to it, but they need
 * not be its terms, so `acc` has no true count until the end. */
typedef struct {
    sb_acc *acc;
    uint64_t terms;
    uint64_t not_minus_zero;
    size_t used;
    _Alignas(64) double pending[PENDING_TERMS + (BATCH_OF_TERMS + 2) * 8];
    _Alignas(64) char room[2 * (2 * BATCH_OF_TERMS + 3) * 64]; /* for cpu/user/sums.h */
} user_sum;

/* One thread's side of a table of bins: terms that have yet to be added. */
typedef struct {
    void *table;
    size_t writer, used;
    uint64_t count;   /* of bins */
    bool has_bad_key; /* whose term was left out */
    int64_t bin[PENDING_TERMS + MOST_LANES];
    double x[PENDING_TERMS + MOST_LANES];
} user_scatter;

/* A thread has an outcome for each reduction, and one more. */
typedef struct {
    outcome *outcomes;
    user_sum *sums;
    user_scatter *scatters;
} user_thread;

typedef struct {
    void (*scatter)(user_scatter *pending);
    void (*drain)(user_sum *sum); /* from `pending` into `acc` */
    void (*add_product)(sb_acc *acc, double x, double y);
    /* From sb_loops, for f64 and for f32. */
    void (*loop[MOST_FUNCTIONS][2])(const void *x, const void *y, const void *z, void *out,
                                    size_t n);
    void (*lanes[MOST_FUNCTIONS][2])(void);
} user_services;

/* The shared object exports one of these, called `module`. */
typedef struct {
    user_services *services; /* for the library to fill in */
    bool (*is_sound)(void);  /* tries the compiler's arithmetic */
    /* Takes in indices `from` to `to` - 1.  */
    void (*run)(const uint64_t *words, const user_thread *own, int64_t from, int64_t to);
} user_module;

#endif
