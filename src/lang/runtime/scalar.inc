/* The primitives of type.inc for one number. */
#define RELATION(relation, sign, a, b) ((a)sign(b))

INLINE T OF(_spread)(T x) {
    return x;
}

INLINE T OF(_select)(bool c, T a, T b) {
    return c ? a : b;
}

#if !IS_REAL
INLINE T OF(_of_word)(uint64_t word) {
    return (T)word;
}

INLINE uint64_t OF(_to_word)(T x) {
    return (uint64_t)x;
}

INLINE T OF(_quotient)(T a, T b) {
    return a / b;
}

#else
INLINE T OF(_of_word)(uint64_t word) {
    return OF(_from_bits)(word);
}

INLINE T OF(_of_bits)(U bits) {
    return OF(_from_bits)(bits);
}

INLINE U OF(_to_bits)(T x) {
    return OF(_bits)(x);
}

INLINE uint64_t OF(_to_word)(T x) {
    return OF(_bits)(x);
}

INLINE T OF(_canonical)(T x) {
    return x == x ? x : OF(_of_word)(format_of((sb_type)ID).nan);
}

/* A device that flushes floats computes them as doubles, as OpenCL must for a quotient or a root in
 * any case. With 53 >= 2 * 24 + 2 bits, rounding twice gives what rounding once would. */
#if ID == 8 && HAS_DOUBLES && !HAS_FLOAT_SUBNORMALS
#undef IN
#undef OUT
#define IN f32_to_f64
#define OUT f64_to_f32
#endif

#define FROM_LIBRARY(name, function) \
    INLINE T OF(name)(T x) {         \
        return OUT(function(IN(x))); \
    }

/* PoCL's versions overflow an int on a large number. If that is a constant, its compiler takes the
 * branch that they are in to be dead. */
#ifdef __OPENCL_C_VERSION__
#define TO_WHOLE(name, function)                                                   \
    INLINE T OF(name)(T x) {                                                       \
        return fabs(x) < (ID == 8 ? 0x1p23F : 0x1p52F) ? OUT(function(IN(x))) : x; \
    }
#else
#define TO_WHOLE(name, function) FROM_LIBRARY(name, function)
#endif
TO_WHOLE(_floor, OF_LIBRARY(floor))
TO_WHOLE(_ceil, OF_LIBRARY(ceil))
TO_WHOLE(_trunc, OF_LIBRARY(trunc))
TO_WHOLE(_rint, OF_LIBRARY(rint))
#undef TO_WHOLE

#if ID == 9 || !defined(__OPENCL_C_VERSION__)
FROM_LIBRARY(_sqrt, OF_LIBRARY(sqrt))

INLINE T OF(_div)(T a, T b) {
    return OUT(IN(a) / IN(b));
}
#elif HAS_DOUBLES
INLINE T OF(_sqrt)(T x) {
    return f64_to_f32(sqrt(f32_to_f64(x)));
}

INLINE T OF(_div)(T a, T b) {
    return f64_to_f32(f32_to_f64(a) / f32_to_f64(b));
}
#endif
#undef FROM_LIBRARY

INLINE T OF(_fma)(T x, T y, T z) {
#if ID == 8 && HAS_DOUBLES && !HAS_FLOAT_SUBNORMALS
    return OUT(fma_for_float(IN(x), IN(y), IN(z)));
#elif ID == 8 && defined(SB_DEVICE)
    return fma_of_floats(x, y, z);
#else
    T result = OF_LIBRARY(fma)(x, y, z);
    SEALED(result);
    return result;
#endif
}
#endif
