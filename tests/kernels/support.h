/* What the tests of users' kernels share. Each distinct kernel costs a run of a compiler for each
 * device, so they put many cases in one. */
#ifndef SB_TESTS_KERNELS_SUPPORT_H
#define SB_TESTS_KERNELS_SUPPORT_H

#include "check.h"

#include <stdlib.h>
#include <string.h>

extern int sb_lang_piece_weight; /* of lang/pieces.h, whose other names the tests use themselves */

static const char *const c_type[] = {"int8_t",  "int16_t",  "int32_t",  "int64_t",
                                     "uint8_t", "uint16_t", "uint32_t", "uint64_t",
                                     "float",   "double",   "bool"};

static inline sb_kernel *kernel_of(const char *parameters, const char *body, const char *helpers) {
    sb_kernel *kernel;
    assert_ok(sb_kernel_new(parameters, body, helpers, &kernel));
    return kernel;
}

/* Changes what must not change a result. */
static inline sb_launch_options any_options(void) {
    force_threads(1 + (int)random_below(5));
    vary_device();
    return (sb_launch_options){.group = random_below(2) ? 0 : 1 + random_below(300)};
}

/* A text that grows with `fprintf(t.out, ...)`. */
typedef struct {
    FILE *out;
    char *chars;
    size_t size;
} text;

static inline void text_start(text *t) {
    t->out = open_memstream(&t->chars, &t->size);
}

static inline char *text_end(text *t) {
    fclose(t->out);
    return t->chars;
}

/* Ends and frees the texts. */
static inline sb_kernel *kernel_of_texts(text *parameters, text *body, const char *helpers) {
    sb_kernel *kernel = kernel_of(text_end(parameters), text_end(body), helpers);
    free(parameters->chars), free(body->chars);
    return kernel;
}

#endif
