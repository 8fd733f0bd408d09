/* The CPU back end for users' kernels. */
#ifndef SB_CPU_USER_H
#define SB_CPU_USER_H

#include "base/user_launch.h"
#include "cpu/reducer.h"
#include "cpu/threads.h"
#include "cpu/user_list.h"
#include "lang/shapes.h"

#include <stdatomic.h>

enum { MOST_QUICK_RESULTS = 8 };

typedef struct {
    void *library;
    const user_module *module;
    bool checking, in_lanes;
    bool is_quick;        /* it suits cpu/user_quick.h */
    atomic_int pause;     /* launches that are still to go without estimates */
    size_t room_each;     /* bytes that a thread needs */
    _Atomic float cycles; /* that an index took in the last launch, if the body has loops */
} sb_user_module;

/* For that instruction set. */
sb_status sb_cpu_user_build(const sb_kernels *isa, const lang_program *program,
                            const lang_shapes *shapes, bool checking, sb_user_module *built);
void sb_cpu_user_unload(sb_user_module *built);

enum { BYTES_A_CYCLE = 4 }; /* to put a body's cost in the terms of sb_thread_grain */

/* A body with loops is taken to be long until it has been timed. */
INLINE size_t user_threads(const sb_user_module *built, const lang_shapes *shapes, size_t n) {
    const size_t cycles = !shapes->has_loops  ? (size_t)shapes->cost
                          : built->cycles > 0 ? (size_t)built->cycles + 1
                                              : 1 << 30;
    size_t bytes;
    if (__builtin_mul_overflow(cycles * BYTES_A_CYCLE, n, &bytes)) bytes = SIZE_MAX;
    return max_size(1, min_size(n, threads_for(bytes)));
}

/* Gives a launch's results to the caller. There is an outcome for each reduction, and then the
 * first stray index; but a sum or product of floats is in `lists`. `faults` are those that keep no
 * result back. It sets `*again` to have the launch run once more, without estimates. */
typedef sb_status sb_user_delivery(void *context, outcome *outcomes, user_list *lists,
                                   uint32_t faults, bool *again);

typedef struct {
    sb_user_module *built;
    const lang_program *program;
    const lang_shapes *shapes;
    /* The words of a table of bins are its sb_cpu_bins and its number of bins. */
    const sb_user_launch *launch;
    bool may_estimate; /* products, since it may be run again */
    sb_user_delivery *deliver;
    void *context;
} sb_user_job;

sb_status sb_cpu_user_run(sb_user_job *job);

/* For sb_user_module, and for user_services. */
size_t sb_cpu_user_room(const lang_program *program, const user_module *module);
void sb_cpu_user_scatter(user_scatter *pending);

#endif
