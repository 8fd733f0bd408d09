/* The part of oracle.h that needs no MPFR. */
#include "oracle.h"

#include <string.h>

/* All test machines are little-endian. */
uint64_t load_bits(const void *p, sb_type type) {
#define LOAD(t, T, id, ...) \
    if (type == id) return memcpy(&bits, p, sizeof(T)), bits;
    uint64_t bits = 0;
    SB_TYPES(LOAD)
    return bits;
}

void store_bits(void *p, sb_type type, uint64_t bits) {
#define STORE(t, T, id, ...) \
    if (type == id) memcpy(p, &bits, sizeof(T));
    SB_TYPES(STORE)
}

uint64_t bits64(double x) {
    return load_bits(&x, SB_F64);
}

uint64_t bits32(float x) {
    return load_bits(&x, SB_F32);
}

bool is_float(sb_type type) {
    return type == SB_F32 || type == SB_F64;
}

double float_value(uint64_t bits, sb_type type) {
    float narrow;
    double wide;
    store_bits(&narrow, SB_F32, bits);
    store_bits(&wide, SB_F64, bits);
    return type == SB_F32 ? narrow : wide;
}

uint64_t rounded_bits(double value, sb_type type) {
    return type == SB_F32 ? bits32((float)value) : bits64(value);
}
