/* The words of PTX ISA 9.0: types, state spaces, modifiers, special registers and opcodes.
 * isa.def says which of them go together. */
#pragma once
#include "base/base.h"

typedef enum { CLASS_NONE, CLASS_PRED, CLASS_BITS, CLASS_UNSIGNED, CLASS_SIGNED, CLASS_FLOAT, CLASS_OPAQUE } PtxClass;

/* The name, the class, the bits of a whole value, and how many elements are packed in it. */
#define PTX_TYPES(X)          \
    X(pred, PRED, 1, 1)       \
    X(b1, BITS, 1, 1)         \
    X(b8, BITS, 8, 1)         \
    X(b16, BITS, 16, 1)       \
    X(b32, BITS, 32, 1)       \
    X(b64, BITS, 64, 1)       \
    X(b128, BITS, 128, 1)     \
    X(u2, UNSIGNED, 2, 1)     \
    X(u4, UNSIGNED, 4, 1)     \
    X(u8, UNSIGNED, 8, 1)     \
    X(u16, UNSIGNED, 16, 1)   \
    X(u32, UNSIGNED, 32, 1)   \
    X(u64, UNSIGNED, 64, 1)   \
    X(u16x2, UNSIGNED, 32, 2) \
    X(s2, SIGNED, 2, 1)       \
    X(s4, SIGNED, 4, 1)       \
    X(s8, SIGNED, 8, 1)       \
    X(s16, SIGNED, 16, 1)     \
    X(s32, SIGNED, 32, 1)     \
    X(s64, SIGNED, 64, 1)     \
    X(s16x2, SIGNED, 32, 2)   \
    X(f16, FLOAT, 16, 1)      \
    X(f16x2, FLOAT, 32, 2)    \
    X(bf16, FLOAT, 16, 1)     \
    X(bf16x2, FLOAT, 32, 2)   \
    X(tf32, FLOAT, 32, 1)     \
    X(f32, FLOAT, 32, 1)      \
    X(f32x2, FLOAT, 64, 2)    \
    X(f64, FLOAT, 64, 1)      \
    X(e4m3, FLOAT, 8, 1)      \
    X(e5m2, FLOAT, 8, 1)      \
    X(e4m3x2, FLOAT, 16, 2)   \
    X(e5m2x2, FLOAT, 16, 2)   \
    X(e4m3x4, FLOAT, 32, 4)   \
    X(e5m2x4, FLOAT, 32, 4)   \
    X(e2m1x2, FLOAT, 8, 2)    \
    X(e2m3x2, FLOAT, 16, 2)   \
    X(e3m2x2, FLOAT, 16, 2)   \
    X(e2m1x4, FLOAT, 16, 4)   \
    X(e2m3x4, FLOAT, 32, 4)   \
    X(e3m2x4, FLOAT, 32, 4)   \
    X(ue8m0x2, FLOAT, 16, 2)  \
    X(texref, OPAQUE, 64, 1)  \
    X(surfref, OPAQUE, 64, 1) \
    X(samplerref, OPAQUE, 64, 1)

typedef enum __attribute__((packed)) {
    TYPE_NONE,
#define X(name, class, bits, elements) TYPE_##name,
    PTX_TYPES(X)
#undef X
        TYPE_COUNT
} PtxType;

typedef struct {
    const char *name;
    PtxClass class;
    uint8_t bits, elements;
} PtxTypeInfo;

extern const PtxTypeInfo ptx_types[TYPE_COUNT];

static inline unsigned ptx_bits(PtxType type) { return ptx_types[type].bits; }
static inline bool ptx_is_float(PtxType type) { return ptx_types[type].class == CLASS_FLOAT; }
static inline bool ptx_is_signed(PtxType type) { return ptx_types[type].class == CLASS_SIGNED; }

/* Sub-spaces, such as .shared::cta and .param::entry, count as their space. */
typedef enum __attribute__((packed)) {
    PTX_GENERIC,
    PTX_GLOBAL,
    PTX_SHARED,
    PTX_CONST,
    PTX_LOCAL,
    PTX_PARAM,
    PTX_REG,
    PTX_SPACE_COUNT
} PtxSpace;

/* Modifiers of one group exclude each other, except that mma has two layouts, and two operations for .b1. */
typedef enum {
    GROUP_OTHER,
    GROUP_ROUNDING,
    GROUP_COMPARE, /* .lo and .hi also choose the half of a product. */
    GROUP_OPERATION,
    GROUP_ORDER,
    GROUP_SCOPE,
    GROUP_MODE,
    GROUP_GEOMETRY,
    GROUP_QUERY,
    GROUP_LAYOUT,
} PtxGroup;

/* The modifiers that bear on a result up to sm_89. Cache hints, and the modifiers of later targets, are checked and
 * then dropped. M(name) is spelled as its name, and S(name, spelling) otherwise. */
/* clang-format off */
#define PTX_MODIFIERS(M, S, G)                                                                                         \
    G(OTHER)                                                                                                           \
        M(sat) M(satfinite) M(ftz) M(noftz) M(approx) M(full) M(relu) M(NaN) M(xorsign) M(abs) M(wide) M(cc) M(uni)    \
        M(to) M(nc) M(sync) M(aligned) M(arrive) M(red) M(shiftamt) M(l) M(r) M(g) M(b) M(a) M(c) M(d) M(p) M(po)      \
        M(shr7) M(shr15) M(pack) M(trans) M(x1) M(x2) M(x4) M(sp) M(parity) M(noComplete) M(noinc) M(proxy) M(alias)   \
        M(mask) M(base) M(level) M(grad) M(ca) M(cg) M(mmio) S(cache_hint, "L2::cache_hint")                           \
        S(sp_ordered, "sp::ordered_metadata")                                                                          \
    G(ROUNDING) M(rn) M(rna) M(rz) M(rm) M(rp) M(rni) M(rzi) M(rmi) M(rpi)                                             \
    G(COMPARE)                                                                                                         \
        M(eq) M(ne) M(lt) M(le) M(gt) M(ge) M(lo) M(ls) M(hi) M(hs)                                                    \
        M(equ) M(neu) M(ltu) M(leu) M(gtu) M(geu) M(num) M(nan)                                                        \
    G(OPERATION) M(and) M(or) M(xor) M(add) M(min) M(max) M(inc) M(dec) M(cas) M(exch) M(popc)                         \
    G(ORDER) M(weak) M(volatile) M(relaxed) M(acquire) M(release) M(acq_rel) M(sc)                                     \
    G(SCOPE) M(cta) M(cluster) M(gpu) M(gl) M(sys)                                                                     \
    G(MODE)                                                                                                            \
        M(up) M(down) M(bfly) M(idx) M(all) M(any) M(ballot) M(clamp) M(wrap) M(trap) M(zero)                          \
        M(f4e) M(b4e) M(rc8) M(ecl) M(ecr) M(rc16)                                                                     \
        M(finite) M(infinite) M(number) M(notanumber) M(normal) M(subnormal)                                           \
    G(GEOMETRY)                                                                                                        \
        S(1d, "1d") S(2d, "2d") S(3d, "3d") M(a1d) M(a2d) M(cube) M(acube) S(2dms, "2dms") M(a2dms)                    \
    G(QUERY)                                                                                                           \
        M(width) M(height) M(depth) M(channel_data_type) M(channel_order) M(normalized_coords) M(array_size)           \
        M(num_mipmap_levels) M(num_samples) M(force_unnormalized_coords) M(filter_mode) M(addr_mode_0) M(addr_mode_1)  \
        M(addr_mode_2) M(memory_layout)                                                                                \
    G(LAYOUT) M(row) M(col)
/* clang-format on */

/* MOD_GROUP_X is no modifier: it stands before the members of GROUP_X. */
typedef enum __attribute__((packed)) {
    MOD_NONE,
#define M(name) MOD_##name,
#define S(name, spelling) MOD_##name,
#define G(group) MOD_GROUP_##group,
    PTX_MODIFIERS(M, S, G)
#undef M
#undef S
#undef G
        MOD_COUNT
} PtxMod;

/* The name, the type, the oldest target, and how many there are: 4 for a vector (.x .y .z .w), more for a numbered
 * family such as %envreg0 to %envreg31. */
#define PTX_SPECIALS(X)                       \
    X(tid, u32, 0, 4)                         \
    X(ntid, u32, 0, 4)                        \
    X(ctaid, u32, 0, 4)                       \
    X(nctaid, u32, 0, 4)                      \
    X(laneid, u32, 0, 1)                      \
    X(warpid, u32, 0, 1)                      \
    X(nwarpid, u32, 0, 1)                     \
    X(smid, u32, 0, 1)                        \
    X(nsmid, u32, 0, 1)                       \
    X(gridid, u64, 0, 1)                      \
    X(lanemask_eq, u32, 0, 1)                 \
    X(lanemask_le, u32, 0, 1)                 \
    X(lanemask_lt, u32, 0, 1)                 \
    X(lanemask_ge, u32, 0, 1)                 \
    X(lanemask_gt, u32, 0, 1)                 \
    X(clock, u32, 0, 1)                       \
    X(clock_hi, u32, 0, 1)                    \
    X(clock64, u64, 0, 1)                     \
    X(globaltimer, u64, 0, 1)                 \
    X(globaltimer_lo, u32, 0, 1)              \
    X(globaltimer_hi, u32, 0, 1)              \
    X(pm, u32, 0, 8)                          \
    X(pm_64, u64, 0, 8)                       \
    X(envreg, b32, 0, 32)                     \
    X(total_smem_size, u32, 0, 1)             \
    X(dynamic_smem_size, u32, 0, 1)           \
    X(current_graph_exec, u64, 0, 1)          \
    X(reserved_smem_offset_begin, b32, 80, 1) \
    X(reserved_smem_offset_end, b32, 80, 1)   \
    X(reserved_smem_offset_cap, b32, 80, 1)   \
    X(reserved_smem_offset_0, b32, 80, 1)     \
    X(reserved_smem_offset_1, b32, 80, 1)     \
    X(aggr_smem_size, u32, 90, 1)             \
    X(is_explicit_cluster, pred, 90, 1)       \
    X(clusterid, u32, 90, 4)                  \
    X(nclusterid, u32, 90, 4)                 \
    X(cluster_ctaid, u32, 90, 4)              \
    X(cluster_nctaid, u32, 90, 4)             \
    X(cluster_ctarank, u32, 90, 1)            \
    X(cluster_nctarank, u32, 90, 1)

typedef enum __attribute__((packed)) {
#define X(name, type, sm, count) SREG_##name,
    PTX_SPECIALS(X)
#undef X
        SREG_COUNT
} PtxSpecial;

/* clang-format off */
typedef enum __attribute__((packed)) {
    OP_add, OP_sub, OP_addc, OP_subc, OP_mul, OP_mad, OP_madc, OP_fma, OP_mul24, OP_mad24, OP_sad, OP_div, OP_rem,
    OP_abs, OP_neg, OP_min, OP_max, OP_dp4a, OP_dp2a, OP_testp, OP_copysign, OP_rcp, OP_sqrt, OP_rsqrt, OP_sin, OP_cos,
    OP_lg2, OP_ex2, OP_tanh, OP_and, OP_or, OP_xor, OP_not, OP_cnot, OP_lop3, OP_shf, OP_shl, OP_shr, OP_popc, OP_clz,
    OP_bfind, OP_fns, OP_brev, OP_bfe, OP_bfi, OP_szext, OP_bmsk, OP_prmt, OP_set, OP_setp, OP_selp, OP_slct, OP_mov,
    OP_cvt, OP_cvt_pack, OP_ld, OP_ldu, OP_st, OP_st_async, OP_st_bulk, OP_prefetch, OP_prefetchu, OP_applypriority,
    OP_discard, OP_createpolicy, OP_isspacep, OP_cvta, OP_mapa, OP_getctarank, OP_stacksave, OP_stackrestore, OP_alloca,
    OP_multimem_ld_reduce, OP_multimem_st, OP_multimem_red, OP_atom, OP_red, OP_red_async, OP_membar, OP_fence,
    OP_cp_async, OP_cp_async_commit_group, OP_cp_async_wait_group, OP_cp_async_wait_all, OP_cp_async_mbarrier_arrive,
    OP_cp_async_bulk, OP_cp_async_bulk_prefetch, OP_cp_async_bulk_tensor, OP_cp_async_bulk_prefetch_tensor,
    OP_cp_async_bulk_commit_group, OP_cp_async_bulk_wait_group, OP_cp_reduce_async_bulk, OP_cp_reduce_async_bulk_tensor,
    OP_tensormap_replace, OP_tensormap_cp_fenceproxy, OP_tex, OP_tld4, OP_txq, OP_istypep, OP_suld, OP_sust, OP_sured,
    OP_suq, OP_bra, OP_brx_idx, OP_call, OP_ret, OP_exit, OP_trap, OP_brkpt, OP_nanosleep, OP_pmevent, OP_setmaxnreg,
    OP_griddepcontrol, OP_clusterlaunchcontrol, OP_bar, OP_barrier, OP_bar_warp_sync, OP_barrier_cluster, OP_shfl,
    OP_vote, OP_match, OP_activemask, OP_redux, OP_elect, OP_mbarrier_init, OP_mbarrier_inval, OP_mbarrier_expect_tx,
    OP_mbarrier_complete_tx, OP_mbarrier_arrive, OP_mbarrier_arrive_drop, OP_mbarrier_test_wait, OP_mbarrier_try_wait,
    OP_mbarrier_pending_count, OP_wmma_load, OP_wmma_store, OP_wmma_mma, OP_mma, OP_ldmatrix, OP_stmatrix, OP_movmatrix,
    OP_wgmma, OP_tcgen05, OP_vadd, OP_vsub, OP_vabsdiff, OP_vmin, OP_vmax, OP_vshl, OP_vshr, OP_vset, OP_vmad, OP_vadd2,
    OP_vsub2, OP_vavrg2, OP_vabsdiff2, OP_vmin2, OP_vmax2, OP_vset2, OP_vadd4, OP_vsub4, OP_vavrg4, OP_vabsdiff4,
    OP_vmin4, OP_vmax4, OP_vset4,
    OP_COUNT
} PtxOp;
/* clang-format on */

/* As PTX spells them, without a leading dot or percent sign. */
const char *ptx_op_name(PtxOp op);
const char *ptx_mod_name(PtxMod mod);
const char *ptx_space_name(PtxSpace space);
const char *ptx_special_name(PtxSpecial special);

PtxGroup ptx_mod_group(PtxMod mod);

/* The oldest target that has the instruction in some form: 80 for sm_80. */
unsigned ptx_op_target(PtxOp op);
