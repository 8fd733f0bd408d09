/* The text of one cell, and the number in it. */
#ifndef CLI_READ_CELL_H
#define CLI_READ_CELL_H

#include "number.h"

#include <string.h>

typedef struct cell {
    const char *text; /* not terminated */
    size_t length;
} cell;

static inline bool is_blank(char c) {
    return c == ' ' || c == '\t';
}

static inline const char *skip_blanks(const char *p, const char *end) {
    while (p < end && is_blank(*p))
        p++;
    return p;
}

static inline cell cell_trim(const char *start, const char *end) {
    start = skip_blanks(start, end);
    while (end > start && is_blank(end[-1]))
        end--;
    return (cell){start, (size_t)(end - start)};
}

static inline cell cell_from_string(const char *text) {
    return (cell){text, strlen(text)};
}

static inline bool cell_equals(cell c, const char *text) {
    return c.length == strlen(text) && memcmp(c.text, text, c.length) == 0;
}

static inline bool cell_equals_any_case(cell c, const char *text) {
    return c.length == strlen(text) && strncasecmp(c.text, text, c.length) == 0;
}

typedef enum parse_result { PARSE_OK, PARSE_NOT_A_NUMBER, PARSE_OVERFLOW } parse_result;

/* An integer that fits int64 or uint64 is taken exactly, and anything else as the nearest double.
 * `mark` is the decimal point or comma. */
parse_result cell_parse(cell c, char mark, number *value);
/* The nearest float, for a cell that cell_parse accepts with a point. */
float cell_parse_f32(cell c);
/* Plain digits, as in an option's value. Saturates at SIZE_MAX. */
bool parse_count(const char *text, size_t *count);

/* What a cell says about the row that holds it. */
typedef enum cell_kind {
    CELL_EMPTY,
    CELL_NUMBER,  /* with either decimal mark */
    CELL_FIGURE,  /* starts like a number: a date, "12 kg", "1.2.3" */
    CELL_MISSING, /* "NA", "null", "#DIV/0!" */
    CELL_WORD,
    CELL_KINDS
} cell_kind;
cell_kind cell_classify(cell c);
/* Whether the text starts with a spreadsheet's error value, such as #N/A. */
bool cell_is_spreadsheet_error(cell c);
/* Whether it could be a number with commas between the thousands. */
bool cell_has_thousands_commas(cell c);

#endif
