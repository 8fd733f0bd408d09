/* The prefix sums that one thread computes in one go. */
#ifndef SB_CPU_STRIP_H
#define SB_CPU_STRIP_H

#include "cpu/pack.h"
#include "cpu/scan_kernels.h"
#include "cpu/tile_copy.h"

/* Terms `from` to `to` - 1 of up to LANES_WIDTH lines, neighbours along the last kept axis. */
typedef struct {
    const sb_plan *plan;
    bool exclusive;
    bool stores; /* otherwise only the carries are wanted */
    sb_dim origin;
    size_t count, from, to;
    sb_carry *carry; /* one a line, moved past the terms; or NULL for whole lines */
} sb_strip;

/* By the type of the result. */
void sb_scan_floats(const sb_strip *strip);
void sb_scan_integers(const sb_strip *strip);

/* For lines that lanes can take only from a copy. False if they are still to be done. */
bool sb_scan_copied(const sb_strip *strip);

/* Whether kernels can read the terms where they are. */
INLINE bool terms_are_native(const sb_plan *plan) {
    return !plan->swap_x && ((uintptr_t)plan->x & (type_size(plan->job.input) - 1)) == 0;
}

/* And without a mask. */
INLINE bool terms_are_plain(const sb_plan *plan) {
    return !plan->job.masked && terms_are_native(plan);
}

INLINE sb_dim strip_at(const sb_strip *s, size_t line, size_t term) {
    return dim_advance(dim_advance(s->origin, *plan_lane(s->plan), (ptrdiff_t)line),
                       *plan_inner(s->plan), (ptrdiff_t)term);
}

INLINE const char *term_at(const sb_plan *plan, sb_dim at) {
    return plan->x + at.x * (ptrdiff_t)type_size(plan->job.input);
}

INLINE char *prefix_at(const sb_plan *plan, sb_dim at) {
    return plan->out + at.out * (ptrdiff_t)type_size(plan->job.result);
}

/* The whole strip, where it lies. */
INLINE sb_tile strip_tile(const sb_strip *s) {
    return (sb_tile){.x = term_at(s->plan, strip_at(s, 0, s->from)),
                     .count = s->count,
                     .length = s->to - s->from,
                     .stride = plan_lane(s->plan)->x,
                     .step = plan_inner(s->plan)->x,
                     .cached = plan_fits_cache(s->plan)};
}

INLINE sb_scan_output strip_output(const sb_strip *s, size_t from) {
    return (sb_scan_output){s->stores ? prefix_at(s->plan, strip_at(s, 0, from)) : NULL,
                            plan_lane(s->plan)->out, plan_inner(s->plan)->out};
}

/* For sb_copy_tile, in whose copies an absent term is +0. */
INLINE sb_pass copying_pass(const sb_plan *plan, bool columns) {
    sb_pass pass = {.plan = plan, .job = plan->job, .columns = columns, .packed = true};
    pass.job.were_integers = type_is_float(plan->job.result) && !type_is_float(plan->job.input);
    if (pass.job.were_integers) pass.job.input = SB_F64;
    return pass;
}

/* Stores n prefixes of each of `count` lines from `at` on, out of a dense tile. */
INLINE void store_prefixes(const sb_plan *plan, sb_dim at, const char *tile, size_t count, size_t n,
                           bool columns) {
    const size_t size = type_size(plan->job.result);
    const sb_dim down = *(columns ? plan_inner : plan_lane)(plan);
    const ptrdiff_t step = (columns ? plan_lane : plan_inner)(plan)->out;
    size_t rows = columns ? n : count, width = columns ? count : n;
    if (down.out == step * (ptrdiff_t)width) width *= rows, rows = 1;
    for (size_t r = 0; r < rows; r++) {
        sb_unpack(prefix_at(plan, dim_advance(at, down, (ptrdiff_t)r)), step,
                  tile + r * width * size, width, size);
    }
}

/* All the columns of a strip, or as many whole rows as fit in so many elements. */
INLINE size_t lines_in_a_tile(const sb_strip *s, bool columns, size_t elements) {
    return max_size(1, columns ? s->count : elements / max_size(1, s->to - s->from));
}

#endif
