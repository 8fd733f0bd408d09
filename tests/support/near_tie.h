#ifndef SB_TESTS_NEAR_TIE_H
#define SB_TESTS_NEAR_TIE_H

/* The primes of (2^420 - 1)(2^53 + 3), which lies 2^-420 below a tie that would round up. */
/* clang-format off */
static const double near_tie[] = {
    3, 3, 5, 5, 5, 7, 7, 7, 11, 11, 13, 29, 31, 41, 43, 61, 71, 113, 127, 151, 211, 281, 331, 337,
    421, 1187, 1321, 1429, 5419, 14449, 29191, 86171, 106681, 122921, 152041, 664441, 1564921,
    7416361, 47392381, 19709623201, 146919792181, 1041815865690181};
/* clang-format on */

#endif
