/* The device under test, which SAMEBITS_TEST_DEVICE names.
 *
 * SAMEBITS_TEST_AS holds words that make it pass for another:
 *   gpu         kernels are laid out as for a GPU
 *   large       in groups of up to 512 items
 *   one-launch  groups that share a result finish it in one launch, as on CUDA
 *   no-doubles, no-subnormals, no-atomics   it lacks that
 *   one-thread  it cannot take work from several threads
 *
 * Each element type needs kernels of its own, so SAMEBITS_TEST_TYPES may name just some. */
#ifndef SB_TESTS_DEVICE_H
#define SB_TESTS_DEVICE_H

#include <samebits.h>

/* NULL on the CPU. A device that is named but missing fails the test. */
sb_queue *test_queue(void);

bool passes_for(const char *word);
/* Whether an environment variable has it, between spaces, or is not set. */
bool is_named_in(const char *variable, const char *name);
bool type_is_tested(sb_type type);

/* Picks another size of work-group, and number of units. */
void vary_device(void);

/* Whether it is a device other than `cpu` whose kernels are laid out for one. */
bool device_is_a_cpu(void);
void use_groups_of(size_t items);

/* A host view, and the same in an array of the device under test, gaps and all. */
typedef struct {
    sb_view view;
    char *host;
    size_t bytes, lead;
} resident;

/* If not `on_device`, or on the CPU, `view` stays as it is. */
resident resident_new(const sb_view *view, bool on_device);
/* Brings the array's contents back if `fetch`, waits, and frees it. */
void resident_free(resident r, bool fetch);

/* The same for the options' mask, if they have one. The caller frees `words`. */
typedef struct {
    sb_bits bits;
    resident words;
} resident_mask;
resident_mask resident_mask_new(const sb_reduce_options *options, bool on_device);

/* The status of a call, or else that of waiting for it. */
sb_status once_done(sb_status status);

#endif
