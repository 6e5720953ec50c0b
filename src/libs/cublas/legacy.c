/* The legacy API: each routine calls the current one with the process's handle, and keeps its error for later. */
#include "libs/common/library.h"

#include <ctype.h>
#include <cublas.h>
#include <pthread.h>
#include <string.h>

static cublasHandle_t the_handle;
static _Thread_local cublasStatus_t last_error;

static cublasStatus_t keep(cublasStatus_t status)
{
    if (status)
        last_error = status;
    return status;
}

/* Programs get by without cublasInit. The handle stays, since other threads may be using it. */
static cublasHandle_t handle(void)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    if (!the_handle)
        cublasCreate_v2(&the_handle);
    cublasHandle_t made = the_handle;
    pthread_mutex_unlock(&lock);
    return made;
}

cublasStatus_t cublasInit(void) { return handle() ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED; }
cublasStatus_t cublasShutdown(void) { return cublasSetKernelStream(NULL); }
cublasStatus_t cublasSetKernelStream(cudaStream_t stream) { return keep(cublasSetStream_v2(handle(), stream)); }
cublasStatus_t cublasGetVersion(int *version) { return cublasGetVersion_v2(NULL, version); }

cublasStatus_t cublasGetError(void)
{
    cublasStatus_t status = last_error;
    last_error = CUBLAS_STATUS_SUCCESS;
    return status;
}

cublasStatus_t cublasAlloc(int n, int size, void **pointer)
{
    CUcontext context;
    if (n <= 0 || size <= 0 || !pointer)
        return keep(CUBLAS_STATUS_INVALID_VALUE);
    CUresult result = library_context(&context) ?: cuMemAlloc((CUdeviceptr *)pointer, (size_t)n * (size_t)size);
    return keep(result ? CUBLAS_STATUS_ALLOC_FAILED : CUBLAS_STATUS_SUCCESS);
}

cublasStatus_t cublasFree(void *pointer)
{
    return keep(pointer && cuMemFree((CUdeviceptr)pointer) ? CUBLAS_STATUS_INTERNAL_ERROR : CUBLAS_STATUS_SUCCESS);
}

/* `letters` are in the order of the enumeration. Any other letter gives a value that is refused. */
static int mode_of(const char *letters, char letter)
{
    const char *found = letter ? strchr(letters, toupper((unsigned char)letter)) : NULL;
    return found ? (int)(found - letters) : -1;
}

#define MODE_cublasOperation_t(letter) (cublasOperation_t) mode_of("NTC", letter)
#define MODE_cublasFillMode_t(letter) (cublasFillMode_t) mode_of("LU", letter)
#define MODE_cublasSideMode_t(letter) (cublasSideMode_t) mode_of("LR", letter)
#define MODE_cublasDiagType_t(letter) (cublasDiagType_t) mode_of("NU", letter)

/* What stands before an argument as it is passed on. */
#define PASS_PLAIN(T)
#define PASS_MODE(T) MODE_##T
#define PASS_SCALAR(T) &
#define PASS(unused, name) __BLAS_##name(PASS, , , )(name)
#define FORWARD(name, ...) keep(cublas##name##_v2(handle(), __VA_ARGS__))

#define ACTION(name, family, T, R, ...) \
    __BLAS_LEGACY_ACTION(name, family, T, R, __VA_ARGS__) { FORWARD(name, __BLAS_EACH(PASS, , __VA_ARGS__)); }
#define TRMM(name, family, T, R, ...)                                \
    __BLAS_LEGACY_ACTION(name, family, T, R, __VA_ARGS__)            \
    {                                                                \
        FORWARD(name, __BLAS_EACH(PASS, , __VA_ARGS__), B_out, ldb); \
    }
#define REDUCTION(name, family, T, R, last, ...)                   \
    __BLAS_LEGACY_REDUCTION(name, family, T, R, last, __VA_ARGS__) \
    {                                                              \
        __BLAS_RETURNS_##last(T, R) answer = {0};                  \
        FORWARD(name, __VA_ARGS__, &answer);                       \
        return answer;                                             \
    }

__BLAS_REDUCTIONS(REDUCTION)
__BLAS_LEGACY_ROUTINES(ACTION)
__BLAS_LEGACY_ROTG(ACTION)
__BLAS_LEGACY_TRMM(TRMM)
