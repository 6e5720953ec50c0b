#include "libs/cublas/shared.h"

#include "base/diag.h"

#define STATUS(name, text) [CUBLAS_STATUS_##name] = {"CUBLAS_STATUS_" #name, text}
static const struct {
    const char *name, *text;
} statuses[] = {
    STATUS(SUCCESS, "success"),
    STATUS(NOT_INITIALIZED, "the library was not initialized"),
    STATUS(ALLOC_FAILED, "memory could not be allocated"),
    STATUS(INVALID_VALUE, "an argument has an invalid value"),
    STATUS(ARCH_MISMATCH, "the device lacks a feature that the call needs"),
    STATUS(MAPPING_ERROR, "a copy to or from the device failed"),
    STATUS(EXECUTION_FAILED, "the call failed to run on the device"),
    STATUS(INTERNAL_ERROR, "an internal error occurred"),
    STATUS(NOT_SUPPORTED, "the operation is not supported"),
    STATUS(LICENSE_ERROR, "a licence is missing"),
};

static bool is_status(cublasStatus_t status) { return (size_t)status < COUNT_OF(statuses) && statuses[status].name; }
const char *status_name(cublasStatus_t status)
{
    return is_status(status) ? statuses[status].name : "unrecognized status";
}
const char *status_text(cublasStatus_t status)
{
    return is_status(status) ? statuses[status].text : "unrecognized status";
}

cublasStatus_t status_of(CUresult result)
{
    switch (result) {
    case CUDA_SUCCESS: return CUBLAS_STATUS_SUCCESS;
    case CUDA_ERROR_OUT_OF_MEMORY: return CUBLAS_STATUS_ALLOC_FAILED;
    case CUDA_ERROR_NOT_SUPPORTED: return CUBLAS_STATUS_NOT_SUPPORTED;
    default: return CUBLAS_STATUS_EXECUTION_FAILED;
    }
}

cublasStatus_t refuse(const char *function, cublasStatus_t status, const char *reason)
{
    diag_log("api", "%s: %s", function, reason);
    return status;
}

cublasStatus_t version_property(libraryPropertyType type, int *value)
{
    static const int parts[] = {CUBLAS_VER_MAJOR, CUBLAS_VER_MINOR, CUBLAS_VER_PATCH};
    if (!value || (size_t)type >= COUNT_OF(parts))
        return CUBLAS_STATUS_INVALID_VALUE;
    *value = parts[type];
    return CUBLAS_STATUS_SUCCESS;
}

cudaDataType compute_base(cublasComputeType_t compute)
{
    switch ((int)compute) { /* Callers from before CUDA 11 pass a cudaDataType. */
    case CUDA_R_16F:
    case CUBLAS_COMPUTE_16F:
    case CUBLAS_COMPUTE_16F_PEDANTIC: return CUDA_R_16F;
    case CUDA_R_32F:
    case CUDA_C_32F:
    case CUBLAS_COMPUTE_32F:
    case CUBLAS_COMPUTE_32F_PEDANTIC:
    case CUBLAS_COMPUTE_32F_FAST_16F:
    case CUBLAS_COMPUTE_32F_FAST_16BF:
    case CUBLAS_COMPUTE_32F_FAST_TF32:
    case CUBLAS_COMPUTE_32F_EMULATED_16BFX9: return CUDA_R_32F;
    case CUDA_R_64F:
    case CUDA_C_64F:
    case CUBLAS_COMPUTE_64F:
    case CUBLAS_COMPUTE_64F_PEDANTIC:
    case CUBLAS_COMPUTE_64F_EMULATED_FIXEDPOINT: return CUDA_R_64F;
    case CUDA_R_32I:
    case CUBLAS_COMPUTE_32I:
    case CUBLAS_COMPUTE_32I_PEDANTIC: return CUDA_R_32I;
    default: return NO_TYPE;
    }
}

static const struct {
    cudaDataType base, input, output;
} products[] = {
    {CUDA_R_32F, CUDA_R_32F, CUDA_R_32F}, {CUDA_R_32F, CUDA_C_32F, CUDA_C_32F},   {CUDA_R_32F, CUDA_R_16F, CUDA_R_16F},
    {CUDA_R_32F, CUDA_R_16F, CUDA_R_32F}, {CUDA_R_32F, CUDA_R_16BF, CUDA_R_16BF}, {CUDA_R_32F, CUDA_R_16BF, CUDA_R_32F},
    {CUDA_R_32F, CUDA_R_8I, CUDA_R_32F},  {CUDA_R_32F, CUDA_C_8I, CUDA_C_32F},    {CUDA_R_64F, CUDA_R_64F, CUDA_R_64F},
    {CUDA_R_64F, CUDA_C_64F, CUDA_C_64F}, {CUDA_R_16F, CUDA_R_16F, CUDA_R_16F},   {CUDA_R_32I, CUDA_R_8I, CUDA_R_32I},
};

bool product_exists(cudaDataType base, cudaDataType input, cudaDataType output)
{
    for (size_t i = 0; i < COUNT_OF(products); i++)
        if (products[i].base == base && products[i].input == input && products[i].output == output)
            return true;
    return false;
}

cudaDataType product_scalar_type(cudaDataType base, cudaDataType output)
{
    return element_is_complex(output) ? element_precision(output) : base;
}
