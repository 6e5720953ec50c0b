/* The tables of the ISA, and the names in them. */
#include "ptx/forms.h"

#include <string.h>

const PtxTypeInfo ptx_types[TYPE_COUNT] = {[TYPE_NONE] = {"", CLASS_NONE, 0, 0},
#define X(name, class, bits, elements) [TYPE_##name] = {#name, CLASS_##class, bits, elements},
                                           PTX_TYPES(X)
#undef X
};

const PtxSpecialInfo ptx_specials[SREG_COUNT] = {
#define X(name, type, target, count) {#name, TYPE_##type, target, count},
    PTX_SPECIALS(X)
#undef X
};

/* The entry that opens a group has no name. */
static const struct {
    const char *name;
    PtxGroup opens;
} modifiers[MOD_COUNT] = {
#define M(id) [MOD_##id] = {.name = #id},
#define S(id, spelling) [MOD_##id] = {.name = spelling},
#define G(group) [MOD_GROUP_##group] = {.opens = GROUP_##group},
    PTX_MODIFIERS(M, S, G)
#undef M
#undef S
#undef G
};

static const char *const spaces[PTX_SPACE_COUNT] = {
    [PTX_GENERIC] = "generic", [PTX_GLOBAL] = "global", [PTX_SHARED] = "shared", [PTX_CONST] = "const",
    [PTX_LOCAL] = "local",     [PTX_PARAM] = "param",   [PTX_REG] = "reg",
};

/* An opcode's entry ends where the next begins, and its forms end in an empty one. */
/* clang-format off */
static const struct {
    const char *name;
    const PtxForm *forms;
} opcodes[OP_COUNT + 1] = {
    [OP_COUNT] = {"", (const PtxForm[]){
#define OP(name, spelling) {0}}}, [OP_##name] = {spelling, (const PtxForm[]){
#define FORM(target, modifiers, operands) {target, modifiers, operands},
#include "ptx/isa.def"
    {0}}},
};
/* clang-format on */

const PtxForm *ptx_forms(PtxOp op) { return opcodes[op].forms; }

unsigned ptx_op_target(PtxOp op)
{
    unsigned oldest = UINT8_MAX;
    for (const PtxForm *form = ptx_forms(op); form->modifiers; form++)
        oldest = MIN(oldest, form->target);
    return oldest;
}

const char *ptx_op_name(PtxOp op) { return opcodes[op].name; }
const char *ptx_mod_name(PtxMod mod) { return modifiers[mod].name ? modifiers[mod].name : ""; }
const char *ptx_space_name(PtxSpace space) { return spaces[space]; }
const char *ptx_special_name(PtxSpecial special) { return ptx_specials[special].name; }

PtxGroup ptx_mod_group(PtxMod mod)
{
    while (modifiers[mod].name)
        mod--;
    return modifiers[mod].opens;
}

static PtxMod nth_of_group(const PtxInst *inst, PtxGroup group, unsigned n)
{
    for (unsigned i = 0; i < PTX_MAX_MODS && inst->mods[i]; i++)
        if (ptx_mod_group(inst->mods[i]) == group && n-- == 0)
            return inst->mods[i];
    return MOD_NONE;
}

PtxMod ptx_mod(const PtxInst *inst, PtxGroup group) { return nth_of_group(inst, group, 0); }
PtxMod ptx_second_mod(const PtxInst *inst, PtxGroup group) { return nth_of_group(inst, group, 1); }

static bool spells(const char *name, const char *word, size_t length)
{
    return name && length && name[0] == word[0] && !strncmp(name, word, length) && !name[length];
}

PtxType ptx_type_named(const char *word, size_t length)
{
    for (unsigned type = 0; type < TYPE_COUNT; type++)
        if (spells(ptx_types[type].name, word, length))
            return type;
    return TYPE_NONE;
}

PtxMod ptx_mod_named(const char *word, size_t length)
{
    for (unsigned mod = 0; mod < MOD_COUNT; mod++)
        if (spells(modifiers[mod].name, word, length))
            return mod;
    return MOD_NONE;
}

PtxSpace ptx_space_named(const char *word, size_t length)
{
    const char *subspace = memchr(word, ':', length);
    for (unsigned space = 0; space < PTX_SPACE_COUNT; space++)
        if (spells(spaces[space], word, subspace ? (size_t)(subspace - word) : length))
            return space;
    return PTX_GENERIC;
}
