/* Keyed sums of so few terms that making a table would take most of the time. The table is on the
 * stack, at a scale that holds every term; terms that no scale holds go through lists. */
#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/keyed.h"
#include "cpu/keyed_lists.h"
#include "cpu/keyed_tiles.h"
#include "cpu/keyed_writers.h"

enum {
    MOST_TERMS = KEYED_TILE,
    MOST_BINS = KEYED_TILE,
    /* The greatest term is below 2^(GREATEST_LEAD + 1) of a cell's units. So no sum reaches 2^115,
     * and lanes can round it. */
    GREATEST_LEAD = 104,
    BINS_A_TERM = 4 /* with more, only the bins that have terms get cells */
};

typedef struct {
    block_room terms;
    union {
        _Alignas(64) uint64_t cell[2 * MOST_BINS];
        listed_term listed[MOST_TERMS];
    };
    uint64_t sum[MOST_BINS];
} short_room;

/* Whether a cell holds each of some finite terms, which have `precision` bits. */
INLINE bool cells_hold(block_survey s, int precision) {
    return s.greatest < 2047 && s.greatest - s.least + precision - 1 <= GREATEST_LEAD - BIN_FLAG_BITS;
}

static NOINLINE void sum_by_lists(short_room *room, const keyed_block *b, size_t count, void *out,
                                  sb_type result) {
    for (size_t i = 0; i < b->n; i++)
        room->listed[i] = (listed_term){word_at(b->x, i), (uint32_t)word_at(b->index, i)};
    sb_keyed_sum_lists(room->listed, b->n, room->sum, count, result);
    for (size_t bin = 0; bin < count; bin++)
        element_store(out, bin, type_size(result), room->sum[bin]);
}

/* Stores `count` neighbouring results, once every term has been read. */
INLINE void sum_block(short_room *room, const keyed_block *b, block_survey survey, sb_type input,
                      size_t count, void *out, sb_type result) {
    const sb_keyed_kernels *kernels = cpu_kernels()->keyed;
    const bool wrapping = !type_is_float(result);
    bin_table t = {room->cell, .count = count, .scale = wrapping ? WRAPPING_SCALE : INTEGER_SCALE};
    if (type_is_float(input)) {
        if (!cells_hold(survey, format_of(input).fraction_bits + 1)) {
            sum_by_lists(room, b, count, out, result);
            return;
        }
        t.scale = scale_in_range(survey.greatest - 1023 - GREATEST_LEAD);
    }
    memset(t.cell, 0, 16 * count);
    kernels->pass(&t, b, wrapping ? PASS_WRAPPING : PASS_NEAR);
    kernels->round(&t, 0, count, out, result);
}

/* One term of each bin lends it its own number, by way of the output. `out` is dense, and may
 * overlap the inputs. */
INLINE void sum_sparsely(short_room *room, keyed_block *b, block_survey survey, sb_type input,
                         size_t count, char *out, sb_type result, size_t size) {
    uint64_t *bin = room->terms.key, *stand_in = room->terms.index;
    const size_t n = b->n;
    b->x = memmove(room->terms.x, b->x, 8 * n);
    memmove(bin, b->index, 8 * n);
    memset(out, 0, count * size);
    for (size_t i = 0; i < n; i++)
        element_store(out, bin[i], size, i);
    for (size_t i = 0; i < n; i++)
        stand_in[i] = element_bits(SB_U32, out + bin[i] * size);
    b->index = stand_in;
    sum_block(room, b, survey, input, n, room->sum, result);
    for (size_t i = 0; i < n; i++)
        memcpy(out + bin[i] * size, (char *)room->sum + stand_in[i] * size, size);
}

static NOINLINE bool sum_short(const sb_keyed_plan *p, const sb_keyed_matrix *out, bool sparse) {
    const size_t count = p->keys * p->width, size = type_size(out->type);
    short_room room;
    keyed_block b;
    sb_keyed_block(&b, &room.terms, p, &(keyed_tile){0, p->n, 0, p->width});
    const block_survey survey = cpu_kernels()->keyed->survey(&b, count);
    if (survey.bad_index) return false;
    if (sparse) {
        size == 8 ? sum_sparsely(&room, &b, survey, p->x.type, count, out->at.handle, out->type, 8)
                  : sum_sparsely(&room, &b, survey, p->x.type, count, out->at.handle, out->type, 4);
        return true;
    }
    const bool dense = matrix_is_dense(out, p->width);
    sum_block(&room, &b, survey, p->x.type, count, dense ? out->at.handle : room.sum, out->type);
    if (!dense) sb_keyed_put(out, p->width, 0, count, room.sum, size);
    return true;
}

bool sb_keyed_sum_short(const sb_keyed_plan *p, const sb_keyed_matrix *out) {
    const size_t terms = p->n * p->width, count = p->keys * p->width;
    if (terms == 0 || terms > MOST_TERMS || count == 0) return false;
    const bool sparse = count > min_size(MOST_BINS, BINS_A_TERM * (terms + 8)) &&
                        type_size(out->type) >= 4 && matrix_is_dense(out, p->width);
    if (count > MOST_BINS && !sparse) return false;
    float_env saved = float_env_enter();
    bool done = (keyed_is_tiny(p, out) && sb_keyed_sum_tiny(p, out)) || sum_short(p, out, sparse);
    float_env_leave(saved);
    return done;
}
