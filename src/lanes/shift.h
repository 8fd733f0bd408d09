/* Moving values from lane to lane. */
#ifndef SB_LANES_SHIFT_H
#define SB_LANES_SHIFT_H

#include "lanes/lanes.h"

/* For two vectors that follow on: what lies `distance` lanes before each of the second, where that
 * is a power of two below LANES. */
INLINE vd vd_lag(vd before UNUSED, vd now, int distance UNUSED) {
#if LANES == 8
    if (distance == 1) return __builtin_shufflevector(before, now, 7, 8, 9, 10, 11, 12, 13, 14);
    if (distance == 2) return __builtin_shufflevector(before, now, 6, 7, 8, 9, 10, 11, 12, 13);
    return __builtin_shufflevector(before, now, 4, 5, 6, 7, 8, 9, 10, 11);
#elif LANES == 4
    vd by_two = __builtin_shufflevector(before, now, 2, 3, 4, 5);
    return distance == 2 ? by_two : __builtin_shufflevector(by_two, now, 1, 4, 3, 6);
#elif LANES == 2
    return __builtin_shufflevector(before, now, 1, 2);
#else
    return now;
#endif
}

/* The lanes of a and of b in turn. */
INLINE void vd_zip(vd both[2], vd a, vd b) {
#if LANES == 8
    both[0] = __builtin_shufflevector(a, b, 0, 8, 1, 9, 2, 10, 3, 11);
    both[1] = __builtin_shufflevector(a, b, 4, 12, 5, 13, 6, 14, 7, 15);
#elif LANES == 4
    both[0] = __builtin_shufflevector(a, b, 0, 4, 1, 5);
    both[1] = __builtin_shufflevector(a, b, 2, 6, 3, 7);
#elif LANES == 2
    both[0] = __builtin_shufflevector(a, b, 0, 2), both[1] = __builtin_shufflevector(a, b, 1, 3);
#else
    both[0] = a, both[1] = b;
#endif
}

/* The upper halves of the lanes of two vectors, in any order. */
INLINE vw vu_high_words(vu a, vu b) {
#if LANES == 8
    return (vw)__builtin_shufflevector((vf)a, (vf)b, 1, 3, 17, 19, 5, 7, 21, 23, 9, 11, 25, 27, 13,
                                       15, 29, 31);
#elif LANES == 4
    return (vw)__builtin_shufflevector((vf)a, (vf)b, 1, 3, 9, 11, 5, 7, 13, 15);
#elif LANES == 2
    return __builtin_shufflevector((vw)a, (vw)b, 1, 3, 5, 7);
#else
    return (vw){(uint32_t)(a >> 32), (uint32_t)(b >> 32)};
#endif
}

#endif
