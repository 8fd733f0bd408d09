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
#define IN_LANES 1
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

static void add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    const sb_reducer *wrapped = ISA(sb_folds_sum)[job->input];
    if (type_size(job->input) < 8) {
        wrapped->add(panel, job, tile);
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
        vu decided = results_conclude(join(upper, wrapped - (upper << 32)), job,
                                      job->masked ? panel->present : NULL, out, j, count);
        left = results_list(undecided, left, j, count, decided);
    }
    return left;
}

const sb_reducer ISA(sb_integer_total) = {LANES_WIDTH, true, start, add, merge, finish, NULL};
