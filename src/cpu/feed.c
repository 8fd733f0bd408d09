#include "cpu/feed.h"

#include "cpu/pack.h"
#include "cpu/threads.h"

#include <pthread.h>

enum {
    PACK_ROOM = 2048, /* elements */
    PACKED_COLUMNS = 128,
    FEW_RESULTS = 4,     /* fewer than this are not worth a lane each */
    SHORT_SEGMENT = 48,  /* runs shorter than this are joined before a reducer sees them */
    FOLDED_COLUMNS = 192 /* what narrow, dense tables are widened to */
};

void sb_pass_prepare(sb_pass *pass, const sb_plan *plan, const sb_reducer *reducer,
                     bool to_doubles) {
    const sb_dim *lane = plan_lane(plan), *inner = plan_inner(plan);
    bool across = lane->n > 1 &&
                  (inner->n == 1 || (lane->x != 0 && abs_stride(lane->x) < abs_stride(inner->x)));
    bool columns = across && reducer->takes_columns;
    const sb_dim *dense = columns ? lane : inner, *other = columns ? inner : lane;
    bool aligned =
        (((uintptr_t)plan->x | (uintptr_t)plan->y) & (type_size(plan->job.input) - 1)) == 0;
    bool in_place = aligned && !to_doubles && !plan->swap_x && !plan->swap_y && dense->x == 1 &&
                    (!plan->y || (dense->y == 1 && (other->x == other->y || other->n == 1)));
    bool in_scraps =
        plan->reduced_dims > 1 && inner->n * lane->n < SHORT_SEGMENT && !op_is_arg(plan->job.op);
    *pass = (sb_pass){plan, reducer, plan->job, reducer->width, columns, !in_place || in_scraps};
    pass->job.were_integers = to_doubles;
    if (to_doubles) pass->job.input = SB_F64;
    if (!pass->packed) return;
    pass->columns = columns && lane->n >= FEW_RESULTS;
    size_t fitting = max_size(1, PACK_ROOM / max_size(1, plan->job.length));
    pass->width = min_size(reducer->width, across ? PACKED_COLUMNS : fitting);
}

/* A stretch of the innermost reduced axis. */
typedef struct {
    const char *x, *y;
    size_t length;
    int64_t index;
} segment;

/* The longest that starts at term `from` and has at most `most` terms. */
INLINE segment segment_at(const sb_plan *plan, sb_dim origin, size_t from, size_t most) {
    sb_dim at = dims_locate(plan->reduced, plan->reduced_dims, from);
    ptrdiff_t size = (ptrdiff_t)type_size(plan->job.input);
    size_t n = plan_inner(plan)->n;
    return (segment){plan->x + (origin.x + at.x) * size,
                     plan->y ? plan->y + (origin.y + at.y) * size : NULL,
                     plan->reduced_dims == 1 ? most : min_size(most, n - from % n), at.out};
}

INLINE sb_tile tile_in_place(const sb_plan *plan, segment s, size_t count) {
    const sb_dim *inner = plan_inner(plan);
    return (sb_tile){s.x, s.y, count, s.length, plan_lane(plan)->x, inner->x, s.index, inner->out};
}

sb_tile sb_pass_tile(const sb_pass *pass, sb_dim origin, size_t count) {
    return tile_in_place(pass->plan, segment_at(pass->plan, origin, 0, pass->job.length), count);
}

/* Columns of a narrow table without gaps would leave most lanes idle. So several rows are read as
 * one, and the copies of each column merged afterwards. Returns how many rows that used. */
static size_t feed_folded(const sb_pass *pass, sb_panel *panel, sb_tile tile) {
    size_t count = tile.count, copies = 1;
    while (count * copies < FOLDED_COLUMNS)
        copies *= 2;
    if (tile.length < 64 * copies) return 0;
    tile.count *= copies;
    tile.step *= (ptrdiff_t)copies;
    tile.length /= copies;
    pass->reducer->start(panel, &pass->job, tile.count);
    pass->reducer->add(panel, &pass->job, &tile);
    for (size_t half = tile.count / 2; half >= count; half /= 2)
        pass->reducer->merge(panel, panel, half, half);
    return tile.length * copies;
}

static void feed_in_place(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                          size_t from, size_t to) {
    const sb_plan *plan = pass->plan;
    const sb_dim *inner = plan_inner(plan);
    bool fold = pass->columns && plan->reduced_dims == 1 && inner->x == (ptrdiff_t)count &&
                count < FOLDED_COLUMNS / 2 && !op_is_arg(pass->job.op);
    while (from < to) {
        segment s = segment_at(plan, origin, from, to - from);
        sb_tile tile = tile_in_place(plan, s, count);
        if (fold) {
            from += feed_folded(pass, panel, tile);
            fold = false;
        } else {
            pass->reducer->add(panel, &pass->job, &tile);
            from += s.length;
        }
    }
}

/* Copies `length` terms of `count` results to position `filled` of a tile that has room for `room`.
 */
INLINE bool pack_terms(const sb_pass *pass, char *to, const char *from, bool swap, ptrdiff_t stride,
                       ptrdiff_t step, size_t count, size_t length, size_t filled, size_t room) {
    sb_packing how = {pass->plan->job.input, swap, pass->job.were_integers};
    size_t size = type_size(pass->job.input);
    if (pass->columns)
        return sb_pack(to + filled * count * size, count, from, length, step, count, stride, how);
    return sb_pack(to + filled * size, room, from, count, stride, length, step, how);
}

static NOINLINE bool feed_packed(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                                 size_t from, size_t to) {
    union {
        _Alignas(64) char bytes[PACK_ROOM * sizeof(double)];
        double f64;
    } x, y;
    const sb_plan *plan = pass->plan;
    const sb_dim *lane = plan_lane(plan), *inner = plan_inner(plan);
    size_t room = min_size(PACK_ROOM / count, to - from);
    bool exact = true;
    while (from < to && exact) {
        sb_tile tile = {x.bytes,
                        plan->y ? y.bytes : NULL,
                        count,
                        0,
                        pass->columns ? 1 : (ptrdiff_t)room,
                        pass->columns ? (ptrdiff_t)count : 1,
                        0,
                        inner->out};
        /* Indices do not run on from one segment to the next. */
        do {
            segment s = segment_at(plan, origin, from, min_size(room - tile.length, to - from));
            exact &= pack_terms(pass, x.bytes, s.x, plan->swap_x, lane->x, inner->x, count,
                                s.length, tile.length, room);
            if (s.y)
                exact &= pack_terms(pass, y.bytes, s.y, plan->swap_y, lane->y, inner->y, count,
                                    s.length, tile.length, room);
            tile.index = s.index;
            tile.length += s.length;
            from += s.length;
        } while (from < to && tile.length < room && !op_is_arg(pass->job.op));
        pass->reducer->add(panel, &pass->job, &tile);
    }
    return exact;
}

static bool feed_range(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                       size_t from, size_t to) {
    pass->reducer->start(panel, &pass->job, count);
    if (pass->packed) return feed_packed(pass, panel, origin, count, from, to);
    feed_in_place(pass, panel, origin, count, from, to);
    return true;
}

typedef struct {
    const sb_pass *pass;
    sb_panel *panel;
    sb_dim origin;
    size_t count;
    bool exact;
    pthread_mutex_t lock;
} shared_panel;

static void feed_share(void *context, size_t from, size_t to) {
    shared_panel *shared = context;
    sb_panel mine;
    bool exact = feed_range(shared->pass, &mine, shared->origin, shared->count, from, to);
    pthread_mutex_lock(&shared->lock);
    shared->pass->reducer->merge(shared->panel, &mine, 0, shared->count);
    shared->exact &= exact;
    pthread_mutex_unlock(&shared->lock);
}

bool sb_pass_feed(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                  size_t threads) {
    if (threads == 1 || !pass->reducer->merge)
        return feed_range(pass, panel, origin, count, 0, pass->job.length);
    shared_panel shared = {pass, panel, origin, count, true, PTHREAD_MUTEX_INITIALIZER};
    pass->reducer->start(panel, &pass->job, count);
    sb_parallel_for(threads, pass->job.length, feed_share, &shared);
    pthread_mutex_destroy(&shared.lock);
    return shared.exact;
}
