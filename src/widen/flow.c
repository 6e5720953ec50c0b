#include "widen/flow.h"

static Node *add_node(Unit *u, Graph *graph, NodeKind kind, const CfgBlock *block)
{
    Node *node = NEW(&u->arena, Node);
    *node = (Node){.kind = kind, .order = graph->nodes.count, .block = block, .graph = graph};
    array_push(&u->arena, &graph->nodes, node);
    return node;
}

static void add_edge(Unit *u, Node *from, Node *to)
{
    array_push(&u->arena, &from->successors, to);
    array_push(&u->arena, &to->predecessors, from);
}

static bool is_simple(const Loop *loop)
{
    if (loop->latches.count != 1 || loop->exits.count > 1 || !loop_preheader(loop))
        return false;
    for_each (exit, &loop->exits) {
        if ((*exit)->loop != loop->parent)
            return false;
        for_each (from, &(*exit)->predecessors)
            if ((*from)->loop != loop)
                return false;
    }
    return true;
}

static Graph *graph_of(const Flow *flow, const Loop *loop)
{
    return loop ? flow_node(flow, loop->header)->graph : flow->top;
}

static void add_block(Unit *u, Flow *flow, const CfgBlock *block)
{
    Graph *graph;
    if (block->loop && block->loop->header == block) {
        Node *owner = add_node(u, graph_of(flow, block->loop->parent), NODE_LOOP, block);
        graph = owner->body = NEW(&u->arena, Graph);
        graph->owner = owner;
    } else {
        graph = graph_of(flow, block->loop);
    }
    flow->nodes[block->order] = add_node(u, graph, NODE_BLOCK, block);
}

static Node *target_of(const Flow *flow, const Node *from, const CfgBlock *to)
{
    Graph *graph = from->graph;
    Node *node = flow_node(flow, to);
    if (node->graph == graph)
        return node->order ? node : graph->again;
    return node->graph->owner && node->graph->owner->graph == graph ? node->graph->owner : graph->leave;
}

static bool add_edges(Unit *u, const Flow *flow, Node *node, Node *end)
{
    if (node->kind == NODE_LOOP && node->body->leave->block)
        add_edge(u, node, flow_node(flow, node->body->leave->block));
    if (node->kind == NODE_BLOCK)
        for_each (to, &node->block->successors)
            add_edge(u, node, target_of(flow, node, *to));
    if (!node->successors.count)
        add_edge(u, node, end);
    for_each (to, &node->successors)
        if ((*to)->order <= node->order)
            return false;
    return node->successors.count <= 2;
}

static void find_dominators(Unit *u, Graph *graph)
{
    for_each (at, &graph->nodes) {
        Node *node = *at, *common = NULL;
        for_each (from, &node->predecessors)
            for (Node *other = *from; (common = common ? common : other) != other;)
                if (common->order > other->order)
                    common = common->dominator;
                else
                    other = other->dominator;
        node->dominator = common;
        if (common && node->kind <= NODE_LOOP)
            array_push(&u->arena, &common->children, node);
    }
    for (uint32_t i = graph->nodes.count; i--;) {
        Node *node = graph->nodes.items[i], *common = NULL;
        for_each (to, &node->successors)
            for (Node *other = *to; (common = common ? common : other) != other;)
                if (common->order < other->order)
                    common = common->post_dominator;
                else
                    other = other->post_dominator;
        node->post_dominator = common;
    }
}

static void add_weight(Node *to, const Node *from)
{
    to->size += from->size;
    to->accesses += from->accesses;
    to->has_loop |= from->has_loop || from->kind == NODE_LOOP;
}

static void weigh(Node *node)
{
    if (node->kind == NODE_LOOP) {
        weigh(node->body->nodes.items[0]);
        add_weight(node, node->body->nodes.items[0]);
    } else {
        for_each_inst (inst, node->block->bb) {
            node->size++;
            node->accesses += ir_pointer(inst) && ir_space(inst) != SPACE_CONSTANT && ir_space(inst) != SPACE_FRAME;
        }
    }
    for_each (child, &node->children) {
        weigh(*child);
        add_weight(node, *child);
    }
}

static bool connect(Unit *u, const Flow *flow, Graph *graph)
{
    Node *end = add_node(u, graph, NODE_END, NULL);
    for_each (node, &graph->nodes)
        if (*node != end && ((*node)->predecessors.count || !(*node)->order) && !add_edges(u, flow, *node, end))
            return false;
    find_dominators(u, graph);
    return true;
}

Flow *flow_build(Unit *u, Val function)
{
    Flow *flow = NEW(&u->arena, Flow);
    Cfg *cfg = flow->cfg = cfg_build(u, function);
    flow->top = NEW(&u->arena, Graph);
    flow->nodes = NEW_ARRAY(&u->arena, Node *, cfg->blocks.count);
    for_each (block, &cfg->blocks)
        add_block(u, flow, *block);
    for_each (at, &cfg->loops) {
        const Loop *loop = *at;
        Graph *graph = graph_of(flow, loop);
        graph->again = add_node(u, graph, NODE_AGAIN, loop->header);
        graph->leave = add_node(u, graph, NODE_LEAVE, loop->exits.count ? loop->exits.items[0] : NULL);
        if (!is_simple(loop) || !connect(u, flow, graph))
            return NULL;
    }
    if (!connect(u, flow, flow->top))
        return NULL;
    weigh(flow->top->nodes.items[0]);
    return flow;
}

static bool dominates(const Node *a, const Node *b)
{
    while (b->order > a->order)
        b = b->dominator;
    return a == b;
}

/* Each path from the branch carries a label, which names its first edge or the latest place where two paths met. */
bool flow_set_branch(Node *node, Level level)
{
    if (level <= node->branch || node->successors.count < 2 || node->successors.items[0] == node->successors.items[1])
        return false;
    node->branch = level;
    Node **nodes = node->graph->nodes.items, *last = node->post_dominator;
    for (uint32_t i = node->order + 1; i <= last->order; i++) {
        Node *next = nodes[i];
        bool meet = false;
        next->label = NULL;
        for_each (from, &next->predecessors) {
            Node *label = *from == node ? next : (*from)->order > node->order ? (*from)->label : NULL;
            meet |= label && next->label && label != next->label;
            next->label = label ? label : next->label;
        }
        if (meet) {
            next->label = next;
            next->join = MAX(next->join, level);
        }
        if (next->label && next != last && dominates(next->dominator, node))
            next->reach = MAX(next->reach, level);
    }

    Graph *graph = node->graph;
    if (graph->owner)
        graph->leave->join = MAX(graph->leave->join, flow_level(graph->again));
    return true;
}

Level flow_level(const Node *node)
{
    Level level = LEVEL_BLOCK;
    for (; node; node = node->dominator)
        level = MAX(level, node->reach);
    return level;
}

Level flow_join(const Flow *flow, const CfgBlock *block)
{
    const Node *node = flow_node(flow, block);
    return node->dominator && node->dominator->kind == NODE_LOOP ? node->dominator->body->leave->join : node->join;
}
