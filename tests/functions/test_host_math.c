/* The array, scalar and vector calls on the host, in every floating-point environment. */
#include "reference.h"
#include "user_loops.h"

#include <fenv.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define ARRAY_1(name) sb_each(name, x, out, n)
#define ARRAY_2(name) scalar ? sb_each(name##_scalar, x, *y, out, n) : sb_each(name, x, y, out, n)
#define ARRAY_3(name) sb_each(name, x, y, z, out, n)
#define CASE(name, id, count) \
    case id:                  \
        ARRAY_##count(name);  \
        break;
#define DEFINE(T)                                                                               \
    static void arrays_of_##T(sb_function function, const T *x, const T *y, const T *z, T *out, \
                              size_t n, bool scalar) {                                          \
        switch (function) { SB_FUNCTIONS(CASE) default : break; }                               \
    }
DEFINE(float)
DEFINE(double)

enum { MOST = 200 };
static union {
    float f32[MOST];
    double f64[MOST];
} data[4];
static uint64_t wanted[MOST];

static void set_case(sb_function function, sb_type type, size_t i, operands o) {
    const double values[] = {o.x, o.y, o.z};
    for (int k = 0; k < 3; k++)
        data_put(&data[k], type, i, values[k]);
    wanted[i] = function_oracle(function, type, o);
}

static void prepare(sb_function function, sb_type type, size_t n, bool scalar) {
    bool mixed = random_below(2);
    double first_y = 0;
    for (size_t i = 0; i < n; i++) {
        operands o = draw_operands(function, type,
                                   mixed ? (input_kind)random_below(INPUT_KINDS) : INPUT_ORDINARY);
        if (i == 0) first_y = o.y;
        if (scalar) o.y = first_y;
        set_case(function, type, i, o);
    }
    memset(&data[3], 0xff, sizeof data[3]);
}

static void compare(const char *how, sb_function function, sb_type type, const void *out, size_t n,
                    int mode) {
    for (size_t i = 0; i < n; i++) {
        uint64_t got = load_bits((const char *)out + i * sb_type_size(type), type);
        if (got != wanted[i])
            fail_msg("%s of %s, %s, in mode %d: element %zu of %zu is %" PRIx64 ", not %" PRIx64,
                     sb_function_name(function), sb_type_name(type), how, mode, i, n, got,
                     wanted[i]);
    }
}

enum { FLUSHING = 4, READING_AS_ZERO, MODES };

static void enter_mode(int mode) {
    fesetenv(FE_DFL_ENV);
    if (mode < FLUSHING)
        fesetround((const int[]){FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO}[mode]);
#if defined(__x86_64__)
    if (mode >= FLUSHING)
        __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | (mode == FLUSHING ? 0x8000 : 0x40));
#elif defined(__aarch64__)
    if (mode >= FLUSHING) __asm__ volatile("msr fpcr, %0" ::"r"(UINT64_C(1) << 24));
#endif
}

TEST(arrays_of_every_short_length) {
    EACH_FUNCTION (function, type, 0) {
        for (size_t round = 0; round < scaled(70); round++) {
            size_t n = round % 2 ? random_below(MOST) : round / 2 % MOST;
            bool scalar = sb_function_operands(function) == 2 && random_below(2);
            void *out = &data[random_below(2) ? 0 : 3];
            int mode = (int)random_below(MODES);
            prepare(function, type, n, scalar);
            force_threads(1 + (int)random_below(3));
            enter_mode(mode);
            feenableexcept(FE_INVALID | FE_OVERFLOW | FE_DIVBYZERO);
            if (type == SB_F32)
                arrays_of_float(function, data[0].f32, data[1].f32, data[2].f32, out, n, scalar);
            if (type == SB_F64)
                arrays_of_double(function, data[0].f64, data[1].f64, data[2].f64, out, n, scalar);
            enter_mode(0);
            compare("as an array", function, type, out, n, mode);
            assert_int_equal(load_bits((char *)&data[3] + n * sb_type_size(type), SB_U32),
                             UINT32_MAX);
        }
    }
}

/* Every pair of these, since a compiler may lose the sign of a zero in just one build of a stage.
 */
static void prepare_specials(sb_function function, sb_type type) {
    const double least = type == SB_F32 ? 0x1p-149 : 0x1p-1074;
    const double values[] = {0.0, -0.0, least, -least, 1, -1, 3, -3, INFINITY, -INFINITY, NAN};
    const size_t n = sizeof values / sizeof *values;
    for (size_t i = 0; i < MOST; i++)
        set_case(function, type, i,
                 (operands){values[i % n], values[i / n % n], values[i / n / n]});
}

static void check_loops(const char *how, user_loops loops) {
    EACH_FUNCTION (function, type, 0) {
        prepare_specials(function, type);
        loops[function][type == SB_F64](&data[0], &data[1], &data[2], &data[3], MOST);
        compare(how, function, type, &data[3], MOST, 0);
        for (size_t round = 0; round < scaled(2) * MODES; round++) {
            prepare(function, type, MOST, false);
            enter_mode((int)(round % MODES));
            loops[function][type == SB_F64](&data[0], &data[1], &data[2], &data[3], MOST);
            enter_mode(0);
            compare(how, function, type, &data[3], MOST, (int)(round % MODES));
        }
    }
}

TEST(scalars_in_a_loop) {
    check_loops("one by one", loops_plain);
#ifdef VECTOR_LOOPS
    check_loops("in SSE2", loops_sse2);
    if (__builtin_cpu_supports("avx")) check_loops("in AVX", loops_avx);
    if (sb_set_isa("avx2") == SB_OK) check_loops("in AVX2", loops_avx2);
    if (sb_set_isa("avx512") == SB_OK) check_loops("in AVX-512", loops_avx512f);
#endif
}

int main(void) {
    const struct CMUnitTest tests[] = {SEEDED(arrays_of_every_short_length),
                                       SEEDED(scalars_in_a_loop)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
