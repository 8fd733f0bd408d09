/* Cuts the terms of a plan into tiles, and makes a block of each. */
#ifndef SB_CPU_KEYED_TILES_H
#define SB_CPU_KEYED_TILES_H

#include "base/keyed_plan.h"
#include "cpu/bit_kernels.h"
#include "cpu/keyed_table.h"

#include <stdatomic.h>

/* The most terms of a tile that is copied. */
enum { KEYED_TILE = 1024 };

typedef struct {
    size_t row, rows, column, columns;
} keyed_tile;

typedef struct {
    _Alignas(64) uint64_t index[KEYED_TILE], x[KEYED_TILE], key[KEYED_TILE];
} block_room;

INLINE sb_type word_type(sb_type type) {
    return type_is_float(type) ? SB_F64 : type == SB_U64 ? SB_U64 : SB_I64;
}

INLINE bool mask_has(const sb_keyed_plan *p, size_t element) {
    return !p->masked || field_bit(&p->mask, element);
}

/* The first row that has a term and a bad key, or n. Gives that key with its sign extended. */
size_t sb_keyed_find_bad_key(const sb_keyed_plan *plan, uint64_t *key);

/* The terms of a tile that are not left out, as words: where they lie, or in the room. A bad key
 * gives a bad index. */
void sb_keyed_block(keyed_block *block, block_room *room, const sb_keyed_plan *plan,
                    const keyed_tile *tile);

/* A walk through the terms of a plan that has some. */
typedef struct {
    const sb_keyed_plan *plan;
    const uint8_t *wanted; /* NULL, or a byte for each bin, and then the keys are all good */
    bool narrow;           /* blocks may have floats, and indices of 32 bits */
    size_t parts;          /* which threads may take at the same time */
    void (*take)(void *context, size_t part, const keyed_block *block);
    void *context;
    atomic_bool stopped; /* if `take` sets it, the rest of the blocks are not wanted */
} keyed_walk;

/* Hands each part its blocks, which are the same each time. */
void sb_keyed_walk(keyed_walk *walk);

#endif
