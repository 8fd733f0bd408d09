/* Prefix sums along contiguous floats or doubles, a block at a time.
 *
 * Let the sizes of a block's terms, and of the carry's hi and lo, add up to less than 2^k. Each of
 * them is cut into a multiple of u = 2^(k - 51), a multiple of g = 2^-42 u that is at most u / 2,
 * and a residue of at most g / 2. Any sum of the first parts is below 2^53 u, and any sum of the
 * second below 2^9 u = 2^53 g / 4, so both are exact in any order. A prefix is then H + L + t,
 * where t is the residues and the carry's rest.
 *
 * 1. Usually t is 0, and adding L to H is the one rounding. Or t is only the carry's rest, which is
 *    below g, and no prefix is below 2^54 g. Then ties are multiples of g, so g / 2 of the same
 * sign can stand for t, and L has room for it.
 * 2. Otherwise the prefix is decided if H + (L - e) and H + (L + e) round alike, for an e that
 *    bounds t and the rounding of those inner sums, which is at most g / 4 + 2^-53 e.
 * 3. That leaves ties. If only the carry makes t, and it is folded, t is the same throughout and
 *    below g. Say 0 < t < g. A tie can lie strictly between H + L and H + L + g only where results
 *    are g apart or closer, and there H + L + g / 4 and H + L + 3 g / 4 round differently, unless
 *    both overflow. So if those two round alike, so does the prefix.
 * 4. Any other block goes term by term through the carry's rest. */
#include "arith/estimate.h"
#include "cpu/kernels/results.h"
#include "cpu/kernels/scan.h"

#include <math.h>

enum {
    SCAN_BLOCK = 512,
    SHORT_BLOCK = 16, /* terms that go sooner one by one than through a check */
    FINER_GRIDS = 2,
    WORTH_DIGITS = 256, /* residues that repay an accumulator of their own */
    LONGEST_PAUSE = 15,
    LEAST_K = -981 /* where g is the least double */
};
#define LARGEST_SIZE 0x1p1020

/* An exclusive block starts with a zero, so it has one term more than it has prefixes. */
typedef struct {
    _Alignas(64) double term[SCAN_BLOCK + 3 * LANES];
    size_t terms, prefixes;
    double size;
    const void *x;
    void *out;
    sb_scan_mode mode;
    int pause, next_pause;
} block;

INLINE vd stage_vector(double *to, const void *from, size_t i, size_t n, bool f32, bool skip_nan) {
    vd x = run_load(from, f32, i, n, 0);
    if (skip_nan) x = vd_select(vd_is_nan(x), vd_set(0), x);
    vd_store(to + i, x);
    return vd_abs(x);
}

INLINE void stage(block *b, size_t n, bool f32, bool skip_nan) {
    const void *from = b->x;
    double *to = b->term + b->mode.exclusive;
    vd even = vd_set(0), odd = even;
    size_t i = 0;
    b->term[0] = 0;
    for (; i + (size_t)2 * LANES <= n; i += (size_t)2 * LANES) {
        even += stage_vector(to, from, i, SIZE_MAX, f32, skip_nan);
        odd += stage_vector(to, from, i + LANES, SIZE_MAX, f32, skip_nan);
    }
    for (; i < n; i += LANES)
        even += stage_vector(to, from, i, n, f32, skip_nan);
    vd_store(to + i, vd_set(0));
    b->size = LANE(vd_total(even + odd), 0);
    b->prefixes = n;
    b->terms = n + b->mode.exclusive;
}

/* Adding `coarse` rounds to a multiple of u, and adding `fine` to one of g. */
typedef struct {
    double coarse, fine, g;
    double one; /* see vd_hidden_one */
} grid;

INLINE double size_with(const block *b, const sb_carry *c) {
    return b->size + fabs(c->hi) + fabs(c->lo);
}

INLINE grid grid_for(double size) {
    int k = (int)(f64_bits(size) >> 52) - 1022;
    if (k < LEAST_K) k = LEAST_K;
    double coarse = 1.5 * f64_power_of_two(k + 1);
    return (grid){coarse, coarse * 0x1p-42, f64_power_of_two(k - 93), LANE(vd_hidden_one(), 0)};
}

typedef struct {
    vd high, low, below_high; /* the residue is below_high - low */
} parts;

INLINE parts cut(vd x, grid g) {
    const vd one = vd_set(g.one), coarse = vd_set(g.coarse), fine = vd_set(g.fine);
    vd high = vd_mul_add(x + coarse, one, -coarse), below_high = vd_mul_add(high, -one, x);
    return (parts){high, vd_mul_add(vd_mul_add(below_high, one, fine), one, -fine), below_high};
}

INLINE vd residue_of(vd x, grid g) {
    parts p = cut(x, g);
    return p.below_high - p.low;
}

typedef struct {
    slider high, low;
    vu residues, doubts;
} sweep;

/* What t is taken to lie between; without a check, what it is taken to be. */
typedef struct {
    double least, most;
} bounds;

INLINE vd step(sweep *s, vd x, grid g, bounds t, bool checked, bool to_f32) {
    parts p = cut(x, g);
    s->residues |= vd_bits(p.below_high) ^ vd_bits(p.low);
    vd high = slide(&s->high, p.high), low = slide(&s->low, p.low);
    if (!checked) return round_sum(high, low, to_f32);
    vd least = round_sum(high, low + t.least, to_f32), most = round_sum(high, low + t.most, to_f32);
    if (to_f32) least = round_to_float(least), most = round_to_float(most);
    s->doubts |= vd_bits(least) ^ vd_bits(most);
    return most;
}

typedef struct {
    double high, low; /* after the last term */
    bool residues;    /* of the terms */
    bool decided;
} outcome;

INLINE outcome sweep_as(const block *b, const sb_carry *c, grid g, bounds t, bool checked,
                        bool to_f32) {
    parts hi = cut(vd_set(c->hi), g), lo = cut(vd_set(c->lo), g);
    sweep s = {.high.sum = hi.high + lo.high, .low.sum = hi.low + lo.low};
    if (!checked) s.low.sum += t.most;
    const size_t n = b->prefixes, size = b->mode.from_f32 ? 4 : 8, out_size = to_f32 ? 4 : 8;
    const char *x = b->x;
    char *out = b->out;
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        prefetch(x, (ptrdiff_t)((SCAN_BLOCK + i) * size + PREFETCH_DISTANCE / 4));
        prefetch(out, (ptrdiff_t)(i * out_size + PREFETCH_DISTANCE / 2));
        vd sums = step(&s, vd_load(b->term + i), g, t, checked, to_f32);
        results_store(out, i, SIZE_MAX, sums, to_f32);
    }
    if (i < b->terms)
        results_store(out, i, n, step(&s, vd_load(b->term + i), g, t, checked, to_f32), to_f32);
    return (outcome){LANE(s.high.sum, LANES - 1),
                     LANE(s.low.sum, LANES - 1) - (checked ? 0 : t.most), vu_any(s.residues << 1),
                     !vu_any(s.doubts)};
}

static NOINLINE outcome sweep_checked(const block *b, const sb_carry *c, grid g, bounds t) {
    return b->mode.to_f32 ? sweep_as(b, c, g, t, true, true) : sweep_as(b, c, g, t, true, false);
}

INLINE double carry_residue(double x, grid g) {
    return LANE(residue_of(vd_set(x), g), 0);
}

INLINE bool carry_is_on(grid g, const sb_carry *c) {
    return carry_residue(c->hi, g) == 0 && carry_residue(c->lo, g) == 0;
}

INLINE void carry_on(sb_carry *c, outcome o) {
    vpair sum = two_sum(vd_set(o.high), vd_set(o.low));
    c->hi = LANE(sum.hi, 0);
    c->lo = LANE(sum.lo, 0);
}

/* Replaces the terms by their residues. Returns the sum of the sizes of those, and sets the sums of
 * the two other parts. */
static double keep_residues(block *b, grid g, double taken[2]) {
    vd size = vd_set(0), high = size, low = size;
    for (size_t i = 0; i < b->terms; i += LANES) {
        parts p = cut(vd_load(b->term + i), g);
        high += p.high, low += p.low, size += vd_abs(p.below_high - p.low);
        vd_store(b->term + i, p.below_high - p.low);
    }
    taken[0] = LANE(vd_total(high), 0);
    taken[1] = LANE(vd_total(low), 0);
    return LANE(vd_total(size), 0);
}

/* Moves the carry past a block that is decided, with the residues going to its rest. Finer grids
 * add up most of them. */
static NOINLINE void carry_on_with_residues(sb_carry *c, block *b, grid g, outcome o) {
    double sums[2 + 2 * FINER_GRIDS];
    double size = o.residues ? keep_residues(b, g, sums) : 0;
    size_t count = 2;
    sums[0] = carry_residue(c->hi, g);
    sums[1] = carry_residue(c->lo, g);
    if (c->slack == 0) running_clear(&c->rest);
    c->tail = 0;
    c->slack += size + fabs(sums[0]) + fabs(sums[1]);
    for (; size > 0 && count < 2 + 2 * FINER_GRIDS; count += 2)
        size = keep_residues(b, grid_for(size), sums + count);
    ISA(sb_running_add_each)(&c->rest, sums, count);
    if (size > 0) {
        b->terms < WORTH_DIGITS ? ISA(sb_running_add_each)(&c->rest, b->term, b->terms)
                                : sb_carry_add_to_rest(c, b->term, b->terms, false, false);
    }
    carry_on(c, o);
}

INLINE bool try_exact(block *b, sb_carry *c) {
    const double size = size_with(b, c);
    grid g = grid_for(size);
    bounds t = {0, 0};
    if (c->slack != 0) {
        /* No prefix is below 2 |hi| - size, and 2^54 g is at most 2^-38 size. */
        if (c->tail == 0 || fabs(c->tail) >= g.g || 2 * fabs(c->hi) - size < 0x1p-30 * size)
            return false;
        t.most = copysign(g.g / 2, c->tail);
    }
    if (!carry_is_on(g, c)) return false;
    outcome o =
        b->mode.to_f32 ? sweep_as(b, c, g, t, false, true) : sweep_as(b, c, g, t, false, false);
    if (!o.residues) carry_on(c, o);
    return !o.residues;
}

/* Moves the whole units of g from a small rest to the carry, so that the next block may need no
 * check. */
INLINE void trim_rest(sb_carry *c, grid g, outcome o) {
    sb_carry_take(c, 0);
    if (c->slack < g.g || c->slack > 0x1p20 * g.g) return;
    double units = LANE(cut(vd_set(c->tail), g).low, 0);
    sb_carry_take(c, units);
    o.low += units;
    carry_on(c, o);
}

static NOINLINE bool try_inexact(block *b, sb_carry *c) {
    grid g = grid_for(size_with(b, c));
    double e = 2 * c->slack + (double)(b->terms + 3) * g.g;
    outcome o = sweep_checked(b, c, g, (bounds){-e, e});
    if (!o.decided) {
        if (o.residues) return false;
        double tail = sb_carry_fold(c);
        g = grid_for(size_with(b, c));
        /* The first of these that is not 0 is at least twice the others together. */
        double t = carry_residue(c->hi, g) + carry_residue(c->lo, g) + tail;
        double quarter = t == 0 ? 0 : copysign(g.g / 4, t);
        if (t != 0 && (g.g < 0x1p-1072 || (b->mode.to_f32 && g.g > 0x1p100))) return false;
        o = sweep_checked(b, c, g, (bounds){quarter, 3 * quarter});
        if (o.residues || !o.decided) return false;
    }
    bool on_grid = !o.residues && carry_is_on(g, c);
    on_grid ? carry_on(c, o) : carry_on_with_residues(c, b, g, o);
    if (!o.residues && c->slack != 0) trim_rest(c, g, o);
    return true;
}

static bool try_grids(block *b, sb_carry *c) {
    if (UNLIKELY(c->slack > 0x1p-83 * size_with(b, c))) sb_carry_fold(c);
    bool in_range = !(c->seen & SEEN_SPECIAL) && size_with(b, c) + c->slack < LARGEST_SIZE;
    return LIKELY(in_range) && (try_exact(b, c) || (b->terms > SHORT_BLOCK && try_inexact(b, c)));
}

/* After several blocks in a row have defeated the grids, the next few do not try them. */
INLINE void scan_block(block *b, sb_carry *c) {
    if (b->pause > 0) {
        b->pause--;
    } else if (try_grids(b, c)) {
        b->next_pause = 0;
        return;
    } else {
        b->pause = b->next_pause;
        if (b->next_pause < LONGEST_PAUSE) b->next_pause = 2 * b->next_pause + 1;
    }
    ISA(sb_scan_exactly)(c, b->term, b->terms, b->out, b->prefixes, b->mode.to_f32);
}

void ISA(sb_scan_run)(sb_carry *carry, const void *x, void *out, size_t length, sb_scan_mode mode) {
    const size_t out_size = mode.to_f32 ? 4 : 8;
    block b;
    b.mode = mode;
    b.pause = b.next_pause = 0;
    for (size_t i = 0, n; i < length; i += n) {
        b.x = float_at(x, mode.from_f32, (ptrdiff_t)i);
        b.out = (char *)out + i * out_size;
        /* Ending on a cache line keeps later stores from straddling two. */
        n = length - i <= SCAN_BLOCK ? length - i
                                     : SCAN_BLOCK - (uintptr_t)b.out % CACHE_LINE / out_size;
        if (mode.from_f32 && mode.to_f32 &&
            ISA(sb_scan_narrow)(carry, b.x, b.out, n, mode.exclusive))
            continue;
        if (mode.skip_nan) {
            mode.from_f32 ? stage(&b, n, true, true) : stage(&b, n, false, true);
        } else {
            mode.from_f32 ? stage(&b, n, true, false) : stage(&b, n, false, false);
        }
        scan_block(&b, carry);
    }
}
