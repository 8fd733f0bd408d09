/* Prints the lists, the tables and the functions of a program. */
#include "lang/printer.h"

static void print_table(printer *p, int which) {
    const lang_memory *table = &p->program->memories.at[which];
    sb_print(p, "TABLE %T %m[] = {", table->type, which);
    for (int k = 0; k < table->length; k++)
        sb_print(p, "(%T)%x,\n", table->type, p->program->constants.at[table->which + k]);
    sb_print(p, "};\n");
}

static void print_tables(printer *p) {
    for (int k = 0; k < p->program->memories.n; k++) {
        if (p->program->memories.at[k].kind == IN_TABLE) print_table(p, k);
    }
}

static void print_head(printer *p, const char *name) {
    sb_print(p, "INLINE void %s(const arguments *a, %s *s, const int64_t i%s%s) {\n", name,
             p->shapes ? "vstate" : "state", p->is_partial ? ", const int64_t n" : "",
             p->pieces ? ", frame *const f" : "");
    if (!p->shapes) return;
    EACH_WAY_OF (p)
        sb_print(p,
                 p->is_partial ? "vtruth m%w = vtruth_first(n - %d * WIDTH);\n"
                               : "vtruth m%w = vtruth_spread(true);\n",
                 p->way);
}

static void print_function(printer *p, const lang_pieces *pieces, const char *name) {
    p->pieces = pieces && pieces->cut ? pieces : NULL;
    if (p->pieces) sb_print_pieces(p);
    print_head(p, name);
    if (p->pieces && p->checking) sb_print(p, "f->has_strayed = false;\n");
    sb_print_steps(p, 0, p->program->steps.n);
    sb_print(p, "}\n");
}

void sb_lang_print_one(FILE *out, const lang_program *program, const lang_pieces *pieces,
                       bool checking) {
    printer p = {.out = out, .program = program, .checking = checking, .ways = 1};
    print_tables(&p);
    print_function(&p, pieces, "one_index");
}

/* Each fact is monotonic in i, so one that is the same at two indices is the same between them. */
static int print_facts(printer *p, const lang_step *step, int count) {
    for (int side = 0; side < 2; side++) {
        const int x = side ? step->b : step->a, y = side ? step->a : step->b,
                  stride = shape_at(p, x).stride;
        if (step->b) sb_print(p, "facts[%d] = %t_less(%r, %r);\n", count++, x, x, y);
        if (stride)
            sb_print(p, "facts[%d] = wraps_of(%t_to_word(%r), sizeof(%t), %d, i);\n", count++, x, x,
                     x, stride);
    }
    return count;
}

static void print_assumptions(printer *p) {
    int count = 0, end = p->program->steps.n;
    while (end > 0 && !p->shapes->flow[end - 1].is_assumed)
        end--;
    sb_print(p, "INLINE void assume(const arguments *a, const int64_t i, uint64_t *facts) {\n");
    for (int k = 0; k < end; k++) {
        const lang_step *step = &p->program->steps.at[k];
        if (!step->to || !shape_at(p, step->to).is_stable) continue;
        sb_print_step(p, k);
        if (p->shapes->flow[k].is_assumed) count = print_facts(p, step, count);
    }
    sb_print(p, "}\nenum { ASSUMPTIONS = %d };\n", count);
}

/* That of the first store of neighbouring elements, or else of the first such load. */
static void print_main_place(printer *p) {
    const lang_step *best = NULL;
    for (int k = 0; k < p->program->steps.n; k++) {
        const lang_step *step = &p->program->steps.at[k];
        if ((step->action != DO_LOAD && step->action != DO_STORE) ||
            p->program->memories.at[step->what].kind != IN_PARAMETER)
            continue;
        const lang_shape index = shape_at(p, step->a);
        if (index.is_known && index.stride == 1 && (!best || step->action > best->action))
            best = step;
    }
    sb_print(p, "INLINE uint64_t main_place(const arguments *a, const int64_t i) {\nreturn ");
    if (best)
        sb_print(p, "(uintptr_t)%m / sizeof *%m + %x + (uint64_t)i", best->what, best->what,
                 shape_at(p, best->a).at_zero);
    sb_print(p, best ? ";\n}\n" : "0;\n}\n");
}

/* Tells whether there are lanes of 64 bits. */
static bool print_late(printer p, const lang_late *late, int ways) {
    p.shapes = &late->shapes, p.ways = ways;
    print_head(&p, "late_lanes");
    p.view = AS_VECTOR;
    EACH_WAY_OF (&p) {
        for (int k = 0; k < late->inputs; k++) {
            const int r = late->input[k];
            sb_print(&p, "const %t %r = TAKE_UP(%s, %d, i + %d * WIDTH);\n", r, r,
                     name_of(type_at(&p, r)), k, p.way);
        }
    }
    sb_print_steps(&p, late->from, late->end);
    sb_print(&p, "}\n");
    return p.is_wide;
}

bool sb_lang_print_many(FILE *out, const lang_program *program, const lang_shapes *shapes,
                        const lang_pieces *pieces, const lang_late *late, int ways,
                        bool estimates) {
    printer p = {.out = out, .program = program, .shapes = shapes, .ways = 1, .is_partial = true};
    print_tables(&p);
    print_assumptions(&p);
    print_main_place(&p);
    if (late->inputs) p.is_wide |= print_late(p, late, ways), p.late = late;
    print_function(&p, pieces, "some_lanes");
    p.is_partial = false, p.ways = ways;
    if (!pieces->cut) print_function(&p, NULL, "all_lanes");
    if (estimates) {
        p.estimates = true;
        print_function(&p, NULL, "all_estimated");
        p.is_partial = true, p.ways = 1;
        print_function(&p, NULL, "some_estimated");
    }
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const lang_binding *b = &program->bindings.at[k];
        p.is_wide |= v->role == SB_REDUCTION_ROLE &&
                     (b->total ? bits_in(type_at(&p, b->total)) == 64 : !b->is_narrow);
    }
    return p.is_wide;
}

static void print_reduction(printer *p, const sb_parameter *v, const lang_binding *b) {
    if (b->total) {
        sb_print(p, " FOLD(%d, (sb_op)%d, (sb_type)%d, %t)", b->slot, v->op, v->type, b->total);
    } else if (v->op == SB_SUM) {
        sb_print(p, " SUM(%d, (sb_type)%d, %d, %d)", b->slot, v->type, b->sum, b->has_products);
    } else {
        sb_print(p, " PRODUCT(%d, (sb_type)%d)", b->slot, v->type);
    }
}

void sb_lang_print_lists(FILE *out, const lang_program *program, bool checking) {
    printer p = {.out = out, .program = program};
    sb_print(&p, "#define CHECKING %d\n#define WORDS %d\n#define REDUCTION_COUNT %d\n", checking,
             program->words, program->reductions);
    sb_print(&p, "#define PARAMETERS(SCALAR, ARRAY, FIELD, BINS)");
    for (int k = 0, n = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const int word = program->bindings.at[k].slot;
        if (v->role == SB_SCALAR_ROLE)
            sb_print(&p, " SCALAR(%d, %d, %T)", k, word, held_as(v->type));
        if (v->role == SB_ARRAY_ROLE) sb_print(&p, " ARRAY(%d, %d, %T, %d)", k, word, v->type, n++);
        if (v->role == SB_BITS_ROLE || v->role == SB_BINS_ROLE)
            sb_print(&p, " %s(%d, %d, %d)", v->role == SB_BITS_ROLE ? "FIELD" : "BINS", k, word,
                     n++);
    }
    sb_print(&p, "\n#define REDUCTIONS(FOLD, SUM, PRODUCT)");
    for (int k = 0; k < program->parameters.n; k++) {
        if (program->parameters.at[k].role == SB_REDUCTION_ROLE)
            print_reduction(&p, &program->parameters.at[k], &program->bindings.at[k]);
    }
    sb_print(&p, "\n");
}

void sb_lang_print_lanes_list(FILE *out, const lang_program *program) {
    printer p = {.out = out, .program = program};
    sb_print(&p, "#define IN_LANES(FOLD, SUM, LIST)");
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const lang_binding *b = &program->bindings.at[k];
        if (v->role != SB_REDUCTION_ROLE) continue;
        if (b->total) {
            print_reduction(&p, v, b);
        } else if (v->op == SB_SUM && !b->is_narrow) {
            sb_print(&p, " SUM(%d, %d, %d)", b->slot, b->sum, b->has_products);
        } else {
            sb_print(&p, " LIST(%d, %d, %T)", b->slot, list_number(program, k),
                     b->is_narrow ? SB_F32 : SB_F64);
        }
    }
    sb_print(&p, "\n#define ESTIMATED(ESTIMATE)");
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const lang_binding *b = &program->bindings.at[k];
        if (v->role != SB_REDUCTION_ROLE || b->total) continue;
        const bool rough = is_rough(program, k);
        sb_print(&p, " ESTIMATE(%d, (sb_op)%d, %d, %d)", b->slot, v->op, rough,
                 b->is_narrow               ? 24
                 : rough || b->has_products ? 0
                                            : 53);
    }
    sb_print(&p, "\n");
}
