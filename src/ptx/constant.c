/* Literals and constant expressions. They follow C, with every integer 64 bits wide and every float a double. */
#include "ptx/parser.h"

#include <locale.h>
#include <stdlib.h>

static bool is_float(Constant c) { return ptx_is_float(c.type); }
static Constant signed_constant(int64_t value) { return (Constant){TYPE_s64, (uint64_t)value}; }

static Constant double_constant(double value)
{
    Constant c = {.type = TYPE_f64};
    memcpy(&c.bits, &value, sizeof value);
    return c;
}

static double to_double(Constant c)
{
    union {
        uint32_t bits;
        float value;
    } single = {(uint32_t)c.bits};
    union {
        uint64_t bits;
        double value;
    } twice = {c.bits};
    switch (c.type) {
    case TYPE_f32: return single.value;
    case TYPE_f64: return twice.value;
    case TYPE_s64: return (double)(int64_t)c.bits;
    default: return (double)c.bits;
    }
}

bool constant_to_bits(Constant c, PtxType type, uint64_t *bits)
{
    unsigned width = ptx_bits(type);
    bool is_real = type == TYPE_f32 || type == TYPE_f64;
    if (!is_float(c)) {
        *bits = type == TYPE_pred ? c.bits != 0 : c.bits & low_bits(width);
        return !is_real;
    }
    if (!is_real && type != TYPE_b32 && type != TYPE_b64 && type != TYPE_tf32)
        return false;
    if (width == ptx_bits(c.type)) {
        *bits = c.bits;
    } else if (width == 64) {
        *bits = double_constant(to_double(c)).bits;
    } else {
        float single = (float)to_double(c);
        uint32_t word;
        memcpy(&word, &single, sizeof word);
        *bits = word;
    }
    return true;
}

/* ---- Literals ---- */

static bool read_digits(const char *at, const char *end, unsigned base, uint64_t *value)
{
    *value = 0;
    for (const char *c = at; c < end; c++) {
        unsigned digit = *c <= '9' ? (unsigned)(*c - '0') : (unsigned)((*c | 0x20) - 'a' + 10);
        if (digit >= base || __builtin_mul_overflow(*value, base, value) ||
            __builtin_add_overflow(*value, digit, value))
            return false;
    }
    return at < end;
}

/* The application's locale may have another decimal point. */
static bool read_decimal_float(const char *at, const char *end, Constant *c)
{
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    char *stop = NULL;
    if (plain) {
        *c = double_constant(strtod_l(at, &stop, plain));
        freelocale(plain);
    }
    return stop == end;
}

static bool read_number(const char *at, const char *end, Constant *c)
{
    char prefix = at[0] == '0' && end - at > 2 ? (char)(at[1] | 0x20) : '\0';
    if (prefix == 'f' || prefix == 'd') {
        c->type = prefix == 'f' ? TYPE_f32 : TYPE_f64;
        return (end - at - 2) * 4 == ptx_bits(c->type) && read_digits(at + 2, end, 16, &c->bits);
    }
    bool is_unsigned = end[-1] == 'U', has_prefix = prefix == 'x' || prefix == 'b';
    unsigned base = prefix == 'x' ? 16 : prefix == 'b' ? 2 : at[0] == '0' ? 8 : 10;
    if (read_digits(at + 2 * has_prefix, end - is_unsigned, base, &c->bits)) {
        c->type = is_unsigned || c->bits > INT64_MAX ? TYPE_u64 : TYPE_s64;
        return true;
    }
    return !has_prefix && at + strspn(at, "0123456789") < end && read_decimal_float(at, end, c);
}

Constant parse_literal(Parser *p)
{
    Constant c = signed_constant(32);
    if (p->token.kind != TOKEN_NUMBER && !token_is(p->token, "WARP_SZ"))
        fail_expecting(p, "a number");
    if (p->token.kind == TOKEN_NUMBER && !read_number(p->token.text, p->next, &c))
        fail(p, "'%.*s' is not a number that fits 64 bits", TOKEN_TEXT(p->token));
    next_token(p);
    return c;
}

uint32_t parse_count(Parser *p)
{
    Token token = p->token;
    Constant c = parse_literal(p);
    if (is_float(c) || c.bits > UINT32_MAX)
        fail_at(p, token.line, "'%.*s' is not an integer that fits 32 bits", TOKEN_TEXT(token));
    return c.bits;
}

/* ---- Expressions ---- */

static Constant need_integer(Parser *p, Constant c)
{
    if (is_float(c))
        fail(p, "expected an integer, but found a floating-point constant");
    return c;
}

static Constant parse_unary(Parser *p);

static Constant parse_parenthesis(Parser *p)
{
    PtxType cast = accept_word(p, ".s64") ? TYPE_s64 : accept_word(p, ".u64") ? TYPE_u64 : TYPE_NONE;
    Constant c = cast ? (Constant){0} : parse_constant(p);
    expect_token(p, ')');
    return cast ? (Constant){cast, need_integer(p, parse_unary(p)).bits} : c;
}

static Constant parse_unary(Parser *p)
{
    int sign = p->token.kind;
    if (sign != '(' && sign != '+' && sign != '-' && sign != '!' && sign != '~')
        return parse_literal(p);
    next_token(p);
    enter_nesting(p);
    Constant c = sign == '(' ? parse_parenthesis(p) : parse_unary(p);
    leave_nesting(p);
    switch (sign) {
    case '-': return (Constant){c.type, is_float(c) ? c.bits ^ UINT64_C(1) << (ptx_bits(c.type) - 1) : -c.bits};
    case '!': return signed_constant(!need_integer(p, c).bits);
    case '~': return (Constant){TYPE_u64, ~need_integer(p, c).bits};
    default: return c;
    }
}

static int precedence_of(int kind)
{
    switch (kind) {
    case '*':
    case '/':
    case '%': return 10;
    case '+':
    case '-': return 9;
    case TOKEN_SHIFT_LEFT:
    case TOKEN_SHIFT_RIGHT: return 8;
    case '<':
    case '>':
    case TOKEN_LESS_EQUAL:
    case TOKEN_GREATER_EQUAL: return 7;
    case TOKEN_EQUAL:
    case TOKEN_NOT_EQUAL: return 6;
    case '&': return 5;
    case '^': return 4;
    case '|': return 3;
    case TOKEN_AND: return 2;
    case TOKEN_OR: return 1;
    default: return 0;
    }
}

static Constant compare(int op, bool less, bool equal, bool greater)
{
    switch (op) {
    case '<': return signed_constant(less);
    case '>': return signed_constant(greater);
    case TOKEN_LESS_EQUAL: return signed_constant(less || equal);
    case TOKEN_GREATER_EQUAL: return signed_constant(greater || equal);
    default: return signed_constant(equal == (op == TOKEN_EQUAL));
    }
}

static Constant apply_to_floats(Parser *p, int op, double a, double b)
{
    switch (op) {
    case '*': return double_constant(a * b);
    case '/': return double_constant(a / b);
    case '+': return double_constant(a + b);
    case '-': return double_constant(a - b);
    }
    if (precedence_of(op) != precedence_of('<') && precedence_of(op) != precedence_of(TOKEN_EQUAL))
        fail(p, "an operator for integers is applied to a floating-point constant");
    return compare(op, (a < b), a == b, (a > b));
}

static Constant apply_to_integers(Parser *p, int op, Constant left, Constant right)
{
    PtxType type = left.type == TYPE_s64 ? right.type : TYPE_u64;
    uint64_t a = left.bits, b = right.bits;
    bool less = type == TYPE_s64 ? (int64_t)a < (int64_t)b : a < b;
    if ((op == '/' || op == '%') && b == 0)
        fail(p, "a constant is divided by zero");
    switch (op) {
    case '*': return (Constant){type, a * b};
    case '/':
        return (Constant){type, type == TYPE_u64 ? a / b : b == UINT64_MAX ? -a : (uint64_t)((int64_t)a / (int64_t)b)};
    case '%': return (Constant){TYPE_s64, a % b};
    case '+': return (Constant){type, a + b};
    case '-': return (Constant){type, a - b};
    case TOKEN_SHIFT_LEFT: return (Constant){left.type, b < 64 ? a << b : 0};
    case TOKEN_SHIFT_RIGHT:
        return left.type == TYPE_s64 ? signed_constant((int64_t)a >> MIN(b, 63))
                                     : (Constant){TYPE_u64, b < 64 ? a >> b : 0};
    case '&': return (Constant){type, a & b};
    case '^': return (Constant){type, a ^ b};
    case '|': return (Constant){type, a | b};
    case TOKEN_AND: return signed_constant(a && b);
    case TOKEN_OR: return signed_constant(a || b);
    default: return compare(op, less, a == b, !less && a != b);
    }
}

static Constant parse_binary(Parser *p, int above)
{
    Constant left = parse_unary(p);
    for (int op; precedence_of(op = p->token.kind) > above;) {
        next_token(p);
        Constant right = parse_binary(p, precedence_of(op));
        left = is_float(left) || is_float(right) ? apply_to_floats(p, op, to_double(left), to_double(right))
                                                 : apply_to_integers(p, op, left, right);
    }
    return left;
}

Constant parse_constant(Parser *p)
{
    Constant condition = parse_binary(p, 0);
    if (!accept_token(p, '?'))
        return condition;
    enter_nesting(p);
    Constant yes = parse_constant(p);
    expect_token(p, ':');
    Constant no = parse_constant(p);
    leave_nesting(p);
    return need_integer(p, condition).bits ? yes : no;
}

int64_t parse_integer(Parser *p) { return (int64_t)need_integer(p, parse_constant(p)).bits; }
