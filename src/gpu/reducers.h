/* Which kernels compute a job. */
#ifndef SB_GPU_REDUCERS_H
#define SB_GPU_REDUCERS_H

#include "base/plan.h"
#include "gpu/params.h"
#include "gpu/program.h"

typedef struct {
    sb_recipe recipe;
    size_t chunk, batch; /* terms; see kernels/reducer.h */
    size_t state_bytes;  /* at most */
    size_t most_results; /* in a group */
    size_t accumulates;  /* how many integer accumulators it has for each of them */
    int form;            /* FORM_ANY or one of its kin */
    bool lane_wise;      /* see kernels/reducer.h */
    bool takes_gaps;     /* it can be given GAPS */
    bool alone;          /* see kernels/skeleton_alone.h */
    bool serial;         /* it is product_big.cl, which has a kernel of its own */
} sb_gpu_reducer;

INLINE int gaps_of(const sb_job *job) {
    return (job->masked ? GAPS_OF_MASK : 0) | (job->skip_nan ? GAPS_OF_NANS : 0);
}

/* Each reducer takes the results that the one before left undecided. Returns how many there are.
 * `to_rows`: the results are added to accumulators' rows. */
size_t sb_gpu_reducers(const sb_device *device, const sb_job *job, size_t outputs, bool to_rows,
                       sb_gpu_reducer chain[1 + MOST_RETRIES]);

/* The same for segments. */
size_t sb_gpu_segment_reducers(const sb_device *device, const sb_job *job,
                               sb_gpu_reducer chain[1 + MOST_RETRIES]);

/* The first of a chain, made for the layout in `p` if there is a form for that, and for its gaps.
 */
sb_gpu_reducer sb_gpu_in_form(sb_gpu_reducer reducer, const sb_device *device, const sb_job *job,
                              const reduce_params *p);

/* The same for many short segments, if the answer is `alone`. */
sb_gpu_reducer sb_gpu_for_short_segments(sb_gpu_reducer reducer, const sb_device *device,
                                         const sb_job *job, const reduce_params *p);

#endif
