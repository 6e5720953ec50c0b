/* Decides which accesses synchronise, and which carry data that something else must order.
 *
 * PTX says so for atomics. It counts every volatile access as a relaxed atomic too, but programs use `volatile` both
 * for flags and, wrongly, in place of a barrier. What becomes of the value tells the two apart. */
#include "check/instrument/pass.h"

typedef enum { DECIDES_NOTHING, DECIDES_BRANCH, DECIDES_EXIT } Influence;

static bool passes_value_on(Val user)
{
    return ir_is_pure(user) || ir_opcode(user) == LLVMPHI || LLVMIsATerminatorInst(user) || ir_is_wait(user) ||
           ir_opcode(user) == LLVMStore;
}

static bool leaves_loop_of(const Pass *p, Val branch, Val load)
{
    const CfgBlock *block = cfg_block_of(p->cfg, branch);
    const Loop *loop = cfg_block_of(p->cfg, load)->loop;
    if (!block || !loop || !loop_contains(loop, block))
        return false;
    for_each (to, &block->successors)
        if (!loop_contains(loop, *to))
            return true;
    return false;
}

/* Unoptimised code keeps its variables in local memory, where the trail ends. */
static bool is_spill(const Pass *p, Val inst)
{
    return ir_opcode(inst) == LLVMStore && map_get(&p->bounded, ir_address(p->u, inst));
}

static Influence influence_of(Pass *p, Val load)
{
    Map reached = {0};
    Influence influence = DECIDES_NOTHING;
    pass_spread(p, &reached, 1, load, passes_value_on);
    for (const MapEntry *entry = reached.entries; entry < reached.entries + reached.capacity; entry++) {
        Val inst = (Val)entry->key;
        if (inst && LLVMIsATerminatorInst(inst) && leaves_loop_of(p, inst, load))
            return DECIDES_EXIT;
        if (inst && (LLVMIsATerminatorInst(inst) || is_spill(p, inst)))
            influence = DECIDES_BRANCH;
    }
    return influence;
}

static bool is_update(Val inst) { return ir_opcode(inst) == LLVMAtomicRMW || ir_opcode(inst) == LLVMAtomicCmpXchg; }

static bool does(Val inst, LLVMAtomicRMWBinOp operation)
{
    return ir_opcode(inst) == LLVMAtomicRMW && LLVMGetAtomicRMWBinOp(inst) == operation;
}

static bool counts(Val inst)
{
    return does(inst, LLVMAtomicRMWBinOpAdd) || does(inst, LLVMAtomicRMWBinOpFAdd) ||
           does(inst, LLVMAtomicRMWBinOpUIncWrap) || does(inst, LLVMAtomicRMWBinOpUDecWrap);
}

static void find_guesses(Pass *p, Val value)
{
    if (!ir_opcode(value) || map_get(&p->guesses, value))
        return;
    map_put(&p->u->arena, &p->guesses, value, value);
    for (unsigned i = 0; (ir_is_pure(value) || ir_opcode(value) == LLVMPHI) && i < ir_operand_count(value); i++)
        find_guesses(p, ir_operand(value, i));
}

void roles_find(Pass *p)
{
    Arena *arena = &p->u->arena;
    p->invariance = guess_invariance(p->u, p->cfg);
    for_each (block, &p->cfg->blocks)
        for_each_inst (inst, (*block)->bb) {
            if (!pass_is_checked(p, inst))
                continue;
            Val address = ir_address(p->u, inst);
            if (ir_opcode(inst) == LLVMAtomicCmpXchg)
                find_guesses(p, ir_operand(inst, 1));
            if (is_update(inst) && !counts(inst)) {
                Vals *updates = map_get(&p->updated, address) ?: NEW(arena, Vals);
                array_push(arena, updates, inst);
                map_put(arena, &p->updated, address, updates);
            } else if (ir_opcode(inst) == LLVMLoad && LLVMGetVolatile(inst) && influence_of(p, inst) == DECIDES_EXIT) {
                map_put(arena, &p->polled, address, inst);
            }
        }
}

/* The first guess of a compare-and-swap, or a test that only saves an atomic: a stale value does no harm. */
static bool is_guess(Pass *p, Val load)
{
    if (map_get(&p->guesses, load))
        return true;
    const Vals *updates = map_get(&p->updated, ir_address(p->u, load));
    if (updates)
        for_each (update, updates)
            if (cfg_dominates(cfg_block_of(p->cfg, load), cfg_block_of(p->cfg, *update)))
                return influence_of(p, load) != DECIDES_NOTHING;
    return false;
}

static Strength strength_of(Pass *p, Val access)
{
    if (is_update(access) || LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic)
        return pass_site(p, access).detail & DETAIL_BLOCK_SCOPE ? STRONG_IN_BLOCK : STRONG_IN_DEVICE;
    if (ir_opcode(access) == LLVMStore)
        return LLVMGetVolatile(access) ? STRONG_VOLATILE : STRONG_NEVER;
    if (is_guess(p, access))
        return STRONG_IN_DEVICE;
    if (!LLVMGetVolatile(access))
        return STRONG_NEVER;
    if (map_get(&p->polled, ir_address(p->u, access)))
        return STRONG_IN_DEVICE;
    /* The steps of a warp's search for a maximum branch on what they read, too. */
    return influence_of(p, access) == DECIDES_NOTHING ? STRONG_VOLATILE : STRONG_UNLESS_SHARED;
}

/* A value that is never undefined was computed without reading memory. */
static Likeness likeness_of(const Pass *p, Val value)
{
    return !map_get(&p->taints, value)             ? ALIKE_IN_GRID
           : seems_invariant(p->invariance, value) ? ALIKE_IN_BLOCK
                                                   : ALIKE_NEVER;
}

Access role_of(Pass *p, Val inst)
{
    bool swaps = ir_opcode(inst) == LLVMAtomicCmpXchg;
    LLVMAtomicOrdering order = swaps ? LLVMGetCmpXchgSuccessOrdering(inst) : LLVMGetOrdering(inst);
    SiteMark site = pass_site(p, inst);
    Access access = {.word = 0};
    access.site = site.index;
    access.slot = p->accesses++;
    access.size = (uint8_t)ir_size(p->u, pass_accessed_type(inst));
    access.misalignment = (uint8_t)(LLVMGetAlignment(inst) - 1);
    access.strength = strength_of(p, inst);
    access.likeness = ir_opcode(inst) == LLVMStore ? likeness_of(p, ir_operand(inst, 0)) : ALIKE_NEVER;
    access.is_shared = ir_space(inst) == SPACE_SHARED;
    access.is_local = ir_space(inst) == SPACE_LOCAL;
    access.is_cached = ir_opcode(inst) == LLVMLoad && !ir_is_ordered(inst) && !(site.detail & DETAIL_UNCACHED);
    /* NVIDIA's own examples draw the last ticket from a counter and read on without a fence. */
    access.acquires = order == LLVMAtomicOrderingAcquire || order >= LLVMAtomicOrderingAcquireRelease || counts(inst);
    access.releases = order >= LLVMAtomicOrderingRelease;
    access.exchanges = does(inst, LLVMAtomicRMWBinOpXchg);
    access.writes = ir_opcode(inst) != LLVMLoad;
    access.is_observed = access.strength != STRONG_NEVER && LLVMGetFirstUse(inst);
    return access;
}
