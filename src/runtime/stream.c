/* Streams, their capture, and events. The handles and the flags are the driver's. */
#include "runtime/api.h"

CONTEXT_API(cudaStreamCreate, (cudaStream_t * stream), cuStreamCreate(stream, cudaStreamDefault))
CONTEXT_API(cudaStreamCreateWithFlags, (cudaStream_t * stream, unsigned flags), cuStreamCreate(stream, flags))
CONTEXT_API(cudaStreamCreateWithPriority, (cudaStream_t * stream, unsigned flags, int priority),
            cuStreamCreateWithPriority(stream, flags, priority))
CONTEXT_API(cudaStreamDestroy, (cudaStream_t stream), cuStreamDestroy(stream))
CONTEXT_API(cudaDeviceGetStreamPriorityRange, (int *least, int *greatest), cuCtxGetStreamPriorityRange(least, greatest))

STREAM_API(cudaStreamGetPriority, (cudaStream_t stream, int *priority), cuStreamGetPriority(stream, priority))
STREAM_API(cudaStreamGetFlags, (cudaStream_t stream, unsigned *flags), cuStreamGetFlags(stream, flags))
STREAM_API(cudaStreamGetId, (cudaStream_t stream, unsigned long long *id), cuStreamGetId(stream, id))
STREAM_API(cudaStreamGetDevice, (cudaStream_t stream, int *device), cuStreamGetDevice(stream, device))
STREAM_API(cudaStreamGetAttribute, (cudaStream_t stream, cudaStreamAttrID attribute, cudaStreamAttrValue *value),
           cuStreamGetAttribute(stream, (CUstreamAttrID)attribute, AS(CUstreamAttrValue, value)))
STREAM_API(cudaStreamSetAttribute, (cudaStream_t stream, cudaStreamAttrID attribute, const cudaStreamAttrValue *value),
           cuStreamSetAttribute(stream, (CUstreamAttrID)attribute, AS(const CUstreamAttrValue, value)))
CONTEXT_API(cudaStreamCopyAttributes, (cudaStream_t to, cudaStream_t from), cuStreamCopyAttributes(to, from))
CONTEXT_API(cudaStreamCopyAttributes_ptsz, (cudaStream_t to, cudaStream_t from), cuStreamCopyAttributes_ptsz(to, from))

STREAM_API(cudaStreamQuery, (cudaStream_t stream), cuStreamQuery(stream))
STREAM_API(cudaStreamSynchronize, (cudaStream_t stream), cuStreamSynchronize(stream))
STREAM_API(cudaStreamWaitEvent, (cudaStream_t stream, cudaEvent_t event, unsigned flags),
           cuStreamWaitEvent(stream, event, flags))
STREAM_API(cudaLaunchHostFunc, (cudaStream_t stream, cudaHostFn_t function, void *data),
           cuLaunchHostFunc(stream, function, data))
STREAM_API(cudaStreamAddCallback, (cudaStream_t stream, cudaStreamCallback_t callback, void *data, unsigned flags),
           cuStreamAddCallback(stream, (CUstreamCallback)(void *)callback, data, flags))

CONTEXT_API(cudaThreadExchangeStreamCaptureMode, (enum cudaStreamCaptureMode * mode),
            cuThreadExchangeStreamCaptureMode(AS(CUstreamCaptureMode, mode)))
STREAM_API(cudaStreamBeginCapture, (cudaStream_t stream, enum cudaStreamCaptureMode mode),
           cuStreamBeginCapture(stream, (CUstreamCaptureMode)mode))
STREAM_API(cudaStreamBeginCaptureToGraph,
           (cudaStream_t stream, cudaGraph_t graph, const cudaGraphNode_t *after, const cudaGraphEdgeData *edges,
            size_t count, enum cudaStreamCaptureMode mode),
           cuStreamBeginCaptureToGraph(stream, graph, after, AS(const CUgraphEdgeData, edges), count,
                                       (CUstreamCaptureMode)mode))
STREAM_API(cudaStreamEndCapture, (cudaStream_t stream, cudaGraph_t *graph), cuStreamEndCapture(stream, graph))
STREAM_API(cudaStreamIsCapturing, (cudaStream_t stream, enum cudaStreamCaptureStatus *status),
           cuStreamIsCapturing(stream, AS(CUstreamCaptureStatus, status)))
STREAM_API(cudaStreamGetCaptureInfo,
           (cudaStream_t stream, enum cudaStreamCaptureStatus *status, unsigned long long *id, cudaGraph_t *graph,
            const cudaGraphNode_t **after, const cudaGraphEdgeData **edges, size_t *count),
           cuStreamGetCaptureInfo_v3(stream, AS(CUstreamCaptureStatus, status), AS(cuuint64_t, id), graph, after,
                                     (const CUgraphEdgeData **)edges, count))
STREAM_API(cudaStreamUpdateCaptureDependencies,
           (cudaStream_t stream, cudaGraphNode_t *after, const cudaGraphEdgeData *edges, size_t count, unsigned flags),
           cuStreamUpdateCaptureDependencies_v2(stream, after, AS(const CUgraphEdgeData, edges), count, flags))

CONTEXT_API(cudaEventCreate, (cudaEvent_t * event), cuEventCreate(event, cudaEventDefault))
CONTEXT_API(cudaEventCreateWithFlags, (cudaEvent_t * event, unsigned flags), cuEventCreate(event, flags))
CONTEXT_API(cudaEventDestroy, (cudaEvent_t event), cuEventDestroy(event))
STREAM_API(cudaEventRecord, (cudaEvent_t event, cudaStream_t stream), cuEventRecord(event, stream))
STREAM_API(cudaEventRecordWithFlags, (cudaEvent_t event, cudaStream_t stream, unsigned flags),
           cuEventRecordWithFlags(event, stream, flags))
CONTEXT_API(cudaEventQuery, (cudaEvent_t event), cuEventQuery(event))
CONTEXT_API(cudaEventSynchronize, (cudaEvent_t event), cuEventSynchronize(event))
CONTEXT_API(cudaEventElapsedTime, (float *ms, cudaEvent_t start, cudaEvent_t end), cuEventElapsedTime(ms, start, end))
