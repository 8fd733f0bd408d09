#include "base/fault.h"

#include "base/error.h"

#include <stdio.h>

static const struct {
    uint32_t fault;
    sb_status status;
    const char *message;
} explanations[] = {
    {FAULT_DAMAGED_ROW, SB_ERR_FORMAT, "a row is damaged, or has had more than 2^30 merges"},
    {FAULT_FULL_ROW, SB_ERR_RANGE, "a row cannot hold its new sum or count, and was left alone"},
    {FAULT_BAD_INDEX, SB_ERR_RANGE, "an index lies outside its bit field, which was left alone"},
    {FAULT_BAD_OFFSETS, SB_ERR_RANGE, "an offset falls or lies outside x, so out was left alone"},
    {FAULT_BAD_KEY, SB_ERR_RANGE, "a key is out of range"},
    {FAULT_KEY_LEFT_OUT, SB_ERR_RANGE,
     "a kernel's key is out of range, and its values were left out of the table, which has all the "
     "others; the option `check` names the line"},
    {FAULT_NO_ROW, SB_ERR_MEMORY, "there is no memory for bins that need their full width"},
    {FAULT_LOST_TERMS, SB_ERR_RANGE,
     "the table lacks some of a kernel's terms until it is cleared"},
    {FAULT_NEAR_TIE, SB_ERR_UNDECIDED,
     "a product is too near a tie for a device, and is NaN; the CPU can round it"},
    {FAULT_ONE_PASS, SB_ERR_UNDECIDED,
     "a kernel's product is too near a tie for one pass, and is NaN; store its factors and reduce "
     "them"},
    {FAULT_NO_INDEX, SB_ERR_EMPTY,
     "argmin or argmax has no index where every element was left out"},
};

sb_status sb_explain_faults(uint32_t faults) {
    sb_status status = SB_OK;
    char text[512];
    for (size_t k = 0, used = 0; faults && k < sizeof explanations / sizeof *explanations; k++) {
        if (!(faults & explanations[k].fault) || used >= sizeof text) continue;
        if (status == SB_OK) status = explanations[k].status;
        used += (size_t)snprintf(text + used, sizeof text - used, "%s%s", used ? "; " : "",
                                 explanations[k].message);
    }
    return status == SB_OK ? SB_OK : FAIL(status, "%s", text);
}
