#include "read/dialect.h"

#include "message.h"

#include <string.h>

/* How well a delimiter fits: `rows` records of the sample have `width` cells. */
typedef struct fit {
    size_t width, rows;
} fit;

/* The width with the most rows that count. Other rows, such as the header, break a tie. */
static fit commonest(const size_t *widths, const bool *counts, size_t length) {
    fit best = {.width = 1};
    size_t best_others = 0;
    for (size_t i = 0; i + best.rows <= length && i < length; i++) {
        size_t rows = 0, others = 0;
        for (size_t j = i; j < length; j++) {
            rows += widths[j] == widths[i] && counts[j];
            others += widths[j] == widths[i] && !counts[j];
        }
        if (rows > best.rows || (rows > 0 && rows == best.rows && others > best_others)) {
            best = (fit){widths[i], rows};
            best_others = others;
        }
    }
    return best;
}

static bool has_number(const records *r) {
    for (size_t k = 0; k < r->count; k++) {
        if (cell_classify(r->cells[k]) == CELL_NUMBER) return true;
    }
    return false;
}

static fit measure(const sample *s, dialect d, size_t least_width, bool numbers_only) {
    size_t widths[SAMPLE_LINES], length = 0;
    bool counts[SAMPLE_LINES];
    sample_pass pass;
    records *r = sample_read(&pass, s, d);
    while (length < SAMPLE_LINES && records_next(r)) {
        if (r->kind != RECORD_CELLS || r->count < least_width) continue;
        counts[length] = !numbers_only || has_number(r);
        widths[length++] = r->count;
    }
    records_close(r);
    return commonest(widths, counts, length);
}

/* Spaces come last because text cells hold them, and commas after semicolons because decimal
 * commas go with those. An earlier delimiter wins unless it fits far worse, so that a few bad rows
 * are reported rather than explained away by cutting the lines differently. */
static fit choose_delimiter(const sample *s, dialect *d, bool numbers_only) {
    enum { TAB, SEMICOLON, COMMA, SPACE, CANDIDATES };
    static const char delimiters[CANDIDATES] = {'\t', ';', ',', ' '};
    fit fits[CANDIDATES] = {{0}};
    size_t most_rows = 0;
    for (int k = 0; k < CANDIDATES; k++) {
        d->delimiter = delimiters[k];
        if (d->delimiter == d->decimal) continue;
        fits[k] = measure(s, *d, k == SPACE ? 1 : 2, numbers_only);
        if (fits[k].rows > most_rows) most_rows = fits[k].rows;
    }
    /* Tabs that only line the columns up are white space. */
    if (fits[TAB].rows < fits[SPACE].rows && fits[SPACE].width > 1) fits[TAB].rows = 0;

    int k = 0;
    while (k < SPACE && (fits[k].rows == 0 || 2 * fits[k].rows < most_rows))
        k++;
    d->delimiter = delimiters[k];
    if (fits[k].width == 1) d->delimiter = NO_DELIMITER;
    return fits[k];
}

/* Whether a cell of the sample, in any column, can only be read with a decimal comma. */
static bool shows_decimal_comma(const sample *s, dialect d) {
    bool found = false;
    sample_pass pass;
    records *r = sample_read(&pass, s, d);
    while (!found && records_next(r)) {
        for (size_t k = 0; r->kind == RECORD_CELLS && k < r->count; k++) {
            cell c = r->cells[k];
            found |= memchr(c.text, ',', c.length) && cell_classify(c) == CELL_NUMBER &&
                     !cell_has_thousands_commas(c);
        }
    }
    records_close(r);
    return found;
}

size_t dialect_detect(const sample *s, const table_options *options, dialect *d) {
    d->delimiter = options->delimiter;
    d->decimal = options->decimal;
    fit found = options->delimiter ? measure(s, *d, 1, true) : choose_delimiter(s, d, true);
    if (found.rows == 0) {
        found = options->delimiter ? measure(s, *d, 1, false) : choose_delimiter(s, d, false);
    }
    if (!d->decimal) {
        bool may_have_commas = d->delimiter == ';' || d->delimiter == '\t';
        d->decimal = may_have_commas && shows_decimal_comma(s, *d) ? ',' : '.';
    }
    return found.width;
}

void dialect_check_commas(const sample *s, dialect d, size_t first_line, bool under_title) {
    bool all_thousands = true, all_decimals = true, zero_after_comma = false;
    quoted example = {""};
    size_t example_line = 0;
    sample_pass pass;
    records *r = sample_read(&pass, s, d);
    while ((all_thousands || all_decimals) && records_next(r)) {
        if (r->kind != RECORD_CELLS || r->line < first_line || r->count < 2) continue;
        all_thousands &= cell_has_thousands_commas(r->text);
        all_decimals &= cell_classify(r->text) == CELL_NUMBER;
        zero_after_comma |= r->cells[1].length > 1 && r->cells[1].text[0] == '0';
        if (example_line == 0) {
            example = quote(r->text.text, r->text.length);
            example_line = r->line;
        }
    }
    records_close(r);
    /* Lines such as 1,2 are two columns unless something more speaks for one. */
    if (example_line > 0 &&
        (all_thousands || (all_decimals && (zero_after_comma || under_title)))) {
        fail("%s: line %zu, column 1: %s is ambiguous; give --delimiter , if the comma separates "
             "columns, --decimal , if it is a decimal comma, or remove thousands separators",
             s->window.name, example_line, example.text);
    }
}
