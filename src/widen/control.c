/* Control flow under masks.
 *
 * The nodes of a graph are written in order, each inside the code of its dominator, and skipped with all that they
 * dominate if no lane comes. An edge does not jump: it notes in variables who takes it and what they bring for the
 * phis. Where the whole gang comes or none of it, that note is one bit, and LLVM turns it back into a branch. As nodes
 * speak to later ones through variables alone, any of them can be written twice: once for the case that all lanes are
 * active, which needs no masks. */
#include "widen/gang.h"

#include <llvm-c/DebugInfo.h>

static void emit_node(Gang *g, const Node *node, Vec mask);

/* ---- Variables ---- */

static Val *new_variables(Gang *g, Ty type, unsigned count)
{
    Val *variables = NEW_ARRAY(&g->u->arena, Val, count);
    for (unsigned i = 0; i < count; i++)
        variables[i] = ir_variable(g->u, type);
    return variables;
}

static Vec read_vector(Gang *g, const Val *variables)
{
    Vec vector = gang_new_vec(g);
    for (unsigned c = 0; c < g->chunks; c++)
        vector[c] = ir_read(g->u, variables[c]);
    return vector;
}

static void write_vector(Gang *g, const Val *variables, Vec vector)
{
    for (unsigned c = 0; c < g->chunks; c++)
        ir_store(g->u, vector[c], variables[c]);
}

/* A Wide of variables. */
static const Wide *phi_variables(Gang *g, Val phi)
{
    Wide *variables = map_get(&g->variables, phi);
    if (variables)
        return variables;
    map_put(&g->u->arena, &g->variables, phi, variables = NEW(&g->u->arena, Wide));
    Shape shape = gang_shape(g, phi);
    if (shape_has_parts(shape))
        variables->parts = new_variables(g, gang_element(g, LLVMTypeOf(phi)), g->width / shape.span);
    if (!variables->parts || shape.grade == GRADE_MODULAR)
        variables->chunks = new_variables(g, gang_chunk(g, LLVMTypeOf(phi)), g->chunks);
    return variables;
}

static void read_phi(Gang *g, Val phi)
{
    const Wide *variables = phi_variables(g, phi);
    Wide *wide = gang_define(g, phi);
    for (unsigned p = 0; variables->parts && p < g->width / gang_shape(g, phi).span; p++)
        wide->parts[p] = ir_read(g->u, variables->parts[p]);
    wide->chunks = variables->chunks ? read_vector(g, variables->chunks) : NULL;
}

/* `blend` holds the lanes that take the edge, if others may come by another. */
static void write_phi(Gang *g, Val phi, Val value, Vec blend)
{
    Unit *u = g->u;
    const Wide *variables = phi_variables(g, phi);
    unsigned span = gang_shape(g, phi).span;
    if (LLVMIsUndef(value))
        return;
    for (unsigned lane = 0; variables->parts && lane < g->width; lane += span)
        ir_store(u, gang_lane(g, value, lane), variables->parts[lane / span]);
    if (variables->chunks)
        write_vector(g, variables->chunks,
                     mask_blend(g, blend, gang_vector(g, value), blend ? read_vector(g, variables->chunks) : NULL));
}

static void clear(Gang *g, const Val *variables, unsigned count, Val (*nothing)(Ty))
{
    for (unsigned i = 0; variables && i < count; i++)
        ir_store(g->u, nothing(LLVMGetAllocatedType(variables[i])), variables[i]);
}

/* Keeps an old value from seeming live round a loop. Masks are made of conditions, so those must not be poison. */
static void forget_phi(Gang *g, Val phi)
{
    const Wide *variables = phi_variables(g, phi);
    Val (*nothing)(Ty) = LLVMTypeOf(phi) == g->u->i1 ? LLVMConstNull : LLVMGetPoison;
    clear(g, variables->parts, g->width / gang_shape(g, phi).span, nothing);
    clear(g, variables->chunks, g->chunks, nothing);
}

/* How a node learns who has come. */
typedef enum { ARRIVAL_CERTAIN, ARRIVAL_FLAG, ARRIVAL_MASK } Arrival;

static Arrival arrival_at(const Node *node)
{
    if (node->kind == NODE_AGAIN)
        return flow_level(node) == LEVEL_LANE ? ARRIVAL_MASK : ARRIVAL_FLAG;
    if (node->kind > NODE_AGAIN || flow_always_reached(node))
        return ARRIVAL_CERTAIN;
    return node->reach == LEVEL_LANE ? ARRIVAL_MASK : ARRIVAL_FLAG;
}

static const Val *arrivals(Gang *g, const Node *node)
{
    Val *variables = map_get(&g->variables, node);
    if (!variables) {
        variables = arrival_at(node) == ARRIVAL_MASK ? new_variables(g, gang_chunk(g, g->u->i1), g->chunks)
                                                     : new_variables(g, g->u->i1, 1);
        map_put(&g->u->arena, &g->variables, node, variables);
    }
    return variables;
}

static void expect(Gang *g, const Node *node)
{
    if (arrival_at(node) != ARRIVAL_CERTAIN)
        clear(g, arrivals(g, node), arrival_at(node) == ARRIVAL_MASK ? g->chunks : 1, LLVMConstNull);
    if (node->kind != NODE_AGAIN)
        for_each_phi (phi, node->block->bb)
            forget_phi(g, phi);
}

/* ---- Edges ---- */

/* What an edge does whether or not it is taken: if it is not, a later one overwrites the values. `taken` is a scalar.
 */
static void offer_edge(Gang *g, const Node *from, const Node *to, Val taken)
{
    Unit *u = g->u;
    if (to->join != LEVEL_LANE)
        for_each_phi (phi, to->block->bb)
            write_phi(g, phi, ir_incoming(phi, from->block->bb), NULL);
    if (arrival_at(to) == ARRIVAL_FLAG)
        ir_store(u, ir_binary(u, LLVMOr, ir_read(u, arrivals(g, to)[0]), taken), arrivals(g, to)[0]);
}

/* What it does for the lanes that take it, where others may come by another. */
static void merge_lanes(Gang *g, const Node *from, const Node *to, Vec lanes)
{
    if (to->join == LEVEL_LANE)
        for_each_phi (phi, to->block->bb)
            write_phi(g, phi, ir_incoming(phi, from->block->bb), lanes);
    if (arrival_at(to) == ARRIVAL_MASK) {
        Vec all = gang_splat(g, ir_int(g->u->i1, true));
        write_vector(g, arrivals(g, to), mask_blend(g, lanes, all, read_vector(g, arrivals(g, to))));
    }
}

static void take_edge(Gang *g, const Node *from, const Node *to, Val condition, bool value)
{
    Unit *u = g->u;
    bool uniform = gang_is_uniform(g, condition);
    /* If the lanes part here, they all get to a node that has a flag, by one way or another. */
    offer_edge(g, from, to, uniform ? emit_is_certain(g, condition, value) : ir_int(u->i1, true));
    if (to->join != LEVEL_LANE && arrival_at(to) != ARRIVAL_MASK)
        return;

    /* Most turns of a loop lose no lane, and need not save what a lane takes with it. */
    Val none = uniform || (to->kind == NODE_LEAVE && !g->mask) ? emit_is_certain(g, condition, !value) : NULL;
    Bb after = none ? ir_begin_if(u, LLVMBuildNot(u->b, LLVMBuildFreeze(u->b, none, ""), ""), ODDS_UNKNOWN) : NULL;
    Vec lanes = uniform ? NULL : gang_vector(g, condition);
    merge_lanes(g, from, to, lanes ? mask_and(g, g->mask, value ? lanes : mask_not(g, lanes)) : g->mask);
    if (after)
        ir_end_if(u, after);
}

static void take_edges(Gang *g, const Node *from)
{
    Node *const *to = from->successors.items;
    unsigned count = from->block->successors.count == 2 && to[0] == to[1] ? 1 : from->block->successors.count;
    Val condition =
        count == 2 ? LLVMGetCondition(LLVMGetBasicBlockTerminator(from->block->bb)) : ir_int(g->u->i1, true);
    for (unsigned i = 0; i < count; i++)
        take_edge(g, from, to[i], condition, i == 0);
}

/* ---- Instructions ---- */

static void emit_instruction(Gang *g, Val inst, Map *done)
{
    LLVMOpcode op = ir_opcode(inst);
    int marker = ir_marker(inst);
    if (op == LLVMPHI)
        read_phi(g, inst);
    else if (ir_is_pure(inst))
        emit_operation(g, inst);
    else if (op == LLVMAtomicRMW || op == LLVMAtomicCmpXchg)
        emit_atomic(g, inst);
    else if (ir_pointer(inst) && ir_space(inst) == SPACE_FRAME)
        emit_frame_access(g, inst);
    else if (ir_pointer(inst))
        emit_access(g, inst, done);
    else if (op == LLVMFence)
        lanes_copy_for(g, inst, 0);
    else if (marker == MARKER_CLOCK)
        gang_define(g, inst)->parts[0] = lanes_copy_for(g, inst, 0);
    else if (marker == MARKER_ALIGNED)
        emit_alignment_test(g, inst);
    else if (marker == MARKER_PREFETCH)
        emit_prefetch(g, inst);
    else if (ir_is_count(inst))
        emit_count(g, inst);
    else if (marker == MARKER_SUSPEND)
        emit_suspend(g, inst);
    else if (marker != MARKER_NONE && marker != MARKER_FAULT)
        emit_collective(g, inst);
    else if (!ir_calls(inst, "prefetch"))
        lanes_run(g, inst);
}

static void emit_block(Gang *g, const Node *node)
{
    Unit *u = g->u;
    Map done = {0};
    for_each_inst (inst, node->block->bb) {
        if (LLVMIsATerminatorInst(inst))
            break;
        Bb here = LLVMGetInsertBlock(u->b);
        bool fixed = ir_is_fixed(inst);
        if (fixed)
            ir_before(u, LLVMGetBasicBlockTerminator(g->prologue));
        LLVMSetCurrentDebugLocation2(u->b, LLVMInstructionGetDebugLoc(inst));
        g->scratch_used = 0;
        emit_instruction(g, inst, &done);
        if (fixed)
            ir_at_end(u, here);
    }
    take_edges(g, node);
}

/* ---- Nodes ---- */

/* A test on scalars that all lanes, or none, come to a node that has one edge; NULL if there is none. */
static Val is_certain(Gang *g, const Node *node, bool come)
{
    const Node *from = node->predecessors.items[0];
    if (node->predecessors.count != 1 || from->successors.count != 2)
        return NULL;
    Val condition = LLVMGetCondition(LLVMGetBasicBlockTerminator(from->block->bb));
    Val certain = emit_is_certain(g, condition, come == (from->successors.items[0] == node));
    return certain ? LLVMBuildFreeze(g->u->b, certain, "") : NULL;
}

/* Masks cost little in arithmetic, so only code that touches memory is worth a copy without them. */
static bool deserves_copy(Gang *g, const Node *node)
{
    enum { ARITHMETIC_PER_ACCESS = 40 };
    bool worth = node->accesses && (node->has_loop || node->size < node->accesses * ARITHMETIC_PER_ACCESS);
    if (!worth || node->size > g->spare_size)
        return false;
    g->spare_size -= node->size;
    return true;
}

static bool always_runs(const Node *node)
{
    return !node->dominator || (flow_always_reached(node) && always_runs(node->dominator));
}

static Vec emit_iteration(Gang *g, const Graph *body, Vec mask)
{
    expect(g, body->again);
    emit_node(g, body->nodes.items[0], mask);
    return arrival_at(body->again) == ARRIVAL_MASK ? read_vector(g, arrivals(g, body->again)) : NULL;
}

static void emit_loop(Gang *g, const Graph *body, Vec mask)
{
    Unit *u = g->u;
    const Val *again = arrivals(g, body->again);
    Bb start = ir_new_block(u), after = ir_new_block(u);
    if (arrival_at(body->again) == ARRIVAL_FLAG) {
        ir_jump_into(u, start);
        emit_iteration(g, body, mask);
        ir_branch(u, ir_read(u, again[0]), start, after, ODDS_UNKNOWN);
        ir_at_end(u, after);
        return;
    }

    if (!mask && deserves_copy(g, body->nodes.items[0])) {
        Bb all_active = ir_new_block(u), fewer = ir_new_block(u);
        ir_jump_into(u, all_active);
        Vec staying = emit_iteration(g, body, NULL);
        Val all = always_runs(body->again->dominator) ? is_certain(g, body->again, true) : NULL;
        ir_branch(u, all ? all : mask_all(g, staying), all_active, fewer, ODDS_UNKNOWN);
        ir_at_end(u, fewer);
        ir_branch(u, mask_any(g, staying), start, after, ODDS_UNKNOWN);
    } else {
        write_vector(g, again, mask ? mask : gang_splat(g, ir_int(u->i1, true)));
        LLVMBuildBr(u->b, start);
    }
    ir_at_end(u, start);
    ir_branch(u, mask_any(g, emit_iteration(g, body, read_vector(g, again))), start, after, ODDS_UNKNOWN);
    ir_at_end(u, after);
}

/* Runs the node for whichever lanes are in the mask. */
static void emit_masked(Gang *g, const Node *node, Vec mask, bool may_be_all)
{
    Unit *u = g->u;
    Bb after = ir_new_block(u);
    if (may_be_all && deserves_copy(g, node)) {
        Val all = node->dominator ? is_certain(g, node, true) : NULL;
        Bb fewer = ir_begin_if(u, all ? all : mask_all(g, mask), ODDS_UNKNOWN);
        emit_node(g, node, NULL);
        LLVMBuildBr(u->b, after);
        ir_at_end(u, fewer);
    }
    Val none = node->dominator ? is_certain(g, node, false) : NULL;
    if (none) {
        Bb maybe = ir_new_block(u);
        ir_branch(u, none, after, maybe, ODDS_UNKNOWN);
        ir_at_end(u, maybe);
    }
    Bb some = ir_new_block(u);
    ir_branch(u, mask_any(g, mask), some, after, ODDS_UNKNOWN);
    ir_at_end(u, some);
    emit_node(g, node, g->width > 1 ? mask : NULL);
    ir_jump_into(u, after);
}

static void emit_node(Gang *g, const Node *node, Vec mask)
{
    Unit *u = g->u;
    for_each (child, &node->children)
        expect(g, *child);
    g->mask = mask;
    if (node->kind == NODE_LOOP)
        emit_loop(g, node->body, mask);
    else
        emit_block(g, node);

    for_each (at, &node->children) {
        const Node *child = *at;
        if (arrival_at(child) == ARRIVAL_MASK) {
            emit_masked(g, child, read_vector(g, arrivals(g, child)), !mask);
        } else if (arrival_at(child) == ARRIVAL_FLAG) {
            Bb after = ir_begin_if(u, ir_read(u, arrivals(g, child)[0]), ODDS_UNKNOWN);
            emit_node(g, child, mask);
            ir_end_if(u, after);
        } else {
            emit_node(g, child, mask);
        }
    }
}

void emit_region(Gang *g, Vec mask)
{
    enum { SPARE_SIZE = 200, LARGEST_COPIED = 24000 };
    const Node *entry = g->region->flow->top->nodes.items[0];
    g->spare_size = MIN(2 * entry->size + SPARE_SIZE, LARGEST_COPIED / g->chunks);
    if (mask)
        emit_masked(g, entry, mask, g->width > 1);
    else
        emit_node(g, entry, NULL);
}
