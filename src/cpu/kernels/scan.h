/* The parts of one instruction set's prefix sums. */
#ifndef SB_CPU_KERNELS_SCAN_H
#define SB_CPU_KERNELS_SCAN_H

#include "arith/three_sum.h"
#include "cpu/kernels/kernels.h"
#include "cpu/scan_kernels.h"
#include "lanes/shift.h"

/* A prefix is the one LANES before it, plus the window of terms between; and a window is two of
 * half its width. So one vector waits for only one addition of the last. */
typedef struct {
    vd window[3], sum;
} slider;

INLINE vd slide(slider *s, vd x) {
    UNROLLED (int level = 0; 1 << level < LANES; level++) {
        vd before = vd_lag(s->window[level], x, 1 << level);
        s->window[level] = x;
        x += before;
    }
    return s->sum += x;
}

extern const sb_scan_kernels ISA(sb_scan_kernels);

/* As sb_scan_kernels.run. */
void ISA(sb_scan_run)(sb_carry *carry, const void *x, void *out, size_t n, sb_scan_mode mode);

/* The same for one block of floats, to floats. False, with nothing stored or added, if they or
 * the carry are not ordinary. */
bool ISA(sb_scan_narrow)(sb_carry *carry, const float *x, void *out, size_t n, bool exclusive);

/* The same for any doubles, one by one. Only the first `prefixes` sums are stored. */
void ISA(sb_scan_exactly)(sb_carry *carry, const double *x, size_t n, void *out, size_t prefixes,
                          bool to_f32);

/* As sb_scan_kernels.wrap_columns. */
void ISA(sb_scan_wrap_columns)(uint64_t *sum, const sb_tile *tile, sb_scan_output to, sb_type type,
                               bool exclusive);

/* The terms are finite. */
void ISA(sb_running_add_each)(running_sum *sum, const double *x, size_t n);

#endif
