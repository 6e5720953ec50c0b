/* Local memory. Where no generic pointer can reach it, the words of 32 neighbouring threads lie side by side, as on a
 * GPU, so that lanes that use the same index make one contiguous access. */
#include "widen/passes.h"

static Val position(Unit *u) { return ir_mark(u, MARKER_POSITION, NULL, 0); }

/* The start of the local memory of the thread at a position. */
static Val local_base(Unit *u, Val at)
{
    Val size = ir_resize(u, ir_block_field(u, u->i32, offsetof(Block, local_size)), u->i64);
    Val offset = ir_binary(u, LLVMMul, ir_resize(u, at, u->i64), size);
    return ir_binary(u, LLVMAdd, ir_block_field(u, u->i64, offsetof(Block, local)), offset);
}

static Val lane_times(Unit *u, int64_t size)
{
    return ir_binary_int(u, LLVMMul, ir_binary_int(u, LLVMAnd, position(u), WARP_SIZE - 1), size);
}

static Val interleaved_address(Unit *u, Val offset, unsigned size, int64_t word)
{
    Val words = size < word ? ir_binary_int(u, LLVMAnd, offset, -word) : offset;
    Val in_warp = ir_binary(u, LLVMAdd, ir_binary_int(u, LLVMMul, words, WARP_SIZE), lane_times(u, word));
    if (size < word)
        in_warp = ir_binary(u, LLVMAdd, in_warp, ir_binary_int(u, LLVMAnd, offset, word - 1));
    Val warp = local_base(u, ir_binary_int(u, LLVMAnd, position(u), -WARP_SIZE));
    return ir_binary(u, LLVMAdd, warp, LLVMBuildSExt(u->b, in_warp, u->i64, ""));
}

static unsigned access_size(const Unit *u, Val access)
{
    return ir_size(u,
                   LLVMTypeOf(ir_opcode(access) == LLVMLoad ? access : ir_operand(access, !ir_pointer_index(access))));
}

void place_local_memory(Unit *u, bool may_interleave)
{
    Vals accesses = {0}, bases = {0};
    unsigned word = 4;
    for_each_function (function, u->module)
        for_each_block (block, function)
            for_each_inst (inst, block) {
                if (ir_marker(inst) == MARKER_LOCAL_BASE) {
                    array_push(&u->arena, &bases, inst);
                } else if (ir_pointer(inst) && ir_space(inst) == SPACE_LOCAL) {
                    array_push(&u->arena, &accesses, inst);
                    word = MAX(word, access_size(u, inst));
                }
            }

    for_each (access, &accesses) {
        ir_before(u, *access);
        Val offset = ir_to_integer(u, ir_address(u, *access), u->i32);
        Val address = may_interleave && !bases.count
                          ? interleaved_address(u, offset, access_size(u, *access), word)
                          : ir_binary(u, LLVMAdd, local_base(u, position(u)), LLVMBuildSExt(u->b, offset, u->i64, ""));
        LLVMSetOperand(*access, ir_pointer_index(*access), ir_space_pointer(u, SPACE_HOST, address));
    }
    for_each (base, &bases) {
        ir_before(u, *base);
        ir_replace(*base, local_base(u, position(u)));
    }
}

uint32_t place_allocas(Unit *u, Val kernel, uint32_t offset)
{
    for_each_block (block, kernel)
        for_each_inst (inst, block) {
            if (ir_opcode(inst) != LLVMAlloca)
                continue;
            uint64_t count = LLVMConstIntGetZExtValue(ir_operand(inst, 0));
            uint32_t size =
                (uint32_t)round_up(count * ir_size(u, LLVMGetAllocatedType(inst)), MAX(LLVMGetAlignment(inst), 4));
            ir_before(u, inst);
            Val in_warp = ir_add_int(u, ir_resize(u, lane_times(u, size), u->i64), (int64_t)offset * WARP_SIZE);
            Val address = ir_binary(u, LLVMAdd, ir_mark(u, MARKER_FRAMES, NULL, 0), in_warp);
            ir_replace(inst, ir_space_pointer(u, SPACE_HOST, address));
            offset += size;
        }
    return offset;
}
