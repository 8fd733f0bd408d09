/* Lays out and launches prefix sums. A line that groups share is read twice: OpenCL does not let
 * one group wait for another. */
#include "gpu/scan.h"

#include "arith/running.h"
#include "gpu/layout.h"
#include "gpu/reducers.h"
#include "gpu/scratch.h"

enum { X, MASK, OUT, CONTROL, PARTIALS, BUFFERS };

enum {
    LEAST_COLUMNS = 32,  /* in a group, for whole lines of memory to be read */
    WAVES = 16,          /* more groups than fit at once let the device even out their work */
    LONGEST_ACROSS = 64, /* terms of the rows that a CPU takes side by side: a word of a mask */
    CPU_PIECE = 32768    /* terms that repay another of a CPU's threads */
};

/* Cells and states fit the 32 KiB of local memory that every device has. */
static sb_gpu_scanner scanner(const char *name, const sb_device *device, const sb_job *job,
                              size_t items, size_t state_bytes) {
    size_t size = type_size(job->input), out_size = type_size(job->result);
    size_t chunk = items > 64 && max_size(size, out_size) == 8 ? 8 : 16;
    if (device->traits.like_cpu) items = 1, chunk = type_is_float(job->result) ? 32 : 16;
    sb_recipe recipe = {.name = name,
                        .define = {{"SCAN_FORM", SCAN_ANY},
                                   {"INPUT", (int)job->input},
                                   {"SIZE", (int)size},
                                   {"OUT_SIZE", (int)out_size},
                                   {"DOT", false},
                                   {"CHUNK", (int)chunk},
                                   {"ITEMS", (int)items},
                                   {"STATE_BYTES", (int)state_bytes}},
                        .one_lane = true}; /* since each prefix waits for the last */
    return (sb_gpu_scanner){recipe, chunk, items, state_bytes};
}

size_t sb_gpu_scanners(const sb_device *device, const sb_job *job, sb_gpu_scanner chain[2]) {
    size_t n = 0;
    if (!type_is_float(job->result)) {
        chain[n++] = scanner("scan_wrapping", device, job, SCAN_ITEMS, sizeof(uint64_t));
        return n;
    }
    if (device->info.doubles) chain[n++] = scanner("scan_estimate", device, job, SCAN_ITEMS, 32);
    chain[n++] = scanner("scan_exact", device, job, 64, sizeof(running_sum) + 8);
    return n;
}

/* So that each item moves elements at equal steps, a team is the whole group, or its tile is no
 * longer than the group has items. */
static void lay_out_rows(scan_params *p, size_t items, size_t chunk) {
    items = power_of_two_within(items);
    size_t team =
        min_size(items, power_of_two_within(2 * divide_up((size_t)p->inner.n, chunk) - 1));
    p->shuffles = items >= chunk;
    if (p->shuffles && team < items) team = min_size(team, items / chunk);
    p->team = (uint32_t)team;
    p->results = (uint32_t)(items / team);
}

static void lay_out_columns(scan_params *p, size_t items, size_t chunk, size_t to_fill) {
    size_t least = min_size(items, min_size(LEAST_COLUMNS, (size_t)p->lane.n));
    size_t team = min_size(items / least, min_size(to_fill, divide_up((size_t)p->inner.n, chunk)));
    p->team = (uint32_t)team;
    p->results = (uint32_t)min_size(items / team, (size_t)p->lane.n);
}

static void lay_out(scan_params *p, const sb_device *device, const sb_gpu_scanner *s,
                    sb_loaded kernel, size_t lines, sb_launch *launch) {
    size_t items = min_size(s->items, kernel.largest_group), fill = groups_to_fill(device, kernel);
    p->columns ? lay_out_columns(p, items, s->chunk, divide_up(fill * items, lines))
               : lay_out_rows(p, items, s->chunk);
    /* An odd width keeps the rows of a team in different banks. */
    for (p->rake = 1; p->rake * p->rake < p->team;)
        p->rake += 2;
    p->blocks_in_a_run = divide_up((size_t)p->lane.n, p->results);
    p->blocks = lines / (size_t)p->lane.n * p->blocks_in_a_run;

    size_t length = (size_t)p->inner.n, tile = p->team * s->chunk;
    size_t piece = divide_up(length, max_size(1, fill / p->blocks));
    if (device->traits.like_cpu)
        piece = max_size(divide_up(length, divide_up(device->info.units, p->blocks)), CPU_PIECE);
    p->piece = (int64_t)(divide_up(piece, tile) * tile);
    p->splits = (uint32_t)divide_up(length, (size_t)p->piece);
    launch->group = (size_t)p->results * p->team;
    launch->groups = p->splits > 1
                         ? p->blocks * p->splits
                         : min_size(p->blocks, fill * (p->retry || items == 1 ? 1 : WAVES));
}

/* The kernels for the totals of pieces, and for the prefixes. */
typedef struct {
    sb_loaded totals, prefixes;
} kernel_pair;

static bool is_large_and_plain(size_t lines, const scan_params *p) {
    return lines * p->job.length >= sb_gpu_many_terms && !p->swap;
}

/* Only CUDA promises a kernel the whole group that it was compiled for. */
static bool has_a_form(const sb_device *device, const sb_gpu_scanner *s, size_t lines,
                       const scan_params *p) {
    return is_large_and_plain(lines, p) && !p->outer && !p->masked && !p->job.skip_nan &&
           device->info.backend == SB_CUDA && s->items == SCAN_ITEMS &&
           device->traits.group >= SCAN_ITEMS && p->job.length >= s->items * s->chunk &&
           p->inner.x == 1 && p->inner.out == 1 && !p->columns;
}

static sb_status build(sb_device *device, sb_recipe recipe, bool in_form, bool exclusive,
                       kernel_pair *pair) {
    if (in_form) sb_recipe_set(&recipe, "SCAN_FORM", exclusive ? SCAN_EXCLUSIVE : SCAN_INCLUSIVE);
    TRY(sb_gpu_kernel(device, &recipe, &pair->prefixes));
    pair->totals = pair->prefixes;
    sb_recipe_set(&recipe, "SCAN_FORM", SCAN_TOTALS);
    return in_form ? sb_gpu_kernel(device, &recipe, &pair->totals) : SB_OK;
}

static sb_status launch_scanner(sb_queue *queue, const sb_gpu_scanner *s, kernel_pair kernels,
                                scan_params p, size_t lines, sb_launch launch) {
    launch.params = &p;
    lay_out(&p, queue->device, s, kernels.prefixes, lines, &launch);
    if (p.splits > 1) {
        TRY(sb_gpu_scratch(queue, SCRATCH_PARTIALS, lines * (p.splits - 1) * s->state_bytes,
                           &launch.buffer[PARTIALS]));
        sb_launch all_but_the_last = launch;
        all_but_the_last.groups -= p.blocks;
        p.phase = PHASE_TERMS;
        TRY(queue->device->driver->launch(queue, kernels.totals, &all_but_the_last));
        p.phase = PHASE_MERGE;
    }
    return queue->device->driver->launch(queue, kernels.prefixes, &launch);
}

/* See kernels/scan_across.cl and scan_across_wrapping.cl. */
static bool goes_across(const sb_device *device, const sb_plan *plan, const scan_params *p) {
    const sb_job *job = &plan->job;
    const bool rounds = device->info.doubles && job->result == job->input;
    return is_large_and_plain(plan->outputs, p) && device->traits.like_cpu &&
           (!type_is_float(job->result) || rounds) && plan->outputs >= CPU_WIDTH &&
           (p->columns || job->length <= LONGEST_ACROSS) &&
           (!p->outer || suits_a_stack(device, p->lane.n));
}

static sb_status launch_across(sb_queue *queue, const sb_plan *plan, scan_params p,
                               sb_launch launch) {
    const sb_job *job = &plan->job;
    const size_t size = type_size(job->input);
    const sb_recipe recipe = {.name = type_is_float(job->result) ? "scan_across"
                                                                 : "scan_across_wrapping",
                              .define = {{"INPUT", (int)job->input},
                                         {"SIZE", (int)size},
                                         {"OUT_SIZE", (int)type_size(job->result)},
                                         {"DOT", false},
                                         {"CHUNK", lanes_of(queue->device)},
                                         {"GAPS", gaps_of(job)}}};
    p.blocks_in_a_run = divide_up((size_t)p.lane.n, CPU_WIDTH);
    p.blocks = plan->outputs / (size_t)p.lane.n * p.blocks_in_a_run;
    launch.params = &p;
    TRY(sb_gpu_store_axes(queue, plan->kept, p.outer, 0));
    return sb_gpu_spread(queue, &recipe, p.blocks, CPU_WIDTH * p.job.length * size, launch);
}

sb_status sb_gpu_scan(sb_queue *queue, const sb_plan *plan, bool exclusive,
                      const sb_gpu_operands *at) {
    sb_gpu_scanner chain[2];
    kernel_pair kernels[2];
    size_t length = sb_gpu_scanners(queue->device, &plan->job, chain);
    const reduce_params r = sb_gpu_params(plan, at);
    scan_params p = {.job = r.job,
                     .at = r.at,
                     .lane = r.lane,
                     .inner = r.inner,
                     .outer = r.outer_kept,
                     .columns = lines_are_columns(plan),
                     .exclusive = exclusive,
                     .swap = r.swap_x,
                     .masked = r.masked,
                     .mask_twist = r.mask_twist,
                     .serial = ++queue->serial};
    sb_launch launch = {.buffers = BUFFERS,
                        .buffer = {at->x.handle, at->mask.at.handle, at->out.handle},
                        .params_bytes = sizeof p};
    TRY(gpu_control_of(queue, &launch.buffer[CONTROL]));
    if (goes_across(queue->device, plan, &p)) return launch_across(queue, plan, p, launch);

    for (size_t k = 0; k < length; k++) {
        const bool in_form = k == 0 && has_a_form(queue->device, chain, plan->outputs, &p);
        TRY(build(queue->device, chain[k].recipe, in_form, exclusive, &kernels[k]));
    }
    TRY(sb_gpu_store_axes(queue, plan->kept, p.outer, 0));
    for (p.retry = 0; p.retry < length; p.retry++)
        TRY(launch_scanner(queue, &chain[p.retry], kernels[p.retry], p, plan->outputs, launch));
    return SB_OK;
}
