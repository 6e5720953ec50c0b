/* Graphs. As in CUDA, one thread at a time may use a graph. */
#pragma once
#include "base/arena.h"
#include "driver/stream.h"

typedef struct CUgraph_st Graph;
typedef struct CUgraphNode_st Node;
typedef struct CUuserObject_st UserObject;

typedef struct {
    Node *node;
    CUgraphEdgeData data;
} Arc;

typedef VECTOR(Arc) Arcs;

struct CUgraphNode_st {
    Object object;
    Graph *graph;
    size_t index;         /* Among the graph's nodes. */
    uint64_t original_id; /* Of the node that it is a clone of. */
    Arcs before, after;

    /* What it does. The description points only into the node's own memory; that of a child graph holds the child. */
    Action action;
    CUgraphNodeParams description;
    void *described; /* What the description points to, besides the action's bytes. */
    Hints hints;
    bool is_disabled;

    size_t mark; /* For whatever walks the graph. */
};

typedef struct {
    UserObject *object;
    size_t count;
} UserHold;

struct CUgraph_st {
    Object object;
    VECTOR(Node *) nodes; /* In the order of their making. */
    VECTOR(UserHold) holds;
    bool is_borrowed; /* A node or a capture owns it, so the application cannot destroy it. */
};

static inline Graph *child_of(const Node *node)
{
    return node->action.kind == ACTION_GRAPH ? node->description.graph.graph : NULL;
}

/* How many graphs a conditional node holds in its description's phGraph_out. 0 for other nodes. */
static inline unsigned body_count(const Node *node)
{
    return node->action.kind == ACTION_CONDITIONAL ? node->description.conditional.size : 0;
}

CUresult graph_clone(const Graph *graph, Graph **clone);
void graph_free(Graph *graph);

/* The nodes that a new node depends on. `data` may be NULL. */
typedef struct {
    const CUgraphNode *nodes;
    const CUgraphEdgeData *data;
    size_t count;
} Dependencies;

CUresult graph_check_dependencies(const Graph *graph, Dependencies dependencies);

/* Adds a node for the action, which it takes over, and which was made from the description. */
CUresult graph_add(Graph *graph, Dependencies dependencies, Action *action, const CUgraphNodeParams *description,
                   Node **node);

/* Changes what a node does, and takes over the action. A child graph is cloned, unless the description moves it. */
CUresult node_assign(Node *node, Action *action, const CUgraphNodeParams *description);

/* The same, with what another node does. */
CUresult node_assign_from(Node *node, const Node *source);

/* cuGraphNodeSetParams. */
CUresult node_describe(Node *node, const CUgraphNodeParams *description);

/* The node of a clone, or of its children, that stands for `original`, or NULL. */
Node *graph_find_clone(const Graph *clone, const Node *original);

/* Gives `graph` a reference of its own to each user object that `source` holds. */
CUresult user_share_holds(Graph *graph, const Graph *source);
void user_release_holds(Graph *graph);

/* Makes a user object of the driver's own, which the graph holds. It takes over `argument`, which is NULL if memory ran
 * out. */
CUresult user_attach(Graph *graph, void *argument, CUhostFn destroy);

/* The object's argument if it has this destructor, else NULL. */
void *user_argument(const UserObject *object, CUhostFn destroy);
