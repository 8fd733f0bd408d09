/* Types, names and their scopes. */
#include "lang/parser.h"

enum { MOST_SYMBOLS = 4096, LONGEST_EXTENT = 1 << 30 };

static size_t chain_of(const token *name) {
    uint32_t hash = 0;
    for (int k = 0; k < name->length; k++)
        hash = (hash + (unsigned char)name->text[k]) * 0x9e3779b1;
    return (hash >> 16) % SYMBOL_CHAINS;
}

static const value *find_among(const parser *p, const token *name, int from, int to) {
    for (int k = p->newest[chain_of(name)] - 1; k >= from; k = p->symbols.at[k].older - 1) {
        if (k < to && same_spelling(p->symbols.at[k].name, name)) return &p->symbols.at[k].value;
    }
    return NULL;
}

const value *sb_symbol_find(const parser *p, const token *name) {
    const value *own = find_among(p, name, p->frame.first_symbol, p->symbols.n);
    return own ? own : find_among(p, name, 0, p->frame.globals);
}

void sb_symbol_add(parser *p, const token *name, value v, int scope) {
    if (find_among(p, name, scope, p->symbols.n))
        sb_parse_fail(p, name, "`%.*s` is declared already", SPELLING(name));
    if (p->symbols.n == MOST_SYMBOLS)
        sb_parse_fail(p, name, "more than %d names are in scope", MOST_SYMBOLS);
    while (p->chained > p->symbols.n) {
        const symbol *ended = &p->symbols.at[--p->chained];
        p->newest[chain_of(ended->name)] = ended->older;
    }
    int *newest = &p->newest[chain_of(name)];
    *APPEND(p, p->symbols) = (symbol){name, v, *newest};
    *newest = p->chained = p->symbols.n;
}

/* The words of a type: those that change one, and those that are one. */
enum {
    CONST = TYPE_VOID + 1,
    STATIC,
    IGNORED,
    SIGNED,
    UNSIGNED,
    SHORT,
    LONG,
    CHAR,
    INT,
    BITS,
    TABLE_OF_BINS,
    FOREIGN,
    NO_TYPE
};

static const struct {
    const char *word;
    int meaning;
} type_words[] = {
    {"const", CONST},        {"static", STATIC},     {"inline", IGNORED},
    {"signed", SIGNED},      {"unsigned", UNSIGNED}, {"short", SHORT},
    {"long", LONG},          {"char", CHAR},         {"int", INT},
    {"float", SB_F32},       {"double", SB_F64},     {"bool", TYPE_BOOL},
    {"void", TYPE_VOID},     {"int8_t", SB_I8},      {"int16_t", SB_I16},
    {"int32_t", SB_I32},     {"int64_t", SB_I64},    {"uint8_t", SB_U8},
    {"uint16_t", SB_U16},    {"uint32_t", SB_U32},   {"uint64_t", SB_U64},
    {"size_t", SB_U64},      {"ptrdiff_t", SB_I64},  {"bitfield", BITS},
    {"bins", TABLE_OF_BINS}, {"struct", FOREIGN},    {"union", FOREIGN},
    {"enum", FOREIGN},       {"typedef", FOREIGN},   {"volatile", FOREIGN},
    {"extern", FOREIGN},     {"goto", FOREIGN},      {"sizeof", FOREIGN},
};

/* `bins` is a good name for a number, so it is a type only before a name. */
static int meaning_of(const token *t) {
    if (spells(t, "bins") && t[1].kind != TOKEN_NAME) return NO_TYPE;
    for (size_t k = 0; t->kind == TOKEN_NAME && k < sizeof type_words / sizeof *type_words; k++) {
        if (spells(t, type_words[k].word)) return type_words[k].meaning;
    }
    return NO_TYPE;
}

bool sb_parse_starts_type(const token *t) {
    return meaning_of(t) != NO_TYPE;
}

/* From how often each word came; NO_TYPE if they do not go together. */
static int integer_type(const int seen[NO_TYPE]) {
    int sizes = seen[CHAR] + seen[SHORT] + (seen[LONG] + 1) / 2;
    if (sizes > 1 || seen[INT] + seen[CHAR] > 1 || seen[SIGNED] + seen[UNSIGNED] > 1)
        return NO_TYPE;
    int type = seen[CHAR] ? SB_I8 : seen[SHORT] ? SB_I16 : seen[LONG] ? SB_I64 : SB_I32;
    return seen[UNSIGNED] ? type + (SB_U8 - SB_I8) : type;
}

value sb_parse_type(parser *p) {
    const token *start = p->next;
    int seen[NO_TYPE] = {0}, type = NO_TYPE, whole_types = 0, integer_words = 0;
    for (int meaning; (meaning = meaning_of(p->next)) != NO_TYPE; sb_parse_take(p)) {
        if (meaning == FOREIGN)
            sb_parse_fail(p, p->next, "kernels have no `%.*s`", SPELLING(p->next));
        seen[meaning]++;
        integer_words += meaning >= SIGNED && meaning <= INT;
        if (meaning <= TYPE_VOID || meaning == BITS || meaning == TABLE_OF_BINS)
            type = meaning, whole_types++;
    }
    if (whole_types + integer_words == 0) sb_parse_expected(p, "a type");
    if (seen[STATIC] && !seen[CONST] && p->frame.return_block >= 0)
        sb_parse_fail(p, start, "indices share no variables, so only a constant can be static");
    if (integer_words) type = integer_type(seen);
    if (type == NO_TYPE || whole_types + (integer_words > 0) > 1)
        sb_parse_fail(p, start, "kernels have no such type");
    return (value){.kind = type == BITS            ? FIELD
                           : type == TABLE_OF_BINS ? BINS
                                                   : VARIABLE,
                   .type = type == BITS            ? SB_U8
                           : type == TABLE_OF_BINS ? SB_F64
                                                   : type,
                   .is_const = seen[CONST],
                   .at = start};
}

static bool is_keyword(const token *t) {
    static const char *const words[] = {"if",       "else",   "for",    "while", "do",     "break",
                                        "continue", "return", "switch", "case",  "default"};
    for (size_t k = 0; k < sizeof words / sizeof *words; k++) {
        if (spells(t, words[k])) return true;
    }
    return sb_parse_starts_type(t);
}

static int parse_extent(parser *p) {
    const token *start = p->next;
    int64_t extent = sb_parse_constant(p);
    if (extent < 1 || extent > LONGEST_EXTENT)
        sb_parse_fail(p, start, "the length of an array must be from 1 to 2^30");
    return (int)extent;
}

value sb_parse_declarator(parser *p, value base, int64_t *length) {
    value v = base;
    *length = -1;
    bool pointer = sb_parse_accept(p, "*");
    while (pointer && (sb_parse_accept(p, "const") || sb_parse_accept(p, "restrict"))) {
    }
    if (p->next->kind != TOKEN_NAME || is_keyword(p->next)) sb_parse_expected(p, "a name");
    v.at = sb_parse_take(p);
    for (int rank = 0; spells(p->next, "["); rank++) {
        if (pointer) sb_parse_fail(p, p->next, "there are no arrays of pointers");
        if (rank == MOST_RANK) sb_parse_fail(p, p->next, "an array has at most %d axes", MOST_RANK);
        sb_parse_take(p);
        if (rank == 0) *length = spells(p->next, "]") ? 0 : parse_extent(p);
        if (rank > 0) v.extent[rank - 1] = parse_extent(p);
        sb_parse_expect(p, "]");
    }
    if (v.type == TYPE_VOID) sb_parse_fail(p, v.at, "`%.*s` cannot be void", SPELLING(v.at));
    if (!pointer && *length < 0) return v;
    if (v.kind != VARIABLE)
        sb_parse_fail(p, v.at, "`%.*s` is declared with no `*` or `[]`", SPELLING(v.at));
    v.kind = POINTER;
    return v;
}

static value bind_pointer(parser *p, value declared, value initial) {
    sb_value_match_pointer(p, declared, initial);
    value v = sb_value_settle(p, initial);
    v.is_const = declared.is_const;
    if (v.kind == REFERENCE) return v;
    int index = declare(p, SB_I64);
    set(p, index, v.reg);
    v.reg = index;
    v.may_move = true;
    return v;
}

static value bind_whole(parser *p, value declared, value initial) {
    if (initial.kind != declared.kind)
        sb_parse_fail(p, initial.at,
                      declared.kind == FIELD ? "expected a bit field" : "expected bins");
    if (initial.is_const && !declared.is_const)
        sb_parse_fail(p, initial.at, "this is const, but is handed on as one that is not");
    declared.memory = initial.memory;
    return declared;
}

static value bind_number(parser *p, value declared, value initial) {
    int reg = read_as(p, initial, declared.type);
    if (declared.is_const && is_constant(p, reg)) {
        declared.kind = NUMBER;
        declared.reg = reg;
    } else {
        declared.reg = declare(p, declared.type);
        set(p, declared.reg, reg);
    }
    return declared;
}

void sb_declare(parser *p, value declared, value initial, int scope) {
    value v = (declared.kind == POINTER    ? bind_pointer
               : declared.kind != VARIABLE ? bind_whole
                                           : bind_number)(p, declared, initial);
    sb_symbol_add(p, declared.at, v, scope);
}

static value parse_initial_value(parser *p, value declared) {
    if (sb_parse_accept(p, "=")) return sb_parse_assignment(p);
    if (declared.kind != VARIABLE || declared.is_const)
        sb_parse_fail(p, declared.at, "`%.*s` needs a value", SPELLING(declared.at));
    return number_in(p, sb_emit_constant(p, SB_I32, 0), declared.at);
}

void sb_parse_declaration(parser *p, int scope) {
    value base = sb_parse_type(p);
    do {
        int64_t length;
        value v = sb_parse_declarator(p, base, &length);
        if (spells(p->next, "(")) sb_parse_fail(p, v.at, "functions are defined among the helpers");
        if (p->frame.return_block < 0 && !v.is_const)
            sb_parse_fail(p, v.at, "indices share no variables, so `%.*s` must be const",
                          SPELLING(v.at));
        if (length >= 0) {
            sb_symbol_add(p, v.at, sb_parse_array(p, v, length), scope);
        } else {
            sb_declare(p, v, parse_initial_value(p, v), scope);
        }
    } while (sb_parse_accept(p, ","));
    sb_parse_expect(p, ";");
}
