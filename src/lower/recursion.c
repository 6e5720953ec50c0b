/* Recursion without the host's stack, so that a thread can wait at any depth, and an overflow is only a fault.
 *
 * The functions of a cycle are lowered once each, side by side. A call among them saves the caller's live registers
 * in local memory and jumps; a return switches on the number of the call. The stack grows upwards:
 *
 *     caller's frame | saved registers | caller's frame offset | call's number | callee's frame
 *
 * The outermost call has no such record, and is known by its frame's offset. */
#include "lower/function.h"

enum { NUMBER_AT = -4, CALLER_AT = -8, HEADER_SIZE = 8 };

typedef struct {
    Activation *activation;
    BasicBlock entry;
} Member;

/* Until the registers that are live across it are known, `leave` jumps straight to `resume`. */
typedef struct {
    const Member *callee;
    Value frame; /* The callee's: an `add` whose constant is set last. */
    Value frame_after;
    BasicBlock leave, resume;
} CallSite;

struct Cycle {
    Value frame_slot;
    ARRAY(Member) members;
    ARRAY(CallSite) sites;
};

Value cycle_frame(Lowering *l, const Cycle *cycle) { return slot_get(l, cycle->frame_slot); }

static Address below(Lowering *l, Value frame, int64_t offset)
{
    return address_add(l, (Address){SPACE_LOCAL, frame}, offset);
}

void call_within_cycle(Lowering *l, const PtxInst *call, const FunctionPlan *callee)
{
    Cycle *cycle = l->activation->cycle;
    CallSite site = {.callee = cycle->members.items, .resume = block_new(l)};
    while (site.callee->activation->plan != callee)
        site.callee++;

    site.frame = ir_add(l, stack_top(l), const32(l, HEADER_SIZE));
    check_stack(l, site.frame, const32(l, callee->component->extent + 1));
    pass_arguments(l, call, callee, site.frame);
    ir_store(l, below(l, site.frame, NUMBER_AT), const32(l, cycle->sites.count), 4);
    ir_store(l, below(l, site.frame, CALLER_AT), cycle_frame(l, cycle), 4);
    slot_set(l, cycle->frame_slot, site.frame);
    site.leave = block_current(l);

    block_enter(l, site.resume);
    site.frame_after = cycle_frame(l, cycle);
    slot_set(l, cycle->frame_slot, ir_load(l, below(l, site.frame_after, CALLER_AT), l->i32, 4));
    take_results(l, call, callee, site.frame_after);
    array_push(&l->arena, &cycle->sites, site);
}

/* ---- Liveness ---- */

typedef struct Node {
    ARRAY(struct Node *) predecessors;
    Value live;       /* The last register that was found to be live at its start. */
    Map first_access; /* By register. */
} Node;

static Node *add_node(Lowering *l, Map *nodes, BasicBlock block)
{
    Node *node = NEW(&l->arena, Node);
    map_put(&l->arena, nodes, block, node);
    for (Value inst = LLVMGetLastInstruction(block); inst; inst = LLVMGetPreviousInstruction(inst))
        if (LLVMIsALoadInst(inst) || LLVMIsAStoreInst(inst))
            map_put(&l->arena, &node->first_access, LLVMGetOperand(inst, LLVMIsAStoreInst(inst) ? 1 : 0), inst);
    return node;
}

/* The Node of each block that `first` reaches. */
static Map find_nodes(Lowering *l, BasicBlock first)
{
    Map nodes = {0};
    ARRAY(BasicBlock) blocks = {0};
    add_node(l, &nodes, first);
    array_push(&l->arena, &blocks, first);
    while (blocks.count) {
        BasicBlock block = blocks.items[--blocks.count];
        Value jump = LLVMGetBasicBlockTerminator(block);
        for (unsigned i = 0; jump && i < LLVMGetNumSuccessors(jump); i++) {
            BasicBlock next = LLVMGetSuccessor(jump, i);
            Node *node = map_get(&nodes, next);
            if (!node) {
                node = add_node(l, &nodes, next);
                array_push(&l->arena, &blocks, next);
            }
            array_push(&l->arena, &node->predecessors, map_get(&nodes, block));
        }
    }
    return nodes;
}

/* Sets `live` wherever a path leads to a read of the register, with no write on the way. */
static void mark_live(Lowering *l, const Map *nodes, Value slot)
{
    ARRAY(Node *) work = {0};
    for (LLVMUseRef use = LLVMGetFirstUse(slot); use; use = LLVMGetNextUse(use)) {
        Value access = LLVMGetUser(use);
        Node *node = map_get(nodes, LLVMGetInstructionParent(access));
        if (node && LLVMIsALoadInst(access) && map_get(&node->first_access, slot) == access) {
            node->live = slot;
            array_push(&l->arena, &work, node);
        }
    }
    while (work.count) {
        const Node *node = work.items[--work.count];
        for_each (before, &node->predecessors)
            if ((*before)->live != slot && !map_get(&(*before)->first_access, slot)) {
                (*before)->live = slot;
                array_push(&l->arena, &work, *before);
            }
    }
}

typedef ARRAY(Value) Slots;

/* Adds to `live`, which has a list for each of the cycle's calls. */
static void find_live_registers(Lowering *l, const Cycle *cycle, const Member *member, Slots live[])
{
    Map nodes = find_nodes(l, member->entry);
    for (uint32_t reg = 0; reg < slot_count(member->activation->plan->function); reg++) {
        Value slot = member->activation->registers[reg];
        if (!slot)
            continue;
        mark_live(l, &nodes, slot);
        for (uint32_t i = 0; i < cycle->sites.count; i++) {
            const Node *node = map_get(&nodes, cycle->sites.items[i].resume);
            if (node && node->live == slot)
                array_push(&l->arena, &live[i], slot);
        }
    }
}

/* ---- Joining calls and returns ---- */

static void position_before(Lowering *l, Value inst) { LLVMPositionBuilderBefore(l->builder, inst); }

static void finish_call(Lowering *l, const CallSite *site, const Slots *live)
{
    Value jump = LLVMGetBasicBlockTerminator(site->leave), after = LLVMGetNextInstruction(site->frame_after);
    uint32_t size = HEADER_SIZE;
    for_each (slot, live) {
        Type type = LLVMGetAllocatedType(*slot), saved = type_bits(type) == 64 ? l->i64 : l->i32;
        unsigned bytes = type_bits(saved) / 8;
        size = (uint32_t)round_up(size + bytes, bytes);
        position_before(l, jump);
        ir_store(l, below(l, site->frame, -(int64_t)size), ir_resize(l, slot_get(l, *slot), saved, false), bytes);
        position_before(l, after);
        Value restored = ir_load(l, below(l, site->frame_after, -(int64_t)size), saved, bytes);
        slot_set(l, *slot, ir_resize(l, restored, type, false));
    }
    LLVMSetOperand(site->frame, 1, const32(l, round_up(size, l->plan->frame_align)));
    LLVMSetSuccessor(jump, 0, site->callee->entry);
}

static void finish_returns(Lowering *l, const Cycle *cycle, const Member *member, BasicBlock done)
{
    const Activation *activation = member->activation;
    LLVMPositionBuilderAtEnd(l->builder, activation->exit);
    Value frame = cycle_frame(l, cycle);
    if (activation->frame) {
        BasicBlock inner = block_new(l);
        LLVMBuildCondBr(l->builder, ir_compare(l, LLVMIntEQ, frame, activation->frame), done, inner);
        block_enter(l, inner);
    }

    Value number = ir_load(l, below(l, frame, NUMBER_AT), l->i32, 4);
    BasicBlock corrupt = block_new(l);
    Value choice = LLVMBuildSwitch(l->builder, number, corrupt, 0);
    for (uint32_t i = 0; i < cycle->sites.count; i++)
        if (cycle->sites.items[i].callee == member)
            LLVMAddCase(choice, const32(l, i), cycle->sites.items[i].resume);
    block_enter(l, corrupt);
    ir_fault(l, FAULT_BAD_CALL);
}

void lower_cycle(Lowering *l, Activation *first)
{
    Cycle *cycle = NEW(&l->arena, Cycle);
    cycle->frame_slot = slot_new(l, l->i32);
    slot_set(l, cycle->frame_slot, first->frame);
    array_push(&l->arena, &cycle->members, (Member){first, block_new(l)});
    for_each (plan, &first->plan->component->members)
        if (*plan != first->plan)
            array_push(&l->arena, &cycle->members, (Member){activation_new(l, *plan), block_new(l)});

    for_each (member, &cycle->members) {
        member->activation->cycle = cycle;
        member->activation->exit = block_new(l);
        block_enter(l, member->entry);
        lower_body(l, member->activation);
        LLVMMoveBasicBlockAfter(member->activation->exit, block_current(l));
    }

    Slots *live = NEW_ARRAY(&l->arena, Slots, cycle->sites.count);
    for_each (member, &cycle->members)
        find_live_registers(l, cycle, member, live);
    for (uint32_t i = 0; i < cycle->sites.count; i++)
        finish_call(l, &cycle->sites.items[i], &live[i]);

    BasicBlock done = block_new(l);
    for_each (member, &cycle->members)
        finish_returns(l, cycle, member, done);
    block_enter(l, done);
}
