/* What the loops of variances and norms share. Each finds the range of a band of terms, and their
 * sums in a frame that suits it (arith/moments_band.h). */
#ifndef SB_CPU_KERNELS_MOMENTS_H
#define SB_CPU_KERNELS_MOMENTS_H

#include "arith/moments_band.h"
#include "cpu/kernels/gaps.h"

typedef struct {
    bool f32, centred;
    bool skips; /* NaNs are absent terms or, if the tile has a mask, those that it leaves out */
    bool rough; /* plain sums, which are nearly always enough for a float result */
} moments_way;

/* Calls `function` with its last three arguments, the flags of `way`, as constants. */
#define WITH_SKIPS(function, way, centred, rough, ...)         \
    ((way).skips ? function(__VA_ARGS__, centred, rough, true) \
                 : function(__VA_ARGS__, centred, rough, false))
#define WITH_CENTRE(function, way, rough, ...)                           \
    ((way).centred ? WITH_SKIPS(function, way, true, rough, __VA_ARGS__) \
                   : WITH_SKIPS(function, way, false, rough, __VA_ARGS__))
#define WITH_WAY(function, way, ...)                             \
    ((way).rough ? WITH_CENTRE(function, way, true, __VA_ARGS__) \
                 : WITH_CENTRE(function, way, false, __VA_ARGS__))

INLINE double room_for(size_t terms) {
    return f64_power_of_two(63 - leading_zeros(2 * terms - 1));
}

/* A rough band starts at 0, and has only its two `hi`. */
INLINE band band_start_as(band_frame f, bool rough) {
    if (rough) f.sum = f.squares = vd_set(0);
    return band_start(f);
}

INLINE band band_add_as(band b, vd d, vd one, bool centred, bool rough) {
    if (!rough) return band_add(b, d, one, centred);
    if (centred) b.sum.hi = vd_mul_add(d, one, b.sum.hi);
    b.squares.hi = vd_mul_add(d, d, b.squares.hi);
    return b;
}

/* The d of a term that may be a gap, and then absent from the count. */
INLINE vd skip_gaps(vd d, presence p, vd *count) {
    *count = vd_if_present(p, *count, *count - 1);
    return vd_if_present(p, d, vd_set(0));
}

INLINE band band_stop_as(band b, band_frame f, bool rough) {
    return rough ? b : band_stop(b, f);
}

INLINE band band_join(band a, band b) {
    return (band){{a.sum.hi + b.sum.hi, a.sum.lo + b.sum.lo},
                  {a.squares.hi + b.squares.hi, a.squares.lo + b.squares.lo},
                  a.left | b.left};
}

typedef struct {
    vd low, high;
} range;

INLINE range range_empty(void) {
    return (range){VD_INFINITY, -VD_INFINITY};
}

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

/* Sets the frame for a block of at most `room` terms whose range has been guessed. */
void ISA(sb_block_open)(moments *m, const range *guess, double room, bool centred, band_frame *f);

/* Adds a block that has stopped, if the frame suited it, as it does if the guess was its range.
 * `depth` is as in arith/moments_band.h. */
bool ISA(sb_block_close)(moments *m, const block_sums *b, const band_frame *f, double room,
                         double depth, moments_way way);

enum { FIELDS = sizeof(moments) / sizeof(vd) };
_Static_assert(FIELDS == sizeof((sb_panel *)0)->moments / sizeof *((sb_panel *)0)->moments,
               "a panel has an array for each field");

typedef union {
    moments m;
    vd field[FIELDS];
} fields;

INLINE moments moments_load(const sb_panel *panel, size_t j) {
    fields f;
    UNROLLED (int k = 0; k < FIELDS; k++)
        f.field[k] = vd_load(panel->moments[k] + j);
    return f.m;
}

INLINE void moments_store(sb_panel *panel, size_t j, moments m) {
    fields f = {m};
    UNROLLED (int k = 0; k < FIELDS; k++)
        vd_store(panel->moments[k] + j, f.field[k]);
}

/* moments_round, for a job. */
vd ISA(sb_moments_round)(const moments *m, const sb_job *job, vu *decided);

/* Adds a tile of columns. */
void ISA(sb_moments_add_columns)(sb_panel *panel, const sb_tile *tile, moments_way way);

/* Adds n contiguous terms to m, which is the same in every lane. */
void ISA(sb_moments_add_run)(moments *m, const void *x, size_t n, moments_way way);

#endif
