/* NVIDIA's assembler joins neighbouring accesses to shared memory where it can prove their alignment, and that changes
 * their bank conflicts. This finds the same groups: accesses through one register that fill an aligned 4, 8 or 16
 * bytes, with nothing between them that could touch those bytes. */
#include "lower/counting.h"
#include "lower/operand.h"
#include "lower/plan.h"

#include <string.h>

enum { WIDEST_BITS = 4, WIDEST = 1 << WIDEST_BITS, REACH = 512 };

/* A value that is `factor` times a register, plus something with `zeros` low zeros. LLVM likes to make 8 * i of
 * 4 * i + 4 * i, and adding up the factors undoes that. */
typedef struct {
    uint32_t reg;
    uint64_t factor;
    unsigned zeros;
} Multiple;

typedef struct {
    uint32_t reads, writes;
} Mentions;

typedef struct {
    Lowering *l;
    const PtxFunction *function;
    Joining *joinings;

    /* By register. */
    Mentions *mentions;
    uint8_t *zeros; /* How many of its lowest bits are always zero, up to WIDEST_BITS. */
    Multiple *multiples;
} Joiner;

static void note_mention(Joiner *j, const PtxOperand *operand, bool writes)
{
    if (operand->kind == OPERAND_REGISTER)
        ++*(writes ? &j->mentions[operand->reg].writes : &j->mentions[operand->reg].reads);
    else if (operand->kind == OPERAND_ADDRESS && operand->base)
        note_mention(j, operand->base, false);
    else if (operand->kind == OPERAND_VECTOR || operand->kind == OPERAND_LIST || operand->kind == OPERAND_IMAGE)
        for (uint32_t i = 0; i < operand->count; i++)
            note_mention(j, &operand->items[i], writes && operand->kind == OPERAND_VECTOR);
}

/* ---- Alignment ---- */

static unsigned zeros_of_number(uint64_t number) { return (unsigned)__builtin_ctzll(number | WIDEST); }

static unsigned zeros_of(const Joiner *j, const PtxOperand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER: return j->zeros[operand->reg];
    case OPERAND_IMMEDIATE: return zeros_of_number((uint64_t)operand->value);
    case OPERAND_SYMBOL:
        if (operand->symbol->kind == SYMBOL_VARIABLE && operand->symbol->space == PTX_SHARED)
            return zeros_of_number(shared_offset(j->l, operand->symbol) + (uint64_t)operand->value);
        return 0;
    default: return 0;
    }
}

static unsigned zeros_of_term(const Joiner *j, Multiple m) { return zeros_of_number(m.factor) + j->zeros[m.reg]; }
static unsigned zeros_of_whole(const Joiner *j, Multiple m) { return MIN(zeros_of_term(j, m), m.zeros); }
static Multiple times(Multiple m, uint64_t n) { return (Multiple){m.reg, m.factor * n, m.zeros + zeros_of_number(n)}; }

static Multiple plus(const Joiner *j, Multiple a, Multiple b)
{
    if (a.reg == b.reg)
        return (Multiple){a.reg, a.factor + b.factor, MIN(a.zeros, b.zeros)};
    if (zeros_of_term(j, b) < zeros_of_term(j, a))
        return plus(j, b, a);
    return (Multiple){a.reg, a.factor, MIN(a.zeros, zeros_of_whole(j, b))};
}

static Multiple multiple_of(const Joiner *j, const PtxOperand *operand)
{
    if (operand->kind != OPERAND_REGISTER)
        return (Multiple){.zeros = zeros_of(j, operand)};
    return j->mentions[operand->reg].writes == 1 && j->multiples[operand->reg].factor
               ? j->multiples[operand->reg]
               : (Multiple){operand->reg, 1, WIDEST_BITS};
}

static Multiple result_of(const Joiner *j, const PtxInst *inst)
{
    if (ptx_is_float(inst->type) || ptx_is_float(inst->types[1]) || ptx_has(inst, MOD_hi) || ptx_has(inst, MOD_sat) ||
        inst->operand_count < 2 || inst->operands[0].kind != OPERAND_REGISTER)
        return (Multiple){0};
    const PtxOperand *first = &inst->operands[1], *second = &inst->operands[MIN(2, inst->operand_count - 1)];
    Multiple a = multiple_of(j, first), b = multiple_of(j, second);
    unsigned a_zeros = zeros_of(j, first), b_zeros = zeros_of(j, second);
    bool by_number = second->kind == OPERAND_IMMEDIATE;
    Multiple product = by_number ? times(a, (uint64_t)second->value) : (Multiple){.zeros = a_zeros + b_zeros};
    switch (inst->op) {
    case OP_mov:
    case OP_cvt:
    case OP_cvta: return a;
    case OP_neg: return times(a, UINT64_MAX);
    case OP_add: return plus(j, a, b);
    case OP_sub: return plus(j, a, times(b, UINT64_MAX));
    case OP_mul: return product;
    case OP_mad: return plus(j, product, multiple_of(j, &inst->operands[3]));
    case OP_shl: return by_number ? times(a, UINT64_C(1) << (second->value & 63)) : (Multiple){.zeros = a_zeros};
    case OP_or:
    case OP_xor:
    case OP_selp: return (Multiple){.zeros = MIN(a_zeros, b_zeros)};
    case OP_and: return (Multiple){.zeros = MAX(a_zeros, b_zeros)};
    default: return (Multiple){0};
    }
}

/* A register may be written in several places, and has the least that any of them gives it. */
static void find_alignments(Joiner *j)
{
    memset(j->zeros, WIDEST_BITS, j->function->registers.count);
    for (bool changed = true; changed;) {
        changed = false;
        for_each (inst, &j->function->body) {
            const PtxOperand *destination = destination_of(inst);
            for (unsigned i = 0; destination && i < item_count(destination); i++) {
                const PtxOperand *item = item_of(destination, i);
                if (item->kind != OPERAND_REGISTER)
                    continue;
                unsigned zeros = zeros_of_whole(j, j->multiples[item->reg] = result_of(j, inst));
                if (zeros < j->zeros[item->reg]) {
                    j->zeros[item->reg] = (uint8_t)zeros;
                    changed = true;
                }
            }
        }
    }
}

/* ---- Groups ---- */

bool ends_run(const PtxInst *inst)
{
    PtxOp op = inst->op;
    return op == OP_bra || op == OP_brx_idx || op == OP_call || op == OP_ret || op == OP_exit || op == OP_trap ||
           inst[1].is_labelled;
}

static const PtxOperand *address_of(const PtxInst *access) { return &access->operands[access->op == OP_ld]; }
static unsigned size_of(const PtxInst *access) { return access->vector * ptx_bits(access->type) / 8; }

/* Bytes are never joined, and halves only when they are stored. */
static bool is_joinable(const PtxInst *inst)
{
    return (inst->op == OP_ld || inst->op == OP_st) && inst->space == PTX_SHARED && !inst->guard &&
           ptx_mod(inst, GROUP_ORDER) == MOD_NONE && address_of(inst)->base &&
           size_of(inst) >= (inst->op == OP_ld ? 4 : 2);
}

static bool same_base(const PtxOperand *a, const PtxOperand *b)
{
    return a->kind == b->kind && (a->kind == OPERAND_REGISTER ? a->reg == b->reg : a->symbol == b->symbol);
}

/* Whether `access` cannot be joined with anything beyond `other`, which has another base if it is an access. */
static bool is_obstacle(const PtxInst *other, const PtxInst *access)
{
    const PtxOperand *destination = destination_of(other), *base = address_of(access)->base;
    for (unsigned i = 0; destination && i < item_count(destination); i++)
        if (same_base(item_of(destination, i), base))
            return true;
    bool may_be_shared = other->space == PTX_SHARED || other->space == PTX_GENERIC;
    switch (other->op) {
    case OP_ld:
    case OP_ldmatrix:
    case OP_wmma_load: return may_be_shared && access->op == OP_st;
    case OP_st:
    case OP_atom:
    case OP_red:
    case OP_stmatrix:
    case OP_wmma_store:
    case OP_cp_async: return may_be_shared;
    case OP_bar:
    case OP_barrier:
    case OP_bar_warp_sync:
    case OP_membar:
    case OP_fence: return true;
    default: return false;
    }
}

static bool try_joining(Joiner *j, const PtxInst *first, unsigned width)
{
    const PtxInst *body = j->function->body.items, *members[WIDEST];
    const PtxOperand *address = address_of(first);
    int64_t start = address->value & -(int64_t)width;
    unsigned count = 0, filled = 0;
    for (const PtxInst *inst = first; inst < first + REACH; inst++) {
        if (is_joinable(inst) && same_base(address_of(inst)->base, address->base)) {
            uint64_t at = (uint64_t)(address_of(inst)->value - start);
            if (at < width && (inst->op != first->op || j->joinings[inst - body].is_absorbed))
                break;
            if (at < width && count < WIDEST) {
                members[count++] = inst;
                filled |= (unsigned)low_bits(size_of(inst)) << at;
            }
        } else if (is_obstacle(inst, first)) {
            break;
        }
        if (ends_run(inst))
            break;
    }
    /* A load of three words takes the fourth along. */
    if (count < 2 || (unsigned)__builtin_popcount(filled) < (first->op == OP_ld && width == WIDEST ? 12 : width))
        return false;
    j->joinings[first - body] = (Joining){.size = (uint8_t)width, .shift = (int8_t)(start - address->value)};
    while (--count)
        j->joinings[members[count] - body].is_absorbed = true;
    return true;
}

/* The assembler also cuts a load of four words in two, if only two that are not a pair are wanted. */
static void try_splitting(Joiner *j, const PtxInst *load)
{
    unsigned wanted = 0;
    for (unsigned i = 0; i < item_count(&load->operands[0]); i++) {
        const PtxOperand *item = item_of(&load->operands[0], i);
        wanted |= (unsigned)(item->kind == OPERAND_REGISTER && j->mentions[item->reg].reads) << i;
    }
    if (__builtin_popcount(wanted) == 2 && wanted != 0x3 && wanted != 0xc)
        j->joinings[load - j->function->body.items].words = (uint8_t)wanted;
}

const Joining *join_accesses(Lowering *l, const PtxFunction *function)
{
    uint32_t registers = function->registers.count + 1;
    Joiner j = {l,
                function,
                NEW_ARRAY(&l->arena, Joining, function->body.count),
                NEW_ARRAY(&l->arena, Mentions, registers),
                NEW_ARRAY(&l->arena, uint8_t, registers),
                NEW_ARRAY(&l->arena, Multiple, registers)};
    for_each (inst, &function->body)
        for (unsigned i = 0; i < inst->operand_count; i++)
            note_mention(&j, &inst->operands[i], i == 0);
    find_alignments(&j);
    for_each (inst, &function->body) {
        if (inst->op == OP_ld && inst->space == PTX_GLOBAL && inst->vector == 4 && size_of(inst) == WIDEST &&
            ptx_mod(inst, GROUP_ORDER) == MOD_NONE)
            try_splitting(&j, inst);
        if (!is_joinable(inst) || j.joinings[inst - function->body.items].is_absorbed)
            continue;
        unsigned width = 1u << zeros_of(&j, address_of(inst)->base);
        while (width > size_of(inst) && !try_joining(&j, inst, width))
            width /= 2;
    }
    return j.joinings;
}
