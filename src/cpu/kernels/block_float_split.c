/* Sums of blocks of floats without widening them, by the split of block_split.c.
 *
 * Running sums start at 3 units. While one stays from 2 to 4 units its ulp, u, is 2^-22 units, and
 * what an addition took is exact. What it left is at most u / 2. A float of at most 2^m u is
 * rounded by at most 2^m e, where e = 2^-25 u. So in each lane, a round of 8 terms loses 4 e in
 * what they left, if they are products, and 12 e in adding that up by pairs; and adding up 8 rounds
 * loses at most 21 e for each. Such a leg adds up to little over 8 units, and goes into doubles,
 * where an addition loses e / 8 for each leg in it. There are at most 64 legs, so with one for each
 * and 8 others, that is less than 2 e a round. Underflow loses less than e if the unit is at least
 * 2^-100. That makes 40 e a round. An estimate may be out by twice its error, and in so short a
 * run, adding up errors needs next to none of that factor.
 *
 * The unit is a guess. Nothing depends on that, since the sums are watched. */
#include "cpu/kernels/float_blocks.h"
#include "lanes/floats.h"

enum { CHAINS = 8, ROUND = CHAINS * FLOAT_LANES, LEG = 8 * ROUND, ROUND_ERROR = 21 /* in e */ };
enum { LEAST_UNIT_FIELD = 127 - 100, GREATEST_UNIT_FIELD = 127 + 120 };

typedef struct {
    vf hi[CHAINS], lo;
    vw seen;  /* the OR of how each value of hi differs from the start */
    vu tally; /* of the terms between gaps */
} float_splitter;

/* The exponent field of the largest term of the first round. */
INLINE uint32_t sample_field(const float_block *r, bool dot, gaps kind) {
    vw size = {0};
    UNROLLED (size_t i = 0; i < ROUND; i += FLOAT_LANES) {
        const float_terms t = float_terms_at(r, i, ROUND, dot, kind);
        size = vw_max(size, (vw)vf_abs(dot ? t.x * t.y : t.x));
    }
    return (uint32_t)(LANE(vu_greatest_upper(vu_max_upper((vu)size, (vu)size << 32)), 0) >> 55);
}

/* A round, or as much of one as n terms are. */
INLINE void add_round(float_splitter *s, float_block r, size_t n, vf bias, vf one, bool dot,
                      gaps kind) {
    vf left[CHAINS];
    vw seen = {0};
    vu tally = vu_set(0);
    UNROLLED (size_t c = 0; c < CHAINS; c++) {
        left[c] = (vf){0};
        if (c * FLOAT_LANES < n) {
            const float_terms t = float_terms_at(&r, c * FLOAT_LANES, n, dot, kind);
            const vf before = s->hi[c], y = dot ? t.y : one;
            s->hi[c] = vf_mul_add(t.x, y, before);
            left[c] = vf_mul_add(t.x, y, before - s->hi[c]);
            seen |= (vw)s->hi[c] ^ (vw)bias;
            tally = tally_present(t.there, true, tally);
        }
        if (c % 2 == 1) left[c] += left[c ^ 1];
        if (c % 4 == 3) left[c] += left[c ^ 2];
    }
    s->lo += left[3] + left[7], s->seen |= seen, s->tally += tally;
}

/* Four distances from the start add up exactly. */
INLINE vd leg_total(const float_splitter *s, vf bias) {
    vd total = vf_low(s->lo) + vf_high(s->lo);
    UNROLLED (const vf *hi = s->hi; hi < s->hi + CHAINS; hi += 4) {
        const vf four = ((hi[0] - bias) + (hi[1] - bias)) + ((hi[2] - bias) + (hi[3] - bias));
        total += vf_low(four) + vf_high(four);
    }
    return total;
}

INLINE split_outcome split_floats(float_block r, size_t n, piece *sum, size_t *terms, bool dot,
                                  gaps kind) {
    if (n < ROUND) return SPLIT_NOT_TRIED;
    const uint32_t field = sample_field(&r, dot, kind) + 4;
    if (field < LEAST_UNIT_FIELD || field > GREATEST_UNIT_FIELD) return SPLIT_NOT_TRIED;
    const float unit = f32_from_bits(field << 23);
    const vf bias = vf_set(3 * unit), one = vf_set((float)LANE(vd_hidden_one(), 0));
    float_splitter s = {.seen = {0}};
    vd total = vd_set(0);
    for (size_t i = 0; i < n;) {
        const size_t end = min_size(n, i + LEG);
        UNROLLED (size_t c = 0; c < CHAINS; c++)
            s.hi[c] = bias;
        s.lo = (vf){0};
        for (; i + ROUND <= end; i += ROUND)
            add_round(&s, float_block_from(r, i, dot, kind), ROUND, bias, one, dot, kind);
        if (i < end)
            add_round(&s, float_block_from(r, i, dot, kind), (end - i) % ROUND, bias, one, dot,
                      kind);
        if (UNLIKELY(vu_any((vu)(s.seen >> 23)))) return SPLIT_FAILED;
        total += leg_total(&s, bias);
        i = end;
    }
    const size_t rounds = (n + ROUND - 1) / ROUND;
    *sum = (piece){vd_sum(total), 0, (double)(rounds * FLOAT_LANES * ROUND_ERROR) * 0x1p-47 * unit};
    if (kind == NAN_GAPS) *terms = tally_total(s.tally);
    return SPLIT_DONE;
}

split_outcome ISA(sb_block_split_f32)(const float_block *block, size_t n, piece *sum,
                                      size_t *terms) {
    if (!LANES_FMA) return SPLIT_NOT_TRIED;
    return block->y ? WITH_GAPS(split_floats, block->kind, *block, n, sum, terms, true)
                    : WITH_GAPS(split_floats, block->kind, *block, n, sum, terms, false);
}
