/* samebits: parallel primitives whose every result is the exact answer, rounded once. */
#ifndef SAMEBITS_H
#define SAMEBITS_H

#include "samebits/acc.h"
#include "samebits/base.h"
#include "samebits/host.h"
#include "samebits/product.h"
#include "samebits/reduce.h"
#include "samebits/view.h"

#endif
