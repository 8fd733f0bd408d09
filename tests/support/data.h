/* Seeded data of the kinds that reach each path of the library. The benchmark uses it too. */
#ifndef SB_TESTS_DATA_H
#define SB_TESTS_DATA_H

#include <samebits.h>

#define DATA_KINDS(X)                                                                          \
    X(ordinary)   /* normally distributed; integers of full range */                           \
    X(few_bits)   /* small whole numbers, so ties and repeats are common */                    \
    X(cancelling) /* ordinary values and their negatives */                                    \
    X(tie)        /* cancelling, plus two values whose sum is a tie */                         \
    X(near_tie)   /* the same, plus something far smaller */                                   \
    X(spread)     /* a random span of exponents, somewhere in the range */                     \
    X(full_range) /* any exponent at which a sum stays finite */                               \
    X(full_cancelling)                                                                         \
    X(crowded) /* cancelling: one exponent, or zero, with a few far away */                    \
    X(subnormal)                                                                               \
    X(huge)      /* at the overflow edge; extreme integers */                                  \
    X(drifting)  /* sizes that rise or fall along the array */                                 \
    X(near_one)  /* products stay in range */                                                  \
    X(zeros)     /* of one sign or both */                                                     \
    X(special)   /* a few infinities, NaNs or zeros among ordinary values */                   \
    X(nan_laden) /* a tenth, or all, are NaN */                                                \
    X(offset)    /* a large mean with a tiny spread, somewhere in the range */                 \
    X(constant)                                                                                \
    X(tied_var) /* two values in turn, so that an even number have a variance that is a tie */ \
    X(tied_std) /* the same for the standard deviation */

#define X(name) DATA_##name,
typedef enum { DATA_KINDS(X) DATA_KIND_COUNT } data_kind;
#undef X

const char *data_name(data_kind kind);

void random_seed(uint64_t seed);
uint64_t random_bits(void);
size_t random_below(size_t n);

void data_fill(void *x, sb_type type, size_t n, data_kind kind);
void data_shuffle(void *x, sb_type type, size_t n);

/* The second operand of a dot, such that cancellation and ties in `x` survive in the products. */
void data_fill_partner(void *y, const void *x, sb_type type, size_t n);

/* Stores element i, rounded or wrapped to the type. */
void data_put(void *x, sb_type type, size_t i, double value);

#endif
