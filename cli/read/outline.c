#include "read/outline.h"

#include "message.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_YEAR = 1900, LAST_YEAR = 2100 };

/* Sets which columns hold data rather than labels, and returns `outline.columns`. */
static size_t survey_columns(const sample *s, dialect d, size_t width, bool *holds_data) {
    uint32_t(*kinds)[CELL_KINDS] = reallocate(NULL, width, sizeof *kinds);
    memset(kinds, 0, width * sizeof *kinds);
    size_t columns = 1;
    sample_pass pass;
    records *r = sample_read(&pass, s, d);
    while (records_next(r)) {
        if (r->kind != RECORD_CELLS || r->count != width) continue;
        if (records_filled(r) > columns) columns = records_filled(r);
        for (size_t k = 0; k < width; k++)
            kinds[k][cell_classify(r->cells[k])]++;
    }
    records_close(r);

    bool any = false;
    for (size_t k = 0; k < width; k++) {
        uint32_t numbers = kinds[k][CELL_NUMBER], words = kinds[k][CELL_WORD];
        holds_data[k] = numbers + kinds[k][CELL_FIGURE] > words || (numbers && numbers >= words);
        any |= holds_data[k];
    }
    if (!any) memset(holds_data, true, columns);
    free(kinds);
    return columns;
}

static void judge_look(outline_row *row, const records *r, const bool *holds_data, size_t width) {
    size_t kinds[CELL_KINDS] = {0};
    for (size_t k = 0; k < width && k < r->count; k++) {
        cell_kind kind = cell_classify(r->cells[k]);
        /* A column of row labels often has no name. */
        if (!holds_data[k] || (k == 0 && kind == CELL_EMPTY)) continue;
        if (kind == CELL_WORD && kinds[CELL_WORD] == 0) row->first_word = k;
        kinds[kind]++;
    }
    size_t values = kinds[CELL_NUMBER] + kinds[CELL_FIGURE];
    row->evidence = kinds[CELL_WORD];
    if (kinds[CELL_WORD] == 0) {
        row->look = values + kinds[CELL_MISSING] > 0 ? LOOK_DATA : LOOK_EMPTY;
    } else if (values > 0) {
        row->look = LOOK_MIXED;
    } else {
        row->look = kinds[CELL_EMPTY] > 0 ? LOOK_SOME_NAMES : LOOK_NAMES;
    }
}

static void judge_numbers(outline_row *row, const records *r) {
    size_t count = 0;
    bool years = true, positions = true;
    int128 previous = FIRST_YEAR - 1;
    for (size_t k = 0; k < r->count; k++) {
        number value;
        if (cell_parse(r->cells[k], r->dialect.decimal, &value) != PARSE_OK) continue;
        bool whole = value.kind == NUMBER_INTEGER;
        row->has_integer |= whole;
        years &= whole && value.integer > previous && value.integer <= LAST_YEAR;
        positions &= whole && value.integer == (int128)count;
        previous = value.integer;
        count++;
    }
    row->years = years ? count : 0;
    row->positions = positions && count > 0 && count + (r->cells[0].length == 0) == r->count;
}

static bool has_cell(const records *r, const char *name) {
    for (size_t k = 0; name && k < r->count; k++) {
        if (cell_equals_any_case(r->cells[k], name)) return true;
    }
    return false;
}

static bool fits(const records *r, size_t width, size_t columns) {
    return r->count == width || records_filled(r) == columns;
}

outline outline_make(const sample *s, dialect d, size_t width, const char *name) {
    bool *holds_data = reallocate(NULL, width, sizeof *holds_data);
    outline o = {.columns = survey_columns(s, d, width, holds_data),
                 .rows = reallocate(NULL, SAMPLE_LINES, sizeof *o.rows)};
    size_t block = 0;
    bool above_data = true;
    sample_pass pass;
    records *r = sample_read(&pass, s, d);
    while (o.count < SAMPLE_LINES && records_next(r)) {
        if (r->kind == RECORD_COMMENT) {
            records_uncomment(r);
            bool names = fits(r, width, o.columns) && (!name || has_cell(r, name));
            if (above_data && names) o.comment_line = r->line;
            continue;
        }
        block += records_filled(r) == 0;
        if (r->kind == RECORD_BLANK) continue;

        outline_row *row = &o.rows[o.count++];
        *row = (outline_row){.line = r->line, .last_line = r->last_line, .block = block};
        row->filled = records_filled(r);
        row->has_name = has_cell(r, name);
        records_count_kinds(r, row->kinds);
        judge_numbers(row, r);
        if (fits(r, width, o.columns)) judge_look(row, r, holds_data, width);
        above_data &= row->look != LOOK_DATA;
    }
    records_close(r);
    free(holds_data);
    return o;
}
