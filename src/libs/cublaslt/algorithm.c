/* The library's handle, and its queries about algorithms. There is one, which answers to every id and ignores its
 * configuration, so that programs that were tuned on a GPU run as they are. */
#include "libs/common/library.h"
#include "libs/cublaslt/matmul.h"

#include <stdlib.h>
#include <string.h>

/* ---- The library ---- */

/* Programs may pass a cuBLAS handle for this one, so it holds nothing. */
cublasStatus_t cublasLtCreate(cublasLtHandle_t *handle)
{
    CUcontext context;
    if (!handle)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (library_context(&context) != CUDA_SUCCESS)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    *handle = malloc(1);
    return *handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_ALLOC_FAILED;
}

cublasStatus_t cublasLtDestroy(cublasLtHandle_t handle)
{
    cublasStatus_t status = handle ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_NOT_INITIALIZED;
    free(handle);
    return status;
}

const char *cublasLtGetStatusName(cublasStatus_t status) { return status_name(status); }
const char *cublasLtGetStatusString(cublasStatus_t status) { return status_text(status); }
size_t cublasLtGetVersion(void) { return CUBLAS_VERSION; }
size_t cublasLtGetCudartVersion(void) { return CUDA_VERSION; }
cublasStatus_t cublasLtGetProperty(libraryPropertyType type, int *value) { return version_property(type, value); }

static _Atomic size_t cache_capacity = 8192;

cublasStatus_t cublasLtHeuristicsCacheSetCapacity(size_t capacity)
{
    cache_capacity = capacity;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtHeuristicsCacheGetCapacity(size_t *capacity)
{
    if (capacity)
        *capacity = cache_capacity;
    return capacity ? CUBLAS_STATUS_SUCCESS : CUBLAS_STATUS_INVALID_VALUE;
}

/* ---- The algorithm ---- */

/* Programs may store these, so the layout stays. */
typedef struct {
    int32_t id, tile, splits, reduction, swizzling, option, stages;
    uint16_t inner_shape, cluster_shape;
} Algorithm;

static const Field config_fields[] = {
    [CUBLASLT_ALGO_CONFIG_ID] = FIELD(Algorithm, id),
    [CUBLASLT_ALGO_CONFIG_TILE_ID] = FIELD(Algorithm, tile),
    [CUBLASLT_ALGO_CONFIG_SPLITK_NUM] = FIELD(Algorithm, splits),
    [CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME] = FIELD(Algorithm, reduction),
    [CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING] = FIELD(Algorithm, swizzling),
    [CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION] = FIELD(Algorithm, option),
    [CUBLASLT_ALGO_CONFIG_STAGES_ID] = FIELD(Algorithm, stages),
    [CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID] = FIELD(Algorithm, inner_shape),
    [CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID] = FIELD(Algorithm, cluster_shape),
};

typedef struct {
    int32_t none, yes, alignment, pointer_modes, epilogues;
    uint64_t implementation;
} Capabilities;

static const Capabilities capabilities = {
    .yes = 1,
    .alignment = 1,
    .pointer_modes = 2 * CUBLASLT_POINTER_MODE_MASK_ALPHA_DEVICE_VECTOR_BETA_HOST - 1,
    .epilogues = 2 * CUBLASLT_EPILOGUE_BGRADB - 1,
    .implementation = CUBLASLT_NUMERICAL_IMPL_FLAGS_FMA,
};

static const Field capability_fields[] = {
    [CUBLASLT_ALGO_CAP_SPLITK_SUPPORT] = FIELD(Capabilities, none),
    [CUBLASLT_ALGO_CAP_REDUCTION_SCHEME_MASK] = FIELD(Capabilities, none),
    [CUBLASLT_ALGO_CAP_CTA_SWIZZLING_SUPPORT] = FIELD(Capabilities, none),
    [CUBLASLT_ALGO_CAP_STRIDED_BATCH_SUPPORT] = FIELD(Capabilities, yes),
    [CUBLASLT_ALGO_CAP_POINTER_ARRAY_BATCH_SUPPORT] = FIELD(Capabilities, yes),
    [CUBLASLT_ALGO_CAP_OUT_OF_PLACE_RESULT_SUPPORT] = FIELD(Capabilities, yes),
    [CUBLASLT_ALGO_CAP_UPLO_SUPPORT] = FIELD(Capabilities, none),
    [CUBLASLT_ALGO_CAP_CUSTOM_OPTION_MAX] = FIELD(Capabilities, none),
    [CUBLASLT_ALGO_CAP_CUSTOM_MEMORY_ORDER] = FIELD(Capabilities, yes),
    [CUBLASLT_ALGO_CAP_POINTER_MODE_MASK] = FIELD(Capabilities, pointer_modes),
    [CUBLASLT_ALGO_CAP_EPILOGUE_MASK] = FIELD(Capabilities, epilogues),
    [CUBLASLT_ALGO_CAP_LD_NEGATIVE] = FIELD(Capabilities, none),
    [CUBLASLT_ALGO_CAP_NUMERICAL_IMPL_FLAGS] = FIELD(Capabilities, implementation),
    [CUBLASLT_ALGO_CAP_FLOATING_POINT_EMULATION_SUPPORT] = FIELD(Capabilities, none),
    [CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_A_BYTES] = FIELD(Capabilities, alignment),
    [CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_B_BYTES] = FIELD(Capabilities, alignment),
    [CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_C_BYTES] = FIELD(Capabilities, alignment),
    [CUBLASLT_ALGO_CAP_MIN_ALIGNMENT_D_BYTES] = FIELD(Capabilities, alignment),
};

cublasStatus_t cublasLtMatmulAlgoCapGetAttribute(const cublasLtMatmulAlgo_t *algo,
                                                 cublasLtMatmulAlgoCapAttributes_t attribute, void *value, size_t size,
                                                 size_t *written)
{
    if (!algo || (attribute != CUBLASLT_ALGO_CAP_TILE_IDS && attribute != CUBLASLT_ALGO_CAP_STAGES_IDS))
        return attribute_get(algo ? &capabilities : NULL, FIELDS(capability_fields), attribute, value, size, written);
    if (written)
        *written = 0; /* Both lists are empty. */
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoConfigSetAttribute(cublasLtMatmulAlgo_t *algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute, const void *value,
                                                    size_t size)
{
    if (attribute == CUBLASLT_ALGO_CONFIG_ID)
        return refuse(__func__, CUBLAS_STATUS_INVALID_VALUE, "the id is read-only");
    return attribute_set(algo, FIELDS(config_fields), attribute, value, size);
}

cublasStatus_t cublasLtMatmulAlgoConfigGetAttribute(const cublasLtMatmulAlgo_t *algo,
                                                    cublasLtMatmulAlgoConfigAttributes_t attribute, void *value,
                                                    size_t size, size_t *written)
{
    return attribute_get(algo, FIELDS(config_fields), attribute, value, size, written);
}

static cublasLtMatmulAlgo_t algorithm(int id)
{
    cublasLtMatmulAlgo_t algo = {{0}};
    memcpy(&algo, &(Algorithm){.id = id, .splits = 1}, sizeof(Algorithm));
    return algo;
}

cublasStatus_t cublasLtMatmulAlgoInit(cublasLtHandle_t handle, cublasComputeType_t compute, cudaDataType scale,
                                      cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType d, int id,
                                      cublasLtMatmulAlgo_t *algo)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (!algo || id < 0)
        return CUBLAS_STATUS_INVALID_VALUE;
    if (!matmul_exists(compute, scale, a, b, c, d))
        return refuse(__func__, CUBLAS_STATUS_NOT_SUPPORTED, "no such combination of types");
    *algo = algorithm(id);
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoGetIds(cublasLtHandle_t handle, cublasComputeType_t compute, cudaDataType scale,
                                        cudaDataType a, cudaDataType b, cudaDataType c, cudaDataType d, int wanted,
                                        int ids[], int *found)
{
    if (!handle)
        return CUBLAS_STATUS_NOT_INITIALIZED;
    if (wanted <= 0 || !ids || !found)
        return CUBLAS_STATUS_INVALID_VALUE;
    *found = matmul_exists(compute, scale, a, b, c, d);
    if (*found)
        ids[0] = 0;
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoCheck(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc, cublasLtMatrixLayout_t a,
                                       cublasLtMatrixLayout_t b, cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                       const cublasLtMatmulAlgo_t *algo, cublasLtMatmulHeuristicResult_t *result)
{
    Matmul matmul;
    cublasStatus_t status = matmul_describe(&matmul, handle, desc, a, b, c, d);
    if (status || !algo || !result)
        return status ?: CUBLAS_STATUS_INVALID_VALUE;
    *result = (cublasLtMatmulHeuristicResult_t){.algo = result->algo, .wavesCount = 1};
    return CUBLAS_STATUS_SUCCESS;
}

cublasStatus_t cublasLtMatmulAlgoGetHeuristic(cublasLtHandle_t handle, cublasLtMatmulDesc_t desc,
                                              cublasLtMatrixLayout_t a, cublasLtMatrixLayout_t b,
                                              cublasLtMatrixLayout_t c, cublasLtMatrixLayout_t d,
                                              cublasLtMatmulPreference_t preference, int wanted,
                                              cublasLtMatmulHeuristicResult_t results[], int *found)
{
    if (handle && (!preference || wanted <= 0 || !results || !found))
        return CUBLAS_STATUS_INVALID_VALUE;
    cublasLtMatmulHeuristicResult_t only = {.algo = algorithm(0)};
    cublasStatus_t status = cublasLtMatmulAlgoCheck(handle, desc, a, b, c, d, &only.algo, &only);
    if (found)
        *found = !status;
    for (int i = 0; !status && i < wanted; i++)
        results[i] = i ? (cublasLtMatmulHeuristicResult_t){.state = CUBLAS_STATUS_NOT_INITIALIZED} : only;
    return status;
}
