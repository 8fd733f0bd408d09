#ifndef SB_CPU_ISA_H
#define SB_CPU_ISA_H

#include "cpu/reducer.h"

#include <stdatomic.h>

extern _Atomic(const sb_kernels *) sb_chosen_kernels;
const sb_kernels *sb_choose_default_kernels(void);

/* The kernels of the instruction set in use. */
INLINE const sb_kernels *cpu_kernels(void) {
    const sb_kernels *kernels = atomic_load_explicit(&sb_chosen_kernels, memory_order_relaxed);
    return LIKELY(kernels) ? kernels : sb_choose_default_kernels();
}

#endif
