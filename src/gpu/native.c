#include "gpu/native.h"

#include "base/map_plan.h"
#include "gpu/native_params.h"
#include "gpu/scratch.h"

enum { SUM_GROUPS = 64 };

static sb_status upload(sb_queue *queue, sb_scratch_use use, const void *from, size_t bytes,
                        void **handle) {
    TRY(sb_gpu_scratch(queue, use, bytes, handle));
    return bytes ? queue->device->driver->upload(queue, (sb_place){*handle, 0}, from, bytes)
                 : SB_OK;
}

sb_status sb_gpu_native_map(sb_queue *queue, sb_native_flags flags, sb_function function,
                            sb_type type, const void *const in[], void *out, size_t n) {
    const size_t size = type_size(type);
    const native_params p = {.n = n, .function = function, .f32 = type == SB_F32};
    sb_launch launch = {.buffers = MOST_OPERANDS + 1, .params = &p, .params_bytes = sizeof p};
    for (int k = 0; k < MOST_OPERANDS; k++) {
        launch.buffer[k] = launch.buffer[0];
        if (in[k]) TRY(upload(queue, SCRATCH_X + k, in[k], n * size, &launch.buffer[k]));
    }
    void **results = &launch.buffer[MOST_OPERANDS];
    TRY(sb_gpu_scratch(queue, SCRATCH_OUT, n * size, results));
    const sb_recipe recipe = native_recipe("native_map", flags);
    TRY(sb_gpu_spread(queue, &recipe, n, 8 * size, launch));
    return queue->device->driver->download(queue, out, (sb_place){*results, 0}, n * size);
}

sb_status sb_gpu_native_sum(sb_queue *queue, sb_native_flags flags, sb_type type, const void *x,
                            size_t n, size_t group, void *sum) {
    const sb_driver *driver = queue->device->driver;
    const sb_recipe recipe = native_recipe("native_sum", flags);
    const size_t size = type_size(type);
    sb_loaded kernel;
    TRY(sb_gpu_kernel(queue->device, &recipe, &kernel));
    group = min_size(group, kernel.largest_group);
    native_params p = {.n = n, .f32 = type == SB_F32};
    sb_launch launch = {.buffers = 2, .params = &p, .params_bytes = sizeof p};
    TRY(upload(queue, SCRATCH_X, x, n * size, &launch.buffer[0]));
    /* A total for each item, then for each group, and then one. */
    const size_t groups[] = {SUM_GROUPS, SUM_GROUPS, 1};
    for (int pass = 0; pass < 3; pass++) {
        launch.groups = groups[pass], launch.group = pass == 0 ? group : 1;
        TRY(sb_gpu_scratch(queue, SCRATCH_Y + pass % 2, SUM_GROUPS * group * size,
                           &launch.buffer[1]));
        TRY(driver->launch(queue, kernel, &launch));
        launch.buffer[0] = launch.buffer[1];
        p.n = launch.groups * launch.group;
    }
    return driver->download(queue, sum, (sb_place){launch.buffer[0], 0}, size);
}
