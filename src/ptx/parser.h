/* What the files of the parser share. It reads the text once, from start to end, and leaves by a jump at the first
 * error. All that it holds lies in arenas. */
#pragma once
#include "ptx/forms.h"

#include <string.h>

/* Any other token is one character, and that is its kind. */
typedef enum {
    TOKEN_END = 0,
    TOKEN_NAME = 256,
    TOKEN_DIRECTIVE, /* Its text includes the dot. */
    TOKEN_NUMBER,
    TOKEN_STRING, /* Its text includes the quotes. */
    TOKEN_SHIFT_LEFT,
    TOKEN_SHIFT_RIGHT,
    TOKEN_LESS_EQUAL,
    TOKEN_GREATER_EQUAL,
    TOKEN_EQUAL,
    TOKEN_NOT_EQUAL,
    TOKEN_AND,
    TOKEN_OR,
} TokenKind;

typedef struct {
    int kind;
    const char *text;
    uint32_t length, line;
} Token;

/* The arguments for "%.*s". */
#define TOKEN_TEXT(token) (int)MIN((token).length, 200), (token).text

/* A constant: `bits` of type s64, u64, f32 (written 0fXXXXXXXX) or f64. */
typedef struct {
    PtxType type;
    uint64_t bits;
} Constant;

/* A place where the text names a member of `symbols`, or else holds a .loc directive. */
typedef struct {
    PtxSpan span;
    const PtxSymbol *symbol;
    const PtxLocation *location;
} Mention;
typedef ARRAY(Mention) Mentions;

/* What a name stands for inside a function. */
typedef struct Binding {
    struct Binding *shadowed;
    Token name;
    unsigned depth;
    uint32_t count;   /* The 9 of %r<9>, or 0 for a plain name. */
    PtxOperand value; /* A register here has no index before its first use. */
    uint8_t vector;   /* For registers. */
    const char *register_name;
    uint32_t serial;
} Binding;

typedef struct {
    PtxOperand *operand;
    Token name;
    bool wants_list;
} LabelUse;

typedef struct {
    uint32_t first_binding, first_label_use;
} Block;

typedef struct {
    Token name, other;
} Alias;

/* The state of the function being read. */
typedef struct {
    PtxFunction *function;
    Arena arena;
    Map names, families; /* To Bindings: those of plain names, and those like %r<9> by their prefix. */
    Map registers;       /* From a binding and a number to the register's index, plus 1. */
    Map used;
    ARRAY(Binding *) bindings;
    ARRAY(LabelUse) label_uses;
    ARRAY(Block) blocks;
    uint32_t serial;
    const PtxLocation *location;
    bool no_unroll, next_is_labelled; /* For the next instruction. */
} Scope;

typedef struct {
    PtxModule *module;
    Arena *arena;  /* The module's. */
    Arena scratch; /* Freed when the parse ends. */
    Error *error;
    jmp_buf on_error;

    Token token;
    const char *next;     /* Just after the token. */
    const char *last_end; /* Of the token before it. */
    uint32_t line;
    unsigned nesting;
    bool maps_doubles; /* The target has map_f64_to_f32, as all PTX for the first GPUs did. */

    Map mnemonics;
    Map call_tables;           /* Those that have been listed, and the lists that have been checked. */
    ARRAY(PtxInst) body;       /* Reused by each function. */
    ARRAY(PtxOperand) pending; /* A stack of the operands and items being read. */
    ARRAY(PtxLocation *) locations;
    const PtxInst *instruction; /* What the mnemonic says of the one being read. */
    ARRAY(Alias) aliases;
    Mentions *mentions; /* In the module's arena, if they are wanted. */
    Text initial;
    uint64_t initialized_size;
    Scope scope;
} Parser;

/* module.c */
PtxModule *ptx_parse_with_mentions(const char *text, size_t size, Mentions *mentions, Error *error);
/* Reads no further than the directives that open a module. */
bool ptx_parse_header(const char *text, PtxModule *header, Error *error);
PtxSymbol *add_symbol(Parser *p, const PtxSymbol *symbol);
/* Notes that the text names a symbol here, or with an empty token that it depends on it. */
void note_mention(Parser *p, PtxSymbol *symbol, Token name);
void take_address(Parser *p, PtxSymbol *symbol);
void parse_file_directive(Parser *p);
bool parse_pragma(Parser *p); /* Whether it says "nounroll". */

/* The first line of an excerpt: this word, and then each symbol's index, with a star if its address is taken. */
#define EXCERPT_WORD "heddle_excerpt"

static inline const void *number_key(uint64_t number) { return (const void *)(uintptr_t)(number + 1); }

/* reach.c */
bool ptx_device_supplies(const PtxSymbol *symbol);

/* lexer.c */
_Noreturn void fail_as(Parser *p, ErrorKind kind, uint32_t line, const char *format, ...) PRINTF_LIKE(4, 5);
#define fail_at(p, line, ...) fail_as(p, ERROR_INVALID, line, __VA_ARGS__)
#define fail(p, ...) fail_at(p, (p)->token.line, __VA_ARGS__)
_Noreturn void fail_expecting(Parser *p, const char *what);

void next_token(Parser *p);
char peek_character(Parser *p);     /* The first character of the next token. */
void extend_to_mnemonic(Parser *p); /* Makes the token, a name, include the modifiers that touch it. */
void skip_braces(Parser *p);
void expect_token(Parser *p, char kind);
Token expect_name(Parser *p);
void enter_nesting(Parser *p);
static inline void leave_nesting(Parser *p) { p->nesting--; }

static inline bool token_is(Token token, const char *text)
{
    return token.length == strlen(text) && !memcmp(token.text, text, token.length);
}

static inline bool accept_token(Parser *p, int kind) { return p->token.kind == kind && (next_token(p), true); }
static inline bool accept_word(Parser *p, const char *word)
{
    return token_is(p->token, word) && (next_token(p), true);
}
static inline uint32_t offset_of(const Parser *p, const char *at) { return at - p->module->text; }

/* constant.c */
Constant parse_literal(Parser *p);
Constant parse_constant(Parser *p);
int64_t parse_integer(Parser *p);
uint32_t parse_count(Parser *p); /* A literal, not an expression. */
bool constant_to_bits(Constant constant, PtxType type, uint64_t *bits);

/* scope.c */
void scope_open(Parser *p, PtxFunction *function);
void scope_close(Parser *p);
void scope_open_block(Parser *p);
void scope_close_block(Parser *p);
Binding *scope_bind(Parser *p, Token name, uint32_t count, PtxOperand value);
void scope_use_label(Parser *p, PtxOperand *operand, Token name, bool wants_list);
uint32_t scope_add_register(Parser *p, PtxType type, const char *name);
/* What a name stands for here. A vector register gives its first element, and sets `vector`. */
bool scope_resolve(Parser *p, Token name, PtxOperand *operand, unsigned *vector);
PtxSymbol *scope_resolve_symbol(Parser *p, Token name);

/* variable.c */
bool starts_variable(Token token);
void parse_variables(Parser *p, PtxLinkage linkage);
PtxSymbol *parse_parameter(Parser *p, PtxFunction *function, Token *name);
void skip_attributes(Parser *p, bool *is_managed);

/* function.c */
void parse_function(Parser *p, PtxLinkage linkage);
void parse_alias(Parser *p);

/* instruction.c */
void parse_instruction(Parser *p);
void append_instruction(Parser *p, PtxInst inst);

/* check.c */
void check_instruction(Parser *p, const Mnemonic *mnemonic, PtxInst *inst);
bool same_signature(const PtxFunction *a, const PtxFunction *b);
