/* The elementwise functions. */
#include "arguments.h"
#include "mask.h"
#include "result.h"

#define MOST_OPERANDS 3

/* As in NumPy 2, a Python number takes its type from the other operands. */
static bool is_weak(PyObject *object) {
    return PyFloat_CheckExact(object) || PyLong_CheckExact(object);
}

/* Those that NumPy would work out in integers. */
static bool keeps_integers(sb_function f) {
    return f == SB_ADD || f == SB_SUB || f == SB_MUL || f == SB_FMA || f == SB_POW;
}

typedef struct {
    sb_function function;
    int count;
    operand in[MOST_OPERANDS];
    scalar number[MOST_OPERANDS];
    bool converted[MOST_OPERANDS]; /* and so a copy that only this call has */
} operands;

typedef struct {
    bool arrays, floats, python_floats, doubles, wide_integers;
} census;

static census take_census(const operands *o, arguments given) {
    census has = {0};
    for (int k = 0; k < o->count; k++) {
        has.python_floats |= PyFloat_CheckExact(given[k]);
        if (is_weak(given[k])) continue;
        element type = o->in[k].type;
        has.arrays = true;
        has.floats |= is_float(type);
        has.doubles |= type == SB_F64;
        has.wide_integers |= is_integer(type) && size_of(type) > 2;
    }
    return has;
}

static bool choose_type(const operands *o, const result *r, arguments given, element *type) {
    const char *name = sb_function_name(o->function);
    const census has = take_census(o, given);
    bool too_wide = has.doubles || has.wide_integers;
    if (!given[DTYPE] && !r->out) {
        REQUIRE(has.floats || has.python_floats || !keeps_integers(o->function), PyExc_TypeError,
                "samebits has no %s of integers; pass dtype=float to work in floats", name);
        bool stays_short =
            has.floats || (has.arrays && !has.python_floats && o->function != SB_DIV);
        *type = stays_short && !too_wide ? SB_F32 : SB_F64;
        return true;
    }
    *type = r->out ? r->to.type : NO_ELEMENT;
    TRY(read_dtype(given[DTYPE], type));
    REQUIRE(is_float(*type), PyExc_TypeError, "%s gives float32 or float64, not %s", name,
            element_name(*type));
    REQUIRE(!r->out || r->to.type == *type, PyExc_TypeError, "dtype is %s, but out is %s",
            element_name(*type), element_name(r->to.type));
    REQUIRE(*type == SB_F64 || !too_wide, PyExc_TypeError,
            "a float32 %s of these operands would be rounded twice; convert them first", name);
    return true;
}

/* Brings the operands to one type, and widens `s` to hold them. */
static bool convert(call *c, operands *o, arguments given, element type, shape *s) {
    for (int k = 0; k < o->count; k++) {
        o->converted[k] = !is_weak(given[k]) && o->in[k].type != type;
        if (is_weak(given[k])) {
            TRY(scalar_from_python(given[k], type, &o->number[k]));
            view_host_value(&o->in[k].view, &o->number[k], (sb_type)type);
        } else {
            TRY(operand_convert(c, &o->in[k], type) && shape_include(s, &o->in[k].view));
        }
    }
    return true;
}

/* Sets `*like` to the strides of the first operand that has elements of its own throughout, and
 * `*spare` to a converted one that is laid out as that is, and so could hold the result. */
static bool spread(operands *o, const shape *s, const ptrdiff_t **like, const operand **spare) {
    for (int k = 0; k < o->count; k++) {
        sb_view *view = &o->in[k].view;
        if (view->ndim == 0) continue;
        const size_t own = elements_of(view);
        const bool has_every_axis = view->ndim == s->ndim;
        TRY(broadcast(view, s->ndim, s->length));
        if (own != elements_of(view)) continue;
        if (!*like) *like = view->strides;
        if (o->converted[k] && has_every_axis && own > 0 &&
            !memcmp(*like, view->strides, (size_t)s->ndim * sizeof **like))
            *spare = &o->in[k];
    }
    return true;
}

#define CALL_1(f) f(x, out, n)
#define CALL_2(f) f(x, y, out, n)
#define CALL_3(f) f(x, y, z, out, n)
#define CASE(name, id, count) \
    case id: type == SB_F64 ? CALL_##count(sb_##name##_f64) : CALL_##count(sb_##name##_f32); break;

/* The plain-pointer calls, which spare a short array the checks and planning of views. */
static sb_status map_dense(sb_function function, sb_type type, const void *x, const void *y,
                           const void *z, void *out, size_t n) {
    switch (function) {
        SB_FUNCTIONS(CASE)
    default: break;
    }
    return SB_OK;
}

/* `is_new`: whether `out` was made for this call, and so is an operand or overlaps none. */
static sb_status run(const call *c, const operands *o, const sb_view *out, bool is_new,
                     const sb_bits *kept, size_t n) {
    const sb_view *x = &o->in[0].view, *y = o->count > 1 ? &o->in[1].view : NULL,
                  *z = o->count > 2 ? &o->in[2].view : NULL;
    bool dense = is_new && !kept && !c->queue && is_dense(out);
    for (int k = 0; k < o->count; k++)
        dense = dense && o->in[k].view.ndim == out->ndim && is_dense(&o->in[k].view);
    if (!dense) return sb_map(c->queue, o->function, x, y, z, out, kept);
    return map_dense(o->function, out->type, x->data, y ? y->data : NULL, z ? z->data : NULL,
                     out->data, n);
}

static PyObject *map(sb_function function, int count, arguments given) {
    BEGIN_CALL(c, given[DEVICE]);
    operands o;
    o.function = function;
    o.count = count;
    for (int k = 0; k < count; k++)
        TRY(is_weak(given[k]) || operand_read(c, given[k], &o.in[k]));
    mask m;
    result r;
    element type;
    TRY(mask_begin(c, given[WHERE], &m) && result_begin(c, given[OUT], &r));

    shape s;
    s.ndim = 0;
    const ptrdiff_t *like = NULL;
    const operand *spare = NULL;
    TRY(choose_type(&o, &r, given, &type) && convert(c, &o, given, type, &s));
    TRY(!m.unpacked || shape_include(&s, &m.bools.view));
    TRY(!r.out || shape_include(&s, &r.to.view));
    TRY(spread(&o, &s, &like, &spare) && mask_make(c, &m, s.ndim, s.length));
    if (spare && !r.out && !m.bits && !c->resident) {
        r.to = *spare;
    } else {
        TRY(result_make(c, &r, type, s.ndim, s.length, like));
    }

    const sb_view *out = &r.to.view;
    size_t n = elements_of(out);
    TRY(!m.bits || r.out || RUN(c, n, sb_fill(c->queue, out, &(scalar){0})));
    TRY(RUN(c, n, run(c, &o, out, !r.out, m.bits, n)));
    return result_end(c, &r);
}

/* The package gives NumPy's names to those whose C names differ. */
#define OPERANDS_1 "x"
#define OPERANDS_2 "x1, x2"
#define OPERANDS_3 "x1, x2, x3"
#define DEFINE(name, id, count)                                                              \
    FUNCTION(name, OPERANDS_##count ", /, out=None, *, where=True, dtype=None, device=None", \
             "The correctly rounded " #name " of each element, with broadcasting.",          \
             map(id, count, given))
SB_FUNCTIONS(DEFINE)

#define LIST(name, ...) ENTRY(name),
bool add_math(PyObject *module) {
    static PyMethodDef functions[] = {SB_FUNCTIONS(LIST){0}};
    return PyModule_AddFunctions(module, functions) == 0;
}
