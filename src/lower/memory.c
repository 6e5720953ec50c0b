/* Moves, loads, stores and addresses. */
#include "lower/function.h"
#include "lower/instructions.h"

/* Generic addresses this near to a block's shared memory count as shared, even if it has none. */
enum { SHARED_WINDOW = 1 << 24 };

/* ---- Parts ---- */

static unsigned parts_size(const Parts *parts) { return parts->count * bits_of(parts->values[0]) / 8; }

/* Splits or joins parts into `count` new ones. */
static Parts regroup(Lowering *l, const Parts *from, unsigned count)
{
    Parts to = {.count = count};
    unsigned bits = from->count * bits_of(from->values[0]) / count;
    for (unsigned i = 0; i < count; i++) {
        unsigned pieces = count / from->count, members = from->count / count;
        if (members)
            to.values[i] = ir_pack(l, &from->values[(size_t)i * members], members);
        else
            to.values[i] = ir_extract(l, from->values[i / pieces], i % pieces * bits, int_type(l, bits));
    }
    return to;
}

Value lower_mov(Lowering *l, const PtxInst *inst)
{
    Parts from = read_parts(l, &inst->operands[1]);
    write_parts(l, &inst->operands[0], regroup(l, &from, part_count(&inst->operands[0])).values);
    return NULL;
}

/* ---- Loads and stores ---- */

LLVMAtomicOrdering memory_order(const PtxInst *inst)
{
    switch (ptx_mod(inst, GROUP_ORDER)) {
    case MOD_acquire: return LLVMAtomicOrderingAcquire;
    case MOD_release: return LLVMAtomicOrderingRelease;
    case MOD_acq_rel: return LLVMAtomicOrderingAcquireRelease;
    default: return LLVMAtomicOrderingMonotonic;
    }
}

/* Libraries pass a flag and its data between blocks in one vector, which a GPU never tears. */
static bool is_indivisible(const PtxInst *inst, Address address, unsigned parts)
{
    if (address.space != SPACE_GLOBAL && address.space != SPACE_GENERIC && address.space != SPACE_SHARED)
        return false;
    PtxMod order = ptx_mod(inst, GROUP_ORDER);
    if (order == MOD_volatile)
        return parts > 1 && address.space != SPACE_SHARED;
    return order != MOD_NONE && order != MOD_weak;
}

static Value with_order(const PtxInst *inst, Value access, Address address, bool is_atomic)
{
    if (is_atomic)
        LLVMSetOrdering(access, memory_order(inst));
    if (address.space != SPACE_LOCAL && address.space != SPACE_HOST)
        LLVMSetVolatile(access, ptx_has(inst, MOD_volatile));
    return access;
}

Value lower_ld(Lowering *l, const PtxInst *inst)
{
    const PtxOperand *destination = &inst->operands[0];
    Address address = operand_address(l, &inst->operands[1], inst->space);
    if (address.space == SPACE_GLOBAL && (ptx_has(inst, MOD_nc) || inst->op == OP_ldu))
        address.space = SPACE_READ_ONLY;

    Parts parts = {.count = part_count(destination)};
    unsigned size = type_bits(part_type(l, destination, 0)) / 8, whole = size * parts.count;
    if (is_indivisible(inst, address, parts.count)) {
        Type type = parts.count == 1 ? part_type(l, destination, 0) : int_type(l, 8 * whole);
        Parts all = {{with_order(inst, ir_load(l, address, type, whole), address, true)}, 1};
        parts = regroup(l, &all, parts.count);
    } else {
        for (unsigned i = 0; i < parts.count; i++) {
            Address at = address_add(l, address, (int64_t)i * size);
            parts.values[i] =
                with_order(inst, ir_load(l, at, part_type(l, destination, i), i ? size : whole), at, false);
        }
    }
    write_parts(l, destination, parts.values);
    return NULL;
}

Value lower_st(Lowering *l, const PtxInst *inst)
{
    Address address = operand_address(l, &inst->operands[0], inst->space);
    if (address.space == SPACE_CONSTANT || address.space == SPACE_READ_ONLY)
        fail(l, ERROR_INVALID, "line %u: %s writes to read-only memory", inst->line, inst->mnemonic);

    Parts parts = read_parts(l, &inst->operands[1]);
    bool is_atomic = is_indivisible(inst, address, parts.count);
    if (is_atomic)
        parts = regroup(l, &parts, 1);
    unsigned whole = parts_size(&parts), size = whole / parts.count;
    for (unsigned i = 0; i < parts.count; i++) {
        Address at = address_add(l, address, (int64_t)i * size);
        with_order(inst, ir_store(l, at, parts.values[i], i ? size : whole), at, is_atomic);
    }
    return NULL;
}

Value lower_createpolicy(Lowering *l, const PtxInst *inst)
{
    (void)inst;
    return const64(l, 0);
}

/* ---- Asynchronous copies, which happen at once ---- */

static void copy_words(Lowering *l, Address to, const Address *from, unsigned size)
{
    Value words[4];
    for (unsigned at = 0; at < size; at += 4)
        words[at / 4] = from ? ir_load(l, address_add(l, *from, at), l->i32, at ? 4 : size) : const32(l, 0);
    for (unsigned at = 0; at < size; at += 4)
        ir_store(l, address_add(l, to, at), words[at / 4], at ? 4 : size);
}

static void copy_bytes(Lowering *l, Address to, Address from, Value count)
{
    Value counter = slot_new(l, l->i32);
    slot_set(l, counter, const32(l, 0));
    BasicBlock loop = block_new(l);
    block_enter(l, loop);
    Value i = slot_get(l, counter);
    BasicBlock done = ir_if(l, ir_compare(l, LLVMIntULT, i, count));
    from.base = ir_add(l, from.base, ir_resize(l, i, l->i64, false));
    to.base = ir_add(l, to.base, i);
    ir_store(l, to, ir_load(l, from, l->i8, 1), 1);
    slot_set(l, counter, ir_add(l, i, const32(l, 1)));
    ir_jump(l, loop);
    block_enter(l, done);
}

/* How many bytes come from the source, by a count or by a predicate that says to ignore it. The rest are zeros. */
static Value copied_size(Lowering *l, const PtxInst *inst, unsigned size)
{
    if (inst->operand_count < 4 + ptx_has(inst, MOD_cache_hint))
        return const32(l, size);
    if (inst->operands[3].type == TYPE_pred)
        return ir_select(l, source(l, 3), const32(l, 0), const32(l, size));
    return read_as(l, &inst->operands[3], l->i32);
}

Value lower_cp_async(Lowering *l, const PtxInst *inst)
{
    Address to = operand_address(l, &inst->operands[0], PTX_SHARED);
    Address from = operand_address(l, &inst->operands[1], PTX_GLOBAL);
    unsigned size = (unsigned)inst->operands[2].value;
    if (size != 4 && size != 8 && size != 16)
        fail(l, ERROR_INVALID, "line %u: cp.async copies 4, 8 or 16 bytes", inst->line);

    Value count = copied_size(l, inst, size);
    BasicBlock partial = ir_if(l, ir_compare(l, LLVMIntUGE, count, const32(l, size))), done = block_new(l);
    copy_words(l, to, &from, size);
    ir_jump(l, done);
    block_enter(l, partial);
    copy_words(l, to, NULL, size);
    copy_bytes(l, to, from, count);
    block_enter(l, done);
    return NULL;
}

/* ---- Generic addresses ---- */

static Value space_base(Lowering *l, PtxSpace space)
{
    if (space == PTX_SHARED)
        return BLOCK_FIELD(l, shared, l->i64);
    return space == PTX_LOCAL ? MARK0(l, LOCAL_BASE) : NULL;
}

Value lower_cvta(Lowering *l, const PtxInst *inst)
{
    const PtxOperand *from = &inst->operands[1];
    bool is_own_param = from->kind == OPERAND_SYMBOL && from->symbol->space == PTX_PARAM &&
                        variable_address(l, from->symbol).space == SPACE_LOCAL;
    Value a = source(l, 1), base = space_base(l, is_own_param ? PTX_LOCAL : inst->space);
    if (!base)
        return a;
    base = ir_resize(l, base, LLVMTypeOf(a), false);
    return ptx_has(inst, MOD_to) ? ir_sub(l, a, base) : ir_add(l, base, a);
}

static Value lies_in(Lowering *l, Value address, Value start, Value size)
{
    return ir_compare(l, LLVMIntULT, ir_sub(l, address, start), ir_resize(l, size, l->i64, false));
}

Value is_in_space(Lowering *l, Value a, PtxSpace space)
{
    Value found = const1(l, false);
    switch (space) {
    case PTX_SHARED: return lies_in(l, a, space_base(l, space), const32(l, SHARED_WINDOW));
    case PTX_LOCAL: return lies_in(l, a, space_base(l, space), BLOCK_FIELD(l, local_size, l->i32));
    case PTX_PARAM:
        return lies_in(l, a, BLOCK_FIELD(l, params, l->i64), const32(l, l->plan->kernel->function->param_size));
    case PTX_CONST:
        for_each (symbol, &l->ptx->symbols)
            if ((*symbol)->kind == SYMBOL_VARIABLE && (*symbol)->space == PTX_CONST)
                found = ir_or(l, found, lies_in(l, a, symbol_value(l, *symbol), const64(l, (*symbol)->size)));
        return found;
    default:
        found = ir_or(l, is_in_space(l, a, PTX_SHARED), is_in_space(l, a, PTX_CONST));
        return ir_not(l, l->plan->needs.local_size ? ir_or(l, found, is_in_space(l, a, PTX_LOCAL)) : found);
    }
}

Value lower_isspacep(Lowering *l, const PtxInst *inst)
{
    return is_in_space(l, read_as(l, &inst->operands[1], l->i64), inst->space);
}
