/* The inside of a table on the CPU, and how threads share it while they add. */
#ifndef SB_CPU_KEYED_WRITERS_H
#define SB_CPU_KEYED_WRITERS_H

#include "cpu/keyed.h"
#include "cpu/keyed_table.h"

#include <limits.h>

/* The scale of a table that has had no finite term but zero. */
enum { UNAIMED = INT_MIN };

struct sb_cpu_bins {
    bin_table table; /* but for its scale */
    atomic_int scale;
    row_store store;
    bool empty;
    uint32_t faults; /* for which terms were lost */
    struct keyed_team *team;
};

INLINE bin_table table_of(const sb_cpu_bins *bins) {
    bin_table table = bins->table;
    int scale = atomic_load_explicit(&bins->scale, memory_order_relaxed);
    table.scale = scale == UNAIMED ? 0 : scale;
    return table;
}

/* Memory that will be visited at random, for the caller to free; or NULL. */
void *sb_keyed_allocate(size_t bytes);

/* Sets `cell` and `extra`, with no values yet; the caller frees `cell`. */
sb_status sb_bin_table_allocate(bin_table *table);

/* Shares out `count` bins. `weight` is the work on one, in bytes that a sum would read in that
 * time. */
void sb_keyed_visit(size_t count, size_t weight,
                    void (*work)(void *context, size_t from, size_t to), void *context);

INLINE bool matrix_is_dense(const sb_keyed_matrix *m, size_t width) {
    return m->row == (ptrdiff_t)width && (width == 1 || m->column == 1);
}

/* Stores the results of n bins, from `first` on, which start `step` bytes apart at `from`. */
void sb_keyed_put(const sb_keyed_matrix *out, size_t width, size_t first, size_t n,
                  const void *from, size_t step);

/* Chooses the scale of an empty table from a sample of the terms; true if that has a far float. */
bool sb_keyed_sample(sb_cpu_bins *bins, const sb_keyed_plan *plan);
/* One pass over the terms: all, or those of the bins whose byte of `wanted` is set. */
sb_status sb_keyed_feed(sb_cpu_bins *bins, const sb_keyed_plan *plan, uint32_t pass,
                        const uint8_t *wanted);

/* Chooses the scale from these terms, unless there is one. Threads may race to. */
void sb_cpu_bins_aim(sb_cpu_bins *bins, const keyed_block *block);

/* How many threads should add that many terms to `count` bins. */
size_t sb_team_size(size_t count, size_t terms);

/* As sb_cpu_bins_begin, _write and _end, for a pass of any kind over terms of any one type. With
 * `frugal`, writers take no rows but the table's own. The second gives the faults, and SAW_FAR,
 * that its writer has met, and the last those of all. */
sb_status sb_team_begin(sb_cpu_bins *bins, size_t writers, size_t terms, uint32_t pass,
                        bool frugal);
uint32_t sb_team_write(sb_cpu_bins *bins, size_t writer, const keyed_block *block);
uint32_t sb_team_end(sb_cpu_bins *bins);

/* Whether the team that has begun takes blocks of floats, and of 32-bit indices. */
bool sb_team_takes_narrow(const sb_cpu_bins *bins);

#endif
