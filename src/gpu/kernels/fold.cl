/* The reducers that are one integer operation: OP is a wrapping sum, dot or product, a bitwise
 * operator, all or any. */
#include "base/operators.h"
#include "gpu/kernels/reducer.h"

#define MERGE OP_MERGE(OP)
#define TOTAL (MERGE == SB_SUM || MERGE == SB_PROD)
#define TRUTH (OP_FAMILY(OP) == SB_FAMILY_LOGICAL)

typedef uint64_t state;

/* A macro, so that a batch can be folded in the narrowest type that does. */
#define COMBINE(a, b)                                 \
    (MERGE == SB_PROD                     ? (a) * (b) \
     : MERGE == SB_SUM                    ? (a) + (b) \
     : MERGE == SB_AND || MERGE == SB_ALL ? (a) & (b) \
     : MERGE == SB_XOR                    ? (a) ^ (b) \
                                          : (a) | (b))
#define IDENTITY MERGE_IDENTITY(MERGE)

INLINE state start(const gpu_job *job) {
    return IDENTITY;
}

INLINE uint64_t term_of(const task *t, element x, element y) {
    if (!TRUTH) return DOT ? widened(x) * widened(y) : widened(x);
    if (!FLOATS) return x != 0;
    return t->job->skip_nan && element_is_nan(x) ? IDENTITY : (element)(x << 1) != 0;
}

INLINE bool add(state *s, const task *t, const terms *in) {
    /* A batch of the products of bytes, or of 16-bit terms, cannot overflow 32 bits. */
    const bool short_total = MERGE == SB_SUM && SIZE * (DOT ? 2 : 1) <= 2;
    uint64_t wide = *s;
    uint32_t narrow = (uint32_t)IDENTITY;
    EACH_TERM(int k = 0; k < in->n; k++) {
        const uint64_t own = term_of(t, in->x[k], DOT ? in->y[k] : 0);
        const uint64_t term = is_kept(in, k) ? own : IDENTITY;
        wide = COMBINE(wide, term);
        narrow = COMBINE(narrow, (uint32_t)term);
    }
    bool is_enough = TOTAL ? short_total : TRUTH || SIZE <= 4;
    *s = is_enough ? COMBINE(*s, (uint64_t)(int64_t)(int32_t)narrow) : wide;
    return true;
}

INLINE state merge(state a, state b, const task *t) {
    return COMBINE(a, b);
}

INLINE void finish(state s, const task *t) {
    if (t->job->has_initial) s = merge(s, TRUTH ? t->job->initial != 0 : t->job->initial, t);
    store_result(t, s);
}

#include "gpu/kernels/skeleton.h"
