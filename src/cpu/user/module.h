/* What the library and a user's kernel, once built as a shared object, know of each other. */
#ifndef SB_CPU_USER_MODULE_H
#define SB_CPU_USER_MODULE_H

#include "arith/outcome.h"

enum { PENDING_TERMS = 1024, MOST_LANES = 16, MOST_FUNCTIONS = 64 };

/* For cpu/user/sums.h, in doubles: how far before a sum's `x` it may read, and how far past `room`
 * it may write. */
enum { LIST_BLOCK = 1024, LIST_BEFORE = 64, LIST_AFTER = LIST_BLOCK + 48 };

/* One thread's side of an exact sum. The first `used` of x, or of the products x y, add up to it
 * with `acc`. They need not be its terms, but they are all -0 only if those are. */
typedef struct {
    double *x, *y; /* y is NULL unless the kernel adds products to it */
    size_t used, room;
    uint64_t terms;
    sb_acc *acc;
    bool has_drained; /* until then, `acc` is not set */
    void *allocated;
    _Alignas(64) char book[8 * 64]; /* for cpu/user/sums.h */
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
    void (*drain)(user_sum *sum); /* once `used` reaches `room`; it may move x and y */
    void (*multiply)(sb_product *product, const void *x, size_t n, bool f32, bool skip_nan);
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
