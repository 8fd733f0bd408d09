/* Making kernels, and keeping what has been built of them. */
#include "ops/kernel.h"

#include "cpu/isa.h"
#include "gpu/user.h"
#include "lang/repeat.h"
#include "ops/device.h"
#include "ops/kernel_quick.h"

#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Takes over the program. */
static sb_status wrap(lang_program *program, sb_kernel **made) {
    sb_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel) {
        sb_lang_free(program);
        return OUT_OF_MEMORY(sizeof *kernel);
    }
    kernel->program = *program;
    kernel->reach = calloc((size_t)program->parameters.n + 1, sizeof *kernel->reach);
    if (!kernel->reach || !sb_lang_shapes(program, &kernel->shapes)) {
        sb_kernel_free(kernel);
        return FAIL(SB_ERR_MEMORY, "no memory for a kernel");
    }
    if (kernel->shapes.settled) sb_lang_reach(program, &kernel->shapes, kernel->reach);
    kernel->repeats = program->products && sb_lang_repeats(program, &kernel->shapes);
    sb_kernel_note_usual(kernel);
    *made = kernel;
    return SB_OK;
}

sb_status sb_kernel_new(const char *parameters, const char *body, const char *helpers,
                        sb_kernel **kernel) {
    NEED(kernel);
    *kernel = NULL;
    NEED(parameters);
    NEED(body);
    lang_program program;
    TRY(sb_lang_parse(parameters, body, helpers, &program));
    return wrap(&program, kernel);
}

/* Reads one byte past the limit, for the parser to refuse. */
static sb_status read_text(const char *path, char *text, size_t *bytes) {
    FILE *file = fopen(path, "re");
    *bytes = file ? fread(text, 1, MOST_SOURCE_BYTES + 1, file) : 0;
    sb_status status =
        file && !ferror(file) ? SB_OK : FAIL(SB_ERR_SOURCE, "cannot read %s: %m", path);
    if (file) fclose(file);
    return status;
}

sb_status sb_kernel_load(const char *path, const char *name, sb_kernel **kernel) {
    NEED(kernel);
    *kernel = NULL;
    NEED(path);
    char *text = malloc(MOST_SOURCE_BYTES + 1);
    if (!text) return OUT_OF_MEMORY(MOST_SOURCE_BYTES + 1);
    size_t bytes;
    lang_program program;
    sb_status status = read_text(path, text, &bytes);
    if (status == SB_OK) status = sb_lang_parse_file(path, text, bytes, name, &program);
    free(text);
    return status == SB_OK ? wrap(&program, kernel) : status;
}

void sb_kernel_free(sb_kernel *kernel) {
    if (!kernel) return;
    for (sb_build *build = kernel->builds, *next; build; build = next) {
        next = build->next;
        build->device ? build->device->driver->unload(build->device, build->loaded)
                      : sb_cpu_user_unload(&build->module);
        sb_device_close(build->device);
        free(build);
    }
    sb_lang_free(&kernel->program);
    sb_lang_free_shapes(&kernel->shapes);
    free(kernel->reach), free(kernel->usual);
    free(kernel);
}

const sb_parameter *sb_kernel_parameters(const sb_kernel *kernel, size_t *count) {
    *count = (size_t)kernel->program.parameters.n;
    return kernel->program.parameters.at;
}

static sb_status add_build(sb_kernel *kernel, sb_device *device, const sb_kernels *isa,
                           bool checking, sb_build **added) {
    if (device) TRY(device_check(device));
    sb_build *build = calloc(1, sizeof *build);
    if (!build) return OUT_OF_MEMORY(sizeof *build);
    sb_status status =
        device
            ? sb_gpu_user_build(device, &kernel->program, &kernel->shapes, checking, &build->loaded)
            : sb_cpu_user_build(isa, &kernel->program, &kernel->shapes, checking, &build->module);
    if (status != SB_OK) {
        free(build);
        return status;
    }
    build->next = kernel->builds;
    build->device = device ? device_retain(device) : NULL;
    build->isa = isa;
    build->checking = checking;
    kernel->builds = *added = build;
    return SB_OK;
}

/* Unlike a mutex, this lock is free in the child of a fork. */
static void lock(sb_kernel *kernel) {
    for (int me = getpid(); atomic_exchange(&kernel->builder, me) == me;)
        nanosleep(&(struct timespec){.tv_nsec = 500000}, NULL);
}

sb_status sb_kernel_build_for(sb_kernel *kernel, const sb_queue *queue, bool checking,
                              sb_build **build) {
    sb_device *device = on_cpu(queue) ? NULL : queue->device;
    const sb_kernels *isa = device ? NULL : cpu_kernels();
    *build = kernel_find_build(kernel, device, isa, checking);
    if (LIKELY(*build)) return SB_OK;
    lock(kernel);
    *build = kernel_find_build(kernel, device, isa, checking);
    sb_status status = *build ? SB_OK : add_build(kernel, device, isa, checking, build);
    kernel->builder = 0;
    return status;
}

sb_status sb_kernel_build(sb_queue *queue, sb_kernel *kernel) {
    NEED(kernel);
    return sb_kernel_build_for(kernel, queue, false, &(sb_build *){NULL});
}
