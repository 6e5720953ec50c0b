/* NVTX: names for the driver API's objects. */
#pragma once
#include "../cuda.h"
#include "nvToolsExt.h"

typedef enum nvtxResourceCUDAType_t {
    NVTX_RESOURCE_TYPE_CUDA_DEVICE = 262145,
    NVTX_RESOURCE_TYPE_CUDA_CONTEXT = 262146,
    NVTX_RESOURCE_TYPE_CUDA_STREAM = 262147,
    NVTX_RESOURCE_TYPE_CUDA_EVENT = 262148
} nvtxResourceCUDAType_t;

__HEDDLE_NVTX(CUDA, 1, void, nvtxNameCuDeviceA, (CUdevice device, const char *text), (device, text), (void)0)
__HEDDLE_NVTX(CUDA, 2, void, nvtxNameCuDeviceW, (CUdevice device, const wchar_t *text), (device, text), (void)0)
__HEDDLE_NVTX(CUDA, 3, void, nvtxNameCuContextA, (CUcontext context, const char *text), (context, text), (void)0)
__HEDDLE_NVTX(CUDA, 4, void, nvtxNameCuContextW, (CUcontext context, const wchar_t *text), (context, text), (void)0)
__HEDDLE_NVTX(CUDA, 5, void, nvtxNameCuStreamA, (CUstream stream, const char *text), (stream, text), (void)0)
__HEDDLE_NVTX(CUDA, 6, void, nvtxNameCuStreamW, (CUstream stream, const wchar_t *text), (stream, text), (void)0)
__HEDDLE_NVTX(CUDA, 7, void, nvtxNameCuEventA, (CUevent event, const char *text), (event, text), (void)0)
__HEDDLE_NVTX(CUDA, 8, void, nvtxNameCuEventW, (CUevent event, const wchar_t *text), (event, text), (void)0)
