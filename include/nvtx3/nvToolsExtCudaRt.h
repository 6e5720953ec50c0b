/* NVTX: names for the runtime API's objects. */
#pragma once
#include "../cuda.h"
#include "../driver_types.h"
#include "nvToolsExt.h"

typedef enum nvtxResourceCUDARTType_t {
    NVTX_RESOURCE_TYPE_CUDART_DEVICE = 327680,
    NVTX_RESOURCE_TYPE_CUDART_STREAM = 327681,
    NVTX_RESOURCE_TYPE_CUDART_EVENT = 327682
} nvtxResourceCUDARTType_t;

__HEDDLE_NVTX(CUDART, 1, void, nvtxNameCudaDeviceA, (int device, const char *text), (device, text), (void)0)
__HEDDLE_NVTX(CUDART, 2, void, nvtxNameCudaDeviceW, (int device, const wchar_t *text), (device, text), (void)0)
__HEDDLE_NVTX(CUDART, 3, void, nvtxNameCudaStreamA, (cudaStream_t stream, const char *text), (stream, text), (void)0)
__HEDDLE_NVTX(CUDART, 4, void, nvtxNameCudaStreamW, (cudaStream_t stream, const wchar_t *text), (stream, text), (void)0)
__HEDDLE_NVTX(CUDART, 5, void, nvtxNameCudaEventA, (cudaEvent_t event, const char *text), (event, text), (void)0)
__HEDDLE_NVTX(CUDART, 6, void, nvtxNameCudaEventW, (cudaEvent_t event, const wchar_t *text), (event, text), (void)0)
