#include "cpu/pass.h"

#include "cpu/mask.h"

enum {
    PACKED_COLUMNS = 128,
    MASKED_ROW_BYTES = 2048, /* of a tile of columns */
    WIDEST_GROUP = 16,       /* of results that a reducer takes together */
    FEW_RESULTS = 4,         /* fewer than this are not worth a lane each */
    RESULT_AS_PIECES = 4,    /* what a panel of its own costs */
    SMALLEST_TILE = 48,      /* elements that are worth a call */
    SHORT_SEGMENT = 192,     /* runs shorter than this are joined before a reducer sees them */
    SIFTED_RUN = 64          /* the shortest that is worth sifting */
};

INLINE bool can_sift(const sb_plan *plan) {
    return plan_inner(plan)->mask == 1 && plan_inner(plan)->n >= SIFTED_RUN &&
           plan->job.length > SUM_BLOCK && !op_is_arg(plan->job.op) &&
           type_size(plan->job.input) >= 4;
}

/* Whether a filler is sooner reduced than sifted out. */
INLINE bool is_cheap(const sb_plan *plan) {
    const sb_job *job = &plan->job;
    return OP_MERGE(job->op) != SB_SUM && job->op != SB_PROD && !type_is_float(job->result) &&
           job->length > (size_t)4 * SHORTEST_FILLED && plan_fits_cache(plan);
}

/* A piece of a copy is a run of each result or, if there is one result, many runs of it. This says
 * whether the second is better, for a plan that has several reduced axes. Indices need a tile for
 * each piece. */
INLINE bool is_alone_in_copies(const sb_plan *plan) {
    const size_t results = plan_lane(plan)->n, runs = plan_inner(plan)[-1].n / RESULT_AS_PIECES;
    return results == 1 || runs > (op_is_arg(plan->job.op) ? 1 : results);
}

static size_t packed_width(const sb_pass *pass, bool across) {
    const sb_job *job = &pass->job;
    const sb_plan *plan = pass->plan;
    if (!pass->columns && plan->reduced_dims > 1 && is_alone_in_copies(plan)) return 1;
    size_t width = max_size(band_rows(job, plan_lane(pass->plan)),
                            tile_elements(pass) / max_size(1, job->length + job->has_initial));
    if (width > WIDEST_GROUP) width -= width % WIDEST_GROUP;
    if (across && !pass->reducer->at_once)
        width = job->masked ? MASKED_ROW_BYTES / type_size(job->input) : PACKED_COLUMNS;
    return min_size(width, pass->counted ? min_size(pass->width, LANES_WIDTH) : pass->width);
}

/* Whether a reducer can read the terms where they are. */
INLINE bool lies_ready(const sb_plan *plan, bool columns) {
    const sb_dim *lane = plan_lane(plan), *inner = plan_inner(plan);
    const sb_dim *dense = columns ? lane : inner, *other = columns ? inner : lane;
    bool aligned =
        (((uintptr_t)plan->x | (uintptr_t)plan->y) & (type_size(plan->job.input) - 1)) == 0;
    return aligned && !plan->swap_x && !plan->swap_y && dense->x == 1 &&
           (!plan->y || (dense->y == 1 && (other->x == other->y || other->n == 1)));
}

/* Whether its tiles would be so small that it is quicker to join them in a copy. A reducer of
 * floats spends longest on each run, unless it takes many side by side. */
INLINE bool lies_in_scraps(const sb_plan *plan, const sb_reducer *reducer, bool across) {
    const sb_dim *lane = plan_lane(plan), *inner = plan_inner(plan);
    const sb_job *job = &plan->job;
    if (plan->reduced_dims == 1) return false;
    if (op_is_arg(job->op))
        return !across && !rows_follow_on(plan) && inner->n < SHORT_SEGMENT &&
               is_alone_in_copies(plan);
    if (reducer->at_once || inner->n * lane->n < SMALLEST_TILE) return true;
    if (across) return false;
    if (!job_rounds(job) || !type_is_float(job->input))
        return lane->n == 1 && inner->n < SHORT_SEGMENT;
    return inner->n / 2 < SHORT_SEGMENT && (lane->n < WIDEST_GROUP || inner->n > LONGEST_LANE_ROW);
}

void sb_pass_prepare(sb_pass *pass, const sb_plan *plan, const sb_reducer *reducer,
                     bool to_doubles) {
    const sb_dim *lane = plan_lane(plan), *inner = plan_inner(plan);
    bool across = lines_are_columns(plan) || (lane->n > 1 && inner->n == 1);
    bool columns = across && reducer->takes_columns;
    bool in_place = !to_doubles && lies_ready(plan, columns);
    bool masked = plan->job.masked && plan->job.length > 0;
    bool packed = !in_place || lies_in_scraps(plan, reducer, across) || masked ||
                  (reducer->at_once && plan->job.has_initial);
    *pass = (sb_pass){plan,   reducer, plan->job, reducer->width, columns,
                      packed, false,   false,     false,          0};
    pass->job.were_integers = to_doubles;
    pass->job.masked = masked;
    if (to_doubles) pass->job.input = SB_F64;
    if (!pass->packed) return;
    if (masked) {
        pass->counted = sb_mask_needs_counts(&pass->job);
        pass->filler = sb_mask_filler(&pass->job);
    }
    const bool in_runs = masked && in_place && !across;
    pass->plain_runs = in_runs && plan->reduced_dims == 1 && inner->mask == 1 && !plan->mask_twist;
    if (in_runs && can_sift(plan) && !(pass->plain_runs && is_cheap(plan))) {
        pass->sifted = true, pass->job.masked = false, pass->width = 1;
        /* Without fillers, a minimum of nothing would pass for one of skipped NaNs. */
        pass->counted |= op_is_extremum(plan->job.op) && type_is_float(plan->job.input);
        return;
    }
    pass->columns = columns && (lane->n >= FEW_RESULTS || (masked && can_fold(plan)));
    pass->width = packed_width(pass, across);
}

INLINE void give_mask_to_reducer(sb_pass *pass) {
    pass->job.masked = pass->packed = pass->counted = false;
    pass->width = pass->reducer->width;
}

void sb_pass_keep_in_place(sb_pass *pass) {
    const sb_plan *plan = pass->plan;
    if (!pass->job.masked || !pass->columns || pass->job.were_integers ||
        !mask_suits_columns(plan) || !lies_ready(plan, true) ||
        abs_stride(plan_inner(plan)->x) < 2 || plan->reduced_dims > 1)
        return;
    give_mask_to_reducer(pass);
}

void sb_pass_keep_rows_in_place(sb_pass *pass) {
    const sb_dim *lane = plan_lane(pass->plan);
    if (!pass->plain_runs || !mask_suits_gaps(pass->plan) || pass->job.length > MASKED_ROW ||
        lane->n < WIDEST_GROUP || lane->mask != (ptrdiff_t)pass->job.length)
        return;
    give_mask_to_reducer(pass);
}

void sb_pass_leave_unsifted(sb_pass *pass) {
    if (mask_suits_gaps(pass->plan)) pass->sifted = pass->packed = pass->counted = false;
}
