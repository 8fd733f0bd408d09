/* AVX-512 for CPUs that lack it, so that its lane layer is tested everywhere. */
#ifndef SB_TESTS_SIMDE_AVX512_H
#define SB_TESTS_SIMDE_AVX512_H

#define SIMDE_ENABLE_NATIVE_ALIASES
#include <simde/x86/avx512.h>

/* SIMDe 0.7 lacks these four. */
#undef _mm512_mask_loadu_pd
#undef _mm512_mask_loadu_ps
#undef _mm512_cvtps_pd
#undef _mm512_cvtpd_ps
// NOLINTBEGIN(bugprone-reserved-identifier)
#define _mm512_mask_loadu_pd emulated_mask_loadu_pd
#define _mm512_mask_loadu_ps emulated_mask_loadu_ps
#define _mm512_cvtps_pd(x) __builtin_convertvector(x, simde__m512d)
#define _mm512_cvtpd_ps(x) __builtin_convertvector(x, simde__m256)
// NOLINTEND(bugprone-reserved-identifier)

static inline simde__m512d emulated_mask_loadu_pd(simde__m512d v, unsigned mask, const double *p) {
    for (int j = 0; j < 8; j++) {
        if (mask >> j & 1) v[j] = p[j];
    }
    return v;
}

static inline simde__m512 emulated_mask_loadu_ps(simde__m512 v, unsigned mask, const float *p) {
    for (int j = 0; j < 16; j++) {
        if (mask >> j & 1) v[j] = p[j];
    }
    return v;
}

#endif
