/* A piece's control flow as nested acyclic graphs, and which of it lanes may disagree about.
 *
 * Each loop is one node of the graph around it. In its own graph, the back edge and the exits lead to two nodes with no
 * code, AGAIN and LEAVE. Needs: one latch, one exit block and a preheader for each loop, and LCSSA. */
#pragma once
#include "widen/cfg.h"

/* The largest group of threads that is sure to agree. */
typedef enum { LEVEL_BLOCK, LEVEL_GANG, LEVEL_LANE } Level;

typedef enum { NODE_BLOCK, NODE_LOOP, NODE_AGAIN, NODE_LEAVE, NODE_END } NodeKind;

typedef struct Node Node;
typedef struct Graph Graph;
typedef ARRAY(Node *) Nodes;

struct Node {
    NodeKind kind;
    uint32_t order;
    const CfgBlock *block; /* The block that an edge to this node goes to. */
    Graph *graph, *body;   /* Its own, and a loop's. */
    Nodes successors;      /* As in the block's branch. */
    Nodes predecessors;
    Node *dominator, *post_dominator;
    Nodes children;          /* Those that it immediately dominates, in order. */
    uint32_t size, accesses; /* The instructions and the memory accesses in all that it dominates. */
    bool has_loop;

    Level branch; /* Who agrees on its successor, */
    Level reach;  /* on whether to come here from its dominator, */
    Level join;   /* and on the edge to come by. For LEAVE, also on when. */
    Node *label;
};

struct Graph {
    Nodes nodes; /* In topological order, ending with END. */
    Node *owner, *again, *leave;
};

typedef struct {
    Cfg *cfg;
    Graph *top;
    Node **nodes; /* By block order. */
} Flow;

/* NULL if the function's loops lack the needed form. */
Flow *flow_build(Unit *u, Val function);

static inline Node *flow_node(const Flow *flow, const CfgBlock *block) { return flow->nodes[block->order]; }

/* Whether all lanes that run the node's dominator come to it. */
static inline bool flow_always_reached(const Node *node) { return node->dominator->post_dominator == node; }

/* Records who agrees on a node's branch, and what follows from that. Returns whether it was news. */
bool flow_set_branch(Node *node, Level level);

/* Who agrees on whether to come to the node from the start of its graph. For AGAIN, that is on when to leave. */
Level flow_level(const Node *node);

/* Who agrees on which value the block's phis take. */
Level flow_join(const Flow *flow, const CfgBlock *block);
