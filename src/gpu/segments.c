/* Launches the reducers of segments. The host never sees the offsets: a first kernel checks them
 * and sorts the segments into lists by length, and each list has teams of a size to suit. */
#include "gpu/segments.h"

#include "gpu/layout.h"
#include "gpu/scratch.h"

enum { X, Y, MASK, OUT, CONTROL, ZEROED, PARTIALS, OFFSETS, BUFFERS };

enum {
    PIECES_EACH = 4, /* for each group that fits on the device, if one segment has every term */
    PIECE_EACH_ITEM = 32,
    CPU_PIECE = 4096,
    SHORT_BYTES = 128, /* that could be read in the time of a short segment */
    WAVES = 4
};

static const struct {
    size_t longest, team;
} classes[LIST_PIECES] = {{32, 1}, {512, 8}, {4096, 32}};

/* Returns how many entries all the lists have room for. */
static size_t size_lists(gpu_segments *s, const sb_device *device, size_t fill, size_t segments,
                         size_t n) {
    const bool like_cpu = device->traits.like_cpu;
    size_t least = like_cpu ? CPU_PIECE : PIECE_EACH_ITEM * device->traits.group;
    size_t piece = min_size(max_size(least, n / (fill * PIECES_EACH)), MOST_TERMS_IN_A_GROUP);
    for (size_t k = 0; k < LISTS; k++)
        s->list[k].longest = (like_cpu && k > LIST_SHORT) || k >= LIST_PIECES
                                 ? piece
                                 : min_size(piece, classes[k].longest);
    size_t entries = 0;
    for (size_t k = LIST_SHORT + 1; k < LISTS; k++) {
        size_t longer = min_size(segments, n / (s->list[k - 1].longest + 1));
        s->list[k].first = entries;
        entries += s->list[k].room = longer + (k == LIST_PIECES && longer ? n / piece : 0);
    }
    return entries;
}

static sb_status sort_segments(sb_queue *queue, const reduce_params *p, const sb_launch *others) {
    void *lists = others->buffer[PARTIALS];
    TRY(queue->device->driver->set_bytes(queue, (sb_place){lists, 0}, 0, sizeof(gpu_counts)));
    sb_launch launch = {.buffers = 3,
                        .buffer = {others->buffer[OFFSETS], lists, others->buffer[CONTROL]},
                        .params = p,
                        .params_bytes = sizeof *p};
    return sb_gpu_spread(queue, &(sb_recipe){.name = "segments_sort"}, p->outputs, sizeof(int64_t),
                         launch);
}

static sb_status launch_lists(sb_queue *queue, const sb_gpu_reducer *reducer, sb_loaded kernel,
                              int first, int last, reduce_params *p, sb_launch *launch) {
    const sb_device *device = queue->device;
    gpu_segments *s = &p->segments;
    size_t items = device->traits.like_cpu ? 1 : kernel.largest_group, turns = 0;
    if (first == LIST_SHORT) items = min_size(items, reducer->most_results);
    for (int k = first; k <= last; k++) {
        size_t team = k < LIST_PIECES ? min_size(items, classes[k].team) : items;
        size_t results = min_size(items / team, reducer->most_results);
        s->list[k].team = (uint32_t)team, s->list[k].results = (uint32_t)results;
        size_t entries = k == LIST_SHORT ? p->outputs : s->list[k].room;
        turns += (entries + results - 1) / results; // NOLINT(clang-analyzer-core.DivideZero)
        if (k == LIST_SHORT) s->short_turns = turns;
    }
    s->first_list = first, s->last_list = last;
    launch->group = items;
    launch->groups = min_size(turns, groups_to_fill(device, kernel) * WAVES);
    return turns ? device->driver->launch(queue, kernel, launch) : SB_OK;
}

/* From list `first` on. A GPU's groups have another size for the short ones. */
static sb_status launch_reducer(sb_queue *queue, const sb_gpu_reducer *reducer, sb_loaded kernel,
                                int first, reduce_params *p, sb_launch *launch) {
    if (reducer->serial) return sb_gpu_launch_serial(queue, kernel, p, launch);
    if (first == LIST_SHORT && !queue->device->traits.like_cpu)
        TRY(launch_lists(queue, reducer, kernel, LIST_SHORT, first++, p, launch));
    TRY(launch_lists(queue, reducer, kernel, first, LIST_PIECES, p, launch));
    sb_status status = launch_lists(queue, reducer, kernel, LIST_SHARED, LIST_SHARED, p, launch);
    if (status != SB_OK) sb_gpu_drop_scratch(queue, SCRATCH_ZEROED); /* it is no longer zero */
    return status;
}

static sb_status make_room(sb_queue *queue, const sb_gpu_reducer *chain, size_t length, size_t fill,
                           reduce_params *p, sb_launch *launch) {
    gpu_segments *s = &p->segments;
    size_t entries = size_lists(s, queue->device, fill, p->outputs, p->job.length);
    size_t state_bytes = 0, digits = 0;
    for (size_t k = 0; k < length; k++) {
        state_bytes = max_size(state_bytes, chain[k].state_bytes);
        digits = max_size(digits, chain[k].accumulates * s->list[LIST_SHARED].room * SB_ACC_DIGITS);
    }
    /* Lanes of doubles may have to be aligned to their whole size. */
    s->states_at = divide_up(sizeof(gpu_counts) + entries * sizeof(gpu_entry), 64) * 64;
    size_t states = s->list[LIST_SHARED].room ? s->list[LIST_PIECES].room : 0;
    TRY(gpu_control_of(queue, &launch->buffer[CONTROL]));
    TRY(sb_gpu_scratch(queue, SCRATCH_ZEROED, digits * sizeof(int64_t), &launch->buffer[ZEROED]));
    return sb_gpu_scratch(queue, SCRATCH_PARTIALS, s->states_at + states * state_bytes,
                          &launch->buffer[PARTIALS]);
}

sb_status sb_gpu_reduce_segments(sb_queue *queue, const sb_plan *plan, const sb_offsets *offsets,
                                 const sb_gpu_operands *at) {
    sb_gpu_reducer chain[1 + MOST_RETRIES];
    sb_loaded kernels[1 + MOST_RETRIES] = {0};
    size_t length = sb_gpu_segment_reducers(queue->device, &plan->job, chain);
    for (size_t k = 0; k < length; k++)
        TRY(sb_gpu_kernel(queue->device, &chain[k].recipe, &kernels[k]));

    reduce_params p = sb_gpu_params(plan, at);
    p.serial = ++queue->serial;
    p.segments.offsets = (gpu_vector){(int64_t)(offsets->at.offset / type_size(offsets->type)),
                                      offsets->stride, 0, offsets->type, offsets->swap};
    sb_launch launch = {.buffers = BUFFERS,
                        .buffer = {at->x.handle, at->y.handle, at->mask.at.handle,
                                   at->out.handle, [OFFSETS] = offsets->at.handle},
                        .params = &p,
                        .params_bytes = sizeof p};
    TRY(make_room(queue, chain, length, groups_to_fill(queue->device, kernels[0]), &p, &launch));
    queue->may_fault[at->report] = true;
    TRY(sort_segments(queue, &p, &launch));
    sb_gpu_reducer first = sb_gpu_for_short_segments(chain[0], queue->device, &plan->job, &p);
    first.recipe.waves = WAVES;
    if (first.alone) TRY(sb_gpu_spread(queue, &first.recipe, p.outputs, SHORT_BYTES, launch));
    for (int from = LIST_SHORT + first.alone; p.retry < length; p.retry++, from = LIST_SHORT)
        TRY(launch_reducer(queue, &chain[p.retry], kernels[p.retry], from, &p, &launch));
    return SB_OK;
}
