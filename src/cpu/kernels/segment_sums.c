/* Sums of short segments where they lie, with no branch that depends on a length. */
#include "arith/presum.h"
#include "cpu/kernels/results.h"
#include "cpu/pack.h"

enum {
    LONGEST = 4 * LANES < 16 ? 16 : 4 * LANES, /* segment of floats */
    FEWEST = 3,                                /* segments of floats that repay a group */
    PREFIXES = 1024,
    LONGEST_MEAN = 32 /* of segments of integers; past it vectors are quicker */
};

/* The total of each vector's lanes, as the lanes of one. */
INLINE vd totals(vd v[LANES]) {
    UNROLLED (int d = LANES / 2; d > 0; d /= 2) {
        vu upper = vu_set(0);
        UNROLLED (int k = 0; k < LANES; k++)
            LANE(upper, k) = k & d ? UINT64_MAX : 0;
        UNROLLED (int k = 0; k < d; k++)
            v[k] = vd_select(upper, v[k + d], v[k]) + vd_swap(vd_select(upper, v[k], v[k + d]), d);
    }
    return v[0];
}

/* LANES segments, a lane each. It reads up to LONGEST terms past the start of each, and one range
 * of exponents serves them all. */
INLINE bool sum_group(const void *x, bool f32, vu starts, vu lengths, estimate *sum) {
    vd head[LANES], tail[LANES];
    uint64_t start[LANES], length[LANES];
    vu place = vu_set(0);
    presum64 all = presum64_empty();
    vu_store(start, starts), vu_store(length, lengths);
    UNROLLED (int k = 0; k < LANES; k++)
        head[k] = all.head, tail[k] = all.tail, LANE(place, k) = (uint64_t)k;
    for (size_t i = 0; vu_any(MASK(vu_signed(lengths) > (int64_t)i)); i += LANES, place += LANES) {
        UNROLLED (int k = 0; k < LANES; k++) {
            const void *p = float_at(x, f32, (ptrdiff_t)(start[k] + i));
            prefetch(p, PREFETCH_DISTANCE);
            all.head = head[k], all.tail = tail[k];
            all = presum64_add(all, vd_select(MASK(vu_signed(place) < (int64_t)length[k]),
                                              f32 ? vd_widen(p) : vd_load(p), vd_set(-0.0)));
            head[k] = all.head, tail[k] = all.tail;
        }
    }
    *sum =
        (estimate){vd_select(MASK(lengths == 0), vd_set(0), totals(head)), totals(tail), vd_set(0)};
    return presum64_is_exact(presum64_total(all), presum_growth(LONGEST));
}

INLINE size_t sum_floats(const sb_job *job, const void *x, bool f32, ptrdiff_t step,
                         const uint64_t *offset, size_t count, void *out, uint16_t *undecided) {
    double room[(LANES + 1) * LONGEST];
    uint64_t padded[LANES + 1];
    size_t left = 0;
    for (size_t j = 0; j < count; j += LANES) {
        const uint64_t *cut = offset + j;
        if (j + LANES > count) {
            UNROLLED (size_t k = 0; k <= LANES; k++)
                padded[k] = offset[min_size(j + k, count)];
            cut = padded;
        }
        const size_t terms = cut[LANES] - cut[0];
        const void *first = float_at(x, f32, (ptrdiff_t)cut[0] * step);
        vu starts = vu_load(cut), lengths = vu_load(cut + 1) - starts,
           decided = MASK(vu_signed(lengths) <= LONGEST);
        if (step != 1 || cut[LANES] + LONGEST > job->length) {
            first =
                terms <= (size_t)LANES * LONGEST
                    ? (sb_pack(room, 0, first, 1, 0, terms, step, (sb_packing){.type = job->input}),
                       room)
                    : NULL;
        }
        estimate sum;
        decided &= first && sum_group(first, f32, starts - cut[0], lengths & decided, &sum)
                       ? results_conclude(sum, job, NULL, out, j, count)
                       : vu_set(0);
        left = results_list(undecided, left, j, count, decided);
    }
    return left;
}

INLINE void fill_prefixes(uint64_t *prefix, sb_type type, const char *x, ptrdiff_t step, size_t n) {
    uint64_t sum = prefix[0] = 0;
    _Pragma("GCC unroll 4") for (size_t i = 0; i < n; i++) prefix[i + 1] = sum +=
        element_bits(type, x + (ptrdiff_t)(i * type_size(type)) * step);
}

/* Modulo 2^64, a segment's sum is the difference of two prefix sums. */
static size_t sum_integers(const sb_job *job, const char *x, ptrdiff_t step, const uint64_t *offset,
                           size_t count, void *out, uint16_t *undecided) {
    uint64_t prefix[PREFIXES + 1];
    size_t left = 0;
    for (size_t j = 0; j < count;) {
        const size_t first = offset[j], n = min_size(PREFIXES, offset[count] - first);
        if (offset[j + 1] - first > n) {
            undecided[left++] = (uint16_t)j++;
            continue;
        }
        const char *terms = x + (ptrdiff_t)(first * type_size(job->input)) * step;
        switch (job->input) {
#define CASE(t, T, id, ...) \
    case id: fill_prefixes(prefix, id, terms, step, n); break;
            SB_INTEGER_TYPES(CASE)
        default: __builtin_unreachable();
        }
        for (; j < count && offset[j + 1] - first <= n; j++)
            element_store(out, j, 8, prefix[offset[j + 1] - first] - prefix[offset[j] - first]);
    }
    return left;
}

size_t ISA(sb_sum_segments)(const sb_job *job, const void *x, ptrdiff_t step,
                            const uint64_t *offset, size_t count, void *out, uint16_t *undecided) {
    const size_t terms = offset[count] - offset[0];
    if (type_is_float(job->input) && count >= FEWEST && terms <= LONGEST * count) {
        return job->input == SB_F32
                   ? sum_floats(job, x, true, step, offset, count, out, undecided)
                   : sum_floats(job, x, false, step, offset, count, out, undecided);
    }
    if ((job->result == SB_I64 || job->result == SB_U64) && terms <= LONGEST_MEAN * count)
        return sum_integers(job, x, step, offset, count, out, undecided);
    return SIZE_MAX;
}
