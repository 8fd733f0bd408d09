#include "compile/cache_folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

size_t sb_cache_limit = (size_t)256 << 20;

#define SUFFIX ".kernel"
enum { KEY_DIGITS = 16, NAME_BYTES = 64 };

typedef struct {
    char text[NAME_BYTES];
} file_name;

static file_name name_of(uint64_t key) {
    file_name name;
    snprintf(name.text, sizeof name.text, "%0*" PRIx64 SUFFIX, KEY_DIGITS, key);
    return name;
}

/* True of a half-written file too. The user may keep other things in the folder. */
static bool is_our_name(const char *name) {
    return strlen(name) < NAME_BYTES && strspn(name, "0123456789abcdef") == KEY_DIGITS &&
           strncmp(name + KEY_DIGITS, SUFFIX, strlen(SUFFIX)) == 0;
}

static bool is_private(int file, struct stat *facts) {
    return fstat(file, facts) == 0 && facts->st_uid == geteuid() &&
           !(facts->st_mode & (S_IWGRP | S_IWOTH));
}

static bool find_path(char path[PATH_MAX]) {
    const char *own = secure_getenv("SAMEBITS_CACHE_DIR");
    const char *caches = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    int n = 0;
    if (own) {
        n = snprintf(path, PATH_MAX, "%s", own);
    } else if (caches && *caches == '/') {
        n = snprintf(path, PATH_MAX, "%s/samebits", caches);
    } else if (home && *home == '/') {
        n = snprintf(path, PATH_MAX, "%s/.cache/samebits", home);
    }
    return n > 0 && n < PATH_MAX;
}

static void make_folders(char *path) {
    for (char *slash = path; (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    mkdir(path, S_IRWXU);
}

int sb_cache_open(void) {
    char path[PATH_MAX];
    if (!find_path(path)) return -1;
    if (access(path, F_OK) != 0 && errno == ENOENT) make_folders(path);
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    struct stat facts;
    if (folder < 0 || is_private(folder, &facts)) return folder;
    close(folder);
    return -1;
}

char *sb_cache_read(int folder, uint64_t key, size_t *bytes) {
    int file = openat(folder, name_of(key).text, O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) return NULL;
    struct stat facts;
    char *contents = NULL;
    if (is_private(file, &facts) && S_ISREG(facts.st_mode) &&
        (uint64_t)facts.st_size <= sb_cache_limit) {
        *bytes = (size_t)facts.st_size;
        contents = malloc(*bytes);
    }
    if (contents && read(file, contents, *bytes) == (ssize_t)*bytes) {
        futimens(file, NULL); /* the time of last use */
    } else {
        free(contents);
        contents = NULL;
    }
    close(file);
    return contents;
}

typedef struct {
    file_name name;
    struct timespec used;
    size_t bytes;
} entry;

static int newest_first(const void *p, const void *q) {
    struct timespec a = ((const entry *)p)->used, b = ((const entry *)q)->used;
    if (a.tv_sec != b.tv_sec) return a.tv_sec < b.tv_sec ? 1 : -1;
    return (a.tv_nsec < b.tv_nsec) - (a.tv_nsec > b.tv_nsec);
}

/* The caller frees `*entries`. */
static size_t list_files(DIR *listing, entry **entries) {
    size_t n = 0, room = 0;
    for (const struct dirent *item; (item = readdir(listing));) {
        struct stat facts;
        if (!is_our_name(item->d_name)) continue;
        if (fstatat(dirfd(listing), item->d_name, &facts, AT_SYMLINK_NOFOLLOW) != 0) continue;
        if (n == room) {
            room = 2 * room + 64;
            entry *larger = realloc(*entries, room * sizeof *larger);
            if (!larger) break;
            *entries = larger;
        }
        entry *next = &(*entries)[n++];
        *next = (entry){.used = facts.st_mtim, .bytes = (size_t)facts.st_size};
        memcpy(next->name.text, item->d_name, strlen(item->d_name));
    }
    return n;
}

static void trim(int folder) {
    int again = openat(folder, ".", O_RDONLY | O_CLOEXEC);
    DIR *listing = again < 0 ? NULL : fdopendir(again);
    if (!listing) {
        if (again >= 0) close(again);
        return;
    }
    entry *entries = NULL;
    size_t n = list_files(listing, &entries);
    closedir(listing);
    if (n > 0) qsort(entries, n, sizeof *entries, newest_first);
    for (size_t k = 0, total = 0; k < n; k++) {
        total += entries[k].bytes;
        if (total > sb_cache_limit) unlinkat(folder, entries[k].name.text, 0);
    }
    free(entries);
}

bool sb_file_may_hold(size_t bytes) {
    struct rlimit limit;
    return getrlimit(RLIMIT_FSIZE, &limit) == 0 && bytes <= limit.rlim_cur;
}

/* There is no fsync: a file that a crash leaves torn fails its checksum. */
void sb_cache_write(int folder, uint64_t key, const struct iovec *parts, int count) {
    size_t bytes = 0;
    for (int k = 0; k < count; k++)
        bytes += parts[k].iov_len;
    if (bytes > sb_cache_limit || !sb_file_may_hold(bytes)) return;

    file_name name = name_of(key), draft;
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    snprintf(draft.text, sizeof draft.text, "%.24s.%d.%d", name.text, getpid(), (int)now.tv_nsec);
    int file =
        openat(folder, draft.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0) return;
    bool whole = writev(file, parts, count) == (ssize_t)bytes;
    whole &= close(file) == 0;
    if (!whole || renameat(folder, draft.text, folder, name.text) != 0)
        unlinkat(folder, draft.text, 0);
    trim(folder);
}
