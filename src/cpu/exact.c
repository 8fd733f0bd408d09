/* The reducers that estimates fall back on: sums in full, and products to as many limbs as it
 * takes. */
#include "arith/digits.h"
#include "arith/limbs_merge.h"
#include "cpu/factors.h"
#include "cpu/isa.h"

INLINE const char *row_of(const void *base, const sb_job *job, const sb_tile *tile, size_t j) {
    return base
               ? (const char *)base + (ptrdiff_t)j * tile->stride * (ptrdiff_t)type_size(job->input)
               : NULL;
}

static void sum_start(sb_panel *panel, const sb_job *job, size_t count) {
    (void)job;
    memset(panel->acc, 0, count * sizeof(sb_acc));
}

static void sum_add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    sb_exact_adder *add = cpu_kernels()->exact_add[job->input];
    for (size_t j = 0; j < tile->count; j++) {
        add(&panel->acc[j], row_of(tile->x, job, tile, j), row_of(tile->y, job, tile, j),
            tile->length, job->skip_nan);
    }
}

static void sum_merge(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    for (size_t j = 0; j < count; j++)
        digits_merge(&panel->acc[j], &other->acc[from + j]);
}

void sb_exact_drop_fillers(sb_panel *panel, const sb_job *job, size_t j) {
    if (!job->masked) return;
    uint64_t fillers = job->length - (uint64_t)panel->present[j];
    panel->acc[j].count -= fillers;
    if (type_is_float(job->input)) panel->acc[j].minus_zeros -= fillers;
}

static size_t sum_finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                         uint16_t *undecided) {
    (void)undecided;
    for (size_t j = 0; j < count; j++) {
        sb_exact_drop_fillers(panel, job, j);
        if (job->has_initial) digits_add(&panel->acc[j], number_of(job->result, job->initial));
        element_store(out, j, type_size(job->result),
                      digits_round(&panel->acc[j], job->result, job->op == SB_MEAN));
    }
    return 0;
}

const sb_reducer sb_exact_sum = {EXACT_WIDTH, false,      sum_start, sum_add,
                                 sum_merge,   sum_finish, NULL};

/* Stores result j, and tells whether it is decided. */
static bool product_finish(sb_product_head *head, uint64_t *limb, size_t limbs, const sb_job *job,
                           void *out, size_t j) {
    if (job->has_initial) limbs_mul(head, limb, limbs, number_of(job->result, job->initial));
    uint64_t bits;
    bool decided = limbs_round(head, limb, limbs, job->result, &bits);
    element_store(out, j, type_size(job->result), bits);
    return decided;
}

static void wide_start(sb_panel *panel, const sb_job *job, size_t count) {
    (void)job;
    for (size_t j = 0; j < count; j++)
        limbs_init(&panel->product[j].head, panel->product[j].limb, SB_PRODUCT_LIMBS);
}

static void wide_multiply(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    for (size_t j = 0; j < tile->count; j++) {
        sb_product *p = &panel->product[j];
        const char *x = row_of(tile->x, job, tile, j);
        if (type_is_float(job->input)) {
            cpu_kernels()->multiply(p, x, tile->length, job->input == SB_F32, job->skip_nan);
        } else {
            multiply_singly(p, x, tile->length, job->input, false);
        }
    }
}

static void wide_merge(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    for (size_t j = 0; j < count; j++)
        limbs_merge(&panel->product[j], other->product[from + j]);
}

static size_t wide_finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                          uint16_t *undecided) {
    size_t left = 0;
    for (size_t j = 0; j < count; j++) {
        sb_product *p = &panel->product[j];
        if (!product_finish(&p->head, p->limb, SB_PRODUCT_LIMBS, job, out, j))
            undecided[left++] = (uint16_t)j;
    }
    return left;
}

const sb_reducer sb_wide_product = {EXACT_WIDTH, false,       wide_start, wide_multiply,
                                    wide_merge,  wide_finish, NULL};

/* One product of job->limbs limbs, which the engine owns, on one thread. */
static void big_start(sb_panel *panel, const sb_job *job, size_t count) {
    (void)count;
    limbs_init(&panel->big, job->limb, job->limbs);
}

static void big_add(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    multiply_as(&panel->big, job->limb, job->limbs, tile->x, tile->length, job->input,
                job->skip_nan);
}

static size_t big_finish(sb_panel *panel, const sb_job *job, size_t count, void *out,
                         uint16_t *undecided) {
    (void)count;
    undecided[0] = 0;
    return !product_finish(&panel->big, job->limb, job->limbs, job, out, 0);
}

const sb_reducer sb_big_product = {1, false, big_start, big_add, NULL, big_finish, NULL};
