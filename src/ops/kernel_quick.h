/* A short launch has no time to work out what each argument is for. So a kernel that suits
 * cpu/user_quick.h keeps what its usual arguments look like. Any others, and all bad ones, are left
 * to sb_kernel_check. */
#ifndef SB_OPS_KERNEL_QUICK_H
#define SB_OPS_KERNEL_QUICK_H

#include "cpu/isa.h"
#include "cpu/user_quick.h"
#include "ops/kernel.h"

/* With indices from 0 to below this, and a stride below 2^31, no reach overflows. */
#define QUICK_INDICES (UINT64_C(1) << 31)

typedef struct sb_usual {
    sb_arg_kind kind;
    sb_type type;
    sb_op op;
    bool is_written, is_folded;
    int slot;
    size_t size;
    lang_reach reach;
} sb_usual;

/* Sets kernel->usual, if the kernel suits and there is memory. */
void sb_kernel_note_usual(sb_kernel *kernel);

/* Whether no argument that is written overlaps another. They have been taken. */
bool sb_kernel_args_lie_apart(const sb_kernel *kernel, const sb_arg *args);

/* 0 unless it is good memory of the host. */
INLINE uintptr_t address_of(const sb_arg *arg, const sb_usual *usual) {
    uintptr_t at = (uintptr_t)arg->data;
    if (UNLIKELY(arg->array)) {
        const sb_array *array = arg->array;
        if (at || array->device->info.backend != SB_CPU || array->type != usual->type ||
            array->mapped || arg->offset > array->length ||
            arg->length > array->length - arg->offset)
            return 0;
        at = (uintptr_t)array->handle + arg->offset * usual->size;
    }
    return (at | arg->length) >> 56 || at & (usual->size - 1) ? 0 : at;
}

INLINE bool take_usual(const sb_arg *arg, const sb_usual *usual, sb_quick_launch *launch) {
    if (arg->type != usual->type || arg->is_const & usual->is_written) return false;
    if (usual->kind == SB_ARG_SCALAR) {
        launch->word[usual->slot] = arg->value;
        return arg->kind == SB_ARG_SCALAR && arg->length == 1;
    }
    const uintptr_t at = address_of(arg, usual);
    if (usual->kind == SB_ARG_ARRAY) {
        const lang_reach *reach = &usual->reach;
        launch->word[usual->slot] = at;
        return at && arg->kind == SB_ARG_ARRAY && reach->stride * launch->first >= -reach->least &&
               reach->stride * (launch->end - 1) + reach->most < (int64_t)arg->length;
    }
    launch->result[usual->slot] =
        (sb_user_result){usual->op, usual->type, usual->is_folded, arg->kind == SB_ARG_UPDATE,
                         (void *)at}; // NOLINT(performance-no-int-to-ptr)
    return at && (arg->kind == SB_ARG_RESULT || arg->kind == SB_ARG_UPDATE) && arg->length == 1;
}

/* False if the launch has yet to be made. */
INLINE bool kernel_launch_quickly(const sb_kernel *kernel, int64_t first, size_t n,
                                  const sb_arg *args, size_t count) {
    sb_build *build = kernel_find_build(kernel, NULL, cpu_kernels(), false);
    if (!kernel->usual || !build || !build->module.is_quick || !args ||
        count != (size_t)kernel->program.parameters.n ||
        ((uint64_t)first | (n - 1)) >= QUICK_INDICES / 2)
        return false;
    sb_quick_launch launch;
    launch.first = first, launch.end = first + (int64_t)n;
    launch.results = (size_t)kernel->program.reductions;
    for (size_t k = 0; k < count; k++) {
        if (UNLIKELY(!take_usual(&args[k], &kernel->usual[k], &launch))) return false;
    }
    if (UNLIKELY(kernel->must_lie_apart) && !sb_kernel_args_lie_apart(kernel, args)) return false;
    return user_run_quickly(&build->module, &kernel->shapes, &launch);
}

#endif
