/* Masks. A long run, or a lone short one (sifted.h), is sifted: the reducer gets only the terms
 * that are present. Some loops read the mask themselves (kernels/gaps.h): those that round columns
 * of floats or sum short rows of them, the norms of columns of 64-bit integers, and those of
 * kernels/float_blocks.h.
 *
 * Otherwise a reducer reads a copy of the input in which each absent term has become a filler, a
 * value that changes no result; in a dot, its partner becomes +0. Three things can tell a filler
 * from nothing: a mean's count, a result with no term at all, and an index that points at a filler.
 * For those the pass counts the terms that are present, and what follows puts the results right. */
#ifndef SB_CPU_MASK_H
#define SB_CPU_MASK_H

#include "base/bit_field.h"
#include "cpu/tile_copy.h"

/* Of a plan that has terms. Its bytes end with the last one that may hold a bit. */
INLINE sb_field mask_of(const sb_plan *plan) {
    size_t length = plan->mask_length;
    return (sb_field){{(void *)plan->mask, 0},
                      length,
                      ((length - 1) | plan->mask_twist) / 8 + 1,
                      plan->mask_twist};
}

/* Whether kernels that leave terms out as they read them (kernels/gaps.h) can read a plan's mask.
 */
INLINE bool mask_suits_gaps(const sb_plan *plan) {
    return plan->mask_twist == 0 && mask_of(plan).bytes >= 8 && !plan->job.skip_nan;
}

INLINE bool mask_suits_columns(const sb_plan *plan) {
    return plan_lane(plan)->x == 1 && plan_lane(plan)->mask == 1 && mask_suits_gaps(plan);
}

/* For a tile whose first term has the bit `first`. */
INLINE sb_tile_mask tile_mask_of(const sb_plan *plan, ptrdiff_t first) {
    return (sb_tile_mask){plan->mask, mask_of(plan).bytes - 8, (size_t)(plan->first.mask + first),
                          (size_t)plan_lane(plan)->mask, (size_t)plan_inner(plan)->mask};
}

/* Both take the job as the reducer sees it. */
uint64_t sb_mask_filler(const sb_job *job);
bool sb_mask_needs_counts(const sb_job *job);

/* Adds the terms that are present in a copied tile to each result's count. */
void sb_mask_count(double *present, const sb_tile_room *room, const sb_pass *pass,
                   const sb_tile *tile);

/* In place of the reducer's own `finish` in a counted pass, and of its `at_once` in one that is
 * packed, with a mask or without. The second takes an initial value only for columns with none. */
size_t sb_mask_finish(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count, void *out,
                      uint16_t *undecided);
size_t sb_mask_at_once(const sb_pass *pass, sb_dim origin, size_t count, void *out,
                       uint16_t *undecided);

#endif
