#include "modes.h"

#include <fenv.h>

#ifdef __x86_64__
#include <xmmintrin.h>
unsigned mode_controls(void) {
    return _mm_getcsr() & ~0x3fU;
}
static void flush_to_zero(void) {
    _mm_setcsr(_mm_getcsr() | 0x8040);
}
#else
#include <fpu_control.h>
unsigned mode_controls(void) {
    fpu_control_t word;
    _FPU_GETCW(word);
    return word;
}
static void flush_to_zero(void) {
    fpu_control_t word = mode_controls() | 1U << 24;
    _FPU_SETCW(word);
}
#endif

const char *mode_name(int mode) {
    return (const char *[]){"upward", "downward", "toward zero", "flush", "traps", "usual"}[mode];
}

void set_mode(int mode) {
    const int roundings[] = {FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
    fesetenv(FE_DFL_ENV);
    if (mode < MODE_FLUSH) fesetround(roundings[mode]);
    if (mode == MODE_FLUSH) flush_to_zero();
    if (mode == MODE_TRAPS) feenableexcept(FE_ALL_EXCEPT);
}
