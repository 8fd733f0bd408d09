/* Chooses a reducer, shares the results among threads, and retries those that it leaves undecided.
 */
#include "cpu/reduce.h"

#include "arith/digits.h"
#include "base/error.h"
#include "cpu/feed.h"
#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/pack.h"
#include "cpu/threads.h"

#include <stdlib.h>

/* Integer sums of this many terms repay an accumulator each; shorter ones are tried as doubles. */
enum { LONG_INTEGER_SUM = 256 };

INLINE bool rounds(const sb_job *job) {
    return type_is_float(job->result) && job->op != SB_MIN && job->op != SB_MAX;
}

INLINE const sb_reducer *first_reducer(const sb_job *job) {
    const sb_kernels *k = cpu_kernels();
    if (rounds(job)) return job->op == SB_PROD ? k->product_estimate : k->sum_estimate;
    switch (job->op) {
    case SB_SUM: return k->wrapped_sum[job->input];
    case SB_DOT: return k->wrapped_dot[job->input];
    case SB_PROD: return k->wrapped_product[job->input];
    case SB_MIN:
    case SB_MAX: return k->minimum[job->input];
    case SB_ARGMIN:
    case SB_ARGMAX: return k->argmin[job->input];
    case SB_AND:
    case SB_OR: return k->bit_or[job->input];
    case SB_XOR: return k->bit_xor[job->input];
    default: return k->test[job->input];
    }
}

static size_t input_bytes(const sb_plan *plan, size_t results) {
    size_t bytes, each = type_size(plan->job.input) * (plan->y ? 2 : 1);
    return __builtin_mul_overflow(results * plan->job.length, each, &bytes) ? SIZE_MAX : bytes;
}

INLINE sb_dim origin_after(const sb_plan *plan, sb_dim origin, size_t results) {
    const sb_dim *lane = &plan->kept[plan->kept_dims - 1];
    ptrdiff_t j = (ptrdiff_t)results;
    return (sb_dim){0, origin.x + j * lane->x, origin.y + j * lane->y, origin.out + j * lane->out};
}

static NOINLINE size_t finish_strided(const sb_pass *pass, sb_panel *panel, size_t count, char *out,
                                      ptrdiff_t step, uint16_t *undecided) {
    uint64_t dense[FOLD_WIDTH];
    size_t left = pass->reducer->finish(panel, &pass->job, count, dense, undecided);
    sb_unpack(out, step, dense, count, type_size(pass->job.result));
    return left;
}

/* Stores one panel of results, and lists those that are not final. */
static NOINLINE size_t attempt(const sb_pass *pass, sb_dim origin, size_t count, bool may_share,
                               uint16_t *undecided) {
    const sb_plan *plan = pass->plan;
    sb_panel panel;
    if (!sb_pass_feed(pass, &panel, origin, count,
                      may_share ? threads_for(input_bytes(plan, count)) : 1)) {
        for (size_t j = 0; j < count; j++)
            undecided[j] = (uint16_t)j;
        return count;
    }
    char *out = plan->out + origin.out * (ptrdiff_t)type_size(plan->job.result);
    ptrdiff_t step = plan->kept[plan->kept_dims - 1].out;
    if (step != 1 && count > 1) return finish_strided(pass, &panel, count, out, step, undecided);
    return pass->reducer->finish(&panel, &pass->job, count, out, undecided);
}

/* Ends at the latest when there are as many limbs as factors, since then nothing is lost. */
static sb_status settle_product(const sb_plan *plan, sb_dim origin) {
    sb_pass pass;
    sb_pass_prepare(&pass, plan, &sb_big_product, false);
    uint16_t undecided[1];
    size_t left = 1;
    for (pass.job.limbs = (size_t)4 * SB_PRODUCT_LIMBS; left > 0; pass.job.limbs *= 4) {
        pass.job.limb = calloc(pass.job.limbs, sizeof(uint64_t));
        if (!pass.job.limb) {
            size_t size = type_size(plan->job.result);
            element_store(plan->out + origin.out * (ptrdiff_t)size, 0, size,
                          format_of(plan->job.result).nan);
            return SB_ERR_MEMORY;
        }
        left = attempt(&pass, origin, 1, false, undecided);
        free(pass.job.limb);
    }
    return SB_OK;
}

/* Redoes the `left` results that the first reducer listed, taking neighbours together. */
static NOINLINE sb_status settle(const sb_plan *plan, sb_dim origin, const uint16_t *undecided,
                                 size_t left, bool may_share) {
    if (op_is_arg(plan->job.op)) return SB_ERR_EMPTY;
    sb_pass pass;
    sb_pass_prepare(&pass, plan, plan->job.op == SB_PROD ? &sb_wide_product : &sb_exact_sum, false);
    sb_status status = SB_OK;
    for (size_t k = 0, count; k < left; k += count) {
        for (count = 1; count < pass.width && k + count < left; count++) {
            if (undecided[k + count] != undecided[k] + count) break;
        }
        sb_dim first = origin_after(plan, origin, undecided[k]);
        uint16_t still[EXACT_WIDTH];
        size_t still_left = attempt(&pass, first, count, may_share, still);
        for (size_t j = 0; j < still_left; j++) {
            if (settle_product(plan, origin_after(plan, first, still[j])) != SB_OK)
                status = SB_ERR_MEMORY;
        }
    }
    return status;
}

typedef struct {
    sb_pass pass;
    bool share_panels; /* threads split the terms of each panel, rather than the results */
    _Atomic sb_status status;
} reduction;

/* Results `from` to `to` - 1, counted in C order over the kept axes. */
static void reduce_results(void *context, size_t from, size_t to) {
    reduction *r = context;
    const sb_plan *plan = r->pass.plan;
    size_t lane = plan->kept[plan->kept_dims - 1].n;
    for (size_t count; from < to; from += count) {
        count =
            min_size(r->pass.width,
                     plan->kept_dims == 1 ? to - from : min_size(to - from, lane - from % lane));
        sb_dim origin = dims_locate(plan->kept, plan->kept_dims, from);
        uint16_t undecided[FOLD_WIDTH];
        size_t left = attempt(&r->pass, origin, count, r->share_panels, undecided);
        sb_status status = left ? settle(plan, origin, undecided, left, r->share_panels) : SB_OK;
        if (status != SB_OK) r->status = status;
    }
}

static sb_status explain(sb_status status, const sb_job *job) {
    if (status == SB_OK) return status;
    if (status == SB_ERR_MEMORY)
        return FAIL(status, "out of memory while settling a product very near a tie");
    return FAIL(status, "%s of nothing but skipped NaNs has no index",
                job->op == SB_ARGMIN ? "argmin" : "argmax");
}

sb_status sb_cpu_reduce(const sb_plan *plan) {
    const sb_job *job = &plan->job;
    reduction r = {.status = SB_OK};
    bool to_doubles = rounds(job) && !type_is_float(job->input);
    bool long_runs =
        job->length >= LONG_INTEGER_SUM && plan->reduced[plan->reduced_dims - 1].x == 1;
    if (to_doubles && job->op != SB_PROD && long_runs) {
        sb_pass_prepare(&r.pass, plan, &sb_exact_sum, false);
    } else {
        sb_pass_prepare(&r.pass, plan, first_reducer(job), to_doubles);
    }

    /* Results are shared out if there are enough to go round evenly, and for columns, enough that
     * each thread reads long stretches of each row; or if a panel is too small to split. */
    size_t threads = threads_for(input_bytes(plan, plan->outputs));
    size_t panel = min_size(r.pass.width, plan->kept[plan->kept_dims - 1].n);
    r.share_panels = plan->outputs < threads * (r.pass.columns ? max_size(panel, 8) : 8) &&
                     threads_for(input_bytes(plan, panel)) >= min_size(threads, plan->outputs);
    float_env saved = float_env_enter();
    if (threads == 1 || r.share_panels) {
        reduce_results(&r, 0, plan->outputs);
    } else {
        sb_parallel_for(threads, plan->outputs, reduce_results, &r);
    }
    float_env_leave(saved);
    return explain(r.status, job);
}

static NOINLINE sb_status finish_array(const sb_job *job, const void *x, const void *y, void *out,
                                       bool tried) {
    static const uint16_t first = 0;
    sb_plan plan;
    plan_for_array(&plan, *job, x, y, out);
    return tried ? explain(settle(&plan, (sb_dim){0}, &first, 1, false), job)
                 : sb_cpu_reduce(&plan);
}

/* What sb_cpu_reduce would do on one thread, without the planning that would dwarf a short array.
 */
sb_status sb_cpu_reduce_array(const sb_job *job, const void *x, const void *y, void *out) {
    size_t bytes = job->length * type_size(job->input) * (y ? 2 : 1);
    if (bytes == 0 || threads_for(bytes) > 1 || (rounds(job) && !type_is_float(job->input))) {
        return finish_array(job, x, y, out, false);
    }
    const sb_reducer *reducer = first_reducer(job);
    sb_tile tile = {x, y, 1, job->length, 0, 1, 0, 1};
    sb_panel panel;
    uint16_t undecided[1];
    float_env saved = float_env_enter();
    reducer->start(&panel, job, 1);
    reducer->add(&panel, job, &tile);
    sb_status status = reducer->finish(&panel, job, 1, out, undecided)
                           ? finish_array(job, x, y, out, true)
                           : SB_OK;
    float_env_leave(saved);
    return status;
}

void sb_cpu_accumulate(const sb_plan *plan, sb_acc *acc) {
    sb_pass pass;
    sb_pass_prepare(&pass, plan, &sb_exact_sum, false);
    size_t threads = threads_for(input_bytes(plan, 1));
    float_env saved = float_env_enter();
    if (threads == 1 && !pass.packed && plan->reduced_dims == 1) {
        cpu_kernels()->exact_add[plan->job.input](acc, plan->x, plan->y, plan->job.length,
                                                  plan->job.skip_nan);
    } else {
        sb_panel panel;
        sb_pass_feed(&pass, &panel, (sb_dim){0}, 1, threads);
        digits_merge(acc, &panel.acc[0]);
    }
    float_env_leave(saved);
}

sb_product sb_cpu_product_state(const sb_plan *plan) {
    sb_pass pass;
    sb_panel panel;
    sb_pass_prepare(&pass, plan, &sb_wide_product, false);
    sb_pass_feed(&pass, &panel, (sb_dim){0}, 1, threads_for(input_bytes(plan, 1)));
    return panel.product[0];
}
