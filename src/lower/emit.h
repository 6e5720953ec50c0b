/* What the parts of lower/ share: the state of one lowering, and a short vocabulary for building IR. */
#pragma once
#include "abi/marker_ir.h"
#include "abi/services.h"
#include "base/llvm.h"
#include "lower/lower.h"

typedef LLVMValueRef Value;
typedef LLVMTypeRef Type;
typedef LLVMBasicBlockRef BasicBlock;

typedef struct Activation Activation;
typedef struct DebugInfo DebugInfo;
typedef struct KernelPlan KernelPlan;
typedef struct Sites Sites;

/* The LLVM function that is being written: the kernel, or a lane function. */
typedef struct {
    Value function;
    LLVMMetadataRef scope, inlined_at; /* For the line table. */
    Value thread_slot;                 /* For a debugger. */
} Output;

typedef struct {
    Arena arena;
    jmp_buf on_error;
    Error *error;

    const PtxModule *ptx;
    KernelPlan *plan;
    bool host_rounds;
    const struct Instrumenter *instrumenter; /* Or NULL. */
    void *instrument;                        /* Its own state. */
    Sites *sites;

    LLVMContextRef context;
    LLVMModuleRef module, routines;
    LLVMBuilderRef builder, slot_builder;
    Type i1, i8, i16, i32, i64, f16, f32, f64, ptr, none;
    DebugInfo *debug;

    Output output;
    Activation *activation;
    const PtxInst *inst;
    Value guard; /* If set, registers are written only where it is true. */
} Lowering;

/* These end the lowering. The first names the current instruction as unsupported. */
_Noreturn void refuse(Lowering *l);
_Noreturn void fail(Lowering *l, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

/* Passes its arguments as an array and a count. */
#define VALUES(...) (Value[]){__VA_ARGS__}, (unsigned)COUNT_OF(((Value[]){__VA_ARGS__}))

/* ---- Types and constants ---- */

static inline Type int_type(Lowering *l, unsigned bits) { return LLVMIntTypeInContext(l->context, bits); }
static inline bool is_integer(Value a) { return LLVMGetTypeKind(LLVMTypeOf(a)) == LLVMIntegerTypeKind; }
unsigned type_bits(Type type);
static inline unsigned bits_of(Value a) { return type_bits(LLVMTypeOf(a)); }

static inline Value constant(Type type, uint64_t n) { return LLVMConstInt(type, n & low_bits(type_bits(type)), false); }
static inline Value const1(Lowering *l, bool n) { return constant(l->i1, n); }
static inline Value const32(Lowering *l, uint32_t n) { return constant(l->i32, n); }
static inline Value const64(Lowering *l, uint64_t n) { return constant(l->i64, n); }
static inline Value int_like(Value a, uint64_t n) { return constant(LLVMTypeOf(a), n); }
static inline Value real_like(Value a, double x) { return LLVMConstReal(LLVMTypeOf(a), x); }

/* ---- Arithmetic ---- */

#define BINARY_OPERATION(name, Build) \
    static inline Value ir_##name(Lowering *l, Value a, Value b) { return LLVMBuild##Build(l->builder, a, b, ""); }
BINARY_OPERATION(add, Add)
BINARY_OPERATION(sub, Sub)
BINARY_OPERATION(mul, Mul)
BINARY_OPERATION(and, And)
BINARY_OPERATION(or, Or)
BINARY_OPERATION(xor, Xor)
BINARY_OPERATION(fadd, FAdd)
BINARY_OPERATION(fsub, FSub)
BINARY_OPERATION(fmul, FMul)
BINARY_OPERATION(fdiv, FDiv)
#undef BINARY_OPERATION

static inline Value ir_not(Lowering *l, Value a) { return LLVMBuildNot(l->builder, a, ""); }
static inline Value ir_neg(Lowering *l, Value a) { return LLVMBuildNeg(l->builder, a, ""); }
static inline Value ir_fneg(Lowering *l, Value a) { return LLVMBuildFNeg(l->builder, a, ""); }
static inline Value ir_mask(Lowering *l, Value a, uint64_t mask) { return ir_and(l, a, int_like(a, mask)); }

static inline Value ir_select(Lowering *l, Value condition, Value a, Value b)
{
    return LLVMBuildSelect(l->builder, condition, a, b, "");
}

static inline Value ir_compare(Lowering *l, LLVMIntPredicate predicate, Value a, Value b)
{
    return LLVMBuildICmp(l->builder, predicate, a, b, "");
}

static inline Value ir_fcompare(Lowering *l, LLVMRealPredicate predicate, Value a, Value b)
{
    return LLVMBuildFCmp(l->builder, predicate, a, b, "");
}

static inline Value ir_is(Lowering *l, Value a, uint64_t n) { return ir_compare(l, LLVMIntEQ, a, int_like(a, n)); }
static inline Value ir_is_set(Lowering *l, Value a) { return ir_compare(l, LLVMIntNE, a, int_like(a, 0)); }
static inline Value ir_is_nan(Lowering *l, Value a) { return ir_fcompare(l, LLVMRealUNO, a, a); }

static inline Value ir_bitcast(Lowering *l, Value a, Type type) { return LLVMBuildBitCast(l->builder, a, type, ""); }
static inline Value ir_bits(Lowering *l, Value a) { return ir_bitcast(l, a, int_type(l, bits_of(a))); }
static inline Value ir_fcast(Lowering *l, Value a, Type type) { return LLVMBuildFPCast(l->builder, a, type, ""); }

/* Truncates or extends a value's bits to those of `type`. Either may be a floating-point type. */
Value ir_resize(Lowering *l, Value a, Type type, bool is_signed);

/* A count, of any width, that reaches the value's width shifts everything out. */
Value ir_shift_left(Lowering *l, Value a, Value count);
Value ir_shift_right(Lowering *l, Value a, Value count, bool is_signed);
static inline Value ir_shl(Lowering *l, Value a, unsigned n) { return ir_shift_left(l, a, const32(l, n)); }
static inline Value ir_lshr(Lowering *l, Value a, unsigned n) { return ir_shift_right(l, a, const32(l, n), false); }

/* The bits from `position` up, as many as `type` has. */
Value ir_extract(Lowering *l, Value a, unsigned position, Type type);
/* A field, extended to the type of the whole. */
Value ir_field(Lowering *l, Value a, unsigned position, unsigned bits, bool is_signed);
/* The parts joined into one integer, with the first in its lowest bits. */
Value ir_pack(Lowering *l, const Value parts[], unsigned count);

Value ir_min(Lowering *l, Value a, Value b, bool is_signed);
Value ir_max(Lowering *l, Value a, Value b, bool is_signed);
/* Limits an integer to the range of one of `bits` bits. Its type stays. */
Value ir_saturate(Lowering *l, Value a, bool is_signed, unsigned bits, bool to_signed);

/* ---- Calls ---- */

Value ir_call(Lowering *l, Value function, Value args[], unsigned count);

/* An LLVM intrinsic, overloaded on the type of its first argument. */
Value call_intrinsic(Lowering *l, const char *name, Value args[], unsigned count);
#define INTRINSIC(l, name, ...) call_intrinsic(l, "llvm." name, VALUES(__VA_ARGS__))

Value call_marker(Lowering *l, Marker marker, Value args[], unsigned count);
#define MARK(l, marker, ...) call_marker(l, MARKER_##marker, VALUES(__VA_ARGS__))
#define MARK0(l, marker) call_marker(l, MARKER_##marker, NULL, 0)

/* A C function of routines/, by name. It is inlined unless it is declared noinline, as a WarpRoutine must be.
 * Each argument is bit-cast or zero-extended to its parameter's type. */
Value routine_named(Lowering *l, const char *name);
Value call_routine(Lowering *l, const char *name, Value args[], unsigned count);
#define ROUTINE(l, name, ...) call_routine(l, name, VALUES(__VA_ARGS__))
void link_routines(Lowering *l);

/* A member of Services, with the caller's Thread before the arguments. Addresses are passed as i64. */
Value call_service(Lowering *l, size_t offset, Type result, Value args[], unsigned count);
#define SERVICE(l, name, result, ...) call_service(l, offsetof(Services, name), result, VALUES(__VA_ARGS__))

static inline Value current_thread(Lowering *l) { return LLVMGetParam(l->output.function, 0); }

/* ---- Control ---- */

BasicBlock block_new(Lowering *l);
/* Continues in `block`, and falls through to it if the current block is open. */
void block_enter(Lowering *l, BasicBlock block);
bool block_is_open(Lowering *l);
static inline BasicBlock block_current(Lowering *l) { return LLVMGetInsertBlock(l->builder); }
static inline void ir_jump(Lowering *l, BasicBlock block) { LLVMBuildBr(l->builder, block); }

/* Continues in a block that runs only if `condition` holds. Enter the block that is returned to end it. */
BasicBlock ir_if(Lowering *l, Value condition);

void ir_fault(Lowering *l, FaultKind kind); /* Closes the block. */
void ir_fault_if(Lowering *l, Value condition, FaultKind kind);

/* A variable, which LLVM will keep in SSA values. */
Value slot_new(Lowering *l, Type type);
Value slot_get(Lowering *l, Value slot);
static inline void slot_set(Lowering *l, Value slot, Value a) { LLVMBuildStore(l->builder, a, slot); }

/* ---- Memory ---- */

/* `base` is an integer of the space's width, except that in SPACE_HOST it may be a pointer into a slot. */
typedef struct {
    Space space;
    Value base;
} Address;

Address address_in(Lowering *l, Space space, Value integer);
Address address_add(Lowering *l, Address address, int64_t offset);
Value address_pointer(Lowering *l, Address address);

/* `align` is what the access must have; 1 tests nothing. */
Value ir_load(Lowering *l, Address address, Type type, unsigned align);
Value ir_store(Lowering *l, Address address, Value a, unsigned align);

Value load_constant(Lowering *l, Value base, size_t offset, Type type);
#define BLOCK_FIELD(l, field, type) load_constant(l, MARK0(l, BLOCK), offsetof(Block, field), type)

/* The 32-bit words that a WarpRoutine reads and writes. */
static inline Address frame_word(Lowering *l, unsigned word) { return (Address){SPACE_FRAME, const32(l, 4 * word)}; }
