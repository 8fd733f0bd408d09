/* Segments as ordinary reductions (reduce.h). Short ones are sorted by length, and those of one
 * length are copied to the rows of a table, whose results a reducer takes a lane each. Threads take
 * stretches of segments in turn, and then share each segment that is too long for one of them. */
#include "cpu/segments.h"

#include "cpu/bit_kernels.h"
#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/mask.h"
#include "cpu/offsets.h"
#include "cpu/pack.h"
#include "cpu/reduce.h"
#include "cpu/threads.h"

enum {
    WINDOW = 2048, /* segments that are sorted together */
    LEAST_WINDOW = 16,
    WINDOW_BYTES = 1 << 17, /* of terms, which stay in cache while the next are prefetched */
    CACHE_LINE = 64,
    LONGEST_ROW = SHORT_RUN, /* terms */
    FEWEST_ROWS = 4,         /* that repay a table */
    MOST_ROWS = 512,
    TABLE_BYTES = 8192,
    COPY_BYTES = 32,   /* rows are copied in whole pieces of this size */
    SEGMENT_BYTES = 32 /* of input take as long as a segment itself does */
};

typedef struct {
    const sb_plan *plan;
    const sb_offsets *offsets;
    bool dense;      /* the terms are contiguous, aligned and in the host's byte order */
    bool plain_sums; /* sum_segments may take them */
    size_t term_bytes;
    size_t shared_from; /* segments of this many terms wait for all the threads */
    size_t turn_bytes, turns;
    atomic_size_t next_turn;
    _Atomic sb_status status;
} segmented;

static void note(segmented *s, sb_status status) {
    if (status != SB_OK) s->status = status;
}

INLINE char *result_at(const sb_plan *plan, size_t j) {
    return plan->out + (ptrdiff_t)(j * type_size(plan->job.result)) * plan->kept[0].out;
}

/* The plan for one segment, but for where it starts and goes. */
static void plan_segment(sb_plan *part, const sb_plan *plan, size_t length) {
    memcpy(part, plan, offsetof(sb_plan, kept));
    part->outputs = 1;
    part->kept[0] = (sb_dim){.n = 1, .out = 1};
    part->reduced[0] = plan->reduced[0];
    part->reduced[0].n = part->job.length = length;
}

static sb_status run(const sb_plan *part) {
    if (part->job.length > 0 || !op_is_arg(part->job.op)) return sb_cpu_reduce(part);
    memset(part->out, -1, part->outputs * type_size(part->job.result));
    return SB_ERR_EMPTY;
}

static void reduce_one(segmented *s, size_t j, size_t start, size_t length) {
    const sb_plan *plan = s->plan;
    ptrdiff_t bytes = length ? (ptrdiff_t)(start * type_size(plan->job.input)) : 0;
    sb_plan part;
    plan_segment(&part, plan, length);
    if (bytes) part.x += bytes * plan->reduced[0].x;
    if (bytes && part.y) part.y += bytes * plan->reduced[0].y;
    part.first.mask = (ptrdiff_t)start;
    part.out = result_at(plan, j);
    note(s, s->dense && !plan->job.masked && length > 0
                ? sb_cpu_reduce_array(&part.job, part.x, part.y, part.out)
                : run(&part));
}

/* Some segments of one length: those at `which` in a window that starts with segment `first`. */
typedef struct {
    size_t first, count, length;
    size_t span; /* the terms in the window */
    const uint64_t *offset;
    const uint16_t *which;
} selection;

static void copy_rows(const segmented *s, selection rows, char *restrict table, const char *from,
                      ptrdiff_t stride, bool swap) {
    const sb_job *job = &s->plan->job;
    size_t size = type_size(job->input), bytes = rows.length * size;
    for (size_t r = 0; r < rows.count; r++, table += bytes) {
        size_t start = rows.offset[rows.which[r]];
        const char *row = from + (ptrdiff_t)(start * size) * stride;
        if (LIKELY(s->dense && (job->length - start) * size >= bytes + COPY_BYTES)) {
            const char *next =
                start + rows.span + rows.length < job->length ? row + rows.span * size : row;
            for (size_t at = 0; at < bytes; at += COPY_BYTES) {
                __builtin_prefetch(next + at, 0, 2);
                memcpy(table + at, row + at, COPY_BYTES);
            }
        } else {
            sb_pack(table, 0, row, 1, 0, rows.length, stride,
                    (sb_packing){job->input, swap, false});
        }
    }
}

static void copy_bits(const sb_plan *plan, selection rows, uint64_t *bitmap) {
    const sb_field mask = mask_of(plan);
    memset(bitmap, 0, (rows.count * rows.length / 64 + 2) * sizeof *bitmap);
    cpu_kernels()->mask->gather_listed(bitmap, &mask, rows.offset, rows.which, rows.count,
                                       rows.length);
}

static NOINLINE void reduce_table(segmented *s, selection rows) {
    const sb_plan *plan = s->plan;
    _Alignas(64) char x[TABLE_BYTES + COPY_BYTES], y[TABLE_BYTES / 2 + COPY_BYTES];
    uint64_t bitmap[TABLE_BYTES / 64 + 2], results[MOST_ROWS];
    ptrdiff_t n = (ptrdiff_t)rows.length, masked = plan->job.masked;
    if (n > 0) copy_rows(s, rows, x, plan->x, plan->reduced[0].x, plan->swap_x);
    if (n > 0 && plan->y) copy_rows(s, rows, y, plan->y, plan->reduced[0].y, plan->swap_y);
    if (n > 0 && masked) copy_bits(plan, rows, bitmap);

    sb_plan table;
    plan_for_array(&table, plan->job, x, plan->y ? y : NULL, results);
    table.reduced[0].n = table.job.length = rows.length;
    table.reduced[0].mask = masked;
    table.outputs = rows.count;
    table.kept[0] = (sb_dim){.n = rows.count, .x = n, .y = n, .out = 1, .mask = n * masked};
    table.mask = (const uint8_t *)bitmap;
    table.mask_length = rows.count * rows.length;
    table.mask_twist = 0;
    note(s, run(&table));

    char *out = result_at(plan, rows.first);
    ptrdiff_t step = plan->kept[0].out * (ptrdiff_t)type_size(plan->job.result);
    WITH_SIZE(size, type_size(plan->job.result),
              for (size_t r = 0; r < rows.count; r++)
                  memcpy(out + rows.which[r] * step, (char *)results + r * size, size))
}

static void reduce_alike(segmented *s, selection all) {
    size_t most = min_size(MOST_ROWS, TABLE_BYTES / max_size(1, all.length * s->term_bytes));
    for (size_t done = 0; done < all.count; done += most) {
        reduce_table(s, (selection){all.first, min_size(most, all.count - done), all.length,
                                    all.span, all.offset, all.which + done});
    }
}

/* Reducers prefetch only within long runs, and sorting hides the order from the hardware. */
INLINE void prefetch_terms(const sb_plan *plan, size_t first, size_t length) {
    size_t size = type_size(plan->job.input),
           end = min_size(first + length, plan->job.length) * size;
    for (size_t at = first * size; at < end; at += CACHE_LINE) {
        __builtin_prefetch(plan->x + at, 0, 2);
        if (plan->y) __builtin_prefetch(plan->y + at, 0, 2);
    }
}

static void reduce_each(segmented *s, selection some) {
    for (size_t r = 0; r < some.count; r++) {
        size_t j = some.which[r], length = some.offset[j + 1] - some.offset[j];
        if (s->dense && length <= (size_t)2 * SHORT_RUN)
            prefetch_terms(s->plan, some.offset[j] + some.span, length);
        if (length < s->shared_from) reduce_one(s, some.first + j, some.offset[j], length);
    }
}

INLINE size_t class_of(const uint64_t *offset) {
    return min_size(offset[1] - offset[0], LONGEST_ROW + 1);
}

/* Returns how many it took. */
static size_t reduce_window(segmented *s, size_t first, size_t count) {
    uint64_t offset[WINDOW + 1];
    uint16_t which[WINDOW], undecided[WINDOW];
    sb_offsets_read(s->offsets, first, count + 1, offset);
    while (count > LEAST_WINDOW && offset[count] - offset[0] > WINDOW_BYTES / s->term_bytes)
        count /= 2;
    const sb_plan *plan = s->plan;
    size_t left = s->plain_sums
                      ? cpu_kernels()->sum_segments(&plan->job, plan->x, plan->reduced[0].x, offset,
                                                    count, result_at(plan, first), undecided)
                      : SIZE_MAX;
    if (left == SIZE_MAX) {
        for (left = 0; left < count; left++)
            undecided[left] = (uint16_t)left;
    }
    if (left < FEWEST_ROWS) {
        reduce_each(s, (selection){first, left, 0, offset[count] - offset[0], offset, undecided});
        return count;
    }
    uint32_t end[LONGEST_ROW + 3] = {0};
    for (size_t k = 0; k < left; k++)
        end[class_of(offset + undecided[k]) + 1]++;
    for (size_t c = 1; end[c - 1] < left; c++)
        end[c] += end[c - 1];
    for (size_t k = 0; k < left; k++)
        which[end[class_of(offset + undecided[k])]++] = undecided[k];
    for (size_t c = 0, from = 0; from < left; from = end[c++]) {
        selection alike = {first,  end[c] - from, c, offset[count] - offset[0],
                           offset, which + from};
        if (alike.count == 0) continue;
        bool tabled = c <= LONGEST_ROW && c < s->shared_from && alike.count >= FEWEST_ROWS;
        tabled ? reduce_alike(s, alike) : reduce_each(s, alike);
    }
    return count;
}

static void reduce_range(segmented *s, size_t from, size_t to) {
    for (size_t count = WINDOW; from < to; from += count)
        count = reduce_window(s, from, min_size(min_size(2 * count, WINDOW), to - from));
}

/* The work that comes before segment j, as bytes of input. */
static size_t bytes_before(const segmented *s, size_t j) {
    return (offset_at(s->offsets, j) - offset_at(s->offsets, 0)) * s->term_bytes +
           j * SEGMENT_BYTES;
}

static size_t first_of_turn(const segmented *s, size_t turn) {
    size_t low = 0, high = s->plan->outputs;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (bytes_before(s, middle) < turn * s->turn_bytes) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void take_turns(void *context, size_t from UNUSED, size_t to UNUSED) {
    segmented *s = context;
    for (size_t turn; (turn = s->next_turn++) < s->turns;)
        reduce_range(s, first_of_turn(s, turn), first_of_turn(s, turn + 1));
}

/* A shared segment is longer than a turn, so it is the last of its own. */
static void reduce_shared(segmented *s) {
    for (size_t turn = 1, done = 0; turn <= s->turns; turn++) {
        size_t end = first_of_turn(s, turn);
        if (end == done) continue;
        size_t start = offset_at(s->offsets, end - 1), length = offset_at(s->offsets, end) - start;
        if (length >= s->shared_from) reduce_one(s, end - 1, start, length);
        done = end;
    }
}

/* A segment of b bytes can keep the other threads waiting for that long. Shared, it keeps them all
 * busy if it has a grain for each, and otherwise takes as long as a grain, at most bytes / b times.
 * So sharing is the better from the lesser of threads * grain and about sqrt(bytes * grain). */
static void reduce_on_threads(segmented *s, size_t bytes, size_t threads) {
    size_t even = (size_t)1 << (127 - leading_zeros(bytes) - leading_zeros(sb_thread_grain)) / 2;
    size_t shared_bytes = max_size(2 * sb_thread_grain, min_size(threads * sb_thread_grain, even));
    s->shared_from = shared_bytes / s->term_bytes + 1;
    s->turn_bytes = sb_thread_grain / 2 + 1;
    s->turns = bytes / s->turn_bytes + 1;
    sb_parallel_for(threads, threads, take_turns, s);
    reduce_shared(s);
}

static bool is_dense(const sb_plan *plan) {
    uintptr_t addresses = (uintptr_t)plan->x | (uintptr_t)plan->y;
    return addresses % type_size(plan->job.input) == 0 && !plan->swap_x && !plan->swap_y &&
           plan->reduced[0].x == 1 && (!plan->y || plan->reduced[0].y == 1);
}

static bool are_plain_sums(const sb_plan *plan) {
    const sb_job *job = &plan->job;
    return job->op == SB_SUM && job->length > 0 && !job->masked && !job->has_initial &&
           !plan->swap_x && plan->kept[0].out == 1 &&
           (uintptr_t)plan->x % type_size(job->input) == 0;
}

sb_status sb_cpu_reduce_segments(const sb_plan *plan, const sb_offsets *offsets) {
    TRY(sb_offsets_check(offsets, plan->outputs, plan->job.length));
    segmented s = {.plan = plan,
                   .offsets = offsets,
                   .dense = is_dense(plan),
                   .plain_sums = are_plain_sums(plan),
                   .term_bytes = type_size(plan->job.input) * (plan->y ? 2 : 1),
                   .shared_from = SIZE_MAX};
    size_t bytes = bytes_before(&s, plan->outputs), threads = threads_for(bytes);
    float_env saved = float_env_enter();
    threads > 1 ? reduce_on_threads(&s, bytes, threads) : reduce_range(&s, 0, plan->outputs);
    float_env_leave(saved);
    if (s.status == SB_ERR_MEMORY)
        return FAIL(SB_ERR_MEMORY, "out of memory while settling a product very near a tie");
    if (s.status == SB_OK) return SB_OK;
    return FAIL(SB_ERR_EMPTY, "%s has no index in a segment that is empty, or all left out",
                plan->job.op == SB_ARGMIN ? "argmin" : "argmax");
}
