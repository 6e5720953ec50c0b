/* Modules that grow in one way each, to show that costs are linear. */
#pragma once
#include "base/text.h"

/* `piece` is repeated, and may use its number up to three times. */
typedef struct {
    const char *name, *start, *piece, *end;
} Growth;

#define KERNEL ".entry k() { .reg .b32 r<2000000>; .reg .pred p;\n"

static const Growth growths[] = {
    {"instructions", KERNEL, "add.s32 r%u, r%u, 1;\n", "}"},
    {"labels", KERNEL, "@p bra L%u; mov.u32 r1, %u; L%u:\n", "}"},
    {"blocks", KERNEL, "{ .reg .b32 r<9>, t%u; mov.u32 r1, t%u; AGAIN: @p bra AGAIN; }\n", "}"},
    {"lines", KERNEL, ".file %u \"a.cu\"\n.loc %u 1 1\nexit;\n", "}"},
    {"kernels", "", ".func f%u() { ret; } .entry k%u() { call f%u; }\n", ""},
    {"variables", "", ".global .u32 v%u; .global .u64 p%u = generic(v%u);\n", ""},
    {"initialisers", ".global .u32 table[] = {", "%u, ", "0};"},
};

static inline Text grow(const Growth *growth, unsigned count)
{
    Text text = {0};
    text_format(&text, ".version 8.0\n.target sm_80\n%s", growth->start);
    for (unsigned i = 1000000; i < 1000000 + count; i++)
        text_format(&text, growth->piece, i, i, i);
    text_format(&text, "%s", growth->end);
    return text;
}
