/* Turns a block into plain doubles, and finds its infinities and NaNs. */
#include "arith/exact_ops.h"
#include "cpu/kernels/blocks.h"
#include "cpu/kernels/gaps.h"

INLINE staged stage(double room[2][STAGE], const void *x, const void *y, size_t n, bool f32,
                    bool dot, bool skip_nan) {
    vu numbers = vu_set(0);
    for (size_t i = 0; i < n; i += LANES) {
        vd a = run_load(x, f32, i, n, 0), b = dot ? run_load(y, f32, i, n, 0) : vd_set(1);
        if (skip_nan) {
            const presence p = present_unless_nan(vd_bits(a), vd_bits(dot ? b : a), false);
            a = vd_if_present(p, a, vd_set(-0.0)), b = vd_if_present(p, b, vd_set(0));
            numbers = tally_present(p, false, numbers);
        }
        vd_store(room[0] + i, f32 && dot ? a * b : a);
        if (dot && !f32) vd_store(room[1] + i, b);
    }
    EACH_SWAP (d)
        numbers += vu_swap(numbers, d);
    return (staged){room[0], dot && !f32 ? room[1] : NULL,
                    skip_nan ? LANE(numbers, 0) - -n % LANES : n};
}

staged ISA(sb_block_stage)(double room[2][STAGE], const void *x, const void *y, size_t n, bool f32,
                           bool skip_nan) {
    if (!f32 && !skip_nan) return (staged){x, y, n};
    if (!f32)
        return y ? stage(room, x, y, n, false, true, true)
                 : stage(room, x, y, n, false, false, true);
    return y ? stage(room, x, y, n, true, true, skip_nan)
             : stage(room, x, y, n, true, false, skip_nan);
}

double ISA(sb_block_specials)(const double *x, const double *y, size_t n) {
    vd total = vd_set(0);
    for (size_t i = 0; i < n; i += LANES) {
        vd a = run_load(x, false, i, n, 0), b = y ? run_load(y, false, i, n, 0) : vd_set(1);
        total += special_term(a, b);
    }
    return LANE(vd_total(total), 0);
}
