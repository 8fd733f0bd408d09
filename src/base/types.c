#include "base/types.h"

size_t sb_type_size(sb_type type) {
    return type_is_valid(type) ? type_size(type) : 0;
}

const char *sb_type_name(sb_type type) {
#define NAME(t, T, id, ...) [id] = #t,
    static const char *const names[] = {SB_TYPES(NAME)};
#undef NAME
    return type_is_valid(type) ? names[type] : NULL;
}
