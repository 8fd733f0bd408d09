/* 64-bit FNV-1a. Saved accumulators hold it, so it cannot change. */
#ifndef SB_BASE_HASH_H
#define SB_BASE_HASH_H

#include "base/types.h"

#define HASH_START UINT64_C(0xcbf29ce484222325)

INLINE uint64_t hash_bytes(uint64_t hash, const unsigned char *bytes, size_t n) {
    for (size_t k = 0; k < n; k++)
        hash = (hash ^ bytes[k]) * UINT64_C(0x100000001b3);
    return hash;
}

#endif
