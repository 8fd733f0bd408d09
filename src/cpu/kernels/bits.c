/* Logic, counting, searching and packing, on whole chunks of bit fields. */
#include "cpu/kernels/chunks.h"

enum {
    WAYS = 4,
    STRIDE = WAYS * LANES,
    WORTH_ALIGNING = 32 * LANES,
    BEYOND_CACHE = 1 << 21,            /* chunks */
    STREAM_SKEW = 21 * CACHE_LINE / 8, /* keeps two halves in different sets of the cache */
    ADDER_LEVELS = 4,
    ADDER_STRIDE = LANES << ADDER_LEVELS
};

INLINE vu chunks_load(const uint8_t *chunks, size_t k) {
    return vu_load(chunks + 8 * k);
}

/* How many chunks to take singly, so that no vector of the rest straddles two cache lines. */
INLINE size_t lead_in(const uint8_t *chunks, size_t n) {
    return n < WORTH_ALIGNING ? 0 : -(uintptr_t)chunks % VECTOR_BYTES / 8;
}

/* ---- Logic ---- */

INLINE void apply_singly(bits_op op, uint8_t *to, const uint8_t *other, unsigned twist, size_t from,
                         size_t end) {
    for (size_t k = from; k < end; k++) {
        uint64_t a = chunk_load(to, k), b = bits_twist(chunk_load(other, k), twist);
        __asm__("" : "+r"(a)); /* too few to be worth vectorising */
        element_store(to, k, 8, BITS_APPLY(op, a, b));
    }
}

INLINE void apply_vectors(bits_op op, uint8_t *to, const uint8_t *other, unsigned twist, size_t k,
                          size_t vectors) {
    vu result[WAYS];
    UNROLLED (size_t c = 0; c < vectors; c++) {
        vu a = chunks_load(to, k + c * LANES);
        vu b = chunks_twist(chunks_load(other, k + c * LANES), twist);
        result[c] = BITS_APPLY(op, a, b);
    }
    UNROLLED (size_t c = 0; c < vectors; c++)
        vu_store(to + 8 * (k + c * LANES), result[c]);
}

INLINE void apply_as(bits_op op, uint8_t *to, const uint8_t *other, unsigned twist, size_t n) {
    size_t k = lead_in(to, n);
    apply_singly(op, to, other, twist, 0, k);
    /* Two streams keep memory busier than one. */
    if (op == BITS_NOT && n >= BEYOND_CACHE) {
        const size_t half = (n - k) / 2 / LANES * LANES - STREAM_SKEW;
        for (const size_t end = k + half; k < end; k += LANES)
            apply_vectors(op, to, other, twist, k, 1),
                apply_vectors(op, to, other, twist, k + half, 1);
        k += half;
    }
    for (; k + STRIDE <= n; k += STRIDE)
        apply_vectors(op, to, other, twist, k, WAYS);
    for (; k + LANES <= n; k += LANES)
        apply_vectors(op, to, other, twist, k, 1);
    apply_singly(op, to, other, twist, k, n);
}

static void apply(bits_op op, uint8_t *to, const uint8_t *other, unsigned twist, size_t n) {
#define APPLY(op) twist ? apply_as(op, to, other, twist, n) : apply_as(op, to, other, 0, n)
    switch (op) {
    case BITS_AND: APPLY(BITS_AND); break;
    case BITS_OR: APPLY(BITS_OR); break;
    case BITS_XOR: APPLY(BITS_XOR); break;
    case BITS_AND_NOT: APPLY(BITS_AND_NOT); break;
    default: apply_as(BITS_NOT, to, to, 0, n); break;
    }
}

/* ---- Counting ---- */

/* Harley and Seal's method: each bit position has a binary counter, of which digit[d] holds the
 * digits worth 2^d, and only what carries out of the top has to be counted. Takes whole strides. */
INLINE vu count_by_adders(const uint8_t *chunks, size_t n) {
    vu digit[ADDER_LEVELS] = {0}, total = vu_set(0);
    for (size_t k = 0; k < n; k += ADDER_STRIDE) {
        vu waiting[ADDER_LEVELS + 1] = {0};
        UNROLLED (size_t c = 0; c < 1 << ADDER_LEVELS; c++) {
            vu carry = chunks_load(chunks, k + c * LANES);
            int levels = __builtin_ctz(~(unsigned)c);
            UNROLLED (int d = 0; d < ADDER_LEVELS; d++) {
                if (d >= levels) continue;
                vu sum = vu_parity(waiting[d], carry, digit[d]);
                carry = vu_majority(waiting[d], carry, digit[d]);
                digit[d] = sum;
            }
            waiting[levels] = carry;
        }
        total += chunks_count(waiting[ADDER_LEVELS]);
    }
    UNROLLED (int d = ADDER_LEVELS - 1; d >= 0; d--)
        total = 2 * total + chunks_count(digit[d]);
    return total;
}

INLINE vu count_in_bulk(const uint8_t *chunks, size_t n) {
#if LANES_MAY_COUNT
    if (lanes_can_count()) {
        vu total[WAYS] = {0};
        for (size_t k = 0; k < n; k += ADDER_STRIDE) {
            UNROLLED (size_t c = 0; c < 1 << ADDER_LEVELS; c++)
                total[c % WAYS] += vu_count_natively(chunks_load(chunks, k + c * LANES));
        }
        return (total[0] + total[1]) + (total[2] + total[3]);
    }
#endif
    return count_by_adders(chunks, n);
}

INLINE size_t count_singly(const uint8_t *chunks, size_t from, size_t end) {
    size_t total = 0;
    for (size_t k = from; k < end; k++)
        total += (size_t)__builtin_popcountll(chunk_load(chunks, k));
    return total;
}

static size_t count(const uint8_t *chunks, size_t n) {
    size_t first = lead_in(chunks, n), bulk = (n - first) / ADDER_STRIDE * ADDER_STRIDE;
    vu total = bulk ? count_in_bulk(chunks + 8 * first, bulk) : vu_set(0);
    size_t k = first + bulk;
    for (; k + LANES <= n; k += LANES)
        total += chunks_count(chunks_load(chunks, k));
    EACH_SWAP (d)
        total += vu_swap(total, d);
    return LANE(total, 0) + count_singly(chunks, 0, first) + count_singly(chunks, k, n);
}

/* ---- Searching ---- */

static size_t find(const uint8_t *chunks, size_t n, uint64_t usual) {
    size_t k = 0;
    for (size_t next = STRIDE - (uintptr_t)chunks % VECTOR_BYTES / 8; k + STRIDE <= n;) {
        vu differences = vu_set(0);
        UNROLLED (size_t c = 0; c < WAYS; c++)
            differences |= chunks_load(chunks, k + c * LANES) ^ usual;
        if (vu_any(differences)) break;
        k = next;
        next += STRIDE;
    }
    while (k + LANES <= n && !vu_any(chunks_load(chunks, k) ^ usual))
        k += LANES;
    while (k < n && chunk_load(chunks, k) == usual)
        k++;
    return k;
}

/* ---- Bytes ---- */

/* Other layouts are twisted in a second pass, over this many chunks at a time. */
enum { BATCH = 256 };

static void twist_copy(uint8_t *to, const uint8_t *from, unsigned twist, size_t n) {
    size_t k = 0;
    for (; k + LANES <= n; k += LANES)
        vu_store(to + 8 * k, chunks_twist(chunks_load(from, k), twist));
    for (; k < n; k++)
        element_store(to, k, 8, bits_twist(chunk_load(from, k), twist));
}

static void pack(uint8_t *chunks, const uint8_t *bytes, unsigned twist, size_t n) {
    for (size_t first = 0; first < n; first += BATCH) {
        size_t end = min_size(n, first + BATCH);
        for (size_t k = first; k < end; k++) {
            UNROLLED (size_t at = 0; at < 64; at += VECTOR_BYTES) {
                element_store(chunks + 8 * k + at / 8, 0, LANES,
                              vu_nonzero_bytes(vu_load(bytes + 64 * k + at)));
            }
        }
        if (twist) twist_copy(chunks + 8 * first, chunks + 8 * first, twist, end - first);
    }
}

static void unpack(uint8_t *bytes, const uint8_t *chunks, unsigned twist, size_t n) {
    uint8_t straight[8 * BATCH];
    for (size_t batch; n > 0; n -= batch, chunks += 8 * batch) {
        batch = min_size(n, BATCH);
        if (twist) twist_copy(straight, chunks, twist, batch);
        const uint8_t *from = twist ? straight : chunks;
        _Pragma("GCC unroll 4") for (size_t at = 0; at < 8 * batch; at += LANES) {
            uint64_t bits = 0;
            memcpy(&bits, from + at, LANES);
            vu_store(bytes + 8 * at, vu_choose(bits, 1, vu_set(EVERY_BYTE), vu_set(0)));
        }
        bytes += 64 * batch;
    }
}

const sb_bit_kernels ISA(sb_bit_kernels) = {apply, count, find, pack, unpack};
