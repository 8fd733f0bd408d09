/* Tables of bins: adding, merging, crossing ranks, failing, and what user kernels call. */
#include "keyed.h"

#include "compile/cache.h"
#include "ops/bins.h"

#include <stdlib.h>
#include <sys/resource.h>
#include <unistd.h>

/* A table beside its model, in which every term is a double. */
typedef struct {
    sb_bins *bins;
    keyed_model model;
} table;

static table table_new(size_t keys, size_t width) {
    table t = {0};
    vary_keyed_sums();
    assert_ok(sb_bins_new(sb_queue_device(test_queue()), keys, width, &t.bins));
    assert_ptr_equal(sb_bins_device(t.bins), sb_queue_device(test_queue()));
    return t;
}

static void table_free(table *t) {
    sb_bins_free(t->bins), keyed_model_clear(&t->model);
}

static void table_clear(table *t) {
    assert_ok(sb_bins_clear(test_queue(), t->bins));
    keyed_model_clear(&t->model);
}

static void table_check(const table *t) {
    size_t shape[] = {sb_bins_keys(t->bins), sb_bins_width(t->bins)}, count = shape[0] * shape[1];
    bool flat = random_below(2);
    laid_out out = lay_out(random_below(3) ? SB_F64 : SB_F32, flat ? 1 : 2, flat ? &count : shape,
                           random_below(2), false);
    resident at = resident_new(&out.view, random_below(2));
    assert_ok(once_done(sb_bins_round(test_queue(), t->bins, &at.view)));
    resident_free(at, true);
    keyed_model_check(&t->model, SB_F64, &out.view);
    assert_nothing_else_was_written(out, count);
    fenced_free(out.memory);
}

static void add_something(table *t) {
    const sb_type types[] = {SB_F64, SB_F64, SB_F64, SB_F32, SB_I32, SB_U8};
    keyed_inputs in;
    keyed_inputs_draw(&in, types[random_below(COUNT(types))], sb_bins_keys(t->bins),
                      sb_bins_width(t->bins), &t->model, true);
    sb_status status =
        once_done(sb_bins_add(test_queue(), t->bins, &in.x_at.view, &in.key_at.view, &in.options));
    in.bad ? check_refusal(status, SB_ERR_RANGE, "key is out of range") : assert_ok(status);
    keyed_inputs_free(&in);
}

static void take_terms(table *t, const table *other) {
    for (size_t i = 0; i < other->model.n; i++)
        keyed_model_add(&t->model, other->model.bin[i], other->model.x[i]);
}

static void merge_something(table *t) {
    size_t keys = sb_bins_keys(t->bins);
    table other =
        table_new(random_below(2) ? keys : 1 + random_below(keys), sb_bins_width(t->bins));
    for (size_t k = random_below(3); k > 0; k--)
        add_something(&other);
    assert_ok(sb_bins_merge(test_queue(), t->bins, other.bins));
    take_terms(t, &other);
    table_free(&other);
}

/* Two ranks, with plain loops for the collectives. */
static void cross_ranks(table *t) {
    sb_queue *q = test_queue();
    table other = table_new(sb_bins_keys(t->bins), sb_bins_width(t->bins));
    if (random_below(4)) add_something(&other);
    int64_t window[SB_BINS_WINDOW], theirs[SB_BINS_WINDOW];
    assert_ok(sb_bins_window(q, t->bins, window));
    assert_ok(sb_bins_window(q, other.bins, theirs));
    for (size_t k = 0; k < SB_BINS_WINDOW; k++)
        window[k] = window[k] > theirs[k] ? window[k] : theirs[k];
    size_t n = sb_bins_keys(t->bins) * sb_bins_width(t->bins) * sb_bins_words_each(window);
    int64_t *words = calloc(2 * n + 1, 8);
    for (size_t rank = 0; rank < 2; rank++) {
        sb_view view = sb_view_vector(words + rank * n, SB_I64, n);
        resident at = resident_new(&view, random_below(2));
        assert_ok(sb_bins_to_words(q, rank ? other.bins : t->bins, window, &at.view));
        resident_free(at, true);
    }
    for (size_t k = 0; k < n; k++)
        words[k] += words[n + k];
    sb_view view = sb_view_vector(words, SB_I64, n);
    resident at = resident_new(&view, random_below(2));
    assert_ok(sb_bins_from_words(q, t->bins, window, &at.view));
    resident_free(at, false);
    take_terms(t, &other);
    table_free(&other), free(words);
}

/* What a user kernel does: `pairs` has n bins and then n doubles. */
static const char scatter_source[] =
    "KERNEL void run(GLOBAL uint64_t *table, const GLOBAL uint64_t *pairs, const keyed_shape p) {\n"
    "    share mine = my_share(p.rows);\n"
    "    for (int64_t i = mine.from; i < mine.to; i += mine.step)\n"
    "        keyed_scatter(table, p.count, (int64_t)pairs[i], pairs[p.rows + i]);\n"
    "}\n";

static sb_loaded scatter_kernel(sb_device *device) {
    static sb_loaded kernel;
    if (kernel.handle) return kernel;
    char *source = sb_recipe_source(device, &(sb_recipe){.name = "keyed_table"}), *text;
    int headers = (int)(strstr(source, "#line 1 \"arith/keyed_read.h\"") - source);
    assert_true(asprintf(&text, "%.*s%s", headers, source, scatter_source) > 0);
    assert_ok(sb_cache_build(device, text, &kernel));
    free(source), free(text);
    return kernel;
}

static void scatter_on_device(sb_queue *q, sb_bins *bins, const uint64_t *pairs, size_t n) {
    sb_array *array;
    keyed_shape p = {.rows = n};
    assert_ok(sb_array_new(q->device, SB_U64, 2 * n, &array));
    assert_ok(sb_array_upload(q, array, pairs, SB_U64));
    sb_launch launch = {3,       q->device->traits.like_cpu ? 1 : 32, 2, {NULL, array->handle}, &p,
                        sizeof p};
    assert_ok(sb_gpu_bins_lend(q, &bins->gpu, &launch.buffer[0], &p.count));
    assert_ok(q->device->driver->launch(q, scatter_kernel(q->device), &launch));
    assert_ok(sb_queue_wait(q));
    sb_array_free(array);
}

static sb_status scatter(sb_bins *bins, const uint64_t *pairs, size_t n) {
    if (test_queue()) return scatter_on_device(test_queue(), bins, pairs, n), SB_OK;
    size_t writers = 1 + random_below(4), each = n / writers;
    assert_ok(sb_cpu_bins_begin(bins->cpu, writers, random_below(2) ? n : SIZE_MAX));
#pragma omp parallel for num_threads(2)
    for (size_t w = 0; w < writers; w++) {
        sb_cpu_bins_write(bins->cpu, w, (const int64_t *)pairs + w * each,
                          (const double *)pairs + n + w * each,
                          w + 1 < writers ? each : n - w * each);
    }
    return sb_cpu_bins_end(bins->cpu);
}

static void scatter_something(table *t) {
    size_t count = sb_bins_keys(t->bins) * sb_bins_width(t->bins);
    size_t n = 1 + random_below(passes_for("one-thread") ? 100 : 3000);
    uint64_t *pairs = malloc(16 * n);
    data_fill(pairs + n, SB_F64, n, (data_kind)random_below(DATA_KIND_COUNT));
    for (size_t i = 0; i < n; i++)
        keyed_model_add(&t->model, pairs[i] = random_below(count), pairs[n + i]);
    assert_ok(scatter(t->bins, pairs, n));
    free(pairs);
}

TEST(random_histories) {
    void (*const steps[])(table *) = {add_something,     add_something, merge_something,
                                      scatter_something, cross_ranks,   table_clear};
    EACH_ISA {
        for (size_t k = 0; k < scaled(20); k++) {
            size_t most = (size_t)1 << random_below(passes_for("one-thread") ? 6 : 13);
            table t = table_new(1 + random_below(most), random_below(2) ? 1 : 3);
            for (size_t step = 0; step < 6; step++) {
                steps[random_below(COUNT(steps))](&t);
                if (step == 5 || random_below(3) == 0) table_check(&t);
            }
            table_free(&t);
        }
    }
}

static sb_status add_doubles(sb_bins *bins, const double *x, const int64_t *key, size_t n) {
    sb_view values = sb_view_vector(x, SB_F64, n), keys = sb_view_vector(key, SB_I64, n);
    return sb_bins_add(test_queue(), bins, &values, &keys, NULL);
}

/* 2^60 times a term, which is as near as a test can get to the most terms. */
TEST(doubling_overflows_nothing) {
    const double x[] = {1.9, -1.9, 0x1.fffffffffffffp960, -1e-300, -0x1.3p30};
    table t = table_new(COUNT(x), 1);
    assert_ok(add_doubles(t.bins, x, (int64_t[]){0, 1, 2, 3, 4}, COUNT(x)));
    for (int k = 0; k < 60; k++) {
        table copy = table_new(COUNT(x), 1);
        assert_ok(sb_bins_merge(test_queue(), copy.bins, t.bins));
        assert_ok(sb_bins_merge(test_queue(), t.bins, copy.bins));
        table_free(&copy);
    }
    for (size_t k = 0; k < COUNT(x); k++)
        keyed_model_add(&t.model, k, bits64(0x1p60 * x[k]));
    table_check(&t);
    merge_something(&t), cross_ranks(&t), table_check(&t);
    table_free(&t);
}

TEST(integers_get_the_floor_and_words_the_digits) {
    const double x[] = {-2.5, 0x1p64, 7, -0x1p-1000};
    int64_t floors[3], window[SB_BINS_WINDOW], words[3 * 4];
    table t = table_new(3, 1);
    assert_ok(add_doubles(t.bins, x, (int64_t[]){0, 1, 1, 2}, 3));
    assert_ok(sb_bins_window(test_queue(), t.bins, window));
    assert_true(window[0] == 1 && window[1] == 65 && sb_bins_words_each(window) == 4);
    sb_view view = sb_view_vector(words, SB_I64, COUNT(words));
    assert_ok(sb_bins_to_words(test_queue(), t.bins, window, &view));
    assert_memory_equal(words, ((int64_t[12]){1, -5, 0, 0, 1, 14, 0, 2}), sizeof words);
    assert_ok(add_doubles(t.bins, x + 3, (int64_t[]){2}, 1));
    check_refusal(sb_bins_to_words(test_queue(), t.bins, window, &view), SB_ERR_RANGE, "cover");
    view = sb_view_vector(floors, SB_I64, 3);
    assert_ok(sb_bins_round(test_queue(), t.bins, &view));
    assert_true(floors[0] == -3 && floors[1] == 7 && floors[2] == -1);
    table_free(&t);
}

/* Leaves about `bytes` to be had, or with 0 undoes that. False if it cannot be done here. */
static bool limit_memory(size_t bytes) {
    static uint64_t largest;
    static struct rlimit old;
    if (test_queue()) {
        uint64_t *limit = &test_queue()->device->info.largest_array;
        if (bytes) largest = *limit;
        *limit = bytes ? bytes : largest;
        return true;
    }
    if (!bytes) return setrlimit(RLIMIT_AS, &old) == 0;
    char text[32] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    bool known = file && fgets(text, sizeof text, file);
    if (file) fclose(file);
    size_t used = strtoul(text, NULL, 10) * (size_t)getpagesize();
    /* A sanitizer has mapped terabytes, and ends the process when it cannot have more. */
    if (!known || used >> 40 || getrlimit(RLIMIT_AS, &old)) return false;
    struct rlimit limit = {used + bytes, old.rlim_max}, now;
    return !setrlimit(RLIMIT_AS, &limit) && !getrlimit(RLIMIT_AS, &now) &&
           now.rlim_cur == limit.rlim_cur; /* qemu only pretends */
}

/* With 64 bytes a bin, ordinary terms fit. Those of every size do not, if they cancel. */
TEST(a_lack_of_memory_loses_nothing) {
    if (passes_for("one-thread")) return;
    size_t n = 1 << 16, half = 4 * n;
    double *x = malloc(8 * n), *wild = malloc(16 * half), *sums = calloc(n, 8);
    int64_t *key = malloc(16 * half);
    data_fill(x, SB_F64, n, DATA_ordinary), data_fill(wild, SB_F64, half, DATA_full_range);
    for (size_t i = 0; i < half; i++)
        key[i] = key[half + i] = (int64_t)(i % n), wild[half + i] = -wild[i];
    sb_view values = sb_view_vector(wild, SB_F64, 2 * half),
            keys = sb_view_vector(key, SB_I64, 2 * half);
    sb_view out = sb_view_vector(sums, SB_F64, n);
    resident values_at = resident_new(&values, true), keys_at = resident_new(&keys, true);
    sb_bins *bins = NULL;
    force_threads(1);
    if (limit_memory(64 * n)) {
        sb_status at_once =
            sb_reduce_by_key(test_queue(), &values_at.view, &keys_at.view, &out, NULL);
        sb_status made = sb_bins_new(sb_queue_device(test_queue()), n, 1, &bins);
        sb_status ordinary = add_doubles(bins, x, key, n), wide = add_doubles(bins, wild, key, n);
        limit_memory(0);
        assert_true(at_once == SB_ERR_MEMORY && wide == SB_ERR_MEMORY && !made && !ordinary);
        for (size_t i = 0; i < n; i++)
            assert_f64(sums[i], 0);
        assert_ok(sb_bins_round(test_queue(), bins, &out));
        assert_memory_equal(sums, x, 8 * n);
        assert_ok(add_doubles(bins, wild, key, n));
        assert_ok(sb_bins_round(test_queue(), bins, &out));
        for (size_t i = 0; i < n; i++)
            assert_f64(sums[i], x[i] + wild[i]);
    }
    resident_free(values_at, false), resident_free(keys_at, false);
    sb_bins_free(bins), free(x), free(wild), free(sums), free(key);
}

TEST(bad_arguments) {
    sb_queue *q = test_queue();
    sb_bins *none;
    int64_t words[4], window[SB_BINS_WINDOW] = {0};
    table t = table_new(2, 1), wider = table_new(2, 2), empty = table_new(0, 0);
    sb_view three = sb_view_vector(words, SB_I64, 3), nothing = sb_view_vector(NULL, SB_F32, 0);
    check_refusal(sb_bins_new(sb_queue_device(q), SIZE_MAX / 4, 2, &none), SB_ERR_MEMORY, "bins");
    check_refusal(sb_bins_new(sb_queue_device(q), SIZE_MAX, 2, &none), SB_ERR_MEMORY, "too many");
    check_refusal(sb_bins_clear(q, none), SB_ERR_ARGUMENT, "NULL");
    check_refusal(sb_bins_merge(q, t.bins, t.bins), SB_ERR_ARGUMENT, "itself");
    check_refusal(sb_bins_merge(q, t.bins, wider.bins), SB_ERR_ARGUMENT, "2 by 2");
    check_refusal(sb_bins_round(q, t.bins, &three), SB_ERR_ARGUMENT, "2 by 1");
    check_refusal(sb_bins_from_words(q, t.bins, window, &three), SB_ERR_ARGUMENT, "2 i64");
    window[1] = INT64_MAX;
    check_refusal(sb_bins_from_words(q, t.bins, window, &three), SB_ERR_ARGUMENT, "no window");
    if (q) check_refusal(sb_bins_clear(NULL, t.bins), SB_ERR_ARGUMENT, "runs on cpu");
    assert_ok(sb_bins_round(q, empty.bins, &nothing));
    table_free(&t), table_free(&wider), table_free(&empty);
}

TEST(only_bins_with_far_terms_get_rows_on_a_cpu_device) {
    enum { N = 12000 };
    static double x[N];
    static int64_t key[N];
    if (!device_is_a_cpu()) return;
    table t = {0};
    sb_keyed_whole_bins = 0, sb_gpu_many_terms = 1;
    for (size_t i = 0; i < N; i++) {
        x[i] = i % 5 < 2 ? 1e-60 : 1.5, key[i] = (int64_t)i;
        keyed_model_add(&t.model, i, bits64(x[i]));
    }
    const sb_view values = sb_view_vector(x, SB_F64, N), keys = sb_view_vector(key, SB_I64, N);
    assert_ok(sb_bins_new(sb_queue_device(test_queue()), N, 1, &t.bins));
    assert_ok(once_done(sb_bins_add(test_queue(), t.bins, &values, &keys, NULL)));
    assert_int_equal(t.bins->gpu.shape.rows, N / 5 * 2);
    table_check(&t), table_free(&t);
}

/* The lack of memory comes first, while the heap has nothing spare. */
int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(a_lack_of_memory_loses_nothing),
        SEEDED(random_histories),
        SEEDED(doubling_overflows_nothing),
        SEEDED(integers_get_the_floor_and_words_the_digits),
        SEEDED(only_bins_with_far_terms_get_rows_on_a_cpu_device),
        SEEDED(bad_arguments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
