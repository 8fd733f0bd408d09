#ifndef SB_OPS_OPERATORS_H
#define SB_OPS_OPERATORS_H

#include "base/plan.h"

/* Checks that a job's operator can take its input type, length and options to its result type. */
sb_status sb_job_check(const sb_job *job);

#endif
