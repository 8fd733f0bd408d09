/* One cell of the sweep, as native.py describes it, and the ways to run it. */
#ifndef SB_BENCH_SWEEP_JOB_H
#define SB_BENCH_SWEEP_JOB_H

#include <samebits.h>

typedef enum { REDUCE, MAP, CUMSUM, KEYED, SEGMENTS, ACC, COPY, BITS_XOR, BITS_COUNT } job_family;

/* Element i of line j is x[j * stride + i * step], and y and z lie as x does. */
typedef struct {
    job_family family;
    int op; /* an sb_op, or for MAP an sb_function */
    sb_type type, result;
    void *x, *y, *z, *out;
    int64_t *key; /* or offsets */
    size_t lines, length;
    ptrdiff_t stride, step;
    size_t results;                 /* elements of `out`; a reduction has 1, or one for each line */
    ptrdiff_t out_stride, out_step; /* where there is a result for each element */
    uint8_t *mask, *keep;           /* a mask as bits, and as bytes in the same order; or NULL */
    bool along_first;               /* the lines are the columns of the view */
    bool skip_nan;
} job;

typedef void runner(const job *j);

/* Each gets ready to run the job, or gives NULL if it cannot express it. */
runner *prepare_host(const job *j);
runner *prepare_view(const job *j);
runner *prepare_device(const job *j);
runner *prepare_round_trip(const job *j);
runner *prepare_kernel(const job *j);

runner *prepare_fortran(const job *j);
runner *prepare_intrinsic(const job *j);
runner *prepare_plain(const job *j);
runner *prepare_plain_masked(const job *j);
runner *prepare_plain_skipping(const job *j);

runner *plain_map(const job *j);

/* Ends the process if a call has failed. */
void must(sb_status status);

static inline bool is_contiguous(const job *j) {
    return j->lines == 1 && j->step == 1;
}

/* The elements from the first of x to the last. */
static inline size_t span(const job *j) {
    return (j->lines - 1) * (size_t)j->stride + (j->length - 1) * (size_t)j->step + 1;
}

static inline int inputs(const job *j) {
    return j->family == MAP ? sb_function_operands(j->op)
                            : 1 + (j->family == REDUCE && j->op == SB_DOT);
}

#endif
