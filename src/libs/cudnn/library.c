/* Versions, statuses and handles. */
#include "libs/common/library.h"
#include "libs/cudnn/request.h"

size_t cudnnGetVersion(void) { return CUDNN_VERSION; }
size_t cudnnGetCudartVersion(void) { return CUDART_VERSION; }
size_t cudnnGetMaxDeviceVersion(void) { return CUDNN_MAX_DEVICE_VERSION; }

/* All the parts are in one library, so they agree. */
cudnnStatus_t cudnnGraphVersionCheck(void) { return CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnOpsVersionCheck(void) { return CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnCnnVersionCheck(void) { return CUDNN_STATUS_SUCCESS; }
cudnnStatus_t cudnnAdvVersionCheck(void) { return CUDNN_STATUS_SUCCESS; }

cudnnStatus_t cudnnGetProperty(libraryPropertyType type, int *value)
{
    static const int numbers[] = {
        [MAJOR_VERSION] = CUDNN_MAJOR, [MINOR_VERSION] = CUDNN_MINOR, [PATCH_LEVEL] = CUDNN_PATCHLEVEL};
    Request r = request(__func__);
    if (WITHIN(&r, type, PATCH_LEVEL) && GIVEN(&r, value))
        *value = numbers[type];
    return r.status;
}

const char *cudnnGetErrorString(cudnnStatus_t status)
{
#define STATUS(name) \
    case name: return #name;
    switch (status) {
#include "libs/cudnn/statuses.def"
    }
#undef STATUS
    return "CUDNN_UNKNOWN_STATUS";
}

cudnnStatus_t cudnnCreate(cudnnHandle_t *handle)
{
    Request r = request(__func__);
    CUcontext context;
    if (!GIVEN(&r, handle))
        return r.status;
    /* On a GPU, this runs only if NVIDIA's library is missing, which has been reported. */
    HeddleBackend backend;
    if (heddleGetBackend(&backend) != CUDA_SUCCESS || backend.on_gpu || library_context(&context) != CUDA_SUCCESS)
        return CUDNN_STATUS_NOT_INITIALIZED;
    *handle = request_memory(&r, sizeof **handle);
    return r.status;
}

cudnnStatus_t cudnnDestroy(cudnnHandle_t handle)
{
    free(handle);
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetStream(cudnnHandle_t handle, cudaStream_t stream)
{
    Request r = request(__func__);
    if (GIVEN(&r, handle))
        handle->stream = stream;
    return r.status;
}

cudnnStatus_t cudnnGetStream(cudnnHandle_t handle, cudaStream_t *stream)
{
    Request r = request_on(__func__, handle);
    if (GIVEN(&r, stream))
        *stream = handle->stream;
    return r.status;
}

/* The only such error is an overflow in the GPU's persistent batch normalisation, and ours sums in doubles. */
cudnnStatus_t cudnnQueryRuntimeError(cudnnHandle_t handle, cudnnStatus_t *status, cudnnErrQueryMode_t mode,
                                     cudnnRuntimeTag_t *tag)
{
    Request r = request_on(__func__, handle);
    (void)tag;
    if (GIVEN(&r, status) && WITHIN(&r, mode, CUDNN_ERRQUERY_BLOCKING) &&
        (mode != CUDNN_ERRQUERY_BLOCKING || succeeded(&r, cuStreamSynchronize(handle->stream))))
        *status = CUDNN_STATUS_SUCCESS;
    return r.status;
}
