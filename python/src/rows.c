/* Arrays of accumulators' rows, which samebits.mpi sends. */
#include "accumulator.h"
#include "reduce.h"
#include "result.h"

bool terms_read(call *c, arguments given, terms *t) {
    t->factors = given[Y] ? &t->y.view : NULL;
    TRY(operand_read_masked(c, given[X], &t->x, t->factors ? NULL : &given[WHERE]));
    if (t->factors) {
        TRY(operand_read(c, given[Y], &t->y) && operand_convert_both(c, &t->x, &t->y));
        TRY(broadcast_both(&t->x.view, &t->y.view));
    }
    TRY(mask_read(c, given[WHERE], &t->x.view, &t->where));
    t->options = (sb_reduce_options){.mask = t->where.bits};
    return read_flag(given[SKIP_NAN], &t->options.skip_nan);
}

/* NumPy gives an empty array strides of 0, which the library refuses for rows. */
static const sb_view *as_rows(sb_view *view) {
    if (elements_of(view) == 0) view->strides[view->ndim - 1] = 1;
    return view;
}

static PyObject *make_rows(arguments given) {
    BEGIN_CALL(c, given[DEVICE]);
    terms t;
    sb_axes axes;
    shape s;
    operand rows;
    TRY(terms_read(c, given, &t) && read_axes(given[AXIS], t.x.view.ndim, &axes));
    reduced_shape(&t.x.view, axes, false, &s, NULL);
    REQUIRE(s.ndim < SB_MAX_DIMS, PyExc_ValueError, "the result has too many dimensions");
    s.length[s.ndim++] = t.factors ? SB_ACC_DOT_WORDS : SB_ACC_SUM_WORDS;
    TRY(operand_new(c, false, SB_I64, s.ndim, s.length, NULL, &rows));
    memset(rows.view.data, 0, elements_of(&rows.view) * sizeof(int64_t));
    TRY(RUN(c, elements_of(&t.x.view),
            sb_rows_add(c->queue, &t.x.view, t.factors, axes, as_rows(&rows.view), &t.options)));
    return call_finish(c) ? Py_NewRef(rows.object) : NULL;
}

static PyObject *round_rows(sb_op op, arguments given) {
    BEGIN_CALL(c, NULL);
    operand rows;
    result r;
    element type;
    TRY(operand_read(c, given[X], &rows) && result_begin(c, NULL, &r));
    REQUIRE(rows.view.ndim > 0, PyExc_ValueError, "rows have at least one dimension");
    TRY(result_type(&r, op, SB_F64, given[DTYPE], SB_F64, &type));
    TRY(result_make(c, &r, type, rows.view.ndim - 1, rows.view.shape, NULL));
    TRY(RUN(c, elements_of(&rows.view),
            sb_rows_round(c->queue, op, as_rows(&rows.view), &r.to.view)));
    return result_end(c, &r);
}

FUNCTION(_rows, "a, b=None, *, axis=None, where=True, skip_nan=False, device=None",
         "A row on the host for each sum of a, or of a * b.", make_rows(given))
FUNCTION(_sums_of_rows, "rows, dtype=None", "", round_rows(SB_SUM, given))
FUNCTION(_means_of_rows, "rows, dtype=None", "", round_rows(SB_MEAN, given))

bool add_rows(PyObject *module) {
    static PyMethodDef functions[] = {
        ENTRY(_rows), ENTRY(_sums_of_rows), ENTRY(_means_of_rows), {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
