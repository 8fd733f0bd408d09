/* What the parts of the printer share. */
#ifndef SB_LANG_PRINTER_H
#define SB_LANG_PRINTER_H

#include "lang/print.h"

/* How a register is written: its one value, or that of lane 0; all its lanes; or lane k. */
typedef enum { AS_SCALAR, AS_VECTOR, AS_LANE } view;

typedef struct {
    FILE *out;
    const lang_program *program;
    const lang_shapes *shapes; /* NULL for one index */
    const lang_pieces *pieces; /* NULL if it is whole */
    const lang_late *late;     /* the steps to put off, or NULL */
    bool checking, is_wide;
    bool is_partial; /* some lanes may be idle from the start */
    bool estimates;  /* sums and products of floats */
    int defining;    /* a register whose definition is being written */
    view view;
    int ways, way; /* how many vectors there are, and which is being written */
} printer;

/* %r is a register, %t its type, %T a lang_type, %m a memory, %x a uint64_t, %i the idle mask of a
 * scope; and %d and %s. With no argument, %w ends the name of something that each way has its own
 * of. */
void sb_print(printer *p, const char *format, ...);

/* A register as it is held, whatever the view. */
void sb_print_name(printer *p, int reg);

/* Runs a statement with p->way set to each way in turn. */
#define EACH_WAY_OF(p) for ((p)->way = 0; (p)->way < (p)->ways || ((p)->way = 0); (p)->way++)

/* Steps `from` to `to` - 1, with a call for each piece that starts after the first. */
void sb_print_steps(printer *p, int from, int to);

/* The scope to whose end step k may jump, or -1. */
int sb_print_target(const printer *p, int k);

/* The `frame` that pieces share, and their functions; and a call of the one at step k. */
void sb_print_pieces(printer *p);
void sb_print_piece_call(printer *p, int k);

/* Any step but those that steer. */
void sb_print_step(printer *p, int k);

INLINE const char *name_of(lang_type type) {
    return type == TYPE_BOOL ? "truth" : sb_type_name((sb_type)type);
}

INLINE lang_type type_at(const printer *p, int reg) {
    return p->program->registers.at[reg].type;
}

INLINE lang_shape shape_at(const printer *p, int reg) {
    return p->shapes ? p->shapes->shape[reg] : (lang_shape){0};
}

/* Whether plain doubles are enough to estimate a sum or a product. */
INLINE bool is_rough(const lang_program *program, int parameter) {
    const sb_parameter *v = &program->parameters.at[parameter];
    const lang_binding *b = &program->bindings.at[parameter];
    return v->op == SB_PROD ? b->is_narrow : v->type == SB_F32 && !b->has_products;
}

INLINE bool is_in_frame(const printer *p, int reg) {
    return p->pieces && p->pieces->is_shared[reg];
}

/* Whether some lanes may be waiting, so that only those of `m` are running. */
INLINE bool is_masked(const printer *p, int k) {
    return p->is_partial || (p->shapes && p->shapes->flow[k].inner >= 0);
}

#endif
