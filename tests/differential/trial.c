#include "trial.h"

#include "modes.h"
#include "placed.h"

#include <inttypes.h>
#include <string.h>

/* Makes the steps along one axis shorter, so that they overlap or repeat. Most often they become
 * one element, which kernels might take for the axis that is dense. */
static void slide(sb_view *view) {
    ptrdiff_t *stride = &view->strides[random_below((size_t)view->ndim - one_in(2))];
    const ptrdiff_t whole = *stride < 0 ? -*stride : *stride;
    const ptrdiff_t part = ONE_OF(ptrdiff_t, 1, 1, 1, 0, 2, whole / 2, whole - 1);
    if (part >= 0 && part < whole) *stride = *stride < 0 ? -part : part;
}

uint64_t *trial_add(trial *t, int which, sb_type type, int ndim, const size_t *shape) {
    operand *o = &t->operands[which];
    bool awkward = !t->plain && one_in(3), may_repeat = which != OUT && !t->in_place;
    o->at = lay_out(type, ndim, shape, awkward, may_repeat);
    if (!t->plain && may_repeat && ndim > 1 && one_in(4)) slide(&o->at.view);
    const operand *x = &t->operands[X];
    if (which == Y && x->at.view.type == type && x->at.view.ndim == ndim &&
        !memcmp(x->at.view.shape, shape, (size_t)ndim * sizeof *shape) && one_in(3)) {
        fenced_free(o->at.memory);
        o->at = lay_out_like(&x->at);
    }
    o->n = 1;
    for (int d = 0; d < ndim; d++)
        o->n *= shape[d];
    return o->bits = NEW(uint64_t, o->n);
}

void trial_store(trial *t, int which) {
    const operand *o = &t->operands[which];
    put_elements(&o->at.view, o->bits);
    get_elements(&o->at.view, o->bits);
}

void trial_add_mask(trial *t, size_t length) {
    sb_bits *mask = NEW(sb_bits, 1);
    *mask = bits_in_layout(random_below(LAYOUTS), NULL, length);
    size_t bytes = sb_bits_words(mask->word, length) * sb_type_size(mask->word);
    t->mask_memory = fenced_new(bytes, one_in(2));
    mask->words = memset(t->mask_memory.data, one_in(2) ? 0xff : 0, bytes);
    model_randomise(mask);
    t->q.options.mask = mask;
}

bool trial_selects(const trial *t, size_t index) {
    return !t->q.options.mask || model_get(t->q.options.mask, index);
}

sb_view slice_of(const sb_view *view, int axis, size_t from, size_t length) {
    sb_view part = *view;
    ptrdiff_t skipped = length ? (ptrdiff_t)from * view->strides[axis] : 0;
    part.shape[axis] = length;
    if (view->array) part.offset += (size_t)skipped;
    if (view->data) part.data = (char *)view->data + skipped * (ptrdiff_t)sb_type_size(view->type);
    return part;
}

static void describe_trial(const trial *t, int mode) {
    print_error("%s, variant %d, in place %d, ddof %zu, mode \"%s\": ", t->name, t->variant,
                t->in_place, t->q.options.ddof, mode_name(mode));
    describe(t->q, &t->operands[X].at.view, t->axes);
    for (int k = 0; k < OPERANDS; k++) {
        const operand *o = &t->operands[k];
        if (!o->bits) continue;
        print_error("%s of %s at %p, swapped %d, strides", k == OUT ? "wanted" : "input",
                    sb_type_name(o->at.view.type), o->at.view.data, o->at.view.byte_swapped);
        for (int d = 0; d < o->at.view.ndim; d++)
            print_error(" %td", o->at.view.strides[d]);
        print_error(":");
        for (size_t i = 0; i < o->n && i < 16; i++)
            print_error(" %" PRIx64, o->bits[i]);
        print_error(o->n > 16 ? " ...\n" : "\n");
    }
}

static sb_status call_somewhere(const trial *t, int mode) {
    bool all = one_in(2);
    resident at[OPERANDS];
    arguments a = {.options = t->q.options};
    for (int k = 0; k < OPERANDS; k++) {
        if (!t->operands[k].bits) continue;
        at[k] = resident_new(&t->operands[k].at.view, all || one_in(2));
        a.view[k] = &at[k].view;
    }
    if (t->in_place) a.view[X] = a.view[OUT];
    resident_mask mask = resident_mask_new(&a.options, all || one_in(2));
    if (a.options.mask) a.options.mask = &mask.bits;

    set_mode(mode);
    unsigned controls = mode_controls();
    sb_status status = once_done(t->call(t, &a));
    bool as_found = mode_controls() == controls;
    if (mode != MODE_USUAL) set_mode(MODE_USUAL);
    assert_true(as_found);

    for (int k = 0; k < OPERANDS; k++) {
        if (t->operands[k].bits) resident_free(at[k], k == OUT);
    }
    resident_free(mask.words, false);
    return status;
}

static int draw_mode(const trial *t) {
    if (test_queue() || !one_in(6)) return MODE_USUAL;
    return (int)random_below(t->may_trap ? MODE_TRAPS : MODE_USUAL);
}

static void compare(const trial *t, int which, uint64_t *got, int mode) {
    const operand *o = &t->operands[which];
    get_elements(&o->at.view, got);
    for (size_t i = 0; i < o->n; i++) {
        if (got[i] == o->bits[i]) continue;
        describe_trial(t, mode);
        fail_msg("element %zu of %s is %" PRIx64 ", not %" PRIx64, i,
                 which == OUT ? "the output" : "an input", got[i], o->bits[i]);
    }
}

static void run_once(const trial *t, uint64_t *room) {
    const operand *x = &t->operands[X], *out = &t->operands[OUT];
    for (size_t i = 0; i < out->n; i++)
        room[i] = t->in_place ? x->bits[i] : t->before ? t->before[i] : ~out->bits[i];
    put_elements(&out->at.view, room);
    draw_threads(x->n * sb_type_size(x->at.view.type));
    int mode = draw_mode(t);
    sb_status status = call_somewhere(t, mode);
    if (status != t->status) {
        describe_trial(t, mode);
        fail_msg("the status is %d, not %d: %s", status, t->status, sb_last_error());
    }
    compare(t, OUT, room, mode);
}

void trial_run(trial *t) {
    size_t most = 0;
    for (int k = 0; k < OPERANDS; k++)
        most = t->operands[k].n > most ? t->operands[k].n : most;
    uint64_t *room = NEW(uint64_t, most);
    EACH_ISA run_once(t, room);
    assert_nothing_else_was_written(t->operands[OUT].at, t->operands[OUT].n);
    for (int k = 0; k < OPERANDS; k++) {
        if (!t->operands[k].bits) continue;
        if (k != OUT) compare(t, k, room, MODE_USUAL);
        fenced_free(t->operands[k].at.memory);
    }
    if (t->mask_memory.map) fenced_free(t->mask_memory);
}
