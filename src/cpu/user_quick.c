#include "cpu/user_quick.h"

#include "arith/scaled_product.h"

enum {
    STRETCH = 1 << 13,            /* indices in one estimate, whose bound grows as their square */
    MOST_ROUGH_FACTORS = 1 << 21, /* beyond which a product of floats is seldom decided */
    PAUSE = 7                     /* launches that are not estimated, after one that was in vain */
};

typedef struct {
    user_estimate estimates[MOST_QUICK_RESULTS];
    outcome outcomes[MOST_QUICK_RESULTS];
} share;

INLINE bool is_in_range(double x) {
    return __builtin_fabs(x) >= 0x1p-900 && __builtin_fabs(x) <= 0x1p900;
}

/* Two normalised pairs multiply to within 2^-102, with or without FMA. */
static NOINLINE void merge(sb_op op, user_estimate *into, const user_estimate *from) {
    const user_estimate a = *into, b = *from;
    if (op == SB_SUM) {
        const estimate s =
            estimate_merge((estimate){a.hi, a.lo, a.error}, (estimate){b.hi, b.lo, b.error});
        *into = (user_estimate){s.hi, s.lo, s.error};
        return;
    }
    const vpair p = pair_mul_pair(fast_two_sum(a.hi, a.lo), fast_two_sum(b.hi, b.lo));
    const bool holds = is_in_range(a.hi) && is_in_range(b.hi) && is_in_range(p.hi);
    *into = (user_estimate){p.hi, p.lo, holds ? a.error + b.error + 0x1p-100 : __builtin_inf()};
}

/* False if one of them can no longer decide anything. */
static bool merge_estimates(const sb_quick_launch *launch, user_estimate *into,
                            const user_estimate *from) {
    for (size_t k = 0; k < launch->results; k++) {
        if (launch->result[k].is_folded) continue;
        merge(launch->result[k].op, &into[k], &from[k]);
        if (!__builtin_isfinite(into[k].hi + into[k].error)) return false;
    }
    return true;
}

INLINE void take_first(const user_module *module, const sb_quick_launch *launch, share *own,
                       int64_t from, int64_t to) {
    for (size_t k = 0; k < launch->results; k++) {
        const sb_user_result *r = &launch->result[k];
        if (r->is_folded) own->outcomes[k].total = fold_identity(r->op, r->type);
    }
    (module->estimate ? module->estimate : module->run)(
        launch->word, &(user_thread){.outcomes = own->outcomes, .estimates = own->estimates}, from,
        to);
}

typedef struct {
    const user_module *module;
    const sb_quick_launch *launch;
    share *shares;
    int64_t each; /* indices */
    atomic_bool has_failed;
} team;

static void work(void *context, size_t first, size_t last) {
    team *t = context;
    const sb_quick_launch *launch = t->launch;
    for (size_t member = first; member < last; member++) {
        share *own = &t->shares[member];
        user_estimate more[MOST_QUICK_RESULTS];
        int64_t at = launch->first + (int64_t)member * t->each;
        const int64_t end = at + t->each < launch->end ? at + t->each : launch->end;
        int64_t to = at + STRETCH < end ? at + STRETCH : end;
        take_first(t->module, launch, own, at, to);
        for (at = to; at < end && !t->has_failed; at = to) {
            to = at + STRETCH < end ? at + STRETCH : end;
            t->module->estimate(
                launch->word, &(user_thread){.outcomes = own->outcomes, .estimates = more}, at, to);
            if (!merge_estimates(launch, own->estimates, more)) t->has_failed = true;
        }
    }
}

static NOINLINE bool take_stretches(const user_module *module, const sb_quick_launch *launch,
                                    size_t threads, share *all) {
    const size_t n = (size_t)(launch->end - launch->first);
    for (const sb_user_result *r = launch->result; r < launch->result + launch->results; r++) {
        if (r->op == SB_PROD && r->type == SB_F32 && n > MOST_ROUGH_FACTORS) return false;
    }
    const size_t each = ((n - 1) / threads / MOST_LANES + 1) * MOST_LANES;
    threads = (n - 1) / each + 1;
    team t = {module, launch, threads > 1 ? malloc(threads * sizeof *all) : all, (int64_t)each,
              false};
    if (!t.shares) return false;
    if (threads == 1) return work(&t, 0, 1), !t.has_failed;
    sb_parallel_for(threads, threads, work, &t);
    bool holds = !t.has_failed;
    memcpy(all->estimates, t.shares->estimates, sizeof all->estimates);
    for (size_t member = 1; member < threads && holds; member++)
        holds = merge_estimates(launch, all->estimates, t.shares[member].estimates);
    for (size_t k = 0; k < launch->results; k++) {
        const sb_user_result *r = &launch->result[k];
        if (!r->is_folded) continue;
        uint64_t *total = &all->outcomes[k].total;
        *total = t.shares->outcomes[k].total;
        for (size_t member = 1; member < threads; member++)
            *total = fold_merge(r->op, r->type, *total, t.shares[member].outcomes[k].total);
    }
    free(t.shares);
    return holds;
}

/* Both ends of an interval round alike. The margin's other terms pay for higher orders in the
 * error, and for rounding those ends. A sum of -0 may have had no terms, and would then be +0. */
INLINE bool round_estimate(const sb_user_result *r, user_estimate *all, uint64_t *bits) {
    const bool to_float = r->type == SB_F32;
    if (r->updates) {
        const double initial = to_float ? *(const float *)r->to : *(const double *)r->to;
        merge(r->op, all, &(user_estimate){initial, 0, 0});
    }
    const user_estimate e = *all;
    const double size = __builtin_fabs(e.hi), low = __builtin_fabs(e.lo);
    if (e.error == 0) {
        const double value = to_float && low == 0 ? e.hi : round_pair(e.hi, e.lo, to_float);
        *bits = to_float ? f32_bits((float)value) : f64_bits(value);
        return size + low < 0x1p1023 && (r->updates || f64_bits(value) != F64_SIGN);
    }
    const double error = (r->op == SB_PROD ? size : 1) * (e.error * 0x1.1p0);
    if (to_float) {
        const double margin = error + 0x1p-51 * (size + low), value = e.hi + e.lo;
        *bits = f32_bits((float)(value + margin));
        return *bits == f32_bits((float)(value - margin)) && margin < 0x1p900;
    }
    const double margin = error + 0x1p-51 * low, value = e.hi + (e.lo + margin);
    *bits = f64_bits(value);
    return value == e.hi + (e.lo - margin) && size + margin < 0x1p1023;
}

INLINE bool give_results(const sb_quick_launch *launch, share *all) {
    uint64_t bits[MOST_QUICK_RESULTS];
    for (size_t k = 0; k < launch->results; k++) {
        const sb_user_result *r = &launch->result[k];
        if (!r->is_folded && !round_estimate(r, &all->estimates[k], &bits[k])) return false;
    }
    for (size_t k = 0; k < launch->results; k++) {
        const sb_user_result *r = &launch->result[k];
        element_store(r->to, 0, type_size(r->type),
                      r->is_folded ? fold_finish(r->op, r->type, all->outcomes[k].total, r->updates,
                                                 r->updates ? element_bits(r->type, r->to) : 0)
                                   : bits[k]);
    }
    return true;
}

bool sb_cpu_user_reduce(sb_user_module *built, const sb_quick_launch *launch, size_t threads) {
    const user_module *module = built->module;
    const int pause = atomic_load_explicit(&built->pause, memory_order_relaxed);
    share all;
    bool holds = !pause;
    if (holds && UNLIKELY(threads > 1 || launch->end - launch->first > STRETCH) &&
        module->estimate) {
        holds = take_stretches(module, launch, threads, &all);
    } else if (holds) {
        take_first(module, launch, &all, launch->first, launch->end);
    }
    if (LIKELY(holds && give_results(launch, &all))) return true;
    atomic_store_explicit(&built->pause, pause ? pause - 1 : PAUSE, memory_order_relaxed);
    return false;
}
