/* One cell. A number has strtod's value, and prints as a text that reads back to it. */
#include "fuzz.h"

#include "format.h"
#include "read/cell.h"

#include <math.h>

static bool are_same(double a, double b) {
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

static void check_printing(number value, bool hex) {
    char text[NUMBER_TEXT];
    cell printed = {text, (size_t)(format_number(text, value, hex) - text)};
    number again;
    REQUIRE(cell_parse(printed, '.', &again) == PARSE_OK);
    REQUIRE(are_same(again.real, value.real));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const cell c = {(const char *)data, size};
    number value;
    cell_classify(c), cell_has_thousands_commas(c), cell_parse(c, ',', &value);
    if (cell_parse(c, '.', &value) != PARSE_OK) return 0;
    check_printing(value, false);
    if (value.kind != NUMBER_INTEGER) check_printing(value, true);
    cell_parse_f32(c);
    char *text = strndup(c.text, size), *end;
    double wanted = strtod(text, &end);
    REQUIRE(end != text + size || are_same(value.real, wanted));
    free(text);
    return 0;
}
