/* Draws calls of every kind, and compares their bits with the oracle's (docs/testing.md).
 *
 *   test_differential [FIRST [COUNT]]    the cases from that number on; one, if there is no COUNT
 */
#include "case.h"

#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

enum { USUAL_CASES = 40000, CASES_FOR_ONE_ON_A_DEVICE = 100, MOST_SECONDS_A_CASE = 300 };

static const char *program;
static uint64_t first, count;
static bool finished;

static void say_how_to_repeat(void) {
    const char *names[] = {"DEVICE", "AS", "TYPES", "OPERATORS", "FUNCTIONS", "DATA"};
    dprintf(STDERR_FILENO, "\nCase %" PRIu64 " failed. To run it alone:\n ", case_number());
    for (size_t k = 0; k < COUNT(names); k++) {
        char name[32];
        snprintf(name, sizeof name, "SAMEBITS_TEST_%s", names[k]);
        if (getenv(name)) dprintf(STDERR_FILENO, " %s='%s'", name, getenv(name));
    }
    dprintf(STDERR_FILENO, " %s %" PRIu64 "\n", program, case_number());
}

/* cmocka's own handler cannot leave one of OpenMP's threads. */
static void on_crash(int number) {
    say_how_to_repeat();
    _exit(128 + number);
}

static int after_test(void **state) {
    (void)state;
    if (!finished) say_how_to_repeat();
    return 0;
}

static void run_case(uint64_t number) {
    static void (*const kinds[])(void) = {
        reduction_case, reduction_case, reduction_case, reduction_case,
        reduction_case, reduction_case, segments_case,  scan_case,
        scan_case,      keyed_case,     keyed_case,     map_case,
        map_case,       rows_case,      bits_case,      accumulator_case};
    case_start(number);
    /* Accumulators, which come last, are the host's alone. */
    kinds[random_below(COUNT(kinds) - (test_queue() != NULL))]();
    case_finish();
}

TEST(every_case_has_the_oracles_bits) {
    test_queue(); /* a driver may set handlers of its own */
    const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM};
    for (size_t k = 0; k < COUNT(signals); k++)
        sigaction(signals[k], &(struct sigaction){.sa_handler = on_crash}, NULL);
    for (uint64_t k = 0; k < count; k++) {
        if (k % 16 == 0) alarm(MOST_SECONDS_A_CASE);
        run_case(first + k);
    }
    finished = true;
    print_message("%" PRIu64 " cases from %" PRIu64 ", and no mismatch\n", count, first);
}

int main(int argc, char **argv) {
    program = argv[0];
    first = from_environment("SAMEBITS_TEST_SEED", 0) * 1000000000;
    count = scaled(from_environment("SAMEBITS_TEST_CASES", USUAL_CASES));
    if (test_queue()) count = count / CASES_FOR_ONE_ON_A_DEVICE + 1;
    if (argc > 1) first = strtoull(argv[1], NULL, 10);
    if (argc > 1) count = argc > 2 ? strtoull(argv[2], NULL, 10) : 1;
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(every_case_has_the_oracles_bits, NULL, after_test)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
