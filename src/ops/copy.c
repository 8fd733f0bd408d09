/* The public calls that copy and fill. */
#include "cpu/copy.h"

#include "base/error.h"
#include "gpu/copy.h"
#include "ops/plan.h"
#include "ops/run.h"
#include "ops/transfer.h"

/* False, with nothing done, unless it is a short vector that goes to a dense one as it is. */
static bool copy_short_vector(const sb_view *to, const sb_view *from) {
    view_run out, in;
    if (!is_dense_vector(to, &out) || out.n > LONGEST_COPIED_RUN || !view_is_run(from, &in) ||
        from->ndim != 1 || in.n != out.n || from->type != to->type ||
        runs_overlap(to, out, from, in))
        return false;
    sb_pack(to->data, 0, from->data, 1, 0, in.n, (ptrdiff_t)in.step,
            (sb_packing){.type = from->type});
    return true;
}

sb_status sb_copy(sb_queue *queue, const sb_view *to, const sb_view *from) {
    if (on_cpu(queue) && copy_short_vector(to, from)) return SB_OK;
    sb_placed destination, source;
    TRY(sb_output_check(queue, to, "the destination", &destination.where));
    TRY(sb_view_check(queue, from, "the source", &source.where));
    TRY(sb_check_shapes(to, "the destination", from, "the source"));
    if (to->type != from->type && !(type_is_float(to->type) && type_is_float(from->type))) {
        return FAIL(SB_ERR_ARGUMENT, "a copy converts only between f32 and f64, not %s to %s",
                    sb_type_name(from->type), sb_type_name(to->type));
    }
    destination.view = *to;
    source.view = *from;
    if (on_cpu(queue)) return sb_transfer_on_host(&destination, &source);
    bool on_device = destination.where.on_device || source.where.on_device;
    TRY(queue_lock(queue));
    if (on_device) return sb_call_end(queue, sb_transfer(queue, &destination, &source), false);
    TRY(sb_call_end(queue, SB_OK, true));
    return sb_transfer_on_host(&destination, &source);
}

sb_status sb_fill(sb_queue *queue, const sb_view *to, const void *value) {
    sb_operand where;
    TRY(sb_output_check(queue, to, "the destination", &where));
    NEED(value);
    uint64_t bits = element_bits(to->type, value), element;
    sb_move move;
    if (!sb_plan_move(&move, to, NULL)) return SB_OK;
    if (!on_cpu(queue)) {
        TRY(queue_lock(queue));
        if (where.on_device)
            return sb_call_end(queue, sb_gpu_fill(queue, &move, where.at, bits), false);
        TRY(sb_call_end(queue, SB_OK, true));
    }
    element_store(&element, 0, type_size(to->type), bits);
    sb_cpu_copy(&move, where.at.handle, &element);
    return SB_OK;
}

sb_status sb_array_upload(sb_queue *queue, sb_array *array, const void *host, sb_type type) {
    NEED(array);
    sb_view to = sb_array_view(array), from = sb_view_vector(host, type, array->length);
    return sb_copy(queue, &to, &from);
}

sb_status sb_array_download(sb_queue *queue, sb_array *array, void *host, sb_type type) {
    NEED(array);
    sb_view to = sb_view_vector(host, type, array->length), from = sb_array_view(array);
    return sb_copy(queue, &to, &from);
}

sb_status sb_array_copy(sb_queue *queue, sb_array *to, sb_array *from) {
    NEED(to);
    NEED(from);
    sb_view destination = sb_array_view(to), source = sb_array_view(from);
    return sb_copy(queue, &destination, &source);
}

sb_status sb_array_fill(sb_queue *queue, sb_array *array, const void *value) {
    NEED(array);
    sb_view to = sb_array_view(array);
    return sb_fill(queue, &to, value);
}

sb_status sb_array_zero(sb_queue *queue, sb_array *array) {
    return sb_array_fill(queue, array, &(uint64_t){0});
}
