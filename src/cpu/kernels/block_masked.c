/* Gives a block of floats its own copy of a mask, which starts on a byte. */
#include "cpu/kernels/float_blocks.h"
#include "cpu/kernels/mask.h"

/* Those of n terms from term i on, and a spare word. Gives how many are set. */
INLINE size_t copy_bits(uint64_t *to, const float_run *run, size_t i, size_t n) {
    const size_t first = run->mask.first + i, whole = (n - 1) / 64;
    size_t count = 0;
    for (size_t k = 0; k < whole; k++)
        count += (size_t)__builtin_popcountll(to[k] = chunk_from_bit(run->mask.bytes, first, k));
    const sb_field mask = float_run_mask(run);
    to[whole] = low_bits(field_run(&mask, first + 64 * whole, n - 64 * whole), n - 64 * whole);
    to[whole + 1] = 0;
    return count + (size_t)__builtin_popcountll(to[whole]);
}

bool ISA(sb_block_masked_f32)(float_run *run, size_t i, size_t n, piece *sum, size_t *terms) {
    uint64_t bitmap[SPLIT_BLOCK / 64 + 1];
    *terms = copy_bits(bitmap, run, i, n);
    *sum = (piece){-0.0, 0, 0};
    const float_block block = {run->x + i, partner_at(run->y, true, (ptrdiff_t)i), MASK_GAPS,
                               (const uint8_t *)bitmap};
    return *terms == 0 || sum_float_block(run, &block, n, sum, terms);
}
