/* cuSOLVER's handle, and the objects that hold the parameters of its routines. */
#include "libs/cusolver/handles.h"
#include "libs/common/library.h"

#include <stdlib.h>
#include <string.h>

/* The choices among NVIDIA's algorithms mean nothing to LAPACK. */
struct cusolverDnParams {
    char unused;
};

cusolverStatus_t object_create(void *result, const void *initial, size_t size)
{
    void *object = result ? malloc(size) : NULL;
    if (!object)
        return result ? CUSOLVER_STATUS_ALLOC_FAILED : CUSOLVER_STATUS_INVALID_VALUE;
    memcpy(object, initial, size);
    memcpy(result, &object, sizeof object);
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t object_destroy(void *object, cusolverStatus_t if_null)
{
    cusolverStatus_t status = object ? CUSOLVER_STATUS_SUCCESS : if_null;
    free(object);
    return status;
}

static cusolverStatus_t answer(int *value, int fact)
{
    if (!value)
        return CUSOLVER_STATUS_INVALID_VALUE;
    *value = fact;
    return CUSOLVER_STATUS_SUCCESS;
}

cusolverStatus_t cusolverGetVersion(int *version) { return answer(version, CUSOLVER_VERSION); }

cusolverStatus_t cusolverGetProperty(libraryPropertyType type, int *value)
{
    static const int parts[] = {CUSOLVER_VER_MAJOR, CUSOLVER_VER_MINOR, CUSOLVER_VER_PATCH};
    return (size_t)type < COUNT_OF(parts) ? answer(value, parts[type]) : CUSOLVER_STATUS_INVALID_VALUE;
}

/* ---- The handle ---- */

cusolverStatus_t cusolverDnCreate(cusolverDnHandle_t *handle)
{
    static const struct cusolverDnContext initial = {.determinism = CUSOLVER_DETERMINISTIC_RESULTS,
                                                     .math = CUSOLVER_DEFAULT_MATH};
    CUcontext context;
    if (library_context(&context) != CUDA_SUCCESS)
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    return object_create(handle, &initial, sizeof initial);
}

cusolverStatus_t cusolverDnDestroy(cusolverDnHandle_t handle)
{
    return object_destroy(handle, CUSOLVER_STATUS_NOT_INITIALIZED);
}

#define SETTING(Name, Type, field, valid)                                                     \
    cusolverStatus_t cusolverDnSet##Name(cusolverDnHandle_t handle, Type value)               \
    {                                                                                         \
        return STORE(handle, CUSOLVER_STATUS_NOT_INITIALIZED, valid, handle->field = value);  \
    }                                                                                         \
    cusolverStatus_t cusolverDnGet##Name(cusolverDnHandle_t handle, Type *value)              \
    {                                                                                         \
        return STORE(handle, CUSOLVER_STATUS_NOT_INITIALIZED, value, *value = handle->field); \
    }

SETTING(Stream, cudaStream_t, stream, true)
SETTING(DeterministicMode, cusolverDeterministicMode_t, determinism,
        value == CUSOLVER_DETERMINISTIC_RESULTS || value == CUSOLVER_ALLOW_NON_DETERMINISTIC_RESULTS)
SETTING(MathMode, cusolverMathMode_t, math,
        value == CUSOLVER_DEFAULT_MATH || value == CUSOLVER_FP32_EMULATED_BF16X9_MATH)
SETTING(EmulationStrategy, cudaEmulationStrategy_t, emulation, (unsigned)value <= CUDA_EMULATION_STRATEGY_EAGER)

/* ---- Parameters ---- */

cusolverStatus_t cusolverDnCreateParams(cusolverDnParams_t *params)
{
    return object_create(params, &(struct cusolverDnParams){0}, sizeof **params);
}

cusolverStatus_t cusolverDnDestroyParams(cusolverDnParams_t params)
{
    return object_destroy(params, CUSOLVER_STATUS_SUCCESS);
}

cusolverStatus_t cusolverDnSetAdvOptions(cusolverDnParams_t params, cusolverDnFunction_t function,
                                         cusolverAlgMode_t algo)
{
    bool valid = params && (unsigned)function <= CUSOLVERDN_SYEVBATCHED && (unsigned)algo <= CUSOLVER_ALG_2;
    return valid ? CUSOLVER_STATUS_SUCCESS : CUSOLVER_STATUS_INVALID_VALUE;
}

static cusolverStatus_t check_outcome(cusolverDnHandle_t handle, const void *info, const void *result)
{
    const Jacobi *jacobi = info;
    if (!handle)
        return CUSOLVER_STATUS_NOT_INITIALIZED;
    if (!jacobi || !result)
        return CUSOLVER_STATUS_INVALID_VALUE;
    return jacobi->after_batch ? CUSOLVER_STATUS_NOT_SUPPORTED : CUSOLVER_STATUS_SUCCESS;
}

#define JACOBI_SETTER(name, Name, Type, assignment)                                       \
    cusolverStatus_t cusolverDnX##name##Set##Name(name##Info_t info, Type value)          \
    {                                                                                     \
        return STORE(info, CUSOLVER_STATUS_INVALID_VALUE, true, info->jacobi.assignment); \
    }
#define JACOBI_GETTER(name, Name, Type, field)                                                               \
    cusolverStatus_t cusolverDnX##name##Get##Name(cusolverDnHandle_t handle, name##Info_t info, Type *value) \
    {                                                                                                        \
        return check_outcome(handle, info, value) ?: (*value = info->jacobi.field, CUSOLVER_STATUS_SUCCESS); \
    }
#define JACOBI_FUNCTIONS(name, Name)                                                                 \
    cusolverStatus_t cusolverDnCreate##Name##Info(name##Info_t *info)                                \
    {                                                                                                \
        return object_create(info, &jacobi_defaults, sizeof **info);                                 \
    }                                                                                                \
    cusolverStatus_t cusolverDnDestroy##Name##Info(name##Info_t info)                                \
    {                                                                                                \
        return object_destroy(info, CUSOLVER_STATUS_SUCCESS);                                        \
    }                                                                                                \
    JACOBI_SETTER(name, Tolerance, double, tolerance = value)                                        \
    JACOBI_SETTER(name, MaxSweeps, int, max_sweeps = value > 0 ? value : jacobi_defaults.max_sweeps) \
    JACOBI_SETTER(name, SortEig, int, sorts = value)                                                 \
    JACOBI_GETTER(name, Residual, double, residual)                                                  \
    JACOBI_GETTER(name, Sweeps, int, sweeps)

JACOBI_FUNCTIONS(syevj, Syevj)
JACOBI_FUNCTIONS(gesvdj, Gesvdj)
