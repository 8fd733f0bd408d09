/* Products of floats in two doubles and an exponent (arith/scaled_product.h). product_wide.cl takes
 * those that it leaves undecided. */
#include "arith/scaled_product.h"
#include "gpu/kernels/doubles.h"

typedef scaled_product state;
typedef char a_batch_needs_no_normalising[BATCH / LANES < SCALED_PERIOD ? 1 : -1];

INLINE state start(const gpu_job *job) {
    return scaled_one();
}

INLINE bool add(state *s, const task *t, const terms *in) {
    state product = *s;
    vu unusual = vu_set(0);
    UNROLLED (int k = 0; k < in->n; k += LANES) {
        vd x = terms_of(in, in->x, k, in->kept, 1);
        unusual |= not_normal(x);
        product =
            in->careful ? scaled_mul(product, x, t->job->skip_nan) : scaled_mul_normal(product, x);
    }
    if (!in->careful && vu_any(unusual & F64_SIGN)) return false;
    *s = scaled_normalise(product);
    return true;
}

INLINE state merge(state a, state b, const task *t) {
    return scaled_merge(a, b);
}

/* The job's length is at least `count`, and serves for the bound. */
#define LANE_WISE
INLINE vd round_lanes(state s, vd count, const gpu_job *job, vu *decided) {
    if (job->has_initial) s = scaled_normalise(scaled_mul(s, initial_value(job), false));
    return scaled_round(s, job->length + 1, job->result == SB_F32, decided);
}

INLINE void finish(state s, const task *t) {
    vu decided;
    const vd rounded = round_lanes(scaled_total(s), vd_set(0), t->job, &decided);
    store_if_decided(t, rounded, decided);
}

#include "gpu/kernels/skeleton.h"
