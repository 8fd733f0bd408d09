/* Keyed sums of so few floats or doubles that lanes would only add to the wait. If a bin's head and
 * tail are exact (arith/presum.h), adding them is the one rounding. */
#include "cpu/keyed.h"
#include "cpu/presum_scalar.h"

INLINE uint64_t element_of(const sb_keyed_matrix *m, size_t i, sb_type type) {
    return element_bits(type, (const char *)m->at.handle + (ptrdiff_t)(i * type_size(type)) * m->row);
}

INLINE bool sum_as(const sb_keyed_plan *p, const sb_keyed_matrix *out, sb_type type) {
    const sb_keyed_matrix x = p->x, key = p->key, to = *out;
    const size_t keys = p->keys;
    double sum[TINY_BINS][2];
    presum_range range = presum_range_empty();
    for (size_t k = 0; k < keys; k += 4)
        memset(sum[k], 0, 4 * sizeof *sum);
    for (size_t i = 0; i < p->n; i++) {
        uint64_t bin = key.type == SB_I32 ? element_of(&key, i, SB_I32) : element_of(&key, i, SB_I64);
        uint64_t bits = element_of(&x, i, type);
        if (type == SB_F32) bits = f64_bits(f32_from_bits(bits));
        if (UNLIKELY(bin >= keys || bits == F64_SIGN)) return false;
        double head = presum_head(f64_from_bits(bits));
        sum[bin][0] += head, sum[bin][1] += f64_from_bits(bits) - head;
        range = presum_range_add(range, bits);
    }
    if (!presum_range_is_exact(range, p->n)) return false;
    for (size_t k = 0; k < keys; k++) {
        double total = sum[k][0] + sum[k][1];
        element_store((char *)to.at.handle + (ptrdiff_t)(k * type_size(type)) * to.row, 0,
                      type_size(type), type == SB_F32 ? f32_bits((float)total) : f64_bits(total));
    }
    return true;
}

bool sb_keyed_sum_tiny(const sb_keyed_plan *p, const sb_keyed_matrix *out) {
    return p->x.type == SB_F64 ? sum_as(p, out, SB_F64) : sum_as(p, out, SB_F32);
}
