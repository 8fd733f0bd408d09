/* A user's kernel from the inside, and a launch whose arguments have been checked. */
#ifndef SB_OPS_KERNEL_H
#define SB_OPS_KERNEL_H

#include "cpu/user.h"
#include "lang/reach.h"
#include "ops/view.h"

/* The kernel, compiled for a device or else for an instruction set. */
typedef struct sb_build {
    struct sb_build *next;
    sb_device *device;
    const sb_kernels *isa;
    bool checking;
    sb_loaded loaded;
    sb_user_module module;
} sb_build;

struct sb_kernel {
    lang_program program;
    lang_shapes shapes;
    lang_reach *reach;
    bool repeats;           /* as in lang/repeat.h; false if there is no product to need it */
    bool must_lie_apart;    /* the arguments of a quick launch, which may be run again */
    struct sb_usual *usual; /* for each parameter, as in ops/kernel_quick.h; or NULL */
    _Atomic(sb_build *) builds;
    atomic_int builder; /* the process in which a thread is adding one, or 0 */
};

INLINE sb_build *kernel_find_build(const sb_kernel *kernel, const sb_device *device,
                                   const sb_kernels *isa, bool checking) {
    sb_build *build = kernel->builds;
    while (build && (build->device != device || build->isa != isa || build->checking != checking))
        build = build->next;
    return build;
}

sb_status sb_kernel_build_for(sb_kernel *kernel, const sb_queue *queue, bool checking,
                              sb_build **build);

typedef struct {
    sb_queue *queue;
    sb_kernel *kernel;
    const sb_arg *args;
    bool checking;
    sb_user_launch launch; /* on a device, the places of host memory are still to be set */
    /* The arrays and fields, in order. */
    struct {
        sb_operand where;
        int parameter;
        size_t length;
    } memory[MOST_INPUTS];
} sb_kernel_call;

/* Checks the arguments, and fills in the rest of the call from them. The caller has set all before
 * `launch`, and its `first` and `n`. */
sb_status sb_kernel_check(sb_kernel_call *call, size_t count);

INLINE bool goes_to_device(const sb_kernel_call *call, const sb_arg *arg) {
    return arg->array && !on_cpu(call->queue);
}

/* Where the checked argument of a reduction is. */
INLINE sb_place sb_kernel_destination(const sb_kernel_call *call, const sb_arg *arg) {
    if (!arg->array) return (sb_place){arg->data, 0};
    size_t offset = arg->offset * type_size(arg->type);
    return goes_to_device(call, arg) ? (sb_place){arg->array->handle, offset}
                                     : (sb_place){(char *)arg->array->handle + offset, 0};
}

/* Gives the outcomes to the arguments that are in host memory, and gives faults. */
uint32_t sb_kernel_deliver(const sb_kernel_call *call, outcome *outcomes);
/* SB_OK if there is none. */
sb_status sb_kernel_explain_stray(const sb_kernel_call *call, stray first);

sb_status sb_kernel_run_on_device(sb_kernel_call *call, const sb_build *build);

#endif
