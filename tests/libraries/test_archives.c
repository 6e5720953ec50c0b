/* A program that only the host compiler has seen links the archives, and runs with no rpath. */
#include "unit.h"

#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>

static void cublas_shares_the_programs_runtime(void **state)
{
    (void)state;
    cublasHandle_t handle;
    float *x, norm = 0;
    assert_int_equal(cudaMalloc((void **)&x, 2 * sizeof *x), cudaSuccess);
    assert_int_equal(cudaMemcpy(x, ((float[]){3, 4}), 2 * sizeof *x, cudaMemcpyHostToDevice), cudaSuccess);
    assert_int_equal(cublasCreate(&handle), CUBLAS_STATUS_SUCCESS);
    assert_int_equal(cublasSnrm2(handle, 2, x, 1, &norm), CUBLAS_STATUS_SUCCESS);
    assert_float_equal(norm, 5, 1e-6);
    cublasDestroy(handle);
    cudaFree(x);
}

static void each_archive_reaches_its_library(void **state)
{
    (void)state;
    int fft = 0, rand = 0, solver = 0, sparse = 0;
    cufftGetProperty(MAJOR_VERSION, &fft);
    curandGetProperty(MAJOR_VERSION, &rand);
    cusolverGetProperty(MAJOR_VERSION, &solver);
    cusparseGetProperty(MAJOR_VERSION, &sparse);
    assert_int_equal(fft, CUFFT_VER_MAJOR);
    assert_int_equal(rand, CURAND_VER_MAJOR);
    assert_int_equal(solver, CUSOLVER_VER_MAJOR);
    assert_int_equal(sparse, CUSPARSE_VER_MAJOR);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(cublas_shares_the_programs_runtime),
                                       cmocka_unit_test(each_archive_reaches_its_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
