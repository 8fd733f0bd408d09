/* How threads share a table. If it is small or they are few, each but the first adds to a copy, and
 * those are merged at the end. Many copies of a large one would cost too much memory, so it is cut
 * into stripes, each with a lock, and a thread holds back its terms until it has a block for one
 * stripe. */
#include "cpu/keyed_writers.h"

#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/keyed_estimate.h"
#include "cpu/threads.h"

#include <stdlib.h>

enum { SMALL_TABLE = 1 << 12, MOST_COPIED = 1 << 17 }; /* bins */
enum { STRIPE_BITS = 6, MOST_STRIPES = 256, FEWEST_FOR_STRIPES = 4, SAMPLE = 15 };

typedef struct {
    uint64_t index[KEYED_BLOCK], x[KEYED_BLOCK];
    size_t n;
} held_terms;

typedef struct {
    _Alignas(64) bin_table copy; /* if its `cell` is set */
    held_terms *held;            /* or this: one for each stripe */
    sb_type type;
    bool started;
    uint32_t found;
} keyed_writer;

typedef struct {
    _Alignas(64) pthread_mutex_t lock;
} keyed_stripe;

typedef struct keyed_team {
    size_t writers, stripes;
    uint32_t pass;
    keyed_stripe *stripe;
    keyed_writer writer[];
} keyed_team;

void sb_cpu_bins_aim(sb_cpu_bins *bins, const keyed_block *block) {
    int lead[SAMPLE], found = 0, unaimed = UNAIMED;
    if (LIKELY(atomic_load_explicit(&bins->scale, memory_order_relaxed) != UNAIMED)) return;
    const keyed_block b = *block;
    for (size_t i = 0; b.type == SB_F64 && i < b.n && found < SAMPLE; i++) {
        number x = number_of(SB_F64, word_at(b.x, i));
        if (x.significand == 0 || x.infinite || x.nan) continue;
        int k = found++;
        for (; k > 0 && lead[k - 1] > number_lead(x); k--)
            lead[k] = lead[k - 1];
        lead[k] = number_lead(x);
    }
    if (b.type == SB_F64 && found == 0) return;
    atomic_compare_exchange_strong(&bins->scale, &unaimed,
                                   found ? scale_for(lead[found / 2]) : INTEGER_SCALE);
}

static void team_free(keyed_team *team) {
    for (size_t w = 0; w < team->writers; w++)
        free(team->writer[w].copy.cell), free(team->writer[w].held);
    free(team->stripe);
    free(team);
}

static sb_status make_copies(keyed_team *team, bin_table table) {
    for (size_t w = 1; w < team->writers; w++) {
        team->writer[w].copy = table;
        TRY(sb_bin_table_allocate(&team->writer[w].copy));
    }
    return SB_OK;
}

static sb_status make_stripes(keyed_team *team) {
    size_t stripes = 1;
    while (stripes < min_size(4 * team->writers, MOST_STRIPES))
        stripes *= 2;
    team->stripes = stripes;
    team->stripe = aligned_alloc(64, stripes * sizeof *team->stripe);
    if (!team->stripe) return OUT_OF_MEMORY(stripes * sizeof *team->stripe);
    for (size_t s = 0; s < stripes; s++)
        team->stripe[s] = (keyed_stripe){PTHREAD_MUTEX_INITIALIZER};
    for (size_t w = 0; w < team->writers; w++) {
        team->writer[w].held = malloc(stripes * sizeof(held_terms));
        if (!team->writer[w].held) return OUT_OF_MEMORY(stripes * sizeof(held_terms));
    }
    return SB_OK;
}

/* Ordinary data touches 16 bytes a bin of each copy. */
INLINE bool copies_repay(size_t count, size_t writers, size_t terms) {
    if (count > MOST_COPIED) return writers < FEWEST_FOR_STRIPES && count <= terms / 8;
    return count <= SMALL_TABLE || count * (writers - 1) <= terms;
}

size_t sb_team_size(size_t count, size_t terms) {
    const size_t writers = threads_for(min_size(terms, SIZE_MAX / 16) * 16);
    /* Stripes take about three times the work.  */
    return writers >= FEWEST_FOR_STRIPES || copies_repay(count, writers, terms) ? writers : 1;
}

sb_status sb_team_begin(sb_cpu_bins *bins, size_t writers, size_t terms, uint32_t pass,
                        bool frugal) {
    size_t count = bins->table.count, bytes = sizeof(keyed_team) + writers * sizeof(keyed_writer);
    keyed_team *team = aligned_alloc(64, bytes);
    if (!team) return OUT_OF_MEMORY(bytes);
    memset(team, 0, bytes);
    team->writers = writers;
    team->pass = pass;
    bool copies = !frugal && copies_repay(count, writers, terms);
    sb_status status = writers == 1 || pass == 0 ? SB_OK
                       : copies                  ? make_copies(team, bins->table)
                                                 : make_stripes(team);
    if (status != SB_OK) {
        team_free(team);
        return status;
    }
    bins->team = team;
    bins->empty = false;
    return SB_OK;
}

bool sb_team_takes_narrow(const sb_cpu_bins *bins) {
    return bins->scale != UNAIMED && !bins->team->stripes && bins->team->pass != PASS_ESTIMATE;
}

INLINE uint32_t pass_over(const bin_table *table, const keyed_block *block, uint32_t pass) {
    return pass == PASS_ESTIMATE ? sb_estimates_add(table, *block)
                                 : cpu_kernels()->keyed->pass(table, block, pass);
}

static void release(sb_cpu_bins *bins, keyed_writer *me, size_t stripe) {
    keyed_team *team = bins->team;
    held_terms *held = &me->held[stripe];
    bin_table table = table_of(bins);
    keyed_block block = block_of_words(held->index, held->x, held->n, me->type);
    pthread_mutex_lock(&team->stripe[stripe].lock);
    me->found |= pass_over(&table, &block, team->pass);
    pthread_mutex_unlock(&team->stripe[stripe].lock);
    held->n = 0;
}

static void hold(sb_cpu_bins *bins, keyed_writer *me, keyed_block b) {
    const size_t last = bins->team->stripes - 1;
    held_terms *const all = me->held;
    for (size_t i = 0; i < b.n; i++) {
        uint64_t index = word_at(b.index, i), stripe = index >> STRIPE_BITS & last;
        held_terms *held = &all[stripe];
        size_t later = min_size(i + KEYED_BLOCK, b.n - 1);
        __builtin_prefetch((const char *)(i % 2 ? b.x : b.index) + 8 * later);
        size_t n = held->n++;
        held->index[n] = index, held->x[n] = word_at(b.x, i);
        if (UNLIKELY(n + 1 == KEYED_BLOCK)) release(bins, me, stripe);
    }
}

uint32_t sb_team_write(sb_cpu_bins *bins, size_t writer, const keyed_block *block) {
    keyed_team *team = bins->team;
    keyed_writer *me = &team->writer[writer];
    if (UNLIKELY(!me->started)) {
        if (team->pass == PASS_ESTIMATE) {
            sb_estimates_clear(&me->copy, 0, me->copy.count);
        } else if (me->copy.cell) {
            memset(me->copy.cell, 0, 16 * me->copy.count);
        }
        for (size_t s = 0; s < team->stripes; s++)
            me->held[s].n = 0;
        me->started = true;
        me->type = block->type;
    }
    sb_cpu_bins_aim(bins, block);
    if (me->held) {
        hold(bins, me, *block);
        return me->found;
    }
    bin_table table = table_of(bins);
    if (me->copy.cell) table.cell = me->copy.cell, table.extra = me->copy.extra;
    return me->found |= pass_over(&table, block, team->pass);
}

/* Writers start at different stripes, so as not to queue for the locks. */
static void release_stripes(void *context, size_t from, size_t to) {
    sb_cpu_bins *bins = context;
    keyed_team *team = bins->team;
    for (size_t w = from; w < to; w++) {
        for (size_t s = 0; team->writer[w].started && s < team->stripes; s++)
            release(bins, &team->writer[w], (s + 4 * w) % team->stripes);
    }
}

/* Each part of the bins has a writer of its own to note a failure in. */
static void merge_copies(void *context, size_t from, size_t to) {
    sb_cpu_bins *bins = context;
    keyed_team *team = bins->team;
    const bin_table table = table_of(bins);
    size_t first = table.count * from / team->writers, end = table.count * to / team->writers;
    for (size_t w = 1; w < team->writers; w++) {
        bin_table copy = team->writer[w].copy;
        copy.scale = table.scale;
        if (!team->writer[w].started) continue;
        if (team->pass == PASS_ESTIMATE) sb_estimates_merge(&table, &copy, first, end);
        for (size_t bin = first; team->pass != PASS_ESTIMATE && bin < end; bin++) {
            if (!bin_merge(table, copy, bin, PASS_ADD)) team->writer[from].found |= FAULT_NO_ROW;
        }
    }
}

uint32_t sb_team_end(sb_cpu_bins *bins) {
    keyed_team *team = bins->team;
    size_t writers = team->writers;
    if (writers > 1 && team->pass) {
        size_t each = team->stripes ? team->stripes * KEYED_BLOCK : bins->table.count;
        size_t threads = min_size(writers, threads_for(128 * each * (writers - 1)));
        void (*work)(void *, size_t, size_t) = team->stripes ? release_stripes : merge_copies;
        threads > 1 ? sb_parallel_for(threads, writers, work, bins) : work(bins, 0, writers);
    }
    uint32_t found = 0;
    for (size_t w = 0; w < writers; w++)
        found |= team->writer[w].found;
    team_free(team);
    bins->team = NULL;
    return found;
}

sb_status sb_cpu_bins_begin(sb_cpu_bins *bins, size_t writers, size_t terms) {
    TRY(sb_explain_faults(bins->faults));
    return sb_team_begin(bins, writers, terms, PASS_ADD, false);
}

void sb_cpu_bins_write(sb_cpu_bins *bins, size_t writer, const int64_t *index, const double *x,
                       size_t n) {
    float_env saved = float_env_enter();
    sb_team_write(bins, writer, &(keyed_block){index, x, n, SB_F64, false});
    float_env_leave(saved);
}

sb_status sb_cpu_bins_end(sb_cpu_bins *bins) {
    float_env saved = float_env_enter();
    uint32_t faults = sb_team_end(bins) & ~(uint32_t)SAW_FAR;
    float_env_leave(saved);
    if (faults) bins->faults |= faults | FAULT_LOST_TERMS;
    return sb_explain_faults(bins->faults);
}
