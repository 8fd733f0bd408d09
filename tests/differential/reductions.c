/* Reductions along axes and of segments, and prefix sums. */
#include "lines.h"
#include "prefixes.h"

static sb_op draw_operator(sb_type type) {
    for (;;) {
        sb_op op = one_in(2)
                       ? (sb_op)random_below(SB_OP_COUNT)
                       : ONE_OF(sb_op, SB_SUM, SB_SUM, SB_MEAN, SB_DOT, SB_PROD, SB_VAR, SB_NORM);
        if (!op_takes(op, type)) continue;
        if (!test_queue() || is_named_in("SAMEBITS_TEST_OPERATORS", sb_op_name(op))) return op;
    }
}

/* The oracle keeps every bit of a product. */
static size_t draw_size_for(sb_op op) {
    size_t size = draw_size();
    return op == SB_PROD ? size % 70000 : size;
}

/* Now and then the call is one that takes plain pointers, and so no options. */
static trial trial_of(const char *name, sb_op op, sb_type type, size_t length, bool may_be_plain) {
    trial t = {name, .plain = may_be_plain && !test_queue() && one_in(3)};
    t.q = t.plain ? (question){op, type, sb_op_result_type(op, type), {0}}
                  : draw_question(op, type, length);
    return t;
}

static sb_status reduce(const trial *t, const arguments *a) {
    const sb_view *x = a->view[X], *y = a->view[Y], *out = a->view[OUT];
    if (!t->plain) {
        return y ? sb_reduce_dot(test_queue(), x, y, t->axes, out, &a->options)
                 : sb_reduce(test_queue(), t->q.op, x, t->axes, out, &a->options);
    }
    store_bits(out->data, out->type,
               host_call(t->q.op, x->type, x->data, y ? y->data : NULL, x->shape[0]));
    return t->status;
}

void reduction_case(void) {
    sb_type type = draw_type();
    sb_op op = draw_operator(type);
    size_t shape[SB_MAX_DIMS], out_shape[SB_MAX_DIMS], length = 1;
    int ndim = draw_shape(shape, 0, draw_size_for(op)), out_dims = 0;
    sb_axes all_axes = SB_AXIS(ndim) - 1, axes = random_bits() & all_axes;
    if (axes == 0 && ndim > 0 && !one_in(8)) axes = SB_AXIS(random_below((size_t)ndim));
    bool keep_dims = one_in(2);
    for (int d = 0; d < ndim; d++) {
        if (axes >> d & 1) length *= shape[d];
        if (keep_dims || !(axes >> d & 1)) out_shape[out_dims++] = axes >> d & 1 ? 1 : shape[d];
    }
    if (length == 0 && (op == SB_ARGMIN || op == SB_ARGMAX)) op = SB_SUM;
    trial t = trial_of("reduction", op, type, length, ndim == 1 && axes == 1);
    t.call = reduce, t.axes = axes == all_axes && one_in(2) ? SB_ALL_AXES : axes;
    lines all = lines_along(ndim, shape, axes);
    if (!t.plain && one_in(3)) trial_add_mask(&t, all.count * length);
    lines_fill(&t, all, ndim, shape);
    trial_add(&t, OUT, t.q.result, out_dims, out_shape);
    lines_reduce(&t, all);
    trial_run(&t);
}

static sb_status reduce_segments(const trial *t, const arguments *a) {
    const sb_view *x = a->view[X], *y = a->view[Y], *cuts = a->view[OFFSETS], *out = a->view[OUT];
#define PLAIN(name, T, id, ...)    \
    if (t->plain && x->type == id) \
        return sb_segment_sum_##name(x->data, x->shape[0], cuts->data, out->data, out->shape[0]);
    SB_TYPES(PLAIN)
#undef PLAIN
    return y ? sb_reduce_segments_dot(test_queue(), x, y, cuts, out, &a->options)
             : sb_reduce_segments(test_queue(), t->q.op, x, cuts, out, &a->options);
}

void segments_case(void) {
    sb_type type = draw_type();
    sb_op op = draw_operator(type);
    size_t n = draw_size_for(op);
    trial t = trial_of("segments", op, type, n, op == SB_SUM);
    t.call = reduce_segments;
    int64_t *offsets = NEW(int64_t, n + 1);
    size_t count = segments_fill(offsets, n, ONE_OF(size_t, 3, 9, 40, 300, n + 1), one_in(3));
    if (count > 1 && one_in(3)) offsets++, count -= 1 + random_below(2);
    uint64_t *cuts =
        trial_add(&t, OFFSETS, t.plain ? SB_I64 : ONE_OF(sb_type, SB_I32, SB_U32, SB_I64, SB_U64),
                  1, &(size_t){count + 1});
    for (size_t j = 0; j <= count; j++)
        cuts[j] = (uint64_t)offsets[j];
    trial_store(&t, OFFSETS);
    lines all = {count, cuts, lines_along(1, &n, 1).index};
    if (!t.plain && one_in(4)) trial_add_mask(&t, n);
    lines_fill(&t, all, 1, &n);
    trial_add(&t, OUT, t.q.result, 1, &count);
    lines_reduce(&t, all);
    trial_run(&t);
}

static sb_status scan(const trial *t, const arguments *a) {
    const sb_view *x = a->view[X], *out = a->view[OUT];
#define PLAIN(name, T, id, ...) \
    if (t->plain && x->type == id) return sb_cumsum_##name(x->data, out->data, x->shape[0]), SB_OK;
    SB_TYPES(PLAIN)
#undef PLAIN
    return sb_prefix_sum(test_queue(), (sb_prefix_kind)t->variant, x, __builtin_ctzll(t->axes), out,
                         &a->options);
}

void scan_case(void) {
    size_t shape[SB_MAX_DIMS];
    int ndim = draw_shape(shape, 1, draw_size());
    trial t = trial_of("prefix sums", SB_SUM, draw_type(), 0, ndim == 1);
    t.call = scan, t.axes = SB_AXIS(random_below((size_t)ndim));
    t.variant = t.plain || one_in(2) ? SB_INCLUSIVE : SB_EXCLUSIVE;
    t.in_place = t.q.input == t.q.result && one_in(4);
    lines all = lines_along(ndim, shape, t.axes);
    if (!t.plain && one_in(4)) trial_add_mask(&t, all.start[all.count]);
    lines_fill(&t, all, ndim, shape);
    trial_add(&t, OUT, t.q.result, ndim, shape);
    lines_scan(&t, all, (sb_prefix_kind)t.variant);
    trial_run(&t);
}
