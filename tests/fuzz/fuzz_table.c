/* Text tables. The first byte chooses the command, the second an option, and the rest is the file.
 */
#include "fuzz.h"

#define CHOICE(list, byte) list[(byte) % (sizeof list / sizeof *list)]

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const commands[] = {"sum @",
                                           "max @ --column b",
                                           "prod @ --axis 1",
                                           "var @ --axis 0",
                                           "dot @ --column 1 --column 2",
                                           "stats @",
                                           "cumsum @ --axis 0",
                                           "diff @ @",
                                           "count @ --by 1",
                                           "mean @ --by a --column 2",
                                           "xor @ --column 1",
                                           "sum @ --offsets @"};
    static const char *const options[] = {"",
                                          "--skip-nan",
                                          "--header",
                                          "--no-header",
                                          "--decimal ,",
                                          "--multiline",
                                          "--comment none",
                                          "--skip-lines 2",
                                          "--delimiter space",
                                          "--delimiter ,",
                                          "--hex"};
    if (size < 2) return 0;
    char words[128];
    snprintf(words, sizeof words, "%s %s", CHOICE(commands, data[0]), CHOICE(options, data[1]));
    run_program(words, file_holding(data + 2, size - 2));
    return 0;
}
