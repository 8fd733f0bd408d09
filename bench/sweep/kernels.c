/* A reduction or a function of a vector, written as a user's kernel. */
#include "job.h"

#include <stdio.h>
#include <string.h>

static sb_kernel *kernel;
static sb_arg args[4];
static size_t count;

static void launch(const job *j) {
    must(sb_kernel_launch(NULL, kernel, j->length, args, count, NULL));
}

/* The statement that updates v from the terms a and b. */
static const char *update(const job *j) {
    static const char *const updates[SB_OP_COUNT] = {
        [SB_SUM] = "v += a;",        [SB_PROD] = "v *= a;",         [SB_MIN] = "v = min(v, a);",
        [SB_MAX] = "v = max(v, a);", [SB_AND] = "v &= a;",          [SB_OR] = "v |= a;",
        [SB_XOR] = "v ^= a;",        [SB_DOT] = "v = fma(a, b, v);"};
    return j->op == SB_DOT && j->type < SB_F32 ? "v += a * b;" : updates[j->op];
}

static void write_map(const job *j, char *text, size_t room) {
    static const char *const operands[] = {"", "a", "a, b", "a, b, c"};
    if (j->op <= SB_DIV) {
        snprintf(text, room, "out[i] = a %c b;", "+-*/"[j->op]);
    } else {
        snprintf(text, room, "out[i] = %s%s(%s);", sb_function_name(j->op),
                 j->type == SB_F32 ? "f" : "", operands[inputs(j)]);
    }
}

#define APPEND(text, ...) snprintf((text) + strlen(text), sizeof(text) - strlen(text), __VA_ARGS__)

runner *prepare_kernel(const job *j) {
#define NAME(t, T, ...) #T,
    static const char *const types[] = {SB_TYPES(NAME)};
    if (j->lines > 1 || (j->family == REDUCE ? !update(j) : j->family != MAP)) return NULL;
    char parameters[200] = "", body[200] = "";
    void *const data[] = {j->x, j->y, j->z};
    for (count = 0; count < 3 && (int)count < inputs(j); count++) {
        APPEND(parameters, "const %s %c[], ", types[j->type], "xyz"[count]);
        APPEND(body, "%s %c = %c[%s]; ", types[j->type], "abc"[count], "xyz"[count],
               j -> step == 1 ? "i" : "2 * i");
        args[count] = sb_arg_const_host(data[count], j->type, span(j));
    }
    if (j->family == MAP) {
        APPEND(parameters, "%s out[]", types[j->type]);
        write_map(j, body + strlen(body), sizeof body - strlen(body));
        args[count++] = sb_arg_host(j->out, j->type, j->length);
    } else {
        APPEND(parameters, "%s %s v", sb_op_name(j->op == SB_DOT ? SB_SUM : j->op),
               types[j->result]);
        APPEND(body, "%s", update(j));
        args[count++] = sb_arg_result(j->out, j->result);
    }
    sb_kernel_free(kernel);
    must(sb_kernel_new(parameters, body, NULL, &kernel));
    must(sb_kernel_build(NULL, kernel));
    return launch;
}
