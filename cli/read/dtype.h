/* Element types by name. */
#ifndef CLI_READ_DTYPE_H
#define CLI_READ_DTYPE_H

#include <samebits.h>

typedef struct dtype {
    sb_type type;
    bool byte_swapped;
} dtype;

/* A NumPy type code, as in a .npy header: "<f8", "|b1". */
bool dtype_from_code(const char *code, dtype *result);
/* That, or one of our names ("f64") or NumPy's ("float64"), with an optional byte order. "i8" and
 * "u8" are in both schemes: bare they are ours, and after a byte order NumPy's. */
bool dtype_from_name(const char *name, dtype *result);

#endif
