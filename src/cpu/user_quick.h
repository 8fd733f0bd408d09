/* The short way through a launch: for a kernel with no loops or bins, whose few reductions are all
 * folded or estimated (cpu/user/estimates.h). */
#ifndef SB_CPU_USER_QUICK_H
#define SB_CPU_USER_QUICK_H

#include "cpu/float_env.h"
#include "cpu/user.h"

typedef struct {
    sb_op op;
    sb_type type;
    bool is_folded, updates;
    void *to;
} sb_user_result;

typedef struct {
    int64_t first, end;
    size_t results;
    sb_user_result result[MOST_QUICK_RESULTS]; /* by slot */
    uint64_t word[MOST_INPUTS];
} sb_quick_launch;

/* For a launch with results, in the default floating-point environment. */
bool sb_cpu_user_reduce(sb_user_module *built, const sb_quick_launch *launch, size_t threads);

/* False if it is left to sb_cpu_user_run. No result has then been stored, but the body may have
 * run. */
INLINE bool user_run_quickly(sb_user_module *built, const lang_shapes *shapes,
                             const sb_quick_launch *launch) {
    const size_t threads = user_threads(built, shapes, (size_t)(launch->end - launch->first));
    if (UNLIKELY(threads > 1) && !built->module->estimate) return false;
    const float_env saved = float_env_enter();
    bool done = true;
    if (launch->results) {
        done = sb_cpu_user_reduce(built, launch, threads);
    } else {
        built->module->run(launch->word, NULL, launch->first, launch->end);
    }
    float_env_leave(saved);
    return done;
}

#endif
