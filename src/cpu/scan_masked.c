/* Masked lines of floats that would suit lanes, if those could read the mask. Their terms are
 * copied to the output, with +0 for those that are absent, and scanned there with no mask. Only a
 * sum of nothing but -0 could tell the difference. */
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

/* False at a term that is -0. In place, only absent terms have then been overwritten. */
static NOINLINE bool copy_to_output(const sb_strip *s) {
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
                return false;
            store_prefixes(s->plan, strip_at(s, j, i), t.x, t.count, t.length, pass.columns);
        }
    }
    return true;
}

bool sb_scan_masked(const sb_strip *s) {
    const sb_job *job = &s->plan->job;
    if (s->carry || s->plan->swap_x ||
        (job->has_initial && job->initial == format_of(job->result).sign) || !copy_to_output(s))
        return false;
    sb_plan plan;
    plan_for_array(&plan, *job, s->plan->out, NULL, s->plan->out);
    plan.job.masked = false;
    plan.kept[0] = *plan_lane(s->plan), plan.reduced[0] = *plan_inner(s->plan);
    plan.kept[0].x = plan.kept[0].out, plan.reduced[0].x = plan.reduced[0].out;
    sb_strip copy = *s;
    copy.plan = &plan, copy.origin.x = s->origin.out;
    sb_scan_floats(&copy);
    return true;
}
