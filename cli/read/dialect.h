/* Works out how a table is written from a sample of it. */
#ifndef CLI_READ_DIALECT_H
#define CLI_READ_DIALECT_H

#include "read/records.h"
#include "read/table_options.h"

/* Completes `d`, of which only the comment mark is set, and returns how many cells a row has. */
size_t dialect_detect(const sample *s, const table_options *options, dialect *d);

/* For a table without a header whose commas were taken for delimiters: fails if each line could
 * as well be one number. `first_line` is that of the first row. */
void dialect_check_commas(const sample *s, dialect d, size_t first_line, bool under_title);

#endif
