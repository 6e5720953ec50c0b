/* Drawing a graph, in the DOT language. */
#include "base/file.h"
#include "driver/graph.h"

#include <inttypes.h>

static void draw(const Graph *graph, unsigned flags, Text *dot)
{
    text_format(dot, "subgraph cluster_%" PRIu64 " {\nlabel=\"graph %" PRIu64 "\"\n", graph->object.id,
                graph->object.id);
    for_each (at, &graph->nodes) {
        const Node *node = *at;
        const Action *action = &node->action;
        bool is_gone = action->kind == ACTION_KERNEL &&
                       !object_lives(action->launch.function, OBJECT_FUNCTION, action->launch.function_id);
        text_format(dot, "n%" PRIu64 " [shape=box, label=\"%zu: %s", node->object.id, node->index,
                    is_gone ? "unloaded kernel" : action_name(action));
        if (flags && action->kind == ACTION_KERNEL)
            text_format(dot, "\\n<<<(%u,%u,%u), (%u,%u,%u), %u>>>", action->launch.grid[0], action->launch.grid[1],
                        action->launch.grid[2], action->launch.block[0], action->launch.block[1],
                        action->launch.block[2], action->launch.shared_size);
        if (flags && (action->kind == ACTION_COPY || action->kind == ACTION_FILL))
            text_format(dot, "\\n%zu x %zu x %zu bytes", action->transfer.width, action->transfer.height,
                        action->transfer.depth);
        if (child_of(node))
            text_format(dot, " %" PRIu64, child_of(node)->object.id);
        text_format(dot, "\"]\n");
        for_each (arc, &node->before)
            text_format(dot, "n%" PRIu64 " -> n%" PRIu64 "\n", arc->node->object.id, node->object.id);
    }
    text_format(dot, "}\n");
    for_each (node, &graph->nodes) {
        if (child_of(*node))
            draw(child_of(*node), flags, dot);
        for (unsigned i = 0; i < body_count(*node); i++)
            draw((*node)->description.conditional.phGraph_out[i], flags, dot);
    }
}

CUresult cpu_cuGraphDebugDotPrint(CUgraph graph, const char *path, unsigned flags)
{
    TRY(object_check(graph, OBJECT_GRAPH));
    TRY(require_pointer(path));
    Text dot = {0};
    Error error = {.message = "out of memory"};
    text_format(&dot, "digraph dot {\n");
    draw(graph, flags, &dot);
    text_format(&dot, "}\n");
    bool written = !dot.failed && file_write(path, dot.bytes, dot.size, &error);
    text_free(&dot);
    return written ? CUDA_SUCCESS : refuse(CUDA_ERROR_OPERATING_SYSTEM, "%s", error.message);
}
