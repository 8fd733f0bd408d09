/* Compilers take more than linear time over a long function, in allocating registers, threading
 * jumps and following stores among other passes. So a long program is printed in pieces, each a
 * function of bounded length. A piece is a run of whole statements, and may call others. */
#ifndef SB_LANG_PIECES_H
#define SB_LANG_PIECES_H

#include "lang/program.h"

typedef struct {
    int end;        /* of the piece that starts at this step; or 0 */
    int owner;      /* the start, plus 1, of the innermost piece that it is in; or 0 */
    bool is_shared; /* it opens a block that another piece leaves */
} lang_cut;

typedef struct {
    lang_cut *cut;   /* of each step; NULL if the program is short, and stays whole */
    bool *is_shared; /* of each register: whether a piece uses it that does not define it */
    int shared;      /* how many are */
} lang_pieces;

/* The weight at which a piece ends, in which a plain operation counts 1. Tests change it. */
extern int sb_lang_piece_weight;

/* False if there is no memory. They are to be freed in either case. */
bool sb_lang_pieces(const lang_program *program, lang_pieces *pieces);
void sb_lang_free_pieces(lang_pieces *pieces);

#endif
