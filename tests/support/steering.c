#include "steering.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { COPIES = 17 };

int between(int low, int high) {
    return low + (int)random_below((size_t)(high - low) + 1);
}

double mantissa(void) {
    return 1 + (double)(random_bits() >> 12) * 0x1p-52;
}

double as_type(double value, sb_type type) {
    return type == SB_F32 ? (float)value : type == SB_I64 ? trunc(value) : value;
}

static void check_copies(question q, const sb_view *xs, const sb_view *ys, uint64_t wanted) {
    char results[COPIES * sizeof(double)];
    sb_view out = sb_view_vector(results, q.result, xs->shape[0]);
    const bool lone = xs->shape[0] == 1 && xs->strides[0] != 0; /* which needs no plan */
    if (lone) out = sb_view_scalar(results, q.result);
    assert_ok(reduce_somewhere(q, xs, ys, lone ? SB_ALL_AXES : SB_AXIS(1), &out));
    for (size_t j = 0; j < xs->shape[0]; j++) {
        uint64_t got = load_bits(results + j * sb_type_size(q.result), q.result);
        if (got == wanted) continue;
        fail_msg("%s of %zu %s, %td apart, in %zu copies on %s is %" PRIx64 ", not %" PRIx64,
                 sb_op_name(q.op), xs->shape[1], sb_type_name(q.input), xs->strides[1],
                 xs->shape[0], sb_isa(), got, wanted);
    }
}

void check_as_rows_and_columns(question q, const void *x, const void *y, size_t n) {
    const size_t copies = n < 300 || (n <= 1024 && random_below(2)) ? COPIES : 2,
                 size = sb_type_size(q.input);
    const char *run[] = {x, y};
    sb_view alone[2], rows[2], columns[2];
    for (int k = 0; k < 2; k++) {
        char *table = malloc(n * copies * size + 1);
        for (size_t j = 0; j < n * copies; j++)
            memcpy(table + j * size, run[k] + j / copies * size, size);
        alone[k] = sb_view_matrix(run[k], q.input, 1, n, 0);
        rows[k] = sb_view_matrix(run[k], q.input, copies, n, 0);
        columns[k] = sb_view_matrix(table, q.input, copies, n, 1);
        columns[k].strides[1] = (ptrdiff_t)copies;
    }
    uint64_t wanted = oracle_array(q, x, y, n);
    EACH_ISA {
        check_copies(q, &alone[0], &alone[1], wanted);
        sb_view dense[] = {alone[0], alone[1]};
        dense[0].strides[0] = dense[1].strides[0] = (ptrdiff_t)n;
        if (!test_queue()) check_copies(q, &dense[0], &dense[1], wanted);
        check_copies(q, &rows[0], &rows[1], wanted);
        check_copies(q, &columns[0], &columns[1], wanted);
    }
    free(columns[0].data), free(columns[1].data);
}
