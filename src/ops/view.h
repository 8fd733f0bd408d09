#ifndef SB_OPS_VIEW_H
#define SB_OPS_VIEW_H

#include "base/bit_field.h"
#include "samebits/bits.h"

/* Where a checked view lies. */
typedef struct {
    sb_place at;    /* its element 0; in host memory, `handle` is that address */
    bool on_device; /* in the memory of a CUDA or OpenCL device */
    /* The bytes that it spans, within `space`; `low` equals `high` if it has no elements. */
    const void *space;
    uintptr_t low, high;
} sb_operand;

/* Checks that a view is well formed, that its size and span fit in 63 bits, and that it is on the
 * host or inside an array of the queue's device. `name` is what messages call it. */
sb_status sb_view_check(const sb_queue *queue, const sb_view *view, const char *name,
                        sb_operand *operand);

/* As sb_view_vector, but clearing the axes that it does not use would dwarf a short call. */
INLINE void view_set_vector(sb_view *view, const void *data, sb_type type, size_t length) {
    view->data = (void *)data, view->array = NULL, view->offset = 0, view->type = type;
    view->ndim = 1, view->byte_swapped = false, view->shape[0] = length, view->strides[0] = 1;
}

/* As sb_view_check, for `length` neighbouring elements. */
INLINE sb_status sb_vector_check(const sb_queue *queue, void *data, sb_array *array, size_t offset,
                                 sb_type type, size_t length, const char *name,
                                 sb_operand *operand) {
    sb_view view;
    view_set_vector(&view, data, type, length);
    view.array = array, view.offset = offset;
    return sb_view_check(queue, &view, name, operand);
}

/* The same for a view that is to be written. */
sb_status sb_output_check(const sb_queue *queue, const sb_view *view, const char *name,
                          sb_operand *operand);

/* The same for a bit field, whose words become `operand`. */
sb_status sb_field_check(const sb_queue *queue, const sb_bits *bits, const char *name,
                         sb_field *field, sb_operand *operand);

/* Checks that an array is on the queue's device. */
sb_status sb_check_device(const sb_queue *queue, const sb_array *array, const char *name);

sb_status sb_check_shapes(const sb_view *a, const char *a_name, const sb_view *b,
                          const char *b_name);

/* Of the bytes from each `low` up to its `high`. */
INLINE bool spans_overlap(uintptr_t a_low, uintptr_t a_high, uintptr_t b_low, uintptr_t b_high) {
    return a_low < b_high && b_low < a_high;
}

INLINE bool operands_overlap(const sb_operand *a, const sb_operand *b) {
    return a->space == b->space && spans_overlap(a->low, a->high, b->low, b->high);
}

/* Whether each element of one lies just where that of the other does. Their shapes are the same,
 * unless one is a single value. */
INLINE bool views_coincide(const sb_view *a, const sb_operand *a_at, const sb_view *b,
                           const sb_operand *b_at) {
    bool same = a_at->low == b_at->low && a_at->high == b_at->high && a->ndim == b->ndim;
    for (int d = 0; same && d < a->ndim; d++)
        same = a->shape[d] == 1 || a->strides[d] == b->strides[d];
    return same;
}

INLINE bool is_in_host_memory(const sb_operand *operand) {
    return !operand->on_device && operand->low != operand->high;
}

INLINE size_t view_elements(const sb_view *view) {
    size_t elements = 1;
    for (int d = 0; d < view->ndim; d++)
        elements *= view->shape[d];
    return elements;
}

#endif
