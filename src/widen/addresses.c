/* What is done with an address besides using it: testing its alignment, and prefetching from it. */
#include "widen/gang.h"

#include "abi/services.h"

void emit_alignment_test(Gang *g, Val marker)
{
    Unit *u = g->u;
    Val value = ir_operand(marker, 0), bits = ir_operand(marker, 1), seen = NULL;
    Shape shape = gang_shape(g, value);
    bool by_parts = shape_has_parts(shape) && (!g->mask || shape.span == g->width);
    for (unsigned lane = 0; by_parts && lane < g->width; lane++)
        by_parts = !((uint64_t)shape_step(shape, lane, shape.span) & LLVMConstIntGetZExtValue(bits));

    if (by_parts) {
        for (unsigned lane = 0; lane < g->width; lane += shape.span)
            seen = seen ? ir_binary(u, LLVMOr, seen, gang_lane(g, value, lane)) : gang_lane(g, value, lane);
        ir_mark(u, MARKER_ALIGNED, VALS(seen, bits, seen));
        return;
    }
    Vec values = gang_vector(g, value), odd = gang_splat(g, ir_resize(u, bits, u->i32));
    for (unsigned c = 0; c < g->chunks; c++)
        odd[c] =
            ir_compare_int(u, LLVMIntNE, ir_binary(u, LLVMAnd, ir_resize(u, values[c], LLVMTypeOf(odd[c])), odd[c]), 0);
    Bb after = ir_begin_if(u, mask_any(g, mask_and(g, g->mask, odd)), ODDS_UNLIKELY);
    ir_mark(u, MARKER_FAULT, VALS(ir_int(u->i32, FAULT_MISALIGNED), ir_int(u->i64, 0)));
    ir_end_if(u, after);
}

void emit_prefetch(Gang *g, Val marker)
{
    enum { LINE = 64, WIDEST_LANE = 64 };
    Unit *u = g->u;
    Val address = ir_operand(marker, 0), distance = ir_operand(marker, 1);
    Shape shape = gang_shape(g, address);
    if (!shape_has_parts(shape) || !gang_is_uniform(g, distance) || shape_flat_span(g->shapes, shape) == shape.span)
        return;
    for (unsigned first = 0; first < g->width; first += shape.span) {
        int64_t last = shape_step(shape, first + shape.span - 1, shape.span);
        if (last < 0 || last > (int64_t)WIDEST_LANE * shape.span)
            continue;
        Val start =
            ir_from_integer(u, ir_binary(u, LLVMAdd, gang_lane(g, address, first), gang_lane(g, distance, 0)), u->ptr);
        for (int64_t offset = 0; offset <= last; offset += LINE)
            ir_intrinsic(u, "prefetch", TYS(u->ptr),
                         VALS(ir_offset(u, start, offset), ir_int(u->i32, 0), ir_int(u->i32, 3), ir_int(u->i32, 1)));
    }
}
