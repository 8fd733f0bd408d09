/* Made by tools/constants/narrow_log.sollya. */
#ifndef SB_ARITH_CONSTANTS_NARROW_LOG_H
#define SB_ARITH_CONSTANTS_NARROW_LOG_H

#define LOG_NARROW_STEP_HI (0x1.62e8p-4F)
#define LOG_NARROW_STEP_LO (-0x1.e8082ep-19F)
#define LOG_NARROW_3 (0x1.555554p-4F)
#define LOG_NARROW_5 (0x1.99e234p-7F)

/* clang-format off */
TABLE float log_narrow_high[] = {
    0.0F,
    0x1.fe4p-6F,
    0x1.987p-5F,
    0x1.df7p-5F,
    0x1.e27p-5F,
    0x1.ac6p-5F,
    0x1.45bp-5F,
    0x1.6a2p-6F,
};
/* clang-format on */

/* clang-format off */
TABLE float log_narrow_low[] = {
    0.0F,
    -0x1.dc867ap-19F,
    -0x1.66ebf4p-20F,
    -0x1.9f47d4p-20F,
    0x1.db8abcp-23F,
    -0x1.17c27p-20F,
    -0x1.7065b6p-20F,
    0x1.524aep-19F,
};
/* clang-format on */

#endif
