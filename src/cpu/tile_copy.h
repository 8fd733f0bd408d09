/* Copies tiles that a reducer cannot read where they lie. */
#ifndef SB_CPU_TILE_COPY_H
#define SB_CPU_TILE_COPY_H

#include "cpu/pass.h"

enum { ROOM_BYTES = 16384, ROOM_SLACK = 64 /* whole vectors are stored past the end */ };

typedef struct {
    union {
        _Alignas(64) char bytes[ROOM_BYTES + ROOM_SLACK];
        double f64;
    } x, y;
    uint64_t bitmap[ROOM_BYTES / 64 + 2]; /* in a masked pass, a bit for each element of x */
    bool exact;                           /* cleared if some integer may not be a double */
} sb_tile_room;

/* How many elements a copied tile should have. Masked runs are read from memory one tile ahead, so
 * both tiles, and the copy, must fit in the first cache. Columns gain more from being tall. */
INLINE size_t tile_elements(const sb_pass *pass) {
    size_t bytes = !pass->job.masked || pass->columns ? ROOM_BYTES
                   : pass->plan->y                    ? ROOM_BYTES / 4
                                                      : ROOM_BYTES / 2;
    return bytes >> __builtin_ctzll(type_size(pass->job.input));
}

/* A dense copy of terms `from` onwards of `count` results: at most `most` of them, which must fit,
 * and just that many if the plan has one reduced axis. Absent terms are replaced (cpu/mask.h). */
sb_tile sb_copy_tile(sb_tile_room *room, const sb_pass *pass, sb_dim origin, size_t count,
                     size_t from, size_t most);

/* Puts the initial value below a copy of all the terms of some columns, as one more row. */
void sb_append_initial(sb_tile_room *room, const sb_job *job, sb_tile *tile);

/* As sb_copy_tile, for one result, whose tile is n terms of each of `rows` neighbouring runs. */
sb_tile sb_copy_band(sb_tile_room *room, const sb_pass *pass, sb_dim origin, size_t from,
                     size_t rows, size_t n);

/* What sb_copy_tile would give for a pass that has `plain_runs`, sooner and with no bitmap. It
 * takes n terms, a multiple of 64, that are not the last 8, and counts those that are present. */
sb_tile sb_fill_tile(sb_tile_room *room, const sb_pass *pass, sb_dim origin, size_t from, size_t n,
                     size_t *present);

/* For a sifted pass: a tile of the terms that are present, which may be none. It takes them from
 * term *from on, which it moves towards `to`. */
sb_tile sb_sift_tile(sb_tile_room *room, const sb_pass *pass, sb_dim origin, size_t *from,
                     size_t to);

#endif
