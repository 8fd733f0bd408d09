/* What the library and a user's kernel, once built as a shared object, know of each other. */
#ifndef SB_CPU_USER_MODULE_H
#define SB_CPU_USER_MODULE_H

#include "arith/outcome.h"

enum { PENDING_TERMS = 1024, MOST_LANES = 16, MOST_FUNCTIONS = 64 };

/* For cpu/user/sums.h, in doubles: how far before a sum's `x` it may read, and how far past `room`
 * it may write. And the same for cpu/user/lists.h, in elements. */
enum { LIST_BLOCK = 1024, LIST_BEFORE = 64, LIST_AFTER = LIST_BLOCK + 48, LIST_SLACK = 80 };

typedef enum {
    LIST_WHOLE,     /* nothing has left it, and a sum's outcome is not set */
    LIST_DRAINED,   /* into its outcome */
    LIST_ESTIMATED, /* drained into an estimate, in its book */
    LIST_COMPLETE   /* all is in its outcome */
} list_stage;

/* One thread's side of a sum or a product of floats: the first `used` of x, or of the products x y,
 * and what has been drained. A sum's doubles need not be its terms, but they have the same total,
 * and are all -0 only if those are. */
typedef struct {
    double *x, *y; /* y is NULL unless the kernel adds products to it */
    size_t used, room;
    uint64_t terms; /* but for those that cpu/user/lists.h has put in x */
    outcome *total;
    sb_op op;
    sb_type type; /* of what x really holds */
    list_stage stage;
    bool may_estimate; /* a product, which can be had again; or a sum, for which that may pay */
    void *allocated;
    _Alignas(64) char book[8 * 64]; /* for cpu/user/sums.h, or cpu/user_product.c */
} user_list;

/* One thread's side of a table of bins: terms that have yet to be added. */
typedef struct {
    void *table;
    size_t writer, used;
    uint64_t count;   /* of bins */
    bool has_bad_key; /* whose term was left out */
    int64_t bin[PENDING_TERMS + MOST_LANES];
    double x[PENDING_TERMS + MOST_LANES];
} user_scatter;

/* A sum is within `error` of hi + lo, and a product within that share of it, but for higher orders.
 * A sum's hi is -0 only while it has no other terms. If one is not finite, nothing is known. */
typedef struct {
    double hi, lo, error;
} user_estimate;

/* A thread has an outcome for each reduction, and one more. */
typedef struct {
    outcome *outcomes;
    user_estimate *estimates;
    user_list *lists;
    user_scatter *scatters;
    void *frame; /* of a program in pieces, which may be too large for a stack */
} user_thread;

typedef struct {
    void (*scatter)(user_scatter *pending);
    void (*drain)(user_list *list); /* once `used` reaches `room`; it may move x and y */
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
    /* The same, but sets an estimate of each sum and product of floats, by slot; or NULL. */
    void (*estimate)(const uint64_t *words, const user_thread *own, int64_t from, int64_t to);
    size_t frame_bytes; /* a multiple of 64 */
} user_module;

#endif
