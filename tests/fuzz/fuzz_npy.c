/* Binary arrays. The first byte chooses the command, and the rest is the file. */
#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const commands[] = {"sum @",
                                           "var @ --axis 0",
                                           "argmax @ --axis -1",
                                           "min @ --column 2",
                                           "prod @ --skip-nan",
                                           "dot @ @",
                                           "stats @",
                                           "cumsum @",
                                           "cumsum @ --axis 1 -o -",
                                           "diff @ @",
                                           "map exp @ -o -",
                                           "sum @ --offsets @",
                                           "mean @ --dtype >f4"};
    if (size == 0) return 0;
    run_program(commands[*data % (sizeof commands / sizeof *commands)],
                file_holding(data + 1, size - 1));
    return 0;
}
