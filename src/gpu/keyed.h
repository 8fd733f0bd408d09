/* Tables of bins on a device. The caller holds the queue's lock, and operands are on the device. */
#ifndef SB_GPU_KEYED_H
#define SB_GPU_KEYED_H

#include "base/keyed_plan.h"
#include "gpu/kernels/keyed_params.h"
#include "gpu/program.h"

typedef struct {
    void *buffer, *pool;
    keyed_shape shape;
    bool passing; /* it lasts for one call, in scratch memory, and has one set of terms */
    bool zeroed;  /* its buffer has been set up, which needs a queue */
    bool empty;
} sb_gpu_bins;

/* As the calls of samebits/scatter.h. `count` is of bins. Those that add to a large table wait, to
 * learn how many rows it needs, unless it has been lent. */
sb_status sb_gpu_bins_new(sb_device *device, size_t count, sb_gpu_bins *bins);
sb_status sb_gpu_bins_in_scratch(sb_queue *queue, size_t count, sb_gpu_bins *bins);
void sb_gpu_bins_free(sb_device *device, const sb_gpu_bins *bins);
sb_status sb_gpu_bins_clear(sb_queue *queue, sb_gpu_bins *bins);
sb_status sb_gpu_bins_add(sb_queue *queue, sb_gpu_bins *bins, const sb_keyed_plan *plan,
                          unsigned report);
sb_status sb_gpu_bins_merge(sb_queue *queue, sb_gpu_bins *bins, sb_gpu_bins *other);
sb_status sb_gpu_bins_round(sb_queue *queue, sb_gpu_bins *bins, sb_keyed_matrix out, size_t width);
sb_status sb_gpu_bins_export(sb_queue *queue, sb_gpu_bins *bins, sb_place words, bin_format format);
/* Replaces what the table holds. */
sb_status sb_gpu_bins_import(sb_queue *queue, sb_gpu_bins *bins, sb_place words, bin_format format,
                             int scale);
/* These two wait, and fail if the table has lost terms. */
sb_status sb_gpu_bins_check(sb_queue *queue, sb_gpu_bins *bins);
sb_status sb_gpu_bins_span(sb_queue *queue, sb_gpu_bins *bins, bin_span *span);

/* Gives the first two arguments of keyed_scatter (kernels/keyed.h), for the next launch on this
 * queue. A kernel cannot ask for memory, so from now on the table has a row for every bin. Nothing
 * has to follow the launch. */
sb_status sb_gpu_bins_lend(sb_queue *queue, sb_gpu_bins *bins, void **buffer, uint64_t *count);

/* These are as in keyed_add.cl. */
INLINE int keyed_room(const sb_device *device) {
    return device->traits.roomy ? ROOMY_TIMES : 1;
}

INLINE sb_recipe keyed_add_recipe(const sb_device *device, sb_type input, int key_size, bool gaps) {
    return (sb_recipe){.name = "keyed_add",
                       .define = {{"INPUT", (int)input},
                                  {"KEY_SIZE", key_size},
                                  {"GAPS", gaps},
                                  {"ROOM", keyed_room(device)}}};
}

/* The most bins that a table may have and start out whole. Tests lower it. */
extern size_t sb_keyed_whole_bins;

#endif
