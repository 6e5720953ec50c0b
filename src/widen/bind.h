/* Gives markers and address spaces their meaning on the host, for code that acts for one thread at a time. */
#pragma once
#include "widen/ir.h"

/* What a function knows of where it runs. */
typedef struct {
    Val block;  /* Pointers. */
    Val thread; /* NULL in the vector form. */
    Val shared;
} Place;

/* Loads them at the builder, from the function's first parameter: a Thread, or else a Block. */
Place bind_place(Unit *u, bool is_thread);

/* Rewrites every marker and every access to a space. A NULL place means that the function takes a thread. */
void bind_function(Unit *u, Val function, const Place *place);

/* The host pointer for an integer address in any space but the frame. */
Val bind_pointer(Unit *u, const Place *place, Space space, Val address);

/* Tells LLVM which other accesses this one, which was made for the space, cannot overlap. */
Val bind_aliasing(Unit *u, Val access, Space space);

Val bind_call_service(Unit *u, const Place *place, size_t offset, Ty result, Val *arguments, size_t count);

/* ---- arithmetic.c: each of these takes scalars or vectors ---- */

/* What an atomicrmw stores, given what it found and its operand. */
Val arithmetic_update(Unit *u, Val atomic, Val old, Val operand);
bool arithmetic_flushes(const Unit *u, Val atomic);

/* MARKER_RCP, MARKER_RSQRT and MARKER_FMA. `operands` take the place of the call's own. */
bool arithmetic_is_marker(int marker);
Val arithmetic_marker(Unit *u, Val call, const Val *operands);

/* Division and remainder of vectors of at most 32 bits, through doubles. The divisor is not zero; a scalar one is
 * inverted once. */
Val arithmetic_divide(Unit *u, LLVMOpcode op, Val dividend, Val divisor);

/* llvm.fptosi.sat and llvm.fptoui.sat, which LLVM would do element by element. */
Val arithmetic_saturate(Unit *u, Val real, Ty integer, bool is_signed);

Val arithmetic_splat(Unit *u, Val scalar, unsigned lanes);
