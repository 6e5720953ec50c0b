/* NVIDIA's assembler joins neighbouring accesses to shared memory where it can prove their alignment, and that changes
 * their bank conflicts. This finds the same groups: accesses that fill an aligned 4, 8 or 16 bytes, with nothing
 * between them that could touch those bytes. */
#include "lower/counting.h"
#include "lower/operand.h"
#include "lower/plan.h"

#include <stdlib.h>
#include <string.h>

enum { WIDEST_BITS = 4, WIDEST = 1 << WIDEST_BITS, REACH = 512, NEAR = 1 << 18 /* More than all shared memory. */ };

/* A value that is `factor` times a register, plus something with `zeros` low zeros. LLVM likes to make 8 * i of
 * 4 * i + 4 * i, and adding up the factors undoes that. */
typedef struct {
    uint32_t reg;
    uint64_t factor;
    unsigned zeros;
    bool is_obscure; /* A difference that the assembler cannot fold, as what it subtracts is also multiplied. */
} Multiple;

typedef struct {
    uint32_t reads, writes;
    bool is_multiplied;
} Mentions;

typedef struct {
    Lowering *l;
    const PtxFunction *function;
    Joining *joinings;

    /* By register. */
    Mentions *mentions;
    uint8_t *zeros; /* How many of its lowest bits are always zero, up to WIDEST_BITS. */
    Multiple *multiples;
    uint32_t *trials;

    uint32_t *addresses; /* By instruction: the trial value of what it accesses. */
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

static bool is_shared_variable(const PtxOperand *operand)
{
    return operand->kind == OPERAND_SYMBOL && operand->symbol->kind == SYMBOL_VARIABLE &&
           operand->symbol->space == PTX_SHARED;
}

static uint64_t shared_address(const Joiner *j, const PtxOperand *variable)
{
    return shared_offset(j->l, variable->symbol) + (uint64_t)variable->value;
}

static bool is_integer_arithmetic(const PtxInst *inst)
{
    return !ptx_is_float(inst->type) && !ptx_is_float(inst->types[1]) && !ptx_has(inst, MOD_hi) &&
           !ptx_has(inst, MOD_sat) && inst->operand_count >= 2 && inst->operands[0].kind == OPERAND_REGISTER;
}

/* The second source, or the only one. */
static const PtxOperand *second_of(const PtxInst *inst) { return &inst->operands[MIN(2, inst->operand_count - 1)]; }

/* ---- Alignment ---- */

static unsigned zeros_of_number(uint64_t number) { return (unsigned)__builtin_ctzll(number | WIDEST); }

static unsigned zeros_of(const Joiner *j, const PtxOperand *operand)
{
    switch (operand->kind) {
    case OPERAND_REGISTER: return j->zeros[operand->reg];
    case OPERAND_IMMEDIATE: return zeros_of_number((uint64_t)operand->value);
    default: return is_shared_variable(operand) ? zeros_of_number(shared_address(j, operand)) : 0;
    }
}

static unsigned zeros_of_term(const Joiner *j, Multiple m) { return zeros_of_number(m.factor) + j->zeros[m.reg]; }
static unsigned zeros_of_whole(const Joiner *j, Multiple m) { return MIN(zeros_of_term(j, m), m.zeros); }
static Multiple times(Multiple m, uint64_t n)
{
    return (Multiple){m.reg, m.factor * n, m.zeros + zeros_of_number(n), false};
}

static Multiple plus(const Joiner *j, Multiple a, Multiple b)
{
    if (a.reg == b.reg)
        return (Multiple){a.reg, a.factor + b.factor, MIN(a.zeros, b.zeros), false};
    if (zeros_of_term(j, b) < zeros_of_term(j, a))
        return plus(j, b, a);
    return (Multiple){a.reg, a.factor, MIN(a.zeros, zeros_of_whole(j, b)), false};
}

static Multiple multiple_of(const Joiner *j, const PtxOperand *operand)
{
    if (operand->kind != OPERAND_REGISTER)
        return (Multiple){.zeros = zeros_of(j, operand)};
    return j->mentions[operand->reg].writes == 1 && j->multiples[operand->reg].factor
               ? j->multiples[operand->reg]
               : (Multiple){operand->reg, 1, WIDEST_BITS, false};
}

static Multiple result_of(const Joiner *j, const PtxInst *inst)
{
    if (!is_integer_arithmetic(inst))
        return (Multiple){0};
    const PtxOperand *first = &inst->operands[1], *second = second_of(inst);
    Multiple a = multiple_of(j, first), b = multiple_of(j, second);
    unsigned a_zeros = zeros_of(j, first), b_zeros = zeros_of(j, second);
    bool by_number = second->kind == OPERAND_IMMEDIATE;
    if (a.is_obscure && by_number && __builtin_popcountll((uint64_t)second->value) > 1)
        a = (Multiple){0};
    Multiple product = by_number ? times(a, (uint64_t)second->value) : (Multiple){.zeros = a_zeros + b_zeros};
    switch (inst->op) {
    case OP_mov:
    case OP_cvt:
    case OP_cvta: return a;
    case OP_neg: return times(a, UINT64_MAX);
    case OP_add: return plus(j, a, b);
    case OP_sub:
        a = plus(j, a, times(b, UINT64_MAX));
        a.is_obscure = second->kind == OPERAND_REGISTER && j->mentions[second->reg].is_multiplied;
        return a;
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

/* ---- Distances ----
 * Linear arithmetic is tried on numbers, with a random one for each value that is not linear. Addresses whose trial
 * values are near each other are then that far apart in every thread, however the compiler spelled them. */

static const PtxOperand *address_of(const PtxInst *access) { return &access->operands[access->op == OP_ld]; }

static uint32_t trial_of(const Joiner *j, const PtxOperand *operand, uint32_t unknown)
{
    switch (operand->kind) {
    case OPERAND_REGISTER: return j->trials[operand->reg];
    case OPERAND_IMMEDIATE: return (uint32_t)operand->value;
    case OPERAND_ADDRESS: return (operand->base ? trial_of(j, operand->base, unknown) : 0) + (uint32_t)operand->value;
    default: return is_shared_variable(operand) ? (uint32_t)shared_address(j, operand) : unknown;
    }
}

static uint32_t trial_result(const Joiner *j, const PtxInst *inst, uint32_t unknown)
{
    if (!is_integer_arithmetic(inst))
        return unknown;
    const PtxOperand *second = second_of(inst);
    uint32_t a = trial_of(j, &inst->operands[1], unknown), b = trial_of(j, second, unknown);
    bool by_number = second->kind == OPERAND_IMMEDIATE;
    switch (inst->op) {
    case OP_mov:
    case OP_cvt:
    case OP_cvta: return a;
    case OP_neg: return -a;
    case OP_add: return a + b;
    case OP_sub: return a - b;
    case OP_mul: return a * b;
    case OP_mad: return a * b + trial_of(j, &inst->operands[3], unknown);
    case OP_shl: return by_number && b < 32 ? a << b : unknown;
    case OP_or: return by_number && b >> zeros_of(j, &inst->operands[1]) == 0 ? a + b : unknown;
    default: return unknown;
    }
}

static uint32_t next_random(uint64_t *state)
{
    *state = *state * UINT64_C(6364136223846793005) + 1;
    return (uint32_t)(*state >> 32);
}

static void find_distances(Joiner *j)
{
    uint64_t random = 1;
    for_each (inst, &j->function->body) {
        if (inst->op == OP_ld || inst->op == OP_st)
            j->addresses[inst - j->function->body.items] = trial_of(j, address_of(inst), next_random(&random));
        const PtxOperand *destination = destination_of(inst);
        for (unsigned i = 0; destination && i < item_count(destination); i++) {
            const PtxOperand *item = item_of(destination, i);
            uint32_t unknown = next_random(&random);
            if (item->kind == OPERAND_REGISTER)
                j->trials[item->reg] = j->mentions[item->reg].writes == 1 ? trial_result(j, inst, unknown) : unknown;
        }
    }
}

static int32_t distance(const Joiner *j, const PtxInst *from, const PtxInst *to)
{
    const PtxInst *body = j->function->body.items;
    return (int32_t)(j->addresses[to - body] - j->addresses[from - body]);
}

/* ---- Groups ---- */

bool ends_run(const PtxInst *inst)
{
    PtxOp op = inst->op;
    return op == OP_bra || op == OP_brx_idx || op == OP_call || op == OP_ret || op == OP_exit || op == OP_trap ||
           inst[1].is_labelled;
}

static unsigned size_of(const PtxInst *access) { return access->vector * ptx_bits(access->type) / 8; }

/* Bytes are never joined, and halves only when they are stored. */
static bool is_joinable(const PtxInst *inst)
{
    return (inst->op == OP_ld || inst->op == OP_st) && inst->space == PTX_SHARED && !inst->guard &&
           ptx_mod(inst, GROUP_ORDER) == MOD_NONE && address_of(inst)->base &&
           size_of(inst) >= (inst->op == OP_ld ? 4 : 2);
}

/* Whether `access` cannot be joined with anything beyond `other`, which is at no known distance if it is an access. */
static bool is_obstacle(const PtxInst *other, const PtxInst *access)
{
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

/* The earliest neighbour of an access. nvcc would reach both through its register, so that one's alignment counts. */
static const PtxInst *anchor_of(const Joiner *j, const PtxInst *access)
{
    const PtxInst *anchor = access;
    for (const PtxInst *inst = access; inst > j->function->body.items && access - inst < REACH && !ends_run(--inst);)
        if (inst->op == access->op && is_joinable(inst) && llabs(distance(j, inst, access)) < 2 * WIDEST)
            anchor = inst;
    return anchor;
}

static bool try_joining(Joiner *j, const PtxInst *first, const PtxInst *anchor, unsigned width)
{
    const PtxInst *body = j->function->body.items, *members[WIDEST];
    int64_t lead = (address_of(anchor)->value + distance(j, anchor, first)) & (width - 1);
    unsigned count = 0, filled = 0;
    for (const PtxInst *inst = first; inst < first + REACH; inst++) {
        if (is_joinable(inst) && llabs(distance(j, first, inst)) < NEAR) {
            uint64_t at = (uint64_t)(lead + distance(j, first, inst));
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
    j->joinings[first - body] = (Joining){.size = (uint8_t)width, .shift = (int8_t)-lead};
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
                NEW_ARRAY(&l->arena, Multiple, registers),
                NEW_ARRAY(&l->arena, uint32_t, registers),
                NEW_ARRAY(&l->arena, uint32_t, function->body.count)};
    for_each (inst, &function->body) {
        for (unsigned i = 0; i < inst->operand_count; i++)
            note_mention(&j, &inst->operands[i], i == 0);
        if ((inst->op == OP_mul || inst->op == OP_mad) && inst->operands[1].kind == OPERAND_REGISTER)
            j.mentions[inst->operands[1].reg].is_multiplied = true;
    }
    find_alignments(&j);
    find_distances(&j);
    for_each (inst, &function->body) {
        if (inst->op == OP_ld && inst->space == PTX_GLOBAL && inst->vector == 4 && size_of(inst) == WIDEST &&
            ptx_mod(inst, GROUP_ORDER) == MOD_NONE)
            try_splitting(&j, inst);
        if (!is_joinable(inst) || j.joinings[inst - function->body.items].is_absorbed)
            continue;
        const PtxInst *anchor = anchor_of(&j, inst);
        unsigned width = 1u << zeros_of(&j, address_of(anchor)->base);
        while (width > size_of(inst) && !try_joining(&j, inst, anchor, width))
            width /= 2;
    }
    return j.joinings;
}
