/* The sums of a variance or a norm along one run. A block is read once, in a frame that was made
 * for the range of the block before, and a second time only if its own range needs another. */
#include "cpu/kernels/blocks.h"
#include "cpu/kernels/moments.h"

enum {
    CHAINS = 4,
    STRIDE = CHAINS * LANES,
    LONG_BLOCK = 4 * SUM_BLOCK, /* hides the wait between one block and the next */
    SAMPLE = 16,                /* terms that stand for the block before the first */
    HEADROOM = 4                /* how much further than those a block may reach */
};

typedef struct {
    vd low, high;
} range;

INLINE range range_add(range r, vd x) {
    return (range){vd_lower(r.low, x), vd_raise(r.high, x)};
}

INLINE range range_join(range a, range b) {
    return (range){vd_min(a.low, b.low), vd_max(a.high, b.high)};
}

INLINE range range_total(range r) {
    EACH_SWAP (d)
        r = range_join(r, (range){vd_swap(r.low, d), vd_swap(r.high, d)});
    return r;
}

static range range_of(const void *x, bool f32, size_t n) {
    range r = {VD_INFINITY, -VD_INFINITY};
    for (size_t i = 0; i < n; i += LANES)
        r = range_add(r, run_load(x, f32, i, n, __builtin_nan("")));
    return range_total(r);
}

INLINE band band_total(band b) {
    EACH_SWAP (d) {
        b = band_join(b, (band){{vd_swap(b.sum.hi, d), vd_swap(b.sum.lo, d)},
                                {vd_swap(b.squares.hi, d), vd_swap(b.squares.lo, d)},
                                vu_swap(b.left, d)});
    }
    return b;
}

typedef struct {
    band sums;
    range range;
    vd count;
} block_sums;

/* Takes in the range of a stride. Pairs are joined first, which is wrong only beside a NaN. */
INLINE range range_add_stride(range r, const double *x, bool skips) {
    UNROLLED (size_t i = 0; i < STRIDE; i += (size_t)2 * LANES) {
        vd a = vd_load(x + i), b = vd_load(x + i + LANES);
        r = skips ? range_add(range_add(r, a), b)
                  : (range){vd_lower(r.low, vd_lower(a, b)), vd_raise(r.high, vd_raise(a, b))};
    }
    return r;
}

/* Floats if `rough`, and otherwise doubles. */
INLINE void sum_block(block_sums *out, const void *x, size_t n, band_frame f, bool centred,
                      bool rough, bool skips) {
    const int chains = rough ? CHAINS : 2;
    const vd one = vd_hidden_one();
    band b[CHAINS];
    UNROLLED (int c = 0; c < chains; c++)
        b[c] = band_start_as(f, rough);
    range r = {VD_INFINITY, -VD_INFINITY};
    vf low = __builtin_inff() - ZEROS(vf), high = -low;
    vu present = vu_set(0);
    size_t i = 0;
    for (; i + STRIDE <= n; i += STRIDE) {
        const void *at = float_at(x, rough, (ptrdiff_t)i);
        prefetch_run(at, STRIDE * (rough ? sizeof(float) : sizeof(double)));
        if (!rough) r = range_add_stride(r, at, skips);
        UNROLLED (size_t k = 0; rough && k < STRIDE; k += FLOAT_LANES) {
            vf terms = vf_load((const float *)at + k);
            low = vf_lower(low, terms), high = vf_raise(high, terms);
        }
        UNROLLED (size_t c = 0; c < CHAINS; c++) {
            vd term = run_load(at, rough, c * LANES, STRIDE, 0);
            /* The scale of floats is 1, unless they are all 0 or the result is not finite. */
            vd d = rough && !centred ? term : band_deviation(f, term);
            if (skips) present -= ~vd_is_nan(term), d = vd_select(vd_is_nan(term), vd_set(0), d);
            b[c % chains] = band_add_as(b[c % chains], d, one, centred, rough);
        }
        /* One flag serves both chains, and saves a register. */
        b[0].left |= b[1].left, b[1].left = vu_set(0);
    }
    for (; i < n; i += LANES) {
        vd term = run_load(x, rough, i, n, __builtin_nan(""));
        /* Past the end, the two fills differ. */
        vu there =
            skips ? ~vd_is_nan(term) : MASK(vd_bits(run_load(x, rough, i, n, 0)) == vd_bits(term));
        r = range_add(r, term);
        present -= there;
        b[0] = band_add_as(b[0], vd_select(there, band_deviation(f, term), vd_set(0)), one, centred,
                           rough);
    }
    band all = band_stop_as(b[0], f, rough);
    UNROLLED (int c = 1; c < chains; c++)
        all = band_join(all, band_stop_as(b[c], f, rough));
    if (rough) r = range_join(r, (range){vf_low(low), vf_low(high)});
    if (rough) r = range_join(r, (range){vf_high(low), vf_high(high)});
    EACH_SWAP (d)
        present += vu_swap(present, d);
    *out = (block_sums){band_total(all), range_total(r),
                        vd_set((double)(skips ? LANE(present, 0) : n))};
}

/* Sets `guess` to the block's range. Returns whether it has added the block, as it does if `guess`
 * was that already. */
static bool try_block(moments *m, const void *x, size_t n, range *guess, moments_way way) {
    const double room = room_for(n);
    const moments before = moments_widen(*m, guess->low, guess->high, way.centred);
    band_frame f = band_frame_of(before, guess->low, guess->high, room);
    f.sum *= HEADROOM, f.squares *= HEADROOM * HEADROOM;
    block_sums b;
    WITH_WAY(sum_block, way, &b, x, n, f);
    *guess = b.range;

    *m = moments_widen(before, b.range.low, b.range.high, way.centred);
    band_frame needed = band_frame_of(*m, b.range.low, b.range.high, room);
    if (vu_any(MASK(needed.scale != f.scale) | MASK(needed.shift != f.shift) |
               MASK(needed.sum > f.sum)))
        return false;
    /* Along a chain, in the last vectors, between chains and between lanes. */
    size_t depth = n / LANES / (way.rough ? CHAINS : 2) + (size_t)2 * CHAINS + 5;
    *m = band_close_as(*m, b.sums, way.rough ? needed : f, b.count, room, (double)depth,
                       way.centred, way.rough);
    return true;
}

void ISA(sb_moments_add_run)(moments *m, const void *x, size_t length, moments_way way) {
    _Alignas(64) double room[2][STAGE];
    const bool widened = way.f32 && !way.rough;
    range guess = range_of(x, way.f32, min_size(length, SAMPLE));
    for (size_t i = 0, n; i < length; i += n) {
        const void *block = float_at(x, way.f32, (ptrdiff_t)i);
        n = block_length(block, length - i, way.f32, false);
        if (!widened) n = min_size(length - i, n + LONG_BLOCK - SUM_BLOCK);
        if (widened) block = ISA(sb_block_stage)(room, block, NULL, n, true, false).x;
        while (!try_block(m, block, n, &guess, way))
            continue;
    }
}
