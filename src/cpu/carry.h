/* What a prefix sum carries from one stretch of a line to the next. */
#ifndef SB_CPU_CARRY_H
#define SB_CPU_CARRY_H

#include "arith/running.h"
#include "base/plan.h"

/* The finite terms add up to exactly hi + lo + rest. Ordinary data never needs the rest. */
typedef struct {
    double hi, lo;
    double slack; /* about |rest| or more; if it is 0, `rest` is not even cleared */
    double tail;  /* the rest, rounded; or 0 if that is not known */
    uint32_t seen;
    uint64_t wrapped; /* in place of all that, for an integer result */
    running_sum rest;
} sb_carry;

INLINE void carry_clear(sb_carry *c) {
    c->hi = c->lo = c->slack = c->tail = 0;
    c->seen = 0;
    c->wrapped = 0;
}

/* Sets it to the job's initial value, if there is one. */
INLINE void carry_start(sb_carry *c, const sb_job *job) {
    carry_clear(c);
    c->wrapped = job->initial;
    if (!job->has_initial || !type_is_float(job->result)) return;
    c->seen = seen_in(number_of(job->result, job->initial));
    if (c->seen & SEEN_SPECIAL) return;
    c->hi = job->result == SB_F32 ? f32_from_bits(job->initial) : f64_from_bits(job->initial);
}

/* Moves hi and lo into the rest, for terms to be added there. */
void sb_carry_unfold(sb_carry *c);

/* Takes x from the rest, which is in use, and sets the tail. */
void sb_carry_take(sb_carry *c, double x);

/* Moves as much as fits back into hi and lo, unless that overflows. Returns the rest, rounded. */
double sb_carry_fold(sb_carry *c);

void sb_carry_merge(sb_carry *c, const sb_carry *other);

/* Adds floats or doubles to a rest that is in use. The slack is for the caller to keep. */
void sb_carry_add_to_rest(sb_carry *c, const void *x, size_t n, bool f32, bool skip_nan);

#endif
