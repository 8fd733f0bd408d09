/* What every file of the extension uses. A function that fails sets a Python exception, and gives
 * false or NULL. */
#ifndef SB_PYTHON_CORE_H
#define SB_PYTHON_CORE_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#define NPY_NO_DEPRECATED_API NPY_1_7_API_VERSION
#define PY_ARRAY_UNIQUE_SYMBOL samebits_numpy
#ifndef IMPORTS_NUMPY
#define NO_IMPORT_ARRAY
#endif
#include <numpy/arrayobject.h>

#define SB_NO_VECTOR_CALLS
#include <samebits.h>
#include <stdlib.h>
#include <string.h>

#define TRY(done)              \
    do {                       \
        if (!(done)) return 0; \
    } while (0)
#define REQUIRE(condition, exception, ...) \
    TRY((condition) || (PyErr_Format(exception, __VA_ARGS__), false))

/* A reference that is dropped at the end of its block. */
#define OWNED __attribute__((cleanup(drop))) PyObject
static inline void drop(PyObject **object) {
    Py_XDECREF(*object);
}

extern PyObject *device_error, *kernel_error, *axis_error;

/* Raises the exception for a status other than SB_OK. */
void raise_status(sb_status status);
static inline bool succeeded(sb_status status) {
    if (status != SB_OK) raise_status(status);
    return status == SB_OK;
}

/* Each file with functions or a class adds them to the module. */
bool add_errors(PyObject *module), add_reductions(PyObject *module), add_dot(PyObject *module),
    add_cumsum(PyObject *module), add_bincount(PyObject *module), add_math(PyObject *module),
    add_devices(PyObject *module), add_device_array(PyObject *module),
    add_accumulator(PyObject *module), add_rows(PyObject *module), add_ranks(PyObject *module),
    add_bit_field(PyObject *module), add_bins(PyObject *module), add_kernel(PyObject *module);

/* `name` starts with "samebits.". A class with no Py_tp_new cannot be called. */
bool add_class(PyObject *module, const char *name, size_t size, PyType_Slot *slots,
               PyTypeObject **type);
static inline void *new_object(PyTypeObject *type) {
    return PyType_GenericAlloc(type, 0);
}
void free_object(void *object);

#endif
