/* Prefix sums that round. Columns and short rows go a lane each for as long as they can. All else
 * goes line by line, where it lies or through dense copies. */
#include "cpu/bit_kernels.h"
#include "cpu/isa.h"
#include "cpu/mask.h"
#include "cpu/pack.h"
#include "cpu/strip.h"

#include <math.h>

enum { BUNDLE = 16 /* lines that are copied together */ };
enum { LANE_ROW_BYTES = 640 }; /* the most of rows that take a lane each */

INLINE sb_scan_mode mode_of(const sb_strip *s) {
    const sb_job *job = &s->plan->job;
    return (sb_scan_mode){job->input == SB_F32, job->result == SB_F32, job->skip_nan, s->exclusive};
}

/* False if the term is left out. */
INLINE bool read_term(const sb_plan *plan, sb_dim at, number *x) {
    const sb_type type = plan->job.input;
    uint64_t bits = element_bits(type, term_at(plan, at));
    if (plan->swap_x) {
        bits = __builtin_bswap64(bits) >> (64 - 8 * type_size(type));
        bits = element_bits(type, &bits);
    }
    *x = number_of(type, bits);
    if (plan->job.skip_nan && x->nan) return false;
    if (!plan->job.masked) return true;
    const sb_field mask = mask_of(plan);
    return field_bit(&mask, (size_t)at.mask);
}

/* The last term in a run of NaNs, or else of -0, that starts at i. */
INLINE size_t last_alike(const sb_strip *s, size_t line, size_t i, sb_type type) {
    const float_format f = format_of(type);
    const ptrdiff_t step = plan_inner(s->plan)->x * (ptrdiff_t)type_size(type);
    const char *x = term_at(s->plan, strip_at(s, line, i));
    const bool nans = element_bits(type, x) != f.sign;
    for (; i + 1 < s->to; i++) {
        const uint64_t next = element_bits(type, x += step);
        if (nans ? (next & ~f.sign) <= f.infinity : next != f.sign) break;
    }
    return i;
}

/* The prefixes of a line that are -0. */
typedef struct {
    size_t from, to;
} minus_zeros;

/* Reads up to the first term that is not -0, before anything is stored over it. */
INLINE minus_zeros find_minus_zeros(const sb_strip *s, size_t line, sb_carry *c) {
    minus_zeros z = {c->seen ? s->from : s->to, s->from};
    for (size_t i = s->from; i < s->to && !(c->seen & SEEN_OTHER_THAN_MINUS_ZERO); i++) {
        number x;
        if (read_term(s->plan, strip_at(s, line, i), &x)) {
            if (!c->seen) z.from = i + s->exclusive;
            c->seen |= seen_in(x) & ~SEEN_SPECIAL;
        }
        if (!(c->seen & SEEN_OTHER_THAN_MINUS_ZERO) && terms_are_plain(s->plan)) {
            i = s->plan->job.input == SB_F32 ? last_alike(s, line, i, SB_F32)
                                             : last_alike(s, line, i, SB_F64);
        }
        z.to = i + (s->exclusive || !(c->seen & SEEN_OTHER_THAN_MINUS_ZERO));
    }
    return z;
}

INLINE void store_minus_zeros(const sb_strip *s, size_t line, minus_zeros z) {
    const sb_type type = s->plan->job.result;
    for (size_t i = z.from; s->stores && i < z.to; i++)
        element_store(prefix_at(s->plan, strip_at(s, line, i)), 0, type_size(type),
                      format_of(type).sign);
}

static NOINLINE void add_up(sb_carry *c, const void *x, size_t n, sb_scan_mode mode) {
    sb_carry_unfold(c);
    sb_carry_add_to_rest(c, x, n, mode.from_f32, mode.skip_nan);
}

INLINE void scan_dense(const sb_strip *s, sb_carry *c, const void *x, void *out, size_t n) {
    s->stores ? cpu_kernels()->scan->run(c, x, out, n, mode_of(s)) : add_up(c, x, n, mode_of(s));
}

/* For integers that may not be doubles. */
static void scan_long_integers(const sb_strip *s, size_t line, size_t from, size_t n, void *out) {
    const sb_type type = s->plan->job.result;
    sb_carry *c = &s->carry[line];
    sb_carry_unfold(c);
    for (size_t i = 0; i < n + s->exclusive; i++) {
        number x;
        if (i >= s->exclusive && read_term(s->plan, strip_at(s, line, from + i - s->exclusive), &x))
            running_add(&c->rest, x, true);
        uint64_t bits = running_result(&c->rest, c->seen & SEEN_SPECIAL, format_of(type));
        if (i < n) element_store(out, i, type_size(type), bits);
    }
}

/* From n elements of each of `count` lines side by side to one line after another, or back. */
INLINE void transpose(void *to, const void *from, size_t count, size_t n, sb_type type) {
    sb_pack(to, n, from, count, 1, n, (ptrdiff_t)count, (sb_packing){type, false, false});
}

static NOINLINE void scan_copies(const sb_strip *s) {
    const sb_pass pass = copying_pass(s->plan, s->count > 1 && lines_are_columns(s->plan));
    const size_t size = type_size(pass.job.input), out_size = type_size(pass.job.result);
    _Alignas(64) char sums[ROOM_BYTES];
    sb_tile_room room;
    for (size_t i = s->from, n; i < s->to; i += n) {
        n = min_size(s->to - i, min_size(tile_elements(&pass), ROOM_BYTES / out_size) / s->count);
        room.exact = true;
        sb_copy_tile(&room, &pass, s->origin, s->count, i, n);
        if (pass.columns) transpose(room.y.bytes, room.x.bytes, s->count, n, pass.job.input);
        const char *terms = pass.columns ? room.y.bytes : room.x.bytes;
        for (size_t j = 0; j < s->count; j++) {
            char *out = sums + j * n * out_size;
            room.exact ? scan_dense(s, &s->carry[j], terms + j * n * size, out, n)
                       : scan_long_integers(s, j, i, n, out);
        }
        if (!s->stores) continue;
        if (pass.columns) transpose(room.x.bytes, sums, n, s->count, pass.job.result);
        store_prefixes(s->plan, strip_at(s, 0, i), pass.columns ? room.x.bytes : sums, s->count, n,
                       pass.columns);
    }
}

INLINE bool lines_are_dense(const sb_plan *plan) {
    return terms_are_plain(plan) && type_is_float(plan->job.input) && plan_inner(plan)->x == 1 &&
           plan_inner(plan)->out == 1;
}

/* Up to BUNDLE lines, which have carries. */
static void scan_bundle(const sb_strip *s) {
    const bool dense = lines_are_dense(s->plan);
    minus_zeros zeros[BUNDLE];
    for (size_t j = 0; j < s->count; j++) {
        sb_dim at = strip_at(s, j, s->from);
        zeros[j] = find_minus_zeros(s, j, &s->carry[j]);
        if (dense)
            scan_dense(s, &s->carry[j], term_at(s->plan, at), prefix_at(s->plan, at),
                       s->to - s->from);
    }
    if (!dense) scan_copies(s);
    for (size_t j = 0; j < s->count; j++)
        store_minus_zeros(s, j, zeros[j]);
}

INLINE sb_strip lines_of(const sb_strip *s, size_t first, size_t count, sb_carry *room) {
    sb_strip some = *s;
    some.origin = strip_at(s, first, 0);
    some.count = count;
    some.carry = s->carry ? s->carry + first : room;
    return some;
}

static void scan_by_lines(const sb_strip *s) {
    sb_carry room[BUNDLE];
    size_t most = lines_are_columns(s->plan) || s->to - s->from < SHORT_RUN ? BUNDLE : 1;
    for (size_t first = 0; first < s->count; first += most) {
        sb_strip some = lines_of(s, first, min_size(most, s->count - first), room);
        for (size_t j = 0; !s->carry && j < some.count; j++)
            carry_start(&room[j], &s->plan->job);
        scan_bundle(&some);
    }
}

/* False if two doubles do not hold the carry. */
INLINE bool carry_to_lane(sb_scan_lanes *lines, size_t j, const sb_carry *c) {
    lines->hi[j] = c->seen & SEEN_OTHER_THAN_MINUS_ZERO ? c->hi + 0.0 : -0.0;
    lines->lo[j] = c->lo;
    lines->any[j] = c->seen ? UINT64_MAX : 0;
    return c->slack == 0 && !(c->seen & SEEN_SPECIAL);
}

INLINE void carry_from_lane(sb_carry *c, const sb_scan_lanes *lines, size_t j) {
    carry_clear(c);
    c->hi = lines->hi[j];
    c->lo = lines->lo[j];
    if (lines->any[j]) c->seen = seen_in(number_of(SB_F64, f64_bits(c->hi)));
    c->seen |= special_flag(number_of(SB_F64, f64_bits(lines->special[j])));
}

/* Finishes the lines that lanes have not, taking those that stopped together as a bundle. */
static NOINLINE void take_over(const sb_strip *s, const sb_scan_lanes *lines) {
    sb_carry room[BUNDLE];
    for (size_t first = 0, count; first < s->count; first += count) {
        for (count = 1; count < BUNDLE && first + count < s->count; count++) {
            if (lines->done[first + count] != lines->done[first]) break;
        }
        sb_strip some = lines_of(s, first, count, room);
        some.from += lines->done[first];
        if (some.from == some.to && !s->carry) continue;
        for (size_t j = 0; j < count; j++) {
            if (some.from > s->from) carry_from_lane(&some.carry[j], lines, first + j);
            if (some.from == s->from && !s->carry) carry_start(&some.carry[j], &s->plan->job);
        }
        if (some.from < some.to) scan_bundle(&some);
    }
}

/* False if they cannot even start. */
static NOINLINE bool scan_in_lanes(const sb_strip *s) {
    sb_scan_lanes lines;
    sb_carry start;
    carry_start(&start, &s->plan->job);
    for (size_t j = 0; j < (s->carry ? s->count + LANES_ROOM - LANES_WIDTH : 1); j++) {
        if (!carry_to_lane(&lines, j, s->carry ? &s->carry[min_size(j, s->count - 1)] : &start))
            return false;
    }
    sb_tile tile = strip_tile(s);
    if (s->plan->job.masked) tile.mask = tile_mask_of(s->plan, strip_at(s, 0, s->from).mask);
    bool all_done =
        cpu_kernels()->scan->lanes(&lines, !s->carry, &tile, strip_output(s, s->from), mode_of(s));
    if (!all_done || s->carry) take_over(s, &lines);
    return true;
}

void sb_scan_floats(const sb_strip *s) {
    const sb_plan *plan = s->plan;
    const bool suits_lanes =
        s->count > 1 && (lines_are_columns(plan) ||
                         (s->to - s->from) * type_size(plan->job.result) <= LANE_ROW_BYTES);
    const bool readable =
        plan->job.input == plan->job.result && terms_are_native(plan) &&
        (!plan->job.masked || (mask_suits_columns(plan) && plan_lane(plan)->out == 1));
    if (!suits_lanes || !(readable ? scan_in_lanes(s) : sb_scan_copied(s))) scan_by_lines(s);
}
