/* The header of NumPy's .npy format, versions 1 to 3. */
#ifndef CLI_READ_NPY_H
#define CLI_READ_NPY_H

#include "read/dtype.h"
#include "read/input.h"

#define NPY_MAGIC "\x93NUMPY"

typedef struct npy_header {
    dtype element;
    bool fortran_order;
    int ndim;
    size_t shape[SB_MAX_DIMS];
} npy_header;

/* Leaves `in` at the first element. The array's size in bytes is known to fit a ptrdiff_t. */
npy_header npy_read_header(input *in);

#endif
