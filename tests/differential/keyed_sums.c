/* Keyed sums: in one call, or in parts, through tables that merge or cross ranks. */
#include "keyed.h"
#include "lines.h"

#include <string.h>

enum { AT_ONCE, ONE_TABLE, MERGED, AS_WORDS };

static sb_status sum_at_once(const trial *t, const arguments *a) {
    const sb_view *x = a->view[X], *key = a->view[KEYS], *out = a->view[OUT];
#define PLAIN(name, T, id, ...)                                                                  \
    if (t->plain && x->type == id && key->type == SB_I64)                                        \
        return sb_scatter_sum_##name(x->data, key->data, x->shape[0], out->data, out->shape[0]); \
    if (t->plain && x->type == id)                                                               \
        return sb_scatter_sum_k32_##name(x->data, key->data, x->shape[0], out->data, out->shape[0]);
    SB_TYPES(PLAIN)
#undef PLAIN
    return sb_reduce_by_key(test_queue(), x, key, out, &a->options);
}

/* As two ranks would, leaving the result in the first. */
static void merge_as_words(sb_bins *const tables[2]) {
    int64_t window[2][SB_BINS_WINDOW];
    for (int rank = 0; rank < 2; rank++)
        assert_ok(sb_bins_window(test_queue(), tables[rank], window[rank]));
    for (int k = 0; k < SB_BINS_WINDOW; k++) {
        if (window[1][k] > window[0][k]) window[0][k] = window[1][k];
    }
    size_t n = sb_bins_keys(*tables) * sb_bins_width(*tables) * sb_bins_words_each(*window);
    int64_t *total = NEW(int64_t, n), *own = NEW(int64_t, n);
    sb_view words = sb_view_vector(own, SB_I64, n);
    for (int rank = 0; rank < 2; rank++) {
        assert_ok(sb_bins_to_words(test_queue(), tables[rank], *window, &words));
        for (size_t k = 0; k < n; k++)
            total[k] += own[k];
    }
    words.data = total;
    assert_ok(sb_bins_from_words(test_queue(), *tables, *window, &words));
}

static sb_status sum_in_parts(const trial *t, const arguments *a) {
    const sb_view *out = a->view[OUT];
    sb_bins *tables[2];
    for (int k = 0; k < 2; k++) {
        assert_ok(sb_bins_new(sb_queue_device(test_queue()), out->shape[0],
                              out->ndim == 2 ? out->shape[1] : 1, &tables[k]));
    }
    for (size_t n = a->view[X]->shape[0], from = 0, length; from < n; from += length) {
        length = one_in(2) ? n - from : random_below(n - from + 1);
        sb_view x = slice_of(a->view[X], 0, from, length),
                key = slice_of(a->view[KEYS], 0, from, length);
        assert_ok(sb_bins_add(test_queue(), tables[t->variant != ONE_TABLE && one_in(2)], &x, &key,
                              &a->options));
    }
    if (t->variant == MERGED) assert_ok(sb_bins_merge(test_queue(), tables[0], tables[1]));
    if (t->variant == AS_WORDS) merge_as_words(tables);
    sb_status status = once_done(sb_bins_round(test_queue(), tables[0], out));
    sb_bins_free(tables[0]), sb_bins_free(tables[1]);
    return status;
}

static lines lines_by_key(const uint64_t *key, size_t n, size_t keys, size_t width) {
    lines all = {keys * width, NEW(size_t, keys * width + 2), NEW(size_t, n * width)};
    for (size_t e = 0; e < n * width; e++)
        all.start[key[e / width] * width + e % width + 2]++;
    for (size_t j = 2; j < all.count + 2; j++)
        all.start[j] += all.start[j - 1];
    for (size_t e = 0; e < n * width; e++)
        all.index[all.start[key[e / width] * width + e % width + 1]++] = e;
    return all;
}

/* It counts unless the mask leaves out its whole row, and then the output must stay as it is. */
static void spoil_a_key(trial *t, size_t keys, size_t width) {
    operand *key = &t->operands[KEYS], *out = &t->operands[OUT];
    if (key->n == 0 || key->at.view.strides[0] == 0) return;
    size_t i = random_below(key->n);
    key->bits[i] = ONE_OF(uint64_t, keys, UINT64_MAX, INT32_MAX, UINT64_C(1) << 63 | 1U << 31);
    trial_store(t, KEYS);
    for (size_t c = 0; c < width; c++) {
        if (trial_selects(t, i * width + c)) t->status = SB_ERR_RANGE;
    }
    if (t->status != SB_OK) t->before = out->bits, memset(out->bits, 0, out->n * sizeof *out->bits);
}

void keyed_case(void) {
    const size_t size = draw_size(), width = one_in(3) ? 1 + random_below(1 + size % 40) : 1;
    size_t keys = 1 + (one_in(12) ? draw_size() / width
                                  : random_below(1 + size / width / ONE_OF(size_t, 1, 8, 200)));
    const size_t shape[] = {size / width, width}, out_shape[] = {keys, width}, n = shape[0];
    const int ndim = width == 1 && !one_in(8) ? 1 : 2;
    sb_type type = draw_type();
    trial t = {"keyed sums", sum_at_once, .q = draw_question(SB_SUM, type, 0)};
    t.q.options.initial = NULL;
    if (one_in(4)) t.call = sum_in_parts, t.variant = 1 + (int)random_below(keys < 999 ? 3 : 2);
    t.plain = t.variant == AT_ONCE && ndim == 1 && !test_queue() && one_in(3);
    if (t.plain) t.q = (question){SB_SUM, type, sb_op_result_type(SB_SUM, type), {0}};
    if (t.variant == AT_ONCE && !t.plain && one_in(4)) trial_add_mask(&t, n * width);
    if (test_queue()) vary_keyed_sums();

    sb_type key_type =
        t.plain || !one_in(3) ? ONE_OF(sb_type, SB_I32, SB_I64) : ONE_OF(sb_type, SB_U32, SB_U64);
    uint64_t *key = trial_add(&t, KEYS, key_type, 1, shape);
    draw_keys(key, n, keys);
    trial_store(&t, KEYS);
    lines all = lines_by_key(key, n, keys, width);
    lines_fill(&t, all, ndim, shape);
    trial_add(&t, OUT, t.q.result, ndim, out_shape);
    lines_reduce(&t, all);
    if (t.variant == AT_ONCE && one_in(20)) spoil_a_key(&t, keys, width);
    trial_run(&t);
}
