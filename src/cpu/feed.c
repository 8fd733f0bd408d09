#include "cpu/feed.h"

#include "cpu/mask.h"
#include "cpu/threads.h"

#include <pthread.h>

enum {
    FOLDED_COLUMNS = 192,  /* what narrow, dense tables are widened to */
    FOLDED_ROW_BYTES = 256 /* the same for masked ones, whose tiles should stay tall */
};

/* A stretch of the innermost reduced axis. */
typedef struct {
    const char *x, *y;
    size_t length;
    int64_t index;
    ptrdiff_t mask;
} segment;

/* The longest that starts at term `from` and has at most `most` terms. */
INLINE segment segment_at(const sb_plan *plan, sb_dim origin, size_t from, size_t most) {
    sb_dim at = dims_locate(plan->reduced, plan->reduced_dims, from);
    ptrdiff_t size = (ptrdiff_t)type_size(plan->job.input);
    size_t n = plan_inner(plan)->n;
    return (segment){plan->x + (origin.x + at.x) * size,
                     plan->y ? plan->y + (origin.y + at.y) * size : NULL,
                     plan->reduced_dims == 1 ? most : min_size(most, n - from % n), at.out,
                     origin.mask + at.mask};
}

INLINE sb_tile tile_in_place(const sb_plan *plan, segment s, size_t count) {
    const sb_dim *inner = plan_inner(plan);
    return (sb_tile){s.x,
                     s.y,
                     count,
                     s.length,
                     plan_lane(plan)->x,
                     inner->x,
                     s.index,
                     .index_step = inner->out,
                     .cached = plan_fits_cache(plan),
                     .mask = plan->job.masked && plan->job.length ? tile_mask_of(plan, s.mask)
                                                                  : (sb_tile_mask){0}};
}

sb_tile sb_pass_tile(const sb_pass *pass, sb_dim origin, size_t count) {
    return tile_in_place(pass->plan, segment_at(pass->plan, origin, 0, pass->job.length), count);
}

INLINE void panel_start(const sb_pass *pass, sb_panel *panel, size_t count) {
    pass->reducer->start(panel, &pass->job, count);
    if (pass->counted)
        memset(panel->present, 0, (count + LANES_ROOM - LANES_WIDTH) * sizeof *panel->present);
}

static void panel_merge(const sb_pass *pass, sb_panel *panel, const sb_panel *other, size_t from,
                        size_t count) {
    pass->reducer->merge(panel, other, from, count);
    for (size_t j = 0; pass->counted && j < count; j++)
        panel->present[j] += other->present[from + j];
}

/* Columns of a narrow table without gaps would leave most lanes idle. So several rows are read as
 * one, of at least `wanted` columns, and the copies of each column merged afterwards. Returns how
 * many rows that is, and if it is more than one, starts the panel again. */
static size_t fold_start(const sb_pass *pass, sb_panel *panel, size_t count, size_t length,
                         size_t wanted) {
    size_t copies = 1;
    while (count * copies < wanted)
        copies *= 2;
    if (copies == 1 || length < 64 * copies) return 1;
    panel_start(pass, panel, count * copies);
    return copies;
}

INLINE sb_tile fold_tile(sb_tile tile, size_t copies) {
    tile.count *= copies;
    tile.step *= (ptrdiff_t)copies;
    tile.mask.step *= copies;
    tile.length /= copies;
    return tile;
}

static void fold_finish(const sb_pass *pass, sb_panel *panel, size_t count, size_t copies) {
    for (size_t half = count * copies / 2; half >= count; half /= 2)
        panel_merge(pass, panel, panel, half, half);
}

INLINE void join_rows(const sb_plan *plan, sb_tile *tile, size_t from, size_t to) {
    const sb_dim *inner = plan_inner(plan), *outer = inner - 1;
    if (tile->length != inner->n || !rows_follow_on(plan)) return;
    tile->length *= min_size((to - from) / inner->n, outer->n - from / inner->n % outer->n);
    tile->row = inner->n;
    tile->row_index = outer->out;
}

static void feed_in_place(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                          size_t from, size_t to) {
    const sb_plan *plan = pass->plan;
    bool fold = pass->columns && can_fold(plan) && plan_inner(plan)->x == (ptrdiff_t)count &&
                count < FOLDED_COLUMNS / 2 &&
                (!plan->job.masked || plan_inner(plan)->mask == (ptrdiff_t)count);
    size_t copies = fold ? fold_start(pass, panel, count, to - from, FOLDED_COLUMNS) : 1;
    while (from < to) {
        segment s = segment_at(plan, origin, from, to - from);
        sb_tile tile = tile_in_place(plan, s, count);
        if (copies > 1) tile = fold_tile(tile, copies);
        if (plan->reduced_dims > 1 && op_is_arg(plan->job.op) && !pass->columns)
            join_rows(plan, &tile, from, to);
        pass->reducer->add(panel, &pass->job, &tile);
        from += tile.length * copies;
        if (copies > 1) fold_finish(pass, panel, count, copies);
        copies = 1;
    }
}

INLINE void add_copy(const sb_pass *pass, sb_panel *panel, const sb_tile_room *room, sb_tile tile) {
    if (pass->counted) sb_mask_count(panel->present, room, pass, &tile);
    pass->reducer->add(panel, &pass->job, &tile);
}

/* Adds a band of long runs of one result, if one starts at `from`. Returns how many terms it had.
 */
static size_t feed_band(const sb_pass *pass, sb_panel *panel, sb_tile_room *room, sb_dim origin,
                        size_t from, size_t to) {
    const sb_dim *inner = plan_inner(pass->plan), *outer = inner - 1;
    size_t n = inner->n, rows = min_size(band_rows(&pass->job, outer), (to - from) / n);
    rows = min_size(rows, outer->n - from / n % outer->n);
    if (rows < 2 || from % n != 0 || rows * n <= tile_elements(pass)) return 0;
    for (size_t i = 0, each = tile_elements(pass) / rows; i < n; i += each) {
        add_copy(pass, panel, room,
                 sb_copy_band(room, pass, origin, from + i, rows, min_size(each, n - i)));
    }
    return rows * n;
}

/* Adds most of a plain run, and returns where it stopped. */
static size_t feed_plain_run(const sb_pass *pass, sb_panel *panel, sb_tile_room *room,
                             sb_dim origin, size_t from, size_t to) {
    for (size_t n, present; to - from > SHORTEST_FILLED; from += n) {
        n = min_size(tile_elements(pass), (to - from - 8) & ~(size_t)63);
        const sb_tile tile = sb_fill_tile(room, pass, origin, from, n, &present);
        if (pass->counted) panel->present[0] += (double)present;
        pass->reducer->add(panel, &pass->job, &tile);
    }
    return from;
}

static NOINLINE bool feed_packed(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                                 size_t from, size_t to) {
    sb_tile_room room;
    room.exact = true;
    if (pass->plain_runs && count == 1) from = feed_plain_run(pass, panel, &room, origin, from, to);
    bool fold = pass->job.masked && pass->columns && can_fold(pass->plan);
    size_t fitting = tile_elements(pass) / count;
    size_t copies = fold ? fold_start(pass, panel, count, to - from,
                                      FOLDED_ROW_BYTES / type_size(pass->job.input))
                         : 1;
    bool banded = pass->job.masked && count == 1 && !pass->columns && pass->plan->reduced_dims > 1;
    while (from < to && room.exact) {
        size_t in_band = banded ? feed_band(pass, panel, &room, origin, from, to) : 0;
        from += in_band;
        if (in_band) continue;
        size_t most = min_size(fitting, to - from) & -copies;
        sb_tile tile = sb_copy_tile(&room, pass, origin, count, from, most);
        from += tile.length;
        add_copy(pass, panel, &room, copies > 1 ? fold_tile(tile, copies) : tile);
        if (copies == 1 || to - from >= copies) continue;
        fold_finish(pass, panel, count, copies);
        copies = 1;
    }
    return room.exact;
}

static NOINLINE void feed_sifted(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t from,
                                 size_t to) {
    sb_tile_room room;
    while (from < to) {
        const sb_tile tile = sb_sift_tile(&room, pass, origin, &from, to);
        if (tile.length == 0) continue;
        if (pass->counted) panel->present[0] += (double)tile.length;
        pass->reducer->add(panel, &pass->job, &tile);
    }
}

static bool feed_range(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                       size_t from, size_t to) {
    panel_start(pass, panel, count);
    if (pass->packed && !pass->sifted) return feed_packed(pass, panel, origin, count, from, to);
    pass->sifted ? feed_sifted(pass, panel, origin, from, to)
                 : feed_in_place(pass, panel, origin, count, from, to);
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
    panel_merge(shared->pass, shared->panel, &mine, 0, shared->count);
    shared->exact &= exact;
    pthread_mutex_unlock(&shared->lock);
}

bool sb_pass_feed(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count,
                  size_t threads) {
    if (threads == 1 || !pass->reducer->merge)
        return feed_range(pass, panel, origin, count, 0, pass->job.length);
    shared_panel shared = {pass, panel, origin, count, true, PTHREAD_MUTEX_INITIALIZER};
    panel_start(pass, panel, count);
    sb_parallel_for(threads, pass->job.length, feed_share, &shared);
    pthread_mutex_destroy(&shared.lock);
    return shared.exact;
}
