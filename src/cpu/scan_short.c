/* Prefix sums of a line so short that setting lanes up would take most of the time. If the sums of
 * heads and of tails are exact (arith/presum.h), adding them is the one rounding. */
#include "arith/running.h"
#include "cpu/bit_kernels.h"
#include "cpu/few_terms.h"
#include "cpu/float_env.h"
#include "cpu/mask.h"
#include "cpu/scan.h"

INLINE uint64_t term_of(sb_short_line l, size_t i, sb_type type) {
    uint64_t bits =
        element_bits(type, (const char *)l.x + (ptrdiff_t)(i * type_size(type)) * l.step);
    return type == SB_F32 ? f64_bits(f32_from_bits(bits)) : bits;
}

INLINE void store_prefix(sb_short_line l, size_t i, size_t size, uint64_t bits) {
    element_store((char *)l.out + (ptrdiff_t)(i * size) * l.out_step, 0, size, bits);
}

INLINE bool scan_integers(sb_short_line l, sb_type type) {
    uint64_t sum = 0;
    for (size_t i = 0; i < l.n; i++)
        store_prefix(l, i, 8, sum += term_of(l, i, type));
    return true;
}

INLINE bool scan_floats(sb_short_line l, sb_type type) {
    presum_range range = presum_range_empty();
    for (size_t i = 0; i < l.n; i++)
        range = presum_range_add(range, term_of(l, i, type));
    if (!presum_range_is_exact(range, l.n) || term_of(l, 0, type) == F64_SIGN) return false;
    double heads = 0, tails = 0;
    for (size_t i = 0; i < l.n; i++) {
        double x = f64_from_bits(term_of(l, i, type)), head = type == SB_F32 ? x : presum_head(x);
        heads += head, tails += x - head;
        store_prefix(l, i, type_size(type),
                     type == SB_F32 ? f32_bits((float)heads) : f64_bits(heads + tails));
    }
    return true;
}

/* Up to this many terms of any kind go sooner one by one. */
enum { FEW_TERMS = 12 };

static NOINLINE void scan_one_by_one(const sb_short_line *line) {
    const sb_short_line l = *line;
    running_sum sum;
    uint32_t seen = 0;
    running_clear(&sum);
    for (size_t i = 0; i < l.n; i++) {
        number x =
            number_of(SB_F64, l.type == SB_F32 ? term_of(l, i, SB_F32) : term_of(l, i, SB_F64));
        seen |= seen_in(x);
        running_add(&sum, x, false); /* once a term is not finite, the sum is not read */
        l.type == SB_F32 ? store_prefix(l, i, 4, running_result(&sum, seen, format_of(SB_F32)))
                         : store_prefix(l, i, 8, running_result(&sum, seen, format_of(SB_F64)));
    }
}

static NOINLINE bool scan_either(const sb_short_line *line) {
    if (line->type == SB_F32 ? scan_floats(*line, SB_F32) : scan_floats(*line, SB_F64)) return true;
    if (line->n > FEW_TERMS) return false;
    scan_one_by_one(line);
    return true;
}

bool sb_cpu_scan_short(const sb_short_line *line) {
    switch (line->type) {
#define CASE(t, T, id, ...) \
    case id: return scan_integers(*line, id);
        SB_INTEGER_TYPES(CASE)
    default: break;
    }
    float_env saved = float_env_enter();
    bool done = scan_either(line);
    float_env_leave(saved);
    return done;
}

/* Absent terms become +0. False at a -0, since a sum of only those could tell the difference. */
INLINE bool fill_gaps(void *to, sb_short_line l, const sb_plan *plan, size_t size) {
    const sb_field mask = plan->job.masked ? mask_of(plan) : (sb_field){0};
    const size_t first = (size_t)plan->first.mask, step = (size_t)plan_inner(plan)->mask;
    const bool floats = type_is_float(l.type), masked = plan->job.masked;
    const float_format f = format_of(size == 4 ? SB_F32 : SB_F64);
    const uint64_t most = plan->job.skip_nan ? f.infinity : UINT64_MAX;
    for (size_t i = 0; i < l.n; i++) {
        const uint64_t bits = term_of(l, i, unsigned_of_size(size));
        if (UNLIKELY(floats && bits == f.sign)) return false;
        const bool present =
            ((bits & ~f.sign) <= most) & (!masked || field_bit(&mask, first + i * step));
        element_store(to, i, size, bits & -(uint64_t)present);
    }
    return true;
}

bool sb_cpu_scan_short_with_gaps(const sb_short_line *line, const sb_plan *plan) {
    uint64_t copy[SHORT_LINE];
    WITH_SIZE(size, type_size(line->type), if (!fill_gaps(copy, *line, plan, size)) return false)
    return sb_cpu_scan_short(
        &(sb_short_line){line->type, line->n, copy, line->out, 1, line->out_step});
}
