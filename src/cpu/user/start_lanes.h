/* What a printed program needs on the CPU, for a vector of indices. */
#ifndef SB_CPU_USER_START_LANES_H
#define SB_CPU_USER_START_LANES_H

#include "cpu/user/start.h"
#include "lang/runtime/vectors.h"

#if WIDE
#include "cpu/user/sums.h"

BULKY void vf64_scatter(user_scatter *s, vi64 bin, vf64 x, vtruth m, bool full) {
    const size_t used = s->used;
    const vtruth good = vu64_less((vu64)bin, vu64_spread(s->count));
    if (UNLIKELY(vtruth_any(m & ~good))) s->has_bad_key = true, m &= good, full = false;
    if (full) {
        memcpy(s->bin + used, &bin, sizeof bin), memcpy(s->x + used, &x, sizeof x);
    } else {
        spmd_store_packed(s->bin + used, bin, m),
            spmd_store_packed((int64_t *)s->x + used, (vi64)x, m);
    }
    s->used = used + (full ? WIDTH : __builtin_popcount(spmd_lanes_of(m)));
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

#define FOLD(slot, op, type, T) v##T r##slot[WAYS];
#define SUM(slot, type, sum, has_products) \
    lanes_sum r##slot;                     \
    lanes_book *book##slot;
#define PRODUCT(slot, type) sb_product r##slot;
typedef struct {
    int none;
    REDUCTIONS(FOLD, SUM, PRODUCT)
} vstate;
#undef FOLD
#undef SUM
#undef PRODUCT

#endif
