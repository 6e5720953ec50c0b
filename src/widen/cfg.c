/* Dominators follow Cooper, Harvey and Kennedy, "A Simple, Fast Dominance Algorithm". A cycle with several entries is
 * not a loop here; LLVM's fix-irreducible leaves none. */
#include "widen/cfg.h"

static CfgBlock *discover(Unit *u, Cfg *cfg, Bb bb)
{
    CfgBlock *block = cfg_block(cfg, bb);
    if (block)
        return block;
    block = NEW(&u->arena, CfgBlock);
    block->bb = bb;
    map_put(&u->arena, &cfg->by_bb, bb, block);
    array_push(&u->arena, &cfg->blocks, block);
    return block;
}

/* Numbers the blocks downwards in postorder. A loop's exits are numbered first, so that they come after all of it. */
static void number(Cfg *cfg, CfgBlock *block, uint32_t *next)
{
    if (!cfg_visit(cfg, block))
        return;
    if (block->loop && block->loop->header == block)
        for_each (exit, &block->loop->exits)
            number(cfg, *exit, next);
    for (uint32_t i = block->successors.count; i--;)
        number(cfg, block->successors.items[i], next);
    block->order = --*next;
    cfg->blocks.items[block->order] = block;
}

static void sort(Cfg *cfg)
{
    uint32_t next = cfg->blocks.count;
    cfg_start_walk(cfg);
    number(cfg, cfg->blocks.items[0], &next);
}

static CfgBlock *common_dominator(CfgBlock *a, CfgBlock *b)
{
    while (a != b)
        if (a->order > b->order)
            a = a->dominator;
        else
            b = b->dominator;
    return a;
}

static void find_dominators(Cfg *cfg)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (uint32_t i = 1; i < cfg->blocks.count; i++) {
            CfgBlock *block = cfg->blocks.items[i], *dominator = NULL;
            for_each (from, &block->predecessors)
                if ((*from)->dominator || (*from)->order == 0)
                    dominator = dominator ? common_dominator(dominator, *from) : *from;
            changed |= block->dominator != dominator;
            block->dominator = dominator;
        }
    }
}

static void add_to_loop(Unit *u, Cfg *cfg, Loop *loop, CfgBlock *block)
{
    if (!cfg_visit(cfg, block))
        return;
    array_push(&u->arena, &loop->blocks, block);
    Loop **outermost = &block->loop;
    while (*outermost && *outermost != loop)
        outermost = &(*outermost)->parent;
    loop->has_inner_loop |= block->loop != NULL;
    *outermost = loop;
}

static void find_exits(Unit *u, Cfg *cfg, Loop *loop)
{
    for_each (block, &loop->blocks)
        for_each (to, &(*block)->successors)
            if (cfg_visit(cfg, *to))
                array_push(&u->arena, &loop->exits, *to);
}

static void find_loop(Unit *u, Cfg *cfg, CfgBlock *header)
{
    CfgBlocks latches = {0};
    for_each (from, &header->predecessors)
        if (cfg_dominates(header, *from))
            array_push(&u->arena, &latches, *from);
    if (!latches.count)
        return;

    Loop *loop = NEW(&u->arena, Loop);
    *loop = (Loop){.header = header, .latches = latches};
    array_push(&u->arena, &cfg->loops, loop);
    cfg_start_walk(cfg);
    add_to_loop(u, cfg, loop, header);
    for_each (latch, &latches)
        add_to_loop(u, cfg, loop, *latch);
    for (uint32_t i = 1; i < loop->blocks.count; i++) {
        const CfgBlock *block = loop->blocks.items[i];
        for_each (from, &block->predecessors)
            add_to_loop(u, cfg, loop, *from);
    }
    find_exits(u, cfg, loop);
}

Cfg *cfg_build(Unit *u, Val function)
{
    Cfg *cfg = NEW(&u->arena, Cfg);
    discover(u, cfg, LLVMGetEntryBasicBlock(function));
    for (uint32_t i = 0; i < cfg->blocks.count; i++) {
        CfgBlock *block = cfg->blocks.items[i];
        Val terminator = LLVMGetBasicBlockTerminator(block->bb);
        for (unsigned s = 0; s < LLVMGetNumSuccessors(terminator); s++) {
            CfgBlock *to = discover(u, cfg, LLVMGetSuccessor(terminator, s));
            array_push(&u->arena, &block->successors, to);
            array_push(&u->arena, &to->predecessors, block);
        }
    }
    sort(cfg);
    find_dominators(cfg);
    for (uint32_t i = cfg->blocks.count; i--;)
        find_loop(u, cfg, cfg->blocks.items[i]);
    sort(cfg);
    return cfg;
}

bool cfg_dominates(const CfgBlock *a, const CfgBlock *b)
{
    while (b->order > a->order)
        b = b->dominator;
    return a == b;
}

bool loop_contains(const Loop *loop, const CfgBlock *block)
{
    const Loop *inner = block->loop;
    while (inner && inner != loop)
        inner = inner->parent;
    return inner == loop;
}

bool loop_defines(const Cfg *cfg, const Loop *loop, Val value)
{
    return ir_opcode(value) && loop_contains(loop, cfg_block_of(cfg, value));
}

CfgBlock *loop_preheader(const Loop *loop)
{
    if (loop->header->predecessors.count != loop->latches.count + 1)
        return NULL;
    return loop->header->dominator;
}
