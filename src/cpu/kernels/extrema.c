/* min, max, argmin and argmax. Each element becomes a signed integer key, and the least key wins.
 *
 * Flipping bits turns an unsigned order into a signed one, and a maximum into a minimum. The key of
 * a float orders -0 below +0; a NaN gets the least key or, if it is to be skipped, the greatest. */
#include "arith/format.h"
#include "cpu/kernels/fold.h"
#include "lanes/bytes.h"

typedef struct {
    uint64_t flip;
    int64_t nan_key;
    uint64_t nothing; /* the float result if no key beat the greatest */
} ordering;

INLINE ordering ordering_for(const sb_job *job) {
    uint64_t top = UINT64_C(1) << (8 * type_size(job->input) - 1);
    uint64_t reverse = job->op == SB_MAX || job->op == SB_ARGMAX ? UINT64_MAX : 0;
    if (!type_is_float(job->input))
        return (ordering){.flip = reverse ^ (type_is_signed(job->input) ? 0 : top)};
    float_format f = format_of(job->input);
    return (ordering){reverse, (int64_t)(job->skip_nan ? top - 1 : -top),
                      job->length == 0 ? f.infinity | (reverse & f.sign) : f.nan};
}

/* The initial value is never skipped. */
INLINE ordering without_skipping(ordering k) {
    if (k.nan_key > 0) k.nan_key = -k.nan_key - 1;
    return k;
}

enum {
    ARG_BLOCK_BYTES = 8192, /* argmin finds the best block by its minimum, and searches only that */
    ARG_COPY = 512,         /* terms of a column that are copied at a time */
    ARG_AHEAD = 4,          /* rows, in prefetching columns */
    ARG_BAND = 64           /* row numbers within a band fit the narrowest key */
};

INLINE void arg_offer(sb_panel *panel, size_t j, int64_t key, int64_t index) {
    bool better =
        (key < panel->arg.key[j]) | ((key == panel->arg.key[j]) & (index < panel->arg.index[j]));
    panel->arg.index[j] = better ? index : panel->arg.index[j];
    panel->arg.key[j] = better ? key : panel->arg.key[j];
}

static void arg_start(sb_panel *panel, const sb_job *job, size_t count) {
    (void)job;
    for (size_t j = 0; j < count; j++)
        panel->arg.key[j] = panel->arg.index[j] = INT64_MAX;
}

static void arg_merge(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    for (size_t j = 0; j < count; j++)
        arg_offer(panel, j, other->arg.key[from + j], other->arg.index[from + j]);
}

/* A result with nothing but skipped NaNs is -1, like one that a mask has emptied. Both are listed
 * as undecided. */
static size_t arg_finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                         uint16_t *undecided) {
    size_t left = 0;
    int64_t skipped = ordering_for(job).nan_key;
    for (size_t j = 0; (job->skip_nan || job->masked) && j < count; j++) {
        if (job->skip_nan) panel->arg.index[j] |= -(int64_t)(panel->arg.key[j] == skipped);
        undecided[left] = (uint16_t)j;
        left += panel->arg.index[j] < 0;
    }
    sb_resize_integers(out, type_size(job->result), panel->arg.index, sizeof(int64_t), count);
    return left;
}

#define BITS 8
#include "cpu/kernels/extrema.inc"
#define BITS 16
#include "cpu/kernels/extrema.inc"
#define BITS 32
#include "cpu/kernels/extrema.inc"
#define BITS 64
#include "cpu/kernels/extrema.inc"

#define BITS 32
#define FLOAT_TYPE SB_F32
#define VECTOR vf
#define VECTOR_BITS vw
#include "cpu/kernels/extrema.inc"
#define BITS 64
#define FLOAT_TYPE SB_F64
#define VECTOR vd
#define VECTOR_BITS vu
#include "cpu/kernels/extrema.inc"

const sb_reducer *const ISA(sb_folds_min)[] = {BY_SIZE(min, min_float)};
const sb_reducer *const ISA(sb_folds_max)[] = {BY_SIZE(min, min_float)};
const sb_reducer *const ISA(sb_folds_argmin)[] = {BY_SIZE(arg, arg_float)};
const sb_reducer *const ISA(sb_folds_argmax)[] = {BY_SIZE(arg, arg_float)};
