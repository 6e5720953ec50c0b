#include "lower/emit.h"

#include <stdio.h>
#include <string.h>

void fail(Lowering *l, ErrorKind kind, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    const char *message = arena_vformat(&l->arena, format, args);
    va_end(args);
    error_set(l->error, kind, "%s", message);
    longjmp(l->on_error, 1);
}

void refuse(Lowering *l)
{
    const PtxInst *inst = l->inst;
    if (inst->target > LOWER_TARGET)
        fail(l, ERROR_UNSUPPORTED, "the instruction %s needs sm_%u, and the CPU device is sm_%d", inst->mnemonic,
             inst->target, LOWER_TARGET);
    fail(l, ERROR_UNSUPPORTED, "the instruction %s is not supported", inst->mnemonic);
}

/* ---- Types ---- */

unsigned type_bits(Type type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMHalfTypeKind: return 16;
    case LLVMFloatTypeKind: return 32;
    case LLVMDoubleTypeKind: return 64;
    default: return LLVMGetIntTypeWidth(type);
    }
}

/* ---- Arithmetic ---- */

Value ir_resize(Lowering *l, Value a, Type type, bool is_signed)
{
    if (LLVMTypeOf(a) == type)
        return a;
    return ir_bitcast(l, LLVMBuildIntCast2(l->builder, ir_bits(l, a), int_type(l, type_bits(type)), is_signed, ""),
                      type);
}

static Value shift(Lowering *l, LLVMOpcode opcode, Value a, Value count)
{
    Value last = int_like(count, bits_of(a) - 1);
    Value fits = ir_compare(l, LLVMIntULE, count, last);
    if (opcode == LLVMAShr)
        count = ir_select(l, fits, count, last);
    Value shifted = LLVMBuildBinOp(l->builder, opcode, a, ir_resize(l, count, LLVMTypeOf(a), false), "");
    return opcode == LLVMAShr || fits == const1(l, true) ? shifted : ir_select(l, fits, shifted, int_like(a, 0));
}

Value ir_shift_left(Lowering *l, Value a, Value count) { return shift(l, LLVMShl, a, count); }

Value ir_shift_right(Lowering *l, Value a, Value count, bool is_signed)
{
    return shift(l, is_signed ? LLVMAShr : LLVMLShr, a, count);
}

Value ir_extract(Lowering *l, Value a, unsigned position, Type type)
{
    return ir_resize(l, position ? ir_lshr(l, ir_bits(l, a), position) : a, type, false);
}

Value ir_field(Lowering *l, Value a, unsigned position, unsigned bits, bool is_signed)
{
    if (!is_signed)
        return ir_mask(l, ir_lshr(l, a, position), low_bits(bits));
    return ir_shift_right(l, ir_shl(l, a, bits_of(a) - position - bits), const32(l, bits_of(a) - bits), true);
}

Value ir_pack(Lowering *l, const Value parts[], unsigned count)
{
    if (count == 1)
        return parts[0];
    unsigned bits = bits_of(parts[0]);
    Type type = int_type(l, bits * count);
    Value whole = ir_resize(l, parts[0], type, false);
    for (unsigned i = 1; i < count; i++)
        whole = ir_or(l, whole, ir_shl(l, ir_resize(l, parts[i], type, false), i * bits));
    return whole;
}

Value ir_min(Lowering *l, Value a, Value b, bool is_signed)
{
    return is_signed ? INTRINSIC(l, "smin", a, b) : INTRINSIC(l, "umin", a, b);
}

Value ir_max(Lowering *l, Value a, Value b, bool is_signed)
{
    return is_signed ? INTRINSIC(l, "smax", a, b) : INTRINSIC(l, "umax", a, b);
}

Value ir_saturate(Lowering *l, Value a, bool is_signed, unsigned bits, bool to_signed)
{
    uint64_t largest = low_bits(bits - to_signed);
    if (largest < low_bits(bits_of(a) - is_signed))
        a = ir_min(l, a, int_like(a, largest), is_signed);
    if (is_signed && (!to_signed || bits < bits_of(a)))
        a = ir_max(l, a, int_like(a, to_signed ? ~largest : 0), true);
    return a;
}

/* ---- Calls ---- */

Value ir_call(Lowering *l, Value function, Value args[], unsigned count)
{
    return LLVMBuildCall2(l->builder, LLVMGlobalGetValueType(function), function, args, count, "");
}

Value call_intrinsic(Lowering *l, const char *name, Value args[], unsigned count)
{
    Type type = LLVMTypeOf(args[0]);
    unsigned id = LLVMLookupIntrinsicID(name, strlen(name));
    return ir_call(l, LLVMGetIntrinsicDeclaration(l->module, id, &type, 1), args, count);
}

Value call_marker(Lowering *l, Marker marker, Value args[], unsigned count)
{
    static const MarkerInfo markers[] = {MARKERS(MARKER_INFO)};
    return ir_call(l, marker_function(l->module, markers, marker), args, count);
}

Value call_service(Lowering *l, size_t offset, Type result, Value args[], unsigned count)
{
    Value *all = NEW_ARRAY(&l->arena, Value, count + 1);
    Type *types = NEW_ARRAY(&l->arena, Type, count + 1);
    for (unsigned i = 0; i <= count; i++) {
        all[i] = i ? args[i - 1] : current_thread(l);
        types[i] = LLVMTypeOf(all[i]);
    }
    Address service = {SPACE_HOST, load_constant(l, BLOCK_FIELD(l, services, l->i64), offset, l->i64)};
    return LLVMBuildCall2(l->builder, LLVMFunctionType(result, types, count + 1, false), address_pointer(l, service),
                          all, count + 1, "");
}

/* ---- Control ---- */

BasicBlock block_new(Lowering *l) { return LLVMAppendBasicBlockInContext(l->context, l->output.function, ""); }

bool block_is_open(Lowering *l) { return !LLVMGetBasicBlockTerminator(block_current(l)); }

/* Blocks are laid out as they are entered, which is in program order. */
void block_enter(Lowering *l, BasicBlock block)
{
    if (block_is_open(l))
        ir_jump(l, block);
    LLVMMoveBasicBlockAfter(block, block_current(l));
    LLVMPositionBuilderAtEnd(l->builder, block);
}

BasicBlock ir_if(Lowering *l, Value condition)
{
    BasicBlock then = block_new(l), end = block_new(l);
    LLVMBuildCondBr(l->builder, condition, then, end);
    block_enter(l, then);
    return end;
}

void ir_fault(Lowering *l, FaultKind kind)
{
    MARK(l, FAULT, const32(l, kind), const64(l, 0));
    LLVMBuildUnreachable(l->builder);
}

void ir_fault_if(Lowering *l, Value condition, FaultKind kind)
{
    BasicBlock end = ir_if(l, condition);
    ir_fault(l, kind);
    block_enter(l, end);
}

Value slot_new(Lowering *l, Type type)
{
    BasicBlock entry = LLVMGetEntryBasicBlock(l->output.function);
    LLVMPositionBuilder(l->slot_builder, entry, LLVMGetFirstInstruction(entry));
    LLVMSetCurrentDebugLocation2(l->slot_builder, NULL); /* It may still hold one of another function. */
    return LLVMBuildAlloca(l->slot_builder, type, "");
}

Value slot_get(Lowering *l, Value slot) { return LLVMBuildLoad2(l->builder, LLVMGetAllocatedType(slot), slot, ""); }

/* ---- Memory ---- */

static bool is_pointer(Value a) { return LLVMGetTypeKind(LLVMTypeOf(a)) == LLVMPointerTypeKind; }

Address address_in(Lowering *l, Space space, Value integer)
{
    bool is_offset = space == SPACE_SHARED || space == SPACE_LOCAL;
    return (Address){space, ir_resize(l, integer, is_offset ? l->i32 : l->i64, false)};
}

Address address_add(Lowering *l, Address address, int64_t offset)
{
    if (offset && is_pointer(address.base))
        address.base = LLVMBuildGEP2(l->builder, l->i8, address.base, VALUES(const64(l, offset)), "");
    else if (offset)
        address.base = ir_add(l, address.base, int_like(address.base, offset));
    return address;
}

Value address_pointer(Lowering *l, Address address)
{
    if (is_pointer(address.base))
        return address.base;
    return LLVMBuildIntToPtr(l->builder, address.base, LLVMPointerTypeInContext(l->context, address.space), "");
}

/* Only the program's own memory is tested for alignment. */
static Value with_alignment(Value access, Space space, unsigned align)
{
    LLVMSetAlignment(access, space == SPACE_HOST || space == SPACE_CONSTANT ? 1 : align);
    return access;
}

Value ir_load(Lowering *l, Address address, Type type, unsigned align)
{
    return with_alignment(LLVMBuildLoad2(l->builder, type, address_pointer(l, address), ""), address.space, align);
}

Value ir_store(Lowering *l, Address address, Value a, unsigned align)
{
    return with_alignment(LLVMBuildStore(l->builder, a, address_pointer(l, address)), address.space, align);
}

Value load_constant(Lowering *l, Value base, size_t offset, Type type)
{
    return ir_load(l, address_add(l, (Address){SPACE_CONSTANT, base}, (int64_t)offset), type, 1);
}
