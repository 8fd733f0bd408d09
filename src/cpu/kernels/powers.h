/* The exact sums of fewer than 2^32 integers and of their squares, in each lane. */
#ifndef SB_CPU_KERNELS_POWERS_H
#define SB_CPU_KERNELS_POWERS_H

#include "cpu/kernels/kernels.h"

/* A sum of 64-bit terms, modulo 2^64, and the sum of their upper halves. */
typedef struct {
    vu wrapped, upper;
} long_sum;

/* With |x| as the halves a and b: the sums of x, and of b^2, a b and a^2. Narrower types have no a,
 * and keep an `upper` only where the sum can outgrow 64 bits. That of a signed x is signed. */
typedef struct {
    long_sum x, bb, ab, aa;
} powers;

enum { POWER_WORDS = sizeof(powers) / sizeof(vu) };
_Static_assert(POWER_WORDS == sizeof((sb_panel *)0)->words / sizeof *((sb_panel *)0)->words,
               "a panel has an array for each word");

typedef union {
    powers sums;
    vu word[POWER_WORDS];
} power_words;

INLINE bool word_is_kept(int k, size_t size) {
    return size == 8 || k == 0 || k == 2 || (k == 3 && size == 4);
}

INLINE powers powers_load(const sb_panel *panel, size_t j, size_t size) {
    power_words p;
    UNROLLED (int k = 0; k < POWER_WORDS; k++)
        p.word[k] = word_is_kept(k, size) ? vu_load(panel->words[k] + j) : vu_set(0);
    return p.sums;
}

/* Results j onwards, or result j alone in every lane. */
INLINE powers powers_get(const sb_panel *panel, size_t j, size_t size, bool alone) {
    if (!alone) return powers_load(panel, j, size);
    power_words p;
    UNROLLED (int k = 0; k < POWER_WORDS; k++)
        p.word[k] = vu_set(word_is_kept(k, size) ? panel->words[k][j] : 0);
    return p.sums;
}

/* n Q - S^2 of a panel's one result, for 64-bit integers. It is the code for one lane, whose long
 * chain of carries is quicker in scalar registers. */
typedef struct {
    double hi, lo;
} sb_spread;
sb_spread sb_lone_spread(const sb_panel *panel, const sb_job *job, double n);

/* The `finish` of the reducer. */
size_t ISA(sb_powers_round)(sb_panel *panel, const sb_job *job, size_t count, void *out,
                            uint16_t *undecided);

#endif
