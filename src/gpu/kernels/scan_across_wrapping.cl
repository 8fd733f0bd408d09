/* Prefix sums of integers, for the lines that scan_across.cl would take. */
#include "gpu/kernels/scanner.h"

INLINE uint64_t kept_along(const GLOBAL uint8_t *mask, const scan_params *p, gpu_axis at,
                           gpu_axis axis, int64_t n) {
    return QUICKLY_MASKED ? mask_word(mask, p->mask_twist, at.mask, axis.mask, (int)n) : UINT64_MAX;
}

/* The term is there if the lowest bit of `kept` is set. */
INLINE void step(cell *sum, element x, uint64_t kept, GLOBAL char *out, int64_t place,
                 bool exclusive) {
    const cell before = *sum;
    *sum += (cell)widened(x) & (QUICKLY_MASKED ? -(cell)(kept & 1) : ~(cell)0);
    store_element(out, place, OUT_SIZE, exclusive ? before : *sum);
}

KERNEL void run(const GLOBAL element *x, const GLOBAL uint8_t *mask, GLOBAL char *out,
                GLOBAL gpu_control *control, GLOBAL char *partials, const scan_params p) {
    const share blocks = my_share(p.blocks);
    const cell initial = p.job.has_initial ? (cell)p.job.initial : 0;
    for (int64_t block = blocks.from; block < blocks.to; block++) {
        gpu_axis table;
        const int64_t first = first_line_of(&p, control, block, &table);
        const int64_t lines = p.lane.n - first < CPU_WIDTH ? p.lane.n - first : CPU_WIDTH;
        gpu_axis at = axis_advance(table, p.lane, first);
        if (p.columns) {
            cell sums[CPU_WIDTH];
            for (int k = 0; k < CPU_WIDTH; k++)
                sums[k] = initial;
            for (int64_t i = 0; i < p.inner.n; i++, at = axis_advance(at, p.inner, 1)) {
                const uint64_t kept = kept_along(mask, &p, at, p.lane, lines);
                for (int64_t k = 0; k < lines; k++)
                    step(&sums[k], x[at.x + k * p.lane.x], kept >> k, out, at.out + k * p.lane.out,
                         p.exclusive);
            }
            continue;
        }
        for (int64_t k = 0; k < lines; k++, at = axis_advance(at, p.lane, 1)) {
            cell sum = initial;
            uint64_t kept = kept_along(mask, &p, at, p.inner, p.inner.n);
            for (int64_t i = 0; i < p.inner.n; i++, kept >>= 1)
                step(&sum, x[at.x + i * p.inner.x], kept, out, at.out + i * p.inner.out,
                     p.exclusive);
        }
    }
}
