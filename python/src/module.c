/* The extension module, samebits._core. */
#define IMPORTS_NUMPY
#include "arguments.h"

bool add_class(PyObject *module, const char *name, size_t size, PyType_Slot *slots,
               PyTypeObject **type) {
    PyType_Spec spec = {name, (int)size, 0,
                        Py_TPFLAGS_IMMUTABLETYPE | Py_TPFLAGS_DISALLOW_INSTANTIATION, slots};
    for (const PyType_Slot *slot = slots; slot->slot; slot++) {
        if (slot->slot == Py_tp_new) spec.flags = Py_TPFLAGS_IMMUTABLETYPE;
    }
    TRY(*type = (PyTypeObject *)PyType_FromSpec(&spec));
    return PyModule_AddType(module, *type) == 0;
}

void free_object(void *object) {
    PyObject *type = (PyObject *)Py_TYPE((PyObject *)object);
    PyObject_Free(object);
    Py_DECREF(type);
}

static PyObject *set_threads(PyObject *count) {
    size_t threads;
    TRY(read_size(count, "the number of threads", &threads));
    TRY(succeeded(sb_set_threads(threads < INT_MAX ? (int)threads : INT_MAX)));
    Py_RETURN_NONE;
}

FUNCTION(set_threads, "count", "Sets the most threads that a call may use; 0 is the default.",
         set_threads(given[X]))
FUNCTION(threads, "", "The most threads that a call may use.", PyLong_FromLong(sb_threads()))
FUNCTION(isa, "", "The instruction set in use.", PyUnicode_FromString(sb_isa()))

static bool fill(PyObject *module) {
    return PyModule_AddStringConstant(module, "__version__", SB_VERSION) == 0 &&
           add_errors(module) && add_reductions(module) && add_dot(module) && add_cumsum(module) &&
           add_bincount(module) && add_math(module) && add_devices(module) &&
           add_device_array(module) && add_accumulator(module) && add_rows(module) &&
           add_ranks(module) && add_bit_field(module) && add_bins(module) && add_kernel(module);
}

PyMODINIT_FUNC PyInit__core(void) {
    static PyMethodDef functions[] = {ENTRY(set_threads), ENTRY(threads), ENTRY(isa), {0}};
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "samebits._core",
                                     .m_size = -1, .m_methods = functions};
    TRY(_import_array() == 0);
    OWNED *module = PyModule_Create(&definition);
    TRY(module && fill(module));
    return Py_NewRef(module);
}
