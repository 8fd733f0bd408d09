/* Reduction variables, and the forms in which they may be updated. */
#include "lang/parser.h"

#include <stdio.h>

typedef struct {
    const char *word;
    sb_op op;
    lang_action action;
    const char *sign, *assigning; /* as in `v = v + x` and `v += x` */
    const char *example;
} reducer;

static const reducer reducers[] = {
    {"sum", SB_SUM, DO_ADD, "+", "+=", "v += x"},   {"prod", SB_PROD, DO_MUL, "*", "*=", "v *= x"},
    {"min", SB_MIN, 0, "", "", "v = min(v, x)"},    {"max", SB_MAX, 0, "", "", "v = max(v, x)"},
    {"and", SB_AND, DO_AND, "&", "&=", "v &= x"},   {"or", SB_OR, DO_OR, "|", "|=", "v |= x"},
    {"xor", SB_XOR, DO_XOR, "^", "^=", "v ^= x"},   {"all", SB_ALL, DO_AND, "&&", "", "v = v && x"},
    {"any", SB_ANY, DO_OR, "||", "", "v = v || x"},
};

bool sb_parse_reduction_operator(parser *p, sb_op *op) {
    for (size_t k = 0; k < sizeof reducers / sizeof *reducers; k++) {
        *op = reducers[k].op;
        if (sb_parse_accept(p, reducers[k].word)) return true;
    }
    return false;
}

static const reducer *reducer_of(const parser *p, value variable) {
    const reducer *r = reducers;
    while (r->op != p->program->parameters.at[variable.which].op)
        r++;
    return r;
}

void sb_parse_misused_reduction(parser *p, value variable) {
    const reducer *r = reducer_of(p, variable);
    sb_parse_fail(p, variable.at,
                  "`%.*s` is a `%s` variable, which can only be updated, as in `%s`",
                  SPELLING(variable.at), r->word, r->example);
}

typedef struct {
    value variable;
    const reducer *is;
    const token *end; /* of the whole update */
} update;

/* A float is not rounded to the variable's type: the reduction rounds once, at the end. */
static int exact_term(parser *p, const update *u, int reg) {
    const lang_type type = sb_common_type(u->variable.type, type_of(p, reg));
    p->program->bindings.at[u->variable.which].is_narrow &= type == SB_F32;
    return sb_emit_convert(p, reg, type);
}

static void add_exactly(parser *p, const update *u, int term, bool negated) {
    lang_step step = {
        .action = DO_ADD_TERM, .a = exact_term(p, u, term), .what = u->variable.which};
    if (negated) step.a = operate(p, DO_NEG, step.a, 0);
    sb_emit_step(p, step);
}

static void multiply_exactly(parser *p, const update *u, int factor) {
    sb_emit_step(p, (lang_step){.action = DO_MULTIPLY,
                                .a = exact_term(p, u, factor),
                                .what = u->variable.which});
}

static int total_of(const parser *p, const update *u) {
    return p->program->bindings.at[u->variable.which].total;
}

static void take_term(parser *p, const update *u, value term, bool negated) {
    const sb_op op = u->is->op;
    const int total = total_of(p, u);
    int x = sb_value_read(p, term);
    if (!total) {
        op == SB_SUM ? add_exactly(p, u, x, negated) : multiply_exactly(p, u, x);
        return;
    }
    lang_type type = type_of(p, total);
    if (is_real(type_of(p, x)) && !is_real(type) && type != TYPE_BOOL)
        sb_parse_fail(p, term.at, "`%.*s` is an integer, so cast this to one",
                      SPELLING(u->variable.at));
    /* A narrow total may wrap at the end, unless it is compared. */
    bool compares = op == SB_MIN || op == SB_MAX;
    x = sb_emit_convert(p, x, compares ? u->variable.type : type);
    set(p, total,
        compares ? sb_emit_extreme(p, op == SB_MAX, total, x)
                 : operate(p, negated ? DO_SUB : u->is->action, total, x));
}

static bool accept_variable(parser *p, const update *u) {
    return same_spelling(p->next, u->variable.at) && sb_parse_take(p);
}

/* `v = v + a - b` has two terms. In `v = v && a && b`, a guards b, but v guards neither. */
static void parse_terms_after(parser *p, const update *u) {
    const bool logical = u->is->op == SB_ALL || u->is->op == SB_ANY;
    do {
        bool negated = u->is->op == SB_SUM && sb_parse_accept(p, "-");
        if (!negated && !sb_parse_accept(p, u->is->sign))
            sb_parse_misused_reduction(p, u->variable);
        take_term(p, u, sb_parse_operand_of(p, u->is->sign, logical), negated);
    } while (p->next < u->end);
}

static void parse_term_before(parser *p, const update *u) {
    const token *outer = p->stop;
    p->stop = u->end - 2;
    value term = sb_parse_operand_of(p, u->is->sign, true);
    p->stop = outer;
    if (!sb_parse_accept(p, u->is->sign) || !accept_variable(p, u))
        sb_parse_misused_reduction(p, u->variable);
    take_term(p, u, term, false);
}

static bool accept_call(parser *p, const char *before, const char *name, const char *after) {
    char whole[8];
    snprintf(whole, sizeof whole, "%s%s%s", before, name, after);
    return spells(p->next + (p->next->kind != TOKEN_END), "(") && sb_parse_accept(p, whole) &&
           sb_parse_take(p);
}

/* fmin and fmax pass over a NaN. */
static void parse_extreme(parser *p, const update *u) {
    const char *name = u->is->word;
    bool in_floats = accept_call(p, "f", name, "f"),
         skips = in_floats || accept_call(p, "f", name, "");
    if (!skips && !accept_call(p, "", name, "")) sb_parse_misused_reduction(p, u->variable);
    bool comes_first = accept_variable(p, u) && (sb_parse_expect(p, ","), true);
    value term = sb_parse_assignment(p);
    int x = sb_value_read(p, term);
    if (in_floats) x = sb_emit_convert(p, x, SB_F32);
    if (!comes_first && !(sb_parse_accept(p, ",") && accept_variable(p, u)))
        sb_parse_misused_reduction(p, u->variable);
    sb_parse_expect(p, ")");
    int scope =
        skips && is_real(type_of(p, x)) ? open_scope(p, DO_IF, compare(p, DO_EQUAL, x, x)) : -1;
    take_term(p, u, number_in(p, x, term.at), false);
    if (scope >= 0) refer(p, DO_END, scope);
}

static bool ends_in_fma(parser *p, const update *u) {
    return u->is->op == SB_SUM && !total_of(p, u) && spells(u->end - 1, ")") &&
           same_spelling(u->end - 2, u->variable.at) && spells(u->end - 3, ",") &&
           (accept_call(p, "", "fma", "") || accept_call(p, "", "fma", "f"));
}

static void parse_fma(parser *p, const update *u) {
    const bool in_floats = spells(p->next - 2, "fmaf");
    int x[2];
    for (int k = 0; k < 2; k++) {
        x[k] = sb_value_read(p, sb_parse_assignment(p));
        x[k] = sb_emit_convert(p, x[k],
                               in_floats                   ? SB_F32
                               : is_real(type_of(p, x[k])) ? type_of(p, x[k])
                                                           : SB_F64);
        sb_parse_expect(p, ",");
    }
    if (!accept_variable(p, u)) sb_parse_misused_reduction(p, u->variable);
    sb_parse_expect(p, ")");
    lang_type type = sb_common_type(type_of(p, x[0]), type_of(p, x[1]));
    for (int k = 0; k < 2; k++)
        x[k] = sb_emit_convert(p, x[k], type);
    lang_binding *binding = &p->program->bindings.at[u->variable.which];
    binding->has_products |= type == SB_F64, binding->is_narrow = false;
    sb_emit_step(
        p, (lang_step){.action = DO_ADD_PRODUCT, .a = x[0], .b = x[1], .what = u->variable.which});
}

static void parse_assigned(parser *p, update *u) {
    u->end = sb_parse_find_end(p, p->next, true);
    if (u->is->op == SB_MIN || u->is->op == SB_MAX) {
        parse_extreme(p, u);
    } else if (accept_variable(p, u)) {
        parse_terms_after(p, u);
    } else if (ends_in_fma(p, u)) {
        parse_fma(p, u);
    } else {
        parse_term_before(p, u);
    }
    if (p->next != u->end) sb_parse_misused_reduction(p, u->variable);
}

static bool is_step(const token *t) {
    return spells(t, "++") || spells(t, "--");
}

bool sb_parse_update(parser *p) {
    const bool prefix = is_step(p->next);
    const token *name = p->next + prefix;
    const value *found = name->kind == TOKEN_NAME ? sb_symbol_find(p, name) : NULL;
    if (!found || found->kind != REDUCTION || spells(name + 1, "(")) return false;
    update u = {*found, reducer_of(p, *found), NULL};
    u.variable.at = name;
    const token *sign = prefix ? p->next : name + 1;
    sb_parse_take(p);
    sb_parse_take(p);
    nest(p);
    bool sums = u.is->op == SB_SUM;
    if (sums && is_step(sign)) {
        take_term(p, &u, number_in(p, sb_emit_constant(p, SB_I32, 1), sign), spells(sign, "--"));
    } else if (spells(sign, u.is->assigning) || (sums && spells(sign, "-="))) {
        take_term(p, &u, sb_parse_assignment(p), spells(sign, "-="));
    } else if (spells(sign, "=")) {
        parse_assigned(p, &u);
    } else {
        sb_parse_misused_reduction(p, u.variable);
    }
    p->nesting--;
    return true;
}
