#include "libs/common/library.h"

#include "abi/driver.h"
#include "abi/libraries.h"
#include "base/vendor.h"

#include <pthread.h>

CUresult library_context(CUcontext *context)
{
    CUresult result = cuInit(0);
    if (result == CUDA_SUCCESS)
        result = cuCtxGetCurrent(context);
    if (result != CUDA_SUCCESS || *context)
        return result;
    result = cuDevicePrimaryCtxRetain(context, 0);
    return result == CUDA_SUCCESS ? cuCtxSetCurrent(*context) : result;
}

int library_device_attribute(CUdevice_attribute attribute)
{
    CUcontext context;
    CUdevice device;
    int value = 0;
    return library_context(&context) || cuCtxGetDevice(&device) || cuDeviceGetAttribute(&value, attribute, device)
               ? 0
               : value;
}

static pthread_once_t once = PTHREAD_ONCE_INIT;
static bool on_gpu, uses_kernels;

static void choose(void)
{
    HeddleBackend backend = {0};
    LibrariesWish wish = libraries_wish();
    if (wish == LIBRARIES_UNKNOWN)
        diag_say(LIBRARIES_VARIABLE " is \"%s\", but must be " LIBRARIES_WISHES, getenv(LIBRARIES_VARIABLE));
    if (vendor_gpu_wanted())
        heddleGetBackend(&backend);
    on_gpu = backend.on_gpu;
    uses_kernels = wish == LIBRARIES_KERNELS || (on_gpu && wish != LIBRARIES_VENDOR);
}

bool library_on_gpu(void) { return pthread_once(&once, choose), on_gpu; }
bool library_uses_kernels(void) { return pthread_once(&once, choose), uses_kernels; }
