/* Launching a kernel, and giving the host what it comes to. */
#include "arith/row.h"
#include "ops/kernel_quick.h"

/* Beside the faults of base/fault.h: a product was only estimated, and that was not enough. */
enum { NEEDS_FACTORS = 1 << 30 };

/* Gives faults. */
static uint32_t deliver_unrounded(const sb_arg *arg, void *to, outcome *o) {
    sb_acc spare;
    if (arg->kind == SB_ARG_ROW) return row_add(to, (int)arg->length, &o->acc, &spare);
    arg->kind == SB_ARG_ACC ? sb_acc_merge(to, &o->acc) : sb_product_merge(to, &o->product);
    return 0;
}

/* The same. `list` is NULL unless the outcome is still in it. */
INLINE uint32_t deliver(const sb_parameter *v, const sb_arg *arg, void *to, outcome *o,
                        user_list *list) {
    const bool updates = arg->kind == SB_ARG_UPDATE, rounds = updates || arg->kind == SB_ARG_RESULT;
    uint64_t bits = updates ? element_bits(v->type, to) : 0;
    bool decided = list && sb_user_list_round(list, v->type, updates, rounds ? &bits : NULL);
    if (!decided) {
        if (list && list->stage == LIST_ESTIMATED) return NEEDS_FACTORS;
        if (!rounds) return deliver_unrounded(arg, to, o);
        decided = outcome_round(o, v->op, v->type, updates, &bits);
    }
    element_store(to, 0, type_size(v->type), bits);
    return decided ? 0 : FAULT_ONE_PASS;
}

/* Results are given in order, and an estimate that does not decide its product halts that. */
typedef struct {
    const sb_kernel_call *call;
    int next; /* parameter */
    uint32_t faults;
} delivery;

INLINE void deliver_rest(delivery *d, outcome *outcomes, user_list *lists) {
    const lang_program *program = &d->call->kernel->program;
    for (int k = d->next; k < program->parameters.n && !(d->faults & NEEDS_FACTORS); k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const sb_arg *arg = &d->call->args[k];
        if (v->role != SB_REDUCTION_ROLE || goes_to_device(d->call, arg)) continue;
        const lang_binding *b = &program->bindings.at[k];
        d->next = k;
        d->faults |= deliver(v, arg, sb_kernel_destination(d->call, arg).handle, &outcomes[b->slot],
                             lists && !b->total ? &lists[list_number(program, k)] : NULL);
    }
}

uint32_t sb_kernel_deliver(const sb_kernel_call *call, outcome *outcomes) {
    delivery d = {.call = call};
    deliver_rest(&d, outcomes, NULL);
    return d.faults;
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

static sb_status deliver_from_cpu(void *context, outcome *outcomes, user_list *lists,
                                  uint32_t faults, bool *again) {
    delivery *d = context;
    const sb_kernel_call *call = d->call;
    if (call->checking)
        TRY(sb_kernel_explain_stray(call, outcomes[call->kernel->program.reductions].first_stray));
    d->faults |= faults;
    deliver_rest(d, outcomes, lists);
    *again = d->faults & NEEDS_FACTORS, d->faults &= ~(uint32_t)NEEDS_FACTORS;
    return d->faults && !*again ? sb_explain_faults(d->faults) : SB_OK;
}

/* Whether bytes `low` to `high` - 1 are in no array or field but that of parameter k. */
static bool lies_apart(const sb_kernel_call *call, int k, uintptr_t low, uintptr_t high) {
    for (size_t m = 0; m < call->launch.buffers; m++) {
        const sb_operand *other = &call->memory[m].where;
        if (call->memory[m].parameter != k && spans_overlap(low, high, other->low, other->high))
            return false;
    }
    return true;
}

/* Whether every product is to be rounded, and nothing that the launch writes would change a second.
 */
static bool may_estimate(const sb_kernel_call *call) {
    const lang_program *program = &call->kernel->program;
    for (int k = 0, m = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const sb_arg *arg = &call->args[k];
        if (arg->kind == SB_ARG_PRODUCT) return false;
        if (v->role == SB_REDUCTION_ROLE) {
            const uintptr_t at = (uintptr_t)sb_kernel_destination(call, arg).handle;
            const size_t bytes =
                arg->kind == SB_ARG_ACC ? sizeof(sb_acc) : arg->length * type_size(arg->type);
            if (!lies_apart(call, k, at, at + bytes)) return false;
        } else if (v->role != SB_SCALAR_ROLE) {
            const sb_operand *where = &call->memory[m++].where;
            if (!v->is_const && !lies_apart(call, k, where->low, where->high)) return false;
        }
    }
    return true;
}

static sb_status run_on_cpu(const sb_kernel_call *call, sb_user_module *built) {
    const sb_kernel *kernel = call->kernel;
    delivery d = {.call = call};
    sb_user_job job = {built,
                       &kernel->program,
                       &kernel->shapes,
                       &call->launch,
                       kernel->repeats && may_estimate(call),
                       deliver_from_cpu,
                       &d};
    return sb_cpu_user_run(&job);
}

/* So that stepping past the last index cannot overflow. */
#define FURTHEST_INDEX (INT64_C(1) << 62)

static NOINLINE sb_status launch(sb_queue *queue, sb_kernel *kernel, size_t n, const sb_arg *args,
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
    return build->device ? sb_kernel_run_on_device(&call, build)
                         : run_on_cpu(&call, &build->module);
}

sb_status sb_kernel_launch(sb_queue *queue, sb_kernel *kernel, size_t n, const sb_arg *args,
                           size_t count, const sb_launch_options *options) {
    if (kernel && on_cpu(queue) && !(options && options->check) &&
        kernel_launch_quickly(kernel, options ? options->first : 0, n, args, count))
        return SB_OK;
    return launch(queue, kernel, n, args, count, options);
}
