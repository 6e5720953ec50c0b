/* Pure instructions. One whose shape has parts is done once for each part, on scalars; any other on vectors. */
#include "widen/gang.h"

/* The intrinsics that LLVM also has for vectors. */
static const struct {
    const char *name;
    enum { ON_RESULT, ON_OPERAND, ON_BOTH } overload;
    bool last_is_flag;
} intrinsics[] = {
    {"abs", ON_RESULT, true},
    {"ctlz", ON_RESULT, true},
    {"cttz", ON_RESULT, true},
    {"is.fpclass", ON_OPERAND, true},
    {"scmp", ON_BOTH, false},
    {"ucmp", ON_BOTH, false},
#define PLAIN(name) {name, ON_RESULT, false}
    PLAIN("bitreverse"),
    PLAIN("bswap"),
    PLAIN("canonicalize"),
    PLAIN("ceil"),
    PLAIN("copysign"),
    PLAIN("ctpop"),
    PLAIN("fabs"),
    PLAIN("floor"),
    PLAIN("fma"),
    PLAIN("fmuladd"),
    PLAIN("fshl"),
    PLAIN("fshr"),
    PLAIN("maximum"),
    PLAIN("maximumnum"),
    PLAIN("maxnum"),
    PLAIN("minimum"),
    PLAIN("minimumnum"),
    PLAIN("minnum"),
    PLAIN("nearbyint"),
    PLAIN("rint"),
    PLAIN("round"),
    PLAIN("roundeven"),
    PLAIN("sadd.sat"),
    PLAIN("smax"),
    PLAIN("smin"),
    PLAIN("sqrt"),
    PLAIN("ssub.sat"),
    PLAIN("trunc"),
    PLAIN("uadd.sat"),
    PLAIN("umax"),
    PLAIN("umin"),
    PLAIN("usub.sat"),
#undef PLAIN
};

static bool is_division(LLVMOpcode op) { return op == LLVMUDiv || op == LLVMSDiv || op == LLVMURem || op == LLVMSRem; }

/* NULL if the call has no vector form. */
static Val call_on_chunk(Gang *g, Val call, Val *operands)
{
    Unit *u = g->u;
    int marker = ir_marker(call);
    if (marker != MARKER_NONE)
        return arithmetic_estimate(u, marker, operands[0]);
    if (ir_calls(call, "fptosi.sat") || ir_calls(call, "fptoui.sat"))
        return arithmetic_saturate(u, operands[0], LLVMTypeOf(call), ir_calls(call, "fptosi.sat"));
    for (size_t i = 0; i < COUNT_OF(intrinsics); i++) {
        if (!ir_calls(call, intrinsics[i].name))
            continue;
        unsigned count = LLVMGetNumArgOperands(call);
        if (intrinsics[i].last_is_flag)
            operands[count - 1] = ir_operand(call, count - 1);
        Ty types[] = {gang_chunk(g, LLVMTypeOf(call)), LLVMTypeOf(operands[0])};
        return ir_intrinsic(u, intrinsics[i].name, types + (intrinsics[i].overload == ON_OPERAND),
                            intrinsics[i].overload == ON_BOTH ? 2 : 1, operands, count);
    }
    return NULL;
}

/* NULL if the instruction has no vector form. */
static Val operation_on_chunk(Gang *g, Val inst, Val *operands)
{
    Unit *u = g->u;
    LLVMOpcode op = ir_opcode(inst);
    switch (op) {
    case LLVMCall: return call_on_chunk(g, inst, operands);
    case LLVMICmp: return ir_compare(u, LLVMGetICmpPredicate(inst), operands[0], operands[1]);
    case LLVMFCmp: return LLVMBuildFCmp(u->b, LLVMGetFCmpPredicate(inst), operands[0], operands[1], "");
    case LLVMFNeg: return LLVMBuildFNeg(u->b, operands[0], "");
    case LLVMFreeze: return LLVMBuildFreeze(u->b, operands[0], "");
    case LLVMIntToPtr:
    case LLVMPtrToInt:
    case LLVMAddrSpaceCast: return ir_resize(u, operands[0], gang_chunk(g, LLVMTypeOf(inst)));
    case LLVMSelect: {
        Val condition = ir_operand(inst, 0);
        return ir_select(u, shape_is_uniform(gang_shape(g, condition)) ? gang_lane(g, condition, 0) : operands[0],
                         operands[1], operands[2]);
    }
    default: break;
    }
    if (LLVMIsACastInst(inst))
        return LLVMBuildCast(u->b, op, operands[0], gang_chunk(g, LLVMTypeOf(inst)), "");
    if (!is_division(op) || LLVMIsConstant(operands[1]))
        return ir_binary(u, op, operands[0], operands[1]);
    if (ir_bits(LLVMTypeOf(inst)) > 32)
        return NULL;
    Val divisor = ir_operand(inst, 1);
    return arithmetic_divide(u, op, operands[0],
                             shape_is_uniform(gang_shape(g, divisor)) ? gang_lane(g, divisor, 0) : operands[1]);
}

Vec emit_vector_operation(Gang *g, Val inst)
{
    enum { MOST_OPERANDS = 4 };
    if (ir_opcode(inst) == LLVMExtractValue)
        return ((Wide *)map_get(&g->wides, ir_operand(inst, 0)))->fields[LLVMGetIndices(inst)[0]];
    unsigned count = ir_opcode(inst) == LLVMCall ? LLVMGetNumArgOperands(inst) : ir_operand_count(inst);
    if (count > MOST_OPERANDS || ir_has_kind(LLVMTypeOf(inst), LLVMStructTypeKind))
        return NULL;

    Vec vectors[MOST_OPERANDS], result = gang_new_vec(g);
    for (unsigned i = 0; i < count; i++)
        vectors[i] = gang_vector(g, ir_operand(inst, i));
    for (unsigned c = 0; c < g->chunks; c++) {
        Val operands[MOST_OPERANDS] = {0};
        for (unsigned i = 0; i < count; i++)
            operands[i] = vectors[i][c];
        if (!(result[c] = operation_on_chunk(g, inst, operands)))
            return NULL;
    }
    return result;
}

/* Programs divide size_t values that fit in 32 bits, and no CPU divides vectors of 64. */
static Vec divide_wide(Gang *g, Val inst)
{
    Unit *u = g->u;
    Vec a = gang_vector(g, ir_operand(inst, 0)), b = gang_vector(g, ir_operand(inst, 1)), large = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++)
        large[c] = ir_compare_int(u, LLVMIntUGT, ir_binary(u, LLVMOr, a[c], b[c]), UINT32_MAX);
    Val array = lanes_array(g);
    Bb slow = ir_new_block(u), fast = ir_new_block(u), after = ir_new_block(u);
    ir_branch(u, mask_any(g, mask_and(g, g->mask, large)), slow, fast, ODDS_UNKNOWN);

    ir_at_end(u, slow);
    lanes_run(g, inst);
    for (unsigned c = 0; c < g->chunks; c++)
        lanes_put(g, array, ir_int(u->i32, c), gang_vector(g, inst)[c]);
    LLVMBuildBr(u->b, after);

    ir_at_end(u, fast);
    LLVMOpcode op = ir_opcode(inst) == LLVMUDiv || ir_opcode(inst) == LLVMSDiv ? LLVMUDiv : LLVMURem;
    Ty narrow = gang_chunk(g, u->i32);
    bool uniform = shape_is_uniform(gang_shape(g, ir_operand(inst, 1)));
    for (unsigned c = 0; c < g->chunks; c++) {
        Val divisor = uniform ? ir_resize(u, gang_lane(g, ir_operand(inst, 1), 0), u->i32) : ir_resize(u, b[c], narrow);
        Val result = arithmetic_divide(u, op, ir_resize(u, a[c], narrow), divisor);
        lanes_put(g, array, ir_int(u->i32, c), ir_resize(u, result, LLVMTypeOf(a[c])));
    }
    ir_jump_into(u, after);
    return lanes_reload(g, array, u->i64);
}

Val emit_fits(Gang *g, Val first, const int64_t *steps, unsigned count, bool is_signed)
{
    int64_t lowest = 0, highest = 0;
    for (unsigned i = 0; i < count; i++) {
        lowest = MIN(lowest, steps[i]);
        highest = MAX(highest, steps[i]);
    }
    Unit *u = g->u;
    Val above = NULL, below = NULL;
    if (lowest)
        above = ir_compare_int(u, is_signed ? LLVMIntSGE : LLVMIntUGE, first, (is_signed ? INT32_MIN : 0) - lowest);
    if (highest)
        below = ir_compare_int(u, is_signed ? LLVMIntSLE : LLVMIntULE, first,
                               (is_signed ? INT32_MAX : (int64_t)UINT32_MAX) - highest);
    return gang_both(g, above, below);
}

static Val guard_of(Gang *g, Val inst)
{
    Val guard = NULL, narrow = ir_operand(inst, 0);
    for (unsigned i = 0; i < ir_operand_count(inst); i++)
        guard = gang_both(g, guard, gang_guard(g, ir_operand(inst, i)));
    Shape shape = gang_shape(g, narrow);
    for (unsigned first = 0; LLVMIsACastInst(inst) && shape.bits == 32 && first < g->width; first += shape.span) {
        int64_t steps[MAX_GANG];
        for (unsigned i = 0; i < shape.span; i++)
            steps[i] = shape_step(shape, first + i, shape.span);
        guard = gang_both(g, guard,
                          emit_fits(g, gang_lane(g, narrow, first), steps, shape.span, ir_opcode(inst) == LLVMSExt));
    }
    return guard ? guard : ir_int(g->u->i1, true);
}

static Val operation_on_part(Gang *g, Val inst, unsigned lane)
{
    Unit *u = g->u;
    LLVMOpcode op = ir_opcode(inst);
    if (op == LLVMIntToPtr || op == LLVMPtrToInt)
        return ir_resize(u, gang_lane(g, ir_operand(inst, 0), lane), gang_element(g, LLVMTypeOf(inst)));
    if (!is_division(op) || LLVMIsConstant(ir_operand(inst, 1)) || !g->mask || shape_is_uniform(gang_shape(g, inst)))
        return lanes_copy_for(g, inst, lane);

    /* A part with no active lane has arbitrary operands, which must not trap. */
    unsigned span = gang_shape(g, inst).span;
    Val divisor = gang_lane(g, ir_operand(inst, 1), lane);
    divisor = ir_select(u, mask_any_of(g, lane, span), divisor, ir_int(LLVMTypeOf(inst), 1));
    return ir_binary(u, op, gang_lane(g, ir_operand(inst, 0), lane), divisor);
}

void emit_operation(Gang *g, Val inst)
{
    Shape shape = gang_shape(g, inst);
    if (shape_is_constant(shape))
        return;
    if (!shape_has_parts(shape)) {
        bool wide_division = is_division(ir_opcode(inst)) && shape.bits == 64;
        Vec vector = emit_vector_operation(g, inst);
        if (vector || (wide_division && (vector = divide_wide(g, inst))))
            gang_define(g, inst)->chunks = vector;
        else
            lanes_run(g, inst);
        return;
    }

    Wide *wide = gang_define(g, inst);
    for (unsigned lane = 0; lane < g->width; lane += shape.span)
        wide->parts[lane / shape.span] =
            ir_marker(inst) == MARKER_POSITION ? g->position : operation_on_part(g, inst, lane);
    if (shape.grade == GRADE_GUARDED)
        wide->guard = guard_of(g, inst);
    else if (shape.span < g->lanes) /* Cheaper than putting small parts together. LLVM drops the form that is unused. */
        wide->chunks = emit_vector_operation(g, inst);
}
