/* The kernel of a reducer (reducer.h), which shares out its work as reduce_params says.
 *
 * Where groups share a block of results, each leaves its states in `partials`, and adds the digits
 * of its accumulators to those in `zeroed`. The group that takes the block's last ticket merges
 * them or, without PHASE_BOTH, a second launch does. `zeroed` holds a ticket for each block and
 * then the digits of each result, and is left as zeros. */
#ifndef SB_GPU_KERNELS_SKELETON_H
#define SB_GPU_KERNELS_SKELETON_H

#include "gpu/kernels/walk.h"

typedef char state_fits_the_room_that_the_host_leaves[sizeof(state) <= STATE_BYTES ? 1 : -1];

/* The results that a group is working on, and those still to come. */
typedef struct {
    share numbers;
    uint64_t first;
    uint32_t count, split;
} block;

/* Moves on, unless it is there already, to a block that may hold a wanted result; false at the end.
 */
INLINE bool find_block(block *b, const task *t, const reduce_params *p) {
    for (; b->numbers.from < b->numbers.to; b->numbers.from += b->numbers.step) {
        b->first = (uint64_t)b->numbers.from * p->results;
        b->count =
            p->outputs - b->first < p->results ? (uint32_t)(p->outputs - b->first) : p->results;
        if (may_be_wanted(t, b->first, b->first + b->count - 1)) return true;
    }
    return false;
}

INLINE bool first_block(block *b, const task *t, const reduce_params *p) {
    if (t->retry && t->control->marks[t->retry - 1].any != t->serial) return false;
    uint32_t side_by_side = p->splits > 1 ? (uint32_t)p->blocks : group_count();
    b->split = group_index() / side_by_side;
    b->numbers = share_of((int64_t)p->blocks, group_index() % side_by_side, side_by_side);
    return find_block(b, t, p);
}

INLINE bool next_block(block *b, const task *t, const reduce_params *p) {
    b->numbers.from += b->numbers.step;
    return find_block(b, t, p);
}

INLINE GLOBAL state *parts_of(GLOBAL char *partials, const task *t, const reduce_params *p) {
    return (GLOBAL state *)partials + t->number * p->splits;
}

#ifdef ACCUMULATORS
#ifndef ACCUMULATORS_EACH
#define ACCUMULATORS_EACH 1
#endif

INLINE GLOBAL int64_t *digits_of(GLOBAL int64_t *zeroed, const block *b, const reduce_params *p) {
    return zeroed + p->blocks + b->first * ACCUMULATORS_EACH * SB_ACC_DIGITS;
}

/* The group sets its accumulators' digits to 0 or, if `merging`, moves the block's there. */
INLINE void take_digits(LOCAL sb_acc *acc, GLOBAL int64_t *zeroed, const block *b,
                        const reduce_params *p, bool merging) {
    for (uint32_t j = 0; j < b->count * ACCUMULATORS_EACH; j++) {
        for (uint32_t k = item_index(); k < SB_ACC_DIGITS; k += item_count()) {
            int64_t digit = merging ? digits_of(zeroed, b, p)[j * SB_ACC_DIGITS + k] : 0;
            acc[j].digit[k] = digit;
            if (digit) digits_of(zeroed, b, p)[j * SB_ACC_DIGITS + k] = 0;
        }
    }
}

/* Each digit passes its upper half on to the next, so that any number of groups fit. */
INLINE void give_digits(const LOCAL sb_acc *acc, GLOBAL int64_t *zeroed, const block *b,
                        const reduce_params *p) {
    for (uint32_t j = 0; j < b->count * ACCUMULATORS_EACH; j++) {
        const LOCAL int64_t *digit = acc[j].digit;
        NOT_UNROLLED (uint32_t k = item_index(); k < SB_ACC_DIGITS; k += item_count()) {
            int64_t own = k + 1 < SB_ACC_DIGITS ? (int64_t)(uint32_t)digit[k] : digit[k];
            int64_t sum = own + (k > 0 ? digit[k - 1] >> 32 : 0);
            if (sum) global_add(digits_of(zeroed, b, p) + j * SB_ACC_DIGITS + k, (uint64_t)sum);
        }
    }
}
#define WITH_ACCUMULATORS(statement) statement
#else
#define WITH_ACCUMULATORS(statement)
#endif

#if defined(SEGMENTS) && defined(ALONE)
#include "gpu/kernels/skeleton_short_segments.h"
#elif defined(SEGMENTS)
#include "gpu/kernels/skeleton_segments.h"
#elif defined(ALONE)
#include "gpu/kernels/skeleton_alone.h"
#elif LIKE_CPU
#include "gpu/kernels/skeleton_cpu.h"
#else
#include "gpu/kernels/skeleton_gpu.h"
#endif

#endif
