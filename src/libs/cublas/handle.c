/* Handles and their settings, versions, and the copies between host and device. */
#include "libs/common/library.h"
#include "libs/cublas/request.h"

#include <cublasXt.h>
#include <stdlib.h>

static cublasStatus_t require(cublasHandle_t handle, bool valid)
{
    return !handle ? CUBLAS_STATUS_NOT_INITIALIZED : valid ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

static cublasStatus_t create(cublasHandle_t *handle, size_t size)
{
    CUcontext context;
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (library_context(&context) != CUDA_SUCCESS)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!(*handle = calloc(1, size)))
        return CUBLAS_STATUS_ALLOC_FAILED;
    (*handle)->special_values = CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasCreate(cublasHandle_t *handle) { return create(handle, sizeof **handle); }

cublasStatus_t cublasDestroy(cublasHandle_t handle)
{
    cublasStatus_t status = require(handle, true);
    free(handle);
    return status;
}

cublasStatus_t cublasSetWorkspace(cublasHandle_t handle, void *workspace, size_t size)
{
    cublasStatus_t status = require(handle, !size || (uintptr_t)workspace % WORKSPACE_ALIGNMENT == 0);
    if (!status) {
        handle->workspace = workspace;
        handle->workspace_size = workspace ? size : 0;
    }
    return status;
}

cublasStatus_t cublasSetStream(cublasHandle_t handle, cudaStream_t stream)
{
    if (handle)
        handle->stream = stream;
    return cublasSetWorkspace(handle, NULL, 0);
}

cublasStatus_t cublasGetStream(cublasHandle_t handle, cudaStream_t *stream)
{
    cublasStatus_t status = require(handle, stream);
    if (!status)
        *stream = handle->stream;
    return status;
}

/* ---- Settings ---- */

#define DEFINE_SETTING(Handle, set, get, field, T, valid)               \
    cublasStatus_t set(Handle handle, T value)                          \
    {                                                                   \
        cublasStatus_t status = require((cublasHandle_t)handle, valid); \
        if (!status)                                                    \
            handle->field = value;                                      \
        return status;                                                  \
    }                                                                   \
    cublasStatus_t get(Handle handle, T value[])                        \
    {                                                                   \
        cublasStatus_t status = require((cublasHandle_t)handle, value); \
        if (!status)                                                    \
            *value = handle->field;                                     \
        return status;                                                  \
    }
#define SETTING(name, ...) DEFINE_SETTING(cublasHandle_t, cublasSet##name, cublasGet##name, __VA_ARGS__)
#define UP_TO(last) ((unsigned)value <= (last))

static bool is_math_mode(unsigned mode)
{
    mode &= ~(unsigned)(CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION | CUBLAS_FP64_EMULATED_FIXEDPOINT_MATH);
    return mode <= CUBLAS_FP32_EMULATED_BF16X9_MATH;
}

SETTING(PointerMode, pointer_mode, cublasPointerMode_t, UP_TO(CUBLAS_POINTER_MODE_DEVICE))
SETTING(AtomicsMode, atomics, cublasAtomicsMode_t, UP_TO(CUBLAS_ATOMICS_ALLOWED))
SETTING(MathMode, math, cublasMath_t, is_math_mode(value))
SETTING(SmCountTarget, sm_count, int, value >= 0)
SETTING(EmulationStrategy, emulation, cublasEmulationStrategy_t, UP_TO(CUBLAS_EMULATION_STRATEGY_EAGER))
SETTING(EmulationSpecialValuesSupport, special_values, cudaEmulationSpecialValuesSupport,
        UP_TO(CUDA_EMULATION_SPECIAL_VALUES_SUPPORT_DEFAULT))
SETTING(FixedPointEmulationMantissaControl, mantissa_control, cudaEmulationMantissaControl,
        UP_TO(CUDA_EMULATION_MANTISSA_CONTROL_FIXED))
SETTING(FixedPointEmulationMaxMantissaBitCount, mantissa_bits, int, value >= 0)
SETTING(FixedPointEmulationMantissaBitOffset, mantissa_offset, int, true)

/* ---- The library itself ---- */

cublasStatus_t cublasGetVersion(cublasHandle_t handle, int *version)
{
    (void)handle;
    if (!version)
        return CUBLAS_STATUS_INVALID_VALUE;
    *version = CUBLAS_VERSION;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasGetProperty(libraryPropertyType type, int *value) { return version_property(type, value); }
size_t cublasGetCudartVersion(void) { return CUDA_VERSION; }
const char *cublasGetStatusName(cublasStatus_t status) { return status_name(status); }
const char *cublasGetStatusString(cublasStatus_t status) { return status_text(status); }
void cublasXerbla(const char *routine, int argument) { diag_say("argument %d of %s is invalid", argument, routine); }

/* ---- Copies ---- */

typedef struct {
    int64_t rows, columns, size;
    const void *from;
    int64_t from_ld;
    void *to;
    int64_t to_ld;
} Copy;

/* `stream` is NULL for a copy that waits. */
static cublasStatus_t copy_matrix(Copy c, const cudaStream_t *stream)
{
    CUcontext context;
    if (c.rows < 0 || c.columns < 0 || c.size <= 0 || c.from_ld <= 0 || c.to_ld <= 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!c.rows || !c.columns)
        return CUBLAS_STATUS_SUCCESS;
    if (c.columns == 1 || (c.from_ld == c.rows && c.to_ld == c.rows)) {
        c.from_ld = c.to_ld = c.rows *= c.columns;
        c.columns = 1;
    }
    CUDA_MEMCPY2D copy = {
        .srcMemoryType = CU_MEMORYTYPE_UNIFIED,
        .srcDevice = (CUdeviceptr)c.from,
        .srcPitch = (size_t)(c.from_ld * c.size),
        .dstMemoryType = CU_MEMORYTYPE_UNIFIED,
        .dstDevice = (CUdeviceptr)c.to,
        .dstPitch = (size_t)(c.to_ld * c.size),
        .WidthInBytes = (size_t)(c.rows * c.size),
        .Height = (size_t)c.columns,
    };
    CUresult result = library_context(&context)
                          ?: stream ? cuMemcpy2DAsync(&copy, *stream)
                                    : cuMemcpy2DUnaligned(&copy);
    return result == CUDA_SUCCESS ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_MAPPING_ERROR;
}

#define COPIES(way, wide, I)                                                                                       \
    cublasStatus_t cublas##way##Vector##wide(I n, I size, const void *x, I incx, void *y, I incy)                  \
    {                                                                                                              \
        return copy_matrix((Copy){1, n, size, x, incx, y, incy}, NULL);                                            \
    }                                                                                                              \
    cublasStatus_t cublas##way##VectorAsync##wide(I n, I size, const void *x, I incx, void *y, I incy,             \
                                                  cudaStream_t stream)                                             \
    {                                                                                                              \
        return copy_matrix((Copy){1, n, size, x, incx, y, incy}, &stream);                                         \
    }                                                                                                              \
    cublasStatus_t cublas##way##Matrix##wide(I rows, I columns, I size, const void *a, I lda, void *b, I ldb)      \
    {                                                                                                              \
        return copy_matrix((Copy){rows, columns, size, a, lda, b, ldb}, NULL);                                     \
    }                                                                                                              \
    cublasStatus_t cublas##way##MatrixAsync##wide(I rows, I columns, I size, const void *a, I lda, void *b, I ldb, \
                                                  cudaStream_t stream)                                             \
    {                                                                                                              \
        return copy_matrix((Copy){rows, columns, size, a, lda, b, ldb}, &stream);                                  \
    }
COPIES(Set, , int)
COPIES(Get, , int)
COPIES(Set, _64, int64_t)
COPIES(Get, _64, int64_t)

/* ---- cublasXt: its calls are cuBLAS's on one device, and wait ---- */

struct cublasXtContext {
    struct cublasContext blas;
    int block_side;
    cublasXtPinnedMemMode_t pinning;
};

cublasStatus_t cublasXtCreate(cublasXtHandle_t *handle)
{
    enum { DEFAULT_BLOCK_SIDE = 1024 };
    cublasHandle_t blas;
    cublasStatus_t status = create(handle ? &blas : NULL, sizeof **handle);
    if (!status) {
        blas->waits = true;
        *handle = CONTAINER_OF(blas, struct cublasXtContext, blas);
        (*handle)->block_side = DEFAULT_BLOCK_SIDE;
    }
    return status;
}

cublasStatus_t cublasXtDestroy(cublasXtHandle_t handle) { return cublasDestroy((cublasHandle_t)handle); }

cublasStatus_t cublasXtDeviceSelect(cublasXtHandle_t handle, int count, int devices[])
{
    CUdevice device;
    bool valid = count > 0 && devices;
    for (int i = 0; valid && i < count; i++)
        valid = cuDeviceGet(&device, devices[i]) == CUDA_SUCCESS;
    return require((cublasHandle_t)handle, valid);
}

DEFINE_SETTING(cublasXtHandle_t, cublasXtSetBlockDim, cublasXtGetBlockDim, block_side, int, value > 0)
DEFINE_SETTING(cublasXtHandle_t, cublasXtSetPinningMemMode, cublasXtGetPinningMemMode, pinning, cublasXtPinnedMemMode_t,
               UP_TO(CUBLASXT_PINNING_ENABLED))
