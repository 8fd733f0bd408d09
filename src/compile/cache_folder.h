/* The folder that holds compiled kernels, each in a file named by a key. Its files are run as code,
 * so it and they count only if they are the user's and nobody else may write to them. */
#ifndef SB_COMPILE_CACHE_FOLDER_H
#define SB_COMPILE_CACHE_FOLDER_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/uio.h>

/* Past this many bytes, the files that were used longest ago are removed. Tests lower it. */
extern size_t sb_cache_limit;

/* Makes the folder if need be. Returns a descriptor, or -1 if there is to be no cache. */
int sb_cache_open(void);

/* Returns a file's contents, for the caller to free, or NULL. */
char *sb_cache_read(int folder, uint64_t key, size_t *bytes);

/* Replaces a file in one step, or does nothing. */
void sb_cache_write(int folder, uint64_t key, const struct iovec *parts, int count);

/* A write past the process's limit would raise a signal that ends it. */
bool sb_file_may_hold(size_t bytes);

#endif
