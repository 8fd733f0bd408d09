/* The calls that take views: on the CPU, or on a device that keeps the data and the results. */
#include "job.h"

enum { X, Y, Z, KEY, OUT, MASK, VIEWS };

static sb_queue *device_queue, *queue;
static sb_view views[VIEWS];
static sb_bits fields[2], mask;
static sb_acc total;
static const sb_reduce_options *options;

void open_device(const char *name) {
    sb_device *device;
    must(sb_device_open(name, &device));
    must(sb_queue_new(device, &device_queue));
    sb_device_close(device);
}

static void reduce(const job *j) {
    sb_axes axes = j->results == 1 ? SB_ALL_AXES : SB_AXIS(!j->along_first);
    must(j->op == SB_DOT ? sb_reduce_dot(queue, &views[X], &views[Y], axes, &views[OUT], options)
                         : sb_reduce(queue, j->op, &views[X], axes, &views[OUT], options));
}

static int operands;
#define CALL(name, call)             \
    static void name(const job *j) { \
        (void)j, must(call);         \
    }
CALL(map, sb_map(queue, j->op, &views[X], operands > 1 ? &views[Y] : NULL,
                 operands > 2 ? &views[Z] : NULL, &views[OUT], NULL))
CALL(cumsum, sb_prefix_sum(queue, SB_INCLUSIVE, &views[X], j->lines > 1 && !j->along_first,
                           &views[OUT], options))
CALL(keyed, sb_reduce_by_key(queue, &views[X], &views[KEY], &views[OUT], options))
CALL(segments, sb_reduce_segments(queue, SB_SUM, &views[X], &views[KEY], &views[OUT], NULL))
CALL(acc, sb_acc_add_view(&total, &views[X], NULL, false))
CALL(copy, sb_copy(queue, &views[OUT], &views[X]))
CALL(bits_xor, sb_bits_xor(queue, &fields[0], &fields[1]))
CALL(bits_count, sb_bits_count(queue, &fields[1], &(size_t){0}))

static runner *const calls[] = {reduce, map,  cumsum,   keyed,     segments,
                                acc,    copy, bits_xor, bits_count};

static sb_view lines_of(const job *j, void *data, sb_type type, ptrdiff_t stride, ptrdiff_t step) {
    sb_view view = j->lines > 1 ? sb_view_matrix(data, type, j->lines, j->length, stride)
                                : sb_view_vector(data, type, j->length);
    view.strides[view.ndim - 1] = step;
    if (j->along_first) view = sb_view_matrix(data, type, j->length, j->lines, step);
    return view;
}

static void make_views(const job *j) {
    for (int k = 0; k < VIEWS; k++)
        sb_array_free(views[k].array);
    operands = inputs(j);
    void *const data[] = {j->x, j->y, j->z};
    for (int k = X; k <= Z; k++)
        views[k] = lines_of(j, data[k], j->type, j->stride, j->step);
    views[KEY] = sb_view_vector(j->key, SB_I64, j->family == KEYED ? j->length : j->results + 1);
    views[OUT] = j->out_step ? lines_of(j, j->out, j->result, j->out_stride, j->out_step)
                 : j->family == REDUCE && j->results == 1
                     ? sb_view_scalar(j->out, j->result)
                     : sb_view_vector(j->out, j->result, j->results);
    fields[0] = sb_bits_of(j->out, SB_U64, SB_LOW_BIT_FIRST, 64 * j->length);
    fields[1] = sb_bits_of(j->x, SB_U64, SB_LOW_BIT_FIRST, 64 * j->length);
    sb_acc_init(&total);
    static sb_reduce_options leaving_out;
    views[MASK] = sb_view_vector(j->mask, SB_U8, sb_bits_words(SB_U8, j->lines * j->length));
    mask = sb_bits_of(j->mask, SB_U8, SB_LOW_BIT_FIRST, j->lines * j->length);
    leaving_out = (sb_reduce_options){.skip_nan = j->skip_nan, .mask = j->mask ? &mask : NULL};
    options = j->mask || j->skip_nan ? &leaving_out : NULL;
}

runner *prepare_view(const job *j) {
    make_views(j);
    queue = NULL;
    return calls[j->family];
}

static void upload(sb_view *view, size_t length) {
    must(sb_array_new(sb_queue_device(queue), view->type, length, &view->array));
    must(sb_array_upload(queue, view->array, view->data, view->type));
    view->data = NULL;
}

static void call_and_wait(const job *j) {
    calls[j->family](j);
    must(sb_queue_wait(queue));
}

runner *prepare_device(const job *j) {
    if (j->family == ACC) return NULL;
    make_views(j);
    queue = device_queue;
    for (int k = 0; k < operands; k++)
        upload(&views[k], span(j));
    if (j->key) upload(&views[KEY], views[KEY].shape[0]);
    upload(&views[OUT], j->results);
    if (j->mask) {
        upload(&views[MASK], views[MASK].shape[0]);
        mask = sb_array_bits(views[MASK].array, SB_LOW_BIT_FIRST, mask.length);
    }
    fields[0] = sb_array_bits(views[OUT].array, SB_LOW_BIT_FIRST, 64 * j->length);
    fields[1] = sb_array_bits(views[X].array, SB_LOW_BIT_FIRST, 64 * j->length);
    call_and_wait(j);
    return call_and_wait;
}

/* The least that any call on the device can cost: one launch, and the wait for it. */
static void round_trip(const job *j) {
    static sb_view one;
    (void)j;
    if (!one.array) {
        one = sb_view_vector(&(double){1}, SB_F64, 1);
        upload(&one, 1);
    }
    must(sb_map(device_queue, SB_SQRT, &one, NULL, NULL, &one, NULL));
    must(sb_queue_wait(device_queue));
}

runner *prepare_round_trip(const job *j) {
    round_trip(j);
    return round_trip;
}
