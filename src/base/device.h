/* Devices, queues and arrays from the inside, and what a driver does for them. */
#ifndef SB_BASE_DEVICE_H
#define SB_BASE_DEVICE_H

#include "base/compiler.h"
#include "base/error.h"
#include "base/user_launch.h"
#include "samebits/array.h"

#include <inttypes.h>
#include <pthread.h>
#include <stdatomic.h>

typedef struct sb_driver sb_driver;

/* How kernels are laid out on a device. None of it changes a result, and tests try other values. */
typedef struct {
    bool like_cpu;   /* a work-item should read long stretches, in vectors */
    bool one_launch; /* a group that learns from an atomic that others are done sees their writes */
    bool roomy;      /* a group may have 256 KiB of local memory, at no cost in speed */
    size_t group;    /* the most work-items to put in a group */
} sb_traits;

struct sb_device {
    const sb_driver *driver;
    void *context; /* the driver's own */
    sb_device_info info;
    sb_traits traits;
    size_t ordinal; /* the number in its name, or SIZE_MAX if it has none */
    bool adopted;   /* its context is the caller's */
    atomic_size_t references;
    sb_device *next;      /* in the list of open devices */
    pthread_mutex_t lock; /* guards `programs` */
    struct sb_program *programs;
};

/* Device memory that a queue keeps from call to call, and grows when a call needs more. */
typedef enum {
    SCRATCH_CONTROL,
    SCRATCH_ZEROED,
    SCRATCH_PARTIALS,
    SCRATCH_X,
    SCRATCH_Y,
    SCRATCH_Z,
    SCRATCH_MASK,
    SCRATCH_OUT,
    SCRATCH_COUNT
} sb_scratch_use;

struct sb_queue {
    sb_device *device;
    void *handle;
    bool wrapped;
    sb_queue *next;       /* for a driver that lists a device's queues */
    pthread_mutex_t lock; /* held through each call, for the sake of what follows */
    struct {
        void *handle;
        size_t bytes;
    } scratch[SCRATCH_COUNT];
    uint32_t serial;   /* counts calls that may leave results undecided */
    bool may_fault[2]; /* whether each word of gpu_control.faults needs a look */
};

/* The library's own arrays have room up to a multiple of this, and never less. */
enum { ARRAY_PADDING = 16 };

struct sb_array {
    sb_device *device;
    void *handle; /* on the CPU and CUDA, the address */
    sb_type type;
    size_t length;
    size_t room; /* bytes that may be touched */
    bool wrapped;
    struct sb_pinned {
        void *host, *handle;
    } mirror, lent;   /* `lent` is what stands in for the array, where the driver cannot map */
    void *mapped;     /* or NULL */
    sb_access access; /* while it is mapped */
};

/* A byte of a device's memory. For the host's, `handle` is an address. */
typedef struct {
    void *handle;
    size_t offset;
} sb_place;

/* Every kernel is called `run`, and takes some buffers, which may be NULL, and then one struct. */
enum { MOST_BUFFERS = MOST_INPUTS + 3 };
typedef struct {
    size_t groups, group; /* neither is 0 */
    size_t buffers;
    void *buffer[MOST_BUFFERS];
    const void *params;
    size_t params_bytes;
} sb_launch;

typedef struct {
    void *handle;
    size_t largest_group;
    size_t resident; /* groups of traits.group that one unit can run at once, or 0 if unknown */
} sb_loaded;

/* A back end's driver. Each call records why it fails, with SB_ERR_MEMORY for a lack of memory and
 * SB_ERR_DEVICE for the rest. No size is 0. Calls that take a queue only enqueue, unless they say
 * otherwise. The CPU's has no kernels. */
struct sb_driver {
    /* Loads the driver if need be, and counts at least one device. It costs next to nothing after
     * that, and fails in the child of a process that had loaded it. */
    sb_status (*start)(size_t *count);
    /* These set `context`, the traits but for `group`, and `info` but for the back end and name.
     * `open` reads `ordinal`. `adopt` sets it, and is for a queue that brings its own context;
     * `owns` tells whether an open device is the one that it would give. */
    sb_status (*open)(sb_device *device);
    sb_status (*adopt)(sb_device *device, void *queue_handle);
    sb_status (*owns)(const sb_device *device, void *queue_handle, bool *answer);
    void (*close)(sb_device *device);

    /* With `wrapped` set, checks `handle`; otherwise sets it. */
    sb_status (*queue_open)(sb_queue *queue);
    void (*queue_close)(sb_queue *queue);
    sb_status (*wait)(sb_queue *queue);
    /* Only where a wrapped handle cannot be retained: waits without using it. */
    void (*wait_for_all)(sb_device *device);

    sb_status (*event_record)(sb_queue *queue, void **event);
    void (*event_free)(sb_device *device, void *event);
    sb_status (*event_wait)(sb_device *device, void *event);
    sb_status (*event_is_done)(sb_device *device, void *event, bool *done);
    sb_status (*event_nanoseconds)(sb_device *device, void *from, void *to, int64_t *time);
    sb_status (*wait_for)(sb_queue *queue, void *event);

    /* Aligned to at least ARRAY_PADDING. Releasing does not harm work that is queued. */
    sb_status (*allocate)(sb_device *device, size_t bytes, void **handle);
    sb_status (*wrap)(sb_device *device, void *handle, size_t bytes);
    void (*release)(sb_device *device, void *handle, bool wrapped);
    sb_status (*pin)(sb_device *device, size_t bytes, struct sb_pinned *pinned);
    void (*unpin)(sb_device *device, struct sb_pinned pinned);
    /* `map` waits, and `end_mapping` is the unmap before a release. All are NULL where memory
     * cannot be mapped. */
    sb_status (*map)(sb_queue *queue, void *handle, size_t bytes, sb_access access, void **host);
    sb_status (*unmap)(sb_queue *queue, void *handle, void *host);
    void (*end_mapping)(sb_device *device, void *handle, void *host);

    sb_status (*upload)(sb_queue *queue, sb_place to, const void *from, size_t bytes);
    sb_status (*download)(sb_queue *queue, void *to, sb_place from, size_t bytes);
    sb_status (*copy)(sb_queue *queue, sb_place to, sb_place from, size_t bytes);
    sb_status (*set_bytes)(sb_queue *queue, sb_place to, uint8_t value, size_t bytes);

    /* All that a binary depends on besides its source: compiler, version, options and target. */
    const char *(*compiler)(const sb_device *device);
    /* The caller frees `*binary`. A compiler's complaints go into the message. */
    sb_status (*compile)(sb_device *device, const char *source, void **binary, size_t *bytes);
    sb_status (*load)(sb_device *device, const void *binary, size_t bytes, sb_loaded *kernel);
    void (*unload)(sb_device *device, sb_loaded kernel);
    /* Safe from several threads, on one kernel. */
    sb_status (*launch)(sb_queue *queue, sb_loaded kernel, const sb_launch *launch);
};

extern const sb_driver sb_cpu_driver, sb_cuda_driver, sb_opencl_driver;

INLINE bool on_cpu(const sb_queue *queue) {
    return !queue || queue->device->info.backend == SB_CPU;
}

/* Call this before taking a lock of the device or its queues: after a fork, a thread that no longer
 * exists may hold it. */
INLINE sb_status device_check(const sb_device *device) {
    size_t count;
    return device->driver->start(&count);
}

INLINE sb_status queue_lock(sb_queue *queue) {
    TRY(device_check(queue->device));
    pthread_mutex_lock(&queue->lock);
    return SB_OK;
}

INLINE void queue_unlock(sb_queue *queue) {
    pthread_mutex_unlock(&queue->lock);
}

INLINE sb_status device_is_full(const sb_device *device, size_t bytes) {
    return FAIL(SB_ERR_MEMORY, "%s has no room for %zu more bytes; it has %" PRIu64 " in all",
                device->info.name, bytes, device->info.memory);
}

#endif
