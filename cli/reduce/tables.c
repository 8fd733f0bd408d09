#include "message.h"
#include "output.h"
#include "read/table.h"
#include "reduce/reduce.h"
#include "reduce/tally.h"

#include <stdlib.h>

/* The rows of one operand, or of both operands of a dot. */
typedef struct operands {
    table tables[MAX_OPERANDS];
    size_t table_count;
    size_t width; /* numbers in a row of one operand */
    number *x;    /* the current row */
    number *y;    /* follows it in memory, whether it comes from the same table or the second */
} operands;

static void open_operands(operands *in, const options *o, const reduction *how, source *sources) {
    in->table_count = o->file_count;
    for (size_t k = 0; k < in->table_count; k++) {
        table_options choice = o->table;
        choice.empty_is_nan = how->skip_nan;
        choice.integers_only = type_is_integer(how->input);
        bool one_each = o->column_count == o->file_count;
        choice.columns = o->columns + (one_each ? k : 0);
        choice.column_count = one_each ? 1 : o->column_count;
        table_open(&in->tables[k], &sources[k].in, &choice);
        if (in->tables[k].count != in->tables[0].count) {
            fail("%s has %zu column(s), but %s has %zu", sources[0].in.name, in->tables[0].count,
                 sources[k].in.name, in->tables[k].count);
        }
    }
    in->width = o->column_count > 0 ? 1 : in->tables[0].count;
    in->x = reallocate(NULL, MAX_OPERANDS * in->width, sizeof *in->x);
    in->y = in->x + in->width;
}

static bool next_row(operands *in) {
    bool more = table_next(&in->tables[0], in->x);
    if (in->table_count > 1 && table_next(&in->tables[1], in->y) != more) {
        const table *shorter = &in->tables[more], *longer = &in->tables[!more];
        fail("%s ends after %zu row(s), but %s has more", shorter->records.in->name, shorter->rows,
             longer->records.in->name);
    }
    return more;
}

static void add_row(tally *t, const operands *in) {
    for (size_t k = 0; k < in->width; k++)
        tally_add(t, &in->x[k], &in->y[k]);
}

static void reduce_everything(operands *in, const reduction *how) {
    tally t;
    tally_init(&t, how);
    while (next_row(in))
        add_row(&t, in);
    output_number(tally_result(&t), how->hex, '\n');
}

static void reduce_each_row(operands *in, const reduction *how) {
    while (next_row(in)) {
        tally t;
        tally_init(&t, how);
        add_row(&t, in);
        output_number(tally_result(&t), how->hex, '\n');
    }
}

static void reduce_each_column(operands *in, const reduction *how) {
    tally *tallies = reallocate(NULL, in->width, sizeof *tallies);
    for (size_t k = 0; k < in->width; k++)
        tally_init(&tallies[k], how);
    while (next_row(in)) {
        for (size_t k = 0; k < in->width; k++)
            tally_add(&tallies[k], &in->x[k], &in->y[k]);
    }
    /* A column may have no result, and then nothing should have been printed. */
    for (size_t k = 0; k < in->width; k++)
        in->x[k] = tally_result(&tallies[k]);
    for (size_t k = 0; k < in->width; k++)
        output_number(in->x[k], how->hex, '\n');
    free(tallies);
}

void reduce_tables(const options *o, source *sources) {
    reduction how = reduction_for_table(o);
    int ndim = o->column_count > 0 ? 1 : 2;
    sb_axes axes = options_axes(o, ndim);
    operands in = {0};
    open_operands(&in, o, &how, sources);
    if (axes == SB_AXIS(ndim) - 1) {
        reduce_everything(&in, &how);
    } else if (axes == SB_AXIS(0)) {
        reduce_each_column(&in, &how);
    } else {
        reduce_each_row(&in, &how);
    }
    for (size_t k = 0; k < in.table_count; k++)
        table_close(&in.tables[k]);
    free(in.x);
}
