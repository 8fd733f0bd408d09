/* The plain-pointer and scalar calls of the elementwise functions. */
#include "cpu/scalars.h"

static void with_scalar(sb_function function, sb_type type, const void *x, const void *y, void *out,
                        size_t n) {
    sb_map_plan plan;
    map_plan_line(&plan, function, type, out, (sb_dim){.n = n, .x = 1, .out = 1});
    plan.in[plan.operands++] = (sb_map_operand){.at.handle = (void *)x};
    plan.in[plan.operands++] = (sb_map_operand){.value = element_bits(type, y)};
    if (n > 0) sb_cpu_map(&plan);
}

#define ARRAYS_1(name, id, t, T, type)                     \
    void sb_##name##_##t(const T *x, T *out, size_t n) {   \
        sb_cpu_map_array(id, type, x, NULL, NULL, out, n); \
    }
#define ARRAYS_2(name, id, t, T, type)                               \
    void sb_##name##_##t(const T *x, const T *y, T *out, size_t n) { \
        sb_cpu_map_array(id, type, x, y, NULL, out, n);              \
    }                                                                \
    void sb_##name##_scalar_##t(const T *x, T y, T *out, size_t n) { \
        with_scalar(id, type, x, &y, out, n);                        \
    }
#define ARRAYS_3(name, id, t, T, type)                                           \
    void sb_##name##_##t(const T *x, const T *y, const T *z, T *out, size_t n) { \
        sb_cpu_map_array(id, type, x, y, z, out, n);                             \
    }
#define ARRAYS(name, id, operands) \
    ARRAYS_##operands(name, id, f64, double, SB_F64) ARRAYS_##operands(name, id, f32, float, SB_F32)
SB_FUNCTIONS(ARRAYS)

#ifdef __x86_64__
/* Until this is set, the calls are slow but right. */
static bool can_fuse;

__attribute__((constructor)) static void look_at_the_cpu(void) {
    __builtin_cpu_init();
    can_fuse = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") &&
               __builtin_cpu_supports("bmi2");
}
#else
enum { can_fuse = true };
#endif

#define SCALAR(T, type, f, name, id, operands)                                 \
    static NOINLINE T unfused_##name##f(SB_OPERANDS_##operands(T)) {           \
        RETURN_BY_ARRAY(T, id, type, operands, 1);                             \
    }                                                                          \
    T sb_##name##f(SB_OPERANDS_##operands(T)) {                                \
        if (LIKELY(can_fuse)) return sb_fused_##name##f(ARGUMENTS_##operands); \
        return unfused_##name##f(ARGUMENTS_##operands);                        \
    }
#define SCALARS(...) EACH_FLOAT_TYPE(SCALAR, __VA_ARGS__)
SB_FUNCTIONS(SCALARS)
