/* Atomics. Those of a gang on one address are combined first, so that the memory is updated once; and where no thread
 * could tell, so are those of the whole block. */
#include "widen/gang.h"

enum { NO_ADDRESS = -1, MOST_UPDATES = 16 };

/* The operand that changes nothing; NULL if the operation cannot be combined. */
static Val identity_of(const Gang *g, Val atomic)
{
    Ty type = LLVMTypeOf(atomic);
    unsigned bits = ir_bits(type);
    switch ((int)LLVMGetAtomicRMWBinOp(atomic)) {
    case LLVMAtomicRMWBinOpAdd:
    case LLVMAtomicRMWBinOpOr:
    case LLVMAtomicRMWBinOpXor:
    case LLVMAtomicRMWBinOpUMax: return LLVMConstNull(type);
    case LLVMAtomicRMWBinOpAnd:
    case LLVMAtomicRMWBinOpUMin: return LLVMConstAllOnes(type);
    case LLVMAtomicRMWBinOpMin: return ir_int(type, (int64_t)low_bits(bits - 1));
    case LLVMAtomicRMWBinOpMax: return ir_int(type, (int64_t)~low_bits(bits - 1));
    case LLVMAtomicRMWBinOpFAdd:
        /* The lanes' results would not add up to what is stored, as the sums round differently. */
        return (type == g->u->f32 || type == g->u->f64) && !LLVMGetFirstUse(atomic) ? LLVMConstReal(type, -0.0) : NULL;
    default: return NULL;
    }
}

static Val combine_chunks(Gang *g, Val atomic, Vec operands)
{
    Val total = operands[0];
    for (unsigned c = 1; c < g->chunks; c++)
        total = arithmetic_update(g->u, atomic, total, operands[c]);
    return total;
}

/* Applies a chunk of operands, and returns what the memory held. */
static Val apply(Gang *g, Val atomic, Val address, Val total)
{
    Unit *u = g->u;
    for (unsigned half = g->lanes / 2; half; half /= 2)
        total = arithmetic_update(u, atomic, vector_slice(u, total, 0, half), vector_slice(u, total, half, half));
    return lanes_copy(g, atomic, (Val[]){address, LLVMBuildExtractElement(u->b, total, ir_int(u->i32, 0), "")});
}

/* What each lane would have found, had they gone in order. */
static Vec spread_results(Gang *g, Val atomic, Vec operands, Val first)
{
    Unit *u = g->u;
    Ty type = LLVMTypeOf(atomic);
    Val array = lanes_spill(g, operands), running = ir_variable(u, type);
    ir_store(u, first, running);
    LaneLoop loop = lanes_begin(g);
    Val found = ir_read(u, running);
    ir_store(u, arithmetic_update(u, atomic, found, lanes_get(g, array, type, loop.lane)), running);
    lanes_put(g, array, loop.lane, found);
    lanes_end(g, loop);
    return lanes_reload(g, array, type);
}

/* ---- Until the end of the phase ---- */

static bool is_global(Val access) { return ir_space(access) == SPACE_GLOBAL || ir_space(access) == SPACE_GENERIC; }

static bool is_blind_update(Val inst)
{
    return ir_opcode(inst) == LLVMAtomicRMW && !LLVMGetFirstUse(inst) &&
           LLVMGetOrdering(inst) == LLVMAtomicOrderingMonotonic;
}

/* Whether threads may use the instruction to learn what others have done to global memory, or to tell them. */
static bool communicates(Val inst)
{
    if (ir_pointer(inst))
        return ir_is_ordered(inst) && (is_global(inst) ? !is_blind_update(inst) : LLVMGetFirstUse(inst) != NULL);
    if (ir_opcode(inst) == LLVMCall && ir_marker(inst) == MARKER_NONE)
        return !ir_is_pure(inst);
    return ir_opcode(inst) == LLVMFence || ir_is_wait(inst);
}

static bool commute(const Unit *u, const Cfg *cfg, Val a, Val b)
{
    if (LLVMGetAtomicRMWBinOp(a) == LLVMGetAtomicRMWBinOp(b) && LLVMTypeOf(a) == LLVMTypeOf(b))
        return true;
    int64_t at_a = 0, at_b = 0;
    Val base = ir_strip_offset(ir_address(u, a), &at_a);
    bool moves = ir_opcode(base) && cfg_block_of(cfg, base)->loop;
    return !moves && base == ir_strip_offset(ir_address(u, b), &at_b) &&
           (at_a + ir_size(u, LLVMTypeOf(a)) <= at_b || at_b + ir_size(u, LLVMTypeOf(b)) <= at_a);
}

static bool may_postpone(const Gang *g, Val atomic, const Vals *updates)
{
    if (!identity_of(g, atomic) || gang_shape(g, ir_address(g->u, atomic)).level != LEVEL_BLOCK)
        return false;
    for_each (other, updates)
        if (!commute(g->u, g->region->flow->cfg, atomic, *other))
            return false;
    return true;
}

static void clear(Gang *g, const Postponed *p)
{
    ir_store(g->u, ir_int(g->u->i64, NO_ADDRESS), p->address);
    ir_store(g->u, gang_splat(g, identity_of(g, p->atomic))[0], p->total);
}

void atomics_begin_phase(Gang *g)
{
    Unit *u = g->u;
    Vals updates = {0};
    g->postponed.count = 0;
    for_each (block, &g->region->flow->cfg->blocks)
        for_each_inst (inst, (*block)->bb) {
            if (communicates(inst))
                return;
            if (is_blind_update(inst) && is_global(inst))
                array_push(&u->arena, &updates, inst);
        }
    if (g->width == 1 || updates.count > MOST_UPDATES)
        return;
    for_each (atomic, &updates)
        if (may_postpone(g, *atomic, &updates)) {
            Postponed p = {*atomic, ir_variable(u, u->i64), ir_variable(u, gang_chunk(g, LLVMTypeOf(*atomic)))};
            array_push(&u->arena, &g->postponed, p);
            clear(g, &p);
        }
}

static void catch_up_if(Gang *g, const Postponed *p, Val condition)
{
    Bb after = ir_begin_if(g->u, condition, ODDS_UNKNOWN);
    apply(g, p->atomic, ir_read(g->u, p->address), ir_read(g->u, p->total));
    clear(g, p);
    ir_end_if(g->u, after);
}

static Val is_pending(Gang *g, const Postponed *p)
{
    return ir_compare_int(g->u, LLVMIntNE, ir_read(g->u, p->address), NO_ADDRESS);
}

void atomics_end_phase(Gang *g)
{
    for_each (p, &g->postponed)
        catch_up_if(g, p, is_pending(g, p));
}

/* The block agrees on the address, but in a loop it may move. A thread may look for its own update with a plain load;
 * but not if another lane has one too, as that would be a race. */
static void postpone(Gang *g, const Postponed *p, Val address, Val total)
{
    Unit *u = g->u;
    if (cfg_block_of(g->region->flow->cfg, p->atomic)->loop)
        catch_up_if(g, p, gang_both(g, is_pending(g, p), ir_compare(u, LLVMIntNE, ir_read(u, p->address), address)));
    ir_store(u, address, p->address);
    ir_store(u, arithmetic_update(u, p->atomic, ir_read(u, p->total), total), p->total);
    if (g->mask) {
        Val active = ir_intrinsic(u, "ctpop", TYS(g->bits), VALS(mask_bits(g, g->mask)));
        catch_up_if(g, p, ir_compare_int(u, LLVMIntEQ, active, 1));
    }
}

/* ---- Any atomic ---- */

void emit_atomic(Gang *g, Val atomic)
{
    Val address = ir_address(g->u, atomic);
    Val identity = ir_opcode(atomic) == LLVMAtomicRMW && g->width > 1 ? identity_of(g, atomic) : NULL;
    if (!identity || !gang_is_uniform(g, address)) {
        lanes_run(g, atomic);
        return;
    }
    Vec operands = mask_blend(g, g->mask, gang_vector(g, ir_operand(atomic, 1)), gang_splat(g, identity));
    Val total = combine_chunks(g, atomic, operands);
    for_each (p, &g->postponed)
        if (p->atomic == atomic) {
            postpone(g, p, gang_lane(g, address, 0), total);
            return;
        }
    Val first = apply(g, atomic, gang_lane(g, address, 0), total);
    if (LLVMGetFirstUse(atomic))
        gang_define(g, atomic)->chunks = spread_results(g, atomic, operands, first);
}
