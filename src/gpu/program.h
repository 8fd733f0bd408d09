/* Kernels, built on first use, and the simplest way to launch one. */
#ifndef SB_GPU_PROGRAM_H
#define SB_GPU_PROGRAM_H

#include "base/device.h"

/* A file of gpu/kernels, without its suffix, and the values of its macros. */
enum { MOST_DEFINES = 14 };
typedef struct {
    const char *name;
    struct {
        const char *name; /* NULL after the last */
        int value;
    } define[MOST_DEFINES];
    const char *function; /* see source.h; or NULL */
    int waves;            /* for sb_gpu_spread: groups for each that fits at once, if more than 1 */
    bool one_lane;        /* even on a CPU */
} sb_recipe;

/* A call with this many terms repays a kernel that is made for its layout. Tests change it. */
enum { MANY_TERMS = 1 << 16 };
extern size_t sb_gpu_many_terms;

/* Adds the macro, unless it is there already. */
void sb_recipe_set(sb_recipe *recipe, const char *macro, int value);

bool sb_same_recipe(const sb_recipe *a, const sb_recipe *b);

/* The source that a device of these capabilities and traits compiles. The caller frees it; NULL if
 * there is no memory. */
char *sb_recipe_source(const sb_device *device, const sb_recipe *recipe);

/* Its largest_group is at most traits.group. */
sb_status sb_gpu_kernel(sb_device *device, const sb_recipe *recipe, sb_loaded *kernel);

INLINE int lanes_of(const sb_device *device) {
    return device->traits.like_cpu ? 8 : 1;
}

/* Whether kernels that give each lane a line should take a stack of tables with this many lines. */
INLINE bool suits_a_stack(const sb_device *device, int64_t lines) {
    return device->traits.like_cpu && lines >= lanes_of(device);
}

/* How many groups keep the device busy. */
INLINE size_t groups_to_fill(const sb_device *device, sb_loaded kernel) {
    return device->info.units * (kernel.resident ? kernel.resident : 4);
}

INLINE size_t divide_up(size_t a, size_t b) {
    return a / b + (a % b != 0);
}

/* Launches a kernel whose items share out `pieces` of work of about `piece_bytes` each, with
 * my_share. If `launch.group` is not 0, it is the most items that a group may have. */
sb_status sb_gpu_spread(sb_queue *queue, const sb_recipe *recipe, size_t pieces, size_t piece_bytes,
                        sb_launch launch);

#endif
