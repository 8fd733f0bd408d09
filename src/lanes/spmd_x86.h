/* AVX2 and AVX-512. spmd.h says what each operation does. */
#ifndef SB_LANES_SPMD_X86_H
#define SB_LANES_SPMD_X86_H

#define REALS_f32 "ps "
#define REALS_f64 "pd "
#define REALS(S) JOIN(REALS_, S)

#define INSTRUCTION_OF(T, text, ...)                 \
    ({                                               \
        T result_;                                   \
        __asm__(text : "=v"(result_) : __VA_ARGS__); \
        result_;                                     \
    })
#define UNARY(text, x) INSTRUCTION_OF(__typeof__(x), text "%1, %0", "v"(x))
#define OF_TWO(text, a, b) INSTRUCTION_OF(__typeof__(a), text "%2, %1, %0", "v"(a), "v"(b))

#define spmd_sqrt(S, x) UNARY("vsqrt" REALS(S), x)
#define spmd_rint(S, x) UNARY(ROUNDING REALS(S) "$8, ", x)
#define spmd_floor(S, x) UNARY(ROUNDING REALS(S) "$9, ", x)
#define spmd_ceil(S, x) UNARY(ROUNDING REALS(S) "$10, ", x)
#define spmd_trunc(S, x) UNARY(ROUNDING REALS(S) "$11, ", x)
#define spmd_fma(S, x, y, z) \
    INSTRUCTION_OF(__typeof__(x), "vfmadd231" REALS(S) "%3, %2, %0", "0"(z), "v"(x), "v"(y))
#define spmd_product_error(x, y, p) \
    INSTRUCTION_OF(__typeof__(x), "vfmsub213pd %3, %2, %0", "0"(x), "v"(y), "v"(p))
#define spmd_lesser(S, a, b) OF_TWO("vmin" REALS(S), a, b)
#define spmd_multiply_halves(a, b) OF_TWO("vpmuludq ", a, b)
#define spmd_least_words(a, b) OF_TWO("vpminud ", a, b)
#define spmd_greatest_words(a, b) OF_TWO("vpmaxud ", a, b)

#define INTEGERS_i32 "sd "
#define INTEGERS_u32 "ud "
#define INTEGERS_i64 "sq "
#define INTEGERS_u64 "uq "
#define spmd_extreme(S, which, a, b) OF_TWO("vp" #which JOIN(INTEGERS_, S), a, b)

#define CONVERSION(from, to, text)                            \
    INLINE v##to v##from##_to_v##to(v##from x) {              \
        return INSTRUCTION_OF(v##to, text " %1, %0", "v"(x)); \
    }

#define ROUNDING_ONCE(from, text) PLAIN_CONVERSION(from, f32)

#define ELEMENTS_AT(E, p) (*(char(*)[WIDTH * sizeof(E)])(p))

#ifdef SB_ISA_AVX512
#define ROUNDING "vrndscale"
#define NARROWING(from, to) CONVERSION(from, to, "vpmovqd")
#define SPMD_MASKS(E) true
#define SPMD_QUICK_MASKS true
#define SPMD_EXTREMES(S) true

#define spmd_smaller(a, b) OF_TWO("vrangepd $6, ", a, b)
#define spmd_larger(a, b) OF_TWO("vrangepd $7, ", a, b)
#define spmd_lesser_size(S, size, x) OF_TWO("vrange" REALS(S) "$10, ", size, x)
#define spmd_greater_size(S, size, x) OF_TWO("vrange" REALS(S) "$11, ", size, x)
#define spmd_widen_low(V, x) INSTRUCTION_OF(V, "vcvtps2pd %t1, %0", "v"(x))
#define spmd_widen_high(V, x) \
    INSTRUCTION_OF(V, "vextractf64x4 $1, %1, %t0; vcvtps2pd %t0, %0", "v"(x))

#if WIDE
typedef uint8_t vtruth;
#else
typedef uint16_t vtruth;
#endif
#define spmd_lanes_of(m) ((vtruth)(m))
#define spmd_first_lanes(n) ((vtruth)((1U << (n)) - 1))

#define COMPARING_i32 "vpcmpd "
#define COMPARING_u32 "vpcmpud "
#define COMPARING_i64 "vpcmpq "
#define COMPARING_u64 "vpcmpuq "
#define COMPARING_f32 "vcmpps "
#define COMPARING_f64 "vcmppd "
#define PREDICATE_EQUAL "$0, "
#define PREDICATE_LESS "$1, "
#define PREDICATE_AT_MOST "$2, "
#define spmd_compare(S, relation, a, b)                               \
    ({                                                                \
        vtruth holds_;                                                \
        __asm__(JOIN(COMPARING_, S) PREDICATE_##relation "%2, %1, %0" \
                : "=k"(holds_)                                        \
                : "v"(a), "v"(b));                                    \
        holds_;                                                       \
    })

#define BLEND(text, m, a, b) \
    INSTRUCTION_OF(__typeof__(a), text " %2, %3, %0%{%1%}", "Yk"(m), "v"(a), "v"(b))
#define spmd_select(S, m, a, b) \
    __builtin_choose_expr(sizeof(S) == 8, BLEND("vpblendmq", m, a, b), BLEND("vpblendmd", m, a, b))
#define MOVED(text, x, m) INSTRUCTION_OF(__typeof__(x), text " %1, %0%{%2%}", "0"(x), "Yk"(m))
#define spmd_pack(S, x, m) \
    __builtin_choose_expr(sizeof(S) == 8, MOVED("vpcompressq", x, m), MOVED("vpcompressd", x, m))

/* Of eight classes of number, the two of NaN keep the destination, and the others take the source.
 */
#define spmd_replace_nan(S, U, x, nan)                                                     \
    INSTRUCTION_OF(__typeof__(x), "vfixupimm" REALS(S) "$0, %3, %2, %0", "0"(nan), "v"(x), \
                   "v"((U){EVERY_LANE(0x11111100)}))

#define MOVING_32 "vmovdqu32 "
#define MOVING_64 "vmovdqu64 "
#define spmd_load_some(E, V, p, m)                                                   \
    INSTRUCTION_OF(V, JOIN(LOADING_, E) "%1, %0%{%2%}%{z%}", "m"(ELEMENTS_AT(E, p)), \
                   "Yk"(spmd_lanes_of(m)))
#define spmd_store_some(E, p, x, m)          \
    __asm__(JOIN(STORING_, E) "%1, %0%{%2%}" \
            : "+m"(ELEMENTS_AT(E, p))        \
            : "v"(x), "Yk"(spmd_lanes_of(m)))

#else
#define ROUNDING "vround"
#define NARROWING PLAIN_CONVERSION
#define SPMD_MASKS(E) (sizeof(E) >= 4)
#define SPMD_QUICK_MASKS false
#define SPMD_EXTREMES(S) (sizeof(S) == 4)

#define spmd_widen_low(V, x) INSTRUCTION_OF(V, "vcvtps2pd %x1, %0", "v"(x))
#define spmd_widen_high(V, x) \
    INSTRUCTION_OF(V, "vextractf128 $1, %1, %x0; vcvtps2pd %x0, %0", "v"(x))

#define BLEND(m, a, b) \
    INSTRUCTION_OF(__typeof__(a), "vblendvps %1, %2, %3, %0", "x"(m), "x"(a), "x"(b))
#define spmd_select(S, m, a, b) BLEND(MASK_FOR(S, m), a, b)
#define spmd_replace_nan(S, U, x, nan) BLEND((x) == (x), x, nan)

INLINE unsigned spmd_lanes_of(vtruth m) {
    unsigned lanes;
#if WIDE
    __asm__("vmovmskpd %1, %0" : "=r"(lanes) : "x"(m));
#else
    __asm__("vmovmskps %1, %0" : "=r"(lanes) : "x"(m));
#endif
    return lanes;
}

/* The numbers of the 32-bit words in the lanes of m, a byte each. */
INLINE uint64_t words_of(vtruth m, size_t size) {
    const uint64_t bytes =
        size == 8 ? __builtin_ia32_pdep_di(spmd_lanes_of(m), 0x0001000100010001) * 0xffff
                  : __builtin_ia32_pdep_di(spmd_lanes_of(m), 0x0101010101010101) * 0xff;
    return __builtin_ia32_pext_di(0x0706050403020100, bytes);
}

#define spmd_pack(S, x, m)                                                                       \
    ({                                                                                           \
        __typeof__(x) from_;                                                                     \
        __asm__("vmovq %1, %x0; vpmovzxbd %x0, %0" : "=x"(from_) : "r"(words_of(m, sizeof(S)))); \
        INSTRUCTION_OF(__typeof__(x), "vpermps %t2, %t1, %t0", "x"(from_), "x"(x));              \
    })

#define MOVING_32 "vmovdqu "
#define MOVING_64 "vmovdqu "
#define spmd_load_some(E, V, p, m) \
    INSTRUCTION_OF(V, "vpmaskmovd %1, %2, %0", "m"(ELEMENTS_AT(E, p)), "x"(MASK_FOR(E, m)))
#define spmd_store_some(E, p, x, m) \
    __asm__("vpmaskmovd %1, %2, %0" : "+m"(ELEMENTS_AT(E, p)) : "x"(x), "x"(MASK_FOR(E, m)))
#endif

#define LOADING_i8 "vpmovsxbd "
#define LOADING_u8 "vpmovzxbd "
#define LOADING_i16 "vpmovsxwd "
#define LOADING_u16 "vpmovzxwd "
#define LOADING_i32 MOVING_32
#define LOADING_u32 MOVING_32
#define LOADING_f32 MOVING_32
#define LOADING_i64 MOVING_64
#define LOADING_u64 MOVING_64
#define LOADING_f64 MOVING_64
#define STORING_i8 "vpmovdb "
#define STORING_u8 "vpmovdb "
#define STORING_i16 "vpmovdw "
#define STORING_u16 "vpmovdw "
#define STORING_i32 MOVING_32
#define STORING_u32 MOVING_32
#define STORING_f32 MOVING_32
#define STORING_i64 MOVING_64
#define STORING_u64 MOVING_64
#define STORING_f64 MOVING_64

/* A plain load can become an operand of another instruction. */
#define spmd_load(E, V, p)                                                                      \
    ({                                                                                          \
        typedef V unaligned __attribute__((aligned(1)));                                        \
        sizeof(E) >= 4 ? (V) * (const unaligned *)(p)                                           \
                       : INSTRUCTION_OF(V, JOIN(LOADING_, E) "%1, %0", "m"(ELEMENTS_AT(E, p))); \
    })

#endif
