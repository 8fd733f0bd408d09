/* Includes TEMPLATE once for each element type, whose name is then TYPE. */
#define NAME_(a, b) a##_##b
#define NAME(a, b) NAME_(a, b)

// NOLINTBEGIN(bugprone-signed-char-misuse): int8_t is a number here
#define X(t, T, id, Total, Mean) \
    typedef T element_##t;       \
    typedef Total total_##t;     \
    typedef Mean mean_##t;
SB_TYPES(X)
#undef X

#define TYPE f32
#define FLOATS
#include TEMPLATE
#define TYPE f64
#define FLOATS
#include TEMPLATE
#define TYPE i8
#include TEMPLATE
#define TYPE i16
#include TEMPLATE
#define TYPE i32
#include TEMPLATE
#define TYPE i64
#include TEMPLATE
#define TYPE u8
#include TEMPLATE
#define TYPE u16
#include TEMPLATE
#define TYPE u32
#include TEMPLATE
#define TYPE u64
#include TEMPLATE
// NOLINTEND(bugprone-signed-char-misuse)
