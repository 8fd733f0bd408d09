#include "cliffs.h"

#include <tgmath.h>

#define add(x, y) ((x) + (y))
#define sub(x, y) ((x) - (y))
#define mul(x, y) ((x) * (y))
#define div(x, y) ((x) / (y))

#define AT_1(name, T, i) name(((const T *)x)[i])
#define AT_2(name, T, i) name(((const T *)x)[i], ((const T *)y)[i])
#define AT_3(name, T, i) name(((const T *)x)[i], ((const T *)y)[i], ((const T *)z)[i])

#define LOOP(name, T, operands)                                                              \
    static void name##_##T(const void *x, const void *y, const void *z, void *out, size_t n, \
                           size_t stride) {                                                  \
        (void)y, (void)z;                                                                    \
        for (size_t i = 0; stride == 1 && i < n; i++)                                        \
            ((T *)out)[i] = AT_##operands(name, T, i);                                       \
        for (size_t i = 0; stride != 1 && i < n; i++)                                        \
            ((T *)out)[i * stride] = AT_##operands(name, T, i * stride);                     \
    }
#define LOOPS(name, id, operands) LOOP(name, double, operands) LOOP(name, float, operands)
SB_FUNCTIONS(LOOPS)

#define ROW(name, id, operands) [id] = {name##_double, name##_float},
plain_map *const plain_maps[SB_FUNCTION_COUNT][2] = {SB_FUNCTIONS(ROW)};
