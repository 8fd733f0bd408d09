/* What each kind of the sweep's data means for each operation. */
#include "inputs.h"
#include "job.h"
#include "prefixes.h"

#include <math.h>
#include <string.h>

typedef enum {
    ORDINARY,
    CANCELLING,
    TIED,
    WIDE_RANGE,
    SUBNORMAL,
    NAN_LADEN,
    MASKED,
    NANS_SKIPPED
} sweep_kind;

static void put(const job *j, void *x, size_t i, double value) {
    if (j->type == SB_F32) ((float *)x)[i] = (float)value;
    if (j->type == SB_F64) ((double *)x)[i] = value;
}

/* Tied operands have few bits, and cancelling ones lie where a function changes its method, which
 * is near its zeros among other places. */
static void fill_operands(const job *j, sweep_kind kind, void *const to[3], size_t n) {
    static const input_kind inputs[NAN_LADEN + 1] = {
        [CANCELLING] = INPUT_SPLITS, [TIED] = INPUT_FEW_BITS, [WIDE_RANGE] = INPUT_ANY_BITS};
    for (size_t i = 0; i < n; i++) {
        operands o = draw_operands(j->op, j->type, inputs[kind]);
        put(j, to[0], i, o.x), put(j, to[1], i, o.y), put(j, to[2], i, o.z);
    }
    if (kind == SUBNORMAL) data_fill(to[0], j->type, n, DATA_subnormal);
}

static data_kind terms_for(const job *j, sweep_kind kind) {
    const int op = j->family == REDUCE ? j->op : SB_SUM;
    switch (kind) {
    case CANCELLING: return op == SB_VAR || op == SB_STD ? DATA_offset : DATA_cancelling;
    case TIED:
        return op == SB_VAR                                    ? DATA_tied_var
               : op == SB_STD                                  ? DATA_tied_std
               : op == SB_SUM || op == SB_DOT || op == SB_MEAN ? DATA_tie
                                                               : DATA_few_bits;
    case WIDE_RANGE: return DATA_full_range;
    case SUBNORMAL: return DATA_subnormal;
    default:
        return op == SB_PROD ? (j->type < SB_F32 ? DATA_full_range : DATA_near_one) : DATA_ordinary;
    }
}

static void fill_terms(const job *j, sweep_kind kind, void *x, void *y, size_t n) {
    data_fill(x, j->type, n, terms_for(j, kind));
    if (j->family == CUMSUM && (kind == CANCELLING || kind == TIED))
        prefix_fill(x, j->type, n, kind == TIED ? PREFIX_ties : PREFIX_zero_sums);
    /* all and any would stop early on anything else. */
    if (j->family == REDUCE && (j->op == SB_ALL || j->op == SB_ANY))
        memset(x, j->op == SB_ALL ? 0x3f : 0, n * sb_type_size(j->type));
    if (inputs(j) == 1) return;
    if (kind == CANCELLING || kind == TIED) {
        data_fill_partner(y, x, j->type, n);
    } else {
        data_fill(y, j->type, n, DATA_ordinary);
    }
}

/* Fills `lines` dense lines of n elements in each operand, each line on its own. */
void fill_lines(const job *j, sweep_kind kind, size_t lines, size_t n, char *x, char *y, char *z) {
    random_seed(n + kind);
    for (size_t line = 0; line < lines; line++) {
        size_t at = line * n * sb_type_size(j->type);
        if (j->family == MAP) {
            fill_operands(j, kind, (void *const[]){x + at, y + at, z + at}, n);
        } else {
            fill_terms(j, kind, x + at, y + at, n);
        }
        for (size_t i = 0; kind == NANS_SKIPPED && i < n; i++) {
            if (i > 0 && random_below(10) == 0) put(j, x + at, i, NAN);
        }
        for (size_t i = 0; kind == NAN_LADEN && i < n; i++) {
            if (i == n / 2 || random_below(10) == 0) put(j, x + at, i, NAN);
        }
    }
}
