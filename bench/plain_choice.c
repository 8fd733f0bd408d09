#include "plain.h"

#include <string.h>

extern const plain_loops plain_scalar, plain_avx2, plain_avx512, plain_neon;

const plain_loops *plain_loops_for(const char *isa) {
#if defined(__x86_64__)
    if (strcmp(isa, "avx2") == 0) return &plain_avx2;
    if (strcmp(isa, "avx512") == 0) return &plain_avx512;
#elif defined(__aarch64__)
    if (strcmp(isa, "neon") == 0) return &plain_neon;
#endif
    (void)isa;
    return &plain_scalar;
}
