/* Sums and means of fewer than 2^31 integers, as floats or doubles. Terms of up to 32 bits add up
 * without wrapping. For those of 64, the wrapped sum and the sum of the upper halves fix the exact
 * one. */
#include "cpu/kernels/fold.h"
#include "cpu/kernels/results.h"

enum { UPPER = FOLD_WIDTH / 2, PART_ELEMENTS = 2048 };

/* Signed terms are first raised by 2^63. */
#define FOLD upper_halves
#define T uint64_t
#define ACC uint64_t
#define STATE_AT UPPER
#define IDENTITY 0
#define COMBINE(a, b) ((a) + (b))
#define PARAMS uint64_t
#define PARAMS_OF(job) ((job)->input == SB_I64 ? F64_SIGN : 0)
#define TERM(k, x, y) (((x) ^ (k)) >> 32)
#define INITIAL(k, job) 0
#define RESULT(k, a) (a)
#include "cpu/kernels/fold.inc"

static void start(sb_panel *panel, const sb_job *job, size_t count) {
    (void)job;
    for (size_t j = 0; j < count; j += FLOAT_LANES + 4) {
        memset(panel->u64 + j, 0, (FLOAT_LANES + 4) * sizeof *panel->u64);
        memset(panel->u64 + UPPER + j, 0, (FLOAT_LANES + 4) * sizeof *panel->u64);
    }
}

/* At least LANES rows of 64-bit terms, a lane each. The last group of rows, and the last pair of
 * terms, may overlap the one before. */
static void add_rows(sb_panel *panel, sb_tile t, uint64_t raise) {
    const size_t last = t.count - LANES;
    const vu last_wrapped = vu_load(panel->u64 + last),
             last_upper = vu_load(panel->u64 + UPPER + last);
    for (size_t next = 0; next < t.count; next += LANES) {
        const size_t j = min_size(next, last);
        const uint64_t *x = (const uint64_t *)t.x + (ptrdiff_t)j * t.stride;
        vu wrapped = j == last ? last_wrapped : vu_load(panel->u64 + j);
        vu upper = j == last ? last_upper : vu_load(panel->u64 + UPPER + j);
        prefetch_rows(x, LANES, t.stride * (ptrdiff_t)sizeof *x);
        for (size_t i = 0; i < t.length; i += 2) {
            vu pair[4];
            rows_load_batch(pair, x + min_size(i, t.length - 2), t.stride, sizeof *x);
            if (i + 2 <= t.length) wrapped += pair[0], upper += (pair[0] ^ raise) >> 32;
            wrapped += pair[1], upper += (pair[1] ^ raise) >> 32;
        }
        vu_store(panel->u64 + j, wrapped), vu_store(panel->u64 + UPPER + j, upper);
    }
}

static void add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    const sb_reducer *wrapped = ISA(sb_folds_sum)[job->input];
    if (type_size(job->input) < 8) {
        wrapped->add(panel, job, tile);
        return;
    }
    if (tile->length < FOLD_LONG_ROW && rows_in_lanes(tile, 8) > 0) {
        add_rows(panel, *tile, job->input == SB_I64 ? F64_SIGN : 0);
        return;
    }
    /* Columns are read twice while they are still in cache. Rows are few or short enough. */
    size_t most = tile->step == 1 ? tile->length : max_size(8, PART_ELEMENTS / tile->count);
    sb_tile part = *tile;
    for (size_t i = 0; i < tile->length; i += most) {
        part.x = (const uint64_t *)tile->x + (ptrdiff_t)i * tile->step;
        part.length = min_size(most, tile->length - i);
        wrapped->add(panel, job, &part);
        upper_halves.add(panel, job, &part);
    }
}

static void merge(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    for (size_t j = 0; j < count; j++) {
        panel->u64[j] += other->u64[from + j];
        panel->u64[UPPER + j] += other->u64[UPPER + from + j];
    }
}

/* upper 2^32 + lower, exactly, where upper is signed and lower is not. */
INLINE estimate join(vu upper, vu lower) {
    upper = (upper + (lower >> 32)) ^ F64_SIGN;
    vpair top =
        two_sum((as_double(upper >> 32) - 0x1p31) * 0x1p64, as_double(upper & UINT32_MAX) * 0x1p32);
    return (estimate){top.hi, top.lo + as_double(lower & UINT32_MAX), vd_set(0)};
}

static size_t finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                     uint16_t *undecided) {
    const uint64_t raised = job->input == SB_I64 ? (uint64_t)job->length << 31 : 0;
    size_t left = 0;
    for (size_t j = 0; j < count; j += LANES) {
        /* One result was stored as a scalar, and loading that as a vector would stall. */
        vu wrapped = count == 1 ? vu_set(panel->u64[0]) : vu_load(panel->u64 + j);
        vu upper = count == 1 ? vu_set(panel->u64[UPPER]) : vu_load(panel->u64 + UPPER + j);
        upper = type_size(job->input) == 8 ? upper - raised : (vu)(vu_signed(wrapped) >> 32);
        vu decided = results_conclude_exact(join(upper, wrapped - (upper << 32)), job,
                                            job->masked ? panel->present : NULL, out, j, count);
        left = results_list(undecided, left, j, count, decided);
    }
    return left;
}

const sb_reducer ISA(sb_integer_total) = {LANES_WIDTH, true, start, add, merge, finish, NULL};
