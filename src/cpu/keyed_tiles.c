#include "cpu/keyed_tiles.h"

#include "cpu/bit_kernels.h"
#include "cpu/isa.h"
#include "cpu/pack.h"
#include "cpu/threads.h"

enum { LONG_TILE = 16 * KEYED_TILE };

INLINE const char *first_of(const sb_keyed_matrix *m, keyed_tile t) {
    return (const char *)m->at.handle +
           ((ptrdiff_t)t.row * m->row + (ptrdiff_t)t.column * m->column) *
               (ptrdiff_t)type_size(m->type);
}

static NOINLINE void copy_words(uint64_t *to, const sb_keyed_matrix *m, const keyed_tile *t) {
    const void *from = first_of(m, *t);
    const bool words = type_size(m->type) == 8;
    uint32_t narrow[KEYED_TILE];
    void *packed = words ? (void *)to : narrow;
    sb_packing how = {m->type, m->swap, false};
    t->columns == 1
        ? sb_pack(packed, 0, from, 1, 0, t->rows, m->row, how)
        : sb_pack(packed, t->columns, from, t->rows, m->row, t->columns, m->column, how);
    if (!words) cpu_kernels()->keyed->widen(to, narrow, t->rows * t->columns, m->type);
}

/* The elements of a tile as words of 8 bytes: where they lie, or in `to`. */
INLINE const void *words_of(const sb_keyed_matrix *m, keyed_tile t, uint64_t *to) {
    const bool dense =
        (t.columns == 1 || m->column == 1) && (t.rows == 1 || m->row == (ptrdiff_t)t.columns);
    if (m->swap || !dense) {
        copy_words(to, m, &t);
        return to;
    }
    if (type_size(m->type) == 8) return first_of(m, t);
    cpu_kernels()->keyed->widen(to, first_of(m, t), t.rows * t.columns, m->type);
    return to;
}

INLINE bool row_has_term(const sb_keyed_plan *p, size_t row) {
    for (size_t j = 0; j < p->width; j++) {
        if (mask_has(p, row * p->width + j)) return true;
    }
    return false;
}

size_t sb_keyed_find_bad_key(const sb_keyed_plan *p, uint64_t *key) {
    uint64_t room[KEYED_TILE];
    for (size_t row = 0, n; row < p->n; row += n) {
        n = min_size(KEYED_TILE, p->n - row);
        const void *keys = words_of(&p->key, (keyed_tile){row, n, 0, 1}, room);
        const keyed_block alone = block_of_words(keys, keys, n, SB_U64);
        if (!cpu_kernels()->keyed->survey(&alone, p->keys).bad_index) continue;
        for (size_t i = 0; i < n; i++) {
            *key = word_at(keys, i);
            if (*key >= p->keys && row_has_term(p, row + i)) return row + i;
        }
    }
    return p->n;
}

/* A bad key gives a bad index, however large it is. */
INLINE void spread_as(uint64_t *restrict index, const void *key, const sb_keyed_plan *p,
                      keyed_tile t, size_t columns) {
    const size_t keys = p->keys, width = p->width;
    for (size_t i = 0; i < t.rows; i++) {
        uint64_t first = min_size(word_at(key, i), keys) * width + t.column;
        for (size_t j = 0; j < columns; j++)
            index[i * columns + j] = first + j;
    }
}

static NOINLINE void spread_keys(uint64_t *index, const void *key, const sb_keyed_plan *p,
                                 const keyed_tile *t) {
    switch (t->columns) {
    case 2: spread_as(index, key, p, *t, 2); break;
    case 3: spread_as(index, key, p, *t, 3); break;
    default: spread_as(index, key, p, *t, t->columns); break;
    }
}

static void sift_block(keyed_block *b, block_room *room, const sb_field *mask, size_t first) {
    cpu_kernels()->mask->sift(room->index, b->index, b->n, 8, mask, first);
    const size_t kept = cpu_kernels()->mask->sift(room->x, b->x, b->n, 8, mask, first);
    *b = block_of_words(room->index, room->x, kept, b->type);
}

/* A NaN with a bad key stays in, to be refused. */
static NOINLINE void leave_out(keyed_block *b, block_room *room, const sb_keyed_plan *p,
                               const keyed_tile *t) {
    if (p->masked) sift_block(b, room, &p->mask, t->row * p->width + t->column);
    if (!p->skip_nan) return;
    uint64_t numbers[KEYED_TILE / 64];
    cpu_kernels()->mask->find_numbers(numbers, b->x, b->index, b->n, p->keys * p->width);
    sift_block(b, room, &(sb_field){{numbers, 0}, b->n, sizeof numbers, 0}, 0);
}

void sb_keyed_block(keyed_block *block, block_room *room, const sb_keyed_plan *p,
                    const keyed_tile *t) {
    const void *x = words_of(&p->x, *t, room->x);
    const void *key = words_of(&p->key, (keyed_tile){t->row, t->rows, 0, 1}, room->key);
    if (p->width > 1) spread_keys(room->index, key, p, t);
    *block = block_of_words(p->width > 1 ? room->index : key, x, t->rows * t->columns,
                            word_type(p->x.type));
    if (p->masked || p->skip_nan) leave_out(block, room, p, t);
}

static keyed_block keep_wanted(block_room *room, keyed_block b, const uint8_t *wanted) {
    size_t kept = 0;
    for (size_t i = 0; i < b.n; i++) {
        uint64_t index = word_at(b.index, i);
        room->x[kept] = word_at(b.x, i), room->index[kept] = index;
        kept += wanted[index];
    }
    return block_of_words(room->index, room->x, kept, b.type);
}

INLINE bool lies_ready(const sb_keyed_matrix *m, bool may_be_narrow) {
    return (type_size(m->type) == 8 || may_be_narrow) && m->row == 1 && !m->swap;
}

/* Terms that are read where they lie need no room, so their tiles can be long. */
INLINE bool is_in_place(const keyed_walk *w) {
    const sb_keyed_plan *p = w->plan;
    return p->width == 1 && !p->masked && !p->skip_nan && !w->wanted &&
           lies_ready(&p->x, w->narrow && p->x.type == SB_F32) &&
           lies_ready(&p->key, w->narrow && p->key.type == SB_I32);
}

static void walk_part(const keyed_walk *w, size_t part, block_room *room) {
    const sb_keyed_plan *p = w->plan;
    const bool in_place = is_in_place(w);
    /* Half the room leaves more of the first cache to the bins. */
    size_t rows = in_place ? LONG_TILE : max_size(1, KEYED_TILE / 2 / p->width);
    if (rows > STRETCH) rows -= rows % STRETCH;
    const size_t across = (p->width - 1) / KEYED_TILE + 1, tiles = ((p->n - 1) / rows + 1) * across;
    const size_t end = (size_t)((uint128)tiles * (part + 1) / w->parts);
    for (size_t k = (size_t)((uint128)tiles * part / w->parts); k < end && !w->stopped; k++) {
        size_t row = across == 1 ? k * rows : k / across;
        size_t column = across == 1 ? 0 : k % across * KEYED_TILE;
        keyed_tile t = {row, min_size(rows, p->n - row), column,
                        min_size(KEYED_TILE, p->width - column)};
        keyed_block b = {first_of(&p->key, t), first_of(&p->x, t), t.rows, p->x.type,
                         type_size(p->key.type) == 4};
        if (!in_place) sb_keyed_block(&b, room, p, &t);
        if (w->wanted) b = keep_wanted(room, b, w->wanted);
        w->take(w->context, part, &b);
    }
}

static void walk_parts(void *walk, size_t from, size_t to) {
    block_room room;
    for (size_t part = from; part < to; part++)
        walk_part(walk, part, &room);
}

void sb_keyed_walk(keyed_walk *w) {
    w->parts > 1 ? sb_parallel_for(w->parts, w->parts, walk_parts, w) : walk_parts(w, 0, 1);
}
