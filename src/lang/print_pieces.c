/* Prints the pieces of a long program (lang/pieces.h). What they share is in a `frame`, whose `to`
 * tells how one ended: at its own end if that is 0, and otherwise by a jump to the end of scope
 * `to` - 1. */
#include "lang/printer.h"

static void print_frame(printer *p) {
    const lang_program *program = p->program;
    sb_print(p, "typedef struct {\nint to; %s;\n", p->shapes ? "vtruth m" : "bool has_strayed");
    for (int r = 0; r < program->registers.n; r++) {
        if (!is_in_frame(p, r)) continue;
        p->view = shape_at(p, r).varies ? AS_VECTOR : AS_SCALAR;
        p->defining = r;
        sb_print(p, "%t %r;\n", r, r);
    }
    p->defining = 0;
    p->view = p->shapes ? AS_VECTOR : AS_SCALAR;
    for (int k = 0; k < program->memories.n; k++) {
        const lang_memory *memory = &program->memories.at[k];
        if (memory->kind == IN_LOCAL_ARRAY)
            sb_print(p, "%T array%d%w[%d];\n", memory->type, k, (int)memory->length);
    }
    for (int k = 0; p->shapes && k < program->steps.n; k++) {
        if (p->pieces->cut[k].is_shared) sb_print(p, "vtruth idle%d%w;\n", k);
    }
    sb_print(p, "} frame;\n");
}

/* The next scope after `last`, outside the piece, to whose end that may jump; or -1. */
static int next_way_out(const printer *p, int first, int last) {
    int next = first;
    for (int k = first; k < p->pieces->cut[first].end; k++) {
        const int target = sb_print_target(p, k);
        if (target > last && target < next) next = target;
    }
    return next < first ? next : -1;
}

#define EACH_WAY_OUT(scope, p, first) \
    for (int scope = -1; (scope = next_way_out(p, first, scope)) >= 0;)

static void print_piece(printer *p, int first) {
    sb_print(p,
             "static NOINLINE void piece%d(const arguments *restrict a, %s *restrict s, frame "
             "*restrict f, "
             "const int64_t i) {\nint to = 0;\n",
             first, p->shapes ? "vstate" : "state");
    if (p->shapes) sb_print(p, "vtruth m%w = f->m;\n");
    sb_print_steps(p, first, p->pieces->cut[first].end);
    EACH_WAY_OUT (scope, p, first)
        sb_print(p, "if (0) end%d: to = %d;\n", scope, scope + 1);
    sb_print(p, p->shapes ? "f->to = to; f->m = m%w;\n}\n" : "f->to = to;\n}\n");
}

/* Those that a piece calls start after it. */
void sb_print_pieces(printer *p) {
    print_frame(p);
    for (int k = p->program->steps.n - 1; k >= 0; k--) {
        if (p->pieces->cut[k].end) print_piece(p, k);
    }
}

void sb_print_piece_call(printer *p, int k) {
    sb_print(
        p, p->shapes ? "f->m = m%w; piece%d(a, s, f, i); m%w = f->m;\n" : "piece%d(a, s, f, i);\n",
        k);
    if (p->checking) sb_print(p, "if (f->has_strayed) return;\n");
    EACH_WAY_OUT (scope, p, k)
        sb_print(p, "if (f->to == %d) goto end%d;\n", scope + 1, scope);
}
