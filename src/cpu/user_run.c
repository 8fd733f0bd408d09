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
    BYTES_A_CYCLE = 4,   /* to put a body's cost in the terms of sb_thread_grain */
    TURNS = 32,          /* a guess at how often a loop goes round */
    PIECES_A_THREAD = 16 /* of a body with loops, whose indices may differ in length */
};

void sb_cpu_user_drain(user_sum *sum) {
    cpu_kernels()->exact_add[SB_F64](sum->acc, sum->pending, NULL, sum->used, false);
    sum->used = 0;
}

void sb_cpu_user_scatter(user_scatter *s) {
    sb_cpu_bins_write(s->table, s->writer, s->bin, s->x, s->used);
    s->used = 0;
}

typedef struct {
    const user_module *module;
    const lang_program *program;
    const sb_user_launch *launch;
    size_t piece; /* indices */
    bool is_dynamic;
    atomic_size_t next_piece;
    struct table {
        sb_cpu_bins *bins;
        uint64_t count;
    } * tables;
    atomic_uint faults;
    /* Each thread has its sums and scatters here; all but the first have their outcomes too. */
    char *room;
    size_t room_each;
    outcome *first_outcomes;
} team;

static user_thread thread_of(const team *t, size_t member) {
    user_sum *sums = (user_sum *)(t->room + member * t->room_each);
    user_scatter *scatters = (user_scatter *)(sums + t->program->sums);
    return (user_thread){member ? (outcome *)(scatters + t->program->tables) : t->first_outcomes,
                         sums, scatters};
}

static void start_outcomes(const lang_program *program, outcome *outcomes, user_sum *sums) {
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        if (v->role != SB_REDUCTION_ROLE) continue;
        outcome *o = outcomes++;
        const outcome_kind kind = outcome_kind_of(v->op, v->type);
        if (kind == BY_FOLDING) o->total = fold_identity(v->op, v->type);
        if (kind == BY_LIMBS) limbs_init(&o->product.head, o->product.limb, SB_PRODUCT_LIMBS);
        if (kind != BY_DIGITS) continue;
        digits_clear(&o->acc);
        sums->acc = &o->acc;
        sums->terms = sums->not_minus_zero = sums->used = 0;
        sums++;
    }
    outcomes->first_stray = (stray){0};
}

static void finish_sum(user_sum *sum) {
    sb_cpu_user_drain(sum);
    sum->acc->count = sum->terms;
    sum->acc->minus_zeros = sum->not_minus_zero ? 0 : sum->terms;
}

static void merge_outcomes(const lang_program *program, outcome *into, const outcome *from) {
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        if (v->role != SB_REDUCTION_ROLE) continue;
        const outcome_kind kind = outcome_kind_of(v->op, v->type);
        if (kind == BY_FOLDING) into->total = fold_merge(v->op, v->type, into->total, from->total);
        if (kind == BY_DIGITS) digits_merge(&into->acc, &from->acc);
        if (kind == BY_LIMBS) limbs_merge(&into->product, from->product);
        into++, from++;
    }
    into->first_stray = stray_merge(into->first_stray, from->first_stray);
}

/* Members `from` to `to` - 1. Each starts with the piece of its own number. */
static void work(void *context, size_t from, size_t to) {
    team *t = context;
    const sb_user_launch *launch = t->launch;
    for (size_t member = from; member < to; member++) {
        const user_thread own = thread_of(t, member);
        start_outcomes(t->program, own.outcomes, own.sums);
        for (int k = 0; k < t->program->tables; k++) {
            user_scatter *s = &own.scatters[k];
            s->table = t->tables[k].bins, s->count = t->tables[k].count, s->writer = member;
            s->used = s->has_bad_key = false;
        }
        for (size_t at = member * t->piece; at < launch->n;
             at = t->is_dynamic ? t->next_piece++ * t->piece : launch->n) {
            int64_t first = launch->first + (int64_t)at;
            t->module->run(launch->word, &own, first,
                           first + (int64_t)min_size(t->piece, launch->n - at));
        }
        for (int k = 0; k < t->program->sums; k++)
            finish_sum(&own.sums[k]);
        for (int k = 0; k < t->program->tables; k++) {
            sb_cpu_user_scatter(&own.scatters[k]);
            if (own.scatters[k].has_bad_key) t->faults |= FAULT_KEY_LEFT_OUT;
        }
    }
}

/* A body with loops is taken to be long until it has been timed. */
static size_t threads_to_use(const sb_user_module *built, const lang_shapes *shapes, size_t n) {
    double cycles = !shapes->has_loops ? shapes->cost : built->cycles > 0 ? built->cycles : 1e9;
    double bytes = cycles * BYTES_A_CYCLE * (double)n;
    return max_size(1, min_size(n, threads_for(bytes < 0x1p62 ? (size_t)bytes : SIZE_MAX)));
}

/* Pieces are whole vectors, unless there are too few indices for that. */
static size_t piece_for(size_t n, size_t threads, bool is_dynamic) {
    size_t each = n / threads + (n % threads != 0);
    if (each <= MOST_LANES) return each;
    const size_t unit = each > (size_t)4 * MOST_LANES ? 2 * MOST_LANES : MOST_LANES;
    if (is_dynamic) each = max_size(1, each / PIECES_A_THREAD);
    return (each + unit - 1) / unit * unit;
}

static void run_team(sb_user_module *built, const lang_shapes *shapes, team *t, size_t threads) {
    const size_t n = t->launch->n;
    t->is_dynamic = shapes->has_loops && threads > 1;
    t->piece = piece_for(n, threads, t->is_dynamic);
    atomic_init(&t->next_piece, threads);
    const int64_t start = shapes->has_loops ? nanoseconds_now() : 0;
    threads > 1 ? sb_parallel_for(threads, threads, work, t) : work(t, 0, 1);
    /* In cycles of 3 GHz, for each of the 32 indices that are run together. */
    if (shapes->has_loops && n > 0)
        built->cycles =
            (float)((double)(nanoseconds_now() - start) * 96 * (double)threads / (double)n);
    for (size_t member = 1; member < threads; member++)
        merge_outcomes(t->program, t->first_outcomes, thread_of(t, member).outcomes);
}

static sb_status run_with_tables(sb_user_module *built, const lang_shapes *shapes, team *t,
                                 size_t threads) {
    const lang_program *program = t->program;
    struct table tables[MOST_INPUTS];
    sb_status status = SB_OK;
    int begun = 0;
    for (int k = 0; begun < program->tables && status == SB_OK; k++) {
        if (program->parameters.at[k].role != SB_BINS_ROLE) continue;
        const lang_binding *b = &program->bindings.at[k];
        memcpy(&tables[begun], &t->launch->word[b->slot], sizeof *tables);
        status =
            sb_cpu_bins_begin(tables[begun].bins, threads,
                              t->launch->n * (size_t)b->width * (shapes->has_loops ? TURNS : 1));
        begun += status == SB_OK;
    }
    t->tables = tables;
    if (status == SB_OK) run_team(built, shapes, t, threads);
    t->tables = NULL;
    while (begun > 0) {
        const sb_status ended = sb_cpu_bins_end(tables[--begun].bins);
        if (ended != SB_OK) status = ended;
    }
    return status;
}

static NOINLINE sb_status run(sb_user_module *built, const lang_shapes *shapes, team *t) {
    const lang_program *program = t->program;
    const size_t threads = threads_to_use(built, shapes, t->launch->n);
    user_sum few[3];
    size_t bytes = (size_t)program->sums * sizeof(user_sum) +
                   (size_t)program->tables * sizeof(user_scatter) +
                   (threads > 1 ? ((size_t)program->reductions + 1) * sizeof(outcome) : 0);
    t->room_each = (bytes + 127) / 128 * 128;
    bytes = threads * t->room_each;
    t->room = bytes <= sizeof few ? (char *)few : aligned_alloc(128, bytes);
    if (!t->room) return OUT_OF_MEMORY(bytes);
    const sb_status status = run_with_tables(built, shapes, t, threads);
    if (t->room != (char *)few) free(t->room);
    t->room = NULL;
    return status;
}

sb_status sb_cpu_user_run(sb_user_module *built, const lang_program *program,
                          const lang_shapes *shapes, const sb_user_launch *launch,
                          outcome *outcomes, uint32_t *faults) {
    team t = {
        .module = built->module, .program = program, .launch = launch, .first_outcomes = outcomes};
    float_env saved = float_env_enter();
    sb_status status = run(built, shapes, &t);
    float_env_leave(saved);
    *faults = t.faults;
    return status;
}
