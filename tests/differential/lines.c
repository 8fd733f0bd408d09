#include "lines.h"

#include "terms.h"

/* The numbers of the elements whose indices are 0 on the other axes. */
static size_t *numbers_over(int ndim, const size_t *shape, sb_axes axes, size_t *count) {
    *count = 1;
    for (int d = 0; d < ndim; d++)
        *count *= axes >> d & 1 ? shape[d] : 1;
    size_t *numbers = NEW(size_t, *count), have = 1, stride = 1;
    for (int d = ndim - 1; d >= 0 && *count > 0; stride *= shape[d--]) {
        if (!(axes >> d & 1)) continue;
        for (size_t k = have; k < have * shape[d]; k++)
            numbers[k] = numbers[k - have] + stride;
        have *= shape[d];
    }
    return numbers;
}

lines lines_along(int ndim, const size_t *shape, sb_axes axes) {
    size_t count, n;
    const size_t *first = numbers_over(ndim, shape, ~axes, &count);
    const size_t *within = numbers_over(ndim, shape, axes, &n);
    lines all = {count, NEW(size_t, count + 1), NEW(size_t, count * n)};
    for (size_t j = 0; j < count; j++) {
        all.start[j + 1] = (j + 1) * n;
        for (size_t i = 0; i < n; i++)
            all.index[j * n + i] = first[j] + within[i];
    }
    return all;
}

/* Room for the terms of any line, and their places in it. */
typedef struct {
    uint64_t *x, *y, *place;
} room;

static room room_for(lines all) {
    size_t most = 0;
    for (size_t j = 0; j < all.count; j++) {
        size_t n = all.start[j + 1] - all.start[j];
        most = n > most ? n : most;
    }
    uint64_t *words = NEW(uint64_t, 3 * most + 1);
    return (room){words, words + 2 * most, words + most};
}

void lines_fill(trial *t, lines all, int ndim, const size_t *shape) {
    const sb_type type = t->q.input;
    uint64_t *x = trial_add(t, X, type, ndim, shape);
    uint64_t *y = t->q.op == SB_DOT ? trial_add(t, Y, type, ndim, shape) : NULL;
    const uint64_t spoiler = draw_outlier(type), nan = draw_nan(type);
    for (size_t i = 0; i < t->operands[X].n; i++)
        x[i] = spoiler, y ? y[i] = spoiler : 0;

    size_t nan_odds = t->q.options.skip_nan && is_float(type) ? ONE_OF(size_t, 0, 2, 10, 300) : 0;
    size_t odd_line_odds = ONE_OF(size_t, 1, 10, 1 + all.count, SIZE_MAX);
    recipe usual = draw_recipe(t->q);
    room r = room_for(all);
    for (size_t j = 0; j < all.count; j++) {
        size_t n = 0;
        for (size_t k = all.start[j]; k < all.start[j + 1]; k++) {
            size_t at = all.index[k];
            if (!trial_selects(t, at)) continue;
            bool skipped = nan_odds && one_in(nan_odds);
            if (skipped) (y && one_in(2) ? y : x)[at] = nan;
            if (!skipped) r.place[n++] = at;
        }
        if (n > 0) draw_terms(t->q, one_in(odd_line_odds) ? draw_recipe(t->q) : usual, r.x, r.y, n);
        for (size_t i = 0; i < n; i++)
            x[r.place[i]] = r.x[i], y ? y[r.place[i]] = r.y[i] : 0;
    }
    trial_store(t, X);
    if (y) trial_store(t, Y);
}

/* Those that the mask selects. */
static size_t gather(const trial *t, lines all, size_t j, room r) {
    const uint64_t *x = t->operands[X].bits, *y = t->operands[Y].bits;
    size_t n = 0;
    for (size_t k = all.start[j]; k < all.start[j + 1]; k++) {
        size_t at = all.index[k];
        if (!trial_selects(t, at)) continue;
        r.x[n] = x[at], r.y[n] = y ? y[at] : 0;
        r.place[n++] = k - all.start[j];
    }
    return n;
}

void lines_reduce(trial *t, lines all) {
    room r = room_for(all);
    for (size_t j = 0; j < all.count; j++) {
        size_t n = gather(t, all, j, r);
        uint64_t *answer = &t->operands[OUT].bits[j];
        *answer = oracle(t->q, r.x, r.y, n);
        if (t->q.op != SB_ARGMIN && t->q.op != SB_ARGMAX) continue;
        if (*answer >= n) t->status = SB_ERR_EMPTY;
        if (*answer < n) *answer = r.place[*answer];
    }
}

void lines_scan(trial *t, lines all, sb_prefix_kind kind) {
    room r = room_for(all);
    uint64_t *sums = r.y;
    for (size_t j = 0; j < all.count; j++) {
        oracle_prefixes(t->q, r.x, gather(t, all, j, r), sums);
        for (size_t k = all.start[j], passed = 0; k < all.start[j + 1]; k++) {
            bool counts = trial_selects(t, all.index[k]);
            t->operands[OUT].bits[all.index[k]] = sums[passed + (counts && kind == SB_INCLUSIVE)];
            passed += counts;
        }
    }
}
