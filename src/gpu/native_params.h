/* What the host and the kernels of gpu/native.c agree on. */
#ifndef SB_GPU_NATIVE_PARAMS_H
#define SB_GPU_NATIVE_PARAMS_H

#include "base/compiler.h"

typedef struct {
    uint64_t n;
    uint32_t function, f32;
} native_params;

#endif
