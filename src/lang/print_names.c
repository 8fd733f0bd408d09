/* Prints the names of types, registers and memories. */
#include "lang/printer.h"

#include <inttypes.h>
#include <stdarg.h>

static void print_type(printer *p, lang_type type) {
    p->is_wide |= p->view == AS_VECTOR && bits_in(type) == 64;
    fprintf(p->out, "%s%s", p->view == AS_VECTOR ? "v" : "", name_of(type));
}

void sb_print_name(printer *p, int reg) {
    const lang_register *r = &p->program->registers.at[reg];
    const lang_shape shape = shape_at(p, reg);
    if (r->kind == IS_CONSTANT) {
        sb_print(p, "%s_of_word(%x)", name_of(r->type), r->bits);
    } else if (r->kind == IS_TOTAL) {
        sb_print(p, p->shapes ? "s->r%d[%d]" : "s->r%d", p->program->bindings.at[r->bits].slot,
                 p->way);
    } else if (shape.stride && p->way > 0) {
        sb_print(p, "%s_add(t%d, (%s)(%d * WIDTH))", name_of(r->type), reg, name_of(r->type),
                 p->way * shape.stride);
    } else {
        if (is_in_frame(p, reg) && reg != p->defining) sb_print(p, "f->");
        sb_print(p, shape.varies ? "t%d%w" : "t%d", reg);
    }
}

static void print_register(printer *p, int reg) {
    const lang_shape shape = shape_at(p, reg);
    const char *type = name_of(type_at(p, reg));
    const bool spreads = p->view == AS_VECTOR && !shape.varies,
               steps = p->view == AS_LANE && shape.stride;
    if (spreads) sb_print(p, shape.stride ? "%t_ramp(%d, " : "%t_spread(", reg, shape.stride);
    if (steps) sb_print(p, "%s_add((%s)((int)k * %d), ", type, type, shape.stride);
    sb_print_name(p, reg);
    fputs(spreads || steps ? ")" : p->view == AS_LANE && shape.varies ? "[k]" : "", p->out);
}

static void print_memory(printer *p, int which) {
    const lang_memory *memory = &p->program->memories.at[which];
    sb_print(p,
             memory->kind == IN_PARAMETER ? "a->p%d"
             : memory->kind == IN_TABLE   ? "array%d"
             : p->pieces                  ? "f->array%d%w"
                                          : "array%d%w",
             memory->kind == IN_PARAMETER ? memory->which : which);
}

static void print_idle(printer *p, int scope) {
    sb_print(p, p->pieces && p->pieces->cut[scope].is_shared ? "f->idle%d%w" : "idle%d%w", scope);
}

void sb_print(printer *p, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (const char *c = format; *c; c++) {
        if (*c != '%') {
            putc_unlocked(*c, p->out);
            continue;
        }
        switch (*++c) {
        case 'r': print_register(p, va_arg(arguments, int)); break;
        case 't': print_type(p, type_at(p, va_arg(arguments, int))); break;
        case 'T': print_type(p, va_arg(arguments, int)); break;
        case 'm': print_memory(p, va_arg(arguments, int)); break;
        case 'i': print_idle(p, va_arg(arguments, int)); break;
        case 'w': fprintf(p->out, "_%d", p->way); break;
        case 'x': fprintf(p->out, "UINT64_C(0x%" PRIx64 ")", va_arg(arguments, uint64_t)); break;
        case 'd': fprintf(p->out, "%d", va_arg(arguments, int)); break;
        default: sb_print(p, va_arg(arguments, const char *));
        }
    }
    va_end(arguments);
}
