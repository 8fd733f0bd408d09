/* Adds runs of floats and doubles, or their products, to an accumulator, exactly and in one pass.
 * A block of ordinary range is summed by blocks.h and deposited once. A wider one is cut into
 * levels, and the widest go to bins.h. */

#include "cpu/kernels/bins.h"
#include "cpu/kernels/blocks.h"

enum {
    WORTH_COARSE_BINS = 48, /* fewer terms than these do not repay clearing and emptying the bins */
    WORTH_SUM_BINS = 3000,
    WORTH_PRODUCT_BINS = 512,
    LONGEST_PAUSE = 63
};

typedef struct {
    sb_acc *acc;
    split_scale scale;
    int pause, next_pause; /* blocks that go straight to add_wide, after several have had to */
    unsigned sifted;       /* blocks in a row that had a few products far below the rest */
    bool has_zeros;        /* among products of floats */
    bool bins_open;
    size_t unswept;
    _Alignas(64) double room[2][STAGE];
    union {
        exponent_bins bins;
        _Alignas(64) double levels[2][STAGE]; /* until the bins are open */
    };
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

static bool add_narrow_dot(adder *a, staged block, size_t n, bool sifted) {
    piece p[2];
    if (!ISA(sb_block_dot_exact)(block.x, block.y, n, sifted, &a->scale, p)) return false;
    deposit_piece(a->acc, p[0], block.terms);
    deposit_piece(a->acc, p[1], 0);
    return true;
}

/* Adds the products that are too small for the scale one by one, and leaves +0 in their places in a
 * copy of x. False, with nothing changed, unless there are a few. */
static NOINLINE bool sift(adder *a, staged *block, size_t n) {
    enum { TERMS_EACH = 24, SPARE = 2 };
    if (!a->scale.known) return false;
    const double *x = block->x, *y = block->y, least = ISA(sb_least_exact_product)(a->scale);
    double *copy = (double *)a->room;
    uint16_t place[SUM_BLOCK / TERMS_EACH + SPARE + 1];
    size_t places = 0;
    for (size_t i = 0; i < n; i += LANES) {
        const vd u = run_load(x, false, i, n, 0), v = run_load(y, false, i, n, 0);
        vd_store(copy + i, u);
        place[places] = (uint16_t)i;
        places += vu_any(MASK(vd_abs(u * v) < least) & MASK(u != 0) & MASK(v != 0));
        if (places > n / TERMS_EACH + SPARE) return false;
    }
    for (size_t k = 0; k < places; k++) {
        for (size_t i = place[k]; i < min_size(place[k] + (size_t)LANES, n); i++) {
            if (!(__builtin_fabs(copy[i] * y[i]) < least)) continue;
            number u = number_of(SB_F64, f64_bits(copy[i])), v = number_of(SB_F64, f64_bits(y[i]));
            digits_deposit_wide(a->acc, u.negative != v.negative,
                                wide_mul(u.significand, v.significand), u.exponent + v.exponent);
            copy[i] = __builtin_copysign(0, y[i]);
        }
    }
    block->x = copy;
    return places > 0;
}

/* Whether the first few elements already show that it is not narrow. */
INLINE bool looks_wide(const void *x, bool f32, size_t n) {
    if (n < (size_t)2 * LANES) return false;
    const vd a = vd_abs(run_load(x, f32, 0, n, 0)), b = vd_abs(run_load(x, f32, LANES, n, 0));
    return vu_any(MASK(a != 0) & MASK(a * 0x1p60 < b));
}

/* Whether its first product shows as much. */
INLINE bool looks_tiny(staged block) {
    return __builtin_fabs(block.x[0] * block.y[0]) < 0x1p-1000 && block.x[0] != 0 &&
           block.y[0] != 0;
}

static bool add_narrow(adder *a, staged *block, size_t n) {
    if (!block->y) return !looks_wide(block->x, false, n) && add_narrow_sum(a, *block, n);
    if (looks_tiny(*block)) return false;
    const unsigned before = a->sifted;
    bool sifted = before >= 2 && sift(a, block, n), done = add_narrow_dot(a, *block, n, sifted);
    if (!done) done = (sifted = sift(a, block, n)) && add_narrow_dot(a, *block, n, true);
    a->sifted = sifted ? before + (before < 2) : 0;
    return done;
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

static void add_to_bins(adder *a, staged block, size_t n) {
    if (!a->bins_open) memset(&a->bins, 0, sizeof a->bins);
    a->bins_open = true;
    a->acc->count += block.terms;
    if (block.y && (a->unswept += n) > PRODUCTS_PER_SWEEP) {
        bins_sweep_products(&a->bins, a->acc, SWEEP_BIT);
        a->unswept = n;
    }
    bool finite = block.y ? bins_add_products(&a->bins, block.x, block.y, n)
                          : bins_add(&a->bins, a->acc, block.x, n);
    if (!finite) add_specials(a->acc, block, n);
}

static NOINLINE void add_to_coarse_bins(sb_acc *acc, staged block, size_t n) {
    acc->count += block.terms;
    for (size_t i = 0; i < n; i += COARSE_TERMS)
        coarse_bins_add(acc, block.x + i, min_size(COARSE_TERMS, n - i));
}

/* For a block that with those after it has `left` terms. Some term so far is not -0, so those need
 * no counting. */
static void add_wide(adder *a, staged block, size_t n, size_t left) {
    if ((!a->bins_open &&
         ISA(sb_block_levels)(a->acc, a->levels, block.x, block.y, n, a->next_pause == 0)) ||
        add_specials(a->acc, block, n)) {
        a->acc->count += block.terms;
    } else if (a->bins_open || left >= (block.y ? WORTH_PRODUCT_BINS : WORTH_SUM_BINS)) {
        add_to_bins(a, block, n);
    } else if (!block.y && n >= WORTH_COARSE_BINS) {
        add_to_coarse_bins(a->acc, block, n);
    } else {
        add_one_by_one(a->acc, block, n);
    }
}

static void add_floats(sb_acc *acc, const void *x, const void *y, size_t length, bool f32,
                       bool skip_nan) {
    adder a;
    a.acc = acc;
    a.scale = (split_scale){0};
    a.pause = a.next_pause = 0;
    a.has_zeros = a.bins_open = false;
    a.unswept = a.sifted = 0;
    for (size_t i = 0, n; i < length; i += n) {
        const void *xi = float_at(x, f32, (ptrdiff_t)i), *yi = partner_at(y, f32, (ptrdiff_t)i);
        n = block_length(xi, length - i, f32, skip_nan);
        piece p;
        if (f32 && a.pause == 0 && !looks_wide(xi, true, n) &&
            (y ? ISA(sb_block_presum_dot_f32)(xi, yi, n, &a.has_zeros, &p)
               : block_presum_f32(xi, n, &p))) {
            deposit_piece(acc, p, n);
            a.next_pause = 0;
            continue;
        }
        staged block = ISA(sb_block_stage)(a.room, xi, yi, n, f32, skip_nan);
        if (a.pause > 0) {
            a.pause--;
            a.bins_open ? add_to_bins(&a, block, n) : add_wide(&a, block, n, length - i);
        } else if (add_narrow(&a, &block, n)) {
            a.next_pause = 0;
        } else {
            add_wide(&a, block, n, length - i);
            a.pause = a.next_pause;
            if (a.next_pause < LONGEST_PAUSE) a.next_pause = 4 * a.next_pause + 3;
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
