/* min and max or, with INDEXED, argmin and argmax. Each element becomes a signed integer key, and
 * the least key wins. Flipping bits turns an unsigned order into a signed one, and a maximum into a
 * minimum. The two least and greatest keys of a float type are NaNs, so they can mean other things.
 */
#include "gpu/kernels/reducer.h"

typedef signed_element key;
#define GREATEST ((key)(INT64_MAX >> (64 - 8 * SIZE)))
#define NAN_KEY ((key)~GREATEST)
#define SKIPPED_KEY ((key)(GREATEST - 1))

typedef struct {
#if INDEXED && LIKE_CPU && CHUNK == 1
    int64_t least; /* as wide as the index, so that a compiler can make lanes of both */
#else
    key least;
#endif
#if INDEXED
    int64_t index; /* INT64_MAX until there is a term */
#endif
} state;

INLINE key flip_for(const gpu_job *job) {
    return (key)((job->op == SB_MAX || job->op == SB_ARGMAX ? -1 : 0) ^
                 (FLOATS || SIGNED ? 0 : NAN_KEY));
}

INLINE key in_order(key x) {
    return FLOATS ? (key)float_in_order(format_of((sb_type)INPUT), (element)x) : x;
}

INLINE key key_of(element x, const gpu_job *job, bool skip_nan) {
    key nan = skip_nan ? SKIPPED_KEY : NAN_KEY;
    return element_is_nan(x) ? nan : in_order((key)x) ^ flip_for(job);
}

INLINE state start(const gpu_job *job) {
#if INDEXED
    return MAKE(state){GREATEST, INT64_MAX};
#else
    return MAKE(state){GREATEST};
#endif
}

INLINE state merge(state a, state b, const task *t) {
#if INDEXED
    const bool wins = (b.least < a.least) | ((b.least == a.least) & (b.index < a.index));
    a.index = wins ? b.index : a.index;
#endif
    a.least = b.least < a.least ? b.least : a.least;
    return a;
}

INLINE bool add(state *s, const task *t, const terms *in) {
    key keys[BATCH];
    state best = start(t->job);
    EACH_TERM(int k = 0; k < in->n; k++) {
        const key own = key_of(in->x[k], t->job, t->job->skip_nan);
        keys[k] = is_kept(in, k) ? own : GREATEST;
        best.least = keys[k] < best.least ? keys[k] : best.least;
    }
#if INDEXED
    /* Indices rise along a run, but not always from one run to the next. */
    const bool loses = best.least > s->least || (best.least == s->least && in->index > s->index);
    if (CHUNK > 1 && loses) return true;
    int first = BATCH;
    EACH_TERM(int k = 0; k < in->n; k++) {
        int at = ((keys[k] == best.least) & is_kept(in, k)) ? k : BATCH;
        first = at < first ? at : first;
    }
    if (first < BATCH)
        best.index = in->index + first / CHUNK * in->index_jump + first % CHUNK * in->index_step;
#endif
    *s = merge(*s, best, t);
    return true;
}

INLINE void finish(state s, const task *t) {
    const gpu_job *job = t->job;
#if INDEXED
    bool none = s.index == INT64_MAX || (FLOATS && s.least == SKIPPED_KEY);
    store_result(t, none ? UINT64_MAX : (uint64_t)s.index);
    report_faults(t->control, job->report, none ? FAULT_NO_INDEX : 0);
#else
    if (job->has_initial) s = merge(s, MAKE(state){key_of((element)job->initial, job, false)}, t);
    float_format f = format_of(INPUT_TYPE);
    if (FLOATS && s.least == GREATEST) s.least = (key)f.infinity;
    bool nan = FLOATS && (s.least == NAN_KEY || s.least == SKIPPED_KEY);
    store_result(t, nan ? f.nan : (element)in_order(s.least ^ flip_for(job)));
#endif
}

#if INDEXED
#define EACH_SLOT VECTOR_LOOP /* in side_by_side.h, where the compiler would take half as many */
#endif

#include "gpu/kernels/skeleton.h"
