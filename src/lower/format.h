/* PTX's floating-point formats. An element of .f64 is worked on as a double, and one of any other as a float. */
#pragma once
#include "lower/operand.h"
#include "lower/routines/rounding.h"

/* .f16 for .f16x2, and so on. */
PtxType element_type(PtxType type);

/* One element of a value, exactly. With `flush`, a subnormal one becomes zero. */
Value float_element(Lowering *l, Value a, PtxType type, unsigned index, bool flush);

typedef struct {
    Rounding rounding;
    bool flush;       /* A result that is tiny after rounding becomes zero. */
    bool stay_finite; /* .satfinite */
    bool saturate;    /* To the range from 0 to 1. */
    bool relu;
} FloatMode;

FloatMode float_mode(const PtxInst *inst);

/* A float or a double as an element of `type`. It must be exact, or rounded to odd with two bits to spare. */
Value float_result(Lowering *l, Value x, PtxType type, FloatMode mode);

/* Whether the instruction would give another result if the host flushed subnormals. */
bool needs_subnormals(const PtxInst *inst);

/* Whether arithmetic or a comparison on `type` is .ftz, and the host will not see to that. */
bool must_flush(Lowering *l, const PtxInst *inst, PtxType type);

Value flush_subnormal(Lowering *l, Value x);

/* Zero with the sign of x where `condition` holds. */
Value flush_where(Lowering *l, Value condition, Value x);

/* Whether the magnitude of x is below `limit`. */
Value is_below(Lowering *l, Value x, double limit);

/* The least or greatest of two floats or doubles, passing over a NaN. */
Value float_extreme(Lowering *l, Value a, Value b, bool is_min);
