/* The merges of samebits.mpi. A transport is (allreduce, size), and allreduce(memory, maximum)
 * combines int64 words in place. */
#include "arguments.h"
#include "bins.h"

/* An exception stays set, and the library makes no further collective. */
static int allreduce(void *function, int64_t *words, int count, sb_words_op op) {
    PyGILState_STATE state = PyGILState_Ensure();
    PyObject *memory = PyMemoryView_FromMemory((char *)words, 8 * (Py_ssize_t)count, PyBUF_WRITE);
    PyObject *done = PyObject_CallFunction(function, "Ni", memory, op == SB_WORDS_MAX);
    Py_XDECREF(done);
    PyGILState_Release(state);
    return !done;
}

static bool read_transport(PyObject *transport, sb_ranks *ranks) {
    ranks->allreduce = allreduce;
    return PyArg_Parse(transport, "(Oi)", &ranks->context, &ranks->size);
}

/* The library's words for a rank with nothing to send are about C. */
static bool merged(call *c, sb_status status) {
    call_return(c, SB_OK);
    TRY(!PyErr_Occurred());
    REQUIRE(status != SB_ERR_RANGE, PyExc_ValueError,
            "another rank failed, or a sum has 2^63 terms");
    return succeeded(status);
}

static bool read_rows(call *c, PyObject *parts, sb_acc *accs, size_t n) {
    size_t done = 0;
    for (Py_ssize_t k = 0; k < PyList_Size(parts); k++) {
        operand part;
        TRY(operand_read(c, PyList_GetItem(parts, k), &part));
        const sb_view *rows = &part.view;
        REQUIRE(part.type == SB_I64 && rows->ndim > 0 && !rows->array && is_dense(rows),
                PyExc_TypeError, "rows are dense arrays of int64 on the host");
        size_t words = rows->shape[rows->ndim - 1], end = elements_of(rows);
        for (size_t at = 0; at < end && done < n; at += words)
            TRY(succeeded(sb_acc_from_row(&accs[done++], (int64_t *)rows->data + at, words)));
    }
    TRY(!PyErr_Occurred());
    REQUIRE(done == n, PyExc_ValueError, "there are too few rows");
    return true;
}

/* Without `parts`, this only tells the other ranks of a failure. */
static PyObject *merge_rows(PyObject *transport, PyObject *shape, PyObject *parts) {
    BEGIN_CALL(c, NULL);
    sb_ranks ranks;
    size_t length[2];
    TRY(read_transport(transport, &ranks) && PyArg_Parse(shape, "(nn)", &length[0], &length[1]));
    size_t n = length[0], words = length[1];
    operand room, rows;
    bool ready = parts &&
                 operand_new(c, false, SB_I64, 2, (size_t[]){n, sizeof(sb_acc) / 8}, NULL, &room) &&
                 read_rows(c, parts, room.view.data, n) &&
                 operand_new(c, false, SB_I64, 2, length, NULL, &rows);
    sb_acc *accs = ready ? room.view.data : NULL;

    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    call_leave(c, n * words);
    bool done = merged(
        c, (words == SB_ACC_SUM_WORDS ? sb_ranks_merge_sums : sb_ranks_merge)(&ranks, accs, n));
    if (!ready) return PyErr_Restore(type, value, traceback), none_if(!parts);
    for (size_t k = 0; done && k < n; k++)
        done = succeeded(sb_acc_to_row(&accs[k], (int64_t *)rows.view.data + k * words, words));
    return done ? Py_NewRef(rows.object) : NULL;
}

static bool merge_bins(PyObject *transport, PyObject *object) {
    BEGIN_CALL(c, NULL);
    sb_ranks ranks;
    sb_bins *bins = NULL;
    TRY(read_transport(transport, &ranks));
    bool ready = bins_claim(c, object, &bins);

    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    call_leave(c, RELEASES_GIL);
    bool done = merged(c, sb_ranks_merge_bins(&ranks, c->queue, ready ? bins : NULL));
    if (!ready) return PyErr_Restore(type, value, traceback), false;
    return done && call_finish(c);
}

FUNCTION(_merge_rows, "transport, shape, parts=None",
         "The rows in a list of arrays, merged with every rank's, as a matrix of that shape.",
         merge_rows(given[X], given[Y], given[Z]))
FUNCTION(_merge_bins, "transport, bins", "", none_if(merge_bins(given[X], given[Y])))

bool add_ranks(PyObject *module) {
    static PyMethodDef functions[] = {ENTRY(_merge_rows), ENTRY(_merge_bins), {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
