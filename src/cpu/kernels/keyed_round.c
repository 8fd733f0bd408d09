/* Rounds bins in lanes. A cell whose high word is below 2^51 in size, and whose low word ends in
 * TAIL_SHIFT zeros, is exactly a head and a tail, so adding those is the one rounding. */
#include "arith/three_sum.h"
#include "cpu/kernels/keyed.h"
#include "cpu/kernels/results.h"

static NOINLINE void round_others(const bin_table *t, size_t first, vu others, char *out,
                                  sb_type type) {
    for (size_t k = 0; k < LANES; k++) {
        if (LANE(others, k)) sb_keyed_round_each(t, first + k, 1, out + k * type_size(type), type);
    }
}

INLINE size_t round_as(const bin_table *t, size_t first, size_t n, char *out, sb_type type) {
    const uint64_t *const cells = t->cell + 2 * first;
    const cell_units unit = units_of(t->scale);
    size_t i = 0;
    for (; i + LANES <= n; i += LANES) {
        vd word[2];
        vd_load_pairs(word, (const double *)(cells + 2 * i), 2);
        vu low = vd_bits(word[0]), high = vd_bits(word[1]);
        vd head = vd_from_bits(vd_bits(unit.head) + high) - unit.head;
        vd tail = vd_from_bits(vd_bits(unit.tail) + (low >> TAIL_SHIFT)) - unit.tail;
        vd sum = vd_select(MASK(((low ^ BIN_MINUS_ZERO) | high) == 0), vd_set(-0.0),
                           round_sum(head, tail, type == SB_F32));
        results_store(out, i, SIZE_MAX, sum, type == SB_F32);
        vu others = (high + (UINT64_C(1) << 51)) >> 52 |
                    (low & ((1 << TAIL_SHIFT) - 1 - BIN_TERM - BIN_MINUS_ZERO));
        if (UNLIKELY(vu_any(others)))
            round_others(t, first + i, others, out + i * type_size(type), type);
    }
    return i;
}

void ISA(sb_keyed_round)(const bin_table *t, size_t first, size_t n, void *out, sb_type type) {
    size_t done = 0;
    if (type == SB_F64 && has_units(t->scale)) done = round_as(t, first, n, out, SB_F64);
    if (type == SB_F32 && has_units(t->scale)) done = round_as(t, first, n, out, SB_F32);
    if (type <= SB_U64 && type_size(type) == 8 && t->scale == WRAPPING_SCALE) {
        for (; done < n && !(t->cell[2 * (first + done)] & BIN_FLAGS & ~BIN_TERM); done++)
            element_store(out, done, 8, t->cell[2 * (first + done) + 1]);
    }
    if (done < n)
        sb_keyed_round_each(t, first + done, n - done, (char *)out + done * type_size(type), type);
}
