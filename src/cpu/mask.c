#include "cpu/mask.h"

#include "arith/outcome.h"
#include "cpu/bit_kernels.h"
#include "cpu/isa.h"

/* What every other value beats, or equals. */
INLINE uint64_t worst_value(sb_op op, sb_type type) {
    return fold_identity(OP_MERGE(op), type);
}

INLINE uint64_t one_of(sb_type type) {
    return type == SB_F64 ? F64_ONE : type == SB_F32 ? UINT32_C(0x3f800000) : 1;
}

uint64_t sb_mask_filler(const sb_job *job) {
    if (op_is_extremum(job->op))
        return job->skip_nan ? format_of(job->input).nan : worst_value(job->op, job->input);
    if (op_is_moment(job->op) && type_is_float(job->input)) return format_of(job->input).nan;
    const uint64_t identity = MERGE_IDENTITY(OP_MERGE(job->op));
    if (identity) return identity == 1 ? one_of(job->input) : identity;
    return type_is_float(job->input) ? format_of(job->input).sign : 0;
}

bool sb_mask_needs_counts(const sb_job *job) {
    if (op_is_extremum(job->op)) return op_is_arg(job->op) != job->skip_nan;
    return type_is_float(job->result) && job->op != SB_PROD;
}

void sb_mask_count(double *present, const sb_tile_room *room, const sb_pass *pass,
                   const sb_tile *tile) {
    const sb_mask_kernels *k = cpu_kernels()->mask;
    pass->columns ? k->count_columns(present, room->bitmap, tile->length, tile->count)
                  : k->count_rows(present, room->bitmap, tile->count, tile->length);
}

/* ---- Indices ---- */

/* `first` is the bit of a result's first term. */
INLINE bool index_is_present(const sb_plan *plan, const sb_field *mask, ptrdiff_t first,
                             int64_t index) {
    if (plan->reduced_dims == 1)
        return field_bit(mask, (size_t)(first + index * plan_inner(plan)->mask));
    for (const sb_dim *dim = plan->reduced; dim <= plan_inner(plan); dim++)
        first += index / dim->out % (ptrdiff_t)dim->n * dim->mask;
    return field_bit(mask, (size_t)first);
}

/* A filler wins only if every term that is present equals it. Then the first of those is right. */
static void correct_indices(const sb_plan *plan, sb_panel *panel, sb_dim origin, size_t count) {
    const sb_field mask = mask_of(plan);
    for (size_t j = 0; j < count; j++) {
        ptrdiff_t first = plan->first.mask + origin.mask + (ptrdiff_t)j * plan_lane(plan)->mask;
        int64_t index = panel->arg.index[j];
        bool empty = panel->present[j] == 0;
        while (UNLIKELY(!(empty | index_is_present(plan, &mask, first, index))))
            index++;
        panel->arg.index[j] = index | -(int64_t)empty;
    }
}

/* ---- Floats ---- */

static void correct_empty(const sb_job *job, const double *present, size_t count, void *out) {
    float_format f = format_of(job->result);
    uint64_t bits = job->op == SB_MEAN ? f.nan : 0;
    if (op_is_extremum(job->op)) bits = worst_value(job->op, job->result);
    if (job->has_initial) bits = number_of(job->result, job->initial).nan ? f.nan : job->initial;
    cpu_kernels()->mask->overwrite_empty(out, type_size(job->result), present, count, bits);
}

size_t sb_mask_finish(const sb_pass *pass, sb_panel *panel, sb_dim origin, size_t count, void *out,
                      uint16_t *undecided) {
    bool indexed = op_is_arg(pass->job.op);
    if (indexed) correct_indices(pass->plan, panel, origin, count);
    sb_job job = pass->job;
    if (pass->sifted) job.length = (size_t)panel->present[0];
    size_t left = pass->reducer->finish(panel, &job, count, out, undecided);
    if (!indexed && !op_is_moment(pass->job.op))
        correct_empty(&pass->job, panel->present, count, out);
    return left;
}

/* A dot of nothing but zeros would make a short sum give up on its neighbours too. So an empty
 * result, which will be overwritten, gets one product that is not zero. */
INLINE void plant_ones(sb_tile_room *room, sb_type type, const sb_tile *tile) {
    for (size_t j = 0, size = type_size(type); j < tile->count; j++) {
        size_t spare = ROOM_BYTES / size, keep = -(size_t)(tile->present[j] != 0);
        size_t at = (spare & keep) | (j * (size_t)tile->stride & ~keep);
        element_store(room->x.bytes, at, size, one_of(type));
        element_store(room->y.bytes, at, size, one_of(type));
    }
}

size_t sb_mask_at_once(const sb_pass *pass, sb_dim origin, size_t count, void *out,
                       uint16_t *undecided) {
    const sb_job *job = &pass->job;
    sb_tile_room room;
    double present[LANES_ROOM];
    room.exact = true;
    sb_tile tile = sb_copy_tile(&room, pass, origin, count, 0, job->length);
    if (job->has_initial) {
        sb_job longer = *job;
        longer.has_initial = false, longer.length++;
        sb_append_initial(&room, job, &tile);
        return pass->reducer->at_once(&longer, &tile, out, undecided);
    }
    if (!pass->counted) return pass->reducer->at_once(job, &tile, out, undecided);
    memset(present, 0, (count + LANES_ROOM - LANES_WIDTH) * sizeof *present);
    sb_mask_count(present, &room, pass, &tile);
    tile.present = present;
    if (tile.y)
        job->input == SB_F32 ? plant_ones(&room, SB_F32, &tile) : plant_ones(&room, SB_F64, &tile);
    size_t left = pass->reducer->at_once(job, &tile, out, undecided);
    if (!op_is_moment(job->op)) correct_empty(job, present, count, out);
    return left;
}
