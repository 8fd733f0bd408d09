/* A launch of a kernel on CUDA or OpenCL: staging host memory, and gathering the reductions. */
#include "gpu/scratch.h"
#include "gpu/user.h"
#include "ops/bins.h"
#include "ops/kernel.h"
#include "ops/transfer.h"

#include <stdlib.h>

/* Host memory that overlaps must do so on the device too, so it goes there in stretches. */
typedef struct {
    uintptr_t low, high;
    size_t offset;
} stretch;

/* Gives how many there are, and the room that they need. Each keeps its alignment. */
static size_t find_stretches(const sb_kernel_call *call, stretch *found, size_t *bytes) {
    size_t n = 0;
    for (size_t k = 0; k < call->launch.buffers; k++) {
        const sb_operand *where = &call->memory[k].where;
        if (!is_in_host_memory(where)) continue;
        stretch joined = {where->low, where->high, 0};
        size_t kept = 0;
        for (size_t other = 0; other < n; other++) {
            stretch s = found[other];
            if (!spans_overlap(s.low, s.high, where->low, where->high)) {
                found[kept++] = s;
            } else {
                joined = (stretch){min_size(s.low, joined.low), max_size(s.high, joined.high), 0};
            }
        }
        found[kept] = joined;
        n = kept + 1;
    }
    *bytes = 0;
    for (size_t k = 0; k < n; k++) {
        found[k].offset = *bytes + (found[k].low - *bytes) % ARRAY_PADDING;
        *bytes = found[k].offset + (found[k].high - found[k].low);
    }
    return n;
}

static uint64_t *place_word(sb_kernel_call *call, size_t k) {
    return &call->launch.word[call->kernel->program.bindings.at[call->memory[k].parameter].slot];
}

static sb_status stage(sb_kernel_call *call) {
    stretch stretches[MOST_INPUTS];
    size_t bytes, n = find_stretches(call, stretches, &bytes);
    void *room;
    TRY(sb_gpu_scratch(call->queue, SCRATCH_X, bytes, &room));
    for (const stretch *s = stretches; s < stretches + n; s++) {
        for (size_t k = 0; k < call->launch.buffers; k++) {
            const sb_operand *where = &call->memory[k].where;
            if (!is_in_host_memory(where) || where->low < s->low || where->low >= s->high) continue;
            call->launch.buffer[k] = room;
            *place_word(call, k) = s->offset + (where->low - s->low);
        }
        TRY(call->queue->device->driver->upload(
            call->queue, (sb_place){room, s->offset},
            (const void *)s->low, // NOLINT(performance-no-int-to-ptr)
            s->high - s->low));
    }
    return SB_OK;
}

/* The words of a table are where a bad key is reported, and its number of bins. */
static sb_status lend_bins(sb_kernel_call *call, unsigned report) {
    for (size_t k = 0; k < call->launch.buffers; k++) {
        const sb_arg *arg = &call->args[call->memory[k].parameter];
        if (arg->kind != SB_ARG_BINS) continue;
        *place_word(call, k) = report;
        call->queue->may_fault[report] = true;
        TRY(sb_gpu_bins_lend(call->queue, &((sb_bins *)arg->data)->gpu, &call->launch.buffer[k],
                             place_word(call, k) + 1));
    }
    return SB_OK;
}

static sb_status bring_back(sb_kernel_call *call) {
    for (size_t k = 0; k < call->launch.buffers; k++) {
        const sb_operand *where = &call->memory[k].where;
        if (!is_in_host_memory(where) ||
            call->kernel->program.parameters.at[call->memory[k].parameter].is_const)
            continue;
        TRY(call->queue->device->driver->download(
            call->queue, where->at.handle, (sb_place){call->launch.buffer[k], *place_word(call, k)},
            where->high - where->low));
    }
    return SB_OK;
}

static sb_status fetch_outcomes(sb_queue *queue, const sb_user_parts *left, size_t first,
                                size_t count, outcome *outcomes) {
    if (count == 0) return SB_OK;
    sb_place room = {NULL, 0};
    TRY(sb_gpu_scratch(queue, SCRATCH_OUT, count * sizeof *outcomes, &room.handle));
    TRY(sb_gpu_user_gather(queue, left, count, room,
                           (gather_params){.first = (uint32_t)first, .how = GATHER_OUTCOME}));
    return queue->device->driver->download(queue, outcomes + first, room, count * sizeof *outcomes);
}

/* Neighbours that go to the host are gathered together. */
static sb_status gather(const sb_kernel_call *call, const sb_user_parts *left, outcome *outcomes,
                        unsigned report) {
    const lang_program *program = &call->kernel->program;
    size_t done = 0;
    for (int k = 0; k < program->parameters.n; k++) {
        const sb_parameter *v = &program->parameters.at[k];
        const sb_arg *arg = &call->args[k];
        if (v->role != SB_REDUCTION_ROLE || !goes_to_device(call, arg)) continue;
        const size_t slot = (size_t)program->bindings.at[k].slot;
        TRY(fetch_outcomes(call->queue, left, done, slot - done, outcomes));
        gather_params p = {
            .first = (uint32_t)slot, .words = (uint32_t)arg->length, .report = report};
        p.how = arg->kind == SB_ARG_ROW      ? GATHER_ROW
                : arg->kind == SB_ARG_UPDATE ? GATHER_UPDATE
                                             : GATHER_RESULT;
        call->queue->may_fault[report] |=
            p.how == GATHER_ROW || outcome_kind_of(v->op, v->type) == BY_LIMBS;
        TRY(sb_gpu_user_gather(call->queue, left, 1, sb_kernel_destination(call, arg), p));
        done = slot + 1;
    }
    return fetch_outcomes(call->queue, left, done, (size_t)program->reductions - done, outcomes);
}

static sb_status enqueue(sb_kernel_call *call, const sb_build *build, outcome *outcomes,
                         bool waits) {
    sb_queue *queue = call->queue;
    const lang_program *program = &call->kernel->program;
    sb_user_parts left;
    TRY(lend_bins(call, sb_call_report(waits)));
    TRY(stage(call));
    TRY(sb_gpu_user_run(queue, build->loaded, program, &call->kernel->shapes, call->checking,
                        &call->launch, &left));
    TRY(bring_back(call));
    if (call->checking) {
        TRY(fetch_outcomes(queue, &left, (size_t)program->reductions, 1, outcomes));
        TRY(queue->device->driver->wait(queue));
        TRY(sb_kernel_explain_stray(call, outcomes[program->reductions].first_stray));
    }
    return gather(call, &left, outcomes, sb_call_report(waits));
}

static bool must_wait(const sb_kernel_call *call) {
    const lang_program *program = &call->kernel->program;
    bool waits = call->checking;
    for (size_t k = 0; k < call->launch.buffers; k++)
        waits |= is_in_host_memory(&call->memory[k].where);
    for (int k = 0; k < program->parameters.n; k++)
        waits |= program->parameters.at[k].role == SB_REDUCTION_ROLE &&
                 !goes_to_device(call, &call->args[k]);
    return waits;
}

/* `outcomes` is room for one more than there are reductions. */
static sb_status run(sb_kernel_call *call, const sb_build *build, outcome *outcomes) {
    const bool waits = must_wait(call);
    TRY(queue_lock(call->queue));
    sb_status status = enqueue(call, build, outcomes, waits);
    if (status != SB_OK) sb_gpu_drop_scratch(call->queue, SCRATCH_ZEROED); /* it may not be zero */
    const bool has_run = status == SB_OK;
    status = sb_call_end(call->queue, status, waits);
    /* Bad data in one result does not keep the others back, as it does not on the CPU. */
    if (!has_run || status == SB_ERR_DEVICE || status == SB_ERR_MEMORY) return status;
    const uint32_t faults = sb_kernel_deliver(call, outcomes);
    return status != SB_OK ? status : sb_explain_faults(faults);
}

sb_status sb_kernel_run_on_device(sb_kernel_call *call, const sb_build *build) {
    outcome few[8];
    const size_t bytes = ((size_t)call->kernel->program.reductions + 1) * sizeof *few;
    outcome *outcomes = bytes <= sizeof few ? few : malloc(bytes);
    if (!outcomes) return OUT_OF_MEMORY(bytes);
    sb_status status = run(call, build, outcomes);
    if (outcomes != few) free(outcomes);
    return status;
}
