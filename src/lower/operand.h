/* Reading and writing an instruction's operands.
 *
 * A value of .f32 or .f64 is a float or a double, a .pred is an i1, and anything else is an integer of its width. */
#pragma once
#include "lower/emit.h"

Type value_type(Lowering *l, PtxType type);

/* The type in which to move an operand without looking at it: for a register that holds floats, a float. */
Type moving_type(Lowering *l, const PtxOperand *operand);

Value read_as(Lowering *l, const PtxOperand *operand, Type type);
static inline Value read_operand(Lowering *l, const PtxOperand *operand)
{
    return read_as(l, operand, value_type(l, operand->type));
}

/* A wider register gets the value extended, as the operand's type says. */
void write_operand(Lowering *l, const PtxOperand *operand, Value a);

/* The current instruction's operand, counting the destination as 0. */
static inline Value source(Lowering *l, unsigned index) { return read_operand(l, &l->inst->operands[index]); }

/* The p of d|p, if there is one. */
void write_second_result(Lowering *l, Value a);

/* A vector's items, or else the operand itself. */
static inline unsigned item_count(const PtxOperand *operand)
{
    return operand->kind == OPERAND_VECTOR ? operand->count : 1;
}

static inline const PtxOperand *item_of(const PtxOperand *operand, unsigned index)
{
    return operand->kind == OPERAND_VECTOR ? &operand->items[index] : operand;
}

/* A .b128 register is two values, the low half first; any other operand is its items. */
enum { MAX_PARTS = 8 };

typedef struct {
    Value values[MAX_PARTS];
    unsigned count;
} Parts;

Parts read_parts(Lowering *l, const PtxOperand *operand);
void write_parts(Lowering *l, const PtxOperand *operand, const Value values[]);
unsigned part_count(const PtxOperand *operand);
Type part_type(Lowering *l, const PtxOperand *operand, unsigned index);

/* An OPERAND_ADDRESS, in the space that the instruction names. */
Address operand_address(Lowering *l, const PtxOperand *operand, PtxSpace space);

/* Whether a generic address lies in the space. */
Value is_in_space(Lowering *l, Value a, PtxSpace space);

Value read_special(Lowering *l, PtxSpecial special, unsigned component);
Value lane_id(Lowering *l);
