/* The module being widened, and short ways to read and write its IR. */
#pragma once
#include "abi/marker_ir.h"
#include "base/map.h"
#include "widen/widen.h"

#include <llvm-c/Target.h>

typedef LLVMValueRef Val;
typedef LLVMTypeRef Ty;
typedef LLVMBasicBlockRef Bb;
typedef ARRAY(Val) Vals;

/* The markers that widen/ adds to those of lower/. */
#define OWN_MARKERS(X)                                                                                             \
    X(POSITION, "position", PURE, "i")                                                                             \
    X(FRAMES, "frames", PURE, "l")          /* The address of the thread's WarpFrames. */                          \
    X(ALIGNED, "aligned", EFFECT, "vlll")   /* (value, low bits, address): faults if the value has one of them. */ \
    X(PREFETCH, "prefetch", EFFECT, "vll")  /* (address, distance): that far on will be wanted soon. */            \
    X(POLL, "poll", WAITS, "vi")            /* (Patience), on a polling loop's back edge. */                       \
    X(SUSPEND, "suspend", EFFECT, "viiiii") /* (point, WaitKind, members, a, b), just before a piece returns. */   \
    X(RESULT, "result", EFFECT, "i")        /* What the wait that the piece starts after gave. */                  \
    X(CAN_PASS, "can_pass", EFFECT, "bi")   /* (members): whether all members that matter are active. */           \
    X(KEEP_POLLING, "keep_polling", EFFECT, "bi") /* (as POLL): false once it is time to park. */                  \
    X(LEAVE, "leave", EFFECT, "vb")               /* (condition): the lane will meet no further collective. */

/* The turns of a polling loop in which no lane leaves it, after which the gang parks. */
typedef enum {
    PATIENCE_FOR_OWN_BLOCK = 1 << 8, /* It watches only shared memory, which nothing can change while it runs. */
    PATIENCE_USUAL = 1 << 10,
    PATIENCE_FOR_GRID = 1 << 16, /* The usual one where blocks wait for each other. */
    PATIENCE_FOR_WORK = 1 << 20, /* It does so much else that it is probably not waiting. */
} Patience;

#define X(id, name, class, type) MARKER_##id,
enum { MARKER_BEFORE_OWN = MARKER_NONE, OWN_MARKERS(X) MARKER_END };
#undef X

typedef struct Unit {
    Arena arena;
    LLVMContextRef context;
    LLVMModuleRef module;
    LLVMTargetDataRef layout;
    LLVMBuilderRef b;
    const Target *target;
    Ty none, i1, i8, i32, i64, f32, f64, ptr;
} Unit;

void unit_init(Unit *u, LLVMModuleRef module, const Target *target);

/* The loop's body may erase the current item, and does not see what it adds just after it. */
#define FOR_EACH_IN_LIST(Type, item, first, next) \
    for (Type item = (first), next_##item; item && (next_##item = next(item), 1); item = next_##item)
#define for_each_function(function, module) \
    FOR_EACH_IN_LIST(Val, function, LLVMGetFirstFunction(module), LLVMGetNextFunction)
#define for_each_block(block, function) \
    FOR_EACH_IN_LIST(Bb, block, LLVMGetFirstBasicBlock(function), LLVMGetNextBasicBlock)
#define for_each_inst(inst, block) FOR_EACH_IN_LIST(Val, inst, LLVMGetFirstInstruction(block), LLVMGetNextInstruction)
#define for_each_phi(phi, block) FOR_EACH_IN_LIST(Val, phi, LLVMIsAPHINode(LLVMGetFirstInstruction(block)), ir_next_phi)
#define for_each_use(use, value) FOR_EACH_IN_LIST(LLVMUseRef, use, LLVMGetFirstUse(value), LLVMGetNextUse)

/* ---- Reading ---- */

/* 0 for a value that is no instruction. */
static inline LLVMOpcode ir_opcode(Val value) { return LLVMGetInstructionOpcode(value); }
static inline Val ir_operand(Val value, unsigned index) { return LLVMGetOperand(value, index); }
static inline unsigned ir_operand_count(Val value) { return (unsigned)LLVMGetNumOperands(value); }
static inline Val ir_next_phi(Val phi) { return LLVMIsAPHINode(LLVMGetNextInstruction(phi)); }
static inline Bb ir_block_of(Val inst) { return LLVMGetInstructionParent(inst); }
static inline bool ir_has_kind(Ty type, LLVMTypeKind kind) { return LLVMGetTypeKind(type) == kind; }

/* Whether the value is an integer constant of at most 64 bits; if so, it is stored sign-extended. */
bool ir_constant(Val value, int64_t *constant);
bool ir_is_constant(Val value, int64_t constant);

/* The width of an integer or pointer type, and 0 for any other. */
unsigned ir_bits(Ty type);
unsigned ir_size(const Unit *u, Ty type);
unsigned ir_count_instructions(Val function);

/* A Marker or one of OWN_MARKERS; MARKER_NONE for anything else. */
int ir_marker(Val value);
bool ir_is_wait(Val value);
bool ir_is_count(Val value);

/* Whether it is a call of the intrinsic, named without "llvm." and type suffixes. */
bool ir_calls(Val value, const char *intrinsic);

static inline bool ir_is_division(LLVMOpcode op)
{
    return op == LLVMUDiv || op == LLVMSDiv || op == LLVMURem || op == LLVMSRem;
}

/* Whether the instruction neither touches memory nor has an effect. Phis and terminators are not pure. */
bool ir_is_pure(Val inst);

/* The pointer of a load, store or atomic; NULL for anything else. */
Val ir_pointer(Val inst);
unsigned ir_pointer_index(Val access);
Space ir_space(Val access);

/* The integer that the access's pointer was made from, or else the pointer. */
Val ir_address(const Unit *u, Val access);

/* Takes added constants off an integer, and adds them to `offset`. */
Val ir_strip_offset(Val value, int64_t *offset);

/* Whether the access is atomic or volatile. */
bool ir_is_ordered(Val access);

/* Whether the value is the Block's address, or was loaded from a constant offset of such a value. It can be computed
 * anywhere, and is the same for the whole block. */
bool ir_is_fixed(Val value);

/* The offset of the Block's field that the value is a load of, or -1. */
int64_t ir_block_field_loaded(Val value);

/* The bound that !range metadata puts on a value, which starts at 0; or 0 if it has none. */
uint64_t ir_bound(Val inst);
void ir_set_bound(Val inst, uint64_t bound);

Val ir_incoming(Val phi, Bb from);

/* ---- Writing, at the builder's place ---- */

static inline Val ir_int(Ty type, int64_t value)
{
    return LLVMConstInt(type, (uint64_t)value & low_bits(LLVMGetIntTypeWidth(type)), false);
}

/* An integer or float constant, of a scalar or vector type. */
Val ir_splat_int(Ty type, int64_t value);
Val ir_splat_real(Ty type, double value);

/* The type with the same number of elements, if it has any. */
Ty ir_with_element(Ty like, Ty element);

static inline Val ir_binary(Unit *u, LLVMOpcode op, Val a, Val b) { return LLVMBuildBinOp(u->b, op, a, b, ""); }
static inline Val ir_binary_int(Unit *u, LLVMOpcode op, Val a, int64_t b)
{
    return ir_binary(u, op, a, ir_splat_int(LLVMTypeOf(a), b));
}
static inline Val ir_add_int(Unit *u, Val a, int64_t b) { return b ? ir_binary_int(u, LLVMAdd, a, b) : a; }
static inline Val ir_compare(Unit *u, LLVMIntPredicate how, Val a, Val b) { return LLVMBuildICmp(u->b, how, a, b, ""); }
static inline Val ir_compare_int(Unit *u, LLVMIntPredicate how, Val a, int64_t b)
{
    return ir_compare(u, how, a, ir_splat_int(LLVMTypeOf(a), b));
}
static inline Val ir_select(Unit *u, Val test, Val a, Val b) { return LLVMBuildSelect(u->b, test, a, b, ""); }
static inline Val ir_resize(Unit *u, Val value, Ty type) { return LLVMBuildIntCast2(u->b, value, type, false, ""); }
static inline Val ir_bitcast(Unit *u, Val value, Ty type) { return LLVMBuildBitCast(u->b, value, type, ""); }
static inline Val ir_load(Unit *u, Ty type, Val pointer) { return LLVMBuildLoad2(u->b, type, pointer, ""); }
static inline Val ir_store(Unit *u, Val value, Val pointer) { return LLVMBuildStore(u->b, value, pointer); }
static inline Val ir_index(Unit *u, Ty type, Val pointer, Val index)
{
    return LLVMBuildGEP2(u->b, type, pointer, &index, 1, "");
}
static inline Val ir_offset(Unit *u, Val pointer, int64_t bytes)
{
    return bytes ? ir_index(u, u->i8, pointer, ir_int(u->i64, bytes)) : pointer;
}

/* A divisor with ones for zeros. To LLVM, a constant zero in one lane spoils the quotient in all. */
static inline Val ir_nonzero(Unit *u, Val divisor)
{
    return ir_select(u, ir_compare_int(u, LLVMIntEQ, divisor, 0), ir_splat_int(LLVMTypeOf(divisor), 1), divisor);
}

/* Between any scalar and an integer at least as wide, either way. */
Val ir_to_integer(Unit *u, Val value, Ty integer);
Val ir_from_integer(Unit *u, Val integer, Ty type);

Val ir_space_pointer(Unit *u, Space space, Val address);

/* A field of the Block, as lower/ would load it. */
Val ir_block_field(Unit *u, Ty type, size_t offset);

/* Lists in the calls below: their items, and how many there are. */
#define VALS(...) (Val[]){__VA_ARGS__}, sizeof((Val[]){__VA_ARGS__}) / sizeof(Val)
#define TYS(...) (Ty[]){__VA_ARGS__}, sizeof((Ty[]){__VA_ARGS__}) / sizeof(Ty)

Val ir_mark(Unit *u, int marker, Val *arguments, size_t count);
Val ir_intrinsic(Unit *u, const char *name, Ty *overloads, size_t overload_count, Val *arguments, size_t count);
Val ir_call_pointer(Unit *u, Ty result, Val callee, Val *arguments, size_t count);

/* A copy of the instruction, with the same operands. */
Val ir_clone(Unit *u, Val inst);

/* A variable in the current function, which LLVM will turn into SSA values. */
Val ir_variable(Unit *u, Ty type);
Val ir_read(Unit *u, Val variable);

Bb ir_new_block(Unit *u);
void ir_at_end(Unit *u, Bb block);
void ir_before(Unit *u, Val inst);
void ir_after(Unit *u, Val inst); /* And after any phis. */
void ir_jump_into(Unit *u, Bb block);

typedef enum { ODDS_UNKNOWN, ODDS_LIKELY, ODDS_UNLIKELY } Odds;
void ir_branch(Unit *u, Val condition, Bb yes, Bb no, Odds odds);

/* Code that runs only if the condition holds. ir_end_if takes what ir_begin_if returned. */
Bb ir_begin_if(Unit *u, Val condition, Odds odds);
static inline void ir_end_if(Unit *u, Bb after) { ir_jump_into(u, after); }

void ir_forbid_unrolling(Unit *u, Val back_edge);

/* A loop over `index` from 0 up to `count`, which is at least 1. */
typedef struct {
    Val index, count;
    Bb body;
} Counter;
Counter ir_count_begin(Unit *u, uint32_t count);
void ir_count_end(Unit *u, Counter counter, bool may_unroll);

/* ---- Editing ---- */

void ir_replace(Val inst, Val with);
void ir_add_incoming(Val phi, Val value, Bb from);

/* Moves what follows the instruction to a new block, and returns that. The old block is left with no terminator. */
Bb ir_split_after(Unit *u, Val inst);

/* Puts a new block, holding only a jump, on the edge. */
Bb ir_split_edge(Unit *u, Bb from, Bb to);

/* Adds a function with one pointer parameter, and puts the builder in its entry block. */
Val ir_new_function(Unit *u, const char *name, Ty result);
void ir_set_attribute(Val function, const char *name, bool present);

/* Runs a pipeline of LLVM's passes on these functions, or with none given on the module. */
void ir_run_passes(Unit *u, const char *pipeline, Val *functions, size_t count);
