/* Floats or doubles in memory, as lanes of doubles. */
#ifndef SB_CPU_FUNCTIONS_OPERANDS_H
#define SB_CPU_FUNCTIONS_OPERANDS_H

#include "cpu/functions.h"
#include "lanes/lanes.h"

INLINE vd operand_load(const void *p, size_t i, bool f32) {
    float narrow[LANES];
    if (!f32) return vd_load((const char *)p + 8 * i);
    memcpy(narrow, (const char *)p + 4 * i, sizeof narrow);
    return vd_widen(narrow);
}

INLINE void result_store(void *p, size_t i, vd result, bool f32) {
    float narrow[LANES];
    if (f32) vd_narrow(narrow, result);
    f32 ? (void)memcpy((char *)p + 4 * i, narrow, sizeof narrow)
        : vd_store((char *)p + 8 * i, result);
}

INLINE double operand_at(const void *p, size_t i, bool f32) {
    float narrow;
    double wide;
    f32 ? memcpy(&narrow, (const char *)p + 4 * i, 4) : memcpy(&wide, (const char *)p + 8 * i, 8);
    return f32 ? narrow : wide;
}

/* `count` elements, from 1 to LANES. The other lanes repeat the last. The vector is put together in
 * a register: loading one that was stored in pieces would stall. */
INLINE vd operand_load_some(const void *p, size_t i, size_t count, bool f32) {
    static const double numbers[] = {0, 1, 2, 3, 4, 5, 6, 7};
    if (count == LANES) return operand_load(p, i, f32);
    vd some = vd_set(operand_at(p, i + count - 1, f32));
    UNROLLED (size_t lane = 0; lane + 2 < LANES; lane++) {
        if (lane + 1 >= count) break;
        vu here = MASK(vd_load(numbers) == (double)lane);
        some = vd_select(here, vd_set(operand_at(p, i + lane, f32)), some);
    }
    return some;
}

INLINE void result_store_some(void *p, size_t i, size_t count, vd result, bool f32) {
    const size_t size = f32 ? 4 : 8;
    double room[LANES];
    if (count == LANES) {
        result_store(p, i, result, f32);
        return;
    }
    result_store(room, 0, result, f32);
    UNROLLED (size_t lane = 0; lane + 1 < LANES; lane++) {
        if (lane >= count) break;
        memcpy((char *)p + size * (i + lane), (char *)room + size * lane, size);
    }
}

#endif
