/* A reducer for an associative operator on integers, written for the auto-vectoriser.
 *
 *   FOLD             its name; the functions here are FOLD_run, FOLD_add, ...
 *   T                the element type
 *   ACC              the type of a running result
 *   IDENTITY, COMBINE(a, b)
 *   PARAMS           a type, and PARAMS_OF(job) a value of it: `k` below
 *   TERM(k, x, y)    what an element contributes; y is the second operand if PAIRS is 1
 *   INITIAL(k, job)  the initial value, as an ACC
 *   RESULT(k, a)     the bits to store
 *
 * and, where they help:
 *
 *   PART, PART_TERMS a narrower type in which that many terms can be combined
 *   SETTLED(a)       true once no more terms can change a result
 *   STATE_AT         where in the panel its results start, if it shares one
 *   IN_LANES         1 if short rows are quicker with a lane each
 *   IDEMPOTENT       1 if a term may be taken twice
 *   RUN              a faster function with the signature of FOLD_run
 *   SHORT_ROWS(a, t) takes some of the first short rows of a tile, and says how many
 *
 * It undefines all but T. */

#ifndef PART
#define PART ACC
#define PART_TERMS 1024
#endif
#ifndef STATE_AT
#define STATE_AT 0
#endif
#ifndef IN_LANES
#define IN_LANES 0
#endif
#ifndef IDEMPOTENT
#define IDEMPOTENT 0
#endif
#ifndef PAIRS
#define PAIRS 0
#endif
#ifndef SETTLED
#define SETTLED(a) false
#endif
#ifndef RUN
#define RUN PASTE(FOLD, run)
#endif
#ifndef SHORT_ROWS
#define SHORT_ROWS(acc, tile) 0
#endif
#define AT(i) TERM(k, x[i], (PAIRS ? y : x)[i])
#define AFTER(p, i) (PAIRS ? (const T *)(p) + (i) : NULL)
#define STATE(panel) ((ACC *)PANEL_ARRAY(panel, ACC) + STATE_AT)

__attribute__((unused)) static ACC PASTE(FOLD, run)(PARAMS k, const T *x, const T *y, size_t n) {
    /* Four vectors of running results hide the latency of COMBINE. */
    enum { WAYS = 4 * (LANES > 1 ? VECTOR_BYTES : 16) / sizeof(PART) };
    ACC total = IDENTITY;
    size_t i = 0;
    (void)k, (void)y;
    while (n - i >= WAYS && !SETTLED(total)) {
        PART part[WAYS];
        for (size_t w = 0; w < WAYS; w++)
            part[w] = (PART)AT(i + w);
        size_t end = i + min_size((n - i) / WAYS, PART_TERMS) * WAYS;
        for (i += WAYS; i < end; i += WAYS) {
            if (!PAIRS) prefetch_run(x + i, WAYS * sizeof *x);
            VECTOR_LOOP (size_t w = 0; w < WAYS; w++)
                part[w] = (PART)COMBINE(part[w], (PART)AT(i + w));
        }
        for (size_t w = 0; w < WAYS; w++)
            total = (ACC)COMBINE(total, (ACC)part[w]);
    }
    if (SETTLED(total)) return total;
    for (; i < n; i++)
        total = (ACC)COMBINE(total, (ACC)AT(i));
    return total;
}

INLINE ACC PASTE(FOLD, four)(ACC a, PARAMS k, const T *x, const T *y, ptrdiff_t at,
                             ptrdiff_t step) {
    (void)k, (void)y;
    PART upper = (PART)COMBINE((PART)AT(at), (PART)AT(at + step));
    PART lower = (PART)COMBINE((PART)AT(at + 2 * step), (PART)AT(at + 3 * step));
    return (ACC)COMBINE(a, (ACC)(PART)COMBINE(upper, lower));
}

/* Many columns: four rows at a time, across all of them. If they are `far`, in memory, the next
 * four are prefetched. */
static NOINLINE void PASTE(FOLD, across)(ACC *restrict acc, PARAMS k, const T *x, const T *y,
                                         size_t count, size_t length, ptrdiff_t step, bool far) {
    enum { LINE = CACHE_LINE / sizeof(T) };
    size_t i = 0;
    (void)k, (void)y;
    for (; i + 4 <= length; i += 4) {
        ptrdiff_t row = (ptrdiff_t)i * step;
        ptrdiff_t j = 0;
        for (; !PAIRS && LANES > 1 && far && j + LINE <= (ptrdiff_t)count; j += LINE) {
            UNROLLED (ptrdiff_t r = 4; r < 8; r++)
                prefetch(x + row + j, r * step * (ptrdiff_t)sizeof(T));
            VECTOR_LOOP (ptrdiff_t w = j; w < j + LINE; w++)
                acc[w] = PASTE(FOLD, four)(acc[w], k, x, y, row + w, step);
        }
        for (; j < (ptrdiff_t)count; j++)
            acc[j] = PASTE(FOLD, four)(acc[j], k, x, y, row + j, step);
    }
    for (; i < length; i++) {
        ptrdiff_t row = (ptrdiff_t)i * step;
        for (ptrdiff_t j = 0; j < (ptrdiff_t)count; j++)
            acc[j] = (ACC)COMBINE(acc[j], (ACC)AT(row + j));
    }
}

/* Few columns, or short rows: four results at a time, in scalar registers. */
static NOINLINE void PASTE(FOLD, by_fours)(ACC *restrict acc, PARAMS k, sb_tile tile) {
    const T *x = tile.x, *y = tile.y;
    (void)k, (void)y;
    for (size_t from = 0; from < tile.length; from += FOLD_BAND) {
        ptrdiff_t first = (ptrdiff_t)from, end = (ptrdiff_t)min_size(from + FOLD_BAND, tile.length);
        for (size_t j = 0; j < tile.count; j += 4) {
            ACC a[4];
            ptrdiff_t start[4];
            UNROLLED (size_t c = 0; c < 4; c++) {
                a[c] = acc[j + c];
                start[c] = (ptrdiff_t)min_size(j + c, tile.count - 1) * tile.stride;
            }
            for (ptrdiff_t i = first; i < end; i++) {
                prefetch(x + start[0] + i * tile.step, PREFETCH_DISTANCE);
                UNROLLED (size_t c = 0; c < 4; c++) {
                    a[c] = (ACC)COMBINE(a[c], (ACC)AT(start[c] + i * tile.step));
                    KEEP_SCALAR(a[c]);
                }
            }
            UNROLLED (size_t c = 0; c < 4; c++)
                acc[j + c] = a[c];
        }
    }
}

/* The first `count` short rows, a lane each. */
INLINE void PASTE(FOLD, in_lanes)(ACC *restrict acc, PARAMS k, sb_tile tile, size_t count) {
    enum { WIDE = VECTOR_BYTES / sizeof(T), BATCH = BATCH_BYTES / sizeof(T) };
    (void)k;
    for (size_t j = 0; j < count; j += WIDE) {
        const T *rows = (const T *)tile.x + (ptrdiff_t)j * tile.stride;
        prefetch_rows(rows, WIDE, tile.stride * (ptrdiff_t)sizeof(T));
        ACC a[WIDE];
        memcpy(a, acc + j, sizeof a);
        for (size_t i = 0; i < tile.length; i += BATCH) {
            vu terms[4];
            const size_t first = min_size(i, tile.length - BATCH);
            rows_load_batch(terms, rows + first, tile.stride, sizeof(T));
            UNROLLED (size_t c = 0; c < BATCH; c++) {
                if (c + 1 < BATCH && first + c < i) continue;
                T x[WIDE];
                vu_store(x, terms[c % 4]);
                VECTOR_LOOP (size_t w = 0; w < WIDE; w++) {
                    ACC term = (ACC)TERM(k, x[w], 0);
                    a[w] = (ACC)COMBINE(a[w], term);
                }
            }
        }
        memcpy(acc + j, a, sizeof a);
    }
}

/* Short rows of narrow elements, each as a few words, the last of which may overlap. */
static NOINLINE void PASTE(FOLD, in_words)(ACC *restrict acc, PARAMS k, sb_tile tile) {
    enum { PER_WORD = WORD_BYTES / sizeof(T), ROWS = WORD_ROWS, ALL = ROWS * PER_WORD };
    (void)k;
    for (size_t j = 0; j < tile.count; j += ROWS) {
        const size_t top = min_size(j, tile.count - ROWS);
        const T *rows = (const T *)tile.x + (ptrdiff_t)top * tile.stride;
        prefetch_rows(rows, ROWS, tile.stride * (ptrdiff_t)sizeof(T));
        T x[ALL];
        ACC a[ALL];
        VECTOR_LOOP (size_t w = 0; w < ALL; w++)
            a[w] = IDENTITY;
        for (size_t i = 0; i < tile.length; i += PER_WORD) {
            const T *first = rows + min_size(i, tile.length - PER_WORD);
            _Pragma("GCC unroll 8") for (ptrdiff_t r = 0; r < ROWS; r++)
                memcpy(x + r * PER_WORD, first + r * tile.stride, WORD_BYTES);
            VECTOR_LOOP (size_t w = 0; w < ALL; w++) {
                ACC term = (ACC)TERM(k, x[w], 0);
                a[w] = (ACC)COMBINE(a[w], term);
            }
        }
        for (size_t r = 0; r < ROWS; r++) {
            UNROLLED (size_t c = 0; c < PER_WORD; c++)
                acc[top + r] = (ACC)COMBINE(acc[top + r], a[r * PER_WORD + c]);
        }
    }
}

/* Rows of less than a batch, as columns of a copy. */
static NOINLINE void PASTE(FOLD, transposed)(ACC *restrict acc, PARAMS k, sb_tile tile) {
    enum { ROWS = 256 };
    T copy[ROWS * (BATCH_BYTES / sizeof(T))];
    for (size_t j = 0; j < tile.count; j += ROWS) {
        const size_t n = min_size(ROWS, tile.count - j);
        sb_pack(copy, n, (const T *)tile.x + (ptrdiff_t)j * tile.stride, tile.length, 1, n,
                tile.stride, packing_of_size(sizeof(T)));
        PASTE(FOLD, across)(acc + j, k, copy, NULL, n, tile.length, (ptrdiff_t)n, false);
    }
}

static void PASTE(FOLD, start)(sb_panel *panel, const sb_job *job, size_t count) {
    (void)job;
    for (size_t j = 0; j < count; j += 4) {
        UNROLLED (size_t c = 0; c < 4; c++)
            STATE(panel)[j + c] = IDENTITY;
    }
}

static void PASTE(FOLD, add)(sb_panel *panel, const sb_job *job, const sb_tile *tile) {
    ACC *acc = STATE(panel);
    PARAMS k = PARAMS_OF(job);
    (void)job;
    if (tile->step == 1 && (tile->count == 1 || tile->length >= FOLD_LONG_ROW)) {
        for (size_t j = 0; j < tile->count; j++) {
            if (SETTLED(acc[j])) continue;
            ptrdiff_t at = (ptrdiff_t)j * tile->stride;
            ACC row = RUN(k, (const T *)tile->x + at, AFTER(tile->y, at), tile->length);
            acc[j] = (ACC)COMBINE(acc[j], row);
        }
    } else if (tile->stride == 1 && tile->count >= FOLD_MANY_COLUMNS) {
        PASTE(FOLD, across)
        (acc, k, tile->x, tile->y, tile->count, tile->length, tile->step,
         tile_is_far(tile, sizeof(T)));
    } else if (IDEMPOTENT && rows_suit_words(tile, sizeof(T))) {
        PASTE(FOLD, in_words)(acc, k, *tile);
    } else if (IN_LANES && tile->length * sizeof(T) < BATCH_BYTES &&
               rows_suit_a_copy(tile, sizeof(T))) {
        PASTE(FOLD, transposed)(acc, k, *tile);
    } else {
        sb_tile rest = *tile;
        size_t done = IN_LANES ? rows_in_lanes(tile, sizeof(T)) : 0;
        PASTE(FOLD, in_lanes)(acc, k, rest, done);
        if (!IN_LANES) done = SHORT_ROWS(acc, tile);
        rest.count -= done;
        if (rest.count == 0) return;
        rest.x = (const T *)rest.x + (ptrdiff_t)done * rest.stride;
        rest.y = AFTER(rest.y, (ptrdiff_t)done * rest.stride);
        PASTE(FOLD, by_fours)(acc + done, k, rest);
    }
}

static void PASTE(FOLD, merge)(sb_panel *panel, const sb_panel *other, size_t from, size_t count) {
    ACC *acc = STATE(panel);
    for (size_t j = 0; j < count; j++) {
        acc[j] = (ACC)COMBINE(acc[j], STATE(other)[from + j]);
        KEEP_SCALAR(acc[j]);
    }
}

static size_t PASTE(FOLD, finish)(sb_panel *panel, const sb_job *job, size_t count, void *out,
                                  uint16_t *undecided) {
    ACC *acc = STATE(panel);
    PARAMS k = PARAMS_OF(job);
    ACC initial = (ACC)(job->has_initial ? (ACC)INITIAL(k, job) : IDENTITY);
    (void)k, (void)undecided;
    for (size_t j = 0; j < count; j++)
        acc[j] = (ACC)RESULT(k, (ACC)COMBINE(acc[j], initial));
    sb_resize_integers(out, type_size(job->result), acc, sizeof(ACC), count);
    return 0;
}

static const sb_reducer FOLD = {
    FOLD_WIDTH,          true, PASTE(FOLD, start), PASTE(FOLD, add), PASTE(FOLD, merge),
    PASTE(FOLD, finish), NULL};

#undef AT
#undef AFTER
#undef STATE
#undef STATE_AT
#undef FOLD
#undef ACC
#undef IDENTITY
#undef COMBINE
#undef PARAMS
#undef PARAMS_OF
#undef TERM
#undef PAIRS
#undef IN_LANES
#undef IDEMPOTENT
#undef INITIAL
#undef RESULT
#undef PART
#undef PART_TERMS
#undef SETTLED
#undef RUN
#undef SHORT_ROWS
