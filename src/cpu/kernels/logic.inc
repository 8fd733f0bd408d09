/* The reducers of logic.c for elements of BITS bits. */
#define T UNSIGNED_OF(BITS)

#define FOLD PASTE(or, BITS)
#define ACC T
#define IDENTITY 0
#define COMBINE(a, b) ((a) | (b))
#define PARAMS T
#define PARAMS_OF(job) ((job)->op == SB_AND ? (T)UINT64_MAX : 0)
#define TERM(k, x, y) ((x) ^ (k))
#define INITIAL(k, job) ((job)->initial ^ (k))
#define RESULT(k, a) ((a) ^ (k))
#define IN_LANES 1
#define IDEMPOTENT 1
#include "cpu/kernels/fold.inc"

#define FOLD PASTE(xor, BITS)
#define ACC T
#define IDENTITY 0
#define COMBINE(a, b) ((a) ^ (b))
#define PARAMS int
#define PARAMS_OF(job) 0
#define TERM(k, x, y) (x)
#define INITIAL(k, job) ((job)->initial)
#define RESULT(k, a) (a)
#define IN_LANES 1
#include "cpu/kernels/fold.inc"

#define FOLD PASTE(test, BITS)
#define ACC T
#define IDENTITY 0
#define COMBINE(a, b) ((a) | (b))
#define PARAMS witness
#define PARAMS_OF(job) witness_for(job)
#define TERM(k, x, y) ((T)(((x) & (T)(k).mask) - (T)(k).low) <= (T)(k).span ? (T)UINT64_MAX : 0)
#define INITIAL(k, job) (((job)->initial != 0) != (k).negate)
#define RESULT(k, a) (((a) != 0) != (k).negate)
#define IN_LANES 1
#define IDEMPOTENT 1
#define SETTLED(a) ((a) != 0)
#include "cpu/kernels/fold.inc"

#undef T
#undef BITS
