/* The fields of binary32 and binary64, and each as an integer. */
#ifndef SB_BASE_FLOAT_BITS_H
#define SB_BASE_FLOAT_BITS_H

#include "base/compiler.h"

#define F64_SIGN UINT64_C(0x8000000000000000)
#define F64_INFINITY UINT64_C(0x7ff0000000000000)
#define F64_NAN UINT64_C(0x7ff8000000000000)
#define F64_ONE UINT64_C(0x3ff0000000000000)
#define F64_IMPLICIT UINT64_C(0x0010000000000000)
#define F64_FRACTION UINT64_C(0x000fffffffffffff)
#define F32_SIGN UINT32_C(0x80000000)
#define F32_INFINITY UINT32_C(0x7f800000)
#define F32_NAN UINT32_C(0x7fc00000)

typedef union {
    uint32_t bits;
    float value;
} f32_pun;

INLINE uint32_t f32_bits(float x) {
    f32_pun pun;
    pun.value = x;
    return pun.bits;
}

INLINE float f32_from_bits(uint64_t bits) {
    f32_pun pun = {(uint32_t)bits};
    return pun.value;
}

#if HAS_DOUBLES
typedef union {
    uint64_t bits;
    double value;
} f64_pun;

INLINE uint64_t f64_bits(double x) {
    f64_pun pun;
    pun.value = x;
    return pun.bits;
}

INLINE double f64_from_bits(uint64_t bits) {
    f64_pun pun = {bits};
    return pun.value;
}

/* 2^k, for k from -1074 to 1023. */
INLINE double f64_power_of_two(int k) {
    return f64_from_bits(k < -1022 ? UINT64_C(1) << (k + 1074) : (uint64_t)(k + 1023) << 52);
}
#endif

#endif
