#include "options.h"

#include "commands.h"
#include "message.h"
#include "read/records.h"

#include <ctype.h>
#include <getopt.h>
#include <stdio.h>

static void print_help(void) {
    puts("Usage: samebits OP [FILE] [OPTION]...\n"
         "       samebits dot FILE FILE [OPTION]...\n"
         "       samebits dot [FILE] --column A --column B [OPTION]...\n"
         "       samebits sum|mean|count [FILE] --column A --by B [OPTION]...\n"
         "       samebits diff FILE FILE [OPTION]...\n"
         "       samebits check [PART]... [OPTION]...\n"
         "       samebits stats [FILE] [OPTION]...\n"
         "       samebits cumsum [FILE] [-o FILE] [OPTION]...\n"
         "       samebits map FUNCTION FILE|NUMBER... -o FILE [OPTION]...\n"
         "       samebits audit [FUNCTION]... [OPTION]...\n"
         "       samebits eval FUNCTION... NUMBER... [OPTION]...\n"
         "       samebits devices\n\n"
         "Reduces a text table, a .npy file or raw binary to the exact answer, rounded once.\n"
         "With no FILE, or -, reads standard input. stats prints the count, sum, mean, std,\n"
         "min and max of each numeric column, and cumsum every prefix sum. map applies a\n"
         "correctly rounded function. audit measures the errors of a device's or a library's\n"
         "own functions, and eval shows their bits beside ours. check proves that every device\n"
         "here gives the right bits, and diff says how two files differ.\n");
    fputs("OP:  ", stdout);
    for (int op = 0; op < SB_OP_COUNT; op++)
        printf(" %s", sb_op_name((sb_op)op));
    fputs("\nFUNCTION:", stdout);
    for (sb_function function = 0; function < SB_FUNCTION_COUNT; function++)
        printf(" %s", sb_function_name(function));
    fputs("\nTYPE:", stdout);
    for (int type = 0; type < SB_TYPE_COUNT; type++)
        printf(" %s", sb_type_name((sb_type)type));
    puts(", or NumPy's names\n");
#define HELP_LINE(id, name, value, help) printf("  --%-17s %s\n", name " " value, help);
    OPTIONS(HELP_LINE)
#undef HELP_LINE
    puts("\nExit status: 0 success, 1 a failed check, 2 bad usage or input, 3 a device failure.");
}

static _Noreturn void fail_value(const char *option, const char *expected) {
    fail("%s takes %s, not %s", option, expected, quote_string(optarg).text);
}

static int64_t integer_value(const char *option, int64_t least, int64_t most) {
    number value;
    if (cell_parse(cell_from_string(optarg), '.', &value) != PARSE_OK ||
        value.kind != NUMBER_INTEGER || value.integer < least || value.integer > most) {
        char expected[96];
        snprintf(expected, sizeof expected, "an integer from %jd to %jd", (intmax_t)least,
                 (intmax_t)most);
        fail_value(option, expected);
    }
    return (int64_t)value.integer;
}

static dtype type_value(const char *option) {
    dtype result;
    if (!dtype_from_name(optarg, &result)) fail_value(option, "a type such as f64 or int32");
    return result;
}

static char mark_value(const char *option, const char *expected) {
    if (strlen(optarg) != 1 || !ispunct((unsigned char)*optarg) || strchr("\"+-.", *optarg)) {
        fail_value(option, expected);
    }
    return *optarg;
}

static bool value_is(const char *text) {
    return strcmp(optarg, text) == 0;
}

static char delimiter_value(void) {
    if (value_is("tab") || value_is("\\t") || value_is("\t")) return '\t';
    if (value_is("space") || value_is(" ")) return ' ';
    return mark_value("--delimiter", "tab, space or one character such as , ; |");
}

static void apply_table_option(table_options *table, int option) {
    switch (option) {
    case OPTION_DELIMITER: table->delimiter = delimiter_value(); break;
    case OPTION_DECIMAL:
        if (!value_is(".") && !value_is(",")) fail_value("--decimal", ". or ,");
        table->decimal = *optarg;
        break;
    case OPTION_HEADER: table->header = HEADER_PRESENT; break;
    case OPTION_NO_HEADER: table->header = HEADER_ABSENT; break;
    case OPTION_SKIP_LINES:
        table->skip_lines = (size_t)integer_value("--skip-lines", 0, INT64_MAX);
        break;
    case OPTION_COMMENT:
        table->comment = NO_COMMENTS;
        if (!value_is("none")) table->comment = mark_value("--comment", "none, or a mark like %");
        break;
    default: table->multiline = true; break;
    }
}

static void apply_option(options *o, int option) {
    switch (option) {
    case OPTION_COLUMN:
        if (o->column_count == MAX_CHOICES) fail("give at most %d --column options", MAX_CHOICES);
        o->columns[o->column_count++] = optarg;
        break;
    case OPTION_AXIS:
        if (o->axis_count == SB_MAX_DIMS) fail("give at most %d --axis options", SB_MAX_DIMS);
        o->axes[o->axis_count++] = (int)integer_value("--axis", -SB_MAX_DIMS, SB_MAX_DIMS - 1);
        break;
    case OPTION_BY:
        if (o->table.label) fail("give one --by");
        o->table.label = optarg;
        break;
    case OPTION_OFFSETS: o->offsets = optarg; break;
    case OPTION_DDOF: o->ddof = (size_t)integer_value("--ddof", 0, INT64_MAX); break;
    case OPTION_EXCLUSIVE: o->prefix = SB_EXCLUSIVE; break;
    case OPTION_SKIP_NAN: o->skip_nan = true; break;
    case OPTION_INITIAL: o->initial = optarg; break;
    case OPTION_RESULT:
        o->has_result = true;
        o->result = type_value("--result").type;
        break;
    case OPTION_OUTPUT: o->output = optarg; break;
    case OPTION_JSON: o->json = optarg; break;
    case OPTION_JUNIT: o->junit = optarg; break;
    case OPTION_HEX: o->hex = true; break;
    case OPTION_THREADS:
        o->threads = (int)integer_value("--threads", 1, SB_MAX_THREADS);
        require_ok(sb_set_threads(o->threads));
        break;
    case OPTION_DEVICE: settings_name(&o->audit, o->device = optarg, false); break;
    case OPTION_SEED: o->seed = (uint64_t)integer_value("--seed", 0, INT64_MAX); break;
    case OPTION_DTYPE:
        o->source.has_dtype = true;
        o->source.element = type_value("--dtype");
        break;
    case OPTION_RAW: o->source.raw = true; break;
    default:
        if (!settings_apply(&o->audit, option, optarg)) apply_table_option(&o->table, option);
        break;
    }
}

bool options_parse(options *o, int argc, char **argv) {
#define LONG_OPTION(id, name, value, help) \
    {name, sizeof value > 1 ? required_argument : no_argument, NULL, OPTION_##id},
    static const struct option long_options[] = {OPTIONS(LONG_OPTION){0}};
#undef LONG_OPTION

    *o = (options){0};
    settings_shield_numbers(argc, argv);
    int option;
    option_set given = 0;
    while ((option = getopt_long(argc, argv, ":ho:", long_options, NULL)) != -1) {
        if (option == OPTION_HELP || option == 'h') {
            print_help();
            return false;
        }
        if (option == OPTION_VERSION) {
            printf("samebits %s (%s)\n", SB_VERSION, sb_isa());
            return false;
        }
        if (option == ':') fail("%s needs a value", quote_string(argv[optind - 1]).text);
        if (option == '?') {
            char letter[] = {'-', (char)optopt, '\0'};
            fail(isdigit(optopt & 127) && optopt < OPTION_BASE
                     ? "bad option %s; put -- before a negative number"
                     : "bad option %s; see samebits --help",
                 quote_string(optopt && optopt < OPTION_BASE ? letter : argv[optind - 1]).text);
        }
        if (option == 'o') option = OPTION_OUTPUT;
        given |= OPTION_BIT(option);
        apply_option(o, option);
    }
    command_take(o, given, argv + optind, optind < argc ? (size_t)(argc - optind) : 0);
    return true;
}

sb_axes options_axes(const options *o, int ndim) {
    sb_axes axes = o->axis_count == 0 ? SB_AXIS(ndim) - 1 : 0;
    for (size_t k = 0; k < o->axis_count; k++) {
        int given = o->axes[k], axis = given < 0 ? given + ndim : given;
        if (axis < 0 || axis >= ndim) {
            fail("--axis %d is out of range: the data has %d dimension(s)", given, ndim);
        }
        if (axes & SB_AXIS(axis)) fail("axis %d is given twice", axis);
        axes |= SB_AXIS(axis);
    }
    return axes;
}
