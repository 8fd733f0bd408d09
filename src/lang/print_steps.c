/* Prints the steps that compute and that touch memory. For one index, every value is uniform. */
#include "arith/outcome.h"
#include "lang/printer.h"
#include "samebits/math.h"

/* Starts the definition of a temporary, and writes the rest of the step in the same view. */
static void define(printer *p, int reg) {
    p->view = shape_at(p, reg).varies ? AS_VECTOR : AS_SCALAR;
    sb_print(p, "const %t %r = ", reg, reg);
}

static const char *running(const printer *p, int k) {
    return is_masked(p, k) ? "m%w, false" : "vtruth_spread(true), true";
}

/* Starts a statement that is run for each lane in turn, and if the step has a result sets that. */
static void in_each_lane(printer *p, int k) {
    const int to = p->program->steps.at[k].to;
    if (!p->shapes || (to && !shape_at(p, to).varies)) {
        if (to) define(p, to);
        return;
    }
    p->view = AS_VECTOR;
    if (to) sb_print(p, "%t %r = {0}; ", to, to);
    sb_print(p, to ? "EACH_LANE(%s) t%d%w[k] = " : "EACH_LANE(%s) ", running(p, k), to);
    p->view = AS_LANE;
}

static void print_operands(printer *p, const lang_step *step) {
    sb_print(p,
             step->c   ? "(%r, %r, %r);\n"
             : step->b ? "(%r, %r);\n"
                       : "(%r);\n",
             step->a, step->b, step->c);
}

static bool divides_by_constant(const printer *p, const lang_step *step) {
    lang_shape divisor = shape_at(p, step->b);
    return (step->action == DO_DIV || step->action == DO_REM) && p->view == AS_VECTOR &&
           is_uniform(divisor) && divisor.is_known && divisor.at_zero - 1 < INT32_MAX;
}

/* The greater of two integers is a test and then a choice, which lanes can do in one. */
static bool takes_the_greater(const printer *p, const lang_step *step) {
    const lang_step *test = step - 1;
    return step->action == DO_SELECT && p->view == AS_VECTOR && test->action == DO_LESS &&
           test->to == step->a && test->a == step->c && test->b == step->b &&
           !is_real(type_at(p, step->to));
}

/* Whether it ends the two shifts that cut to 8 or 16 bits a number that had no more. A compiler
 * cannot see that in lanes. The first shift must be in the same function. */
static bool cuts_nothing(const printer *p, const lang_step *step) {
    const lang_step *up = step - 1;
    const int spare = shape_at(p, step->to).spare;
    return step->action == DO_SHR && spare > 0 && up->action == DO_SHL && up->to == step->a &&
           up->b == step->b && shape_at(p, up->a).spare >= spare && !p->pieces &&
           !shape_at(p, up->to).is_given;
}

static void print_pure(printer *p, const lang_step *step) {
#define X(step, name, cost) #name,
    static const char *const names[] = {PURE_STEPS(X)};
#undef X
    const lang_type to = type_at(p, step->to);
    define(p, step->to);
    if (divides_by_constant(p, step)) {
        sb_print(p, "%t_%s_by(%r, %d);\n", step->a, names[step->action], step->a,
                 (int)shape_at(p, step->b).at_zero);
        return;
    }
    if (cuts_nothing(p, step)) {
        sb_print(p, "%r;\n", step[-1].a);
        return;
    }
    if (takes_the_greater(p, step)) {
        sb_print(p, "%t_greater(%r, %r);\n", step->to, step->b, step->c);
        return;
    }
    if (step->action == DO_CONVERT) {
        sb_print(p, "%t_to_%T", step->a, to);
    } else if (step->action == DO_PUN) {
        sb_print(p, is_real(to) ? "%t_of_bits" : "%t_to_bits", is_real(to) ? step->to : step->a);
    } else if (step->action != DO_MOVE) {
        sb_print(p, "%t_%s", step->action == DO_SELECT ? step->b : step->a, names[step->action]);
    }
    print_operands(p, step);
}

static void print_set(printer *p, int k, const lang_step *step) {
    p->view = shape_at(p, step->to).varies ? AS_VECTOR : AS_SCALAR;
    const bool is_total = p->program->registers.at[step->to].kind == IS_TOTAL;
    if (p->shapes && (p->shapes->flow[k].divergent || (p->is_partial && is_total))) {
        sb_print(p, "%r = %t_select(m%w,  %r, %r);\n", step->to, step->to, step->a, step->to);
    } else {
        sb_print(p, "%r = %r;\n", step->to, step->a);
    }
}

static void print_local_access(printer *p, int k, const lang_step *step) {
    const int value = step->to ? step->to : step->b;
    if (!is_uniform(shape_at(p, step->a))) {
        in_each_lane(p, k);
        sb_print(p, step->to ? "%m[%r][k];\n" : "%m[%r][k] = %r;\n", step->what, step->a, step->b);
        return;
    }
    p->view = AS_VECTOR;
    sb_print(p, "%t *e%d%w = %m + ", value, k, step->what);
    sb_print_name(p, step->a);
    if (step->to) {
        sb_print(p, "; const %t %r = *e%d%w;\n", value, value, k);
    } else if (is_masked(p, k)) {
        sb_print(p, "; *e%d%w = %t_select(m%w,  %r, *e%d%w);\n", k, value, value, k);
    } else {
        sb_print(p, "; *e%d%w = %r;\n", k, value);
    }
}

static void print_vector_access(printer *p, int k, const lang_step *step,
                                const lang_memory *memory) {
    const lang_shape index = shape_at(p, step->a);
    const bool is_regular = !index.varies;
    if (step->to) define(p, step->to);
    p->view = AS_VECTOR;
    sb_print(p, "v%s_%s(%m",
             step->to ? (is_regular ? "load" : "gather") : (is_regular ? "store" : "scatter"),
             name_of(memory->type), step->what);
    if (is_regular) {
        sb_print(p, ", ");
        sb_print_name(p, step->a);
        sb_print(p, ", %d", index.stride);
    } else {
        sb_print(p, ", %r", step->a);
    }
    if (step->b) sb_print(p, ", %t_canonical(%r)", step->b, step->b);
    sb_print(p, ", %s);\n", running(p, k));
}

static void print_access(printer *p, int k, const lang_step *step) {
    const lang_memory *memory = &p->program->memories.at[step->what];
    if (p->shapes && memory->kind == IN_LOCAL_ARRAY) {
        print_local_access(p, k, step);
    } else if (!is_uniform(shape_at(p, step->a)) || !is_uniform(shape_at(p, step->b))) {
        print_vector_access(p, k, step, memory);
    } else if (step->to) {
        define(p, step->to);
        sb_print(p, "%m[%r];\n", step->what, step->a);
    } else {
        sb_print(p,
                 memory->kind == IN_PARAMETER ? "%m[%r] = (%T)%t_canonical(%r);\n"
                                              : "%m[%r] = (%T)(%t)%r;\n",
                 step->what, step->a, memory->type, step->b, step->b);
    }
}

static void print_check(printer *p, int k, const lang_step *step) {
    const lang_memory *memory = &p->program->memories.at[step->what];
    const char *also = p->pieces ? "f->has_strayed = true" : "(void)0";
    if (memory->kind == IN_PARAMETER) {
        sb_print(p, "CHECK(%d, %r, a->length%d, %s)\n", k, step->a, memory->which, also);
    } else {
        sb_print(p, "CHECK(%d, %r, %d, %s)\n", k, step->a, (int)memory->length, also);
    }
}

static void print_on_memory(printer *p, int k, const lang_step *step) {
    if (p->checking) print_check(p, k, step);
    if (step->action == DO_LOAD || step->action == DO_STORE) {
        print_access(p, k, step);
        return;
    }
    if (step->action == DO_SCATTER) {
        p->view = p->shapes ? AS_VECTOR : AS_SCALAR;
        sb_print(p, p->shapes ? "%t_scatter(%m, %r, %r, %s);\n" : "%t_scatter(%m, %r, %r);\n",
                 step->b, step->what, step->a, step->b, running(p, k));
        return;
    }
    in_each_lane(p, k);
    if (step->action == DO_ATOMIC) {
        sb_print(p, "%t_atomic((sb_op)%d, %m + %r, %r);\n", step->b, step->op, step->what, step->a,
                 step->b);
    } else if (step->action == DO_BIT_TEST) {
        sb_print(p, "bit_field_test(%m, %r);\n", step->what, step->a);
    } else {
        sb_print(p, "bit_field_put(%m, %r, %d);\n", step->what, step->a,
                 step->action == DO_BIT_SET);
    }
}

static void print_estimate(printer *p, int k, const lang_step *step) {
    sb_print(p, "%t_estimate_%s(&s->e%d, %d, %d, ", step->a,
             step->action == DO_MULTIPLY ? "factor"
             : step->b                   ? "product"
                                         : "term",
             p->program->bindings.at[step->what].slot, p->way, is_rough(p->program, step->what));
    sb_print(p, step->b ? "%r, %r" : "%r", step->a, step->b);
    sb_print(p, ", %s);\n", running(p, k));
}

/* A factor of 1 is common, and would cost as much as any other. */
static void print_listing(printer *p, int k, const lang_step *step) {
    const lang_binding *binding = &p->program->bindings.at[step->what];
    const int x = step->a;
    const bool widens = !binding->is_narrow && type_at(p, x) == SB_F32;
    sb_print(p, "%t_list%s(&s->r%d, %r, %d, ", x, widens ? "_wide" : "", binding->slot, x,
             p->way == p->ways - 1);
    if (step->action == DO_MULTIPLY) {
        sb_print(p, is_masked(p, k) ? "m%w & " : "");
        sb_print(p, "vtruth_not(%t_equal(%r, %t_spread(1))), false);\n", x, x, x);
    } else {
        sb_print(p, "%s);\n", running(p, k));
    }
}

static void print_update(printer *p, int k, const lang_step *step) {
    const lang_binding *binding = &p->program->bindings.at[step->what];
    p->view = p->shapes ? AS_VECTOR : AS_SCALAR;
    if (p->estimates || (p->shapes && (step->action == DO_MULTIPLY || binding->is_narrow))) {
        (p->estimates ? print_estimate : print_listing)(p, k, step);
        return;
    }
    if (step->action == DO_MULTIPLY) {
        const int x = step->a;
        sb_print(p,
                 "if (!%t_equal(%r, 1)) product_multiply(&s->r%d, (sb_type)%d, %t_to_word(%r));\n",
                 x, x, binding->slot, type_at(p, x), x, x);
        return;
    }
    sb_print(p, step->b ? "%t_add_product(" : "%t_add_term(", step->a);
    sb_print(p, p->shapes ? "%d, %d" : "&s->r%d", binding->slot, binding->has_products);
    sb_print(p, step->b ? ", %r, %r" : ", %r", step->a, step->b);
    sb_print(p, p->shapes ? ", %d, %s);\n" : ");\n", p->way == p->ways - 1, running(p, k));
}

static void print_function(printer *p, int k, const lang_step *step) {
    const char *name = sb_function_name((sb_function)step->what);
    if (step->action == DO_NATIVE) {
        in_each_lane(p, k);
        sb_print(p, step->what == SB_DIV ? "NATIVE_DIV" : "NATIVE_%t(%s)", step->a, name);
        print_operands(p, step);
        return;
    }
    define(p, step->to);
    if (p->view == AS_VECTOR) {
        sb_print(p, "%t_result(&call%d, %d);\n", step->to, k, p->way);
    } else {
        sb_print(p, "%t_CALL(%s_rounded, %d, %r, %r);\n", step->to, name, step->what, step->a,
                 step->b ? step->b : step->a);
    }
}

/* One call serves all the ways. */
static void print_call(printer *p, int k, const lang_step *step) {
    p->view = AS_VECTOR;
    sb_print(p, "%t_call call%d; call%d.used = 0;\n", step->to, k, k);
    EACH_WAY_OF (p) {
        sb_print(p, "%t_operands(&call%d, %d, %r, %r, %d, %s);\n", step->to, k, p->way, step->a,
                 step->b ? step->b : step->a, step->b != 0, running(p, k));
    }
    sb_print(p, "%t_make(&call%d, %d);\n", step->to, k, step->what);
}

static void print_clear(printer *p, int which) {
    const lang_memory *memory = &p->program->memories.at[which];
    p->view = p->shapes ? AS_VECTOR : AS_SCALAR;
    if (p->pieces) {
        sb_print(p, "memset(%m, 0, sizeof %m);\n", which, which);
    } else {
        sb_print(p, "%T %m[%d] = {0};\n", memory->type, which, (int)memory->length);
    }
}

static void print_one_way(printer *p, int k) {
    const lang_step *step = &p->program->steps.at[k];
    p->view = AS_SCALAR;
    switch (step->action) {
    case DO_INDEX: sb_print(p, "const i64 t%d = i;\n", step->to); break;
    case DO_ARGUMENT:
        sb_print(p, "const %t t%d = a->p%d;\n", step->to, step->to, step->what);
        break;
    case DO_FUNCTION:
    case DO_NATIVE: print_function(p, k, step); break;
    case DO_DECLARE:
        p->view = shape_at(p, step->to).varies ? AS_VECTOR : AS_SCALAR;
        sb_print(p, "%t %r = {0};\n", step->to, step->to);
        break;
    case DO_SET: print_set(p, k, step); break;
    case DO_CLEAR: print_clear(p, step->what); break;
    default:
        if (is_pure(step->action)) {
            print_pure(p, step);
        } else {
            (touches_memory(step->action) ? print_on_memory : print_update)(p, k, step);
        }
    }
}

/* A register that pieces share is defined like any other, and then copied to the frame. */
void sb_print_step(printer *p, int k) {
    const lang_step *step = &p->program->steps.at[k];
    const bool is_one = step->to && !shape_at(p, step->to).varies;
    p->defining = step->action == DO_SET ? 0 : step->to;
    if (is_one) {
        print_one_way(p, k);
    } else {
        if (step->action == DO_FUNCTION) print_call(p, k, step);
        EACH_WAY_OF (p)
            print_one_way(p, k);
    }
    if (is_in_frame(p, p->defining))
        sb_print(p, is_one ? "f->t%d = t%d;\n" : "f->t%d%w = t%d%w;\n", step->to, step->to);
    p->defining = 0;
}
