/* What every test file shares: comparing the library with the oracle, on every instruction set. */
#ifndef SB_TESTS_CHECK_H
#define SB_TESTS_CHECK_H

#include "data.h"
#include "device.h"
#include "oracle.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))

/* A seeded test; its seed changes with SAMEBITS_TEST_SEED. */
int start_test(void **state);
#define TEST(name) static void name(void **state __attribute__((unused)))
#define SEEDED(name) \
    { #name, name, start_test, NULL, #name }

size_t from_environment(const char *name, size_t otherwise);

/* `usual` times SAMEBITS_TEST_PERCENT / 100, and at least 1. */
size_t scaled(size_t usual);

/* Selects the instruction set after number *k that runs here; false when there are no more. A
 * device has just one. */
bool next_isa(int *k);
#define EACH_ISA for (int isa_ = -1; next_isa(&isa_);)

/* Uses that many threads, on inputs of any size. */
void force_threads(int threads);

/* Zeroed memory that starts, or ends, at a page that cannot be touched. */
typedef struct {
    char *data, *map;
    size_t map_bytes;
} fenced;
fenced fenced_new(size_t bytes, bool flush_with_end);
void fenced_free(fenced memory);

/* A file of real data. SAMEBITS_TEST_DATA names a folder that must have it; without that, it is
 * looked for beside the checkout, and the test may be skipped. */
FILE *open_data(const char *name);
bool has_data(void);

bool op_takes(sb_op op, sb_type type);

/* Any result type and options that `op` allows for `input`; `initial` is room for its value. */
question random_question(sb_op op, sb_type input, size_t length, uint64_t *initial);

/* Prints what was asked, and where, before a failure. */
void describe(question q, const sb_view *x, sb_axes axes);

/* The view call, on the device under test, with each operand there or on the host. It waits. */
sb_status reduce_somewhere(question q, const sb_view *x, const sb_view *y, sb_axes axes,
                           const sb_view *out);

/* Runs a view call on every instruction set, and compares each result and the status. */
void check_views(question q, const sb_view *x, const sb_view *y, sb_axes axes, const sb_view *out);

/* The oracle's answer for a dense array. */
uint64_t oracle_array(question q, const void *x, const void *y, size_t n);

/* The plain-pointer call or, on a device, the view call that does the same. */
uint64_t host_call(sb_op op, sb_type type, const void *x, const void *y, size_t n);

#define assert_f64(got, wanted) assert_int_equal(bits64(got), bits64(wanted))
#define assert_f32(got, wanted) assert_int_equal(bits32(got), bits32(wanted))
#define assert_ok(call) assert_int_equal(explained(call), SB_OK)

/* Prints the message of a failure. */
sb_status explained(sb_status status);

/* The call fails with `status`, and a message that holds `words`. */
void check_refusal(sb_status got, sb_status status, const char *words);

#endif
