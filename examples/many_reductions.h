/* The data of many_reductions.kernel, and what it must come to. */
#ifndef MANY_REDUCTIONS_H
#define MANY_REDUCTIONS_H

#include "example.h"

enum { INDICES = 2871, TYPES = 6, ARRAYS = 3 * TYPES, VARIABLES = 54 };

#define BIG(n) (INT64_C(n) << 32)
/* clang-format off */
static const int64_t initial_values[VARIABLES] = {
    1, 3, 9,        15,        0, 0, 1, 0, 0, 0, /* int8_t */
    1, 3, 9 << 4,   255 << 4,  0, 0, 1, 0, 0, 0, /* int16_t */
    1, 3, 9 << 16,  255 << 16, 0, 0, 1, 0, 0, 0, /* int32_t */
    1, 3, BIG(9),   BIG(255),  0, 0, 1, 0, 0, 0, /* int64_t */
    1, 3, 9 << 8,   1, 0, 0, 0,                  /* float */
    1, 3, 9 << 16,  1, 0, 0, 0};                 /* double */

static const int64_t final_values[VARIABLES] = {
    30, 32, 18, 1, 3, 2, 0, 1, -100, 100,
    2872, 2874, 1152, 16, 112, 32, 1, 1, -100, 100,
    188153857, 188153859, 4718592, 65536, 458752, 131072, 1, 1, -100, 100,
    12330851106817, 12330851106819, 309237645312, 4294967296, 30064771072, 8589934592, 1, 1, -100, 100,
    734977, 734979, 18432, 1, 1, -100, 100,
    188153857, 188153859, 4718592, 1, 1, -100, 100};
/* clang-format on */

/* Room for one number of any of the types; the rest of it stays zero. */
typedef union {
    uint64_t bits;
    int8_t i8;
    int16_t i16;
    int32_t i32;
    int64_t i64;
    float f32;
    double f64;
} cell;

static inline cell cell_of(sb_type type, int64_t value) {
    cell c = {0};
    put(&c, type, 0, value);
    return c;
}

/* The kernel's first arguments: for each type the terms, something that grows, and minus that. */
static inline void fill_array(void *host, sb_type type, int k, size_t n) {
    const int64_t terms[TYPES] = {1, 1, 1 << 16, BIG(1), 1 << 8, 1 << 16};
    for (size_t i = 0; i < n; i++) {
        int64_t term = type == SB_I8 && i % 100 != 0 ? 0 : terms[k / 3];
        put(host, type, i, k % 3 == 0 ? term : (k % 3 == 1 ? 1 : -1) * (int64_t)i * terms[k / 3]);
    }
}

static inline void make_arrays(sb_queue *queue, const sb_parameter *parameters, size_t n,
                               sb_arg *args) {
    for (int k = 0; k < ARRAYS; k++) {
        sb_array *array = new_array(queue, parameters[k].type, n);
        void *host;
        must(sb_array_map(queue, array, SB_WRITE, &host));
        fill_array(host, parameters[k].type, k, n);
        must(sb_array_unmap(queue, array));
        args[k] = sb_arg_array(array);
    }
}

#endif
