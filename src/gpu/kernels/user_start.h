/* What a printed program (lang/print.h) needs on a device. */
#ifndef SB_GPU_KERNELS_USER_START_H
#define SB_GPU_KERNELS_USER_START_H

#include "gpu/kernels/user_parts.h"

#define PLACE(word, number) (buffer##number + (word))

INLINE void change_32(sb_op op, GLOBAL uint32_t *p, uint32_t x) {
    if (op == SB_SUM) atomic_add_32(p, x);
    if (op == SB_AND) atomic_and_32(p, x);
    if (op == SB_OR) atomic_or_32(p, x);
    if (op == SB_XOR) atomic_xor_32(p, x);
}

INLINE void change_64(sb_op op, GLOBAL uint64_t *p, uint64_t x) {
    if (op == SB_SUM) {
        global_add((GLOBAL int64_t *)p, x);
    } else {
        change_32(op, (GLOBAL uint32_t *)p, (uint32_t)x);
        change_32(op, (GLOBAL uint32_t *)p + 1, (uint32_t)(x >> 32));
    }
}

#define exchange_32 atomic_exchange_if_32
#if HAS_ATOMICS_64
#define exchange_64 atomic_exchange_if_64
#else
#define exchange_64(p, expected, x) (x) /* a kernel that needs it is refused */
#endif
#define peek_32(p, x) exchange_32(p, x, x)
#define peek_64(p, x) exchange_64(p, x, x)

typedef struct {
    GLOBAL uint64_t *buffer;
    uint64_t count;
    GLOBAL gpu_control *control;
    uint32_t report;
} open_bins;
#define OPEN_BINS(word, number) \
    { (GLOBAL uint64_t *)buffer##number, words[(word) + 1], control, (uint32_t)words[word] }
#define f64_scatter(bins, bin, x)      \
    report_faults(                     \
        (bins).control, (bins).report, \
        keyed_scatter((bins).buffer, (bins).count, bin, f64_bits(x)) ? 0 : FAULT_KEY_LEFT_OUT)

#include "lang/runtime/arguments.h"

#ifdef __CUDACC__
#define NATIVE_f32(name) name##f
#else
#define NATIVE_f32(name) name
#endif
#define NATIVE_f64(name) name
#define NATIVE_DIV(a, b) ((a) / (b))

#define f64_CALL(name, function, x, y) name(x, y, false)
#define f32_CALL(name, function, x, y) f64_to_f32(name(f32_to_f64(x), f32_to_f64(y), true))

/* One that is not `careful` only notes that it has `lost` something, and is then thrown away. */
typedef struct {
    user_sum_part part;
    GLOBAL uint32_t *digits;
    uint64_t lost;
    bool careful;
} running_sum;

#if HAS_DOUBLES
/* Keeps `next`, which has the term x y as well, unless it has lost something. */
INLINE void take_or_spill(running_sum *s, user_sum_part next, uint64_t lost, double x, double y) {
    if (UNLIKELY(s->careful && lost)) {
        next = sum_part_empty();
        next.count = s->part.count;
        next.flags = s->part.flags | spill_levels(s->digits, &s->part) |
                     spill(s->digits, SB_F64, f64_bits(x), f64_bits(y));
    }
    s->lost |= lost;
    s->part = next;
    s->part.count++;
}

INLINE void f64_add_term(running_sum *s, double x) {
    user_sum_part next = s->part;
    const uint64_t lost = sum_part_add(&next, 0, x);
    take_or_spill(s, next, lost, x, 1);
}

INLINE void f64_add_product(running_sum *s, double x, double y) {
    user_sum_part next = s->part;
    const vpair p = two_product(x, y);
    uint64_t lost = product_is_tiny(x, y, p.hi) | sum_part_add(&next, 0, p.hi);
    lost |= sum_part_add(&next, 1, p.lo);
    take_or_spill(s, next, lost, x, y);
}

#define f32_add_term(s, x) f64_add_term(s, f32_to_f64(x))
#define f32_add_product(s, x, y) f64_add_term(s, f32_to_f64(x) * f32_to_f64(y))
#else
INLINE void f32_add_product(running_sum *s, float x, float y) {
    s->part.flags |= spill(s->digits, SB_F32, f32_bits(x), f32_bits(y));
    s->part.count++;
}

#define f32_add_term(s, x) f32_add_product(s, x, 1)
#endif

#include "lang/runtime/state.h"

#endif
