/* Made by tools/constants/narrow_exponential.sollya. */
#ifndef SB_ARITH_CONSTANTS_NARROW_EXPONENTIAL_H
#define SB_ARITH_CONSTANTS_NARROW_EXPONENTIAL_H

#define EXP_NARROW_STEPS_IN_ONE (0x1.715476p3F)
#define EXP_NARROW_STEP_HI (0x1.62e43p-4F)
#define EXP_NARROW_BIASED_STEP_LO (-0x1.05c694p-32F)
#define EXP_NARROW_2 (0x1.00008p-1F)
#define EXP_NARROW_3 (0x1.5556p-3F)
#define EXP_NARROW_4 (0x1.555a92p-5F)
#define EXP_NARROW_5 (0x1.1113cap-7F)
#define EXP2_NARROW_2 (0x1.ebfcd6p-3F)
#define EXP2_NARROW_3 (0x1.c6b17p-5F)
#define EXP2_NARROW_4 (0x1.3b2eb6p-7F)
#define EXP2_NARROW_5 (0x1.5da93ap-10F)

/* clang-format off */
TABLE float exp_narrow_first[] = {
    0x1.ffffp-1F,
    0x1.172af8p0F,
    0x1.306f48p0F,
    0x1.4bfd08p0F,
    0x1.6a0932p0F,
    0x1.8acd8ep0F,
    0x1.ae8922p0F,
    0x1.d580a4p0F,
};
/* clang-format on */

/* clang-format off */
TABLE float exp_narrow_second[] = {
    0x1.00008p-17F,
    0x1.005c56p-17F,
    0x1.00b4bcp-17F,
    0x1.fdf028p-18F,
    0x1.fe44fp-18F,
    0x1.00f3aap-17F,
    0x1.006076p-17F,
    0x1.fdf342p-18F,
};
/* clang-format on */

/* clang-format off */
TABLE float exp2_narrow_slope[] = {
    0x1.62e43p-1F,
    0x1.830304p-1F,
    0x1.a60a12p-1F,
    0x1.cc3cb6p-1F,
    0x1.f5e466p-1F,
    0x1.11a89ep0F,
    0x1.2a6d48p0F,
    0x1.456fd2p0F,
};
/* clang-format on */

/* clang-format off */
TABLE float exp2_narrow_linear[] = {
    -0x1.05c694p-29F,
    -0x1.5c6fb2p-26F,
    -0x1.36e852p-26F,
    -0x1.65a9cp-28F,
    -0x1.1b4fb2p-26F,
    -0x1.4698e6p-25F,
    -0x1.a0aeb8p-26F,
    0x1.863974p-26F,
};
/* clang-format on */

#endif
