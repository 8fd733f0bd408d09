/* Views of every layout, in fenced memory. */
#ifndef SB_TESTS_LAYOUT_H
#define SB_TESTS_LAYOUT_H

#include "check.h"

typedef struct {
    sb_view view;
    fenced memory;
    size_t bytes;
} laid_out;

/* Up to `most` axes with about `room` elements at most, now and then none. Returns how many axes.
 */
int random_shape(size_t *shape, size_t most, size_t room);

/* If `awkward`, the axes are in any order and direction, with gaps, and perhaps misaligned. The
 * memory is filled with ones, which as floats are NaN. */
laid_out lay_out(sb_type type, int ndim, const size_t *shape, bool awkward, bool is_input);

/* Other memory, laid out in the same way. */
laid_out lay_out_like(const laid_out *model);

/* Term i of result j, when `axes` are reduced. */
uint64_t get_term(const sb_view *view, sb_axes axes, size_t j, size_t i);
void put_term(const sb_view *view, sb_axes axes, size_t j, size_t i, uint64_t bits);

/* All the elements, in C order. */
void get_elements(const sb_view *view, uint64_t *bits);
void put_elements(const sb_view *view, const uint64_t *bits);

/* Spoils the view's n elements. */
void assert_nothing_else_was_written(laid_out a, size_t n);

#endif
