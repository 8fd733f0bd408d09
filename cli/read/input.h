/* The bytes of a file or a pipe, through a sliding window or mapped whole. */
#ifndef CLI_READ_INPUT_H
#define CLI_READ_INPUT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct input {
    const char *next; /* the window: readers take bytes by moving `next` towards `end` */
    const char *end;
    bool ended;     /* nothing follows the window */
    bool is_file;   /* it has a size, and can be mapped without a copy */
    char name[256]; /* for messages, already escaped */

    int descriptor;
    uint64_t size;   /* of a file, when it was opened */
    uint64_t offset; /* of `end` */
    char *memory;    /* the buffer or the mapping */
    size_t capacity;
    bool mapped;
} input;

/* "-" is standard input. */
void input_open(input *in, const char *path);
void input_close(input *in);

static inline size_t input_available(const input *in) {
    return (size_t)(in->end - in->next);
}

/* Reads until the window holds `wanted` bytes or the input ends, and returns the lesser of `wanted`
 * and what it holds. The window may move in memory. */
size_t input_fill(input *in, size_t wanted);
/* Makes the window all the rest of the input. A pipe is first copied to a temporary file, and only
 * until it has given more than `limit` bytes. */
void input_map(input *in, size_t limit);
void input_report_progress(const input *in);
/* Fails if the file is shorter than when it was opened. Call it before trusting what was read. */
void input_check_whole(const input *in);

#endif
