/* Results on standard output. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include "number.h"

/* Prints the shortest decimal that reads back to the same bits, or hexadecimal, and then `after`.
 */
void output_number(number value, bool hex, char after);
/* Fails unless everything printed has been written. */
void output_finish(void);

#endif
