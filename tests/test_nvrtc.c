/* Compiles every kernel with NVRTC, which needs no GPU, and reads the PTX for arithmetic that could
 * change a bit. The argument is the architecture: 90 for sm_90. With --sample after it, only the
 * first recipe of each kernel is compiled. */
#include "compile/source.h"
#include "devices/fixture.h"
#include "gpu/cuda/nvrtc.h"
#include "gpu/keyed.h"
#include "gpu/map.h"
#include "gpu/native.h"
#include "gpu/reducers.h"
#include "gpu/scan.h"
#include "gpu/user.h"
#include "kernels/programs.h"
#include "ptx.h"

#include <stdlib.h>
#include <string.h>

static sb_nvrtc nvrtc;
static bool sampling;

static sb_device device = {.info = {.doubles = true, .float_subnormals = true, .atomics_64 = true},
                           .traits.group = 256};

static char *compile(const char *prefix, const char *source, bool ptx) {
    char *text;
    void *made;
    assert_true(asprintf(&text, "%s%s", prefix, source) > 0);
    nvrtc.ptx = ptx;
    if (sb_nvrtc_compile(&nvrtc, text, &made, &(size_t){0}) != SB_OK)
        fail_msg("%s", sb_last_error());
    free(text);
    return made;
}

static sb_recipe done[400];
static size_t done_count;

static bool has_kernel(const char *name, size_t length) {
    for (size_t k = 0; k < done_count; k++) {
        if (strlen(done[k].name) == length && strncmp(done[k].name, name, length) == 0) return true;
    }
    return false;
}

static void check_recipe(sb_recipe recipe) {
    bool first = !has_kernel(recipe.name, strlen(recipe.name));
    if (sampling && !first) return;
    for (size_t k = 0; k < done_count; k++) {
        if (sb_same_recipe(&done[k], &recipe)) return;
    }
    char *source = sb_recipe_source(&device, &recipe), *ptx = compile(MARK_OUR_FMA, source, true);
    assert_non_null(strstr(ptx, ".entry run("));
    if (first_fault(ptx)) fail_msg("%s has %.40s", recipe.name, first_fault(ptx));
    /* Machine code takes twice as long, so it is made for one recipe of each kernel. */
    if (first) free(compile("", source, false));
    assert_true(done_count < COUNT(done));
    done[done_count++] = recipe;
    free(source), free(ptx);
}

static void check_job(sb_op op, sb_type input, sb_type result, size_t outputs, bool to_rows) {
    sb_gpu_reducer chain[1 + MOST_RETRIES];
    size_t length = sb_gpu_reducers(&device, &(sb_job){.op = op, .input = input, .result = result},
                                    outputs, to_rows, chain);
    for (size_t k = 0; k < length; k++)
        check_recipe(chain[k].recipe);
}

TEST(the_reducers) {
    for (int type = SB_F64; type >= 0; type--) {
        for (sb_op op = 0; op < SB_OP_COUNT && type_is_tested(type); op++) {
            bool total = op == SB_SUM || op == SB_DOT;
            if (op_takes(op, type)) check_job(op, type, sb_op_result_type(op, type), 1, false);
            if (total || op == SB_PROD || op == SB_VAR) check_job(op, type, SB_F64, 2, false);
            if (total) check_job(op, type, SB_I64, 1, true);
        }
    }
}

TEST(the_forms_of_a_reducer) {
    const uint64_t lengths[] = {[FORM_RUNS] = 100, [FORM_COLUMNS] = 100, [FORM_SHORT] = 8};
    for (int form = FORM_RUNS; form <= FORM_SHORT; form++) {
        const sb_job job = {.input = SB_F32, .result = SB_F32, .length = lengths[form]};
        const reduce_params p = {
            .outputs = MANY_TERMS, .columns = form == FORM_COLUMNS, .dense = 1};
        sb_gpu_reducer chain[1 + MOST_RETRIES];
        sb_gpu_reducers(&device, &job, p.outputs, false, chain);
        const sb_gpu_reducer made = sb_gpu_in_form(chain[0], &device, &job, &p);
        assert_int_equal(made.form, form);
        check_recipe(made.recipe);
    }
}

/* The reducers are the same as above, so one of each kind of skeleton will do. */
TEST(segments_and_prefix_sums) {
    const sb_job sums[] = {{.input = SB_F64, .result = SB_F64},
                           {.input = SB_F32, .result = SB_F32},
                           {.input = SB_I32, .result = SB_I64}};
    for (size_t j = 0; j < COUNT(sums); j++) {
        sb_gpu_scanner chain[2];
        for (size_t k = 0, length = sb_gpu_scanners(&device, &sums[j], chain); k < length; k++)
            check_recipe(chain[k].recipe);
    }
    sb_gpu_reducer chain[1 + MOST_RETRIES];
    for (size_t k = 0, length = sb_gpu_segment_reducers(&device, sums, chain); k < length; k++)
        check_recipe(chain[k].recipe);
    check_recipe((sb_recipe){.name = "segments_sort"});
}

/* The retry of short rows, whose accumulator is in an item's own memory, and short segments. */
TEST(the_kernels_whose_items_work_alone) {
    const sb_job jobs[] = {{.op = SB_SUM, .input = SB_F64, .result = SB_F64},
                           {.op = SB_DOT, .input = SB_F64, .result = SB_F64},
                           {.op = SB_MEAN, .input = SB_U64, .result = SB_F64},
                           {.op = SB_NORM, .input = SB_F32, .result = SB_F32},
                           {.op = SB_PROD, .input = SB_F32, .result = SB_F32},
                           {.op = SB_SUM, .input = SB_I8, .result = SB_I64},
                           {.op = SB_ARGMAX, .input = SB_F32, .result = SB_I64}};
    for (size_t j = 0; j < COUNT(jobs); j++) {
        const reduce_params p = {.outputs = MANY_TERMS, .dense = j % 2 == 0};
        sb_gpu_reducer chain[1 + MOST_RETRIES];
        sb_job job = jobs[j];
        job.length = 8;
        if (sb_gpu_reducers(&device, &job, p.outputs, false, chain) > 1 && chain[1].alone)
            check_recipe(chain[1].recipe);
        job.length = MANY_TERMS;
        sb_gpu_segment_reducers(&device, &job, chain);
        const sb_gpu_reducer first = sb_gpu_for_short_segments(chain[0], &device, &job, &p);
        assert_true(first.alone);
        check_recipe(first.recipe);
    }
}

TEST(the_other_kernels) {
    const int sizes[][2] = {{1, 0}, {2, 0}, {4, 0}, {8, 0}, {1, 1},
                            {2, 2}, {4, 4}, {8, 8}, {4, 8}, {8, 4}};
    for (size_t k = 0; k < COUNT(sizes); k++)
        check_recipe((sb_recipe){
            .name = "copy", .define = {{"TO", sizes[k][0]}, {"FROM", sizes[k][1]}, {"PIECE", 4}}});
    for (int op = 0; op < 7; op++)
        check_recipe((sb_recipe){.name = "bits_apply", .define = {{"OP", op}}});
    for (int unpack = 0; unpack < 2; unpack++)
        check_recipe((sb_recipe){.name = "bits_pack", .define = {{"UNPACK", unpack}}});
    check_recipe((sb_recipe){.name = "round_rows", .define = {{"ACCUMULATORS", 16}}});
    const char *const plain[] = {"bits_change", "bits_count", "bits_find",
                                 "prove",       "table",      "user_gather"};
    for (size_t k = 0; k < COUNT(plain); k++)
        check_recipe((sb_recipe){.name = plain[k]});
}

TEST(the_keyed_sums) {
    const int kinds[][2] = {{SB_F64, 8}, {SB_F64, 4}, {SB_F32, 8}, {SB_I32, 4}, {0, 0}};
    for (size_t k = 0; k < COUNT(kinds); k++)
        check_recipe(keyed_add_recipe(&device, (sb_type)kinds[k][0], kinds[k][1], false));
    check_recipe((sb_recipe){.name = "keyed_table"});
}

TEST(the_functions) {
    device.info.backend = SB_CUDA;
    for (sb_function function = 0; function < SB_FUNCTION_COUNT; function++) {
        for (sb_type type = SB_F32; type <= SB_F64; type++)
            check_recipe(sb_gpu_map_recipe(&device, function, type));
    }
}

static void check_users_kernel(const char *text, size_t bytes, const char *name, bool checking) {
    lang_program program;
    lang_shapes shapes;
    assert_ok(sb_lang_parse_file("kernel", text, bytes, name, &program));
    assert_true(sb_lang_shapes(&program, &shapes));
    char *source = sb_gpu_user_source(&device, &program, &shapes, checking),
         *ptx = compile(MARK_OUR_FMA, source, true);
    if (first_fault(ptx)) fail_msg("%s has %.40s", name, first_fault(ptx));
    if (!sampling) free(compile("", source, false));
    free(source), free(ptx);
    sb_lang_free_shapes(&shapes), sb_lang_free(&program);
}

TEST(users_kernels) {
    static const char fixed[] =
        "kernel batched(const float x[], const double y[], sum double s) { s += x[i] * 3; s = "
        "fma(y[i], y[i], s); }"
        "kernel the_rest(float x[], long n[], bitfield b, bins t, prod float p, min double m) {"
        "    const short table[] = {1, 2};"
        "    x[i] = fma(sqrt(x[i]) / x[i], x[i] * x[i] + 1, floor(x[i])) + table[bit_test(b, i)] + "
        "log(x[i]);"
        "    bit_set(b, i), atomic_max(n, i), atomic_add(n + 1, i), scatter(t, i, x[i]);"
        "    p *= x[i], m = min(m, sin(i));"
        "}";
    check_users_kernel(fixed, sizeof fixed - 1, "batched", false);
    check_users_kernel(fixed, sizeof fixed - 1, "the_rest", true);
    for (size_t k = 0; k < scaled(1) && !sampling; k++) {
        char *text;
        size_t bytes;
        FILE *out = open_memstream(&text, &bytes);
        spell_program(out, random_tree(20));
        fclose(out);
        check_users_kernel(text, bytes, "random", false);
        free(text);
    }
}

/* These alone get the vendor's flags, which fuse; only the fast ones flush, and take short cuts. */
TEST(the_native_kernels) {
    for (sb_native_flags flags = SB_NATIVE_DEFAULT; flags <= SB_NATIVE_FAST; flags++) {
        const sb_recipe map = native_recipe("native_map", flags),
                        sum = native_recipe("native_sum", flags);
        char *source = sb_recipe_source(&device, &map), *ptx = compile("", source, true);
        assert_int_equal(strstr(ptx, "div.approx.ftz.f32") != NULL, flags == SB_NATIVE_FAST);
        assert_int_equal(strstr(ptx, "sin.approx") != NULL, flags == SB_NATIVE_FAST);
        assert_int_equal(strstr(ptx, "sqrt.rn.f32") != NULL, flags == SB_NATIVE_DEFAULT);
        free(source), free(ptx);
        source = sb_recipe_source(&device, &sum), ptx = compile("", source, true);
        assert_non_null(strstr(ptx, flags == SB_NATIVE_FAST ? "add.ftz.f32" : "add.f32"));
        free(source), free(ptx);
        done[done_count++] = map, done[done_count++] = sum;
    }
}

TEST(no_kernel_was_left_out) {
    for (const sb_text *text = sb_texts; text->name; text++) {
        const char *name = strrchr(text->name, '/') + 1, *suffix = strstr(name, ".cl");
        const bool for_a_cpu = strstr(name, "_across") || strstr(name, "keyed_own");
        if (suffix && !for_a_cpu && !has_kernel(name, (size_t)(suffix - name)))
            fail_msg("%s was not compiled", name);
    }
}

TEST(the_kernel_of_the_device_tests) {
    char *ptx = compile("", adder_source, true);
    assert_non_null(strstr(ptx, ".entry run("));
    free(ptx);
}

/* No CPU can show that one of these is missing: all the group's writes come before its ticket, and
 * the ticket before the last group's reads. */
TEST(a_ticket_is_taken_between_fences_and_barriers) {
    sb_gpu_reducer chain[1 + MOST_RETRIES];
    sb_gpu_reducers(&device, &(sb_job){.op = SB_XOR, .input = SB_U64, .result = SB_U64}, 1, false,
                    chain);
    char *source = sb_recipe_source(&device, &chain[0].recipe), *ptx = compile("", source, true);
    const char *const steps[] = {"bar.sync", "membar.gl", "atom.global.add", "membar.gl",
                                 "bar.sync"};
    const char *at = ptx;
    for (size_t k = 0; k < COUNT(steps) && at; k++)
        at = strstr(at + 1, steps[k]);
    assert_non_null(at);
    free(source), free(ptx);
}

TEST(the_reader_of_ptx_finds_faults) {
    const char *const bodies[] = {"p[0] = __fma_rn(p[1], p[2], p[3]);", "atomicAdd(p, 1.0);",
                                  "p[0] = __fdividef(p[1], p[2]);",
                                  "asm(\"mul.f64 %0, %0, %0;\" : \"+d\"(p[0]));",
                                  "p[0] = p[1] * p[2] + fma(p[3], p[4], p[5]);"};
    for (size_t k = 0; k < COUNT(bodies); k++) {
        char source[200];
        snprintf(source, sizeof source, "__global__ void run(double *p) { %s }", bodies[k]);
        char *ptx = compile(MARK_OUR_FMA, source, true);
        assert_int_equal(first_fault(ptx) != NULL, k + 1 < COUNT(bodies));
        free(ptx);
    }
}

int main(int argc, char **argv) {
    int sm = argc > 1 ? (int)strtol(argv[1], NULL, 10) : 90;
    sampling = argc > 2 && strcmp(argv[2], "--sample") == 0;
    if (sb_nvrtc_open(&nvrtc, NVRTC_NEWEST, sm) != SB_OK || nvrtc.target != sm) {
        print_error("no NVRTC for sm_%d: %s\n", sm, sb_last_error());
        return 1;
    }
    const struct CMUnitTest tests[] = {
        SEEDED(the_reader_of_ptx_finds_faults),
        SEEDED(the_kernel_of_the_device_tests),
        SEEDED(a_ticket_is_taken_between_fences_and_barriers),
        SEEDED(the_reducers),
        SEEDED(the_forms_of_a_reducer),
        SEEDED(segments_and_prefix_sums),
        SEEDED(the_kernels_whose_items_work_alone),
        SEEDED(the_other_kernels),
        SEEDED(the_keyed_sums),
        SEEDED(the_functions),
        SEEDED(users_kernels),
        SEEDED(the_native_kernels),
        SEEDED(no_kernel_was_left_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
