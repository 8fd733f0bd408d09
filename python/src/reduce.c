/* sum, mean, argmax and their kin. */
#include "reduce.h"

#include "mask.h"
#include "result.h"

void reduced_shape(const sb_view *x, sb_axes axes, bool keepdims, shape *s, ptrdiff_t *strides) {
    s->ndim = 0;
    for (int d = 0; d < x->ndim; d++) {
        bool reduced = axes & SB_AXIS(d);
        if (reduced && !keepdims) continue;
        if (strides) strides[s->ndim] = x->strides[d];
        s->length[s->ndim++] = reduced ? 1 : x->shape[d];
    }
}

static bool is_arg(sb_op op) {
    return sb_op_family_of(op) == SB_FAMILY_INDEX;
}

static bool read_ddof(call *c, arguments given, size_t *ddof) {
    PyObject *value = given[DDOF];
    if (given[CORRECTION]) {
        REQUIRE(!value || PyObject_Not(value) == 1, PyExc_ValueError,
                "ddof and correction can't be provided simultaneously");
        value = given[CORRECTION];
    }
    if (value && PyFloat_Check(value)) {
        PyObject *whole = hold(c, PyNumber_Long(value));
        TRY(whole);
        REQUIRE(PyLong_AsDouble(whole) == PyFloat_AsDouble(value), PyExc_ValueError,
                "ddof must be a whole number");
        value = whole;
    }
    return read_size(value, "ddof", ddof);
}

/* A dot of bools is true if any product is. */
static bool run_logical_dot(call *c, const sb_view *x, const sb_view *y, sb_axes axes,
                            const operand *to, const sb_reduce_options *options) {
    operand counts;
    TRY(operand_new(c, is_on_device(to), SB_I64, to->view.ndim, to->view.shape, NULL, &counts));
    TRY(RUN(c, elements_of(x), sb_reduce_dot(c->queue, x, y, axes, &counts.view, options)));
    return RUN(c, 0, sb_reduce(c->queue, SB_ANY, &counts.view, 0, &to->view, NULL));
}

static bool run(call *c, sb_op op, const sb_view *x, const sb_view *y, sb_axes axes,
                const operand *to, const sb_reduce_options *options) {
    /* Only a wait tells whether a device found nothing left. */
    c->must_wait |= c->resident && is_arg(op) && (options->skip_nan || options->mask);
    if (!y) return RUN(c, elements_of(x), sb_reduce(c->queue, op, x, axes, &to->view, options));
    if (to->type == BOOL) return run_logical_dot(c, x, y, axes, to, options);
    return RUN(c, elements_of(x), sb_reduce_dot(c->queue, x, y, axes, &to->view, options));
}

PyObject *reduce_operands(call *c, sb_op op, bool skip_nan, const operand *x, const operand *y,
                          sb_axes axes, arguments given) {
    mask m;
    result r;
    element type, usual = y && x->type == BOOL ? BOOL : usual_result(op, x->type);
    bool keepdims;
    TRY(read_flag(given[KEEPDIMS], &keepdims) && mask_read(c, given[WHERE], &x->view, &m));
    TRY(result_begin(c, given[OUT], &r) &&
        result_type(&r, op, x->type, given[DTYPE], usual, &type));

    scalar initial;
    sb_reduce_options options = {given[INITIAL] ? &initial : NULL, skip_nan, m.bits, 0};
    TRY(!given[INITIAL] || scalar_from_python(given[INITIAL], type, &initial));
    TRY((!given[DDOF] && !given[CORRECTION]) || read_ddof(c, given, &options.ddof));

    shape s;
    ptrdiff_t strides[SB_MAX_DIMS];
    reduced_shape(&x->view, axes, keepdims, &s, strides);
    TRY(result_make(c, &r, type, s.ndim, s.length, strides));
    TRY(run(c, op, &x->view, y ? &y->view : NULL, axes, &r.to, &options));
    return result_end(c, &r);
}

/* Only the square root of a sum of squares: the 2-norm of a vector, or Frobenius's of a matrix. */
static bool check_order(PyObject *order, sb_axes axes) {
    if (!order) return true;
    int rank = __builtin_popcountll(axes);
    bool frobenius = PyUnicode_Check(order) && PyUnicode_CompareWithASCIIString(order, "fro") == 0;
    bool two = !PyUnicode_Check(order) && PyFloat_AsDouble(order) == 2;
    TRY(!PyErr_Occurred());
    REQUIRE(rank == 1 ? two : rank == 2 && frobenius, PyExc_ValueError,
            "ord=%R is not supported here: only None, 2 for vectors and 'fro' for matrices are",
            order);
    return true;
}

static PyObject *mask_the_empty(PyObject *value, arguments given) {
    OWNED *helpers = PyImport_ImportModule("samebits._masked");
    TRY(helpers);
    return PyObject_CallMethod(helpers, "mask_empty", "OOO", value, given[WHERE],
                               given[AXIS] ? given[AXIS] : Py_None);
}

static PyObject *reduce(sb_op op, bool skip_nan, arguments given) {
    BEGIN_CALL(c, given[DEVICE]);
    operand x;
    sb_axes axes;
    TRY(operand_read_masked(c, given[X], &x, &given[WHERE]));
    REQUIRE(!(is_arg(op) && given[AXIS] && PyTuple_Check(given[AXIS])), PyExc_TypeError,
            "%s takes one axis, not a tuple", sb_op_name(op));
    TRY(read_axes(given[AXIS], x.view.ndim, &axes) && check_order(given[ORD], axes));
    PyObject *value = reduce_operands(c, op, skip_nan, &x, NULL, axes, given);
    if (!x.masked || given[OUT] || given[INITIAL]) return value;
    return hold(c, value) ? mask_the_empty(value, given) : NULL;
}

#define TOTAL \
    "a, axis=None, dtype=None, out=None, keepdims=False, initial=None, where=True, *, device=None"
#define AVERAGE "a, axis=None, dtype=None, out=None, keepdims=False, *, where=True, device=None"
#define SPREAD                                                                    \
    "a, axis=None, dtype=None, out=None, ddof=0, keepdims=False, *, where=True, " \
    "correction=None, device=None"
#define EXTREME "a, axis=None, out=None, keepdims=False, initial=None, where=True, *, device=None"
#define INDEX "a, axis=None, out=None, *, keepdims=False, where=True, device=None"
#define TRUTH "a, axis=None, out=None, keepdims=False, *, where=True, device=None"
#define NORM \
    "x, ord=None, axis=None, keepdims=False, *, dtype=None, out=None, where=True, device=None"

/* By an operator's family and what it takes: its function, and perhaps a second that leaves out
 * NaNs. The dots are in dot.c. */
#define TOTAL_ONE(...) WITH_NAN_VARIANT(TOTAL, __VA_ARGS__)
#define TOTAL_TWO(...)
#define MEAN_ONE(...) WITH_NAN_VARIANT(AVERAGE, __VA_ARGS__)
#define MOMENT_DDOF(...) WITH_NAN_VARIANT(SPREAD, __VA_ARGS__)
#define MOMENT_ONE(...) REDUCTION(NORM, false, ".", __VA_ARGS__)
#define EXTREME_ONE(...) WITH_NAN_VARIANT(EXTREME, __VA_ARGS__)
#define INDEX_ONE(...) WITH_NAN_VARIANT(INDEX, __VA_ARGS__)
#define BITWISE_ONE(...)
#define LOGICAL_ONE(...) REDUCTION(TRUTH, false, ".", __VA_ARGS__)

#define WITH_NAN_VARIANT(parameters, name, op, summary)  \
    REDUCTION(parameters, false, ".", name, op, summary) \
    REDUCTION(parameters, true, ", leaving out NaNs.", nan##name, op, summary)
#define ROW(X, name, op, family, takes, merge, summary) family##_##takes(name, op, summary)

#define REDUCTION(parameters, skip_nan, ending, name, op, summary) \
    FUNCTION(name, parameters, summary ending, reduce(op, skip_nan, given))
SB_OPERATOR_ROWS(ROW, )
#undef REDUCTION

#define REDUCTION(parameters, skip_nan, ending, name, ...) ENTRY(name),
bool add_reductions(PyObject *module) {
    static PyMethodDef functions[] = {SB_OPERATOR_ROWS(ROW, ){0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
