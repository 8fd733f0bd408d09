/* Reading the terms of a keyed sum. If KEY_SIZE is not 0, the keys are a vector of that many bytes
 * each, signed, and the terms one of type INPUT. Then none is left out, unless GAPS is 1, which it
 * may be on a CPU. */
#ifndef SB_GPU_KERNELS_KEYED_TERMS_H
#define SB_GPU_KERNELS_KEYED_TERMS_H

#include "gpu/kernels/keyed.h"

#define PLAIN (KEY_SIZE != 0)

/* A term as it lies in memory. */
typedef struct {
    uint64_t x, key, column;
    bool present;
} raw_term;

INLINE uint64_t load_at(const GLOBAL void *base, keyed_matrix m, uint64_t row, uint64_t column) {
    sb_type type = (sb_type)m.type;
    uint64_t bits = load_element(base, m.first + (int64_t)row * m.row + (int64_t)column * m.column,
                                 type_size(type));
    return extend_sign(type, m.swap ? swap_bytes(bits, type_size(type)) : bits);
}

INLINE raw_term load_plain(const GLOBAL void *x, const GLOBAL void *key, const keyed_add_params *p,
                           int64_t i, bool present) {
    const sb_type type = (sb_type)INPUT, key_type = KEY_SIZE == 4 ? SB_I32 : SB_I64;
    const uint64_t term = load_element(x, p->x.first + i * p->x.row, type_size(type));
    const uint64_t bin = load_element(key, p->key.first + i * p->key.row, KEY_SIZE);
    return MAKE(raw_term){extend_sign(type, term), extend_sign(key_type, bin), 0, present};
}

INLINE bool is_present(const GLOBAL uint8_t *mask, const keyed_add_params *p, uint64_t element) {
    const uint64_t bit = element ^ p->mask_twist;
    return !p->masked || (mask[p->mask_offset + bit / 8] >> bit % 8 & 1);
}

INLINE raw_term load_term(const GLOBAL void *x, const GLOBAL void *key, const GLOBAL uint8_t *mask,
                          const keyed_add_params *p, int64_t i) {
    if (PLAIN) return load_plain(x, key, p, i, !GAPS || is_present(mask, p, (uint64_t)i));
    uint64_t element = (uint64_t)i * p->every;
    uint64_t row = p->width == 1 ? element : element / p->width, column = element - row * p->width;
    return MAKE(raw_term){load_at(x, p->x, row, column), load_at(key, p->key, row, 0), column,
                          is_present(mask, p, element)};
}

INLINE sb_type input_type(const keyed_add_params *p) {
    return (sb_type)(PLAIN ? INPUT : p->x.type);
}

/* Where the key is good. */
INLINE uint32_t bin_of(raw_term raw, const keyed_add_params *p) {
    return (uint32_t)(PLAIN ? raw.key : raw.key * p->width + raw.column);
}

INLINE bool term_if_quick(sb_type type, uint64_t bits, int scale, cell_term *term) {
    if (type_is_float(type))
        return cell_term_if_quick(type == SB_F32 ? float_convert(SB_F64, bits) : bits, scale, term);
    const uint64_t high = type_is_signed(type) ? (uint64_t)((int64_t)bits >> (64 + INTEGER_SCALE))
                                               : bits >> (64 + INTEGER_SCALE);
    *term = MAKE(cell_term){wide_of(high, bits << -INTEGER_SCALE), BIN_TERM, false};
    return scale == INTEGER_SCALE;
}

INLINE uint64_t terms_to_read(const GLOBAL gpu_control *control, const keyed_add_params *p) {
    return p->role == KEYS_CHECKED && control->bad_index ? 0 : p->terms;
}

/* For an item that has met a bad key. */
INLINE void refuse_keys(bin_table t, GLOBAL gpu_control *control, const keyed_add_params *p) {
    if (p->role == KEYS_SPOIL) atomic_or_32(&t.head->faults, (uint32_t)FAULT_BAD_KEY);
    if (p->role == KEYS_CHECK) {
        atomic_or_32(&control->bad_index, 1U);
        report_faults(control, p->report, FAULT_BAD_KEY);
    }
}

#endif
