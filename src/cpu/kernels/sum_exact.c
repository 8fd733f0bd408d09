/* Adds runs of floats and doubles, or their products, to an accumulator, exactly and in one pass.
 * A block of ordinary range is summed by blocks.h and deposited once; any other goes to bins.h. */

#include "cpu/kernels/bins.h"
#include "cpu/kernels/blocks.h"
#include "cpu/kernels/triple.h"

enum {
    WORTH_BINS = 512,  /* fewer terms than this do not repay clearing and emptying the bins */
    PART = 32 * LANES, /* of a block that is tried again in pieces */
    MOST_TRIPLES = 4,
    LONGEST_PAUSE = 63
};

typedef struct {
    sb_acc *acc;
    split_scale scale;
    int pause, next_pause; /* blocks that go straight to the bins, after several have had to */
    int triples;           /* parts that have needed them */
    size_t parts_until;
    bool bins_open;
    size_t unswept;
    exponent_bins bins;
} adder;

INLINE void deposit_piece(sb_acc *acc, piece p, size_t terms) {
    acc->count += terms;
    if (f64_bits(p.hi) == F64_SIGN && p.lo == 0) acc->minus_zeros += terms;
    digits_deposit_f64(acc, p.hi);
    digits_deposit_f64(acc, p.lo);
}

static bool add_narrow_sum(adder *a, staged block, size_t n) {
    piece p;
    bool exact = (n <= SHORT_RUN && block_presum_f64(block.x, n, &p)) ||
                 (ISA(sb_block_sum)(block.x, n, true, &a->scale, &p) && p.error == 0 &&
                  __builtin_isfinite(p.hi));
    if (!exact) return false;
    deposit_piece(a->acc, p, block.terms);
    return true;
}

static bool add_narrow_dot(adder *a, staged block, size_t n) {
    piece p[2];
    if (!ISA(sb_block_dot_exact)(block.x, block.y, n, &a->scale, p)) return false;
    deposit_piece(a->acc, p[0], block.terms);
    deposit_piece(a->acc, p[1], 0);
    return true;
}

INLINE bool add_narrow(adder *a, staged block, size_t n) {
    return block.y ? add_narrow_dot(a, block, n) : add_narrow_sum(a, block, n);
}

/* A few terms far from the rest still fit in three doubles a lane. */
static NOINLINE bool add_in_triples(sb_acc *acc, staged block, size_t n) {
    triple s = triple_empty();
    triple_add_run(&s, block.x, block.y, 0, n, vd_set(1), false, false);
    if (vu_any(vd_bits(s.error))) return false;
    acc->count += block.terms;
    for (int k = 0; k < 3; k++) {
        for (int lane = 0; lane < LANES; lane++)
            digits_deposit_f64(acc, LANE(s.level[k], lane));
    }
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

/* Whether the block has terms that are not finite, beside which the others do not matter. */
static bool add_specials(sb_acc *acc, staged block, size_t n) {
    double special = ISA(sb_block_specials)(block.x, block.y, n);
    acc->specials |= special_flag(number_of(SB_F64, f64_bits(special)));
    return special != 0;
}

/* The bins are used only after a term that is not -0, so they need not count those. */
static void add_wide(adder *a, staged block, size_t n) {
    if (!a->bins_open) memset(&a->bins, 0, sizeof a->bins);
    a->bins_open = true;
    if (block.y && (a->unswept += n) > PRODUCTS_PER_SWEEP) {
        bins_sweep_products(&a->bins, a->acc, SWEEP_BIT);
        a->unswept = n;
    }
    a->acc->count += block.terms;
    bool finite = block.y ? bins_add_products(&a->bins, block.x, block.y, n)
                          : bins_add(&a->bins, a->acc, block.x, n);
    if (!finite) add_specials(a->acc, block, n);
}

/* For a block that add_narrow has refused, which with those after it has `left` terms. */
static void add_awkward(adder *a, staged block, size_t n, size_t left) {
    if (n <= PART && a->triples < MOST_TRIPLES && add_in_triples(a->acc, block, n)) {
        a->triples++;
        return;
    }
    a->parts_until = 0, a->triples = MOST_TRIPLES;
    if (add_specials(a->acc, block, n)) {
        a->acc->count += block.terms;
    } else if (left < WORTH_BINS && !a->bins_open) {
        add_one_by_one(a->acc, block, n);
    } else {
        add_wide(a, block, n);
        a->pause = a->next_pause;
        if (a->next_pause < LONGEST_PAUSE) a->next_pause = 4 * a->next_pause + 3;
    }
}

static void add_floats(sb_acc *acc, const void *x, const void *y, size_t length, bool f32,
                       bool skip_nan) {
    _Alignas(64) double room[2][STAGE];
    adder a;
    a.acc = acc;
    a.scale = (split_scale){0};
    a.pause = a.next_pause = a.triples = 0;
    a.bins_open = false;
    a.unswept = a.parts_until = 0;
    for (size_t i = 0, n; i < length; i += n) {
        const void *xi = float_at(x, f32, (ptrdiff_t)i), *yi = partner_at(y, f32, (ptrdiff_t)i);
        n = i < a.parts_until ? min_size(PART, a.parts_until - i)
                              : block_length(xi, length - i, f32, skip_nan);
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
        } else if (add_narrow(&a, block, n)) {
            a.next_pause = 0;
        } else if (n > PART && !a.bins_open && a.triples < MOST_TRIPLES) {
            /* Perhaps one term is to blame, and the bins need not be opened for it. */
            a.parts_until = i + n;
            n = 0;
        } else {
            add_awkward(&a, block, n, length - i);
        }
    }
    if (a.bins_open) y && !f32 ? bins_sweep_products(&a.bins, acc, 0) : bins_close(&a.bins, acc);
}

void ISA(sb_exact_add_f32)(sb_acc *acc, const void *x, const void *y, size_t n, bool skip_nan) {
    add_floats(acc, x, y, n, true, skip_nan);
}

void ISA(sb_exact_add_f64)(sb_acc *acc, const void *x, const void *y, size_t n, bool skip_nan) {
    add_floats(acc, x, y, n, false, skip_nan);
}
