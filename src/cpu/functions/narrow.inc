/* loop_f32, for a FUNCTION that has a stage in lanes of floats. The vectors that it cannot finish
 * are set aside, and their doubtful lanes go through loop_as_doubles together. */
#include NARROW_HEADER

enum {
    NARROW_STEP = NARROW_WAYS * VECTOR_BYTES,
    WORTH_REDOING = 48,
    ASIDE = WORTH_REDOING + NARROW_WAYS
};

#define EACH_NARROW_WAY(k) UNROLLED (size_t k = 0; k < NARROW_WAYS; k++)

typedef struct {
    vf x[ASIDE];
    size_t place[ASIDE];   /* in bytes */
    uint32_t lanes[ASIDE]; /* a bit for each that is in doubt */
} set_aside;

/* Sets the top bit where a size is too large. A NaN fails the rounding test by itself. */
INLINE vw beyond_limit(vw size) {
    return f32_bits(NARROW_LIMIT) - 1 - size;
}

/* The step at byte `at`. Adds to the `count` vectors that are set aside, and says if that is now
 * enough. */
INLINE bool narrow_step(const char *x, char *out, size_t at, set_aside *s, size_t *count) {
    vf value[NARROW_WAYS];
    vw doubt[NARROW_WAYS], size[NARROW_WAYS], any = ZEROS(vw), largest = ZEROS(vw);
    bool enough = false;
    EACH_NARROW_WAY(k) {
        bracket b = OF_FUNCTION(narrow)(vf_load(x + at + k * VECTOR_BYTES));
        value[k] = round_bracket(b, &doubt[k]), size[k] = (vw)b.size;
        any |= doubt[k], largest = k ? vw_max(largest, size[k]) : size[k];
    }
    if (UNLIKELY(vw_any_top(any | beyond_limit(largest)))) {
        /* Reading the operands again leaves the registers to the stage. */
        __asm__ volatile("" ::: "memory");
        const bool special = vw_any_top(beyond_limit(largest) | largest);
        EACH_NARROW_WAY(k) {
            doubt[k] |= beyond_limit(size[k]);
            if (!special) continue;
            narrow_edge e = OF_FUNCTION(narrow_edge)(vf_load(x + at + k * VECTOR_BYTES));
            value[k] = vf_select(e.known, e.value, value[k]), doubt[k] &= ~e.known;
        }
        EACH_NARROW_WAY(k) {
            s->x[*count] = vf_load(x + at + k * VECTOR_BYTES);
            s->place[*count] = at + k * VECTOR_BYTES;
            s->lanes[*count] = vw_top_bits(doubt[k]);
            *count += vw_top_bits(doubt[k]) != 0;
        }
        enough = *count >= WORTH_REDOING;
    }
    EACH_NARROW_WAY(k)
    vf_store(out + at + k * VECTOR_BYTES, value[k]);
    return enough;
}

/* Most vectors have only one lane in doubt. */
static NOINLINE void redo(const set_aside *s, size_t count, char *out) {
    float x[ASIDE * FLOAT_LANES];
    uint16_t from[ASIDE * FLOAT_LANES];
    size_t n = 0;
    for (size_t k = 0; k < count; k++) {
        for (uint32_t left = s->lanes[k]; left; left &= left - 1, n++) {
            from[n] = (uint16_t)(k * FLOAT_LANES + (size_t)__builtin_ctz(left));
            memcpy(x + n, (const float *)s->x + from[n], sizeof *x);
        }
    }
    if (n > 0) loop_as_doubles(x, NULL, NULL, x, n);
    for (size_t i = 0; i < n; i++)
        memcpy(out + s->place[from[i] / FLOAT_LANES] + from[i] % FLOAT_LANES * sizeof *x, x + i,
               sizeof *x);
}

/* A whole number of steps. */
static NOINLINE void narrow_steps(const char *x, char *out, size_t bytes) {
    set_aside s;
    for (size_t at = 0; at < bytes;) {
        size_t count = 0;
        for (bool enough = false; at < bytes && LIKELY(!enough); at += NARROW_STEP)
            enough = narrow_step(x, out, at, &s, &count);
        redo(&s, count, out);
    }
}

static void loop_f32(const void *x, const void *y, const void *z, void *out, size_t n) {
    const size_t rest = n % (NARROW_WAYS * FLOAT_LANES), bytes = (n - rest) * sizeof(float);
    if (bytes) narrow_steps(x, out, bytes);
    if (rest) loop_as_doubles((const char *)x + bytes, y, z, (char *)out + bytes, rest);
}
