/* What the libFuzzer targets share. */
#ifndef SB_TESTS_FUZZ_H
#define SB_TESTS_FUZZ_H

#include <samebits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer prints the stack. */
#define REQUIRE(condition) ((condition) ? (void)0 : abort())

/* The path of a file in memory, which holds these bytes until the next call. */
static inline char *file_holding(const uint8_t *data, size_t size) {
    static char path[32];
    static int file;
    if (!*path) snprintf(path, sizeof path, "/proc/self/fd/%d", file = memfd_create("input", 0));
    REQUIRE(ftruncate(file, 0) == 0 && pwrite(file, data, size, 0) == (ssize_t)size);
    return path;
}

/* Runs the program in this process, with `path` for each @ among the words. It must succeed, find a
 * difference or refuse its input. */
void run_program(const char *words, char *path);

#endif
