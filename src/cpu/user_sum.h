/* The library's side of a thread's exact sum in a user's kernel. All but the first and the last of
 * these need the default floating-point environment. */
#ifndef SB_CPU_USER_SUM_H
#define SB_CPU_USER_SUM_H

#include "cpu/user/module.h"

#include <stdlib.h>

/* Ordinary terms leave a few totals a block, so a list starts short. */
enum { FIRST_ROOM = 128, FIRST_LIST = LIST_BEFORE + FIRST_ROOM + LIST_AFTER };

/* `lists` has FIRST_LIST doubles, or twice that for products. Gives what follows them. */
INLINE double *user_sum_start(user_sum *sum, sb_acc *acc, double *lists, bool has_products) {
    sum->x = lists + LIST_BEFORE, sum->y = has_products ? sum->x + FIRST_LIST : NULL;
    sum->used = sum->terms = 0, sum->room = FIRST_ROOM;
    sum->acc = acc, sum->has_drained = false, sum->allocated = NULL;
    return lists + (size_t)FIRST_LIST * (1 + has_products);
}

/* For user_services. */
void sb_user_sum_drain(user_sum *sum);

/* Sets its accumulator. */
void sb_user_sum_complete(user_sum *sum);

/* As outcome_round; false, with nothing done, if that is better left to the accumulator. */
bool sb_user_sum_round(user_sum *sum, sb_type type, bool has_initial, uint64_t *bits);

INLINE void user_sum_end(user_sum *sum) {
    if (UNLIKELY(sum->allocated)) free(sum->allocated);
}

#endif
