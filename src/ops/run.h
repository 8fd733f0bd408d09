/* Most calls are on a vector in host memory, and planning would dwarf a short one. These recognise
 * views that plainly pass every check of view.h; any other goes the general way, which says what is
 * wrong with it. */
#ifndef SB_OPS_RUN_H
#define SB_OPS_RUN_H

#include "cpu/pack.h"
#include "ops/bit_field.h"
#include "samebits/view.h"

enum { LONGEST_COPIED_RUN = 1024, RUN_LIMIT = 1 << 20 /* on a length or a stride */ };

/* The elements of a view, in the order of memory. */
typedef struct {
    size_t n, step;
    bool transposed;
} view_run;

INLINE bool is_plain_host_view(const sb_view *view) {
    return view && view->data && !view->array && !view->byte_swapped && type_is_valid(view->type);
}

INLINE bool is_host_scalar(const sb_view *view) {
    return is_plain_host_view(view) && view->ndim == 0;
}

/* Whether its first axis is not empty, and is too short to reach past the end of memory. */
INLINE bool has_plain_first_axis(const sb_view *view) {
    return is_plain_host_view(view) && view->ndim > 0 && view->shape[0] - 1 < RUN_LIMIT &&
           (size_t)view->strides[0] < RUN_LIMIT && (intptr_t)view->data > 0;
}

/* Whether it is an aligned vector, dense or short, or a dense matrix in either order. */
INLINE bool view_is_run(const sb_view *view, view_run *run) {
    if (!has_plain_first_axis(view) || view->ndim > 2 ||
        (uintptr_t)view->data & (type_size(view->type) - 1))
        return false;
    size_t n = view->shape[0], step = (size_t)view->strides[0];
    *run = (view_run){n, step, false};
    if (view->ndim == 1) return step == 1 || n <= LONGEST_COPIED_RUN;
    size_t columns = view->shape[1], across = (size_t)view->strides[1];
    *run = (view_run){n * columns, 1, across != 1};
    return columns - 1 < RUN_LIMIT && (across == 1 ? step == columns : step == 1 && across == n);
}

INLINE bool is_dense_vector(const sb_view *view, view_run *run) {
    return view_is_run(view, run) && view->ndim == 1 && run->step == 1;
}

/* Whether `y` lies just as `x` does, which is a run. */
INLINE bool is_same_run(const sb_view *y, const sb_view *x) {
    if (!view_is_run(y, &(view_run){0}) || y->type != x->type || y->ndim != x->ndim) return false;
    int last = x->ndim - 1;
    return y->shape[0] == x->shape[0] && y->strides[0] == x->strides[0] &&
           y->shape[last] == x->shape[last] && y->strides[last] == x->strides[last];
}

INLINE size_t run_bytes(const sb_view *view, view_run run) {
    return ((run.n - 1) * run.step + 1) * type_size(view->type);
}

/* Whether two runs may share a byte. */
INLINE bool runs_overlap(const sb_view *a, view_run in_a, const sb_view *b, view_run in_b) {
    const uintptr_t p = (uintptr_t)a->data, q = (uintptr_t)b->data;
    return spans_overlap(p, p + run_bytes(a, in_a), q, q + run_bytes(b, in_b));
}

/* Whether it is in host memory, and has a bit for each of the n elements of a run. */
INLINE bool is_plain_mask(const sb_bits *bits, size_t n, sb_field *field) {
    if (bits->array || bits->offset || (intptr_t)bits->words <= 0 || !is_word(bits->word) ||
        (unsigned)bits->order > SB_HIGH_BIT_FIRST || bits->length != n ||
        (uintptr_t)bits->words & (type_size(bits->word) - 1))
        return false;
    *field = field_of(bits, (sb_place){bits->words, 0});
    return true;
}

/* Gives its mask to a plan for the rows or the columns of a matrix. False unless that is plain,
 * and apart from the output. */
INLINE bool plan_mask(sb_plan *plan, const sb_bits *bits, bool rows, const sb_view *out,
                      view_run results) {
    sb_field field;
    if (!is_plain_mask(bits, plan->outputs * plan->job.length, &field)) return false;
    plan->mask = bits->words, plan->mask_length = field.length, plan->mask_twist = field.twist;
    plan->kept[0].mask = rows ? (ptrdiff_t)plan->job.length : 1;
    plan->reduced[0].mask = rows ? 1 : (ptrdiff_t)plan->outputs;
    const uintptr_t words = (uintptr_t)bits->words, first = (uintptr_t)out->data;
    return !spans_overlap(words, words + field.bytes, first, first + run_bytes(out, results));
}

/* The elements side by side: where they are, or copied to `room`. NULL for a NULL view. */
INLINE const void *run_elements(const sb_view *view, view_run run,
                                uint64_t room[LONGEST_COPIED_RUN]) {
    if (!view || run.step == 1) return view ? view->data : NULL;
    sb_pack(room, 0, view->data, 1, 0, run.n, (ptrdiff_t)run.step,
            (sb_packing){.type = view->type});
    return room;
}

#endif
