#include "gpu/layout.h"

enum {
    ROW_BYTES_EACH = 1024, /* what repays an item its part in merging a team */
    LINE_SHARERS = 8,      /* items that read one cache line, even if that leaves them less */
    TALL_WIDTH = 32,       /* columns in a group, when rows are shared out too */
    WAVES = 16,            /* more groups than fit at once let the device even out their work */
    RETRY_WAVES = 2,       /* but those of a retry mostly have none */

    CPU_BAND_BYTES = 32768,
    CPU_GRAIN = 32768 /* terms */
};

static size_t blocks_of(const reduce_params *p) {
    return (p->outputs - 1) / p->results + 1;
}

/* Neighbouring items should read neighbouring memory: a team does along a row, and the items of
 * different results do across columns. */
static void lay_out_gpu(const sb_gpu_reducer *reducer, size_t group, size_t fill, size_t size,
                        reduce_params *p) {
    size_t batches = max_size(1, divide_up(p->job.length, reducer->batch));
    size_t results = min_size(min_size(p->outputs, reducer->most_results), group);
    size_t to_fill = divide_up(fill * group, p->outputs); /* items on each result */
    size_t team = power_of_two_within(min_size(to_fill, batches));
    if (p->columns) {
        results = min_size(results, max_size(TALL_WIDTH, group / team));
        team = min_size(group / results, batches);
    } else {
        size_t for_speed = p->job.length / (ROW_BYTES_EACH / size);
        size_t for_lines =
            min_size(LINE_SHARERS, p->job.length / (ROW_BYTES_EACH / LINE_SHARERS / size));
        team = min_size(group, max_size(team, power_of_two_within(max_size(for_speed, for_lines))));
        results = min_size(results, group / team);
    }
    p->results = (uint32_t)results;
    p->team = (uint32_t)team;
    p->splits = (uint32_t)min_size(fill / blocks_of(p), batches / max_size(1, team));
    p->bands = 1;
}

static void lay_out_cpu(const sb_gpu_reducer *reducer, size_t fill, size_t size, reduce_params *p) {
    p->results = (uint32_t)min_size(min_size(CPU_WIDTH, reducer->most_results), p->outputs);
    if (!p->columns && p->job.length >= CPU_GRAIN / CPU_WIDTH) p->results = 1;
    p->team = 1;
    size_t terms = p->job.length * p->results;
    p->splits = (uint32_t)min_size(fill / blocks_of(p), terms / CPU_GRAIN);
    size_t rows =
        max_size(reducer->batch, CPU_BAND_BYTES / size / max_size(1, abs_stride(p->inner.x)));
    p->bands = p->columns
                   ? (uint32_t)min_size(divide_up(p->job.length + 1, rows * max_size(1, p->splits)),
                                        1 << 16)
                   : 1;
}

void sb_gpu_lay_out(const sb_device *device, const sb_gpu_reducer *reducer, sb_loaded kernel,
                    size_t element_size, reduce_params *p, sb_launch *launch) {
    bool like_cpu = device->traits.like_cpu;
    size_t fill = groups_to_fill(device, kernel);
    if (reducer->alone || reducer->form == FORM_SHORT) {
        size_t most = like_cpu ? CPU_WIDTH : min_size(reducer->most_results, kernel.largest_group);
        p->results = (uint32_t)min_size(most, p->outputs);
        p->team = p->splits = p->bands = 1;
    } else if (like_cpu) {
        lay_out_cpu(reducer, device->info.units > 1 ? fill : 1, element_size, p);
    } else {
        lay_out_gpu(reducer, kernel.largest_group, fill, element_size, p);
    }
    p->blocks = blocks_of(p);
    size_t least_splits =
        reducer->accumulates ? divide_up(p->job.length, MOST_TERMS_IN_A_GROUP) : 1;
    p->splits = (uint32_t)min_size(max_size(max_size(1, least_splits), p->splits), UINT32_MAX);
    p->bands = (uint32_t)min_size(p->bands, UINT32_MAX / p->splits);

    size_t workers = min_size((size_t)p->splits * p->team * p->bands, UINT32_MAX);
    size_t in_a_run = max_size(1, divide_up((size_t)p->inner.n, reducer->batch));
    size_t along =
        like_cpu ? workers / max_size(1, min_size(workers, p->runs)) : min_size(workers, in_a_run);
    p->along = (uint32_t)max_size(1, p->runs > 1 ? along : workers);
    p->across = (uint32_t)(workers / p->along);
    launch->group = like_cpu ? 1 : (size_t)p->results * p->team;
    const size_t waves = like_cpu ? 1 : p->retry ? RETRY_WAVES : WAVES;
    launch->groups = p->splits > 1 ? p->blocks * p->splits : min_size(p->blocks, fill * waves);
}
