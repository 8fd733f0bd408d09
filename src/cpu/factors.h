/* Multiplies a run of elements into a product of arith/limbs.h, one at a time. */
#ifndef SB_CPU_FACTORS_H
#define SB_CPU_FACTORS_H

#include "arith/limbs.h"

INLINE void multiply_as(sb_product_head *head, uint64_t *limb, size_t limbs, const char *x,
                        size_t n, sb_type type, bool skip_nan) {
    for (size_t i = 0; i < n; i++) {
        number factor = number_of(type, element_bits(type, x + i * type_size(type)));
        if (!(skip_nan && factor.nan)) limbs_mul(head, limb, limbs, factor);
    }
}

INLINE void multiply_singly(sb_product *product, const void *x, size_t n, sb_type type,
                            bool skip_nan) {
    sb_product p = *product;
    multiply_as(&p.head, p.limb, SB_PRODUCT_LIMBS, x, n, type, skip_nan);
    *product = p;
}

#endif
