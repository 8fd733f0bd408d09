/* Reductions of tables whose lines differ, so that the lanes of one vector need
 * different frames and different paths. The tables end at a page that cannot be read. */
#include "steering.h"

#include <stdlib.h>
#include <string.h>

static data_kind any_kind(void) {
    return (data_kind)random_below(DATA_KIND_COUNT);
}

/* One line in `rarity` is of another kind, and as many change their kind part of the way along. */
static void fill_line(char *x, sb_type type, size_t n, data_kind usual, size_t rarity) {
    const size_t cut = random_below(rarity) ? n : random_below(n);
    data_fill(x, type, cut, random_below(rarity) ? usual : any_kind());
    data_fill(x + cut * sb_type_size(type), type, n - cut, any_kind());
}

/* Each term is made a NaN with a chance of `nans` in 8. */
static void check_lines(question q, size_t lines, size_t n, data_kind usual, bool columns,
                        size_t nans) {
    const size_t size = sb_type_size(q.input);
    fenced table = fenced_new(lines * n * size, true);
    char *line = malloc(n * size), *results = malloc(lines * 8);
    sb_view x = sb_view_matrix(table.data, q.input, lines, n, columns ? 1 : (ptrdiff_t)n);
    x.strides[1] = columns ? (ptrdiff_t)lines : 1;
    for (size_t j = 0; j < lines; j++) {
        fill_line(line, q.input, n, usual, nans ? 50 : 4);
        for (size_t i = 0; i < n; i++) {
            char *term = table.data + (columns ? i * lines + j : j * n + i) * size;
            random_below(8) < nans ? memset(term, 0xff, size) : memcpy(term, line + i * size, size);
        }
    }
    sb_view out = sb_view_vector(results, q.result, lines);
    check_views(q, &x, &x, SB_AXIS(1), &out);
    free(line), free(results), fenced_free(table);
}

static void check_table(sb_type type, size_t lines, size_t n, data_kind usual, bool columns) {
    if (!type_is_tested(type)) return;
    const bool floats = type == SB_F32 || type == SB_F64;
    const sb_op op = floats && random_below(4) == 0 ? SB_PROD : (sb_op)between(SB_VAR, SB_NORM);
    question q = {op, type, random_below(4) ? sb_op_result_type(op, type) : SB_F32, {0}};
    q.options.skip_nan = floats && random_below(3) == 0;
    q.options.ddof = op == SB_VAR || op == SB_STD ? random_below(3) : 0;
    check_lines(q, lines, n, usual, columns, 0);
}

/* Half of them floats. */
static sb_type any_type(void) {
    return random_below(2)   ? (sb_type)random_below(SB_TYPE_COUNT)
           : random_below(2) ? SB_F32
                             : SB_F64;
}

TEST(many_short_lines) {
    for (size_t round = 0; round < scaled(500); round++) {
        check_table(any_type(), 1 + random_below(round % 16 ? 40 : 500),
                    1 + random_below(round % 4 ? 10 : 130), any_kind(), random_below(2));
    }
}

TEST(low_tables_with_an_initial_value) {
    for (size_t round = 0; round < scaled(40); round++) {
        const sb_type type = round % 2 ? SB_F32 : SB_F64;
        uint64_t initial = 0;
        data_fill(&initial, type, 1, any_kind());
        const question q = {round % 4 < 2 ? SB_SUM : SB_PROD, type, type, {.initial = &initial}};
        check_lines(q, 16 + random_below(700), 1 + random_below(17), any_kind(), true, 0);
    }
}

TEST(lines_of_several_blocks) {
    for (size_t round = 0; round < scaled(40); round++)
        check_table(any_type(), 1 + random_below(20), (size_t)between(100, 1600), any_kind(),
                    round % 4);
}

/* The first columns say whether the others are tried with no range. */
TEST(wide_tables_of_floats) {
    for (size_t round = 0; round < scaled(80); round++)
        check_table(round % 3 ? SB_F64 : SB_F32, (size_t)between(16, round % 20 ? 70 : 600),
                    (size_t)between(3, round % 4 == 2   ? 10
                                       : round % 4 == 1 ? 1030
                                                        : 120),
                    DATA_ordinary, true);
}

TEST(tables_with_nans_to_skip) {
    static const sb_op ops[] = {SB_SUM, SB_SUM, SB_MEAN, SB_MEAN, SB_MIN, SB_ARGMAX};
    for (size_t round = 0; round < scaled(600); round++) {
        question q = {ops[random_below(COUNT(ops))], round % 2 ? SB_F32 : SB_F64, SB_F64, {0}};
        if (!type_is_tested(q.input)) continue;
        q.result = sb_op_result_type(q.op, q.input), q.options.skip_nan = true;
        if ((q.op == SB_SUM || q.op == SB_MEAN) && random_below(4) == 0)
            q.result = q.input == SB_F32 ? SB_F64 : SB_F32;
        const bool tall = random_below(8) == 0;
        check_lines(q,
                    1 + random_below(tall              ? 20
                                     : random_below(8) ? 70
                                                       : 600),
                    1 + random_below(tall              ? 1200
                                     : random_below(2) ? 5
                                                       : 40),
                    random_below(2) ? DATA_ordinary : any_kind(), random_below(2),
                    1 + random_below(q.op == SB_ARGMAX ? 2 : 7));
    }
}

/* The narrow sums of a run have to be widened before they overflow. */
TEST(long_runs_of_extreme_integers) {
    for (size_t round = 0; round < scaled(8); round++) {
        const sb_type type = (sb_type[]){SB_I8, SB_U8, SB_I16, SB_U16}[round % 4];
        check_table(type, 1, (size_t)between(140000, 150000), DATA_huge, false);
    }
}

/* Narrow masked tables are read several rows at a time, which takes the widest panel for bytes. */
TEST(masked_columns_of_bytes) {
    enum { ROWS = 140, COLUMNS = 250 };
    static uint8_t table[ROWS * COLUMNS], bits[ROWS * COLUMNS / 8];
    double results[COLUMNS];
    if (!type_is_tested(SB_U8)) skip();
    data_fill(table, SB_U8, sizeof table, DATA_ordinary);
    data_fill(bits, SB_U8, sizeof bits, DATA_ordinary);
    sb_bits mask = sb_bits_of(bits, SB_U8, SB_LOW_BIT_FIRST, sizeof table);
    sb_view x = sb_view_matrix(table, SB_U8, ROWS, COLUMNS, COLUMNS);
    sb_view out = sb_view_vector(results, SB_F64, COLUMNS);
    check_views((question){SB_VAR, SB_U8, SB_F64, {.mask = &mask}}, &x, &x, SB_AXIS(0), &out);
}

/* Rows with gaps between them, in either order. All elements but a few are alike, so that any place
 * may decide a row. */
TEST(short_rows_of_integers) {
    static const sb_op ops[] = {SB_MIN, SB_MAX, SB_ARGMIN, SB_AND, SB_OR, SB_XOR, SB_ALL, SB_ANY};
    for (size_t round = 0; round < scaled(400); round++) {
        const sb_type type = (sb_type)random_below(SB_F32);
        if (!type_is_tested(type)) continue;
        const size_t size = sb_type_size(type), rows = 60 + random_below(round % 8 ? 80 : 3000),
                     n = 2 + random_below(32), stride = n + random_below(3),
                     span = (rows - 1) * stride + n;
        fenced table = fenced_new(span * size, random_below(2));
        memset(table.data, random_below(2) ? 0 : (int)random_below(256), span * size);
        for (size_t k = 0; k < rows; k++) {
            data_fill(table.data + random_below(span) * size, type, 1,
                      random_below(2) ? DATA_zeros : DATA_ordinary);
        }
        sb_view x = sb_view_matrix(table.data, type, rows, n, (ptrdiff_t)stride);
        if (random_below(2)) x.data = table.data + (span - n) * size, x.strides[0] *= -1;
        static uint64_t results[60 + 3000];
        uint64_t initial;
        const question q = random_question(ops[random_below(COUNT(ops))], type, n, &initial);
        sb_view out = sb_view_vector(results, q.result, rows);
        check_views(q, &x, &x, SB_AXIS(1), &out);
        fenced_free(table);
    }
}

/* Columns that span 16 MiB have loops that prefetch. Only the pages of these few are touched. */
TEST(columns_whose_rows_are_far_apart) {
    for (size_t round = 0; !test_queue() && round < scaled(150); round++) {
        const sb_type type = (sb_type)random_below(SB_TYPE_COUNT);
        const sb_op op = (sb_op)random_below(SB_OP_COUNT);
        if (!op_takes(op, type)) continue;
        const size_t size = sb_type_size(type), rows = 4 + random_below(70),
                     columns = 16 + random_below(150), pitch = (17 << 20) / size / rows;
        const fenced table = fenced_new(((rows - 1) * pitch + columns) * size, true);
        const data_kind kind = any_kind();
        for (size_t i = 0; i < rows; i++)
            data_fill(table.data + i * pitch * size, type, columns, kind);
        uint64_t results[16 + 150];
        const question q = {op, type, sb_op_result_type(op, type), {0}};
        const sb_view x = sb_view_matrix(table.data, type, rows, columns, (ptrdiff_t)pitch),
                      out = sb_view_vector(results, q.result, columns);
        check_views(q, &x, &x, SB_AXIS(0), &out);
        fenced_free(table);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(many_short_lines),
        SEEDED(tables_with_nans_to_skip),
        SEEDED(short_rows_of_integers),
        SEEDED(columns_whose_rows_are_far_apart),
        SEEDED(low_tables_with_an_initial_value),
        SEEDED(lines_of_several_blocks),
        SEEDED(wide_tables_of_floats),
        SEEDED(masked_columns_of_bytes),
        SEEDED(long_runs_of_extreme_integers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
