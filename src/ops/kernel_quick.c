#include "ops/kernel_quick.h"

static bool is_modest(lang_reach reach) {
    const int64_t most = (int64_t)QUICK_INDICES;
    return reach.stride >= 0 && reach.least > -most && reach.most < most;
}

void sb_kernel_note_usual(sb_kernel *kernel) {
    const lang_program *program = &kernel->program;
    sb_usual *usual = calloc((size_t)program->parameters.n + 1, sizeof *usual);
    bool suits = usual && program->reductions <= MOST_QUICK_RESULTS;
    int written = 0;
    for (int k = 0; suits && k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const lang_binding *b = &program->bindings.at[k];
        const sb_arg_kind kind = v->role == SB_SCALAR_ROLE  ? SB_ARG_SCALAR
                                 : v->role == SB_ARRAY_ROLE ? SB_ARG_ARRAY
                                                            : SB_ARG_RESULT;
        usual[k] = (sb_usual){.kind = kind,
                              .type = v->type,
                              .op = v->op,
                              .is_written =
                                  kind == SB_ARG_RESULT || (kind == SB_ARG_ARRAY && !v->is_const),
                              .is_folded = b->total != 0,
                              .slot = b->slot,
                              .size = type_size(v->type),
                              .reach = kernel->reach[k]};
        written += usual[k].is_written;
        suits = v->role != SB_BITS_ROLE && v->role != SB_BINS_ROLE && is_modest(usual[k].reach);
    }
    /* A lone result is stored only when nothing will be run again. */
    kernel->must_lie_apart = program->sums + program->products > 0 && written > 1;
    if (suits) {
        kernel->usual = usual;
    } else {
        free(usual);
    }
}

bool sb_kernel_args_lie_apart(const sb_kernel *kernel, const sb_arg *args) {
    const sb_usual *usual = kernel->usual;
    for (int k = 0; k < kernel->program.parameters.n; k++) {
        if (!usual[k].is_written) continue;
        const uintptr_t low = address_of(&args[k], &usual[k]),
                        high = low + args[k].length * usual[k].size;
        for (int j = 0; j < kernel->program.parameters.n; j++) {
            if (j == k || usual[j].kind == SB_ARG_SCALAR) continue;
            const uintptr_t other = address_of(&args[j], &usual[j]);
            if (other < high && low < other + args[j].length * usual[j].size) return false;
        }
    }
    return true;
}
