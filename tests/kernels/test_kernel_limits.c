/* Each limit of docs/kernels.md: a kernel that reaches it is made, and one past it is refused.
 * A long run also compiles them, but for those that would take a compiler minutes. */
#include "support.h"

enum { PARAMETERS, BODY, HELPERS, PARTS };

/* One of a kernel's texts is `start`, `most` of `each`, `middle`, as many of `closer`, and `end`.
 * `each` is a format for its number. */
typedef struct {
    const char *message;
    int part, most;
    const char *start, *each, *middle, *closer, *end;
    bool slow_to_compile;
} limit;

static const limit limits[] = {
    {"longer than 1048576 bytes", BODY, 1 << 20, "", " ", "", "", "", false},
    {"nested more than 200 deep", BODY, 200, "", "{", "", "}", "", false},
    {"nested more than 200 deep", BODY, 197, "y[0] = ", "(", "i", ")", ";", false},
    {"nested more than 200 deep", BODY, 66, "", "while (y[%d]) ", ";", "", "", true},
    {"at most 1024 cases", BODY, 1024, "switch (i) {", "case %d:", ";}", "", "", true},
    {"more than 4096 names", HELPERS, 4094, "", "const int c%d = 1;", "", "", "", false},
    {"at most 100 parameters", PARAMETERS, 99, "long y[]", ", int p%d", "", "", "", false},
    {"at most 1000 reduction", PARAMETERS, 1000, "long y[]", ", sum int r%d", "", "", "", true},
    {"at most 32 parameters", HELPERS, 31, "void f(int a", ", int a%d", ") {}", "", "", false},
    {"at most 32 arguments", BODY, 30, "scatter(t, i", ", %d", ");", "", "", false},
    {"at most 4 axes", BODY, 4, "int a", "[2]", ";", "", "", false},
    {"local arrays have at most 4096", BODY, 4096, "int a[0", "+1", "]; y[0] = a[i];", "", "",
     false},
    {"tables have at most 4096", HELPERS, 4096, "const int a[] = {", "%d,", "};", "", "", false}};

static sb_status make(const limit *l, int times, sb_kernel **kernel) {
    text t;
    text_start(&t);
    fputs(l->start, t.out);
    for (int k = 0; k < times; k++)
        fprintf(t.out, l->each, k);
    fputs(l->middle, t.out);
    for (int k = 0; k < times; k++)
        fputs(l->closer, t.out);
    const char *parts[PARTS] = {strstr(l->start, "scatter") ? "bins t" : "long y[]", "", ""};
    fputs(l->end, t.out);
    parts[l->part] = text_end(&t);
    sb_status status = sb_kernel_new(parts[PARAMETERS], parts[BODY], parts[HELPERS], kernel);
    free(t.chars);
    return status;
}

TEST(each_limit_can_be_reached_but_not_passed) {
    for (const limit *l = limits; l < limits + COUNT(limits); l++) {
        sb_kernel *kernel;
        check_refusal(make(l, l->most + 1, &kernel), SB_ERR_SOURCE, l->message);
        assert_ok(make(l, l->most, &kernel));
        if (scaled(100) > 100 && !l->slow_to_compile)
            assert_ok(sb_kernel_build(test_queue(), kernel));
        sb_kernel_free(kernel);
    }
}

/* A statement is not a whole number of them, since some work is shared with its neighbours. */
TEST(operations_reach_100000) {
    const limit stores = {"", BODY, 0, "", "y[0]=i;", "", "", "", true};
    sb_kernel *kernel;
    check_refusal(make(&stores, 100001, &kernel), SB_ERR_SOURCE, "more than 100000 operations");
    assert_ok(make(&stores, 97000, &kernel));
    sb_kernel_free(kernel);
}

TEST(indices_reach_2_to_the_62) {
    const int64_t furthest = INT64_C(1) << 62;
    sb_kernel *kernel = kernel_of("sum long total", "total += i;", NULL);
    int64_t total;
    for (int64_t sign = -1; sign <= 1; sign += 2) {
        sb_launch_options options = {.first = sign < 0 ? -furthest : furthest - 1};
        assert_ok(sb_kernel_launch(test_queue(), kernel, 1, SB_ARGS(sb_result(&total)), &options));
        assert_int_equal(total, options.first);
        options.first += sign;
        check_refusal(
            sb_kernel_launch(test_queue(), kernel, 1, SB_ARGS(sb_result(&total)), &options),
            SB_ERR_ARGUMENT, "within 2^62");
    }
    sb_kernel_free(kernel);
}

int main(void) {
    const struct CMUnitTest tests[] = {SEEDED(each_limit_can_be_reached_but_not_passed),
                                       SEEDED(operations_reach_100000),
                                       SEEDED(indices_reach_2_to_the_62)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
