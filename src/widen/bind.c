#include "widen/bind.h"

#include "abi/probes.h"
#include "abi/services.h"

#include <string.h>

enum { SMALL_OFFSET = 1 << 24 };

Val bind_aliasing(Unit *u, Val access, Space space)
{
    static const char *const classes[] = {
        [SPACE_GLOBAL] = "global", [SPACE_SHARED] = "shared", [SPACE_FRAME] = "frame", [SPACE_READ_ONLY] = "read-only"};
    if ((space == SPACE_CONSTANT || space == SPACE_READ_ONLY) && ir_opcode(access) == LLVMLoad)
        LLVMSetMetadata(access, llvm_metadata_kind(u->context, "invariant.load"),
                        LLVMMDNodeInContext(u->context, NULL, 0));
    if (!classes[space])
        return access;
    Val zero = ir_int(u->i64, 0),
        root = LLVMMDNodeInContext(u->context, VALS(LLVMMDStringInContext(u->context, "space", 5)));
    Val name = LLVMMDStringInContext(u->context, classes[space], (unsigned)strlen(classes[space]));
    Val class = LLVMMDNodeInContext(u->context, VALS(name, root, zero));
    LLVMSetMetadata(access, llvm_metadata_kind(u->context, "tbaa"),
                    LLVMMDNodeInContext(u->context, VALS(class, class, zero)));
    return access;
}

static Val field(Unit *u, Ty type, Val record, size_t offset)
{
    return bind_aliasing(u, ir_load(u, type, ir_offset(u, record, (int64_t)offset)), SPACE_CONSTANT);
}

Place bind_place(Unit *u, bool is_thread)
{
    Val parameter = LLVMGetParam(LLVMGetBasicBlockParent(LLVMGetInsertBlock(u->b)), 0);
    Val block = is_thread ? field(u, u->ptr, parameter, offsetof(Thread, block)) : parameter;
    return (Place){block, is_thread ? parameter : NULL, field(u, u->ptr, block, offsetof(Block, shared))};
}

Val bind_pointer(Unit *u, const Place *place, Space space, Val address)
{
    int64_t offset = 0;
    Val root = ir_strip_offset(address, &offset);
    if (space != SPACE_SHARED)
        return ir_offset(u, ir_from_integer(u, root, u->ptr), offset);

    /* A valid shared offset is small, so adding a small constant to reach it cannot have wrapped. */
    if (offset < -SMALL_OFFSET || offset > SMALL_OFFSET)
        root = address, offset = 0;
    return ir_offset(u, ir_index(u, u->i8, place->shared, ir_to_integer(u, root, u->i32)), offset);
}

Val bind_call_service(Unit *u, const Place *place, size_t offset, Ty result, Val *arguments, size_t count)
{
    Val services = field(u, u->ptr, place->block, offsetof(Block, services));
    return ir_call_pointer(u, result, field(u, u->ptr, services, offset), arguments, count);
}

static Val frame_pointer(Unit *u, const Place *place, size_t offset, Ty type)
{
    Val lane = ir_binary_int(u, LLVMAnd, field(u, u->i32, place->thread, offsetof(Thread, position)), WARP_SIZE - 1);
    Val frames = field(u, u->ptr, place->thread, offsetof(Thread, frames));
    return ir_offset(u, ir_index(u, type, frames, lane), (int64_t)offset);
}

static void fault(Unit *u, const Place *place, Val kind, Val address)
{
    Val thread = place->thread ? place->thread : LLVMConstNull(u->ptr);
    Val call =
        bind_call_service(u, place, offsetof(Services, fault), u->none, VALS(place->block, thread, kind, address));
    LLVMAddCallSiteAttribute(call, LLVMAttributeFunctionIndex, llvm_attribute(u->context, "noreturn", 0));
}

static void test_aligned(Unit *u, const Place *place, Val marker)
{
    Bb rest = ir_split_after(u, marker);
    Val bits = ir_binary(u, LLVMAnd, ir_operand(marker, 0), ir_operand(marker, 1));
    Bb bad = ir_new_block(u);
    ir_branch(u, ir_compare_int(u, LLVMIntNE, bits, 0), bad, rest, ODDS_UNLIKELY);
    ir_at_end(u, bad);
    fault(u, place, ir_int(u->i32, FAULT_MISALIGNED), ir_operand(marker, 2));
    LLVMBuildUnreachable(u->b);
}

static void record_wait(Unit *u, const Place *place, Val suspend)
{
    for (unsigned i = 0; i < LLVMGetNumArgOperands(suspend); i++)
        if (!LLVMIsUndef(ir_operand(suspend, i)))
            ir_store(u, ir_operand(suspend, i), frame_pointer(u, place, i * sizeof(uint32_t[WARP_SIZE]), u->i32));
}

static void count_thread(Unit *u, const Place *place, Val marker, Val takes_part)
{
    Bb rest = ir_split_after(u, marker), counts = ir_new_block(u);
    ir_branch(u, takes_part, counts, rest, ODDS_UNKNOWN);
    ir_at_end(u, counts);
    Val probes = field(u, u->ptr, place->block, offsetof(Block, tool));
    ir_call_pointer(u, u->none, field(u, u->ptr, probes, offsetof(Probes, count_thread)),
                    VALS(probes, place->thread, ir_operand(marker, 0), ir_resize(u, ir_operand(marker, 1), u->i64)));
    LLVMBuildBr(u->b, rest);
}

static Val bind_marker(Unit *u, const Place *place, Val call, int marker)
{
    size_t dimension =
        marker == MARKER_TID || marker == MARKER_NTID ? LLVMConstIntGetZExtValue(ir_operand(call, 0)) : 0;
    switch (marker) {
    case MARKER_BLOCK: return ir_to_integer(u, place->block, u->i64);
    case MARKER_TID: return field(u, u->i32, place->thread, offsetof(Thread, tid) + 4 * dimension);
    case MARKER_NTID: return field(u, u->i32, place->block, offsetof(Block, ntid) + 4 * dimension);
    case MARKER_INDEX: return field(u, u->i32, place->thread, offsetof(Thread, index));
    case MARKER_POSITION: return field(u, u->i32, place->thread, offsetof(Thread, position));
    case MARKER_FRAMES: return field(u, u->i64, place->thread, offsetof(Thread, frames));
    case MARKER_RESULT: return ir_load(u, u->i32, frame_pointer(u, place, offsetof(WarpFrames, result), u->i32));
    case MARKER_RCP:
    case MARKER_RSQRT: return arithmetic_marker(u, call, (Val[]){ir_operand(call, 0)});
    case MARKER_FMA:
        return arithmetic_marker(u, call, (Val[]){ir_operand(call, 0), ir_operand(call, 1), ir_operand(call, 2)});
    case MARKER_CLOCK: return bind_call_service(u, place, offsetof(Services, nanoseconds), u->i64, NULL, 0);
    case MARKER_FAULT: fault(u, place, ir_operand(call, 0), ir_operand(call, 1)); return NULL;
    case MARKER_ALIGNED: test_aligned(u, place, call); return NULL;
    case MARKER_COUNT_RUN: count_thread(u, place, call, ir_int(u->i1, true)); return NULL;
    case MARKER_COUNT_REQUEST: count_thread(u, place, call, ir_operand(call, 2)); return NULL;
    case MARKER_PREFETCH: return NULL;
    case MARKER_SUSPEND: record_wait(u, place, call); return NULL;
    default: UNREACHABLE();
    }
}

/* A block stays on one core, and its threads take turns only at wait points, so shared memory needs no atomics. */
static void bind_shared_atomic(Unit *u, Val atomic, Val pointer)
{
    Val operand = ir_operand(atomic, 1), old = bind_aliasing(u, ir_load(u, LLVMTypeOf(operand), pointer), SPACE_SHARED);
    Val result = old, updated;
    if (ir_opcode(atomic) == LLVMAtomicRMW) {
        updated = arithmetic_update(u, atomic, old, operand);
    } else {
        Val equal = ir_compare(u, LLVMIntEQ, old, operand);
        updated = ir_select(u, equal, ir_operand(atomic, 2), old);
        result = LLVMBuildInsertValue(u->b, LLVMGetPoison(LLVMTypeOf(atomic)), old, 0, "");
        result = LLVMBuildInsertValue(u->b, result, equal, 1, "");
    }
    bind_aliasing(u, ir_store(u, updated, pointer), SPACE_SHARED);
    ir_replace(atomic, result);
}

static void bind_flushing_atomic(Unit *u, Val atomic, Val pointer)
{
    Ty type = LLVMTypeOf(atomic), integer = LLVMIntTypeInContext(u->context, 8 * ir_size(u, type));
    Val first = ir_load(u, integer, pointer);
    LLVMSetOrdering(first, LLVMAtomicOrderingMonotonic);
    Bb before = ir_block_of(atomic), rest = ir_split_after(u, atomic), retry = ir_new_block(u);
    ir_jump_into(u, retry);
    Val seen = LLVMBuildPhi(u->b, integer, ""), old = ir_bitcast(u, seen, type);
    Val updated = ir_bitcast(u, arithmetic_update(u, atomic, old, ir_operand(atomic, 1)), integer);
    Val swap = LLVMBuildAtomicCmpXchg(u->b, pointer, seen, updated, LLVMGetOrdering(atomic),
                                      LLVMAtomicOrderingMonotonic, false);
    ir_add_incoming(seen, first, before);
    ir_add_incoming(seen, LLVMBuildExtractValue(u->b, swap, 0, ""), retry);
    ir_branch(u, LLVMBuildExtractValue(u->b, swap, 1, ""), rest, retry, ODDS_LIKELY);
    ir_replace(atomic, old);
}

static void bind_access(Unit *u, const Place *place, Val access)
{
    Space space = ir_space(access);
    LLVMOpcode op = ir_opcode(access);
    Val address = ir_address(u, access), pointer;
    if (space == SPACE_FRAME)
        pointer = frame_pointer(u, place, LLVMConstIntGetZExtValue(address) * WARP_SIZE,
                                LLVMTypeOf(op == LLVMLoad ? access : ir_operand(access, 0)));
    else
        pointer = bind_pointer(u, place, space,
                               LLVMTypeOf(address) == LLVMTypeOf(ir_pointer(access)) ? ir_to_integer(u, address, u->i64)
                                                                                     : address);

    bool atomic = op == LLVMAtomicRMW || op == LLVMAtomicCmpXchg;
    if (atomic && space == SPACE_SHARED) {
        bind_shared_atomic(u, access, pointer);
    } else if (atomic && arithmetic_flushes(u, access)) {
        bind_flushing_atomic(u, access, pointer);
    } else {
        if (space == SPACE_SHARED) {
            LLVMSetVolatile(access, false);
            LLVMSetOrdering(access, LLVMAtomicOrderingNotAtomic);
            LLVMSetAtomicSingleThread(access, false);
        }
        LLVMSetOperand(access, ir_pointer_index(access), pointer);
        bind_aliasing(u, access, space);
    }
}

static bool needs_place(Val inst)
{
    if (ir_pointer(inst))
        return ir_space(inst) == SPACE_SHARED || ir_space(inst) == SPACE_FRAME;
    int marker = ir_marker(inst);
    return marker != MARKER_NONE && !arithmetic_is_marker(marker);
}

void bind_function(Unit *u, Val function, const Place *place)
{
    Vals work = {0};
    bool placed = false;
    for_each_block (block, function)
        for_each_inst (inst, block)
            if (ir_marker(inst) != MARKER_NONE || (ir_pointer(inst) && ir_space(inst) != SPACE_HOST)) {
                array_push(&u->arena, &work, inst);
                placed |= needs_place(inst);
            }

    Place own = {0};
    if (!place && placed) {
        ir_before(u, LLVMGetFirstInstruction(LLVMGetEntryBasicBlock(function)));
        own = bind_place(u, true);
    }
    /* Last first, so that splitting a block never moves an instruction twice. */
    while (work.count) {
        Val inst = work.items[--work.count];
        ir_before(u, inst);
        if (ir_pointer(inst))
            bind_access(u, place ? place : &own, inst);
        else
            ir_replace(inst, bind_marker(u, place ? place : &own, inst, ir_marker(inst)));
    }
}
