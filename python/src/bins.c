#include "bins.h"

#include "arguments.h"
#include "mask.h"
#include "result.h"

typedef struct {
    PyObject ob_base;
    device_object *device;
    sb_bins *bins;
    int ndim;
    size_t length[2]; /* keys, and width */
    const call *user;
} bins_object;

PyTypeObject *bins_class;

static void end_claim(PyObject *capsule) {
    ((bins_object *)PyCapsule_GetPointer(capsule, NULL))->user = NULL;
}

bool bins_claim(call *c, PyObject *object, sb_bins **bins) {
    REQUIRE(Py_IS_TYPE(object, bins_class), PyExc_TypeError, "Bins are required, not %R",
            Py_TYPE(object));
    bins_object *self = (bins_object *)object;
    bool resident = c->resident;
    TRY(call_uses_own(c, self->device));
    c->resident = resident; /* only arrays keep results on a device */
    *bins = self->bins;
    if (self->user == c) return true;
    REQUIRE(!self->user, PyExc_RuntimeError, "these Bins are in use by another thread");
    self->user = c;
    if (hold(c, PyCapsule_New(self, NULL, end_claim))) return true;
    self->user = NULL;
    return false;
}

#define BEGIN_WITH_BINS(c, self, bins) \
    BEGIN_CALL(c, NULL);               \
    sb_bins *bins;                     \
    TRY(bins_claim(c, self, &bins))

static size_t bins_in(const sb_bins *bins) {
    return sb_bins_keys(bins) * sb_bins_width(bins);
}

static PyObject *construct(PyTypeObject *type, PyObject *args, PyObject *keywords) {
    PyObject *keys, *width = Py_None, *device = Py_None;
    TRY(PyArg_ParseTupleAndKeywords(args, keywords, "O|O$O:Bins",
                                    (char *[]){"keys", "width", "device", NULL}, &keys, &width,
                                    &device));
    OWNED *object = new_object(type);
    bins_object *self = (bins_object *)object;
    TRY(self && read_size(keys, "keys", &self->length[0]));
    self->ndim = width == Py_None ? 1 : 2;
    self->length[1] = 1;
    TRY(width == Py_None || read_size(width, "width", &self->length[1]));
    TRY(self->device = device == Py_None ? device_find_numbered(SB_CPU, 0) : device_find(device));
    Py_INCREF((PyObject *)self->device);
    TRY(succeeded(
        sb_bins_new(self->device->device, self->length[0], self->length[1], &self->bins)));
    return Py_NewRef(object);
}

static void destroy(bins_object *self) {
    sb_bins_free(self->bins);
    Py_XDECREF((PyObject *)self->device);
    free_object(self);
}

static bool add(PyObject *self, arguments given) {
    BEGIN_WITH_BINS(c, self, bins);
    operand keys, values;
    mask m;
    sb_reduce_options options = {0};
    TRY(read_keys(c, given[X], &keys) && operand_read_masked(c, given[Y], &values, &given[WHERE]));
    size_t length[] = {keys.view.shape[0], sb_bins_width(bins)};
    TRY(broadcast(&values.view, ((bins_object *)self)->ndim, length));
    TRY(mask_read(c, given[WHERE], &values.view, &m) &&
        read_flag(given[SKIP_NAN], &options.skip_nan));
    options.mask = m.bits;
    c->index_errors = true;
    c->must_wait |= c->resident; /* for a bad key */
    return RUN(c, length[0] * length[1],
               sb_bins_add(c->queue, bins, &values.view, &keys.view, &options)) &&
           call_finish(c);
}

static bool merge(PyObject *self, PyObject *object) {
    BEGIN_WITH_BINS(c, self, bins);
    sb_bins *other;
    TRY(bins_claim(c, object, &other));
    return RUN(c, bins_in(bins), sb_bins_merge(c->queue, bins, other)) && call_finish(c);
}

static bool clear(PyObject *self) {
    BEGIN_WITH_BINS(c, self, bins);
    return RUN(c, bins_in(bins), sb_bins_clear(c->queue, bins)) && call_finish(c);
}

static PyObject *round_bins(PyObject *object, arguments given) {
    BEGIN_WITH_BINS(c, object, bins);
    const bins_object *self = (bins_object *)object;
    result r;
    element type;
    TRY(result_begin(c, given[OUT], &r));
    TRY(result_type(&r, SB_SUM, SB_I64, given[DTYPE], SB_F64, &type));
    TRY(result_make(c, &r, type, self->ndim, self->length, NULL));
    c->index_errors = true;
    TRY(RUN(c, bins_in(bins), sb_bins_round(c->queue, bins, &r.to.view)));
    return result_end(c, &r);
}

METHOD(add, "/, keys, values, *, where=True, skip_nan=False",
       "Adds each value, or each row of values, to the bins of its key.", none_if(add(self, given)))
METHOD(merge, "/, other", "Adds a table of the same device and width, and no more keys.",
       none_if(merge(self, given[X])))
METHOD(clear, "/", "", none_if(clear(self)))
METHOD(sum, "/, dtype=None, out=None",
       "Each bin's sum, rounded once; or in integers its floor, wrapped.", round_bins(self, given))
PROPERTY(bins_object, shape, "(keys,) or (keys, width).", shape_tuple(self->ndim, self->length))
PROPERTY(bins_object, device, "", Py_NewRef((PyObject *)self->device))

bool add_bins(PyObject *module) {
    static PyMethodDef methods[] = {ENTRY(add), ENTRY(merge), ENTRY(clear), ENTRY(sum), {0}};
    static PyGetSetDef properties[] = {GETTER(shape), GETTER(device), {0}};
    PyType_Slot slots[] = {
        {Py_tp_doc,
         "Bins(keys, width=None, *, device=None)\n--\n\n"
         "A table of exact sums, not yet rounded, with a bin or a row of bins for each key."},
        {Py_tp_new, construct},
        {Py_tp_dealloc, destroy},
        {Py_tp_methods, methods},
        {Py_tp_getset, properties},
        {0}};
    return add_class(module, "samebits.Bins", sizeof(bins_object), slots, &bins_class);
}
