/* The thread's last error, the names and texts of errors, and the entry points that Heddle lacks. */
#include "abi/driver.h"
#include "base/diag.h"
#include "runtime/api.h"

/* A process that loaded NVIDIA's libcuda first has only that one. */
#pragma weak heddleNoteErrorCollected

static _Thread_local cudaError_t last_error;

/* "Not ready" is an answer, not a failure. */
void error_remember(Result result)
{
    if (result != cudaErrorNotReady)
        last_error = (cudaError_t)result;
}

HEDDLE_API cudaError_t cudaPeekAtLastError(void) { return last_error; }

HEDDLE_API cudaError_t cudaGetLastError(void)
{
    cudaError_t error = last_error;
    last_error = cudaSuccess;
    if (error != cudaSuccess && heddleNoteErrorCollected)
        heddleNoteErrorCollected();
    return error;
}

static const char unrecognized[] = "unrecognized error code";

HEDDLE_API const char *cudaGetErrorName(cudaError_t error)
{
    switch (error) {
#define X(name, value) \
    case name: return #name;
        __HEDDLE_RUNTIME_ERRORS(X)
#undef X
    }
    return unrecognized;
}

/* The errors that the driver has no text for. */
static const struct {
    cudaError_t error;
    const char *text;
} texts[] = {
    {cudaErrorInvalidConfiguration, "invalid configuration argument"},
    {cudaErrorInvalidPitchValue, "invalid pitch argument"},
    {cudaErrorInvalidSymbol, "invalid device symbol"},
    {cudaErrorInvalidHostPointer, "invalid host pointer"},
    {cudaErrorInvalidDevicePointer, "invalid device pointer"},
    {cudaErrorInvalidTexture, "invalid texture reference"},
    {cudaErrorInvalidTextureBinding, "the texture's binding is invalid"},
    {cudaErrorInvalidChannelDescriptor, "invalid channel descriptor"},
    {cudaErrorInvalidMemcpyDirection, "invalid copy direction for memcpy"},
    {cudaErrorAddressOfConstant, "a constant's address cannot be taken"},
    {cudaErrorTextureFetchFailed, "a texture could not be read"},
    {cudaErrorTextureNotBound, "the texture is not bound"},
    {cudaErrorSynchronizationError, "threads were synchronized wrongly"},
    {cudaErrorInvalidFilterSetting, "a texture that is read as integers cannot be filtered"},
    {cudaErrorInvalidNormSetting, "this format cannot be read as normalized floats"},
    {cudaErrorMixedDeviceExecution, "emulated and real devices cannot be mixed"},
    {cudaErrorNotYetImplemented, "not implemented"},
    {cudaErrorMemoryValueTooLarge, "a size or an address is too large"},
    {cudaErrorInsufficientDriver, "CUDA driver version is insufficient for CUDA runtime version"},
    {cudaErrorInvalidSurface, "invalid surface reference"},
    {cudaErrorDuplicateVariableName, "two device variables have this name"},
    {cudaErrorDuplicateTextureName, "two textures have this name"},
    {cudaErrorDuplicateSurfaceName, "two surfaces have this name"},
    {cudaErrorIncompatibleDriverContext, "the runtime cannot use the current context"},
    {cudaErrorMissingConfiguration, "a kernel was called without a launch configuration"},
    {cudaErrorPriorLaunchFailure, "an earlier launch failed"},
    {cudaErrorLaunchMaxDepthExceeded, "launches are nested too deeply"},
    {cudaErrorLaunchFileScopedTex, "a kernel launched from the device cannot use texture references"},
    {cudaErrorLaunchFileScopedSurf, "a kernel launched from the device cannot use surface references"},
    {cudaErrorSyncDepthExceeded, "synchronization on the device is nested too deeply"},
    {cudaErrorLaunchPendingCountExceeded, "too many launches from the device are pending"},
    {cudaErrorInvalidDeviceFunction, "invalid device function"},
    {cudaErrorSoftwareValidityNotEstablished, "the software's integrity could not be verified"},
    {cudaErrorStartupFailure, "the runtime could not start"},
    {cudaErrorApiFailureBase, "a driver call failed"},
};

HEDDLE_API const char *cudaGetErrorString(cudaError_t error)
{
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (texts[i].error == error)
            return texts[i].text;
    const char *text = NULL;
    return cuGetErrorString((CUresult)error, &text) == CUDA_SUCCESS ? text : unrecognized;
}

#define FUNCTION(name)
#define LACKING(name)                                \
    HEDDLE_API cudaError_t name(void)                \
    {                                                \
        DIAG_SAY_ONCE("%s is not supported", #name); \
        return api_return(cudaErrorNotSupported);    \
    }
#include "runtime/exports.def"

DRIVER_API(cudaLogsRegisterCallback, (cudaLogsCallback_t callback, void *data, cudaLogsCallbackHandle *handle),
           cuLogsRegisterCallback((CUlogsCallback)(void *)callback, data, handle))
DRIVER_API(cudaLogsUnregisterCallback, (cudaLogsCallbackHandle handle), cuLogsUnregisterCallback(handle))
DRIVER_API(cudaLogsCurrent, (cudaLogIterator * position, unsigned flags), cuLogsCurrent(position, flags))
DRIVER_API(cudaLogsDumpToFile, (cudaLogIterator * position, const char *path, unsigned flags),
           cuLogsDumpToFile(position, path, flags))
DRIVER_API(cudaLogsDumpToMemory, (cudaLogIterator * position, char *buffer, size_t *size, unsigned flags),
           cuLogsDumpToMemory(position, buffer, size, flags))
