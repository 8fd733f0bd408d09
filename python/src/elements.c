#include "elements.h"

static const struct {
    int number;
    const char *name;
} types[] = {[SB_I8] = {NPY_INT8, "int8"},        [SB_I16] = {NPY_INT16, "int16"},
             [SB_I32] = {NPY_INT32, "int32"},     [SB_I64] = {NPY_INT64, "int64"},
             [SB_U8] = {NPY_UINT8, "uint8"},      [SB_U16] = {NPY_UINT16, "uint16"},
             [SB_U32] = {NPY_UINT32, "uint32"},   [SB_U64] = {NPY_UINT64, "uint64"},
             [SB_F32] = {NPY_FLOAT32, "float32"}, [SB_F64] = {NPY_FLOAT64, "float64"},
             [BOOL] = {NPY_BOOL, "bool"}};

element element_of(const PyArray_Descr *dtype) {
    if (dtype->type_num == NPY_LONGLONG) return SB_I64;
    if (dtype->type_num == NPY_ULONGLONG) return SB_U64;
    element type = BOOL;
    while (type != NO_ELEMENT && types[type].number != dtype->type_num)
        type--;
    return type;
}

PyArray_Descr *dtype_of(element type) {
    return PyArray_DescrFromType(types[type].number);
}

const char *element_name(element type) {
    return types[type].name;
}

void refuse_dtype(PyArray_Descr *dtype) {
    const char *advice = "it takes bool, integers of up to 64 bits, float32 and float64";
    if (dtype->kind == 'c') advice = "pass .real and .imag in turn";
    if (dtype->type_num == NPY_HALF) advice = "results are float32 or float64";
    PyErr_Format(PyExc_TypeError, "samebits does not support dtype %S: %s", dtype, advice);
}

bool read_dtype(PyObject *object, element *type) {
    if (!object) return true;
    PyArray_Descr *dtype;
    TRY(PyArray_DescrConverter(object, &dtype));
    *type = element_of(dtype);
    if (*type == NO_ELEMENT) refuse_dtype(dtype);
    Py_DECREF((PyObject *)dtype);
    return *type != NO_ELEMENT;
}

element promote(element a, element b) {
    if (a == b) return a;
    OWNED *first = (PyObject *)dtype_of(a), *second = (PyObject *)dtype_of(b);
    OWNED *both = (PyObject *)PyArray_PromoteTypes((PyArray_Descr *)first, (PyArray_Descr *)second);
    return element_of((PyArray_Descr *)both);
}

bool can_cast(element from, element to, NPY_CASTING rule) {
    if (from == to) return true;
    OWNED *source = (PyObject *)dtype_of(from), *target = (PyObject *)dtype_of(to);
    return PyArray_CanCastTypeTo((PyArray_Descr *)source, (PyArray_Descr *)target, rule);
}

element usual_result(sb_op op, element input) {
    switch (sb_op_family_of(op)) {
    case SB_FAMILY_LOGICAL: return BOOL;
    case SB_FAMILY_EXTREME: return input;
    default: return (element)sb_op_result_type(op, input == BOOL ? SB_I8 : (sb_type)input);
    }
}

bool can_give(sb_op op, element input, element result) {
    switch (sb_op_family_of(op)) {
    case SB_FAMILY_TOTAL: return is_float(result) || (is_integer(result) && !is_float(input));
    case SB_FAMILY_MEAN:
    case SB_FAMILY_MOMENT: return is_float(result);
    case SB_FAMILY_INDEX: return is_integer(result);
    default: return result == usual_result(op, input);
    }
}

PyObject *scalar_to_python(const scalar *value, element type) {
    OWNED *dtype = (PyObject *)dtype_of(type);
    return PyArray_Scalar((void *)value, (PyArray_Descr *)dtype, NULL);
}

static bool float_from_python(PyObject *object, element type, scalar *value) {
    double wide = value->f64 = PyFloat_AsDouble(object);
    TRY(wide != -1 || !PyErr_Occurred());
    if (type == SB_F64) return true;
    /* A cast would obey the caller's rounding mode. */
    sb_view to = sb_view_scalar(value, SB_F32), from = sb_view_scalar(&wide, SB_F64);
    return succeeded(sb_copy(NULL, &to, &from));
}

bool scalar_from_python(PyObject *object, element type, scalar *value) {
    if (is_float(type)) return float_from_python(object, type, value);
    OWNED *integer =
        PyArray_IsScalar(object, Bool) ? PyNumber_Long(object) : PyNumber_Index(object);
    TRY(integer);
    bool is_signed = type <= SB_I64;
    uint64_t bits =
        is_signed ? (uint64_t)PyLong_AsLongLong(integer) : PyLong_AsUnsignedLongLong(integer);
    TRY(!PyErr_Occurred());
    uint64_t most = type == BOOL ? 1 : UINT64_MAX >> (64 - 8 * size_of(type));
    REQUIRE(bits + (is_signed ? most / 2 + 1 : 0) <= most, PyExc_OverflowError,
            "Python integer %S out of bounds for %s", integer, element_name(type));
    value->bits = PY_LITTLE_ENDIAN ? bits : bits << (64 - 8 * size_of(type));
    return true;
}
