/* A GPU hides the latency of memory behind its other warps, so kernels walk memory in ways that a CPU's prefetchers do
 * not follow: a grid-stride loop jumps a megabyte in each turn, and a block of a 2D grid touches one line in each of
 * many rows. Where the address is a linear function of a loop's counter, or else of blockIdx.x, its slope says what
 * will be wanted soon. */
#include "widen/passes.h"

#include <stdlib.h>

enum {
    LINE = 64,
    TURNS_AHEAD = 4,    /* In a loop: this many turns, or with a small step, */
    BYTES_AHEAD = 1024, /* this far. */
    BLOCKS_AHEAD = 2,
    BYTES_AHEAD_OF_BLOCK = 256,
};

typedef struct {
    Unit *u;
    const Cfg *cfg;
    const Loop *loop; /* NULL for the slope from block to block. */
    bool failed;
    Map slopes;
} Slope;

static bool is_block_x(Val value) { return ir_block_field_loaded(value) == offsetof(Block, ctaid); }

static Val widened(const Slope *s, Val value) { return LLVMBuildIntCast2(s->u->b, value, s->u->i64, true, ""); }

static bool is_steady(const Slope *s, Val value)
{
    return s->loop ? !loop_defines(s->cfg, s->loop, value)
                   : !ir_opcode(value) || (ir_is_fixed(value) && !is_block_x(value));
}

static Val step_of(Slope *s, Val phi)
{
    Val step = ir_int(s->u->i64, 0), next = ir_incoming(phi, s->loop->latches.items[0]->bb);
    while (next != phi) {
        unsigned term = ir_opcode(next) == LLVMAdd && is_steady(s, ir_operand(next, 1));
        if (ir_opcode(next) != LLVMAdd || !is_steady(s, ir_operand(next, term)))
            return NULL;
        step = ir_binary(s->u, LLVMAdd, step, widened(s, ir_operand(next, term)));
        next = ir_operand(next, !term);
    }
    return step;
}

static Val slope_of(Slope *s, Val value);

/* NULL if it is not linear. */
static Val derive(Slope *s, Val value)
{
    Unit *u = s->u;
    LLVMOpcode op = ir_opcode(value);
    if (s->loop ? is_steady(s, value) : !op || (!ir_is_pure(value) && !is_block_x(value)) || op == LLVMCall)
        return ir_int(u->i64, 0);
    if (op == LLVMPHI)
        return ir_block_of(value) == s->loop->header->bb ? step_of(s, value) : NULL;
    if (op == LLVMLoad)
        return s->loop ? NULL : ir_int(u->i64, 1);
    if (op == LLVMSExt || op == LLVMZExt || op == LLVMTrunc)
        return slope_of(s, ir_operand(value, 0));
    if (!LLVMIsABinaryOperator(value))
        return NULL;

    Val a = slope_of(s, ir_operand(value, 0)), b = slope_of(s, ir_operand(value, 1));
    if (!a || !b)
        return NULL;
    if (op == LLVMAdd || op == LLVMSub)
        return ir_binary(u, op, a, b);
    if (LLVMIsNull(a) && LLVMIsNull(b))
        return a;
    if ((op == LLVMMul || op == LLVMShl) && is_steady(s, ir_operand(value, 1)))
        return ir_binary(u, op, a, widened(s, ir_operand(value, 1)));
    return op == LLVMMul && is_steady(s, ir_operand(value, 0)) ? ir_binary(u, op, b, widened(s, ir_operand(value, 0)))
                                                               : NULL;
}

static Val slope_of(Slope *s, Val value)
{
    Val slope = map_get(&s->slopes, value);
    if (!slope) {
        slope = derive(s, value);
        map_put(&s->u->arena, &s->slopes, value, slope ? slope : value);
    }
    return slope == value ? NULL : slope;
}

/* How far ahead of the access to prefetch; NULL if that is not known. */
static Val distance(Unit *u, const Cfg *cfg, const CfgBlock *block, Val access)
{
    for (const Loop *loop = block->loop;; loop = loop->parent) {
        if (loop && (!loop_preheader(loop) || loop->latches.count != 1))
            return NULL;
        ir_before(u, loop ? LLVMGetBasicBlockTerminator(loop_preheader(loop)->bb) : access);
        Val slope = slope_of(&(Slope){.u = u, .cfg = cfg, .loop = loop}, ir_address(u, access));
        int64_t bytes = BYTES_AHEAD;
        if (!slope || (ir_constant(slope, &bytes) && !bytes && !loop))
            return NULL;
        if (bytes)
            return ir_binary_int(u, LLVMMul, slope,
                                 loop ? MAX(TURNS_AHEAD, BYTES_AHEAD / llabs(bytes))
                                      : MAX(BLOCKS_AHEAD, BYTES_AHEAD_OF_BLOCK / llabs(bytes)));
    }
}

static bool is_covered(Unit *u, const Vals *covered, Val access)
{
    int64_t offset = 0;
    Val root = ir_strip_offset(ir_address(u, access), &offset);
    for_each (other, covered) {
        int64_t its = 0;
        if (ir_strip_offset(ir_address(u, *other), &its) == root && (uint64_t)its - (uint64_t)offset + LINE < 2 * LINE)
            return true;
    }
    return false;
}

void add_prefetches(Unit *u, Val kernel)
{
    const Cfg *cfg = cfg_build(u, kernel);
    for_each (block, &cfg->blocks) {
        Vals covered = {0};
        for_each_inst (inst, (*block)->bb) {
            if (ir_opcode(inst) != LLVMLoad && ir_opcode(inst) != LLVMStore)
                continue;
            Space space = ir_space(inst);
            if ((space != SPACE_GLOBAL && space != SPACE_READ_ONLY && space != SPACE_GENERIC) || ir_is_ordered(inst) ||
                LLVMTypeOf(ir_address(u, inst)) != u->i64 || is_covered(u, &covered, inst))
                continue;
            Val ahead = distance(u, cfg, *block, inst);
            if (ahead) {
                array_push(&u->arena, &covered, inst);
                ir_before(u, inst);
                ir_mark(u, MARKER_PREFETCH, VALS(ir_address(u, inst), ahead));
            }
        }
    }
}
