/* Functions: their bodies, their variables and the calls between them. plan.h describes the three kinds of call. */
#pragma once
#include "lower/plan.h"

typedef struct Cycle Cycle;

/* One copy of a function's body in the output. */
struct Activation {
    FunctionPlan *plan;
    Value *registers;   /* Slots, made on first use: see register_slot. */
    Address *variables; /* By index, for the parameters that are not in the frame. */
    BasicBlock *labels; /* By instruction index. */
    BasicBlock exit;    /* Where `ret` goes. */
    Value frame;        /* Its offset in local memory. In a cycle, that is in the Cycle's slot instead. */
    Cycle *cycle;
};

/* ---- operand.c ---- */

Type *choose_register_types(Lowering *l, const PtxFunction *function);

/* After a function's registers come these, and then the high halves of its .b128 registers. */
typedef enum { HIDDEN_CARRY, HIDDEN_STACK_TOP, HIDDEN_COUNT } HiddenRegister;

static inline uint32_t slot_count(const PtxFunction *function) { return 2 * function->registers.count + HIDDEN_COUNT; }

Value read_hidden(Lowering *l, HiddenRegister hidden);
void write_hidden(Lowering *l, HiddenRegister hidden, Value a);

/* ---- body.c ---- */

Activation *activation_new(Lowering *l, FunctionPlan *plan);

/* Lowers the body from the current block on. It ends in jumps to `exit`. */
void lower_body(Lowering *l, Activation *activation);

/* The same, but with its cycle if it is in one, and continuing after it. */
void lower_function(Lowering *l, Activation *activation);

/* Starts a new LLVM function, whose first parameter is the thread. */
void begin_output(Lowering *l, FunctionPlan *plan, const char *name, const char *signature);

Value current_frame(Lowering *l);
Value stack_top(Lowering *l); /* Where a callee's frame may start. */

/* Faults unless local memory has `size` bytes from `start` on. */
void check_stack(Lowering *l, Value start, Value size);

Address frame_address(Lowering *l, const FunctionPlan *plan, Value frame, const PtxSymbol *variable);

/* Where a variable of any space lies. */
Address variable_address(Lowering *l, const PtxSymbol *variable);

/* A member of the table of addresses and handles that a launch gets. */
Value symbol_value(Lowering *l, const PtxSymbol *symbol);

/* ---- call.c ---- */

/* Copy a call's arguments to the callee's frame, and its results from there. */
void pass_arguments(Lowering *l, const PtxInst *call, const FunctionPlan *callee, Value frame);
void take_results(Lowering *l, const PtxInst *call, const FunctionPlan *callee, Value frame);

/* The bytes at `offset` in one of a call's arguments, and its one result. */
Value call_argument(Lowering *l, const PtxInst *call, unsigned index, unsigned offset, Type type);
void set_call_result(Lowering *l, const PtxInst *call, Value result);

/* ---- recursion.c ---- */

void lower_cycle(Lowering *l, Activation *first);
void call_within_cycle(Lowering *l, const PtxInst *call, const FunctionPlan *callee);
Value cycle_frame(Lowering *l, const Cycle *cycle);

/* ---- imports.c ---- */

bool is_import(const PtxSymbol *function);
void call_import(Lowering *l, const PtxInst *call, const PtxSymbol *function);

/* ---- debug.c ---- */

void debug_begin_function(Lowering *l, FunctionPlan *plan);
void debug_begin_inlining(Lowering *l, FunctionPlan *plan); /* It lasts until `output` is restored. */
void debug_locate(Lowering *l, const PtxLocation *location);
/* Gives the current function a variable of type dim3, whose address a DWARF expression finds from that of the slot. */
void debug_describe_triple(Lowering *l, const char *name, Value slot, uint64_t *expression, size_t length);
void debug_finish(Lowering *l);
