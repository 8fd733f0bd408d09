/* Shares the results of a reduction among threads, and retries those that a reducer leaves
 * undecided. */
#include "cpu/reduce.h"

#include "arith/digits.h"
#include "base/error.h"
#include "cpu/choice.h"
#include "cpu/feed.h"
#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/mask.h"
#include "cpu/pack.h"
#include "cpu/threads.h"

#include <stdlib.h>

enum { WIDEST_GAP = 3 }; /* between undecided results that are retried together */

/* Only folds are wider, and they leave nothing undecided. Sizing buffers by this keeps the longest
 * chain of retries within the stack that the contract allows. */
enum { WIDEST_BUFFER = ARG_WIDTH };

static size_t input_bytes(const sb_plan *plan, size_t results) {
    size_t bytes, each = type_size(plan->job.input) * (plan->y ? 2 : 1);
    return __builtin_mul_overflow(results * plan->job.length, each, &bytes) ? SIZE_MAX : bytes;
}

INLINE sb_dim origin_after(const sb_plan *plan, sb_dim origin, size_t results) {
    return dim_advance(origin, *plan_lane(plan), (ptrdiff_t)results);
}

static NOINLINE size_t attempt_in_panel(const sb_pass *pass, sb_dim origin, size_t count,
                                        bool may_share, void *out, uint16_t *undecided) {
    sb_panel panel;
    if (sb_pass_feed(pass, &panel, origin, count,
                     may_share ? threads_for(input_bytes(pass->plan, count)) : 1)) {
        return pass->counted ? sb_mask_finish(pass, &panel, origin, count, out, undecided)
                             : pass->reducer->finish(&panel, &pass->job, count, out, undecided);
    }
    for (size_t j = 0; j < count; j++)
        undecided[j] = (uint16_t)j;
    return count;
}

/* Stores `count` results densely, and lists those that are not final. */
static size_t attempt(const sb_pass *pass, sb_dim origin, size_t count, bool may_share, void *out,
                      uint16_t *undecided) {
    if (!pass->reducer->at_once)
        return attempt_in_panel(pass, origin, count, may_share, out, undecided);
    if (pass->packed) return sb_mask_at_once(pass, origin, count, out, undecided);
    sb_tile tile = sb_pass_tile(pass, origin, count);
    return pass->reducer->at_once(&pass->job, &tile, out, undecided);
}

static sb_status settle(const sb_pass *tried, sb_dim origin, bool may_share, char *out,
                        const uint16_t *undecided, size_t left);

/* Stores up to pass->width results densely. */
static sb_status solve(const sb_pass *pass, sb_dim origin, size_t count, bool may_share,
                       void *out) {
    uint16_t undecided[WIDEST_BUFFER];
    size_t left = attempt(pass, origin, count, may_share, out, undecided);
    return left ? settle(pass, origin, may_share, out, undecided, left) : SB_OK;
}

/* Ends at the latest when there are as many limbs as factors, since then nothing is lost. */
static sb_status solve_big_product(sb_pass *pass, sb_dim origin, void *out) {
    uint16_t undecided[1];
    size_t left = 1;
    for (pass->job.limbs = (size_t)4 * SB_PRODUCT_LIMBS; left > 0; pass->job.limbs *= 4) {
        pass->job.limb = calloc(pass->job.limbs, sizeof(uint64_t));
        if (!pass->job.limb) {
            element_store(out, 0, type_size(pass->job.result), format_of(pass->job.result).nan);
            return SB_ERR_MEMORY;
        }
        left = attempt(pass, origin, 1, false, out, undecided);
        free(pass->job.limb);
    }
    return SB_OK;
}

/* Gives the `left` results that a reducer listed to the next one, taking neighbours together. */
static NOINLINE sb_status settle(const sb_pass *tried, sb_dim origin, bool may_share, char *out,
                                 const uint16_t *undecided, size_t left) {
    const sb_plan *plan = tried->plan;
    if (op_is_arg(plan->job.op)) return SB_ERR_EMPTY;
    sb_pass pass;
    prepare_next_pass(&pass, tried);
    sb_status status = SB_OK;
    /* Lanes that would stand idle may as well repeat the results in a gap. */
    const bool in_lanes =
        pass.reducer->takes_columns && (pass.columns || plan->job.length <= SHORT_RUN / 2);
    for (size_t k = 0; k < left;) {
        size_t from = undecided[k++], count = 1;
        for (; k < left &&
               undecided[k] - from < min_size(pass.width, count + (in_lanes ? WIDEST_GAP : 0) + 1);
             k++)
            count = undecided[k] - from + 1;
        sb_dim first = origin_after(plan, origin, from);
        char *place = out + from * type_size(plan->job.result);
        sb_status solved = pass.reducer == &sb_big_product
                               ? solve_big_product(&pass, first, place)
                               : solve(&pass, first, count, may_share, place);
        if (solved != SB_OK) status = solved;
    }
    return status;
}

static NOINLINE sb_status solve_strided(const sb_pass *pass, sb_dim origin, size_t count,
                                        bool may_share, void *out, ptrdiff_t step) {
    uint64_t dense[WIDEST_BUFFER];
    sb_status status = solve(pass, origin, count, may_share, dense);
    sb_unpack(out, step, dense, count, type_size(pass->job.result));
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
    size_t lane = plan_lane(plan)->n;
    ptrdiff_t step = plan_lane(plan)->out;
    size_t width = step == 1 ? r->pass.width : min_size(r->pass.width, WIDEST_BUFFER);
    for (size_t count; from < to; from += count) {
        count = min_size(width, to - from);
        if (plan->kept_dims > 1) count = min_size(count, lane - from % lane);
        sb_dim origin = dims_locate(plan->kept, plan->kept_dims, from);
        char *out = plan->out + origin.out * (ptrdiff_t)type_size(plan->job.result);
        sb_status status = step == 1 || count == 1
                               ? solve(&r->pass, origin, count, r->share_panels, out)
                               : solve_strided(&r->pass, origin, count, r->share_panels, out, step);
        if (status != SB_OK) r->status = status;
    }
}

static sb_status explain(sb_status status, const sb_job *job) {
    if (status == SB_OK) return status;
    if (status == SB_ERR_MEMORY)
        return FAIL(status, "out of memory while settling a product very near a tie");
    return FAIL(status, "%s of nothing but %s has no index",
                job->op == SB_ARGMIN ? "argmin" : "argmax",
                !job->masked    ? "skipped NaNs"
                : job->skip_nan ? "masked elements and skipped NaNs"
                                : "masked elements");
}

sb_status sb_cpu_reduce(const sb_plan *plan) {
    reduction r;
    atomic_init(&r.status, SB_OK);
    prepare_first_pass(&r.pass, plan);

    /* Results are shared out if there are enough to go round evenly, and for columns, enough that
     * each thread reads long stretches of each row; or if a panel is too small to split. */
    size_t threads = threads_for(input_bytes(plan, plan->outputs));
    size_t panel = min_size(r.pass.width, plan_lane(plan)->n);
    r.share_panels = !r.pass.reducer->at_once &&
                     plan->outputs < threads * (r.pass.columns ? max_size(panel, 8) : 8) &&
                     threads_for(input_bytes(plan, panel)) >= min_size(threads, plan->outputs);
    float_env saved = float_env_enter();
    if (threads == 1 || r.share_panels) {
        reduce_results(&r, 0, plan->outputs);
    } else {
        sb_parallel_for(threads, plan->outputs, reduce_results, &r);
    }
    float_env_leave(saved);
    return explain(r.status, &plan->job);
}

/* The general way, from the start or after the reducer that was `tried`. */
static NOINLINE sb_status plan_array(const sb_job *job, const void *x, const void *y, void *out,
                                     const sb_reducer *tried) {
    sb_plan plan;
    plan_for_array(&plan, *job, x, y, out);
    if (!tried) return sb_cpu_reduce(&plan);
    return explain(settle(&(sb_pass){.plan = &plan, .reducer = tried}, (sb_dim){0}, false, out,
                          &(uint16_t){0}, 1),
                   job);
}

static NOINLINE size_t through_panel(const sb_reducer *reducer, const sb_job *job,
                                     const sb_tile *tile, void *out, uint16_t *undecided) {
    sb_panel panel;
    reducer->start(&panel, job, 1);
    reducer->add(&panel, job, tile);
    return reducer->finish(&panel, job, 1, out, undecided);
}

/* It needs no sums, whose rounding is most of a short call. */
static NOINLINE sb_status moment_of_one(const sb_job *job, const void *x, void *out) {
    const float_format f = format_of(job->result);
    number term = number_of(job->input, element_bits(job->input, x));
    term.negative = false;
    const uint64_t norm = term.nan && job->skip_nan ? 0 : number_round(f, term);
    const uint64_t spread = term.nan || term.infinite || job->ddof > 0 ? f.nan : 0;
    element_store(out, 0, type_size(job->result), job->op == SB_NORM ? norm : spread);
    return SB_OK;
}

/* What sb_cpu_reduce would do on one thread, without the planning that would dwarf a short array.
 */
sb_status sb_cpu_reduce_array(const sb_job *job, const void *x, const void *y, void *out) {
    if (UNLIKELY(job->length == 1) && op_is_moment(job->op) && !job->has_initial)
        return moment_of_one(job, x, out);
    size_t bytes = job->length * type_size(job->input) * (y ? 2 : 1);
    const sb_reducer *reducer = reducer_for_array(job);
    if (bytes == 0 || threads_for(bytes) > 1 || !reducer) return plan_array(job, x, y, out, NULL);
    const sb_tile tile = tile_of_run(x, y, job->length);
    uint16_t undecided[1];
    float_env saved = float_env_enter();
    size_t left = reducer->at_once ? reducer->at_once(job, &tile, out, undecided)
                                   : through_panel(reducer, job, &tile, out, undecided);
    sb_status status = left ? plan_array(job, x, y, out, reducer) : SB_OK;
    float_env_leave(saved);
    return status;
}

sb_status sb_cpu_search_transposed(const sb_job *job, const void *x, size_t rows, size_t columns,
                                   void *out) {
    const sb_tile tile = {x,           NULL,          1,
                          job->length, .step = 1,     .index_step = (int64_t)columns,
                          .row = rows, .row_index = 1};
    float_env saved = float_env_enter();
    size_t left = through_panel(first_reducer(job, true), job, &tile, out, &(uint16_t){0});
    float_env_leave(saved);
    return explain(left ? SB_ERR_EMPTY : SB_OK, job);
}

void sb_cpu_accumulate_array(sb_acc *acc, sb_type type, const void *x, const void *y, size_t n,
                             bool skip_nan) {
    if (threads_for(n * type_size(type) * (y ? 2 : 1)) > 1) {
        sb_plan plan;
        plan_for_array(&plan,
                       (sb_job){.op = SB_SUM, .input = type, .skip_nan = skip_nan, .length = n}, x,
                       y, NULL);
        sb_cpu_accumulate(&plan, acc);
        return;
    }
    float_env saved = float_env_enter();
    cpu_kernels()->exact_add[type](acc, x, y, n, skip_nan);
    float_env_leave(saved);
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
        sb_exact_drop_fillers(&panel, &pass.job, 0);
        digits_merge(acc, &panel.acc[0]);
    }
    float_env_leave(saved);
}

sb_product sb_cpu_product_state(const sb_plan *plan) {
    sb_pass pass;
    sb_panel panel;
    sb_pass_prepare(&pass, plan, &sb_wide_product, false);
    float_env saved = float_env_enter();
    sb_pass_feed(&pass, &panel, (sb_dim){0}, 1, threads_for(input_bytes(plan, 1)));
    float_env_leave(saved);
    return panel.product[0];
}
