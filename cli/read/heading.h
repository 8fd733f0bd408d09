/* Finds what stands above a table's rows: titles, and the names of the columns. */
#ifndef CLI_READ_HEADING_H
#define CLI_READ_HEADING_H

#include "read/records.h"
#include "read/table_options.h"

typedef struct heading {
    size_t last_line; /* the rows start after it */
    size_t columns;   /* any cells past these come from separators at the ends of the lines */
    cell *names;      /* one block, which the caller frees; NULL without a header */
    size_t name_count;
} heading;

/* A line is left out of the rows in silence only when it is plainly the header. Otherwise this
 * gives a note or, if the line could well be a row, fails. */
heading heading_find(const sample *s, dialect d, size_t width, const table_options *options);

#endif
