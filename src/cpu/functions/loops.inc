/* The array loops of FUNCTION, for one instruction set.
 *
 * The first stage runs on several vectors at a time. The few elements that it and the edge stage
 * leave wait in a list, and go through the later stages together, so that those too have full
 * vectors. */
#include FUNCTION_HEADER

#include "cpu/functions/steps.h"
#include "cpu/ulps.h"

#if OPERANDS == 1
INLINE big OF_FUNCTION(slow)(double x) {
    return PASTE(sb_unrounded, FUNCTION)(x, 0);
}
#else
INLINE big OF_FUNCTION(slow)(double x, double y) {
    return PASTE(sb_unrounded, FUNCTION)(x, y);
}
#endif

#include "arith/functions/all_stages.inc"

enum { BLOCK = 192, WORTH_SETTLING = 64, ROOM = WORTH_SETTLING + BLOCK + MOST_WAYS * LANES };

typedef struct {
    double x[ROOM], y[ROOM];
    size_t place[ROOM], count;
} waiting;

static NOINLINE void settle(waiting *w, void *out, bool f32) {
    const size_t size = f32 ? 4 : 8;
    double *y = OPERANDS == 2 ? w->y : w->x;
    for (size_t k = w->count; k % LANES; k++)
        w->x[k] = w->x[k - 1], y[k] = y[k - 1];
    for (size_t first = 0; first < w->count; first += LANES) {
        vd u = vd_load(w->x + first);
        vd result = OF_FUNCTION(last_stages)(u, u, vd_load(y + first), vu_set(F64_SIGN), f32);
        for (size_t lane = 0, k = first; lane < LANES && k < w->count; lane++, k++) {
            uint64_t bits =
                f32 ? f32_bits((float)LANE(result, lane)) : f64_bits(LANE(result, lane));
            element_store(out, w->place[k], size, bits);
        }
    }
    w->count = 0;
}

/* Lists the undecided lanes of the vector at element i. */
INLINE void put_off(waiting *w, vd x, vd y, vu undecided, size_t i) {
    UNROLLED (size_t lane = 0; lane < LANES; lane++) {
        w->x[w->count] = LANE(x, lane);
        if (OPERANDS == 2) w->y[w->count] = LANE(y, lane);
        w->place[w->count] = i + lane;
        w->count += LANE(undecided, lane) >> 63;
    }
}

INLINE void step(const midway *begun, const void *x, const void *y, void *out, size_t i, bool f32,
                 waiting *w) {
    step_results r;
    step_end(&r, begun, x, y, i, f32);
    if (UNLIKELY(step_has_undecided(&r, x, i, f32))) {
        /* Reading the operands again leaves the registers to the first stage. */
        __asm__ volatile("" ::: "memory");
        vu undecided[MOST_WAYS], any = ZEROS(vu);
        step_undecided(undecided, &r, x, i, f32);
        EACH_WAY (k, f32) {
            vd u = operand_load(x, i + k * LANES, f32), v = operand_load(y, i + k * LANES, f32);
            r.value[k] = EDGE_STAGE(r.value[k], u, v, f32, &undecided[k]);
            any |= undecided[k];
        }
        EACH_WAY (k, f32) {
            size_t at = i + k * LANES;
            if (vu_any_top(any))
                put_off(w, operand_load(x, at, f32), operand_load(y, at, f32), undecided[k], at);
        }
    }
    EACH_WAY (k, f32)
        result_store(out, i + k * LANES, r.value[k], f32);
}

/* The first n elements, a whole number of steps. */
INLINE void steps(const void *x, const void *y, void *out, size_t n, bool f32) {
    const size_t stride = ways_of(f32) * LANES;
    waiting w;
    w.count = 0;
    midway begun[BLOCK / LANES];
    for (size_t i = 0; i < n;) {
        const size_t end = min_size(n, i + BLOCK / stride * stride);
        if (is_in_two_parts(f32)) {
            midway *next = begun;
            for (size_t at = i; at < end; at += stride, next += ways_of(f32))
                step_begin(next, x, y, at, f32);
        }
        for (const midway *next = begun; i < end; i += stride, next += ways_of(f32))
            step(next, x, y, out, i, f32, &w);
        if (UNLIKELY(w.count >= WORTH_SETTLING)) settle(&w, out, f32);
    }
    if (w.count) settle(&w, out, f32);
}

/* Apart, so that a short array does not pay for setting them up. */
static NOINLINE void steps_f32(const void *x, const void *y, void *out, size_t n) {
    steps(x, OPERANDS == 2 ? y : x, out, n, true);
}

static NOINLINE void steps_f64(const void *x, const void *y, void *out, size_t n) {
    steps(x, OPERANDS == 2 ? y : x, out, n, false);
}

static NOINLINE vd lanes_f32(vd x, vd y) {
    return OF_FUNCTION(rounded)(x, y, true);
}

static NOINLINE vd lanes_f64(vd x, vd y) {
    return OF_FUNCTION(rounded)(x, y, false);
}

INLINE void loop(const void *x, const void *y, void *out, size_t n, bool f32) {
    size_t i = n - n % (ways_of(f32) * LANES);
    if (i > 0) (f32 ? steps_f32 : steps_f64)(x, y, out, i);
    for (; i < n; i += LANES) {
        size_t count = min_size(n - i, LANES);
        vd u = operand_load_some(x, i, count, f32);
        vd v = OPERANDS == 2 ? operand_load_some(y, i, count, f32) : u;
        result_store_some(out, i, count, f32 ? lanes_f32(u, v) : lanes_f64(u, v), f32);
    }
}

static NOINLINE void loop_as_doubles(const void *x, const void *y, const void *z UNUSED, void *out,
                                     size_t n) {
    loop(x, y, out, n, true);
}

#if defined(NARROW_HEADER) && LANES >= 4
#include "cpu/functions/narrow.inc"
#else
#define loop_f32 loop_as_doubles
#endif

static void loop_f64(const void *x, const void *y, const void *z UNUSED, void *out, size_t n) {
    loop(x, y, out, n, false);
}

static void loop_tails(const double *x, const double *y, double *tails, size_t n) {
    for (size_t i = 0; i + LANES <= n; i += LANES) {
        approximation a = CALL(quick, vd_load(x + i), vd_load(y + i));
        vpair sum = fast_two_sum(a.hi, a.lo);
        vu undecided, fine = MASK(vd_abs(a.size) * (a.error / TAIL_ERROR) <= vd_abs(sum.hi));
        round_quick(a, &undecided);
        vd_store(tails + i, vd_pick(undecided | ~fine, VD_NAN, sum.lo / sum.hi));
    }
}

const sb_loops ISA(PASTE(sb_loops, FUNCTION)) = {loop_f32, loop_f64, (void (*)(void))lanes_f32,
                                                 (void (*)(void))lanes_f64, loop_tails};
