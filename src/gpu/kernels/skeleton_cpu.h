/* On a CPU a group is one item, which keeps the state of each result of its block. It goes down
 * columns a band of rows at a time, so that the rows stay in cache. There is always a second launch
 * to merge. */
#ifndef SB_GPU_KERNELS_SKELETON_CPU_H
#define SB_GPU_KERNELS_SKELETON_CPU_H

#include "gpu/kernels/side_by_side.h"

KERNEL void run(REDUCE_ARGUMENTS) {
    const reduce_params p = in_form(given);
    WITH_ACCUMULATORS(SHARED sb_acc accumulators[ACCUMULATORS];)
    state states[CPU_WIDTH];
    const inputs in = {x, y, mask};
    const bool merging = p.phase == PHASE_MERGE;
    const uint32_t steps = merging ? 1 : p.bands;
    task t = {&p.job, control, out, 0, 0, p.retry, p.serial, 0, true};
    block b;
    for (bool more = first_block(&b, &t, &p); more; more = next_block(&b, &t, &p)) {
        const uint64_t done = take_by_tables(&t, &p, in, &b, partials);
        if (done == UINT64_MAX) continue;
        WITH_ACCUMULATORS(take_digits(accumulators, zeroed, &b, &p, merging);)
        for (uint32_t band = 0; band < steps; band++) {
            for (uint32_t slot = 0; slot < b.count; slot++) {
                gpu_axis at = find_result(&t, &p, b.first + slot);
                if (done >> slot & 1 || !is_wanted(&t)) continue;
                WITH_ACCUMULATORS(t.acc = accumulators + slot * ACCUMULATORS_EACH;)
                state s = start(&p.job);
                if (band > 0) s = states[slot];
                if (!merging) walk(&s, &t, &p, in, at, b.split * p.bands + band);
                NOT_UNROLLED (uint32_t k = 0; merging && k < p.splits; k++)
                    s = merge(s, parts_of(partials, &t, &p)[k], &t);
                if (band + 1 < steps) {
                    states[slot] = s;
                } else if (p.phase == PHASE_TERMS) {
                    WITH_ACCUMULATORS(prepare_to_share(&s, &t);)
                    parts_of(partials, &t, &p)[b.split] = s;
                } else {
                    finish(s, &t);
                }
            }
        }
        WITH_ACCUMULATORS(if (p.phase == PHASE_TERMS) give_digits(accumulators, zeroed, &b, &p);)
    }
}

#endif
