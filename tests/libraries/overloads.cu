// In C++, cuBLAS takes the toolkit's type for an emulation strategy as well as its own.
// flags: -lcublas
#include <cublas_v2.h>

int main()
{
    cublasHandle_t handle;
    cublasEmulationStrategy_t own = CUBLAS_EMULATION_STRATEGY_DEFAULT;
    cudaEmulationStrategy_t common = CUDA_EMULATION_STRATEGY_DEFAULT;
    return cublasCreate(&handle) || cublasSetEmulationStrategy(handle, CUDA_EMULATION_STRATEGY_EAGER) ||
           cublasGetEmulationStrategy(handle, &own) || cublasGetEmulationStrategy(handle, &common) ||
           own != CUBLAS_EMULATION_STRATEGY_EAGER || common != CUDA_EMULATION_STRATEGY_EAGER || cublasDestroy(handle);
}
