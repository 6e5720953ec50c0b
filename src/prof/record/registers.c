/* PTX has no register allocation, so this counts the values that are live at once. A value is taken to live from its
 * first mention to its last, and through any loop that it enters. */
#include "prof/record/record.h"
#include "ptx/ptx.h"

#include <stdlib.h>

enum { RESERVED = 6, FEWEST = 16, MOST = 255, REGISTER_FILE = 64 << 10 };

typedef struct {
    uint32_t first, last; /* Instructions, counted from 1. */
    bool is_constant;     /* It is a parameter or a number, which an instruction can name as it is. */
} Life;

static void mention(Life *lives, const PtxOperand *operand, uint32_t at)
{
    if (operand->kind == OPERAND_REGISTER) {
        Life *life = &lives[operand->reg];
        life->first = life->first ?: at;
        life->last = at;
    } else if (operand->kind == OPERAND_ADDRESS && operand->base) {
        mention(lives, operand->base, at);
    } else if (operand->kind == OPERAND_VECTOR || operand->kind == OPERAND_IMAGE) {
        for (uint32_t i = 0; i < operand->count; i++)
            mention(lives, &operand->items[i], at);
    }
}

static void note_constant(Life *lives, const PtxInst *inst)
{
    if (inst->operand_count < 2 || inst->operands[0].kind != OPERAND_REGISTER)
        return;
    const PtxOperand *from = &inst->operands[1];
    Life *life = &lives[inst->operands[0].reg];
    bool copies = (inst->op == OP_mov || inst->op == OP_cvta) &&
                  (from->kind == OPERAND_REGISTER ? lives[from->reg].is_constant : from->kind == OPERAND_SYMBOL);
    life->is_constant = !life->first && (copies || inst->space == PTX_PARAM);
}

static void find_lives(const PtxFunction *kernel, Life *lives)
{
    for (uint32_t at = 1; at <= kernel->body.count; at++) {
        const PtxInst *inst = &kernel->body.items[at - 1];
        note_constant(lives, inst);
        for (unsigned i = 0; i < inst->operand_count; i++)
            mention(lives, &inst->operands[i], at);
        uint32_t head = inst->op == OP_bra ? inst->operands[0].target + 1 : UINT32_MAX;
        for (uint32_t reg = 0; head <= at && reg < kernel->registers.count; reg++)
            if (lives[reg].first < head && lives[reg].last >= head)
                lives[reg].last = at;
    }
}

static uint32_t most_live(const PtxFunction *kernel, const Life *lives, int32_t *changes)
{
    for (uint32_t reg = 0; reg < kernel->registers.count; reg++) {
        unsigned bits = ptx_bits(kernel->registers.items[reg].type);
        int32_t words = lives[reg].is_constant || bits == 1 ? 0 : (int32_t)divide_up(bits, 32);
        changes[lives[reg].first] += words;
        changes[lives[reg].last] -= words;
    }
    int32_t live = 0, most = 0;
    for (uint32_t at = 0; at <= kernel->body.count; at++) {
        live += changes[at];
        most = MAX(most, live);
    }
    return (uint32_t)most;
}

/* What the kernel's launch bounds leave to a thread. */
static uint32_t allowed(const PtxFunction *kernel)
{
    const uint32_t *bound = kernel->required_threads[0] ? kernel->required_threads : kernel->max_threads;
    uint64_t threads = (uint64_t)bound[0] * bound[1] * bound[2] * MAX(kernel->min_blocks, 1);
    return (uint32_t)MIN(kernel->max_registers ?: MOST, threads ? MIN(REGISTER_FILE / threads, MOST) : MOST);
}

uint32_t guess_registers(const PtxFunction *kernel)
{
    Life *lives = calloc(kernel->registers.count + 1, sizeof *lives);
    int32_t *changes = calloc(kernel->body.count + 1, sizeof *changes);
    uint32_t registers = FEWEST;
    if (lives && changes) {
        find_lives(kernel, lives);
        registers = most_live(kernel, lives, changes) + RESERVED;
    }
    free(lives);
    free(changes);
    return MAX(MIN(registers, allowed(kernel)), FEWEST);
}
