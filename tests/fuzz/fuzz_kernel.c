/* The kernel language: parsed, analysed and printed. The input is a file of kernels or, if it has
 * two form feeds, parameters, body and helpers.
 *
 * No compiler runs unless SAMEBITS_CC names one, and then it must accept what was printed. */
#include "fuzz.h"

#include "ops/kernel.h"

static sb_status parse(const uint8_t *data, size_t size, sb_kernel **kernel) {
    char *text = strndup((const char *)data, size), *rest = text;
    char *parameters = strsep(&rest, "\f"), *body = strsep(&rest, "\f");
    sb_status status = rest ? sb_kernel_new(parameters, body, rest, kernel)
                            : sb_kernel_load(file_holding(data, size), NULL, kernel);
    free(text);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char nowhere[] = "/dev/null/cc";
    setenv("SAMEBITS_CC", nowhere, false);
    const char *compiler = getenv("SAMEBITS_CC");
    const sb_status built = compiler && strcmp(compiler, nowhere) != 0 ? SB_OK : SB_ERR_UNAVAILABLE;
    sb_kernel *kernel;
    sb_status status = parse(data, size, &kernel);
    REQUIRE(status == SB_OK || (status == SB_ERR_SOURCE && !kernel));
    for (int checking = 0; kernel && checking < 2; checking++) {
        status = sb_kernel_build_for(kernel, NULL, checking, &(sb_build *){NULL});
        if (status != built) fprintf(stderr, "%s\n", sb_last_error());
        REQUIRE(status == built);
    }
    sb_kernel_free(kernel);
    return 0;
}
