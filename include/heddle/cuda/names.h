/* Part of cuda.h. Binds each name that programs write to the exported symbol of its current revision. */
#pragma once
#include "interop.h"

/* With per-thread default streams, a call that uses the null stream goes to a twin with the suffix _ptds or _ptsz. */
#ifdef CUDA_API_PER_THREAD_DEFAULT_STREAM
#define HEDDLE_STREAM_TWIN(symbol, suffix) symbol##suffix
#else
#define HEDDLE_STREAM_TWIN(symbol, suffix) symbol
#endif

extern __typeof__(cuEventRecord) cuEventRecord_ptsz;
extern __typeof__(cuEventRecordWithFlags) cuEventRecordWithFlags_ptsz;
extern __typeof__(cuGraphInstantiateWithParams) cuGraphInstantiateWithParams_ptsz;
extern __typeof__(cuGraphLaunch) cuGraphLaunch_ptsz;
extern __typeof__(cuGraphUpload) cuGraphUpload_ptsz;
extern __typeof__(cuGraphicsMapResources) cuGraphicsMapResources_ptsz;
extern __typeof__(cuGraphicsUnmapResources) cuGraphicsUnmapResources_ptsz;
extern __typeof__(cuLaunchCooperativeKernel) cuLaunchCooperativeKernel_ptsz;
extern __typeof__(cuLaunchHostFunc) cuLaunchHostFunc_ptsz;
extern __typeof__(cuLaunchKernel) cuLaunchKernel_ptsz;
extern __typeof__(cuLaunchKernelEx) cuLaunchKernelEx_ptsz;
extern __typeof__(cuMemAllocAsync) cuMemAllocAsync_ptsz;
extern __typeof__(cuMemAllocFromPoolAsync) cuMemAllocFromPoolAsync_ptsz;
extern __typeof__(cuMemBatchDecompressAsync) cuMemBatchDecompressAsync_ptsz;
extern __typeof__(cuMemDiscardAndPrefetchBatchAsync) cuMemDiscardAndPrefetchBatchAsync_ptsz;
extern __typeof__(cuMemDiscardBatchAsync) cuMemDiscardBatchAsync_ptsz;
extern __typeof__(cuMemFreeAsync) cuMemFreeAsync_ptsz;
extern __typeof__(cuMemMapArrayAsync) cuMemMapArrayAsync_ptsz;
extern __typeof__(cuMemPrefetchAsync) cuMemPrefetchAsync_ptsz;
extern __typeof__(cuMemPrefetchAsync_v2) cuMemPrefetchAsync_v2_ptsz;
extern __typeof__(cuMemPrefetchBatchAsync) cuMemPrefetchBatchAsync_ptsz;
extern __typeof__(cuMemcpy) cuMemcpy_ptds;
extern __typeof__(cuMemcpy2D_v2) cuMemcpy2D_v2_ptds;
extern __typeof__(cuMemcpy2DAsync_v2) cuMemcpy2DAsync_v2_ptsz;
extern __typeof__(cuMemcpy2DUnaligned_v2) cuMemcpy2DUnaligned_v2_ptds;
extern __typeof__(cuMemcpy3D_v2) cuMemcpy3D_v2_ptds;
extern __typeof__(cuMemcpy3DAsync_v2) cuMemcpy3DAsync_v2_ptsz;
extern __typeof__(cuMemcpy3DBatchAsync) cuMemcpy3DBatchAsync_ptsz;
extern __typeof__(cuMemcpy3DBatchAsync_v2) cuMemcpy3DBatchAsync_v2_ptsz;
extern __typeof__(cuMemcpy3DPeer) cuMemcpy3DPeer_ptds;
extern __typeof__(cuMemcpy3DPeerAsync) cuMemcpy3DPeerAsync_ptsz;
extern __typeof__(cuMemcpyAsync) cuMemcpyAsync_ptsz;
extern __typeof__(cuMemcpyAtoA_v2) cuMemcpyAtoA_v2_ptds;
extern __typeof__(cuMemcpyAtoD_v2) cuMemcpyAtoD_v2_ptds;
extern __typeof__(cuMemcpyAtoH_v2) cuMemcpyAtoH_v2_ptds;
extern __typeof__(cuMemcpyAtoHAsync_v2) cuMemcpyAtoHAsync_v2_ptsz;
extern __typeof__(cuMemcpyBatchAsync) cuMemcpyBatchAsync_ptsz;
extern __typeof__(cuMemcpyBatchAsync_v2) cuMemcpyBatchAsync_v2_ptsz;
extern __typeof__(cuMemcpyDtoA_v2) cuMemcpyDtoA_v2_ptds;
extern __typeof__(cuMemcpyDtoD_v2) cuMemcpyDtoD_v2_ptds;
extern __typeof__(cuMemcpyDtoDAsync_v2) cuMemcpyDtoDAsync_v2_ptsz;
extern __typeof__(cuMemcpyDtoH_v2) cuMemcpyDtoH_v2_ptds;
extern __typeof__(cuMemcpyDtoHAsync_v2) cuMemcpyDtoHAsync_v2_ptsz;
extern __typeof__(cuMemcpyHtoA_v2) cuMemcpyHtoA_v2_ptds;
extern __typeof__(cuMemcpyHtoAAsync_v2) cuMemcpyHtoAAsync_v2_ptsz;
extern __typeof__(cuMemcpyHtoD_v2) cuMemcpyHtoD_v2_ptds;
extern __typeof__(cuMemcpyHtoDAsync_v2) cuMemcpyHtoDAsync_v2_ptsz;
extern __typeof__(cuMemcpyPeer) cuMemcpyPeer_ptds;
extern __typeof__(cuMemcpyPeerAsync) cuMemcpyPeerAsync_ptsz;
extern __typeof__(cuMemsetD16_v2) cuMemsetD16_v2_ptds;
extern __typeof__(cuMemsetD16Async) cuMemsetD16Async_ptsz;
extern __typeof__(cuMemsetD2D16_v2) cuMemsetD2D16_v2_ptds;
extern __typeof__(cuMemsetD2D16Async) cuMemsetD2D16Async_ptsz;
extern __typeof__(cuMemsetD2D32_v2) cuMemsetD2D32_v2_ptds;
extern __typeof__(cuMemsetD2D32Async) cuMemsetD2D32Async_ptsz;
extern __typeof__(cuMemsetD2D8_v2) cuMemsetD2D8_v2_ptds;
extern __typeof__(cuMemsetD2D8Async) cuMemsetD2D8Async_ptsz;
extern __typeof__(cuMemsetD32_v2) cuMemsetD32_v2_ptds;
extern __typeof__(cuMemsetD32Async) cuMemsetD32Async_ptsz;
extern __typeof__(cuMemsetD8_v2) cuMemsetD8_v2_ptds;
extern __typeof__(cuMemsetD8Async) cuMemsetD8Async_ptsz;
extern __typeof__(cuSignalExternalSemaphoresAsync) cuSignalExternalSemaphoresAsync_ptsz;
extern __typeof__(cuStreamAddCallback) cuStreamAddCallback_ptsz;
extern __typeof__(cuStreamAttachMemAsync) cuStreamAttachMemAsync_ptsz;
extern __typeof__(cuStreamBatchMemOp) cuStreamBatchMemOp_ptsz;
extern __typeof__(cuStreamBatchMemOp_v2) cuStreamBatchMemOp_v2_ptsz;
extern __typeof__(cuStreamBeginCapture) cuStreamBeginCapture_ptsz;
extern __typeof__(cuStreamBeginCapture_v2) cuStreamBeginCapture_v2_ptsz;
extern __typeof__(cuStreamBeginCaptureToGraph) cuStreamBeginCaptureToGraph_ptsz;
extern __typeof__(cuStreamCopyAttributes) cuStreamCopyAttributes_ptsz;
extern __typeof__(cuStreamEndCapture) cuStreamEndCapture_ptsz;
extern __typeof__(cuStreamGetAttribute) cuStreamGetAttribute_ptsz;
extern __typeof__(cuStreamGetCaptureInfo) cuStreamGetCaptureInfo_ptsz;
extern __typeof__(cuStreamGetCaptureInfo_v2) cuStreamGetCaptureInfo_v2_ptsz;
extern __typeof__(cuStreamGetCaptureInfo_v3) cuStreamGetCaptureInfo_v3_ptsz;
extern __typeof__(cuStreamGetCtx) cuStreamGetCtx_ptsz;
extern __typeof__(cuStreamGetCtx_v2) cuStreamGetCtx_v2_ptsz;
extern __typeof__(cuStreamGetDevice) cuStreamGetDevice_ptsz;
extern __typeof__(cuStreamGetFlags) cuStreamGetFlags_ptsz;
extern __typeof__(cuStreamGetId) cuStreamGetId_ptsz;
extern __typeof__(cuStreamGetPriority) cuStreamGetPriority_ptsz;
extern __typeof__(cuStreamIsCapturing) cuStreamIsCapturing_ptsz;
extern __typeof__(cuStreamQuery) cuStreamQuery_ptsz;
extern __typeof__(cuStreamSetAttribute) cuStreamSetAttribute_ptsz;
extern __typeof__(cuStreamSynchronize) cuStreamSynchronize_ptsz;
extern __typeof__(cuStreamUpdateCaptureDependencies) cuStreamUpdateCaptureDependencies_ptsz;
extern __typeof__(cuStreamUpdateCaptureDependencies_v2) cuStreamUpdateCaptureDependencies_v2_ptsz;
extern __typeof__(cuStreamWaitEvent) cuStreamWaitEvent_ptsz;
extern __typeof__(cuStreamWaitValue32) cuStreamWaitValue32_ptsz;
extern __typeof__(cuStreamWaitValue32_v2) cuStreamWaitValue32_v2_ptsz;
extern __typeof__(cuStreamWaitValue64) cuStreamWaitValue64_ptsz;
extern __typeof__(cuStreamWaitValue64_v2) cuStreamWaitValue64_v2_ptsz;
extern __typeof__(cuStreamWriteValue32) cuStreamWriteValue32_ptsz;
extern __typeof__(cuStreamWriteValue32_v2) cuStreamWriteValue32_v2_ptsz;
extern __typeof__(cuStreamWriteValue64) cuStreamWriteValue64_ptsz;
extern __typeof__(cuStreamWriteValue64_v2) cuStreamWriteValue64_v2_ptsz;
extern __typeof__(cuWaitExternalSemaphoresAsync) cuWaitExternalSemaphoresAsync_ptsz;

#define cuArray3DCreate cuArray3DCreate_v2
#define cuArray3DGetDescriptor cuArray3DGetDescriptor_v2
#define cuArrayCreate cuArrayCreate_v2
#define cuArrayGetDescriptor cuArrayGetDescriptor_v2
#define cuCtxCreate cuCtxCreate_v4
#define cuCtxDestroy cuCtxDestroy_v2
#define cuCtxPopCurrent cuCtxPopCurrent_v2
#define cuCtxPushCurrent cuCtxPushCurrent_v2
#define cuDeviceGetUuid cuDeviceGetUuid_v2
#define cuDevicePrimaryCtxRelease cuDevicePrimaryCtxRelease_v2
#define cuDevicePrimaryCtxReset cuDevicePrimaryCtxReset_v2
#define cuDevicePrimaryCtxSetFlags cuDevicePrimaryCtxSetFlags_v2
#define cuDeviceTotalMem cuDeviceTotalMem_v2
#define cuEventDestroy cuEventDestroy_v2
#define cuEventElapsedTime cuEventElapsedTime_v2
#define cuEventRecord HEDDLE_STREAM_TWIN(cuEventRecord, _ptsz)
#define cuEventRecordWithFlags HEDDLE_STREAM_TWIN(cuEventRecordWithFlags, _ptsz)
#define cuGetProcAddress cuGetProcAddress_v2
#define cuGraphAddDependencies cuGraphAddDependencies_v2
#define cuGraphAddKernelNode cuGraphAddKernelNode_v2
#define cuGraphAddNode cuGraphAddNode_v2
#define cuGraphExecKernelNodeSetParams cuGraphExecKernelNodeSetParams_v2
#define cuGraphExecUpdate cuGraphExecUpdate_v2
#define cuGraphGetEdges cuGraphGetEdges_v2
#define cuGraphInstantiate cuGraphInstantiateWithFlags
#define cuGraphInstantiateWithParams HEDDLE_STREAM_TWIN(cuGraphInstantiateWithParams, _ptsz)
#define cuGraphKernelNodeGetParams cuGraphKernelNodeGetParams_v2
#define cuGraphKernelNodeSetParams cuGraphKernelNodeSetParams_v2
#define cuGraphLaunch HEDDLE_STREAM_TWIN(cuGraphLaunch, _ptsz)
#define cuGraphNodeGetDependencies cuGraphNodeGetDependencies_v2
#define cuGraphNodeGetDependentNodes cuGraphNodeGetDependentNodes_v2
#define cuGraphRemoveDependencies cuGraphRemoveDependencies_v2
#define cuGraphUpload HEDDLE_STREAM_TWIN(cuGraphUpload, _ptsz)
#define cuGraphicsMapResources HEDDLE_STREAM_TWIN(cuGraphicsMapResources, _ptsz)
#define cuGraphicsResourceGetMappedPointer cuGraphicsResourceGetMappedPointer_v2
#define cuGraphicsResourceSetMapFlags cuGraphicsResourceSetMapFlags_v2
#define cuGraphicsUnmapResources HEDDLE_STREAM_TWIN(cuGraphicsUnmapResources, _ptsz)
#define cuIpcOpenMemHandle cuIpcOpenMemHandle_v2
#define cuLaunchCooperativeKernel HEDDLE_STREAM_TWIN(cuLaunchCooperativeKernel, _ptsz)
#define cuLaunchHostFunc HEDDLE_STREAM_TWIN(cuLaunchHostFunc, _ptsz)
#define cuLaunchKernel HEDDLE_STREAM_TWIN(cuLaunchKernel, _ptsz)
#define cuLaunchKernelEx HEDDLE_STREAM_TWIN(cuLaunchKernelEx, _ptsz)
#define cuLinkAddData cuLinkAddData_v2
#define cuLinkAddFile cuLinkAddFile_v2
#define cuLinkCreate cuLinkCreate_v2
#define cuMemAdvise cuMemAdvise_v2
#define cuMemAlloc cuMemAlloc_v2
#define cuMemAllocAsync HEDDLE_STREAM_TWIN(cuMemAllocAsync, _ptsz)
#define cuMemAllocFromPoolAsync HEDDLE_STREAM_TWIN(cuMemAllocFromPoolAsync, _ptsz)
#define cuMemAllocHost cuMemAllocHost_v2
#define cuMemAllocPitch cuMemAllocPitch_v2
#define cuMemBatchDecompressAsync HEDDLE_STREAM_TWIN(cuMemBatchDecompressAsync, _ptsz)
#define cuMemDiscardAndPrefetchBatchAsync HEDDLE_STREAM_TWIN(cuMemDiscardAndPrefetchBatchAsync, _ptsz)
#define cuMemDiscardBatchAsync HEDDLE_STREAM_TWIN(cuMemDiscardBatchAsync, _ptsz)
#define cuMemFree cuMemFree_v2
#define cuMemFreeAsync HEDDLE_STREAM_TWIN(cuMemFreeAsync, _ptsz)
#define cuMemGetAddressRange cuMemGetAddressRange_v2
#define cuMemGetInfo cuMemGetInfo_v2
#define cuMemHostGetDevicePointer cuMemHostGetDevicePointer_v2
#define cuMemHostRegister cuMemHostRegister_v2
#define cuMemMapArrayAsync HEDDLE_STREAM_TWIN(cuMemMapArrayAsync, _ptsz)
#define cuMemPrefetchAsync HEDDLE_STREAM_TWIN(cuMemPrefetchAsync_v2, _ptsz)
#define cuMemPrefetchBatchAsync HEDDLE_STREAM_TWIN(cuMemPrefetchBatchAsync, _ptsz)
#define cuMemcpy HEDDLE_STREAM_TWIN(cuMemcpy, _ptds)
#define cuMemcpy2D HEDDLE_STREAM_TWIN(cuMemcpy2D_v2, _ptds)
#define cuMemcpy2DAsync HEDDLE_STREAM_TWIN(cuMemcpy2DAsync_v2, _ptsz)
#define cuMemcpy2DUnaligned HEDDLE_STREAM_TWIN(cuMemcpy2DUnaligned_v2, _ptds)
#define cuMemcpy3D HEDDLE_STREAM_TWIN(cuMemcpy3D_v2, _ptds)
#define cuMemcpy3DAsync HEDDLE_STREAM_TWIN(cuMemcpy3DAsync_v2, _ptsz)
#define cuMemcpy3DBatchAsync HEDDLE_STREAM_TWIN(cuMemcpy3DBatchAsync_v2, _ptsz)
#define cuMemcpy3DPeer HEDDLE_STREAM_TWIN(cuMemcpy3DPeer, _ptds)
#define cuMemcpy3DPeerAsync HEDDLE_STREAM_TWIN(cuMemcpy3DPeerAsync, _ptsz)
#define cuMemcpyAsync HEDDLE_STREAM_TWIN(cuMemcpyAsync, _ptsz)
#define cuMemcpyAtoA HEDDLE_STREAM_TWIN(cuMemcpyAtoA_v2, _ptds)
#define cuMemcpyAtoD HEDDLE_STREAM_TWIN(cuMemcpyAtoD_v2, _ptds)
#define cuMemcpyAtoH HEDDLE_STREAM_TWIN(cuMemcpyAtoH_v2, _ptds)
#define cuMemcpyAtoHAsync HEDDLE_STREAM_TWIN(cuMemcpyAtoHAsync_v2, _ptsz)
#define cuMemcpyBatchAsync HEDDLE_STREAM_TWIN(cuMemcpyBatchAsync_v2, _ptsz)
#define cuMemcpyDtoA HEDDLE_STREAM_TWIN(cuMemcpyDtoA_v2, _ptds)
#define cuMemcpyDtoD HEDDLE_STREAM_TWIN(cuMemcpyDtoD_v2, _ptds)
#define cuMemcpyDtoDAsync HEDDLE_STREAM_TWIN(cuMemcpyDtoDAsync_v2, _ptsz)
#define cuMemcpyDtoH HEDDLE_STREAM_TWIN(cuMemcpyDtoH_v2, _ptds)
#define cuMemcpyDtoHAsync HEDDLE_STREAM_TWIN(cuMemcpyDtoHAsync_v2, _ptsz)
#define cuMemcpyHtoA HEDDLE_STREAM_TWIN(cuMemcpyHtoA_v2, _ptds)
#define cuMemcpyHtoAAsync HEDDLE_STREAM_TWIN(cuMemcpyHtoAAsync_v2, _ptsz)
#define cuMemcpyHtoD HEDDLE_STREAM_TWIN(cuMemcpyHtoD_v2, _ptds)
#define cuMemcpyHtoDAsync HEDDLE_STREAM_TWIN(cuMemcpyHtoDAsync_v2, _ptsz)
#define cuMemcpyPeer HEDDLE_STREAM_TWIN(cuMemcpyPeer, _ptds)
#define cuMemcpyPeerAsync HEDDLE_STREAM_TWIN(cuMemcpyPeerAsync, _ptsz)
#define cuMemsetD16 HEDDLE_STREAM_TWIN(cuMemsetD16_v2, _ptds)
#define cuMemsetD16Async HEDDLE_STREAM_TWIN(cuMemsetD16Async, _ptsz)
#define cuMemsetD2D16 HEDDLE_STREAM_TWIN(cuMemsetD2D16_v2, _ptds)
#define cuMemsetD2D16Async HEDDLE_STREAM_TWIN(cuMemsetD2D16Async, _ptsz)
#define cuMemsetD2D32 HEDDLE_STREAM_TWIN(cuMemsetD2D32_v2, _ptds)
#define cuMemsetD2D32Async HEDDLE_STREAM_TWIN(cuMemsetD2D32Async, _ptsz)
#define cuMemsetD2D8 HEDDLE_STREAM_TWIN(cuMemsetD2D8_v2, _ptds)
#define cuMemsetD2D8Async HEDDLE_STREAM_TWIN(cuMemsetD2D8Async, _ptsz)
#define cuMemsetD32 HEDDLE_STREAM_TWIN(cuMemsetD32_v2, _ptds)
#define cuMemsetD32Async HEDDLE_STREAM_TWIN(cuMemsetD32Async, _ptsz)
#define cuMemsetD8 HEDDLE_STREAM_TWIN(cuMemsetD8_v2, _ptds)
#define cuMemsetD8Async HEDDLE_STREAM_TWIN(cuMemsetD8Async, _ptsz)
#define cuModuleGetGlobal cuModuleGetGlobal_v2
#define cuSignalExternalSemaphoresAsync HEDDLE_STREAM_TWIN(cuSignalExternalSemaphoresAsync, _ptsz)
#define cuStreamAddCallback HEDDLE_STREAM_TWIN(cuStreamAddCallback, _ptsz)
#define cuStreamAttachMemAsync HEDDLE_STREAM_TWIN(cuStreamAttachMemAsync, _ptsz)
#define cuStreamBatchMemOp HEDDLE_STREAM_TWIN(cuStreamBatchMemOp_v2, _ptsz)
#define cuStreamBeginCapture HEDDLE_STREAM_TWIN(cuStreamBeginCapture_v2, _ptsz)
#define cuStreamBeginCaptureToGraph HEDDLE_STREAM_TWIN(cuStreamBeginCaptureToGraph, _ptsz)
#define cuStreamCopyAttributes HEDDLE_STREAM_TWIN(cuStreamCopyAttributes, _ptsz)
#define cuStreamDestroy cuStreamDestroy_v2
#define cuStreamEndCapture HEDDLE_STREAM_TWIN(cuStreamEndCapture, _ptsz)
#define cuStreamGetAttribute HEDDLE_STREAM_TWIN(cuStreamGetAttribute, _ptsz)
#define cuStreamGetCaptureInfo HEDDLE_STREAM_TWIN(cuStreamGetCaptureInfo_v3, _ptsz)
#define cuStreamGetCtx HEDDLE_STREAM_TWIN(cuStreamGetCtx, _ptsz)
#define cuStreamGetDevice HEDDLE_STREAM_TWIN(cuStreamGetDevice, _ptsz)
#define cuStreamGetFlags HEDDLE_STREAM_TWIN(cuStreamGetFlags, _ptsz)
#define cuStreamGetId HEDDLE_STREAM_TWIN(cuStreamGetId, _ptsz)
#define cuStreamGetPriority HEDDLE_STREAM_TWIN(cuStreamGetPriority, _ptsz)
#define cuStreamIsCapturing HEDDLE_STREAM_TWIN(cuStreamIsCapturing, _ptsz)
#define cuStreamQuery HEDDLE_STREAM_TWIN(cuStreamQuery, _ptsz)
#define cuStreamSetAttribute HEDDLE_STREAM_TWIN(cuStreamSetAttribute, _ptsz)
#define cuStreamSynchronize HEDDLE_STREAM_TWIN(cuStreamSynchronize, _ptsz)
#define cuStreamUpdateCaptureDependencies HEDDLE_STREAM_TWIN(cuStreamUpdateCaptureDependencies_v2, _ptsz)
#define cuStreamWaitEvent HEDDLE_STREAM_TWIN(cuStreamWaitEvent, _ptsz)
#define cuStreamWaitValue32 HEDDLE_STREAM_TWIN(cuStreamWaitValue32_v2, _ptsz)
#define cuStreamWaitValue64 HEDDLE_STREAM_TWIN(cuStreamWaitValue64_v2, _ptsz)
#define cuStreamWriteValue32 HEDDLE_STREAM_TWIN(cuStreamWriteValue32_v2, _ptsz)
#define cuStreamWriteValue64 HEDDLE_STREAM_TWIN(cuStreamWriteValue64_v2, _ptsz)
#define cuTexRefGetAddress cuTexRefGetAddress_v2
#define cuTexRefSetAddress cuTexRefSetAddress_v2
#define cuTexRefSetAddress2D cuTexRefSetAddress2D_v3
#define cuWaitExternalSemaphoresAsync HEDDLE_STREAM_TWIN(cuWaitExternalSemaphoresAsync, _ptsz)
#define cuStreamGetCtx_v2 HEDDLE_STREAM_TWIN(cuStreamGetCtx_v2, _ptsz)
