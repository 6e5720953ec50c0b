/* Special registers. */
#include "lower/function.h"
#include "lower/operand.h"

enum { WARPS_PER_MULTIPROCESSOR = 48 };

Value lane_id(Lowering *l) { return ir_mask(l, MARK0(l, INDEX), WARP_SIZE - 1); }

static Value from_this_lane(Lowering *l, uint32_t bits)
{
    return LLVMBuildShl(l->builder, const32(l, bits), lane_id(l), "");
}

static Value block_dimension(Lowering *l, size_t field, unsigned component)
{
    return load_constant(l, MARK0(l, BLOCK), field + component * sizeof(uint32_t), l->i32);
}

/* NVIDIA's cooperative groups find a grid's workspace in %envreg1 and %envreg2, with the high half first. */
static Value environment(Lowering *l, unsigned number)
{
    if (number != 1 && number != 2)
        return const32(l, 0);
    return ir_extract(l, BLOCK_FIELD(l, grid_workspace, l->i64), number == 1 ? 32 : 0, l->i32);
}

Value read_special(Lowering *l, PtxSpecial special, unsigned component)
{
    switch (special) {
    case SREG_tid: return component < 3 ? MARK(l, TID, const32(l, component)) : const32(l, 0);
    case SREG_ntid: return component < 3 ? MARK(l, NTID, const32(l, component)) : const32(l, 0);
    case SREG_ctaid: return component < 3 ? block_dimension(l, offsetof(Block, ctaid), component) : const32(l, 0);
    case SREG_nctaid: return component < 3 ? block_dimension(l, offsetof(Block, nctaid), component) : const32(l, 0);
    case SREG_laneid: return lane_id(l);
    case SREG_warpid: return ir_lshr(l, MARK0(l, INDEX), 5);
    case SREG_nwarpid: return const32(l, WARPS_PER_MULTIPROCESSOR);
    case SREG_smid: return BLOCK_FIELD(l, worker, l->i32);
    case SREG_nsmid: return BLOCK_FIELD(l, workers, l->i32);
    case SREG_gridid: return BLOCK_FIELD(l, grid_id, l->i64);

    case SREG_lanemask_eq: return from_this_lane(l, 1);
    case SREG_lanemask_ge: return from_this_lane(l, ~0U);
    case SREG_lanemask_gt: return from_this_lane(l, ~1U);
    case SREG_lanemask_lt: return ir_not(l, from_this_lane(l, ~0U));
    case SREG_lanemask_le: return ir_not(l, from_this_lane(l, ~1U));

    case SREG_clock:
    case SREG_clock64:
    case SREG_globaltimer:
    case SREG_globaltimer_lo: return MARK0(l, CLOCK);
    case SREG_clock_hi:
    case SREG_globaltimer_hi: return ir_lshr(l, MARK0(l, CLOCK), 32);

    case SREG_pm:
    case SREG_pm_64:
    case SREG_current_graph_exec: return const64(l, 0);
    case SREG_envreg: return environment(l, component);

    case SREG_total_smem_size: return BLOCK_FIELD(l, shared_size, l->i32);
    case SREG_dynamic_smem_size: return BLOCK_FIELD(l, dynamic_shared_size, l->i32);
    case SREG_reserved_smem_offset_begin:
    case SREG_reserved_smem_offset_0:
    case SREG_reserved_smem_offset_1: return const32(l, l->plan->reserved_shared);
    case SREG_reserved_smem_offset_end:
    case SREG_reserved_smem_offset_cap: return const32(l, l->plan->reserved_shared + RESERVED_SHARED_SIZE);

    default:
        fail(l, ERROR_UNSUPPORTED, "the register %%%s needs sm_90, and the CPU device is sm_%d",
             ptx_special_name(special), LOWER_TARGET);
    }
}
