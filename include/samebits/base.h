/* Statuses, facts about element types, and the settings that change speed but never a result. */
#ifndef SAMEBITS_BASE_H
#define SAMEBITS_BASE_H

#include "types.h"

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define SB_VERSION "0.2.7"

#ifdef __cplusplus
#define SB_API extern "C" __attribute__((visibility("default")))
#else
#define SB_API __attribute__((visibility("default")))
#endif

typedef enum sb_status {
    SB_OK = 0,
    SB_ERR_ARGUMENT,    /* the call makes no sense; nothing was written */
    SB_ERR_MEMORY,      /* an allocation failed */
    SB_ERR_EMPTY,       /* argmin or argmax of no elements */
    SB_ERR_UNDECIDED,   /* an sb_product lies too near a tie to be rounded */
    SB_ERR_RANGE,       /* a value does not fit where it was asked to go */
    SB_ERR_FORMAT,      /* a row or a saved accumulator is damaged, or comes from a later release */
    SB_ERR_UNAVAILABLE, /* there is no such device here, or it cannot do this */
    SB_ERR_DEVICE,      /* a device or its driver failed */
    SB_ERR_SOURCE       /* the text of a kernel has a mistake, or cannot be read */
} sb_status;

/* Why this thread's last failing call failed; "" if none has. Valid until its next failure. */
SB_API const char *sb_last_error(void);

/* ROW(suffix, C type, sb_type, type of a sum, product or dot, type of a mean). Any further
 * arguments come with their leading comma. */
#define SB_INTEGER_ROWS(ROW, ...)                            \
    ROW(i8, int8_t, SB_I8, int64_t, double __VA_ARGS__)      \
    ROW(i16, int16_t, SB_I16, int64_t, double __VA_ARGS__)   \
    ROW(i32, int32_t, SB_I32, int64_t, double __VA_ARGS__)   \
    ROW(i64, int64_t, SB_I64, int64_t, double __VA_ARGS__)   \
    ROW(u8, uint8_t, SB_U8, uint64_t, double __VA_ARGS__)    \
    ROW(u16, uint16_t, SB_U16, uint64_t, double __VA_ARGS__) \
    ROW(u32, uint32_t, SB_U32, uint64_t, double __VA_ARGS__) \
    ROW(u64, uint64_t, SB_U64, uint64_t, double __VA_ARGS__)
#define SB_TYPE_ROWS(ROW, ...)                        \
    SB_INTEGER_ROWS(ROW, __VA_ARGS__)                 \
    ROW(f32, float, SB_F32, float, float __VA_ARGS__) \
    ROW(f64, double, SB_F64, double, double __VA_ARGS__)
#define SB_INTEGER_TYPES(X) SB_INTEGER_ROWS(X, )
#define SB_TYPES(X) SB_TYPE_ROWS(X, )

/* Bytes in one element; 0 if `type` is no type. */
SB_API size_t sb_type_size(sb_type type);
/* "i8" to "f64"; NULL if `type` is no type. */
SB_API const char *sb_type_name(sb_type type);

/* The most threads that a call may use, for the whole process: 1 to SB_MAX_THREADS, or 0 for the
 * default, which is SAMEBITS_THREADS or else OpenMP's choice. */
#define SB_MAX_THREADS 1024
SB_API sb_status sb_set_threads(int threads);
SB_API int sb_threads(void);

/* The instruction set, for the whole process: "scalar", "avx2", "avx512" or "neon", or NULL for the
 * default, which is SAMEBITS_ISA or else the best one here. Fails if this CPU cannot run it. */
SB_API sb_status sb_set_isa(const char *name);
SB_API const char *sb_isa(void);

#endif
