/* Keyed sums in one call, and the checks and staging that tables use too. */
#include "ops/bins.h"

#include "ops/operators.h"
#include "ops/plan.h"
#include "samebits/front_end.h"

sb_keyed_matrix sb_keyed_matrix_of(const sb_view *view, sb_place at, size_t width) {
    /* The stride of an axis that is never stepped along has not been checked. */
    ptrdiff_t outer = view->shape[0] > 1 ? view->strides[0] : 1;
    sb_keyed_matrix m = {at, view->type, view->byte_swapped, outer, 1};
    if (view->ndim == 1) m.column = outer, m.row = (ptrdiff_t)((size_t)outer * width);
    if (view->ndim == 2 && width > 1) m.column = view->strides[1];
    return m;
}

static size_t width_of(const sb_view *view) {
    return view->ndim == 2 ? view->shape[1] : 1;
}

static sb_status check_matrix(const sb_view *view, const char *name) {
    if (view->ndim == 1 || view->ndim == 2) return SB_OK;
    return FAIL(SB_ERR_ARGUMENT, "%s has %d dimensions; it needs 1 or 2", name, view->ndim);
}

static sb_status check_shapes(const sb_view *x, const sb_view *key, size_t width) {
    TRY(check_matrix(x, "x"));
    if (type_is_float(key->type) || type_size(key->type) < 4) {
        return FAIL(SB_ERR_ARGUMENT, "keys are integers of 32 or 64 bits, not %s",
                    sb_type_name(key->type));
    }
    if (key->ndim != 1 || key->shape[0] != x->shape[0])
        return FAIL(SB_ERR_ARGUMENT, "key must be a vector of length %zu, to match x", x->shape[0]);
    if (width_of(x) == width) return SB_OK;
    return FAIL(SB_ERR_ARGUMENT, "x has %zu values for each key; it needs %zu", width_of(x), width);
}

sb_status sb_keyed_terms_check(const sb_queue *queue, const sb_view *x, const sb_view *key,
                               const sb_reduce_options *options, size_t keys, size_t width,
                               sb_keyed_terms *terms) {
    const sb_bits *mask = options ? options->mask : NULL;
    sb_inputs in;
    TRY(sb_inputs_check(queue, x, NULL, false, mask, &in));
    TRY(sb_view_check(queue, key, "key", &terms->key_at));
    TRY(check_shapes(x, key, width));
    if (options && options->initial)
        return FAIL(SB_ERR_ARGUMENT, "a keyed sum takes no initial value");
    terms->x = x, terms->key = key, terms->x_at = in.x, terms->mask_at = in.mask;
    terms->plan =
        (sb_keyed_plan){.x = sb_keyed_matrix_of(x, in.x.at, width),
                        .key = sb_keyed_matrix_of(key, terms->key_at.at, 1),
                        .n = x->shape[0],
                        .width = width,
                        .keys = keys,
                        .masked = mask != NULL,
                        .skip_nan = options && options->skip_nan && type_is_float(x->type)};
    if (mask) terms->plan.mask = in.field;
    terms->waits = is_in_host_memory(&in.x) || is_in_host_memory(&terms->key_at) ||
                   is_in_host_memory(&in.mask);
    return SB_OK;
}

sb_status sb_keyed_add_on_device(sb_queue *queue, sb_gpu_bins *bins, const sb_keyed_terms *terms) {
    sb_keyed_plan plan = terms->plan;
    sb_placed x = {*terms->x, terms->x_at}, key = {*terms->key, terms->key_at};
    sb_placed mask = {sb_view_vector(NULL, SB_U8, terms->mask_at.high - terms->mask_at.low),
                      terms->mask_at};
    TRY(sb_stage(queue, SCRATCH_X, &x));
    TRY(sb_stage(queue, SCRATCH_Y, &key));
    TRY(sb_stage(queue, SCRATCH_MASK, &mask));
    plan.x = sb_keyed_matrix_of(&x.view, x.where.at, plan.width);
    plan.key = sb_keyed_matrix_of(&key.view, key.where.at, 1);
    plan.mask.at = mask.where.at;
    return sb_gpu_bins_add(queue, bins, &plan, sb_call_report(terms->waits));
}

sb_status sb_keyed_round_on_device(sb_queue *queue, sb_gpu_bins *bins, const sb_placed *out,
                                   size_t width) {
    sb_placed made = *out;
    bool to_host = is_in_host_memory(&out->where);
    if (to_host) TRY(sb_gpu_bins_check(queue, bins));
    if (to_host) TRY(sb_stand_in(queue, SCRATCH_OUT, &out->view, &made));
    TRY(sb_gpu_bins_round(queue, bins, sb_keyed_matrix_of(&made.view, made.where.at, width),
                          width));
    return to_host ? sb_transfer(queue, out, &made) : SB_OK;
}

static sb_status sum_on_device(sb_queue *queue, const sb_keyed_terms *terms, const sb_placed *out) {
    sb_gpu_bins bins;
    TRY(sb_gpu_bins_in_scratch(queue, view_elements(&out->view), &bins));
    TRY(sb_keyed_add_on_device(queue, &bins, terms));
    /* A call that waits reports its own bad keys. */
    if (terms->waits && !is_in_host_memory(&out->where)) TRY(sb_gpu_bins_check(queue, &bins));
    return sb_keyed_round_on_device(queue, &bins, out, terms->plan.width);
}

INLINE sb_status reduce_by_key(sb_queue *queue, const sb_view *x, const sb_view *key,
                               const sb_view *out, const sb_reduce_options *options, size_t *used) {
    sb_keyed_terms terms;
    sb_operand to;
    TRY(sb_output_check(queue, out, "out", &to));
    TRY(check_matrix(out, "out"));
    TRY(sb_keyed_terms_check(queue, x, key, options, out->shape[0], width_of(out), &terms));
    TRY(sb_job_check(&(sb_job){.op = SB_SUM, .input = x->type, .result = out->type}));
    const sb_keyed_matrix sums = sb_keyed_matrix_of(out, to.at, width_of(out));
    if (on_cpu(queue)) return sb_cpu_keyed_sum(&terms.plan, &sums, used);
    TRY(queue_lock(queue));
    return sb_call_end(queue, sum_on_device(queue, &terms, &(sb_placed){*out, to}),
                       terms.waits || is_in_host_memory(&to));
}

sb_status sb_reduce_by_key(sb_queue *queue, const sb_view *x, const sb_view *key,
                           const sb_view *out, const sb_reduce_options *options) {
    return reduce_by_key(queue, x, key, out, options, NULL);
}

sb_status sb_reduce_by_key_and_measure(const sb_view *x, const sb_view *key, const sb_view *out,
                                       size_t *used) {
    NEED(used);
    *used = 0;
    return reduce_by_key(NULL, x, key, out, NULL, used);
}

static NOINLINE sb_status scatter_views(const sb_keyed_plan *p, const sb_keyed_matrix *bins) {
    sb_view x, key, out;
    view_set_vector(&x, p->x.at.handle, p->x.type, p->n);
    view_set_vector(&key, p->key.at.handle, p->key.type, p->n);
    view_set_vector(&out, bins->at.handle, bins->type, p->keys);
    return sb_reduce_by_key(NULL, &x, &key, &out, NULL);
}

INLINE sb_keyed_matrix vector_at(const void *data, sb_type type) {
    return (sb_keyed_matrix){{(void *)data, 0}, type, false, 1, 1};
}

/* Making views and checking them would take longer than a few terms do. */
static sb_status scatter_sum(const void *x, sb_type type, const void *key, sb_type key_type,
                             size_t n, void *bins, size_t nbins) {
    enum { FEW = 1024 };
    sb_keyed_plan plan;
    plan.x = vector_at(x, type), plan.key = vector_at(key, key_type);
    plan.n = n, plan.width = 1, plan.keys = nbins, plan.masked = plan.skip_nan = false;
    plan.mask.twist = 0;
    const sb_keyed_matrix out = vector_at(bins, sb_op_result_type(SB_SUM, type));
    if (x && key && bins && n <= FEW && nbins <= UINT32_MAX && sb_keyed_sum_short(&plan, &out))
        return SB_OK;
    return scatter_views(&plan, &out);
}

#define DEFINE_FOR_KEY(name, T, id, Total, Key, key_type)                             \
    sb_status name(const T *x, const Key *key, size_t n, Total *bins, size_t nbins) { \
        return scatter_sum(x, id, key, key_type, n, bins, nbins);                     \
    }
#define DEFINE(t, T, id, Total, ...)                                  \
    DEFINE_FOR_KEY(sb_scatter_sum_##t, T, id, Total, int64_t, SB_I64) \
    DEFINE_FOR_KEY(sb_scatter_sum_k32_##t, T, id, Total, int32_t, SB_I32)
SB_TYPES(DEFINE)
