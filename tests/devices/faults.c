#include "faults.h"

#include "fixture.h"

#include "gpu/opencl/opencl.h"

#include <errno.h>
#include <locale.h>
#include <stdatomic.h>
#include <string.h>

static struct {
    atomic_bool armed, reached;
    fault_kind kind;
    atomic_long calls_left;
} fault;
static atomic_long live;

void fault_arm(fault_kind kind, long call) {
    fault.armed = true;
    fault.reached = false;
    fault.kind = kind;
    fault.calls_left = call;
}

bool fault_disarm(void) {
    fault.armed = false;
    return fault.reached;
}

long live_things(void) {
    return live + (find_mock() ? find_mock()->objects : 0);
}

static bool driver_fails(void) {
    if (!fault.armed) return false;
    bool now = fault.calls_left-- == 0;
    if (now) fault.reached = true;
    return now || (fault.reached && fault.kind == LOST_DEVICE);
}

static bool allocation_fails(void) {
    bool fails = fault.kind == NO_MEMORY && driver_fails();
    if (fails) errno = ENOMEM;
    return fails;
}

/* Listed, not just counted, since the library also frees memory that libc allocated for it. */
static atomic_uintptr_t allocations[1024];

static bool replace(uintptr_t old, uintptr_t new) {
    for (size_t k = 0; k < COUNT(allocations); k++) {
        if (allocations[k] == old &&
            atomic_compare_exchange_strong(&allocations[k], &(uintptr_t){old}, new))
            return true;
    }
    return false;
}

static void *counted(void *memory) {
    live += memory && replace(0, (uintptr_t)memory);
    return memory;
}

/* The linker sends the library's calls here, and not those of drivers or of libc itself. */
// NOLINTBEGIN(bugprone-reserved-identifier): the names are the linker's
void *__real_malloc(size_t), *__real_calloc(size_t, size_t), *__real_realloc(void *, size_t);
void *__real_aligned_alloc(size_t, size_t), __real_free(void *);

char *__real_strndup(const char *, size_t);
FILE *__real_open_memstream(char **, size_t *);
locale_t __real_newlocale(int, const char *, locale_t);

char *__wrap_strndup(const char *text, size_t most) {
    return allocation_fails() ? NULL : counted(__real_strndup(text, most));
}

FILE *__wrap_open_memstream(char **text, size_t *size) {
    return allocation_fails() ? NULL : __real_open_memstream(text, size);
}

locale_t __wrap_newlocale(int parts, const char *name, locale_t base) {
    return allocation_fails() ? NULL : __real_newlocale(parts, name, base);
}

void *__wrap_malloc(size_t bytes) {
    return allocation_fails() ? NULL : counted(__real_malloc(bytes));
}

void *__wrap_calloc(size_t count, size_t size) {
    return allocation_fails() ? NULL : counted(__real_calloc(count, size));
}

void *__wrap_realloc(void *old, size_t bytes) {
    if (allocation_fails()) return NULL;
    live -= old && replace((uintptr_t)old, 0);
    return counted(__real_realloc(old, bytes));
}

void *__wrap_aligned_alloc(size_t alignment, size_t bytes) {
    return allocation_fails() ? NULL : counted(__real_aligned_alloc(alignment, bytes));
}

int __wrap_posix_memalign(void **memory, size_t alignment, size_t bytes) {
    void *made = __wrap_aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
    if (made) *memory = made;
    return made ? 0 : ENOMEM;
}

void __wrap_free(void *memory) {
    live -= memory && replace((uintptr_t)memory, 0);
    __real_free(memory);
}
// NOLINTEND(bugprone-reserved-identifier)

static unsigned cuda_failure(void) {
    enum { FULL = 2, ILLEGAL_ADDRESS = 700 };
    return !driver_fails() ? 0 : fault.kind == NO_MEMORY ? FULL : ILLEGAL_ADDRESS;
}

/* Each OpenCL function takes at most ten integers or pointers, so on the ABIs that we test one
 * signature stands for all. */
typedef void *(*any_function)(void *, void *, void *, void *, void *, void *, void *, void *,
                              void *, void *);

static sb_cl_functions real;

static bool starts(const char *name, const char *start) {
    return strncmp(name, start, strlen(start)) == 0;
}

/* `code_at` is the argument that takes the code, or 0 if the function returns it. */
static void *intercept(const char *name, void (*function)(void), int code_at, void **a) {
    bool makes = starts(name, "Create") || starts(name, "Retain") ||
                 starts(name, "EnqueueMarker") || starts(name, "EnqueueMap");
    bool frees = starts(name, "Release") || starts(name, "EnqueueUnmap");
    bool waits = starts(name, "Finish") || starts(name, "WaitFor");
    bool fails = !frees && driver_fails();
    void *result = NULL;
    /* A wait that fails has still ended the work, as the loss of a device would. */
    if (!fails || waits)
        result =
            ((any_function)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9]);
    if (!fails) {
        live += makes - frees;
        return result;
    }
    intptr_t code = fault.kind == NO_MEMORY ? OCL_OUT_OF_HOST_MEMORY : OCL_DEVICE_NOT_AVAILABLE;
    if (code_at) *(cl_int *)a[code_at] = (cl_int)code;
    return code_at ? NULL : (void *)code; // NOLINT(performance-no-int-to-ptr)
}

#define ELEVENTH(a, b, c, d, e, f, g, h, i, j, k, ...) k
#define LAST_OF(...) ELEVENTH(__VA_ARGS__, 9, 8, 7, 6, 5, 4, 3, 2, 1, 0, )
#define WRAPPER(Result, name, ...)                                                          \
    static void *wrap_##name(void *a, void *b, void *c, void *d, void *e, void *f, void *g, \
                             void *h, void *i, void *j) {                                   \
        int code_at = _Generic((Result)0, cl_int : 0, default : LAST_OF(__VA_ARGS__));      \
        return intercept(#name, (void (*)(void))real.name, code_at,                         \
                         (void *[]){a, b, c, d, e, f, g, h, i, j});                         \
    }
OPENCL_FUNCTIONS(WRAPPER)

void faults_install(void) {
    if (find_mock()) find_mock()->failure = cuda_failure;
    if (!device_is(SB_OPENCL)) return;
    size_t count;
    assert_ok(sb_device_count(SB_OPENCL, &count));
    real = sb_cl;
#define INSTALL(Result, name, ...) sb_cl.name = (Result(*)(__VA_ARGS__))(void (*)(void))wrap_##name;
    OPENCL_FUNCTIONS(INSTALL)
}
