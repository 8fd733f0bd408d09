/* The exact, mergeable accumulator, and its portable and saved forms (docs/accumulators.md). */
#ifndef SAMEBITS_ACC_H
#define SAMEBITS_ACC_H

#include "view.h"

#define SB_ACC_DIGITS 134

/* An exact sum of fewer than 2^63 values and products; an array or a merge past that makes it NaN.
 * It owns no memory: copy it by assignment. The fields are private and may change between releases,
 * so store it with sb_acc_save. */
typedef struct sb_acc {
    int64_t digit[SB_ACC_DIGITS];
    uint64_t count;
    uint64_t minus_zeros;
    uint32_t uncarried;
    uint32_t specials;
} sb_acc;

SB_API void sb_acc_init(sb_acc *acc);
SB_API void sb_acc_add(sb_acc *acc, double x);
SB_API void sb_acc_add_product(sb_acc *acc, double x, double y);
SB_API void sb_acc_merge(sb_acc *acc, const sb_acc *other);

/* sb_acc_add_array_f64, sb_acc_add_dot_i32, ...: threaded, and exact for every type. */
#define SB_DECLARE(t, T, ...)                                            \
    SB_API void sb_acc_add_array_##t(sb_acc *acc, const T *x, size_t n); \
    SB_API void sb_acc_add_dot_##t(sb_acc *acc, const T *x, const T *y, size_t n);
SB_TYPES(SB_DECLARE)
#undef SB_DECLARE

/* Adds every element of a host view or, unless `y` is NULL, every product of `x` and `y`. */
SB_API sb_status sb_acc_add_view(sb_acc *acc, const sb_view *x, const sb_view *y, bool skip_nan);

/* The sum, and the sum over the count, rounded once. */
SB_API double sb_acc_round_f64(const sb_acc *acc);
SB_API float sb_acc_round_f32(const sb_acc *acc);
SB_API double sb_acc_mean_f64(const sb_acc *acc);
SB_API float sb_acc_mean_f32(const sb_acc *acc);
/* The floor of a finite sum, modulo 2^64; 0 for an infinity or NaN. */
SB_API uint64_t sb_acc_wrap_u64(const sb_acc *acc);
/* How many values and products it holds. */
SB_API uint64_t sb_acc_count(const sb_acc *acc);

/* The portable form: a row of int64 words. Adding up to 2^30 rows of one length, word by word,
 * merges them. SB_ACC_SUM_WORDS holds any sum of values, SB_ACC_DOT_WORDS any accumulator. */
#define SB_ACC_SUM_WORDS 73
#define SB_ACC_DOT_WORDS 139
SB_API sb_status sb_acc_to_row(const sb_acc *acc, int64_t *row, size_t words);
SB_API sb_status sb_acc_from_row(sb_acc *acc, const int64_t *row, size_t words);

/* The saved form: a row with a version and a checksum, the same bytes on every machine, which every
 * later release reads. `*size` is set to the bytes needed, at most SB_ACC_SAVED_BYTES. */
#define SB_ACC_SAVED_BYTES (24 + 8 * SB_ACC_DOT_WORDS)
SB_API sb_status sb_acc_save(const sb_acc *acc, void *bytes, size_t capacity, size_t *size);
SB_API sb_status sb_acc_load(sb_acc *acc, const void *bytes, size_t size);

#endif
