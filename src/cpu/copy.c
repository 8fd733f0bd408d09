#include "cpu/copy.h"

#include "arith/format.h"
#include "cpu/float_env.h"
#include "cpu/pack.h"
#include "cpu/threads.h"

enum { WORTH_PACKING = 24 }; /* elements of a run; shorter ones are packed many at a time */
enum { PACKED_ROWS = 256 };  /* which stay in cache, though they may be taken by columns */

typedef struct {
    const sb_move *move;
    char *to;
    const char *from;
} copying;

INLINE void copy_as(char *restrict to, ptrdiff_t to_step, sb_type to_type,
                    const char *restrict from, ptrdiff_t from_step, sb_type from_type, bool swap,
                    size_t n) {
    const size_t to_size = type_size(to_type), from_size = type_size(from_type);
    for (size_t i = 0; i < n; i++) {
        uint64_t bits =
            element_bits(from_type, from + (ptrdiff_t)i * from_step * (ptrdiff_t)from_size);
        if (swap) bits = __builtin_bswap64(bits) >> (64 - 8 * from_size);
        if (to_type != from_type) bits = float_convert(to_type, bits);
        element_store(to + (ptrdiff_t)i * to_step * (ptrdiff_t)to_size, 0, to_size, bits);
    }
}

/* The usual strides are constants, so that their loops are vectorised. */
INLINE void copy_run(char *to, sb_type to_type, const char *from, sb_type from_type,
                     const sb_move *move, size_t n) {
    const sb_dim *inner = move_inner(move);
    if (!move->swap && inner->x == 1 && (size_t)inner->y > 1 && to_type == from_type &&
        n >= WORTH_PACKING) {
        sb_pack(to, 0, from, 1, 0, n, inner->y, (sb_packing){.type = from_type});
    } else if (move->swap || inner->x != 1 || (inner->y != 0 && inner->y != 1)) {
        copy_as(to, inner->x, to_type, from, inner->y, from_type, move->swap, n);
    } else if (inner->y == 0) {
        copy_as(to, 1, to_type, from, 0, from_type, false, n);
    } else if (to_type != from_type) {
        copy_as(to, 1, to_type, from, 1, from_type, false, n);
    } else {
        memcpy(to, from, n * type_size(to_type));
    }
}

INLINE bool suits_packing(const sb_move *move, sb_dim inner, sb_dim outer) {
    return !move->swap && inner.n < WORTH_PACKING && inner.x == 1 && outer.x > 0 &&
           outer.n * inner.n >= WORTH_PACKING;
}

/* Elements `first` to `end` - 1. Stepping along the second axis spares short runs a division. */
INLINE void copy_range_as(const copying *c, size_t first, size_t end, sb_type to, sb_type from) {
    const sb_move *move = c->move;
    const sb_dim inner = *move_inner(move),
                 outer = move->dims > 1 ? move->dim[move->dims - 2] : (sb_dim){.n = 1};
    while (first < end) {
        size_t skipped = first % inner.n, runs = skipped ? 1 : outer.n - first / inner.n % outer.n;
        sb_dim at = dims_locate(move->dim, move->dims, first);
        if (to == from && suits_packing(move, inner, outer) && runs > 1 && end - first >= inner.n) {
            runs = min_size(min_size(runs, PACKED_ROWS), (end - first) / inner.n);
            sb_pack(c->to + at.x * (ptrdiff_t)type_size(to), (size_t)outer.x,
                    c->from + at.y * (ptrdiff_t)type_size(to), runs, outer.y, inner.n, inner.y,
                    (sb_packing){.type = to});
            first += runs * inner.n;
            continue;
        }
        for (; runs > 0 && first < end; runs--, at.x += outer.x, at.y += outer.y) {
            size_t n = min_size(inner.n - skipped, end - first);
            copy_run(c->to + at.x * (ptrdiff_t)type_size(to), to,
                     c->from + at.y * (ptrdiff_t)type_size(from), from, move, n);
            first += n;
        }
    }
}

static NOINLINE void copy_range(void *context, size_t first, size_t end) {
    const copying *c = context;
    if (c->move->to != c->move->from) {
        c->move->to == SB_F32 ? copy_range_as(c, first, end, SB_F32, SB_F64)
                              : copy_range_as(c, first, end, SB_F64, SB_F32);
        return;
    }
    switch (type_size(c->move->to)) {
    case 1: copy_range_as(c, first, end, SB_U8, SB_U8); break;
    case 2: copy_range_as(c, first, end, SB_U16, SB_U16); break;
    case 4: copy_range_as(c, first, end, SB_U32, SB_U32); break;
    default: copy_range_as(c, first, end, SB_U64, SB_U64); break;
    }
}

void sb_cpu_copy(const sb_move *move, void *to, const void *from) {
    copying c = {move, to, from};
    size_t threads = threads_for(move->elements * type_size(move->to));
    if (threads > 1) {
        sb_parallel_for(threads, move->elements, copy_range, &c);
        return;
    }
    float_env saved = float_env_enter();
    copy_range(&c, 0, move->elements);
    float_env_leave(saved);
}
