/* In a loop over pairs, few lanes pass a cutoff together, so a function behind it would run on
 * vectors that are mostly idle. If all that follows only adds to reductions and tables, whose order
 * does not matter, it is put off: the running lanes leave its inputs in a queue, and it runs later
 * on full vectors. */
#ifndef SB_LANG_LATE_H
#define SB_LANG_LATE_H

#include "lang/shapes.h"

enum { MOST_LATE_INPUTS = 8 };

typedef struct {
    int from, end; /* the steps that are put off */
    int inputs;    /* 0 if there are none */
    int input[MOST_LATE_INPUTS];
    lang_shapes shapes; /* in which every input varies */
} lang_late;

/* False if there is no memory. Its shapes are to be freed in either case. It takes quadratic time,
 * so is not for a program in pieces. */
bool sb_lang_late(const lang_program *program, const lang_shapes *shapes, lang_late *late);

#endif
