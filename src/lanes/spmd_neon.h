/* NEON. spmd.h says what each operation does. */
#ifndef SB_LANES_SPMD_NEON_H
#define SB_LANES_SPMD_NEON_H

#if WIDE
#define LANES_f32 ".2s"
#else
#define LANES_f32 ".4s"
#endif
#define LANES_f64 ".2d"
#define OPERAND(k, S) " %" #k JOIN(LANES_, S)

#define INSTRUCTION_OF(x, text, ...)                 \
    ({                                               \
        __typeof__(x) result_;                       \
        __asm__(text : "=w"(result_) : __VA_ARGS__); \
        result_;                                     \
    })
#define UNARY(text, S, x) INSTRUCTION_OF(x, text OPERAND(0, S) "," OPERAND(1, S), "w"(x))

#define spmd_sqrt(S, x) UNARY("fsqrt", S, x)
#define spmd_rint(S, x) UNARY("frintn", S, x)
#define spmd_floor(S, x) UNARY("frintm", S, x)
#define spmd_ceil(S, x) UNARY("frintp", S, x)
#define spmd_trunc(S, x) UNARY("frintz", S, x)
#define spmd_fma(S, x, y, z)                                                                    \
    INSTRUCTION_OF(x, "fmla" OPERAND(0, S) "," OPERAND(2, S) "," OPERAND(3, S), "0"(z), "w"(x), \
                   "w"(y))
#define spmd_product_error(x, y, p) spmd_fma(f64, x, y, -(p))
#define spmd_widen_low(V, x) INSTRUCTION_OF((V){0}, "fcvtl %0.2d, %1.2s", "w"(x))
#define spmd_widen_high(V, x) INSTRUCTION_OF((V){0}, "fcvtl2 %0.2d, %1.4s", "w"(x))
#define spmd_multiply_halves(a, b) (((a)&UINT32_MAX) * ((b)&UINT32_MAX))

#define OF_WORDS(text, a, b) INSTRUCTION_OF(a, text " %0.4s, %1.4s, %2.4s", "w"(a), "w"(b))
#define spmd_least_words(a, b) OF_WORDS("umin", a, b)
#define spmd_greatest_words(a, b) OF_WORDS("umax", a, b)

#define BLEND(m, a, b) ((__typeof__(a))(((__typeof__(m))(a) & (m)) | ((__typeof__(m))(b) & ~(m))))
#define spmd_select(S, m, a, b) BLEND(MASK_FOR(S, m), a, b)
#define spmd_lesser(S, a, b) BLEND((a) < (b), a, b)
#define spmd_replace_nan(S, U, x, nan) BLEND((U)((x) == (x)), x, nan)

#define CONVERSION(from, to, text) PLAIN_CONVERSION(from, to)
#define NARROWING PLAIN_CONVERSION
/* Clang would round a vector of 64-bit integers to doubles, and then again to floats. */
#define ROUNDING_ONCE(from, text)                                         \
    INLINE vf32 v##from##_to_vf32(v##from x) {                            \
        return (vf32){INSTRUCTION_OF(0.0F, text " %s0, %x1", "r"(x[0])),  \
                      INSTRUCTION_OF(0.0F, text " %s0, %x1", "r"(x[1]))}; \
    }

INLINE unsigned spmd_lanes_of(vtruth m) {
    unsigned lanes = 0;
    m &= 1 << (vtruth){LANE_COUNTING};
    UNROLLED (int k = 0; k < WIDTH; k++)
        lanes |= (unsigned)m[k];
    return lanes;
}

#define spmd_pack(S, x, m)                                            \
    ({                                                                \
        __typeof__(x) packed_ = x;                                    \
        for (int k = 0, place = 0; k < WIDTH; place -= (int)(m)[k++]) \
            packed_[place] = (x)[k];                                  \
        packed_;                                                      \
    })

#define SPMD_EXTREMES(S) (sizeof(S) == 4)
#define spmd_extreme(S, which, a, b) \
    ((S)-1 < 0 ? OF_INTEGERS("s" #which, a, b) : OF_INTEGERS("u" #which, a, b))
#define OF_INTEGERS(text, a, b) \
    INSTRUCTION_OF(a, text OPERAND(0, f32) "," OPERAND(1, f32) "," OPERAND(2, f32), "w"(a), "w"(b))

#define SPMD_MASKS(E) false
#define SPMD_QUICK_MASKS false
#define spmd_load_some(E, V, p, m) ((V){0})
#define spmd_store_some(E, p, x, m) (void)0
#define spmd_load(E, V, p)                                                              \
    ({                                                                                  \
        typedef E elements __attribute__((vector_size(WIDTH * sizeof(E)), aligned(1))); \
        __builtin_convertvector(*(const elements *)(p), V);                             \
    })

#endif
