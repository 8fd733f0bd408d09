/* Making a kernel's arguments, and checking them against its parameters. */
#include "ops/bins.h"
#include "ops/kernel.h"

sb_arg sb_arg_scalar(const void *value, sb_type type) {
    return (sb_arg){.kind = SB_ARG_SCALAR,
                    .type = type,
                    .value = value ? element_bits(type, value) : 0,
                    .length = value != NULL};
}

sb_arg sb_arg_host(void *data, sb_type type, size_t length) {
    return (sb_arg){.kind = SB_ARG_ARRAY, .type = type, .data = data, .length = length};
}

sb_arg sb_arg_const_host(const void *data, sb_type type, size_t length) {
    return (sb_arg){.kind = SB_ARG_ARRAY,
                    .type = type,
                    .is_const = true,
                    .data = (void *)data,
                    .length = length};
}

static sb_arg in_array(sb_arg_kind kind, sb_array *array, size_t offset, size_t length) {
    if (!array) return (sb_arg){0};
    return (sb_arg){
        .kind = kind, .type = array->type, .array = array, .offset = offset, .length = length};
}

sb_arg sb_arg_array(sb_array *array) {
    return in_array(SB_ARG_ARRAY, array, 0, array ? array->length : 0);
}

sb_arg sb_arg_slice(sb_array *array, size_t offset, size_t length) {
    return in_array(SB_ARG_ARRAY, array, offset, length);
}

sb_arg sb_arg_bits(const sb_bits *bits) {
    return (sb_arg){.kind = SB_ARG_BITS, .data = (void *)bits};
}

sb_arg sb_arg_bins(sb_bins *bins) {
    return (sb_arg){.kind = SB_ARG_BINS, .data = bins};
}

sb_arg sb_arg_result(void *result, sb_type type) {
    return (sb_arg){.kind = SB_ARG_RESULT, .type = type, .data = result, .length = 1};
}

sb_arg sb_arg_update(void *variable, sb_type type) {
    return (sb_arg){.kind = SB_ARG_UPDATE, .type = type, .data = variable, .length = 1};
}

sb_arg sb_arg_result_in(sb_array *array, size_t index) {
    return in_array(SB_ARG_RESULT, array, index, 1);
}

sb_arg sb_arg_update_in(sb_array *array, size_t index) {
    return in_array(SB_ARG_UPDATE, array, index, 1);
}

sb_arg sb_arg_acc(sb_acc *acc) {
    return (sb_arg){.kind = SB_ARG_ACC, .data = acc};
}

sb_arg sb_arg_row(sb_array *rows, size_t offset, size_t words) {
    return in_array(SB_ARG_ROW, rows, offset, words);
}

sb_arg sb_arg_product(sb_product *product) {
    return (sb_arg){.kind = SB_ARG_PRODUCT, .data = product};
}

static sb_status check_kind(const sb_parameter *v, const sb_arg *arg) {
    static const struct {
        const char *is;
        sb_role role;
    } kinds[] = {[SB_ARG_SCALAR] = {"a scalar", SB_SCALAR_ROLE},
                 [SB_ARG_ARRAY] = {"an array", SB_ARRAY_ROLE},
                 [SB_ARG_BITS] = {"a bit field", SB_BITS_ROLE},
                 [SB_ARG_BINS] = {"a table of bins", SB_BINS_ROLE},
                 [SB_ARG_RESULT] = {"a reduction variable", SB_REDUCTION_ROLE},
                 [SB_ARG_UPDATE] = {"a reduction variable", SB_REDUCTION_ROLE},
                 [SB_ARG_ACC] = {"an accumulator", SB_REDUCTION_ROLE},
                 [SB_ARG_ROW] = {"an accumulator's row", SB_REDUCTION_ROLE},
                 [SB_ARG_PRODUCT] = {"an sb_product", SB_REDUCTION_ROLE}};
    if (arg->kind < SB_ARG_SCALAR || arg->kind > SB_ARG_PRODUCT)
        return FAIL(SB_ERR_ARGUMENT, "the argument for %s is NULL, or is not from an sb_arg_ call",
                    v->name);
    if (kinds[arg->kind].role == v->role) return SB_OK;
    size_t wanted = SB_ARG_SCALAR;
    while (kinds[wanted].role != v->role)
        wanted++;
    return FAIL(SB_ERR_ARGUMENT, "%s is %s, but was given %s", v->name, kinds[wanted].is,
                kinds[arg->kind].is);
}

static sb_status check_type(const sb_parameter *v, const sb_arg *arg, sb_type wanted) {
    if (arg->type == wanted) return SB_OK;
    return FAIL(SB_ERR_ARGUMENT, "%s needs %s, but was given %s", v->name, sb_type_name(wanted),
                type_is_valid(arg->type) ? sb_type_name(arg->type) : "an unknown type");
}

static NOINLINE sb_status check_any_place(const sb_queue *queue, const sb_parameter *v,
                                          const sb_arg *arg, sb_type wanted, sb_operand *where) {
    TRY(check_type(v, arg, wanted));
    TRY(sb_vector_check(queue, arg->data, arg->array, arg->offset, wanted, arg->length, v->name,
                        where));
    if (where->on_device || (uintptr_t)where->at.handle % type_size(wanted) == 0) return SB_OK;
    return FAIL(SB_ERR_ARGUMENT, "%s is not aligned for %s", v->name, sb_type_name(wanted));
}

/* Good host memory is the common case, and a short launch has no time for views. */
INLINE sb_status check_place(const sb_queue *queue, const sb_parameter *v, const sb_arg *arg,
                             sb_type wanted, sb_operand *where) {
    const uintptr_t low = (uintptr_t)arg->data, size = type_size(wanted);
    if (UNLIKELY(arg->type != wanted || arg->array || (low - 1) >> 56 || (arg->length - 1) >> 56 ||
                 low & (size - 1)))
        return check_any_place(queue, v, arg, wanted, where);
    *where = (sb_operand){.at.handle = arg->data, .low = low, .high = low + arg->length * size};
    return SB_OK;
}

static sb_status check_reach(const sb_kernel_call *call, int k, size_t length) {
    const lang_reach reach = call->kernel->reach[k];
    if (!reach.is_sure || call->launch.n == 0) return SB_OK;
    const int64_t first = call->launch.first, last = first + (int64_t)call->launch.n - 1;
    const int64_t lowest = reach.stride < 0 ? last : first,
                  highest = reach.stride < 0 ? first : last;
    const int128 least = (int128)reach.stride * lowest + reach.least,
                 most = (int128)reach.stride * highest + reach.most;
    if (LIKELY(least >= 0 && most < (int128)length)) return SB_OK;
    return FAIL(SB_ERR_RANGE,
                "at i = %" PRId64 " the kernel would touch %s[%" PRId64 "], but its length is %zu",
                least < 0 ? lowest : highest, call->kernel->program.parameters.at[k].name,
                (int64_t)(least < 0 ? least : most), length);
}

static sb_status check_bins(const sb_kernel_call *call, int k, const sb_parameter *v) {
    const lang_program *program = &call->kernel->program;
    const sb_bins *bins = call->args[k].data;
    const size_t width = (size_t)program->bindings.at[k].width;
    TRY(sb_bins_check(call->queue, bins, v->name));
    if (width && width != bins->width)
        return FAIL(SB_ERR_ARGUMENT,
                    "the kernel scatters %zu values a key into %s, whose width is %zu", width,
                    v->name, bins->width);
    for (int other = 0; other < k; other++) {
        if (call->args[other].kind == SB_ARG_BINS && call->args[other].data == bins)
            return FAIL(SB_ERR_ARGUMENT, "%s and %s are the same table",
                        program->parameters.at[other].name, v->name);
    }
    return SB_OK;
}

static sb_status check_memory(sb_kernel_call *call, int k, const sb_parameter *v, uint64_t *word) {
    const sb_arg *arg = &call->args[k];
    const size_t number = call->launch.buffers++;
    sb_operand *where = &call->memory[number].where;
    size_t length = arg->length;
    if (v->role == SB_BITS_ROLE) {
        sb_field field;
        TRY(sb_field_check(call->queue, arg->data, v->name, &field, where));
        length = field.length;
        word[1] = field.twist;
    } else if (v->role == SB_BINS_ROLE) {
        TRY(check_bins(call, k, v));
        const sb_bins *bins = arg->data;
        *where = (sb_operand){.at.handle = bins->cpu, .on_device = !bins->cpu};
        length = bins->keys * bins->width;
        word[1] = length;
    } else {
        TRY(check_place(call->queue, v, arg, v->type, where));
    }
    if (arg->is_const && !v->is_const)
        return FAIL(SB_ERR_ARGUMENT, "%s is not const in the kernel, but was given memory that is",
                    v->name);
    word[0] = where->on_device ? where->at.offset : (uintptr_t)where->at.handle;
    call->launch.buffer[number] = where->on_device ? where->at.handle : NULL;
    call->memory[number].parameter = k;
    call->memory[number].length = length;
    if (call->checking) call->launch.word[call->launch.words++] = length;
    return call->checking ? SB_OK : check_reach(call, k, length);
}

static sb_status check_reduction(const sb_kernel_call *call, int k, const sb_parameter *v) {
    const sb_arg *arg = &call->args[k];
    const outcome_kind kind = outcome_kind_of(v->op, v->type);
    sb_operand where;
    if (arg->is_const) return FAIL(SB_ERR_ARGUMENT, "the result for %s cannot be const", v->name);
    if (arg->kind == SB_ARG_RESULT || arg->kind == SB_ARG_UPDATE) {
        if (arg->length != 1)
            return FAIL(SB_ERR_ARGUMENT, "the result for %s is one element", v->name);
        return check_place(call->queue, v, arg, v->type, &where);
    }
    if (kind != (arg->kind == SB_ARG_PRODUCT ? BY_LIMBS : BY_DIGITS)) {
        return FAIL(SB_ERR_ARGUMENT,
                    "%s is not a %s of floats, so it cannot be left unrounded there", v->name,
                    arg->kind == SB_ARG_PRODUCT ? "product" : "sum");
    }
    if (arg->kind != SB_ARG_ROW)
        return arg->data && !arg->array
                   ? SB_OK
                   : FAIL(SB_ERR_ARGUMENT, "the argument for %s is NULL", v->name);
    const bool has_products = call->kernel->program.bindings.at[k].has_products;
    if (arg->length != SB_ACC_DOT_WORDS && (has_products || arg->length != SB_ACC_SUM_WORDS)) {
        return FAIL(SB_ERR_ARGUMENT, "the row for %s needs %sSB_ACC_DOT_WORDS", v->name,
                    has_products ? "" : "SB_ACC_SUM_WORDS or ");
    }
    return check_place(call->queue, v, arg, SB_I64, &where);
}

static sb_status check_one(sb_kernel_call *call, int k) {
    const sb_parameter *v = &call->kernel->program.parameters.at[k];
    const sb_arg *arg = &call->args[k];
    TRY(check_kind(v, arg));
    if (v->role == SB_REDUCTION_ROLE) return check_reduction(call, k, v);
    uint64_t *word = &call->launch.word[call->kernel->program.bindings.at[k].slot];
    if (v->role != SB_SCALAR_ROLE) return check_memory(call, k, v, word);
    if (arg->length != 1) return FAIL(SB_ERR_ARGUMENT, "the argument for %s is NULL", v->name);
    *word = arg->value;
    return check_type(v, arg, v->type);
}

sb_status sb_kernel_check(sb_kernel_call *call, size_t count) {
    const lang_program *program = &call->kernel->program;
    if (count != (size_t)program->parameters.n)
        return FAIL(SB_ERR_ARGUMENT, "the kernel takes %d arguments, not %zu",
                    program->parameters.n, count);
    if (count > 0 && !call->args) return FAIL(SB_ERR_ARGUMENT, "args is NULL");
    call->launch.words = (size_t)program->words;
    call->launch.buffers = 0;
    for (int k = 0; k < program->parameters.n; k++)
        TRY(check_one(call, k));
    call->launch.word[call->launch.words] = 0;
    return SB_OK;
}
