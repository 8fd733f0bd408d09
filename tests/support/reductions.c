/* Asks the library and the oracle for the same reduction. */
#include "layout.h"
#include "placed.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

bool op_takes(sb_op op, sb_type type) {
    return !is_float(type) || sb_op_family_of(op) != SB_FAMILY_BITWISE;
}

question random_question(sb_op op, sb_type input, size_t length, uint64_t *initial) {
    question q = {op, input, sb_op_result_type(op, input), {.skip_nan = random_below(3) == 0}};
    sb_type integer = (sb_type)random_below(SB_F32), floating = random_below(2) ? SB_F32 : SB_F64;
    const sb_op_family family = sb_op_family_of(op);
    bool total = family == SB_FAMILY_TOTAL, index = family == SB_FAMILY_INDEX;
    bool spread = op == SB_VAR || op == SB_STD;
    if (spread) q.options.ddof = random_below(random_below(4) ? 2 : length + 2);
    if (random_below(2)) {
        if (family == SB_FAMILY_MEAN || family == SB_FAMILY_MOMENT || total) q.result = floating;
        if (total && !is_float(input) && random_below(2)) q.result = integer;
        if (family == SB_FAMILY_LOGICAL || (index && length <= 128)) q.result = integer;
    }
    if (!index && random_below(3) == 0) {
        union {
            float f32;
            double f64;
        } value;
        data_fill(&value, q.result, 1, (data_kind)random_below(DATA_KIND_COUNT));
        *initial = load_bits(&value, q.result);
        q.options.initial = initial;
    }
    return q;
}

/* How many elements on from the first is number `flat`, in C order, of the axes in `axes`. */
static ptrdiff_t offset_of(const sb_view *view, sb_axes axes, size_t flat) {
    ptrdiff_t offset = 0;
    for (int d = view->ndim - 1; d >= 0; d--) {
        if (!(axes >> d & 1)) continue;
        offset += (ptrdiff_t)(flat % view->shape[d]) * view->strides[d];
        flat /= view->shape[d];
    }
    return offset;
}

static size_t elements(const sb_view *view, sb_axes axes) {
    size_t n = 1;
    for (int d = 0; d < view->ndim; d++)
        n *= axes & SB_AXIS(d) ? view->shape[d] : 1;
    return n;
}

static void gather(uint64_t *terms, const sb_view *view, sb_axes axes, size_t result) {
    for (size_t i = 0, n = elements(view, axes); i < n; i++)
        terms[i] = get_term(view, axes, result, i);
}

/* Keeps the terms of a result whose bit is set, and lists their indices. Returns how many. */
static size_t apply_mask(uint64_t *x, uint64_t *y, uint64_t *indices, const sb_bits *mask,
                         const sb_view *view, sb_axes axes, size_t result) {
    sb_view bits = sb_view_dense(x, SB_U8, view->ndim, view->shape);
    size_t kept = 0;
    for (size_t i = 0, n = elements(view, axes); i < n; i++) {
        if (!model_get(mask, (size_t)(offset_of(&bits, ~axes, result) + offset_of(&bits, axes, i))))
            continue;
        x[kept] = x[i], y[kept] = y[i];
        indices[kept++] = i;
    }
    return kept;
}

static uint64_t *oracle_views(question q, const sb_view *x, const sb_view *y, sb_axes axes) {
    size_t results = elements(x, ~axes), n = elements(x, axes);
    uint64_t *answers = calloc(results + 3 * n + 1, sizeof *answers), *terms = answers + results;
    uint64_t *indices = terms + 2 * n;
    const sb_bits *mask = q.options.mask;
    for (size_t j = 0; j < results; j++) {
        gather(terms, x, axes, j);
        if (q.op == SB_DOT) gather(terms + n, y, axes, j);
        size_t kept = mask ? apply_mask(terms, terms + n, indices, mask, x, axes, j) : n;
        answers[j] = oracle(q, terms, terms + n, kept);
        if (mask && (q.op == SB_ARGMIN || q.op == SB_ARGMAX) && answers[j] < kept)
            answers[j] = indices[answers[j]];
    }
    return answers;
}

uint64_t oracle_array(question q, const void *x, const void *y, size_t n) {
    sb_view xs = sb_view_vector(x, q.input, n), ys = sb_view_vector(y, q.input, n);
    uint64_t *answers = oracle_views(q, &xs, &ys, SB_ALL_AXES), answer = answers[0];
    free(answers);
    return answer;
}

void describe(question q, const sb_view *x, sb_axes axes) {
    print_error("%s of %s to %s on %s, %d threads, skip %d, initial %d, mask %d, axes %" PRIx64
                ", shape/strides",
                sb_op_name(q.op), sb_type_name(q.input), sb_type_name(q.result),
                test_queue() ? sb_device_describe(sb_queue_device(test_queue()))->name : sb_isa(),
                sb_threads(), q.options.skip_nan, q.options.initial != NULL, q.options.mask != NULL,
                axes);
    for (int d = 0; d < x->ndim; d++)
        print_error(" %zu/%td", x->shape[d], x->strides[d]);
    print_error("\n");
}

sb_status reduce_somewhere(question q, const sb_view *x, const sb_view *y, sb_axes axes,
                           const sb_view *out) {
    const sb_view *views[] = {x, q.op == SB_DOT ? y : x, out};
    bool all = test_queue() && random_below(2);
    resident at[3];
    for (size_t k = 0; k < COUNT(at); k++)
        at[k] = resident_new(views[k], all || (test_queue() && random_below(2)));
    resident_mask mask = resident_mask_new(&q.options, all || (test_queue() && random_below(2)));
    if (q.options.mask) q.options.mask = &mask.bits;
    vary_device();
    sb_status status = once_done(
        q.op == SB_DOT
            ? sb_reduce_dot(test_queue(), &at[0].view, &at[1].view, axes, &at[2].view, &q.options)
            : sb_reduce(test_queue(), q.op, &at[0].view, axes, &at[2].view, &q.options));
    for (size_t k = 0; k < COUNT(at); k++)
        resident_free(at[k], k == 2);
    resident_free(mask.words, false);
    return status;
}

void check_views(question q, const sb_view *x, const sb_view *y, sb_axes axes, const sb_view *out) {
    if (!type_is_tested(q.input)) return;
    size_t results = elements(x, ~axes), n = elements(x, axes);
    uint64_t *answers = oracle_views(q, x, y, axes), ones = UINT64_MAX;
    bool index = q.op == SB_ARGMIN || q.op == SB_ARGMAX, no_index = index && n == 0;
    for (size_t j = 0; j < results; j++)
        no_index |= index && answers[j] == load_bits(&ones, q.result);
    EACH_ISA {
        for (size_t j = 0; j < results; j++)
            put_term(out, 0, j, 0, ~answers[j]);
        sb_status status = reduce_somewhere(q, x, y, axes, out);
        if (status != (no_index ? SB_ERR_EMPTY : SB_OK)) {
            describe(q, x, axes);
            fail_msg("status %d: %s", status, sb_last_error());
        }
        for (size_t j = 0; j < results && !(index && n == 0); j++) {
            uint64_t got = get_term(out, 0, j, 0);
            if (got == answers[j]) continue;
            describe(q, x, axes);
            fail_msg("result %zu is %" PRIx64 ", not %" PRIx64, j, got, answers[j]);
        }
    }
    free(answers);
}

#define RETURN(Result, call)                   \
    {                                          \
        Result result = call;                  \
        uint64_t bits = 0;                     \
        memcpy(&bits, &result, sizeof result); \
        return bits;                           \
    }

#define BITWISE(t, T, id, ...)                                         \
    if (type == id && op == SB_AND) RETURN(T, sb_and((const T *)x, n)) \
    if (type == id && op == SB_OR) RETURN(T, sb_or((const T *)x, n))   \
    if (type == id && op == SB_XOR) RETURN(T, sb_xor((const T *)x, n))

#define OTHERS(t, T, id, Total, Mean)                            \
    if (type == id) {                                            \
        const T *p = x;                                          \
        if (op == SB_SUM) RETURN(Total, sb_sum(p, n))            \
        if (op == SB_PROD) RETURN(Total, sb_prod(p, n))          \
        if (op == SB_DOT) RETURN(Total, sb_dot(p, y, n))         \
        if (op == SB_MEAN) RETURN(Mean, sb_mean(p, n))           \
        if (op == SB_VAR) RETURN(Mean, sb_var(p, n, 0))          \
        if (op == SB_STD) RETURN(Mean, sb_std(p, n, 0))          \
        if (op == SB_NORM) RETURN(Mean, sb_norm(p, n))           \
        if (op == SB_MIN) RETURN(T, sb_min(p, n))                \
        if (op == SB_MAX) RETURN(T, sb_max(p, n))                \
        if (op == SB_ARGMIN) RETURN(int64_t, sb_argmin(p, n))    \
        if (op == SB_ARGMAX) RETURN(int64_t, sb_argmax(p, n))    \
        RETURN(bool, op == SB_ALL ? sb_all(p, n) : sb_any(p, n)) \
    }

uint64_t host_call(sb_op op, sb_type type, const void *x, const void *y, size_t n) {
    if (test_queue() && type_is_tested(type)) {
        uint64_t bits = 0;
        question q = {op, type, sb_op_result_type(op, type), {0}};
        sb_view xs = sb_view_vector(x, type, n), ys = sb_view_vector(y, type, n),
                out = sb_view_scalar(&bits, q.result);
        sb_status status = reduce_somewhere(q, &xs, &ys, SB_ALL_AXES, &out);
        if (status != SB_OK && status != SB_ERR_EMPTY) fail_msg("%s", sb_last_error());
        return status == SB_OK ? bits : UINT64_MAX;
    }
    SB_INTEGER_TYPES(BITWISE)
    SB_TYPES(OTHERS)
    return 0;
}
