#include "lang/pieces.h"

#include <stdlib.h>

/* With what its last statement brings, a piece may weigh three times this. */
int sb_lang_piece_weight = 400;

/* A program stays whole up to the weight of this many. */
enum { MOST_WHOLE = 5 };

/* Roughly how much code a step becomes. */
static int weight_of(lang_action action) {
    if (action == DO_ADD_TERM || action == DO_ADD_PRODUCT) return 20;
    if (action == DO_FUNCTION || action == DO_NATIVE || action == DO_MULTIPLY ||
        touches_memory(action))
        return 12;
    return action == DO_IF ? 6 : 1;
}

/* The statements of a scope since its last piece; and the weight of the `if` before an `else`. */
typedef struct {
    int from, weight, before;
} run;

static void make_piece(lang_cut *cut, int from, int end) {
    cut[from].end = end;
    cut[from].owner = from + 1;
    for (int k = from + 1; k < end; k = cut[k].end ? cut[k].end : k + 1) {
        if (!cut[k].end) cut[k].owner = from + 1;
    }
}

static void find_pieces(const lang_program *program, lang_cut *cut, run *now) {
    now->from = 1; /* the first step stays outside */
    for (int k = 1; k < program->steps.n; k++) {
        const lang_action action = program->steps.at[k].action;
        int weight = weight_of(action);
        if (closes_scope(action)) weight += now->weight + now->before, now--;
        if (opens_scope(action)) {
            *++now = (run){.from = k + 1, .before = weight};
        } else if ((now->weight += weight) >= sb_lang_piece_weight) {
            make_piece(cut, now->from, k + 1);
            now->from = k + 1, now->weight = 0;
        }
    }
}

/* `home` is room for the owner of the step that defines each register. */
static void find_shared(const lang_program *program, lang_pieces *pieces, int *home) {
    lang_cut *cut = pieces->cut;
    for (int k = 0; k < program->steps.n; k++) {
        const lang_step *step = &program->steps.at[k];
        if (step->action != DO_SET) home[step->to] = cut[k].owner;
        if (step->action == DO_EXIT)
            cut[step->what].is_shared |= cut[step->what].owner != cut[k].owner;
        const int used[] = {step->to, step->a, step->b, step->c};
        for (const int *r = used; r < used + 4; r++) {
            const lang_register_kind kind = program->registers.at[*r].kind;
            if (kind == IS_CONSTANT || kind == IS_TOTAL || home[*r] == cut[k].owner) continue;
            pieces->shared += !pieces->is_shared[*r];
            pieces->is_shared[*r] = true;
        }
    }
}

bool sb_lang_pieces(const lang_program *program, lang_pieces *pieces) {
    *pieces = (lang_pieces){0};
    int weight = 0;
    for (int k = 0; k < program->steps.n; k++)
        weight += weight_of(program->steps.at[k].action);
    if (weight <= MOST_WHOLE * sb_lang_piece_weight) return true;
    const size_t steps = (size_t)program->steps.n, registers = (size_t)program->registers.n;
    pieces->cut = calloc(steps, sizeof *pieces->cut);
    pieces->is_shared = calloc(registers, sizeof *pieces->is_shared);
    run *runs = calloc(steps, sizeof *runs);
    int *home = calloc(registers, sizeof *home);
    const bool has_memory = pieces->cut && pieces->is_shared && runs && home;
    if (has_memory) find_pieces(program, pieces->cut, runs), find_shared(program, pieces, home);
    free(runs), free(home);
    return has_memory;
}

void sb_lang_free_pieces(lang_pieces *pieces) {
    free(pieces->cut);
    free(pieces->is_shared);
}
