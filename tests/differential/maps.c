/* Elementwise functions and arithmetic: on views, on arrays, and one number at a time. */
#include "reference.h"
#include "trial.h"

#include <string.h>

static sb_function function;

static sb_status map_views(const trial *t, const arguments *a) {
    (void)t;
    return sb_map(test_queue(), function, a->view[X], a->view[Y], a->view[Z], a->view[OUT],
                  a->options.mask);
}

#define ARRAYS_1(name, t, T) sb_##name##_##t(x, out, n)
#define ARRAYS_2(name, t, T) \
    y_varies ? sb_##name##_##t(x, y, out, n) : sb_##name##_scalar_##t(x, *(const T *)y, out, n)
#define ARRAYS_3(name, t, T) sb_##name##_##t(x, y, z, out, n)
#define SINGLE_1(call, T) call(((const T *)x)[i])
#define SINGLE_2(call, T) call(((const T *)x)[i], ((const T *)y)[y_varies ? i : 0])
#define SINGLE_3(call, T) call(((const T *)x)[i], ((const T *)y)[i], ((const T *)z)[i])

/* The calls on single numbers are the ones that may trap. */
static sb_status map_pointers(const trial *t, const arguments *a) {
    const void *x = a->view[X]->data, *y = a->view[Y] ? a->view[Y]->data : x,
               *z = a->view[Z] ? a->view[Z]->data : x;
    void *out = a->view[OUT]->data;
    const size_t n = t->operands[OUT].n;
    const bool wide = t->q.input == SB_F64, y_varies = t->operands[Y].at.view.ndim > 0;
#define ARRAYS(name, id, count) \
    if (function == id) wide ? ARRAYS_##count(name, f64, double) : ARRAYS_##count(name, f32, float);
#define SINGLE(name, id, count)                                                         \
    if (function == id && wide) ((double *)out)[i] = SINGLE_##count(sb_##name, double); \
    if (function == id && !wide) ((float *)out)[i] = SINGLE_##count(sb_##name##f, float);
    if (!t->may_trap) {
        SB_FUNCTIONS(ARRAYS)
    }
    for (size_t i = 0; t->may_trap && i < n; i++) {
        SB_FUNCTIONS(SINGLE)
    }
    return SB_OK;
}

/* MPFR takes microseconds, so a case repeats a few operands in many places, and they are looked up.
 */
static uint64_t answer_for(sb_type type, const uint64_t bits[3]) {
    static struct { uint64_t key[4], answer; } known[1 << 14];
    const uint64_t key[] = {bits[X], bits[Y], bits[Z], 2 * (uint64_t)function + type};
    uint64_t slot = ((bits[X] * 3 + bits[Y]) * 5 + bits[Z]) * 0x9e3779b97f4a7c15 >> 50;
    if (memcmp(known[slot].key, key, sizeof key) != 0) {
        operands o = {float_value(bits[X], type), float_value(bits[Y], type),
                      float_value(bits[Z], type)};
        known[slot].answer = function_oracle(function, type, o);
        memcpy(known[slot].key, key, sizeof key);
    }
    return known[slot].answer;
}

/* Known to need the slow stage, if the folder of data is there and has a list for the function. */
static operands draw_hard(sb_type type, operands otherwise) {
    static struct {
        bool read;
        size_t n;
        operands *cases;
    } lists[SB_FUNCTION_COUNT][2];
    __typeof__(**lists) *list = &lists[function][type == SB_F32];
    if (!list->read && has_data()) list->n = hard_cases(function, type, &list->cases);
    list->read = true;
    uint64_t choice = random_bits();
    return list->n ? list->cases[choice % list->n] : otherwise;
}

/* Of one kind, but for a few that may be rare, so that whole vectors have none of those. */
static void fill_operands(trial *t, size_t n) {
    const size_t usual = 1 + random_below(function < SB_EXP ? 32 : 6 + n / 256),
                 odd = 1 + random_below(4);
    const size_t odds = ONE_OF(size_t, 2, 10, 100, n + 1);
    input_kind kind = one_in(2) ? INPUT_ORDINARY : (input_kind)random_below(INPUT_KINDS);
    operands *pool = NEW(operands, usual + odd);
    for (size_t k = 0; k < usual + odd; k++)
        pool[k] = draw_operands(function, t->q.input,
                                k < usual ? kind : (input_kind)random_below(INPUT_KINDS));
    if (one_in(3)) pool[usual] = draw_hard(t->q.input, pool[usual]);
    for (size_t i = 0; i < n || i == 0; i++) {
        operands o = pool[one_in(odds) ? usual + random_below(odd) : random_below(usual)];
        for (int k = X; k <= Z; k++) {
            if (i < t->operands[k].n)
                t->operands[k].bits[i] = rounded_bits(k == X   ? o.x
                                                      : k == Y ? o.y
                                                               : o.z,
                                                      t->q.input);
        }
    }
}

static void answer_each(trial *t) {
    operand *out = &t->operands[OUT];
    uint64_t *before = NEW(uint64_t, out->n);
    for (size_t i = 0; i < out->n; i++) {
        uint64_t bits[3] = {0};
        for (int k = X; k <= Z && t->operands[k].bits; k++)
            bits[k] = t->operands[k].bits[t->operands[k].at.view.ndim ? i : 0];
        before[i] = t->in_place ? bits[X] : random_bits() >> 32;
        out->bits[i] = trial_selects(t, i) ? answer_for(t->q.input, bits) : before[i];
    }
    t->before = before;
}

void map_case(void) {
    if (test_queue() && !sb_device_describe(sb_queue_device(test_queue()))->doubles) return;
    do
        function = (sb_function)random_below(SB_FUNCTION_COUNT);
    while (test_queue() && !function_is_tested(function));
    sb_type type = draw_type();
    if (!is_float(type)) type = type_is_tested(SB_F32) ? SB_F32 : SB_F64;
    trial t = {sb_function_name(function), map_views, .q = {.input = type, .result = type}};
    t.plain = !test_queue() && one_in(3), t.in_place = one_in(4);
    if (t.plain) t.call = map_pointers, t.may_trap = one_in(3);
    size_t shape[SB_MAX_DIMS];
    const int ndim = draw_shape(shape, t.plain, draw_size()),
              count = sb_function_operands(function);
    trial_add(&t, OUT, type, ndim, shape);
    for (int k = X; k < count; k++) {
        bool may_be_scalar = t.plain ? k == Y && count == 2 : k > X || !t.in_place;
        trial_add(&t, k, type, may_be_scalar && one_in(count == 1 ? 30 : 5) ? 0 : ndim, shape);
    }
    fill_operands(&t, t.operands[OUT].n);
    for (int k = X; k < count; k++)
        trial_store(&t, k);
    if (!t.plain && one_in(3)) trial_add_mask(&t, t.operands[OUT].n);
    answer_each(&t);
    trial_run(&t);
}
