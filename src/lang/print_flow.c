/* Prints the steps that steer.
 *
 * Where lanes part ways, `m` has those that are running. The others wait in the `idle` mask of a
 * divergent scope, and join in again at its end. If none is left running, the rest of the scope is
 * skipped. */
#include "lang/printer.h"

/* Below this, doing an arm of an `if` for no lanes costs less than asking whether there are any. */
enum { WORTH_SKIPPING = 16 };

static lang_flow flow_at(const printer *p, int k) {
    return p->shapes ? p->shapes->flow[k] : (lang_flow){.inner = -1};
}

static void print_any(printer *p) {
    EACH_WAY_OF (p)
        sb_print(p, p->way ? " | m%w" : "vtruth_any(m%w");
    sb_print(p, ")");
}

static void print_arm(printer *p, int k) {
    if (flow_at(p, k).cost >= WORTH_SKIPPING) sb_print(p, "if ("), print_any(p), sb_print(p, ") ");
    sb_print(p, "{\n");
}

static void print_open(printer *p, int k, const lang_step *step) {
    const bool divergent = flow_at(p, k).divergent;
    if (step->action == DO_LOOP) {
        sb_print(p, "for (;;) {\n");
    } else if (step->action == DO_BLOCK) {
        EACH_WAY_OF (p)
            sb_print(p, divergent ? "vtruth outer%d%w = m%w, idle%d%w; %i = (vtruth){0}; " : "", k,
                     k, k);
        sb_print(p, "{\n");
    } else if (!divergent) {
        sb_print(p, step->action == DO_IF ? "if (%r) {\n" : "} else {\n", step->a);
    } else if (step->action == DO_IF) {
        EACH_WAY_OF (p)
            sb_print(p, "vtruth outer%d%w = m%w, idle%d%w = m%w & ~%r; m%w &= %r; ", k, k, step->a,
                     step->a);
        print_arm(p, k);
    } else {
        const int first = step->what;
        sb_print(p, "} end%d:; ", first);
        EACH_WAY_OF (p)
            sb_print(p, "vtruth outer%d%w = outer%d%w, idle%d%w = m%w; m%w = idle%d%w; ", k, first,
                     k, first);
        print_arm(p, k);
    }
}

int sb_print_target(const printer *p, int k) {
    const lang_step *step = &p->program->steps.at[k];
    if (step->action == DO_EXIT) return flow_at(p, k).divergent ? flow_at(p, k).inner : step->what;
    if (step->action != DO_END || !flow_at(p, step->what).divergent) return -1;
    const lang_step *opening = &p->program->steps.at[step->what];
    const bool escaped = flow_at(p, step->what).is_escaped ||
                         (opening->action == DO_ELSE && flow_at(p, opening->what).is_escaped);
    return escaped ? flow_at(p, k).inner : -1;
}

static void print_end(printer *p, int k, int scope) {
    const lang_step *opening = &p->program->steps.at[scope];
    const lang_flow flow = flow_at(p, scope);
    const int target = sb_print_target(p, k);
    sb_print(p, flow.divergent || opening->action == DO_BLOCK ? "} end%d:;\n" : "}\n", scope);
    if (!flow.divergent) return;
    EACH_WAY_OF (p)
        sb_print(p, target >= 0 ? "m%w |= %i;\n" : "m%w = outer%d%w;\n", scope);
    if (target >= 0) sb_print(p, "if (!"), print_any(p), sb_print(p, ") goto end%d;\n", target);
}

static void print_exit(printer *p, int k, int block) {
    EACH_WAY_OF (p)
        sb_print(p, flow_at(p, k).divergent ? "%i |= m%w; m%w ^= m%w; " : "", block);
    sb_print(p, "goto end%d;\n", sb_print_target(p, k));
}

static void print_putting_off(printer *p) {
    p->view = AS_VECTOR;
    EACH_WAY_OF (p) {
        for (int k = 0; k < p->late->inputs; k++) {
            const int r = p->late->input[k];
            sb_print(p, "PUT_OFF(%s, %d, %r, m%w) ", name_of(type_at(p, r)), k, r);
        }
        sb_print(p, "s->late += vtruth_count(m%w, false);\n");
    }
    sb_print(p, "catch_up_if_full(a, s);\n");
}

void sb_print_steps(printer *p, int from, int to) {
    for (int k = from; k < to; k++) {
        const lang_step *step = &p->program->steps.at[k];
        p->view = AS_SCALAR;
        if (k > from && p->pieces && p->pieces->cut[k].end) {
            sb_print_piece_call(p, k);
            k = p->pieces->cut[k].end - 1;
        } else if (p->late && k == p->late->from) {
            print_putting_off(p);
            k = p->late->end - 1;
        } else if (opens_scope(step->action)) {
            print_open(p, k, step);
        } else if (step->action == DO_END) {
            print_end(p, k, step->what);
        } else {
            step->action == DO_EXIT ? print_exit(p, k, step->what) : sb_print_step(p, k);
        }
    }
}
