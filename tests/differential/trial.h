/* One call with its operands and its right answer, which is made in several ways and compared. */
#ifndef SB_TESTS_DIFFERENTIAL_TRIAL_H
#define SB_TESTS_DIFFERENTIAL_TRIAL_H

#include "case.h"
#include "layout.h"

typedef struct {
    laid_out at;
    size_t n;
    uint64_t *bits; /* in C order: what an input holds, or what the output should come to hold */
} operand;

enum { X, Y, Z, OUT, OPERANDS };
enum { KEYS = Z, OFFSETS = Z };

/* What a call is given: each is on the host or the device, and NULL if there is no such operand. */
typedef struct {
    const sb_view *view[OPERANDS];
    sb_reduce_options options;
} arguments;

typedef struct trial trial;
struct trial {
    const char *name;
    sb_status (*call)(const trial *t, const arguments *a);
    question q;
    sb_axes axes;
    int variant; /* for the call to read */
    operand operands[OPERANDS];
    sb_status status;       /* the right one */
    bool plain;             /* it takes pointers, so operands are dense and on the host */
    bool may_trap;          /* it need not survive floating-point traps */
    bool in_place;          /* the output takes the place of x */
    const uint64_t *before; /* what the output holds at first, if that matters */
    fenced mask_memory;
};

/* Gives it that operand, in any layout, and returns its elements, to be filled in. */
uint64_t *trial_add(trial *t, int which, sb_type type, int ndim, const size_t *shape);
/* Stores an input's elements. Some may share an address, so it then reads them back. */
void trial_store(trial *t, int which);
void trial_add_mask(trial *t, size_t length);
bool trial_selects(const trial *t, size_t index);

/* On every instruction set, with threads and floating-point modes drawn for each. Then frees it. */
void trial_run(trial *t);

/* `length` indices of the first axis, or of another, from `from` on. */
sb_view slice_of(const sb_view *view, int axis, size_t from, size_t length);

#endif
