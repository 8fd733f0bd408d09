/* What a molecular dynamics code, and the test suite of an OpenMP compiler, ask of reductions. */
#include "check.h"

#include <float.h>
#include <string.h>

static uint64_t bits_of(sb_type type, int64_t value) {
    if (is_float(type)) return type == SB_F32 ? bits32((float)value) : bits64((double)value);
    return load_bits(&value, type);
}

TEST(energy_and_virial_sums) {
    static union {
        float f32[500 * 8];
        double f64[500 * 8];
    } table;
    const sb_type types[] = {SB_I32, SB_U64, SB_F32, SB_F64};
    EACH_ISA for (size_t t = 0; t < COUNT(types); t++) {
        sb_type type = types[t];
        for (size_t j = 0; j < 500; j++)
            data_put(&table, type, j, (double)j + 1);
        assert_int_equal(host_call(SB_SUM, type, &table, NULL, 500),
                         bits_of(sb_op_result_type(SB_SUM, type), 125250));

        memset(&table, 0xff, sizeof table);
        for (size_t j = 0; j < 500; j++) {
            for (size_t k = 0; k < 6; k++)
                data_put(&table, type, 8 * j + k, (double)((j + 1) * (k + 1)));
        }
        char sums[6 * 8];
        sb_view six = sb_view_matrix(&table, type, 500, 6, 8), out = sb_view_vector(sums, type, 6);
        assert_ok(sb_reduce(test_queue(), SB_SUM, &six, SB_AXIS(0), &out, NULL));
        for (size_t k = 0; k < 6; k++) {
            assert_int_equal(load_bits(sums + k * sb_type_size(type), type),
                             bits_of(type, 125250 * ((int64_t)k + 1)));
        }
    }
}

enum { N = 2871 };
typedef enum { PLUS, MINUS, TIMES, AND, OR, XOR, ALL, ANY, MIN, MAX, VARIABLES } variable;

static const sb_op op_of[] = {SB_SUM, SB_SUM, SB_PROD, SB_AND, SB_OR,
                              SB_XOR, SB_ALL, SB_ANY,  SB_MIN, SB_MAX};

typedef struct {
    sb_type type;
    int offset; /* the scale u is 2^offset */
    int64_t wanted[VARIABLES];
} column;

static const column columns[] = {
    {SB_I8, 0, {30, 32, 18, 1, 3, 2, 0, 1, -100, 100}},
    {SB_I16, 4, {2872, 2874, 1152, 16, 112, 32, 1, 1, -100, 100}},
    {SB_I32, 16, {188153857, 188153859, 4718592, 65536, 458752, 131072, 1, 1, -100, 100}},
    {SB_I64,
     32,
     {12330851106817, 12330851106819, 309237645312, 4294967296, 30064771072, 8589934592, 1, 1, -100,
      100}},
    {SB_F32, 8, {734977, 734979, 18432, 0, 0, 0, 1, 1, -100, 100}},
    {SB_F64, 16, {188153857, 188153859, 4718592, 0, 0, 0, 1, 1, -100, 100}},
};

static int64_t term_of(const column *c, variable v, int i) {
    bool tiny = c->type == SB_I8;
    int64_t u = INT64_C(1) << c->offset;
    switch (v) {
    case TIMES: return (tiny ? i == 2000 : i % 1000 == 0) ? 2 : 1;
    case AND: return ~(u << (1 + i / 410));
    case OR: return u << (i / (tiny ? 2000 : 1000));
    case XOR: return (i % 2 == 0 ? u : 0) + (i % 3 == 0 ? 2 * u : 0);
    case MIN:
    case MAX: return i % 201 - 100;
    default: return tiny ? i % 100 == 0 : c->type == SB_I16 ? 1 : u;
    }
}

static void check_variable(const column *c, variable v) {
    static union {
        float f32[N];
        double f64[N];
    } x;
    for (int i = 0; i < N; i++)
        data_put(&x, c->type, (size_t)i, (double)term_of(c, v, i));
    int64_t u = INT64_C(1) << c->offset;
    const int64_t initials[VARIABLES] = {1, 3, 9 * u, c->type == SB_I8 ? 15 : 255 * u, 0, 0, 1,
                                         0, 0, 0};
    sb_type type = v == ALL || v == ANY ? SB_U8 : c->type;
    uint64_t result;
    sb_view all = sb_view_vector(&x, c->type, N), out = sb_view_scalar(&result, type);
    sb_reduce_options options = {.initial = &(uint64_t){bits_of(type, initials[v])}};
    for (int threads = 1; threads <= 32; threads++) {
        force_threads(threads);
        vary_device();
        assert_ok(sb_reduce(test_queue(), op_of[v], &all, SB_ALL_AXES, &out, &options));
        assert_int_equal(load_bits(&result, type), bits_of(type, c->wanted[v]));
    }

    /* Dealt out cyclically to nine teams, and in blocks to eleven; then the parts are reduced. */
    for (int cyclic = 0; cyclic < 2; cyclic++) {
        double parts[11];
        size_t teams = cyclic ? 9 : 11;
        sb_view dealt = cyclic ? sb_view_matrix(&x, c->type, N / 9, 9, 9)
                               : sb_view_matrix(&x, c->type, 11, N / 11, N / 11);
        sb_view each = sb_view_vector(parts, type, teams);
        assert_ok(sb_reduce(test_queue(), op_of[v], &dealt, SB_AXIS(!cyclic), &each, NULL));
        assert_ok(sb_reduce(test_queue(), op_of[v], &each, SB_ALL_AXES, &out, &options));
        assert_int_equal(load_bits(&result, type), bits_of(type, c->wanted[v]));
    }
}

TEST(fifty_four_variables_one_at_a_time) {
    int checked = 0;
    for (size_t c = 0; c < COUNT(columns); c++) {
        for (variable v = 0; v < VARIABLES; v++) {
            if (!op_takes(op_of[v], columns[c].type)) continue;
            EACH_ISA check_variable(&columns[c], v);
            checked++;
        }
    }
    assert_int_equal(checked, 54);
}

TEST(products_at_the_edge_of_the_range) {
    double halves[1024], wide;
    float narrow_halves[128], narrow;
    for (size_t i = 0; i < 1024; i++)
        halves[i] = narrow_halves[i / 8] = 0.5F;
    EACH_ISA for (int sign = -1; sign <= 1; sign += 2) {
        force_threads(2 + sign);
        sb_view x = sb_view_vector(halves, SB_F64, 1024), out = sb_view_scalar(&wide, SB_F64);
        assert_ok(sb_reduce(test_queue(), SB_PROD, &x, SB_ALL_AXES, &out,
                            &(sb_reduce_options){.initial = &(double){sign * DBL_MAX}}));
        assert_f64(wide, sign * 0x1.fffffffffffffp-1);
        x = sb_view_vector(narrow_halves, SB_F32, 128), out = sb_view_scalar(&narrow, SB_F32);
        assert_ok(sb_reduce(test_queue(), SB_PROD, &x, SB_ALL_AXES, &out,
                            &(sb_reduce_options){.initial = &(float){(float)sign * FLT_MAX}}));
        assert_f32(narrow, (float)sign * 0x1.fffffep-1F);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(energy_and_virial_sums),
        SEEDED(fifty_four_variables_one_at_a_time),
        SEEDED(products_at_the_edge_of_the_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
