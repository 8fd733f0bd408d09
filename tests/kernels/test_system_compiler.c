/* How kernels for the CPU use the system's compiler. Each test has a folder of its own, whose name
 * would upset a shell, with the cache and a compiler that notes how it was run. */
#include "support.h"

#include <ftw.h>
#include <glob.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

static char folder[64];

static void use_compiler(const char *more_flags) {
    FILE *script = fopen("cc", "w");
    fprintf(script, "#!/bin/sh\necho \"run $CFLAGS$CPATH\" >>runs\nexec cc \"$@\" %s\n",
            more_flags);
    fclose(script);
    chmod("cc", 0700);
}

static int set_up(void **state __attribute__((unused))) {
    char compiler[80];
    strcpy(folder,
           "/tmp/samebits $(x) 'y;XXXXXX"); // NOLINT(clang-analyzer-security.insecureAPI.strcpy)
    if (!mkdtemp(folder) || chdir(folder) != 0) return 1;
    snprintf(compiler, sizeof compiler, "%s/cc", folder);
    use_compiler("");
    return setenv("SAMEBITS_CC", compiler, 1) || setenv("SAMEBITS_CACHE_DIR", "cache", 1) ||
           setenv("TMPDIR", folder, 1);
}

static int remove_one(const char *path, const struct stat *facts, int kind, struct FTW *at) {
    (void)facts, (void)kind, (void)at;
    return remove(path);
}

static int tear_down(void **state __attribute__((unused))) {
    return chdir("/") || nftw(folder, remove_one, 8, FTW_DEPTH | FTW_PHYS);
}

static sb_status add_up(void) {
    sb_kernel *kernel;
    long total = 0;
    sb_status status = sb_kernel_new("sum long total", "total += i;", NULL, &kernel);
    if (status == SB_OK) status = sb_run(NULL, kernel, 100, sb_result(&total));
    sb_kernel_free(kernel);
    return status == SB_OK && total != 4950 ? SB_ERR_RANGE : status;
}

static size_t runs(void) {
    struct stat facts;
    return stat("runs", &facts) == 0 ? (size_t)facts.st_size / strlen("run \n") : 0;
}

static size_t count_files(const char *pattern) {
    glob_t found;
    const size_t count = glob(pattern, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

TEST(it_runs_once_without_ambient_flags_and_leaves_nothing_behind) {
    setenv("CFLAGS", "-ffast-math", 1), setenv("CPATH", "/somewhere", 1);
    assert_ok(add_up());
    assert_ok(add_up());
    assert_int_equal(runs(), 1);
    assert_int_equal(count_files("*"), 3);
}

TEST(a_missing_compiler_says_what_to_install) {
    const char *given = getenv("PATH");
    char *path = strdup(given ? given : "");
    setenv("SAMEBITS_CC", "no-such-compiler", 1);
    check_refusal(add_up(), SB_ERR_UNAVAILABLE, "SAMEBITS_CC names no program: no-such-compiler");
    unsetenv("SAMEBITS_CC"), setenv("PATH", ".:", 1);
    check_refusal(add_up(), SB_ERR_UNAVAILABLE, "install GCC or Clang");
    assert_f64(sb_sum_f64((double[]){1, 2}, 2), 3);
    setenv("PATH", path, 1);
    free(path);
}

TEST(a_compiler_that_fails_or_changes_bits_is_refused) {
    use_compiler("--no-such-flag");
    check_refusal(add_up(), SB_ERR_DEVICE, "no-such-flag");
    use_compiler("-ffinite-math-only");
    check_refusal(add_up(), SB_ERR_UNAVAILABLE, "changes the results of arithmetic");
    use_compiler("-E");
    check_refusal(add_up(), SB_ERR_DEVICE, "cannot load");
    assert_int_equal(count_files("samebits-*"), 0);
}

TEST(a_damaged_cache_or_none_only_costs_a_compilation) {
    glob_t found;
    assert_ok(add_up());
    assert_int_equal(glob("cache/*", 0, NULL, &found), 0);
    FILE *file = fopen(found.gl_pathv[0], "r+");
    globfree(&found);
    assert_true(fseek(file, -3000, SEEK_END) == 0 && fputs("damage", file) >= 0 &&
                fclose(file) == 0);
    assert_ok(add_up());
    assert_int_equal(runs(), 2);
    unsetenv("SAMEBITS_CACHE_DIR"), unsetenv("XDG_CACHE_HOME"), unsetenv("HOME");
    assert_ok(add_up());
    assert_int_equal(runs(), 3);
    assert_int_equal(count_files("*"), 3);
    setenv("TMPDIR", "/dev/null/folder", 1);
    check_refusal(add_up(), SB_ERR_DEVICE, "TMPDIR");
}

static sb_status add_up_within(int resource, rlim_t most) {
    struct rlimit usual;
    getrlimit(resource, &usual);
    setrlimit(resource, &(struct rlimit){most, usual.rlim_max});
    sb_status status = add_up();
    setrlimit(resource, &usual);
    return status;
}

/* Before the cache has the kernel, and after. */
TEST(limits_on_files_give_a_status_and_leave_nothing_behind) {
    const size_t open_files = count_files("/proc/self/fd/*");
    for (int round = 0; round < 2; round++) {
        check_refusal(add_up_within(RLIMIT_FSIZE, 0), SB_ERR_DEVICE, "File too large");
        for (rlim_t most = 0; add_up_within(RLIMIT_NOFILE, most) != SB_OK; most++)
            assert_true(most < open_files + 100);
        assert_int_equal(count_files("/proc/self/fd/*"), open_files);
        assert_int_equal(count_files("samebits-*"), 0);
    }
}

TEST(the_caller_may_ignore_its_children) {
    signal(SIGCHLD, SIG_IGN);
    const sb_status status = add_up();
    signal(SIGCHLD, SIG_DFL);
    assert_ok(status);
}

TEST(several_processes_fill_the_cache_at_once) {
    for (int k = 0; k < 4; k++) {
        if (fork() == 0) _exit(explained(add_up()));
    }
    for (int status; wait(&status) > 0;)
        assert_int_equal(status, 0);
    const size_t so_far = runs();
    assert_ok(add_up());
    assert_int_equal(runs(), so_far);
    assert_int_equal(count_files("cache/*"), 1);
}

#define IN_A_FOLDER(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        IN_A_FOLDER(it_runs_once_without_ambient_flags_and_leaves_nothing_behind),
        IN_A_FOLDER(a_missing_compiler_says_what_to_install),
        IN_A_FOLDER(a_compiler_that_fails_or_changes_bits_is_refused),
        IN_A_FOLDER(a_damaged_cache_or_none_only_costs_a_compilation),
        IN_A_FOLDER(limits_on_files_give_a_status_and_leave_nothing_behind),
        IN_A_FOLDER(the_caller_may_ignore_its_children),
        IN_A_FOLDER(several_processes_fill_the_cache_at_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
