#include "read/dtype.h"

#include <stdio.h>
#include <string.h>

static const char OTHER_ORDER = __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ ? '>' : '<';

typedef enum scheme { OURS, NUMPY_CODE, NUMPY_NAME } scheme;

static bool is_spelled(const char *name, sb_type type, scheme spelling) {
    const char *ours = sb_type_name(type);
    const char *family = ours[0] == 'f' ? "float" : ours[0] == 'u' ? "uint" : "int";
    char text[16];
    switch (spelling) {
    case NUMPY_CODE:
        if (type == SB_U8 && strcmp(name, "b1") == 0) return true;
        snprintf(text, sizeof text, "%c%zu", ours[0], sb_type_size(type));
        return strcmp(name, text) == 0;
    case NUMPY_NAME:
        if (type == SB_U8 && strcmp(name, "bool") == 0) return true;
        if (type == SB_F64 && strcmp(name, "double") == 0) return true;
        snprintf(text, sizeof text, "%s%s", family, ours + 1);
        return strcmp(name, text) == 0;
    default: return strcmp(name, ours) == 0;
    }
}

static bool has_byte_order(const char *name) {
    return *name && strchr("<>=|", *name);
}

static bool find(const char *name, scheme spelling, dtype *result) {
    for (int type = 0; type < SB_TYPE_COUNT; type++) {
        if (is_spelled(name + has_byte_order(name), (sb_type)type, spelling)) {
            result->type = (sb_type)type;
            result->byte_swapped = *name == OTHER_ORDER && sb_type_size(result->type) > 1;
            return true;
        }
    }
    return false;
}

bool dtype_from_code(const char *code, dtype *result) {
    return find(code, NUMPY_CODE, result);
}

bool dtype_from_name(const char *name, dtype *result) {
    if (has_byte_order(name) && dtype_from_code(name, result)) return true;
    return find(name, OURS, result) || find(name, NUMPY_NAME, result) ||
           dtype_from_code(name, result);
}
