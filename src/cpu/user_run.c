/* Shares a launch of a user's kernel among threads, and merges their outcomes. */
#include "base/clock.h"
#include "base/error.h"
#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/keyed.h"
#include "cpu/threads.h"
#include "cpu/user.h"

#include <stdlib.h>

enum {
    FEW_BYTES = 36 << 10, /* of room, which the stack gives */
    TURNS = 32,           /* a guess at how often a loop goes round */
    LONG_SHARE = 1 << 22, /* some 40 us, as `cycles` counts; it repays handing out pieces */
    PIECES_A_THREAD = 16  /* of a body with loops, whose indices may differ in length */
};

void sb_cpu_user_scatter(user_scatter *s) {
    sb_cpu_bins_write(s->table, s->writer, s->bin, s->x, s->used);
    s->used = 0;
}

typedef struct {
    sb_cpu_bins *bins;
    uint64_t count;
} table;

typedef struct {
    sb_user_job job;
    char *room; /* each thread has its frame, its lists, their elements, its scatters and its
                   outcomes here */
    size_t threads, piece; /* indices */
    bool is_dynamic;
    atomic_size_t next_piece;
    table *tables;
    atomic_uint faults;
} team;

INLINE int lists_in(const lang_program *program) {
    return program->sums + program->products;
}

size_t sb_cpu_user_room(const lang_program *program, const user_module *module) {
    size_t bytes = module->frame_bytes +
                   (size_t)lists_in(program) * (sizeof(user_list) + FIRST_LIST * sizeof(double)) +
                   (size_t)program->tables * sizeof(user_scatter) +
                   ((size_t)program->reductions + 1) * sizeof(outcome);
    for (int k = 0; k < program->parameters.n; k++)
        bytes += program->bindings.at[k].has_products * (FIRST_LIST * sizeof(double));
    return (bytes + 127) / 128 * 128;
}

INLINE user_thread thread_in(char *room, const sb_user_job *job) {
    outcome *outcomes = (outcome *)(room + job->built->room_each) - (job->program->reductions + 1);
    return (user_thread){outcomes, NULL, (user_list *)(room + job->built->module->frame_bytes),
                         (user_scatter *)outcomes - job->program->tables, room};
}

INLINE user_thread thread_of(const team *t, size_t member) {
    return thread_in(t->room + member * t->job.built->room_each, &t->job);
}

INLINE void start_outcomes(const sb_user_job *job, const user_thread *own) {
    const lang_program *program = job->program;
    double *room = (double *)(own->lists + lists_in(program));
    for (int k = 0; program->reductions && k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        if (v->role != SB_REDUCTION_ROLE) continue;
        const lang_binding *b = &program->bindings.at[k];
        outcome *o = &own->outcomes[b->slot];
        if (b->total) {
            o->total = fold_identity(v->op, v->type);
            continue;
        }
        user_list *list = &own->lists[list_number(program, k)];
        room = user_list_start(list, v->op, b, job->built->in_lanes, o, room);
        list->may_estimate = v->op == SB_SUM ? !job->built->pause : job->may_estimate;
    }
    own->outcomes[program->reductions].first_stray = (stray){0};
}

INLINE void end_lists(const lang_program *program, const user_thread *own) {
    for (int k = 0; k < lists_in(program); k++)
        user_list_end(&own->lists[k]);
}

static void merge_outcomes(const lang_program *program, user_thread own, user_thread other) {
    outcome *into = own.outcomes;
    const outcome *from = other.outcomes;
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        if (v->role != SB_REDUCTION_ROLE) continue;
        if (program->bindings.at[k].total)
            into->total = fold_merge(v->op, v->type, into->total, from->total);
        into++, from++;
    }
    into->first_stray = stray_merge(into->first_stray, from->first_stray);
    for (int k = 0; k < lists_in(program); k++)
        sb_user_list_merge(&own.lists[k], &other.lists[k]);
    end_lists(program, &other);
}

/* Members `from` to `to` - 1. Each starts with the piece of its own number. */
static void work(void *context, size_t from, size_t to) {
    team *t = context;
    const sb_user_launch *launch = t->job.launch;
    for (size_t member = from; member < to; member++) {
        const user_thread own = thread_of(t, member);
        start_outcomes(&t->job, &own);
        for (int k = 0; k < t->job.program->tables; k++) {
            user_scatter *s = &own.scatters[k];
            s->table = t->tables[k].bins, s->count = t->tables[k].count, s->writer = member;
            s->used = s->has_bad_key = false;
        }
        for (size_t at = member * t->piece; at < launch->n;
             at = t->is_dynamic ? t->next_piece++ * t->piece : launch->n) {
            int64_t first = launch->first + (int64_t)at;
            t->job.built->module->run(launch->word, &own, first,
                                      first + (int64_t)min_size(t->piece, launch->n - at));
        }
        for (int k = 0; t->threads > 1 && k < lists_in(t->job.program); k++)
            sb_user_list_settle(&own.lists[k]);
        for (int k = 0; k < t->job.program->tables; k++) {
            sb_cpu_user_scatter(&own.scatters[k]);
            if (own.scatters[k].has_bad_key) t->faults |= FAULT_KEY_LEFT_OUT;
        }
    }
}

/* Pieces are whole vectors, unless there are too few indices for that. */
static size_t piece_for(size_t n, size_t threads, bool is_dynamic) {
    size_t each = n / threads + (n % threads != 0);
    if (each <= MOST_LANES) return each;
    const size_t unit =
        each > (size_t)(is_dynamic ? 4 : 32) * MOST_LANES ? 2 * MOST_LANES : MOST_LANES;
    if (is_dynamic) each = max_size(1, each / PIECES_A_THREAD);
    return (each + unit - 1) / unit * unit;
}

/* In cycles of 3 GHz, for each of the 32 indices that are run together. A small change is not worth
 * taking the line from the other threads' caches. */
static void note_time(const team *t, int64_t nanoseconds) {
    const float before = t->job.built->cycles,
                now = (float)nanoseconds * 96 * (float)t->threads / (float)t->job.launch->n;
    if (now < 0.75F * before || now > 1.25F * before) t->job.built->cycles = now;
}

static void run_team(team *t) {
    const size_t n = t->job.launch->n, threads = t->threads;
    const bool has_loops = t->job.shapes->has_loops;
    const bool is_long =
        t->job.built->cycles == 0 || t->job.built->cycles * (float)n > (float)threads * LONG_SHARE;
    t->is_dynamic = has_loops && threads > 1 && (t->job.shapes->is_uneven || is_long);
    t->piece = piece_for(n, threads, t->is_dynamic);
    atomic_init(&t->next_piece, threads);
    const int64_t start = has_loops ? nanoseconds_now() : 0;
    threads > 1 ? sb_parallel_for(threads, threads, work, t) : work(t, 0, 1);
    if (has_loops && n > 0) note_time(t, nanoseconds_now() - start);
    for (size_t member = 1;
         member < threads && (t->job.program->reductions || t->job.built->checking); member++)
        merge_outcomes(t->job.program, thread_of(t, 0), thread_of(t, member));
}

static sb_status run_with_tables(team *t, bool *again) {
    const lang_program *program = t->job.program;
    table tables[MOST_INPUTS];
    sb_status status = SB_OK;
    int begun = 0;
    for (int k = 0; begun < program->tables && status == SB_OK; k++) {
        if (program->parameters.at[k].role != SB_BINS_ROLE) continue;
        const lang_binding *b = &program->bindings.at[k];
        memcpy(&tables[begun], &t->job.launch->word[b->slot], sizeof *tables);
        status = sb_cpu_bins_begin(tables[begun].bins, t->threads,
                                   t->job.launch->n * (size_t)b->width *
                                       (t->job.shapes->has_loops ? TURNS : 1));
        begun += status == SB_OK;
    }
    t->tables = tables;
    const bool runs = status == SB_OK;
    if (runs) run_team(t);
    t->tables = NULL;
    while (begun > 0) {
        const sb_status ended = sb_cpu_bins_end(tables[--begun].bins);
        if (ended != SB_OK) status = ended;
    }
    const user_thread own = thread_of(t, 0);
    if (status == SB_OK)
        status = t->job.deliver(t->job.context, own.outcomes, own.lists, t->faults, again);
    if (runs) end_lists(program, &own);
    return status;
}

static NOINLINE sb_status run_in_team(const sb_user_job *job, size_t threads, char *few) {
    const size_t bytes = threads * job->built->room_each;
    team t = {*job, bytes <= FEW_BYTES ? few : aligned_alloc(128, bytes), .threads = threads};
    if (!t.room) return OUT_OF_MEMORY(bytes);
    bool again = false;
    sb_status status = run_with_tables(&t, &again);
    t.job.may_estimate = false;
    if (again) status = run_with_tables(&t, &again);
    if (t.room != few) free(t.room);
    return status;
}

/* A launch that may be short goes this way. */
INLINE sb_status run_alone(const sb_user_job *job, char *room, bool *again) {
    const sb_user_launch *launch = job->launch;
    const user_thread own = thread_in(room, job);
    start_outcomes(job, &own);
    job->built->module->run(launch->word, &own, launch->first, launch->first + (int64_t)launch->n);
    if (!job->program->reductions && !job->built->checking) return SB_OK;
    const sb_status status = job->deliver(job->context, own.outcomes, own.lists, 0, again);
    end_lists(job->program, &own);
    return status;
}

sb_status sb_cpu_user_run(sb_user_job *job) {
    _Alignas(128) char few[FEW_BYTES];
    const float_env saved = float_env_enter();
    const size_t threads = user_threads(job->built, job->shapes, job->launch->n);
    const bool is_alone = threads == 1 && !job->shapes->has_loops && !job->program->tables &&
                          job->built->room_each <= FEW_BYTES;
    bool again = false;
    sb_status status = is_alone ? run_alone(job, few, &again) : run_in_team(job, threads, few);
    if (UNLIKELY(again)) job->may_estimate = false, status = run_in_team(job, 1, few);
    float_env_leave(saved);
    return status;
}
