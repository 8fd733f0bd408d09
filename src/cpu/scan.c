/* Shares prefix sums among threads: whole lines if there are enough, and otherwise pieces of each.
 *
 * With T threads there are T + 1 pieces. First one thread scans the first piece while the others
 * add up one piece each. Then each piece but the first has its carry, and a thread to scan it. No
 * thread waits for another within a step, so a busy machine slows it no more than a reduction. */
#include "cpu/scan.h"

#include "cpu/few_terms.h"
#include "cpu/float_env.h"
#include "cpu/strip.h"
#include "cpu/threads.h"

#include <stdlib.h>

enum {
    ROWS_EACH = 4,      /* lines for each thread, from which sharing them out is even enough */
    COLUMNS_EACH = 128, /* and reads long enough stretches */
    PIECES_IN_A_GRAIN = 1024, /* so that carries take little room beside their terms */
    SCAN_OVER_SUM = 2         /* their times, roughly */
};

typedef struct {
    const sb_plan *plan;
    bool exclusive;
    size_t pieces;   /* after the first */
    sb_carry *carry; /* for each of those, one for each line */
} scan;

/* Lines `from` to `to` - 1, counted in C order, of a strip that has carries for all or none. */
static void scan_strips(sb_strip s, size_t from, size_t to) {
    const sb_plan *plan = s.plan;
    const size_t lane = plan_lane(plan)->n;
    for (; from < to; from += s.count) {
        size_t in_lane = plan->kept_dims == 1 ? SIZE_MAX : lane - from % lane;
        s.count = min_size(LANES_WIDTH, min_size(to - from, in_lane));
        s.origin = dims_locate(plan->kept, plan->kept_dims, from);
        type_is_float(plan->job.result) ? sb_scan_floats(&s) : sb_scan_integers(&s);
        if (s.carry) s.carry += s.count;
    }
}

static void scan_lines(void *context, size_t from, size_t to) {
    const scan *s = context;
    sb_strip whole = {s->plan, s->exclusive, .stores = true, .to = s->plan->job.length};
    scan_strips(whole, from, to);
}

/* The first piece is the shorter, since it is scanned while the others are only added up. */
static size_t piece_start(const scan *s, size_t piece) {
    size_t length = s->plan->job.length, shares = SCAN_OVER_SUM * s->pieces + 1;
    return piece ? (size_t)((uint128)length * (SCAN_OVER_SUM * (piece - 1) + 1) / shares) : 0;
}

static void scan_piece(const scan *s, size_t piece, sb_carry *carry, bool stores) {
    sb_strip strip = {s->plan,
                      s->exclusive,
                      stores,
                      .from = piece_start(s, piece),
                      .to = piece_start(s, piece + 1),
                      .carry = carry};
    if (strip.from < strip.to) scan_strips(strip, 0, s->plan->outputs);
}

static void first_step(void *context, size_t from, size_t to) {
    const scan *s = context;
    for (size_t piece = from; piece < to; piece++) {
        sb_carry *carry = s->carry + piece * s->plan->outputs;
        for (size_t j = 0; j < s->plan->outputs; j++)
            piece == 0 ? carry_start(&carry[j], &s->plan->job) : carry_clear(&carry[j]);
        scan_piece(s, piece, carry, piece == 0);
    }
}

static void second_step(void *context, size_t from, size_t to) {
    const scan *s = context;
    for (size_t k = from; k < to; k++)
        scan_piece(s, k + 1, s->carry + k * s->plan->outputs, true);
}

/* False if there is no memory for it. */
static bool scan_in_pieces(scan *s) {
    size_t lines = s->plan->outputs;
    s->carry = malloc(s->pieces * lines * sizeof *s->carry);
    if (!s->carry) return false;
    sb_parallel_for(s->pieces, s->pieces, first_step, s);
    for (size_t k = lines; k < s->pieces * lines; k++)
        sb_carry_merge(&s->carry[k], &s->carry[k - lines]);
    sb_parallel_for(s->pieces, s->pieces, second_step, s);
    free(s->carry);
    return true;
}

INLINE bool scan_if_short(const sb_plan *plan) {
    const sb_job *job = &plan->job;
    if (plan->outputs != 1 || job->length > SHORT_LINE ||
        !is_usual_total(job->input, job->result) || job->has_initial || plan->swap_x)
        return false;
    const sb_short_line line = {job->input, job->length,         plan->x,
                                plan->out,  plan_inner(plan)->x, plan_inner(plan)->out};
    return job->masked || job->skip_nan ? sb_cpu_scan_short_with_gaps(&line, plan)
                                        : sb_cpu_scan_short(&line);
}

void sb_cpu_scan(const sb_plan *plan, bool exclusive) {
    if (!exclusive && scan_if_short(plan)) return;
    const size_t lines = plan->outputs, length = plan->job.length;
    const size_t threads = threads_for(lines * length * type_size(plan->job.result));
    scan s = {plan, exclusive, 0, NULL};
    float_env saved = float_env_enter();
    if (threads == 1) {
        scan_lines(&s, 0, lines);
    } else {
        s.pieces = min_size(threads, length / (sb_thread_grain / PIECES_IN_A_GRAIN + 1));
        bool enough = lines_are_columns(plan)
                          ? lines >= threads * COLUMNS_EACH
                          : lines >= threads * ROWS_EACH || lines % threads == 0;
        if (enough || 2 * s.pieces <= threads || !scan_in_pieces(&s))
            sb_parallel_for(threads, lines, scan_lines, &s);
    }
    float_env_leave(saved);
}
