/* Keyed sums of so few terms that lanes would only add to the wait. If a bin's head and
 * tail are exact (arith/presum.h), adding them is the one rounding. */
#include "cpu/few_terms.h"
#include "cpu/keyed.h"
#include "cpu/keyed_tiles.h"

enum { TINY_TERMS = 48, TINY_BINS = 64 };

INLINE uint64_t element_of(const sb_keyed_matrix *m, size_t i, sb_type type) {
    return element_bits(type,
                        (const char *)m->at.handle + (ptrdiff_t)(i * type_size(type)) * m->row);
}

/* One that the mask leaves out is 0. */
INLINE uint64_t term_of(const sb_keyed_plan *p, const sb_keyed_matrix *x, size_t i, sb_type type) {
    return element_of(x, i, type) & -(uint64_t)mask_has(p, i);
}

INLINE uint64_t key_of(const sb_keyed_matrix *key, size_t i) {
    return key->type == SB_I32 ? element_of(key, i, SB_I32) : element_of(key, i, SB_I64);
}

INLINE void store_sum(const sb_keyed_matrix *out, size_t bin, size_t size, uint64_t bits) {
    element_store((char *)out->at.handle + (ptrdiff_t)(bin * size) * out->row, 0, size, bits);
}

INLINE bool sum_integers(const sb_keyed_plan *p, const sb_keyed_matrix *out, sb_type type) {
    const sb_keyed_matrix x = p->x, key = p->key, to = *out;
    const size_t keys = p->keys;
    uint64_t sum[TINY_BINS];
    for (size_t k = 0; k < keys; k += 8)
        memset(sum + k, 0, 8 * sizeof *sum);
    for (size_t i = 0; i < p->n; i++) {
        uint64_t bin = key_of(&key, i);
        if (UNLIKELY(bin >= keys)) return false;
        sum[bin] += term_of(p, &x, i, type);
    }
    for (size_t k = 0; k < keys; k++)
        store_sum(&to, k, 8, sum[k]);
    return true;
}

INLINE bool sum_floats(const sb_keyed_plan *p, const sb_keyed_matrix *out, sb_type type) {
    const sb_keyed_matrix x = p->x, key = p->key, to = *out;
    const size_t keys = p->keys;
    double sum[TINY_BINS][2];
    presum_range range = presum_range_empty();
    for (size_t k = 0; k < keys; k += 4)
        memset(sum[k], 0, 4 * sizeof *sum);
    for (size_t i = 0; i < p->n; i++) {
        uint64_t bin = key_of(&key, i);
        uint64_t bits = term_of(p, &x, i, type);
        if (type == SB_F32) bits = f64_bits(f32_from_bits(bits));
        if (UNLIKELY(bin >= keys || bits == F64_SIGN)) return false;
        double head = presum_head(f64_from_bits(bits));
        sum[bin][0] += head, sum[bin][1] += f64_from_bits(bits) - head;
        range = presum_range_add(range, bits);
    }
    if (!presum_range_is_exact(range, p->n)) return false;
    for (size_t k = 0; k < keys; k++) {
        double total = sum[k][0] + sum[k][1];
        store_sum(&to, k, type_size(type),
                  type == SB_F32 ? f32_bits((float)total) : f64_bits(total));
    }
    return true;
}

bool sb_keyed_sum_tiny(const sb_keyed_plan *p, const sb_keyed_matrix *out) {
    if (p->n > TINY_TERMS || p->keys > TINY_BINS || p->width != 1) return false;
    if (!is_usual_total(p->x.type, out->type) || p->key.type == SB_U32 || p->x.swap || p->key.swap)
        return false;
    switch (p->x.type) {
#define CASE(t, T, id, ...) \
    case id: return sum_integers(p, out, id);
        SB_INTEGER_TYPES(CASE)
    case SB_F32: return sum_floats(p, out, SB_F32);
    default: return sum_floats(p, out, SB_F64);
    }
}
