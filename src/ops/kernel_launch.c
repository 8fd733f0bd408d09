/* Launching a kernel, and giving the host what it comes to. */
#include "arith/row.h"
#include "ops/kernel.h"

#include <stdlib.h>

/* Gives faults. */
static uint32_t deliver(const sb_parameter *v, const sb_arg *arg, void *to, outcome *o) {
    switch (arg->kind) {
    case SB_ARG_ACC: sb_acc_merge(to, &o->acc); return 0;
    case SB_ARG_PRODUCT: sb_product_merge(to, &o->product); return 0;
    case SB_ARG_ROW: {
        sb_acc spare;
        return row_add(to, (int)arg->length, &o->acc, &spare);
    }
    default: break;
    }
    const bool updates = arg->kind == SB_ARG_UPDATE;
    uint64_t bits = updates ? element_bits(v->type, to) : 0;
    const bool decided = outcome_round(o, v->op, v->type, updates, &bits);
    element_store(to, 0, type_size(v->type), bits);
    return decided ? 0 : FAULT_ONE_PASS;
}

uint32_t sb_kernel_deliver(const sb_kernel_call *call, outcome *outcomes) {
    const lang_program *program = &call->kernel->program;
    uint32_t faults = 0;
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const sb_arg *arg = &call->args[k];
        if (v->role != SB_REDUCTION_ROLE || goes_to_device(call, arg)) continue;
        faults |= deliver(v, arg, sb_kernel_destination(call, arg).handle,
                          &outcomes[program->bindings.at[k].slot]);
    }
    return faults;
}

sb_status sb_kernel_explain_stray(const sb_kernel_call *call, stray first) {
    if (!first.step) return SB_OK;
    const lang_program *program = &call->kernel->program;
    const lang_step *step = &program->steps.at[first.step - 1];
    const lang_memory *memory = &program->memories.at[step->what];
    size_t length = (size_t)memory->length;
    for (size_t k = 0; memory->kind == IN_PARAMETER && k < call->launch.buffers; k++) {
        if (call->memory[k].parameter == memory->which) length = call->memory[k].length;
    }
    return FAIL(SB_ERR_RANGE,
                "%s:%d:%d: at i = %" PRId64 ", index %" PRId64
                " is outside %s, whose length is %zu",
                step->place.source, step->place.line, step->place.column, first.i, first.index,
                memory->name, length);
}

static sb_status run(sb_kernel_call *call, sb_build *build, outcome *outcomes) {
    if (build->device) return sb_kernel_run_on_device(call, build, outcomes);
    const lang_program *program = &call->kernel->program;
    uint32_t faults;
    TRY(sb_cpu_user_run(&build->module, program, &call->kernel->shapes, &call->launch, outcomes,
                        &faults));
    TRY(sb_kernel_explain_stray(call, outcomes[program->reductions].first_stray));
    faults |= sb_kernel_deliver(call, outcomes);
    return faults ? sb_explain_faults(faults) : SB_OK;
}

/* So that stepping past the last index cannot overflow. */
#define FURTHEST_INDEX (INT64_C(1) << 62)

sb_status sb_kernel_launch(sb_queue *queue, sb_kernel *kernel, size_t n, const sb_arg *args,
                           size_t count, const sb_launch_options *options) {
    NEED(kernel);
    const sb_launch_options chosen = options ? *options : (sb_launch_options){0};
    if (chosen.first < -FURTHEST_INDEX || n > FURTHEST_INDEX ||
        chosen.first > FURTHEST_INDEX - (int64_t)n)
        return FAIL(SB_ERR_ARGUMENT,
                    "a kernel's indices, and their number, must be within 2^62 of 0");
    sb_kernel_call call;
    call.queue = queue, call.kernel = kernel, call.args = args, call.checking = chosen.check;
    call.launch.first = chosen.first, call.launch.n = n, call.launch.group = chosen.group;
    TRY(sb_kernel_check(&call, count));
    sb_build *build;
    TRY(sb_kernel_build_for(kernel, queue, chosen.check, &build));

    outcome few[8];
    const size_t bytes = ((size_t)kernel->program.reductions + 1) * sizeof *few;
    outcome *outcomes = bytes <= sizeof few ? few : malloc(bytes);
    if (!outcomes) return OUT_OF_MEMORY(bytes);
    sb_status status = run(&call, build, outcomes);
    if (outcomes != few) free(outcomes);
    return status;
}
