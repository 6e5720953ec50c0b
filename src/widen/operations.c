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

/* NULL if the call has no vector form. */
static Val call_on_chunk(Gang *g, Val call, Val *operands)
{
    Unit *u = g->u;
    if (arithmetic_is_marker(ir_marker(call)))
        return arithmetic_marker(u, call, operands);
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
        return ir_select(u, gang_is_uniform(g, condition) ? gang_lane(g, condition, 0) : operands[0], operands[1],
                         operands[2]);
    }
    default: break;
    }
    if (LLVMIsACastInst(inst))
        return LLVMBuildCast(u->b, op, operands[0], gang_chunk(g, LLVMTypeOf(inst)), "");
    if (!ir_is_division(op))
        return ir_binary(u, op, operands[0], operands[1]);
    if (LLVMIsConstant(operands[1]))
        return ir_binary(u, op, operands[0], ir_nonzero(u, operands[1]));
    if (ir_bits(LLVMTypeOf(inst)) > 32)
        return NULL;
    Val divisor = ir_operand(inst, 1);
    return arithmetic_divide(u, op, operands[0], gang_is_uniform(g, divisor) ? gang_lane(g, divisor, 0) : operands[1]);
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
    bool uniform = gang_is_uniform(g, ir_operand(inst, 1));
    for (unsigned c = 0; c < g->chunks; c++) {
        Val divisor = uniform ? ir_resize(u, gang_lane(g, ir_operand(inst, 1), 0), u->i32) : ir_resize(u, b[c], narrow);
        Val result = arithmetic_divide(u, op, ir_resize(u, a[c], narrow), divisor);
        lanes_put(g, array, ir_int(u->i32, c), ir_resize(u, result, LLVMTypeOf(a[c])));
    }
    ir_jump_into(u, after);
    return lanes_reload(g, array, u->i64);
}

/* Whether an ordered comparison comes out a given way in all lanes, judged at the ends of each part. */
static Val comparison_is_certain(Gang *g, Val compare, bool value)
{
    Unit *u = g->u;
    LLVMIntPredicate how = LLVMGetICmpPredicate(compare);
    Val sides[] = {ir_operand(compare, 0), ir_operand(compare, 1)}, certain = NULL;
    Shape shapes[] = {gang_shape(g, sides[0]), gang_shape(g, sides[1])};
    unsigned span = MIN(shapes[0].span, shapes[1].span), bits = shapes[0].bits;
    if (span < g->lanes || span == 1 || shapes[0].grade != GRADE_EXACT || shapes[1].grade != GRADE_EXACT)
        return NULL;
    unsigned moving = shape_flat_span(g->shapes, shapes[0]) >= span;
    bool is_signed = how >= LLVMIntSGT, flat = shape_flat_span(g->shapes, shapes[moving]) >= span;
    if (shape_flat_span(g->shapes, shapes[!moving]) < span || (!flat && how <= LLVMIntNE))
        return NULL;

    for (unsigned first = 0; first < g->width; first += span) {
        int64_t highest = 0;
        for (unsigned i = 0; i < span; i++) {
            int64_t step = shape_step(shapes[moving], first + i, span);
            if (step < 0)
                return NULL;
            highest = MAX(highest, step);
        }
        Val ends[2][2];
        ends[0][!moving] = ends[1][!moving] = gang_lane(g, sides[!moving], first);
        ends[0][moving] = gang_lane(g, sides[moving], first);
        ends[1][moving] = ir_add_int(u, ends[0][moving], highest);

        /* Without a wrap-around between the ends, the one nearer to the limit decides. */
        bool greater = how == LLVMIntUGT || how == LLVMIntUGE || how == LLVMIntSGT || how == LLVMIntSGE;
        unsigned nearer = (greater != moving) != value;
        certain = gang_both(g, certain,
                            ir_binary_int(u, LLVMXor, ir_compare(u, how, ends[nearer][0], ends[nearer][1]), !value));
        uint64_t low = low_bits(MIN(shapes[moving].known, bits - 1));
        if (((uint64_t)shapes[moving].offsets[first] & low) + (uint64_t)highest > low)
            certain = gang_both(g, certain,
                                ir_compare(u, is_signed ? LLVMIntSLE : LLVMIntULE, ends[0][moving], ends[1][moving]));
    }
    return certain;
}

Val emit_is_certain(Gang *g, Val condition, bool value)
{
    if (gang_is_uniform(g, condition))
        return ir_binary_int(g->u, LLVMXor, gang_lane(g, condition, 0), !value);
    LLVMOpcode op = ir_opcode(condition);
    if (op == LLVMICmp)
        return comparison_is_certain(g, condition, value);
    if (op == LLVMXor && LLVMIsConstant(ir_operand(condition, 1)))
        return emit_is_certain(g, ir_operand(condition, 0), value == LLVMIsNull(ir_operand(condition, 1)));
    unsigned second = 1;
    if (op == LLVMSelect && ir_is_constant(ir_operand(condition, 2), 0))
        op = LLVMAnd;
    else if (op == LLVMSelect && ir_is_constant(ir_operand(condition, 1), -1))
        op = LLVMOr, second = 2;
    if (op != LLVMAnd && op != LLVMOr)
        return NULL;
    Val a = emit_is_certain(g, ir_operand(condition, 0), value);
    Val b = a ? emit_is_certain(g, ir_operand(condition, second), value) : NULL;
    return b ? ir_binary(g->u, (op == LLVMAnd) == value ? LLVMAnd : LLVMOr, a, b) : NULL;
}

static Val operation_on_part(Gang *g, Val inst, unsigned lane)
{
    Unit *u = g->u;
    LLVMOpcode op = ir_opcode(inst);
    if (op == LLVMIntToPtr || op == LLVMPtrToInt)
        return ir_resize(u, gang_lane(g, ir_operand(inst, 0), lane), gang_element(g, LLVMTypeOf(inst)));
    if (!ir_is_division(op) || LLVMIsConstant(ir_operand(inst, 1)) || !g->mask || gang_is_uniform(g, inst))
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
        bool wide_division = ir_is_division(ir_opcode(inst)) && shape.bits == 64;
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
    if (shape.grade == GRADE_EXACT &&
        shape.span < g->lanes) /* Cheaper than putting small parts together. LLVM drops the form that is unused. */
        wide->chunks = emit_vector_operation(g, inst);
}
