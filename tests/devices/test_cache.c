/* The cache of compiled kernels. Most tests use a driver whose binary is its source. */
#include "fixture.h"

#include "compile/cache.h"
#include "compile/cache_folder.h"

#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static int compiles, loads_to_refuse;
static const char *compiler_name = "one";
static char root[] = "/tmp/samebits-cache-XXXXXX", loaded[64];

static const char *compiler(const sb_device *device UNUSED) {
    return compiler_name;
}

static sb_status compile(sb_device *device UNUSED, const char *source, void **binary,
                         size_t *bytes) {
    compiles++;
    *binary = strdup(source);
    *bytes = strlen(source);
    return SB_OK;
}

static sb_status load(sb_device *device UNUSED, const void *binary, size_t bytes,
                      sb_loaded *kernel UNUSED) {
    if (loads_to_refuse > 0 && loads_to_refuse--) return FAIL(SB_ERR_DEVICE, "refused");
    snprintf(loaded, sizeof loaded, "%.*s", (int)bytes, (const char *)binary);
    return SB_OK;
}

/* Returns how many times it compiled, or -1 if it did not load the right thing. */
static int build(const char *source) {
    static const sb_driver driver = {.compiler = compiler, .compile = compile, .load = load};
    static sb_device device = {.driver = &driver};
    sb_loaded kernel;
    compiles = 0;
    *loaded = '\0';
    return sb_cache_build(&device, source, &kernel) == SB_OK && strcmp(loaded, source) == 0
               ? compiles
               : -1;
}

#define assert_compiled(source) assert_int_equal(build(source), 1)
#define assert_cached(source) assert_int_equal(build(source), 0)

static int remove_one(const char *path, const struct stat *facts UNUSED, int kind UNUSED,
                      struct FTW *at) {
    return at->level > 0 ? remove(path) : 0;
}

/* Each test works in an empty folder, with the cache in `c`. */
static int start_empty(void **state UNUSED) {
    sb_cache_limit = (size_t)1 << 28;
    return nftw(root, remove_one, 8, FTW_DEPTH | FTW_PHYS) || setenv("SAMEBITS_CACHE_DIR", "c", 1);
}

static char first[128];

/* Leaves the first of them in `first`. */
static size_t count_files(const char *pattern) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0) return 0;
    size_t count = found.gl_pathc;
    snprintf(first, sizeof first, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static struct stat facts_of(const char *path) {
    struct stat facts;
    assert_int_equal(stat(path, &facts), 0);
    return facts;
}

static void flip_a_bit(const char *path, off_t at) {
    int file = open(path, O_RDWR);
    unsigned char byte = 0;
    assert_int_equal(pread(file, &byte, 1, at), 1);
    byte ^= 1;
    assert_int_equal(pwrite(file, &byte, 1, at), 1);
    close(file);
}

TEST(a_kernel_is_compiled_once_for_each_source_and_compiler) {
    assert_compiled("a");
    assert_compiled("b");
    assert_cached("a");
    compiler_name = "two";
    assert_compiled("a");
    compiler_name = "one";
    assert_cached("a");
    assert_int_equal(count_files("c/*"), 3);
    assert_int_equal(facts_of("c").st_mode & 0777, 0700);
    assert_int_equal(facts_of(first).st_mode & 0777, 0600);
}

TEST(the_environment_chooses_the_folder) {
    char caches[64], *home = getenv("HOME");
    snprintf(caches, sizeof caches, "%s/x/y", root);
    setenv("HOME", root, 1);
    setenv("XDG_CACHE_HOME", caches, 1);
    setenv("SAMEBITS_CACHE_DIR", "", 1);
    assert_compiled("a");
    assert_compiled("a");
    assert_int_equal(count_files("*") + count_files(".cache"), 0);
    unsetenv("SAMEBITS_CACHE_DIR");
    assert_compiled("a");
    assert_int_equal(count_files("x/y/samebits/*"), 1);
    setenv("XDG_CACHE_HOME", "relative", 1);
    assert_compiled("a");
    assert_int_equal(count_files(".cache/samebits/*"), 1);
    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    assert_compiled("a");
    if (home) setenv("HOME", home, 1);
}

TEST(any_damage_is_found_and_mended) {
    assert_compiled("source");
    count_files("c/*");
    off_t size = facts_of(first).st_size;
    for (off_t at = 0; at < size; at++) {
        flip_a_bit(first, at);
        assert_compiled("source");
        assert_int_equal(truncate(first, at), 0);
        assert_compiled("source");
    }
    assert_int_equal(truncate(first, size + 1), 0);
    assert_compiled("source");
    assert_cached("source");
}

TEST(the_file_of_another_source_is_not_loaded) {
    assert_compiled("a");
    count_files("c/*");
    assert_int_equal(rename(first, "kept"), 0);
    assert_compiled("b");
    count_files("c/*");
    assert_int_equal(rename("kept", first), 0);
    assert_compiled("b");
}

TEST(a_binary_that_the_driver_refuses_is_made_again) {
    loads_to_refuse = 1;
    assert_int_equal(build("a"), -1);
    assert_int_equal(count_files("c/*"), 0);
    assert_compiled("a");
    sb_record_error("as before");
    loads_to_refuse = 1;
    assert_compiled("a");
    assert_string_equal(sb_last_error(), "as before");
}

TEST(what_others_could_have_written_is_ignored) {
    assert_compiled("a");
    count_files("c/*");
    assert_int_equal(chmod(first, 0620), 0);
    assert_compiled("a");
    assert_int_equal(rename(first, "kept") || symlink("../kept", first), 0);
    assert_compiled("a");
    assert_int_equal(unlink(first) || mkfifo(first, 0600), 0);
    assert_compiled("a");
    assert_int_equal(chmod("c", 0702), 0);
    assert_compiled("a");
    assert_compiled("b");
    assert_int_equal(count_files("c/*"), 1);
    assert_int_equal(chmod("c", 0755), 0);
    assert_cached("a");
    if (chown(first, geteuid() + 1, -1) == 0) assert_compiled("a");
    if (chown("c", geteuid() + 1, -1) == 0) assert_compiled("a");
}

/* Root may write anywhere, so it hands the cache to another user and becomes that user. */
static bool with_a_read_only_cache(void) {
    enum { NOBODY = 65534 };
    if (chown(first, NOBODY, -1) == 0 &&
        (chown("c", NOBODY, -1) || chmod(".", 0711) || setuid(NOBODY)))
        return false;
    return chmod("c", 0500) == 0 && build("a") == 0 && build("b") == 1 && count_files("c/*") == 1 &&
           chmod("c", 0700) == 0;
}

static bool with_a_limit_on_files(void) {
    return setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, 0}) == 0 && build("b") == 1;
}

TEST(a_cache_that_cannot_be_written_fails_nothing) {
    assert_compiled("a");
    assert_int_equal(in_child(with_a_limit_on_files), 0);
    assert_int_equal(count_files("c/*"), 1);
    assert_int_equal(in_child(with_a_read_only_cache), 0);
    setenv("SAMEBITS_CACHE_DIR", first, 1);
    assert_compiled("a");
    setenv("SAMEBITS_CACHE_DIR", "/dev/null/c", 1);
    assert_compiled("a");
}

/* The next file gets all but its last part, and then the disk is full or the process is killed. */
static enum { NO_MISHAP, FULL_DISK, KILLED } mishap;

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's
ssize_t __real_writev(int file, const struct iovec *parts, int count);
ssize_t __wrap_writev(int file, const struct iovec *parts, int count) {
    ssize_t written = __real_writev(file, parts, count - (mishap != NO_MISHAP));
    if (mishap == KILLED) raise(SIGKILL);
    mishap = NO_MISHAP;
    return written;
}
// NOLINTEND(bugprone-reserved-identifier)

TEST(a_full_disk_leaves_no_part_of_a_file) {
    mishap = FULL_DISK;
    assert_compiled("a");
    assert_int_equal(count_files("c/*"), 0);
    assert_compiled("a");
    assert_cached("a");
}

static bool killed_while_writing(void) {
    mishap = KILLED;
    return build("a") == 1;
}

TEST(what_a_killed_process_leaves_is_not_loaded_and_makes_room) {
    assert_int_equal(in_child(killed_while_writing), SIGKILL);
    assert_int_equal(count_files("c/*"), 1);
    sb_cache_limit = (size_t)facts_of(first).st_size + strlen("a");
    usleep(20000);
    assert_compiled("a");
    assert_cached("a");
    assert_int_equal(count_files("c/*"), 1);
}

TEST(the_files_used_longest_ago_make_room) {
    assert_compiled("a");
    count_files("c/*");
    sb_cache_limit = 3 * (size_t)facts_of(first).st_size;
    int other = creat("c/notes", 0600);
    assert_int_equal(ftruncate(other, 1000) || close(other), 0);
    for (const char *next = "bcad"; *next; next++) {
        usleep(20000); /* longer than a tick of the file system's clock */
        assert_int_equal(build((char[]){*next, 0}), *next != 'a');
    }
    assert_int_equal(count_files("c/*.kernel*"), 3);
    assert_int_equal(count_files("c/notes"), 1);
    assert_cached("a");
    assert_cached("c");
    assert_cached("d");
}

TEST(processes_fill_it_at_once) {
    enum { PROCESSES = 4, SOURCES = 200 };
    for (int p = 0; p < PROCESSES; p++) {
        if (fork() != 0) continue;
        for (int k = 0; k < SOURCES; k++) {
            char source[16];
            snprintf(source, sizeof source, "%d", k);
            if (build(source) < 0) _exit(1);
            if (build(source) != 0) _exit(2);
        }
        _exit(0);
    }
    for (int p = 0, status; p < PROCESSES; p++)
        assert_true(wait(&status) > 0 && status == 0);
    assert_int_equal(count_files("c/*"), SOURCES);
}

TEST(a_real_kernel_runs_fresh_cached_and_mended) {
    if (device_is(SB_CPU)) return;
    setenv("SAMEBITS_CACHE_DIR", "opening", 1);
    sb_queue *queue = open_queue();
    sb_array *array = counting_array(queue, 100, 0);
    setenv("SAMEBITS_CACHE_DIR", "c", 1);
    ino_t file[3];
    for (uint32_t round = 0; round < 3; round++) {
        if (round == 2) flip_a_bit(first, facts_of(first).st_size - 100);
        sb_loaded adder;
        assert_ok(adder_new(sb_queue_device(queue), &adder));
        assert_ok(adder_run(queue, adder, array, 1));
        check_counting(queue, array, round + 1);
        adder_free(sb_queue_device(queue), adder);
        assert_int_equal(count_files("c/*"), 1);
        file[round] = facts_of(first).st_ino;
    }
    assert_true(file[0] == file[1] && file[1] != file[2]);
    sb_loaded none;
    check_refusal(sb_cache_build(sb_queue_device(queue), "#error the reason", &none), SB_ERR_DEVICE,
                  "the reason");
    sb_array_free(array);
    sb_queue_free(queue);
}

int main(void) {
#define IN_EMPTY_FOLDER(name) cmocka_unit_test_setup_teardown(name, start_empty, start_empty)
    const struct CMUnitTest tests[] = {
        IN_EMPTY_FOLDER(a_kernel_is_compiled_once_for_each_source_and_compiler),
        IN_EMPTY_FOLDER(the_environment_chooses_the_folder),
        IN_EMPTY_FOLDER(any_damage_is_found_and_mended),
        IN_EMPTY_FOLDER(the_file_of_another_source_is_not_loaded),
        IN_EMPTY_FOLDER(a_binary_that_the_driver_refuses_is_made_again),
        IN_EMPTY_FOLDER(what_others_could_have_written_is_ignored),
        IN_EMPTY_FOLDER(a_cache_that_cannot_be_written_fails_nothing),
        IN_EMPTY_FOLDER(a_full_disk_leaves_no_part_of_a_file),
        IN_EMPTY_FOLDER(what_a_killed_process_leaves_is_not_loaded_and_makes_room),
        IN_EMPTY_FOLDER(the_files_used_longest_ago_make_room),
        IN_EMPTY_FOLDER(processes_fill_it_at_once),
        IN_EMPTY_FOLDER(a_real_kernel_runs_fresh_cached_and_mended),
    };
    if (!mkdtemp(root) || chdir(root) != 0) return 1;
    int failed = cmocka_run_group_tests(tests, NULL, NULL);
    return rmdir(root) != 0 || failed;
}
