/* Rounding variances, standard deviations and norms of up to 2^10 floats or doubles, from sums that
 * keep no bound of their own. */
#ifndef SB_CPU_KERNELS_MOMENTS_LINES_H
#define SB_CPU_KERNELS_MOMENTS_LINES_H

#include "cpu/kernels/moments.h"
#include "cpu/kernels/moments_quick.h"

_Static_assert(SHORT_MOMENTS <= 1024, "the bounds are for so many terms");

/* What the lines of a tile have in common. */
typedef struct {
    const sb_job *job;
    bool centred, root, skips, to_float;
    double room, least; /* the second is for round_hopefully */
    vd length;
    vpair inverse; /* unless it skips terms */
} lines;

/* See numerator_of. */
INLINE double relative_error(double room) {
    return room <= 128 ? 0x1p-76 : 0x1p-97 * room * room * room;
}

#define HOPEFUL_ERROR 0x1p-66

INLINE lines lines_of(const sb_job *job) {
    const vd n = vd_set((double)job->length);
    const bool centred = job->op != SB_NORM;
    const double room = room_for(job->length);
    const vpair unused = {n, n};
    return (lines){.job = job,
                   .centred = centred,
                   .root = job->op != SB_VAR,
                   .skips = job->skip_nan || job->masked,
                   .to_float = job->result == SB_F32,
                   .room = room,
                   .least = relative_error(room) / HOPEFUL_ERROR * 0x1p-5 / room *
                            (centred ? (double)job->length : 1),
                   .length = n,
                   .inverse = centred ? inverse_divisor(n, (double)job->ddof) : unused};
}

INLINE bool is_rough(const sb_job *job) {
    return job->input == SB_F32 && job->result == SB_F32;
}

INLINE vpair inverse_for(const lines *all, vd count) {
    return all->skips ? inverse_divisor(count, (double)all->job->ddof) : all->inverse;
}

/* The lanes with an infinity or a NaN among their terms, or with too few. */
INLINE vd with_specials(vd value, vd squares, vd count, const lines *all, vu *decided) {
    vu special = ~vd_is_finite(squares), nan = vd_is_nan(squares);
    if (all->centred) nan = special |= MASK(count <= (double)all->job->ddof);
    *decided |= special;
    return vd_select(nan, vd_set(f64_from_bits(F64_NAN)), vd_select(special, VD_INFINITY, value));
}

/* ---- In two doubles ---- */

/* Let R be room / 2^7, or 1 if that is more. By arith/moments_band.h, n Q - S^2 is above
 * 2^-5 n u^2, and the band's errors move it by less than 3.1 R^3 2^-84 n u^2. The low parts add up
 * to less than R^2 2^-36 n u^2, so that each of a dozen roundings, and the root, costs less than
 * R^2 2^-83 of the result. In all that is less than R^3 2^-77. */
INLINE vpair numerator_of(band b, vd n) {
    const vpair s = b.sum, q = b.squares;
    vpair nq = two_product(n, q.hi), ss = two_product(s.hi, s.hi);
    vpair d = fast_two_sum(nq.hi, -ss.hi);
    return (vpair){d.hi, (d.lo + (nq.lo - ss.lo)) + (n * q.lo - (2 * s.hi + s.lo) * s.lo)};
}

/* ---- With no range ---- */

/* Most lines need no scale and no centre, and then any frame of arith/moments_band.h will do in
 * which Q turns out to be below half of where it started. For Q only grows, and by Cauchy and
 * Schwarz no sum of terms is then as large as room u. This one has a start above `guess`. */
INLINE band_frame hopeful_frame(vd guess, double room) {
    const vd u = vd_from_bits(
        (vd_bits(guess) + (F64_ONE - f64_bits(room) + (UINT64_C(1025) << 52))) >> 1 & F64_INFINITY);
    return (band_frame){vd_set(1), vd_set(-0.0), 3 * room * u, room * u * u};
}

enum { HEADROOM = 64 }; /* of a guess over what a few of the squares suggest */

/* From a guess, and two terms of each line: if all of those are close, a centre is probably needed.
 */
INLINE bool looks_hopeful(vd guess, vd a, vd b, const lines *all) {
    return !vu_any(~(MASK(guess > 0x1p-700) & MASK(guess < 0x1p700))) &&
           (!all->centred || vu_any(MASK(8 * vd_abs(a - b) > vd_abs(a))));
}

/* numerator_of's bound, with u^2 no longer tied to the result: the relative error is larger by as
 * much as n Q - S^2 falls short of 2^-5 n u^2, or for a norm Q of 2^-5 u^2. Overflow leaves a NaN.
 */
INLINE vd round_hopefully(band b, vd start, vd n, const lines *all, vu *decided) {
    vpair x = all->centred ? numerator_of(b, n) : b.squares;
    const vd floor = vd_mul_add(vd_set(all->least), start, vd_set(0x1p-700));
    const vu suited = MASK(2 * b.squares.hi < start) & MASK(x.hi > floor);
    if (all->centred) x = quotient_of(x, inverse_for(all, n));
    if (all->root) x = root_of(x);
    const vd value = round_within(x, HOPEFUL_ERROR, all->to_float, decided);
    *decided &= suited;
    return value;
}

/* ---- From floats to a float ---- */

/* Plain sums of d, which is x less any one term, rounded. With u = 2^-53, Q loses at most
 * (n + 2) u Q, and S at most (n + 1) u sqrt(n Q). With the later roundings, the root's too, that
 * moves n Q - S^2 by less than (3 n + 18) u n Q. */
INLINE vd round_plain_sums(band b, vd n, const lines *all, vu *decided) {
    vd value = b.squares.hi;
    vu close = vu_set(UINT64_MAX);
    if (all->centred) {
        vd nq = n * value, d = nq - b.sum.hi * b.sum.hi;
        close = MASK((n + 6) * nq <= 0x1p15 * d);
        value = d * inverse_for(all, n).hi;
    }
    if (all->root) value = vd_sqrt(value);
    value = round_within((vpair){value, vd_set(0)}, 0x1p-36, true, decided);
    *decided &= close;
    return LIKELY(!vu_any(~*decided)) ? value : with_specials(value, b.squares.hi, n, all, decided);
}

#endif
