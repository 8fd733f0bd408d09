/* The CPU back end for users' kernels. */
#ifndef SB_CPU_USER_H
#define SB_CPU_USER_H

#include "base/user_launch.h"
#include "cpu/reducer.h"
#include "cpu/user/module.h"
#include "lang/shapes.h"

#include <stdatomic.h>

typedef struct {
    void *library;
    const user_module *module;
    _Atomic float cycles; /* that an index took in the last launch, if the body has loops */
} sb_user_module;

/* For that instruction set. */
sb_status sb_cpu_user_build(const sb_kernels *isa, const lang_program *program,
                            const lang_shapes *shapes, bool checking, sb_user_module *built);
void sb_cpu_user_unload(sb_user_module *built);

/* Sets an outcome for each reduction, and then the first stray index. The words of a table of bins
 * are its sb_cpu_bins and its number of bins. `*faults` gets those that keep no result back. */
sb_status sb_cpu_user_run(sb_user_module *built, const lang_program *program,
                          const lang_shapes *shapes, const sb_user_launch *launch,
                          outcome *outcomes, uint32_t *faults);

/* For user_services. */
void sb_cpu_user_drain(user_sum *sum);
void sb_cpu_user_scatter(user_scatter *pending);

#endif
