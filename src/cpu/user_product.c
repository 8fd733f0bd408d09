#include "cpu/user_product.h"

#include "arith/scaled_product.h"
#include "cpu/choice.h"

_Static_assert(sizeof(scaled_product) <= sizeof((user_list *)0)->book, "user_list has no room");

static scaled_product estimate_of(const user_list *list) {
    scaled_product s = scaled_one();
    if (list->stage == LIST_ESTIMATED) memcpy(&s, list->book, sizeof s);
    return s;
}

static void keep_estimate(user_list *list, scaled_product s, uint64_t more_factors) {
    memcpy(list->book, &s, sizeof s);
    list->stage = LIST_ESTIMATED, list->terms += more_factors;
}

static sb_job job_of(const user_list *list, sb_type result) {
    return (sb_job){
        .op = SB_PROD, .input = list->type, .result = result, .length = list->terms + list->used};
}

static sb_tile tile_of(const user_list *list) {
    return (sb_tile){.x = list->x, .count = 1, .length = list->used, .step = 1};
}

/* Factors whose exponents come to this much each would only leave the range of the quick way. */
enum { WILD_EXPONENT = 32 };

/* Leaves the product of all the factors so far as result 0. */
static void estimate_in(sb_panel *panel, const sb_job *job, const user_list *list) {
    const scaled_product s = estimate_of(list);
    const bool is_wild = abs_stride((ptrdiff_t)s.exponent) > WILD_EXPONENT * list->terms;
    const sb_reducer *reducer =
        is_wild ? cpu_kernels()->careful_product : cpu_kernels()->product_estimate;
    const sb_tile tile = tile_of(list);
    reducer->start(panel, job, 1);
    panel->scaled.hi[0] = s.hi, panel->scaled.lo[0] = s.lo, panel->scaled.sign[0] = s.sign;
    panel->scaled.exponent[0] = s.exponent, panel->scaled.specials[0] = s.specials;
    if (list->used && !(s.specials & FACTOR_NAN)) reducer->add(panel, job, &tile);
}

static NOINLINE void drain_to_estimate(user_list *list) {
    const sb_job job = job_of(list, list->type);
    sb_panel p;
    estimate_in(&p, &job, list);
    keep_estimate(list,
                  (scaled_product){p.scaled.hi[0], p.scaled.lo[0], p.scaled.exponent[0],
                                   p.scaled.sign[0], p.scaled.specials[0]},
                  list->used);
}

void sb_user_product_drain(user_list *list, bool estimates) {
    if (estimates) {
        drain_to_estimate(list);
    } else {
        cpu_kernels()->multiply(&list->total->product, list->x, list->used, list->type == SB_F32,
                                false);
        list->stage = LIST_DRAINED;
    }
    list->used = 0;
}

static NOINLINE size_t round_in_panel(const sb_job *job, const user_list *list, void *out) {
    sb_panel panel;
    estimate_in(&panel, job, list);
    return cpu_kernels()->product_estimate->finish(&panel, job, 1, out, &(uint16_t){0});
}

bool sb_user_product_round(const user_list *list, sb_type type, bool has_initial, uint64_t *bits) {
    if (list->stage != LIST_WHOLE && list->stage != LIST_ESTIMATED) return false;
    sb_job job = job_of(list, type);
    job.has_initial = has_initial, job.initial = *bits;
    const sb_reducer *reducer = first_reducer(&job, list->used > 0 && list->terms == 0);
    const sb_tile tile = tile_of(list);
    uint64_t result;
    if (reducer->at_once ? reducer->at_once(&job, &tile, &result, &(uint16_t){0})
                         : round_in_panel(&job, list, &result))
        return false;
    *bits = element_bits(type, &result);
    return true;
}

void sb_user_product_merge(user_list *into, const user_list *from) {
    if (from->stage == LIST_ESTIMATED)
        keep_estimate(into, scaled_merge(estimate_of(into), estimate_of(from)), from->terms);
    if (from->stage == LIST_COMPLETE) limbs_merge(&into->total->product, from->total->product);
}
