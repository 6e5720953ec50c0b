// Products with a 2:4 sparse factor through cuSPARSELt, after its search, and counted as if they were dense.
// flags: -lcusparseLt
#include "product.h"

#include <cusparseLt.h>

static void measure(cusparseLtHandle_t *lt, int n)
{
    Product<Half, Half> p{{n, n, n, "TN"}};
    cusparseLtMatDescriptor_t sparse, dense;
    cusparseLtMatmulDescriptor_t matmul;
    cusparseLtMatmulAlgSelection_t selection;
    cusparseLtMatmulPlan_t plan;
    cudaStream_t stream = timed_stream();
    CHECK(cusparseLtStructuredDescriptorInit(lt, &sparse, n, n, n, 16, CUDA_R_16F, CUSPARSE_ORDER_COL,
                                             CUSPARSELT_SPARSITY_50_PERCENT));
    CHECK(cusparseLtDenseDescriptorInit(lt, &dense, n, n, n, 16, CUDA_R_16F, CUSPARSE_ORDER_COL));
    CHECK(cusparseLtMatmulDescriptorInit(lt, &matmul, CUSPARSE_OPERATION_TRANSPOSE, CUSPARSE_OPERATION_NON_TRANSPOSE,
                                         &sparse, &dense, &dense, &dense, CUSPARSE_COMPUTE_32F));
    CHECK(cusparseLtMatmulAlgSelectionInit(lt, &selection, &matmul, CUSPARSELT_MATMUL_ALG_DEFAULT));
    CHECK(cusparseLtMatmulPlanInit(lt, &plan, &matmul, &selection));

    size_t compressed_size, buffer_size, workspace_size;
    CHECK(cusparseLtSpMMACompressedSize(lt, &plan, &compressed_size, &buffer_size));
    CHECK(cusparseLtMatmulGetWorkspace(lt, &plan, &workspace_size));
    Array<char> compressed(compressed_size), buffer(buffer_size), workspace(workspace_size);
    CHECK(cusparseLtSpMMAPrune(lt, &matmul, p.a, p.a, CUSPARSELT_PRUNE_SPMMA_STRIP, stream));
    CHECK(cusparseLtSpMMACompress(lt, &plan, p.a, compressed, buffer, stream));

    const float one = 1, zero = 0;
    CHECK(cusparseLtMatmulSearch(lt, &plan, &one, compressed, p.b, &zero, p.d, p.d, workspace, &stream, 1));
    double seconds = seconds_of(
        [&] { CHECK(cusparseLtMatmul(lt, &plan, &one, compressed, p.b, &zero, p.d, p.d, workspace, &stream, 1)); });
    report({"2:4 sparse fp16 " + p.s.name(), "TFLOP/s", seconds, p.s.teraflops(), p.error(), 5e-4, 0});
    CHECK(cusparseLtMatmulPlanDestroy(&plan));
}

int main()
{
    cusparseLtHandle_t lt;
    CHECK(cusparseLtInit(&lt));
    for (int n : {4096, 8192})
        measure(&lt, n);
}
