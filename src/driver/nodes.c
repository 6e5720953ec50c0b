/* The calls for one type of node. Each puts its parameters into a CUgraphNodeParams, and makes the general call. */
#include "driver/graph.h"

/* A description in the caller's frame. */
#define NODE(kind, ...) (&(CUgraphNodeParams){.type = CU_GRAPH_NODE_TYPE_##kind, __VA_ARGS__})

/* These are NULL if the parameters are, which the general calls refuse. */
#define KERNEL(p, kern, ctx)                                                                                       \
    ((p) ? NODE(KERNEL,                                                                                            \
                .kernel = {(p)->func, (p)->gridDimX, (p)->gridDimY, (p)->gridDimZ, (p)->blockDimX, (p)->blockDimY, \
                           (p)->blockDimZ, (p)->sharedMemBytes, (p)->kernelParams, (p)->extra, kern, ctx})         \
         : NULL)
#define COPY(p, context) ((p) ? NODE(MEMCPY, .memcpy = {.copyCtx = (context), .copyParams = *(p)}) : NULL)
#define FILL(p, context)                                                                                          \
    ((p) ? NODE(MEMSET,                                                                                           \
                .memset = {(p)->dst, (p)->pitch, (p)->value, (p)->elementSize, (p)->width, (p)->height, context}) \
         : NULL)
#define HOST(p) ((p) ? NODE(HOST, .host = {(p)->fn, (p)->userData}) : NULL)
#define WORDS(p) ((p) ? NODE(BATCH_MEM_OP, .memOp = {(p)->ctx, (p)->count, (p)->paramArray, (p)->flags}) : NULL)

static CUresult check_type(const Node *node, ActionKind kind)
{
    TRY(object_check(node, OBJECT_NODE));
    if (kind == ACTION_KERNEL && node->action.kind == ACTION_TASK)
        return lack("reading or tuning the node of a library call");
    return require(node->action.kind == kind, "the node has another type");
}

/* Each older struct of parameters is the start of the newest. */
static CUresult get(const Node *node, ActionKind kind, void *params, size_t size)
{
    TRY(check_type(node, kind));
    TRY(require_pointer(params));
    memcpy(params, kind == ACTION_COPY ? (const void *)&node->description.memcpy.copyParams : &node->description.kernel,
           size);
    return CUDA_SUCCESS;
}

/* ---- Kernels ---- */

CUresult cpu_cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                     const CUDA_KERNEL_NODE_PARAMS *params)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, KERNEL(params, params->kern, params->ctx));
}

CUresult cpu_cuGraphKernelNodeGetParams_v2(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS *params)
{
    return get(node, ACTION_KERNEL, params, sizeof *params);
}

CUresult cpu_cuGraphKernelNodeSetParams_v2(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS *params)
{
    return node_describe(node, KERNEL(params, params->kern, params->ctx));
}

CUresult cpu_cuGraphExecKernelNodeSetParams_v2(CUgraphExec executable, CUgraphNode node,
                                               const CUDA_KERNEL_NODE_PARAMS *params)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, KERNEL(params, params->kern, params->ctx));
}

CUresult cpu_cuGraphAddKernelNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                  const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, KERNEL(params, NULL, NULL));
}

CUresult cpu_cuGraphKernelNodeGetParams(CUgraphNode node, CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    return get(node, ACTION_KERNEL, params, sizeof *params);
}

CUresult cpu_cuGraphKernelNodeSetParams(CUgraphNode node, const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    return node_describe(node, KERNEL(params, NULL, NULL));
}

CUresult cpu_cuGraphExecKernelNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                            const CUDA_KERNEL_NODE_PARAMS_v1 *params)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, KERNEL(params, NULL, NULL));
}

CUresult cpu_cuGraphKernelNodeGetAttribute(CUgraphNode node, CUkernelNodeAttrID id, CUkernelNodeAttrValue *value)
{
    TRY(check_type(node, ACTION_KERNEL));
    TRY(require_pointer(value));
    if (id == CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        return ANSWER(&value->cooperative, node->action.launch.cooperative);
    return hints_get(&node->hints, id, value);
}

CUresult cpu_cuGraphKernelNodeSetAttribute(CUgraphNode node, CUkernelNodeAttrID id, const CUkernelNodeAttrValue *value)
{
    TRY(check_type(node, ACTION_KERNEL));
    TRY(require_pointer(value));
    if (id != CU_LAUNCH_ATTRIBUTE_COOPERATIVE)
        return hints_set(&node->hints, id, value);
    return value->cooperative ? launch_cooperate(&node->action.launch)
                              : ANSWER(&node->action.launch.cooperative, false);
}

CUresult cpu_cuGraphKernelNodeCopyAttributes(CUgraphNode to, CUgraphNode from)
{
    CUkernelNodeAttrValue value;
    TRY(cpu_cuGraphKernelNodeGetAttribute(from, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
    TRY(cpu_cuGraphKernelNodeSetAttribute(to, CU_LAUNCH_ATTRIBUTE_COOPERATIVE, &value));
    to->hints = from->hints;
    return CUDA_SUCCESS;
}

/* ---- Copies and fills ---- */

CUresult cpu_cuGraphAddMemcpyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                  const CUDA_MEMCPY3D *params, CUcontext context)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, COPY(params, context));
}

CUresult cpu_cuGraphMemcpyNodeGetParams(CUgraphNode node, CUDA_MEMCPY3D *params)
{
    return get(node, ACTION_COPY, params, sizeof *params);
}

CUresult cpu_cuGraphMemcpyNodeSetParams(CUgraphNode node, const CUDA_MEMCPY3D *params)
{
    return node_describe(node, COPY(params, NULL));
}

CUresult cpu_cuGraphExecMemcpyNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_MEMCPY3D *params,
                                            CUcontext context)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, COPY(params, context));
}

CUresult cpu_cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                  const CUDA_MEMSET_NODE_PARAMS *params, CUcontext context)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, FILL(params, context));
}

CUresult cpu_cuGraphMemsetNodeGetParams(CUgraphNode node, CUDA_MEMSET_NODE_PARAMS *params)
{
    return get(node, ACTION_FILL, params, sizeof *params);
}

CUresult cpu_cuGraphMemsetNodeSetParams(CUgraphNode node, const CUDA_MEMSET_NODE_PARAMS *params)
{
    return node_describe(node, FILL(params, NULL));
}

CUresult cpu_cuGraphExecMemsetNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                            const CUDA_MEMSET_NODE_PARAMS *params, CUcontext context)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, FILL(params, context));
}

/* ---- Host functions and memory operations ---- */

CUresult cpu_cuGraphAddHostNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                const CUDA_HOST_NODE_PARAMS *params)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, HOST(params));
}

CUresult cpu_cuGraphHostNodeGetParams(CUgraphNode node, CUDA_HOST_NODE_PARAMS *params)
{
    return get(node, ACTION_HOST, params, sizeof *params);
}

CUresult cpu_cuGraphHostNodeSetParams(CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params)
{
    return node_describe(node, HOST(params));
}

CUresult cpu_cuGraphExecHostNodeSetParams(CUgraphExec executable, CUgraphNode node, const CUDA_HOST_NODE_PARAMS *params)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, HOST(params));
}

CUresult cpu_cuGraphAddBatchMemOpNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                      const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, WORDS(params));
}

CUresult cpu_cuGraphBatchMemOpNodeGetParams(CUgraphNode node, CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    return get(node, ACTION_WORDS, params, sizeof *params);
}

CUresult cpu_cuGraphBatchMemOpNodeSetParams(CUgraphNode node, const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    return node_describe(node, WORDS(params));
}

CUresult cpu_cuGraphExecBatchMemOpNodeSetParams(CUgraphExec executable, CUgraphNode node,
                                                const CUDA_BATCH_MEM_OP_NODE_PARAMS *params)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, WORDS(params));
}

/* ---- Events ---- */

CUresult cpu_cuGraphAddEventRecordNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                       CUevent event)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, NODE(EVENT_RECORD, .eventRecord = {event}));
}

CUresult cpu_cuGraphEventRecordNodeGetEvent(CUgraphNode node, CUevent *event)
{
    return get(node, ACTION_RECORD, event, sizeof(CUevent));
}

CUresult cpu_cuGraphEventRecordNodeSetEvent(CUgraphNode node, CUevent event)
{
    return node_describe(node, NODE(EVENT_RECORD, .eventRecord = {event}));
}

CUresult cpu_cuGraphExecEventRecordNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, NODE(EVENT_RECORD, .eventRecord = {event}));
}

CUresult cpu_cuGraphAddEventWaitNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                     CUevent event)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, NODE(WAIT_EVENT, .eventWait = {event}));
}

CUresult cpu_cuGraphEventWaitNodeGetEvent(CUgraphNode node, CUevent *event)
{
    return get(node, ACTION_WAIT, event, sizeof(CUevent));
}

CUresult cpu_cuGraphEventWaitNodeSetEvent(CUgraphNode node, CUevent event)
{
    return node_describe(node, NODE(WAIT_EVENT, .eventWait = {event}));
}

CUresult cpu_cuGraphExecEventWaitNodeSetEvent(CUgraphExec executable, CUgraphNode node, CUevent event)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, NODE(WAIT_EVENT, .eventWait = {event}));
}

/* ---- Child graphs and empty nodes ---- */

CUresult cpu_cuGraphAddChildGraphNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                      CUgraph child)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, NODE(GRAPH, .graph = {.graph = child}));
}

CUresult cpu_cuGraphChildGraphNodeGetGraph(CUgraphNode node, CUgraph *child)
{
    return get(node, ACTION_GRAPH, child, sizeof(CUgraph));
}

CUresult cpu_cuGraphExecChildGraphNodeSetParams(CUgraphExec executable, CUgraphNode node, CUgraph child)
{
    return cpu_cuGraphExecNodeSetParams(executable, node, NODE(GRAPH, .graph = {.graph = child}));
}

CUresult cpu_cuGraphAddEmptyNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, NODE(EMPTY, .reserved2 = 0));
}

/* ---- Memory ---- */

CUresult cpu_cuGraphAddMemAllocNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                    CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    TRY(require_pointer(params));
    CUgraphNodeParams *description = NODE(
        MEM_ALLOC, .alloc = {params->poolProps, params->accessDescs, params->accessDescCount, params->bytesize, 0});
    TRY(cpu_cuGraphAddNode(node, graph, dependencies, count, description));
    params->dptr = description->alloc.dptr;
    return CUDA_SUCCESS;
}

CUresult cpu_cuGraphMemAllocNodeGetParams(CUgraphNode node, CUDA_MEM_ALLOC_NODE_PARAMS *params)
{
    return get(node, ACTION_ALLOC, params, sizeof *params);
}

CUresult cpu_cuGraphAddMemFreeNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                                   CUdeviceptr address)
{
    return cpu_cuGraphAddNode(node, graph, dependencies, count, NODE(MEM_FREE, .free = {address}));
}

CUresult cpu_cuGraphMemFreeNodeGetParams(CUgraphNode node, CUdeviceptr *address)
{
    return get(node, ACTION_FREE, address, sizeof(CUdeviceptr));
}
