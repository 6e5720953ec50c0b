/* Graphs, their edges, and executable graphs. The handles are the driver's. */
#include "runtime/api.h"

CONTEXT_API(cudaGraphCreate, (cudaGraph_t * graph, unsigned flags), cuGraphCreate(graph, flags))
CONTEXT_API(cudaGraphClone, (cudaGraph_t * clone, cudaGraph_t graph), cuGraphClone(clone, graph))
CONTEXT_API(cudaGraphDestroy, (cudaGraph_t graph), cuGraphDestroy(graph))
CONTEXT_API(cudaGraphDestroyNode, (cudaGraphNode_t node), cuGraphDestroyNode(node))
CONTEXT_API(cudaGraphDebugDotPrint, (cudaGraph_t graph, const char *path, unsigned flags),
            cuGraphDebugDotPrint(graph, path, flags))
CONTEXT_API(cudaGraphGetNodes, (cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count),
            cuGraphGetNodes(graph, nodes, count))
CONTEXT_API(cudaGraphGetRootNodes, (cudaGraph_t graph, cudaGraphNode_t *nodes, size_t *count),
            cuGraphGetRootNodes(graph, nodes, count))
CONTEXT_API(cudaGraphNodeFindInClone, (cudaGraphNode_t * found, cudaGraphNode_t node, cudaGraph_t clone),
            cuGraphNodeFindInClone(found, node, clone))
CONTEXT_API(cudaGraphNodeGetType, (cudaGraphNode_t node, enum cudaGraphNodeType *type),
            cuGraphNodeGetType(node, AS(CUgraphNodeType, type)))
CONTEXT_API(cudaGraphConditionalHandleCreate,
            (cudaGraphConditionalHandle * handle, cudaGraph_t graph, unsigned initial, unsigned flags),
            cuGraphConditionalHandleCreate(AS(CUgraphConditionalHandle, handle), graph, context_current(), initial,
                                           flags))

#define EDGES AS(CUgraphEdgeData, edges)
CONTEXT_API(cudaGraphGetEdges,
            (cudaGraph_t graph, cudaGraphNode_t *from, cudaGraphNode_t *to, cudaGraphEdgeData *edges, size_t *count),
            cuGraphGetEdges_v2(graph, from, to, EDGES, count))
CONTEXT_API(cudaGraphNodeGetDependencies,
            (cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, size_t *count),
            cuGraphNodeGetDependencies_v2(node, nodes, EDGES, count))
CONTEXT_API(cudaGraphNodeGetDependentNodes,
            (cudaGraphNode_t node, cudaGraphNode_t *nodes, cudaGraphEdgeData *edges, size_t *count),
            cuGraphNodeGetDependentNodes_v2(node, nodes, EDGES, count))
CONTEXT_API(cudaGraphAddDependencies,
            (cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
             size_t count),
            cuGraphAddDependencies_v2(graph, from, to, EDGES, count))
CONTEXT_API(cudaGraphRemoveDependencies,
            (cudaGraph_t graph, const cudaGraphNode_t *from, const cudaGraphNode_t *to, const cudaGraphEdgeData *edges,
             size_t count),
            cuGraphRemoveDependencies_v2(graph, from, to, EDGES, count))

CONTEXT_API(cudaGraphInstantiate, (cudaGraphExec_t * exec, cudaGraph_t graph, unsigned long long flags),
            cuGraphInstantiateWithFlags(exec, graph, flags))
CONTEXT_API(cudaGraphInstantiateWithFlags, (cudaGraphExec_t * exec, cudaGraph_t graph, unsigned long long flags),
            cuGraphInstantiateWithFlags(exec, graph, flags))
CONTEXT_API(cudaGraphInstantiateWithParams,
            (cudaGraphExec_t * exec, cudaGraph_t graph, cudaGraphInstantiateParams *params),
            cuGraphInstantiateWithParams(exec, graph, AS(CUDA_GRAPH_INSTANTIATE_PARAMS, params)))
CONTEXT_API(cudaGraphInstantiateWithParams_ptsz,
            (cudaGraphExec_t * exec, cudaGraph_t graph, cudaGraphInstantiateParams *params),
            cuGraphInstantiateWithParams_ptsz(exec, graph, AS(CUDA_GRAPH_INSTANTIATE_PARAMS, params)))
CONTEXT_API(cudaGraphExecDestroy, (cudaGraphExec_t exec), cuGraphExecDestroy(exec))
CONTEXT_API(cudaGraphExecGetFlags, (cudaGraphExec_t exec, unsigned long long *flags),
            cuGraphExecGetFlags(exec, AS(cuuint64_t, flags)))
CONTEXT_API(cudaGraphExecUpdate, (cudaGraphExec_t exec, cudaGraph_t graph, cudaGraphExecUpdateResultInfo *info),
            cuGraphExecUpdate_v2(exec, graph, AS(CUgraphExecUpdateResultInfo, info)))
CONTEXT_API(cudaGraphNodeSetEnabled, (cudaGraphExec_t exec, cudaGraphNode_t node, unsigned enabled),
            cuGraphNodeSetEnabled(exec, node, enabled))
CONTEXT_API(cudaGraphNodeGetEnabled, (cudaGraphExec_t exec, cudaGraphNode_t node, unsigned *enabled),
            cuGraphNodeGetEnabled(exec, node, enabled))
STREAM_API(cudaGraphUpload, (cudaGraphExec_t exec, cudaStream_t stream), cuGraphUpload(exec, stream))
STREAM_API(cudaGraphLaunch, (cudaGraphExec_t exec, cudaStream_t stream), cuGraphLaunch(exec, stream))

CONTEXT_API(cudaDeviceGraphMemTrim, (int device), cuDeviceGraphMemTrim(device))
CONTEXT_API(cudaDeviceGetGraphMemAttribute, (int device, enum cudaGraphMemAttributeType attribute, void *value),
            cuDeviceGetGraphMemAttribute(device, (CUgraphMem_attribute)attribute, value))
CONTEXT_API(cudaDeviceSetGraphMemAttribute, (int device, enum cudaGraphMemAttributeType attribute, void *value),
            cuDeviceSetGraphMemAttribute(device, (CUgraphMem_attribute)attribute, value))

CONTEXT_API(cudaUserObjectCreate,
            (cudaUserObject_t * object, void *data, cudaHostFn_t destroy, unsigned references, unsigned flags),
            cuUserObjectCreate(object, data, destroy, references, flags))
CONTEXT_API(cudaUserObjectRetain, (cudaUserObject_t object, unsigned count), cuUserObjectRetain(object, count))
CONTEXT_API(cudaUserObjectRelease, (cudaUserObject_t object, unsigned count), cuUserObjectRelease(object, count))
CONTEXT_API(cudaGraphRetainUserObject, (cudaGraph_t graph, cudaUserObject_t object, unsigned count, unsigned flags),
            cuGraphRetainUserObject(graph, object, count, flags))
CONTEXT_API(cudaGraphReleaseUserObject, (cudaGraph_t graph, cudaUserObject_t object, unsigned count),
            cuGraphReleaseUserObject(graph, object, count))
