/* Which reducer takes a job first, and which takes the results that another leaves undecided. */
#ifndef SB_CPU_CHOICE_H
#define SB_CPU_CHOICE_H

#include "cpu/bit_kernels.h"
#include "cpu/isa.h"
#include "cpu/pass.h"

/* Integer sums of this many terms repay an accumulator each; shorter ones are tried as doubles. */
enum { LONG_INTEGER_SUM = 256 };

/* Reading more rows than this side by side is too much for the cache, unless the table is small. */
enum { TALLEST_BAND = 16, SMALL_TABLE_BYTES = 1 << 16 };
enum { TALLEST_MOMENTS = 96 }; /* their panel costs more than the cache does */

/* For table_moments. A narrower table is better folded, and pairs very often tie. Gaps leave many
 * pairs and lone terms in a low one. */
enum { NARROWEST_TABLE = 16, LOWEST_TABLE = 3, LOWEST_WITH_GAPS = 10 };

/* The most terms of columns for careful_sum, which reads each group of them from top to bottom. */
enum { TALLEST_CAREFUL = 4096 };

/* The most terms, along several axes, that are worth copying to one tile. */
enum { SMALL_WINDOW = 40 };

/* Whether integer_total takes it. Long runs of 64 bits are quicker in an accumulator's one pass. */
INLINE bool is_integer_total(const sb_job *job, bool in_runs) {
    size_t most = in_runs && type_size(job->input) == 8 ? SUM_BLOCK : INT32_MAX;
    return (job->op == SB_MEAN || job->op == SB_SUM) && type_is_float(job->result) &&
           !type_is_float(job->input) && !job->has_initial && job->length - 1 < most;
}

INLINE bool is_integer_moment(const sb_job *job) {
    return op_is_moment(job->op) && !type_is_float(job->input) && !job->has_initial &&
           job->length <= UINT32_MAX;
}

/* `in_one_tile`: whether each panel's terms can be read all at once. */
INLINE const sb_reducer *first_reducer(const sb_job *job, bool in_one_tile) {
    const sb_kernels *k = cpu_kernels();
    const bool is_short = in_one_tile && job->length <= SHORT_RUN && !job->has_initial;
    const bool rough = job->input == SB_F32 && job->result == SB_F32 && job->length > SHORT_RUN;
    if (op_is_moment(job->op)) {
        if (in_one_tile && job->length <= (job->masked ? SHORT_RUN : SHORT_MOMENTS) &&
            !job->has_initial)
            return k->short_moments;
        return rough ? k->rough_moments : k->moments_estimate;
    }
    if (job->op == SB_PROD && rough && job->length <= ROUGH_FACTORS) return k->rough_product;
    if (job_rounds(job) && job->op == SB_PROD)
        return is_short ? k->short_product : k->product_estimate;
    if (job_rounds(job)) return is_short ? k->short_sum : k->sum_estimate;
    return k->folds[job->op][job->input];
}

/* Rows that are not whole kilobytes apart spread over the cache, which then holds more of them. */
INLINE size_t tallest_at_once(const sb_pass *pass) {
    const sb_job *job = &pass->job;
    if (op_is_moment(job->op)) return TALLEST_MOMENTS;
    bool spread = abs_stride(plan_inner(pass->plan)->x) * type_size(job->input) % 1024 != 0;
    bool sums = job->op == SB_SUM || job->op == SB_MEAN;
    return sums && spread && !pass->packed ? 4 * TALLEST_BAND : TALLEST_BAND;
}

INLINE bool suits_table_moments(const sb_pass *pass) {
    const sb_job *job = &pass->plan->job;
    const bool has_gaps = job->op != SB_NORM && (job->masked || job->skip_nan);
    return op_is_moment(job->op) && pass->columns &&
           job->length >= (has_gaps ? LOWEST_WITH_GAPS : LOWEST_TABLE) &&
           pass->plan->reduced_dims == 1 && plan_lane(pass->plan)->n >= NARROWEST_TABLE &&
           job->length <= SHORT_MOMENTS && job->input == job->result && !job->has_initial;
}

INLINE bool reads_its_mask(const sb_pass *pass) {
    const sb_job *job = &pass->plan->job;
    if (op_is_moment(job->op)) return job->length > TALLEST_MOMENTS || suits_table_moments(pass);
    return job_rounds(job) && (job->op != SB_PROD || job->length > TALLEST_BAND);
}

/* Whether kernels/float_blocks.h takes its long runs, and sooner with a mask than sifted. */
INLINE bool reads_mask_of_runs(const sb_job *job) {
    const bool one_input = job->op == SB_SUM || job->op == SB_MEAN || job->op == SB_NORM;
    return job->input == SB_F32 && job->result == SB_F32 &&
           (job->op == SB_DOT || (one_input && cpu_kernels()->mask->in_registers));
}

/* Whether the initial value can be one more row of a copy of some columns (cpu/tile_copy.h). */
INLINE bool takes_initial_as_a_term(const sb_pass *pass) {
    const sb_job *job = &pass->job;
    return job->has_initial && (job->op == SB_SUM || job->op == SB_PROD) && job_rounds(job) &&
           job->input == job->result && !pass->plan->job.masked && !job->skip_nan &&
           pass->columns && plan_lane(pass->plan)->n >= NARROWEST_TABLE &&
           job->length < TALLEST_BAND;
}

INLINE void prepare_first_pass(sb_pass *pass, const sb_plan *plan) {
    const sb_job *job = &plan->job;
    if (is_integer_total(job, plan_inner(plan)->x == 1)) {
        sb_pass_prepare(pass, plan, cpu_kernels()->integer_total, false);
        return;
    }
    if (is_integer_moment(job)) {
        sb_pass_prepare(pass, plan, cpu_kernels()->integer_moments, false);
        if (job->op == SB_NORM && type_size(job->input) == 8) sb_pass_keep_in_place(pass);
        if (!pass->packed && plan->reduced_dims == 1 && job->length - 1 < SHORT_POWERS)
            pass->reducer = cpu_kernels()->short_powers;
        return;
    }
    bool to_doubles = job_rounds(job) && !type_is_float(job->input);
    if (to_doubles && job->op != SB_PROD && job->length >= LONG_INTEGER_SUM &&
        plan_inner(plan)->x == 1) {
        sb_pass_prepare(pass, plan, op_is_moment(job->op) ? &sb_exact_moments : &sb_exact_sum,
                        false);
        return;
    }
    sb_pass_prepare(pass, plan, first_reducer(job, false), to_doubles);
    if (job->masked && reads_its_mask(pass)) sb_pass_keep_in_place(pass);
    if (pass->sifted && reads_mask_of_runs(job)) sb_pass_leave_unsifted(pass);
    if (!pass->packed && suits_table_moments(pass)) {
        pass->reducer = cpu_kernels()->table_moments;
        pass->width = pass->reducer->width;
        return;
    }
    bool tall =
        pass->columns && job->length > tallest_at_once(pass) &&
        (pass->packed || job->length > SHORT_RUN ||
         abs_stride(plan_inner(plan)->x) * type_size(job->input) > SMALL_TABLE_BYTES / job->length);
    if (job->length == 0 || tall || to_doubles) return;
    if (plan->reduced_dims > 1) {
        if (job_rounds(job) && !job->masked && job->length <= SMALL_WINDOW)
            sb_pass_prepare(pass, plan, first_reducer(job, true), false);
        return;
    }
    if (takes_initial_as_a_term(pass)) {
        const sb_kernels *k = cpu_kernels();
        sb_pass_prepare(pass, plan, job->op == SB_SUM ? k->short_sum : k->short_product, false);
        return;
    }
    /* Of the short reducers, only short_sum reads a mask. */
    if (!pass->packed && !(job->masked && (op_is_moment(job->op) || job->op == SB_PROD)))
        pass->reducer = first_reducer(job, true);
    if (pass->packed && !pass->sifted && job_rounds(job))
        sb_pass_prepare(pass, plan, first_reducer(job, true), false);
    if (pass->reducer == cpu_kernels()->short_sum) sb_pass_keep_rows_in_place(pass);
}

/* For one run; NULL if its terms must be converted. */
INLINE const sb_reducer *reducer_for_array(const sb_job *job) {
    const sb_kernels *k = cpu_kernels();
    if (is_integer_moment(job)) return k->integer_moments;
    if (job_rounds(job) && !type_is_float(job->input))
        return is_integer_total(job, true) ? k->integer_total : NULL;
    const sb_reducer *reducer = first_reducer(job, true);
    bool one_block = job->length <= SUM_BLOCK && job->input == job->result && !job->has_initial;
    if (job->op == SB_PROD && job_rounds(job) && one_block && !job->skip_nan)
        return k->short_product;
    one_block &= !job->skip_nan || job->input == SB_F32 || job->length <= STAGE;
    return reducer == k->sum_estimate && one_block ? k->short_sum : reducer;
}

INLINE const sb_reducer *next_for_sum(const sb_pass *tried) {
    const sb_kernels *k = cpu_kernels();
    const sb_job *job = &tried->plan->job;
    /* A long run has had the estimate that sum_estimate would make of it, unless it is a dot of
     * floats that may have overflowed, and could not be staged. */
    const bool unstaged =
        job->op == SB_DOT && job->input == SB_F32 && (job->length > STAGE || job->skip_nan);
    if (tried->reducer == k->short_sum && (job->length <= SHORT_RUN || unstaged))
        return k->sum_estimate;
    bool in_one_tile =
        !tried->packed && !job->masked && tried->plan->reduced_dims == 1 && !job->has_initial;
    return tried->reducer == k->sum_estimate && in_one_tile &&
                   job->length <= (tried->columns ? TALLEST_CAREFUL : SHORT_RUN)
               ? k->careful_sum
               : &sb_exact_sum;
}

INLINE const sb_reducer *next_reducer(const sb_pass *pass) {
    const sb_reducer *tried = pass->reducer;
    const sb_kernels *k = cpu_kernels();
    const sb_op op = pass->plan->job.op;
    if (tried == k->short_product && pass->plan->job.length > SHORT_RUN) return k->product_estimate;
    if (tried == k->rough_product ||
        (tried == k->product_estimate && type_is_float(pass->plan->job.input)))
        return k->careful_product;
    if (op == SB_PROD) return tried == &sb_wide_product ? &sb_big_product : &sb_wide_product;
    if (tried == k->table_moments && pass->plan->job.length <= TALLEST_MOMENTS)
        return k->short_moments;
    if (op_is_moment(op))
        return tried == k->rough_moments || tried == k->table_moments ? k->moments_estimate
                                                                      : &sb_exact_moments;
    return next_for_sum(pass);
}

INLINE void prepare_next_pass(sb_pass *pass, const sb_pass *tried) {
    sb_pass_prepare(pass, tried->plan, next_reducer(tried), false);
    pass->job.retried = true;
    if (pass->reducer == cpu_kernels()->moments_estimate && reads_its_mask(pass))
        sb_pass_keep_in_place(pass);
}

#endif
