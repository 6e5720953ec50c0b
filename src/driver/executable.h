/* What executable graphs and conditional nodes need of each other. */
#pragma once
#include "driver/graph.h"

/* Launches the graph outside every stream, and waits for it. */
CUresult executable_run(CUgraphExec executable, Context *context);

/* Readies the conditional node of an executable graph to run. */
CUresult conditional_instantiate(Node *node);

/* If the hold is a handle with a default, the node that restores that at the start of each launch; else NULL. */
const Node *conditional_reset(const UserHold *hold);
