/* cuSPARSELt: products in which one factor has two zeros among every four elements along k. */
#ifndef CUSPARSELT_HEADER_
#define CUSPARSELT_HEADER_

#include "cusparse.h"

#include <stddef.h>

#define CUSPARSELT_API
#define CUSPARSELT_VER_MAJOR 0
#define CUSPARSELT_VER_MINOR 8
#define CUSPARSELT_VER_PATCH 1
#define CUSPARSELT_VER_BUILD 1
#define CUSPARSELT_VERSION (CUSPARSELT_VER_MAJOR * 1000 + CUSPARSELT_VER_MINOR * 100 + CUSPARSELT_VER_PATCH)

#ifdef __cplusplus
extern "C" {
#endif

/* Programs hold these themselves. */
#define HEDDLE_OPAQUE(name)                             \
    typedef struct {                                    \
        uint8_t data[512] __attribute__((aligned(16))); \
    } name
HEDDLE_OPAQUE(cusparseLtHandle_t);
HEDDLE_OPAQUE(cusparseLtMatDescriptor_t);
HEDDLE_OPAQUE(cusparseLtMatmulDescriptor_t);
HEDDLE_OPAQUE(cusparseLtMatmulAlgSelection_t);
HEDDLE_OPAQUE(cusparseLtMatmulPlan_t);
#undef HEDDLE_OPAQUE

typedef enum { CUSPARSELT_SPARSITY_50_PERCENT } cusparseLtSparsity_t;
typedef enum { CUSPARSELT_MAT_NUM_BATCHES, CUSPARSELT_MAT_BATCH_STRIDE } cusparseLtMatDescAttribute_t;
typedef enum { CUSPARSE_COMPUTE_32I, CUSPARSE_COMPUTE_16F, CUSPARSE_COMPUTE_32F } cusparseComputeType;
typedef enum { CUSPARSELT_MATMUL_ALG_DEFAULT } cusparseLtMatmulAlg_t;
typedef enum { CUSPARSELT_PRUNE_SPMMA_TILE, CUSPARSELT_PRUNE_SPMMA_STRIP } cusparseLtPruneAlg_t;

typedef enum {
    CUSPARSELT_MATMUL_ACTIVATION_RELU,
    CUSPARSELT_MATMUL_ACTIVATION_RELU_UPPERBOUND,
    CUSPARSELT_MATMUL_ACTIVATION_RELU_THRESHOLD,
    CUSPARSELT_MATMUL_ACTIVATION_GELU,
    CUSPARSELT_MATMUL_ACTIVATION_GELU_SCALING,
    CUSPARSELT_MATMUL_ALPHA_VECTOR_SCALING,
    CUSPARSELT_MATMUL_BETA_VECTOR_SCALING,
    CUSPARSELT_MATMUL_BIAS_STRIDE,
    CUSPARSELT_MATMUL_BIAS_POINTER,
    CUSPARSELT_MATMUL_SPARSE_MAT_POINTER,
    CUSPARSELT_MATMUL_A_SCALE_MODE,
    CUSPARSELT_MATMUL_B_SCALE_MODE,
    CUSPARSELT_MATMUL_C_SCALE_MODE,
    CUSPARSELT_MATMUL_D_SCALE_MODE,
    CUSPARSELT_MATMUL_D_OUT_SCALE_MODE,
    CUSPARSELT_MATMUL_A_SCALE_POINTER,
    CUSPARSELT_MATMUL_B_SCALE_POINTER,
    CUSPARSELT_MATMUL_C_SCALE_POINTER,
    CUSPARSELT_MATMUL_D_SCALE_POINTER,
    CUSPARSELT_MATMUL_D_OUT_SCALE_POINTER,
} cusparseLtMatmulDescAttribute_t;

typedef enum {
    CUSPARSELT_MATMUL_SCALE_NONE,
    CUSPARSELT_MATMUL_MATRIX_SCALE_SCALAR_32F,
    CUSPARSELT_MATMUL_MATRIX_SCALE_VEC32_UE4M3,
    CUSPARSELT_MATMUL_MATRIX_SCALE_VEC64_UE8M0,
} cusparseLtMatmulMatrixScale_t;

typedef enum {
    CUSPARSELT_MATMUL_ALG_CONFIG_ID,
    CUSPARSELT_MATMUL_ALG_CONFIG_MAX_ID,
    CUSPARSELT_MATMUL_SEARCH_ITERATIONS,
    CUSPARSELT_MATMUL_SPLIT_K,
    CUSPARSELT_MATMUL_SPLIT_K_MODE,
    CUSPARSELT_MATMUL_SPLIT_K_BUFFERS,
} cusparseLtMatmulAlgAttribute_t;

typedef enum {
    CUSPARSELT_INVALID_MODE,
    CUSPARSELT_SPLIT_K_MODE_ONE_KERNEL,
    CUSPARSELT_SPLIT_K_MODE_TWO_KERNELS,
    CUSPARSELT_HEURISTIC,
    CUSPARSELT_DATAPARALLEL,
    CUSPARSELT_SPLITK,
    CUSPARSELT_STREAMK,
} cusparseLtSplitKMode_t;

/* ---- The library ---- */

cusparseStatus_t cusparseLtInit(cusparseLtHandle_t *);
cusparseStatus_t cusparseLtDestroy(const cusparseLtHandle_t *);
cusparseStatus_t cusparseLtGetVersion(const cusparseLtHandle_t *, int *);
cusparseStatus_t cusparseLtGetProperty(libraryPropertyType, int *);
const char *cusparseLtGetErrorName(cusparseStatus_t);
const char *cusparseLtGetErrorString(cusparseStatus_t);

/* ---- Matrices ---- */

cusparseStatus_t cusparseLtDenseDescriptorInit(const cusparseLtHandle_t *, cusparseLtMatDescriptor_t *, int64_t rows,
                                               int64_t columns, int64_t ld, uint32_t alignment, cudaDataType,
                                               cusparseOrder_t);
cusparseStatus_t cusparseLtStructuredDescriptorInit(const cusparseLtHandle_t *, cusparseLtMatDescriptor_t *,
                                                    int64_t rows, int64_t columns, int64_t ld, uint32_t alignment,
                                                    cudaDataType, cusparseOrder_t, cusparseLtSparsity_t);
cusparseStatus_t cusparseLtMatDescriptorDestroy(const cusparseLtMatDescriptor_t *);
cusparseStatus_t cusparseLtMatDescSetAttribute(const cusparseLtHandle_t *, cusparseLtMatDescriptor_t *,
                                               cusparseLtMatDescAttribute_t, const void *, size_t);
cusparseStatus_t cusparseLtMatDescGetAttribute(const cusparseLtHandle_t *, const cusparseLtMatDescriptor_t *,
                                               cusparseLtMatDescAttribute_t, void *, size_t);

/* ---- Products: D = activation(alpha op(A) op(B) + beta C + bias) ---- */

cusparseStatus_t cusparseLtMatmulDescriptorInit(const cusparseLtHandle_t *, cusparseLtMatmulDescriptor_t *,
                                                cusparseOperation_t op_a, cusparseOperation_t op_b,
                                                const cusparseLtMatDescriptor_t *a, const cusparseLtMatDescriptor_t *b,
                                                const cusparseLtMatDescriptor_t *c, const cusparseLtMatDescriptor_t *d,
                                                cusparseComputeType);
cusparseStatus_t cusparseLtMatmulDescSetAttribute(const cusparseLtHandle_t *, cusparseLtMatmulDescriptor_t *,
                                                  cusparseLtMatmulDescAttribute_t, const void *, size_t);
cusparseStatus_t cusparseLtMatmulDescGetAttribute(const cusparseLtHandle_t *, const cusparseLtMatmulDescriptor_t *,
                                                  cusparseLtMatmulDescAttribute_t, void *, size_t);
cusparseStatus_t cusparseLtMatmulAlgSelectionInit(const cusparseLtHandle_t *, cusparseLtMatmulAlgSelection_t *,
                                                  const cusparseLtMatmulDescriptor_t *, cusparseLtMatmulAlg_t);
cusparseStatus_t cusparseLtMatmulAlgSelectionDestroy(const cusparseLtMatmulAlgSelection_t *);
cusparseStatus_t cusparseLtMatmulAlgSetAttribute(const cusparseLtHandle_t *, cusparseLtMatmulAlgSelection_t *,
                                                 cusparseLtMatmulAlgAttribute_t, const void *, size_t);
cusparseStatus_t cusparseLtMatmulAlgGetAttribute(const cusparseLtHandle_t *, const cusparseLtMatmulAlgSelection_t *,
                                                 cusparseLtMatmulAlgAttribute_t, void *, size_t);
cusparseStatus_t cusparseLtMatmulPlanInit(const cusparseLtHandle_t *, cusparseLtMatmulPlan_t *,
                                          const cusparseLtMatmulDescriptor_t *, const cusparseLtMatmulAlgSelection_t *);
cusparseStatus_t cusparseLtMatmulPlanDestroy(const cusparseLtMatmulPlan_t *);
cusparseStatus_t cusparseLtMatmulGetWorkspace(const cusparseLtHandle_t *, const cusparseLtMatmulPlan_t *, size_t *);
cusparseStatus_t cusparseLtMatmul(const cusparseLtHandle_t *, const cusparseLtMatmulPlan_t *, const void *alpha,
                                  const void *a, const void *b, const void *beta, const void *c, void *d,
                                  void *workspace, cudaStream_t *streams, int32_t stream_count);
cusparseStatus_t cusparseLtMatmulSearch(const cusparseLtHandle_t *, cusparseLtMatmulPlan_t *, const void *alpha,
                                        const void *a, const void *b, const void *beta, const void *c, void *d,
                                        void *workspace, cudaStream_t *streams, int32_t stream_count);

/* ---- Pruning and compressing. The forms that end in 2 need no product ---- */

cusparseStatus_t cusparseLtSpMMAPrune(const cusparseLtHandle_t *, const cusparseLtMatmulDescriptor_t *,
                                      const void *from, void *to, cusparseLtPruneAlg_t, cudaStream_t);
cusparseStatus_t cusparseLtSpMMAPrune2(const cusparseLtHandle_t *, const cusparseLtMatDescriptor_t *, int is_a,
                                       cusparseOperation_t, const void *from, void *to, cusparseLtPruneAlg_t,
                                       cudaStream_t);

/* `faulty` is in device memory, and becomes 0 if the matrix is pruned. */
cusparseStatus_t cusparseLtSpMMAPruneCheck(const cusparseLtHandle_t *, const cusparseLtMatmulDescriptor_t *,
                                           const void *, int *faulty, cudaStream_t);
cusparseStatus_t cusparseLtSpMMAPruneCheck2(const cusparseLtHandle_t *, const cusparseLtMatDescriptor_t *, int is_a,
                                            cusparseOperation_t, const void *, int *faulty, cudaStream_t);

cusparseStatus_t cusparseLtSpMMACompressedSize(const cusparseLtHandle_t *, const cusparseLtMatmulPlan_t *, size_t *size,
                                               size_t *buffer_size);
cusparseStatus_t cusparseLtSpMMACompressedSize2(const cusparseLtHandle_t *, const cusparseLtMatDescriptor_t *,
                                                size_t *size, size_t *buffer_size);
cusparseStatus_t cusparseLtSpMMACompress(const cusparseLtHandle_t *, const cusparseLtMatmulPlan_t *, const void *dense,
                                         void *compressed, void *buffer, cudaStream_t);
cusparseStatus_t cusparseLtSpMMACompress2(const cusparseLtHandle_t *, const cusparseLtMatDescriptor_t *, int is_a,
                                          cusparseOperation_t, const void *dense, void *compressed, void *buffer,
                                          cudaStream_t);

#ifdef __cplusplus
}
#endif

#endif
