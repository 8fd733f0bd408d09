/* Every elementwise function against the oracle, on each instruction set or on the device under
 * test. */
#include "reference.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

static void check_operands(sb_function function, sb_type type, const operands *cases, size_t n) {
    size_t size = sb_type_size(type);
    uint64_t *wanted = malloc(n * sizeof *wanted + 1);
    fenced memory[4];
    sb_view views[4];
    for (int k = 0; k < 4; k++) {
        memory[k] = fenced_new(n * size, true);
        views[k] = sb_view_vector(memory[k].data, type, n);
    }
    for (size_t i = 0; i < n; i++) {
        data_put(memory[0].data, type, i, cases[i].x),
            data_put(memory[1].data, type, i, cases[i].y),
            data_put(memory[2].data, type, i, cases[i].z);
        wanted[i] = function_oracle(function, type, cases[i]);
    }
    int count = sb_function_operands(function);
    EACH_ISA {
        for (size_t i = 0; i < n; i++)
            store_bits(memory[3].data + i * size, type, ~wanted[i]);
        const bool in_place = random_below(2);
        if (in_place) memcpy(memory[3].data, memory[0].data, n * size);
        vary_device();
        assert_ok(sb_map(test_queue(), function, &views[in_place ? 3 : 0],
                         count > 1 ? &views[1] : NULL, count > 2 ? &views[2] : NULL, &views[3],
                         NULL));
        for (size_t i = 0; i < n; i++) {
            uint64_t got = load_bits(memory[3].data + i * size, type);
            if (got == wanted[i]) continue;
            fail_msg("%s(%a, %a, %a) as %s on %s is %" PRIx64 ", not %" PRIx64,
                     sb_function_name(function), cases[i].x, cases[i].y, cases[i].z,
                     sb_type_name(type), test_queue() ? "the device" : sb_isa(), got, wanted[i]);
        }
    }
    for (int k = 0; k < 4; k++)
        fenced_free(memory[k]);
    free(wanted);
}

/* One kind at a time, and then all mixed. */
TEST(random_inputs_of_every_kind) {
    EACH_FUNCTION (function, type, 0) {
        for (size_t kind = 0; kind <= INPUT_KINDS; kind++) {
            size_t n = 500 + scaled(5000) + random_below(40);
            operands *cases = malloc(n * sizeof *cases);
            for (size_t i = 0; i < n; i++)
                cases[i] = draw_operands(
                    function, type,
                    (input_kind)(kind < INPUT_KINDS ? kind : random_below(INPUT_KINDS)));
            check_operands(function, type, cases, n);
            free(cases);
        }
    }
}

TEST(inputs_that_are_hard_to_round) {
    EACH_FUNCTION (function, type, 0) {
        operands *cases;
        size_t n = hard_cases(function, type, &cases);
        if (n) check_operands(function, type, cases, n);
        free(cases);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        SEEDED(random_inputs_of_every_kind),
        SEEDED(inputs_that_are_hard_to_round),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
