/* What each record of a sample looks like: the evidence from which the header is found. */
#ifndef CLI_READ_OUTLINE_H
#define CLI_READ_OUTLINE_H

#include "read/records.h"

/* Judged by the cells in the columns that mostly hold numbers or figures. */
typedef enum row_look {
    LOOK_MISFIT,     /* the wrong count of cells */
    LOOK_EMPTY,      /* nothing there */
    LOOK_SOME_NAMES, /* words and gaps, like a title that a spreadsheet has padded */
    LOOK_NAMES,      /* words */
    LOOK_MIXED,      /* words and numbers */
    LOOK_DATA
} row_look;

typedef struct outline_row {
    size_t line, last_line;
    size_t block; /* goes up at each blank line */
    row_look look;
    size_t kinds[CELL_KINDS]; /* counted over every cell */
    size_t filled;            /* as records_filled */
    size_t evidence;          /* how many words the look rests on */
    size_t first_word;        /* the column of the first, from 0 */
    bool has_name;            /* a cell is the name that was asked for */
    bool has_integer;
    size_t years;   /* how many numbers it has, if they are rising years; otherwise 0 */
    bool positions; /* it is 0,1,2,... as pandas writes for unnamed columns */
} outline_row;

typedef struct outline {
    outline_row *rows; /* the caller frees it */
    size_t count;
    size_t columns;      /* the width, less columns at the end that hold nothing at all */
    size_t comment_line; /* of the last comment above the data that could name the columns, or 0 */
} outline;

/* `name` may be NULL. */
outline outline_make(const sample *s, dialect d, size_t width, const char *name);

#endif
