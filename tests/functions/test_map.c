/* sb_map on the device under test: layouts, scalars, masks, overlap, and known answers. */
#include "base/device.h"
#include "layout.h"
#include "placed.h"
#include "reference.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static uint64_t bits_as(sb_type type, double value) {
    return type == SB_F32 ? bits32((float)value) : bits64(value);
}

/* With each operand on the device or the host. `out` is x itself if `in_place`. */
static void map_somewhere(sb_function function, const laid_out *in, const sb_view *out,
                          bool in_place, sb_bits *mask) {
    int count = sb_function_operands(function);
    sb_view words = sb_view_vector(mask ? mask->words : NULL, mask ? mask->word : SB_U8,
                                   mask ? sb_bits_words(mask->word, mask->length) : 0);
    resident at[5] = {
        [3] = resident_new(out, random_below(4)), [4] = resident_new(&words, random_below(4))};
    const sb_view *views[3] = {0};
    for (int k = 0; k < count; k++) {
        if (k > 0 || !in_place) at[k] = resident_new(&in[k].view, random_below(4));
        views[k] = &at[k == 0 && in_place ? 3 : k].view;
    }
    sb_bits placed_mask = mask ? *mask : (sb_bits){0};
    placed_mask.words = at[4].view.data, placed_mask.array = at[4].view.array,
    placed_mask.offset = at[4].view.offset;
    vary_device();
    assert_ok(once_done(sb_map(test_queue(), function, views[0], views[1], views[2], &at[3].view,
                               mask ? &placed_mask : NULL)));
    for (int k = 0; k < 5; k++)
        resident_free(at[k], k == 3);
}

static void check_shape(sb_function function, sb_type type, int ndim, const size_t *shape) {
    size_t n = 1;
    for (int d = 0; d < ndim; d++)
        n *= shape[d];
    bool awkward = random_below(3), in_place = random_below(4) == 0;
    laid_out in[3], out = lay_out(type, ndim, shape, awkward, false);
    for (int k = 0; k < 3; k++)
        in[k] = lay_out(type, random_below(4) ? ndim : 0, shape, awkward, true);
    const sb_view *views[] = {in_place ? &out.view : &in[0].view, &in[1].view, &in[2].view};
    for (size_t i = 0; i < n; i++) {
        operands o =
            draw_operands(function, type,
                          random_below(4) ? INPUT_ORDINARY : (input_kind)random_below(INPUT_KINDS));
        for (int k = 0; k < 3; k++)
            put_term(views[k], 0, i, 0, bits_as(type, k == 0 ? o.x : k == 1 ? o.y : o.z));
    }
    uint64_t *wanted = calloc(n + n / 64 + 1, sizeof *wanted);
    sb_bits mask = bits_in_layout((int)random_below(LAYOUTS), wanted + n, n);
    bool masked = random_below(3) == 0;
    model_randomise(&mask);
    for (size_t i = 0; i < n; i++) {
        double value[3];
        for (int k = 0; k < 3; k++)
            value[k] = float_value(get_term(views[k], 0, i, 0), type);
        wanted[i] = masked && !model_get(&mask, i)
                        ? get_term(&out.view, 0, i, 0)
                        : function_oracle(function, type, (operands){value[0], value[1], value[2]});
    }
    force_threads(random_below(3) ? 1 : 2 + (int)random_below(4));
    map_somewhere(function, in, &out.view, in_place, masked ? &mask : NULL);
    for (size_t i = 0; i < n; i++)
        assert_int_equal(get_term(&out.view, 0, i, 0), wanted[i]);
    assert_nothing_else_was_written(out, n);
    for (int k = 0; k < 3; k++)
        fenced_free(in[k].memory);
    fenced_free(out.memory), free(wanted);
}

TEST(any_layout_with_scalars_and_masks) {
    const sb_function functions[] = {SB_EXP, SB_DIV, SB_FMA, SB_POW};
    for (size_t round = 0; round < scaled(2000); round++) {
        sb_function function = functions[random_below(COUNT(functions))];
        sb_type type = SB_F32 + random_below(2);
        if (!function_is_tested(function) || !type_is_tested(type)) continue;
        size_t shape[4] = {1 + random_below(4), 100 + random_below(1500)};
        check_shape(function, type, round % 10 ? random_shape(shape, 4, 700) : 2, shape);
    }
}

TEST(an_operand_may_overlap_the_output_in_any_way) {
    enum { N = 3000 };
    static double x[N];
    if (!function_is_tested(SB_SUB)) skip();
    for (size_t i = 0; i < N; i++)
        x[i] = (double)(i * i);
    sb_view all = sb_view_vector(x, SB_F64, N);
    resident at = resident_new(&all, true);
    sb_view later = at.view, earlier = at.view, last = at.view;
    later.shape[0] = earlier.shape[0] = N - 1, last.ndim = 0;
    if (at.host) later.offset++, last.offset += N - 1;
    if (!at.host) later.data = x + 1, last.data = x + N - 1;
    assert_ok(sb_map(test_queue(), SB_SUB, &later, &earlier, NULL, &later, NULL));
    assert_ok(sb_map(test_queue(), SB_SUB, &last, &at.view, NULL, &at.view, NULL));
    resident_free(at, true);
    for (size_t i = 1; i < N; i++)
        assert_f64(x[i], 2.0 * (double)(N - 1 - i));
}

/* Short vectors skip the plan, unless they overlap. */
TEST(short_vectors_at_any_offset_and_stride) {
    if (!function_is_tested(SB_SUB) || test_queue()) skip();
    for (size_t round = 0; round < scaled(3000); round++) {
        double data[64], wanted[64];
        size_t n = 1 + random_below(10), first[3], stride[3];
        sb_view v[3];
        for (size_t k = 0; k < 3; k++) {
            first[k] = random_below(2) ? 0 : random_below(32), stride[k] = 1 + random_below(3);
            v[k] = sb_view_vector(data + first[k], SB_F64, n);
            v[k].strides[0] = (ptrdiff_t)stride[k];
        }
        for (size_t i = 0; i < COUNT(data); i++)
            data[i] = wanted[i] = (double)random_below(1000);
        for (size_t i = 0; i < n; i++)
            wanted[first[2] + i * stride[2]] =
                data[first[0] + i * stride[0]] - data[first[1] + i * stride[1]];
        assert_ok(sb_map(NULL, SB_SUB, &v[0], &v[1], NULL, &v[2], NULL));
        assert_memory_equal(data, wanted, sizeof data);
    }
}

static uint64_t one_result(sb_function function, sb_type type, double x, double y) {
    uint64_t bits[] = {bits_as(type, x), bits_as(type, y), 0};
    sb_view a = sb_view_scalar(&bits[0], type), b = sb_view_scalar(&bits[1], type),
            out = sb_view_scalar(&bits[2], type);
    assert_ok(sb_map(test_queue(), function, &a, sb_function_operands(function) > 1 ? &b : NULL,
                     NULL, &out, NULL));
    return bits[2];
}

TEST(the_table_of_exp_and_sin) {
    if (!function_is_tested(SB_EXP) || !function_is_tested(SB_SIN)) skip();
    FILE *file = fopen(SOURCE_DIR "/tests/functions/exp-sin-table.csv", "r");
    char line[128], *rest;
    size_t rows = 0;
    assert_non_null(file);
    assert_non_null(fgets(line, sizeof line, file));
    for (; fgets(line, sizeof line, file); rows++) {
        double x = strtod(line, &rest);
        for (int k = 0; k < 4; k++) {
            uint64_t wanted = strtoull(rest + 1, &rest, 16);
            EACH_ISA assert_int_equal(
                one_result(k < 2 ? SB_EXP : SB_SIN, k % 2 ? SB_F32 : SB_F64, x, 0), wanted);
        }
    }
    fclose(file);
    assert_int_equal(rows, 30);
}

TEST(quotients_under_a_mask) {
    if (!function_is_tested(SB_DIV)) skip();
    double values[3][16] = {{0}};
    uint8_t words[2] = {0};
    sb_bits mask = sb_bits_of(words, SB_U8, SB_LOW_BIT_FIRST, 16);
    laid_out in[2] = {{.view = sb_view_vector(values[0], SB_F64, 16)},
                      {.view = sb_view_vector(values[1], SB_F64, 16)}};
    sb_view out = sb_view_vector(values[2], SB_F64, 16);
    for (int i = 0; i < 16; i++) {
        values[0][i] = (i - 5) * 1334 * 11105;
        values[1][i] = 499.13542123 * (i + 132.43 + 142.32 * i);
        model_put(&mask, (size_t)i, i % 3 != 0);
    }
    map_somewhere(SB_DIV, in, &out, false, &mask);
    for (int i = 0; i < 16; i++)
        assert_f64(values[2][i], i % 3 ? values[0][i] / values[1][i] : 0);
    assert_f64(values[2][1], -0x1.ae86ee9b1af16p+8);
    assert_f64(values[2][14], 0x1.f388faf6895ffp+6);
    assert_int_equal(one_result(SB_DIV, SB_F64, 13234.1438786319, 0.000134123),
                     bits64(0x1.786713fe1a4b2p+26));
}

TEST(cases_that_other_libraries_got_wrong) {
    const struct {
        sb_function function;
        sb_type type;
        double x, y;
        uint64_t wanted;
    } cases[] = {{SB_EXP, SB_F32, 1e-6, 0, 0x3f800008},
                 {SB_POW, SB_F64, 19, 2, bits64(361)},
                 {SB_POW, SB_F64, NAN, 0, bits64(1)},
                 {SB_SIN, SB_F64, -0.0, 0, bits64(-0.0)},
                 {SB_EXPM1, SB_F64, -0.0, 0, bits64(-0.0)},
                 {SB_DIV, SB_F32, 49.5, 50, 0x3f7d70a4},
                 {SB_MUL, SB_F64, 0.25, 0x1p-1022, bits64(0x1p-1024)},
                 {SB_ATAN2, SB_F64, 0x3p-1074, 2, 1}};
    EACH_ISA for (size_t k = 0; k < COUNT(cases); k++) {
        if (function_is_tested(cases[k].function))
            assert_int_equal(one_result(cases[k].function, cases[k].type, cases[k].x, cases[k].y),
                             cases[k].wanted);
    }
}

TEST(bad_arguments_are_refused_and_nothing_is_written) {
    double data[4] = {5, 5, 5, 5};
    const sb_view x = sb_view_vector(data, SB_F64, 4), shorter = sb_view_vector(data, SB_F64, 3);
    const sb_view floats = sb_view_vector(data, SB_F32, 4),
                  integers = sb_view_vector(data, SB_I64, 4);
    const sb_bits inside = sb_bits_of(data, SB_U8, SB_LOW_BIT_FIRST, 4);
#define REFUSED(words, ...) check_refusal(sb_map(test_queue(), __VA_ARGS__), SB_ERR_ARGUMENT, words)
    REFUSED("unknown function", SB_FUNCTION_COUNT, &x, NULL, NULL, &x, NULL);
    REFUSED("exp takes no y", SB_EXP, &x, &x, NULL, &x, NULL);
    REFUSED("z is NULL", SB_FMA, &x, &x, NULL, &x, NULL);
    REFUSED("out is NULL", SB_EXP, &x, NULL, NULL, NULL, NULL);
    REFUSED("y is f32 but out is f64", SB_POW, &x, &floats, NULL, &x, NULL);
    REFUSED("not i64", SB_ADD, &integers, &integers, NULL, &integers, NULL);
    REFUSED("3 in x but 4 in out", SB_EXP, &shorter, NULL, NULL, &x, NULL);
    REFUSED("the mask has 4 bits", SB_EXP, &shorter, NULL, NULL, &shorter, &inside);
    REFUSED("the mask overlaps", SB_EXP, &x, NULL, NULL, &x, &inside);
    sb_device_info *info = test_queue() ? &test_queue()->device->info : &(sb_device_info){0};
    bool doubles = info->doubles;
    info->doubles = false;
    if (test_queue())
        check_refusal(sb_map(test_queue(), SB_EXP, &x, NULL, NULL, &x, NULL), SB_ERR_UNAVAILABLE,
                      "needs doubles");
    info->doubles = doubles;
    assert_memory_equal(data, ((double[]){5, 5, 5, 5}), sizeof data);
    assert_null(sb_function_name(SB_FUNCTION_COUNT));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(any_layout_with_scalars_and_masks),
        SEEDED(an_operand_may_overlap_the_output_in_any_way),
        SEEDED(short_vectors_at_any_offset_and_stride),
        SEEDED(the_table_of_exp_and_sin),
        SEEDED(quotients_under_a_mask),
        SEEDED(cases_that_other_libraries_got_wrong),
        SEEDED(bad_arguments_are_refused_and_nothing_is_written),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
