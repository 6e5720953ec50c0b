#include "libs/common/library.h"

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

CUresult library_kernel(Kernels *kernels, const char *name, CUfunction *kernel)
{
    static pthread_mutex_t loading = PTHREAD_MUTEX_INITIALIZER;
    CUresult result = CUDA_SUCCESS;
    pthread_mutex_lock(&loading);
    if (!kernels->loaded)
        result = cuLibraryLoadData(&kernels->loaded, kernels->image, NULL, NULL, 0, NULL, NULL, 0);
    pthread_mutex_unlock(&loading);
    return result == CUDA_SUCCESS ? cuLibraryGetKernel((CUkernel *)kernel, kernels->loaded, name) : result;
}
