/* Mistakes in a kernel's text or arguments. None of these reaches a compiler. */
#include "support.h"

#include <unistd.h>

static const char parameters[] = "const double x[], double y[], int count[], const bitfield keep, "
                                 "int n, sum double e, max int m";
static const char helpers[] =
    "double half(double v) { return v / 2; }\nvoid clear(double v[]) { v[0] = 0; }";

static void check_mistake(const char *its_parameters, const char *body, const char *its_helpers,
                          const char *message) {
    sb_kernel *kernel = (sb_kernel *)&kernel;
    check_refusal(sb_kernel_new(its_parameters, body, its_helpers, &kernel), SB_ERR_SOURCE,
                  message);
    assert_null(kernel);
}

TEST(a_mistake_is_named_with_its_line_and_column) {
    static const char *const mistakes[][2] = {
        {"y[i] = x[i]", "body:1:12: expected `;` at the end"},
        {"y[i] = 1;\r\n\t/* \xc3\xa9 */ y[i] = z;", "body:2:17: `z` is not declared"},
        {"y[i] = cbrt(x[i]);", "body:1:8: `cbrt` is not a function that kernels have"},
        {"y[i] = exp(1, 2);", "body:1:8: `exp` takes 1 argument, not 2"},
        {"y[i] = half();", "body:1:8: `half` takes 1 argument, not 0"},
        {"x[i] = 1;", "body:1:1: `x` is const"},
        {"i++;", "body:1:1: `i` is const"},
        {"clear(x);", "body:1:7: this array is const"},
        {"clear(count);", "body:1:7: expected an array of double, not of int"},
        {"y[i] = clear(y);", "this gives no value"},
        {"y[0.5] = 1;", "body:1:3: an index must be an integer"},
        {"y[i] = x[i] % 2;", "body:1:13: `%` takes integers"},
        {"y[i] = e;", "body:1:8: `e` is a `sum` variable, which can only be updated"},
        {"e = 1;", "`e` is a `sum` variable"},
        {"e *= 2;", "`e` is a `sum` variable"},
        {"e += e;", "body:1:6: `e` is a `sum` variable"},
        {"e = 1 - e;", "`e` is a `sum` variable"},
        {"e = e + 1 > 2;", "`e` is a `sum` variable"},
        {"m = min(m, 1);", "as in `v = max(v, x)`"},
        {"m = max(m, x[i]);", "body:1:12: `m` is an integer, so cast this to one"},
        {"atomic_add(&y[0], 1);", "atomics take integers"},
        {"n = atomic_add(count, 1);", "this gives no value"},
        {"bit_set(keep, i);", "body:1:9: `keep` is const"},
        {"if (keep[i]) return;", "use bit_test"},
        {"double t[2]; t[2] = 1;", "body:1:14: index 2 is outside the 2 elements of `t`"},
        {"double t[n];", "body:1:10: this must be a constant integer"},
        {"double *p = y; double t[1]; p = t;",
         "a pointer must stay in the array that it started in"},
        {"n = x < y;", "body:1:9: these pointers are not in the same array"},
        {"switch (n) { case 0: ; int n = 1; case 1: y[i] = n; }",
         "body:1:50: `n` belongs to an earlier case"},
        {"double t[1 << 30][4096][1 << 30] = {1};", "at most 4096 elements"},
        {"static int calls;", "indices share no variables"},
        {"long double w;", "kernels have no such type"},
        {"break;", "body:1:1: there is no loop to break"},
        {"return 1;", "only a helper that has a type returns a value"},
        {"int n;", "body:1:5: `n` is declared already"},
        {"switch (n) { case 1: case 2 - 1: break; }", "body:1:27: an earlier case has this value"},
        {"switch (n) { default: default: break; }", "body:1:23: this switch has a default already"},
        {"y[i] = 1.5L;", "`1.5L` is not a number"},
        {"y[i] = 1e999;", "too large for a double"},
        {"#define N 3", "there is no preprocessor"},
        {"y[i] = x[i] \xe2\x88\x92 1;", "body:1:13: the byte 0xe2 has no meaning here"},
        {"} system(\"true\"); {", "`\"` has no meaning in a kernel"},
        {"} {", "body:1:1: this `}` closes nothing"},
        {"/* y", "body:1:1: this comment never ends"},
    };
    for (size_t k = 0; k < COUNT(mistakes); k++)
        check_mistake(parameters, mistakes[k][0], helpers, mistakes[k][1]);
    check_mistake("double x, int i", "", NULL, "parameters:1:15: `i` is the index");
    check_mistake("xor float s", "", NULL, "parameters:1:11: bitwise reductions take integers");
    check_mistake("", "", "\nint f(int k) { return f(k); }",
                  "helpers:2:23: a helper cannot call itself");
    check_mistake("", "", "int unused(void) { return i; }", "helpers:1:27: `i` is not declared");
}

static char *repeated(const char *form, int times) {
    text t;
    text_start(&t);
    for (int k = 0; k < times; k++)
        fprintf(t.out, form, k + 1, k, k);
    return text_end(&t);
}

TEST(each_limit_is_refused) {
    static const struct {
        const char *form;
        int times, part;
        const char *message;
    } limits[] = {{"(", 100000, 1, "nested more than 200 deep"},
                  {"if (i) ", 1000, 1, "nested more than 200 deep"},
                  {"while (i) ", 80, 1, "nested more than 200 deep"},
                  {"          ", 200000, 1, "longer than 1048576 bytes"},
                  {"i + %d;", 101000, 1, "more than 100000 operations"},
                  {"double t%d[100];", 41, 1, "at most 4096 elements"},
                  {"int p%d, ", 102, 0, "at most 100 parameters"},
                  {"sum int r%d, ", 1002, 0, "at most 1000 reduction variables"},
                  {"void f%d(void) { f%d(); f%d(); }", 60, 2, "once its helpers are expanded"}};
    for (size_t k = 0; k < COUNT(limits); k++) {
        char *parts[3] = {"", "", ""}, *many = repeated(limits[k].form, limits[k].times);
        assert_true(asprintf(&parts[limits[k].part], "%s%s",
                             limits[k].part == 2 ? "void f0(void) {}" : "", many) > 0);
        check_mistake(parts[0], parts[1], parts[2], limits[k].message);
        free(many), free(parts[limits[k].part]);
    }
}

static sb_status load(const char *bytes, size_t size, const char *name, size_t *count) {
    char path[] = "/tmp/samebits-kernel-XXXXXX";
    int file = mkstemp(path);
    assert_int_equal(write(file, bytes, size), size);
    close(file);
    sb_kernel *kernel;
    sb_status status = sb_kernel_load(path, name, &kernel);
    if (status == SB_OK) sb_kernel_parameters(kernel, count);
    sb_kernel_free(kernel);
    unlink(path);
    return status;
}

TEST(files_of_kernels) {
    static const char two[] =
        "\xef\xbb\xbfkernel one(int a) { // first\r}\rkernel void two(int a, int b) {}";
    size_t count = 0;
    assert_ok(load(two, sizeof two - 1, "two", &count));
    assert_int_equal(count, 2);
    check_refusal(load(two, sizeof two - 1, NULL, &count), SB_ERR_SOURCE,
                  ":3:13: this is a second kernel");
    check_refusal(load(two, sizeof two - 1, "three", &count), SB_ERR_SOURCE,
                  "has no `kernel three(...)");
    check_refusal(load("\xff\xfek\0e\0", 6, NULL, &count), SB_ERR_SOURCE, "save it as UTF-8");
    sb_kernel *kernel;
    check_refusal(sb_kernel_load("/nonexistent/k", NULL, &kernel), SB_ERR_SOURCE,
                  "cannot read /nonexistent/k: No such");
    check_refusal(sb_kernel_load("/", NULL, &kernel), SB_ERR_SOURCE, "Is a directory");
}

/* Whatever is done to a text, it gives a kernel or a message with a place. */
TEST(mangled_texts) {
    static char original[8192], mangled[8192];
    FILE *file = fopen(SOURCE_DIR "/examples/molecular_dynamics.kernel", "r");
    const size_t size = fread(original, 1, sizeof original, file);
    fclose(file);
    for (size_t round = 0; round < scaled(2000); round++) {
        memcpy(mangled, original, size);
        for (size_t k = 1 + random_below(3); k > 0; k--)
            memmove(mangled + random_below(size - 12), original + random_below(size - 12),
                    1 + random_below(1 + random_below(12)));
        sb_status status =
            load(mangled, random_below(8) ? size : random_below(size), "forces", &(size_t){0});
        if (status != SB_OK) check_refusal(status, SB_ERR_SOURCE, "/tmp/samebits-kernel-");
    }
}

TEST(arguments_are_checked_before_anything_changes) {
    sb_kernel *kernel = kernel_of("const double x[], double y[], int n, sum double e, max int m",
                                  "y[i] = x[i + 1]; e += 1;", NULL);
    double x[4] = {1, 2, 3, 4}, y[3] = {0}, e = 7;
    float narrow = 0;
    int m = 0;
    sb_acc acc;
    const double *fixed = y;
    sb_device *cpu;
    sb_array *array, *mapped;
    assert_ok(sb_device_open("cpu", &cpu));
    assert_ok(sb_array_wrap(cpu, x, SB_F64, 4, &array));
    assert_ok(sb_array_wrap(cpu, x, SB_F64, 4, &mapped));
    assert_ok(sb_array_map(NULL, mapped, SB_READ, &(void *){NULL}));
    /* Once it is built, the CPU takes a shorter way through the checks. */
    assert_ok(sb_kernel_build(NULL, kernel));
    const sb_arg right[] = {sb_pointer(&x[0], 4), sb_pointer(&y[0], 3), sb_value(3), sb_result(&e),
                            sb_result(&m)};
    const struct {
        size_t at;
        sb_arg arg;
        sb_status status;
        const char *message;
    } wrong[] = {
        {0, sb_value(1.0), SB_ERR_ARGUMENT, "x is an array, but was given a scalar"},
        {0, sb_pointer(&narrow, 4), SB_ERR_ARGUMENT, "x needs f64, but was given f32"},
        {0, sb_arg_host(NULL, SB_F64, 4), SB_ERR_ARGUMENT, "x"},
        {0, sb_arg_host((char *)x + 1, SB_F64, 4), SB_ERR_ARGUMENT, "x is not aligned"},
        {0, sb_arg_array(NULL), SB_ERR_ARGUMENT, "the argument for x is NULL"},
        {0, sb_pointer(&x[0], 3), SB_ERR_RANGE,
         "at i = 2 the kernel would touch x[3], but its length is 3"},
        {0, sb_arg_slice(array, 1, 4), SB_ERR_ARGUMENT,
         test_queue() ? "x is on" : "x reaches outside"},
        {0, sb_arg_array(mapped), SB_ERR_ARGUMENT, test_queue() ? "x is on" : "x is mapped"},
        {2, sb_arg_scalar(NULL, SB_I32), SB_ERR_ARGUMENT, "the argument for n is NULL"},
        {3, sb_arg_result(NULL, SB_F64), SB_ERR_ARGUMENT, "e"},
        {1, sb_pointer(fixed, 3), SB_ERR_ARGUMENT, "y is not const in the kernel"},
        {2, sb_value((int64_t)3), SB_ERR_ARGUMENT, "n needs i32, but was given i64"},
        {3, sb_pointer(&e, 1), SB_ERR_ARGUMENT,
         "e is a reduction variable, but was given an array"},
        {3, sb_result(&narrow), SB_ERR_ARGUMENT, "e needs f64"},
        {4, sb_arg_acc(&acc), SB_ERR_ARGUMENT, "m is not a sum of floats"},
    };
    for (size_t k = 0; k < COUNT(wrong); k++) {
        sb_arg args[COUNT(right)];
        memcpy(args, right, sizeof right);
        args[wrong[k].at] = wrong[k].arg;
        check_refusal(sb_kernel_launch(test_queue(), kernel, 3, args, 5, NULL), wrong[k].status,
                      wrong[k].message);
    }
    check_refusal(sb_kernel_launch(test_queue(), kernel, 3, right, 4, NULL), SB_ERR_ARGUMENT,
                  "takes 5 arguments, not 4");
    check_refusal(sb_kernel_launch(test_queue(), kernel, SIZE_MAX, right, 5, NULL), SB_ERR_ARGUMENT,
                  "within 2^62");
    check_refusal(
        sb_kernel_launch(test_queue(), kernel, 3, right, 5, &(sb_launch_options){.first = 1}),
        SB_ERR_RANGE, "at i = 3");
    check_refusal(sb_kernel_launch(test_queue(), NULL, 3, right, 5, NULL), SB_ERR_ARGUMENT,
                  "kernel is NULL");
    if (test_queue()) {
        sb_arg args[COUNT(right)];
        memcpy(args, right, sizeof right);
        const sb_view view = sb_view_vector(x, SB_F64, 4);
        const resident there = resident_new(&view, true);
        args[0] = sb_arg_slice(there.view.array, there.view.offset, 4);
        check_refusal(sb_kernel_launch(NULL, kernel, 3, args, 5, NULL), SB_ERR_ARGUMENT, "x is on");
        resident_free(there, false);
    }
    assert_f64(e + y[0] + y[1] + y[2], 7);
    assert_ok(sb_array_unmap(NULL, mapped));
    sb_array_free(array), sb_array_free(mapped), sb_device_close(cpu);
    sb_kernel_free(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(a_mistake_is_named_with_its_line_and_column),
        SEEDED(each_limit_is_refused),
        SEEDED(files_of_kernels),
        SEEDED(mangled_texts),
        SEEDED(arguments_are_checked_before_anything_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
