/* The program gives up by ending its process. Here that comes back to the fuzzer instead, and what
 * the program held is released. The linker sends its calls here. */
#include "fuzz.h"

#include "message.h"

#include <csv.h>
#include <getopt.h>
#include <setjmp.h>

int program_main(int argc, char **argv);

static jmp_buf gave_up;
static bool running;
static int exit_status;

static struct {
    void *memory;
    size_t mapped; /* bytes; 0 if it is on the heap */
} held[1 << 16];
static size_t holdings;

static void *hold(void *memory, size_t mapped) {
    if (!running || !memory || memory == MAP_FAILED) return memory;
    REQUIRE(holdings < sizeof held / sizeof *held);
    held[holdings].memory = memory, held[holdings++].mapped = mapped;
    return memory;
}

static void *let_go(void *memory) {
    size_t k = holdings;
    while (k > 0 && held[k - 1].memory != memory)
        k--;
    if (k > 0) held[k - 1] = held[--holdings];
    return memory;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's
#define WRAP(Result, name, parameters, body) \
    Result __real_##name parameters;         \
    Result __wrap_##name parameters {        \
        body;                                \
    }
WRAP(void *, malloc, (size_t n), return hold(__real_malloc(n), 0))
WRAP(void *, calloc, (size_t n, size_t size), return hold(__real_calloc(n, size), 0))
WRAP(void *, realloc, (void *p, size_t n), return hold(__real_realloc(let_go(p), n), 0))
WRAP(void *, reallocarray, (void *p, size_t n, size_t size),
     return hold(__real_reallocarray(let_go(p), n, size), 0))
WRAP(void *, aligned_alloc, (size_t unit, size_t n), return hold(__real_aligned_alloc(unit, n), 0))
WRAP(void, free, (void *p), __real_free(let_go(p)))
WRAP(void *, mmap, (void *p, size_t n, int access, int flags, int file, off_t at),
     return hold(__real_mmap(p, n, access, flags, file, at), n))
WRAP(int, munmap, (void *p, size_t n), return __real_munmap(let_go(p), n))
WRAP(void, _exit, (int status),
     running ? longjmp(gave_up, (exit_status = status, 1)) : __real__exit(status))
/* Blocks of a megabyte would take most of the time, and hide a stray write. */
WRAP(void, csv_set_blk_size, (struct csv_parser * p, size_t n),
     __real_csv_set_blk_size(p, n / 4096 + 1))

int __real_csv_init(struct csv_parser *parser, unsigned char options);
int __wrap_csv_init(struct csv_parser *parser, unsigned char options) {
    int status = __real_csv_init(parser, options);
    csv_set_realloc_func(parser, __wrap_realloc), csv_set_free_func(parser, __wrap_free);
    return status;
}
// NOLINTEND(bugprone-reserved-identifier)

static void release_all(int first_file) {
    while (holdings > 0) {
        void *memory = held[holdings - 1].memory;
        held[holdings - 1].mapped ? (void)munmap(memory, held[holdings - 1].mapped) : free(memory);
    }
    closefrom(first_file);
}

void run_program(const char *words, char *path) {
    static char line[256], *argv[32];
    static int argc, first_file;
    snprintf(line, sizeof line, "samebits --threads 1 %s", words);
    argc = 0;
    for (char *word = strtok(line, " "); word; word = strtok(NULL, " "))
        argv[argc++] = *word == '@' ? path : word;
    argv[argc] = NULL;
    close(first_file = dup(STDIN_FILENO));

    optind = 0, holdings = 0, running = true;
    if (setjmp(gave_up) == 0) {
        REQUIRE(program_main(argc, argv) <= EXIT_DIFFERENT);
    } else {
        REQUIRE(exit_status == EXIT_BAD_INPUT);
        release_all(first_file);
    }
    running = false;
}
