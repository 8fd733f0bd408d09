/* Asks an OpenCL device what it can do, and refuses one that cannot run our kernels. */
#include "gpu/opencl/opencl.h"

#include <stdlib.h>
#include <string.h>

enum { LEAST_LOCAL_BYTES = 32 << 10, MOST_WORK_DIMENSIONS = 16 };

enum { MODEL, VERSION, DRIVER, LANGUAGE, PROFILE, EXTENSIONS, PLATFORM, TEXTS };
static const cl_uint text_queries[TEXTS] = {
    [MODEL] = OCL_DEVICE_NAME,        [VERSION] = OCL_DEVICE_VERSION,
    [DRIVER] = OCL_DRIVER_VERSION,    [LANGUAGE] = OCL_DEVICE_OPENCL_C_VERSION,
    [PROFILE] = OCL_DEVICE_PROFILE,   [EXTENSIONS] = OCL_DEVICE_EXTENSIONS,
    [PLATFORM] = OCL_PLATFORM_VERSION};

static sb_status ask_text(cl_device_id id, int which, size_t room, char *text, size_t *bytes) {
    if (which != PLATFORM) return CL(GetDeviceInfo, id, text_queries[which], room, text, bytes);
    cl_platform_id platform = NULL;
    TRY(CL_GET(platform, GetDeviceInfo, id, OCL_DEVICE_PLATFORM));
    return CL(GetPlatformInfo, platform, text_queries[which], room, text, bytes);
}

/* The caller frees them, even after a failure. */
static sb_status get_texts(cl_device_id id, char *texts[TEXTS]) {
    for (int k = 0; k < TEXTS; k++) {
        size_t bytes = 0;
        TRY(ask_text(id, k, 0, NULL, &bytes));
        texts[k] = calloc(bytes + 1, 1);
        if (!texts[k]) return OUT_OF_MEMORY(bytes + 1);
        TRY(ask_text(id, k, bytes, texts[k], NULL));
    }
    return SB_OK;
}

static bool has_word(const char *words, const char *word) {
    size_t n = strlen(word);
    for (const char *at = words; (at = strstr(at, word)); at += n) {
        if ((at == words || at[-1] == ' ') && (at[n] == ' ' || at[n] == '\0')) return true;
    }
    return false;
}

static bool has_atomics(const char *extensions, const char *kind) {
    char base[64], extended[64];
    snprintf(base, sizeof base, "cl_khr_%s_base_atomics", kind);
    snprintf(extended, sizeof extended, "cl_khr_%s_extended_atomics", kind);
    return has_word(extensions, base) && has_word(extensions, extended);
}

static sb_status check_needs(cl_device_id id, cl_ulong local_bytes, char *const texts[TEXTS]) {
    cl_uint little_endian = 0, compiler = 0;
    TRY(CL_GET(little_endian, GetDeviceInfo, id, OCL_DEVICE_ENDIAN_LITTLE));
    TRY(CL_GET(compiler, GetDeviceInfo, id, OCL_DEVICE_COMPILER_AVAILABLE));
    const char *extensions = texts[EXTENSIONS];
    const struct {
        bool met;
        const char *otherwise;
    } needs[] = {
        {little_endian, "is big-endian"},
        {compiler, "has no compiler"},
        {strverscmp(texts[LANGUAGE], "OpenCL C 1.2") >= 0, "lacks OpenCL C 1.2"},
        {has_word(texts[PROFILE], "FULL_PROFILE") || has_word(extensions, "cles_khr_int64"),
         "lacks 64-bit integers"},
        {has_atomics(extensions, "global_int32"), "lacks 32-bit atomics in global memory"},
        {has_atomics(extensions, "local_int32"), "lacks 32-bit atomics in local memory"},
        {local_bytes >= LEAST_LOCAL_BYTES, "has less than 32 KiB of local memory"},
    };
    for (size_t k = 0; k < sizeof needs / sizeof *needs; k++) {
        if (needs[k].met) continue;
        return FAIL(SB_ERR_UNAVAILABLE, "the OpenCL device \"%s\" %s", texts[MODEL],
                    needs[k].otherwise);
    }
    return SB_OK;
}

static sb_status describe(sb_device *device, char *const texts[TEXTS]) {
    sb_cl_device *cl = cl_of(device);
    sb_device_info *info = &device->info;
    cl_ulong local_bytes = 0;
    TRY(CL_GET(local_bytes, GetDeviceInfo, cl->id, OCL_DEVICE_LOCAL_MEM_SIZE));
    TRY(check_needs(cl->id, local_bytes, texts));

    cl_ulong type = 0, floats = 0;
    cl_uint units = 0;
    size_t group = 0, along[MOST_WORK_DIMENSIONS] = {0};
    TRY(CL_GET(type, GetDeviceInfo, cl->id, OCL_DEVICE_TYPE));
    TRY(CL_GET(floats, GetDeviceInfo, cl->id, OCL_DEVICE_SINGLE_FP_CONFIG));
    TRY(CL_GET(units, GetDeviceInfo, cl->id, OCL_DEVICE_MAX_COMPUTE_UNITS));
    TRY(CL_GET(group, GetDeviceInfo, cl->id, OCL_DEVICE_MAX_WORK_GROUP_SIZE));
    TRY(CL_GET(along, GetDeviceInfo, cl->id, OCL_DEVICE_MAX_WORK_ITEM_SIZES));
    TRY(CL_GET(info->memory, GetDeviceInfo, cl->id, OCL_DEVICE_GLOBAL_MEM_SIZE));
    TRY(CL_GET(info->largest_array, GetDeviceInfo, cl->id, OCL_DEVICE_MAX_MEM_ALLOC_SIZE));
    info->units = units;
    info->largest_group = min_size(group, along[0]);
    info->doubles = has_word(texts[EXTENSIONS], "cl_khr_fp64");
    info->float_subnormals = floats & OCL_FP_DENORM;
    info->atomics_64 = has_atomics(texts[EXTENSIONS], "int64");
    /* A simulator claims every type. */
    device->traits.like_cpu = (type & ~(cl_ulong)OCL_DEVICE_TYPE_DEFAULT) == OCL_DEVICE_TYPE_CPU;
    device->traits.roomy = device->traits.like_cpu && local_bytes >= 256 << 10;

    snprintf(info->model, sizeof info->model, "%s", texts[MODEL]);
    snprintf(info->driver, sizeof info->driver, "%s, driver %s", texts[LANGUAGE], texts[DRIVER]);
    /* NVIDIA's constant memory is small, and serves one address at a time. Version 3 lets tables be
     * global there. */
    const bool global_tables = has_word(texts[EXTENSIONS], "cl_nv_compiler_options") &&
                               strverscmp(texts[VERSION], "OpenCL 3") >= 0;
    cl->options = global_tables ? "-cl-std=CL3.0 -w" : "-cl-std=CL1.2 -w";
    snprintf(cl->compiler, sizeof cl->compiler, "%.30s\n%.200s\n%.200s\n%.200s\n%.300s",
             cl->options, texts[MODEL], texts[VERSION], texts[DRIVER], texts[PLATFORM]);
    return SB_OK;
}

sb_status sb_cl_describe(sb_device *device) {
    char *texts[TEXTS] = {0};
    sb_status status = get_texts(cl_of(device)->id, texts);
    if (status == SB_OK) status = describe(device, texts);
    for (int k = 0; k < TEXTS; k++)
        free(texts[k]);
    return status;
}
