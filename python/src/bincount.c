/* bincount. */
#include "arguments.h"
#include "bins.h"
#include "mask.h"
#include "result.h"

/* Up to here, a loop finds the greatest sooner than a reduction is planned. */
#define FEW_KEYS 128
/* From this many, a part at each end is looked at first. */
#define MANY_KEYS 16384
#define SAMPLE_PART 64

bool read_keys(call *c, PyObject *object, operand *keys) {
    TRY(operand_read(c, object, keys));
    REQUIRE(keys->view.ndim == 1, PyExc_ValueError, "the keys must have one dimension, not %d",
            keys->view.ndim);
    if (keys->view.shape[0] == 0) return operand_convert(c, keys, SB_I64); /* [] is of floats */
    REQUIRE(!is_float(keys->type), PyExc_TypeError, "the keys must be integers, not %s",
            element_name(keys->type));
    return size_of(keys->type) >= 4 || operand_convert(c, keys, SB_I32);
}

static bool read_weights(call *c, PyObject *object, size_t n, operand *weights) {
    if (object) {
        TRY(operand_read(c, object, weights));
        REQUIRE(weights->view.ndim == 1 && weights->view.shape[0] == n, PyExc_ValueError,
                "The weights and list don't have the same length.");
        return true;
    }
    static const int64_t one = 1;
    weights->type = SB_I64;
    view_host_value(&weights->view, &one, SB_I64);
    return broadcast(&weights->view, 1, &n);
}

static sb_status greatest_key(sb_queue *queue, const sb_view *keys, const sb_bits *kept,
                              void *top) {
    if (keys->type == SB_I64 && !kept && !keys->array && keys->shape[0] <= FEW_KEYS &&
        is_dense(keys)) {
        const int64_t *key = keys->data;
        int64_t most = -1;
        for (size_t i = 0; i < keys->shape[0]; i++)
            most = key[i] > most ? key[i] : most;
        *(int64_t *)top = most;
        return SB_OK;
    }
    sb_view out = sb_view_scalar(top, keys->type);
    sb_reduce_options options = {.mask = kept};
    return sb_reduce(queue, SB_MAX, keys, SB_ALL_AXES, &out, &options);
}

/* Raises `*bins` to hold the greatest key. */
static bool find_length(call *c, const sb_view *keys, const sb_bits *kept, size_t *bins) {
    union {
        int32_t i32;
        uint32_t u32;
        int64_t i64;
    } top = {.i64 = 0};
    size_t n = keys->shape[0];
    TRY(RUN(c, n, greatest_key(c->queue, keys, kept, &top)));
    int64_t key = keys->type == SB_I32 ? top.i32 : keys->type == SB_U32 ? top.u32 : top.i64;
    REQUIRE(key < INT64_MAX, PyExc_ValueError, "the greatest key is too large");
    /* The greatest of no unsigned keys is 0 too. */
    if (key == 0 && kept) TRY(RUN(c, n, sb_bits_count(kept->array ? c->queue : NULL, kept, &n)));
    if (n > 0 && key >= 0 && (size_t)key >= *bins) *bins = (size_t)key + 1;
    return true;
}

/* If the keys at both ends have the same greatest, it is most likely the greatest of all. */
static bool guess_length(call *c, const sb_view *keys, size_t *bins) {
    sb_view end = *keys;
    size_t first = 0, last = 0;
    end.shape[0] /= SAMPLE_PART;
    TRY(find_length(c, &end, NULL, &first));
    ptrdiff_t skipped = (ptrdiff_t)(keys->shape[0] - end.shape[0]) * keys->strides[0];
    end.data = (char *)end.data + skipped * (ptrdiff_t)size_of(keys->type);
    TRY(find_length(c, &end, NULL, &last));
    if (first == last) *bins = first;
    return true;
}

static PyObject *bincount(arguments given) {
    BEGIN_CALL(c, given[DEVICE]);
    operand keys, weights;
    mask m;
    result r;
    element type;
    size_t bins;
    TRY(read_keys(c, given[X], &keys) && read_weights(c, given[Y], keys.view.shape[0], &weights));
    TRY(read_size(given[Z], "minlength", &bins) && mask_read(c, given[WHERE], &keys.view, &m));
    TRY(result_begin(c, given[OUT], &r));
    TRY(result_type(&r, SB_SUM, weights.type, given[DTYPE], given[Y] ? SB_F64 : SB_I64, &type));
    if (r.out && r.to.view.ndim == 1 && r.to.view.shape[0] > bins) bins = r.to.view.shape[0];

    if (bins == 0 && keys.view.shape[0] >= MANY_KEYS && !c->queue && !m.bits && !r.out)
        TRY(guess_length(c, &keys.view, &bins));

    /* A length that is given or guessed is usually enough, which spares a pass over the keys. */
    sb_reduce_options options = {.mask = m.bits};
    for (bool measured = bins == 0;; measured = true) {
        TRY(!measured || find_length(c, &keys.view, m.bits, &bins));
        TRY(result_make(c, &r, type, 1, &bins, NULL));
        call_leave(c, keys.view.shape[0] + bins);
        sb_status status =
            sb_reduce_by_key(c->queue, &weights.view, &keys.view, &r.to.view, &options);
        if (status == SB_OK && c->resident) status = sb_queue_wait(c->queue); /* for a bad key */
        bool again = status == SB_ERR_RANGE && !measured && !r.out;
        TRY(call_return(c, again ? SB_OK : status));
        if (!again) return result_end(c, &r);
    }
}

FUNCTION(bincount, "x, weights=None, minlength=0, *, dtype=None, out=None, where=True, device=None",
         "How often each key occurs, or the exact sum of its weights, rounded once.",
         bincount(given))

bool add_bincount(PyObject *module) {
    static PyMethodDef functions[] = {ENTRY(bincount), {0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
