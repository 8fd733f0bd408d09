/* What a printed program needs on the CPU, for a vector of indices. */
#ifndef SB_CPU_USER_START_LANES_H
#define SB_CPU_USER_START_LANES_H

#include "cpu/user/start.h"
#include "lang/runtime/vectors.h"

#include "cpu/user/lists.h"

#if ESTIMATES
#include "cpu/user/estimates.h"
#endif

#if WIDE
#include "cpu/user/sums.h"

BULKY void vf64_scatter(user_scatter *s, vi64 bin, vf64 x, vtruth m, bool full) {
    const size_t used = s->used;
    const vtruth good = vu64_less((vu64)bin, vu64_spread(s->count));
    if (UNLIKELY(vtruth_any(m & ~good))) s->has_bad_key = true, m &= good, full = false;
    vi64_put_some(s->bin + used, bin, m, full), vf64_put_some(s->x + used, x, m, full);
    s->used = used + vtruth_count(m, full);
    if (UNLIKELY(s->used >= PENDING_TERMS)) services.scatter(s);
}
#endif

/* A call of a function, on those ways that have a lane running. Idle lanes get an easy operand,
 * since what they hold might be a hard case. */
#define CALL_IN_LANES(T, is_f32)                                                               \
    typedef struct {                                                                           \
        v##T x[WAYS], y[WAYS];                                                                 \
        size_t used, at[WAYS];                                                                 \
    } v##T##_call;                                                                             \
    INLINE void v##T##_operands(v##T##_call *c, int way, v##T x, v##T y, bool has_y, vtruth m, \
                                bool full) {                                                   \
        c->x[c->used] = full ? x : v##T##_select(m, x, v##T##_spread(0.75));                   \
        if (has_y) c->y[c->used] = full ? y : v##T##_select(m, y, v##T##_spread(0.75));        \
        c->at[way] = c->used;                                                                  \
        c->used += full || vtruth_any(m);                                                      \
    }                                                                                          \
    INLINE void v##T##_make(v##T##_call *c, int function) {                                    \
        services.loop[function][is_f32](c->x, c->y, NULL, c->x, c->used * WIDTH);              \
    }                                                                                          \
    INLINE v##T v##T##_result(const v##T##_call *c, int way) {                                 \
        return c->x[c->at[way]];                                                               \
    }
CALL_IN_LANES(f32, true)
#if WIDE
CALL_IN_LANES(f64, false)
#endif

enum { FULL_QUEUE = 248 };

#define FOLD(slot, op, type, T) v##T r##slot[WAYS];
#define SUM(slot, list, has_products) \
    lanes_sum r##slot;                \
    lanes_book *book##slot;
#define LIST(slot, list, T) lanes_list r##slot;
#define ESTIMATE(slot, op, rough, bits) lanes_estimate e##slot;
typedef struct {
    int none;
    IN_LANES(FOLD, SUM, LIST)
#if ESTIMATES
    ESTIMATED(ESTIMATE)
#endif
#if LATE_INPUTS
    int64_t late; /* entries in the queue of lang/late.h */
    _Alignas(64) uint64_t queue[LATE_INPUTS][FULL_QUEUE + 2 * WAYS * WIDTH];
#endif
} vstate;
#undef FOLD
#undef SUM
#undef LIST
#undef ESTIMATE

#if LATE_INPUTS
#define PUT_OFF(T, input, x, m) v##T##_put_some((T *)s->queue[input] + s->late, x, m, false);
#define TAKE_UP(T, input, at) spmd_load(T, v##T, (T *)s->queue[input] + (at))

INLINE void late_lanes(const arguments *a, vstate *s, int64_t i, int64_t n);

/* It has its own copy of the arguments, so that the caller's can stay in registers. */
static NOINLINE void catch_up(arguments a, vstate *s) {
    for (int64_t at = 0; at < s->late; at += WAYS * WIDTH)
        late_lanes(&a, s, at, s->late - at);
    s->late = 0;
}

INLINE void catch_up_if_full(const arguments *a, vstate *s) {
    if (UNLIKELY(s->late >= FULL_QUEUE)) catch_up(*a, s);
}
#endif

#endif
