/* Loops over libm's scalars, and over arithmetic, which the compiler vectorises. */
#include "job.h"

#include <tgmath.h>

#define add(a, b) ((a) + (b))
#define sub(a, b) ((a) - (b))
#define mul(a, b) ((a) * (b))
#define div(a, b) ((a) / (b))
#define CALL_1(f) f(x[i])
#define CALL_2(f) f(x[i], y[i])
#define CALL_3(f) f(x[i], y[i], z[i])

#define LOOP(name, operands, T)                                          \
    static void name##_##T(const job *the) {                             \
        const job j = *the;                                              \
        const T *x = j.x, *y = j.y, *z = j.z;                            \
        __typeof__(T) *restrict out = j.out;                             \
        (void)y, (void)z;                                                \
        for (size_t line = 0; line < j.lines; line++, out += j.length) { \
            for (size_t k = 0; k < j.length; k++) {                      \
                size_t i = line * (size_t)j.stride + k * (size_t)j.step; \
                out[k] = CALL_##operands(name);                          \
            }                                                            \
        }                                                                \
    }
#define DEFINE(name, id, operands) LOOP(name, operands, float) LOOP(name, operands, double)
#define LIST(name, ...) {name##_float, name##_double},
SB_FUNCTIONS(DEFINE)

runner *plain_map(const job *j) {
    static runner *const loops[][2] = {SB_FUNCTIONS(LIST)};
    return loops[j->op][j->type == SB_F64];
}
