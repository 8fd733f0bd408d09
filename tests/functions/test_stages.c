/* Each stage of each function by itself: the real error of the fast ones against the bound that
 * their rounding test uses, and the slow one on inputs that would never reach it. */
#include "arith/functions/rounding.h"
#include "cpu/functions.h"
#include "exact.h"
#include "probe.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#define DECLARE(name, ...) probe_function probe_##name;
SB_MATH_FUNCTIONS(DECLARE)
#define ROW(name, id, ...) [id] = {probe_##name, sb_unrounded_##name},
static const struct {
    probe_function *probe;
    big (*slow)(double x, double y);
} stages[] = {SB_MATH_FUNCTIONS(ROW)};

enum { PRECISION = 320 };

/* The share of its bound that an approximation's error takes up. */
static double share_of_bound(mpfr_t exact, approximation a) {
    MPFR_DECL_INIT(error, PRECISION);
    mpfr_mul_2si(error, exact, -((int64_t)a.scale >> 52), MPFR_RNDN);
    mpfr_mul_si(error, error, a.negate ? -1 : 1, MPFR_RNDN);
    mpfr_sub_d(error, error, a.hi, MPFR_RNDN);
    mpfr_sub_d(error, error, a.lo, MPFR_RNDN);
    if (mpfr_zero_p(error) && a.lo == 0) return 0;
    mpfr_abs(error, error, MPFR_RNDN);
    mpfr_mul_2si(error, error, 53, MPFR_RNDN);
    mpfr_add_d(error, error, fabs(a.lo), MPFR_RNDN);
    mpfr_div_d(error, error, fabs(a.size), MPFR_RNDN);
    return fabs(a.lo) <= fabs(a.hi) ? mpfr_get_d(error, MPFR_RNDN) / ldexp(a.error, 53) : INFINITY;
}

typedef struct {
    double first, full, other; /* the worst shares of the bounds */
    size_t ordinary, left_by_first, all, left_to_slow;
} findings;

static void note_share(double *worst, double share, const char *stage, sb_function function,
                       operands o) {
    if (!(share <= 1))
        fail_msg("%s_%s(%a, %a) is off by %g times its bound", sb_function_name(function), stage,
                 o.x, o.y, share);
    *worst = fmax(*worst, share);
}

static void check_bits(uint64_t got, uint64_t wanted, const char *stage, sb_function function,
                       sb_type type, operands o) {
    if (got == wanted) return;
    fail_msg("%s_%s(%a, %a) as %s is %" PRIx64 ", not %" PRIx64, sb_function_name(function), stage,
             o.x, o.y, sb_type_name(type), got, wanted);
}

static void check_short(double *worst, mpfr_t exact, short_approximation s, const char *stage,
                        sb_function function, operands o) {
    if (s.unusual >> 63) return;
    approximation a = {s.value, 0, s.value, s.error, 0, 0, 0};
    note_share(worst, share_of_bound(exact, a), stage, function, o);
    /* round_short knows nothing of the ties between subnormals. */
    if (fabs(a.hi) < 0x1p-126 && a.hi != 0 && (float)a.hi != o.x)
        fail_msg("%s_%s(%a, %a) is subnormal", sb_function_name(function), stage, o.x, o.y);
}

static void check_fast(findings *found, sb_function function, sb_type type, operands o,
                       bool ordinary) {
    probed p = stages[function].probe(o.x, o.y, type == SB_F32);
    MPFR_DECL_INIT(exact, PRECISION);
    function_exact(exact, function, o);
    if (type == SB_F32) check_short(&found->first, exact, p.for_float, "short", function, o);
    check_short(&found->other, exact, p.alone, "alone", function, o);
    if (!(p.narrow.unusual >> 63)) {
        note_share(&found->other, share_of_bound(exact, p.narrow), "narrow", function, o);
        assert_true(mpfr_zero_p(exact) || isnormal(mpfr_get_flt(exact, MPFR_RNDN)));
    }
    if (p.narrow_known.known) {
        check_bits(bits32((float)p.narrow_known.value), function_oracle(function, type, o),
                   "narrow_edge", function, type, o);
    }
    /* A NaN fails the rounding test by itself. */
    if (type == SB_F64 && !(p.quick.unusual >> 63) && !isnan(p.quick.hi + p.quick.lo)) {
        note_share(&found->first, share_of_bound(exact, p.quick), "quick", function, o);
        const approximation alone = {p.quick.hi, p.quick.lo, 1, p.absolute_error, 0, 0, 0};
        if (alone.error > 0)
            note_share(&found->other, share_of_bound(exact, alone), "quick alone", function, o);
    }
    /* round_quick only adds to the exponent's bits. */
    if (type == SB_F64 && p.first_decides && p.quick.scale)
        assert_true(isnormal(ldexp(p.quick.hi + p.quick.lo, (int)((int64_t)p.quick.scale >> 52))));
    if (p.known.known) {
        check_bits(type == SB_F32 ? bits32((float)p.known.value) : bits64(p.known.value),
                   function_oracle(function, type, o), "edge", function, type, o);
    } else if (!(p.full.unusual >> 63)) {
        note_share(&found->full, share_of_bound(exact, p.full), "full", function, o);
    }
    found->all++, found->left_to_slow += !p.first_decides && !p.known.known && !p.full_decides;
    found->ordinary += ordinary,
        found->left_by_first += ordinary && !p.first_decides && !p.known.known;
}

TEST(the_fast_stages_keep_to_their_bounds) {
    EACH_FUNCTION (function, type, SB_EXP) {
        findings found = {0};
        for (size_t k = 0; k < scaled(18000); k++) {
            input_kind kind = (input_kind)(k % INPUT_KINDS);
            check_fast(&found, function, type, draw_operands(function, type, kind),
                       kind == INPUT_ORDINARY);
        }
        print_message(
            "%-5s %s: %.2f, %.2f and %.2f of the bounds; the first stage leaves %zu of %zu "
            "ordinary inputs, and the slow one gets %zu of all %zu\n",
            sb_function_name(function), sb_type_name(type), found.first, found.full, found.other,
            found.left_by_first, found.ordinary, found.left_to_slow, found.all);
        assert_true(found.left_by_first <= 3 + found.ordinary / 100);
    }
}

/* Ties between normal numbers, between subnormals of every length, and next to overflow. */
TEST(the_rounding_tests_doubt_a_tie_just_within_the_bound) {
    for (size_t round = 0; round < scaled(20000); round++) {
        const bool f32 = random_below(2);
        const int places = f32 ? 23 : 52, most = f32 ? 127 : 1023;
        const int lost = random_below(2) ? 0 : (int)random_below((size_t)places + 1);
        const int k = lost ? 1 - most - lost : random_below(2) ? most : 0;
        const double place = ldexp(1, lost - places), error = 0x1p-69;
        const double below =
            random_below(4) ? 1 + place * floor(ldexp((double)(random_bits() >> 11), -53) / place)
                            : 2 - place;
        const vpair tie = fast_two_sum(below, place / 2);
        const double off = (random_below(2) ? 0.99 : -0.99) * error;
        approximation a = {tie.hi, tie.lo + off, 1, error, (uint64_t)k << 52, 0, 0};
        vu undecided;
        round_full(a, f32, &undecided);
        assert_true(undecided >> 63);
        if (f32 || lost) continue;
        a.size = below, a.error = error / below;
        round_quick(a, &undecided);
        assert_true(undecided >> 63);
    }
}

/* Where the slow path gives a number and no mere stand-in for one that overflows, vanishes or lies
 * beside 1, it is this near. */
enum { SLOW_BITS = 227 };

static void check_slow(sb_function function, sb_type type, operands o) {
    bool two = sb_function_operands(function) == 2;
    MPFR_DECL_INIT(exact, PRECISION);
    MPFR_DECL_INIT(got, PRECISION);
    mpfr_clear_flags();
    bool inexact = function_exact(exact, function, o) != 0;
    if (!isfinite(o.x) || o.x == 0 || (two && (!isfinite(o.y) || o.y == 0)) || mpfr_nan_p(exact) ||
        mpfr_divby0_p()) {
        return;
    }
    big result = stages[function].slow(o.x, o.y);
    check_bits(big_round(result, type), function_oracle(function, type, o), "slow", function, type,
               o);
    if (!mpfr_regular_p(exact) || labs(mpfr_get_exp(exact)) > 1080) return;
    mpfr_set_zero(got, 1);
    for (int k = 0; k < BIG_LIMBS; k++) {
        mpfr_add_ui(got, got, result.limb[k], MPFR_RNDN);
        mpfr_div_2ui(got, got, 64, MPFR_RNDN);
    }
    mpfr_mul_2si(got, got, result.exponent + 1, MPFR_RNDN);
    mpfr_div(got, got, exact, MPFR_RNDN);
    mpfr_sub_si(got, got, result.negative ? -1 : 1, MPFR_RNDN);
    bool may_be_off = inexact || mpfr_min_prec(exact) > 54;
    if (!mpfr_zero_p(got) && (!may_be_off || mpfr_get_exp(got) > -SLOW_BITS))
        fail_msg("%s_slow(%a, %a) has only %ld good bits", sb_function_name(function), o.x, o.y,
                 -mpfr_get_exp(got));
}

TEST(the_slow_stage_takes_any_input) {
    EACH_FUNCTION (function, type, SB_EXP) {
        for (size_t k = 0; k < scaled(6000); k++)
            check_slow(function, type,
                       draw_operands(function, type, (input_kind)(k % INPUT_KINDS)));
    }
}

TEST(the_slow_stage_takes_the_hard_cases) {
    EACH_FUNCTION (function, type, SB_EXP) {
        operands *cases;
        size_t n = hard_cases(function, type, &cases), step = 100 / min_size(100, scaled(25));
        for (size_t k = random_below(step); k < n; k += step)
            check_slow(function, type, cases[k]);
        free(cases);
    }
}

static void check_both(sb_function function, sb_type type, double x, double y) {
    operands o = {as_type(x, type), as_type(y, type), 0};
    check_fast(&(findings){0}, function, type, o, false);
    check_slow(function, type, o);
}

/* (m^roots 2^e)^(n / roots) is often a tie, above all where it is subnormal. */
static void check_powers(sb_type type, double m) {
    for (int roots = 1; roots <= 32 && pow(m, roots) < 0x1p53; roots *= 2) {
        for (int n = 1; pow(m, n - 1) < 0x1p64; n++) {
            int lowest = (type == SB_F32 ? -150 : -1075) / n * roots;
            for (int k = 0; k < 3; k++) {
                double x = ldexp(pow(m, roots), k == 2 ? lowest : -k);
                check_both(SB_POW, type, x, (double)n / roots);
            }
        }
    }
}

/* The quotient is a tie between subnormals, and the angle is just below it. */
static void check_quotient(sb_type type) {
    double m = (double)(random_below((size_t)2 << random_below(14)) | 1);
    double b = (double)(random_below((size_t)2 << random_below(10)) | 1);
    check_both(SB_ATAN2, type, ldexp(m * b, type == SB_F32 ? -50 : -975), ldexp(b, 100));
}

TEST(ties_are_settled) {
    EACH_FUNCTION (function, type, SB_EXP) {
        for (int m = 3; function == SB_POW && m < 20; m += 2)
            check_powers(type, m);
        for (int k = 0; function == SB_ATAN2 && k < 1000; k++)
            check_quotient(type);
    }
}

/* edge_of_exact_powers relies on this. The first power of m to reach 2^53 is the first rounded. */
TEST(no_rounded_power_of_a_float_looks_like_a_tie) {
    for (int m = 3; m < 1 << 24; m += 2) {
        double power = m;
        while (power < 0x1p53)
            power *= m;
        if (bits64(power) << (11 + 25) == 0) fail_msg("a power of %d rounds to %a", m, power);
    }
}

/* The nearest double to base^roots, to the power of n / roots. */
static void check_edge_of_roots(double base, int n) {
    for (int roots = 1; roots == 1 || (n % 2 && roots < n); roots *= 2) {
        uint64_t x = function_oracle(SB_POW, SB_F64, (operands){base, roots, 0});
        operands o = {f64_from_bits(x), (double)n / roots, 0};
        edge e = probe_pow(o.x, o.y, false).known;
        if (!e.known) continue;
        check_bits(bits64(e.value), function_oracle(SB_POW, SB_F64, o), "edge", SB_POW, SB_F64, o);
    }
}

/* Every input for which edge_of_exact_powers could miss a rounding, and the result not vanish. */
TEST(powers_whose_roundings_underflow) {
    for (int m = 1; m < 99; m += 2) {
        for (int n = 10; n <= 34; n++) {
            for (int e = -1077 / n - 8; (n - 1) * (log2(m) + e) < -959; e++)
                if (n * (log2(m) + e) > -1078) check_edge_of_roots(ldexp(m, e), n);
        }
    }
}

/* The convergents of 2^e / (pi / 2) give the multiples of 2^e nearest to a zero or a pole. */
static void check_near_quarter_turns(sb_function function, sb_type type, int e) {
    MPFR_DECL_INIT(rest, 1300);
    mpfr_const_pi(rest, MPFR_RNDN);
    mpfr_ui_div(rest, 2, rest, MPFR_RNDN);
    mpfr_mul_2si(rest, rest, e, MPFR_RNDN);
    for (double m = 1, before = 0; m < (type == SB_F32 ? 0x1p24 : 0x1p53);) {
        check_both(function, type, ldexp(m, e), 0);
        mpfr_frac(rest, rest, MPFR_RNDN);
        mpfr_ui_div(rest, 1, rest, MPFR_RNDN);
        double next = floor(mpfr_get_d(rest, MPFR_RNDZ)) * m + before;
        before = m, m = next;
    }
}

TEST(angles_beside_quarter_turns) {
    EACH_FUNCTION (function, type, SB_EXP) {
        if (function != SB_SIN && function != SB_COS && function != SB_TAN) continue;
        const int last = type == SB_F32 ? 104 : 971;
        for (int e = -52; e <= last; e += e < 0 ? 1 : 1 + (int)random_below(16))
            check_near_quarter_turns(function, type, e);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        SEEDED(the_fast_stages_keep_to_their_bounds),
        SEEDED(the_rounding_tests_doubt_a_tie_just_within_the_bound),
        SEEDED(the_slow_stage_takes_any_input),
        SEEDED(the_slow_stage_takes_the_hard_cases),
        SEEDED(ties_are_settled),
        SEEDED(no_rounded_power_of_a_float_looks_like_a_tie),
        SEEDED(powers_whose_roundings_underflow),
        SEEDED(angles_beside_quarter_turns),
    };
    if (argc > 1) cmocka_set_test_filter(argv[1]);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
