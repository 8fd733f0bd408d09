/* The parts of one instruction set's keyed sums. */
#ifndef SB_CPU_KERNELS_KEYED_H
#define SB_CPU_KERNELS_KEYED_H

#include "cpu/kernels/kernels.h"
#include "cpu/keyed_table.h"

/* Ordinary terms and sums go between doubles and cells in two parts. Adding 1.5 * 2^52 units rounds
 * a double to a whole number of them, which the sum's last bits then hold. The head counts units of
 * a cell's high word, and the tail units 2^51 times smaller. */
enum { TAIL_SHIFT = 13 };

typedef struct {
    vd head, tail;
} cell_units;

INLINE bool has_units(int scale) {
    return scale + 64 + 52 <= 1023;
}

INLINE cell_units units_of(int scale) {
    return (cell_units){vd_set(1.5 * f64_power_of_two(scale + 64 + 52)),
                        vd_set(1.5 * f64_power_of_two(scale + TAIL_SHIFT + 52))};
}

/* The top bit is set in each lane whose index is not below `count`. */
INLINE vu bad_indices(vu index, size_t count) {
    return index | (count - 1 - index);
}

/* As sb_keyed_kernels.pass, for up to KEYED_BLOCK terms and indices of 64 bits. */
uint32_t ISA(sb_keyed_pass_any)(const bin_table *table, keyed_block block, uint32_t pass);

/* As sb_keyed_kernels.round. */
void ISA(sb_keyed_round)(const bin_table *table, size_t first, size_t n, void *out, sb_type type);

static NOINLINE UNUSED __attribute__((cold)) void overflow(const bin_table *t,
                                                           const uint64_t *cell) {
    bin_carry(*t, (uint64_t)(cell - t->cell) / 2, cell[1] >> 63 ? 1 : UINT64_MAX);
}

/* Sets `flag` only if the high word becomes zero, which is enough for BIN_TERM and saves a quarter
 * of the time. Given 128-bit integers, GCC would pass each through the stack. */
INLINE void add_one(const bin_table *t, uint64_t *cell, uint64_t low, uint64_t high,
                    uint64_t flag) {
#if defined(__x86_64__) && LANES > 1
#define ADD_WORDS(then)                                                        \
    __asm__ goto("add %1, (%0)\n\tadc %2, 8(%0)\n\tjo %l[overflowed]\n\t" then \
                 :                                                             \
                 : "r"(cell), "r"(low), "r"(high)                              \
                 : "cc", "memory"                                              \
                 : overflowed, small)
    if (flag) ADD_WORDS("jz %l[small]");
    if (!flag) ADD_WORDS("");
#else
    uint64_t old = cell[1];
    cell[1] = old + high + __builtin_add_overflow(cell[0], low, cell);
    if (UNLIKELY(((old ^ cell[1]) & (high ^ cell[1])) >> 63)) goto overflowed;
    if (UNLIKELY(cell[1] == 0)) goto small;
#endif
    return;
overflowed:
    overflow(t, cell);
small:
    cell[0] |= flag;
}

#endif
