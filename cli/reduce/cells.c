#include "reduce/cells.h"

#include "message.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The block as the device sees it: a line for each tally, of doubles or, for the bitwise operators,
 * integers. Skipped NaNs, and the rare integers that are too long for a double, are masked out. */
typedef struct packed {
    element *values;
    uint64_t *words;
    sb_view x, y;
    sb_bits mask;
    sb_reduce_options options;
} packed;

bool has_wide_cell(cells block, size_t j) {
    for (size_t i = 0; i < block.length; i++) {
        if (number_is_wide(&block.x[place_of(block, j, i)])) return true;
    }
    return false;
}

static bool multiplies_on_host(const reduction *how, cells block, size_t j) {
    return how->op == SB_PROD &&
           (has_wide_cell(block, j) || (how->has_initial && number_is_wide(&how->initial)));
}

/* Each cell either goes into the matrix or is tallied here. */
static void pack(packed *p, tally *tallies, cells block) {
    const reduction *how = tallies->how;
    size_t count = block.tallies * block.length;
    bool dot = how->op == SB_DOT, bitwise = how->family == SB_FAMILY_BITWISE;
    p->values = reallocate(NULL, count, (dot ? 2 : 1) * sizeof *p->values);
    p->words = reallocate(NULL, sb_bits_words(SB_U64, count), sizeof *p->words);
    p->x = sb_view_matrix(p->values, bitwise ? SB_I64 : SB_F64, block.tallies, block.length,
                          (ptrdiff_t)block.length);
    p->y = p->x;
    p->y.data = p->values + count;
    p->mask = sb_bits_of(p->words, SB_U64, SB_LOW_BIT_FIRST, count);
    p->options = (sb_reduce_options){0};
    require_ok(sb_bits_fill(NULL, &p->mask, true));
    for (size_t j = 0, k = 0; j < block.tallies; j++) {
        bool on_host = multiplies_on_host(how, block, j);
        for (size_t i = 0; i < block.length; i++, k++) {
            const number *x = &block.x[place_of(block, j, i)],
                         *y = dot ? &block.y[place_of(block, j, i)] : x;
            p->values[k] =
                bitwise ? (element){.i64 = (int64_t)x->integer} : (element){.f64 = x->real};
            if (dot) p->values[count + k].f64 = y->real;
            if (on_host || number_is_wide(x) || number_is_wide(y) ||
                (how->skip_nan && (isnan(x->real) || isnan(y->real)))) {
                tally_add(&tallies[j], x, y);
                require_ok(sb_bits_clear(NULL, &p->mask, k));
                p->options.mask = &p->mask;
            } else {
                tally_expect(&tallies[j], x, y);
            }
        }
    }
}

/* The caller frees what this returns. */
static element *reduce_lines(const reduction *how, const packed *p, sb_op op, sb_type type) {
    element *parts = reallocate(NULL, p->x.shape[0], sizeof *parts);
    sb_view out = sb_view_vector(parts, type, p->x.shape[0]);
    out.strides[0] = (ptrdiff_t)(sizeof *parts / sb_type_size(type));
    sb_status status = sb_reduce(how->queue, op, &p->x, SB_AXIS(1), &out, &p->options);
    if (status != SB_ERR_EMPTY) require_ok(status);
    return parts;
}

static void take_sums(tally *tallies, const packed *p, bool squares) {
    const reduction *how = tallies->how;
    const sb_view *y = squares ? &p->x : how->op == SB_DOT ? &p->y : NULL;
    size_t count = p->x.shape[0];
    int64_t(*rows)[SB_ACC_DOT_WORDS] = reallocate(NULL, count, sizeof *rows);
    memset(rows, 0, count * sizeof *rows);
    sb_view to = sb_view_matrix(rows, SB_I64, count, SB_ACC_DOT_WORDS, SB_ACC_DOT_WORDS);
    require_ok(sb_rows_add(how->queue, &p->x, y, SB_AXIS(1), &to, &p->options));
    for (size_t j = 0; j < count; j++) {
        sb_acc part;
        require_ok(sb_acc_from_row(&part, rows[j], SB_ACC_DOT_WORDS));
        sb_acc_merge(squares ? tallies[j].squares : &tallies[j].sum, &part);
    }
    free(rows);
}

static void take_products(tally *tallies, cells block, packed p) {
    const reduction *how = tallies->how;
    sb_type type = how->result == SB_F32 ? SB_F32 : SB_F64;
    element initial = number_store(how->initial, type);
    if (how->has_initial) p.options.initial = &initial;
    element *products = reduce_lines(how, &p, SB_PROD, type);
    for (size_t j = 0; j < block.tallies; j++) {
        if (!multiplies_on_host(how, block, j))
            tally_set_product(&tallies[j], number_load(&products[j], type, 0));
    }
    free(products);
}

/* The device finds the winning cell, which keeps its own type. */
static void take_extremes(tally *tallies, cells block, const packed *p) {
    const reduction *how = tallies->how;
    element *winners = reduce_lines(how, p, how->merge == SB_MIN ? SB_ARGMIN : SB_ARGMAX, SB_I64);
    for (size_t j = 0; j < block.tallies; j++) {
        if (winners[j].i64 < 0) continue;
        size_t i = winners[j].u64;
        tally_absorb(&tallies[j], &block.x[place_of(block, j, i)],
                     tallies[j].seen - block.length + i);
    }
    free(winners);
}

static void take_bits(tally *tallies, cells block, const packed *p) {
    element *parts = reduce_lines(tallies->how, p, tallies->how->op, SB_I64);
    for (size_t j = 0; j < block.tallies; j++) {
        number part = number_from_integer(parts[j].i64);
        tally_absorb(&tallies[j], &part, 0);
    }
    free(parts);
}

void tally_add_cells(tally *tallies, cells block) {
    if (block.tallies == 0 || block.length == 0) return;
    const reduction *how = tallies->how;
    packed p;
    pack(&p, tallies, block);
    if (how->op == SB_PROD) {
        take_products(tallies, block, p);
    } else if (uses_sum(how)) {
        take_sums(tallies, &p, false);
        if (tallies->squares) take_sums(tallies, &p, true);
    } else if (how->family == SB_FAMILY_EXTREME || how->family == SB_FAMILY_INDEX) {
        take_extremes(tallies, block, &p);
    } else {
        take_bits(tallies, block, &p);
    }
    free(p.values);
    free(p.words);
}
