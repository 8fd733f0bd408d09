/* The sums of a variance or a norm along one run. A block is read once, in a frame that was made
 * for the range of the block before, and a second time only if its own range needs another. */
#include "cpu/kernels/blocks.h"
#include "cpu/kernels/moments.h"

enum {
    CHAINS = 4,
    STRIDE = CHAINS * LANES,
    LONG_BLOCK = 4 * SUM_BLOCK, /* hides the wait between one block and the next */
    SAMPLE = 16                 /* terms that stand for the block before the first */
};

static range range_of(const void *x, bool f32, size_t n) {
    range r = range_empty();
    for (size_t i = 0; i < n; i += LANES)
        r = range_add(r, run_load(x, f32, i, n, __builtin_nan("")));
    return range_total(r);
}

/* Takes in the range of a stride. Pairs are joined first, which is wrong only beside a NaN. */
INLINE range range_add_stride(range r, const double *x, bool skips) {
    UNROLLED (size_t i = 0; i < STRIDE; i += (size_t)2 * LANES) {
        vd a = vd_load(x + i), b = vd_load(x + i + LANES);
        r = skips ? range_add(range_add(r, a), b)
                  : (range){vd_lower(r.low, vd_lower(a, b)), vd_raise(r.high, vd_raise(a, b))};
    }
    return r;
}

/* A rough sum is of floats. */
INLINE void sum_block(block_sums *out, const void *x, size_t n, band_frame f, bool floats,
                      bool centred, bool rough, bool skips) {
    const bool f32 = rough || floats;
    const int chains = rough ? CHAINS : 2;
    const vd one = vd_hidden_one();
    band b[CHAINS];
    UNROLLED (int c = 0; c < chains; c++)
        b[c] = band_start_as(f, rough);
    range r = range_empty();
    vf low = __builtin_inff() - ZEROS(vf), high = -low;
    vu present = vu_set(0);
    size_t i = 0;
    for (; i + STRIDE <= n; i += STRIDE) {
        const void *at = float_at(x, f32, (ptrdiff_t)i);
        prefetch_run(at, STRIDE * (f32 ? sizeof(float) : sizeof(double)));
        if (!f32) r = range_add_stride(r, at, skips);
        UNROLLED (size_t k = 0; f32 && k < STRIDE; k += FLOAT_LANES) {
            vf terms = vf_load((const float *)at + k);
            low = vf_lower(low, terms), high = vf_raise(high, terms);
        }
        vu in_stride = vu_set(0);
        UNROLLED (size_t c = 0; c < CHAINS; c++) {
            vd term = run_load(at, f32, c * LANES, STRIDE, 0);
            /* The scale of floats is 1, unless they are all 0 or the result is not finite. */
            vd d = rough && !centred ? term : band_deviation(f, term);
            if (skips) {
                const presence p = vd_presence(NAN_GAPS, 0, term);
                in_stride = tally_present(p, false, in_stride);
                d = vd_if_present(p, d, vd_set(0));
            }
            b[c % chains] = band_add_as(b[c % chains], d, one, centred, rough);
        }
        present += in_stride;
        /* One flag serves both chains, and saves a register. */
        b[0].left |= b[1].left, b[1].left = vu_set(0);
    }
    for (; i < n; i += LANES) {
        vd term = run_load(x, f32, i, n, __builtin_nan(""));
        /* Past the end, the two fills differ. */
        vu there =
            skips ? ~vd_is_nan(term) : MASK(vd_bits(run_load(x, f32, i, n, 0)) == vd_bits(term));
        r = range_add(r, term);
        present -= there;
        b[0] = band_add_as(b[0], vd_select(there, band_deviation(f, term), vd_set(0)), one, centred,
                           rough);
    }
    band all = band_stop_as(b[0], f, rough);
    UNROLLED (int c = 1; c < chains; c++)
        all = band_join(all, band_stop_as(b[c], f, rough));
    if (f32) r = range_join(r, (range){vf_low(low), vf_low(high)});
    if (f32) r = range_join(r, (range){vf_high(low), vf_high(high)});
    EACH_SWAP (d)
        present += vu_swap(present, d);
    *out = (block_sums){band_total(all), range_total(r),
                        vd_set((double)(skips ? LANE(present, 0) : n))};
}

/* Sets `guess` to the block's range. Returns whether it has added the block, as it does if `guess`
 * was that already. */
static bool try_block(moments *m, const void *x, size_t n, range *guess, moments_way way) {
    const double room = room_for(n);
    band_frame f;
    ISA(sb_block_open)(m, guess, room, way.centred, &f);
    block_sums b;
    if (way.f32 && !way.rough) {
        /* This is rare enough for norms to share the loop. */
        WITH_SKIPS(sum_block, way, true, false, &b, x, n, f, true);
    } else {
        WITH_WAY(sum_block, way, &b, x, n, f, false);
    }
    *guess = b.range;
    /* Along a chain, in the last vectors, between chains and between lanes. */
    size_t depth = n / LANES / (way.rough ? CHAINS : 2) + (size_t)2 * CHAINS + 5;
    return ISA(sb_block_close)(m, &b, &f, room, (double)depth, way);
}

void ISA(sb_moments_add_run)(moments *m, const void *x, size_t length, moments_way way) {
    range guess = range_of(x, way.f32, min_size(length, SAMPLE));
    for (size_t i = 0, n; i < length; i += n) {
        const void *block = float_at(x, way.f32, (ptrdiff_t)i);
        n = block_length(block, length - i, way.f32, false);
        n = min_size(length - i, n + LONG_BLOCK - SUM_BLOCK);
        while (!try_block(m, block, n, &guess, way))
            continue;
    }
}
