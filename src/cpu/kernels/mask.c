/* The loops behind masked reductions. A tile's part of the mask is first gathered into a bitmap of
 * its own, which has the tile's order and is low bit first. */
#include "cpu/kernels/mask.h"
#include "cpu/pack.h"

INLINE uint64_t bitmap_at(const uint64_t *bitmap, size_t at) {
    return FUNNEL(bitmap[at / 64], bitmap[at / 64 + 1], at % 64);
}

/* Quicker, for when this many are enough. */
enum { FEW_BITS = 57 };
INLINE uint64_t bitmap_few_at(const void *bitmap, size_t at) {
    return chunk_load((const uint8_t *)bitmap + at / 8, 0) >> at % 8;
}

/* ---- Gathering ---- */

/* Up to 64 bits that lie `step` apart. */
INLINE uint64_t field_bits(const sb_field *mask, size_t from, size_t n, ptrdiff_t step) {
    if (step == 1) return low_bits(field_run(mask, from, n), n);
    if (step == -1) return bits_twist(field_run(mask, from - (n - 1), n), 63) >> (64 - n);
    uint64_t bits = 0;
    from += (size_t)step * n;
    _Pragma("GCC unroll 4") while (n-- > 0) bits = 2 * bits + field_bit(mask, from -= (size_t)step);
    return bits;
}

INLINE void gather_row(uint64_t *bitmap, size_t to, const sb_field *mask, size_t from, size_t n,
                       ptrdiff_t step) {
    const uint8_t *words = mask->at.handle;
    for (size_t taken; n > 0; n -= taken, to += taken, from += (size_t)step * taken) {
        if (step == 1 && to % 64 == 0 && n >= (size_t)64 * LANES &&
            from / 64 + LANES < mask->bytes / 8) {
            vu low = chunks_twist(vu_load(words + from / 64 * 8), mask->twist);
            vu high = chunks_twist(vu_load(words + from / 64 * 8 + 8), mask->twist);
            vu_store(bitmap + to / 64, FUNNEL(low, high, from % 64));
            taken = (size_t)64 * LANES;
        } else {
            taken = min_size(n, 64 - to % 64);
            bitmap[to / 64] |= field_bits(mask, from, taken, step) << to % 64;
        }
    }
}

/* Sets bytes[r / 8][i] to 8 bits of column i of a grid, from row r on. There are up to 64 of each.
 */
INLINE void gather_runs(uint8_t bytes[8][64], const sb_field *mask, sb_grid g) {
    enum { PAGE_BITS = 8 * 4096 };
    const size_t first = (size_t)g.first, step = (size_t)g.step;
    /* Bits that lie in order, and not at the end of the field, can be loaded from any byte. That is
     * slower if the columns are whole pages apart. */
    if (g.row_stride == 1 && mask->twist == 0 && g.step > 0 && step % PAGE_BITS != 0 &&
        (first + (g.n - 1) * step + g.rows) / 8 + 8 <= mask->bytes) {
        _Alignas(64) uint32_t runs[64] = {0};
        for (size_t r = 0; r < g.rows; r += 32) {
            for (size_t i = 0; i < g.n; i++) {
                uint64_t run = bitmap_few_at(mask->at.handle, first + r + i * step);
                KEEP_SCALAR(run);
                runs[i] = (uint32_t)run;
            }
            UNROLLED (size_t k = 0; k < 4; k++) {
                for (size_t i = 0; i < 64; i++)
                    bytes[r / 8 + k][i] = (uint8_t)(runs[i] >> 8 * k);
            }
        }
        return;
    }
    for (size_t i = 0; i < g.n; i++) {
        const uint64_t run = field_bits(mask, first + i * step, g.rows, g.row_stride);
        for (size_t r = 0; r < g.rows; r += 8)
            bytes[r / 8][i] = (uint8_t)(run >> r);
    }
}

/* For a grid whose columns are runs of the mask. Each 8 bits of a run become a byte, and a row is
 * then one bit of 64 such bytes. */
INLINE void gather_turned(uint64_t *bitmap, size_t to, size_t to_stride, const sb_field *mask,
                          sb_grid g) {
    _Alignas(64) uint8_t bytes[8][64] = {0};
    for (size_t top = 0; top < g.rows; top += 64) {
        size_t rows = min_size(64, g.rows - top);
        for (size_t left = 0; left < g.n; left += 64) {
            size_t n = min_size(64, g.n - left);
            size_t from =
                (size_t)(g.first + (ptrdiff_t)top * g.row_stride + (ptrdiff_t)left * g.step);
            gather_runs(bytes, mask, (sb_grid){(ptrdiff_t)from, g.row_stride, g.step, rows, n});
            for (size_t r = 0, at = to + top * to_stride + left; r < rows; r++, at += to_stride) {
                uint64_t row = 0;
                UNROLLED (size_t i = 0; i < 64; i += VECTOR_BYTES)
                    row |= vu_nonzero_bytes(vu_load(bytes[r / 8] + i) & EVERY_BYTE << r % 8) << i;
                row = low_bits(row, n);
                bitmap[at / 64] |= row << at % 64;
                bitmap[at / 64 + 1] |= row >> 1 >> (63 - at % 64);
            }
        }
    }
}

/* For rows that start on bytes of the bitmap, and are too short for vectors. */
INLINE void gather_bytes(uint8_t *to, size_t to_stride, const uint8_t *mask, sb_grid g) {
    const size_t whole = (g.n - 1) / 64;
    for (size_t r = 0, from = (size_t)g.first; r < g.rows; r++, from += (size_t)g.row_stride) {
        uint8_t *row = to + r * to_stride;
        for (size_t k = 0; k < whole; k++)
            element_store(row, k, 8, chunk_from_bit(mask, from, k));
        const uint64_t last = low_bits(chunk_from_bit(mask, from, whole), g.n - 64 * whole);
        element_store(row, whole, 8, chunk_load(row, whole) | last);
    }
}

INLINE bool suits_bytes(size_t to, size_t to_stride, const sb_field *mask, sb_grid g) {
    const size_t end = (size_t)g.first + (g.rows - 1) * (size_t)g.row_stride + g.n;
    return g.step == 1 && g.row_stride > 0 && !mask->twist && (to | to_stride) % 8 == 0 &&
           g.n > 64 && g.n < (size_t)64 * LANES && end / 8 + 9 <= mask->bytes;
}

static void gather(uint64_t *bitmap, size_t to, size_t to_stride, const sb_field *field,
                   sb_grid bits) {
    const sb_field mask = *field;
    if (abs_stride(bits.row_stride) == 1 && abs_stride(bits.step) != 1 && bits.rows > 1) {
        gather_turned(bitmap, to, to_stride, &mask, bits);
        return;
    }
    if (suits_bytes(to, to_stride, &mask, bits)) {
        gather_bytes((uint8_t *)bitmap + to / 8, to_stride / 8, mask.at.handle, bits);
        return;
    }
    for (size_t r = 0; r < bits.rows; r++) {
        size_t from = (size_t)(bits.first + (ptrdiff_t)r * bits.row_stride);
        bits.step == 1 ? gather_row(bitmap, to + r * to_stride, &mask, from, bits.n, 1)
                       : gather_row(bitmap, to + r * to_stride, &mask, from, bits.n, bits.step);
    }
}

static void gather_listed(uint64_t *bitmap, const sb_field *field, const uint64_t *start,
                          const uint16_t *which, size_t runs, size_t n) {
    const sb_field mask = *field;
    for (size_t r = 0; r < runs; r++)
        gather_row(bitmap, r * n, &mask, start[which[r]], n, 1);
}

/* ---- Replacing ---- */

/* Fewer bytes than a vector has. */
INLINE vu load_part(const char *from, size_t bytes, size_t size) {
    if (size >= sizeof(float)) return (vu)vf_load_first((const float *)from, bytes / 4, 0);
    vu part = vu_set(0);
    memcpy(&part, from, bytes);
    return part;
}

INLINE void replace_as(char *to, const char *base, sb_grid g, size_t size, const uint64_t *bitmap,
                       uint64_t filler, ptrdiff_t ahead) {
    const vu fillers = fillers_of(filler, size);
    const size_t width = VECTOR_BYTES / size;
    const char *from = base + g.first * (ptrdiff_t)size;
    if (size >= sizeof(float) && g.n < width) {
        for (size_t r = 0; r < g.rows; r++) {
            const char *row = from + (ptrdiff_t)(r * size) * g.row_stride;
            prefetch(row, ahead);
            vu_store(to + r * g.n * size, vu_choose(bitmap_few_at(bitmap, r * g.n), size,
                                                    load_part(row, g.n * size, size), fillers));
        }
        return;
    }
    for (size_t r = 0; r < g.rows; r++, to += g.n * size) {
        if (r > 0) from += g.row_stride * (ptrdiff_t)size;
        size_t i = 0;
        for (; i + 64 <= g.n; i += 64)
            replace_chunk(to + i * size, from + i * size, size, bitmap_at(bitmap, r * g.n + i),
                          fillers, ahead);
        uint64_t bits = bitmap_at(bitmap, r * g.n + i);
        for (; i < g.n; i += width, bits >>= width % 64) {
            prefetch(from + i * size, ahead);
            vu x = i + width <= g.n ? vu_load(from + i * size)
                                    : load_part(from + i * size, (g.n - i) * size, size);
            vu_store(to + i * size, vu_choose(bits, size, x, fillers));
        }
    }
}

static void replace(void *to, const void *base, sb_grid from, size_t size, const uint64_t *bitmap,
                    uint64_t filler, ptrdiff_t ahead) {
    WITH_SIZE(bytes, size, replace_as(to, base, from, bytes, bitmap, filler, ahead))
}

/* ---- Counting ---- */

static void count_rows(double *present, const uint64_t *bitmap, size_t rows, size_t n) {
    if (n <= FEW_BITS) {
        for (size_t r = 0; r < rows; r++)
            present[r] += __builtin_popcountll(low_bits(bitmap_few_at(bitmap, r * n), n));
        return;
    }
    if (rows == 1) {
        *present += (double)ISA(sb_bit_kernels).count((const uint8_t *)bitmap, n / 64 + 1);
        return;
    }
    size_t whole = (n - 1) / 64 * 64;
    for (size_t r = 0, at = 0; r < rows; r++, at += n) {
        int count = __builtin_popcountll(low_bits(bitmap_at(bitmap, at + whole), n - whole));
        for (size_t i = 0; i < whole; i += 64)
            count += __builtin_popcountll(bitmap_at(bitmap, at + i));
        present[r] += count;
    }
}

/* In a byte for each column, and so 255 rows at a time. */
static void count_columns(double *present, const uint64_t *bitmap, size_t rows, size_t n) {
    for (size_t top = 0; top < rows; top += UINT8_MAX) {
        for (size_t first = 0; first < n; first += VECTOR_BYTES) {
            vu counters = vu_set(0);
            for (size_t r = top; r < min_size(rows, top + UINT8_MAX); r++) {
                counters +=
                    vu_choose(bitmap_at(bitmap, r * n + first), 1, vu_set(EVERY_BYTE), vu_set(0));
            }
            uint8_t count[VECTOR_BYTES];
            vu_store(count, counters);
            for (size_t k = 0; k < min_size(VECTOR_BYTES, n - first); k++)
                present[first + k] += (int)count[k];
        }
    }
}

INLINE void overwrite_as(char *restrict out, size_t size, const double *present, size_t n,
                         uint64_t bits) {
    for (size_t j = 0; j < n; j++) {
        uint64_t old = element_bits(unsigned_of_size(size), out + j * size);
        element_store(out, j, size, old ^ ((old ^ bits) & -(uint64_t)(present[j] == 0)));
    }
}

static void overwrite_empty(void *out, size_t size, const double *present, size_t n,
                            uint64_t bits) {
    size == 4 ? overwrite_as(out, 4, present, n, bits) : overwrite_as(out, 8, present, n, bits);
}

const sb_mask_kernels ISA(sb_mask_kernels) = {
    gather,          gather_listed,        replace,    ISA(sb_fill),
    ISA(sb_sift),    ISA(sb_find_numbers), count_rows, count_columns,
    overwrite_empty, LANES_MASKS_ARE_BITS};
