#include "gpu/program.h"

#include "base/error.h"
#include "compile/cache.h"
#include "compile/source.h"
#include "gpu/gpu.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

size_t sb_gpu_many_terms = MANY_TERMS;

/* What a source depends on besides its recipe. */
typedef struct {
    int doubles, float_subnormals, atomics_64, like_cpu, most_items;
} target;

typedef struct sb_program {
    struct sb_program *next;
    sb_recipe recipe;
    target target;
    sb_loaded kernel;
} sb_program;

static target target_of(const sb_device *device) {
    const sb_device_info *info = &device->info;
    return (target){info->doubles, info->float_subnormals, info->atomics_64,
                    device->traits.like_cpu, (int)max_size(256, device->traits.group)};
}

char *sb_recipe_source(const sb_device *device, const sb_recipe *recipe) {
    target t = target_of(device);
    char defines[512];
    int used = snprintf(defines, sizeof defines,
                        "HAS_DOUBLES=%d HAS_FLOAT_SUBNORMALS=%d HAS_ATOMICS_64=%d LIKE_CPU=%d "
                        "MOST_ITEMS=%d LANES=%d",
                        t.doubles, t.float_subnormals, t.atomics_64, t.like_cpu, t.most_items,
                        recipe->one_lane ? 1 : lanes_of(device));
    for (size_t k = 0; k < MOST_DEFINES && recipe->define[k].name; k++) {
        used += snprintf(defines + used, sizeof defines - (size_t)used, " %.20s=%d",
                         recipe->define[k].name, recipe->define[k].value);
    }
    return sb_source_assemble(recipe->name, defines, recipe->function);
}

static bool same_text(const char *a, const char *b) {
    return a == b || (a && b && strcmp(a, b) == 0);
}

void sb_recipe_set(sb_recipe *recipe, const char *macro, int value) {
    size_t k = 0;
    while (recipe->define[k].name && !same_text(recipe->define[k].name, macro))
        k++;
    recipe->define[k].name = macro;
    recipe->define[k].value = value;
}

bool sb_same_recipe(const sb_recipe *a, const sb_recipe *b) {
    for (size_t k = 0; k < MOST_DEFINES; k++) {
        if (a->define[k].value != b->define[k].value ||
            !same_text(a->define[k].name, b->define[k].name))
            return false;
    }
    return a->one_lane == b->one_lane && same_text(a->name, b->name) &&
           same_text(a->function, b->function);
}

static sb_status find_or_build(sb_device *device, const sb_recipe *recipe, sb_loaded *kernel) {
    target t = target_of(device);
    for (sb_program *p = device->programs; p; p = p->next) {
        if (!sb_same_recipe(&p->recipe, recipe) || memcmp(&p->target, &t, sizeof t) != 0) continue;
        *kernel = p->kernel;
        return SB_OK;
    }
    sb_program *program = malloc(sizeof *program);
    char *source = sb_recipe_source(device, recipe);
    sb_status status = program && source
                           ? sb_cache_build(device, source, kernel)
                           : FAIL(SB_ERR_MEMORY, "no memory for the kernel %s", recipe->name);
    free(source);
    if (status != SB_OK) {
        free(program);
        return status;
    }
    *program = (sb_program){device->programs, *recipe, t, *kernel};
    device->programs = program;
    return SB_OK;
}

sb_status sb_gpu_kernel(sb_device *device, const sb_recipe *recipe, sb_loaded *kernel) {
    pthread_mutex_lock(&device->lock);
    sb_status status = find_or_build(device, recipe, kernel);
    pthread_mutex_unlock(&device->lock);
    if (status == SB_OK)
        kernel->largest_group = min_size(kernel->largest_group, device->traits.group);
    return status;
}

void sb_gpu_forget_programs(sb_device *device) {
    while (device->programs) {
        sb_program *program = device->programs;
        device->programs = program->next;
        device->driver->unload(device, program->kernel);
        free(program);
    }
}

/* Less than this does not repay another of a CPU's threads. */
enum { CPU_GRAIN_BYTES = 1 << 17 };

sb_status sb_gpu_spread(sb_queue *queue, const sb_recipe *recipe, size_t pieces, size_t piece_bytes,
                        sb_launch launch) {
    sb_device *device = queue->device;
    sb_loaded kernel;
    TRY(sb_gpu_kernel(device, recipe, &kernel));
    bool like_cpu = device->traits.like_cpu;
    launch.group =
        like_cpu ? 1 : min_size(kernel.largest_group, launch.group ? launch.group : SIZE_MAX);
    launch.groups = min_size(
        groups_to_fill(device, kernel) * (like_cpu ? 1 : max_size(1, (size_t)recipe->waves)),
        divide_up(pieces, like_cpu ? divide_up(CPU_GRAIN_BYTES, piece_bytes) : launch.group));
    return device->driver->launch(queue, kernel, &launch);
}
