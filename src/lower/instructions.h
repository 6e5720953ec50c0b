/* The table of instructions, instructions.def, and the functions that it names. */
#pragma once
#include "lower/operand.h"

/* Returns the value of the first operand, or NULL if there is none or it has been written already. */
typedef Value InstructionLowering(Lowering *l, const PtxInst *inst);

#define INSTRUCTION(op, effect, lowering) InstructionLowering lower_##lowering;
#define NUMERIC(op, integers, floats) InstructionLowering lower_##integers, lower_##floats;
#include "lower/instructions.def"

void lower_instruction(Lowering *l, const PtxInst *inst);

/* Whether it may be a wait point, or make a loop around it a polling loop. */
bool may_wait(const PtxInst *inst);

/* What .and, .or or .xor does, and what a comparison of integers is. */
Value apply_logic(Lowering *l, PtxMod operation, Value a, Value b);
Value compare_integers(Lowering *l, PtxMod comparison, Value a, Value b, bool is_signed);

/* What .relaxed and its kin mean for an access that reads, writes or does both. */
LLVMAtomicOrdering memory_order(const PtxInst *inst);

/* The instruction's operation, done atomically. Returns the old value. */
Value atomic_modify(Lowering *l, const PtxInst *inst, Address address, Value b);
