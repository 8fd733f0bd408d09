/* Prefix sums that wrap. */
#include "cpu/isa.h"
#include "cpu/pack.h"
#include "cpu/strip.h"

INLINE void wrap_line(uint64_t *sum, const char *x, ptrdiff_t step, char *out, ptrdiff_t out_step,
                      size_t n, uint64_t exclusive, sb_type type, size_t out_size) {
    uint64_t total = *sum;
    _Pragma("GCC unroll 2") for (ptrdiff_t i = 0; i < (ptrdiff_t)n; i++) {
        uint64_t term = element_bits(type, x + i * step * (ptrdiff_t)type_size(type));
        total += term;
        if (out_size)
            element_store(out + i * out_step * (ptrdiff_t)out_size, 0, out_size,
                          total - (term & exclusive));
    }
    *sum = total;
}

INLINE void wrap_row(uint64_t *restrict sum, const char *x, char *out, size_t n, uint64_t exclusive,
                     sb_type type, size_t out_size) {
#pragma omp simd
    for (size_t j = 0; j < n; j++) {
        uint64_t term = element_bits(type, x + j * type_size(type));
        sum[j] += term;
        if (out_size) element_store(out, j, out_size, sum[j] - (term & exclusive));
    }
}

/* Lines that lie side by side are taken a band at a time, which stays in cache. */
enum { BAND = 16, WIDE_ROW = 8 };

/* `exclusive` is all ones or all zeros, and `out_size` is 0 if nothing is stored. */
INLINE void wrap_as(uint64_t *sum, sb_tile t, sb_scan_output to, uint64_t exclusive, sb_type type,
                    size_t out_size) {
    const ptrdiff_t size = (ptrdiff_t)type_size(type);
    /* Wide rows of 64-bit results are for wrap_in_lanes. */
    const bool by_rows = out_size != 8 && t.stride == 1 && to.stride == 1 && t.count >= WIDE_ROW;
    const bool columns = t.count > 1 && abs_stride(t.stride) < abs_stride(t.step);
    const size_t height = by_rows ? 1 : columns ? BAND : t.length;
    for (size_t i = 0; i < t.length; i += height) {
        const char *x = (const char *)t.x + (ptrdiff_t)i * t.step * size;
        char *out = out_size ? (char *)to.out + (ptrdiff_t)(i * out_size) * to.step : NULL;
        if (by_rows) wrap_row(sum, x, out, t.count, exclusive, type, out_size);
        for (ptrdiff_t j = 0; !by_rows && j < (ptrdiff_t)t.count; j++) {
            wrap_line(sum + j, x + j * t.stride * size, t.step,
                      out_size ? out + j * to.stride * (ptrdiff_t)out_size : NULL, to.step,
                      min_size(height, t.length - i), exclusive, type, out_size);
        }
    }
}

/* A result of 64 bits, or of the input's own size, has a loop of its own. */
static void wrap_tile(uint64_t *sum, sb_tile t, sb_scan_output to, const sb_job *job,
                      bool exclusive) {
    const size_t out_size = to.out ? type_size(job->result) : 0;
    const uint64_t drop = -(uint64_t)exclusive;
    if (to.out && out_size == type_size(job->input)) {
        WITH_SIZE(size, out_size, wrap_as(sum, t, to, drop, unsigned_of_size(size), size))
        return;
    }
    switch (job->input) {
#define CASE(suffix, T, id, ...)                                              \
    case id:                                                                  \
        if (out_size == 8 && sizeof(T) < 8) wrap_as(sum, t, to, drop, id, 8); \
        if (out_size == 0) wrap_as(sum, t, to, drop, id, 0);                  \
        break;
        SB_INTEGER_TYPES(CASE)
#undef CASE
    default: break;
    }
}

/* Any other goes by way of 64 bits. */
static void wrap_narrowly(uint64_t *sum, sb_tile t, sb_scan_output to, const sb_job *job,
                          bool exclusive) {
    enum { AT_ONCE = 256 };
    uint64_t wide[AT_ONCE], narrow[AT_ONCE];
    const ptrdiff_t size = (ptrdiff_t)type_size(job->input);
    const size_t out_size = type_size(job->result);
    const sb_job widening = {.input = job->input, .result = SB_U64};
    for (ptrdiff_t i = 0; i < (ptrdiff_t)t.length; i += AT_ONCE) {
        sb_tile part = {
            .count = 1, .length = min_size(AT_ONCE, t.length - (size_t)i), .step = t.step};
        for (ptrdiff_t j = 0; j < (ptrdiff_t)t.count; j++) {
            part.x = (const char *)t.x + (j * t.stride + i * t.step) * size;
            wrap_tile(sum + j, part, (sb_scan_output){wide, 0, 1}, &widening, exclusive);
            sb_resize_integers(narrow, out_size, wide, sizeof *wide, part.length);
            sb_unpack((char *)to.out + (j * to.stride + i * to.step) * (ptrdiff_t)out_size, to.step,
                      narrow, part.length, out_size);
        }
    }
}

/* Lanes take the whole groups of columns, and the rest follow band by band, while in cache. */
static void wrap_in_lanes(uint64_t *sum, sb_tile t, sb_scan_output to, const sb_job *job,
                          bool exclusive) {
    const size_t rest = t.count % COLUMN_GROUP, grouped = t.count - rest, length = t.length;
    const size_t size = type_size(job->input), height = rest ? (size_t)4 * BAND : length;
    for (size_t i = 0; i < length; i += height) {
        sb_tile band = t;
        sb_scan_output out = {(char *)to.out + (ptrdiff_t)i * to.step * 8, 1, to.step};
        band.x = (const char *)t.x + (ptrdiff_t)(i * size) * t.step;
        band.count = grouped, band.length = min_size(height, length - i);
        cpu_kernels()->scan->wrap_columns(sum, &band, out, job->input, exclusive);
        band.x = (const char *)band.x + grouped * size, band.count = rest;
        out.out = (char *)out.out + grouped * 8;
        if (rest) wrap_tile(sum + grouped, band, out, job, exclusive);
    }
}

static void wrap(uint64_t *sum, sb_tile t, const sb_strip *s, size_t from) {
    const sb_job *job = &s->plan->job;
    size_t out_size = type_size(job->result);
    bool direct = !s->stores || out_size == 8 || out_size == type_size(job->input);
    sb_scan_output to = strip_output(s, from);
    bool lanes =
        to.out && out_size == 8 && t.stride == 1 && to.stride == 1 && t.count >= COLUMN_GROUP;
    (lanes ? wrap_in_lanes : direct ? wrap_tile : wrap_narrowly)(sum, t, to, job, s->exclusive);
}

static NOINLINE void wrap_copies(uint64_t *sum, const sb_strip *s) {
    const sb_pass pass = copying_pass(s->plan, lines_are_columns(s->plan));
    sb_tile_room room;
    room.exact = true;
    const size_t most = tile_elements(&pass), lines = lines_in_a_tile(s, pass.columns, most),
                 terms = most / lines;
    for (size_t j = 0; j < s->count; j += lines) {
        sb_strip some = *s;
        some.origin = strip_at(s, j, 0), some.count = min_size(lines, s->count - j);
        for (size_t i = s->from; i < s->to; i += terms) {
            const size_t n = min_size(terms, s->to - i);
            wrap(sum + j, sb_copy_tile(&room, &pass, some.origin, some.count, i, n), &some, i);
        }
    }
}

void sb_scan_integers(const sb_strip *s) {
    uint64_t sum[LANES_WIDTH];
    for (size_t j = 0; j < s->count; j++)
        sum[j] = s->carry ? s->carry[j].wrapped : s->plan->job.initial;
    terms_are_plain(s->plan) ? wrap(sum, strip_tile(s), s, s->from) : wrap_copies(sum, s);
    for (size_t j = 0; s->carry && j < s->count; j++)
        s->carry[j].wrapped = sum[j];
}
