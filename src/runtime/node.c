/* The nodes of graphs. A node's parameters are given in three ways: when it is added, when it is changed in its graph,
 * and when it is changed in an executable graph. One row serves all three. */
#include "runtime/copy.h"
#include "runtime/registry.h"

#include <string.h>

/* Where parameters go. */
typedef struct {
    enum { NEW_NODE, IN_GRAPH, IN_EXEC } way;
    CUgraphNode *added;
    CUgraph graph;
    const CUgraphNode *after;
    size_t count;
    CUgraphExec exec;
    CUgraphNode node;
} Target;

#define ADD_PARAMETERS cudaGraphNode_t *node, cudaGraph_t graph, const cudaGraphNode_t *after, size_t count
#define ADD_ARGUMENTS node, graph, after, count
#define TARGET(...) Target target = {__VA_ARGS__}

/* Defines cudaGraphAddKINDNodeFORM, cudaGraphKINDNodeSETTERFORM and cudaGraphExecKINDNodeSETTERFORM. */
#define NODE_API(Kind, Setter, Form, parameters, ...)                                                 \
    DEFINE_IN_CONTEXT(cudaGraphAdd##Kind##Node##Form, (ADD_PARAMETERS, UNPACK parameters),            \
                      TARGET(NEW_NODE, ADD_ARGUMENTS, NULL, NULL), __VA_ARGS__)                       \
    DEFINE_IN_CONTEXT(cudaGraph##Kind##Node##Setter##Form, (cudaGraphNode_t node, UNPACK parameters), \
                      TARGET(.way = IN_GRAPH, .node = node), __VA_ARGS__)                             \
    DEFINE_IN_CONTEXT(cudaGraphExec##Kind##Node##Setter##Form,                                        \
                      (cudaGraphExec_t exec, cudaGraphNode_t node, UNPACK parameters),                \
                      TARGET(.way = IN_EXEC, .exec = exec, .node = node), __VA_ARGS__)

/* Calls the driver's function for `target`. What follows `value` is not passed for a change in a graph. */
#define APPLY(Kind, Setter, value, ...)                                                                         \
    (target.way == NEW_NODE                                                                                     \
         ? cuGraphAdd##Kind##Node(target.added, target.graph, target.after, target.count, value, ##__VA_ARGS__) \
     : target.way == IN_GRAPH ? cuGraph##Kind##Node##Setter(target.node, value)                                 \
                              : cuGraphExec##Kind##Node##Setter(target.exec, target.node, value, ##__VA_ARGS__))

/* Kernels. */

static Result apply_kernel(Target target, const struct cudaKernelNodeParams *params)
{
    CUfunction function;
    TRY(require(params) ?: registry_function(params->func, &function));
    dim3 grid = params->gridDim, block = params->blockDim;
    CUDA_KERNEL_NODE_PARAMS kernel = {
        function,      grid.x, grid.y, grid.z, block.x, block.y, block.z, params->sharedMemBytes, params->kernelParams,
        params->extra, NULL,   NULL};
    return APPLY(Kernel, SetParams, &kernel);
}

static Result get_kernel(CUgraphNode node, struct cudaKernelNodeParams *to)
{
    CUDA_KERNEL_NODE_PARAMS from = {0};
    TRY(require(to) ?: (Result)cuGraphKernelNodeGetParams(node, &from));
    const void *handle = from.kern ? (void *)from.kern : (void *)from.func;
    *to = (struct cudaKernelNodeParams){
        .func = (void *)(registry_host_function((CUfunction)handle) ?: handle),
        .gridDim = {from.gridDimX, from.gridDimY, from.gridDimZ},
        .blockDim = {from.blockDimX, from.blockDimY, from.blockDimZ},
        .sharedMemBytes = from.sharedMemBytes,
        .kernelParams = from.kernelParams,
        .extra = from.extra,
    };
    return cudaSuccess;
}

NODE_API(Kernel, SetParams, , (const struct cudaKernelNodeParams *params), apply_kernel(target, params))
CONTEXT_API(cudaGraphKernelNodeGetParams, (cudaGraphNode_t node, struct cudaKernelNodeParams *params),
            get_kernel(node, params))
CONTEXT_API(cudaGraphKernelNodeCopyAttributes, (cudaGraphNode_t to, cudaGraphNode_t from),
            cuGraphKernelNodeCopyAttributes(to, from))
CONTEXT_API(cudaGraphKernelNodeGetAttribute,
            (cudaGraphNode_t node, cudaKernelNodeAttrID attribute, cudaKernelNodeAttrValue *value),
            cuGraphKernelNodeGetAttribute(node, (CUkernelNodeAttrID)attribute, AS(CUkernelNodeAttrValue, value)))
CONTEXT_API(cudaGraphKernelNodeSetAttribute,
            (cudaGraphNode_t node, cudaKernelNodeAttrID attribute, const cudaKernelNodeAttrValue *value),
            cuGraphKernelNodeSetAttribute(node, (CUkernelNodeAttrID)attribute, AS(const CUkernelNodeAttrValue, value)))

/* Copies. */

static Result apply_copy(Target target, const struct cudaMemcpy3DParms *params)
{
    CUDA_MEMCPY3D copy;
    return copy_from_params(params, &copy) ?: (Result)APPLY(Memcpy, SetParams, &copy, context_current());
}

static Result apply_linear(Target target, void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind)
{
    struct cudaMemcpy3DParms params = {
        .dstPtr.ptr = to, .srcPtr.ptr = (void *)from, .extent = {bytes, 1, 1}, .kind = kind};
    return apply_copy(target, &params);
}

static Result apply_to_symbol(Target target, const void *symbol, const void *from, size_t bytes, size_t offset,
                              enum cudaMemcpyKind kind)
{
    void *to;
    TRY(copy_symbol_address(symbol, offset, bytes, kind, cudaMemcpyHostToDevice, &to));
    return apply_linear(target, to, from, bytes, kind);
}

static Result apply_from_symbol(Target target, void *to, const void *symbol, size_t bytes, size_t offset,
                                enum cudaMemcpyKind kind)
{
    void *from;
    TRY(copy_symbol_address(symbol, offset, bytes, kind, cudaMemcpyDeviceToHost, &from));
    return apply_linear(target, to, from, bytes, kind);
}

static Result get_copy(CUgraphNode node, struct cudaMemcpy3DParms *params)
{
    CUDA_MEMCPY3D copy;
    return require(params) ?: (Result)cuGraphMemcpyNodeGetParams(node, &copy) ?: copy_to_params(&copy, params);
}

NODE_API(Memcpy, SetParams, , (const struct cudaMemcpy3DParms *params), apply_copy(target, params))
NODE_API(Memcpy, SetParams, 1D, (void *to, const void *from, size_t bytes, enum cudaMemcpyKind kind),
         apply_linear(target, to, from, bytes, kind))
NODE_API(Memcpy, SetParams, ToSymbol,
         (const void *symbol, const void *from, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
         apply_to_symbol(target, symbol, from, bytes, offset, kind))
NODE_API(Memcpy, SetParams, FromSymbol,
         (void *to, const void *symbol, size_t bytes, size_t offset, enum cudaMemcpyKind kind),
         apply_from_symbol(target, to, symbol, bytes, offset, kind))
CONTEXT_API(cudaGraphMemcpyNodeGetParams, (cudaGraphNode_t node, struct cudaMemcpy3DParms *params),
            get_copy(node, params))

/* Nodes whose parameters the two APIs lay out alike. */

#define PLAIN_NODE_API(Kind, Params, DriverParams, ...)                                         \
    NODE_API(Kind, SetParams, , (const struct Params *params),                                  \
             APPLY(Kind, SetParams, AS(const DriverParams, params), ##__VA_ARGS__))             \
    CONTEXT_API(cudaGraph##Kind##NodeGetParams, (cudaGraphNode_t node, struct Params * params), \
                cuGraph##Kind##NodeGetParams(node, AS(DriverParams, params)))
PLAIN_NODE_API(Memset, cudaMemsetParams, CUDA_MEMSET_NODE_PARAMS, context_current())
PLAIN_NODE_API(Host, cudaHostNodeParams, CUDA_HOST_NODE_PARAMS)
PLAIN_NODE_API(ExternalSemaphoresSignal, cudaExternalSemaphoreSignalNodeParams, CUDA_EXT_SEM_SIGNAL_NODE_PARAMS)
PLAIN_NODE_API(ExternalSemaphoresWait, cudaExternalSemaphoreWaitNodeParams, CUDA_EXT_SEM_WAIT_NODE_PARAMS)

#define EVENT_NODE_API(Kind)                                                                \
    NODE_API(Kind, SetEvent, , (cudaEvent_t event), APPLY(Kind, SetEvent, event))           \
    CONTEXT_API(cudaGraph##Kind##NodeGetEvent, (cudaGraphNode_t node, cudaEvent_t * event), \
                cuGraph##Kind##NodeGetEvent(node, event))
EVENT_NODE_API(EventRecord)
EVENT_NODE_API(EventWait)

CONTEXT_API(cudaGraphAddEmptyNode, (ADD_PARAMETERS), cuGraphAddEmptyNode(ADD_ARGUMENTS))
CONTEXT_API(cudaGraphAddChildGraphNode, (ADD_PARAMETERS, cudaGraph_t child),
            cuGraphAddChildGraphNode(ADD_ARGUMENTS, child))
CONTEXT_API(cudaGraphChildGraphNodeGetGraph, (cudaGraphNode_t node, cudaGraph_t *child),
            cuGraphChildGraphNodeGetGraph(node, child))
CONTEXT_API(cudaGraphExecChildGraphNodeSetParams, (cudaGraphExec_t exec, cudaGraphNode_t node, cudaGraph_t child),
            cuGraphExecChildGraphNodeSetParams(exec, node, child))
CONTEXT_API(cudaGraphAddMemAllocNode, (ADD_PARAMETERS, struct cudaMemAllocNodeParams *params),
            cuGraphAddMemAllocNode(ADD_ARGUMENTS, AS(CUDA_MEM_ALLOC_NODE_PARAMS, params)))
CONTEXT_API(cudaGraphMemAllocNodeGetParams, (cudaGraphNode_t node, struct cudaMemAllocNodeParams *params),
            cuGraphMemAllocNodeGetParams(node, AS(CUDA_MEM_ALLOC_NODE_PARAMS, params)))
CONTEXT_API(cudaGraphAddMemFreeNode, (ADD_PARAMETERS, void *pointer),
            cuGraphAddMemFreeNode(ADD_ARGUMENTS, address_of(pointer)))
CONTEXT_API(cudaGraphMemFreeNodeGetParams, (cudaGraphNode_t node, void *pointer),
            cuGraphMemFreeNodeGetParams(node, pointer))

/* A node of any type. */

static Result node_to_driver(const struct cudaGraphNodeParams *from, CUgraphNodeParams *to)
{
    TRY(require(from));
    memcpy(to, AS(const CUgraphNodeParams, from), sizeof *to);
    switch (from->type) {
    case cudaGraphNodeTypeKernel: return registry_function(from->kernel.func, &to->kernel.func);
    case cudaGraphNodeTypeMemcpy:
        to->memcpy.copyCtx = context_current();
        return copy_from_params(&from->memcpy.copyParams, &to->memcpy.copyParams);
    case cudaGraphNodeTypeMemset: to->memset.ctx = context_current(); return cudaSuccess;
    case cudaGraphNodeTypeConditional: to->conditional.ctx = context_current(); return cudaSuccess;
    default: return cudaSuccess;
    }
}

static Result add_node(ADD_PARAMETERS, const cudaGraphEdgeData *edges, struct cudaGraphNodeParams *params)
{
    CUgraphNodeParams converted;
    TRY(node_to_driver(params, &converted));
    TRY(cuGraphAddNode_v2(node, graph, after, AS(const CUgraphEdgeData, edges), count, &converted));
    if (params->type == cudaGraphNodeTypeMemAlloc)
        params->alloc.dptr = pointer_to(converted.alloc.dptr);
    if (params->type == cudaGraphNodeTypeConditional)
        params->conditional.phGraph_out = converted.conditional.phGraph_out;
    return cudaSuccess;
}

CONTEXT_API(cudaGraphAddNode,
            (cudaGraphNode_t * node, cudaGraph_t graph, const cudaGraphNode_t *after, const cudaGraphEdgeData *edges,
             size_t count, struct cudaGraphNodeParams *params),
            add_node(ADD_ARGUMENTS, edges, params))
DEFINE_IN_CONTEXT(cudaGraphNodeSetParams, (cudaGraphNode_t node, struct cudaGraphNodeParams *params),
                  CUgraphNodeParams converted,
                  node_to_driver(params, &converted) ?: (Result)cuGraphNodeSetParams(node, &converted))
DEFINE_IN_CONTEXT(cudaGraphExecNodeSetParams,
                  (cudaGraphExec_t exec, cudaGraphNode_t node, struct cudaGraphNodeParams *params),
                  CUgraphNodeParams converted,
                  node_to_driver(params, &converted) ?: (Result)cuGraphExecNodeSetParams(exec, node, &converted))
