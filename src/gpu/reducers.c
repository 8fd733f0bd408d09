#include "gpu/reducers.h"

/* With a team's states, these fit the 32 KiB of local memory that every device has. */
enum { ACCUMULATORS = 8 };

/* What an item of a GPU has in flight. Where a sum may well be short, it takes less, so that a row
 * of eight is still a whole batch. */
enum { BATCH_BYTES = 64, SHORT_BATCH = 8, LONGEST_BATCH = 32 };

/* FORM_SHORT has a kernel for each length, which holds all its terms at once: on a GPU, in
 * registers. */
enum { LONGEST_SHORT = 16, MOST_SHORT_BYTES = 128 };

/* The terms of the longest sums that are retried by one item each. */
enum { LONGEST_ALONE = 128 };

/* For presum in kernels/doubles.h, on a CPU. The end of a run goes more slowly than in short
 * batches. */
enum { PRESUM_BATCH = 128, SHORTEST_PRESUM_RUN = 512 };

typedef enum { ONE_OPERATION, LANES_OF_DOUBLES, MANY_ROWS } workload;

/* For each lane. A variance has two sums. */
static size_t state_bytes(sb_op op) {
    return op_is_moment(op) ? 88 : 64;
}

static size_t longest_batch(const sb_job *job) {
    return min_size(BATCH_BYTES / type_size(job->input) / (job->op == SB_DOT ? 2 : 1),
                    LONGEST_BATCH);
}

static sb_gpu_reducer reducer_named(const char *name, const sb_device *device, const sb_job *job,
                                    workload work) {
    size_t size = type_size(job->input);
    sb_gpu_reducer r = {.state_bytes = state_bytes(job->op) * (size_t)lanes_of(device),
                        .most_results = REGION_RESULTS};
    if (device->traits.like_cpu) {
        r.chunk = (size_t)lanes_of(device);
        r.batch = work == ONE_OPERATION ? 128 : 32;
    } else {
        r.chunk = 16 / size;
        r.batch = longest_batch(job);
        if (work == MANY_ROWS) r.batch = max_size(r.chunk, min_size(r.batch, SHORT_BATCH));
    }
    r.recipe = (sb_recipe){.name = name,
                           .define = {{"INPUT", (int)job->input},
                                      {"SIZE", (int)size},
                                      {"DOT", job->op == SB_DOT},
                                      {"CHUNK", (int)r.chunk},
                                      {"BATCH", (int)r.batch},
                                      {"FORM", FORM_ANY},
                                      {"FORM_OP", 0},
                                      {"FORM_RESULT", 0},
                                      {"STATE_BYTES", (int)r.state_bytes}}};
    return r;
}

static sb_gpu_reducer with(sb_gpu_reducer r, const char *macro, int value) {
    sb_recipe_set(&r.recipe, macro, value);
    return r;
}

static sb_gpu_reducer alone(sb_gpu_reducer r) {
    r.alone = true;
    r.most_results = REGION_RESULTS;
    return with(r, "ALONE", true);
}

/* For so few terms that a CPU's lanes would not repay their merging. */
static sb_gpu_reducer in_one_lane(sb_gpu_reducer r, const sb_device *device, size_t batch) {
    if (!device->traits.like_cpu) return r;
    r.chunk = 1, r.batch = batch, r.recipe.one_lane = true;
    return with(with(r, "CHUNK", 1), "BATCH", (int)batch);
}

static sb_gpu_reducer estimator(const char *name, const sb_device *device, const sb_job *job,
                                workload work) {
    sb_gpu_reducer r = reducer_named(name, device, job, work);
    r.lane_wise = r.takes_gaps = true;
    return r;
}

static sb_gpu_reducer exact_sum(const sb_device *device, const sb_job *job, bool to_rows) {
    bool doubles = device->info.doubles && type_is_float(job->input);
    bool sums_batches =
        !type_is_float(job->input) && type_size(job->input) * (job->op == SB_DOT ? 2 : 1) <= 4;
    sb_gpu_reducer r = reducer_named(doubles ? "sum_exact" : "sum_integer", device, job,
                                     sums_batches ? ONE_OPERATION : LANES_OF_DOUBLES);
    r.accumulates = 1;
    r.most_results = to_rows ? ACCUMULATORS / 2 : ACCUMULATORS;
    return with(with(r, "ACCUMULATORS", ACCUMULATORS), "ROWS", to_rows);
}

static sb_gpu_reducer exact_moments(const sb_device *device, const sb_job *job) {
    sb_gpu_reducer r = reducer_named("moments_exact", device, job,
                                     type_size(job->input) <= 2 ? ONE_OPERATION : LANES_OF_DOUBLES);
    r.accumulates = 2;
    r.most_results = ACCUMULATORS / 2;
    return with(with(r, "ACCUMULATORS", ACCUMULATORS), "ROWS", false);
}

static size_t chain_for(const sb_device *device, const sb_job *job, bool several, bool are_short,
                        bool to_rows, sb_gpu_reducer chain[1 + MOST_RETRIES]) {
    size_t n = 0;
    bool doubles = device->info.doubles;
    /* A lone result of integers is sooner exact, but only estimates are quick under a mask. */
    const bool as_floats = type_is_float(job->input) ||
                           (device->traits.like_cpu && job->masked && type_size(job->input) < 8);
    if (op_is_arg(job->op) || job->op == SB_MIN || job->op == SB_MAX) {
        chain[n++] = with(reducer_named("extrema", device, job, ONE_OPERATION), "INDEXED",
                          op_is_arg(job->op));
        chain[0].takes_gaps = true;
    } else if (!to_rows && !type_is_float(job->result)) {
        /* Signed and unsigned share a kernel, unless elements are widened. */
        sb_job alike = *job;
        bool widens = (job->op == SB_SUM || job->op == SB_DOT || job->op == SB_PROD) &&
                      type_size(job->input) < 8;
        if (type_is_signed(job->input) && !widens) alike.input += SB_U8 - SB_I8;
        chain[n++] = with(reducer_named("fold", device, &alike, ONE_OPERATION), "OP", (int)job->op);
        chain[0].takes_gaps = true;
    } else if (op_is_moment(job->op)) {
        /* A band costs as much as ten terms a lane, so batches are as long as they may be. */
        workload work = device->traits.like_cpu || !several ? ONE_OPERATION : MANY_ROWS;
        if (doubles && (several || as_floats))
            chain[n++] = estimator("moments_estimate", device, job, work);
        chain[n++] = exact_moments(device, job);
    } else if (job->op != SB_PROD) {
        /* A lone sum is estimated if it is long enough to repay a second launch, and if two doubles
         * hold ordinary terms exactly, so that it does not matter whether they cancel. A CPU is not
         * bound by memory, and gains from it in any case. */
        const bool lone = job->length > MANY_TERMS && as_floats &&
                          (device->traits.like_cpu || job->op != SB_DOT || job->input != SB_F64);
        if (doubles && !to_rows && (several || lone)) {
            chain[n++] =
                estimator("sum_estimate", device, job, several ? MANY_ROWS : LANES_OF_DOUBLES);
        }
        chain[n++] = exact_sum(device, job, to_rows);
        if (n > 1 && are_short) chain[1] = alone(in_one_lane(chain[1], device, SHORT_BATCH / 2));
    } else {
        /* A CPU normalises after each batch, and the next has to wait for that. */
        const bool is_long = device->traits.like_cpu && !several && job->length > MANY_TERMS;
        if (doubles && type_is_float(job->input)) {
            chain[n++] =
                estimator("product_estimate", device, job, is_long ? ONE_OPERATION : MANY_ROWS);
        }
        chain[n++] = reducer_named("product_wide", device, job, MANY_ROWS);
        chain[n] = reducer_named("product_big", device, job, MANY_ROWS);
        chain[n++].serial = true;
    }
    return n;
}

size_t sb_gpu_reducers(const sb_device *device, const sb_job *job, size_t outputs, bool to_rows,
                       sb_gpu_reducer chain[1 + MOST_RETRIES]) {
    const bool are_short =
        job->length <= LONGEST_ALONE && outputs * job->length >= sb_gpu_many_terms;
    return chain_for(device, job, outputs > 1, are_short, to_rows, chain);
}

static bool may_have_a_form(const sb_device *device, const sb_job *job, const reduce_params *p,
                            size_t terms) {
    return terms >= sb_gpu_many_terms && (!p->outer_kept || suits_a_stack(device, p->lane.n)) &&
           !p->outer_reduced && !p->swap_x && !p->swap_y && !job->has_initial;
}

static sb_gpu_reducer with_its_form(sb_gpu_reducer r, const sb_job *job) {
    r = with(with(r, "FORM_OP", (int)job->op), "FORM_RESULT", (int)job->result);
    return with(with(with(r, "CHUNK", (int)r.chunk), "BATCH", (int)r.batch), "FORM", r.form);
}

static bool suits_presums(const sb_job *job, const reduce_params *p) {
    return job->input == SB_F32 && (job->op == SB_SUM || job->op == SB_MEAN) && !gaps_of(job) &&
           !p->columns && p->inner.n >= SHORTEST_PRESUM_RUN;
}

sb_gpu_reducer sb_gpu_in_form(sb_gpu_reducer r, const sb_device *device, const sb_job *job,
                              const reduce_params *p) {
    const size_t terms = p->outputs * job->length, bytes = job->length * type_size(job->input);
    const bool like_cpu = device->traits.like_cpu, in_lanes = like_cpu && r.lane_wise;
    if (in_lanes && terms >= sb_gpu_many_terms && suits_presums(job, p)) {
        r.batch = PRESUM_BATCH;
        return with(r, "BATCH", PRESUM_BATCH);
    }
    if (gaps_of(job)) {
        if (!like_cpu || !r.takes_gaps || terms < sb_gpu_many_terms) return r;
        r = with(r, "GAPS", gaps_of(job));
    }
    if (!may_have_a_form(device, job, p, terms)) return r;
    if (!r.accumulates && job->length <= LONGEST_SHORT &&
        (like_cpu || bytes * (job->op == SB_DOT ? 2 : 1) <= MOST_SHORT_BYTES)) {
        r.form = FORM_SHORT;
        r.batch = job->length * (in_lanes ? r.chunk : 1);
        if (like_cpu ? !in_lanes : bytes % 16 != 0) r.chunk = 1;
        r.recipe.one_lane = !in_lanes;
        if (!like_cpu) r = alone(r);
        /* Or their loads would be made one by one, to suit any stride. */
        if (like_cpu && !in_lanes && p->dense) r = with(r, "DENSE_ROWS", true);
    } else if (in_lanes) {
        r.form = p->columns || job->length < 2 * r.batch ? FORM_COLUMNS : FORM_ANY;
    } else if (like_cpu && !r.accumulates && p->lane.x == 1 && p->outputs >= CPU_WIDTH) {
        r.form = FORM_COLUMNS;
        r.chunk = 1, r.batch = SHORT_BATCH;
        r.recipe.one_lane = true;
    } else if (!like_cpu) {
        r.form = p->columns ? FORM_COLUMNS : p->dense ? FORM_RUNS : FORM_ANY;
        if (r.form == FORM_RUNS && job->length >= 4 * longest_batch(job))
            r.batch = longest_batch(job);
    }
    if (r.form == FORM_ANY) return r;
    return with_its_form(p->outer_kept ? with(r, "STACKED", true) : r, job);
}

size_t sb_gpu_segment_reducers(const sb_device *device, const sb_job *job,
                               sb_gpu_reducer chain[1 + MOST_RETRIES]) {
    size_t n = chain_for(device, job, true, false, false, chain);
    for (size_t k = 0; k < n; k++)
        chain[k] = with(chain[k], "SEGMENTS", true);
    return n;
}

sb_gpu_reducer sb_gpu_for_short_segments(sb_gpu_reducer r, const sb_device *device,
                                         const sb_job *job, const reduce_params *p) {
    if (r.accumulates || gaps_of(job) ||
        !may_have_a_form(device, job, p, min_size(job->length, 16 * p->outputs)))
        return r;
    r.form = p->dense && !device->traits.like_cpu ? FORM_RUNS : FORM_COLUMNS;
    if (!r.lane_wise) r = in_one_lane(r, device, 1);
    return with_its_form(alone(r), job);
}
