#include "widen/ir.h"

#include <llvm-c/DebugInfo.h>
#include <llvm-c/Transforms/PassBuilder.h>
#include <string.h>

static const MarkerInfo markers[MARKER_END] = {MARKERS(MARKER_INFO) OWN_MARKERS(MARKER_INFO)};

void unit_init(Unit *u, LLVMModuleRef module, const Target *target)
{
    LLVMContextRef context = LLVMGetModuleContext(module);
    *u = (Unit){
        .context = context,
        .module = module,
        .layout = LLVMGetModuleDataLayout(module),
        .b = LLVMCreateBuilderInContext(context),
        .target = target,
        .none = LLVMVoidTypeInContext(context),
        .i1 = LLVMInt1TypeInContext(context),
        .i8 = LLVMInt8TypeInContext(context),
        .i32 = LLVMInt32TypeInContext(context),
        .i64 = LLVMInt64TypeInContext(context),
        .f32 = LLVMFloatTypeInContext(context),
        .f64 = LLVMDoubleTypeInContext(context),
        .ptr = LLVMPointerTypeInContext(context, SPACE_HOST),
    };
}

bool ir_constant(Val value, int64_t *constant)
{
    if (!LLVMIsAConstantInt(value) || !ir_bits(LLVMTypeOf(value)) || ir_bits(LLVMTypeOf(value)) > 64)
        return false;
    *constant = LLVMConstIntGetSExtValue(value);
    return true;
}

bool ir_is_constant(Val value, int64_t constant)
{
    int64_t found;
    return ir_constant(value, &found) && found == constant;
}

unsigned ir_bits(Ty type)
{
    if (ir_has_kind(type, LLVMPointerTypeKind))
        return 64;
    return ir_has_kind(type, LLVMIntegerTypeKind) ? LLVMGetIntTypeWidth(type) : 0;
}

unsigned ir_size(const Unit *u, Ty type) { return (unsigned)LLVMABISizeOfType(u->layout, type); }

unsigned ir_count_instructions(Val function)
{
    unsigned count = 0;
    for_each_block (block, function)
        for_each_inst (inst, block)
            count++;
    return count;
}

static const char *callee_name(Val value)
{
    size_t length;
    Val callee = ir_opcode(value) == LLVMCall ? LLVMIsAFunction(LLVMGetCalledValue(value)) : NULL;
    return callee ? LLVMGetValueName2(callee, &length) : "";
}

int ir_marker(Val value)
{
    const char *name = callee_name(value);
    if (!strncmp(name, MARKER_PREFIX, strlen(MARKER_PREFIX)))
        for (int marker = 0; marker < MARKER_END; marker++)
            if (markers[marker].name && !strcmp(name, markers[marker].name))
                return marker;
    return MARKER_NONE;
}

bool ir_is_wait(Val value) { return markers[ir_marker(value)].class == MARKER_WAITS; }
bool ir_is_count(Val value) { return markers[ir_marker(value)].class == MARKER_COUNTS; }

bool ir_calls(Val value, const char *intrinsic)
{
    const char *name = callee_name(value);
    size_t prefix = strlen("llvm."), length = strlen(intrinsic);
    return !strncmp(name, "llvm.", prefix) && !strncmp(name + prefix, intrinsic, length) &&
           (name[prefix + length] == '.' || !name[prefix + length]);
}

static bool is_pure_call(Val call)
{
    int marker = ir_marker(call);
    if (marker != MARKER_NONE)
        return markers[marker].class == MARKER_PURE;
    Val callee = LLVMIsAFunction(LLVMGetCalledValue(call));
    LLVMAttributeRef memory =
        callee ? LLVMGetEnumAttributeAtIndex(callee, LLVMAttributeFunctionIndex, llvm_attribute_kind("memory")) : NULL;
    return memory && !LLVMGetEnumAttributeValue(memory) && LLVMGetIntrinsicID(callee);
}

bool ir_is_pure(Val inst)
{
    switch ((int)ir_opcode(inst)) {
    case LLVMCall: return is_pure_call(inst);
    case 0:
    case LLVMPHI:
    case LLVMAlloca:
    case LLVMFence: return false;
    default: return !ir_pointer(inst) && !LLVMIsATerminatorInst(inst);
    }
}

unsigned ir_pointer_index(Val access) { return ir_opcode(access) == LLVMStore; }

Val ir_pointer(Val inst)
{
    LLVMOpcode op = ir_opcode(inst);
    bool accesses = op == LLVMLoad || op == LLVMStore || op == LLVMAtomicRMW || op == LLVMAtomicCmpXchg;
    return accesses ? ir_operand(inst, ir_pointer_index(inst)) : NULL;
}

Space ir_space(Val access) { return LLVMGetPointerAddressSpace(LLVMTypeOf(ir_pointer(access))); }

static bool is_int_to_pointer(Val value)
{
    return (LLVMIsAConstantExpr(value) ? LLVMGetConstOpcode(value) : ir_opcode(value)) == LLVMIntToPtr;
}

Val ir_address(const Unit *u, Val access)
{
    Val pointer = ir_pointer(access);
    if (LLVMIsAConstantPointerNull(pointer))
        return ir_int(u->i64, 0);
    return is_int_to_pointer(pointer) ? ir_operand(pointer, 0) : pointer;
}

Val ir_strip_offset(Val value, int64_t *offset)
{
    for (int64_t constant; ir_opcode(value) == LLVMAdd; *offset = (int64_t)((uint64_t)*offset + (uint64_t)constant)) {
        unsigned side = ir_constant(ir_operand(value, 1), &constant);
        if (!side && !ir_constant(ir_operand(value, 0), &constant))
            break;
        value = ir_operand(value, !side);
    }
    return value;
}

bool ir_is_ordered(Val access)
{
    return ir_opcode(access) == LLVMAtomicCmpXchg || LLVMGetVolatile(access) ||
           LLVMGetOrdering(access) != LLVMAtomicOrderingNotAtomic;
}

bool ir_is_fixed(Val value)
{
    int64_t offset = 0;
    value = ir_strip_offset(value, &offset);
    if (ir_opcode(value) == LLVMIntToPtr)
        return ir_is_fixed(ir_operand(value, 0));
    if (ir_opcode(value) == LLVMLoad)
        return ir_space(value) == SPACE_CONSTANT && ir_is_fixed(ir_pointer(value));
    return ir_marker(value) == MARKER_BLOCK;
}

int64_t ir_block_field_loaded(Val value)
{
    int64_t offset = 0;
    bool is_field = ir_opcode(value) == LLVMLoad && ir_is_fixed(value) &&
                    ir_marker(ir_strip_offset(ir_operand(ir_pointer(value), 0), &offset)) == MARKER_BLOCK;
    return is_field ? offset : -1;
}

static unsigned range_metadata(Val inst) { return llvm_metadata_kind(LLVMGetTypeContext(LLVMTypeOf(inst)), "range"); }

uint64_t ir_bound(Val inst)
{
    Val range = LLVMGetMetadata(inst, range_metadata(inst));
    return range && ir_operand_count(range) == 2 && LLVMIsNull(ir_operand(range, 0))
               ? LLVMConstIntGetZExtValue(ir_operand(range, 1))
               : 0;
}

void ir_set_bound(Val inst, uint64_t bound)
{
    Ty type = LLVMTypeOf(inst);
    LLVMSetMetadata(inst, range_metadata(inst),
                    LLVMMDNodeInContext(LLVMGetTypeContext(type), VALS(ir_int(type, 0), ir_int(type, (int64_t)bound))));
}

Val ir_incoming(Val phi, Bb from)
{
    for (unsigned i = 0;; i++)
        if (LLVMGetIncomingBlock(phi, i) == from)
            return LLVMGetIncomingValue(phi, i);
}

static Val splat_constant(Ty type, Val element)
{
    if (!ir_has_kind(type, LLVMVectorTypeKind))
        return element;
    Val elements[MAX_GANG];
    for (unsigned i = 0; i < LLVMGetVectorSize(type); i++)
        elements[i] = element;
    return LLVMConstVector(elements, LLVMGetVectorSize(type));
}

static Ty element_of(Ty type) { return ir_has_kind(type, LLVMVectorTypeKind) ? LLVMGetElementType(type) : type; }

Val ir_splat_int(Ty type, int64_t value) { return splat_constant(type, ir_int(element_of(type), value)); }
Val ir_splat_real(Ty type, double value) { return splat_constant(type, LLVMConstReal(element_of(type), value)); }

Ty ir_with_element(Ty like, Ty element)
{
    return ir_has_kind(like, LLVMVectorTypeKind) ? LLVMVectorType(element, LLVMGetVectorSize(like)) : element;
}

static Ty integer_like(Unit *u, Ty type)
{
    return LLVMIntTypeInContext(u->context, (unsigned)LLVMSizeOfTypeInBits(u->layout, type));
}

Val ir_to_integer(Unit *u, Val value, Ty integer)
{
    Ty type = LLVMTypeOf(value);
    if (ir_has_kind(type, LLVMPointerTypeKind))
        return LLVMBuildPtrToInt(u->b, value, integer, "");
    return ir_resize(u, ir_bitcast(u, value, integer_like(u, type)), integer);
}

Val ir_from_integer(Unit *u, Val integer, Ty type)
{
    if (ir_has_kind(type, LLVMPointerTypeKind))
        return LLVMBuildIntToPtr(u->b, integer, type, "");
    return ir_bitcast(u, ir_resize(u, integer, integer_like(u, type)), type);
}

Val ir_space_pointer(Unit *u, Space space, Val address)
{
    return LLVMBuildIntToPtr(u->b, address, LLVMPointerTypeInContext(u->context, space), "");
}

Val ir_block_field(Unit *u, Ty type, size_t offset)
{
    Val address = ir_add_int(u, ir_mark(u, MARKER_BLOCK, NULL, 0), (int64_t)offset);
    return ir_load(u, type, ir_space_pointer(u, SPACE_CONSTANT, address));
}

Val ir_mark(Unit *u, int marker, Val *arguments, size_t count)
{
    Val function = marker_function(u->module, markers, marker);
    return LLVMBuildCall2(u->b, LLVMGlobalGetValueType(function), function, arguments, (unsigned)count, "");
}

Val ir_intrinsic(Unit *u, const char *name, Ty *overloads, size_t overload_count, Val *arguments, size_t count)
{
    const char *whole = arena_format(&u->arena, "llvm.%s", name);
    unsigned id = LLVMLookupIntrinsicID(whole, strlen(whole));
    assert(id);
    Val function = LLVMGetIntrinsicDeclaration(u->module, id, overloads, overload_count);
    return LLVMBuildCall2(u->b, LLVMGlobalGetValueType(function), function, arguments, (unsigned)count, "");
}

Val ir_call_pointer(Unit *u, Ty result, Val callee, Val *arguments, size_t count)
{
    Ty *parameters = NEW_ARRAY(&u->arena, Ty, count);
    for (size_t i = 0; i < count; i++)
        parameters[i] = LLVMTypeOf(arguments[i]);
    Ty type = LLVMFunctionType(result, parameters, (unsigned)count, false);
    return LLVMBuildCall2(u->b, type, callee, arguments, (unsigned)count, "");
}

Val ir_clone(Unit *u, Val inst)
{
    Val copy = LLVMInstructionClone(inst);
    LLVMInsertIntoBuilder(u->b, copy);
    return copy;
}

static Val current_function(Unit *u) { return LLVMGetBasicBlockParent(LLVMGetInsertBlock(u->b)); }

Val ir_variable(Unit *u, Ty type)
{
    LLVMBuilderRef at_entry = LLVMCreateBuilderInContext(u->context);
    Bb entry = LLVMGetEntryBasicBlock(current_function(u));
    LLVMPositionBuilder(at_entry, entry, LLVMGetFirstInstruction(entry));
    Val variable = LLVMBuildAlloca(at_entry, type, "");
    LLVMDisposeBuilder(at_entry);
    return variable;
}

Val ir_read(Unit *u, Val variable) { return ir_load(u, LLVMGetAllocatedType(variable), variable); }

Bb ir_new_block(Unit *u) { return LLVMAppendBasicBlockInContext(u->context, current_function(u), ""); }

void ir_at_end(Unit *u, Bb block) { LLVMPositionBuilderAtEnd(u->b, block); }
void ir_before(Unit *u, Val inst) { LLVMPositionBuilderBefore(u->b, inst); }

void ir_after(Unit *u, Val inst)
{
    do
        inst = LLVMGetNextInstruction(inst);
    while (ir_opcode(inst) == LLVMPHI);
    ir_before(u, inst);
}

void ir_jump_into(Unit *u, Bb block)
{
    LLVMBuildBr(u->b, block);
    LLVMMoveBasicBlockAfter(block, LLVMGetInsertBlock(u->b));
    ir_at_end(u, block);
}

void ir_branch(Unit *u, Val condition, Bb yes, Bb no, Odds odds)
{
    Val branch = LLVMBuildCondBr(u->b, condition, yes, no);
    if (odds == ODDS_UNKNOWN)
        return;
    Val often = ir_int(u->i32, 2000), seldom = ir_int(u->i32, 1);
    Val weights[] = {LLVMMDStringInContext(u->context, "branch_weights", strlen("branch_weights")),
                     odds == ODDS_LIKELY ? often : seldom, odds == ODDS_LIKELY ? seldom : often};
    LLVMSetMetadata(branch, llvm_metadata_kind(u->context, "prof"),
                    LLVMMDNodeInContext(u->context, weights, COUNT_OF(weights)));
}

Bb ir_begin_if(Unit *u, Val condition, Odds odds)
{
    Bb then = ir_new_block(u), after = ir_new_block(u);
    ir_branch(u, condition, then, after, odds);
    ir_at_end(u, then);
    return after;
}

Counter ir_count_begin(Unit *u, uint32_t count)
{
    Bb before = LLVMGetInsertBlock(u->b), body = ir_new_block(u);
    ir_jump_into(u, body);
    Counter counter = {LLVMBuildPhi(u->b, u->i32, ""), ir_int(u->i32, count), body};
    ir_add_incoming(counter.index, ir_int(u->i32, 0), before);
    return counter;
}

void ir_forbid_unrolling(Unit *u, Val back_edge)
{
    const char *name = "llvm.loop.unroll.disable";
    LLVMMetadataRef word = LLVMMDStringInContext2(u->context, name, strlen(name));
    LLVMMetadataRef itself = LLVMTemporaryMDNode(u->context, NULL, 0);
    LLVMMetadataRef loop =
        LLVMMDNodeInContext2(u->context, (LLVMMetadataRef[]){itself, LLVMMDNodeInContext2(u->context, &word, 1)}, 2);
    LLVMMetadataReplaceAllUsesWith(itself, loop);
    LLVMSetMetadata(back_edge, llvm_metadata_kind(u->context, "llvm.loop"), LLVMMetadataAsValue(u->context, loop));
}

void ir_count_end(Unit *u, Counter counter, bool may_unroll)
{
    Val next = ir_add_int(u, counter.index, 1);
    Bb after = ir_new_block(u);
    ir_add_incoming(counter.index, next, LLVMGetInsertBlock(u->b));
    Val branch = LLVMBuildCondBr(u->b, ir_compare(u, LLVMIntULT, next, counter.count), counter.body, after);
    if (!may_unroll)
        ir_forbid_unrolling(u, branch);
    ir_at_end(u, after);
}

void ir_replace(Val inst, Val with)
{
    if (with)
        LLVMReplaceAllUsesWith(inst, with);
    LLVMInstructionEraseFromParent(inst);
}

void ir_add_incoming(Val phi, Val value, Bb from) { LLVMAddIncoming(phi, &value, &from, 1); }

/* The C API cannot change a phi's blocks, so the phis are made again. */
static void retarget_phis(Unit *u, Bb block, Bb old, Bb new)
{
    for_each_phi (phi, block) {
        ir_before(u, phi);
        Val copy = LLVMBuildPhi(u->b, LLVMTypeOf(phi), "");
        for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
            Bb from = LLVMGetIncomingBlock(phi, i);
            ir_add_incoming(copy, LLVMGetIncomingValue(phi, i), from == old ? new : from);
        }
        ir_replace(phi, copy);
    }
}

Bb ir_split_after(Unit *u, Val inst)
{
    Bb block = ir_block_of(inst);
    ir_at_end(u, block);
    Bb rest = ir_new_block(u);
    LLVMMoveBasicBlockAfter(rest, block);
    ir_at_end(u, rest);
    LLVMSetCurrentDebugLocation2(u->b, NULL);
    for (Val moved; (moved = LLVMGetNextInstruction(inst));) {
        LLVMInstructionRemoveFromParent(moved);
        LLVMInsertIntoBuilder(u->b, moved);
    }
    Val terminator = LLVMGetBasicBlockTerminator(rest);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        retarget_phis(u, LLVMGetSuccessor(terminator, i), block, rest);
    ir_at_end(u, block);
    LLVMSetCurrentDebugLocation2(u->b, LLVMInstructionGetDebugLoc(inst));
    return rest;
}

Bb ir_split_edge(Unit *u, Bb from, Bb to)
{
    Val terminator = LLVMGetBasicBlockTerminator(from);
    ir_before(u, terminator);
    Bb middle = ir_new_block(u);
    ir_at_end(u, middle);
    LLVMBuildBr(u->b, to);
    for (unsigned i = 0; i < LLVMGetNumSuccessors(terminator); i++)
        if (LLVMGetSuccessor(terminator, i) == to)
            LLVMSetSuccessor(terminator, i, middle);
    retarget_phis(u, to, from, middle);
    return middle;
}

Val ir_new_function(Unit *u, const char *name, Ty result)
{
    Val function = LLVMAddFunction(u->module, name, LLVMFunctionType(result, &u->ptr, 1, false));
    ir_set_attribute(function, "nounwind", true);
    ir_set_attribute(function, "null_pointer_is_valid", true);
    ir_at_end(u, LLVMAppendBasicBlockInContext(u->context, function, ""));
    LLVMSetCurrentDebugLocation2(u->b, NULL);
    return function;
}

void ir_set_attribute(Val function, const char *name, bool present)
{
    if (present)
        llvm_add_attribute(function, name, 0);
    else
        LLVMRemoveEnumAttributeAtIndex(function, LLVMAttributeFunctionIndex, llvm_attribute_kind(name));
}

/* LLVM 19 can only run passes on a module, but they skip a function that is marked optnone. */
void ir_run_passes(Unit *u, const char *pipeline, Val *functions, size_t count)
{
    for_each_function (function, u->module)
        ir_set_attribute(function, "optnone", count && !LLVMIsDeclaration(function));
    for (size_t i = 0; i < count; i++)
        ir_set_attribute(functions[i], "optnone", false);

    LLVMPassBuilderOptionsRef options = LLVMCreatePassBuilderOptions();
    LLVMPassBuilderOptionsSetSLPVectorization(options, true);
    LLVMErrorRef failure = LLVMRunPasses(u->module, pipeline, u->target->machine, options);
    assert(!failure);
    (void)failure;
    LLVMDisposePassBuilderOptions(options);

    for_each_function (function, u->module)
        ir_set_attribute(function, "optnone", false);
}
