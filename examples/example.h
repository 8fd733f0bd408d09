/* What the examples share. Each runs on the device that its first argument names. */
#ifndef EXAMPLE_H
#define EXAMPLE_H

#include <samebits.h>

#include <stdio.h>
#include <stdlib.h>

static inline void must(sb_status status) {
    if (status == SB_OK) return;
    fprintf(stderr, "%s\n", sb_last_error());
    exit(1);
}

/* The queue keeps its device open. */
static inline sb_queue *queue_for(int argc, char **argv) {
    sb_device *device;
    sb_queue *queue;
    must(sb_device_open(argc > 1 ? argv[1] : "cpu", &device));
    must(sb_queue_new(device, &queue));
    sb_device_close(device);
    return queue;
}

static inline sb_array *new_array(sb_queue *queue, sb_type type, size_t length) {
    sb_array *array;
    must(sb_array_new(sb_queue_device(queue), type, length, &array));
    return array;
}

/* Stores element i of an array of any type. */
static inline void put(void *array, sb_type type, size_t i, int64_t value) {
#define PUT(t, T, id, ...) \
    if (type == id) ((T *)array)[i] = (T)value;
    SB_TYPES(PUT)
#undef PUT
}

#endif
