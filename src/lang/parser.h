/* What the parts of the parser share. It goes once through the tokens, and emits steps as it goes;
 * a helper's tokens are gone through again at each call. A mistake ends it by longjmp. */
#ifndef SB_LANG_PARSER_H
#define SB_LANG_PARSER_H

#include "lang/program.h"

#include <locale.h>
#include <setjmp.h>

typedef enum { TOKEN_END, TOKEN_NAME, TOKEN_NUMBER, TOKEN_SIGN } token_kind;

typedef struct {
    token_kind kind;
    int length;
    const char *text;
    lang_place place;
} token;

/* For a "%.*s" in a message. */
#define SPELLING(t) (int)min_size((size_t)(t)->length, 60), (t)->text

typedef enum {
    NOTHING,   /* for a name: it was declared under an earlier case */
    NUMBER,    /* in `reg` */
    VARIABLE,  /* `reg` */
    ELEMENT,   /* of `memory`, at the index in `reg` */
    POINTER,   /* the same */
    REFERENCE, /* a pointer to the variable `reg` */
    FIELD,     /* `memory` */
    BINS,      /* the same */
    REDUCTION, /* the parameter `which` */
    HELPER     /* whose definition starts at token `which`, and can see `reg` symbols */
} value_kind;

enum { MOST_RANK = 4 };

typedef struct {
    value_kind kind;
    lang_type type;
    bool is_const; /* or what it points to is */
    bool may_move; /* a pointer whose `reg` is a variable */
    int reg, memory, which;
    int extent[MOST_RANK]; /* of the rows that a pointer points to; 0 after the last */
    const token *at;
} value;

typedef struct {
    const token *name;
    value value;
    int older; /* the one before it in its chain, counted from 1; or 0 */
} symbol;

enum { SYMBOL_CHAINS = 512 };

typedef struct {
    int64_t index;
    int reg;
} initial_value;

/* The function that is being gone through. The blocks are -1 where there is none to leave. */
typedef struct {
    int first_symbol, globals;
    int return_block, break_block, continue_block;
    value result;
} frame;

typedef struct {
    lang_program *program;
    LIST(token) tokens;
    LIST(symbol) symbols;
    /* The newest of each chain of symbols whose names hash alike. The first `chained` are in one,
     * so those of a scope that has ended stay until the next is added. */
    int newest[SYMBOL_CHAINS], chained;
    LIST(uint64_t) labels;        /* of the switch that is being looked over */
    LIST(initial_value) initials; /* of the arrays that are being declared */
    const token *next;
    const token *stop;     /* an operator that is not to be taken as one */
    const token *defining; /* the name of the helper that is being checked */
    frame frame;
    int nesting;
    long tokens_taken;
    locale_t c_locale;
    sb_status status;
    jmp_buf escape;
} parser;

/* ---- tokens.c ---- */

__attribute__((noreturn, format(printf, 3, 4))) void sb_parse_fail(parser *p, const token *at,
                                                                   const char *format, ...);
/* Grows a LIST by one, and is that element. */
void *sb_parse_grow(parser *p, void *at, int n, int *room, size_t size);
#define APPEND(p, list)                                                                  \
    ((list).at = sb_parse_grow(p, (list).at, (list).n, &(list).room, sizeof *(list).at), \
     &(list).at[(list).n++])
/* A copy that the program owns. */
const char *sb_parse_keep(parser *p, const char *text, size_t length);

/* Appends the tokens of a text, and a TOKEN_END; gives the number of the first. */
int sb_parse_tokens(parser *p, const char *source, const char *text, size_t bytes);

INLINE bool spells(const token *t, const char *text) {
    return t->kind != TOKEN_END && t->text[0] == text[0] &&
           strncmp(t->text, text, (size_t)t->length) == 0 && text[t->length] == '\0';
}

INLINE bool same_spelling(const token *a, const token *b) {
    return a->length == b->length && memcmp(a->text, b->text, (size_t)a->length) == 0;
}

const token *sb_parse_take(parser *p);
bool sb_parse_accept(parser *p, const char *text);
void sb_parse_expect(parser *p, const char *text);
__attribute__((noreturn)) void sb_parse_expected(parser *p, const char *what);
/* The first token from `t` on, outside any brackets opened there, that is a comma if `or_comma`, or
 * is a semicolon, a closing bracket or the end. */
const token *sb_parse_find_end(parser *p, const token *t, bool or_comma);

INLINE void nest(parser *p) {
    if (++p->nesting > MOST_NESTING)
        sb_parse_fail(p, p->next, "this is nested more than %d deep", MOST_NESTING);
}

/* ---- literals.c ---- */

value sb_parse_number(parser *p);
/* False if `name` is none of true, INFINITY, INT_MAX and their kin. */
bool sb_parse_named_constant(parser *p, const token *name, value *constant);

/* ---- emit.c: steps, on registers ---- */

int sb_emit_step(parser *p, lang_step step);
int sb_emit_register(parser *p, lang_register_kind kind, lang_type type, uint64_t bits);
/* A step that gives a value of `type`, which is a constant if it can be. */
int sb_emit_value(parser *p, lang_type type, lang_step step);
/* The constant nearest to x, which for an integer type is whole. */
int sb_emit_constant(parser *p, lang_type type, double x);
/* By the language's rules; the answer's register is of held_as(type). */
int sb_emit_convert(parser *p, int reg, lang_type type);
int sb_emit_not_equal(parser *p, int a, int b);
/* IEEE minimum or maximum, for floats. */
int sb_emit_extreme(parser *p, bool greatest, int a, int b);

INLINE lang_register *register_of(const parser *p, int reg) {
    return &p->program->registers.at[reg];
}

INLINE lang_type type_of(const parser *p, int reg) {
    return register_of(p, reg)->type;
}

INLINE bool is_constant(const parser *p, int reg) {
    return register_of(p, reg)->kind == IS_CONSTANT;
}

/* A pure step whose result has the type of its operands; a comparison; and c ? a : b. */
INLINE int operate(parser *p, lang_action action, int a, int b) {
    return sb_emit_value(p, type_of(p, a), (lang_step){.action = action, .a = a, .b = b});
}

INLINE int compare(parser *p, lang_action action, int a, int b) {
    return sb_emit_value(p, TYPE_BOOL, (lang_step){.action = action, .a = a, .b = b});
}

INLINE int choose(parser *p, int c, int a, int b) {
    return sb_emit_value(p, type_of(p, a),
                         (lang_step){.action = DO_SELECT, .a = c, .b = a, .c = b});
}

INLINE int pun(parser *p, lang_type type, int a) {
    return sb_emit_value(p, type, (lang_step){.action = DO_PUN, .a = a});
}

INLINE int bits_constant(parser *p, lang_type type, uint64_t bits) {
    return sb_emit_register(p, IS_CONSTANT, type, bits);
}

INLINE lang_type unsigned_like(lang_type type) {
    return bits_in(type) == 64 ? SB_U64 : SB_U32;
}

INLINE int declare(parser *p, lang_type type) {
    int variable = sb_emit_register(p, IS_VARIABLE, held_as(type), 0);
    sb_emit_step(p, (lang_step){.action = DO_DECLARE, .to = variable});
    return variable;
}

INLINE void set(parser *p, int variable, int reg) {
    sb_emit_step(p, (lang_step){.action = DO_SET, .to = variable, .a = reg});
}

/* DO_BLOCK, DO_LOOP or DO_IF. */
INLINE int open_scope(parser *p, lang_action action, int condition) {
    return sb_emit_step(p, (lang_step){.action = action, .a = condition});
}

/* DO_EXIT, DO_ELSE or DO_END. */
INLINE int refer(parser *p, lang_action action, int scope) {
    return sb_emit_step(p, (lang_step){.action = action, .what = scope});
}

/* ---- values.c: reading, assigning and indexing ---- */

INLINE value number_in(const parser *p, int reg, const token *at) {
    return (value){.kind = NUMBER, .type = type_of(p, reg), .reg = reg, .at = at};
}

/* Reads a number now, so that what happens later does not change it. */
int sb_value_read(parser *p, value v);
/* The same for a value of any kind. */
value sb_value_settle(parser *p, value v);
/* Gives what was stored. */
value sb_value_assign(parser *p, value to, value from);
/* As an i64. */
int sb_value_index(parser *p, value index);
value sb_value_move_pointer(parser *p, value pointer, int by);
int sb_value_rows_between(parser *p, value from, value to);
value sb_value_dereference(parser *p, value pointer);
value sb_value_address(parser *p, value v);
/* Checks that `from` can stand for a pointer like `like`. */
void sb_value_match_pointer(parser *p, value like, value from);

INLINE int read_as(parser *p, value v, lang_type type) {
    return sb_emit_convert(p, sb_value_read(p, v), type);
}

INLINE lang_type promoted(lang_type type) {
    return type == TYPE_BOOL ? SB_I32 : held_as(type);
}

/* C's usual arithmetic conversions. */
lang_type sb_common_type(lang_type a, lang_type b);
const char *sb_lang_type_name(lang_type type);

/* ---- expressions.c ---- */

/* With commas; without; and with only operators that bind tighter than `op`, or as tightly. */
value sb_parse_expression(parser *p);
value sb_parse_assignment(parser *p);
value sb_parse_operand_of(parser *p, const char *op, bool or_as_tightly);
/* The bits of a constant integer. */
int64_t sb_parse_constant(parser *p);

/* ---- declarations.c ---- */

const value *sb_symbol_find(const parser *p, const token *name);
/* In the scope whose first symbol is `scope`. */
void sb_symbol_add(parser *p, const token *name, value v, int scope);
bool sb_parse_starts_type(const token *t);
/* Gives a VARIABLE, a FIELD or BINS, with no register yet. */
value sb_parse_type(parser *p);
/* Makes that a POINTER if need be, and names it in `at`. `*length` is the first extent of an array:
 * 0 if it is not given, and -1 if this is no array. */
value sb_parse_declarator(parser *p, value base, int64_t *length);
/* Gives a declared name its first value, and adds it to the scope. */
void sb_declare(parser *p, value declared, value initial, int scope);
void sb_parse_declaration(parser *p, int scope);

/* ---- arrays.c ---- */

/* Gives a local array its memory and its initial values. */
value sb_parse_array(parser *p, value array, int64_t length);

/* ---- statements.c ---- */

/* The statements up to a closing brace or the end, as the body of a function whose parameters are
 * the symbols from p->frame.first_symbol on. */
void sb_parse_body(parser *p);

/* ---- calls.c and builtins.c ---- */

enum { MOST_ARGUMENTS = 32 };

value sb_parse_call(parser *p);
void sb_parse_helper(parser *p);
void sb_check_count(parser *p, const token *name, int wanted, int count);
bool sb_is_builtin(const token *name);
value sb_call_builtin(parser *p, const token *name, const value *args, int count);

/* ---- reductions.c ---- */

/* False, with nothing taken, unless a parameter starts with one of sum, max and their kin. */
bool sb_parse_reduction_operator(parser *p, sb_op *op);
/* False, with nothing taken, unless an update of a reduction variable starts here. */
bool sb_parse_update(parser *p);
__attribute__((noreturn)) void sb_parse_misused_reduction(parser *p, value variable);

#endif
