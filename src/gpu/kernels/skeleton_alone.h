/* Many short results: each item takes one at a time, and shares nothing. Its accumulator
 * is in its own memory. */
#ifndef SB_GPU_KERNELS_SKELETON_ALONE_H
#define SB_GPU_KERNELS_SKELETON_ALONE_H

KERNEL void run(REDUCE_ARGUMENTS) {
    const reduce_params p = in_form(given);
    if (p.retry && control->marks[p.retry - 1].any != p.serial) return;
    const inputs in = {x, y, mask};
    task t = {&p.job, control, out, 0, 0, p.retry, p.serial, 0, true};
    const share mine = my_share(p.outputs);
    NOT_UNROLLED (int64_t k = mine.from; k < mine.to; k += mine.step) {
        const gpu_axis at = find_result(&t, &p, (uint64_t)k);
        if (!may_be_wanted(&t, t.number, t.number) || !is_wanted(&t)) continue;
#ifdef ACCUMULATORS
        sb_acc acc;
        t.acc = &acc;
#ifndef CLEARS_ITS_OWN
        digits_clear(&acc);
#endif
#endif
        state s = start(&p.job);
        walk(&s, &t, &p, in, at, 0);
        finish(s, &t);
    }
}

#endif
