#include "gpu/keyed.h"

#include "gpu/layout.h"
#include "gpu/scratch.h"

size_t sb_keyed_whole_bins = 1 << 15;

enum { ROW_BYTES = 8 * WIDE_WORDS, SAMPLE_TERMS = 512, MOST_REPLICAS = 32, ITEM_TERMS = 8 };

static size_t buffer_bytes(keyed_shape shape) {
    return 8 * (KEYED_HEAD_WORDS + shape.count * (KEYED_BIN_WORDS + shape.whole * WIDE_WORDS));
}

static sb_status allocate(sb_device *device, size_t bytes, void **handle) {
    if (bytes > device->info.largest_array) return device_is_full(device, bytes);
    return device->driver->allocate(device, bytes, handle);
}

static sb_status zero(sb_queue *queue, void *handle, size_t bytes) {
    return queue->device->driver->set_bytes(queue, (sb_place){handle, 0}, 0, bytes);
}

static sb_status describe(const sb_device *device, size_t count, sb_gpu_bins *bins) {
    *bins = (sb_gpu_bins){.shape = {count, .whole = count <= sb_keyed_whole_bins}, .empty = true};
    if (count < UINT32_MAX) return SB_OK;
    return FAIL(SB_ERR_MEMORY, "%s has no room for %zu bins", device->info.name, count);
}

sb_status sb_gpu_bins_new(sb_device *device, size_t count, sb_gpu_bins *bins) {
    TRY(device_check(device));
    TRY(describe(device, count, bins));
    return allocate(device, buffer_bytes(bins->shape), &bins->buffer);
}

sb_status sb_gpu_bins_in_scratch(sb_queue *queue, size_t count, sb_gpu_bins *bins) {
    TRY(describe(queue->device, count, bins));
    bins->passing = true;
    return sb_gpu_scratch(queue, SCRATCH_PARTIALS, buffer_bytes(bins->shape), &bins->buffer);
}

void sb_gpu_bins_free(sb_device *device, const sb_gpu_bins *bins) {
    device->driver->release(device, bins->buffer, false);
    if (bins->pool) device->driver->release(device, bins->pool, false);
}

static sb_status set_up(sb_queue *queue, sb_gpu_bins *bins) {
    if (!bins->zeroed) TRY(zero(queue, bins->buffer, buffer_bytes(bins->shape)));
    bins->zeroed = true;
    return SB_OK;
}

static sb_status read_head(sb_queue *queue, sb_gpu_bins *bins, keyed_head *head) {
    TRY(set_up(queue, bins));
    return sb_gpu_read(queue, head, (sb_place){bins->buffer, 0}, sizeof *head);
}

static sb_status enlarge_pool(sb_queue *queue, sb_gpu_bins *bins, size_t rows) {
    sb_device *device = queue->device;
    void *pool;
    TRY(bins->passing ? sb_gpu_scratch(queue, SCRATCH_Z, rows * ROW_BYTES, &pool)
                      : allocate(device, rows * ROW_BYTES, &pool));
    sb_status status = zero(queue, pool, rows * ROW_BYTES);
    if (status == SB_OK && bins->pool) {
        status = device->driver->copy(queue, (sb_place){pool, 0}, (sb_place){bins->pool, 0},
                                      bins->shape.rows * ROW_BYTES);
    }
    void *spare = status == SB_OK ? bins->pool : pool;
    if (spare && !bins->passing) device->driver->release(device, spare, false);
    if (status == SB_OK) bins->pool = pool, bins->shape.rows = rows;
    return status;
}

/* After a pass that claims rows. */
static sb_status honour_claims(sb_queue *queue, sb_gpu_bins *bins) {
    keyed_head head;
    TRY(read_head(queue, bins, &head));
    if (head.widened <= bins->shape.rows) return SB_OK;
    return enlarge_pool(queue, bins,
                        max_size(head.widened, min_size(2 * bins->shape.rows, bins->shape.count)));
}

static keyed_matrix matrix_of(sb_keyed_matrix m) {
    return (keyed_matrix){(int64_t)(m.at.offset / type_size(m.type)), m.row, m.column, m.type,
                          m.swap};
}

static bool has_gaps(const sb_keyed_plan *p) {
    return p->masked || p->skip_nan;
}

static bool is_plain(const sb_device *device, const sb_keyed_plan *p) {
    return p->n >= sb_gpu_many_terms && p->width == 1 &&
           (device->traits.like_cpu || !has_gaps(p)) && type_size(p->x.type) >= 4 &&
           type_is_signed(p->key.type) && !p->x.swap && !p->key.swap;
}

static sb_recipe recipe_for(const sb_device *device, const sb_keyed_plan *p, uint32_t role) {
    return role != KEYS_AIM && is_plain(device, p)
               ? keyed_add_recipe(device, p->x.type, TYPE_SIZE(p->key.type), has_gaps(p))
               : keyed_add_recipe(device, 0, 0, false);
}

static uint32_t replicas_for(const sb_device *device, size_t count) {
    uint32_t replicas = device->traits.like_cpu ? 1 : MOST_REPLICAS;
    while (replicas * count > (size_t)keyed_room(device) * USUAL_CELLS)
        replicas /= 2;
    return replicas;
}

/* How many items keyed_own should have, or 0. It pays on a CPU where a group has no room for every
 * row. But each of them reads every term, so many cores repay atomics unless that is quick. */
static size_t owners_for(const sb_device *device, const sb_gpu_bins *bins, const sb_keyed_plan *p) {
    enum { FEW_CORES = 8, MOST_OWNERS = 16 };
    if (!device->traits.like_cpu || p->n * p->width < sb_gpu_many_terms ||
        bins->shape.count <= (size_t)keyed_room(device) * USUAL_ROWS ||
        (device->info.units > FEW_CORES && !is_plain(device, p)))
        return 0;
    return power_of_two_within(min_size(device->info.units, MOST_OWNERS));
}

/* The distance between the terms that choose the scale. A CPU reads them one after another, so
 * there they are only a small part of a short input. */
static size_t sample_step(const sb_device *device, size_t terms) {
    enum { SMALLEST_SAMPLE = 32, CPU_STEP = 17 };
    const size_t least = device->traits.like_cpu ? min_size(terms / SMALLEST_SAMPLE, CPU_STEP) : 1;
    return max_size(terms / SAMPLE_TERMS, least) | 1;
}

static sb_status pass_over(sb_queue *queue, const sb_gpu_bins *bins, const sb_keyed_plan *plan,
                           uint32_t pass, uint32_t role, unsigned report) {
    const size_t terms = plan->n * plan->width;
    const size_t every = role == KEYS_AIM ? sample_step(queue->device, terms) : 1;
    keyed_add_params p = {.shape = bins->shape,
                          .x = matrix_of(plan->x),
                          .key = matrix_of(plan->key),
                          .terms = divide_up(terms, every),
                          .every = every,
                          .width = plan->width,
                          .keys = plan->keys,
                          .mask_offset = plan->mask.at.offset,
                          .masked = plan->masked,
                          .mask_twist = plan->mask.twist,
                          .skip_nan = plan->skip_nan,
                          .pass = pass,
                          .role = role,
                          .report = report,
                          .replicas = replicas_for(queue->device, bins->shape.count)};
    sb_launch launch = {.buffers = 6,
                        .buffer = {bins->buffer, bins->pool, plan->x.at.handle, plan->key.at.handle,
                                   plan->mask.at.handle},
                        .params = &p,
                        .params_bytes = sizeof p};
    TRY(gpu_control_of(queue, &launch.buffer[5]));
    sb_recipe recipe = recipe_for(queue->device, plan, role);
    const size_t owners = role == KEYS_AIM ? 0 : owners_for(queue->device, bins, plan);
    if (!owners || p.replicas) {
        p.takes = owners ? TAKES_USUAL : TAKES_ALL;
        TRY(sb_gpu_spread(queue, &recipe, role == KEYS_AIM ? 1 : divide_up(terms, ITEM_TERMS),
                          (size_t)16 * ITEM_TERMS, launch));
    }
    if (!owners) return SB_OK;
    p.takes = p.replicas ? TAKES_SPREAD : TAKES_ALL;
    recipe.name = "keyed_own";
    return sb_gpu_spread(queue, &recipe, owners, SIZE_MAX, launch);
}

/* Nothing is lost if a passing table is spoiled, so ordinary terms are read only once. */
static sb_status add_hopefully(sb_queue *queue, sb_gpu_bins *bins, const sb_keyed_plan *plan) {
    if (bins->shape.whole) return pass_over(queue, bins, plan, PASS_ADD, KEYS_SPOIL, 0);
    TRY(pass_over(queue, bins, plan, PASS_NEAR | PASS_CLAIM, KEYS_SPOIL, 0));
    TRY(honour_claims(queue, bins));
    return bins->pool ? pass_over(queue, bins, plan, PASS_FAR, KEYS_SPOIL, 0) : SB_OK;
}

static sb_status add_carefully(sb_queue *queue, sb_gpu_bins *bins, const sb_keyed_plan *plan,
                               unsigned report) {
    sb_place bad = {NULL, offsetof(gpu_control, bad_index)};
    TRY(gpu_control_of(queue, &bad.handle));
    TRY(queue->device->driver->set_bytes(queue, bad, 0, sizeof(uint32_t)));
    queue->may_fault[report] = true;
    TRY(pass_over(queue, bins, plan, bins->shape.whole ? 0 : PASS_CLAIM, KEYS_CHECK, report));
    if (!bins->shape.whole) TRY(honour_claims(queue, bins));
    return pass_over(queue, bins, plan, PASS_ADD, KEYS_CHECKED, report);
}

sb_status sb_gpu_bins_add(sb_queue *queue, sb_gpu_bins *bins, const sb_keyed_plan *plan,
                          unsigned report) {
    if (plan->n * plan->width == 0) return SB_OK;
    TRY(set_up(queue, bins));
    if (bins->empty) TRY(pass_over(queue, bins, plan, 0, KEYS_AIM, 0));
    bins->empty = false;
    return bins->passing ? add_hopefully(queue, bins, plan)
                         : add_carefully(queue, bins, plan, report);
}

/* `other` is the table itself, except in a merge. */
static sb_status visit(sb_queue *queue, sb_gpu_bins *bins, sb_gpu_bins *other, void *data,
                       keyed_table_params p) {
    TRY(set_up(queue, bins));
    if (bins->shape.count == 0) data = NULL; /* an empty view may point anywhere */
    p.shape = bins->shape, p.other = other->shape, p.report = REPORT_LATER;
    sb_launch launch = {.buffers = 6,
                        .buffer = {bins->buffer, bins->pool, other->buffer, other->pool, data},
                        .params = &p,
                        .params_bytes = sizeof p};
    TRY(gpu_control_of(queue, &launch.buffer[5]));
    queue->may_fault[REPORT_LATER] = true;
    return sb_gpu_spread(queue, &(sb_recipe){.name = "keyed_table"}, max_size(1, p.other.count), 64,
                         launch);
}

static sb_status visit_to_add(sb_queue *queue, sb_gpu_bins *bins, sb_gpu_bins *other, void *data,
                              keyed_table_params p) {
    bins->empty = false;
    p.pass = PASS_CLAIM;
    if (!bins->shape.whole) TRY(visit(queue, bins, other, data, p));
    if (!bins->shape.whole) TRY(honour_claims(queue, bins));
    p.pass = PASS_ADD;
    return visit(queue, bins, other, data, p);
}

sb_status sb_gpu_bins_clear(sb_queue *queue, sb_gpu_bins *bins) {
    if (!bins->empty)
        TRY(visit(queue, bins, bins, NULL, (keyed_table_params){.action = TABLE_CLEAR}));
    bins->empty = true;
    return SB_OK;
}

sb_status sb_gpu_bins_merge(sb_queue *queue, sb_gpu_bins *bins, sb_gpu_bins *other) {
    if (other->empty) return SB_OK;
    TRY(set_up(queue, bins));
    if (bins->empty) {
        TRY(queue->device->driver->copy(queue, (sb_place){bins->buffer, offsetof(keyed_head, aim)},
                                        (sb_place){other->buffer, offsetof(keyed_head, aim)},
                                        sizeof(int32_t)));
    }
    return visit_to_add(queue, bins, other, NULL, (keyed_table_params){.action = TABLE_MERGE});
}

sb_status sb_gpu_bins_round(sb_queue *queue, sb_gpu_bins *bins, sb_keyed_matrix out, size_t width) {
    return visit(
        queue, bins, bins, out.at.handle,
        (keyed_table_params){.action = TABLE_ROUND, .data = matrix_of(out), .width = width});
}

static keyed_table_params words_params(uint32_t action, sb_place words, bin_format format) {
    return (keyed_table_params){
        .action = action, .data.first = (int64_t)(words.offset / 8), .format = format};
}

sb_status sb_gpu_bins_export(sb_queue *queue, sb_gpu_bins *bins, sb_place words,
                             bin_format format) {
    return visit(queue, bins, bins, words.handle, words_params(TABLE_EXPORT, words, format));
}

sb_status sb_gpu_bins_import(sb_queue *queue, sb_gpu_bins *bins, sb_place words, bin_format format,
                             int scale) {
    uint32_t action = format.digits ? TABLE_AIM : TABLE_CLEAR;
    TRY(visit(queue, bins, bins, NULL, (keyed_table_params){.action = action, .scale = scale}));
    return visit_to_add(queue, bins, bins, words.handle, words_params(TABLE_IMPORT, words, format));
}

sb_status sb_gpu_bins_check(sb_queue *queue, sb_gpu_bins *bins) {
    keyed_head head;
    TRY(read_head(queue, bins, &head));
    return sb_explain_faults(head.faults);
}

sb_status sb_gpu_bins_span(sb_queue *queue, sb_gpu_bins *bins, bin_span *span) {
    keyed_head head;
    TRY(sb_gpu_bins_check(queue, bins));
    TRY(queue->device->driver->set_bytes(
        queue, (sb_place){bins->buffer, offsetof(keyed_head, span)}, 0xff, sizeof head.span));
    TRY(visit(queue, bins, bins, NULL, (keyed_table_params){.action = TABLE_SPAN}));
    TRY(read_head(queue, bins, &head));
    *span = head.span[0] == UINT32_MAX
                ? span_of_nothing()
                : (bin_span){(int)head.span[0] - SPAN_BIAS, SPAN_BIAS - (int)head.span[1], 0};
    span->specials = head.span[2] == 0;
    return SB_OK;
}

/* Only a passing table can have lost terms, so the merge is not refused. */
static sb_status make_whole(sb_queue *queue, sb_gpu_bins *bins) {
    sb_gpu_bins whole = {.shape = {bins->shape.count, .whole = true}, .empty = true};
    TRY(allocate(queue->device, buffer_bytes(whole.shape), &whole.buffer));
    sb_status status = sb_gpu_bins_merge(queue, &whole, bins);
    sb_gpu_bins_free(queue->device, status == SB_OK ? bins : &whole);
    if (status == SB_OK) *bins = whole;
    return status;
}

sb_status sb_gpu_bins_lend(sb_queue *queue, sb_gpu_bins *bins, void **buffer, uint64_t *count) {
    if (!bins->shape.whole) TRY(make_whole(queue, bins));
    TRY(set_up(queue, bins));
    bins->empty = false;
    *buffer = bins->buffer, *count = bins->shape.count;
    return SB_OK;
}
