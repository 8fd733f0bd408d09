/* FUNCTION, through its stages (arith/functions/function.h). */
#include "arith/functions/FUNCTION.h"

#include "arith/slow/FUNCTION.h"

#include "arith/functions/all_stages.inc"
#include "gpu/kernels/floats.h"

#define F32 (SIZE == 4)

#if !F32 && defined(QUICK_REGISTERS)
#undef REGISTERS
#define REGISTERS QUICK_REGISTERS
#endif

typedef struct {
    element at[CHUNK];
} held;

/* It starts again, so that the caller need keep nothing of its first stage. */
static NOINLINE held through_every_stage(held x, held y, uint32_t kept) {
    NOT_UNROLLED (int k = 0; k < CHUNK; k += LANES) {
        const vd a = floats_load(x.at + k), b = floats_load(y.at + k);
        vu undecided;
        vd value = FIRST_STAGE(a, b, F32, &undecided);
        undecided &= lanes_kept(kept, k);
        if (vu_any_top(undecided)) value = OF_FUNCTION(later_stages)(value, a, b, undecided, F32);
        floats_store(x.at + k, value);
    }
    make_nans_canonical(x.at);
    return x;
}

INLINE void compute(element *result, const element *x, const element *y, const element *z,
                    uint32_t kept) {
    vu any = vu_set(0);
    vd value;
    UNROLLED (int k = 0; k < CHUNK; k += LANES) {
        vu undecided;
        value = FIRST_STAGE(floats_load(x + k), floats_load(y + k), F32, &undecided);
        floats_store(result + k, value);
        any |= undecided & lanes_kept(kept, k);
    }
    if (LIKELY(!vu_any_top(any))) return;
    if (LIKE_CPU && CHUNK == LANES) {
        floats_store(result,
                     OF_FUNCTION(later_stages)(value, floats_load(x), floats_load(y), any, F32));
        make_nans_canonical(result);
        return;
    }
    held a, b;
    UNROLLED (int k = 0; k < CHUNK; k++)
        a.at[k] = x[k], b.at[k] = y[k];
    a = through_every_stage(a, b, kept);
    UNROLLED (int k = 0; k < CHUNK; k++)
        result[k] = a.at[k];
}

#include "gpu/kernels/map.h"
