/* The algebra of shapes. All arithmetic on offsets wraps, as that on the values does. */
#include "widen/shape.h"

#include <string.h>

enum { SMALLEST_PART = 4, MOST_PARTS = 16 }; /* Beyond these, vector code is cheaper than a scalar for each part. */

/* A shape whose offsets can be changed. */
typedef struct {
    unsigned span, bits, known;
    Grade grade;
    Level level;
    uint64_t offsets[MAX_GANG];
} Draft;

static int64_t sign_extend(uint64_t value, unsigned bits)
{
    return bits && bits < 64 ? (int64_t)(value << (64 - bits)) >> (64 - bits) : (int64_t)value;
}

static unsigned trailing_zeros(uint64_t value) { return value ? (unsigned)__builtin_ctzll(value) : 64; }

static unsigned tracked_bits(Ty type) { return ir_bits(type) <= 64 ? ir_bits(type) : 0; }

/* The largest span, up to the given one, within which the offsets agree in all but their `ignored` low bits. */
static unsigned agreeing_span(const Shapes *s, const uint64_t *offsets, unsigned span, unsigned ignored, unsigned bits)
{
    uint64_t compared = low_bits(bits) & ~low_bits(ignored);
    for (unsigned lane = 1; lane < s->width; lane++)
        if (lane % span && ((offsets[lane] ^ offsets[lane - 1]) & compared))
            span = lane & -lane;
    return span;
}

static Draft draft_of(const Shapes *s, Shape shape)
{
    Draft d;
    d.span = shape.span, d.bits = shape.bits, d.known = shape.known, d.grade = shape.grade, d.level = shape.level;
    memcpy(d.offsets, shape.offsets, s->width * sizeof *d.offsets);
    return d;
}

static const int64_t *intern(Shapes *s, const uint64_t *offsets)
{
    size_t size = s->width * sizeof *offsets;
    int64_t *found = map_get_bytes(&s->offsets, offsets, size);
    if (!found) {
        found = arena_copy(&s->u->arena, offsets, size);
        map_put_bytes(&s->u->arena, &s->offsets, found, size, found);
    }
    return found;
}

/* The distance between the lowest and the highest value in a part. */
static uint64_t extent(const Shapes *s, Shape shape)
{
    int64_t lowest = 0, highest = 0;
    for (unsigned lane = 0; lane < s->width; lane++) {
        lowest = MIN(lowest, shape_step(shape, lane, shape.span));
        highest = MAX(highest, shape_step(shape, lane, shape.span));
    }
    return (uint64_t)highest - (uint64_t)lowest;
}

static Shape finish(Shapes *s, Draft *d)
{
    d->known = d->grade == GRADE_LIKELY ? 0 : MIN(d->known, d->bits);
    bool constant = d->bits && d->known == d->bits;
    bool numeric = d->bits > 1 && d->span >= SMALLEST_PART && d->span * MOST_PARTS >= s->width;
    if (constant)
        d->span = s->width, d->grade = GRADE_EXACT, d->level = LEVEL_BLOCK;
    else if (!numeric && (d->span < s->width || d->grade != GRADE_EXACT))
        d->span = 1, d->grade = GRADE_EXACT;
    for (unsigned lane = 0; lane < s->width; lane++)
        d->offsets[lane] =
            (uint64_t)sign_extend(d->span > 1 ? d->offsets[lane] : d->offsets[lane] & low_bits(d->known), d->bits);

    bool uniform = d->grade == GRADE_EXACT && agreeing_span(s, d->offsets, d->span, 0, d->bits) == s->width;
    Level level = uniform ? MIN(d->level, LEVEL_GANG) : LEVEL_LANE;
    Shape shape = {(uint16_t)d->span, (uint8_t)d->bits, (uint8_t)d->known, d->grade, level, intern(s, d->offsets)};
    if (shape.grade != GRADE_MODULAR || extent(s, shape) < NEAR_ADDRESSES)
        return shape;
    d->grade = GRADE_LIKELY;
    return finish(s, d);
}

/* Equal within parts, and a multiple of 2^zeros. */
static Shape flat(Shapes *s, unsigned bits, unsigned span, Grade grade, Level level, unsigned zeros)
{
    Draft d = draft_of(s, (Shape){(uint16_t)span, (uint8_t)bits, (uint8_t)MIN(zeros, 64), grade, level, s->zeros});
    return finish(s, &d);
}

Shapes *shapes_create(Unit *u, unsigned width, bool huge_objects)
{
    Shapes *s = NEW(&u->arena, Shapes);
    *s = (Shapes){.u = u, .width = width, .huge_objects = huge_objects};
    s->zeros = intern(s, (uint64_t[MAX_GANG]){0});
    return s;
}

Shape shape_varying(Shapes *s, Ty type) { return flat(s, tracked_bits(type), 1, GRADE_EXACT, LEVEL_LANE, 0); }
Shape shape_uniform(Shapes *s, Ty type, Level level)
{
    return flat(s, tracked_bits(type), s->width, GRADE_EXACT, level, 0);
}

void shape_record(Shapes *s, Val value, Shape shape)
{
    Shape *place = map_get(&s->by_value, value);
    if (!place)
        map_put(&s->u->arena, &s->by_value, value, place = NEW(&s->u->arena, Shape));
    *place = shape;
}

Shape shape_of(Shapes *s, Val value)
{
    const Shape *recorded = map_get(&s->by_value, value);
    if (recorded || ir_opcode(value))
        return recorded ? *recorded : (Shape){0};
    Draft d = draft_of(s, shape_uniform(s, LLVMTypeOf(value), LEVEL_BLOCK));
    int64_t constant;
    if (ir_constant(value, &constant)) {
        d.known = d.bits;
        for (unsigned lane = 0; lane < s->width; lane++)
            d.offsets[lane] = (uint64_t)constant;
    }
    shape_record(s, value, finish(s, &d));
    return shape_of(s, value);
}

bool shape_equal(Shape a, Shape b)
{
    return a.span == b.span && a.known == b.known && a.grade == b.grade && a.level == b.level && a.offsets == b.offsets;
}

int64_t shape_step(Shape shape, unsigned lane, unsigned span)
{
    return sign_extend((uint64_t)shape.offsets[lane] - (uint64_t)shape.offsets[lane & -span], shape.bits);
}

unsigned shape_flat_span(const Shapes *s, Shape shape)
{
    return agreeing_span(s, (const uint64_t *)shape.offsets, shape.span, 0, shape.bits);
}

Val shape_constant(const Shapes *s, Shape shape, unsigned first, unsigned count)
{
    Val elements[MAX_GANG];
    for (unsigned i = 0; i < count; i++)
        elements[i] = ir_int(LLVMIntTypeInContext(s->u->context, shape.bits), shape.offsets[first + i]);
    return LLVMConstVector(elements, count);
}

static unsigned low_zeros(const Shapes *s, Shape shape)
{
    unsigned zeros = shape.known;
    for (unsigned lane = 0; lane < s->width; lane++)
        zeros = MIN(zeros, trailing_zeros((uint64_t)shape.offsets[lane]));
    return zeros;
}

static Shape likely(Shapes *s, Shape shape)
{
    Draft d = draft_of(s, shape);
    d.grade = GRADE_LIKELY;
    return finish(s, &d);
}

Shape shape_stored(Shapes *s, Shape shape) { return shape.grade == GRADE_MODULAR ? likely(s, shape) : shape; }

/* a + sign * b */
static Draft combine(const Shapes *s, Shape a, Shape b, uint64_t sign)
{
    Draft d = draft_of(s, a);
    d.span = MIN(a.span, b.span), d.known = MIN(a.known, b.known);
    d.grade = MAX(a.grade, b.grade), d.level = MAX(a.level, b.level);
    for (unsigned lane = 0; lane < s->width; lane++)
        d.offsets[lane] += sign * (uint64_t)b.offsets[lane];
    return d;
}

Shape shape_join(Shapes *s, Shape a, Shape b, Level level)
{
    if (!a.span || !b.span)
        a = b = a.span ? a : b;
    if (!a.span)
        return a;
    Draft difference = combine(s, a, b, UINT64_MAX), d = difference;
    memcpy(d.offsets, a.offsets, s->width * sizeof *d.offsets);
    d.span = agreeing_span(s, difference.offsets, difference.span, 0, d.bits);
    for (unsigned lane = 0; lane < s->width; lane++)
        d.known = MIN(d.known, trailing_zeros(difference.offsets[lane]));
    d.level = MAX(d.level, level);
    if (level == LEVEL_LANE && s->width > 1)
        d.grade = GRADE_LIKELY;

    /* One side is equal in all lanes and the other is not: mostly a limit, and an index that seldom reaches it. */
    bool a_is_flat = shape_flat_span(s, a) >= difference.span, b_is_flat = shape_flat_span(s, b) >= difference.span;
    if (d.span < SMALLEST_PART && a_is_flat != b_is_flat)
        return likely(s, a_is_flat ? b : a);
    return finish(s, &d);
}

static Shape scale(Shapes *s, Shape a, uint64_t factor, uint64_t addend)
{
    Draft d = draft_of(s, a);
    d.known += trailing_zeros(factor);
    for (unsigned lane = 0; lane < s->width; lane++)
        d.offsets[lane] = d.offsets[lane] * factor + addend;
    return finish(s, &d);
}

/* Any function of values that are equal within parts is equal within them. */
static Shape any_function(Shapes *s, Val inst, unsigned zeros)
{
    unsigned span = s->width;
    Level level = LEVEL_BLOCK;
    Grade grade = GRADE_EXACT;
    for (unsigned i = 0; i < ir_operand_count(inst); i++) {
        Shape operand = shape_of(s, ir_operand(inst, i));
        span = MIN(span, shape_flat_span(s, operand));
        level = MAX(level, operand.level);
        grade = operand.grade == GRADE_EXACT ? grade : GRADE_LIKELY;
    }
    return flat(s, tracked_bits(LLVMTypeOf(inst)), span, grade, level, zeros);
}

/* Separates the `low` lowest bits, which are known, from the rest, and finds the parts within which the rest agree. */
static Draft low_part(const Shapes *s, Shape a, unsigned low)
{
    Draft d = draft_of(s, a);
    d.span = agreeing_span(s, d.offsets, d.span, low, d.bits);
    d.known = low;
    d.grade = d.grade == GRADE_EXACT ? GRADE_EXACT : GRADE_LIKELY;
    for (unsigned lane = 0; lane < s->width; lane++)
        d.offsets[lane] &= low_bits(low);
    return d;
}

static Shape with_constant(Shapes *s, LLVMOpcode op, Shape a, uint64_t constant)
{
    constant &= low_bits(a.bits);
    unsigned twos = trailing_zeros(constant), known = a.known;
    if (op == LLVMUDiv || op == LLVMURem) {
        if (is_power_of_two(constant))
            return with_constant(s, op == LLVMUDiv ? LLVMLShr : LLVMAnd, a, op == LLVMUDiv ? twos : constant - 1);
        known = MIN(known, twos);
    }
    Draft d = low_part(s, a, known);
    for (unsigned lane = 0; lane < s->width; lane++) {
        uint64_t *offset = &d.offsets[lane];
        switch (op) {
        case LLVMAnd: *offset &= constant; break;
        case LLVMOr: *offset |= constant & low_bits(known); break;
        case LLVMXor: *offset ^= constant & low_bits(known); break;
        case LLVMURem: break;
        case LLVMUDiv: *offset = 0; break;
        default: *offset >>= constant % 64; break;
        }
    }
    if (op == LLVMAnd)
        d.known = trailing_zeros(constant & ~low_bits(known));
    else if (op == LLVMUDiv)
        d.known = 0;
    else if (op == LLVMLShr || op == LLVMAShr)
        d.known = known > constant ? known - (unsigned)constant : 0;
    return finish(s, &d);
}

/* The usual outcome when an index is wrapped, masked or divided by something that is the same in all lanes: nothing
 * happens to its steps, or they vanish. A constant that is small beside the steps rules that out. */
static Shape guess(Shapes *s, LLVMOpcode op, Shape a, Shape b)
{
    bool shifts = op == LLVMLShr || op == LLVMAShr, divides = shifts || op == LLVMUDiv || op == LLVMSDiv;
    uint64_t size = (uint64_t)b.offsets[0] & low_bits(b.bits);
    if (shifts)
        size = UINT64_C(1) << size % 64;
    bool too_small = shape_is_constant(b) && size / 2 < extent(s, a);
    if (too_small || shape_flat_span(s, b) < SMALLEST_PART)
        return (Shape){0};
    Draft d = draft_of(s, divides ? flat(s, a.bits, a.span, GRADE_EXACT, LEVEL_LANE, 0) : a);
    d.span = MIN(a.span, b.span);
    d.grade = GRADE_LIKELY;
    return finish(s, &d);
}

static bool is_number(Shape shape) { return shape_is_uniform(shape) && shape_is_constant(shape); }

static Shape infer_binary(Shapes *s, Val inst)
{
    LLVMOpcode op = ir_opcode(inst);
    Shape a = shape_of(s, ir_operand(inst, 0)), b = shape_of(s, ir_operand(inst, 1));
    if (op == LLVMSub && ir_opcode(ir_operand(inst, 1)) == LLVMAnd &&
        ir_operand(ir_operand(inst, 1), 0) == ir_operand(inst, 0)) {
        Shape mask = shape_of(s, ir_operand(ir_operand(inst, 1), 1)); /* A remainder, as x - (x & mask). */
        Shape rest = is_number(mask) ? with_constant(s, LLVMAnd, a, ~(uint64_t)mask.offsets[0]) : (Shape){0};
        if (shape_is_constant(rest))
            return rest;
    }
    if (op == LLVMAdd || op == LLVMSub) {
        Draft sum = combine(s, a, b, op == LLVMAdd ? 1 : UINT64_MAX);
        return finish(s, &sum);
    }
    bool commutes = op == LLVMMul || op == LLVMAnd || op == LLVMOr || op == LLVMXor;
    if (commutes && (is_number(a) || (!is_number(b) && shape_flat_span(s, a) > shape_flat_span(s, b)))) {
        Shape first = a;
        a = b, b = first;
    }

    uint64_t constant = (uint64_t)b.offsets[0];
    if (op == LLVMMul)
        return is_number(b) ? scale(s, a, constant, 0) : any_function(s, inst, low_zeros(s, a) + low_zeros(s, b));
    if (op == LLVMShl)
        return is_number(b) ? scale(s, a, UINT64_C(1) << constant % 64, 0) : any_function(s, inst, low_zeros(s, a));
    if (op == LLVMXor && is_number(b) && constant == UINT64_MAX)
        return scale(s, a, UINT64_MAX, UINT64_MAX);

    bool is_signed = op == LLVMSDiv || op == LLVMSRem;
    Shape exact = is_number(b) && !is_signed && constant ? with_constant(s, op, a, constant) : any_function(s, inst, 0);
    Shape guessed = exact.span == 1 && !exact.known ? guess(s, op, a, b) : exact;
    return guessed.span > 1 ? guessed : exact;
}

static Shape infer_resize(Shapes *s, Val inst)
{
    Shape a = shape_of(s, ir_operand(inst, 0));
    unsigned bits = tracked_bits(LLVMTypeOf(inst));
    Draft d = draft_of(s, a);
    if (bits <= a.bits) {
        d.grade = a.grade == GRADE_MODULAR && bits <= 32 ? GRADE_EXACT : a.grade;
    } else if (a.grade == GRADE_EXACT && low_part(s, a, a.known).span == a.span) {
        d = low_part(s, a, a.known);
    } else {
        /* The lanes of a part may lie on both sides of the place where the narrow value wraps. */
        d.grade = a.grade == GRADE_EXACT && a.bits == 32 && !s->huge_objects ? GRADE_MODULAR : GRADE_LIKELY;
        d.span = extent(s, a) >> (a.bits - 1) > 0 ? 1 : a.span;
        for (unsigned lane = 0; lane < s->width; lane++)
            d.offsets[lane] = (uint64_t)a.offsets[lane & -a.span] + (uint64_t)shape_step(a, lane, a.span);
    }
    d.bits = bits;
    return finish(s, &d);
}

/* Has LLVM work out an operation on values that are known in every lane. */
static bool fold(Shapes *s, Val inst, Shape *result)
{
    LLVMOpcode op = ir_opcode(inst);
    Val operands[3] = {0}, folded;
    if (op == LLVMCall || op == LLVMFreeze || ir_operand_count(inst) > 3)
        return false;
    for (unsigned i = 0; i < ir_operand_count(inst); i++)
        if (!shape_is_constant(shape_of(s, ir_operand(inst, i))))
            return false;
    for (unsigned i = 0; i < ir_operand_count(inst); i++)
        operands[i] = shape_constant(s, shape_of(s, ir_operand(inst, i)), 0, s->width);

    Unit *u = s->u;
    Draft d = draft_of(s, shape_uniform(s, LLVMTypeOf(inst), LEVEL_BLOCK));
    Ty type = LLVMVectorType(LLVMIntTypeInContext(u->context, d.bits), s->width);
    if (op == LLVMICmp)
        folded = ir_compare(u, LLVMGetICmpPredicate(inst), operands[0], operands[1]);
    else if (op == LLVMSelect)
        folded = ir_select(u, operands[0], operands[1], operands[2]);
    else if (LLVMIsACastInst(inst))
        folded = LLVMBuildIntCast2(u->b, operands[0], type, op == LLVMSExt, "");
    else
        folded = ir_binary(u, op, operands[0], ir_is_division(op) ? ir_nonzero(u, operands[1]) : operands[1]);
    for (unsigned lane = 0; lane < s->width; lane++) {
        int64_t value = 0; /* Where the result is poison, any value will do. */
        ir_constant(LLVMGetAggregateElement(folded, lane), &value);
        d.offsets[lane] = (uint64_t)value;
    }
    d.known = d.bits;
    *result = finish(s, &d);
    return true;
}

/* Comparing with a multiple of 2^k ignores the k lowest bits. */
static Shape infer_comparison(Shapes *s, Val inst)
{
    Shape a = shape_of(s, ir_operand(inst, 0)), b = shape_of(s, ir_operand(inst, 1));
    LLVMIntPredicate how = LLVMGetICmpPredicate(inst);
    if (how == LLVMIntEQ || how == LLVMIntNE) { /* Steps that both sides take cancel. */
        Draft difference = combine(s, a, b, UINT64_MAX);
        unsigned span = agreeing_span(s, difference.offsets, difference.span, 0, a.bits);
        return flat(s, 1, difference.grade == GRADE_EXACT ? span : 1, GRADE_EXACT, difference.level, 0);
    }
    if (a.grade != GRADE_EXACT || !shape_is_uniform(b) || shape_is_uniform(a))
        return any_function(s, inst, 0);
    bool inclusive = how == LLVMIntULE || how == LLVMIntSLE || how == LLVMIntUGT || how == LLVMIntSGT;
    unsigned ignored = MIN(MIN(a.known, b.known), trailing_zeros((uint64_t)b.offsets[0] + inclusive));
    return flat(s, 1, low_part(s, a, MIN(ignored, a.bits - 1u)).span, GRADE_EXACT, LEVEL_GANG, 0);
}

static Shape infer_choice(Shapes *s, Val inst, unsigned first, Level level)
{
    Shape exact = any_function(s, inst, 0);
    Shape either = shape_join(s, shape_of(s, ir_operand(inst, first)), shape_of(s, ir_operand(inst, first + 1)), level);
    return shape_has_parts(exact) && !shape_has_parts(either) ? exact : either;
}

static Shape infer_pure(Shapes *s, Val inst)
{
    Shape result;
    if (!tracked_bits(LLVMTypeOf(inst)))
        return any_function(s, inst, 0);
    if (fold(s, inst, &result))
        return result;
    if (LLVMIsABinaryOperator(inst))
        return infer_binary(s, inst);
    if (LLVMIsACastInst(inst) && shape_of(s, ir_operand(inst, 0)).bits)
        return infer_resize(s, inst);
    if (ir_opcode(inst) == LLVMICmp)
        return infer_comparison(s, inst);
    if (ir_opcode(inst) == LLVMSelect)
        return infer_choice(s, inst, 1, shape_of(s, ir_operand(inst, 0)).level);
    if (ir_calls(inst, "smin") || ir_calls(inst, "smax") || ir_calls(inst, "umin") || ir_calls(inst, "umax"))
        return infer_choice(s, inst, 0, shape_is_uniform(any_function(s, inst, 0)) ? LEVEL_BLOCK : LEVEL_LANE);
    if (ir_opcode(inst) == LLVMFreeze)
        return shape_of(s, ir_operand(inst, 0));
    return any_function(s, inst, 0);
}

static Shape infer_load(Shapes *s, Val load)
{
    Shape address = shape_of(s, ir_address(s->u, load));
    unsigned span = address.grade == GRADE_EXACT && ir_space(load) != SPACE_FRAME ? shape_flat_span(s, address) : 1;
    if (ir_is_ordered(load) && span < s->width)
        span = 1;
    /* Other memory may change between one gang's turn and the next. */
    Level level = ir_space(load) == SPACE_CONSTANT ? address.level : LEVEL_GANG;
    return flat(s, tracked_bits(LLVMTypeOf(load)), span, GRADE_EXACT, level, 0);
}

static Shape infer_position(Shapes *s)
{
    Draft d = draft_of(s, shape_uniform(s, s->u->i32, LEVEL_GANG));
    d.known = trailing_zeros(s->width);
    for (unsigned lane = 0; lane < s->width; lane++)
        d.offsets[lane] = lane;
    return finish(s, &d);
}

Shape shape_infer(Shapes *s, Val inst)
{
    Ty type = LLVMTypeOf(inst);
    switch (ir_marker(inst)) {
    case MARKER_POSITION: return infer_position(s);
    case MARKER_RESULT: return shape_uniform(s, type, LEVEL_BLOCK);
    case MARKER_CLOCK:
    case MARKER_ACTIVE_MASK:
    case MARKER_CAN_PASS:
    case MARKER_KEEP_POLLING: return shape_uniform(s, type, LEVEL_GANG);
    case MARKER_BALLOT:
    case MARKER_SHUFFLE: {
        Val choice = ir_operand(inst, ir_marker(inst) == MARKER_BALLOT ? 0 : 2);
        return shape_is_uniform(shape_of(s, choice)) ? shape_uniform(s, type, LEVEL_GANG) : shape_varying(s, type);
    }
    default: break;
    }
    if (ir_opcode(inst) == LLVMLoad)
        return infer_load(s, inst);
    return ir_is_pure(inst) ? infer_pure(s, inst) : shape_varying(s, type);
}
