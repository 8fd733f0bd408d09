/* Writes a program as C, in the subset that CUDA and OpenCL compile too, on lang/runtime.
 *
 * A back end prints the lists, includes what defines `arguments` and `state` from them, prints the
 * functions, and includes the loop that calls those. */
#ifndef SB_LANG_PRINT_H
#define SB_LANG_PRINT_H

#include "lang/late.h"
#include "lang/pieces.h"

#include <stdio.h>

/* Defines CHECKING, WORDS, REDUCTION_COUNT, and these, in which k numbers a parameter:
 *
 *   PARAMETERS(SCALAR, ARRAY, FIELD, BINS)
 *                                       SCALAR(k, word, T)  ARRAY(k, word, element, buffer)
 *                                       FIELD(k, word, buffer)  BINS(k, word, buffer)
 *   REDUCTIONS(FOLD, SUM, PRODUCT)      FOLD(slot, op, type, T)  SUM(slot, type, sum, has_products)
 *                                       PRODUCT(slot, type)
 *
 * When checking, word WORDS + buffer is the length of that memory. */
void sb_lang_print_lists(FILE *out, const lang_program *program, bool checking);

/* Defines the reductions again, for sb_lang_print_many. T is the type of what is listed.
 *
 *   IN_LANES(FOLD, SUM, LIST)           SUM(slot, list, has_products)  LIST(slot, list, T)
 *   ESTIMATED(ESTIMATE)                 ESTIMATE(slot, op, rough, bits), as in cpu/user/estimates.h
 */
void sb_lang_print_lanes_list(FILE *out, const lang_program *program);

/* The tables, and `one_index(const arguments *, state *, int64_t i)`. `pieces` may be NULL, and
 * must be for a device. In pieces, this and some_lanes also take room for their `frame`. */
void sb_lang_print_one(FILE *out, const lang_program *program, const lang_pieces *pieces,
                       bool checking);

/* The tables, and these, for the CPU. Tells whether there are lanes of 64 bits.
 *
 *   some_lanes(const arguments *, vstate *, int64_t i, int64_t n)
 *                  runs n indices from i, which are at least one and at most a vector
 *   all_lanes      has no n, and runs `ways` vectors, step by step together; a program in pieces
 *                  lacks it
 *   some_estimated, all_estimated
 *                  are those two with estimates for sums and products, if `estimates`
 *   late_lanes     takes up to `ways` vectors of the n entries from i on in the queue, if any
 *   assume(const arguments *, int64_t i, uint64_t *facts)
 *                  gives ASSUMPTIONS facts. Those above hold over a range of up to 2^40 indices at
 *                  both of whose ends these are the same.
 *   main_place(const arguments *, int64_t i)
 *                  the address, in elements, of the access that is most worth aligning */
bool sb_lang_print_many(FILE *out, const lang_program *program, const lang_shapes *shapes,
                        const lang_pieces *pieces, const lang_late *late, int ways, bool estimates);

#endif
