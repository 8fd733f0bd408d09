/* One reduction of elements that arrive a few at a time. Its result does not depend on how they
 * were grouped. A table's cells arrive singly, because each has a type of its own. */
#ifndef CLI_REDUCE_TALLY_H
#define CLI_REDUCE_TALLY_H

#include "reduce/reduction.h"

typedef struct tally {
    const reduction *how;
    uint64_t seen;  /* elements so far, skipped ones included */
    bool has_reals; /* one that counts was not an integer */
    union {
        sb_acc sum; /* also for mean and dot */
        struct {
            sb_product exact;
            uint64_t wrapped;
        } product;
        struct {
            number value; /* the extreme, the bits or the truth so far */
            uint64_t index;
            bool found;
        } best;
    };
} tally;

void tally_init(tally *t, const reduction *how);
/* `y` is read only by dot. */
void tally_add(tally *t, const number *x, const number *y);
/* The same for vectors. */
void tally_add_view(tally *t, const sb_view *x, const sb_view *y);
number tally_result(const tally *t);

#endif
