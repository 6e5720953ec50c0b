/* Executable graphs. One is a private clone of its graph, and a plan: the nodes of the clone and of all its children as
 * one list in which each step comes after those that it depends on. A launch issues a work for each step. */
#include "driver/executable.h"

#include "cpu/memory.h"
#include "driver/capture.h"
#include "driver/region.h"

typedef struct {
    const Node *node; /* NULL for a step that only joins or forks others. */
    size_t edges_end; /* Its part of `edges` starts where that of the step before ends. */
} Step;

typedef struct CUgraphExec_st {
    Object object;
    Graph *graph;
    uint64_t flags;
    VECTOR(Step) steps;
    VECTOR(size_t) edges; /* Each is the number of an earlier step. */
    Work *last;           /* The end of the latest launch. */
} Executable;

/* ---- Planning ---- */

static CUresult add_edge(Executable *executable, size_t step)
{
    return require_memory(vector_push(&executable->edges, step));
}

/* Closes the step whose edges were just added. */
static CUresult add_step(Executable *executable, const Node *node)
{
    return require_memory(vector_push(&executable->steps, (Step){node, executable->edges.count}));
}

/* Lists the nodes so that each follows those that it depends on. */
static CUresult sort_nodes(const Graph *graph, Node **sorted)
{
    size_t count = 0;
    for_each (node, &graph->nodes)
        if (((*node)->mark = (*node)->before.count) == 0)
            sorted[count++] = *node;
    for (size_t i = 0; i < count; i++)
        for_each (arc, &sorted[i]->after)
            if (--arc->node->mark == 0)
                sorted[count++] = arc->node;
    return require(count == graph->nodes.count, "the graph has a cycle");
}

static CUresult plan_graph(Executable *executable, const Graph *graph);

/* A node's mark becomes the number of the step that ends it. */
static CUresult plan_nodes(Executable *executable, Node *const *sorted, size_t count)
{
    size_t start = executable->steps.count - 1;
    for (size_t i = 0; i < count; i++) {
        Node *node = sorted[i];
        if (body_count(node))
            TRY(conditional_instantiate(node));
        for_each (arc, &node->before)
            TRY(add_edge(executable, arc->node->mark));
        if (!node->before.count)
            TRY(add_edge(executable, start));
        TRY(child_of(node) ? plan_graph(executable, child_of(node)) : add_step(executable, node));
        node->mark = executable->steps.count - 1;
    }
    for (size_t i = 0; i < count; i++)
        if (!sorted[i]->after.count)
            TRY(add_edge(executable, sorted[i]->mark));
    return count ? add_step(executable, NULL) : CUDA_SUCCESS;
}

/* The graph's steps start with one that takes the edges just added, and end with one that follows all of them. */
static CUresult plan_graph(Executable *executable, const Graph *graph)
{
    TRY(add_step(executable, NULL));
    for_each (hold, &graph->holds) {
        if (hold->count && conditional_reset(hold)) {
            TRY(add_edge(executable, executable->steps.count - 1));
            TRY(add_step(executable, conditional_reset(hold)));
        }
    }
    Node **sorted = calloc(graph->nodes.count + 1, sizeof(Node *));
    TRY(require_memory(sorted != NULL));
    CUresult result = sort_nodes(graph, sorted);
    if (result == CUDA_SUCCESS)
        result = plan_nodes(executable, sorted, graph->nodes.count);
    free(sorted);
    return result;
}

/* A plan that fails is left empty, and cannot be launched. */
static CUresult plan(Executable *executable)
{
    executable->steps.count = executable->edges.count = 0;
    CUresult result = plan_graph(executable, executable->graph);
    if (result != CUDA_SUCCESS)
        executable->steps.count = 0;
    return result;
}

/* ---- Life and death ---- */

static void free_graph_now(void *graph) { graph_free(graph); }

static bool has_user_objects(const Graph *graph)
{
    for_each (node, &graph->nodes)
        if (child_of(*node) && has_user_objects(child_of(*node)))
            return true;
    return graph->holds.count;
}

/* Launches have their own copies of the actions, but may need the user objects until they end. */
static void retire_graph(Executable *executable, Graph *graph)
{
    Issue issue;
    Work *last = has_user_objects(graph) ? work_retain(&executable->last) : NULL;
    if (last && !last->is_done && issue_begin(&issue, NULL, 1, 1) == CUDA_SUCCESS) {
        Work *work =
            issue_work(&issue, &(Action){ACTION_HOST, .host = {.function = free_graph_now, .argument = graph}});
        issue_order(last, work);
        issue_commit(&issue, work);
        issue_end(&issue);
    } else {
        if (last)
            work_wait(last);
        graph_free(graph);
    }
    work_release(last);
}

CUresult cpu_cuGraphExecDestroy(CUgraphExec executable)
{
    TRY(object_check(executable, OBJECT_GRAPH_EXEC));
    if (executable->graph)
        retire_graph(executable, executable->graph);
    work_release(executable->last);
    vector_free(&executable->steps);
    vector_free(&executable->edges);
    object_free(executable);
    return CUDA_SUCCESS;
}

static CUresult instantiate(CUgraphExec *made, const Graph *graph, uint64_t flags, CUgraphInstantiateResult *verdict)
{
    *verdict = CUDA_GRAPH_INSTANTIATE_ERROR;
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(require_pointer(made));
    if (flags & CUDA_GRAPH_INSTANTIATE_FLAG_DEVICE_LAUNCH)
        return lack("launching a graph from a kernel");
    TRY(require_flags(flags,
                      CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH | CUDA_GRAPH_INSTANTIATE_FLAG_USE_NODE_PRIORITY));
    Executable *executable = object_new(OBJECT_GRAPH_EXEC, sizeof *executable, NULL);
    TRY(require_memory(executable != NULL));
    executable->flags = flags;
    CUresult result = graph_clone(graph, &executable->graph);
    if (result == CUDA_SUCCESS && (result = plan(executable)) == CUDA_ERROR_INVALID_VALUE)
        *verdict = CUDA_GRAPH_INSTANTIATE_INVALID_STRUCTURE;
    if (result != CUDA_SUCCESS) {
        cpu_cuGraphExecDestroy(executable);
        return result;
    }
    *verdict = CUDA_GRAPH_INSTANTIATE_SUCCESS;
    return ANSWER(made, executable);
}

CUresult cpu_cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags)
{
    CUgraphInstantiateResult verdict;
    return instantiate(executable, graph, flags, &verdict);
}

CUresult cpu_cuGraphInstantiateWithParams(CUgraphExec *executable, CUgraph graph, CUDA_GRAPH_INSTANTIATE_PARAMS *params)
{
    TRY(require_pointer(params));
    params->hErrNode_out = NULL;
    return instantiate(executable, graph, params->flags & ~(uint64_t)CUDA_GRAPH_INSTANTIATE_FLAG_UPLOAD,
                       &params->result_out);
}

CUresult cpu_cuGraphInstantiate_v2(CUgraphExec *executable, CUgraph graph, CUgraphNode *faulty, char *log,
                                   size_t log_size)
{
    OFFER(faulty, NULL);
    if (log_size)
        OFFER(log, '\0');
    return cpu_cuGraphInstantiateWithFlags(executable, graph, 0);
}

CUresult cpu_cuGraphExecGetFlags(CUgraphExec executable, cuuint64_t *flags)
{
    TRY(object_check(executable, OBJECT_GRAPH_EXEC));
    return ANSWER(flags, executable->flags);
}

/* ---- Launching ---- */

static bool is_freed(const void *memory) { return memory_is_device(memory) && !region_at(to_address(memory)); }

/* What the action names may have been destroyed since the graph was made. */
static CUresult check_step(const Executable *executable, const Action *action)
{
    TRY(require(!action->context || action->context->is_active, "a node's context was destroyed"));
    switch (action->kind) {
    case ACTION_KERNEL:
        return require(object_lives(action->launch.function, OBJECT_FUNCTION, action->launch.function_id),
                       "a kernel was unloaded");
    case ACTION_COPY:
    case ACTION_FILL:
        return require(!is_freed(action->transfer.to) && !is_freed(action->transfer.from), "memory was freed");
    case ACTION_RECORD:
    case ACTION_WAIT: return object_check(action->event, OBJECT_EVENT);
    case ACTION_ALLOC:
        return require(!action->region->is_allocated ||
                           executable->flags & CUDA_GRAPH_INSTANTIATE_FLAG_AUTO_FREE_ON_LAUNCH,
                       "memory from the graph's last launch has not been freed");
    default: return CUDA_SUCCESS;
    }
}

typedef struct {
    Action action;
    Work *work;
} Issued;

static CUresult copy_step(const Executable *executable, const Node *node, Context *context, Action *action)
{
    if (!node || node->is_disabled) {
        *action = (Action){.kind = ACTION_EMPTY};
    } else {
        TRY(check_step(executable, &node->action));
        TRY(action_copy(action, &node->action));
    }
    action->context = action->context ? action->context : context;
    return CUDA_SUCCESS;
}

static void issue_steps(Issue *issue, Executable *executable, Issued *issued)
{
    size_t edge = 0, count = executable->steps.count;
    for (size_t i = 0; i < count; i++) {
        Work *work = issued[i].work = issue_work(issue, &issued[i].action);
        if (i == 0) {
            issue_follow_queue(issue, work);
            issue_order(executable->last, work);
        }
        for (; edge < executable->steps.items[i].edges_end; edge++)
            issue_order(issued[executable->edges.items[edge]].work, work);
        stream_take_effect(work);
        issue_commit(issue, work);
    }
    issue_close_queue(issue, issued[count - 1].work);
    issue_keep(&executable->last, issued[count - 1].work);
}

static CUresult launch(Executable *executable, Queue *queue, Context *context)
{
    size_t count = executable->steps.count, copied = 0;
    TRY(require(count > 0, "an update of the graph has failed"));
    Issued *issued = reallocarray(NULL, count, sizeof *issued);
    CUresult result = require_memory(issued != NULL);
    while (result == CUDA_SUCCESS && copied < count) {
        result = copy_step(executable, executable->steps.items[copied].node, context, &issued[copied].action);
        copied += result == CUDA_SUCCESS;
    }
    Issue issue;
    if (result == CUDA_SUCCESS)
        result = issue_begin(&issue, queue, count, executable->edges.count + count + 1);
    if (result == CUDA_SUCCESS) {
        issue_steps(&issue, executable, issued);
        issue_end(&issue);
    }
    while (result != CUDA_SUCCESS && copied)
        action_drop(&issued[--copied].action);
    free(issued);
    return result;
}

CUresult cpu_cuGraphLaunch(CUgraphExec executable, CUstream handle)
{
    Stream *stream;
    TRY(object_check(executable, OBJECT_GRAPH_EXEC));
    TRY(stream_use(handle, &stream));
    TRY(capture_refuse(&stream->frontier, CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED));
    return launch(executable, stream->queue, stream->object.context);
}

CUresult executable_run(CUgraphExec executable, Context *context)
{
    QueueSet apart = {0};
    Queue *queue = queue_new(&apart, QUEUE_NON_BLOCKING, 0);
    TRY(require_memory(queue != NULL));
    CUresult result = launch(executable, queue, context);
    queue_wait(queue);
    queue_close(queue);
    return result;
}

/* There is nowhere to upload to. */
CUresult cpu_cuGraphUpload(CUgraphExec executable, CUstream handle)
{
    Stream *stream;
    TRY(object_check(executable, OBJECT_GRAPH_EXEC));
    return stream_use(handle, &stream);
}

/* ---- Updating ---- */

static bool differ(CUgraphExecUpdateResultInfo *verdict, CUgraphExecUpdateResult why, Node *node, Node *dependency)
{
    *verdict = (CUgraphExecUpdateResultInfo){why, node, dependency};
    return true;
}

/* Nodes are paired in the order of their making, and so are their dependencies. */
static bool differs(const Graph *old, const Graph *new, CUgraphExecUpdateResultInfo *verdict)
{
    if (old->nodes.count != new->nodes.count)
        return differ(verdict, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, NULL, NULL);
    for (size_t i = 0; i < new->nodes.count; i++) {
        Node *was = old->nodes.items[i], *node = new->nodes.items[i];
        if (was->before.count != node->before.count)
            return differ(verdict, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node, NULL);
        for (size_t j = 0; j < node->before.count; j++)
            if (was->before.items[j].node->index != node->before.items[j].node->index)
                return differ(verdict, CU_GRAPH_EXEC_UPDATE_ERROR_TOPOLOGY_CHANGED, node, node->before.items[j].node);
        if (was->description.type != node->description.type)
            return differ(verdict, CU_GRAPH_EXEC_UPDATE_ERROR_NODE_TYPE_CHANGED, node, NULL);
        if (child_of(node) && differs(child_of(was), child_of(node), verdict))
            return true;
    }
    return false;
}

/* The nodes keep their identities. */
static CUresult assign_graph(Executable *executable, Graph *old, const Graph *new)
{
    for (size_t i = 0; i < new->nodes.count; i++) {
        Node *was = old->nodes.items[i], *node = new->nodes.items[i];
        TRY(child_of(node) ? assign_graph(executable, child_of(was), child_of(node)) : node_assign_from(was, node));
    }
    if (old->holds.count) {
        Graph *keeper;
        TRY(cpu_cuGraphCreate(&keeper, 0));
        keeper->holds = old->holds;
        memset(&old->holds, 0, sizeof old->holds);
        retire_graph(executable, keeper);
    }
    return user_share_holds(old, new);
}

static CUresult update(Executable *executable, Graph *old, const Graph *new)
{
    executable->steps.count = 0;
    TRY(assign_graph(executable, old, new));
    return plan(executable);
}

CUresult cpu_cuGraphExecUpdate_v2(CUgraphExec executable, CUgraph graph, CUgraphExecUpdateResultInfo *verdict)
{
    TRY(ANSWER(verdict, (CUgraphExecUpdateResultInfo){.result = CU_GRAPH_EXEC_UPDATE_ERROR}));
    TRY(object_check(executable, OBJECT_GRAPH_EXEC));
    TRY(object_check(graph, OBJECT_GRAPH));
    if (differs(executable->graph, graph, verdict))
        return refuse(CUDA_ERROR_GRAPH_EXEC_UPDATE_FAILURE, "the graph has another structure");
    TRY(update(executable, executable->graph, graph));
    return ANSWER(&verdict->result, CU_GRAPH_EXEC_UPDATE_SUCCESS);
}

CUresult cpu_cuGraphExecUpdate(CUgraphExec executable, CUgraph graph, CUgraphNode *faulty, CUgraphExecUpdateResult *why)
{
    CUgraphExecUpdateResultInfo verdict;
    CUresult result = cpu_cuGraphExecUpdate_v2(executable, graph, &verdict);
    OFFER(faulty, verdict.errorNode);
    OFFER(why, verdict.result);
    return result;
}

static CUresult find_node(const Executable *executable, const Node *original, Node **node)
{
    TRY(object_check(executable, OBJECT_GRAPH_EXEC));
    return cpu_cuGraphNodeFindInClone(node, (Node *)original, executable->graph);
}

CUresult cpu_cuGraphExecNodeSetParams(CUgraphExec executable, CUgraphNode original, CUgraphNodeParams *description)
{
    Node *node;
    TRY(find_node(executable, original, &node));
    if (!child_of(node) || !description || description->type != CU_GRAPH_NODE_TYPE_GRAPH)
        return node_describe(node, description);
    CUgraphExecUpdateResultInfo verdict;
    TRY(object_check(description->graph.graph, OBJECT_GRAPH));
    TRY(require(!differs(child_of(node), description->graph.graph, &verdict), "the graph has another structure"));
    return update(executable, child_of(node), description->graph.graph);
}

static CUresult find_switch(const Executable *executable, const Node *original, Node **node)
{
    TRY(find_node(executable, original, node));
    return require((*node)->description.type <= CU_GRAPH_NODE_TYPE_MEMSET,
                   "only kernels, copies and fills can be disabled");
}

CUresult cpu_cuGraphNodeSetEnabled(CUgraphExec executable, CUgraphNode original, unsigned enabled)
{
    Node *node;
    TRY(find_switch(executable, original, &node));
    node->is_disabled = !enabled;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphNodeGetEnabled(CUgraphExec executable, CUgraphNode original, unsigned *enabled)
{
    Node *node;
    TRY(find_switch(executable, original, &node));
    return ANSWER(enabled, !node->is_disabled);
}
