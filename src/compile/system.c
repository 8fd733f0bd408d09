#include "compile/system.h"

#include "compile/cache.h"
#include "compile/cache_folder.h"
#include "compile/library.h"
#include "compile/process.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

/* GCC's vectoriser fuses in spite of -ffp-contract=off; kernels come vectorised already. */
static const char *const always[] = {"-std=gnu11",
                                     "-O2",
                                     "-w",
                                     "-pipe",
                                     "-fPIC",
                                     "-shared",
                                     "-fvisibility=hidden",
                                     "-ffp-contract=off",
                                     "-fno-tree-vectorize",
                                     "-fno-tree-slp-vectorize",
                                     "-fno-strict-aliasing",
                                     "-fno-math-errno",
                                     "-fno-stack-protector",
                                     NULL};

enum { MOST_WORDS = 40 };

typedef struct {
    char path[PATH_MAX], description[PATH_MAX + 512];
    const char *word[MOST_WORDS];
    size_t words;
} command;

static void add_words(command *c, const char *const *words) {
    for (; *words; words++) {
        size_t used = strlen(c->description);
        snprintf(c->description + used, sizeof c->description - used, " %s", *words);
        c->word[c->words++] = *words;
    }
}

/* Its size and age stand for its version, which it would take longer to ask for than to load. */
static sb_status find_compiler(command *c) {
    const char *asked = secure_getenv("SAMEBITS_CC");
    if (asked && !*asked) asked = NULL;
    const char *const usual[] = {"cc", "gcc", "clang", NULL}, *const only[] = {asked, NULL};
    struct stat facts;
    for (const char *const *name = asked ? only : usual; *name; name++) {
        if (!sb_process_find(*name, c->path, &facts)) continue;
        snprintf(c->description, sizeof c->description, "%jd %jd", (intmax_t)facts.st_size,
                 (intmax_t)facts.st_mtime);
        add_words(c, (const char *[]){c->path, NULL});
        return SB_OK;
    }
    return FAIL(
        SB_ERR_UNAVAILABLE,
        "kernels on the CPU need a C compiler, and %s%.200s; install GCC or Clang (on Debian, "
        "apt install gcc libc6-dev), or set SAMEBITS_CC to its path",
        asked ? "SAMEBITS_CC names no program: " : "there is no cc, gcc or clang on PATH",
        asked ? asked : "");
}

static const char *describe(const sb_device *toolchain) {
    return ((const command *)toolchain->context)->description;
}

static sb_status failed(const char *what) {
    return FAIL(errno == ENOMEM ? SB_ERR_MEMORY : SB_ERR_DEVICE, "cannot %s: %m", what);
}

/* A file that has no name, read from its start; -1 after a failure. */
static int file_holding(const void *bytes, size_t size) {
    if (!sb_file_may_hold(size)) {
        errno = EFBIG;
        return -1;
    }
    int file = memfd_create("samebits-kernel", MFD_CLOEXEC);
    if (file < 0 || pwrite(file, bytes, size, 0) == (ssize_t)size) return file;
    close(file);
    return -1;
}

static sb_status read_whole(const char *path, void **binary, size_t *bytes) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) return failed("read what the C compiler made");
    *bytes = (size_t)lseek(file, 0, SEEK_END);
    *binary = malloc(*bytes);
    bool whole = *binary && pread(file, *binary, *bytes, 0) == (ssize_t)*bytes;
    sb_status status = whole ? SB_OK : failed("read what the C compiler made");
    close(file);
    if (!whole) free(*binary);
    return status;
}

static sb_status compile_into(command c, const char *source, const char *output) {
    add_words(&c, (const char *[]){"-x", "c", "-", "-o", output, "-lm", NULL});
    int input = file_holding(source, strlen(source));
    if (input < 0) return failed("hand a kernel to the C compiler");
    char log[MESSAGE_BYTES / 2];
    bool built = sb_process_run(c.word, input, log, sizeof log);
    close(input);
    if (built && access(output, F_OK) == 0) return SB_OK;
    return FAIL(
        SB_ERR_DEVICE,
        "%s cannot build kernels; it must be GCC or Clang, with the C library's headers (on "
        "Debian, apt install gcc libc6-dev):\n%s",
        c.path, log);
}

static sb_status compile(sb_device *toolchain, const char *source, void **binary, size_t *bytes) {
    const char *temporary = secure_getenv("TMPDIR");
    char folder[PATH_MAX], output[PATH_MAX + 16];
    snprintf(folder, sizeof folder, "%s/samebits-XXXXXX",
             temporary && *temporary == '/' ? temporary : "/tmp");
    if (!mkdtemp(folder)) return failed("make a folder in TMPDIR, or /tmp, for the C compiler");
    snprintf(output, sizeof output, "%s/kernel.so", folder);
    sb_status status = compile_into(*(const command *)toolchain->context, source, output);
    if (status == SB_OK) status = read_whole(output, binary, bytes);
    unlink(output);
    rmdir(folder);
    return status;
}

/* From memory, so that it is what the cache has checked, and no folder need allow running code.
 * dlopen takes a path that it has seen before to be the same library, so this one spells out the
 * file's inode, in steps that go nowhere. */
static sb_status load(sb_device *toolchain UNUSED, const void *binary, size_t bytes,
                      sb_loaded *loaded) {
    int file = file_holding(binary, bytes);
    struct stat facts;
    if (file < 0) return failed("load a kernel");
    char path[200], *end = stpcpy(path, "/proc/self/fd/");
    for (ino_t inode = fstat(file, &facts) == 0 ? facts.st_ino : 0; inode; inode >>= 1)
        end = stpcpy(end, inode & 1 ? "./" : "/");
    snprintf(end, 16, "%d", file);
    loaded->handle = FOREIGN(dlopen(path, RTLD_NOW | RTLD_LOCAL));
    close(file);
    return loaded->handle ? SB_OK : FAIL(SB_ERR_DEVICE, "cannot load a kernel: %s", dlerror());
}

sb_status sb_system_build(const char *source, const char *const *flags, void **library) {
    static const sb_driver driver = {.compiler = describe, .compile = compile, .load = load};
    command c = {.words = 0};
    TRY(find_compiler(&c));
    add_words(&c, always);
    add_words(&c, flags);
    sb_loaded loaded;
    TRY(sb_cache_build(&(sb_device){.driver = &driver, .context = &c}, source, &loaded));
    *library = loaded.handle;
    return SB_OK;
}
