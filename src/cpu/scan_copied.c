/* Lines that would suit lanes, if those could read their type, their byte order or their mask.
 * Their terms are copied to a tile or, if they need more than one, to the output, as elements of
 * its type, and scanned from there. Those that are absent become +0. Only a sum of nothing but -0
 * could tell the difference. */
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
    plan.job.masked = false, plan.job.input = plan.job.result;
    plan.kept[0] = *plan_lane(s->plan), plan.reduced[0] = *plan_inner(s->plan);
    plan.kept[0].x = stride, plan.reduced[0].x = step;
    sb_strip copy = *s;
    copy.plan = &plan, copy.origin.x = 0;
    sb_scan_floats(&copy);
}

typedef enum { NOT_COPIED, IN_THE_OUTPUT, SCANNED } progress;

INLINE bool copy_is_faithful(const sb_pass *pass, const sb_tile_room *room, size_t n) {
    if (!pass->job.masked || pass->job.were_integers) return room->exact;
    return pass->job.input == SB_F32 ? !has_minus_zero(room->x.bytes, n, SB_U32)
                                     : !has_minus_zero(room->x.bytes, n, SB_U64);
}

INLINE const char *widened(sb_tile_room *room, size_t n) {
    for (size_t i = 0; i < n; i++)
        element_store(room->y.bytes, i, sizeof(double),
                      f64_bits(f32_from_bits(element_bits(SB_F32, room->x.bytes + 4 * i))));
    return room->y.bytes;
}

/* NULL unless each is a float. */
INLINE const char *narrowed(sb_tile_room *room, size_t n) {
    uint64_t changed = 0;
    for (size_t i = 0; i < n; i++) {
        const uint64_t bits = element_bits(SB_F64, room->x.bytes + 8 * i);
        const float x = (float)f64_from_bits(bits);
        element_store(room->y.bytes, i, sizeof x, f32_bits(x));
        changed |= f64_bits(x) ^ bits;
    }
    return changed ? NULL : room->y.bytes;
}

/* If it gives up in place, only absent terms have changed. */
static NOINLINE progress copy_terms(const sb_strip *s) {
    const sb_pass pass = copying_pass(s->plan, lines_are_columns(s->plan));
    const bool converts = pass.job.input != pass.job.result;
    const bool widens = converts && pass.job.input == SB_F32;
    const size_t most = tile_elements(&pass) >> widens;
    const size_t lines = lines_in_a_tile(s, pass.columns, most), terms = most / lines;
    sb_tile_room room;
    room.exact = true;
    for (size_t j = 0; j < s->count; j += lines) {
        for (size_t i = s->from; i < s->to; i += terms) {
            const sb_tile t =
                sb_copy_tile(&room, &pass, strip_at(s, j, 0), min_size(lines, s->count - j), i,
                             min_size(terms, s->to - i));
            if (!copy_is_faithful(&pass, &room, t.count * t.length)) return NOT_COPIED;
            const char *copy = !converts ? t.x
                               : widens  ? widened(&room, t.count * t.length)
                                         : narrowed(&room, t.count * t.length);
            if (!copy) return NOT_COPIED;
            if (t.count == s->count && t.length == s->to) {
                scan_copy(s, copy, t.stride, t.step);
                return SCANNED;
            }
            store_prefixes(s->plan, strip_at(s, j, i), copy, t.count, t.length, pass.columns);
        }
    }
    return IN_THE_OUTPUT;
}

bool sb_scan_copied(const sb_strip *s) {
    const sb_plan *plan = s->plan;
    const sb_job *job = &plan->job;
    const bool only_masked = job->masked && !plan->swap_x && job->input == job->result;
    if (s->carry || (!only_masked && term_at(plan, s->origin) == prefix_at(plan, s->origin)) ||
        (job->masked && job->has_initial && job->initial == format_of(job->result).sign))
        return false;
    const progress made = copy_terms(s);
    if (made == IN_THE_OUTPUT)
        scan_copy(s, prefix_at(plan, s->origin), plan_lane(plan)->out, plan_inner(plan)->out);
    return made != NOT_COPIED;
}
