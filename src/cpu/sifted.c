/* A short line under a mask is the same line without its absent terms. */
#include "cpu/sifted.h"

#include "cpu/bit_kernels.h"
#include "cpu/choice.h"
#include "cpu/float_env.h"
#include "cpu/isa.h"
#include "cpu/pack.h"
#include "cpu/reduce.h"

/* Up to here, terms are sooner taken one by one. */
enum { FEW_TERMS = 24 };

enum { SHORTEST_IN_PLACE = 512 }; /* for sum_in_place */

INLINE size_t sift_few(char *to, const char *from, sb_grid g, const sb_field *mask, size_t size) {
    uint64_t bits = field_chunk(mask, 0);
    if (mask->twist) bits = bits_twist(bits, mask->twist);
    size_t kept = 0;
    for (size_t i = 0; i < g.n; i++, kept += bits & 1, bits >>= 1)
        memcpy(to + kept * size, from + (ptrdiff_t)(i * size) * g.step, size);
    return kept;
}

INLINE size_t sift(char *to, const void *from, sb_grid g, const sb_field *mask, sb_type type) {
    if (g.rows == 1 && g.n <= FEW_TERMS)
        WITH_SIZE(size, type_size(type), return sift_few(to, from, g, mask, size))
    if (g.step != 1) {
        sb_pack(to, g.n, from, g.rows, g.row_stride, g.n, g.step, (sb_packing){.type = type});
        from = to;
    }
    return cpu_kernels()->mask->sift(to, from, mask->length, type_size(type), mask, 0);
}

/* The index of the set bit that has k others before it. */
static size_t index_of_present(const sb_field *mask, size_t k) {
    for (size_t chunk = 0;; chunk++) {
        uint64_t bits = field_chunk(mask, chunk);
        if (mask->twist) bits = bits_twist(bits, mask->twist);
        const size_t count = (size_t)__builtin_popcountll(bits);
        if (k >= count) {
            k -= count;
            continue;
        }
        for (; k > 0; k--)
            bits &= bits - 1;
        return 64 * chunk + (size_t)__builtin_ctzll(bits);
    }
}

/* A sum or dot of floats is sooner taken where it lies than sifted. False if that has not decided
 * it. */
static NOINLINE bool sum_in_place(const sb_job *job, const void *x, const void *y,
                                  const sb_field *mask, uint64_t *result) {
    sb_tile tile = tile_of_run(x, y, job->length);
    tile.mask = (sb_tile_mask){mask->at.handle, mask->bytes - 8, .step = 1};
    float_env saved = float_env_enter();
    const size_t left = cpu_kernels()->short_sum->at_once(job, &tile, result, &(uint16_t){0});
    float_env_leave(saved);
    return left == 0;
}

INLINE bool suits_in_place(const sb_job *job, sb_grid terms, const sb_field *mask) {
    return job->op != SB_NORM && job->length >= SHORTEST_IN_PLACE && reads_mask_of_runs(job) &&
           !job->has_initial && !job->skip_nan && terms.step == 1 && !mask->twist;
}

bool sb_cpu_reduce_sifted(const sb_job *masked, const void *x, const void *y, sb_grid terms,
                          const sb_field *mask, uint64_t *result) {
    _Alignas(64) char room[2][SIFTED_BYTES];
    sb_job job = *masked;
    job.masked = false;
    if (suits_in_place(&job, terms, mask) && sum_in_place(&job, x, y, mask, result)) return true;
    job.length = sift(room[0], x, terms, mask, job.input);
    if (y) sift(room[1], y, terms, mask, job.input);
    if (!op_is_arg(job.op))
        return sb_cpu_reduce_array(&job, room[0], y ? room[1] : NULL, result) == SB_OK;
    job.result = SB_U64;
    if (job.length == 0 || sb_cpu_reduce_array(&job, room[0], NULL, result) != SB_OK) return false;
    *result = index_of_present(mask, *result);
    return true;
}
