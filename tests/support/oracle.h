/* The contract, written out naively on MPFR. It shares no code with the library. */
#ifndef SB_TESTS_ORACLE_H
#define SB_TESTS_ORACLE_H

#include <samebits.h>

/* Elements and results travel as their bits, padded with zeros. */
uint64_t load_bits(const void *p, sb_type type);
void store_bits(void *p, sb_type type, uint64_t bits);
uint64_t bits64(double x);
uint64_t bits32(float x);
bool is_float(sb_type type);
double float_value(uint64_t bits, sb_type type);
/* Rounded to that type. */
uint64_t rounded_bits(double value, sb_type type);

typedef struct {
    sb_op op;
    sb_type input, result;
    sb_reduce_options options;
} question;

/* `y` is used by dot alone. An index of nothing is all ones. */
uint64_t oracle(question q, const uint64_t *x, const uint64_t *y, size_t n);

/* The sums of the first 0 to n terms. */
void oracle_prefixes(question q, const uint64_t *x, size_t n, uint64_t *sums);

#endif
