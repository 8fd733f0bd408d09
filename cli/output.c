#include "output.h"

#include "message.h"
#include "progress.h"

#include <ctype.h>
#include <errno.h>
#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { TEXT_SIZE = 64 };

/* digits * 10^exponent */
typedef struct decimal {
    uint64_t digits;
    int exponent;
} decimal;

/* Writes the digits so that they end at `end`, and returns where they start. */
static char *write_digits(char *end, uint128 value, unsigned base) {
    do {
        *--end = "0123456789abcdef"[value % base];
        value /= base;
    } while (value > 0);
    return end;
}

static decimal round_to_digits(double x, int count) {
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "%.*e", count - 1, x);
    decimal result = {0};
    const char *p = text;
    for (; *p != 'e'; p++) {
        if (isdigit((unsigned char)*p)) result.digits = 10 * result.digits + (uint64_t)(*p - '0');
    }
    result.exponent = (int)strtol(p + 1, NULL, 10) - (count - 1);
    return result;
}

static bool reads_back(decimal d, double x, bool single) {
    char text[TEXT_SIZE];
    snprintf(text, sizeof text, "%" PRIu64 "e%d", d.digits, d.exponent);
    return (single ? strtof(text, NULL) : strtod(text, NULL)) == x;
}

/* For finite x > 0. The digits may end in zeros. */
static decimal shortest(double x, bool single) {
    /* A decimal of up to DBL_DIG digits survives the trip through a normal double, so rounding to
     * that many finds every shorter one too. DBL_DECIMAL_DIG digits always read back. */
    int fewest = single ? FLT_DIG : DBL_DIG, most = single ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG;
    if (x < (single ? FLT_MIN : DBL_MIN)) fewest = 1;
    int unused;
    bool power_of_two = frexp(x, &unused) == 0.5;
    for (int count = fewest; count < most; count++) {
        decimal d = round_to_digits(x, count);
        if (reads_back(d, x, single)) return d;
        /* The gap above a power of two is twice the gap below, so the farther decimal may do. */
        d.digits++;
        if (power_of_two && reads_back(d, x, single)) return d;
    }
    return round_to_digits(x, most);
}

/* Laid out as Python's repr does it, less the ".0". */
static void print_decimal(decimal d) {
    for (; d.digits % 10 == 0; d.digits /= 10)
        d.exponent++;
    char text[TEXT_SIZE] = {0};
    const char *digits = write_digits(text + TEXT_SIZE - 1, d.digits, 10);
    const char *zeros = "0000000000000000";
    int count = (int)strlen(digits), point = count + d.exponent;
    if (point > 16 || point < -3) {
        printf("%c%s%se%+03d", digits[0], count > 1 ? "." : "", digits + 1, point - 1);
    } else if (point <= 0) {
        printf("0.%.*s%s", -point, zeros, digits);
    } else if (point >= count) {
        printf("%s%.*s", digits, point - count, zeros);
    } else {
        printf("%.*s.%s", point, digits, digits + point);
    }
}

static void print_magnitude(number value, bool hex) {
    double x = fabs(value.real);
    if (value.kind == NUMBER_INTEGER) {
        char text[TEXT_SIZE] = {0};
        uint128 size = (uint128)(value.integer < 0 ? -value.integer : value.integer);
        if (hex) fputs("0x", stdout);
        fputs(write_digits(text + TEXT_SIZE - 1, size, hex ? 16 : 10), stdout);
    } else if (hex || !isfinite(x)) {
        printf("%a", x);
    } else if (x == 0) {
        putchar('0');
    } else {
        print_decimal(shortest(x, value.kind == NUMBER_F32));
    }
}

static _Noreturn void fail_to_write(void) {
    fail("cannot write to standard output: %s", strerror(errno));
}

void output_number(number value, bool hex, char after) {
    static bool started;
    if (!started && isatty(STDOUT_FILENO)) progress_stop();
    started = true;

    if (signbit(value.real) && !isnan(value.real)) putchar('-');
    print_magnitude(value, hex);
    putchar(after);
    if (ferror(stdout)) fail_to_write();
}

void output_finish(void) {
    progress_stop();
    if (fflush(stdout) != 0 || ferror(stdout)) fail_to_write();
}
