/* What lasts for one case of the differential tester. */
#ifndef SB_TESTS_DIFFERENTIAL_CASE_H
#define SB_TESTS_DIFFERENTIAL_CASE_H

#include "check.h"

/* Everything that is drawn between these two follows from the number. */
void case_start(uint64_t number);
void case_finish(void);
uint64_t case_number(void);

/* Zeroed, and freed with the case. */
void *case_memory(size_t count, size_t size);
#define NEW(T, count) ((T *)case_memory(count, sizeof(T)))

bool one_in(size_t n);
#define ONE_OF(T, ...) \
    ((const T[]){__VA_ARGS__})[random_below(sizeof(const T[]){__VA_ARGS__} / sizeof(T))]

/* Mostly a few dozen, and very rarely millions; often next to a multiple of a power of two. */
size_t draw_size(void);
/* At least `fewest` axes, with about `size` elements in all. Returns how many axes. */
int draw_shape(size_t *shape, int fewest, size_t size);
/* Of those that the environment lets be tested (support/device.h). */
sb_type draw_type(void);
question draw_question(sb_op op, sb_type type, size_t length);

/* Threads, and how little work each may get, for a call on so many bytes; or work-groups. */
void draw_threads(size_t bytes);

/* The kinds of case. */
void reduction_case(void), segments_case(void), scan_case(void), keyed_case(void);
void accumulator_case(void), rows_case(void), map_case(void), bits_case(void);

#endif
