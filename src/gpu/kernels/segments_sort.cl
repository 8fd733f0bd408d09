/* Checks the offsets, and lists the segments that are too long for one item. No result depends on
 * the order of a list. */
#include "gpu/kernels/segments.h"

/* Bad offsets can ask for more room than there is. */
INLINE void append(GLOBAL char *lists, const gpu_list list, uint32_t at, gpu_entry entry) {
    if (at < list.room) entries_of(lists)[list.first + at] = entry;
}

INLINE void list_pieces(GLOBAL char *lists, const gpu_segments *s, uint64_t j, uint64_t length) {
    GLOBAL uint32_t *count = ((GLOBAL gpu_counts *)lists)->of;
    const uint32_t splits = (uint32_t)((length - 1) / s->list[LIST_PIECES].longest + 1);
    gpu_entry entry = {j, 0, splits, atomic_add_32(count + LIST_PIECES, splits), 0};
    if (splits > 1) {
        entry.shared = atomic_add_32(count + LIST_SHARED, UINT32_C(1));
        append(lists, s->list[LIST_SHARED], entry.shared, entry);
    }
    for (; entry.split < splits; entry.split++)
        append(lists, s->list[LIST_PIECES], entry.first_piece + entry.split, entry);
}

enum { AT_ONCE = 32 };

/* Whether that many segments from j on are all good and short. */
INLINE bool need_no_list(const GLOBAL char *offsets, const reduce_params *p, uint64_t j) {
    uint64_t offset[AT_ONCE + 1];
    offsets_from(offset, offsets, p, j, AT_ONCE + 1);
    uint32_t others = offset[0] > p->job.length || offset[AT_ONCE] > p->job.length;
    VECTOR_LOOP (int k = 0; k < AT_ONCE; k++)
        others |= offset[k + 1] - offset[k] > p->segments.list[LIST_SHORT].longest;
    return !others;
}

KERNEL void run(const GLOBAL char *offsets, GLOBAL char *lists, GLOBAL gpu_control *control,
                const reduce_params p) {
    GLOBAL gpu_counts *counts = (GLOBAL gpu_counts *)lists;
    share mine = my_share(p.outputs);
    for (int64_t j = mine.from; j < mine.to; j += mine.step) {
        if (LIKE_CPU && j % AT_ONCE == 0 && j + AT_ONCE <= mine.to &&
            need_no_list(offsets, &p, (uint64_t)j)) {
            j += AT_ONCE - 1;
            continue;
        }
        const extent e = segment_at(offsets, &p, (uint64_t)j);
        if (e.from > e.to || e.to > p.job.length) {
            atomic_or_32(&counts->bad, UINT32_C(1));
            report_faults(control, p.job.report, FAULT_BAD_OFFSETS);
            return;
        }
        const uint64_t length = e.to - e.from;
        UNROLLED (int k = LIST_SHORT + 1; k < LIST_PIECES; k++) {
            if (length <= p.segments.list[k - 1].longest || length > p.segments.list[k].longest)
                continue;
            append(lists, p.segments.list[k], atomic_add_32(counts->of + k, UINT32_C(1)),
                   MAKE(gpu_entry){(uint64_t)j, 0, 1, 0, 0});
        }
        if (length > p.segments.list[LIST_PIECES - 1].longest)
            list_pieces(lists, &p.segments, (uint64_t)j, length);
    }
}
