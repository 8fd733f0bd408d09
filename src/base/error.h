#ifndef SB_BASE_ERROR_H
#define SB_BASE_ERROR_H

#include "samebits/base.h"

/* Records a message for sb_last_error. */
__attribute__((cold, format(printf, 1, 2))) void sb_record_error(const char *format, ...);

/* Records why, and evaluates to `status`. */
#define FAIL(status, ...) (sb_record_error(__VA_ARGS__), status)

/* Passes a failure on to the caller. */
#define TRY(call)                             \
    do {                                      \
        sb_status status_ = (call);           \
        if (status_ != SB_OK) return status_; \
    } while (0)

#endif
