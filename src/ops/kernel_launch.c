/* Launching a kernel, and giving the host what it comes to. */
#include "arith/row.h"
#include "ops/kernel.h"

/* Gives faults. */
static uint32_t deliver_unrounded(const sb_arg *arg, void *to, outcome *o) {
    sb_acc spare;
    if (arg->kind == SB_ARG_ROW) return row_add(to, (int)arg->length, &o->acc, &spare);
    arg->kind == SB_ARG_ACC ? sb_acc_merge(to, &o->acc) : sb_product_merge(to, &o->product);
    return 0;
}

/* The same. `sum` is NULL unless the outcome is still in it. */
INLINE uint32_t deliver(const sb_parameter *v, const sb_arg *arg, void *to, outcome *o,
                        user_sum *sum) {
    const bool updates = arg->kind == SB_ARG_UPDATE, rounds = updates || arg->kind == SB_ARG_RESULT;
    uint64_t bits = updates ? element_bits(v->type, to) : 0;
    bool decided = sum && rounds && sb_user_sum_round(sum, v->type, updates, &bits);
    if (!decided) {
        if (sum) sb_user_sum_complete(sum);
        if (!rounds) return deliver_unrounded(arg, to, o);
        decided = outcome_round(o, v->op, v->type, updates, &bits);
    }
    element_store(to, 0, type_size(v->type), bits);
    return decided ? 0 : FAULT_ONE_PASS;
}

uint32_t sb_kernel_deliver(const sb_kernel_call *call, outcome *outcomes, user_sum *sums) {
    const lang_program *program = &call->kernel->program;
    uint32_t faults = 0;
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const sb_arg *arg = &call->args[k];
        if (v->role != SB_REDUCTION_ROLE || goes_to_device(call, arg)) continue;
        const lang_binding *b = &program->bindings.at[k];
        const bool is_listed = sums && outcome_kind_of(v->op, v->type) == BY_DIGITS;
        faults |= deliver(v, arg, sb_kernel_destination(call, arg).handle, &outcomes[b->slot],
                          is_listed ? &sums[b->sum] : NULL);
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

static sb_status deliver_from_cpu(const void *context, outcome *outcomes, user_sum *sums,
                                  uint32_t faults) {
    const sb_kernel_call *call = context;
    if (call->checking)
        TRY(sb_kernel_explain_stray(call, outcomes[call->kernel->program.reductions].first_stray));
    faults |= sb_kernel_deliver(call, outcomes, sums);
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
    if (build->device) return sb_kernel_run_on_device(&call, build);
    return sb_cpu_user_run(&build->module, &kernel->program, &kernel->shapes, &call.launch,
                           deliver_from_cpu, &call);
}
