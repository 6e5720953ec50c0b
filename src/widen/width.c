/* Chooses a gang's width from a rough model of the code that runs most. Wider gangs spread the scalar work over more
 * lanes and have more independent chains, until their vectors no longer fit in the registers. */
#include "widen/region.h"

enum {
    TURNS = 16,           /* How often a loop is taken to go round. */
    DEEPEST = 4,          /* Loops nested deeper count no more. */
    USUAL_CHUNKS = 4,     /* More gain little, */
    STRIDING_CHUNKS = 16, /* except that a loop that strides through memory takes longer runs of it. */
    MOST_ROWS = 4,        /* Each row of a gang needs its own pointers. */
    LARGEST_CODE = 6000,  /* Instructions times chunks, for the time that LLVM takes. */
};

/* Cycles, for one register's worth of lanes. */
#define SCALAR_OPERATION 0.3
#define VECTOR_OPERATION 0.5
#define GATHERED_LANE 1.7
#define DIVERGENT_LOOP 1.6 /* The lanes that are done wait for the rest. */

typedef struct {
    const Regions *regions;
    double scalar_cycles, vector_cycles;
    unsigned size, depth;
    unsigned pressure; /* At that depth: the most vectors that are live at once. */
    unsigned smallest_part;
    bool strides, diverges;
} Survey;

static unsigned depth_of(const CfgBlock *block)
{
    unsigned depth = 0;
    for (const Loop *loop = block->loop; loop && depth < DEEPEST; loop = loop->parent)
        depth++;
    return depth;
}

static unsigned registers_for(const Survey *s, Val value)
{
    Ty type = LLVMTypeOf(value);
    Shape shape = shape_of(s->regions->shapes, value);
    if (!ir_opcode(value) || !shape.span || shape_has_parts(shape) || type == s->regions->u->i1)
        return 0;
    return LLVMTypeIsSized(type) && ir_size(s->regions->u, type) > 4 ? 2 : 1;
}

/* The most vectors that are live at once in a block, counting only those that it uses. */
static unsigned pressure_in(const Survey *s, const CfgBlock *block)
{
    Map live = {0};
    unsigned now = 0, most = 0;
    Arena *arena = &s->regions->u->arena;
    for (Val inst = LLVMGetLastInstruction(block->bb); inst; inst = LLVMGetPreviousInstruction(inst))
        for_each_use (use, inst)
            if ((ir_opcode(LLVMGetUser(use)) == LLVMPHI || ir_block_of(LLVMGetUser(use)) != block->bb) &&
                !map_get(&live, inst)) {
                map_put(arena, &live, inst, inst);
                now += registers_for(s, inst);
            }
    for (Val inst = LLVMGetLastInstruction(block->bb); inst && ir_opcode(inst) != LLVMPHI;
         inst = LLVMGetPreviousInstruction(inst)) {
        now -= map_get(&live, inst) ? registers_for(s, inst) : 0;
        for (unsigned i = 0; i < ir_operand_count(inst); i++)
            if (ir_opcode(ir_operand(inst, i)) && !map_get(&live, ir_operand(inst, i))) {
                map_put(arena, &live, ir_operand(inst, i), inst);
                now += registers_for(s, ir_operand(inst, i));
            }
        most = MAX(most, now);
    }
    return most;
}

static double vector_cycles(Survey *s, Val inst)
{
    const Unit *u = s->regions->u;
    if (!ir_pointer(inst) || ir_space(inst) == SPACE_FRAME)
        return registers_for(s, inst) ? VECTOR_OPERATION : SCALAR_OPERATION / USUAL_CHUNKS;
    Shape address = shape_of(s->regions->shapes, ir_address(u, inst));
    if (address.span > 1 && address.span < s->regions->shapes->width)
        s->smallest_part = MIN(s->smallest_part, address.span);
    if (ir_opcode(inst) != LLVMLoad && ir_opcode(inst) != LLVMStore)
        return shape_is_uniform(address) ? VECTOR_OPERATION : SCALAR_OPERATION * u->target->lanes;
    int64_t offset = 0;
    ir_strip_offset(ir_address(u, inst), &offset);
    bool later_field = offset > 0 && offset < 16 && !(LLVMGetAlignment(inst) > offset);
    return address.span > 1 || later_field ? 2 * VECTOR_OPERATION : GATHERED_LANE * u->target->lanes;
}

static void survey_block(Survey *s, const Region *region, const CfgBlock *block)
{
    unsigned depth = depth_of(block);
    const Graph *graph = flow_node(region->flow, block)->graph;
    bool diverges = graph->again && flow_level(graph->again) == LEVEL_LANE, strides = false;
    double weight = 1;
    for (unsigned i = 0; i < depth; i++)
        weight *= TURNS;
    for_each_inst (inst, block->bb) {
        LLVMOpcode op = ir_opcode(inst);
        if (op == LLVMPHI || op == LLVMIntToPtr || op == LLVMBitCast || ir_marker(inst) == MARKER_ALIGNED)
            continue;
        if (ir_marker(inst) == MARKER_PREFETCH) {
            strides |= diverges && shape_of(s->regions->shapes, ir_operand(inst, 0)).span > 1;
            continue;
        }
        s->size++;
        s->scalar_cycles += weight * SCALAR_OPERATION * s->regions->u->target->lanes;
        s->vector_cycles += weight * vector_cycles(s, inst) * (diverges ? DIVERGENT_LOOP : 1);
    }
    if (depth > s->depth)
        s->depth = depth, s->pressure = 0, s->strides = s->diverges = false;
    if (depth == s->depth) {
        s->pressure = MAX(s->pressure, pressure_in(s, block));
        s->strides |= strides;
        s->diverges |= diverges;
    }
}

unsigned width_choose(const Regions *regions, const char **reason)
{
    const Target *target = regions->u->target;
    Survey s = {.regions = regions, .smallest_part = MAX_GANG};
    for_each (region, &regions->all)
        if ((*region)->reached)
            for_each (block, &(*region)->flow->cfg->blocks)
                survey_block(&s, *region, *block);
    if (s.depth && s.scalar_cycles < s.vector_cycles) {
        *reason = "its loops mostly gather, which scalar code does faster";
        return 1;
    }

    s.pressure += s.diverges && !target->avx512 ? 2 : 0; /* For masks. */
    unsigned chunks = s.strides    ? STRIDING_CHUNKS
                      : s.diverges ? USUAL_CHUNKS * 8 / MAX(target->lanes, 8)
                                   : USUAL_CHUNKS;
    *reason = s.strides    ? "a loop strides through memory"
              : s.diverges ? "lanes leave a loop at different times"
                           : "the usual";
    for (; chunks > 1; chunks /= 2) {
        unsigned width = chunks * target->lanes;
        if (regions->layout->positions % width || width > MAX_GANG)
            *reason = "the block's size";
        else if (width > MOST_ROWS * s.smallest_part)
            *reason = "the block's rows are short";
        else if (chunks * s.pressure > target->registers + target->registers / 4)
            *reason = "register pressure";
        else if (chunks * s.size > LARGEST_CODE)
            *reason = "the kernel is large";
        else
            break;
    }
    return chunks * target->lanes;
}
