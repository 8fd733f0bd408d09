#include "cpu/tile_copy.h"

#include "cpu/bit_kernels.h"
#include "cpu/isa.h"
#include "cpu/mask.h"
#include "cpu/pack.h"

enum {
    WORTH_A_TILE = 512,  /* elements */
    LONG_ROW_BYTES = 256 /* enough to hide the cost of a short last vector of narrow elements */
};

/* The part of a tile that one pair of strides covers. */
typedef struct {
    sb_dim at;
    sb_dim down, across; /* between its rows, and along one */
    size_t terms;        /* of each result */
} piece;

/* The largest that starts at term `from` and has at most `most` terms. */
INLINE piece piece_at(const sb_pass *pass, sb_dim origin, size_t count, size_t from, size_t most) {
    const sb_plan *plan = pass->plan;
    sb_dim at = dims_locate(plan->reduced, plan->reduced_dims, from);
    sb_dim lane = *plan_lane(plan), inner = *plan_inner(plan);
    at.x += origin.x, at.y += origin.y, at.mask += origin.mask + plan->first.mask;
    size_t n = inner.n;
    lane.n = count;
    inner.n = plan->reduced_dims == 1 ? most : min_size(most, n - from % n);
    if (pass->columns) return (piece){at, inner, lane, inner.n};
    if (count > 1 || inner.n < n || plan->reduced_dims == 1)
        return (piece){at, lane, inner, inner.n};
    sb_dim outer = plan->reduced[plan->reduced_dims - 2];
    outer.n = min_size(most / n, outer.n - from / n % outer.n);
    return (piece){at, outer, inner, outer.n * n};
}

/* Rows that follow on, both where they are and in the copy, become one. */
INLINE sb_grid grid_of(const piece *p, ptrdiff_t first, ptrdiff_t row_stride, ptrdiff_t step,
                       size_t to_stride) {
    size_t rows = p->down.n, n = p->across.n;
    bool fused = to_stride == n && (size_t)row_stride == (size_t)step * n;
    return (sb_grid){first, row_stride, step, fused ? 1 : rows, fused ? rows * n : n};
}
#define GRID(p, member, to_stride) \
    grid_of(p, (p)->at.member, (p)->down.member, (p)->across.member, to_stride)

/* x or y. */
typedef struct {
    const char *base;
    char *copy;
    bool swap;
    uint64_t filler;
} operand;

INLINE void copy_grid(sb_tile_room *room, const sb_pass *pass, const operand *o, sb_grid g,
                      size_t to, size_t to_stride) {
    sb_packing how = {pass->plan->job.input, o->swap, pass->job.were_integers};
    room->exact &= sb_pack(o->copy + to * type_size(pass->job.input), to_stride,
                           o->base + g.first * (ptrdiff_t)type_size(how.type), g.rows, g.row_stride,
                           g.n, g.step, how);
}

INLINE void replace_in_copy(sb_tile_room *room, const sb_pass *pass, const operand *o, size_t n) {
    cpu_kernels()->mask->replace(o->copy, o->copy, (sb_grid){0, 0, 1, 1, n},
                                 type_size(pass->job.input), room->bitmap, o->filler, 0);
}

/* Copies and replaces in one pass, where the layout allows. The next tile lies `along` its rows, or
 * else below them. */
INLINE void copy_masked(sb_tile_room *room, const sb_pass *pass, const operand *o, sb_grid g,
                        bool along) {
    size_t size = type_size(pass->job.input);
    if (g.step != 1 || o->swap || pass->job.were_integers || (uintptr_t)o->base & (size - 1) ||
        (size < sizeof(float) && g.n * size < LONG_ROW_BYTES)) {
        copy_grid(room, pass, o, g, 0, g.n);
        replace_in_copy(room, pass, o, g.rows * g.n);
        return;
    }
    size_t ahead = g.rows == 1 || along ? g.n : g.rows * (size_t)g.row_stride;
    cpu_kernels()->mask->replace(o->copy, o->base, g, size, room->bitmap, o->filler,
                                 (ptrdiff_t)(ahead * size));
}

INLINE operand operand_x(sb_tile_room *room, const sb_pass *pass) {
    return (operand){pass->plan->x, room->x.bytes, pass->plan->swap_x, pass->filler};
}

INLINE operand operand_y(sb_tile_room *room, const sb_pass *pass) {
    return (operand){pass->plan->y, room->y.bytes, pass->plan->swap_y, 0};
}

/* A tile that has yet to be filled, and whose first piece is p. */
INLINE sb_tile tile_start(sb_tile_room *room, const sb_pass *pass, const piece *p, size_t count,
                          size_t length) {
    if (pass->job.masked) memset(room->bitmap, 0, (count * length / 64 + 2) * sizeof *room->bitmap);
    return (sb_tile){.x = room->x.bytes,
                     .y = pass->plan->y ? room->y.bytes : NULL,
                     .count = count,
                     .length = length,
                     .stride = pass->columns ? 1 : (ptrdiff_t)length,
                     .step = pass->columns ? (ptrdiff_t)count : 1,
                     .index = p->at.out,
                     .index_step = plan_inner(pass->plan)->out,
                     .row = count == 1 && !pass->columns && p->down.n > 1 ? p->across.n : 0,
                     .row_index = p->down.out};
}

INLINE void gather_piece(sb_tile_room *room, const sb_pass *pass, const piece *p, size_t to,
                         size_t to_stride) {
    sb_field mask = mask_of(pass->plan);
    cpu_kernels()->mask->gather(room->bitmap, to, to_stride, &mask, GRID(p, mask, to_stride));
}

static sb_tile masked_piece(sb_tile_room *room, const sb_pass *pass, const piece *p, size_t count,
                            bool along) {
    const operand x = operand_x(room, pass), y = operand_y(room, pass);
    sb_tile tile = tile_start(room, pass, p, count, p->terms);
    gather_piece(room, pass, p, 0, p->across.n);
    copy_masked(room, pass, &x, GRID(p, x, p->across.n), along);
    if (y.base) copy_masked(room, pass, &y, GRID(p, y, p->across.n), along);
    return tile;
}

sb_tile sb_copy_band(sb_tile_room *room, const sb_pass *pass, sb_dim origin, size_t from,
                     size_t rows, size_t n) {
    piece p = piece_at(pass, origin, 1, from, n);
    p.down = plan_inner(pass->plan)[-1];
    p.down.n = rows;
    p.terms = rows * n;
    return masked_piece(room, pass, &p, 1, true);
}

sb_tile sb_copy_tile(sb_tile_room *room, const sb_pass *pass, sb_dim origin, size_t count,
                     size_t from, size_t most) {
    const operand x = operand_x(room, pass), y = operand_y(room, pass);
    const bool masked = pass->job.masked;
    piece p = piece_at(pass, origin, count, from, most);
    /* Indices do not run on from one piece to the next. */
    if (op_is_arg(pass->job.op)) most = p.terms;
    if (masked && (p.terms == most || p.terms * count >= WORTH_A_TILE)) {
        return masked_piece(room, pass, &p, count,
                            pass->columns ? from + p.terms == pass->job.length
                                          : p.across.n < plan_inner(pass->plan)->n);
    }
    sb_tile tile = tile_start(room, pass, &p, count, most);
    for (size_t done = 0;; p = piece_at(pass, origin, count, from + done, most - done)) {
        size_t to = done * (size_t)tile.step;
        size_t to_stride = pass->columns || count == 1 ? p.across.n : most;
        if (masked) gather_piece(room, pass, &p, to, to_stride);
        copy_grid(room, pass, &x, GRID(&p, x, to_stride), to, to_stride);
        if (y.base) copy_grid(room, pass, &y, GRID(&p, y, to_stride), to, to_stride);
        if ((done += p.terms) == most) break;
    }
    if (masked) replace_in_copy(room, pass, &x, count * most);
    if (masked && y.base) replace_in_copy(room, pass, &y, count * most);
    return tile;
}

void sb_append_initial(sb_tile_room *room, const sb_job *job, sb_tile *tile) {
    char *row = room->x.bytes + tile->count * tile->length++ * type_size(job->input);
    sb_pack(row, 0, &job->initial, 1, 0, tile->count, 0, (sb_packing){.type = job->input});
}

sb_tile sb_fill_tile(sb_tile_room *room, const sb_pass *pass, sb_dim origin, size_t from, size_t n,
                     size_t *present) {
    const sb_plan *plan = pass->plan;
    const size_t size = type_size(plan->job.input),
                 first = (size_t)(plan->first.mask + origin.mask) + from;
    const sb_mask_kernels *k = cpu_kernels()->mask;
    const ptrdiff_t at = (ptrdiff_t)(from * size);
    *present = k->fill(room->x.bytes, plan->x + origin.x * (ptrdiff_t)size + at, n, size,
                       plan->mask, first, pass->filler);
    if (plan->y)
        k->fill(room->y.bytes, plan->y + origin.y * (ptrdiff_t)size + at, n, size, plan->mask,
                first, 0);
    const int64_t weight = plan_inner(plan)->out;
    return (sb_tile){room->x.bytes,
                     plan->y ? room->y.bytes : NULL,
                     1,
                     n,
                     .step = 1,
                     .index = (int64_t)from * weight,
                     .index_step = weight};
}

sb_tile sb_sift_tile(sb_tile_room *room, const sb_pass *pass, sb_dim origin, size_t *from,
                     size_t to) {
    const sb_plan *plan = pass->plan;
    const sb_field mask = mask_of(plan);
    const size_t size = type_size(plan->job.input), run = plan_inner(plan)->n;
    const size_t most = (plan->y || !plan_fits_cache(plan) ? ROOM_BYTES / 2 : ROOM_BYTES) / size;
    size_t kept = 0;
    for (size_t n; *from < to && kept < most - most / 4; *from += n) {
        const sb_dim at = dims_locate(plan->reduced, plan->reduced_dims, *from);
        const size_t first = (size_t)(plan->first.mask + origin.mask + at.mask);
        n = min_size(to - *from, (most - kept) & ~(size_t)63);
        if (plan->reduced_dims > 1) n = min_size(n, run - *from % run);
        if (plan->y) {
            cpu_kernels()->mask->sift(room->y.bytes + kept * size,
                                      plan->y + (origin.y + at.y) * (ptrdiff_t)size, n, size, &mask,
                                      first);
        }
        kept += cpu_kernels()->mask->sift(room->x.bytes + kept * size,
                                          plan->x + (origin.x + at.x) * (ptrdiff_t)size, n, size,
                                          &mask, first);
    }
    return (sb_tile){room->x.bytes, plan->y ? room->y.bytes : NULL, 1, kept, (ptrdiff_t)kept,
                     .step = 1};
}
