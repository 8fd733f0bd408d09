/* A file holds a checksum of the rest, the compiler's description and the source, each ended by a
 * zero, and the binary. Its name is a hash, but only the texts themselves decide a match. */
#include "compile/cache.h"

#include "base/hash.h"
#include "compile/cache_folder.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Changing this retires every file of the present layout. */
#define SEED HASH_START

enum { CHECKSUM, COMPILER, SOURCE, BINARY, PARTS };

static uint64_t hash(const struct iovec *parts, int from, int to) {
    uint64_t h = SEED;
    for (int k = from; k < to; k++)
        h = hash_bytes(h, parts[k].iov_base, parts[k].iov_len);
    return h;
}

/* Sets the binary's part, if `file` is whole and has these texts. */
static bool find_binary(char *file, size_t bytes, struct iovec parts[PARTS]) {
    size_t at = parts[CHECKSUM].iov_len;
    if (bytes <= at + parts[COMPILER].iov_len + parts[SOURCE].iov_len) return false;
    for (int k = COMPILER; k <= SOURCE; at += parts[k++].iov_len) {
        if (memcmp(file + at, parts[k].iov_base, parts[k].iov_len) != 0) return false;
    }
    parts[BINARY] = (struct iovec){file + at, bytes - at};
    uint64_t checksum = hash(parts, COMPILER, PARTS);
    return memcmp(file, &checksum, sizeof checksum) == 0;
}

/* Drivers read a binary in place, so it moves to the aligned start of the buffer. */
static bool load_cached(sb_device *device, int folder, uint64_t key, struct iovec parts[PARTS],
                        sb_loaded *kernel) {
    size_t bytes;
    char *file = sb_cache_read(folder, key, &bytes);
    sb_status status = SB_ERR_FORMAT;
    if (file && find_binary(file, bytes, parts)) {
        memmove(file, parts[BINARY].iov_base, parts[BINARY].iov_len);
        QUIETLY(status = device->driver->load(device, file, parts[BINARY].iov_len, kernel));
    }
    free(file);
    return status == SB_OK;
}

static struct iovec text_part(const char *text) {
    return (struct iovec){(void *)text, strlen(text) + 1};
}

static sb_status build(sb_device *device, const char *source, int folder, sb_loaded *kernel) {
    const sb_driver *driver = device->driver;
    uint64_t checksum;
    struct iovec parts[PARTS] = {[CHECKSUM] = {&checksum, sizeof checksum},
                                 [COMPILER] = text_part(driver->compiler(device)),
                                 [SOURCE] = text_part(source)};
    struct iovec *binary = &parts[BINARY];
    uint64_t key = hash(parts, COMPILER, BINARY);
    if (folder >= 0 && load_cached(device, folder, key, parts, kernel)) return SB_OK;

    TRY(driver->compile(device, source, &binary->iov_base, &binary->iov_len));
    sb_status status = driver->load(device, binary->iov_base, binary->iov_len, kernel);
    if (status == SB_OK && folder >= 0) {
        checksum = hash(parts, COMPILER, PARTS);
        sb_cache_write(folder, key, parts, PARTS);
    }
    free(binary->iov_base);
    return status;
}

sb_status sb_cache_build(sb_device *device, const char *source, sb_loaded *kernel) {
    int folder = sb_cache_open();
    sb_status status = build(device, source, folder, kernel);
    if (folder >= 0) close(folder);
    return status;
}
