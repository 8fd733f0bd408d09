/* Keyed sums of so few terms that making a table would take most of the time. Their cells have a
 * scale that holds every term; terms that no scale holds go through lists. */
#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/keyed.h"
#include "cpu/keyed_lists.h"
#include "cpu/keyed_tiles.h"
#include "cpu/keyed_writers.h"
#include "cpu/pack.h"

#include <stdlib.h>

enum {
    /* Terms are below 2^(GREATEST_LEAD + 1) of a cell's units. So lanes can round the sum of a
     * tile, and MOST_TERMS cannot overflow. */
    GREATEST_LEAD = 104,
    MOST_TERMS = 1 << 20,
    /* With more bins than this for each term, only those that have terms get cells. */
    BINS_A_TERM = 4,
    BINS_A_HEAP_TERM = 8
};

/* A job whose terms are all in one block, and room for as many terms and cells as it has. */
typedef struct {
    keyed_block terms;
    sb_type input, result;
    uint64_t *cell; /* two words each */
    uint64_t *sum;
} short_sum;

/* Whether there is a scale at which a cell holds each of some terms of that format. */
INLINE bool cells_hold(block_survey s, float_format f) {
    return s.greatest - 1023 - GREATEST_LEAD <= MOST_SCALE &&
           s.greatest - s.least + f.fraction_bits <= GREATEST_LEAD - BIN_FLAG_BITS;
}

static NOINLINE void sum_by_lists(const short_sum *s, size_t count, void *out) {
    const keyed_block b = s->terms;
    listed_term *listed = (listed_term *)s->cell;
    for (size_t i = 0; i < b.n; i++)
        listed[i] = (listed_term){word_at(b.x, i), (uint32_t)word_at(b.index, i)};
    sb_keyed_sum_lists(listed, b.n, s->sum, count, s->result);
    for (size_t bin = 0; bin < count; bin++)
        element_store(out, bin, type_size(s->result), s->sum[bin]);
}

/* Stores `count` neighbouring results, once every term has been read. No term is far, and no cell
 * overflows, so nothing is ever read from `extra` or written there. */
INLINE void sum_block(const short_sum *s, block_survey survey, size_t count, void *out) {
    const sb_keyed_kernels *kernels = cpu_kernels()->keyed;
    const bool wrapping = !type_is_float(s->result);
    bin_table t = {s->cell, (bin_extra *)s->cell, NULL, count,
                   wrapping ? WRAPPING_SCALE : INTEGER_SCALE};
    if (type_is_float(s->input)) {
        if (!cells_hold(survey, format_of(s->input))) {
            sum_by_lists(s, count, out);
            return;
        }
        t.scale = scale_in_range(survey.greatest - 1023 - GREATEST_LEAD);
    }
    memset(t.cell, 0, 16 * count);
    kernels->pass(&t, &s->terms, wrapping ? PASS_WRAPPING : PASS_NEAR);
    kernels->round(&t, 0, count, out, s->result);
}

INLINE void sum_sparsely_as(short_sum *s, block_survey survey, size_t count, char *out,
                            uint64_t *stand_in, size_t size) {
    const void *bin = s->terms.index;
    const size_t n = s->terms.n;
    memset(out, 0, count * size);
    for (size_t i = 0; i < n; i++)
        element_store(out, word_at(bin, i), size, i);
    for (size_t i = 0; i < n; i++)
        stand_in[i] = element_bits(unsigned_of_size(size), out + word_at(bin, i) * size);
    s->terms.index = stand_in;
    sum_block(s, survey, n, s->sum);
    for (size_t i = 0; i < n; i++)
        memcpy(out + word_at(bin, i) * size, (char *)s->sum + stand_in[i] * size, size);
}

/* The last term of each bin lends the others its own number, by way of the output, to stand for the
 * bin. So the terms must not lie there. */
static void sum_sparsely(short_sum *s, block_survey survey, size_t count, void *out,
                         uint64_t *stand_in) {
    type_size(s->result) == 8 ? sum_sparsely_as(s, survey, count, out, stand_in, 8)
                              : sum_sparsely_as(s, survey, count, out, stand_in, 4);
}

static NOINLINE bool sum_on_stack(const sb_keyed_plan *p, const sb_keyed_matrix *out, bool sparse) {
    const size_t count = p->keys * p->width;
    block_room room;
    _Alignas(64) uint64_t cell[2 * KEYED_TILE], sum[KEYED_TILE];
    short_sum s = {.input = p->x.type, .result = out->type, .cell = cell, .sum = sum};
    sb_keyed_block(&s.terms, &room, p, &(keyed_tile){0, p->n, 0, p->width});
    const block_survey survey = cpu_kernels()->keyed->survey(&s.terms, count);
    if (survey.bad_index) return false;
    if (sparse) {
        s.terms.x = memmove(room.x, s.terms.x, 8 * s.terms.n);
        s.terms.index = memmove(room.key, s.terms.index, 8 * s.terms.n);
        sum_sparsely(&s, survey, count, out->at.handle, room.index);
        return true;
    }
    const bool dense = matrix_is_dense(out, p->width);
    sum_block(&s, survey, count, dense ? out->at.handle : sum);
    if (!dense) sb_keyed_put(out, p->width, 0, count, sum, type_size(out->type));
    return true;
}

static void append(void *context, size_t part UNUSED, const keyed_block *block) {
    keyed_block *all = context;
    memcpy((uint64_t *)all->index + all->n, block->index, 8 * block->n);
    memcpy((uint64_t *)all->x + all->n, block->x, 8 * block->n);
    all->n += block->n;
}

static NOINLINE bool sum_on_heap(const sb_keyed_plan *p, const sb_keyed_matrix *out) {
    const size_t n = p->n * p->width, count = p->keys * p->width;
    uint64_t *room = malloc(6 * n * sizeof *room);
    if (!room) return false;
    short_sum s = {block_of_words(room + 3 * n, room + 4 * n, 0, word_type(p->x.type)), p->x.type,
                   out->type, room, room + 2 * n};
    sb_keyed_walk(&(keyed_walk){p, .parts = 1, .take = append, .context = &s.terms});
    const block_survey survey = cpu_kernels()->keyed->survey(&s.terms, count);
    if (!survey.bad_index) sum_sparsely(&s, survey, count, out->at.handle, room + 5 * n);
    free(room);
    return !survey.bad_index;
}

INLINE bool sum_somehow(const sb_keyed_plan *p, const sb_keyed_matrix *out, size_t terms,
                        size_t count) {
    if (sb_keyed_sum_tiny(p, out)) return true;
    const bool may_be_sparse = type_size(out->type) >= 4 && matrix_is_dense(out, p->width);
    if (terms > KEYED_TILE)
        return may_be_sparse && count > BINS_A_HEAP_TERM * terms && sum_on_heap(p, out);
    const bool sparse = may_be_sparse && count > min_size(KEYED_TILE, BINS_A_TERM * (terms + 8));
    return (sparse || count <= KEYED_TILE) && sum_on_stack(p, out, sparse);
}

bool sb_keyed_sum_short(const sb_keyed_plan *p, const sb_keyed_matrix *out) {
    const size_t terms = p->n * p->width, count = p->keys * p->width;
    if (terms == 0 || terms > MOST_TERMS || count == 0) return false;
    float_env saved = float_env_enter();
    bool done = sum_somehow(p, out, terms, count);
    float_env_leave(saved);
    return done;
}
