/* The CPU back end for reductions. */
#ifndef SB_CPU_REDUCE_H
#define SB_CPU_REDUCE_H

#include "base/plan.h"
#include "samebits/acc.h"
#include "samebits/product.h"

/* The output must not overlap the input. */
sb_status sb_cpu_reduce(const sb_plan *plan);

/* The same for one result from job->length contiguous, aligned elements. */
sb_status sb_cpu_reduce_array(const sb_job *job, const void *x, const void *y, void *out);

/* The same for argmin or argmax, on one thread, of a matrix that is stored column by column. */
sb_status sb_cpu_search_transposed(const sb_job *job, const void *x, size_t rows, size_t columns,
                                   void *out);

/* For a plan with one result: adds its terms to `acc`, or gives the state of their product. */
void sb_cpu_accumulate(const sb_plan *plan, sb_acc *acc);
sb_product sb_cpu_product_state(const sb_plan *plan);

/* Adds n dense, aligned elements, or their products unless y is NULL. */
void sb_cpu_accumulate_array(sb_acc *acc, sb_type type, const void *x, const void *y, size_t n,
                             bool skip_nan);

#endif
