/* Adds runs of floats and doubles, or their products, to an accumulator, exactly and in one pass.
 * A block of ordinary range is summed by blocks.h and deposited once; any other goes to bins.h. */
#include "arith/exact_ops.h"
#include "cpu/kernels/bins.h"
#include "cpu/kernels/blocks.h"

enum {
    WORTH_BINS = 512, /* fewer terms than this do not repay clearing and emptying the bins */
    LONGEST_PAUSE = 63
};

typedef struct {
    sb_acc *acc;
    split_scale scale, low_scale;
    int pause, next_pause; /* blocks that go straight to the bins, after several have had to */
    bool bins_open;
    exponent_bins bins;
} adder;

INLINE bool exact_block(const double *x, size_t n, split_scale *scale, piece *p) {
    if (n <= SHORT_RUN && block_presum_f64(x, n, p)) return true;
    return ISA(sb_block_sum)(x, n, true, scale, p) && p->error == 0 && __builtin_isfinite(p->hi);
}

INLINE void deposit_piece(sb_acc *acc, piece p, size_t terms) {
    acc->count += terms;
    if (f64_bits(p.hi) == F64_SIGN && p.lo == 0) acc->minus_zeros += terms;
    digits_deposit_f64(acc, p.hi);
    digits_deposit_f64(acc, p.lo);
}

static bool add_narrow_sum(adder *a, staged block, size_t n) {
    piece p;
    if (!exact_block(block.x, n, &a->scale, &p)) return false;
    deposit_piece(a->acc, p, block.terms);
    return true;
}

/* The rounded products and their errors are two blocks of doubles. */
static NOINLINE bool add_narrow_dot(adder *a, staged block, size_t n) {
    _Alignas(64) double hi[STAGE], lo[STAGE];
    vu tiny = vu_set(0);
    for (size_t i = 0; i < n; i += LANES) {
        vd x = run_load(block.x, false, i, n, 0), y = run_load(block.y, false, i, n, 0);
        vpair product = two_product(x, y);
        tiny |= product_is_tiny(x, y, product.hi);
        vd_store(hi + i, product.hi);
        vd_store(lo + i, product.lo);
    }
    piece high, low;
    if (vu_any(tiny) || !exact_block(hi, n, &a->scale, &high) ||
        !exact_block(lo, n, &a->low_scale, &low)) {
        return false;
    }
    deposit_piece(a->acc, high, block.terms);
    deposit_piece(a->acc, low, 0);
    return true;
}

static void add_one_by_one(sb_acc *acc, staged block, size_t n) {
    for (size_t i = 0; i < n; i++) {
        number x = number_of(SB_F64, f64_bits(block.x[i]));
        block.y ? digits_add_product(acc, x, number_of(SB_F64, f64_bits(block.y[i])))
                : digits_add(acc, x);
    }
    acc->count -= n - block.terms;
    acc->minus_zeros -= n - block.terms;
}

/* The bins are used only after a term that is not -0, so they need not count those. */
static void add_wide(adder *a, staged block, size_t n) {
    if (!a->bins_open) memset(&a->bins, 0, sizeof a->bins);
    a->bins_open = true;
    a->acc->count += block.terms;
    bool finite = block.y ? bins_add_products(&a->bins, a->acc, block.x, block.y, n)
                          : bins_add(&a->bins, a->acc, block.x, n);
    if (finite) return;
    double special = ISA(sb_block_specials)(block.x, block.y, n);
    a->acc->specials |= special_flag(__builtin_isnan(special), special < 0);
}

static void add_floats(sb_acc *acc, const void *x, const void *y, size_t length, bool f32,
                       bool skip_nan) {
    _Alignas(64) double room[2][STAGE];
    adder a;
    a.acc = acc;
    a.scale = a.low_scale = (split_scale){0};
    a.pause = a.next_pause = 0;
    a.bins_open = false;
    size_t most = f32 || y || skip_nan ? STAGE : BLOCK;
    for (size_t i = 0; i < length; i += most) {
        size_t n = min_size(most, length - i);
        const void *xi = float_at(x, f32, (ptrdiff_t)i), *yi = float_at(y, f32, (ptrdiff_t)i);
        piece p;
        if (f32 && !y && a.pause == 0 && block_presum_f32(xi, n, &p)) {
            deposit_piece(acc, p, n);
            a.next_pause = 0;
            continue;
        }
        staged block = ISA(sb_block_stage)(room, xi, yi, n, f32, skip_nan);
        if (a.pause > 0) {
            a.pause--;
            add_wide(&a, block, n);
        } else if ((block.y ? add_narrow_dot : add_narrow_sum)(&a, block, n)) {
            a.next_pause = 0;
        } else if (length - i < WORTH_BINS && !a.bins_open) {
            add_one_by_one(acc, block, n);
        } else {
            add_wide(&a, block, n);
            a.pause = a.next_pause;
            if (a.next_pause < LONGEST_PAUSE) a.next_pause = 4 * a.next_pause + 3;
        }
    }
    if (a.bins_open) y && !f32 ? bins_close_products(&a.bins, acc) : bins_close(&a.bins, acc);
}

void ISA(sb_exact_add_f32)(sb_acc *acc, const void *x, const void *y, size_t n, bool skip_nan) {
    add_floats(acc, x, y, n, true, skip_nan);
}

void ISA(sb_exact_add_f64)(sb_acc *acc, const void *x, const void *y, size_t n, bool skip_nan) {
    add_floats(acc, x, y, n, false, skip_nan);
}
