// Conditional nodes: a loop that holds an if-else, and then a switch. Each digit shows that a body ran.
#include <cassert>

#define OK(...) assert((__VA_ARGS__) == cudaSuccess)

__managed__ unsigned long long trail;
__managed__ unsigned left;

__global__ void append(unsigned digit) { trail = trail * 10 + digit; }
__global__ void count_down(cudaGraphConditionalHandle again, cudaGraphConditionalHandle odd)
{
    cudaGraphSetConditional(odd, left % 2);
    cudaGraphSetConditional(again, --left);
}

static cudaGraphNode_t add_kernel(cudaGraph_t graph, void *kernel, void *first, void *second = nullptr)
{
    void *args[] = {first, second};
    cudaKernelNodeParams params = {kernel, 1, 1, 0, args};
    cudaGraphNode_t node;
    OK(cudaGraphAddKernelNode(&node, graph, nullptr, 0, &params));
    return node;
}

// Adds a conditional node after `*node`, if that is set, and makes it the new `*node`.
static cudaGraph_t *add_bodies(cudaGraph_t graph, cudaGraphNode_t *node, cudaGraphConditionalHandle handle,
                               cudaGraphConditionalNodeType type, unsigned count)
{
    cudaGraphNodeParams params = {cudaGraphNodeTypeConditional};
    params.conditional = {handle, type, count};
    cudaGraphNode_t after = *node;
    OK(cudaGraphAddNode(node, graph, &after, nullptr, after != nullptr, &params));
    return params.conditional.phGraph_out;
}

static cudaGraph_t build(unsigned choice)
{
    cudaGraph_t graph;
    cudaGraphConditionalHandle again, odd, which;
    cudaGraphNode_t outer = nullptr;
    OK(cudaGraphCreate(&graph, 0));
    OK(cudaGraphConditionalHandleCreate(&again, graph, 1, cudaGraphCondAssignDefault));
    OK(cudaGraphConditionalHandleCreate(&which, graph, choice, cudaGraphCondAssignDefault));
    cudaGraph_t loop = *add_bodies(graph, &outer, again, cudaGraphCondTypeWhile, 1);
    OK(cudaGraphConditionalHandleCreate(&odd, loop));
    cudaGraphNode_t inner = add_kernel(loop, (void *)count_down, &again, &odd);
    cudaGraph_t *branches = add_bodies(loop, &inner, odd, cudaGraphCondTypeIf, 2);
    cudaGraph_t *cases = add_bodies(graph, &outer, which, cudaGraphCondTypeSwitch, 3);
    for (unsigned digit = 1; digit <= 5; digit++)
        add_kernel(digit <= 2 ? branches[digit - 1] : cases[digit - 3], (void *)append, &digit);
    return graph;
}

int main()
{
    cudaGraphExec_t executable;
    cudaGraphExecUpdateResultInfo verdict;
    cudaGraph_t graph = build(2);
    OK(cudaGraphInstantiate(&executable, graph, 0));
    OK(cudaGraphDestroy(graph));
    for (unsigned rounds = 3; rounds >= 2; rounds--) {
        left = rounds;
        OK(cudaGraphLaunch(executable, 0));
        OK(cudaDeviceSynchronize());
    }
    assert(trail == 1215215);

    left = 1;
    graph = build(7);
    OK(cudaGraphExecUpdate(executable, graph, &verdict));
    OK(cudaGraphDestroy(graph));
    OK(cudaGraphLaunch(executable, 0));
    OK(cudaGraphExecDestroy(executable));
    OK(cudaDeviceSynchronize());
    assert(trail == 12152151);
}
