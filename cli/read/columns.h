/* Columns by name or number, and what to say when one is missing or holds a bad cell. */
#ifndef CLI_READ_COLUMNS_H
#define CLI_READ_COLUMNS_H

#include "read/table.h"

/* Returns the column, from 0, that `choice` names. */
size_t column_find(const table *t, const char *choice);
/* Fails at a cell of the current record. */
_Noreturn void column_fail(const table *t, size_t column, const char *problem, const char *fix);
/* The same for a cell that is not a number, with the likeliest cause. */
_Noreturn void column_fail_not_number(const table *t, size_t column);

#endif
