/* Twins are threads of a block that differ only in coordinates which the kernel never reads, as when a kernel for a row
 * is launched on 32 x 8 threads. In lock-step, twins load the same values and store the same values, so if they do
 * nothing else, running one of them is a valid schedule for all.
 *
 * It is also the schedule that such programs count on. `x[i] += y` in eight twins is a race, but a GPU keeps them in
 * step closely enough that it adds once; one gang after another would add eight times. */
#include "widen/passes.h"

/* Whether it matters how many threads run the instruction, or it tells them apart other than by a coordinate. */
static bool counts_threads(Val inst)
{
    if (ir_pointer(inst))
        return ir_is_ordered(inst);
    if (ir_opcode(inst) != LLVMCall)
        return false;
    int marker = ir_marker(inst);
    return marker == MARKER_INDEX || marker == MARKER_LOCAL_BASE || (marker != MARKER_FAULT && !ir_is_pure(inst));
}

void count_distinct_threads(Val kernel, const uint32_t ntid[3], uint32_t distinct[3])
{
    bool all_matter = LLVMGetFirstUse(LLVMGetParam(kernel, 0)), is_read[3] = {false, false, false};
    for_each_block (block, kernel)
        for_each_inst (inst, block) {
            all_matter |= counts_threads(inst);
            if (ir_marker(inst) == MARKER_TID)
                is_read[LLVMConstIntGetZExtValue(ir_operand(inst, 0))] = true;
        }
    for (int d = 0; d < 3; d++)
        distinct[d] = all_matter || is_read[d] ? ntid[d] : 1;
}
