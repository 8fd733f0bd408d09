/* Products of vectors of factors. They are listed, and the library multiplies a list at a time. */
#ifndef SB_CPU_USER_PRODUCTS_H
#define SB_CPU_USER_PRODUCTS_H

#define COUNT_NONE(...)
#define COUNT_ONE(...) +1 // NOLINT(bugprone-macro-parentheses)
enum { PRODUCT_COUNT = 0 REDUCTIONS(COUNT_NONE, COUNT_NONE, COUNT_ONE) };

/* The lists are on the stack, so many products have shorter ones. */
enum { FULL_FACTORS = 4096 / (PRODUCT_COUNT + 1) + 1, FACTORS_ROOM = FULL_FACTORS + WIDTH };

typedef struct {
    double *list; /* of FACTORS_ROOM */
    size_t used;
    sb_product *total;
} lanes_product;

BULKY void multiply_listed(lanes_product *p) {
    services.multiply(p->total, p->list, p->used, false, false);
    p->used = 0;
}

BULKY void vf64_multiply(lanes_product *p, vf64 x, vtruth m, bool full) {
    vf64_put_some(p->list + p->used, x, m, full);
    p->used += vtruth_count(m, full);
    if (UNLIKELY(p->used >= FULL_FACTORS)) multiply_listed(p);
}

#define vf32_multiply(p, x, m, full) vf64_multiply(p, vf32_to_vf64(x), m, full)

#endif
