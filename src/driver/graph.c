/* The structure of graphs: nodes, edges and clones. */
#include "driver/graph.h"

#include "driver/module.h"
#include "driver/pool.h"

/* ---- What a node does ---- */

static CUresult describe_kernel(CUDA_KERNEL_NODE_PARAMS_v3 *kernel, const Action *action, void **described)
{
    Function *function = action->launch.function;
    TRY(require(object_lives(function, OBJECT_FUNCTION, action->launch.function_id), "the kernel has been unloaded"));
    kernel->func = function;
    kernel->kern = function->kernel;
    kernel->ctx = action->context;
    kernel->extra = NULL;
    *described = kernel->kernelParams = calloc(function->kernel->symbol->function->params.count + 1, sizeof(void *));
    return require_memory(*described != NULL);
}

static CUresult describe_allocation(CUDA_MEM_ALLOC_NODE_PARAMS_v2 *allocation, void **described)
{
    if (!allocation->accessDescCount)
        return CUDA_SUCCESS;
    TRY(require_pointer(allocation->accessDescs));
    TRY(require_memory((*described = calloc(allocation->accessDescCount, sizeof(CUmemAccessDesc))) != NULL));
    allocation->accessDescs =
        memcpy(*described, allocation->accessDescs, allocation->accessDescCount * sizeof(CUmemAccessDesc));
    return CUDA_SUCCESS;
}

static CUresult describe_child(CUDA_CHILD_GRAPH_NODE_PARAMS *child)
{
    TRY(object_check(child->graph, OBJECT_GRAPH));
    if (child->ownership == CU_GRAPH_CHILD_GRAPH_OWNERSHIP_MOVE)
        TRY(require(!child->graph->is_borrowed, "the graph has an owner already"));
    else
        TRY(graph_clone(child->graph, &child->graph));
    child->ownership = CU_GRAPH_CHILD_GRAPH_OWNERSHIP_CLONE;
    child->graph->is_borrowed = true;
    return CUDA_SUCCESS;
}

/* Clones the bodies, or makes empty ones if there are none yet. */
static CUresult describe_bodies(CUDA_CONDITIONAL_NODE_PARAMS *conditional, void **described)
{
    Graph **bodies = calloc(conditional->size, sizeof(Graph *));
    TRY(require_memory(bodies != NULL));
    for (unsigned i = 0; i < conditional->size; i++) {
        CUresult result = conditional->phGraph_out ? graph_clone(conditional->phGraph_out[i], &bodies[i])
                                                   : cpu_cuGraphCreate(&bodies[i], 0);
        if (result != CUDA_SUCCESS) {
            while (i)
                graph_free(bodies[--i]);
            free(bodies);
            return result;
        }
        bodies[i]->is_borrowed = true;
    }
    *described = conditional->phGraph_out = bodies;
    return CUDA_SUCCESS;
}

/* Makes a description independent of its caller's memory. */
static CUresult detach(CUgraphNodeParams *description, const Action *action, void **described)
{
    switch (action->kind) {
    case ACTION_KERNEL: return describe_kernel(&description->kernel, action, described);
    case ACTION_ALLOC: return describe_allocation(&description->alloc, described);
    case ACTION_CONDITIONAL: return describe_bodies(&description->conditional, described);
    case ACTION_GRAPH: return describe_child(&description->graph);
    default: return CUDA_SUCCESS;
    }
}

static void point_at_bytes(Node *node)
{
    char *bytes = action_bytes(&node->action);
    if (node->action.kind == ACTION_WORDS)
        node->description.memOp.paramArray = (CUstreamBatchMemOpParams *)bytes;
    if (node->action.kind == ACTION_KERNEL) {
        const PtxSymbols *params = &node->action.launch.function->kernel->symbol->function->params;
        for (uint32_t i = 0; i < params->count; i++)
            node->description.kernel.kernelParams[i] = bytes + params->items[i]->offset;
    }
}

static void empty_node(Node *node)
{
    if (child_of(node))
        graph_free(child_of(node));
    for (unsigned i = 0; i < body_count(node); i++)
        graph_free(node->description.conditional.phGraph_out[i]);
    action_drop(&node->action);
    free(node->described);
}

CUresult node_assign(Node *node, Action *action, const CUgraphNodeParams *description)
{
    CUgraphNodeParams own = *description;
    void *described = NULL;
    CUresult result = detach(&own, action, &described);
    if (result != CUDA_SUCCESS) {
        action_drop(action);
        return result;
    }
    empty_node(node);
    node->action = *action;
    node->description = own;
    node->described = described;
    point_at_bytes(node);
    return CUDA_SUCCESS;
}

CUresult node_assign_from(Node *node, const Node *source)
{
    Action action;
    TRY(action_copy(&action, &source->action));
    node->hints = source->hints;
    return node_assign(node, &action, &source->description);
}

CUresult node_describe(Node *node, const CUgraphNodeParams *description)
{
    TRY(object_check(node, OBJECT_NODE));
    TRY(require(description && description->type == node->description.type, "the node has another type"));
    TRY(require(node->action.kind != ACTION_ALLOC && node->action.kind != ACTION_FREE && !body_count(node),
                "such a node cannot be changed"));
    Action action;
    TRY(action_make(&action, node->action.context, description));
    if (node->action.kind == ACTION_KERNEL && node->action.launch.cooperative) {
        CUresult result = launch_cooperate(&action.launch);
        if (result != CUDA_SUCCESS) {
            action_drop(&action);
            return result;
        }
    }
    return node_assign(node, &action, description);
}

CUresult cpu_cuGraphNodeSetParams(CUgraphNode node, CUgraphNodeParams *description)
{
    return node_describe(node, description);
}

/* ---- Edges ---- */

static size_t find_arc(const Arcs *arcs, const Node *node)
{
    size_t at = 0;
    while (at < arcs->count && arcs->items[at].node != node)
        at++;
    return at;
}

static bool is_linked(const Node *from, const Node *to) { return find_arc(&to->before, from) < to->before.count; }

static CUresult link_nodes(Node *from, Node *to, const CUgraphEdgeData *data)
{
    TRY(require(from != to && !is_linked(from, to), "the edge is a loop, or exists already"));
    TRY(require_memory(vector_reserve(&from->after, from->after.count + 1) &&
                       vector_reserve(&to->before, to->before.count + 1)));
    CUgraphEdgeData kept = data ? *data : (CUgraphEdgeData){0};
    from->after.items[from->after.count++] = (Arc){to, kept};
    to->before.items[to->before.count++] = (Arc){from, kept};
    return CUDA_SUCCESS;
}

static void unlink_nodes(Node *from, Node *to)
{
    size_t after = find_arc(&from->after, to), before = find_arc(&to->before, from);
    vector_remove(&from->after, after);
    vector_remove(&to->before, before);
}

CUresult graph_check_dependencies(const Graph *graph, Dependencies dependencies)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(require(dependencies.nodes || !dependencies.count, "the nodes are null"));
    for (size_t i = 0; i < dependencies.count; i++) {
        TRY(object_check(dependencies.nodes[i], OBJECT_NODE));
        TRY(require(dependencies.nodes[i]->graph == graph, "a node belongs to another graph"));
    }
    return CUDA_SUCCESS;
}

static CUresult check_edges(const Graph *graph, const CUgraphNode *from, const CUgraphNode *to, size_t count)
{
    TRY(graph_check_dependencies(graph, (Dependencies){from, NULL, count}));
    return graph_check_dependencies(graph, (Dependencies){to, NULL, count});
}

CUresult cpu_cuGraphAddDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                       const CUgraphEdgeData *data, size_t count)
{
    TRY(check_edges(graph, from, to, count));
    for (size_t i = 0; i < count; i++) {
        CUresult result = link_nodes(from[i], to[i], data ? &data[i] : NULL);
        if (result != CUDA_SUCCESS) {
            while (i--)
                unlink_nodes(from[i], to[i]);
            return result;
        }
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphRemoveDependencies_v2(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to,
                                          UNUSED const CUgraphEdgeData *data, size_t count)
{
    TRY(check_edges(graph, from, to, count));
    for (size_t i = 0; i < count; i++) {
        TRY(require(is_linked(from[i], to[i]), "no such edge"));
        unlink_nodes(from[i], to[i]);
    }
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphAddDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count)
{
    return cpu_cuGraphAddDependencies_v2(graph, from, to, NULL, count);
}

CUresult cpu_cuGraphRemoveDependencies(CUgraph graph, const CUgraphNode *from, const CUgraphNode *to, size_t count)
{
    return cpu_cuGraphRemoveDependencies_v2(graph, from, to, NULL, count);
}

/* ---- Nodes ---- */

static CUresult new_node(Graph *graph, Node **made)
{
    TRY(require_memory(vector_reserve(&graph->nodes, graph->nodes.count + 1)));
    Node *node = *made = object_new(OBJECT_NODE, sizeof *node, NULL);
    TRY(require_memory(node != NULL));
    node->graph = graph;
    node->index = graph->nodes.count;
    node->action.kind = ACTION_EMPTY;
    graph->nodes.items[graph->nodes.count++] = node;
    return CUDA_SUCCESS;
}

static void free_node(Node *node)
{
    empty_node(node);
    vector_free(&node->before);
    vector_free(&node->after);
    object_free(node);
}

CUresult cpu_cuGraphDestroyNode(CUgraphNode node)
{
    TRY(object_check(node, OBJECT_NODE));
    while (node->before.count)
        unlink_nodes(node->before.items[0].node, node);
    while (node->after.count)
        unlink_nodes(node, node->after.items[0].node);
    Graph *graph = node->graph;
    vector_remove(&graph->nodes, node->index);
    for (size_t i = node->index; i < graph->nodes.count; i++)
        graph->nodes.items[i]->index = i;
    free_node(node);
    return CUDA_SUCCESS;
}

CUresult graph_add(Graph *graph, Dependencies dependencies, Action *action, const CUgraphNodeParams *description,
                   Node **added)
{
    Node *node = NULL;
    CUresult result = graph_check_dependencies(graph, dependencies);
    if (result == CUDA_SUCCESS)
        result = new_node(graph, &node);
    for (size_t i = 0; i < dependencies.count && result == CUDA_SUCCESS; i++)
        result = link_nodes(dependencies.nodes[i], node, dependencies.data ? &dependencies.data[i] : NULL);
    if (result == CUDA_SUCCESS)
        result = node_assign(node, action, description);
    else
        action_drop(action);
    if (result == CUDA_SUCCESS)
        *added = node;
    else if (node)
        cpu_cuGraphDestroyNode(node);
    return result;
}

CUresult cpu_cuGraphAddNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                               const CUgraphEdgeData *data, size_t count, CUgraphNodeParams *description)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(require(node && description, "a pointer is null"));
    TRY(require(description->type != CU_GRAPH_NODE_TYPE_GRAPH || description->graph.graph != graph,
                "a graph cannot hold itself"));
    Region *region = NULL;
    if (description->type == CU_GRAPH_NODE_TYPE_MEM_FREE) {
        const Region *freed = region_at(description->free.dptr);
        TRY(require(freed && pool_is_for_graphs(freed), "a graph frees only what a graph allocated"));
    }
    if (description->type == CU_GRAPH_NODE_TYPE_MEM_ALLOC)
        TRY(pool_reserve_for_graph(&description->alloc, &region));
    if (description->type == CU_GRAPH_NODE_TYPE_CONDITIONAL)
        description->conditional.phGraph_out = NULL;
    Action action;
    CUresult result = action_make(&action, NULL, description);
    if (region)
        region_release(region);
    TRY(result);
    TRY(graph_add(graph, (Dependencies){dependencies, data, count}, &action, description, node));
    if (body_count(*node))
        description->conditional.phGraph_out = (*node)->description.conditional.phGraph_out;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphAddNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                            CUgraphNodeParams *description)
{
    return cpu_cuGraphAddNode_v2(node, graph, dependencies, NULL, count, description);
}

/* ---- Graphs ---- */

CUresult cpu_cuGraphCreate(CUgraph *graph, unsigned flags)
{
    TRY(driver_check());
    TRY(require_flags(flags, 0));
    TRY(ANSWER(graph, object_new(OBJECT_GRAPH, sizeof(Graph), NULL)));
    return require_memory(*graph != NULL);
}

void graph_free(Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++)
        free_node(graph->nodes.items[i]);
    vector_free(&graph->nodes);
    user_release_holds(graph);
    object_free(graph);
}

CUresult cpu_cuGraphDestroy(CUgraph graph)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(require(!graph->is_borrowed, "the graph belongs to a node or to a capture"));
    graph_free(graph);
    return CUDA_SUCCESS;
}

static CUresult fill_clone(Graph *clone, const Graph *graph)
{
    for (size_t i = 0; i < graph->nodes.count; i++) {
        Node *node;
        TRY(new_node(clone, &node));
        node->original_id = graph->nodes.items[i]->object.id;
        TRY(node_assign_from(node, graph->nodes.items[i]));
    }
    for (size_t i = 0; i < graph->nodes.count; i++)
        for_each (arc, &graph->nodes.items[i]->before)
            TRY(link_nodes(clone->nodes.items[arc->node->index], clone->nodes.items[i], &arc->data));
    return user_share_holds(clone, graph);
}

CUresult graph_clone(const Graph *graph, Graph **cloned)
{
    Graph *clone;
    TRY(cpu_cuGraphCreate(&clone, 0));
    CUresult result = fill_clone(clone, graph);
    if (result == CUDA_SUCCESS)
        *cloned = clone;
    else
        graph_free(clone);
    return result;
}

CUresult cpu_cuGraphClone(CUgraph *clone, CUgraph graph)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(require_pointer(clone));
    return graph_clone(graph, clone);
}

Node *graph_find_clone(const Graph *clone, const Node *original)
{
    if (original->index < clone->nodes.count && clone->nodes.items[original->index]->original_id == original->object.id)
        return clone->nodes.items[original->index];
    for_each (node, &clone->nodes) {
        Node *found = (*node)->original_id == original->object.id ? *node
                      : child_of(*node)                           ? graph_find_clone(child_of(*node), original)
                                                                  : NULL;
        if (found)
            return found;
    }
    return NULL;
}

CUresult cpu_cuGraphNodeFindInClone(CUgraphNode *node, CUgraphNode original, CUgraph clone)
{
    TRY(object_check(original, OBJECT_NODE));
    TRY(object_check(clone, OBJECT_GRAPH));
    TRY(ANSWER(node, graph_find_clone(clone, original)));
    return require(*node != NULL, "the graph holds no clone of the node");
}

/* ---- Listing ---- */

/* A caller's arrays. Without any it only wants the count; places that are left over become null. */
typedef struct {
    CUgraphNode *nodes, *others;
    CUgraphEdgeData *data;
    size_t *room, count;
    bool is_lossy;
} Listing;

static void list_one(Listing *listing, Node *node, Node *other, CUgraphEdgeData data)
{
    size_t at = listing->count++;
    if (!listing->nodes || !listing->room || at >= *listing->room)
        return;
    listing->nodes[at] = node;
    if (listing->others)
        listing->others[at] = other;
    if (listing->data)
        listing->data[at] = data;
    else
        listing->is_lossy |= data.from_port || data.to_port || data.type;
}

static CUresult conclude(Listing *listing)
{
    TRY(require_pointer(listing->room));
    size_t count = listing->nodes ? MIN(listing->count, *listing->room) : listing->count;
    while (listing->nodes && listing->count < *listing->room)
        list_one(listing, NULL, NULL, (CUgraphEdgeData){0});
    *listing->room = count;
    return listing->is_lossy ? refuse(CUDA_ERROR_LOSSY_QUERY, "an edge has data") : CUDA_SUCCESS;
}

static CUresult list_nodes(const Graph *graph, bool only_roots, Listing listing)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    for_each (node, &graph->nodes)
        if (!only_roots || !(*node)->before.count)
            list_one(&listing, *node, NULL, (CUgraphEdgeData){0});
    return conclude(&listing);
}

CUresult cpu_cuGraphGetNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return list_nodes(graph, false, (Listing){.nodes = nodes, .room = count});
}

CUresult cpu_cuGraphGetRootNodes(CUgraph graph, CUgraphNode *nodes, size_t *count)
{
    return list_nodes(graph, true, (Listing){.nodes = nodes, .room = count});
}

CUresult cpu_cuGraphGetEdges_v2(CUgraph graph, CUgraphNode *from, CUgraphNode *to, CUgraphEdgeData *data, size_t *count)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(require(!from == !to, "only one end of the edges is wanted"));
    Listing listing = {from, to, data, count, 0, false};
    for_each (node, &graph->nodes)
        for_each (arc, &(*node)->before)
            list_one(&listing, arc->node, *node, arc->data);
    return conclude(&listing);
}

static CUresult list_arcs(const Arcs *arcs, Listing listing)
{
    for_each (arc, arcs)
        list_one(&listing, arc->node, NULL, arc->data);
    return conclude(&listing);
}

CUresult cpu_cuGraphNodeGetDependencies_v2(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *data, size_t *count)
{
    TRY(object_check(node, OBJECT_NODE));
    return list_arcs(&node->before, (Listing){.nodes = nodes, .data = data, .room = count});
}

CUresult cpu_cuGraphNodeGetDependentNodes_v2(CUgraphNode node, CUgraphNode *nodes, CUgraphEdgeData *data, size_t *count)
{
    TRY(object_check(node, OBJECT_NODE));
    return list_arcs(&node->after, (Listing){.nodes = nodes, .data = data, .room = count});
}

CUresult cpu_cuGraphGetEdges(CUgraph graph, CUgraphNode *from, CUgraphNode *to, size_t *count)
{
    return cpu_cuGraphGetEdges_v2(graph, from, to, NULL, count);
}

CUresult cpu_cuGraphNodeGetDependencies(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return cpu_cuGraphNodeGetDependencies_v2(node, nodes, NULL, count);
}

CUresult cpu_cuGraphNodeGetDependentNodes(CUgraphNode node, CUgraphNode *nodes, size_t *count)
{
    return cpu_cuGraphNodeGetDependentNodes_v2(node, nodes, NULL, count);
}

CUresult cpu_cuGraphNodeGetType(CUgraphNode node, CUgraphNodeType *type)
{
    TRY(object_check(node, OBJECT_NODE));
    return ANSWER(type, node->description.type);
}
