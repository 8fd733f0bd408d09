/* fold.inc, for arithmetic modulo 2^64. */
#define ACC uint64_t
#define PARAMS int
#define PARAMS_OF(job) 0
#define INITIAL(k, job) ((job)->initial)
#define RESULT(k, a) (a)
#include "cpu/kernels/fold.inc"
