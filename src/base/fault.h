/* Bad data that is met only while work runs, as bits that can be gathered. */
#ifndef SB_BASE_FAULT_H
#define SB_BASE_FAULT_H

#include "base/compiler.h"

enum {
    FAULT_NO_INDEX = 1,
    FAULT_BAD_INDEX = 2,
    FAULT_DAMAGED_ROW = 4,
    FAULT_FULL_ROW = 8,
    FAULT_NEAR_TIE = 16,
    FAULT_BAD_OFFSETS = 256,
    FAULT_ONE_PASS = 1024,
    FAULT_KEY_LEFT_OUT = 2048,
    FAULT_BAD_KEY = 1 << 12,
    FAULT_NO_ROW = 1 << 13,
    FAULT_LOST_TERMS = 1 << 14
};

#ifndef SB_DEVICE
#include "samebits/base.h"

/* The status for these faults, with a message that names them all; SB_OK if there are none. */
sb_status sb_explain_faults(uint32_t faults);
#endif

#endif
