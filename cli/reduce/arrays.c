#include "message.h"
#include "output.h"
#include "progress.h"
#include "read/offsets.h"
#include "reduce/reduce.h"
#include "reduce/tally.h"
#include "view.h"

#include <stdlib.h>
#include <string.h>

/* In elements. A slab of a file is long enough to keep many threads busy, and one of a pipe short
 * enough to stay in cache, unless it has to repay a call to a device. */
enum {
    FILE_SLAB = 1 << 24,
    PIPE_SLAB = 1 << 16,
    DEVICE_PIPE_SLAB = 1 << 20,
    RESULTS_AT_ONCE = 1 << 20
};

/* For one operand, `y` is `x`. */
typedef struct job {
    const options *options;
    reduction how;
    array *x, *y;
    offsets cuts; /* all zeros without --offsets */
} job;

static _Noreturn void fail_shapes(const job *j) {
    fail("%s and %s differ in shape", j->x->in->name, j->y->in->name);
}

static void check_shapes(const job *j, const sb_view *x, const sb_view *y) {
    if (x->ndim != y->ndim || memcmp(x->shape, y->shape, (size_t)x->ndim * sizeof(size_t)) != 0) {
        fail_shapes(j);
    }
}

static void check_inputs_whole(const job *j) {
    input_check_whole(j->x->in);
    input_check_whole(j->y->in);
}

/* Whether one pass in the order of the file gives the answer. */
static bool suits_slabs(const job *j) {
    const array *x = j->x;
    if (j->options->column_count > 0 || j->cuts.at) return false;
    if (options_axes(j->options, x->view.ndim) != SB_AXIS(x->view.ndim) - 1) return false;
    if (x->fortran_order != j->y->fortran_order) return false;
    if (x->fortran_order && j->how.family == SB_FAMILY_INDEX) return false;
    /* Where the CPU may read again, it first tries a quicker way than exact sums. */
    if (j->how.family == SB_FAMILY_MOMENT) return !x->in->is_file || j->how.queue;
    /* Given the whole array, the library can go back over a product that is very near a tie. A
     * device cannot take one in parts at all. */
    return j->how.op != SB_PROD || (!x->in->is_file && !j->how.queue);
}

static void reduce_in_slabs(const job *j) {
    if (j->x->view.ndim != j->y->view.ndim) fail_shapes(j);
    if (j->x->sized && j->y->sized) check_shapes(j, &j->x->view, &j->y->view);
    size_t count = j->x->in->is_file && j->y->in->is_file ? FILE_SLAB
                   : j->how.queue                         ? DEVICE_PIPE_SLAB
                                                          : PIPE_SLAB;
    tally *t = tallies_new(&j->how, 1);
    sb_view x;
    do {
        x = array_next_slab(j->x, count);
        sb_view y = j->y == j->x ? x : array_next_slab(j->y, count);
        check_shapes(j, &x, &y);
        tally_add_view(t, &x, &y);
    } while (x.shape[0] == count);
    check_inputs_whole(j);
    output_number(tally_result(t), j->how.hex, '\n');
    free(t);
}

/* The results of reducing `axes`, in C order. */
typedef struct results {
    int ndim;
    size_t shape[SB_MAX_DIMS];
    size_t count;
    int first_axis; /* the first that is kept, if any is */
} results;

static results results_of(const job *j, const sb_view *x, sb_axes axes) {
    if (j->cuts.at) return (results){1, {j->cuts.segments}, j->cuts.segments, 0};
    results r = {.count = 1};
    for (int k = 0; k < x->ndim; k++) {
        if (axes & SB_AXIS(k)) continue;
        if (r.ndim == 0) r.first_axis = k;
        r.shape[r.ndim++] = x->shape[k];
        r.count *= x->shape[k];
    }
    return r;
}

static sb_status reduce_segments(const job *j, const sb_view *x, const sb_view *y,
                                 const sb_view *out) {
    const reduction *how = &j->how;
    sb_view cuts = sb_view_vector(j->cuts.at, SB_I64, j->cuts.segments + 1);
    element initial;
    sb_reduce_options extras = reduction_options(how, out->type, &initial);
    return how->op == SB_DOT ? sb_reduce_segments_dot(how->queue, x, y, &cuts, out, &extras)
                             : sb_reduce_segments(how->queue, how->op, x, &cuts, out, &extras);
}

/* The caller frees what this returns. */
static void *compute(const job *j, const sb_view *x, const sb_view *y, sb_axes axes, sb_type type) {
    results r = results_of(j, x, axes);
    void *values = reallocate(NULL, r.count, sb_type_size(type));
    sb_view out = sb_view_dense(values, type, r.ndim, r.shape);
    sb_status status =
        j->cuts.at ? reduce_segments(j, x, y, &out) : reduction_run(&j->how, x, y, axes, &out);
    if (status == SB_ERR_EMPTY) reduction_fail_empty(&j->how);
    require_ok(status);
    check_inputs_whole(j);
    return values;
}

static void reduce_and_print(const job *j, const sb_view *x, const sb_view *y, sb_axes axes) {
    const reduction *how = &j->how;
    results r = results_of(j, x, axes);
    size_t row_length = r.ndim > 1 ? r.shape[r.ndim - 1] : 1;
    void *values = compute(j, x, y, axes, how->result);
    uint64_t *wrapped = NULL; /* a second pass, made only when a double is not enough */
    for (size_t k = 0; k < r.count; k++) {
        number value = number_load(values, how->result, k);
        if (how->keep_integers && reduction_is_settled(how, value.real)) {
            value = number_from_integer((int64_t)value.real);
        } else if (how->keep_integers) {
            if (!wrapped) wrapped = compute(j, x, y, axes, SB_U64);
            value = reduction_unwrap(how, value.real, wrapped[k]);
        }
        output_number(value, how->hex, (k + 1) % row_length == 0 ? '\n' : ' ');
    }
    free(values);
    free(wrapped);
}

/* Takes the first kept axis in pieces, so that the results need not all be held at once. */
static void reduce_in_slices(const job *j, const sb_view *x, const sb_view *y, sb_axes axes) {
    results r = results_of(j, x, axes);
    size_t step = RESULTS_AT_ONCE / (r.count / r.shape[0]) + 1;
    size_t bytes_each = j->x->bytes / r.shape[0];
    for (size_t start = 0; start < r.shape[0]; start += step) {
        progress_report(start * bytes_each, j->x->bytes);
        sb_view x_part = view_slice(x, r.first_axis, start, step);
        sb_view y_part = view_slice(y, r.first_axis, start, step);
        reduce_and_print(j, &x_part, &y_part, axes);
    }
}

static void reduce_whole(const job *j) {
    const options *o = j->options;
    sb_view x = array_whole(j->x), y = j->y == j->x ? x : array_whole(j->y);
    if (o->column_count > 0) {
        x = array_column(j->x, &x, o->columns[0]);
        y = array_column(j->y, &y, o->columns[o->column_count - 1]);
    }
    check_shapes(j, &x, &y);
    sb_axes axes = options_axes(o, x.ndim);
    if (j->cuts.at) {
        if (x.ndim != 1) fail("--offsets needs a 1-D array, or --column");
        offsets_check_length(&j->cuts, x.shape[0]);
    }
    progress_report(0, 0);
    if (!j->cuts.at && results_of(j, &x, axes).count > RESULTS_AT_ONCE) {
        reduce_in_slices(j, &x, &y, axes);
    } else {
        reduce_and_print(j, &x, &y, axes);
    }
}

void reduce_arrays(const options *o, source *sources) {
    job j = {.options = o, .x = &sources[0].array, .y = &sources[o->file_count - 1].array};
    if (j.x->view.type != j.y->view.type) {
        fail("%s holds %s, but %s holds %s; dot needs one type", j.x->in->name,
             sb_type_name(j.x->view.type), j.y->in->name, sb_type_name(j.y->view.type));
    }
    j.how = reduction_for_array(o, j.x->view.type);
    if (o->offsets) j.cuts = offsets_read(o->offsets);
    if (suits_slabs(&j)) {
        reduce_in_slabs(&j);
    } else {
        reduce_whole(&j);
    }
    free(j.cuts.at);
}
