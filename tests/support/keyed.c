#include "keyed.h"

#include "gpu/keyed.h"

#include <stdlib.h>

void keyed_model_add(keyed_model *m, uint64_t bin, uint64_t bits) {
    if ((m->n & (m->n - 1)) == 0) {
        m->x = realloc(m->x, 16 * m->n + 8);
        m->bin = realloc(m->bin, 16 * m->n + 8);
    }
    m->x[m->n] = bits, m->bin[m->n++] = bin;
}

void keyed_model_clear(keyed_model *m) {
    free(m->x), free(m->bin);
    *m = (keyed_model){0};
}

void keyed_model_check(const keyed_model *m, sb_type input, const sb_view *out) {
    size_t count = out->shape[0] * (out->ndim == 2 ? out->shape[1] : 1);
    size_t *start = calloc(count + 2, sizeof *start);
    uint64_t *sorted = malloc(8 * m->n + 8);
    for (size_t i = 0; i < m->n; i++)
        start[m->bin[i] + 2]++;
    for (size_t bin = 0; bin < count; bin++)
        start[bin + 2] += start[bin + 1];
    for (size_t i = 0; i < m->n; i++)
        sorted[start[m->bin[i] + 1]++] = m->x[i];
    for (size_t bin = 0; bin < count; bin++) {
        size_t n = start[bin + 1] - start[bin];
        question q = {SB_SUM, input, out->type, {0}};
        uint64_t got = get_term(out, 0, bin, 0);
        uint64_t wanted = n ? oracle(q, sorted + start[bin], NULL, n) : 0;
        if (got == wanted) continue;
        fail_msg("bin %zu of %zu, with %zu %s, is %#" PRIx64 " as %s; it should be %#" PRIx64, bin,
                 count, n, sb_type_name(input), got, sb_type_name(out->type), wanted);
    }
    free(start), free(sorted);
}

void draw_keys(uint64_t *key, size_t n, size_t keys) {
    size_t pattern = random_below(5), hot = random_below(keys);
    for (size_t i = 0; i < n; i++) {
        key[i] = pattern == 0                      ? i * keys / n
                 : pattern == 1 && random_below(9) ? hot
                 : pattern == 2                    ? (hot + 32 * random_below(40)) % keys
                                                   : random_below(keys);
    }
}

/* In some of them, all that a bin has had is undone. */
static void draw_terms(keyed_inputs *in, uint64_t *key, size_t n, size_t width) {
    const sb_view *x = &in->x.view;
    size_t size = sb_type_size(x->type), half = n / 2 * width;
    char *values = malloc(n * width * size + 1);
    data_fill(values, x->type, n * width, (data_kind)random_below(DATA_KIND_COUNT));
    bool undone = is_float(x->type) && random_below(5) == 0;
    for (size_t e = 0; e < n * width; e++) {
        bool mirror = undone && e >= half && e < 2 * half;
        uint64_t bits = load_bits(values + (mirror ? e - half : e) * size, x->type);
        put_term(x, 0, e, 0, bits ^ (uint64_t)mirror << (8 * size - 1));
        if (mirror) key[e / width] = key[(e - half) / width];
    }
    free(values);
}

static uint64_t as_double(uint64_t bits, sb_type type) {
    if (type == SB_F64) return bits;
    return type == SB_F32 ? bits64(float_value(bits, type))
                          : oracle((question){SB_SUM, type, SB_F64, {0}}, &bits, NULL, 1);
}

static void note_terms(keyed_inputs *in, const uint64_t *key, size_t keys, size_t width,
                       keyed_model *model, bool as_doubles) {
    sb_type type = in->x.view.type;
    size_t before = model->n;
    for (size_t e = 0; e < in->x.view.shape[0] * width; e++) {
        if (in->options.mask && !model_get(&in->mask.model, e)) continue;
        uint64_t bits = get_term(&in->x.view, 0, e, 0);
        in->bad |= key[e / width] >= keys;
        if (in->options.skip_nan && is_float(type) && __builtin_isnan(float_value(bits, type)))
            continue;
        keyed_model_add(model, key[e / width] * width + e % width,
                        as_doubles ? as_double(bits, type) : bits);
    }
    if (in->bad) model->n = before;
}

void keyed_inputs_draw(keyed_inputs *in, sb_type type, size_t keys, size_t width,
                       keyed_model *model, bool as_doubles) {
    const sb_type key_types[] = {SB_I64, SB_I32, SB_U64, SB_U32};
    size_t most = (size_t)1 << random_below(passes_for("one-thread") ? 9 : 14);
    size_t n = random_below(most / (width + !width) + 2), shape[] = {n, width};
    bool awkward = random_below(2);
    sb_type key_type = key_types[random_below(awkward ? 4 : 2)];
    *in = (keyed_inputs){
        .x = lay_out(type, width == 1 && random_below(2) ? 1 : 2, shape, awkward, true),
        .key = lay_out(key_type, 1, shape, awkward, true),
        .options.skip_nan = random_below(5) == 0};
    uint64_t *key = calloc(n + 1, 8);
    draw_keys(key, n, keys);
    draw_terms(in, key, n, width);
    if (n > 0 && random_below(8) == 0) {
        uint64_t top = UINT64_C(1) << (8 * sb_type_size(key_type) - 1);
        const uint64_t bad[] = {keys, top, top - 1, top - 1 + top, top / 2, top / 3 * 2 + 1};
        key[random_below(n)] = bad[random_below(COUNT(bad))];
    }
    for (size_t i = 0; i < n; i++)
        put_term(&in->key.view, 0, i, 0, key[i]);
    for (size_t i = 0; i < n; i++) /* the stride may be 0 */
        key[i] = get_term(&in->key.view, 0, i, 0);
    if (random_below(4) == 0) in->mask = random_field(n * width), in->options.mask = &in->mask.bits;
    note_terms(in, key, keys, width, model, as_doubles);
    in->x_at = resident_new(&in->x.view, random_below(4));
    in->key_at = resident_new(&in->key.view, random_below(4));
    free(key);
}

void keyed_inputs_free(keyed_inputs *in) {
    resident_free(in->x_at, false), resident_free(in->key_at, false);
    if (in->options.mask) field_finish(in->mask);
    fenced_free(in->x.memory), fenced_free(in->key.memory);
}

void vary_keyed_sums(void) {
    force_threads(random_below(2) ? 1 : 2 + (int)random_below(4));
    vary_device();
    sb_keyed_whole_bins = random_below(2) ? 0 : 1 << 12;
    /* Each pair of types has a kernel, which a real compiler makes too slowly for a quick run. */
    bool quick_compiler = test_queue() && sb_queue_device(test_queue())->info.backend == SB_CUDA;
    sb_gpu_many_terms = (quick_compiler || scaled(100) > 100) && random_below(4) ? 1 : SIZE_MAX;
}

sb_status sum_by_key(const double *x, const int64_t *key, size_t n, double *bins, size_t count) {
    if (!test_queue()) return sb_scatter_sum(x, key, n, bins, count);
    sb_view values = sb_view_vector(x, SB_F64, n), keys = sb_view_vector(key, SB_I64, n);
    sb_view out = sb_view_vector(bins, SB_F64, count);
    return sb_reduce_by_key(test_queue(), &values, &keys, &out, NULL);
}
