/* Masked lines of floats that would suit lanes, if those could read the mask. Their terms are
 * copied to a tile or, if they need more than one, to the output, with +0 for those that are
 * absent, and scanned from there with no mask. Only a sum of nothing but -0 could tell the
 * difference. */
#include "cpu/strip.h"

INLINE bool has_minus_zero(const char *x, size_t n, sb_type bits_type) {
    const uint64_t sign = UINT64_C(1) << (8 * type_size(bits_type) - 1);
    uint64_t found = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t other = element_bits(bits_type, x + i * type_size(bits_type)) ^ sign;
        found |= (other - 1) & ~other;
    }
    return found >> 63;
}

/* The strip's terms have been copied to x, with these strides between lines and along them. */
static void scan_copy(const sb_strip *s, const void *x, ptrdiff_t stride, ptrdiff_t step) {
    sb_plan plan;
    plan_for_array(&plan, s->plan->job, x, NULL, s->plan->out);
    plan.job.masked = false;
    plan.kept[0] = *plan_lane(s->plan), plan.reduced[0] = *plan_inner(s->plan);
    plan.kept[0].x = stride, plan.reduced[0].x = step;
    sb_strip copy = *s;
    copy.plan = &plan, copy.origin.x = 0;
    sb_scan_floats(&copy);
}

typedef enum { MET_MINUS_ZERO, IN_THE_OUTPUT, SCANNED } progress;

/* At a term that is -0, in place, only absent terms have been overwritten. */
static NOINLINE progress copy_terms(const sb_strip *s) {
    const sb_pass pass = copying_pass(s->plan, lines_are_columns(s->plan));
    const size_t lines = lines_in_a_tile(s, &pass), terms = tile_elements(&pass) / lines;
    sb_tile_room room;
    room.exact = true;
    for (size_t j = 0; j < s->count; j += lines) {
        for (size_t i = s->from; i < s->to; i += terms) {
            const sb_tile t =
                sb_copy_tile(&room, &pass, strip_at(s, j, 0), min_size(lines, s->count - j), i,
                             min_size(terms, s->to - i));
            if (pass.job.input == SB_F32 ? has_minus_zero(t.x, t.count * t.length, SB_U32)
                                         : has_minus_zero(t.x, t.count * t.length, SB_U64))
                return MET_MINUS_ZERO;
            if (t.count == s->count && t.length == s->to) {
                scan_copy(s, t.x, t.stride, t.step);
                return SCANNED;
            }
            store_prefixes(s->plan, strip_at(s, j, i), t.x, t.count, t.length, pass.columns);
        }
    }
    return IN_THE_OUTPUT;
}

bool sb_scan_masked(const sb_strip *s) {
    const sb_job *job = &s->plan->job;
    if (s->carry || s->plan->swap_x ||
        (job->has_initial && job->initial == format_of(job->result).sign))
        return false;
    const progress made = copy_terms(s);
    if (made == IN_THE_OUTPUT)
        scan_copy(s, prefix_at(s->plan, s->origin), plan_lane(s->plan)->out,
                  plan_inner(s->plan)->out);
    return made != MET_MINUS_ZERO;
}
